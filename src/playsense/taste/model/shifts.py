"""When a shift is announced, and how the announcement is corrected afterwards.

Steady hypotheses go on learning, so by the time that a shift is clear they may have followed it.
The old taste is therefore read from the *baseline*: the estimate as it last stood before the
favourite's share began to fall. A shift is announced when the changepoint hypotheses win, or when
a kind that was known to trail the baseline's favourite is now known to lead it.
"""

import math

from playsense.compiled import Floats, Record, outlined
from playsense.taste.model.hypotheses import suspicion_of
from playsense.taste.model.shares import ALL, CHANGEPOINTS, STEADY, mean_shares
from playsense.taste.model.state import (
    FEW_KINDS,
    MOST_SHIFTS,
    NO_KIND,
    SHARES,
    SQUARES,
    STRENGTHS,
    SUMS,
    covariance_of,
    hypotheses,
    kinds,
    mean_of,
    scratch,
    shifts,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR

_NO_TURN = -1


@outlined
def review(state: Record, chosen: int) -> bool:
    """Look for a shift after a choice, and return whether a new one has been announced."""
    state.baseline.confirmations += chosen == state.baseline.favourite
    suspicion, began, favourite = suspicion_of(state), _NO_TURN, NO_KIND
    if suspicion >= state.parameters.least_suspicion:
        began, favourite = _accept_changepoints(state, suspicion)
    if began == _NO_TURN and state.choices % state.parameters.renewal_interval == 0:
        began, favourite = _compare_with_baseline(state)
    if began == _NO_TURN:
        return False
    was_known = state.kind_count <= FEW_KINDS or began >= state.parameters.first_turns
    announced = was_known and _record_shift(state, began, favourite)
    _set_baseline(state, favourite)
    state.baseline.previous, state.baseline.confirmations = NO_KIND, 0
    return announced


@outlined
def _accept_changepoints(state: Record, suspicion: float) -> tuple[int, int]:
    """If they have won, make them steady. Return when the shift began, and the new favourite.

    The hypotheses that were steady stay while they have weight, so a false alarm loses nothing.
    """
    parameters, baseline = state.parameters, state.baseline
    new, old = scratch(state, SHARES), scratch(state, STRENGTHS)
    favourite, before = mean_shares(state, CHANGEPOINTS, new), mean_shares(state, STEADY, old)
    if baseline.favourite == NO_KIND:
        baseline.favourite = before
    distance = _hellinger(new, old, state.kind_count)
    if (
        favourite != baseline.favourite
        and kinds(state)[favourite].baseline_lag > parameters.some_lead
    ):
        distance = max(distance, _distance_from_baseline(state))
    ratio = distance * distance / (parameters.plain_distance * parameters.plain_distance)
    if suspicion < parameters.sure_suspicion and suspicion * ratio * ratio < 1.0 - suspicion:
        return _NO_TURN, favourite
    began = 0.0
    for row in range(state.hypothesis_count):
        hypothesis = hypotheses(state)[row]
        began += hypothesis.changepoint * hypothesis.weight * hypothesis.since / suspicion
        hypothesis.changepoint = 0
    # Among many kinds no first hypothesis has a favourite, so one may win by only fitting better.
    better_fit = state.kind_count > FEW_KINDS and favourite == baseline.favourite
    if distance < (parameters.plain_distance if better_fit else parameters.least_distance):
        return _NO_TURN, favourite
    return min(int(began + 0.5), state.turns), favourite


@outlined
def _distance_from_baseline(state: Record) -> float:
    """How far the estimate in SHARES has moved."""
    old = scratch(state, STRENGTHS)
    for kind in range(state.kind_count):
        old[kind] = kinds(state)[kind].baseline_share
    return _hellinger(scratch(state, SHARES), old, state.kind_count)


@outlined
def _hellinger(shares: Floats, others: Floats, count: int) -> float:
    overlap = 0.0
    for kind in range(count):
        overlap += math.sqrt(shares[kind] * others[kind])
    return math.sqrt(max(1.0 - overlap, 0.0))


@outlined
def _compare_with_baseline(state: Record) -> tuple[int, int]:
    """Keep the baseline and the last shift current. Return when any reversal began, and to what."""
    parameters, baseline, shares = state.parameters, state.baseline, scratch(state, SHARES)
    favourite, old = mean_shares(state, ALL, shares), baseline.favourite
    if old == NO_KIND:
        _set_baseline(state, favourite)
        return _NO_TURN, favourite
    trailed = kinds(state)[favourite].baseline_lag >= parameters.sure_lead
    leads = False
    if favourite != old:
        _measure_lags(state, favourite)
        leads = scratch(state, SUMS)[old] >= parameters.sure_lead
    if leads and trailed and _distance_from_baseline(state) >= parameters.reversal_distance:
        return baseline.turn, favourite
    # A kind that comes to lead without having been known to trail was learned, and is no shift.
    if (leads and not trailed) or shares[old] >= baseline.usual_share:
        _set_baseline(state, favourite)
    baseline.usual_share += parameters.baseline_rate * (
        shares[baseline.favourite] - baseline.usual_share
    )
    if state.choices <= baseline.open_until and (favourite == baseline.favourite or not trailed):
        last = shifts(state)[state.shift_count - 1]
        if favourite != last.before or favourite == baseline.favourite:
            _correct_last_shift(state, favourite)
    return _NO_TURN, favourite


@outlined
def _measure_lags(state: Record, leader: int) -> None:
    """Write in SUMS the standard deviations by which each kind's liking trails the leader's."""
    sums, squares, count = scratch(state, SUMS), scratch(state, SQUARES), state.kind_count
    for kind in range(count):
        sums[kind], squares[kind] = 0.0, 0.0
    total, top = 0.0, BEHAVIOUR + leader
    for row in range(state.hypothesis_count):
        weight, mean = hypotheses(state)[row].weight, mean_of(state, row)
        if weight < state.parameters.slight_weight:
            continue
        total += weight
        covariance, variances, best = covariance_of(state, row), variances_of(state, row), mean[top]
        for kind in range(count):
            gap = best - mean[BEHAVIOUR + kind]
            sums[kind] += weight * gap
            squares[kind] += weight * gap * gap
        for number in range(BEHAVIOUR, len(covariance)):
            variance = (
                covariance[top, top] + covariance[number, number] - 2 * covariance[top, number]
            )
            squares[number - BEHAVIOUR] += weight * variance
        own = variances[leader] if len(variances) else 0.0
        for kind in range(len(variances)):
            squares[kind] += weight * (own + variances[kind])
    for kind in range(count):
        sums[kind] /= math.sqrt(max(squares[kind] * total - sums[kind] * sums[kind], 1e-12))


@outlined
def _set_baseline(state: Record, favourite: int) -> None:
    """Take the estimate in SHARES as the baseline."""
    baseline, shares, known = state.baseline, scratch(state, SHARES), kinds(state)
    if favourite != baseline.favourite:
        baseline.usual_share, baseline.replaced = shares[favourite], state.turns
        baseline.previous = baseline.favourite
        baseline.previous_share = known[max(baseline.favourite, 0)].baseline_share
    baseline.favourite, baseline.turn = favourite, state.turns
    _measure_lags(state, favourite)
    for kind in range(len(known)):
        known[kind].baseline_share = shares[kind]
        known[kind].baseline_lag = scratch(state, SUMS)[kind]


@outlined
def _record_shift(state: Record, began: int, favourite: int) -> bool:
    """Add a shift and return True, unless this is only news of the last one."""
    baseline, recorded = state.baseline, shifts(state)
    before, share = baseline.favourite, kinds(state)[baseline.favourite].baseline_share
    if baseline.previous != NO_KIND and began < baseline.replaced and before == favourite:
        before, share = baseline.previous, baseline.previous_share  # the baseline had followed
    if state.choices <= baseline.open_until:
        last = recorded[state.shift_count - 1]
        if began <= last.noticed or baseline.confirmations < state.parameters.confirmations:
            _correct_last_shift(state, favourite)
            return False
        last.after = before
    if state.shift_count == MOST_SHIFTS:
        state.shift_count -= 1
        for place in range(state.shift_count):
            recorded[place] = recorded[place + 1]
    shift = recorded[state.shift_count]
    shift.turn, shift.noticed = began, state.turns
    shift.before, shift.after = before, favourite
    state.shift_count += 1
    baseline.open_until = state.choices + state.parameters.correction_window
    baseline.restored = state.parameters.restored_share * share if before != favourite else 2.0
    return True


@outlined
def _correct_last_shift(state: Record, favourite: int) -> None:
    """Name the new favourite, or withdraw the shift if the old one has its old share again."""
    baseline, last = state.baseline, shifts(state)[state.shift_count - 1]
    if favourite == last.before and scratch(state, SHARES)[favourite] >= baseline.restored:
        state.shift_count -= 1
        baseline.open_until = 0
    last.after = favourite
