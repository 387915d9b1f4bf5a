"""Matches that a chess program runs. It sends positions, and never says how a game ended."""

from collections.abc import Callable, Sequence
from typing import Any

import chess

from playsense.chess.game import ChessGame
from playsense.chess.match import ChessMatch
from playsense.chess.rules import Move, is_drawn
from playsense.games.turns import Board
from playsense.matches.opponent import Opponent
from playsense.matches.report import Report

_FEWEST_REPLIES = 2  # with fewer, the program was analysing, or we were playing both sides
_LONGEST_TAKEBACK = 6  # moves of both sides
_CLEARLY_WON = 0.5


class HostedMatches:
    """`new_opponent` is called for each match, and `keep` for each one that counts."""

    def __init__(
        self,
        engine: str | None,
        new_opponent: Callable[[ChessGame], Opponent[Any]],
        keep: Callable[[Opponent[Any], Report], object],
    ) -> None:
        self._engine, self._new_opponent, self._keep = engine, new_opponent, keep
        self._match: ChessMatch | None = None

    def reply(self, board: chess.Board, seconds: float | None) -> Move:
        """Return our move in a position that has one."""
        if self._match is None or not _follow(self._match, board):
            self.finish()
            self._opponent = self._new_opponent(ChessGame(self._engine, board.root().fen(), False))
            first = "opponent" if len(board.move_stack) % 2 == 0 else "player"
            self._match = self._opponent.new_match(first)
            _replay(self._match, list(map(Move.of, board.move_stack)))
        return self._match.reply(seconds)

    def finish_if_over(self) -> None:
        if self._match is not None and self._match.over:
            self.finish()

    def finish(self) -> None:
        """Count the match under way for what its last position shows."""
        match, self._match = self._match, None
        if match is None or len(match.decisions) < _FEWEST_REPLIES:
            return
        if not match.over:
            result = _likely_result(match)
            match.leave() if result is None else match.end(result)
        self._keep(self._opponent, match.report(review=False))


def _follow(match: ChessMatch, board: chess.Board) -> bool:
    """Bring the match to this position, unless the position is from another game."""
    ours, known, moves = match.position, match.board.moves, list(map(Move.of, board.move_stack))
    if match.over or int(board.turn == chess.BLACK) == match.player_side:
        return False
    if board.root().fen() == ours.root().fen():
        shared = next(
            (turn for turn, (a, b) in enumerate(zip(known, moves, strict=False)) if a != b),
            min(len(known), len(moves)),
        )
        taken_back = len(known) - shared
        if not taken_back or (len(moves) > 1 and taken_back <= _LONGEST_TAKEBACK):
            if taken_back:
                match.board = Board(match.board.rules)
                for kept in moves[:shared]:  # `match.play` would learn from them a second time
                    match.board.play(kept)
                match.decisions = [choice for choice in match.decisions if choice.turn < shared]
            _replay(match, moves[len(match.board.moves) :])
            return True
    for move in ours.legal_moves:  # some programs send a position without its history
        if _after(ours, move).epd() == board.epd():
            match.play(move)
            return True
    return False


def _replay(match: ChessMatch, moves: Sequence[int]) -> None:
    """The program may have moved for us, from its opening book."""
    for move in moves:
        match.play(move) if match.turn == "player" else match.board.play(move)


def _likely_result(match: ChessMatch) -> float | None:
    """The player's last move is never sent if it ends the game, and nor is a resignation."""
    board = match.position
    if is_drawn(board):
        return 0.5
    next_boards = [_after(board, move) for move in board.legal_moves]
    if any(after.is_checkmate() for after in next_boards):
        return 1.0
    # A draw can be claimed a move before it arises.
    claimed = board.is_repetition(2) or board.halfmove_clock >= 98
    if claimed or any(after.is_stalemate() or is_drawn(after) for after in next_boards):
        return 0.5
    return 1.0 if match.outlook() >= _CLEARLY_WON else None


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    after = board.copy()
    after.push(move)
    return after
