"""The rules of chess, from python-chess. White is player 0."""

import functools
from typing import Self

import chess

from playsense.errors import InputError
from playsense.games.python_rules import PythonRules
from playsense.games.turns import Board
from playsense.rules import State


class Move(int):
    """A move is a number, as in every turn-based game. It prints as UCI writes it: e2e4."""

    @classmethod
    def of(cls, move: chess.Move) -> Self:
        return cls(move.from_square | move.to_square << 6 | (move.promotion or 0) << 12)

    @property
    def in_chess(self) -> chess.Move:
        """The same move, for python-chess."""
        return chess.Move(self & 63, self >> 6 & 63, self >> 12 or None)

    def __repr__(self) -> str:
        return _uci(self)


def numbered(board: chess.Board, san: str) -> str:
    """Write a move as a book does: 12.Nf3, or 12...Nf6."""
    return f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'}{san}"


@functools.cache
def _uci(move: int) -> str:
    return Move(move).in_chess.uci()


class Position:
    """`draws` ends the game at a third repetition, at fifty moves, or when no mate is possible.

    It is off where someone else was the arbiter, as in a file or under a chess program.
    """

    def __init__(self, fen: str = chess.STARTING_FEN, draws: bool = True) -> None:
        self.board, self._draws = chess.Board(fen), draws
        self.in_uci = ("startpos" if fen == chess.STARTING_FEN else f"fen {fen}") + " moves"
        self.last_captured = False
        self._moves: list[Move] | None = None

    def player(self) -> int | None:
        if not self.moves() or (self._draws and is_drawn(self.board)):
            return None
        return int(self.board.turn == chess.BLACK)

    def moves(self) -> list[Move]:
        if self._moves is None:
            self._moves = sorted(map(Move.of, self.board.generate_legal_moves()))
        return self._moves

    def play(self, move: int) -> None:
        made = Move(move).in_chess
        self.last_captured = self.board.is_capture(made)
        self.board.push(made)
        self.in_uci += f" {_uci(move)}"
        self._moves = None

    def score(self) -> float:
        return self.board.is_checkmate() * (-1.0 if self.board.turn == chess.WHITE else 1.0)

    def __str__(self) -> str:
        ranks = (f"{8 - row}  {line}" for row, line in enumerate(str(self.board).splitlines()))
        return "\n".join([*ranks, "", "   a b c d e f g h"])


def is_drawn(board: chess.Board) -> bool:
    return board.is_insufficient_material() or board.is_fifty_moves() or board.is_repetition()


def position_of(board: Board) -> Position:
    position: Position = board.state[0]
    return position


def checked_fen(fen: str) -> str:
    """An engine may crash on a position that cannot arise."""
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise InputError(f"{fen!r:.100} is not a position in FEN.") from error
    if board.has_chess960_castling_rights():
        raise InputError("Chess960 is not supported.")
    board.castling_rights = board.clean_castling_rights()  # board editors leave stale ones
    if not board.is_valid():
        raise InputError(f"The position {fen!r:.100} cannot arise in chess.")
    return board.fen()


class ChessRules(PythonRules):
    simulations = 2_000_000  # the most positions that the engine searches for a move
    fingerprint = "chess"

    def __init__(self, fen: str = chess.STARTING_FEN, *, draws: bool = True) -> None:
        super().__init__(functools.partial(Position, fen, draws))
        self.name, self.fen = "chess", fen

    def move_name(self, state: State, move: int) -> str:
        return str(state[0].board.san(Move(move).in_chess))
