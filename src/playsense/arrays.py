"""Array operations that the portable build cannot take from NumPy.

In Python each is NumPy's own, which needs no first compile. The build has the loops above it.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Ints

Table: TypeAlias = NDArray[np.floating]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Number = TypeVar("_Number", bound=np.number)


def compiled_as(counterpart: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Make the portable build compile `counterpart` in place of the decorated function."""

    def register(function: _Function) -> _Function:
        function.counterpart = counterpart  # type: ignore[attr-defined]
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


def _appended_by_loop(numbers: Ints, last: int) -> Ints:
    longer = np.full(len(numbers) + 1, last, np.int64)
    for place in range(len(numbers)):
        longer[place] = numbers[place]
    return longer


@compiled_as(_appended_by_loop)
def appended(numbers: Ints, last: int) -> Ints:
    return np.append(numbers, last)


def _picked_by_loop(values: NDArray[_Number], places: Ints) -> NDArray[_Number]:
    some = np.empty(len(places), values.dtype)
    for index in range(len(places)):
        some[index] = values[places[index]]
    return some


@compiled_as(_picked_by_loop)
def picked(values: NDArray[_Number], places: Ints) -> NDArray[_Number]:
    return values[places]


def _product_by_loops(left: Table, right: Table) -> Table:
    table = np.zeros((len(left), right.shape[1]), right.dtype)
    for row in range(len(left)):
        for inner in range(len(right)):
            for column in range(right.shape[1]):
                table[row, column] += left[row, inner] * right[inner, column]
    return table


@compiled_as(_product_by_loops)
def product(left: Table, right: Table) -> Table:
    return left @ right


def _over_groups_by_loops(values: Table, counts: Ints, greatest: bool) -> Table:
    answer, start = values.copy(), 0
    table = answer.reshape(len(values), values.size // len(values))
    for count in counts:
        for column in range(table.shape[1]):
            total = table[start, column]
            for row in range(start + 1, start + count):
                total = max(total, table[row, column]) if greatest else total + table[row, column]
            for row in range(start, start + count):
                table[row, column] = total
        start += count
    return answer


@compiled_as(_over_groups_by_loops)
def over_groups(values: Table, counts: Ints, greatest: bool) -> Table:
    """Give each row the sum, or the greatest, of its group. `counts` are the groups' lengths."""
    operation = np.maximum if greatest else np.add
    return np.repeat(operation.reduceat(values, counts.cumsum() - counts), counts, axis=0)
