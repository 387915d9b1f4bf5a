"""Hypotheses that the taste has just changed, and the pruning that keeps all hypotheses few.

This is Bayesian online changepoint detection (Adams and MacKay, 2007; Fearnhead and Liu, 2007),
with changepoints that lead to the same sort of taste merged into one.

Among few kinds, each is tried as the new favourite at every renewal. Among many that would cost too
much, so a kind's prior weight is held as `pending` until it is chosen or its turn comes. A kind
that arrives late starts with enough of it to be probed.
"""

from playsense.compiled import Record, outlined
from playsense.taste.model.hypotheses import (
    copy_numbers,
    favourite_prior,
    merge,
    normalise,
    set_prior,
    set_variance,
)
from playsense.taste.model.state import (
    FEW_KINDS,
    NO_KIND,
    covariance_of,
    hypotheses,
    kinds,
    mean_of,
    outcomes,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR, EVEN, LOOSENED, MIXED, OPEN_STYLES, STYLE_COUNT

_THRESHOLD_STEP = 1.25
_NO_PARENT = -1


@outlined
def spare_rows(state: Record, kind_count: int) -> int:
    """The most hypotheses that one turn can add."""
    parents = int(1.0 / state.parameters.least_parent)
    return OPEN_STYLES + parents * (2 + min(kind_count, FEW_KINDS))


@outlined
def renew(state: Record) -> None:
    """Drop the unlikely hypotheses, let the rest drift, and add changepoints for the next turn."""
    parameters, rows, old_count = state.parameters, hypotheses(state), state.hypothesis_count
    _find_parents(state)
    _mark_kept(state)
    for row in range(old_count):
        if rows[row].kept and rows[row].changepoint:
            _drift(state, row)
            rows[row].weight *= 1.0 - parameters.renewal_interval / parameters.changepoint_life
    _add_changepoints(state, state.turns + 1)
    count = 0
    for row in range(state.hypothesis_count):
        if rows[row].kept:
            if count < row:
                rows[count] = rows[row]
                copy_numbers(state, row, state, count, BEHAVIOUR + state.kind_count)
            if not rows[count].changepoint:  # only now, as the changepoints start from these
                _drift(state, count)
            count += 1
    state.hypothesis_count = count
    normalise(state)


@outlined
def _add_changepoints(state: Record, turn: int) -> None:
    parameters, count = state.parameters, state.kind_count
    hazard = parameters.renewal_interval * parameters.hazard
    for style in range(OPEN_STYLES):
        _add(state, _NO_PARENT, style, MIXED, NO_KIND, hazard * parameters.to_new_style, turn)
    for style in range(STYLE_COUNT):
        parent, weight = state.parents[style], hazard * state.style_weights[style]
        if state.style_weights[style] >= parameters.least_parent:
            _add(state, parent, style, MIXED, NO_KIND, weight * parameters.to_mixed, turn)
            _add(state, parent, style, LOOSENED, NO_KIND, weight * parameters.to_loosened, turn)
            for kind in range(count if count <= FEW_KINDS else 0):
                _add(
                    state, parent, style, EVEN, kind, weight * parameters.to_favourite / count, turn
                )
    if count > FEW_KINDS:
        known, longest_waiting, most = kinds(state), NO_KIND, 0.0
        for kind in range(count):
            if known[kind].pending < parameters.worth_a_probe:  # or else it waits for that probe
                known[kind].pending += hazard * parameters.to_favourite / count
                if known[kind].pending > most:
                    longest_waiting, most = kind, known[kind].pending
        if longest_waiting != NO_KIND:
            _try_as_favourite(state, longest_waiting, turn)


@outlined
def try_chosen_as_favourite(state: Record, chosen: int) -> None:
    """Among many kinds, before the update: make hypotheses of the chosen kind's pending weight."""
    if chosen != NO_KIND and kinds(state)[chosen].pending > 0.0:
        _find_parents(state)
        _try_as_favourite(state, chosen, state.turns)
    for place in range(state.offered):
        kinds(state)[outcomes(state)[place].kind].pending *= state.parameters.passed_over


@outlined
def _try_as_favourite(state: Record, kind: int, turn: int) -> None:
    """The other kinds may have fallen level, or have kept their order."""
    for style in range(STYLE_COUNT):
        weight = 0.5 * kinds(state)[kind].pending * state.style_weights[style]
        if state.style_weights[style] >= state.parameters.least_parent:
            _add(state, state.parents[style], style, EVEN, kind, weight, turn)
            _add(state, state.parents[style], style, LOOSENED, kind, weight, turn)
    kinds(state)[kind].pending = 0.0


@outlined
def _add(
    state: Record, parent: int, style: int, shape: int, favourite: int, weight: float, turn: int
) -> None:
    """Add a changepoint to a new taste. The behaviour is the parent's, if there is a parent."""
    rows, row = hypotheses(state), state.hypothesis_count
    new = rows[row]
    new.weight, new.since, new.changepoint, new.kept = weight, turn, 1, True
    new.style, new.shape, new.favourite = style, shape, favourite
    inherited = BEHAVIOUR + (state.kind_count if shape == LOOSENED else 0)
    inherited *= parent != _NO_PARENT
    copy_numbers(state, max(parent, 0), state, row, inherited)
    set_prior(state, row, inherited)
    if shape == LOOSENED:
        _loosen(state, row)
    for other in range(row):
        twin = rows[other]
        same_taste = twin.shape == shape and twin.favourite == favourite
        if twin.kept and twin.changepoint and twin.style == style and same_taste:
            merge(state, other, row)
            return
    state.hypothesis_count += 1


@outlined
def _loosen(state: Record, row: int) -> None:
    """Carry part of each liking across the shift, and put any new favourite at the top."""
    parameters, mean = state.parameters, mean_of(state, row)
    covariance, variances = covariance_of(state, row), variances_of(state, row)
    kept, deviation = parameters.loosened_correlation, parameters.shape_deviations[LOOSENED]
    drawn = parameters.loosened_variance * (deviation * deviation)
    for number in range(BEHAVIOUR, len(covariance)):
        for other in range(len(covariance)):
            covariance[number, other] *= kept
            covariance[other, number] *= kept
        covariance[number, number] += drawn
    for kind in range(len(variances)):
        variances[kind] = variances[kind] * (kept * kept) + drawn
    for kind in range(state.kind_count):
        mean[BEHAVIOUR + kind] *= kept
    favourite = hypotheses(state)[row].favourite
    if favourite != NO_KIND:
        top, deviation = favourite_prior(state)
        for kind in range(state.kind_count):
            top = max(top, mean[BEHAVIOUR + kind] + deviation)
        mean[BEHAVIOUR + favourite] = top
        set_variance(state, row, BEHAVIOUR + favourite, deviation * deviation)


@outlined
def _find_parents(state: Record) -> None:
    rows, parents, weights = hypotheses(state), state.parents, state.style_weights
    for style in range(STYLE_COUNT):
        weights[style] = 0.0
    for row in range(state.hypothesis_count):
        hypothesis = rows[row]
        hypothesis.kept, style = True, hypothesis.style
        if not hypothesis.changepoint:
            if not weights[style] or hypothesis.weight > rows[parents[style]].weight:
                parents[style] = row
            weights[style] += hypothesis.weight


@outlined
def _mark_kept(state: Record) -> None:
    parameters, rows = state.parameters, hypotheses(state)
    steady = parameters.first_steady - parameters.steady_dropped * state.choices
    least = (
        _threshold(state, 0, max(steady, parameters.most_steady), parameters.least_steady),
        _threshold(state, 1, parameters.most_changepoints, parameters.least_changepoint),
    )
    for row in range(state.hypothesis_count):
        hypothesis = rows[row]
        heavy = hypothesis.weight >= least[hypothesis.changepoint]
        hypothesis.kept = heavy or _is_best_of_its_sort(state, hypothesis)


@outlined
def _is_best_of_its_sort(state: Record, hypothesis: Record) -> bool:
    """The best steady one of each family and shape stays long, as early turns judge those badly."""
    if hypothesis.changepoint or hypothesis.favourite != NO_KIND:
        return False
    families = state.parameters.style_family
    for row in range(state.hypothesis_count):
        other = hypotheses(state)[row]
        same_family = families[other.style] == families[hypothesis.style]
        same_shape = other.shape == hypothesis.shape and other.favourite == NO_KIND
        if (
            same_family
            and same_shape
            and not other.changepoint
            and other.weight > hypothesis.weight
        ):
            return False
    return bool(hypothesis.weight >= state.parameters.hopeless)


@outlined
def _threshold(state: Record, changepoint: int, most: int, least: float) -> float:
    """A weight, from `least` up, that at most `most` hypotheses reach. Equals go or stay together.

    It never passes the heaviest, so some hypothesis always stays.
    """
    while True:
        count, heaviest = 0, 0.0
        for row in range(state.hypothesis_count):
            hypothesis = hypotheses(state)[row]
            count += hypothesis.changepoint == changepoint and hypothesis.weight >= least
            heaviest = max(heaviest, hypothesis.weight)
        if count <= most or least * _THRESHOLD_STEP > heaviest:
            return min(least, heaviest)
        least *= _THRESHOLD_STEP


@outlined
def _drift(state: Record, row: int) -> None:
    """Widen each variance a little, up to the prior's, so that learning never stops."""
    parameters, style = state.parameters, hypotheses(state)[row].style
    covariance, variances = covariance_of(state, row), variances_of(state, row)
    gain = parameters.renewal_interval * parameters.liking_drift
    widest = parameters.shape_deviations[MIXED] * parameters.shape_deviations[MIXED]
    for number in range(len(covariance)):
        if number >= BEHAVIOUR:
            covariance[number, number] += gain * (covariance[number, number] < widest)
            continue
        deviation = parameters.style_deviations[style, number]
        if covariance[number, number] < deviation * deviation:
            covariance[number, number] += parameters.renewal_interval * parameters.behaviour_drift
    for kind in range(len(variances)):
        variances[kind] += gain * (variances[kind] < widest)
