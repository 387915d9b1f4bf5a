"""The search beside OpenSpiel's, `Matcher.choose`, and the rating of recorded board games.

Both searches get the same job: UCT with c = √2, one uniformly random playout a simulation and
proofs of wins, from the opening position. The search that the opponent uses is timed too: its
playouts are sensible, and so longer. Each time is the best of five, in CPU time.
"""

import dataclasses
import random
import time
import timeit

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

import playsense
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream
from playsense.games.turns import Board
from playsense.matches.calibrations import find_calibration
from playsense.matches.recordings import rate_recordings
from playsense.search.settings import PLAIN_UCT, USUAL, Budget
from playsense.turns.evaluators import SearchEvaluator

LIKE_OPENSPIEL = PLAIN_UCT._replace(minimax=True)


def seconds(call, number=1):
    call()
    return min(timeit.repeat(call, timer=time.process_time, number=number, repeat=5)) / number


def ours(name, simulations, settings=LIKE_OPENSPIEL):
    board = Board(playsense.game(name).rules, new_stream(1))
    search = SearchEvaluator(board.rules, settings, Budget(simulations), new_stream(1))
    return simulations / seconds(lambda: search.decide(board))


def theirs(name, simulations, *, in_python):
    game = pyspiel.load_game(name)
    if in_python:
        dice = np.random.RandomState(1)
        bot = mcts.MCTSBot(
            game, 2**0.5, simulations, mcts.RandomRolloutEvaluator(1, dice), random_state=dice
        )
    else:
        bot = pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, 1), 2**0.5, simulations, 1000, True, 1, False
        )
    state = game.new_initial_state()
    return simulations / seconds(lambda: bot.step(state))


def compare(label, own, peer):
    print(f"{label}: {own:,.0f} a second against {peer:,.0f}, {own / peer:.1f} times")


def matcher_choice(moves):
    dice = random.Random(1)
    scores = {f"move {number}": dice.uniform(-1, 1) for number in range(moves)}
    for standing in {}, {"lead": 0.1, "progress": 0.5}:
        matcher = playsense.Matcher(seed=1)
        taken = seconds(lambda: matcher.choose(scores, **standing), 2000)  # noqa: B023
        print(
            f"Matcher.choose, {moves} moves{', with a lead' * bool(standing)}: {taken * 1e6:.1f} µs"
        )


def rating(name):
    game = playsense.game(name)
    recordings = [
        dataclasses.replace(
            play_bots(game, "medium", "uct:300", new_stream(number)),
            players=(f"a{number}", f"b{number}"),
        )
        for number in range(20)
    ]
    taken = seconds(lambda: rate_recordings(game, recordings, find_calibration(game)))
    taken /= len(recordings)
    length = np.mean([len(recording.moves) for recording in recordings])
    print(f"rating both sides of a game of {name} ({length:.0f} moves): {taken * 1000:.0f} ms")


def main():
    for simulations in 10_000, 100_000:
        peer = theirs("connect_four", simulations, in_python=False)
        compare(
            f"Connect Four, {simulations:,} simulations, against C++",
            ours("connect-four", simulations),
            peer,
        )
        compare("The same, the opponent's search", ours("connect-four", simulations, USUAL), peer)
    for name in "connect_four", "breakthrough", "hex", "othello":
        peer = theirs(name, 300, in_python=True)
        compare(
            f"openspiel:{name} against their Python search", ours(f"openspiel:{name}", 300), peer
        )
    for moves in 30, 300:
        matcher_choice(moves)
    for name in "connect-four", "in-a-row:4,9,4":
        rating(name)


if __name__ == "__main__":
    main()
