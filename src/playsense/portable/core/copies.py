"""Copies by a loop, which is far less code than NumPy's assignment to a slice."""

import numpy as np

from playsense.compiled import Records
from playsense.portable.numba_internals import bytes_of


def copy_into(target: Records, source: Records) -> None:
    """Copy all of `source` to the start of `target`."""
    for place in range(len(source)):
        target[place] = source[place]


def duplicate(array: Records) -> Records:
    copy = np.empty(len(array), array.dtype)
    copy_into(bytes_of(copy), bytes_of(array))
    return copy
