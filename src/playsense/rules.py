"""The protocol between games and the search. Every game, of whatever kind, is offered as this."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from numba import types

from playsense.compiled import Floats, Ints, Stream, inlined, kernel
from playsense.errors import InputError

State: TypeAlias = Any  # a flat int64 array if the rules are compiled; otherwise anything

# Who is to move, besides players 0 and 1.
OVER = -1
CHANCE = 2

NO_GUESS = -1
LONGEST_GAME = 10_000

# What `measure` adds up, in a game with a running score.
TRADE, TRADE_SQUARED, LIVELINESS = range(3)
MEASURES = 3


@kernel
def no_shortcut(state: State, stream: Stream, sensible: int) -> float:
    return math.nan


class Calls(NamedTuple):
    """All that the search ever does with a position."""

    begin: Callable[[State, State, int], None]
    """(state, root, guess): make `state` the root, with guess number `guess` at what is hidden."""
    legal: Callable[[State, Ints], int]
    """(state, out): write the moves, or the outcomes of chance, and return how many."""
    sensible: Callable[[State, Ints], int]
    """Like `legal`, but it may leave out moves that no playout should make."""
    apply: Callable[[State, int], int]
    """(state, move): play it in place, and return who is next."""
    score: Callable[[State], float]
    """(state): the outcome for player 0; an estimate of it if a playout was cut short."""
    chances: Callable[[State, Floats], None]
    """(state, out): write the weight of each outcome of chance."""
    measure: Callable[[State, Floats], None]
    """(state, totals): add this playout's measures to the totals of the move that began it."""
    shortcut: Callable[[State, Stream, int], float] = no_shortcut
    """(state, stream, sensible): the score of the search's playout, found in one call; or NaN."""


_STATE, _INT, _FLOATS = types.int64[::1], types.int64, types.float64[::1]
SIGNATURES = Calls(
    begin=types.none(_STATE, _STATE, _INT),
    legal=_INT(_STATE, _STATE),
    sensible=_INT(_STATE, _STATE),
    apply=_INT(_STATE, _INT),
    score=types.float64(_STATE),
    chances=types.none(_STATE, _FLOATS),
    measure=types.none(_STATE, _FLOATS),
    shortcut=types.float64(_STATE, types.uint64[::1], _INT),
)


@dataclass(eq=False)
class Rules:
    calls: Calls
    compiled: bool
    max_moves: int
    """The most moves that any position has."""
    horizon: int = LONGEST_GAME
    """The random moves after which a playout stops and is scored as it stands."""


@inlined
def count_moves(count: int, out: Ints) -> int:
    """Check what `legal` or `sensible` returned, before it is used as an index."""
    if not 0 < count <= len(out):
        raise InputError(
            "The rules gave no moves, or more than max_moves, in a game that is not over. "
            "`playsense check` finds the position."
        )
    return count
