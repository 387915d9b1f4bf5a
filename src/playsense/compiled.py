"""The marks that compile a function, and the random stream."""

import dataclasses
import logging
import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

from playsense.compiler import add_subroutine, entry_point
from playsense.errors import check_seed

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Stream: TypeAlias = NDArray[np.uint64]
Record: TypeAlias = Any  # one element of a structured array; fields are attributes once compiled
Records: TypeAlias = Any

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile a function that allocates arrays. It is cached on disk and releases the GIL."""
    return cast(_Function, entry_point(function, allocates=True, inline=False, nogil=True))


def kernel(function: _Function) -> _Function:
    """Like `compiled`, and faster, for a function that neither allocates nor returns an array.

    It counts no references and is inlined, so a small function over arrays costs nothing.
    """
    return cast(_Function, entry_point(function, allocates=False, inline=True, nogil=True))


def brief(function: _Function) -> _Function:
    """A kernel that keeps the GIL, because letting go would take as long as its work."""
    return cast(_Function, entry_point(function, allocates=False, inline=True, nogil=False))


def inlined(function: _Function) -> _Function:
    """Mark a helper of kernels. Called from Python it is plain Python.

    It must not return an array to a `compiled` caller, which would free that once too often.
    """
    add_subroutine(function, allocates=False, inline=True)
    return function


def outlined(function: _Function) -> _Function:
    """Like `inlined`, for a helper whose callers should share one copy unless it is small."""
    add_subroutine(function, allocates=False, inline=False)
    return function


def shared(function: _Function) -> _Function:
    """Like `outlined`, for a large helper of several entry points. It is compiled only once."""
    add_subroutine(function, allocates=False, inline=False, shared=True)
    return function


def as_records(parameters: Any) -> Records:
    """Return a dataclass of numbers as an array of one record, which compiled code can read."""
    layout = [(field.name, float) for field in dataclasses.fields(parameters)]
    return np.array([tuple(vars(parameters).values())], layout)


def record_view(layout: np.dtype[Any]) -> Callable[[Any], Record]:
    """Make a function, for compiled code only, that returns the record at the start of an array.

    It is `array.view(layout)[0]`, which is slow to compile, without the check of the size.
    """
    record = numba.from_dtype(layout)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.bitcast(array.data, context.get_value_type(record))

    return intrinsic(lambda typing, array: (record(array), build))  # type: ignore[no-any-return]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause on first use, once for each package."""

    def __init__(self) -> None:
        self.announced: set[str] = set()

    def on_start(self, started: Any) -> None:
        root, _, inside = (started.data["dispatcher"].py_func.__module__ or "").partition(".")
        package = inside.partition(".")[0]
        if root == "playsense" and package not in {"compiled", *self.announced}:
            self.announced.add(package)
            logging.getLogger("playsense").warning(
                "Compiling playsense.%s to machine code; later runs load it from a cache.", package
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def new_stream(seed: int | None, *branch: int) -> Stream:
    """Start a SplitMix64 stream. Each `branch` of one seed is an independent stream."""
    state = np.random.SeedSequence(check_seed(seed), spawn_key=branch).generate_state(1, np.uint64)
    return cast(Stream, state)


@kernel
def random_bits(stream: Stream) -> np.uint64:
    """Draw 64 bits."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits: np.uint64 = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def random_below(stream: Stream, limit: int) -> int:
    """Draw a whole number from 0 to `limit` − 1, for a limit under 2³²."""
    scaled = (random_bits(stream) >> np.uint64(32)) * np.uint64(limit)
    return np.int64(scaled >> np.uint64(32))  # type: ignore[return-value]


@kernel
def random_uniform(stream: Stream) -> float:
    """Draw from [0, 1)."""
    return float(random_bits(stream) >> np.uint64(11)) * 2.0**-53


@kernel
def random_normal(stream: Stream) -> float:
    """Draw from the standard normal distribution (Box-Muller)."""
    radius = math.sqrt(-2.0 * math.log(1.0 - random_uniform(stream)))
    return radius * math.cos(2.0 * math.pi * random_uniform(stream))


@kernel
def random_gamma(stream: Stream, shape: float) -> float:
    """Draw from the gamma distribution of scale 1 (Marsaglia and Tsang)."""
    boost = 1.0
    if shape < 1.0:
        boost = (1.0 - random_uniform(stream)) ** (1.0 / shape)
        shape += 1.0
    offset = shape - 1.0 / 3.0
    while True:
        normal = random_normal(stream)
        cube = (1.0 + normal / math.sqrt(9.0 * offset)) ** 3
        if cube > 0.0:
            bound = 0.5 * normal**2 + offset * (1.0 - cube + math.log(cube))
            if math.log(1.0 - random_uniform(stream)) < bound:
                return boost * offset * cube


@kernel
def random_index(stream: Stream, weights: Floats) -> int:
    """Draw an index in proportion to `weights`, of which at least one must be positive."""
    total = 0.0
    for weight in weights:
        total += weight
    remaining = random_uniform(stream) * total
    drawn = 0
    for index in range(len(weights)):
        if weights[index] > 0.0:
            drawn = index
            remaining -= weights[index]
            if remaining < 0.0:
                break
    return drawn
