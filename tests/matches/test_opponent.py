import dataclasses
import json

import numpy as np
import pytest

import playsense
from playsense import InputError, Key, Opponent, spar
from playsense.bots.fairness import fairness
from playsense.games.arena.arena import Round
from playsense.skill.skill import Skill


@pytest.fixture(scope="module")
def four():
    return playsense.game("connect-four")


@pytest.fixture(scope="module")
def arena():
    return playsense.game("arena")


def finish(match, choose=min):
    while not match.over:
        match.play(choose(match.legal_moves())) if match.turn == "player" else match.reply()
    return match


def test_a_wrong_move_is_refused_and_changes_nothing(four):
    match = Opponent(four, seed=1).new_match(first="player")
    for wrong in 7, -1, 2.5, "3", None, True:
        with pytest.raises(InputError, match="not a legal move"):
            match.play(wrong)
    with pytest.raises(InputError, match="player's turn"):
        match.reply()
    with pytest.raises(InputError, match="not over"):
        match.report()
    match.play(3.0)
    with pytest.raises(InputError, match="opponent's turn"):
        match.play(3)
    assert match.board.moves == [3]
    with pytest.raises(InputError, match="over"):
        finish(match).reply()


@pytest.mark.parametrize(("bot", "target"), [("random", 0.7), ("uct:100", 0.3)])
def test_the_score_settles_on_the_target(four, bot, target):
    opponent = Opponent(four, target=target, simulations=600, skill=Skill(), seed=1)
    results = [match.result for match in spar(opponent, bot, 210, seed=1)]
    assert np.mean(results[10:]) == pytest.approx(target, abs=0.06)


def test_it_takes_every_win_even_at_its_weakest(four):
    matches = list(spar(Opponent(four, strength=-0.1, skill=Skill(), seed=1), "random", 40, seed=1))
    chances = [
        c for match in matches for c in match.decisions if c.decision.projected.max() > 0.999
    ]
    assert len(chances) > 5 and all(choice.regret == 0 for choice in chances)


def test_one_winning_line_stops_working(four):
    opponent = Opponent(four, target=0.5, simulations=600, seed=1)
    matches = [finish(opponent.new_match()) for _ in range(60)]
    assert np.mean([match.result for match in matches[10:]]) < 0.65
    assert len({tuple(match.board.moves) for match in matches}) > 50


@pytest.mark.parametrize(
    "name", ["openspiel:pig(winscore=20)", "openspiel:mancala", "in-a-row:4,5,4"]
)
def test_games_with_chance_or_extra_turns_are_played_and_rated_from_results(name):
    opponent = Opponent(playsense.game(name), simulations=40, seed=1)
    match = finish(opponent.new_match(first="opponent"))
    report = match.report(review=False)
    assert not report.calibrated and "results alone" in report.summary
    assert (report.rating.elo - Skill().rating().elo) * (report.result - 0.5) >= 0
    assert report.rating.sd < Skill().rating().sd


def test_the_report_names_the_move_that_lost_the_game(four):
    match = finish(Opponent(four, style="strongest", seed=1).new_match(), choose=max)
    report = match.report()
    worst = report.costliest[0]
    assert report.result == 0 and report.calibrated
    assert match.board.moves[worst.turn] == worst.move != worst.better and worst.cost > 0.3


@pytest.mark.parametrize("name", ["connect-four", "arena"])
def test_loading_and_going_on_equals_never_stopping(name, tmp_path):
    game = playsense.game(name)
    opponent = Opponent(game, target=0.6, simulations=200, seed=1)
    list(spar(opponent, "random", 2, seed=1))
    opponent.save(tmp_path / "opponent.json")
    loaded = Opponent.load(tmp_path / "opponent.json", game)
    ours, theirs = (next(spar(one, "random", 1, seed=2)).report() for one in (opponent, loaded))
    assert dataclasses.replace(ours, decisions=()) == dataclasses.replace(theirs, decisions=())
    with pytest.raises(InputError, match=f"plays {name}"):
        Opponent.load(tmp_path / "opponent.json", "in-a-row:3,3,3")


def test_a_saved_player_outlives_a_change_of_rules(arena, caplog):
    opponent = Opponent(arena, simulations=np.int64(50), floor=np.float32(0), seed=1)
    saved = json.loads(json.dumps(opponent.to_json()))
    loaded = Opponent.from_json(saved, playsense.game("arena", hp=300))
    assert loaded.rating == opponent.rating and "have changed" in caplog.text


def test_a_baseline_says_that_it_cannot_rate_without_a_calibration():
    opponent = Opponent(playsense.game("in-a-row:3,3,3"), style="rosas", simulations=50, seed=1)
    assert finish(opponent.new_match()).report().summary.startswith("Not rated")
    with pytest.raises(InputError, match="Only the even"):
        opponent.challenge = playsense.Challenge(target=0.7)


def test_no_game_gets_the_calibration_of_another(arena):
    other = playsense.game("arena", hp=300)
    assert Opponent(other).skill.calibration is None
    with pytest.raises(InputError, match="calibrated for"):
        Opponent(other, skill=Opponent(arena).skill)


@pytest.mark.parametrize("bot", ["random", "slide", "medium"])
def test_arena_rounds_are_close_and_lively(arena, bot):
    matches = list(spar(Opponent(arena, skill=Skill(), seed=1), bot, 6, seed=1))
    measures = fairness(matches)
    assert np.median([abs(match.report(review=False).gap) for match in matches]) <= 15
    assert measures.measures["damage_rate"] >= 4
    assert measures.blunders <= 0.05 and measures.lead_changes > 2


def test_full_strength_beats_the_published_search_with_the_same_character():
    opponent = Opponent(
        playsense.game("arena", p1="BASALT"), style="strongest", skill=Skill(), seed=1
    )
    assert np.mean([match.result for match in spar(opponent, "uct:400", 6, seed=1)]) <= 1 / 6


def test_the_opponent_cannot_react_within_fourteen_frames(arena):
    def its_keys(player_jumps_at):
        match = Opponent(arena, seed=1).new_match()
        for frame in range(200):
            match.step(Key.UP if frame == player_jumps_at else 0)
        return np.array(match.round.key_log)[:, 1]

    differences = np.flatnonzero(its_keys(2) != its_keys(None))
    assert differences[0] >= 2 + 15


def test_a_match_of_several_rounds_goes_to_whoever_won_most():
    match = next(
        spar(Opponent(playsense.game("arena", rounds=3, seconds=10), seed=1), "rush", 1, seed=1)
    )
    assert len(match.rounds) == 3
    assert match.result == (1 + np.sign(sum(played.result - 0.5 for played in match.rounds))) / 2


def test_bad_keys_are_refused_and_change_nothing(arena):
    match = Opponent(arena, seed=1).new_match()
    for wrong in 128, -1, 1.5, "A", None:
        with pytest.raises(InputError, match="keys"):
            match.step(wrong)
    assert match.step(0).scene.tobytes() == Round(arena).step(0, 0).scene.tobytes()
