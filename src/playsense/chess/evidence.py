"""What a scale reads of a side besides its reviewed turns: its opening, and how long it lasted."""

import dataclasses
import math
import zlib
from collections.abc import Sequence

import chess

from playsense.chess.evaluators import chances_at
from playsense.chess.rules import Move
from playsense.skill.evidence import NO_ATTEMPT, OWN, Evidence

_MOVES, _MOVES_BY_NAME, _FIRST_FEW = 15, 12, 3
_PLAINLY_CHOSEN = 0.7  # the mean rank of a side's moves, where random ones have 0.5
_BEGINNER = 0.1  # as a strength
_RANDOM_BY = 10.0  # the log of how much likelier its moves are at random than from a beginner


def chess_evidence(reviewed: Evidence, fen: str, moves: Sequence[int], side: int) -> Evidence:
    """The usual averages of a review are dropped. They add little to its turns."""
    signals = {"decisions": math.log(reviewed.decisions)} if reviewed.decisions else {}
    if _moved_at_random(reviewed):
        signals[NO_ATTEMPT] = 1.0
    return dataclasses.replace(reviewed, signals=signals, opening=_opening_marks(fen, moves, side))


def _moved_at_random(reviewed: Evidence) -> bool:
    """No one in the scale's games plays so badly, so it would take such a side for a beginner."""
    if reviewed.signals.get(f"{OWN}rank", 1.0) > _PLAINLY_CHOSEN:
        return False
    odds = [len(it.values) * chances_at(_BEGINNER, it)[it.chosen] for it in reviewed.turns]
    return sum(map(math.log, odds)) < -_RANDOM_BY


def _opening_marks(fen: str, moves: Sequence[int], side: int) -> list[str]:
    """Name each move three ways: in its position, at about its time, and by itself.

    The first is the most telling, and the others still tell something once the position is rare.
    """
    if fen != chess.STARTING_FEN:
        return []
    board, marks = chess.Board(), []
    for turn, number in enumerate(moves[: 2 * _MOVES]):
        move, own_moves = Move(number).in_chess, turn // 2
        if turn % 2 == side:
            name = f"{board.piece_at(move.from_square)}{chess.square_name(move.to_square)}"
            when = own_moves if own_moves < _FIRST_FEW else _FIRST_FEW + own_moves // 5
            marks.append(f"{name}/{when}")
            if own_moves < _MOVES_BY_NAME:
                marks += [name, f"{name}@{_position_name(board)}"]
        board.push(move)
    return marks


def _position_name(board: chess.Board) -> str:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    masks = b"".join(mask.to_bytes(8) for mask in (*kinds, board.occupied_co[chess.WHITE]))
    return f"{zlib.crc32(masks):08x}"
