"""Difficulty and the Director on simulated players, beside a staircase and two-sided Elo.

Usage, from the checkout: python -m benchmarks.director [learners] [adaptive] [both] [speed] [fit]
`speed` needs the package vowpalwabbit for its peer.
"""

import math
import random
import resource
import sys
import time
import timeit
from statistics import fmean

import numpy as np

from playsense import Content, Difficulty, Director
from tests.content.simulated import KINDS, Game, Player, fitted, play


def sigmoid(logit):
    return 1 / (1 + math.exp(-logit))


class Staircase:
    """Kaernbach's weighted up-down method, which settles at the target."""

    def __init__(self, levels, target, seed):
        self.level, self.target = 50.0, target

    def next(self):
        return min(max(round(self.level), 1), 100)

    def record(self, level, result):
        self.level += 8 * (result - self.target)

    def away(self, days):
        pass


def learners():
    """Levels 1 to 100, five to a logit. Each cell is the win rate and each match's RMS miss."""

    def run(make, even_at, counted, days=0):
        dice, chances = random.Random(2027), []
        for seed in range(200):
            chooser, start = make((1, 100), target=0.7, seed=seed), dice.uniform(-8, 8)
            for match in range(counted.stop):
                if days and match == counted.start:
                    chooser.away(days)
                level = chooser.next()
                chance = sigmoid((start + even_at(match) - level) / 5)
                chooser.record(level, int(dice.random() < chance))
                chances += [chance] * (match in counted)
        return f"{fmean(chances):.1%}, {math.sqrt(fmean((p - 0.7) ** 2 for p in chances)):.2f}"

    cases = {
        f"{pace} levels a match": (lambda match, pace=pace: 25 + pace * match, range(10, 80))
        for pace in (0, 0.1, 0.3, 0.8)
    }
    cases["levelling off"] = (lambda match: 70 - 45 * math.exp(-match / 30), range(10, 80))
    for name, lost, days in (("rusty", 15, 30), ("rusty, untold", 15, 0), ("not rusty", 0, 30)):
        cases[name] = (lambda match, lost=lost: 55 - lost * (match >= 60), range(60, 70), days)
    for name, case in cases.items():
        print(f"{name:22} Difficulty {run(Difficulty, *case)}; staircase {run(Staircase, *case)}")


def adaptive():
    """The slope of estimated on true difficulty: 100 levels, 1,500 players of 50 attempts each."""
    for gain in (0.0, 0.02):
        slopes = []
        for seed in range(3):
            dice = random.Random(seed)
            truth = np.array([dice.gauss(0, 1.5) for _ in range(100)])
            names, elo, seen, rows = list(map(str, range(100))), np.zeros(100), np.zeros(100), []
            content = Content(names)
            for player in range(1500):
                if player in (100, 300, 800):
                    content = content.fit(attempts=rows)
                director = Director(content, repeat=True, seed=player)
                ability, rating = dice.gauss(0.5, 1), 0.0
                for turn in range(50):
                    level = director.next()
                    won = dice.random() < sigmoid(ability + gain * turn - truth[int(level)])
                    director.record(level, won)
                    rows.append((player, level, won))
                    at = np.abs(rating - elo - 0.85).argmin()
                    won = dice.random() < sigmoid(ability + gain * turn - truth[at])
                    error = won - sigmoid(rating - elo[at])
                    rating += error / (1 + 0.05 * turn)
                    elo[at] -= error / (1 + 0.05 * seen[at])
                    seen[at] += 1
            ours = -content.fit(attempts=rows).tables[0].items["ease"]
            slopes.append([np.polyfit(truth, estimate, 1)[0] for estimate in (ours, elo)])
        print(f"Gaining {gain} logits an attempt; ours and Elo:", np.round(slopes, 2).T.tolist())


def both():
    """By kind of player: the win rate, the favourite on offer, and the largest tag's share."""
    for tags, items, repeat in ((6, 300, True), (8, 2000, False), (16, 500, True)):
        game = Game(seed=4000 + tags, items=items, tags=tags)
        for name, content in (("guessed", game.content()), ("fitted", fitted(game, 200, 50))):
            cells = []
            for kind in KINDS:
                rows = []
                for seed in range(30):
                    player = Player(game, kind, seed)
                    session = play(Director(content, repeat=repeat, seed=seed), player, 100)
                    favourite = session.share_with(game, player.favourite)
                    rows.append((session.win_rate(), favourite, session.largest_tag_share(game)))
                wins, favourites, largest = np.array(rows).T
                cells.append(
                    f"{kind} {wins.mean():.1%} {favourites.mean():.1%} {largest.max():.0%}"
                )
            print(f"{tags} tags, {items} items, {name}:", *cells, sep="\n  ")


def speed():
    import vowpalwabbit

    def micros(run, number):
        return min(timeit.repeat(run, number=number, timer=time.process_time)) / number * 1e6

    peer = vowpalwabbit.Workspace("--quiet --loss_function logistic -q ui")
    ranker = vowpalwabbit.Workspace("--quiet --csoaa_ldf mc --loss_function logistic -q ui")
    lines = [f"{place}:{int(place > 0)} |u p1 |i item{place} tag{place}" for place in range(3)]
    print(f"Vowpal Wabbit, a result: {micros(lambda: peer.learn('1 |u p1 |i a b c'), 2000):.1f} µs")
    print(f"Vowpal Wabbit, a pick: {micros(lambda: ranker.learn(lines), 2000):.1f} µs")
    for items in (1000, 10_000, 100_000):
        game = Game(seed=1, items=items, tags=30)
        director, offer = Director(game.content(), repeat=True), list(game.items)[:3]
        calls = {
            "record": (lambda it=director, offer=offer: it.record(offer[0], 0.7), 2000),
            "observe": (lambda it=director, offer=offer: it.observe(offer, offer[0]), 2000),
            "next": (director.next, 20),
            "offer(3)": (lambda it=director: it.offer(3), 20),
        }
        print(f"{items:,} items:", {name: round(micros(*call), 1) for name, call in calls.items()})


def fit():
    """A million events, half of them picks among three."""
    game, dice, attempts, picks = Game(seed=1, items=2000, tags=20), random.Random(1), [], []
    names = list(game.items)
    for seed in range(10_000):
        player = Player(game, KINDS[seed % len(KINDS)], seed)
        for _ in range(50):
            picks.append((seed, offer := dice.sample(names, 3), player.pick(offer)))
            attempts.append((seed, offer[0], player.play(offer[0])))
    game.content().fit(attempts=attempts[:9], picks=picks[:9])  # to compile
    started = time.process_time()
    game.content().fit(attempts=attempts, picks=picks)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"A million events: {time.process_time() - started:.0f} s, {megabytes:.0f} MB in all")


if __name__ == "__main__":
    for part in (learners, adaptive, both, speed, fit):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
