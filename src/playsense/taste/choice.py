"""The choice model: what one hypothesis expects of a turn, and what each outcome would teach it.

Each impulse in turn may decide the action. If none does, the offered kinds and the outside hold a
contest. If the outside wins, the player does a chore or leaves.
"""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, compiled, inlined, kernel
from playsense.taste.beliefs import Belief, variance_of
from playsense.taste.contest import Contest, hold, logistic_mean, new_contest
from playsense.taste.situation import Situation
from playsense.taste.styles import BEHAVIOUR, ERRAND, IMPULSES

_LAPSE = 0.01  # the chance of an outcome that nothing explains, so that none is fatal
_MOST_LEARNED = 0.8  # the largest part of a variance that one turn may remove


class Forecast(NamedTuple):
    """Room for working out one hypothesis's view of one situation."""

    contest: Contest
    # For each impulse and the errand:
    fires: Floats  # the chance that it acts, if it is reached
    fires_slope: Floats
    reached: Floats  # for the errand, the chance that the contest is held
    # For each outcome:
    chance: Floats
    own: Floats  # how fast its chance rises with its own kind's strength less the field's
    via_outside: Floats  # and with the outside's
    via_impulse: Floats  # and with each impulse's log-odds


@compiled
def new_forecast(offered: int, size: int) -> Forecast:
    gates, outcomes = np.zeros((3, ERRAND + 1)), np.zeros((3, offered + 1))
    return Forecast(
        new_contest(offered, size),
        gates[0],
        gates[1],
        gates[2],
        outcomes[0],
        outcomes[1],
        outcomes[2],
        np.zeros((offered + 1, ERRAND + 1)),
    )


@kernel
def foresee(forecast: Forecast, belief: Belief, seeks: bool, situation: Situation) -> None:
    """Fill in the forecast, for an offer that is not empty."""
    hold(forecast.contest, belief, situation.offer, seeks)
    reached = 1.0 - _LAPSE
    for impulse in range(ERRAND + 1):
        active, fires, slope = situation.active[impulse], 0.0, 0.0
        if active:
            fires, slope = logistic_mean(belief.mean[impulse], variance_of(belief, impulse))
        forecast.fires[impulse], forecast.fires_slope[impulse] = active * fires, active * slope
        forecast.reached[impulse] = reached
        reached *= 1.0 - active * fires
    for outcome in range(len(forecast.chance)):
        _foresee_outcome(forecast, situation, outcome)


@inlined
def _foresee_outcome(forecast: Forecast, situation: Situation, outcome: int) -> None:
    """Work back from the contest through the impulses, carrying the derivatives along."""
    contest, nothing = forecast.contest, len(situation.offer)
    leaves = 1.0 if outcome == nothing else 0.0
    held, errand = forecast.reached[ERRAND], situation.urges[ERRAND, outcome] - leaves
    fallback = leaves + forecast.fires[ERRAND] * errand
    chance = (1.0 - leaves) * contest.chance[outcome] + fallback * contest.chance[nothing]
    forecast.own[outcome] = held * (1.0 - leaves) * contest.slope[outcome]
    forecast.via_outside[outcome] = held * fallback * contest.slope[nothing]
    errand *= held * contest.chance[nothing]
    forecast.via_impulse[outcome, ERRAND] = forecast.fires_slope[ERRAND] * errand
    for impulse in range(IMPULSES - 1, -1, -1):
        gain = situation.urges[impulse, outcome] - chance
        slope = forecast.reached[impulse] * forecast.fires_slope[impulse]
        forecast.via_impulse[outcome, impulse] = slope * gain
        chance += forecast.fires[impulse] * gain
    forecast.chance[outcome] = (1.0 - _LAPSE) * chance + _LAPSE / (nothing + 1)


