"""A game whose rules are three compiled functions over a flat array of whole numbers."""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from playsense.compiled import Floats, Ints, kernel
from playsense.errors import InputError
from playsense.games.identity import fingerprint_by_play
from playsense.games.turns import TurnRules
from playsense.rules import CHANCE, LONGEST_GAME, SIGNATURES, Calls

_MOST_MOVES = 100_000


class CompiledGame(TurnRules):
    """Rules as `numba.njit` functions. The built-in board games are made this way too.

    Args:
        start: The first position, as whole numbers.
        legal: `legal(state, out)` writes the moves, whole numbers from 0 up, and returns how many.
        apply: `apply(state, move)` plays in place and returns who is next: 0, 1, −1 at the end, or
            2 for chance, whose equally likely outcomes `legal` then lists.
        score: `score(state)` is the outcome for player 0, from −1 to 1.
        max_moves: The most moves that any position has.
        first: Who moves in the first position.
        horizon: Stop playouts after so many moves; `score` must then judge unfinished positions.
        sensible: Like `legal`, for playouts. Leaving out absurd moves makes for better values.
        show: `show(state)` draws a position as text.
        places: `places(moves)` gives each move's coordinates on the board, as a row of numbers.
        traits: `traits(state, mover, moves)` gives a row of numbers for how each move looks.
        winning_line: `winning_line(state)` gives the row and column of each cell that has won.
        has_chance: Says that 2 is meant as chance, where `check` takes it for a third player.
    """

    simulations, review_simulations = 10_000, 3_500

    def __init__(
        self,
        start: ArrayLike,
        legal: Callable[[Ints, Ints], int],
        apply: Callable[[Ints, int], int],
        score: Callable[[Ints], float],
        *,
        max_moves: int,
        first: int = 0,
        horizon: int = LONGEST_GAME,
        sensible: Callable[[Ints, Ints], int] | None = None,
        show: Callable[[Ints], str] = str,
        places: Callable[[Ints], Floats] | None = None,
        traits: Callable[[Ints, int, Ints], Floats] | None = None,
        winning_line: Callable[[Ints], list[tuple[int, int]]] | None = None,
        has_chance: bool = False,
        name: str | None = None,
    ) -> None:
        self._start = np.asarray(start)
        if self._start.ndim != 1 or self._start.dtype.kind not in "iub":
            raise InputError("The first position must be a flat array of whole numbers.")
        if not 1 <= max_moves <= _MOST_MOVES:
            raise InputError(f"max_moves must be from 1 to {_MOST_MOVES:,}, not {max_moves}.")
        if first not in (0, 1, CHANCE):
            raise InputError(f"first must be 0, 1 or 2 (chance), not {first!r}.")
        legal = _typed(legal, SIGNATURES.legal)
        calls = Calls(
            _copy,
            legal,
            _typed(sensible or legal, SIGNATURES.sensible),
            _typed(apply, SIGNATURES.apply),
            _typed(score, SIGNATURES.score),
            _equal_chances,
            _no_measures,
        )
        super().__init__(calls, compiled=True, max_moves=max_moves, horizon=horizon)
        self.name = name or f"{apply.__module__}:game"
        self._first, self._show, self._winning_line = first, show, winning_line
        self.given_places, self.given_traits, self.declares_chance = places, traits, has_chance

    @functools.cached_property
    def fingerprint(self) -> str:
        built_in = self.calls.apply.__module__.startswith("playsense.")
        return self.name if built_in else fingerprint_by_play(self)

    def start(self) -> tuple[Ints, int]:
        return self._start.astype(np.int64), self._first

    def show(self, state: Ints) -> str:
        return self._show(state)

    def places(self, moves: Ints) -> Floats | None:
        return self.given_places(moves) if self.given_places else None

    def traits(self, state: Ints, mover: int, moves: Ints) -> Floats | None:
        return self.given_traits(state, mover, moves) if self.given_traits else None

    def winning_line(self, state: Ints) -> list[tuple[int, int]]:
        return self._winning_line(state) if self._winning_line else []


def _typed(function: Any, signature: Any) -> Any:
    """A function pointer needs the exact return type: a `score` of whole numbers would not do."""
    if not numba.extending.is_jitted(function):
        raise InputError(f"{function!r} must be decorated with numba.njit.")
    if not function.signatures:
        function.compile(signature.args)
    if signature in function.nopython_signatures:
        return function
    return numba.jit(signature, **function.targetoptions)(function.py_func)


@kernel
def _copy(state: Ints, root: Ints, guess: int) -> None:
    for index in range(len(root)):
        state[index] = root[index]


@kernel
def _equal_chances(state: Ints, out: Floats) -> None:
    out[:] = 1.0 / len(out)


@kernel
def _no_measures(state: Ints, totals: Floats) -> None:
    pass
