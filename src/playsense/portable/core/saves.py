"""The parts of Python's saved JSON that every class has: its stamp, base 64 and hexadecimal."""

import numpy as np

from playsense.compiled import Record
from playsense.portable.core.reading import number_value, optional_field, same
from playsense.portable.core.refusals import Value, require, say, text_of
from playsense.portable.core.writing import entry, number_entry, open_map, put, put_text
from playsense.portable.encoding import MAP, NUMBER, TEXT
from playsense.portable.numba_internals import bytes_of, external

_BASE_64 = np.frombuffer(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "u1")
_SEXTETS = np.array([bytes(_BASE_64).find(letter) for letter in range(256)], np.int8)
_HEX = np.frombuffer(b"0123456789abcdef", "u1")
_PAD = ord("=")

_forget_message = external("playsense_forget_message", "v")


def open_save(form: Value, version: int) -> None:
    """Begin the map of a save. `form` is such as "playsense.taste"."""
    open_map()
    entry("format", form)
    number_entry("version", version)


def check_stamp(saved: Value, form: Value, version: int) -> None:
    """Refuse another format or version. Whatever goes wrong after this is called damage."""
    _forget_message()
    known = saved.kind == MAP and same(optional_field(saved, "format"), form)
    require(known, "This is not a saved {}.", form)
    found = optional_field(saved, "version")
    if not (found.kind == NUMBER and found.number == version):
        say("This save has format version {!r}, and this build reads ", found)
        say("version {}. ", number_value(version))
        require(found.number > version, "Open it in Python and save it again.")
        require(False, "Build again with a newer playsense.")
    say("The saved {} cannot be used: ", form)


def base64_entry(name: Value, array: Record) -> None:
    """Write the bytes of a contiguous array."""
    data = bytes_of(array)
    text = np.empty((len(data) + 2) // 3 * 4, np.uint8)
    for place in range(len(text)):
        byte, shift = 6 * place // 8, 10 - 6 * place % 8
        text[place] = _PAD
        if byte < len(data):
            pair = int(data[byte]) << 8 | (int(data[byte + 1]) if byte + 1 < len(data) else 0)
            text[place] = _BASE_64[pair >> shift & 63]
    put(name)
    put_text(text)


def base64_size(value: Value) -> int:
    """Count the bytes that a text of base 64 stands for."""
    text = text_of(value)
    require(value.kind == TEXT and len(text) % 4 == 0, "an array in it is not base 64.")
    padding = int(text[-1] == _PAD) + int(text[-2] == _PAD) if len(text) else 0
    return len(text) // 4 * 3 - padding


def read_base64(value: Value, array: Record) -> None:
    """Fill a contiguous array, which must be just the right size."""
    _decode(value, bytes_of(array))


def _decode(value: Value, data: Record) -> None:
    require(base64_size(value) == len(data), "an array in it has the wrong size.")
    text = text_of(value)
    for place in range(len(data)):
        letter, shift = 8 * place // 6, 4 - 8 * place % 6
        high, low = int(_SEXTETS[text[letter]]), int(_SEXTETS[text[letter + 1]])
        require(high >= 0 and low >= 0, "an array in it is not base 64.")
        data[place] = (high << 6 | low) >> shift & 255


def hex_entry(name: Value, bits: Record) -> None:
    """Write a number that is given as its bits, the lowest first."""
    text, start = np.empty((len(bits) + 3) // 4, np.uint8), (len(bits) - 1) // 4
    for place in range(len(text)):
        digit = 0
        for bit in range(4 * place, min(4 * place + 4, len(bits))):
            digit |= int(bits[bit] != 0) << bit % 4
        text[len(text) - 1 - place] = _HEX[digit]
        start = len(text) - 1 - place if digit else start
    put(name)
    put_text(text[start:])


def read_hex(value: Value, bits: Record) -> None:
    """Fill an array with a number's bits, the lowest first."""
    text = text_of(value)
    require(0 < len(text) <= (len(bits) + 3) // 4, "a hexadecimal number in it is damaged.")
    for bit in range(len(bits)):
        letter, digit = text[-1 - bit // 4] if bit // 4 < len(text) else _HEX[0], 0
        while digit < 16 and _HEX[digit] != letter:
            digit += 1
        require(digit < 16, "a hexadecimal number in it is damaged.")
        bits[bit] = digit >> bit % 4 & 1
