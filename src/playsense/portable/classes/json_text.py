"""JSON as text, for C and C#, which have no reader of their own. It holds no state."""

import math

import numpy as np

from playsense.compiled import Record
from playsense.portable.core.reading import item
from playsense.portable.core.refusals import Value, require, text_of
from playsense.portable.core.writing import (
    close,
    open_list,
    open_map,
    put_flag,
    put_null,
    put_number,
    put_text,
)
from playsense.portable.encoding import FLAG, LIST, MAP, NUMBER, TEXT
from playsense.portable.numba_internals import external, value_in

_MOST_DEPTH = 30
_QUOTE, _BACKSLASH, _COMMA, _COLON, _MINUS, _PLUS, _ZERO, _NINE = b'"\\,:-+09'
_OPEN_LIST, _CLOSE_LIST, _OPEN_MAP, _CLOSE_MAP, _E, _U, _SPACE = b"[]{}eu "
_ESCAPES, _ESCAPED = np.frombuffer(b'"\\/bfnrt', "u1"), np.frombuffer(b'"\\/\b\f\n\r\t', "u1")
_HEX = np.frombuffer(b"0123456789abcdef", "u1")
_LOWER_CASE = 32

_read_number = external("playsense_read_number", "dp")
_write_number = external("playsense_write_number", "ipd")


def read(text: Value) -> None:
    """Answer with the value that a text spells. Reading past its end fails the bounds check."""
    data, scratch = text_of(text), np.empty(int(text.number) + 16, np.uint8)
    closers, counts = np.zeros(_MOST_DEPTH + 1, np.int64), np.zeros(_MOST_DEPTH + 1, np.int64)
    at, depth = 3 if _spells(data, 0, "\ufeff") else 0, 0
    while depth or not counts[0]:
        at = _after_space(data, at)
        is_key = closers[depth] == _CLOSE_MAP and counts[depth] % 2 == 0
        if depth and data[at] == closers[depth]:
            close()
            at, depth = at + 1, depth - 1
            continue
        if counts[depth]:
            wanted = _COLON if closers[depth] == _CLOSE_MAP and not is_key else _COMMA
            require(data[at] == wanted, "")
            at = _after_space(data, at + 1)
        require(data[at] == _QUOTE or not is_key, "")
        counts[depth] += 1
        if data[at] in (_OPEN_LIST, _OPEN_MAP):
            open_list() if data[at] == _OPEN_LIST else open_map()
            closers[depth + 1], counts[depth + 1] = data[at] + 2, 0
            at, depth = at + 1, depth + 1
        else:
            at = _read_scalar(data, at, scratch)
    require(_after_space(data, at) == len(data), "")


def _after_space(data: Record, at: int) -> int:
    while at < len(data) and data[at] in (_SPACE, 9, 10, 13):
        at += 1
    return at


def _spells(data: Record, at: int, word: Value) -> bool:
    letters, place = text_of(word), 0
    while place < min(len(letters), len(data) - at) and data[at + place] == letters[place]:
        place += 1
    return place == len(letters)


def _read_scalar(data: Record, at: int, scratch: Record) -> int:
    if data[at] == _QUOTE:
        return _read_text(data, at + 1, scratch)
    if _spells(data, at, "null"):
        put_null()
        return at + 4
    true = _spells(data, at, "true")
    if true or _spells(data, at, "false"):
        put_flag(true)
        return at + 5 - true
    return _read_decimal(data, at, scratch)


def _read_decimal(data: Record, at: int, scratch: Record) -> int:
    """Move the point into the exponent, and let the C library round."""
    size, exponent = int(data[at] == _MINUS), 0
    scratch[0], at = _MINUS, at + size
    for is_fraction in range(2):
        end = _after_digits(data, at)
        require(is_fraction or end == at + 1 or data[at] != _ZERO, "")  # JSON has no 007
        for place in range(at, end):
            scratch[size], size = data[place], size + 1
        exponent, at = exponent - is_fraction * (end - at), end
        if is_fraction or not _spells(data, at, "."):
            break
        at += 1
    if at < len(data) and data[at] | _LOWER_CASE == _E:
        sign, written = -1 if data[at + 1] == _MINUS else 1, 0
        start = at + 1 + (data[at + 1] in (_MINUS, _PLUS))
        at = _after_digits(data, start)
        for place in range(start, at):
            written = min(10 * written + int(data[place]) - _ZERO, 10**9)
        exponent += sign * written
    scratch[size], scratch[size + 1], scratch[size + 12] = _E, _MINUS if exponent < 0 else _PLUS, 0
    for place in range(10):
        scratch[size + 11 - place] = _ZERO + abs(exponent) // 10**place % 10
    put_number(_read_number(value_in(scratch)))
    return at


