"""The simulation loop, written once. It runs as machine code for compiled rules, and as it stands
for rules in Python. Its machine code holds none of a game's, so one cache entry serves every game.
"""

import functools
import math
from typing import Any, NamedTuple

from numba import types
from numba.experimental import structref

from playsense.compiled import (
    Floats,
    Ints,
    Records,
    Stream,
    compiled,
    inlined,
    outlined,
    random_below,
    random_index,
)
from playsense.errors import InputError
from playsense.rules import CHANCE, OVER, SIGNATURES, Calls, State, count_moves
from playsense.search.tree import PROVEN, UNEXPANDED, back_up, descend, expand, leave_root


class Workspace(NamedTuple):
    """One search's budget, and the arrays that it owns."""

    simulations: int
    seconds: float
    sensible_playouts: bool
    nodes: Records
    walk: Records
    stream: Stream  # for playouts
    moves: Ints
    weights: Floats
    totals: Floats  # the measures, a row for each of the root's moves


@outlined
def simulate(
    calls: Calls, space: Workspace, state: State, root: State, horizon: int, simulations: int
) -> int:
    """Run simulations on the tree as it stands. Return how many; fewer if all is proven."""
    nodes, walk = space.nodes, space.walk
    for done in range(simulations):
        place, move, guess = leave_root(nodes, walk)
        if move == PROVEN:
            return done
        calls.begin(state, root, guess)
        mover = OVER
        while move >= 0:
            mover = max(calls.apply(state, move), OVER)
            move = descend(nodes, walk, mover, True)
            if move == UNEXPANDED:
                count = _list_moves(calls, space, state, mover, False)
                expand(nodes, walk, space.moves[:count], space.weights)
                move = descend(nodes, walk, mover, False)
        score = 0.0 if move == PROVEN else _play_out(calls, space, state, mover, horizon)
        if not abs(score) < math.inf:  # or no move would compare as the best
            raise InputError("The rules gave a score that is not a number from -1 to 1.")
        calls.measure(state, space.totals[place])
        back_up(nodes, walk, score)
    return simulations


@inlined
def _play_out(calls: Calls, space: Workspace, state: State, mover: int, horizon: int) -> float:
    if mover >= 0:
        score = calls.shortcut(state, space.stream, 1 if space.sensible_playouts else 0)
        if not math.isnan(score):
            return score
    for _ in range(horizon):
        if mover < 0:
            break
        count = _list_moves(calls, space, state, mover, space.sensible_playouts and mover != CHANCE)
        if mover == CHANCE:
            index = random_index(space.stream, space.weights[:count])
        else:
            index = random_below(space.stream, count)
        mover = calls.apply(state, int(space.moves[index]))
    return float(calls.score(state))


@inlined
def _list_moves(calls: Calls, space: Workspace, state: State, mover: int, sensible: bool) -> int:
    count = calls.sensible(state, space.moves) if sensible else calls.legal(state, space.moves)
    count_moves(count, space.moves)
    if mover == CHANCE:
        calls.chances(state, space.weights[:count])
    return count


@structref.register
class _BoundType(types.StructRef):  # type: ignore[misc]
    pass


class _Bound(structref.StructRefProxy):  # type: ignore[misc]
    """Compiled rules as function pointers. Handing over dispatchers would cost 100 µs a call."""


structref.define_boxing(_BoundType, _Bound)
_POINTERS = tuple(map(types.FunctionType, SIGNATURES))
_BOUND = _BoundType(list(zip(Calls._fields, _POINTERS, strict=True)))


@compiled
def _pack(
    begin: Any,
    legal: Any,
    sensible: Any,
    apply: Any,
    score: Any,
    chances: Any,
    measure: Any,
    shortcut: Any,
) -> Any:
    bound = structref.new(_BOUND)
    bound.begin = begin
    bound.legal = legal
    bound.sensible = sensible
    bound.apply = apply
    bound.score = score
    bound.chances = chances
    bound.measure = measure
    bound.shortcut = shortcut
    return bound


@functools.cache  # which also keeps the functions alive beside their pointers
def bind(calls: Calls) -> Any:
    return _pack.compile(_POINTERS)(*calls)  # type: ignore[attr-defined]


@compiled
def simulate_bound(
    bound: Any, space: Workspace, state: State, root: State, horizon: int, simulations: int
) -> int:
    calls = Calls(
        bound.begin,
        bound.legal,
        bound.sensible,
        bound.apply,
        bound.score,
        bound.chances,
        bound.measure,
        bound.shortcut,
    )
    return simulate(calls, space, state, root, horizon, simulations)
