"""Writes a call's answer, a value at a time. A map takes a key and a value in turn."""

from playsense.compiled import Floats, Ints, Record
from playsense.portable.core.copies import duplicate
from playsense.portable.core.refusals import Value, require
from playsense.portable.encoding import FLAG, LIST, MAP, NULL, NUMBER
from playsense.portable.numba_internals import bytes_at, external, value_in

_scalar = external("playsense_answer_scalar", "vid")
_text = external("playsense_answer_text", "vpi")
_copy = external("playsense_answer_value", "vp")
_open = external("playsense_answer_open", "vi")
_close = external("playsense_answer_close", "v")
_take = external("playsense_answer_take", "p")


def put(value: Value) -> None:
    _copy(value)


def put_null() -> None:
    _scalar(NULL, 0.0)


def put_flag(flag: object) -> None:
    _scalar(FLAG, 1.0 if flag else 0.0)


def put_number(number: float) -> None:
    _scalar(NUMBER, float(number))


def put_text(text: Record) -> None:
    """Write bytes of UTF-8."""
    _text(value_in(text), len(text))


def put_numbers(numbers: Floats | Ints) -> None:
    open_list()
    for place in range(len(numbers)):
        put_number(numbers[place])
    close()


def open_list() -> None:
    _open(LIST)


def open_map() -> None:
    _open(MAP)


def close() -> None:
    _close()


def entry(name: Value, value: Value) -> None:
    put(name)
    put(value)


def number_entry(name: Value, number: float) -> None:
    put(name)
    put_number(number)


def flag_entry(name: Value, flag: object) -> None:
    put(name)
    put_flag(flag)


def numbers_entry(name: Value, numbers: Floats | Ints) -> None:
    put(name)
    put_numbers(numbers)


def taken() -> Value:
    """Take back the value that was written last, to read it or to keep it in a state."""
    value = _take()
    require(value.size > 0, "Out of memory.")
    return value


def copied(value: Value) -> Value:
    """An argument lasts only as long as its call. A copy can be kept in a state."""
    return value_in(duplicate(bytes_at(value, 0, value.size)))
