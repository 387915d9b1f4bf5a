"""Reads a saved `Calibration`. A state keeps it as it came, and reads it once for each match."""

import math

import numpy as np

from playsense.compiled import Floats
from playsense.portable.core.reading import (
    NOTHING,
    entry_count,
    field,
    flag_field,
    given,
    item,
    key_at,
    length,
    number,
    number_field,
    optional_field,
    read_numbers,
    same,
    value_at,
)
from playsense.portable.core.refusals import Value, require, text_of
from playsense.portable.core.saves import check_stamp
from playsense.saving import latest_version
from playsense.skill.calibration import Calibration, FlatScale, flat_scale, no_scale
from playsense.skill.signal_model import (
    FIRST_SIGNAL,
    NOISE,
    RESULT,
    STRENGTH,
    USUAL,
    FlatModel,
    eliminate,
    no_model,
)

_VERSION = latest_version(Calibration.MIGRATIONS)
_MOST_MODELS, _MOST_SIGNALS, _MOST_POINTS = 16, 200, 1000  # these bound the memory of a load
_LEAST_SD = 1e-6


def check_calibration(calibration: Value) -> None:
    """Refuse now whatever a later match could not read. Null stands for no calibration."""
    if given(calibration):
        check_stamp(calibration, "playsense.calibration", _VERSION)
        require(read_scale(calibration).sd > _LEAST_SD, "its players' ratings do not vary.")
        # Python needs these too, when it opens a save from here.
        field(calibration, "game"), field(calibration, "choices"), field(calibration, "accuracy")
        models = field(calibration, "signal_models")
        count = entry_count(models, "signal_models")
        require(count <= _MOST_MODELS, "it holds more than 16 signal models.")
        for place in range(count):
            require(given(value_at(models, place)), "a signal model is missing.")
            _check_correlations(read_model(value_at(models, place)).correlations)


def read_scale(calibration: Value) -> FlatScale:
    if not given(calibration):
        return no_scale()
    bots, people = field(calibration, "bots"), field(calibration, "people")
    ladder = np.zeros(entry_count(bots, "bots"))
    require(len(ladder) > 0, "it lacks a ladder.")
    for place in range(len(ladder)):
        ladder[place] = number(value_at(bots, place), "A bot's rating")
    mean, sd = math.nan, math.nan
    if given(people):
        mean, sd = number_field(people, "mean"), number_field(people, "sd")
    curve = field(calibration, "matched")
    matched = np.zeros((2, _points(curve)))
    _read_curve(curve, matched)
    return flat_scale(ladder, mean, sd, flag_field(calibration, "counts_results"), matched)


def model_for(calibration: Value, kind: Value) -> Value:
    """Like `Calibration.model_for`. It is null if nothing reads this kind of evidence."""
    if not given(calibration):
        return NOTHING
    models = field(calibration, "signal_models")
    own = optional_field(models, kind)
    return own if given(own) or same(kind, "effort") else optional_field(models, "recorded")


def read_model(model: Value) -> FlatModel:
    if not given(model):
        return no_model()
    parts, saved = field(model, "parts"), field(model, "stand_ins")
    usual, noise = field(model, "usual"), field(model, "noise")
    count, points = entry_count(saved, "stand_ins"), max(_points(usual), _points(noise))
    require(count <= _MOST_SIGNALS, "it reads more than 200 signals.")
    for place in range(entry_count(parts, "parts")):
        points = max(points, _points(value_at(parts, place)))
    curves, stand_ins = np.zeros((FIRST_SIGNAL + count, 2, points)), np.zeros((count, 3))
    _read_curve(usual, curves[USUAL])
    _read_curve(noise, curves[NOISE])
    paired = 0
    for place in range(entry_count(parts, "parts")):
        name = key_at(parts, place)
        curve = STRENGTH if same(name, "strength") else RESULT
        if not (same(name, "strength") or same(name, "result")):
            stand_in, signal = field(saved, name), _signal_number(saved, name)
            read_numbers(stand_in, "A stand-in", stand_ins[signal])
            curve, paired = FIRST_SIGNAL + signal, paired + 1
        _read_curve(value_at(parts, place), curves[curve])
    require(paired == count, "its signals and their stand-ins do not pair up.")
    correlations = _read_correlations(optional_field(model, "correlations"), count)
    error = optional_field(model, "novelty_error")
    novelty_error = number(error, "novelty_error") if given(error) else 0.0
    decisions, style = number_field(model, "decisions"), number_field(model, "style")
    return FlatModel(curves, stand_ins, correlations, decisions, style, novelty_error)


def no_signals(model: Value) -> Floats:
    """Return a place for each signal that a model reads. All are missing until they are set."""
    count = entry_count(field(model, "stand_ins"), "stand_ins") if given(model) else 0
    return np.full(count, math.nan)


def set_signal(signals: Floats, model: Value, name: Value, value: float) -> None:
    """A signal that the model does not read is dropped."""
    if given(model) and given(optional_field(field(model, "stand_ins"), name)):
        signals[_signal_number(field(model, "stand_ins"), name)] = value


def _signal_number(stand_ins: Value, name: Value) -> int:
    """Count the names that sort before this one. UTF-8 sorts as Python's text does."""
    ours, before = text_of(name), 0
    for place in range(int(stand_ins.number)):
        theirs, at = text_of(key_at(stand_ins, place)), 0
        while at < len(ours) and at < len(theirs) and ours[at] == theirs[at]:
            at += 1
        before += at < len(ours) and (at == len(theirs) or theirs[at] < ours[at])
    return before


def _points(curve: Value) -> int:
    points = length(field(curve, "xs"), "xs")
    paired = 0 < points == length(field(curve, "ys"), "ys")
    require(paired, "it holds a curve whose points do not pair up.")
    require(points <= _MOST_POINTS, "it holds a curve of more than 1000 points.")
    return points


def _read_curve(curve: Value, rows: Floats) -> None:
    xs, ys = field(curve, "xs"), field(curve, "ys")
    for point in range(rows.shape[1]):
        place = min(point, int(xs.number) - 1)
        rows[0, point], rows[1, point] = (
            number(item(xs, place), "xs"),
            number(item(ys, place), "ys"),
        )


def _read_correlations(rows: Value, signals: int) -> Floats:
    count = length(rows, "correlations") if given(rows) else 0
    require(count == 0 or count == signals, "its signals' correlations are not possible ones.")
    correlations = np.zeros((count, count))
    for row in range(count):
        read_numbers(item(rows, row), "correlations", correlations[row])
    return correlations


def _check_correlations(matrix: Floats) -> None:
    """They are possible if their symmetric part has positive pivots. `matrix` is used up."""
    for row in range(len(matrix)):
        for column in range(row):
            mean = (matrix[row, column] + matrix[column, row]) / 2
            matrix[row, column] = matrix[column, row] = mean
    eliminate(matrix)
    for row in range(len(matrix)):
        require(matrix[row, row] > 0, "its signals' correlations are not possible ones.")
