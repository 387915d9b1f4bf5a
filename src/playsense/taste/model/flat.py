"""Typed views into one array of bytes.

The array begins with a header record, which says where each block of rows starts and how wide its
rows are, so a function needs only the header to reach everything.
"""

from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike


def block_view(
    header: np.dtype[Any], block: int, item: DTypeLike, *, by_row: bool, ndim: int = 1
) -> Any:
    """Make a function of the header, and of a row if `by_row`, that returns that row of a block.

    The header's `starts[block]` is in bytes and its `widths[block]` in items. With an `ndim` of 2,
    a row is a square matrix of that width.
    """
    array = numba.types.Array(numba.from_dtype(np.dtype(item)), ndim, "C")
    size = np.dtype(item).itemsize

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def number(field: str) -> Any:
            offset = header.fields[field][1] + 8 * block  # type: ignore[index]
            kind = context.get_value_type(numba.int64)
            return builder.load(cgutils.get_record_member(builder, arguments[0], offset, kind))

        start, width = number("starts"), number("widths")
        strides = [width.type(size)]
        for _ in range(ndim):
            strides.insert(0, builder.mul(strides[0], width))
        if by_row:
            row = context.cast(builder, arguments[1], signature.args[1], numba.int64)
            start = builder.add(start, builder.mul(row, strides[0]))
        data = builder.gep(builder.bitcast(arguments[0], cgutils.voidptr_t), [start])
        view = context.make_array(array)(context, builder)
        data = builder.bitcast(data, view.data.type)
        shape = [width] * ndim
        context.populate_array(
            view, data=data, shape=shape, strides=strides[1:], itemsize=size, meminfo=None
        )
        return view._getvalue()

    if by_row:
        return intrinsic(lambda typing, state, row: (array(state, row), build))
    return intrinsic(lambda typing, state: (array(state), build))
