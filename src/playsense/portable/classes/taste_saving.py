"""A taste's memory, new or from the JSON of taste/snapshot.py, with the same checks."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Record, Records
from playsense.portable.core.names import Names, distinct, name_count, name_of, number_of
from playsense.portable.core.reading import (
    LARGEST,
    field,
    flag_field,
    given,
    item,
    length,
    number_field,
    whole_field,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import (
    base64_entry,
    base64_size,
    check_stamp,
    hex_entry,
    open_save,
    read_base64,
    read_hex,
)
from playsense.portable.core.writing import (
    close,
    entry,
    flag_entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_null,
)
from playsense.portable.encoding import TEXT
from playsense.portable.numba_internals import bytes_of
from playsense.saving import latest_version
from playsense.taste import snapshot, taste
from playsense.taste.catalogue import LONGEST_COOLDOWN, MOST_KINDS
from playsense.taste.model import state as flat
from playsense.taste.model.learning import FARTHEST
from playsense.taste.model.state import BUDGET_WINDOW, MOST_SHIFTS, NO_KIND, Memory, state_in
from playsense.taste.snapshot import LABEL, MEMORY, MOST_HYPOTHESES, MOST_TURNS

_VERSION = latest_version(taste.Taste.MIGRATIONS)
_PARAMETERS = np.frombuffer(taste.Taste.PARAMETERS.as_record().tobytes(), np.uint8)
_PARAMETERS_AT = flat.STATE.fields["parameters"][1]  # type: ignore[index]
_LABEL_SIZE, _LARGEST = LABEL.itemsize, snapshot.LARGEST


class Taste(NamedTuple):
    kinds: Names
    memory: Memory


def new_memory(kind_count: int, rows: int, shift_room: int) -> Memory:
    memory = np.zeros(flat.state_size(kind_count, rows, shift_room), np.uint8)
    for place in range(len(_PARAMETERS)):
        memory[_PARAMETERS_AT + place] = _PARAMETERS[place]
    flat.lay_out(state_in(memory), kind_count, rows, shift_room)
    return memory


def read_kinds(kinds: Value, what: Value) -> Names:
    for place in range(length(kinds, what)):
        kind = item(kinds, place)
        sound = kind.kind == TEXT and kind.number > 0
        require(sound, "{} holds {!r}, but a kind is a text that is not empty.", what, kind)
    return distinct(kinds)


def kind_number(kinds: Names, kind: Value) -> int:
    """Null is NO_KIND."""
    number = number_of(kinds, kind)
    require(number != NO_KIND or not given(kind), "The kind {!r} has never been seen.", kind)
    return number


def put_kind(kinds: Names, number: int) -> None:
    if number == NO_KIND:
        put_null()
    else:
        put(name_of(kinds, number))


def put_shifts(taste: Taste, since: int) -> None:
    """Write a list of the shifts that were noticed from this turn on."""
    open_list()
    for place in range(state_in(taste.memory).shift_count):
        if flat.shifts(state_in(taste.memory))[place].noticed >= since:
            put_shift(taste, place)
    close()


def put_shift(taste: Taste, place: int) -> None:
    shift = flat.shifts(state_in(taste.memory))[place]
    open_map()
    number_entry("turn", shift.turn)
    number_entry("noticed", shift.noticed)
    entry("before", name_of(taste.kinds, shift.before))
    entry("after", name_of(taste.kinds, shift.after))
    close()


def to_json(taste: Taste) -> None:
    state, memory, key = state_in(taste.memory), np.zeros(1, MEMORY), np.zeros(64, np.uint8)
    open_save("playsense.taste", _VERSION)
    entry("kinds", taste.kinds.listed)
    put("allowed")
    _put_allowed(state, taste.kinds)
    for bit in range(64):
        key[bit] = state.key >> np.uint64(bit) & np.uint64(1)
    hex_entry("key", key)
    number_entry("turns", state.turns)
    number_entry("choices", state.choices)
    number_entry("arrivals", state.arrivals)
    put("shifts")
    put_shifts(taste, 0)
    _put_baseline(state.baseline)
    _put_pacing(state.pacing)
    put("probe")
    put_kind(taste.kinds, state.probe)
    _copy_memory(state, memory[0])
    base64_entry("memory", memory)
    by_kind = np.zeros((4, state.kind_count), np.float32)
    for kind in range(state.kind_count):
        it = flat.kinds(state)[kind]
        by_kind[0, kind], by_kind[1, kind] = it.familiarity, it.pending
        by_kind[2, kind], by_kind[3, kind] = it.baseline_share, it.baseline_lag
    base64_entry("familiarity", by_kind[0])
    base64_entry("pending", by_kind[1])
    base64_entry("baseline_share", by_kind[2])
    base64_entry("baseline_lag", by_kind[3])
    _put_hypotheses(state)
    close()


def from_json(state: Value) -> Taste:
    check_stamp(state, "playsense.taste", _VERSION)
    kinds, shifts = read_kinds(field(state, "kinds"), "kinds"), field(state, "shifts")
    saved, shift_count = field(state, "hypotheses"), length(shifts, "shifts")
    labels = np.zeros(base64_size(field(saved, "labels")) // _LABEL_SIZE, LABEL)
    read_base64(field(saved, "labels"), labels)
    require(name_count(kinds) <= MOST_KINDS and shift_count <= MOST_SHIFTS, "it is too large.")
    require(0 < len(labels) <= MOST_HYPOTHESES, "it has no hypotheses, or too many.")
    require(snapshot.are_sound(labels, name_count(kinds)), "a hypothesis is damaged.")
    taste = Taste(kinds, new_memory(name_count(kinds), len(labels), shift_count))
    header = state_in(taste.memory)
    header.hypothesis_count, header.shift_count = len(labels), shift_count
    _read_header(header, state, kinds)
    for place in range(shift_count):
        shift, its = flat.shifts(header)[place], item(shifts, place)
        shift.noticed = whole_field(its, "noticed", 0.0, header.turns - 1.0)
        shift.turn = whole_field(its, "turn", 0.0, float(shift.noticed))
        shift.before = kind_number(kinds, field(its, "before"))
        shift.after = kind_number(kinds, field(its, "after"))
        require(min(shift.before, shift.after) >= 0, "a shift is damaged.")
    _read_by_kind(header, state, kinds)
    _read_baseline(header, field(state, "baseline"))
    _read_pacing(header.pacing, field(state, "pacing"))
    _read_hypotheses(header, saved, labels)
    return taste


def _read_header(header: Record, saved: Value, kinds: Names) -> None:
    memory, key = np.zeros(1, MEMORY), np.zeros(64, np.uint8)
    read_hex(field(saved, "key"), key)
    for bit in range(64):
        header.key |= np.uint64(key[bit]) << np.uint64(bit)
    header.probe = kind_number(kinds, field(saved, "probe"))
    header.turns = whole_field(saved, "turns", 0.0, MOST_TURNS)
    header.choices = whole_field(saved, "choices", 0.0, float(header.turns))
    header.arrivals = number_field(saved, "arrivals", 0.0, _LARGEST)
    read_base64(field(saved, "memory"), memory)
    _copy_memory(memory[0], header)
    require(NO_KIND <= header.last_taken < header.kind_count, "the last kind taken is unknown.")


def _copy_memory(source: Record, target: Record) -> None:
    target.last_taken = source.last_taken
    target.away, target.hears_quests = source.away != 0, source.hears_quests != 0


def _put_allowed(state: Record, kinds: Names) -> None:
    if state.allows_all:
        put_null()
        return
    open_list()
    for kind in range(state.kind_count):
        if flat.kinds(state)[kind].allowed:
            put(name_of(kinds, kind))
    close()


def allow(state: Record, kinds: Names, allowed: Value) -> None:
    listed = read_kinds(allowed, "allowed")
    for place in range(name_count(listed)):
        flat.kinds(state)[kind_number(kinds, name_of(listed, place))].allowed = True


def _read_by_kind(state: Record, saved: Value, kinds: Names) -> None:
    count, state.allows_all = state.kind_count, not given(field(saved, "allowed"))
    familiarities = _read_floats(saved, "familiarity", count, 0.0, _LARGEST)
    pending = _read_floats(saved, "pending", count, 0.0, _LARGEST)
    shares = _read_floats(saved, "baseline_share", count, 0.0, _LARGEST)
    lags = _read_floats(saved, "baseline_lag", count, -_LARGEST, _LARGEST)
    for kind in range(count):
        it = flat.kinds(state)[kind]
        it.familiarity, it.pending, it.allowed = (
            familiarities[kind],
            pending[kind],
            state.allows_all,
        )
        it.baseline_share, it.baseline_lag = shares[kind], lags[kind]
    if not state.allows_all:
        allow(state, kinds, field(saved, "allowed"))


def _read_floats(saved: Value, name: Value, count: int, low: float, high: float) -> Records:
    floats = np.empty(count, np.float32)
    read_base64(field(saved, name), floats)
    for place in range(count):
        require(low <= floats[place] < high, "a number in {!r} is out of range.", name)
    return floats


def _put_baseline(baseline: Record) -> None:
    put("baseline")
    open_map()
    number_entry("favourite", baseline.favourite)
    number_entry("turn", baseline.turn)
    number_entry("usual_share", baseline.usual_share)
    number_entry("previous", baseline.previous)
    number_entry("previous_share", baseline.previous_share)
    number_entry("replaced", baseline.replaced)
    number_entry("open_until", baseline.open_until)
    number_entry("restored", baseline.restored)
    number_entry("confirmations", baseline.confirmations)
    close()


def _read_baseline(state: Record, saved: Value) -> None:
    baseline, last = state.baseline, state.kind_count - 1.0
    baseline.favourite = whole_field(saved, "favourite", -1.0, last)
    baseline.previous = whole_field(saved, "previous", -1.0, last)
    baseline.turn = whole_field(saved, "turn", 0.0, float(state.turns))
    baseline.replaced = whole_field(saved, "replaced", 0.0, float(state.turns))
    baseline.open_until = whole_field(
        saved, "open_until", -LARGEST, LARGEST * (state.shift_count > 0)
    )
    baseline.confirmations = whole_field(saved, "confirmations")
    baseline.usual_share = number_field(saved, "usual_share")
    baseline.previous_share = number_field(saved, "previous_share")
    baseline.restored = number_field(saved, "restored")


def _put_pacing(pacing: Record) -> None:
    put("pacing")
    open_map()
    number_entry("budget", pacing.budget)
    number_entry("watch", pacing.watch)
    number_entry("cooldown", pacing.cooldown)
    number_entry("allowance", pacing.allowance)
    number_entry("for_late_kinds", pacing.for_late_kinds)
    flag_entry("tight", pacing.tight)
    number_entry("savings", pacing.savings)
    number_entry("usual_gain", pacing.usual_gain)
    number_entry("rest", pacing.rest)
    hex_entry("recent", bytes_of(pacing.recent[:]))
    close()


def _read_pacing(pacing: Record, saved: Value) -> None:
    pacing.budget = whole_field(saved, "budget", 0.0, float(BUDGET_WINDOW))
    pacing.watch = number_field(saved, "watch", 0.0, 1.0)
    pacing.cooldown = whole_field(saved, "cooldown", 0.0, float(LONGEST_COOLDOWN))
    pacing.allowance = whole_field(saved, "allowance", -LARGEST)
    pacing.for_late_kinds = whole_field(saved, "for_late_kinds", -LARGEST)
    pacing.tight = flag_field(saved, "tight")
    pacing.savings = number_field(saved, "savings")
    pacing.usual_gain = number_field(saved, "usual_gain")
    pacing.rest = min(whole_field(saved, "rest", -LARGEST), pacing.cooldown)
    read_hex(field(saved, "recent"), bytes_of(pacing.recent[:]))


def _sizes(state: Record) -> tuple[int, int, int, int]:
    """Count the hypotheses, and each one's means, covariances in the lower half and variances."""
    linked = len(flat.covariance_of(state, 0))
    means, variances = len(flat.mean_of(state, 0)), len(flat.variances_of(state, 0))
    return state.hypothesis_count, means, linked * (linked + 1) // 2, variances


