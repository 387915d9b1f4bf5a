"""The entry points. Each takes a player's whole state as `memory`, an array of bytes.

The caller checks the input, numbers the kinds from 0, and owns the memory:

1. Make a state with room for `FIRST_COUNT` hypotheses, as `state.new_memory` does. Set its `key`,
   `allows_all` and the limits in `pacing`, and call `start`.
2. Before `observe`, and to add kinds, call `size_needed`. Unless that is 0, `move` the state into
   so many zeroed bytes, and go on with those.

An offer is an array of distinct kinds. `fresh` has a number for each of them, or is empty. Where
there is no kind, pass `NO_KIND`. Every call uses the scratch space, so they keep the GIL.
"""

import numpy as np

from playsense.compiled import (
    Floats,
    Ints,
    Record,
    brief,
    outlined,
    random_index,
    random_uniform,
)
from playsense.taste.model import changepoints, choice, pacing, probes
from playsense.taste.model.contest import sum_strengths
from playsense.taste.model.hypotheses import (
    branches,
    copy_hypotheses,
    normalise,
    set_first_hypotheses,
    suspicion_of,
)
from playsense.taste.model.learning import update
from playsense.taste.model.offers import remember, set_offer, set_urges
from playsense.taste.model.ranking import rank
from playsense.taste.model.shares import ALL, mean_shares, share_intervals
from playsense.taste.model.shifts import review
from playsense.taste.model.state import (
    FEW_KINDS,
    MOST_SHIFTS,
    NO_KIND,
    SHARES,
    STATE,
    SUMS,
    Memory,
    hypotheses,
    kinds,
    lay_out,
    order,
    outcomes,
    scratch,
    shifts,
    state_in,
    state_size,
)

_HEADER_SIZE = STATE.itemsize
_SLACK = 8  # hypotheses or shifts, so that the state seldom moves


@brief
def start(memory: Memory) -> None:
    """Begin with no kinds, and with every style of play and shape of taste as a hypothesis."""
    state = state_in(memory)
    state.probe = state.last_taken = state.baseline.favourite = state.baseline.previous = NO_KIND
    state.pacing.allowance = state.pacing.budget
    set_first_hypotheses(state)


@brief
def size_needed(memory: Memory, kind_count: int) -> int:
    """Return the bytes that the state should move to, to hold so many kinds, or 0 to stay."""
    state = state_in(memory)
    rows = _rows_needed(state, kind_count)
    room_for_shift = min(state.shift_count + 1, MOST_SHIFTS) <= len(shifts(state))
    if (
        kind_count == state.kind_count
        and room_for_shift
        and rows <= len(hypotheses(state)) < 1.5 * rows + _SLACK
    ):
        return 0
    return state_size(kind_count, rows + _SLACK, state.shift_count + _SLACK)


@outlined
def _rows_needed(state: Record, kind_count: int) -> int:
    rows: int = state.hypothesis_count + changepoints.spare_rows(state, kind_count)
    for row in range(state.hypothesis_count):
        rows += branches(state, row, kind_count)
    return rows


@brief
def move(memory: Memory, target: Memory, kind_count: int) -> None:
    """Copy the state into new memory, and add any kinds up to this count."""
    for place in range(_HEADER_SIZE):
        target[place] = memory[place]
    old, new = state_in(memory), state_in(target)
    lay_out(new, kind_count, _rows_needed(old, kind_count) + _SLACK, old.shift_count + _SLACK)
    copy_hypotheses(old, new)
    for place in range(old.shift_count):
        shifts(new)[place] = shifts(old)[place]
    for kind in range(kind_count):
        if kind < old.kind_count:
            kinds(new)[kind] = kinds(old)[kind]
        else:
            kinds(new)[kind].allowed = new.allows_all
    if kind_count > old.kind_count:
        _welcome(new, old.kind_count)


@outlined
def _welcome(state: Record, first: int) -> None:
    """Start learning about the kinds from `first` on."""
    count, many = state.kind_count - first, state.choices > 0 and state.kind_count > FEW_KINDS
    late = many and state.arrivals < state.parameters.quiet_arrivals
    state.arrivals += count if state.choices else min(count, FEW_KINDS)
    for kind in range(first, state.kind_count):
        kinds(state)[kind].pending = many * state.parameters.late_favourite / state.arrivals
    extra = late * count * state.parameters.late_probes
    pacing.resume_learning(state, extra)
    state.pacing.for_late_kinds = min(state.pacing.for_late_kinds + extra, state.pacing.allowance)
    normalise(state)


