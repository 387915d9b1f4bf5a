"""A turn's traits as short text, since every reviewed turn of every stored match holds them."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playsense.arrays import Table
from playsense.errors import InputError

STEP = 1 / 32
"""Traits are kept to the nearest multiple of this, from −4 to 4: a byte each."""
MOST_TRAITS = 512
_NOT_TRAITS = f"Traits are a row of 1 to {MOST_TRAITS} numbers for each move."


def trait_steps(table: Table) -> NDArray[np.int8]:
    """Return the traits in units of `STEP`."""
    if not (0 < table.shape[1] <= MOST_TRAITS and np.isfinite(table).all()):
        raise InputError(_NOT_TRAITS)
    steps: Table = np.minimum(np.maximum(np.rint(table / STEP), -127), 127)
    return steps.astype(np.int8)


def pack_traits(traits: ArrayLike | None, moves: int) -> str | None:
    """`traits` has a row for each move."""
    if traits is None:
        return None
    table = np.asarray(traits)
    if table.ndim != 2 or len(table) != moves:
        raise InputError(_NOT_TRAITS)
    steps = trait_steps(table).T  # a column compresses well
    return base64.b64encode(zlib.compress(steps.tobytes(), 3)).decode()


def unpack_traits(packed: str, moves: int) -> NDArray[np.int8]:
    """Return a row for each move, in units of `STEP`."""
    unpacker = zlib.decompressobj()
    try:
        steps = unpacker.decompress(base64.b64decode(packed), moves * MOST_TRAITS + 1)
    except (ValueError, zlib.error) as error:
        raise InputError("A turn's traits are damaged.") from error
    if not (unpacker.eof and 0 < len(steps) <= moves * MOST_TRAITS) or len(steps) % moves:
        raise InputError("A turn's traits do not have a row for each move.")
    return np.frombuffer(steps, np.int8).reshape(-1, moves).T
