import copy
import json

import numpy as np
import pytest

import playsense
from playsense import InputError, Mastery, Matcher, Opponent
from playsense.bots.names import parse_bot
from playsense.compiled import new_stream
from playsense.games.turns import Board


@pytest.fixture(scope="module")
def four():
    return playsense.game("connect-four")


def after(board, *moves):
    ahead = Board(board.rules)
    for move in [*board.moves, *moves]:
        ahead.play(move)
    return ahead


def loses_at_once(board, move):
    ahead = after(board, move)
    return any(after(ahead, reply).over for reply in ahead.legal_moves())


def career(game, seed, *, quits):
    """A novice, who may start a new game in place of any move that would lose."""
    opponent, curve = Opponent(game, seed=seed), []
    player = game.bots.player(parse_bot(game, "novice"), new_stream(seed))
    for number in range(25):
        match = opponent.new_match("opponent" if number % 2 else "player")
        curve.append(opponent.rating)
        while not match.over:
            if match.turn == "opponent":
                match.reply()
            elif loses_at_once(match.board, move := player(match.board)) and quits:
                break
            else:
                match.play(move)
    return opponent, curve[1:]


def test_leaving_lost_games_does_not_pay(four):
    honest, quitters = ([career(four, n, quits=quits) for n in range(4)] for quits in (False, True))
    fair, cheated = (np.mean([it.rating.elo for it, _ in runs]) for runs in (honest, quitters))
    assert abs(cheated - fair) < 90
    goal = Mastery(Opponent(four).skill.calibration.bots["novice"] + 100)
    assert all(goal.reached_at(curve) is None for _, curve in quitters)
    assert all(it.skill.left > 5 for it, _ in quitters) and not any(
        it.skill.left for it, _ in honest
    )


def test_a_level_position_costs_nothing(four):
    opponent = Opponent(four, seed=1)
    before = opponent.rating, opponent.skill.strength_for(0.5)
    for _ in range(5):
        match = opponent.new_match()
        match.play(3)
        match.reply()
    match.leave()
    assert match.over and match.turn is None and match.result is None and match.report().left
    assert (opponent.rating, opponent.skill.strength_for(0.5)) == before
    assert (opponent.skill.left, opponent.skill.matches) == (5, 0)


@pytest.mark.parametrize("name", ["connect-four", "arena"])
def test_resigning_is_a_loss_and_brings_an_easier_opponent(name):
    opponent = Opponent(playsense.game(name), seed=1)
    strength, match = opponent.skill.strength_for(0.5), opponent.new_match()
    match.resign()
    assert match.over and match.result == 0 and not match.report().left
    assert opponent.skill.strength_for(0.5) < strength and opponent.skill.matches == 1
    with pytest.raises(InputError, match="over"):
        match.resign()


def test_closing_the_game_on_a_lost_position_does_not_pay(four):
    opponent = Opponent(four, style="strongest", seed=1)
    match = opponent.new_match()
    while not loses_at_once(match.board, move := match.legal_moves()[0]):
        match.play(move)
        match.reply()
    match.play(move)
    loaded = Opponent.from_json(json.loads(json.dumps(opponent.to_json())), four)
    assert not match.over
    loaded.new_match(), opponent.new_match()
    assert match.result == 0 and loaded.skill.left == 1
    assert loaded.rating == opponent.rating != Opponent(four).rating


def test_an_arena_round_is_lost_if_it_is_left_when_far_behind():
    opponent = Opponent(playsense.game("arena"), style="strongest", seed=1)
    early = opponent.new_match()
    early.step(0)
    late = opponent.new_match()
    while late.step(0).p1.hp > 250:
        pass
    late.leave()
    assert (early.result, late.result, opponent.skill.left) == (None, 0, 2)
    assert late.report().gap >= 150


def test_a_matcher_judges_a_match_that_is_left_by_its_last_score():
    matcher = Matcher(seed=1)
    matcher.choose({"a": 0.0, "b": 0.05})
    assert matcher.leave().result is None and matcher.rating == Matcher().rating
    matcher.choose({"a": 0.8, "b": 0.9})
    twin = copy.deepcopy(matcher)
    assert matcher.leave().result == 0 and matcher.rating == twin.resign().rating
    assert (matcher.skill.left, twin.skill.left) == (2, 1)


def test_resigning_at_once_in_the_arena_lowers_the_rating_each_time():
    opponent = Opponent(playsense.game("arena"), seed=1)
    ratings = [opponent.rating.elo]
    for _ in range(6):
        match = opponent.new_match()
        for _ in range(90):
            match.step(0)
        match.resign()
        ratings.append(opponent.rating.elo)
    assert ratings == sorted(ratings, reverse=True) and ratings[-1] < ratings[0] - 300


def test_an_undecided_match_is_no_match_where_only_results_count():
    matcher = Matcher(seed=1)
    for _ in range(5):
        matcher.choose({"a": -0.4})
    assert matcher.leave().summary == Matcher().summary() and matcher.terms().stranger
