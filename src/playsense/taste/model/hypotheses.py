"""The weighted hypotheses about a player, each a normal distribution over the player's vector.

Together they are a Gaussian-sum filter (Alspach and Sorenson, 1972). The first numbers of the
vector are *linked*: their whole covariance is kept. Those are the behaviour, and the likings too
while the kinds are few. The rest have a variance each.
"""

import math

import numpy as np

from playsense.compiled import Record, outlined
from playsense.taste.model.state import (
    FEW_KINDS,
    NO_KIND,
    covariance_of,
    hypotheses,
    mean_of,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR, EVEN, LOOSENED, STYLE_COUNT


@outlined
def variance_of(state: Record, row: int, number: int) -> float:
    covariance = covariance_of(state, row)
    if number < len(covariance):
        return np.float64(covariance[number, number])
    return np.float64(variances_of(state, row)[number - BEHAVIOUR])


@outlined
def set_variance(state: Record, row: int, number: int, variance: float) -> None:
    covariance = covariance_of(state, row)
    if number < len(covariance):
        covariance[number, number] = variance
    else:
        variances_of(state, row)[number - BEHAVIOUR] = variance


@outlined
def set_prior(state: Record, row: int, first: int) -> None:
    """Give the numbers from `first` on the prior of the hypothesis's style and shape."""
    parameters, hypothesis = state.parameters, hypotheses(state)[row]
    mean = mean_of(state, row)
    for number in range(first, len(mean)):
        centre, deviation = 0.0, parameters.shape_deviations[hypothesis.shape]
        if number < BEHAVIOUR:
            centre = parameters.style_means[hypothesis.style, number]
            deviation = parameters.style_deviations[hypothesis.style, number]
        elif number == BEHAVIOUR + hypothesis.favourite:
            centre, deviation = favourite_prior(state)
        mean[number] = centre
        set_variance(state, row, number, deviation * deviation)


@outlined
def favourite_prior(state: Record) -> tuple[float, float]:
    """Among more kinds, a favourite may have to stand higher to hold the same share."""
    parameters, growth = state.parameters, math.log(max(state.kind_count / FEW_KINDS, 1.0))
    return (
        parameters.favourite_mean + growth * parameters.favourite_mean_growth,
        parameters.favourite_deviation + growth * parameters.favourite_deviation_growth,
    )


@outlined
def copy_numbers(source: Record, row: int, target: Record, place: int, count: int) -> None:
    """Copy the first `count` numbers, with as much of their covariance as the target keeps."""
    old, new = covariance_of(source, row), covariance_of(target, place)
    linked = min(count, min(len(old), len(new)))
    for number in range(len(new)):
        for other in range(len(new)):
            new[number, other] = old[number, other] if max(number, other) < linked else 0.0
    old_mean, new_mean = mean_of(source, row), mean_of(target, place)
    for number in range(count):
        new_mean[number] = old_mean[number]
    variances = variances_of(target, place)
    for kind in range(count - linked):
        variances[kind] = variance_of(source, row, BEHAVIOUR + kind)


@outlined
def merge(state: Record, row: int, other: int) -> None:
    """Add `other` into `row`, keeping the mean and covariance of their mixture."""
    kept, added = hypotheses(state)[row], hypotheses(state)[other]
    kept.weight += added.weight
    share = added.weight / kept.weight
    kept.since += (added.since - kept.since) * share
    mean, new_mean = mean_of(state, row), mean_of(state, other)
    covariance, new_covariance = covariance_of(state, row), covariance_of(state, other)
    for number in range(len(covariance)):
        gap = new_mean[number] - mean[number]
        for second in range(len(covariance)):
            change = new_covariance[number, second] - covariance[number, second]
            change += (1.0 - share) * (gap * (new_mean[second] - mean[second]))
            covariance[number, second] += share * change
    variances, new_variances = variances_of(state, row), variances_of(state, other)
    for kind in range(len(variances)):
        gap = new_mean[BEHAVIOUR + kind] - mean[BEHAVIOUR + kind]
        variances[kind] += share * (new_variances[kind] - variances[kind] + (1 - share) * gap * gap)
    for number in range(len(mean)):
        mean[number] += share * (new_mean[number] - mean[number])


@outlined
def normalise(state: Record) -> None:
    rows, total = hypotheses(state), 0.0
    for row in range(state.hypothesis_count):
        total += rows[row].weight
    for row in range(state.hypothesis_count):
        rows[row].weight /= total


@outlined
def suspicion_of(state: Record) -> float:
    """The chance of a shift that has not been announced."""
    rows, suspicion = hypotheses(state), 0.0
    for row in range(state.hypothesis_count):
        suspicion += rows[row].weight * rows[row].changepoint
    return suspicion


FIRST_COUNT = STYLE_COUNT * LOOSENED  # each style, with each shape that needs no shift


@outlined
def set_first_hypotheses(state: Record) -> None:
    parameters = state.parameters
    state.hypothesis_count = FIRST_COUNT
    for row in range(FIRST_COUNT):
        hypothesis, style, shape = hypotheses(state)[row], row // LOOSENED, row % LOOSENED
        hypothesis.style, hypothesis.shape, hypothesis.favourite = style, shape, NO_KIND
        hypothesis.weight = parameters.style_weight[style] * parameters.shape_weights[shape]
        set_prior(state, row, 0)
    normalise(state)


@outlined
def branches(state: Record, row: int, kind_count: int) -> int:
    """While the kinds are few, an even taste branches: each new kind may be its favourite."""
    hypothesis = hypotheses(state)[row]
    even = hypothesis.shape == EVEN and hypothesis.favourite == NO_KIND
    return kind_count - state.kind_count if even and kind_count <= FEW_KINDS else 0


@outlined
def copy_hypotheses(old: Record, new: Record) -> None:
    """Copy them into a state that may know more kinds, which start from their priors."""
    place, known = 0, BEHAVIOUR + old.kind_count
    for row in range(old.hypothesis_count):
        for branch in range(1 + branches(old, row, new.kind_count)):
            hypotheses(new)[place] = hypotheses(old)[row]
            if branch:
                hypotheses(new)[place].favourite = old.kind_count + branch - 1
            copy_numbers(old, row, new, place, known)
            set_prior(new, place, known)
            place += 1
    new.hypothesis_count = place
