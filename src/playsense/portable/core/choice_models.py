"""Reads the `ChoiceModel` in a saved calibration."""

import numpy as np

from playsense.arrays import Table
from playsense.portable.core.reading import (
    NOTHING,
    field,
    given,
    item,
    length,
    number_field,
    numbers,
    optional_field,
    whole,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import base64_size, read_base64
from playsense.skill.choice_model import VALUE_TRAITS, FlatChoiceModel, weight_count
from playsense.skill.traits import MOST_TRAITS

_MOST_LAYERS, _MOST_UNITS = 8, 1024


def choices_of(calibration: Value) -> Value:
    return field(calibration, "choices") if given(calibration) else NOTHING


def by_values_alone(choices: Value) -> Value:
    plain = optional_field(choices, "without_traits")
    return plain if given(plain) else choices


def traits_read(choices: Value) -> int:
    traits = optional_field(choices, "traits")
    return whole(traits, "traits", 0.0, float(MOST_TRAITS)) if given(traits) else 0


def check_choices(calibration: Value) -> None:
    """Refuse now whatever a later match could not read."""
    choices = choices_of(calibration)
    if given(choices):
        plain = by_values_alone(choices)
        read_choice_model(choices), read_choice_model(plain)
        require(not traits_read(plain), "its choice model lacks the part without traits.")


def read_choice_model(saved: Value) -> FlatChoiceModel:
    if given(optional_field(saved, "sd_elo")):  # only Python reads it
        number_field(saved, "sd_elo", 1e-6)
    hidden, total = optional_field(saved, "hidden"), 0
    units = np.zeros(length(hidden, "hidden") if given(hidden) else 0, np.int64)
    require(len(units) <= _MOST_LAYERS, "its choice model has more than 8 layers.")
    for layer in range(len(units)):
        total += base64_size(item(hidden, layer)) // 2
    layers, start = np.empty(total, np.float32), 0
    traits = traits_read(saved)
    inputs = VALUE_TRAITS + traits
    for layer in range(len(units)):
        count = base64_size(item(hidden, layer)) // 2
        width = count // (inputs + 1)
        fits = 0 < width <= _MOST_UNITS and count == width * (inputs + 1)
        require(fits, "its choice model has a layer of the wrong size.")
        _read_halves(item(hidden, layer), layers[start : start + count])
        units[layer], inputs, start = width, width, start + count
    weights = numbers(field(saved, "weights"), "weights")
    wanted = weight_count(traits, inputs if len(units) else 0)
    require(len(weights) == wanted, "its choice model has too many weights, or too few.")
    return FlatChoiceModel(weights, layers, units)


def _read_halves(packed: Value, out: Table) -> None:
    """Read numbers of half precision: a sign, 5 bits of exponent and 10 of fraction."""
    halves = np.empty(len(out), np.uint16)
    read_base64(packed, halves)
    for place in range(len(out)):
        bits = np.int64(halves[place])
        exponent, fraction = bits >> 10 & 31, bits & 1023
        require(exponent < 31, "its choice model holds something that is not a number.")
        size = ((fraction + 1024) << exponent if exponent else 2 * fraction) / (1 << 25)
        out[place] = -size if bits >> 15 else size
