"""Finds the moves that let the other side win at once, by trying each reply."""

import numpy as np

from playsense.compiled import Ints
from playsense.decision import IGNORES_THREAT, OPENS_WIN, SOUND
from playsense.games.turns import Board
from playsense.rules import NO_GUESS, OVER, State

_ALL_REPLIES_UP_TO, _SAMPLED = 12, 3  # moves; among more, replies that win after a sample are tried


def oversights(board: Board) -> Ints:
    """Mark each of the legal moves. Where every move loses, or one wins, none is an oversight.

    A move ignores a threat if the reply that wins after it would win after most other moves too.
    """
    moves, lookahead = board.legal_moves(), _Lookahead(board)
    marks = np.full(len(moves), SOUND)
    wide = len(moves) > _ALL_REPLIES_UP_TO
    replies = None
    if wide:  # the killer heuristic: a threat shows after nearly any move
        sample = moves[:: len(moves) // _SAMPLED]
        replies = set().union(*(lookahead.winning_replies(move, None) for move in sample))
        if not replies:
            return marks
    refutations = [lookahead.winning_replies(move, replies) for move in moves]
    if all(refutations) or any(map(lookahead.wins, moves)):
        return marks
    threats = {
        reply
        for reply in set().union(*refutations)
        if 2
        * sum(
            reply in found for move, found in zip(moves, refutations, strict=True) if move != reply
        )
        > len(moves) - (reply in moves)
    }
    for index, found in enumerate(refutations):
        if found:
            marks[index] = IGNORES_THREAT if found & threats else OPENS_WIN
    return marks


def winning_moves(board: Board) -> list[int]:
    return list(filter(_Lookahead(board).wins, board.legal_moves()))


class _Lookahead:
    def __init__(self, board: Board) -> None:
        self._calls, self._root, self._mover = board.rules.calls, board.state, board.mover
        self._after, self._after_reply = board.rules.start()[0], board.rules.start()[0]
        self._replies = np.zeros(board.rules.max_moves, np.int64)

    def wins(self, move: int) -> bool:
        return self._wins(self._mover, self._after, self._root, move)

    def winning_replies(self, move: int, among: set[int] | None) -> set[int]:
        other = 1 - self._mover
        self._calls.begin(self._after, self._root, NO_GUESS)
        if self._calls.apply(self._after, move) != other:
            return set()
        legal = self._replies[: self._calls.legal(self._after, self._replies)].tolist()
        tried = legal if among is None else among.intersection(legal)
        return {it for it in tried if self._wins(other, self._after_reply, self._after, it)}

    def _wins(self, mover: int, scratch: State, position: State, move: int) -> bool:
        self._calls.begin(scratch, position, NO_GUESS)
        ended = self._calls.apply(scratch, move) <= OVER
        return bool(ended and self._calls.score(scratch) * (1 - 2 * mover) > 0)
