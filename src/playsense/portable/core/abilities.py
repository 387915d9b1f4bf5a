"""A player's ability as records, and as the rows of a save."""

import dataclasses

import numpy as np

from playsense.compiled import Records
from playsense.portable.core.reading import item, length, read_numbers
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.writing import close, open_list, put_numbers
from playsense.portable.numba_internals import floats_of
from playsense.skill.ability import Component
from playsense.skill.ability_saving import LARGEST, is_sound

COMPONENT = np.dtype([(field.name, "f8") for field in dataclasses.fields(Component)])


def read_ability(rows: Value, components: Records) -> None:
    """Fill as many components as the save must have."""
    require(length(rows, "ability") == len(components), "its ability has the wrong size.")
    for place in range(len(components)):
        row = floats_of(components[place : place + 1])
        read_numbers(item(rows, place), "ability", row, LARGEST)
    require(is_sound(components), "its ability is not a probability distribution.")


def put_ability(components: Records) -> None:
    open_list()
    for place in range(len(components)):
        put_numbers(floats_of(components[place : place + 1]))
    close()
