"""Ends a call with a message, which each wrapper raises as its language's error."""

import math

import numpy as np

from playsense.compiled import Record
from playsense.errors import InputError
from playsense.portable.encoding import FLAG, HEADER_SIZE, LIST, MAP, NULL, NUMBER, TEXT
from playsense.portable.numba_internals import bytes_at, external, value_in

Value = Record
"""See encoding.py. Text in quotes is one too, once it is passed to a function."""

_LONGEST_TEXT = 100  # bytes, of a user's text in a message
_OPEN, _CLOSE, _ZERO = b"{}0"

_say = external("playsense_say", "vpi")


def require(holds: object, message: Value, first: Value = "", second: Value = "") -> None:
    """Refuse the call unless this holds. In the message, `{}` or `{!r}` stands for each value."""
    if not holds:
        refuse(message, first, second)


def refuse(message: Value, first: Value = "", second: Value = "") -> None:
    say(message, first, second)
    raise InputError("")


def say(message: Value, first: Value = "", second: Value = "") -> None:
    """Add to the message that this call gives if it fails."""
    text, start = text_of(message), 0
    for place in range(len(text)):
        if text[place] == _OPEN:
            _say(value_in(text[start:]), place - start)
            start = place
        elif text[place] == _CLOSE:
            _describe(first, place > start + 1)
            first, start = second, place + 1
    _say(value_in(text[start:]), len(text) - start)


def text_of(value: Value) -> Record:
    """Return a text's bytes. Any other value has none."""
    return bytes_at(value, HEADER_SIZE, int(value.number) if value.kind == TEXT else 0)


def _describe(value: Value, quoted: bool) -> None:
    if value.kind == TEXT:
        _words("'", quoted)
        _words(value)
        _words("'", quoted)
    elif value.kind == NUMBER:
        _number(value.number)
    _words("true", value.kind == FLAG and value.number != 0)
    _words("false", value.kind == FLAG and value.number == 0)
    _words("nothing", value.kind == NULL)
    _words("a list", value.kind == LIST)
    _words("an object", value.kind >= MAP)


def _words(value: Value, wanted: bool = True) -> None:
    text = text_of(value)
    end = min(len(text), _LONGEST_TEXT)
    while 0 < end < len(text) and text[end] & 0xC0 == 0x80:  # not in the middle of a letter
        end -= 1
    _say(value_in(text), end * wanted)


def _number(number: float) -> None:
    """Six decimals are enough for a message, and a C library's printing would be 15 kB."""
    _words("-", number < 0)
    if not abs(number) < 1e18:
        _words("NaN", math.isnan(number))
        _words("a huge number", not math.isnan(number))
        return
    whole = int(abs(number) + 5e-7)
    millionths, places = int((abs(number) - whole) * 1e6 + 0.5), 6
    _digits(whole, 1)
    while millionths > 0 and millionths % 10 == 0:
        millionths, places = millionths // 10, places - 1
    if millionths > 0:
        _words(".")
        _digits(millionths, places)


def _digits(whole: int, least: int) -> None:
    digits, start = np.empty(20, np.uint8), 20
    while whole > 0 or start > 20 - least:
        start -= 1
        digits[start], whole = _ZERO + whole % 10, whole // 10
    _say(value_in(digits[start:]), 20 - start)
