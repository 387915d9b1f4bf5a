"""A `CompiledGame` as compiled code takes it: a named tuple with the names of `TurnRules`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

from playsense.compiled import Ints, Stream
from playsense.games.compiled_game import CompiledGame
from playsense.rules import Calls


class BuiltRules(NamedTuple):
    calls: Calls
    max_moves: int
    horizon: int
    simulations: int
    review_simulations: int
    has_sensible: bool
    start: Callable[..., Any]
    scratch: Callable[..., Any]
    places: Callable[..., Any]
    traits: Callable[..., Any]


def built_rules(game: CompiledGame) -> BuiltRules:
    position, mover = game.start()

    def start() -> tuple[Ints, int]:
        state = np.empty(len(position), np.int64)
        for place in range(len(state)):
            state[place] = position[place]
        return state, int(mover)

    def scratch(stream: Stream) -> Ints:
        return start()[0]

    return BuiltRules(
        game.calls,
        int(game.max_moves),
        int(game.horizon),
        game.simulations,
        game.review_simulations,
        game.has_sensible,
        start,
        scratch,
        _compilable(game.given_places or _no_places),
        _compilable(game.given_traits or _no_traits),
    )


def _compilable(function: Callable[..., Any]) -> Any:
    """Python calls these two as they are, so their author need not have marked them."""
    return function if numba.extending.is_jitted(function) else numba.njit(function)


def _no_places(moves: Ints) -> None:
    pass


def _no_traits(state: Ints, mover: int, moves: Ints) -> None:
    pass
