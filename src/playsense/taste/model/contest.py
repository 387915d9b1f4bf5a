"""The chance that each offered kind, or the outside option, wins when strengths are uncertain.

Known log-strengths give a softmax: Luce's choice rule, or the multinomial logit. Uncertain ones are
averaged over in closed form, by setting each contestant against the rest and treating that
difference as normal. The numbers in the formulas belong to those approximations.
"""

import math

import numpy as np

from playsense.compiled import Floats, Record, outlined
from playsense.taste.model.hypotheses import variance_of
from playsense.taste.model.state import (
    NO_KIND,
    STRENGTHS,
    covariance_of,
    hypotheses,
    kinds,
    mean_of,
    outcomes,
    scratch,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR, OUTSIDE

_WIDEST_GAP = 14.0  # in log-strength; beyond it the arithmetic of "the rest" loses its digits
_WIDEST_VARIANCE = 25.0


@outlined
def logistic_mean(mean: float, variance: float) -> tuple[float, float]:
    """Return the mean of the logistic function of a normal variable, and its slope in `mean`."""
    knee = (2.0 + 0.8 * variance) * (2.0 + 0.8 * variance)
    reach = 1.0 / math.sqrt(mean * mean + knee)
    pull = 0.5 * variance * reach
    chance = 1.0 / (1.0 + math.exp(mean * (pull - 1.0)))
    return chance, chance * (1.0 - chance) * (1.0 - pull * knee * reach * reach)


@outlined
def quick_exp(power: float) -> float:
    """exp to four digits for sizes up to 20, in arithmetic that runs on many numbers at once."""
    small = power / 64.0
    value = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24 + small / 120))))
    for _ in range(6):
        value *= value
    return value


@outlined
def sum_strengths(state: Record, row: int) -> None:
    """Among many kinds, fill in STRENGTHS and the hypothesis's sums, which serve for any offer."""
    mean, variances = mean_of(state, row), variances_of(state, row)
    strengths, sum_e, sum_ev, sum_eev = scratch(state, STRENGTHS), 0.0, 0.0, 0.0
    for kind in range(len(variances)):
        strengths[kind] = quick_exp(mean[BEHAVIOUR + kind])
    for kind in range(len(variances)):
        sum_e += strengths[kind]
        sum_ev += strengths[kind] * variances[kind]
        sum_eev += strengths[kind] * variances[kind] * strengths[kind]
    hypothesis = hypotheses(state)[row]
    hypothesis.sum_e, hypothesis.sum_ev, hypothesis.sum_eev = sum_e, sum_ev, sum_eev


@outlined
def hold_contest(state: Record, row: int, seeks: bool) -> None:
    """Fill in each outcome's chance of winning. For a seeker, `sum_strengths` comes first."""
    forecast, results, last = state.forecast, outcomes(state), state.offered
    mean, linked = mean_of(state, row), len(covariance_of(state, row))
    for place in range(last):
        results[place].odds = mean[BEHAVIOUR + results[place].kind]
    strength, outside_variance, pool_variance = _pool_outside(state, row, seeks)
    results[last].odds = strength
    _softmax(state)

    outside_share, field = results[last].softmax, forecast.field
    field_variance = outside_share * outside_share * pool_variance
    for number in range(linked):
        field[number] = outside_share * forecast.outside[number]
    for place in range(last):
        number, share = BEHAVIOUR + results[place].kind, results[place].softmax
        if number < linked:
            field[number] = share
        else:
            field_variance += share * share * variance_of(state, row, number)
    field_variance += _covary(state, row, field, forecast.with_field)

    shared = outside_share * outside_variance
    for place in range(last):
        outcome = results[place]
        number = BEHAVIOUR + outcome.kind
        own = variance_of(state, row, number)
        with_field = outcome.softmax * own
        if number < linked:
            with_field = forecast.with_field[number]
            shared += outcome.softmax * forecast.with_outside[number]
        outcome.variance = own - 2.0 * with_field + field_variance
    results[last].variance = outside_variance - 2.0 * shared + field_variance
    _each_against_the_rest(state)


@outlined
def _covary(state: Record, row: int, weights: Floats, covariances: Floats) -> float:
    """Write each linked number's covariance with their weighted sum, and return its variance."""
    covariance, variance = covariance_of(state, row), 0.0
    for number in range(len(covariance)):
        covariances[number] = 0.0
    for other in range(len(covariance)):
        weight = weights[other]
        if weight != 0.0:
            for number in range(len(covariance)):
                covariances[number] += weight * covariance[other, number]
    for number in range(len(covariance)):
        variance += weights[number] * covariances[number]
    return variance


