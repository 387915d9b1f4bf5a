import random

import chess
import pytest

from playsense.chess.rules import Move, Position
from playsense.chess.traits import PAWN_WORTH, as_table, move_traits


def traits_of(fen, san):
    position = Position(fen)
    return move_traits(position)[position.moves().index(Move.of(position.board.parse_san(san)))]


def test_traits_agree_with_python_chess_and_are_the_same_for_either_colour():
    dice = random.Random(1)
    for _ in range(3):
        position = Position()
        while position.player() is not None and position.board.ply() < 120:
            board = position.board
            for move, traits in zip(position.moves(), move_traits(position), strict=True):
                made = move.in_chess
                assert traits["checks"] == board.gives_check(made)
                assert traits["takes"].sum() == board.is_capture(made)
                assert traits["castles"] == board.is_castling(made)
                assert traits["piece"].argmax() + 1 == board.piece_type_at(made.from_square)
            seen = [move_traits(Position(it.fen())) for it in (board, board.mirror())]
            seen[0]["black"] = seen[1]["black"]
            assert sorted(as_table(seen[0]).tolist()) == sorted(as_table(seen[1]).tolist())
            position.play(dice.choice(position.moves()))


@pytest.mark.parametrize(
    ("fen", "san", "pawns"),
    [
        ("4k3/8/8/3p4/8/8/8/3QK3 w - - 0 1", "Qxd5", 1),
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "Qxd5", -8),
        ("4k3/8/5n2/3p4/8/2N5/8/3RK3 w - - 0 1", "Nxd5", 1),
        ("3rk3/8/5n2/3p4/8/2N5/8/3RK3 w - - 0 1", "Nxd5", -2),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "exd6", 1),
    ],
)
def test_an_exchange_is_counted_to_its_end(fen, san, pawns):
    assert traits_of(fen, san)["exchange"] == pawns * PAWN_WORTH


def test_a_move_that_leaves_the_queen_loose_shows_it():
    fen = chess.Board("4k3/8/8/2b5/8/8/P7/4K1Q1 w - - 0 1").fen()
    assert traits_of(fen, "a3")["leaves_at_risk"] == 9 * PAWN_WORTH
    assert traits_of(fen, "Qg2")["leaves_at_risk"] == 0
