"""A weighted set of hypotheses about a player, each a normal distribution over the player's vector.

The first numbers of the vector are *linked*: their whole covariance is kept. That is the behaviour,
and the likings too while the kinds are few. The rest have a variance each and no more.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Floats, Record, Records, compiled, inlined, kernel, viewing
from playsense.taste.styles import (
    BEHAVIOUR,
    EVEN,
    FAVOURITE_DEVIATION,
    FAVOURITE_MEAN,
    FEW_KINDS,
    NO_KIND,
    SHAPE_DEVIATIONS,
    SHAPE_WEIGHTS,
    STYLE_DEVIATIONS,
    STYLE_MEANS,
    STYLE_WEIGHTS,
)

Singles = NDArray[np.float32]

LABEL = np.dtype(
    [
        ("weight", "<f8"),
        ("since", "<f8"),  # the turn on which this taste began
        ("style", "i1"),
        ("shape", "i1"),
        ("favourite", "i1"),
        ("rival", "u1"),  # 1 if it claims a shift that has not been announced
    ]
)


class Bank(NamedTuple):
    """All hypotheses, one to a row."""

    labels: Records
    means: Singles
    covariances: Singles
    variances: Singles


class Belief(NamedTuple):
    """A view of one hypothesis's distribution."""

    mean: Singles
    covariance: Singles  # of the linked numbers
    variance: Singles  # of the others


@viewing
def belief_at(bank: Bank, row: int) -> Belief:
    return Belief(bank.means[row], bank.covariances[row], bank.variances[row])


@inlined
def variance_of(belief: Belief, number: int) -> float:
    linked = len(belief.covariance)
    if number < linked:
        return np.float64(belief.covariance[number, number])
    return np.float64(belief.variance[number - linked])


@inlined
def set_variance(belief: Belief, number: int, variance: float) -> None:
    linked = len(belief.covariance)
    if number < linked:
        belief.covariance[number, number] = variance
    else:
        belief.variance[number - linked] = variance


@inlined
def covary(belief: Belief, weights: Floats, covariances: Floats) -> float:
    """Write each number's covariance with the sum that `weights` describes; return its variance."""
    linked = len(belief.covariance)
    for number in range(linked):
        covariances[number] = 0.0
    for other in range(linked):
        weight = weights[other]
        if weight != 0.0:
            for number in range(linked):
                covariances[number] += weight * belief.covariance[other, number]
    for number in range(linked, len(weights)):
        covariances[number] = weights[number] * belief.variance[number - linked]
    variance = 0.0
    for number in range(len(weights)):
        variance += weights[number] * covariances[number]
    return variance


@inlined
def set_behaviour_prior(belief: Belief, style: int) -> None:
    for number in range(BEHAVIOUR):
        belief.mean[number] = STYLE_MEANS[style, number]
        set_variance(belief, number, STYLE_DEVIATIONS[style, number] ** 2)


@inlined
def set_liking_prior(belief: Belief, label: Record, first_kind: int) -> None:
    for kind in range(first_kind, len(belief.mean) - BEHAVIOUR):
        stands_out = kind == label.favourite
        deviation = FAVOURITE_DEVIATION if stands_out else SHAPE_DEVIATIONS[label.shape]
        belief.mean[BEHAVIOUR + kind] = FAVOURITE_MEAN if stands_out else 0.0
        set_variance(belief, BEHAVIOUR + kind, deviation**2)


@kernel
def copy_numbers(source: Belief, target: Belief, count: int) -> None:
    """Copy the first `count` numbers, with as much of their covariance as the target keeps."""
    for number in range(count):
        target.mean[number] = source.mean[number]
        set_variance(target, number, variance_of(source, number))
    linked = min(count, len(source.covariance), len(target.covariance))
    for number in range(linked):
        for other in range(linked):
            target.covariance[number, other] = source.covariance[number, other]


@inlined
def copy_row(source: Bank, row: int, target: Bank, place: int) -> None:
    target.labels[place] = source.labels[row]
    copy_numbers(belief_at(source, row), belief_at(target, place), source.means.shape[1])


@kernel
def blend(target: Belief, other: Belief, share: float) -> None:
    """Make `target` the normal distribution nearest to a mixture with this `share` of `other`."""
    linked = len(target.covariance)
    for number in range(linked):
        gap = other.mean[number] - target.mean[number]
        for second in range(linked):
            change = other.covariance[number, second] - target.covariance[number, second]
            change += (1.0 - share) * (gap * (other.mean[second] - target.mean[second]))
            target.covariance[number, second] += share * change
    for place in range(len(target.variance)):
        gap = other.mean[linked + place] - target.mean[linked + place]
        change = other.variance[place] - target.variance[place] + (1.0 - share) * gap**2
        target.variance[place] += share * change
    for number in range(len(target.mean)):
        target.mean[number] += share * (other.mean[number] - target.mean[number])


@inlined
def normalise(labels: Records) -> None:
    total = 0.0
    for label in labels:
        total += label.weight
    for label in labels:
        label.weight /= total


@compiled
def empty_bank(rows: int, kinds: int) -> Bank:
    size = BEHAVIOUR + kinds
    linked = size if kinds <= FEW_KINDS else BEHAVIOUR
    return Bank(
        np.zeros(rows, LABEL),
        np.zeros((rows, size), np.float32),
        np.zeros((rows, linked, linked), np.float32),
        np.zeros((rows, size - linked), np.float32),
    )


@compiled
def first_bank() -> Bank:
    """Every style with every shape, before any kind is known."""
    shapes = len(SHAPE_WEIGHTS)
    bank = empty_bank(len(STYLE_WEIGHTS) * shapes, 0)
    for row, label in enumerate(bank.labels):
        label.style, label.shape = divmod(row, shapes)
        label.favourite = NO_KIND
        label.weight = STYLE_WEIGHTS[label.style] * SHAPE_WEIGHTS[label.shape]
        set_behaviour_prior(belief_at(bank, row), label.style)
    normalise(bank.labels)
    return bank


@compiled
def with_kinds(bank: Bank, kinds: int) -> Bank:
    """Grow to this many kinds. While they are few, each new one may stand out of an even taste."""
    known = bank.means.shape[1] - BEHAVIOUR
    branches = kinds - known if kinds <= FEW_KINDS else 0
    rows = len(bank.labels)
    for label in bank.labels:
        rows += branches * _is_even(label)
    grown, place = empty_bank(rows, kinds), 0
    for row, label in enumerate(bank.labels):
        for branch in range(1 + branches * _is_even(label)):
            copy_row(bank, row, grown, place)
            if branch:
                grown.labels[place].favourite = known + branch - 1
            set_liking_prior(belief_at(grown, place), grown.labels[place], known)
            place += 1
    normalise(grown.labels)
    return grown


@inlined
def _is_even(label: Record) -> bool:
    return bool(label.shape == EVEN and label.favourite == NO_KIND)
