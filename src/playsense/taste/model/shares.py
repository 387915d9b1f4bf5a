"""Reading the hypotheses: each kind's share of the liking, and its interval."""

import math

from playsense.compiled import Floats, Record, outlined
from playsense.taste.model.contest import hold_contest
from playsense.taste.model.state import hypotheses, mean_of, notes, outcomes
from playsense.taste.parameters import BEHAVIOUR

_TAIL = 0.05
STEADY, CHANGEPOINTS, ALL = range(3)


@outlined
def mean_shares(state: Record, which: int, shares: Floats) -> int:
    """Write the shares by these hypotheses, and return the favourite.

    They are geometric means, scaled to add up to 1, which have the least expected KL divergence.
    """
    count, weight, total, favourite = state.kind_count, 0.0, 0.0, 0
    for kind in range(count):
        shares[kind] = 0.0
    for row in range(state.hypothesis_count):
        hypothesis, mean = hypotheses(state)[row], mean_of(state, row)
        if which == ALL or which == hypothesis.changepoint:
            own = hypothesis.weight
            weight += own
            for kind in range(count):
                shares[kind] += own * mean[BEHAVIOUR + kind]
    for kind in range(count):
        shares[kind] = math.exp(shares[kind] / weight) if weight else 1.0
        total += shares[kind]
        if shares[kind] > shares[favourite]:
            favourite = kind
    for kind in range(count):
        shares[kind] /= total
    return favourite


@outlined
def hold_contest_of_all(state: Record, row: int) -> None:
    """A share is the chance of winning when every kind is on offer. This overwrites the offer."""
    state.offered = state.kind_count
    for kind in range(state.kind_count):
        outcomes(state)[kind].kind = kind
    hold_contest(state, row, True)


@outlined
def share_intervals(state: Record, means: Floats, lows: Floats, highs: Floats) -> None:
    """Write the 5% and 95% quantiles of each share, widened for what the model leaves out."""
    parameters, rows, count = state.parameters, hypotheses(state), state.kind_count
    least, total = 0.0, 0.0
    for row in range(state.hypothesis_count):
        least = min(max(least, rows[row].weight), parameters.slight_weight)
    misfit = parameters.misfit_deviation * parameters.misfit_deviation
    for row in range(state.hypothesis_count):
        rows[row].consulted_weight = rows[row].weight if rows[row].weight >= least else 0.0
        total += rows[row].consulted_weight
        if rows[row].consulted_weight:
            hold_contest_of_all(state, row)
            for kind in range(count):
                notes(state, 2 * row)[kind] = outcomes(state)[kind].odds
                notes(state, 2 * row + 1)[kind] = math.sqrt(outcomes(state)[kind].variance + misfit)
    noise = parameters.random_choices
    for kind in range(count):
        low, high = (
            _quantile(state, kind, _TAIL * total),
            _quantile(state, kind, (1 - _TAIL) * total),
        )
        lows[kind] = max(min(min(low, means[kind]), (low - noise / count) / (1.0 - noise)), 0.0)
        highs[kind] = min(max(max(high, means[kind]), (high - noise / count) / (1.0 - noise)), 1.0)


@outlined
def _quantile(state: Record, kind: int, level: float) -> float:
    """Find by bisection the share below which the mixture of normal log-odds has this weight."""
    odds, reach = 0.0, 16.0
    while reach > 1e-3:
        below = 0.0
        for row in range(state.hypothesis_count):
            weight = hypotheses(state)[row].consulted_weight
            if weight:
                score = (odds - notes(state, 2 * row)[kind]) / notes(state, 2 * row + 1)[kind]
                below += weight * 0.5 * math.erfc(-score / math.sqrt(2.0))
        odds += reach if below < level else -reach
        reach /= 2.0
    return 1.0 / (1.0 + math.exp(-odds))
