"""How a move looks on any board: near the last moves, central, and whatever the rules add."""

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.games.turns import Board, TurnRules


def move_traits(board: Board) -> Floats | None:
    """Return a row for each legal move, or None if the rules tell nothing of how moves look."""
    rules, moves = board.rules, np.array(board.legal_moves())
    own = rules.traits(board.state, board.mover, moves)
    if rules.places(moves) is None:
        return own
    last, before = (
        distances(rules, moves, board.moves[-back])
        if len(board.moves) >= back
        else np.full(len(moves), 2.0)
        for back in (1, 2)
    )
    placed = np.column_stack(
        [last == 0, 1 / (1 + last), 1 / (1 + before), 1 / (1 + from_centre(rules, moves))]
    )
    return placed if own is None else np.hstack([placed, own])


def distances(rules: TurnRules, moves: Ints, other: int) -> Floats:
    """Return how many steps each move is from another. Without a board, all are equally far."""
    places = rules.places(np.append(moves, other))
    if places is None:
        return np.full(len(moves), 2.0)
    return np.asarray(np.abs(places[:-1] - places[-1]).max(1))


def from_centre(rules: TurnRules, moves: Ints) -> Floats:
    places = rules.places(moves)
    if places is None:
        return np.zeros(len(moves))
    return np.asarray(np.abs(places - np.median(places, 0)).max(1))