def _after_digits(data: Record, start: int) -> int:
    at = start
    while at < len(data) and _ZERO <= data[at] <= _NINE:
        at += 1
    require(at > start, "")
    return at


def _read_text(data: Record, at: int, scratch: Record) -> int:
    size = 0
    while data[at] != _QUOTE:
        require(data[at] >= _SPACE, "")
        if data[at] != _BACKSLASH:
            scratch[size], size, at = data[at], size + 1, at + 1
        elif data[at + 1] != _U:
            scratch[size], size, at = _ESCAPED[_place_in(_ESCAPES, data[at + 1])], size + 1, at + 2
        else:
            letter, at = _code_unit(data, at), at + 6
            if 0xD800 <= letter < 0xDC00 and _spells(data, at, "\\u"):
                low, at = _code_unit(data, at), at + 6
                require(0xDC00 <= low < 0xE000, "")
                letter = 0x10000 + (letter - 0xD800 << 10) + low - 0xDC00
            size = _add_letter(scratch, size, 0xFFFD if 0xD800 <= letter < 0xE000 else letter)
    put_text(scratch[:size])
    return at + 1


def _place_in(letters: Record, letter: int) -> int:
    place = 0
    while letters[place] != letter:
        place += 1
    return place


def _code_unit(data: Record, at: int) -> int:
    unit = 0
    for place in range(at + 2, at + 6):
        require(data[place] >= _ZERO, "")
        unit = 16 * unit + _place_in(_HEX, data[place] | _LOWER_CASE)
    return unit


def _add_letter(out: Record, size: int, letter: int) -> int:
    """Add it as UTF-8."""
    more = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000)
    out[size] = letter >> 6 * more | (0xFF80 >> more & 0xFF if more else 0)
    for place in range(1, more + 1):
        out[size + place] = 0x80 | letter >> 6 * (more - place) & 0x3F
    return size + 1 + more


def write(value: Value) -> None:
    """Answer with a text that spells a value. As in JavaScript, an infinite number is null."""
    out, size = np.empty(6 * value.size, np.uint8), 0  # an escape is six bytes for one
    written, depth = np.zeros(_MOST_DEPTH + 3, np.int64), 0
    while depth or not size:
        parent = value
        for level in range(1, depth):
            parent = item(parent, written[level] - 1)
        is_map = depth > 0 and parent.kind == MAP
        if depth and written[depth] == int(parent.number) * (1 + is_map):
            out[size], size, depth = _CLOSE_MAP if is_map else _CLOSE_LIST, size + 1, depth - 1
            continue
        is_key = is_map and written[depth] % 2 == 0
        if written[depth]:
            out[size], size = _COLON if is_map and not is_key else _COMMA, size + 1
        child = item(parent, written[depth]) if depth else value
        written[depth] += 1
        if child.kind in (LIST, MAP):
            out[size], size = _OPEN_LIST if child.kind == LIST else _OPEN_MAP, size + 1
            written[depth + 1], depth = 0, depth + 1
        else:
            size = _write_scalar(out, size, child, is_key or child.kind == TEXT)
    put_text(out[:size])


def _write_scalar(out: Record, size: int, value: Value, quoted: bool) -> int:
    out[size], size = _QUOTE, size + quoted
    if value.kind == NUMBER and math.isfinite(value.number):
        size += _write_number(value_in(out[size:]), value.number)
    elif value.kind == TEXT:
        size = _write_text(out, size, value)
    elif value.kind != FLAG:
        size = _write_text(out, size, "null")
    else:
        size = _write_text(out, size, "true") if value.number else _write_text(out, size, "false")
    out[size] = _QUOTE
    return size + quoted


def _write_text(out: Record, size: int, value: Value) -> int:
    text = text_of(value)
    for place in range(len(text)):
        letter = text[place]
        if letter < _SPACE or letter in (_QUOTE, _BACKSLASH):
            out[size], out[size + 1], out[size + 2], out[size + 3] = _BACKSLASH, _U, _ZERO, _ZERO
            out[size + 4], out[size + 5], size = _HEX[letter >> 4], _HEX[letter & 15], size + 6
        else:
            out[size], size = letter, size + 1
    return size


CONSTRUCTORS = (read, write)
METHODS = ()
