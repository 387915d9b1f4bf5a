"""Array operations that the portable build cannot take from NumPy.

In Python each is NumPy's own, which needs no first compile. Compiled code runs the loops above it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from playsense.compiled import Ints

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled_as(counterpart: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Let compiled code call `counterpart` in place of the decorated function."""

    def register(function: _Function) -> _Function:
        overload(function, strict=False)(lambda *types: counterpart)
        return function

    return register


def _shell_order(keys: NDArray[Any]) -> Ints:
    order, gap = np.arange(len(keys)), len(keys)
    while gap > 1:
        gap = (gap + 1) // 3
        for start in range(gap, len(keys)):
            index, place = order[start], start
            while place >= gap and keys[order[place - gap]] > keys[index]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = index
    return order


@compiled_as(_shell_order)
def sorting_order(keys: NDArray[Any]) -> Ints:
    return keys.argsort()
