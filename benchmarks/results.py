"""Ratings from results alone, beside choix and TrueSkill.

Usage: python benchmarks/results.py [RESULTS_FILE]
With a file of real results in time order, it also scores predictions of the last fifth.
"""

import sys
import time
import timeit
from functools import partial
from statistics import NormalDist

import choix
import numpy as np
import trueskill
from scipy.special import expit

from playsense import Difficulty
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.rating import win_chance
from playsense.skill.results import read_results


def seconds(run, number=1, repeat=3):
    return min(timeit.repeat(run, timer=time.process_time, number=number, repeat=repeat)) / number


def simulated(teams, matches):
    random = np.random.default_rng(1)
    elos = random.normal(0, 300, teams)
    first = random.integers(teams, size=matches)
    second = (first + random.integers(1, teams, size=matches)) % teams
    won = random.random(matches) < win_chance(elos[first] - elos[second])
    names = list(map(str, range(teams)))
    return [(names[a], names[b], float(it)) for a, b, it in zip(first, second, won, strict=True)]


# Each fit returns a function that gives the first side's expected score.
def fit_ours(results):
    ratings = fit_bradley_terry(results).ratings
    return lambda first, second: win_chance(ratings[first].elo - ratings[second].elo)


def fit_choix(results, alpha=0.01):
    """choix knows no draws: where there are any, a win counts twice and a draw once each way."""
    names = sorted({name for match in results for name in match[:2]})
    number = {name: position for position, name in enumerate(names)}
    copies = 2 if any(result == 0.5 for _, _, result in results) else 1
    wins = []
    for first, second, result in results:
        pair, won = (number[first], number[second]), int(copies * result)
        wins += [pair] * won + [pair[::-1]] * (copies - won)
    strengths = choix.ilsr_pairwise(len(names), wins, alpha=alpha)
    return lambda first, second: expit(strengths[number[first]] - strengths[number[second]])


def fit_trueskill(results):
    draws = np.mean([result == 0.5 for _, _, result in results])
    rules, ratings = trueskill.TrueSkill(draw_probability=draws), {}
    for first, second, result in results:
        sides = (first, second) if result else (second, first)
        before = [ratings.get(side, rules.create_rating()) for side in sides]
        after = trueskill.rate_1vs1(*before, drawn=result == 0.5, env=rules)
        ratings.update(zip(sides, after, strict=True))

    def chance(first, second):
        one, other = ratings[first], ratings[second]
        sd = np.sqrt(2 * rules.beta**2 + one.sigma**2 + other.sigma**2)
        return NormalDist(0, sd).cdf(one.mu - other.mu)

    return chance


def compare(job, ours, peers, unit, scale):
    print(f"{job}: {ours * scale:.0f} {unit}")
    for peer, theirs in peers.items():
        print(f"    {peer}: {theirs * scale:.0f} {unit}, {theirs / ours:.1f} times ours")


def time_tables():
    for teams, matches in ((300, 8000), (3000, 80_000)):
        results = simulated(teams, matches)
        peers = {"choix I-LSR, no intervals": fit_choix, "TrueSkill, one pass": fit_trueskill}
        compare(
            f"A table with intervals, {teams:,} teams, {matches:,} matches",
            seconds(partial(fit_ours, results)),
            {peer: seconds(partial(fit, results), repeat=1) for peer, fit in peers.items()},
            "ms",
            1e3,
        )
    largest = seconds(partial(fit_ours, simulated(100_000, 1_000_000)), repeat=1)
    compare("100,000 teams, 1,000,000 matches", largest, {}, "ms", 1e3)


def time_updates():
    difficulty, rating = Difficulty(["easy", "normal", "hard"], seed=1), trueskill.Rating()

    def record():
        difficulty.record("normal", difficulty.matches % 2)

    theirs = seconds(lambda: trueskill.rate_1vs1(rating, rating), 2000)
    compare("Difficulty.record", seconds(record, 2000), {"TrueSkill": theirs}, "µs", 1e6)
    compare("Difficulty.next", seconds(difficulty.next, 2000), {}, "µs", 1e6)


def score_predictions(results):
    earlier = results[: len(results) * 4 // 5]
    known = {name for match in earlier for name in match[:2]}
    later = [match for match in results[len(earlier) :] if known.issuperset(match[:2])]
    scores = np.array([result for _, _, result in later])
    fits = {"playsense": fit_ours, "TrueSkill": fit_trueskill}
    for alpha in (1e-4, 1e-3, 1e-2):
        fits[f"choix I-LSR, alpha {alpha}"] = partial(fit_choix, alpha=alpha)
    print(f"Log loss on {len(later):,} later matches, after {len(earlier):,} (a coin: 0.693)")
    for name, fit in fits.items():
        chance = fit(earlier)
        chances = np.array([chance(first, second) for first, second, _ in later])
        loss = -np.mean(scores * np.log(chances) + (1 - scores) * np.log1p(-chances))
        print(f"    {name}: {loss:.4f}")


if __name__ == "__main__":
    time_updates()
    time_tables()
    for path in sys.argv[1:]:
        score_predictions(read_results(path))
