"""The time that Taste takes for a turn, a batch, a reload and a log, and choix on the same picks.

choix has no online fit, so keeping it current means fitting again after each pick. Given the path
of a choice log, this instead scores both on the last 30% of each player's picks. The log is timed
by the wall clock, and the rest in processor time.
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

import choix
import numpy as np

from playsense import Taste
from playsense.taste.logs import analyse, read_choices


class Simulated:
    """Meets random offers, and takes a kind or nothing in proportion to its worth."""

    def __init__(self, count, seed):
        self.random = random.Random(seed)
        self.kinds = [f"kind {number}" for number in range(count)]
        self.worth = {kind: self.random.expovariate(1) for kind in self.kinds} | {None: 1}

    def offer(self):
        return self.random.sample(self.kinds, 3)

    def choose(self, offered):
        return self.random.choices([*offered, None], [self.worth[k] for k in [*offered, None]])[0]

    def choices(self, turns):
        return [(offered, self.choose(offered)) for offered in (self.offer() for _ in range(turns))]


def seconds(call, *arguments, clock=time.thread_time):
    start = clock()
    result = call(*arguments)
    return clock() - start, result


def turn_by_turn(count, players, turns):
    times, batches, reloads, sizes = [], [], [], []
    for seed in range(players):
        player = Simulated(count, seed)
        taste = Taste(player.kinds, seed=seed)
        for _ in range(turns):
            offered = player.offer()
            probing, probe = seconds(taste.probe, offered)
            offered += [probe] if probe else []
            times.append(probing + seconds(taste.observe, offered, player.choose(offered))[0])
        batches.append(seconds(Taste(player.kinds).observe_many, player.choices(turns))[0] / turns)
        state = taste.to_json()
        reloads.append(seconds(Taste.from_json, state)[0])
        sizes.append(len(json.dumps(state)))
    return (
        f"{count:5} {turns:6} {np.mean(times) * 1e3:10.3f} ms"
        f" {np.percentile(times, 99) * 1e3:5.2f} ms"
        f" {np.mean(batches) * 1e6:11.0f} µs {np.median(reloads) * 1e6:6.0f} µs"
        f" {np.mean(sizes) / 1e3:6.0f} kB"
    )


def luce_fit(choices, kinds, fit, alpha):
    """Return each outcome's worth by choix, with taking nothing as one more option."""
    number = {kind: n for n, kind in enumerate([*kinds, None])}
    contests = [(number[c], [number[k] for k in [*o, None] if k != c]) for o, c in choices if o]
    return dict(zip(number, np.exp(fit(len(number), contests, alpha=alpha)), strict=True))


def against_choix():
    player = Simulated(100, 1)
    choices = player.choices(1000)
    ours = min(seconds(Taste(player.kinds).observe_many, choices)[0] for _ in range(3))
    theirs = min(
        seconds(luce_fit, choices, player.kinds, choix.ilsr_top1, 0.1)[0] for _ in range(3)
    )
    print(
        f"1,000 picks among 100 kinds: Taste {ours * 1e3:.0f} ms, choix {theirs * 1e3:.0f} ms. "
        f"Taking in one more pick: {theirs / (ours / len(choices)):.0f} times as fast as a refit."
    )


def whole_log(players, turns=100):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        rows = [
            f"{seed},{'|'.join(offered)},{chosen or ''}\n"
            for seed in range(players)
            for offered, chosen in Simulated(5, seed).choices(turns)
        ]
        path.write_text("player,offered,chosen\n" + "".join(rows))
        reading, log = seconds(read_choices, path, clock=time.perf_counter)
    learning = seconds(analyse, log, clock=time.perf_counter)[0]
    print(f"A log of {len(rows):,} rows: {reading:.1f} s to read, {learning:.1f} s on all cores.")


def log_losses(choices):
    cut, kinds = int(0.7 * len(choices)), sorted({kind for o, _ in choices for kind in o})
    taste, later = Taste(kinds), choices[cut:]
    taste.observe_many(choices[:cut])
    chances = {"Taste, frozen": [taste.predict(o)[c] for o, c in later], "Taste, going on": []}
    for offered, chosen in later:
        chances["Taste, going on"].append(taste.predict(offered)[chosen])
        taste.observe(offered, chosen)
    fits = [(choix.ilsr_top1, 0.01), (choix.opt_top1, 0.1)]
    for fit, alpha in fits:
        worth = luce_fit(choices[:cut], kinds, fit, alpha)
        chances[f"{fit.__name__}, alpha {alpha}"] = [
            worth[c] / sum(worth[k] for k in [*o, None]) for o, c in later
        ]
    chances["guessing"] = [1 / (len(offered) + 1) for offered, _ in later]
    return {name: -np.log(values).mean() for name, values in chances.items()}


if __name__ == "__main__":
    if len(sys.argv) > 1:
        for name, picks in read_choices(sys.argv[1]).items():
            print(f"{name}, {len(picks):,} picks:")
            for model, loss in log_losses(picks).items():
                print(f"  {model:24}{loss:.3f}")
        sys.exit()
    turn_by_turn(5, 1, 100)  # compiles
    print("kinds  turns probe+observe      p99  batch observe      load     state")
    for count in (5, 8, 30, 300, 1000, 10_000):
        print(turn_by_turn(count, 30, 100))
        print(turn_by_turn(count, 1, 10_000))
    against_choix()
    whole_log(10_000)
