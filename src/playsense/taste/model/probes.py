"""Which kind, added to an offer, is expected to teach the most.

This is one-step Bayesian experimental design (Chaloner and Verdinelli, 1995). The gain is the
expected fall in the variance of the square roots of the shares, which tracks Hellinger distance.
"""

import math

from playsense.compiled import Floats, Ints, Record, outlined, random_uniform
from playsense.taste.model.choice import predict, set_linked_step, unlinked_step
from playsense.taste.model.contest import sum_strengths
from playsense.taste.model.offers import set_urges
from playsense.taste.model.ranking import rank
from playsense.taste.model.shares import hold_contest_of_all
from playsense.taste.model.state import (
    FEW_KINDS,
    MOST_SCORED,
    NO_KIND,
    SHARES,
    SQUARES,
    STRENGTHS,
    SUMS,
    hypotheses,
    kinds,
    moved,
    notes,
    order,
    outcomes,
    scratch,
    variances_of,
)
from playsense.taste.parameters import BEHAVIOUR

_CONSULTED, _SHORTLIST, _SCORED = range(3)  # rows of `order`


@outlined
def consult_hypotheses(state: Record, suspicion: float, wary: bool) -> int:
    """Pick the heaviest hypotheses, as many as a turn can afford, and return how many.

    If `wary`, a shift is taken to be as likely as not, so the probe is one that would reveal it.
    """
    parameters, rows, weights = state.parameters, hypotheses(state), scratch(state, SHARES)
    boost = (1.0 - suspicion) / suspicion if wary and 0.0 < suspicion < 0.5 else 1.0
    for row in range(state.hypothesis_count):
        weights[row] = rows[row].weight * (boost if rows[row].changepoint else 1.0)
    affordable = parameters.probe_work // (BEHAVIOUR + state.kind_count + 4 * state.offered)
    count = min(max(affordable, parameters.fewest_consulted), parameters.most_consulted)
    count, consulted, total = min(count, state.hypothesis_count), order(state, _CONSULTED), 0.0
    rank(weights, state.hypothesis_count, consulted, count)
    for place in range(count):
        total += weights[consulted[place]]
    for place in range(count):
        rows[consulted[place]].consulted_weight = weights[consulted[place]] / total
    return int(count)


@outlined
def measure_uncertainty(state: Record, consulted: int) -> float:
    """Write in SQUARES roughly the variance of each share's root. This overwrites the offer.

    Each hypothesis's roots go in its notes. Return the estimate's spread, as a Hellinger distance.
    """
    count, sums, squares = state.kind_count, scratch(state, SUMS), scratch(state, SQUARES)
    for kind in range(count):
        sums[kind], squares[kind] = 0.0, 0.0
    for place in range(consulted):
        row = order(state, _CONSULTED)[place]
        weight, roots = hypotheses(state)[row].consulted_weight, notes(state, 2 * row)
        shares, variances = scratch(state, STRENGTHS), notes(state, 2 * row + 1)
        _shares_of(state, row, shares, variances)
        for kind in range(count):
            share, root = shares[kind], math.sqrt(shares[kind])
            roots[kind] = root
            sums[kind] += weight * root
            squares[kind] += (
                weight * share * (1 + 0.25 * (1 - share) * (1 - share) * variances[kind])
            )
    stream, total = state.stream[:], 0.0
    for kind in range(count):
        tie_break = 1.0 + 1e-3 * random_uniform(stream)
        squares[kind] = (squares[kind] - sums[kind] * sums[kind]) * tie_break
        total += squares[kind]
    return math.sqrt(max(0.5 * total, 0.0))


@outlined
def _shares_of(state: Record, row: int, shares: Floats, variances: Floats) -> None:
    """One hypothesis's mean shares and the variances of their log-odds; among many, roughly."""
    count, results = state.kind_count, outcomes(state)
    if count <= FEW_KINDS:
        hold_contest_of_all(state, row)
        for kind in range(count):
            shares[kind] = results[kind].win / (1.0 - results[count].win)
            variances[kind] = results[kind].variance
        return
    sum_strengths(state, row)
    hypothesis, own = hypotheses(state)[row], variances_of(state, row)
    scale = 1.0 / (hypothesis.sum_e + 0.5 * hypothesis.sum_ev)
    for kind in range(count):
        shares[kind] *= scale * (1.0 + 0.5 * own[kind])
        variances[kind] = own[kind]


