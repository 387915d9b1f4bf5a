"""`playsense.compiled.new_stream` without NumPy: its `SeedSequence`, which is O'Neill's mixer."""

import numpy as np

from playsense.compiled import Ints, Stream
from playsense.portable.core.reading import whole
from playsense.portable.core.refusals import Value

_WORD, _POOL = 0xFFFFFFFF, 4


def read_seed(value: Value) -> int:
    """A wrapper draws a seed if the game gives none."""
    return whole(value, "The seed")


def new_stream(seed: int, first: int = -1, second: int = -1) -> Stream:
    """Start the stream of a seed, or that of one or two branches of it."""
    words, count = np.zeros(_POOL + 4, np.int64), _POOL
    words[0], words[1] = seed & _WORD, seed >> 32
    for branch in (int(first), int(second)):
        if branch >= 0:
            words[count], words[count + 1] = branch & _WORD, branch >> 32
            count += 2 if branch >> 32 else 1
    key = np.empty(1, np.int64)
    key[0] = 0x43B0D7E5
    for place in range(_POOL):
        words[place] = _hashed(words[place], key, 0x931E8875)
    for source in range(count):
        for place in range(_POOL):
            if place != source:
                mixed = 0xCA01F9DD * words[place] - 0x4973F715 * _hashed(
                    words[source], key, 0x931E8875
                )
                words[place] = (mixed & _WORD) ^ (mixed & _WORD) >> 16
    key[0], stream = 0x8B51F9DD, np.empty(1, np.uint64)
    low = _hashed(words[0], key, 0x58F38DED)
    stream[0] = low | _hashed(words[1], key, 0x58F38DED) << 32
    return stream


def _hashed(word: int, key: Ints, multiplier: int) -> int:
    word ^= key[0]
    key[0] = key[0] * multiplier & _WORD
    word = word * key[0] & _WORD
    return int(word ^ word >> 16)
