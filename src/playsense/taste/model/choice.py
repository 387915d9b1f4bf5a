"""The choice model: what one hypothesis predicts of a turn, and how each outcome would move it.

Each impulse in turn may decide the action. If none does, the offered kinds and the outside option
hold a contest. If the outside wins, the player does a chore or leaves.
"""

import numpy as np

from playsense.compiled import Record, outlined
from playsense.taste.model.contest import hold_contest, logistic_mean, quick_exp
from playsense.taste.model.state import (
    NO_KIND,
    covariance_of,
    hypotheses,
    kinds,
    mean_of,
    outcomes,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR, ERRAND, IMPULSES, SEEKS


@outlined
def seeks(state: Record, row: int) -> bool:
    return bool(state.parameters.style_family[hypotheses(state)[row].style] == SEEKS)


@outlined
def predict(state: Record, row: int) -> None:
    """Fill in each outcome's chance and its derivatives, for an offer that is not empty."""
    hold_contest(state, row, seeks(state, row))
    forecast, reached = state.forecast, 1.0 - state.parameters.lapse
    mean, covariance = mean_of(state, row), covariance_of(state, row)
    for impulse in range(ERRAND + 1):
        active, fires, slope = forecast.active[impulse], 0.0, 0.0
        if active:
            fires, slope = logistic_mean(
                np.float64(mean[impulse]), np.float64(covariance[impulse, impulse])
            )
        forecast.fires[impulse], forecast.fires_slope[impulse] = active * fires, active * slope
        forecast.reached[impulse] = reached
        reached *= 1.0 - active * fires
    for place in range(state.offered + 1):
        _predict_outcome(state, place)


@outlined
def _predict_outcome(state: Record, place: int) -> None:
    """Work back from the contest through the impulses, carrying the derivatives along."""
    outcome, outside = outcomes(state)[place], outcomes(state)[state.offered]
    fires, fires_slope = state.forecast.fires, state.forecast.fires_slope
    reached, urges, slopes = state.forecast.reached, outcome.urges, outcome.impulse_slopes
    leaves = 1.0 if place == state.offered else 0.0
    held, errand = reached[ERRAND], urges[ERRAND] - leaves
    fallback = leaves + fires[ERRAND] * errand
    chance = (1.0 - leaves) * outcome.win + fallback * outside.win
    outcome.own_slope = held * (1.0 - leaves) * outcome.win_slope
    outcome.outside_slope = held * fallback * outside.win_slope
    slopes[ERRAND] = fires_slope[ERRAND] * (errand * (held * outside.win))
    for impulse in range(IMPULSES - 1, -1, -1):
        gain = urges[impulse] - chance
        slopes[impulse] = reached[impulse] * fires_slope[impulse] * gain
        chance += fires[impulse] * gain
    lapse = state.parameters.lapse
    outcome.chance = (1.0 - lapse) * chance + lapse / (state.offered + 1)


@outlined
def set_linked_step(state: Record, row: int, place: int) -> None:
    """Write in `forecast.step` how far this outcome would move each linked number's mean.

    By Stein's lemma that is the covariance times the mean gradient of its chance, over its chance.
    """
    forecast, outcome, covariance = (
        state.forecast,
        outcomes(state)[place],
        covariance_of(state, row),
    )
    step, surprise = forecast.step, 1.0 / outcome.chance
    own, outside = outcome.own_slope * surprise, outcome.outside_slope * surprise
    with_outside, with_field = forecast.with_outside, forecast.with_field
    for number in range(len(covariance)):
        step[number] = outside * with_outside[number] - (own + outside) * with_field[number]
    for impulse in range(ERRAND + 1):
        if forecast.active[impulse]:
            slope = outcome.impulse_slopes[impulse] * surprise
            for number in range(len(covariance)):
                step[number] += slope * covariance[impulse, number]
    taken = BEHAVIOUR + outcome.kind
    if place < state.offered and taken < len(covariance):
        for number in range(len(covariance)):
            step[number] += own * covariance[taken, number]


@outlined
def absent_slope(state: Record, place: int) -> float:
    """An outcome moves an absent, unlinked liking by this times its strength and its variance."""
    outcome, outside = outcomes(state)[place], outcomes(state)[state.offered]
    slope = outcome.outside_slope - (outcome.own_slope + outcome.outside_slope) * outside.softmax
    return slope * state.forecast.pool_scale / outcome.chance  # type: ignore[no-any-return]


@outlined
def unlinked_step(state: Record, row: int, place: int, kind: int) -> float:
    """Return how far this outcome would move the mean of a liking that is not linked."""
    outcome, own_place = outcomes(state)[place], kinds(state)[kind].place
    if own_place == NO_KIND:
        slope = absent_slope(state, place) * quick_exp(mean_of(state, row)[BEHAVIOUR + kind])
    else:
        field = (outcome.own_slope + outcome.outside_slope) * outcomes(state)[own_place].softmax
        slope = (outcome.own_slope * (own_place == place) - field) / outcome.chance
    return slope * variances_of(state, row)[kind]  # type: ignore[no-any-return]
