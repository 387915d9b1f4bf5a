import itertools

import numpy as np
import pytest

import playsense
from playsense import Opponent, Skill, spar
from playsense.bots.fairness import fairness
from playsense.decision import IGNORES_THREAT, OPENS_WIN, SOUND
from playsense.games.turns import Board
from playsense.turns.oversights import oversights

THREAT, OPENS = IGNORES_THREAT, OPENS_WIN


@pytest.fixture(scope="module")
def four():
    return playsense.game("connect-four", simulations=1500)


def settled(game, bot, matches=70):
    return list(spar(Opponent(game, skill=Skill(), seed=1), bot, 15 + matches, seed=1))[15:]


@pytest.mark.parametrize(
    ("name", "moves", "marks"),
    [
        ("connect-four", [0, 6, 0, 6, 0], [SOUND, *[THREAT] * 6]),
        ("connect-four", [1, 1, 2, 2, 3], [SOUND] * 7),  # both ends are open, so all is lost
        ("connect-four", [0, 6, 0, 6, 0, 6], [SOUND] * 7),  # a win comes before a block
        ("connect-four", [0, 0, 1, 1, 6, 2, 6, 2], [SOUND] * 3 + [OPENS] + [SOUND] * 3),
        ("in-a-row:4,9,4", [0, 35, 1, 34, 2], [SOUND] + [THREAT] * 30),
    ],
)
def test_glaring_moves_are_told_apart(name, moves, marks):
    board = Board(playsense.game(name).rules)
    for move in moves:
        board.play(move)
    assert oversights(board.rules, board.flat).tolist() == marks


@pytest.mark.parametrize("bot", ["careful", "careful~0.25", "novice"])
def test_it_overlooks_no_more_than_the_player_and_still_holds_the_target(four, bot):
    matches = settled(four, bot)
    measured = fairness(matches)
    assert measured.measures["glaring"] <= measured.measures["players_glaring"] + 0.05
    assert (measured.measures["glaring"] == 0) == (bot == "careful")
    assert np.mean([match.result for match in matches]) == pytest.approx(0.5, abs=0.12)
    assert measured.draws <= 0.08


def test_it_never_passes_up_a_forced_win_twice_running(four):
    passed = [
        [it.decision.forced.max() > 0 >= it.decision.forced[it.index] for it in match.decisions]
        for match in settled(four, "careful", 40)
    ]
    assert any(map(any, passed))
    assert not any(one and other for turns in passed for one, other in itertools.pairwise(turns))


def test_playing_one_column_four_times_never_wins(four):
    opponent = Opponent(four, skill=Skill(), seed=1)
    for _ in range(30):
        match = opponent.new_match()
        while not match.over and len(match.board.moves) < 7 and 3 in match.legal_moves():
            match.play(3) if match.turn == "player" else match.reply()
        assert match.result != 1
        if not match.over:
            match.resign()


@pytest.mark.parametrize("bot", ["novice", "careful", "medium", "hard"])
def test_a_stranger_can_win_their_first_game(bot):
    four = playsense.game("connect-four")  # the levels are named for the usual budget
    firsts = [next(spar(Opponent(four, skill=Skill(), seed=n), bot, 1, seed=n)) for n in range(40)]
    assert 0.25 <= np.mean([match.result for match in firsts]) <= 0.75


def test_every_loss_names_the_move_that_lost_it_and_why(four):
    losses = [match for match in settled(four, "novice", 30) if match.result == 0]
    reasons = [match.report().costliest[0].why for match in losses]
    assert all(reasons)
    assert reasons.count("let the opponent win at once") > len(losses) / 3 > 2


def test_a_floor_holds_against_a_player_who_always_blocks(four):
    opponent = Opponent(four, floor=0.3, skill=Skill(), seed=1)
    matches = list(spar(opponent, "careful", 15, seed=1))[5:]
    assert np.mean([it.trade for match in matches for it in match.decisions]) > 0.05
