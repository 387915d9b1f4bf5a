"""What the model needs of Numba's private parts: quick-compiling subroutines, and typed views.

The views look into one array of bytes. It begins with a header record, which says where each block
of rows starts and how wide its rows are, so a function needs only the header to reach everything.
The version bound in pyproject.toml holds the private parts, and every test of `Taste` runs them.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils, codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin
from numpy.typing import DTypeLike

from playsense.compiled import Record

_Function = TypeVar("_Function", bound=Callable[..., Any])


def subroutine(function: _Function) -> _Function:
    """Let compiled code call a function that allocates nothing. From Python it is plain Python.

    Numba would optimise it and make machine code once for itself, and again for every function
    above it. This leaves both to the entry point, which halves the first compile.
    """

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _compile(function, tuple(map(numba.types.unliteral, arguments))).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = _compile(function, signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    infer_global(function, numba.types.Function(Typing))
    lower_builtin(function, numba.types.VarArg(numba.types.Any))(call)
    return function


class _UnfinishedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@functools.cache
def _compile(function: Callable[..., Any], arguments: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt, flags.error_model = False, "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _UnfinishedLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)


def header_view(header: np.dtype[Any]) -> Callable[[Any], Record]:
    """Make a function that returns the record at the start of an array of bytes."""
    record = numba.from_dtype(header)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.bitcast(memory.data, context.get_value_type(record))

    return intrinsic(lambda typing, memory: (record(memory), build))  # type: ignore[no-any-return]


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
