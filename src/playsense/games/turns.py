"""Games in which two players take turns, and one such game in progress.

The functions over a `FlatBoard`, here and in `playsense.turns`, are plain Python in Python and
compiled in the portable build. There `rules` is a named tuple with the names of `TurnRules`.
"""

import numbers
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from playsense.arrays import appended, picked, sorting_order
from playsense.compiled import Floats, Ints, Stream, random_index
from playsense.errors import InputError
from playsense.rules import CHANCE, LONGEST_GAME, OVER, Rules, State, count_moves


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

    @property
    def has_sensible(self) -> bool:
        """Whether the rules keep playouts to sensible moves."""
        return self.calls.sensible is not self.calls.legal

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


class FlatBoard(NamedTuple):
    state: State
    mover: int
    moves: Ints
    """All that has been played, the outcomes of chance included."""


def first_board(rules: TurnRules) -> FlatBoard:
    state, mover = rules.start()
    return FlatBoard(state, mover, np.zeros(0, np.int64))


def legal_moves(rules: TurnRules, board: FlatBoard) -> Ints:
    """Return them in ascending order."""
    if board.mover == OVER:
        return np.zeros(0, np.int64)
    listed = _listed_moves(rules, board)
    moves = picked(listed, sorting_order(listed))
    if moves[0] < 0:
        raise InputError("The rules gave a negative move. Moves are numbered from 0 up.")
    return moves


def play_move(rules: TurnRules, board: FlatBoard, move: int) -> FlatBoard:
    """Make a move that is known to be legal. The old board is used up, as it shares the state."""
    if len(board.moves) == LONGEST_GAME:
        raise InputError("The game has not ended after 10,000 moves. Add a draw rule.")
    mover = max(rules.calls.apply(board.state, move), OVER)
    if mover > CHANCE:
        raise InputError("The rules named a mover that is not 0, 1, 2 (chance) or -1 (over).")
    return FlatBoard(board.state, mover, appended(board.moves, move))


def roll_dice(rules: TurnRules, board: FlatBoard, stream: Stream) -> FlatBoard:
    """Play for chance, for as long as it is to move."""
    while board.mover == CHANCE:
        outcomes = _listed_moves(rules, board)
        weights = np.zeros(len(outcomes))
        rules.calls.chances(board.state, weights)
        board = play_move(rules, board, int(outcomes[random_index(stream, weights)]))
    return board


def result_for(rules: TurnRules, board: FlatBoard, side: int) -> float:
    """Return a side's 1, 0.5 or 0 in a game that is over."""
    score = rules.calls.score(board.state) * (1 - 2 * side)
    if np.isnan(score):
        raise InputError("The rules gave a score that is not a number from -1 to 1.")
    return 1.0 if score > 0 else 0.0 if score < 0 else 0.5


def _listed_moves(rules: TurnRules, board: FlatBoard) -> Ints:
    out = np.zeros(rules.max_moves, np.int64)
    return out[: count_moves(rules.calls.legal(board.state, out), out)]


class Board:
    """A game in progress. With a `stream` it rolls its own dice; without, they are moves."""

    def __init__(self, rules: TurnRules, stream: Stream | None = None) -> None:
        self.rules, self._stream = rules, stream
        self.moves: list[int] = []
        """All that has been played, the outcomes of chance included."""
        self._arrive(first_board(rules))

    @property
    def over(self) -> bool:
        return self.mover == OVER

    @property
    def result(self) -> float:
        """Player 0's 1, 0.5 or 0, once the game is over."""
        return result_for(self.rules, self.flat, 0)

    def legal_moves(self) -> list[int]:
        return list(legal_moves(self.rules, self.flat).tolist())

    def check(self, move: int) -> int:
        """Return the move as an int if it is legal."""
        if self.over:
            raise InputError("The game is over.")
        legal = self.legal_moves()
        if isinstance(move, bool) or not isinstance(move, numbers.Real) or move not in legal:
            raise InputError(f"{move!r} is not a legal move. Choose from {_listed(legal)}.")
        return int(move)

    def play(self, move: int) -> None:
        self._arrive(play_move(self.rules, self.flat, self.check(move)))

    def _arrive(self, board: FlatBoard) -> None:
        self.flat = board if self._stream is None else roll_dice(self.rules, board, self._stream)
        self.state, self.mover = self.flat.state, self.flat.mover
        self.moves += self.flat.moves[len(self.moves) :].tolist()

    def __str__(self) -> str:
        return self.rules.show(self.state)


def _listed(moves: list[int]) -> str:
    return ", ".join(map(str, moves[:40])) + (", …" if len(moves) > 40 else "")
