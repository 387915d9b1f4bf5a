import os
import random

import pytest

import playsense
from playsense.games.checker import check_rules


class Nim:
    """Take one or two from a pile; whoever takes the last wins."""

    def __init__(self):
        self.pile, self.turn = [9], 0

    def player(self):
        return self.turn if self.pile[0] > 0 else None

    def moves(self):
        return [1, 2][: self.pile[0]]

    def play(self, move):
        self.pile[0] -= move
        self.turn = 1 - self.turn

    def score(self):
        return 1 if self.turn else -1


def shallow_copy(self):
    twin = object.__new__(type(self))
    vars(twin).update(vars(self))
    return twin


LUCK = random.Random(1)  # kept outside the position


def lucky_play(self, move):
    self.pile[0] -= LUCK.choice([1, 2]) if self.pile[0] > 2 else move


def checked(source):
    return " ".join(check_rules(playsense.game(source).rules))


def test_sound_rules_pass():
    assert "200 random games" in checked(Nim)
    assert "200 random games" in checked("openspiel:pig(winscore=10)")


@pytest.mark.parametrize(
    ("method", "fault", "advice"),
    [
        ("moves", lambda self: [1, 2] if self.pile[0] > 3 else [], "no legal moves"),
        ("moves", lambda self: [1, 1], "listed twice"),
        ("moves", lambda self: ["one"], "whole numbers"),
        ("play", lambda self, move: None, "does not end"),
        ("play", lucky_play, "deterministic"),
        ("copy", shallow_copy, "copy"),
        ("score", lambda self: 100, "from -1 to 1"),
        ("player", lambda self: 7, "player 7"),
        ("player", lambda self: self.turn + 1 if self.pile[0] > 0 else None, "0 never moves"),
    ],
)
def test_each_fault_is_named(method, fault, advice):
    with pytest.raises(playsense.InputError, match=advice):
        checked(type("Broken", (Nim,), {method: fault}))


class NimForThree(Nim):
    def play(self, move):
        self.pile[0] -= move
        self.turn = (self.turn + 1) % 3


class NimWithADie(Nim):
    """Before each turn, a die takes one or two."""

    def player(self):
        return (2, 0, 2, 1)[self.turn] if self.pile[0] > 0 else None

    def play(self, move):
        self.pile[0] -= move
        self.turn = (self.turn + 1) % 4


def test_a_third_player_is_not_taken_for_chance():
    with pytest.raises(playsense.InputError, match="third player"):
        checked(NimForThree)
    assert "played as chance" in checked(NimWithADie)
    meant = type("Meant", (NimForThree,), {"chances": lambda self: [1] * len(self.moves())})
    assert "third player" not in checked(meant)


def test_a_game_is_known_by_how_it_plays():
    def with_pile(size):
        position = Nim()
        position.pile = [size]
        return position

    nine, ten = (playsense.game(lambda size=size: with_pile(size)) for size in (9, 10))
    assert playsense.game(Nim).fingerprint == nine.fingerprint != ten.fingerprint


COMPILED = """
import numba
import playsense

@numba.njit
def legal(state, out):
    out[0], out[1] = 1, 2
    return min(state[0], 2)

@numba.njit
def apply(state, move):
    state[0] -= move
    state[1] = 1 - state[1]
    return state[1] if state[0] else -1

@numba.njit
def score(state):
    return 2 * state[1] - 1

nim = playsense.CompiledGame([9, 0], legal, apply, score, max_moves=2)
cramped = playsense.CompiledGame([9, 0], legal, apply, score, max_moves=1)
"""


def test_the_command_checks_bounds_in_compiled_rules(cli, tmp_path):
    (tmp_path / "piles.py").write_text(COMPILED + "print('駒')", encoding="utf-8")
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}  # as on Windows
    assert "simulations a second" in cli("check", "piles:nim", cwd=tmp_path, env=narrow).stdout
    assert "outside an array" in cli("check", "piles:cramped", cwd=tmp_path, code=1).stderr
