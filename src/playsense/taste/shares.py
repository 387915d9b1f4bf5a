"""Reading the hypotheses: each kind's share of the liking, and the chance of each outcome."""

import math

import numpy as np

from playsense.compiled import Floats, Ints, compiled, inlined
from playsense.taste.beliefs import Bank, belief_at
from playsense.taste.choice import foresee, new_forecast
from playsense.taste.contest import hold, new_contest
from playsense.taste.situation import Cues, situation_of
from playsense.taste.styles import BEHAVIOUR, STYLE_SEEKS

_TAIL = 0.05
# No player is just as modelled, and no amount of play shows that. Intervals allow for it twice:
_MISFIT = 0.25**2  # a variance in log-odds
_NOISE = 0.1  # the share of choices that may have been made at random and taken for liking
_SLIGHT = 0.002  # a weight too small to move an interval


@compiled
def every_kind(bank: Bank) -> Ints:
    kinds = np.zeros(bank.means.shape[1] - BEHAVIOUR, np.int64)
    for kind in range(len(kinds)):
        kinds[kind] = kind
    return kinds


@compiled
def shares_by_hypothesis(bank: Bank, rows: Ints) -> Floats:
    """For each of these hypotheses and each kind: the mean share, its log-odds and their variance.

    A share is the chance of winning a contest between all kinds, with no outside to speak of.
    """
    kinds = every_kind(bank)
    contest = new_contest(len(kinds), bank.means.shape[1])
    table = np.zeros((3, len(rows), len(kinds)))
    for place, row in enumerate(rows):
        hold(contest, belief_at(bank, row), kinds, True)
        for kind in kinds:
            table[0, place, kind] = contest.chance[kind] / (1.0 - contest.chance[-1])
            table[1, place, kind] = contest.odds[kind]
            table[2, place, kind] = contest.doubt[kind]
    return table


def mean_shares(bank: Bank, weights: Floats) -> Floats:
    """The geometric mean of the shares, which has the least expected KL divergence."""
    shares: Floats = np.exp(weights @ bank.means[:, BEHAVIOUR:] / weights.sum())
    shares /= shares.sum()
    return shares


def share_intervals(bank: Bank) -> tuple[Floats, Floats]:
    """The 5% and 95% quantiles of each kind's share."""
    weights = bank.labels["weight"]
    rows = np.flatnonzero(weights >= min(_SLIGHT, weights.max()))
    _, odds, doubts = shares_by_hypothesis(bank, rows)
    mixture = weights[rows] / weights[rows].sum(), odds, np.sqrt(doubts + _MISFIT)
    lows, highs = _quantiles(*mixture, _TAIL), _quantiles(*mixture, 1.0 - _TAIL)
    sharper = np.clip((np.array([lows, highs]) - _NOISE / len(lows)) / (1.0 - _NOISE), 0.0, 1.0)
    return np.minimum(lows, sharper[0]), np.maximum(highs, sharper[1])


@compiled
def _quantiles(weights: Floats, means: Floats, deviations: Floats, level: float) -> Floats:
    """For each column, the share whose log-odds are this quantile of a mixture of normals."""
    shares = np.zeros(means.shape[1])
    for kind in range(len(shares)):
        odds, reach = 0.0, 16.0
        while reach > 1e-3:
            below = 0.0
            for row, weight in enumerate(weights):
                below += weight * _normal_cdf((odds - means[row, kind]) / deviations[row, kind])
            odds += reach if below < level else -reach
            reach /= 2.0
        shares[kind] = 1.0 / (1.0 + math.exp(-odds))
    return shares


@inlined
def _normal_cdf(score: float) -> float:
    return 0.5 * math.erfc(-score / math.sqrt(2.0))


@compiled
def outcome_chances(bank: Bank, cues: Cues) -> Floats:
    """The chance of taking each offered kind and, last, of taking nothing."""
    situation = situation_of(cues)
    forecast = new_forecast(len(cues.offer), bank.means.shape[1])
    chances = np.zeros(len(cues.offer) + 1)
    for row, label in enumerate(bank.labels):
        foresee(forecast, belief_at(bank, row), STYLE_SEEKS[label.style], situation)
        for outcome, chance in enumerate(forecast.chance):
            chances[outcome] += label.weight * chance
    return chances
