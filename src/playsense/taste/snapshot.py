"""A taste's state as JSON, and the checks that let compiled code trust a loaded one."""

import base64
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from playsense.saving import Json
from playsense.taste.catalogue import Catalogue, check_pacing, distinct_kinds
from playsense.taste.model.learning import FARTHEST
from playsense.taste.model.state import (
    BASELINE,
    BUDGET_WINDOW,
    MOST_SHIFTS,
    NO_KIND,
    Memory,
    block,
    header,
    new_memory,
)
from playsense.taste.parameters import LOOSENED, STYLE_COUNT, TasteParameters
from playsense.taste.results import Shift

MOST_HYPOTHESES = 1000
LARGEST, MOST_TURNS = 1e6, 1e15

# Arrays are saved as base 64, with these fields.
MEMORY = np.dtype([("last_taken", "<i4"), ("away", "u1"), ("hears_quests", "u1")])
_LABEL_FIELDS = ["weight", "since", "style", "shape", "favourite", "changepoint"]
LABEL = np.dtype({"names": _LABEL_FIELDS, "formats": ["<f8", "<f8", "i1", "i1", "<i2", "u1"]})
_FIRST_LABEL = np.dtype({"names": _LABEL_FIELDS, "formats": ["<f8", "<f8", "i1", "i1", "i1", "u1"]})
_BY_KIND = ("familiarity", "pending", "baseline_share", "baseline_lag")
_PACING = (
    "budget",
    "watch",
    "cooldown",
    "allowance",
    "for_late_kinds",
    "tight",
    "savings",
    "usual_gain",
    "rest",
)


def from_version_1(state: Json) -> Json:
    """Version 2 lets any kind be a favourite, and has a baseline, which the next choices set."""
    labels = _unpack(state["hypotheses"]["labels"], _FIRST_LABEL, -1).astype(LABEL)
    baseline = dict.fromkeys(BASELINE.names or (), 0) | {"favourite": NO_KIND, "previous": NO_KIND}
    return state | {
        "hypotheses": state["hypotheses"] | {"labels": _pack(labels)},
        "baseline": baseline,
        "arrivals": 0.0,
        "pacing": state["pacing"] | {"for_late_kinds": 0},
        **dict.fromkeys(_BY_KIND[1:], _pack(np.zeros(len(state["kinds"]), "<f4"))),
    }


def shifts_in(memory: Memory, names: list[str]) -> list[Shift]:
    rows = block(memory, "shifts", header(memory)["shift_count"]).tolist()
    return [Shift(turn, noticed, names[old], names[new]) for turn, noticed, old, new in rows]


def to_snapshot(memory: Memory, names: list[str]) -> Json:
    state = header(memory)
    count, pacing, baseline = state["hypothesis_count"], state["pacing"], state["baseline"]
    kinds, covariances = block(memory, "kinds", len(names)), block(memory, "covariances", count)
    recent = int.from_bytes(np.packbits(pacing["recent"], bitorder="little").tobytes(), "little")
    allowed = [names[kind] for kind in np.flatnonzero(kinds["allowed"])]
    return {
        "kinds": list(names),
        "allowed": None if state["allows_all"] else allowed,
        "key": f"{state['key']:x}",  # as text, since JSON readers round long integers
        **{name: state[name].item() for name in ("turns", "choices", "arrivals")},
        "shifts": [
            {"turn": it.turn, "noticed": it.noticed, "before": it.before, "after": it.after}
            for it in shifts_in(memory, names)
        ],
        "baseline": dict(zip(baseline.dtype.names, baseline.item(), strict=True)),
        "pacing": {name: pacing[name].item() for name in _PACING} | {"recent": f"{recent:x}"},
        "probe": None if state["probe"] == NO_KIND else names[state["probe"]],
        "memory": _pack(np.array([tuple(state[name] for name in MEMORY.names or ())], MEMORY)),
        **{name: _pack(kinds[name]) for name in _BY_KIND},
        "hypotheses": {
            "labels": _pack(block(memory, "hypotheses", count)[_LABEL_FIELDS].astype(LABEL)),
            "means": _pack(block(memory, "means", count)),
            "covariances": _pack(covariances[:, _lower_half(covariances)]),
            "variances": _pack(block(memory, "variances", count)),
        },
    }


