import itertools
import math

import numpy as np
import pytest

import playsense
from playsense import Matcher

MOVES = {"a": -0.4, "b": -0.1, "c": 0.05, "d": 0.3, "e": 0.6}


def tug_of_war(matcher, skill, dice, turns=30):
    """A game with a running score, in which the player pulls by `skill` a turn, and by luck."""
    lead = 0.0
    for turn in range(turns):
        pulls = dice.normal(0, 0.04, 8)
        scores = dict(enumerate(np.clip(lead + pulls, -1, 1).tolist()))
        lead = scores[matcher.choose(scores, lead=lead, progress=turn / turns)]
        lead = float(np.clip(lead - dice.normal(skill, 0.02), -1, 1))
    return matcher.finish(float(lead < 0)), lead


def quiz(matcher, skill, dice):
    """A game with only a result: the opponent's answers are set against the player's."""
    points = 0.0
    for _ in range(8):
        scores = dict(enumerate(dice.uniform(-1, 1, 6).tolist()))
        points += scores[matcher.choose(scores)] - dice.normal(skill, 0.5)
    return matcher.finish(float(points < 0)), points


@pytest.mark.parametrize("target", [0.3, 0.5, 0.7])
@pytest.mark.parametrize(
    ("game", "skill"), [(tug_of_war, -0.02), (tug_of_war, 0.03), (quiz, -0.3), (quiz, 0.4)]
)
def test_the_target_is_held_without_a_rubber_band(game, skill, target):
    matcher, dice = Matcher(target=target, seed=1), np.random.default_rng(2)
    results = np.array([game(matcher, skill, dice)[0].result for _ in range(310)])[10:]
    assert results.mean() == pytest.approx(target, abs=0.05)
    assert abs(np.corrcoef(results[1:], results[:-1])[0, 1]) < 0.15


def test_a_running_score_stays_close_yet_a_good_day_wins():
    matcher, dice = Matcher(seed=1), np.random.default_rng(3)
    leads = [tug_of_war(matcher, 0.02, dice)[1] for _ in range(60)]
    assert np.abs(leads).mean() < 0.05  # unopposed, this player would gain 0.6
    copies = [Matcher.from_json(matcher.to_json()) for _ in range(60)]
    assert np.mean([tug_of_war(copy, 0.028, dice)[0].result for copy in copies]) > 0.7


def test_it_follows_a_player_who_improves_after_a_long_time():
    matcher, dice = Matcher(seed=1), np.random.default_rng(4)
    for _ in range(500):
        quiz(matcher, -0.3, dice)
    results = [quiz(matcher, 0.4, dice)[0].result for _ in range(120)]
    assert np.mean(results[30:]) == pytest.approx(0.5, abs=0.12)


def mean_score(matcher):
    return np.mean([MOVES[matcher.choose(MOVES)] for _ in range(2000)])


def test_strength_is_monotone_from_the_worst_move_through_random_to_the_best():
    scores = [mean_score(Matcher(strength=dial, seed=1)) for dial in np.linspace(-1, 1, 9)]
    assert all(weaker < stronger for weaker, stronger in itertools.pairwise(scores))
    assert scores[::4] == pytest.approx([-0.4, 0.09, 0.6], abs=0.02)


def test_a_floor_and_a_ceiling_hold_against_the_pull_of_the_score():
    def final_lead(skill, **terms):
        dice = np.random.default_rng(1)
        return np.mean([tug_of_war(Matcher(seed=n, **terms), skill, dice)[1] for n in range(20)])

    assert abs(final_lead(0.0)) < 0.05
    assert final_lead(0.0, floor=0.3) == pytest.approx(final_lead(0.0, strength=0.3), abs=0.12)
    assert final_lead(0.0, floor=0.3) > 0.3 and final_lead(0.03, ceiling=0.0) < -0.6


def test_rosas_plays_the_move_nearest_a_level_score_and_hva_averages_trades():
    matcher = Matcher(style="rosas", seed=1)
    assert matcher.choose(MOVES, lead=-0.25) == matcher.choose(MOVES, lead=0.15) == "c"
    report = matcher.finish(1)
    assert report.hva == pytest.approx((0.3 - 0.1) / 2)
    assert [choice.move for choice in report.decisions] == ["c", "c"]
    assert report.decisions[0].decision.projected == pytest.approx(list(MOVES.values()))


