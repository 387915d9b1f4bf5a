"""An `Evidence` as a save holds it. Its turns have already been graded into signals."""

import math
from typing import Any

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.decision import OVERSIGHTS
from playsense.portable.core.calibrations import (
    model_for,
    no_signals,
    read_model,
    read_scale,
    set_signal,
)
from playsense.portable.core.reading import (
    entry_count,
    field,
    flag_field,
    given,
    item,
    key_at,
    length,
    number,
    number_field,
    number_or,
    optional_field,
    same,
    value_at,
    whole,
    whole_field,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.sessions import Session, entry_or_null
from playsense.portable.core.writing import (
    close,
    entry,
    flag_entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_numbers,
    taken,
)
from playsense.portable.encoding import TEXT, Constant
from playsense.skill.evidence import NO_ATTEMPT, FlatEvidence
from playsense.skill.skill import record_match

_EMPTY, _NO_SIGNALS, _NO_ATTEMPT = Constant([]), Constant({}), Constant(NO_ATTEMPT)
_STRONGEST, _MOST_MOVES = 10.0, 1e9


def saved_evidence(flat: FlatEvidence, kind: Value, signals: Value, oversights: Ints) -> Value:
    open_map()
    entry_or_null("result", flat.result)
    entry_or_null("strength", flat.strength)
    entry("signals", signals)
    number_entry("decisions", flat.decisions)
    entry("kind", kind)
    entry("turns", _EMPTY)
    number_entry("levelling", flat.levelling)
    flag_entry("left", flat.left)
    put("oversights")
    open_list()
    for row in range(len(oversights)):
        put_numbers(oversights[row])
    close()
    entry("opening", _EMPTY)
    close()
    return taken()


def evidence_of_nothing() -> Value:
    """That of a match which was left before it showed anything."""
    nothing = FlatEvidence(math.nan, math.nan, 0.0, 0.0, True, False, False)
    return saved_evidence(nothing, "live", _NO_SIGNALS, np.zeros((0, 2), np.int64))


def signal_entries(names: Value, signals: Any) -> None:
    for place in range(len(signals)):
        signal_entry(item(names, place), signals[place])


def signal_entry(name: Value, signal: float) -> None:
    """A signal that is not a number counts as missing, and JSON could not hold it."""
    if math.isfinite(signal):
        number_entry(name, signal)


def read_evidence(saved: Value) -> tuple[FlatEvidence, Floats]:
    """Check all of it. Return it with its oversights."""
    kind, signals = field(saved, "kind"), field(saved, "signals")
    rows = field(saved, "oversights")
    graded = kind.kind == TEXT and not length(field(saved, "turns"), "turns")
    require(graded, "its unfinished match is damaged.")
    for place in range(entry_count(signals, "signals")):
        require(key_at(signals, place).kind == TEXT, "a signal has no name.")
        number(value_at(signals, place), "A signal")
    oversights = np.zeros((min(length(rows, "oversights"), OVERSIGHTS), 2))
    for row in range(len(oversights)):
        for column in range(2):
            count = item(item(rows, row), column)
            oversights[row, column] = whole(count, "oversights", 0.0, _MOST_MOVES)
    flat = FlatEvidence(
        number_or(field(saved, "result"), math.nan, "result", 0.0, 1.0),
        number_or(field(saved, "strength"), math.nan, "strength", -_STRONGEST, _STRONGEST),
        number_field(saved, "levelling", 0.0, 1.0),
        float(whole_field(saved, "decisions", 0.0, _MOST_MOVES)),
        flag_field(saved, "left"),
        same(kind, "first"),
        given(optional_field(signals, _NO_ATTEMPT)),
    )
    return flat, oversights


def record_saved(session: Session, saved: Value) -> FlatEvidence:
    flat, oversights = read_evidence(saved)
    model, named = model_for(session.calibration, field(saved, "kind")), field(saved, "signals")
    signals = no_signals(model)
    for place in range(int(named.number)):
        set_signal(signals, model, key_at(named, place), value_at(named, place).number)
    scale = read_scale(session.calibration)
    record_match(session.skills[0], scale, flat, read_model(model), signals, oversights)
    return flat