@kernel
def lesson(
    forecast: Forecast, belief: Belief, situation: Situation, outcome: int, step: Floats
) -> None:
    """Write how far the outcome would move the mean of each of the first `len(step)` numbers.

    By Stein's lemma that is the covariance times the mean gradient of its chance, over its chance.
    """
    contest, linked = forecast.contest, len(belief.covariance)
    surprise = 1.0 / forecast.chance[outcome]
    own, outside = forecast.own[outcome] * surprise, forecast.via_outside[outcome] * surprise
    for number in range(len(step)):
        step[number] = outside * contest.with_outside[number]
        step[number] -= (own + outside) * contest.with_field[number]
    for impulse in range(ERRAND + 1):
        if situation.active[impulse]:
            slope = forecast.via_impulse[outcome, impulse] * surprise
            for number in range(linked):
                step[number] += slope * belief.covariance[impulse, number]
    if outcome < len(situation.offer):
        taken = BEHAVIOUR + situation.offer[outcome]
        if taken < linked:
            for number in range(linked):
                step[number] += own * belief.covariance[taken, number]
        elif taken < len(step):
            step[taken] += own * variance_of(belief, taken)


@kernel
def narrow(forecast: Forecast, belief: Belief, situation: Situation, steps: Floats) -> None:
    """Take from the covariance what the turn was expected to teach: the variance of the step.

    `steps` is room for each outcome's step in the linked numbers.
    """
    learned = 0.0
    for outcome, step in enumerate(steps):
        lesson(forecast, belief, situation, outcome, step)
        learned += _taught(forecast, situation, outcome, step)
    # The sum bounds the part learned in any direction, so this keeps the covariance positive.
    restraint = _MOST_LEARNED / max(learned, _MOST_LEARNED)
    for number in range(len(belief.covariance)):
        for other in range(number + 1):
            fall = 0.0
            for outcome, chance in enumerate(forecast.chance):
                fall += chance * steps[outcome, number] * steps[outcome, other]
            belief.covariance[number, other] -= restraint * fall
            belief.covariance[other, number] = belief.covariance[number, other]
    if len(belief.variance):
        _narrow_unlinked(forecast, belief, situation)


@inlined
def _taught(forecast: Forecast, situation: Situation, outcome: int, step: Floats) -> float:
    """The gradient of the outcome's chance in the linked numbers, times its step."""
    contest, total = forecast.contest, 0.0
    own, outside = forecast.own[outcome], forecast.via_outside[outcome]
    for impulse in range(ERRAND + 1):
        total += forecast.via_impulse[outcome, impulse] * step[impulse]
    for number in range(len(step)):
        slope = outside * contest.outside[number] - (own + outside) * contest.field[number]
        total += slope * step[number]
    if outcome < len(situation.offer) and BEHAVIOUR + situation.offer[outcome] < len(step):
        total += own * step[BEHAVIOUR + situation.offer[outcome]]
    return total


@inlined
def _narrow_unlinked(forecast: Forecast, belief: Belief, situation: Situation) -> None:
    """The same for likings with a variance each, in time that is linear in the kinds."""
    contest = forecast.contest
    about_field, about_outside = 0.0, 0.0
    for outcome, chance in enumerate(forecast.chance):
        field = forecast.own[outcome] + forecast.via_outside[outcome]
        about_field += field**2 / chance
        about_outside += (forecast.via_outside[outcome] - field * contest.softmax[-1]) ** 2 / chance
    for kind in range(len(belief.variance)):
        _inform(belief, kind, about_outside * contest.outside[BEHAVIOUR + kind] ** 2)
    for place, kind in enumerate(situation.offer):
        own, share = forecast.own[place], contest.softmax[place]
        itself = own * (own - 2.0 * share * (own + forecast.via_outside[place]))
        _inform(belief, kind, about_field * share**2 + itself / forecast.chance[place])


@inlined
def _inform(belief: Belief, kind: int, information: float) -> None:
    belief.variance[kind] *= 1.0 - min(information * belief.variance[kind], _MOST_LEARNED)
