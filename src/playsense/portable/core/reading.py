"""Reads arguments and saves. Each reader refuses a value of another kind, by the name `what`."""

import math

import numpy as np

from playsense.compiled import Floats, Record
from playsense.portable.core.refusals import Value, refuse, require, say, text_of
from playsense.portable.encoding import FLAG, LIST, MAP, NULL, NUMBER, TEXT, Constant
from playsense.portable.numba_internals import bytes_at, external, value_in

NOTHING = Constant(None)
LARGEST = 2.0**53 - 1  # the last whole number that every JSON reader keeps

_is_a = external("playsense_is_a", "ipp")
_share = external("playsense_share", "ppi")
number_value = external("playsense_number_value", "pd")
"""A number for a message. Two may be in use at once."""


def given(value: Value) -> bool:
    return bool(value.kind != NULL)


def number(value: Value, what: Value, low: float = -LARGEST, high: float = LARGEST) -> float:
    if not (value.kind == NUMBER and low <= value.number <= high):
        _refuse_number(value, what, "a number", low, high)
    return float(value.number)


def number_or(value: Value, default: float, what: Value, low: float, high: float) -> float:
    return number(value, what, low, high) if given(value) else default


def whole(value: Value, what: Value, low: float = 0.0, high: float = LARGEST) -> int:
    in_range = value.kind == NUMBER and low <= value.number <= high
    if not (in_range and value.number == math.floor(value.number)):
        _refuse_number(value, what, "a whole number", float(low), float(high))
    return int(value.number)


def _refuse_number(value: Value, what: Value, sort: Value, low: float, high: float) -> None:
    say("{} must be {}", what, sort)
    if low > -LARGEST:
        say(" from {}", number_value(low))
    if high < LARGEST:
        say(" up to {}", number_value(high))
    refuse(", not {!r}.", value)


def flag(value: Value, what: Value) -> bool:
    """One that was left out is false."""
    require(value.kind <= FLAG, "{} must be true or false, not {!r}.", what, value)
    return bool(value.number != 0)


def length(value: Value, what: Value) -> int:
    """Count a list's items."""
    require(value.kind == LIST, "{} must be a list, not {!r}.", what, value)
    return int(value.number)


def entry_count(value: Value, what: Value) -> int:
    require(value.kind == MAP, "{} must be names with values, not {!r}.", what, value)
    return int(value.number)


def item(value: Value, place: int) -> Value:
    """Return a list's item. In a map, keys are at the even places and their values follow them."""
    count = int(value.number) * (2 if value.kind == MAP else 1 if value.kind == LIST else 0)
    require(0 <= place < count, "a list is missing or too short.")
    offset = value_in(bytes_at(value, value.size - 4 * (count - place), 4)).kind
    return value_in(bytes_at(value, offset, 0))


def key_at(value: Value, place: int) -> Value:
    return item(value, 2 * place)


def value_at(value: Value, place: int) -> Value:
    return item(value, 2 * place + 1)


def field(value: Value, name: Value) -> Value:
    """Return what a map must have under a name."""
    place = _place_of(value, name)
    require(place >= 0, "it lacks {!r}.", name)
    return value_at(value, place)


def optional_field(value: Value, name: Value) -> Value:
    place = _place_of(value, name)
    return value_at(value, place) if place >= 0 else NOTHING


def _place_of(value: Value, name: Value) -> int:
    require(value.kind == MAP, "there is {!r} where {!r} should be found.", value, name)
    for place in range(int(value.number)):
        if same(key_at(value, place), name):
            return place
    return -1


def number_field(value: Value, name: Value, low: float = -LARGEST, high: float = LARGEST) -> float:
    return number(field(value, name), name, float(low), float(high))


def whole_field(value: Value, name: Value, low: float = 0.0, high: float = LARGEST) -> int:
    return whole(field(value, name), name, float(low), float(high))


def flag_field(value: Value, name: Value) -> bool:
    return flag(field(value, name), name)


def numbers(value: Value, what: Value, limit: float = LARGEST) -> Floats:
    """Read a list of numbers, none of them further from 0 than `limit`."""
    read = np.empty(length(value, what))
    read_numbers(value, what, read, limit)
    return read


def read_numbers(value: Value, what: Value, out: Floats, limit: float = LARGEST) -> None:
    """Like `numbers`, for a list that must be just as long as `out`."""
    require(length(value, what) == len(out), "{} has too many numbers, or too few.", what)
    for place in range(len(out)):
        out[place] = number(item(value, place), what, -limit, limit)


def same(one: Value, other: Value) -> bool:
    """Compare two texts, or two numbers."""
    if one.kind != other.kind or one.number != other.number or one.kind > TEXT:
        return False
    ours, theirs = text_of(one), text_of(other)
    for place in range(len(ours)):  # noqa: SIM110
        if ours[place] != theirs[place]:
            return False
    return True


def shared(value: Value, name: Value, keep: bool = True) -> Record:
    """Return the address of another object's state, for `state_at`.

    With `keep`, that object lives as long as the state that this call returns, which may then
    point into it. It must be of a class whose state never changes.
    """
    require(_is_a(value, name), "A {} is needed here, not {!r}.", name, value)
    return _share(value, keep)


def read_target(value: Value, default: float) -> float:
    target = value.number if value.kind == NUMBER else -1.0 if given(value) else default
    require(0 < target < 1, "The target win rate must lie between 0 and 1, not {!r}.", value)
    return float(target)


def read_result(value: Value) -> float:
    """True and false count as 1 and 0, as they do in Python."""
    sound = value.kind in (FLAG, NUMBER) and 0 <= value.number <= 1
    require(sound, "A result is from 0 (the player lost) to 1 (won), not {!r}.", value)
    return float(value.number)


def read_days(value: Value) -> float:
    return number(value, "The days away", 0.0, 1e6)
