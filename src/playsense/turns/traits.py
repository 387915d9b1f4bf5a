"""How a move looks on any board: near the last moves, central, and whatever the rules add."""

import numpy as np

from playsense.arrays import appended, sorting_order
from playsense.compiled import Floats, Ints
from playsense.errors import InputError
from playsense.games.turns import FlatBoard, TurnRules, legal_moves

_PLACED = 4  # traits that come from where a move is
_FAR = 2.0  # the distance to a move that has no place


def move_traits(rules: TurnRules, board: FlatBoard) -> Floats:
    """Return a row for each legal move. Rows are empty if the rules tell nothing of their looks."""
    moves, played = legal_moves(rules, board), board.moves
    own = _table(rules.traits(board.state, board.mover, moves), len(moves))
    placed = _PLACED if _places(rules, moves).shape[1] else 0
    traits = np.zeros((len(moves), placed + own.shape[1]))
    for row in range(len(moves)):
        for column in range(own.shape[1]):
            traits[row, placed + column] = own[row, column]
    if placed:
        far, centre = np.full(len(moves), _FAR), from_centre(rules, moves)
        last = distances(rules, moves, played[-1]) if len(played) >= 1 else far
        before = distances(rules, moves, played[-2]) if len(played) >= 2 else far
        for row in range(len(moves)):
            traits[row, 0], traits[row, 1] = last[row] == 0, 1 / (1 + last[row])
            traits[row, 2], traits[row, 3] = 1 / (1 + before[row]), 1 / (1 + centre[row])
    return traits


def distances(rules: TurnRules, moves: Ints, other: int) -> Floats:
    """Return how many steps each move is from another. Without a board, all are equally far."""
    places = _places(rules, appended(moves, other))
    if not places.shape[1]:
        return np.full(len(moves), _FAR)
    return _steps(places[:-1], places[-1])


def from_centre(rules: TurnRules, moves: Ints) -> Floats:
    """The centre is the median of the moves' places."""
    places = _places(rules, moves)
    centre, middle = np.zeros(places.shape[1]), (len(moves) - 1) // 2
    for axis in range(len(centre)):
        order = sorting_order(places[:, axis])
        centre[axis] = (places[order[middle], axis] + places[order[-1 - middle], axis]) / 2
    return _steps(places, centre)


def _steps(places: Floats, point: Floats) -> Floats:
    steps = np.zeros(len(places))
    for row in range(len(places)):
        for axis in range(len(point)):
            steps[row] = max(steps[row], abs(places[row, axis] - point[axis]))
    return steps


def _places(rules: TurnRules, moves: Ints) -> Floats:
    return _table(rules.places(moves), len(moves))


def _table(rows: Floats | None, moves: int) -> Floats:
    if rows is None:
        return np.zeros((moves, 0))
    table = np.asarray(rows, np.float64)
    if table.ndim != 2 or len(table) != moves:
        raise InputError("A game's places and traits must have a row of numbers for each move.")
    return table
