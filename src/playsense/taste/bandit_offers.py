"""Chooses among arms that are given by name.

Looking up fifty names in Python would take several times as long as the choice, so compiled code
reads the tuple and the dict where they lie. It must therefore keep the GIL.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from playsense.compiled import Ints, Records, Stream, brief
from playsense.taste.bandit_rules import choose_arm

UNKNOWN = -1
OBJECT = numba.types.Object(object)  # which Numba passes as it is


@intrinsic  # type: ignore[untyped-decorator]
def _number_at(typing: Any, numbers: Any, names: Any, place: Any) -> Any:
    """`numbers[names[place]]` of a dict and a tuple, or UNKNOWN if that fails in any way."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python, (table, row, index) = context.get_python_api(builder), arguments

        def call(name: str, result: Any, *given: Any) -> Any:
            kind = ir.FunctionType(result, [value.type for value in given])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)

        name = call("PyTuple_GetItem", python.pyobj, row, index)
        found = call("PyDict_GetItemWithError", python.pyobj, table, name)
        number = cgutils.alloca_once_value(builder, index.type(UNKNOWN))
        with builder.if_else(cgutils.is_null(builder, found), likely=False) as (failed, known):
            with failed:
                python.err_clear()
            with known:
                builder.store(python.long_as_longlong(found), number)
        return builder.load(number)

    return numba.int64(OBJECT, OBJECT, numba.int64), build


@brief
def choose_named(
    names: Any,
    count: int,
    every: bool,
    numbers: Any,
    scratch: Ints,
    arms: Records,
    rule: int,
    epsilon: float,
    stream: Stream,
) -> int:
    """Return the number of the arm to pull, or UNKNOWN if there is no name or one has no number.

    With `every` the offer is all the arms, and no name is read.
    `scratch` holds two numbers for each arm, and its first half is zero between calls.
    """
    room = min(len(scratch) // 2, len(arms))  # they differ while another thread adds arms
    listed, offer, offered, number = scratch, scratch[len(scratch) // 2 :], 0, UNKNOWN
    for place in range(count):
        number = place if every else _number_at(numbers, names, place)
        if not 0 <= number < room:
            number = UNKNOWN
            break
        if not listed[number]:
            listed[number], offer[offered] = 1, number
            offered += 1
    for place in range(offered):
        listed[offer[place]] = 0
    if number == UNKNOWN:
        return UNKNOWN
    return choose_arm(arms, offer[:offered], rule, epsilon, stream)
