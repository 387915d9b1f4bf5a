"""Games in which two players take turns, and one such game in progress."""

import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np

from playsense.compiled import Stream, random_index
from playsense.errors import InputError
from playsense.rules import CHANCE, LONGEST_GAME, OVER, Rules, State


class TurnGame(ABC):
    """What `playsense.game` returns for anything but the arena."""

    name: str
    rules: Rules
    simulations: int
    """A move's budget unless another is given."""
    review_simulations: int
    """The budget for judging a move that a player made."""
    recipe: tuple[Callable[[str], object], tuple[str]] | None = None
    """How another process makes this game by name, and so finds its machine code in the cache."""

    @property
    def fingerprint(self) -> str:
        """The same for two games only if their rules are."""
        return self.name

    def budget_share(self, share: float) -> int:
        """Return a share of the usual budget, for a bot that should be as weak in any game."""
        return round(4 + share * self.simulations)

    @abstractmethod
    def start(self) -> tuple[State, int]:
        """Return a new first position, and who moves in it."""

    def scratch(self, stream: Stream) -> State:
        """Return a position for a search to play in."""
        return self.start()[0]

    @abstractmethod
    def show(self, state: State) -> str:
        """Draw a position as text."""

    def move_name(self, state: State, move: int) -> str:
        return str(move)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if self.recipe is None:
            return super().__reduce_ex__(protocol)
        budgets = {"simulations": self.simulations, "review_simulations": self.review_simulations}
        return *self.recipe, budgets

    def __repr__(self) -> str:
        return f"game({self.name!r})"


class Board:
    """A game in progress. With a `stream` it rolls its own dice; without, they are moves."""

    def __init__(self, game: TurnGame, stream: Stream | None = None) -> None:
        self.game = game
        self.moves: list[int] = []
        """All that has been played, the outcomes of chance included."""
        self._stream = stream
        self._buffer = np.zeros(game.rules.max_moves, np.int64)
        self.state, self.mover = game.start()
        self._roll_dice()

    @property
    def over(self) -> bool:
        return self.mover == OVER

    @property
    def result(self) -> float:
        """Player 0's 1, 0.5 or 0, once the game is over."""
        return float(np.sign(self.game.rules.calls.score(self.state)) + 1) / 2

    def legal_moves(self) -> list[int]:
        if self.over:
            return []
        count = self.game.rules.calls.legal(self.state, self._buffer)
        if count <= 0:
            raise InputError(f"{self.game.name} has no moves after {self.moves}, yet is not over.")
        return sorted(self._buffer[:count].tolist())

    def check(self, move: int) -> int:
        """Return the move as an int if it is legal."""
        if self.over:
            raise InputError("The game is over.")
        legal = self.legal_moves()
        if isinstance(move, bool) or not isinstance(move, numbers.Real) or move not in legal:
            raise InputError(f"{move!r} is not a legal move. Choose from {_listed(legal)}.")
        return int(move)

    def play(self, move: int) -> None:
        self._apply(self.check(move))
        self._roll_dice()

    def _apply(self, move: int) -> None:
        if len(self.moves) == LONGEST_GAME:
            raise InputError(f"{self.game.name} has not ended after {LONGEST_GAME:,} moves.")
        self.mover = max(self.game.rules.calls.apply(self.state, move), OVER)
        self.moves.append(move)

    def _roll_dice(self) -> None:
        calls = self.game.rules.calls
        while self.mover == CHANCE and self._stream is not None:
            weights = np.zeros(calls.legal(self.state, self._buffer))
            calls.chances(self.state, weights)
            self._apply(int(self._buffer[random_index(self._stream, weights)]))

    def __str__(self) -> str:
        return self.game.show(self.state)


def _listed(moves: list[int]) -> str:
    return ", ".join(map(str, moves[:40])) + (", …" if len(moves) > 40 else "")
