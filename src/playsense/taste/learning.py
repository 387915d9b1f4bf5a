"""Learning from a turn, and the rival hypotheses that stand ready for a shift."""

import numpy as np

from playsense.compiled import Floats, Ints, Record, compiled, inlined, kernel
from playsense.taste.beliefs import (
    Bank,
    Belief,
    belief_at,
    blend,
    copy_numbers,
    copy_row,
    empty_bank,
    normalise,
    set_behaviour_prior,
    set_liking_prior,
    set_variance,
    variance_of,
)
from playsense.taste.choice import foresee, lesson, narrow, new_forecast
from playsense.taste.situation import Cues, remember, situation_of
from playsense.taste.styles import (
    BEHAVIOUR,
    EVEN,
    FEW_KINDS,
    LOOSENED,
    MIXED,
    NO_KIND,
    OPEN_STYLES,
    SHAPE_DEVIATIONS,
    STYLE_DEVIATIONS,
    STYLE_SEEKS,
    STYLE_WEIGHTS,
)

RENEWAL = 4  # the turns between two renewals of the hypotheses
HAZARD = 0.001  # the chance of a shift on any one turn

_MOST_HOLDERS, _LEAST_HOLDER = 32, 1e-3  # hypotheses of no shift: how many, and how light
_MOST_RIVALS, _LEAST_RIVAL = 12, 0.03 * HAZARD
_LEAST_PARENT = 0.15  # the weight that a style needs, to be tried with a new taste
_NEW_STYLE, _NEW_MIXED, _NEW_LOOSENED, _NEW_FAVOURITE = 0.02, 0.25, 0.2, 0.5
_LIKING_DRIFT, _BEHAVIOUR_DRIFT = 2e-5, 2e-4  # variance gained in a turn
_FARTHEST = 20.0


@compiled
def learn(bank: Bank, cues: Cues, chosen: int, forced: bool) -> float:
    """Update every hypothesis in place, and return the chance of a shift not yet announced."""
    if len(cues.offer) and not forced:
        situation, outcome = situation_of(cues), 0
        while outcome < len(cues.offer) and cues.offer[outcome] != chosen:
            outcome += 1
        size, linked = bank.means.shape[1], bank.covariances.shape[1]
        forecast = new_forecast(len(cues.offer), size)
        step, steps = np.zeros(size), np.zeros((len(cues.offer) + 1, linked))
        for row, label in enumerate(bank.labels):
            belief = belief_at(bank, row)
            foresee(forecast, belief, STYLE_SEEKS[label.style], situation)
            lesson(forecast, belief, situation, outcome, step)
            narrow(forecast, belief, situation, steps)
            for number in range(size):
                belief.mean[number] = min(
                    max(belief.mean[number] + step[number], -_FARTHEST), _FARTHEST
                )
            label.weight *= forecast.chance[outcome]
        normalise(bank.labels)
    remember(cues, chosen)
    suspicion = 0.0
    for label in bank.labels:
        suspicion += label.weight * label.rival
    return suspicion


@compiled
def renewed(bank: Bank, turn: int) -> Bank:
    """Drop the unlikely hypotheses, let the rest drift, and add rivals that begin on this turn."""
    kinds = bank.means.shape[1] - BEHAVIOUR
    floors = (
        _floor(bank, 0, _MOST_HOLDERS, _LEAST_HOLDER),
        _floor(bank, 1, _MOST_RIVALS, _LEAST_RIVAL),
    )
    parents, masses = _parents(bank)
    favourites = kinds if kinds <= FEW_KINDS else 0
    room = len(bank.labels) + OPEN_STYLES + int(1.0 + 1.0 / _LEAST_PARENT) * (2 + favourites)
    new, rows = empty_bank(room, kinds), 0
    for row, label in enumerate(bank.labels):
        if label.weight >= floors[label.rival]:
            copy_row(bank, row, new, rows)
            _drift(belief_at(new, rows), label)
            rows += 1
    for style in range(len(masses)):
        if style < OPEN_STYLES:
            _begin(new.labels[rows], turn, style, MIXED, NO_KIND, _NEW_STYLE)
            rows = _admit(new, rows, bank, -1)
        if masses[style] < _LEAST_PARENT:
            continue
        for shape, weight in ((MIXED, _NEW_MIXED), (LOOSENED, _NEW_LOOSENED)):
            _begin(new.labels[rows], turn, style, shape, NO_KIND, masses[style] * weight)
            rows = _admit(new, rows, bank, parents[style])
        for kind in range(favourites):
            _begin(
                new.labels[rows], turn, style, EVEN, kind, masses[style] * _NEW_FAVOURITE / kinds
            )
            rows = _admit(new, rows, bank, parents[style])
    kept = empty_bank(rows, kinds)
    for row in range(rows):
        copy_row(new, row, kept, row)
    normalise(kept.labels)
    return kept


