import random

import numpy as np
import pyspiel
import pytest

import playsense
from playsense.games.turns import Board


def after(name, moves):
    board = Board(playsense.game(name).rules)
    for move in moves:
        board.play(move)
    return board


def test_connect_four_is_won_on_a_diagonal():
    board = after("connect-four", [0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3])
    assert str(board).splitlines() == [
        ". . . . . . .",
        ". . . . . . .",
        ". . . X . . .",
        ". . X X . . .",
        ". X X O . . .",
        "X O O O . . O",
        "0 1 2 3 4 5 6",
    ]
    assert board.over and board.result == 1


def test_a_line_does_not_wrap_round_the_board():
    board = after("in-a-row:3,4,3", [2, 8, 3, 9, 4])
    assert str(board).splitlines() == [" 0  1  X  X", " X  5  6  7", " O  O 10 11"]
    assert not board.over


@pytest.mark.parametrize(
    ("moves", "sensible"),
    [
        ([0, 9, 1, 10, 3, 11], [2]),  # the win in the gap comes before the block
        ([0, 9, 35, 10, 20, 11], [12]),
        ([6, 18, 7, 20, 8, 30, 35, 5], None),  # the edge and the other side have closed that line
    ],
)
def test_a_playout_in_a_row_wins_or_else_blocks(moves, sensible):
    board, out = after("in-a-row:4,9,4", moves), np.zeros(36, np.int64)
    count = board.rules.calls.sensible(board.state, out)
    assert sorted(out[:count]) == (sensible or board.legal_moves())


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("connect-four", "connect_four"),
        ("in-a-row:3,3,3", "tic_tac_toe"),
        ("in-a-row:4,9,4", "mnk(m=9,n=4,k=4)"),
    ],
)
def test_random_games_agree_with_openspiel(ours, theirs):
    game, dice = playsense.game(ours), random.Random(1)
    for _ in range(200):
        board, state = Board(game.rules), pyspiel.load_game(theirs).new_initial_state()
        while not state.is_terminal():
            assert (board.mover, board.legal_moves()) == (
                state.current_player(),
                state.legal_actions(),
            )
            board.play(move := dice.choice(board.legal_moves()))
            state.apply_action(move)
        assert board.over and board.result == (state.returns()[0] + 1) / 2


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("croquet", "no game"),
        ("in-a-row:4,9", "ROWS,COLUMNS,LENGTH"),
        ("in-a-row:3,3,4", "does not suit"),
        ("in-a-row:900,900,5", "from 1 to 25"),
        ("openspiel:kuhn_poker", "hidden"),
        ("openspiel:matrix_rps", "simultaneous"),
        ("openspiel:2048", "two players"),
        ("openspiel:pig(players=3)", "two players"),
        ("openspiel:nonesuch", "no game"),
        ("nonesuch:Game", "Cannot import"),
        ("math:pi", "not a game"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_with_the_reason(name, reason):
    with pytest.raises(playsense.InputError, match=reason):
        playsense.game(name)
