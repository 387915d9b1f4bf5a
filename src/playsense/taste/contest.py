"""The chance that each of several contestants wins, when their strengths are uncertain.

Known log-strengths give a softmax. Uncertain ones are averaged over in closed form, by setting each
contestant against the rest and treating that difference as normal.
"""

import math
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, compiled, inlined, kernel
from playsense.taste.beliefs import Belief, covary, variance_of
from playsense.taste.styles import BEHAVIOUR, OUTSIDE

_WIDEST_GAP = 14.0  # in log-strength; beyond it the arithmetic of "the rest" loses its digits


class Contest(NamedTuple):
    """Room for working out one contest between the offered kinds and, last, the outside."""

    # For each contestant:
    odds: Floats  # its log-odds against the rest
    doubt: Floats  # the variance of that
    softmax: Floats
    chance: Floats
    slope: Floats  # how fast the chance rises with its strength less the field's
    # For each number of the player's vector:
    outside: Floats  # its weight in the outside's strength
    field: Floats  # its weight in the softmax-weighted mean strength
    with_outside: Floats  # its covariance with the outside's strength
    with_field: Floats


@compiled
def new_contest(offered: int, size: int) -> Contest:
    few, many = np.zeros((5, offered + 1)), np.zeros((4, size))
    return Contest(few[0], few[1], few[2], few[3], few[4], many[0], many[1], many[2], many[3])


@inlined
def logistic_mean(mean: float, variance: float) -> tuple[float, float]:
    """Return the mean of the logistic function of a normal variable, and its slope in `mean`."""
    knee = (2.0 + 0.8 * variance) ** 2
    reach = 1.0 / math.sqrt(mean * mean + knee)
    pull = 0.5 * variance * reach
    chance = 1.0 / (1.0 + math.exp(mean * (pull - 1.0)))
    return chance, chance * (1.0 - chance) * (1.0 - pull * knee * reach * reach)


@kernel
def hold(contest: Contest, belief: Belief, offer: Ints, seeks: bool) -> None:
    """Fill in the contest. For a player who `seeks`, the absent kinds pull from outside."""
    last = len(offer)
    for place, kind in enumerate(offer):
        contest.odds[place] = belief.mean[BEHAVIOUR + kind]
    contest.odds[last], outside_variance = _pool_outside(contest, belief, offer, seeks)
    _softmax(contest)

    for number in range(len(contest.field)):
        contest.field[number] = contest.softmax[last] * contest.outside[number]
    for place, kind in enumerate(offer):
        contest.field[BEHAVIOUR + kind] = contest.softmax[place]
    field_variance = covary(belief, contest.field, contest.with_field)

    shared = contest.softmax[last] * outside_variance
    for place, kind in enumerate(offer):
        number = BEHAVIOUR + kind
        shared += contest.softmax[place] * contest.with_outside[number]
        own = variance_of(belief, number) - 2.0 * contest.with_field[number]
        contest.doubt[place] = own + field_variance
    contest.doubt[last] = outside_variance - 2.0 * shared + field_variance
    _each_against_the_rest(contest)


@inlined
def _pool_outside(
    contest: Contest, belief: Belief, offer: Ints, seeks: bool
) -> tuple[float, float]:
    """Return the mean and variance of the outside's log-strength."""
    weights, strength = contest.outside, float(np.float64(belief.mean[OUTSIDE]))
    pooled = seeks and len(offer) < len(weights) - BEHAVIOUR
    for number in range(BEHAVIOUR, len(weights)):
        weights[number] = math.exp(belief.mean[number]) if pooled else 0.0
    spread = 0.0
    if pooled:
        for kind in offer:
            weights[BEHAVIOUR + kind] = 0.0
        total = 1e-30
        for number in range(BEHAVIOUR, len(weights)):
            total += weights[number]
        for number in range(BEHAVIOUR, len(weights)):
            weights[number] /= total
            spread += weights[number] * variance_of(belief, number)
        strength += math.log(total)
    elif seeks:
        strength = -2.0 * _WIDEST_GAP
    weights[OUTSIDE] = 1.0
    variance = covary(belief, weights, contest.with_outside)
    if pooled:
        strength += _convexity(spread - variance + variance_of(belief, OUTSIDE))
    return strength, variance


@inlined
def _convexity(spread: float) -> float:
    """How far the log of a sum exceeds its value at the mean, for terms of this variance."""
    spread = max(spread, 0.0)
    return 0.5 * spread / (1.0 + 0.08 * spread)


@inlined
def _softmax(contest: Contest) -> None:
    """Turn the log-strengths in `odds` into log-chances, and fill in `softmax`."""
    best, total = -math.inf, 0.0
    for strength in contest.odds:
        best = max(best, strength)
    for place in range(len(contest.odds)):
        contest.odds[place] = max(contest.odds[place] - best, -_WIDEST_GAP)
        contest.softmax[place] = math.exp(contest.odds[place])
        total += contest.softmax[place]
    log_total = math.log(total)
    for place in range(len(contest.odds)):
        contest.softmax[place] /= total
        contest.odds[place] -= log_total


@inlined
def _each_against_the_rest(contest: Contest) -> None:
    """On entry `doubt` is the variance of each strength less the field's."""
    spread, total = 0.0, 0.0
    for place in range(len(contest.odds)):
        spread += contest.softmax[place] * contest.doubt[place]
    for place in range(len(contest.odds)):
        share, doubt = contest.softmax[place], max(contest.doubt[place], 0.0)
        over_rest = 1.0 / (1.0 - share)
        rest_spread = (spread - share * doubt * over_rest) * over_rest
        contest.odds[place] += math.log(over_rest) - _convexity(rest_spread)
        contest.doubt[place] = min(doubt * over_rest**2, 25.0)
        chance, slope = logistic_mean(contest.odds[place], contest.doubt[place])
        contest.chance[place], contest.slope[place] = chance, slope * over_rest
        total += chance
    for place in range(len(contest.odds)):
        contest.chance[place] /= total
        contest.slope[place] /= total