@inlined
def _floor(bank: Bank, rival: int, most: int, least: float) -> float:
    """The lowest weight, from `least` up by doubling, that at most `most` hypotheses reach."""
    while True:
        count = 0
        for label in bank.labels:
            count += label.rival == rival and label.weight >= least
        if count <= most:
            return least
        least *= 1.25


@compiled
def _parents(bank: Bank) -> tuple[Ints, Floats]:
    """Each style's likeliest hypothesis of no shift, and the style's share of them all."""
    parents, masses = np.zeros(len(STYLE_WEIGHTS), np.int64), np.zeros(len(STYLE_WEIGHTS))
    for row, label in enumerate(bank.labels):
        if not label.rival:
            if not masses[label.style] or label.weight > bank.labels[parents[label.style]].weight:
                parents[label.style] = row
            masses[label.style] += label.weight
    return parents, masses


@kernel
def _drift(belief: Belief, label: Record) -> None:
    """Widen each variance a little, up to the prior's, so that the old fades and learning lasts."""
    for number in range(len(belief.mean)):
        if number < BEHAVIOUR:
            gain, deviation = _BEHAVIOUR_DRIFT, STYLE_DEVIATIONS[label.style, number]
        else:
            gain, deviation = _LIKING_DRIFT, SHAPE_DEVIATIONS[MIXED]
        variance = variance_of(belief, number)
        if variance < deviation**2:
            set_variance(belief, number, variance + RENEWAL * gain)


@inlined
def _begin(label: Record, turn: int, style: int, shape: int, favourite: int, share: float) -> None:
    label.weight, label.since, label.rival = RENEWAL * HAZARD * share, turn, 1
    label.style, label.shape, label.favourite = style, shape, favourite


@kernel
def _admit(new: Bank, rows: int, old: Bank, parent: int) -> int:
    """Give the label after the first `rows` its prior, and return the new number of rows.

    It is merged into an older rival of the same sort if there is one, which bounds the work.
    """
    label, belief = new.labels[rows], belief_at(new, rows)
    for number in range(len(belief.covariance)):
        for other in range(len(belief.covariance)):
            belief.covariance[number, other] = 0.0
    if parent < 0:
        set_behaviour_prior(belief, label.style)
    else:
        inherited = len(belief.mean) if label.shape == LOOSENED else BEHAVIOUR
        copy_numbers(belief_at(old, parent), belief, inherited)
    if label.shape == LOOSENED:
        _loosen(belief)
    else:
        set_liking_prior(belief, label, 0)
    for row in range(rows):
        twin = new.labels[row]
        same_taste = twin.shape == label.shape and twin.favourite == label.favourite
        if twin.rival and twin.style == label.style and same_taste:
            twin.weight += label.weight
            twin.since += (label.since - twin.since) * label.weight / twin.weight
            blend(belief_at(new, row), belief, label.weight / twin.weight)
            return rows
    return rows + 1


@inlined
def _loosen(belief: Belief) -> None:
    """Keep half of each liking's variance across the shift, and draw the other half anew."""
    linked = len(belief.covariance)
    for number in range(BEHAVIOUR, linked):
        for other in range(linked):
            belief.covariance[number, other] *= 0.7
            belief.covariance[other, number] *= 0.7
    for place in range(len(belief.variance)):
        belief.variance[place] *= 0.5
    for number in range(BEHAVIOUR, len(belief.mean)):
        belief.mean[number] *= 0.7
        variance = variance_of(belief, number) + 0.5 * SHAPE_DEVIATIONS[LOOSENED] ** 2
        set_variance(belief, number, variance)
