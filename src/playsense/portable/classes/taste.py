"""`Taste`."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.portable.classes.taste_saving import (
    Taste,
    allow,
    from_json,
    kind_number,
    new_memory,
    put_kind,
    put_shift,
    put_shifts,
    read_kinds,
    to_json,
)
from playsense.portable.core.names import UNKNOWN, Names, name_count, name_of, names_of, number_of
from playsense.portable.core.reading import (
    NOTHING,
    flag,
    given,
    item,
    key_at,
    length,
    number,
    number_or,
    value_at,
    whole,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.seeds import new_stream, read_seed
from playsense.portable.core.writing import (
    close,
    number_entry,
    open_list,
    open_map,
    put,
    put_number,
    taken,
)
from playsense.portable.encoding import MAP, Constant
from playsense.taste import taste as python
from playsense.taste.catalogue import LONGEST_COOLDOWN, MOST_KINDS, MOST_PLACES
from playsense.taste.model import calls
from playsense.taste.model.hypotheses import FIRST_COUNT
from playsense.taste.model.state import BUDGET_WINDOW, state_in

_EMPTY = Constant([])
_BUDGET, _WATCH = (python.Taste.__init__.__kwdefaults__[it] for it in ("budget", "watch"))  # type: ignore[index]


class _Turn(NamedTuple):
    offered: Names
    chosen: Value
    fresh: Floats
    quest: Value
    forced: bool


def new(
    kinds: Value, seed: Value, budget: Value, watch: Value, cooldown: Value, allowed: Value
) -> Taste:
    taste = Taste(names_of(_EMPTY), new_memory(0, FIRST_COUNT, 0))
    state = state_in(taste.memory)
    state.key, state.allows_all = new_stream(read_seed(seed))[0], not given(allowed)
    pacing, most = state.pacing, float(BUDGET_WINDOW)
    pacing.budget = whole(budget, "The budget", 0.0, most) if given(budget) else _BUDGET
    pacing.watch = number_or(watch, _WATCH, "watch", 0.0, 1.0)
    pacing.cooldown = (
        min(whole(cooldown, "The cooldown"), LONGEST_COOLDOWN) if given(cooldown) else 0
    )
    calls.start(taste.memory)
    known = read_kinds(kinds if given(kinds) else _EMPTY, "kinds")
    probes = read_kinds(allowed if given(allowed) else _EMPTY, "allowed")
    taste = _grown(taste, _joined(known, probes))
    allow(state_in(taste.memory), taste.kinds, probes.listed)
    return taste


def _joined(known: Names, others: Names) -> Names:
    count = 0
    for place in range(name_count(others)):
        count += number_of(known, name_of(others, place)) == UNKNOWN
    if not count:
        return known
    require(name_count(known) + count <= MOST_KINDS, "A taste holds at most 10,000 kinds.")
    open_list()
    for place in range(name_count(known)):
        put(name_of(known, place))
    for place in range(name_count(others)):
        if number_of(known, name_of(others, place)) == UNKNOWN:
            put(name_of(others, place))
    close()
    return names_of(taken())


def _grown(taste: Taste, kinds: Names) -> Taste:
    """Return the taste with any of these kinds that are new."""
    joined = _joined(taste.kinds, kinds)
    return _with_room(taste, joined) if name_count(joined) > name_count(taste.kinds) else taste


def _with_room(taste: Taste, kinds: Names) -> Taste:
    size, memory = calls.size_needed(taste.memory, name_count(kinds)), taste.memory
    if size:
        memory = np.zeros(size, np.uint8)
        calls.move(taste.memory, memory, name_count(kinds))
    return Taste(kinds, memory)


def _read_turn(offered: Value, chosen: Value, fresh: Value, quest: Value, forced: Value) -> _Turn:
    kinds = read_kinds(offered, "The offer")
    _require_offered(kinds, chosen, "The chosen kind")
    _require_offered(kinds, quest, "The quest step")
    degrees, by_degree = np.zeros(name_count(kinds) * given(fresh)), fresh.kind == MAP
    count = int(fresh.number) if by_degree or not given(fresh) else length(fresh, "fresh")
    for place in range(count):
        kind = key_at(fresh, place) if by_degree else item(fresh, place)
        require(
            number_of(kinds, kind) != UNKNOWN, "{!r} is called fresh, but is not on offer.", kind
        )
        degree = number(value_at(fresh, place), "Freshness", 0.0, 1.0) if by_degree else 1.0
        degrees[number_of(kinds, kind)] = degree
    return _Turn(kinds, chosen, degrees, quest, flag(forced, "forced"))


def _require_offered(offered: Names, kind: Value, what: Value) -> None:
    is_offered = number_of(offered, kind) != UNKNOWN
    require(is_offered or not given(kind), "{} {!r} is not on offer.", what, kind)


def _numbers(taste: Taste, kinds: Names) -> Ints:
    numbers = np.empty(name_count(kinds), np.int64)
    for place in range(len(numbers)):
        numbers[place] = kind_number(taste.kinds, name_of(kinds, place))
    return numbers


def add(taste: Taste, kinds: Value) -> Taste:
    return _grown(taste, read_kinds(kinds, "kinds"))


def probe(taste: Taste, offered: Value, fresh: Value, quest: Value) -> Taste:
    """Answer with a kind, or null."""
    turn = _read_turn(offered, NOTHING, fresh, quest, NOTHING)
    taste = _grown(taste, turn.offered)
    offer, step = _numbers(taste, turn.offered), kind_number(taste.kinds, quest)
    put_kind(taste.kinds, calls.probe(taste.memory, offer, turn.fresh, step))
    return taste


def observe(
    taste: Taste, offered: Value, chosen: Value, fresh: Value, quest: Value, forced: Value
) -> Taste:
    """Answer with null, or a shift's `turn`, `noticed`, `before` and `after`."""
    taste, announced = _observe(taste, _read_turn(offered, chosen, fresh, quest, forced))
    if announced:
        put_shift(taste, state_in(taste.memory).shift_count - 1)
    return taste