@outlined
def _pool_outside(state: Record, row: int, seeks: bool) -> tuple[float, float, float]:
    """Return the outside's log-strength, its variance, and the unlinked likings' part of that."""
    forecast, mean, linked = state.forecast, mean_of(state, row), len(covariance_of(state, row))
    weights, pooled = forecast.outside, seeks and state.offered < state.kind_count
    total, spread, pool_variance = 1e-30, 0.0, 0.0
    for number in range(BEHAVIOUR, linked):
        absent = pooled and kinds(state)[number - BEHAVIOUR].place == NO_KIND
        weights[number] = math.exp(mean[number]) if absent else 0.0
        total += weights[number]
    for number in range(BEHAVIOUR, linked):
        weights[number] /= total
        spread += weights[number] * variance_of(state, row, number)
    forecast.pool_scale = 0.0
    if pooled and linked == BEHAVIOUR:
        total, spread, pool_variance = _pool_unlinked(state, row)
        forecast.pool_scale = 1.0 / total
    weights[OUTSIDE] = 1.0
    variance = _covary(state, row, weights, forecast.with_outside) + pool_variance
    strength = -2.0 * _WIDEST_GAP if seeks else np.float64(mean[OUTSIDE])
    if pooled:
        strength = mean[OUTSIDE] + math.log(total)
        strength += _convexity(spread - variance + variance_of(state, row, OUTSIDE))
    return strength, variance, pool_variance


@outlined
def _pool_unlinked(state: Record, row: int) -> tuple[float, float, float]:
    """Return the absent kinds' total strength, their mean variance, and that of their mean."""
    hypothesis = hypotheses(state)[row]
    sum_e, sum_ev, sum_eev = hypothesis.sum_e, hypothesis.sum_ev, hypothesis.sum_eev
    for place in range(state.offered):
        kind = outcomes(state)[place].kind
        strength = quick_exp(mean_of(state, row)[BEHAVIOUR + kind])
        weighted = strength * variances_of(state, row)[kind]
        sum_e, sum_ev, sum_eev = sum_e - strength, sum_ev - weighted, sum_eev - weighted * strength
    total = max(sum_e, 1e-7 * hypothesis.sum_e)  # the subtractions may have left only rounding
    spread = min(max(sum_ev / total, 0.0), _WIDEST_VARIANCE)
    return total, spread, min(max(sum_eev / (total * total), 0.0), spread)


@outlined
def _convexity(spread: float) -> float:
    """How far the log of a sum exceeds its value at the mean, for terms of this variance."""
    spread = max(spread, 0.0)
    return 0.5 * spread / (1.0 + 0.08 * spread)


@outlined
def _softmax(state: Record) -> None:
    """Turn the log-strengths in `odds` into log-chances, and fill in `softmax`."""
    results, count, best, total = outcomes(state), state.offered + 1, -math.inf, 0.0
    for place in range(count):
        best = max(best, results[place].odds)
    for place in range(count):
        outcome = results[place]
        outcome.odds = max(outcome.odds - best, -_WIDEST_GAP)
        outcome.softmax = math.exp(outcome.odds)
        total += outcome.softmax
    log_total = math.log(total)
    for place in range(count):
        results[place].softmax /= total
        results[place].odds -= log_total


@outlined
def _each_against_the_rest(state: Record) -> None:
    """On entry `variance` is that of each strength less the field's."""
    results, count, spread, total = outcomes(state), state.offered + 1, 0.0, 0.0
    for place in range(count):
        spread += results[place].softmax * results[place].variance
    for place in range(count):
        outcome = results[place]
        share, variance = outcome.softmax, max(outcome.variance, 0.0)
        over_rest = 1.0 / (1.0 - share)
        rest_spread = (spread - share * variance * over_rest) * over_rest
        outcome.odds += math.log(over_rest) - _convexity(rest_spread)
        outcome.variance = min(variance * (over_rest * over_rest), _WIDEST_VARIANCE)
        chance, slope = logistic_mean(outcome.odds, outcome.variance)
        outcome.win, outcome.win_slope = chance, slope * over_rest
        total += chance
    for place in range(count):
        results[place].win /= total
        results[place].win_slope /= total
