"""Renewing the hypotheses, so that they stay few and some always stand ready for a shift.

A *holder* says that the taste has held since the last announced shift. A *rival* says it has not.
"""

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
    STYLE_FAMILIES,
    STYLE_WEIGHTS,
)

RENEWAL = 4  # the choices between two renewals
_HAZARD = 0.002  # the chance of a shift between two choices
_RIVAL_LIFE = 120  # choices; rivals fade, so that time alone never adds up to an alarm

# How a shift's chance is shared out. The behaviour changes too in each of the open styles.
_NEW_FAVOURITE, _NEW_MIXED, _NEW_LOOSENED, _NEW_STYLE = 0.72, 0.13, 0.13, 0.007
_LEAST_PARENT = 0.15  # the weight that a style needs, to be tried with a new taste

_FIRST_HOLDERS, _MOST_HOLDERS, _LEAST_HOLDER = 90, 32, 5e-4  # how many are kept, and how light
_MOST_RIVALS, _LEAST_RIVAL = 12, 3e-5
_HOPELESS = 1e-12
_FLOOR_STEP = 1.25
_NO_PARENT = -1
_LIKING_DRIFT, _BEHAVIOUR_DRIFT = 2e-5, 2e-4  # variance gained with each choice


@compiled
def renewed(bank: Bank, turn: int, choices: int) -> Bank:
    """Drop the unlikely hypotheses, let the rest drift, and add rivals that begin on this turn."""
    kinds = bank.means.shape[1] - BEHAVIOUR
    parents, masses = _parents(bank)
    room = len(bank.labels) + OPEN_STYLES
    for mass in masses:
        room += (mass >= _LEAST_PARENT) * (2 + FEW_KINDS)
    new = empty_bank(room, kinds)
    rows = _keep_likely(bank, new, choices)
    for style in range(OPEN_STYLES):
        _begin(new.labels[rows], turn, style, MIXED, NO_KIND, _NEW_STYLE)
        rows = _admit(new, rows, bank, _NO_PARENT)
    for style, mass in enumerate(masses):
        if mass >= _LEAST_PARENT:
            rows = _add_rivals(new, rows, bank, parents[style], mass, turn)
    kept = empty_bank(rows, kinds)
    for row in range(rows):
        copy_row(new, row, kept, row)
    normalise(kept.labels)
    return kept


@inlined
def _keep_likely(bank: Bank, new: Bank, choices: int) -> int:
    holders = max(_FIRST_HOLDERS - 2 * choices, _MOST_HOLDERS)
    floors = _floor(bank, 0, holders, _LEAST_HOLDER), _floor(bank, 1, _MOST_RIVALS, _LEAST_RIVAL)
    rows = 0
    for row, label in enumerate(bank.labels):
        if label.weight >= floors[label.rival] or _is_last_of_its_sort(bank, label):
            copy_row(bank, row, new, rows)
            _drift(belief_at(new, rows), label)
            new.labels[rows].weight *= 1.0 - label.rival * RENEWAL / _RIVAL_LIFE
            rows += 1
    return rows


@inlined
def _is_last_of_its_sort(bank: Bank, label: Record) -> bool:
    """The best holder of each family and shape stays long, since early turns judge those badly."""
    if label.rival or label.favourite != NO_KIND or label.weight < _HOPELESS:
        return False
    for other in bank.labels:
        same_family = STYLE_FAMILIES[other.style] == STYLE_FAMILIES[label.style]
        same_shape = other.shape == label.shape and other.favourite == NO_KIND
        if same_family and same_shape and not other.rival and other.weight > label.weight:
            return False
    return True


@inlined
def _floor(bank: Bank, rival: int, most: int, least: float) -> float:
    """A weight, from `least` up, that at most `most` hypotheses reach. Equals go or stay together.

    It never passes the heaviest, so some hypothesis always stays.
    """
    while True:
        count, heaviest = 0, 0.0
        for label in bank.labels:
            count += label.rival == rival and label.weight >= least
            heaviest = max(heaviest, label.weight)
        if count <= most or least * _FLOOR_STEP > heaviest:
            return min(least, heaviest)
        least *= _FLOOR_STEP


@inlined
def _add_rivals(new: Bank, rows: int, old: Bank, parent: int, mass: float, turn: int) -> int:
    """Add hypotheses in which the parent's behaviour goes on with a new taste."""
    style, kinds = old.labels[parent].style, old.means.shape[1] - BEHAVIOUR
    favourites = kinds if kinds <= FEW_KINDS else 0
    for shape, share in ((MIXED, _NEW_MIXED), (LOOSENED, _NEW_LOOSENED)):
        _begin(new.labels[rows], turn, style, shape, NO_KIND, mass * share)
        rows = _admit(new, rows, old, parent)
    for kind in range(favourites):
        _begin(new.labels[rows], turn, style, EVEN, kind, mass * _NEW_FAVOURITE / kinds)
        rows = _admit(new, rows, old, parent)
    return rows


@compiled
def _parents(bank: Bank) -> tuple[Ints, Floats]:
    """Each style's likeliest holder, and the weight of all its holders."""
    parents, masses = np.zeros(len(STYLE_WEIGHTS), np.int64), np.zeros(len(STYLE_WEIGHTS))
    for row, label in enumerate(bank.labels):
        if label.rival:
            continue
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
    label.weight, label.since, label.rival = RENEWAL * _HAZARD * share, turn, 1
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
    if parent == _NO_PARENT:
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