def test_posas_plays_freely_only_inside_its_band():
    matcher = Matcher(style="posas", seed=1)
    assert (matcher.choose(MOVES, lead=0.01), matcher.choose(MOVES, lead=0.2)) == ("e", "c")


def test_challenge_sensitive_selection_steps_through_the_ranks():
    matcher = Matcher(style="challenge", seed=1)
    leads = [0, -0.5, -0.5, -0.5, 0.5, 0]
    assert "".join(matcher.choose(MOVES, lead=lead) for lead in leads) == "cdeedd"


@pytest.mark.parametrize("count", range(2, 30))
def test_a_position_in_which_every_move_is_alike_does_not_upset_the_next(count):
    matcher = Matcher(seed=1)
    matcher.choose(dict.fromkeys(range(count), 0.1), lead=0.03, progress=0.1)
    assert matcher.choose(MOVES, lead=-0.3, progress=0.2) != "a"


def test_a_winning_move_is_taken_at_any_strength():
    assert Matcher(strength=-1).choose(MOVES, winning="e") == "e"


@pytest.mark.parametrize(
    ("scores", "standing", "cause"),
    [
        ({}, {}, "no moves"),
        ({"a": 0.1, "b": math.nan}, {}, "'b'"),
        ({"a": 1.5}, {"lead": 0}, "'a'"),
        ({"a": "0.5"}, {}, "'a'"),
        ({"a": None}, {}, "'a'"),
        ({"a": [0.1, 0.2], "b": 0.3}, {}, "'a'"),
        (MOVES, {"lead": math.inf}, "lead"),
        (MOVES, {"progress": -0.1}, "progress"),
        (MOVES, {"winning": "z"}, "'z'"),
    ],
)
def test_bad_scores_are_refused_and_change_nothing(scores, standing, cause):
    matcher = Matcher(seed=1)
    matcher.choose(MOVES)
    before = matcher.to_json()
    with pytest.raises(playsense.InputError, match=cause):
        matcher.choose(scores, **standing)
    with pytest.raises(playsense.InputError, match="result"):
        matcher.finish(2)
    assert matcher.to_json() == before


@pytest.mark.parametrize(
    "terms", [{"target": 1}, {"floor": 0.5, "ceiling": 0}, {"strength": 3}, {"style": "x"}]
)
def test_bad_terms_are_refused(terms):
    with pytest.raises(playsense.InputError):
        Matcher(**terms)


def test_logged_matches_of_known_players_make_a_scale():
    dice, skills = np.random.default_rng(5), np.linspace(-0.02, 0.035, 8)
    ratings = {f"bot {number}": 1500 + 20_000 * skill for number, skill in enumerate(skills)}
    log = []
    for player, skill in zip(ratings, skills, strict=True):
        matcher = Matcher(seed=1)
        log += [(player, tug_of_war(matcher, skill, dice)[0].evidence) for _ in range(12)]
    calibration = playsense.calibrate_from_log(log, ratings)
    reports = [tug_of_war(Matcher(calibration=calibration), 0.025, dice)[0] for _ in range(20)]
    assert np.mean([report.rating.elo for report in reports]) == pytest.approx(2000, abs=100)
    assert reports[0].calibrated and "would beat bot" in reports[0].summary
    with pytest.raises(playsense.InputError, match="at least 5 players"):
        playsense.calibrate_from_log(log[:20], ratings)


def test_a_strangers_opening_is_kept_level_unless_a_limit_forbids_it():
    def first_choices(**terms):
        scores = {"win": 0.8, "level": 0.0, "lose": -0.8}
        return [Matcher(seed=seed, **terms).choose(scores) for seed in range(200)]

    assert set(first_choices()) == {"level"}
    assert first_choices(floor=0.6).count("win") > 150
    assert first_choices(ceiling=-0.6).count("lose") > 150


def test_the_one_escape_from_a_sure_loss_is_taken_until_the_player_keeps_losing():
    def escapes(matcher):
        scores = {"block": -0.7, "a": -1.0, "b": -1.0, "c": -0.98}
        return np.mean([matcher.choose(scores) == "block" for _ in range(100)])

    matcher = Matcher(seed=1)
    assert escapes(matcher) == 1
    matcher.finish(0.5)
    assert escapes(matcher) == 1
    for _ in range(30):
        matcher.finish(0)
    assert escapes(matcher) < 0.2