def from_snapshot(saved: Json, catalogue: Catalogue, parameters: TasteParameters) -> Memory:
    count, shifts = len(catalogue.names), [Shift(**shift) for shift in saved["shifts"]]
    labels = _unpack(saved["hypotheses"]["labels"], LABEL, -1)
    _require(0 < len(labels) <= MOST_HYPOTHESES, "it has no hypotheses, or too many")
    _require(are_sound(labels, count), "a hypothesis is damaged, or the weights do not add up")
    _require(len(shifts) <= MOST_SHIFTS, "it has too many shifts")
    memory = new_memory(parameters, count, len(labels), len(shifts))
    state = header(memory)
    state["hypothesis_count"], state["shift_count"] = len(labels), len(shifts)
    state["key"], state["probe"] = int(saved["key"], 16), catalogue.number(saved["probe"])
    turns, choices, arrivals = int(saved["turns"]), int(saved["choices"]), float(saved["arrivals"])
    _require(0 <= choices <= turns < MOST_TURNS, "the count of turns is out of range")
    _require(0 <= arrivals < LARGEST, "the count of new kinds is out of range")
    state["turns"], state["choices"], state["arrivals"] = turns, choices, arrivals
    last_taken, away, hears_quests = _unpack(saved["memory"], MEMORY, 1).item()
    _require(NO_KIND <= last_taken < count, "the last kind taken is unknown")
    state["last_taken"], state["away"], state["hears_quests"] = last_taken, away, hears_quests
    for place, shift in enumerate(shifts):
        _require(0 <= shift.turn <= shift.noticed < turns, "a shift is out of range")
        distinct_kinds([shift.before, shift.after], "A shift")
        favourites = map(catalogue.number, (shift.before, shift.after))
        block(memory, "shifts", len(shifts))[place] = (shift.turn, shift.noticed, *favourites)
    _restore_kinds(memory, saved, catalogue)
    _restore_baseline(state, saved["baseline"])
    _restore_pacing(state["pacing"], saved["pacing"])
    _restore_hypotheses(memory, saved["hypotheses"], labels)
    return memory


def _restore_kinds(memory: Memory, saved: Json, catalogue: Catalogue) -> None:
    kinds, allowed = block(memory, "kinds", len(catalogue.names)), saved["allowed"]
    for name in _BY_KIND:
        kinds[name] = values = _unpack(saved[name], "<f4", len(kinds))
        _require(name == "baseline_lag" or values.min(initial=0) >= 0, f"a {name} is negative")
    header(memory)["allows_all"] = kinds["allowed"] = allowed is None
    if allowed is not None:
        kinds["allowed"][catalogue.numbers(distinct_kinds(allowed, "allowed"))] = True


def _restore_baseline(state: Any, saved: Json) -> None:
    baseline = state["baseline"]
    for name in baseline.dtype.names:
        baseline[name] = saved[name]
    known = all(NO_KIND <= baseline[it] < state["kind_count"] for it in ("favourite", "previous"))
    dated = 0 <= baseline["turn"] <= state["turns"]
    correctable = state["shift_count"] or baseline["open_until"] <= 0
    finite = math.isfinite(sum(baseline.item()))
    _require(known and dated and correctable and finite, "its baseline is damaged")


def _restore_pacing(pacing: Any, saved: Json) -> None:
    limits = check_pacing(int(saved["budget"]), saved["watch"], int(saved["cooldown"]))
    saved = saved | limits | {"rest": min(saved["rest"], limits["cooldown"])}
    for name in _PACING:
        pacing[name] = saved[name]
    _require(math.isfinite(pacing["savings"] + pacing["usual_gain"]), "its pacing is damaged")
    recent = int(saved["recent"], 16)
    pacing["recent"] = [recent >> age & 1 for age in range(BUDGET_WINDOW - 1)]


def _restore_hypotheses(memory: Memory, saved: Json, labels: NDArray[Any]) -> None:
    block(memory, "hypotheses", len(labels))[_LABEL_FIELDS] = labels
    means, covariances, variances = (
        block(memory, name, len(labels)) for name in ("means", "covariances", "variances")
    )
    half, lower = _unpack(saved["covariances"], "<f4", (len(labels), -1)), _lower_half(covariances)
    covariances[:, lower] = covariances.transpose(0, 2, 1)[:, lower] = half
    means[:] = _unpack(saved["means"], "<f4", means.shape)
    variances[:] = _unpack(saved["variances"], "<f4", variances.shape)
    _require(np.abs(means).max() < 2 * FARTHEST, "a mean is out of range")
    least = min(variances.min(initial=0.0), covariances.diagonal(0, 1, 2).min())
    _require(least >= 0.0, "a variance is negative")


def are_sound(labels: NDArray[Any], kinds: int) -> bool:
    """Check the saved hypotheses. This runs plain or compiled."""
    sound, total = True, 0.0
    for it in labels:
        total += it["weight"]
        sound &= 0 <= it["style"] < STYLE_COUNT and 0 <= it["shape"] <= LOOSENED
        sound &= it["changepoint"] <= 1 and NO_KIND <= it["favourite"] < kinds
        sound &= it["weight"] >= 0.0 and 0.0 <= it["since"] < MOST_TURNS
    return sound and abs(total - 1.0) < 1e-6


def _lower_half(covariances: NDArray[Any]) -> NDArray[np.bool_]:
    """A covariance is symmetric, so half of it is stored."""
    return np.tri(covariances.shape[1], dtype=bool)


def _pack(array: NDArray[Any]) -> str:
    return base64.b64encode(array.tobytes()).decode()


def _unpack(text: str, dtype: DTypeLike, shape: int | tuple[int, ...]) -> NDArray[Any]:
    array = np.frombuffer(base64.b64decode(text, validate=True), dtype).reshape(shape)
    if array.dtype.kind == "f":
        _require(np.abs(array).max(initial=0.0) < LARGEST, "a number is out of range")
    return array


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)