def _put_hypotheses(state: Record) -> None:
    rows, width, half, unlinked = _sizes(state)
    labels, means = np.zeros(rows, LABEL), np.empty(rows * width, np.float32)
    covariances, variances = (
        np.empty(rows * half, np.float32),
        np.empty(rows * unlinked, np.float32),
    )
    for row in range(rows):
        _copy_label(flat.hypotheses(state)[row], labels[row])
    _exchange(state, means, covariances, variances, False)
    put("hypotheses")
    open_map()
    base64_entry("labels", labels)
    base64_entry("means", means)
    base64_entry("covariances", covariances)
    base64_entry("variances", variances)
    close()


def _read_hypotheses(state: Record, saved: Value, labels: Records) -> None:
    rows, width, half, unlinked = _sizes(state)
    means = _read_floats(saved, "means", rows * width, -2.0 * FARTHEST, 2.0 * FARTHEST)
    covariances = _read_floats(saved, "covariances", rows * half, -_LARGEST, _LARGEST)
    variances = _read_floats(saved, "variances", rows * unlinked, 0.0, _LARGEST)
    _exchange(state, means, covariances, variances, True)
    for row in range(rows):
        _copy_label(labels[row], flat.hypotheses(state)[row])
        matrix = flat.covariance_of(state, row)
        for place in range(len(matrix)):
            require(matrix[place, place] >= 0, "a variance is negative.")


def _copy_label(source: Record, target: Record) -> None:
    target.weight, target.since, target.style = source.weight, source.since, source.style
    target.shape, target.favourite = source.shape, source.favourite
    target.changepoint = source.changepoint


def _exchange(
    state: Record, means: Records, covariances: Records, variances: Records, loading: bool
) -> None:
    """Copy between the state and the arrays that are saved, in one direction or the other."""
    rows, width, _, unlinked = _sizes(state)
    saved = 0
    for row in range(rows):
        _copy(flat.mean_of(state, row), means[row * width :], loading)
        _copy(flat.variances_of(state, row), variances[row * unlinked :], loading)
        matrix = flat.covariance_of(state, row)
        for line in range(len(matrix)):
            _copy(matrix[line][: line + 1], covariances[saved:], loading)
            saved += line + 1
            for column in range(line * loading):
                matrix[column, line] = matrix[line, column]


def _copy(held: Records, saved: Records, loading: bool) -> None:
    source, target = (saved, held) if loading else (held, saved)
    for place in range(len(held)):
        target[place] = source[place]