@outlined
def untested_kind(state: Record) -> int:
    """Return a late kind that may well be the favourite and is in no hypothesis, or NO_KIND."""
    known, best, most = kinds(state), NO_KIND, state.parameters.worth_a_probe
    for kind in range(len(known)):
        if known[kind].pending >= most and known[kind].allowed and known[kind].place == NO_KIND:
            best, most = kind, known[kind].pending
    return best


@outlined
def count_candidates(state: Record) -> int:
    known, count = kinds(state), 0
    for kind in range(len(known)):
        count += known[kind].allowed and known[kind].place == NO_KIND
    return min(count, state.parameters.candidates)


@outlined
def best_probe(state: Record, consulted: int, candidates: int) -> tuple[int, float]:
    """Return the best of the most uncertain absent kinds, and what it adds to the turn's gain."""
    known, uncertainty, values = kinds(state), scratch(state, SQUARES), scratch(state, SHARES)
    shortlist, scored = order(state, _SHORTLIST), order(state, _SCORED)[:MOST_SCORED][: len(known)]
    for kind in range(len(known)):
        absent = known[kind].place == NO_KIND
        values[kind] = uncertainty[kind] if absent and known[kind].allowed else -math.inf
        uncertainty[kind] += not absent  # the offered kinds are scored before any others,
    rank(values, len(known), shortlist, candidates)
    for place in range(candidates):
        uncertainty[shortlist[place]] += 2.0  # and the candidates before them
    rank(uncertainty, len(known), scored, len(scored))

    last, best, most = state.offered, NO_KIND, -1.0
    plain = _gain(state, consulted, scored, NO_KIND) if last else 0.0
    state.offered += 1
    for place in range(candidates):
        kind = shortlist[place]
        outcomes(state)[last].kind, outcomes(state)[last].fresh, known[kind].place = kind, 1.0, last
        gain = _gain(state, consulted, scored, kind)
        known[kind].place = NO_KIND
        if gain > most * (1.0 + 1e-4):  # so that rounding does not undo the random tie-break
            best, most = kind, gain
    return best, most - plain


@outlined
def _gain(state: Record, consulted: int, scored: Ints, probe: int) -> float:
    """The expected fall in the variance of the scored kinds' roots, from one turn with this offer.

    In a long offer only every so-many-th outcome is tried, besides the last kind and nothing. Each
    has a row of `moved`, with the roots as they would be and then its chance.
    """
    set_urges(state, probe)
    stride, chance_at = 1 + state.offered // state.parameters.outcomes_tried, len(scored)
    tried = 2 + (state.offered - 1) // stride
    for trial in range(tried):
        for place in range(len(scored) + 1):
            moved(state, trial)[place] = 0.0
    for place in range(consulted):
        row = order(state, _CONSULTED)[place]
        predict(state, row)
        for trial in range(tried):
            outcome = state.offered - min(trial, 1) - max(trial - 1, 0) * stride
            _add_moved_roots(state, row, outcome, scored, moved(state, trial))
    gain, before = 0.0, scratch(state, SUMS)
    for trial in range(tried):
        roots = moved(state, trial)
        for place in range(len(scored)):
            change = roots[place] / roots[chance_at] - before[scored[place]]
            gain += (stride if trial > 1 else 1) * roots[chance_at] * change * change
    return gain


@outlined
def _add_moved_roots(state: Record, row: int, outcome: int, scored: Ints, total: Floats) -> None:
    """Add the roots of the shares as they would be after this outcome, to first order."""
    chance = hypotheses(state)[row].consulted_weight * outcomes(state)[outcome].chance
    roots, steps, common = notes(state, 2 * row), scratch(state, SHARES), 0.0
    linked = state.kind_count <= FEW_KINDS
    if linked:
        set_linked_step(state, row, outcome)
    for place in range(len(scored)):
        kind = scored[place]
        if linked:
            steps[place] = state.forecast.step[BEHAVIOUR + kind]
        else:
            steps[place] = unlinked_step(state, row, outcome, kind)
        common += steps[place] * roots[kind] * roots[kind]
    for place in range(len(scored)):
        total[place] += chance * roots[scored[place]] * (1.0 + 0.5 * (steps[place] - common))
    total[len(scored)] += chance
