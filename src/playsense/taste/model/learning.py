"""Learning from one choice, by assumed-density filtering (Opper, 1998; Minka, 2001).

Each hypothesis is reweighted by the chance that it gave the outcome, and stays a normal
distribution: its mean moves to the posterior's, and its covariance falls by the expected amount.
"""

from playsense.compiled import Record, outlined
from playsense.taste.model.choice import (
    absent_slope,
    predict,
    seeks,
    set_linked_step,
    unlinked_step,
)
from playsense.taste.model.contest import sum_strengths
from playsense.taste.model.hypotheses import normalise
from playsense.taste.model.state import (
    FEW_KINDS,
    STRENGTHS,
    covariance_of,
    hypotheses,
    mean_of,
    outcomes,
    scratch,
    variances_of,
)
from playsense.taste.parameters import AWAY, BEHAVIOUR, ERRAND, HABIT

FARTHEST = 20.0  # the largest size of a mean


@outlined
def update(state: Record, taken: int) -> None:
    """Update every hypothesis on the outcome at this place."""
    many, step = state.kind_count > FEW_KINDS, state.forecast.step
    for row in range(state.hypothesis_count):
        if many and seeks(state, row):
            sum_strengths(state, row)
        predict(state, row)
        hypotheses(state)[row].weight *= outcomes(state)[taken].chance
        restraint = _sum_expected_fall(state, row)
        set_linked_step(state, row, taken)
        mean, covariance, fall = mean_of(state, row), covariance_of(state, row), state.forecast.fall
        for number in range(len(covariance)):
            mean[number] = _bounded(mean[number] + step[number])
            for other in range(number + 1):
                covariance[number, other] -= restraint * fall[number, other]
                covariance[other, number] = covariance[number, other]
        mean[HABIT] = min(mean[HABIT], state.parameters.strongest_habit)
        mean[AWAY] = min(mean[AWAY], state.parameters.longest_away)
        if many:
            _update_unlinked(state, row, taken)
    normalise(state)


@outlined
def _bounded(mean: float) -> float:
    return min(max(mean, -FARTHEST), FARTHEST)


@outlined
def _sum_expected_fall(state: Record, row: int) -> float:
    """Write the variance of the step in `forecast.fall`, and return the part of it to apply."""
    forecast, linked, learned = state.forecast, len(covariance_of(state, row)), 0.0
    step, fall = forecast.step, forecast.fall
    for number in range(linked):
        for other in range(linked):
            fall[number, other] = 0.0
    for place in range(state.offered + 1):
        set_linked_step(state, row, place)
        outcome = outcomes(state)[place]
        own, outside = outcome.own_slope, outcome.outside_slope
        # `learned` adds up each outcome's gradient times its step.
        for impulse in range(ERRAND + 1):
            learned += outcome.impulse_slopes[impulse] * step[impulse]
        for number in range(linked):
            slope = outside * forecast.outside[number] - (own + outside) * forecast.field[number]
            learned += slope * step[number]
            weighted = outcome.chance * step[number]
            for other in range(number + 1):
                fall[number, other] += weighted * step[other]
        if place < state.offered and BEHAVIOUR + outcome.kind < linked:
            learned += own * step[BEHAVIOUR + outcome.kind]
    # The sum bounds the part learned in any direction, so this keeps the covariance positive.
    most: float = state.parameters.most_learned
    return most / max(learned, most)


@outlined
def _update_unlinked(state: Record, row: int, taken: int) -> None:
    """The same update for likings with a variance each. Only a seeker's absent kinds change."""
    results, most = outcomes(state), state.parameters.most_learned
    mean, variances = mean_of(state, row), variances_of(state, row)
    strengths, about_field, about_absent = scratch(state, STRENGTHS), 0.0, 0.0
    for place in range(state.offered + 1):
        outcome = results[place]
        field, absent = outcome.own_slope + outcome.outside_slope, absent_slope(state, place)
        about_field += field * field / outcome.chance
        about_absent += absent * absent * outcome.chance
    for place in range(state.offered):
        outcome = results[place]
        kind, own, share = outcome.kind, outcome.own_slope, outcome.softmax
        step = unlinked_step(state, row, taken, kind)
        mean[BEHAVIOUR + kind] = _bounded(mean[BEHAVIOUR + kind] + step)
        itself = own * (own - 2.0 * share * (own + outcome.outside_slope)) / outcome.chance
        variances[kind] *= 1.0 - min((about_field * share * share + itself) * variances[kind], most)
        strengths[kind] = 0.0
    slope = absent_slope(state, taken)
    for kind in range(len(variances) if state.forecast.pool_scale else 0):
        weighted = strengths[kind] * variances[kind]
        mean[BEHAVIOUR + kind] = _bounded(mean[BEHAVIOUR + kind] + slope * weighted)
        variances[kind] *= 1.0 - min(about_absent * strengths[kind] * weighted, most)
