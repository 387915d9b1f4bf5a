"""Games in which two players take turns, and one such game in progress."""

import numbers
from abc import ABC, abstractmethod

import numpy as np

from playsense.compiled import Floats, Ints, Stream, random_index
from playsense.errors import InputError
from playsense.rules import CHANCE, LONGEST_GAME, OVER, Rules, State


class TurnRules(Rules, ABC):
    """The rules of a game in which two players take turns."""

    name: str
    simulations: int
    """The search's budget for a move, unless another is given."""
    review_simulations: int
    """The budget for judging a move that a player made."""
    declares_chance = True
    """False if the rules never say that mover 2 is chance, so that it may be a third player."""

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

    def places(self, moves: Ints) -> Floats | None:
        """Return each move's coordinates on the board, a row each, if the game has a board."""
        return None

    def traits(self, state: State, mover: int, moves: Ints) -> Floats | None:
        """Return how each move looks to a person, as a row of numbers from −4 to 4."""
        return None

    def winning_line(self, state: State) -> list[tuple[int, int]]:
        """Return the row and column of each cell that has won a game of lines, for marking."""
        return []


class Board:
    """A game in progress. With a `stream` it rolls its own dice; without, they are moves."""

    def __init__(self, rules: TurnRules, stream: Stream | None = None) -> None:
        self.rules = rules
        self.moves: list[int] = []
        """All that has been played, the outcomes of chance included."""
        self._stream = stream
        self._buffer = np.zeros(rules.max_moves, np.int64)
        self.state, self.mover = rules.start()
        self._roll_dice()

    @property
    def over(self) -> bool:
        return self.mover == OVER

    @property
    def result(self) -> float:
        """Player 0's 1, 0.5 or 0, once the game is over."""
        return float(np.sign(self.rules.calls.score(self.state)) + 1) / 2

    def legal_moves(self) -> list[int]:
        if self.over:
            return []
        count = self.rules.calls.legal(self.state, self._buffer)
        if count <= 0:
            raise InputError(f"{self.rules.name} has no moves after {self.moves}, yet is not over.")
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
            raise InputError(f"{self.rules.name} has not ended after {LONGEST_GAME:,} moves.")
        self.mover = max(self.rules.calls.apply(self.state, move), OVER)
        self.moves.append(move)

    def _roll_dice(self) -> None:
        calls = self.rules.calls
        while self.mover == CHANCE and self._stream is not None:
            weights = np.zeros(calls.legal(self.state, self._buffer))
            calls.chances(self.state, weights)
            self._apply(int(self._buffer[random_index(self._stream, weights)]))

    def __str__(self) -> str:
        return self.rules.show(self.state)


def _listed(moves: list[int]) -> str:
    return ", ".join(map(str, moves[:40])) + (", …" if len(moves) > 40 else "")