def _observe(taste: Taste, turn: _Turn) -> tuple[Taste, bool]:
    taste = _grown(taste, turn.offered)
    taste, offer = _with_room(taste, taste.kinds), _numbers(taste, turn.offered)
    quest, chosen = kind_number(taste.kinds, turn.quest), kind_number(taste.kinds, turn.chosen)
    return taste, calls.observe(taste.memory, offer, turn.fresh, quest, chosen, turn.forced)


def observe_many(taste: Taste, turns: Value) -> Taste:
    """Each turn is a list of `observe`'s arguments. Answer with a list of shifts."""
    known, first = taste.kinds, state_in(taste.memory).turns
    for place in range(length(turns, "The turns")):
        known = _joined(known, _listed_turn(item(turns, place)).offered)
    for place in range(int(turns.number)):
        taste, _ = _observe(taste, _listed_turn(item(turns, place)))
    put_shifts(taste, first)
    return taste


def _listed_turn(turn: Value) -> _Turn:
    count = length(turn, "A turn")
    require(2 <= count <= 5, "A turn is the offer and the choice, then fresh, quest and forced.")
    fresh = item(turn, 2) if count > 2 else NOTHING
    quest = item(turn, 3) if count > 3 else NOTHING
    forced = item(turn, 4) if count > 4 else NOTHING
    return _read_turn(item(turn, 0), item(turn, 1), fresh, quest, forced)


def estimate(taste: Taste) -> None:
    """Answer with each kind's `mean`, `low` and `high`."""
    columns = np.empty((3, name_count(taste.kinds)))
    calls.estimate(taste.memory, columns[0], columns[1], columns[2])
    open_map()
    for kind in range(name_count(taste.kinds)):
        put(name_of(taste.kinds, kind))
        open_map()
        number_entry("mean", columns[0, kind])
        number_entry("low", columns[1, kind])
        number_entry("high", columns[2, kind])
        close()
    close()


def shares(taste: Taste) -> None:
    """Answer with each kind's share."""
    means = np.empty(name_count(taste.kinds))
    calls.shares(taste.memory, means)
    _put_by_kind(taste.kinds, means)


def predict(taste: Taste, offered: Value, fresh: Value, quest: Value) -> None:
    """Answer with the chance of each kind and, under the key null, of none."""
    turn = _read_turn(offered, NOTHING, fresh, quest, NOTHING)
    offer, step = _numbers(taste, turn.offered), kind_number(taste.kinds, quest)
    chances = np.empty(len(offer) + 1)
    chances[0] = 1.0
    if len(offer):
        calls.predict(taste.memory, offer, turn.fresh, step, chances)
    _put_by_kind(turn.offered, chances)


def _put_by_kind(kinds: Names, numbers: Floats) -> None:
    open_map()
    for place in range(len(numbers)):
        put_kind(kinds, place if place < name_count(kinds) else UNKNOWN)
        put_number(numbers[place])
    close()


def _candidates(taste: Taste, among: Value) -> Ints:
    candidates = _numbers(taste, read_kinds(among, "among") if given(among) else taste.kinds)
    require(len(candidates) > 0, "There is no kind to recommend.")
    return candidates


def recommend(taste: Taste, among: Value) -> None:
    """Answer with a kind."""
    put_kind(taste.kinds, calls.recommend(taste.memory, _candidates(taste, among)))


def mix(taste: Taste, count: Value, among: Value) -> None:
    """Answer with a list of kinds."""
    places = np.empty(whole(count, "The count", 0.0, float(MOST_PLACES)), np.int64)
    calls.mix(taste.memory, _candidates(taste, among), places)
    open_list()
    for place in range(len(places)):
        put_kind(taste.kinds, places[place])
    close()


def kinds(taste: Taste) -> None:
    put(taste.kinds.listed)


def turns(taste: Taste) -> None:
    put_number(state_in(taste.memory).turns)


def shifts(taste: Taste) -> None:
    put_shifts(taste, 0)


def suspicion(taste: Taste) -> None:
    put_number(calls.suspicion(taste.memory))


CONSTRUCTORS = (new, from_json)
METHODS = (
    *(add, probe, observe, observe_many, estimate, shares, predict, recommend, mix),
    *(kinds, turns, shifts, suspicion, to_json),
)
