"""Finds the moves that let the other side win at once, by trying each reply."""

import numpy as np

from playsense.arrays import appended
from playsense.compiled import Ints
from playsense.decision import IGNORES_THREAT, OPENS_WIN, OVERSIGHTS, SOUND
from playsense.games.turns import FlatBoard, TurnRules, legal_moves
from playsense.rules import NO_GUESS, OVER, Calls, State, count_moves

_ALL_REPLIES_UP_TO, _SAMPLED = 12, 3  # moves; among more, replies that win after a sample are tried


def oversights(rules: TurnRules, board: FlatBoard) -> Ints:
    """Mark each of the legal moves. Where every move loses, or one wins, none is an oversight.

    A move ignores a threat if the reply that wins after it would win after most other moves too.
    """
    moves = legal_moves(rules, board)
    marks = np.full(len(moves), SOUND)
    replies = _dangerous_replies(rules, board, moves)
    if not len(replies) or len(winning_moves(rules, board)):
        return marks
    calls, listed = rules.calls, np.zeros(rules.max_moves, np.int64)
    after, scratch = rules.start()[0], rules.start()[0]
    refutes = np.zeros((len(replies), len(moves)), np.bool_)
    for index in range(len(moves)):
        legal = listed[: _count_replies(calls, board, int(moves[index]), after, listed)]
        for row, reply in enumerate(replies):
            if reply in legal and _wins(calls, 1 - board.mover, after, int(reply), scratch):
                refutes[row, index], marks[index] = True, OPENS_WIN
    if SOUND not in marks:
        return np.full(len(moves), SOUND)
    for row, reply in enumerate(replies):
        refuted = others = 0
        for index, move in enumerate(moves):
            others += move != reply
            refuted += move != reply and refutes[row, index]
        for index in range(len(moves)):
            if refutes[row, index] and 2 * refuted > others:
                marks[index] = IGNORES_THREAT
    return marks


def count_oversights(marks: Ints, chosen: int) -> Ints:
    """For each kind of oversight, whether the move was one and whether any would have been."""
    counts = np.zeros((OVERSIGHTS, 2), np.int64)
    for index, kind in enumerate(marks):
        if kind != SOUND:
            counts[kind, 0] += index == chosen
            counts[kind, 1] = 1
    return counts


def winning_moves(rules: TurnRules, board: FlatBoard) -> Ints:
    moves, scratch, count = legal_moves(rules, board), rules.start()[0], 0
    for move in moves:
        if _wins(rules.calls, board.mover, board.state, int(move), scratch):
            moves[count] = move
            count += 1
    return moves[:count]


def _dangerous_replies(rules: TurnRules, board: FlatBoard, moves: Ints) -> Ints:
    """Among many moves a sample will do, as a threat shows after nearly any of them."""
    calls, listed = rules.calls, np.zeros(rules.max_moves, np.int64)
    after, scratch, found = rules.start()[0], rules.start()[0], np.zeros(0, np.int64)
    step = len(moves) // _SAMPLED if len(moves) > _ALL_REPLIES_UP_TO else 1
    for index in range(0, len(moves), step):
        for reply in listed[: _count_replies(calls, board, int(moves[index]), after, listed)]:
            if _wins(calls, 1 - board.mover, after, int(reply), scratch) and reply not in found:
                found = appended(found, reply)
    return found


def _count_replies(calls: Calls, board: FlatBoard, move: int, after: State, listed: Ints) -> int:
    """Play the move in `after`, and list the other side's replies if it is their turn."""
    calls.begin(after, board.state, NO_GUESS)
    if calls.apply(after, move) != 1 - board.mover:
        return 0
    return count_moves(calls.legal(after, listed), listed)


def _wins(calls: Calls, mover: int, position: State, move: int, scratch: State) -> bool:
    calls.begin(scratch, position, NO_GUESS)
    return bool(calls.apply(scratch, move) <= OVER and calls.score(scratch) * (1 - 2 * mover) > 0)
