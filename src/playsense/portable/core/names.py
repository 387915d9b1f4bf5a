"""Numbers a list of distinct names, by a hash table."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Record
from playsense.portable.core.reading import item, same
from playsense.portable.core.refusals import Value, text_of
from playsense.portable.core.writing import close, open_list, put, taken

UNKNOWN = -1


class Names(NamedTuple):
    listed: Value
    slots: Record
    """Each is a place in the list plus 1, or 0."""


def names_of(listed: Value) -> Names:
    """Index a list, which must last as long as the index. Of two equal items the first is found."""
    names = Names(listed, np.zeros(2 * int(listed.number) + 1, np.int32))
    for place in range(name_count(names)):
        slot = _slot(names, item(listed, place))
        names.slots[slot] = names.slots[slot] or place + 1
    return names


def distinct(listed: Value) -> Names:
    """Copy a list without its repeats, and index it."""
    first = names_of(listed)
    open_list()
    for place in range(name_count(first)):
        if number_of(first, item(listed, place)) == place:
            put(item(listed, place))
    close()
    return names_of(taken())


def name_count(names: Names) -> int:
    return int(names.listed.number)


def name_of(names: Names, number: int) -> Value:
    return item(names.listed, number)


def number_of(names: Names, name: Value) -> int:
    """Return a name's place, or UNKNOWN."""
    return int(names.slots[_slot(names, name)] - 1)


def _slot(names: Names, name: Value) -> int:
    hashed, text = int(name.number * 1021.0 % 1e9) if abs(name.number) < 1e18 else 0, text_of(name)
    for place in range(len(text)):
        hashed = (hashed ^ text[place]) * 16777619 & 0xFFFFFFFF  # FNV-1a
    slot = hashed % len(names.slots)
    while names.slots[slot] and not same(name_of(names, names.slots[slot] - 1), name):
        slot = (slot + 1) % len(names.slots)
    return slot
