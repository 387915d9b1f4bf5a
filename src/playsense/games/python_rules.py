"""A game whose position is a plain Python object."""

import copy
import functools
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Protocol

from playsense.compiled import Floats, Ints, Stream
from playsense.errors import InputError
from playsense.games.identity import fingerprint_by_play
from playsense.games.turns import TurnRules
from playsense.rules import LONGEST_GAME, OVER, Calls

_MOST_MOVES = 4096


class Position(Protocol):
    """What a game in plain Python provides. It may also have:

    - `copy()`, which is far quicker than the `copy.deepcopy` that is used without it;
    - `chances()`, the weight of each of `moves()` when chance is to move; equal without it;
    - `horizon`, the moves after which playouts stop and `score()` judges the position as it stands;
    - `__str__`, to draw the position.
    """

    def player(self) -> int | None:
        """Who is to move: 0, 1, 2 for chance, and None or −1 once the game is over."""

    def moves(self) -> Sequence[int]:
        """The legal moves, as whole numbers from 0 up."""

    def play(self, move: int) -> object:
        """Make a move, in place."""

    def score(self) -> float:
        """The outcome for player 0, from −1 to 1."""


class PythonRules(TurnRules):
    """Wraps a class, or any function, that makes the first position.

    A state is a list that holds one position, so that the search can replace it in place.
    """

    simulations, review_simulations = 1_000, 300

    def __init__(self, first_position: Callable[[], Position]) -> None:
        self._first_position = first_position
        position = first_position()
        kind = type(position)
        self.name = f"{kind.__module__}:{kind.__qualname__}"
        needed = ("player", "moves", "play", "score")
        if missing := [name for name in needed if not callable(getattr(position, name, None))]:
            raise InputError(f"{self.name} is not a game: it has no {'(), '.join(missing)}().")
        self.declares_chance = hasattr(position, "chances")
        super().__init__(
            Calls(_begin, _legal, _legal, _apply, _score, _chances, no_measures, no_shortcut),
            compiled=False,
            max_moves=_MOST_MOVES,
            horizon=getattr(position, "horizon", LONGEST_GAME),
        )

    @functools.cached_property
    def fingerprint(self) -> str:
        return fingerprint_by_play(self)

    def start(self) -> tuple[list[Position], int]:
        position = self._first_position()
        return [position], _mover(position)

    def show(self, state: list[Position]) -> str:
        return str(state[0])


def _mover(position: Position) -> int:
    mover = position.player()
    return OVER if mover is None else int(mover)


def _begin(state: list[Position], root: list[Position], guess: int) -> None:
    position = root[0]
    state[0] = position.copy() if hasattr(position, "copy") else copy.deepcopy(position)


def _legal(state: list[Position], out: Ints) -> int:
    moves = list(state[0].moves())
    if len(moves) > len(out):
        raise InputError(f"A position has {len(moves):,} moves; the limit is {len(out):,}.")
    if moves and not (isinstance(moves[0], int | numbers.Integral) and min(moves) >= 0):
        raise InputError(f"Moves must be whole numbers from 0 up, not {moves[:10]}.")
    out[: len(moves)] = moves
    return len(moves)


def _apply(state: list[Position], move: int) -> int:
    state[0].play(move)
    return _mover(state[0])


def _score(state: list[Position]) -> float:
    return state[0].score()


def _chances(state: list[Position], out: Floats) -> None:
    position = state[0]
    out[:] = position.chances() if hasattr(position, "chances") else 1.0
    out /= out.sum()


def no_shortcut(state: object, stream: Stream, sensible: int) -> float:
    return math.nan


def no_measures(state: object, totals: Floats) -> None:
    """A game with only a result has no trades to measure."""
