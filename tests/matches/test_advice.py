import pytest

import playsense
from playsense import Opponent
from playsense.games.connect_four import connect_four
from playsense.games.turns import Board
from playsense.matches.advice import place_among_bots, thing_to_practise, why_rating_moved
from playsense.matches.report import Mistake
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating


@pytest.fixture(scope="module")
def scale():
    return Opponent(playsense.game("connect-four")).skill.calibration


def rated(elo):
    return Rating(elo, elo - 100, elo + 100)


def test_a_player_is_placed_among_the_named_bots(scale):
    between = place_among_bots(rated(scale.bots["medium"] - 10), 9, scale)
    assert between.words == (
        "You are between the Easy and Medium bots, "
        "and would beat the Medium bot about 5 times in 10."
    )
    assert list(between.bots.values()) == sorted(between.bots.values())
    assert "below all the bots" in place_among_bots(rated(-84), 9, scale).words
    assert "rough" in place_among_bots(rated(9000), 1, scale).words
    assert place_among_bots(rated(1500), 9, None).bots == {}


@pytest.mark.parametrize(
    ("change", "evidence", "words"),
    [
        (-30, Evidence(1.0, decisions=9), "fell by 30 although you won"),
        (30, Evidence(0.0, decisions=9), "rose by 30 although you lost"),
        (30, Evidence(1.0, decisions=9), "rose by 30, as you played better"),
        (-30, Evidence(0.5, decisions=9), "fell by 30, as you played worse"),
        (-30, Evidence(0.0), "fell by 30, as your result was worse"),
        (2, Evidence(1.0, decisions=9), "hardly moved"),
        (-30, Evidence(0.0, decisions=9, left=True), "counts as a loss"),
        (30, Evidence(None, decisions=9, left=True), "only the moves"),
        (0, Evidence(None, left=True), "does not count"),
    ],
)
def test_a_change_of_rating_is_explained(scale, change, evidence, words):
    assert words in why_rating_moved(rated(1500), rated(1500 + change), evidence, scale)


def test_the_thing_to_practise_is_the_fault_that_was_most_often_the_worst():
    def practise(*matches):
        recent = [[Mistake(0, 0, 1, 1.0, practice=it) for it in match] for match in matches]
        return (found := thing_to_practise(recent)) and (found.words, found.seen_in, found.matches)

    assert practise("abb") == ("a", 1, 1)
    assert practise("ab", "cb", "cb", "b") == ("c", 2, 4)
    assert practise("b", "a", "a", "b") == ("b", 2, 4)
    assert practise("", "a") == ("a", 1, 2)
    assert practise("", "", "", "", "", "a") is None


@pytest.mark.parametrize(
    ("moves", "cells"),
    [
        ("010101", []),
        ("0101010", [(0, 0), (1, 0), (2, 0), (3, 0)]),
        ("60616253", [(0, 0), (0, 1), (0, 2), (0, 3)]),
        ("01122323353", [(0, 0), (1, 1), (2, 2), (3, 3)]),
        ("001133442", [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)]),
    ],
)
def test_the_winning_discs_are_known(moves, cells):
    board = Board(connect_four())
    for move in moves:
        board.play(int(move))
    assert board.rules.winning_line(board.state) == cells
