"""The one form in which arguments, answers and saves cross between a wrapper and compiled code.

A value is a tree like JSON's, in one piece of memory. It begins with a `HEADER`. Text follows its
header as UTF-8 with a closing 0. The items of a list, or the keys and values of a map, follow
theirs, and after them comes each one's offset. Every value's size is a multiple of 8.
"""

import struct
from typing import Any

import numpy as np

NULL, FLAG, NUMBER, TEXT, LIST, MAP, OBJECT = range(7)

# `number` is a flag's 0 or 1, or the count of a text's bytes, a list's items or a map's entries.
HEADER = np.dtype([("kind", "<i4"), ("size", "<i4"), ("number", "<f8")])
HEADER_SIZE = HEADER.itemsize


class Constant:
    """JSON that is built in. Compiled code that names one gets it as a value."""

    def __init__(self, plain: Any) -> None:
        self.data = encoded(plain)


def encoded(plain: Any) -> bytes:
    if plain is None or isinstance(plain, bool | int | float):
        kind = NULL if plain is None else FLAG if isinstance(plain, bool) else NUMBER
        return _with_header(kind, plain or 0, b"")
    if isinstance(plain, str):
        return _with_header(TEXT, len(plain.encode()), plain.encode() + b"\0")
    is_map = isinstance(plain, dict)
    parts = list(map(encoded, [it for pair in plain.items() for it in pair] if is_map else plain))
    offsets = np.cumsum([HEADER_SIZE, *map(len, parts)], dtype="<i4")[:-1]
    return _with_header(MAP if is_map else LIST, len(plain), b"".join(parts) + _ended(offsets))


def _ended(offsets: Any) -> bytes:
    """The offsets end the value, so any padding comes before them."""
    return bytes(-offsets.nbytes % 8) + bytes(offsets.tobytes())


def _with_header(kind: int, number: float, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<iid", kind, HEADER_SIZE + len(body), number) + body
