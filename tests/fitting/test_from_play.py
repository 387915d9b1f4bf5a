"""The people here are simulated. They differ from the bots in what fools a scale fitted on bots."""

import numpy as np
import pytest

import playsense
from playsense import Calibration, Evidence, InputError, Store
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream
from playsense.fitting.calibrating import calibration_for
from playsense.fitting.from_play import calibrate_on_matches, calibrate_on_recordings
from playsense.fitting.true_ratings import read_ratings
from playsense.matches.calibrations import find_calibration
from playsense.profiles.store import new_event
from playsense.skill.rating import Rating, win_chance

ELOS = {f"p{number}": 1000.0 + 25 * number for number in range(40)}
KNOWN = {player: Rating(elo, elo, elo) for player, elo in ELOS.items()}


def matches(each, noise, seed=1):
    """Against our uncalibrated opponent, whose strength 0.3 is 1500."""
    dice, log = np.random.default_rng(seed), []
    for player, elo in ELOS.items():
        for against in dice.normal(elo, 150, each):
            result = float(dice.random() < win_chance(elo - against))
            signals = {"speed": dice.normal(elo, noise) / 1000}
            log.append(
                (player, Evidence(result, 0.3 + (against - 1500) / 1600, signals, 10, "effort"))
            )
    return log


@pytest.mark.parametrize("ratings", [KNOWN, None])
def test_a_scale_is_fitted_from_known_ratings_or_from_results_alone(ratings):
    scale = calibrate_on_matches("mine", matches(30, 100), None, ratings).calibration
    assert Calibration.from_json(scale.to_json()) == scale and scale.people.players == 40
    for elo in 1200, 1800:
        skill = playsense.Skill(scale)
        skill.record(Evidence(0.5, 0.3, {"speed": elo / 1000}, 10, "effort"))
        assert skill.rating().elo == pytest.approx(elo, abs=90) and skill.rating().sd < 170


def test_a_scale_is_compared_with_the_one_that_it_would_replace():
    def reversed_signals(log):
        return [
            (name, Evidence(0.5, 0.3, {"speed": -it.signals["speed"]}, 10, "effort"))
            for name, it in log
        ]

    wrong = calibrate_on_matches("mine", reversed_signals(matches(6, 100)), None, KNOWN).calibration
    assert calibrate_on_matches("mine", matches(6, 100, seed=2), wrong, KNOWN).is_better


@pytest.mark.parametrize(("each", "ratings"), [(4, KNOWN), (9, None)])
def test_too_little_play_is_refused(each, ratings):
    with pytest.raises(InputError, match="too little play"):
        calibrate_on_matches("mine", matches(each, 100), None, ratings)


def test_the_command_fits_on_stored_matches_and_keeps_the_better_scale(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))

    def store_matches(database, log):
        with Store(tmp_path / database) as store:
            for player, match in log:
                store.record("mine", player, new_event("match", evidence=match, target=0.5))
        (tmp_path / "ratings.csv").write_text(
            "Name;Elo\n" + "".join(f"{p};{e}\n" for p, e in ELOS.items())
        )
        return (
            "calibrate",
            "mine",
            "--stored",
            "--database",
            tmp_path / database,
            "--ratings",
            tmp_path / "ratings.csv",
            "--cores",
            1,
        )

    assert "400 games by 40 players" in cli(*store_matches("many.db", matches(10, 100))).stdout
    saved = (tmp_path / "calibrations/mine.json").read_text()
    with Store(tmp_path / "many.db") as store:
        assert store.profile("mine", "p39").skill.rating().elo == pytest.approx(1975, abs=120)

    few = [(player, match) for player, match in matches(10, 100) if int(player[1:]) % 2]
    assert "is worse" in cli(*store_matches("few.db", few), code=1).stderr
    assert (tmp_path / "calibrations/mine.json").read_text() == saved


def test_a_scale_from_recorded_games_rates_live_matches_too(tmp_path):
    game, dice = playsense.game("connect-four"), np.random.default_rng(1)
    slips = np.linspace(0, 0.9, 20)
    rows = ["first,second,moves,first_rating,second_rating"]
    for number in range(110):
        pair = dice.choice(20, 2, replace=False)
        played = play_bots(
            game, *(f"search:100~{slips[it]:.2f}" for it in pair), new_stream(number)
        )
        moves, elos = " ".join(map(str, played.moves)), 900 - 800 * slips[pair]
        rows.append(f"p{pair[0]},p{pair[1]},{moves},{elos[0]},{elos[1]}")
    (tmp_path / "games.csv").write_text("\n".join(rows))
    with playsense.workers(1):
        fitted = calibrate_on_recordings(*game.read_recordings([tmp_path / "games.csv"]))
    scale, bots = fitted.calibration, find_calibration(game).bots
    assert scale.people.mean == pytest.approx(540, abs=1) and fitted.before[0].rmse < 400
    assert scale.bots["hard"] - scale.bots["easy"] == pytest.approx(
        bots["hard"] - bots["easy"], abs=1
    )
    ratings = []
    for bot in "search:100~0.8", "search:100":
        opponent = playsense.Opponent(game, skill=playsense.Skill(scale), seed=1)
        ratings.append(list(playsense.spar(opponent, bot, 4, seed=1))[-1].report().rating.elo)
    assert 100 < ratings[0] < ratings[1] - 150 < 950  # on these people's scale, not the bots'


def test_a_player_with_two_ratings_is_refused(tmp_path):
    (tmp_path / "ratings.csv").write_text("player,rating\nann,1500\nbo,\nann,1600\n")
    with pytest.raises(InputError, match="'ann' has two ratings"):
        read_ratings(tmp_path / "ratings.csv")


def test_no_scale_is_made_unasked_if_it_would_take_hours():
    with playsense.workers(1), pytest.raises(InputError, match=r"hours.*playsense calibrate"):
        calibration_for(playsense.game("openspiel:go(board_size=9)"))


def test_few_games_do_not_replace_a_scale_from_many_by_the_same_people():
    many = calibrate_on_matches("mine", matches(20, 60), None, KNOWN).calibration
    assert not calibrate_on_matches("mine", matches(5, 300), many, KNOWN).is_better