@brief
def probe(memory: Memory, offer: Ints, fresh: Floats, quest: int) -> int:
    """Return a kind worth adding to the offer, or NO_KIND."""
    state = state_in(memory)
    state.probe, suspected = NO_KIND, suspicion_of(state)
    if pacing.may_probe(state, suspected):
        set_offer(state, offer, fresh, quest)
        state.probe, candidates = probes.untested_kind(state), probes.count_candidates(state)
        if candidates and state.probe == NO_KIND:
            _seed_turn(state)
            consulted = probes.consult_hypotheses(state, suspected, pacing.is_wary(state))
            spread = probes.measure_uncertainty(state, consulted)
            set_offer(state, offer, fresh, quest)
            kind, gain = probes.best_probe(state, consulted, candidates)
            if pacing.accepts(state, gain, spread, suspected):
                state.probe = kind
    return state.probe  # type: ignore[no-any-return]


@brief
def observe(
    memory: Memory, offer: Ints, fresh: Floats, quest: int, chosen: int, forced: bool
) -> bool:
    """Learn from a turn, and return whether it has added a shift to `shifts`."""
    state, announced = state_in(memory), False
    set_offer(state, offer, fresh, quest)
    pacing.count_turn(state, state.probe != NO_KIND)
    if state.offered and not forced:
        set_urges(state, state.probe)
        if state.kind_count > FEW_KINDS:
            changepoints.try_chosen_as_favourite(state, chosen)
        update(state, state.offered if chosen == NO_KIND else kinds(state)[chosen].place)
        state.choices += 1
        state.arrivals *= state.parameters.arrival_decay
        announced = review(state, chosen)
        if announced:
            pacing.resume_learning(state, state.pacing.budget)
        if state.choices % state.parameters.renewal_interval == 0:
            changepoints.renew(state)
    remember(state, chosen)
    state.probe = NO_KIND
    state.turns += 1
    return announced


@brief
def predict(memory: Memory, offer: Ints, fresh: Floats, quest: int, chances: Floats) -> None:
    """Write the chance of each kind of an offer that is not empty and, last, of taking nothing."""
    state = state_in(memory)
    set_offer(state, offer, fresh, quest)
    set_urges(state, state.probe)
    for given in range(len(chances)):
        chances[given] = 0.0
    for row in range(state.hypothesis_count):
        if choice.seeks(state, row):
            sum_strengths(state, row)
        choice.predict(state, row)
        for given in range(len(chances)):
            place = kinds(state)[offer[given]].place if given < len(offer) else state.offered
            chances[given] += hypotheses(state)[row].weight * outcomes(state)[place].chance


@brief
def suspicion(memory: Memory) -> float:
    return suspicion_of(state_in(memory))


@brief
def shares(memory: Memory, means: Floats) -> None:
    """Write each kind's share of the liking."""
    mean_shares(state_in(memory), ALL, means)


@brief
def estimate(memory: Memory, means: Floats, lows: Floats, highs: Floats) -> None:
    """Write each kind's share, and the ends of its 90% interval."""
    state = state_in(memory)
    mean_shares(state, ALL, means)
    if state.kind_count == 1:
        lows[0] = highs[0] = 1.0
    else:
        share_intervals(state, means, lows, highs)


@brief
def recommend(memory: Memory, among: Ints) -> int:
    """Return the best liked of one or more kinds. A tie is broken at random."""
    state = state_in(memory)
    weights, best = scratch(state, SUMS)[: state.kind_count], 0.0
    _weigh(state, among, weights)
    for kind in range(len(weights)):
        best = max(best, weights[kind])
    for kind in range(len(weights)):
        weights[kind] = weights[kind] >= best * (1.0 - 1e-6)
    return random_index(state.stream[:], weights)


@brief
def mix(memory: Memory, among: Ints, places: Ints) -> None:
    """Fill the places with these kinds, in proportion to their shares, by systematic sampling."""
    state = state_in(memory)
    weights, ranked = scratch(state, SUMS), order(state, 0)
    total = _weigh(state, among, weights)
    rank(weights, state.kind_count, ranked, len(among))
    offset, reached, covered = random_uniform(state.stream[:]), 0, weights[ranked[0]]
    for place in range(len(places)):
        while reached < len(among) - 1 and covered / total <= (place + offset) / len(places):
            reached += 1
            covered += weights[ranked[reached]]
        places[place] = ranked[reached]


@outlined
def _weigh(state: Record, among: Ints, weights: Floats) -> float:
    """Write the shares of these kinds and 0 for the others, ready for a draw. Return their sum."""
    _seed_turn(state)
    means, total = scratch(state, SHARES), 0.0
    mean_shares(state, ALL, means)
    for kind in range(state.kind_count):
        weights[kind] = 0.0
    for place in range(len(among)):
        weights[among[place]] = means[among[place]]
        total += means[among[place]]
    return total


@outlined
def _seed_turn(state: Record) -> None:
    """The same draws come until the next turn, so that asking changes nothing."""
    state.stream[0] = state.key + np.uint64(state.turns) * np.uint64(0xD1342543DE82EF95)
