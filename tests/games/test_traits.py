import numpy as np
import pytest

import playsense
from playsense.games.turns import Board
from playsense.turns.traits import move_traits

SAME_PLACE, NEAR_LAST, CENTRAL, WINS, MAKES_THREAT, BLOCKS = 0, 1, 3, 4, 5, 8


def moves_with_most(trait, name, moves):
    board = Board(playsense.game(name).rules)
    for move in moves:
        board.play(move)
    column = move_traits(board.rules, board.flat)[:, trait]
    return np.array(board.legal_moves())[(column == column.max()) & (column > 0)].tolist()


@pytest.mark.parametrize(
    ("trait", "name", "moves", "most"),
    [
        (CENTRAL, "connect-four", [], [3]),
        (SAME_PLACE, "connect-four", [5], [5]),
        (BLOCKS, "connect-four", [0, 6, 0, 6, 0], [0]),
        (WINS, "connect-four", [0, 6, 0, 6, 0], []),
        (WINS, "connect-four", [1, 1, 2, 2, 3, 3], [0, 4]),
        (MAKES_THREAT, "connect-four", [0, 6, 0, 5], [0]),
        (NEAR_LAST, "in-a-row:3,3,3", [0], [1, 3, 4]),
        (BLOCKS, "in-a-row:3,3,3", [0, 1, 4], [8]),
        (BLOCKS, "in-a-row:4,9,4", [0, 8, 10, 17, 20], [30]),
    ],
)
def test_a_moves_looks(trait, name, moves, most):
    assert moves_with_most(trait, name, moves) == most


def test_a_game_with_no_board_has_no_traits():
    board = Board(playsense.game("openspiel:nim").rules)
    assert move_traits(board.rules, board.flat).size == 0
