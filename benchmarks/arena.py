"""The arena on one core: frames a second, the time of a decision, and whole rounds.

FightingICE's own simulator is Java and is not run here.
"""

import time

import numpy as np

import playsense
from playsense.bots.names import parse_bot
from playsense.compiled import kernel, new_stream, random_below
from playsense.fighting.seats import SearchSeat
from playsense.fighting.signals import evidence_of_rounds
from playsense.games.arena.arena import Round
from playsense.games.arena.engine import play_frame, press, run_frame, start_round
from playsense.games.arena.habits import no_habits
from playsense.games.arena.records import ROUND, SETUP, buffer_for
from playsense.opponents.strength import FixedStrength
from playsense.search.settings import Budget


@kernel
def playouts(starts, scratch, setup_buffer, keys, count):
    state, setup = scratch.view(ROUND), setup_buffer.view(SETUP)[0]
    for number in range(count):
        state[0] = starts[number % len(starts)].view(ROUND)[0]
        for frame in range(60):
            for side in range(2):
                press(state[0], setup, side, keys[(7 * number + frame) % len(keys), side])
            run_frame(state[0].scene, setup)


def frames_a_second(arena):
    """Sixty-frame playouts from 500 positions of a fight, with both sides' keys at random."""
    stream, state, starts = new_stream(1), buffer_for(ROUND), []
    keys = np.array([[random_below(stream, 128) for _ in range(2)] for _ in range(1024)]).repeat(
        4, 0
    )
    start_round(state, arena.buffer)
    for first, second in keys[:3000]:
        play_frame(state, arena.buffer, first, second)
        starts.append(state.copy())
    arguments = np.array(starts[::6]), state, arena.buffer, keys
    playouts(*arguments, 1)
    started = time.perf_counter()
    playouts(*arguments, 500_000)
    return 60 * 500_000 / (time.perf_counter() - started)


def decision_times(arena, simulations):
    """The time of each frame on which a seat searched, in five rounds against the rush bot."""
    times = []
    for seed in range(5):
        stream, played = new_stream(seed), Round(arena)
        rival = arena.bots.seats(parse_bot(arena, "rush"), 0, stream)()
        seat = SearchSeat(
            arena,
            1,
            FixedStrength(0.3, stream),
            habits=no_habits(),
            budget=Budget(simulations),
            stream=stream,
        )
        while not played.over:
            decided, started = len(seat.choices), time.perf_counter()
            keys = played.ask(seat, 1)
            if len(seat.choices) > decided:
                times.append(time.perf_counter() - started)
            played.step(played.ask(rival, 0), keys)
    return 1000 * np.array(times[1:])


def main():
    arena = playsense.game("arena")
    print(f"key-level frames a second: {frames_a_second(arena) / 1e6:.1f} million")
    for simulations in 800, 3000, 8000:
        median, p99 = np.percentile(times := decision_times(arena, simulations), [50, 99])
        print(
            f"a decision of {simulations} playouts: {median:.1f} ms, p99 {p99:.1f} (n={len(times)})"
        )
    for seconds in 60, 600:
        long = playsense.game("arena", seconds=seconds, hp=seconds * 20 // 3)
        matches = playsense.spar(playsense.Opponent(long, seed=1), "rush", 4, seed=1)
        next(matches)
        started = time.perf_counter()
        rounds = [match.round for match in matches]
        played = time.perf_counter()
        for one in rounds:
            evidence_of_rounds([one])
        print(
            f"a round of {seconds} s: played in {(played - started) / 3:.2f} s, "
            f"both sides rated in {(time.perf_counter() - played) / 3:.2f} s"
        )


if __name__ == "__main__":
    main()
