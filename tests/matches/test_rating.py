import json

import numpy as np
import pytest
from scipy.stats import spearmanr

import playsense
from playsense import Calibration, Evidence, Mastery, Opponent, spar
from playsense.bots.sparring import play_bots
from playsense.compiled import new_stream
from playsense.fitting.calibrating import calibration_for
from playsense.matches.calibrations import all_calibrations, calibration_path, find_calibration
from playsense.matches.recordings import rate_recordings
from playsense.skill.mastery import Progress
from playsense.skill.rating import win_chance
from playsense.skill.signal_model import Curve, SignalModel
from playsense.skill.skill import Skill

# A scale on which a match reads the player's Elo, give or take 200 of luck and 70 of style.
SAME = Curve([-1000.0, 4000.0], [-1000.0, 4000.0])
SCALE = Calibration(
    "simulated",
    {"easy": 1100.0, "medium": 1500.0, "hard": 1900.0},
    {
        "live": SignalModel(
            {"reading": SAME}, SAME, Curve([0.0], [200.0]), 10, 70.0, {"reading": [0, 1, 200]}
        )
    },
    Curve([-1.0, 1.0], [0.0, 3000.0]),
    counts_results=True,
)


def curve_of(elos, dice, style=None, target=0.5):
    """Return a simulated player's rating after each match; `elos` is the truth in each."""
    skill, style, curve = Skill(SCALE), dice.normal(0, 70) if style is None else style, []
    for elo in elos:
        strength = skill.strength_for(target)
        result = float(dice.random() < win_chance(elo - SCALE.elo_at(strength)))
        skill.record(Evidence(result, strength, {"reading": dice.normal(elo + style, 200)}, 10))
        curve.append(skill.rating())
    return curve


def test_intervals_cover_nine_players_in_ten():
    dice = np.random.default_rng(1)
    players = [(elo, curve_of([elo] * 10, dice)) for elo in dice.normal(1500, 330, 200)]
    for matches in 1, 3, 10:
        covered = [
            curve[matches - 1].low <= elo <= curve[matches - 1].high for elo, curve in players
        ]
        assert 0.85 <= np.mean(covered) <= 0.97


def test_results_overrule_a_style_that_fools_the_signals():
    dice = np.random.default_rng(2)
    curves = [curve_of([1500] * 120, dice, style=300) for _ in range(8)]
    early, late = (np.mean([curve[at].elo for curve in curves]) for at in (2, -1))
    assert early > 1650 and abs(late - 1500) < 70


def test_the_rating_follows_a_player_who_improves():
    dice = np.random.default_rng(3)
    curves = [curve_of([1300] * 100 + [1700] * 15, dice) for _ in range(6)]
    assert np.mean([curve[-1].elo for curve in curves]) > 1620


def test_an_open_interval_is_the_same_after_loading():
    skill, opened = Skill(SCALE), 0
    for _ in range(30):
        skill.record(Evidence(1.0, 0.2, {"reading": 2400.0}, 10))
        opened += skill.rating().high == np.inf
        assert Skill.from_json(skill.to_json()).rating() == skill.rating()
    assert opened


def test_a_match_with_no_decisions_says_that_it_cannot_tell():
    skill = Skill(SCALE)
    skill.record(Evidence(0.5))
    assert skill.summary().endswith("too little play to tell yet.")


@pytest.mark.parametrize("missing", ["sharp", "vague", "contrary"])
def test_the_other_signals_stand_in_for_one_that_is_missing(missing):
    dice, elos = np.random.default_rng(8), {str(n): 1000.0 + 10 * n for n in range(100)}

    def match(elo, without=None):
        luck = dice.normal(0, 80)
        signals = {"sharp": elo + luck, "vague": dice.normal(elo, 150), "contrary": 2 * luck - elo}
        return Evidence(0.5, None, {k: v for k, v in signals.items() if k != without}, 10)

    scale = playsense.calibrate_from_log([(n, match(elos[n])) for n in [*elos] * 4], elos)
    for elo in 1200, 1800:
        skill = Skill(scale)
        for _ in range(10):
            skill.record(match(elo, without=missing))
        assert skill.rating().low < elo < skill.rating().high and skill.rating().sd < 130


def test_a_scale_follows_a_signal_that_bends():
    """Below 1500 only the first signal tells players apart, and above it only the second."""
    dice = np.random.default_rng(6)
    elos = {f"player {number}": 1000.0 + 10 * number for number in range(100)}

    def match(elo):
        signals = {"low": min(elo, 1500), "high": np.exp(max(elo - 1500, 0) / 200)}
        noisy = {name: value * dice.normal(1, 0.02) for name, value in signals.items()}
        return Evidence(0.5, None, noisy, 10)

    log = [(name, match(elo)) for name, elo in elos.items() for _ in range(3)]
    scale = playsense.calibrate_from_log(log, elos)
    for elo in 1150, 1450, 1650, 1900:
        skill = Skill(scale)
        for _ in range(5):
            skill.record(match(elo))
        assert skill.rating().elo == pytest.approx(elo, abs=60)


@pytest.mark.parametrize(
    ("players", "each", "elo", "signals", "reason"),
    [
        (40, 1, 1500.0, {"noise": 1.0}, "more than once"),
        (8, 5, 1500.0, {}, "with choices"),
        (8, 5, float("nan"), {"noise": 1.0}, "must be a number"),
    ],
)
def test_a_log_that_cannot_make_a_scale_is_refused(players, each, elo, signals, reason):
    elos = {str(number): elo + 20 * number for number in range(players)}
    log = [(name, Evidence(1, None, signals, 10)) for name in elos] * each
    with pytest.raises(playsense.InputError, match=reason):
        playsense.calibrate_from_log(log, elos)


def test_a_scale_of_meaningless_signals_stays_unsure():
    dice, elos = np.random.default_rng(7), {str(n): 1000.0 + 40 * n for n in range(25)}

    def match():
        return Evidence(0.5, None, dict(zip("abcdefg", dice.normal(size=7), strict=True)), 10)

    skill = Skill(playsense.calibrate_from_log([(name, match()) for name in [*elos] * 2], elos))
    before = skill.rating().sd
    for _ in range(3):
        skill.record(match())
    assert skill.rating().sd > 0.7 * before


def test_a_rating_is_told_in_plain_words():
    assert SCALE.in_words(1647) == "would beat the Medium bot about 7 times in 10"
    assert Mastery.parse("70%:Medium", SCALE).elo == pytest.approx(1647, abs=1)
    with pytest.raises(playsense.InputError, match="no bot 'expert'"):
        Mastery.parse("70%:expert", SCALE)


def test_mastery_survives_being_checked_after_every_match():
    dice = np.random.default_rng(4)
    curves = [curve_of([1500] * 50, dice) for _ in range(100)]
    assert np.mean([Mastery(1600).progress(curve) is Progress.MASTERED for curve in curves]) <= 0.05
    assert (
        np.mean([Mastery(1400).progress(curve[:30]) is Progress.MASTERED for curve in curves])
        >= 0.55
    )


def test_learners_are_told_apart():
    dice, goal = np.random.default_rng(5), Mastery(2200)
    flat = [goal.progress(curve_of([1300] * 30, dice)) for _ in range(30)]
    rising = [goal.progress(curve_of(1200 + 12 * np.arange(30), dice)) for _ in range(30)]
    assert flat.count(Progress.STUCK) >= 21 and rising.count(Progress.PROGRESSING) >= 24
    assert goal.progress(curve_of([1300] * 3, dice)) is Progress.TOO_EARLY


@pytest.mark.parametrize(("name", "matches"), [("connect-four", 6), ("arena", 1)])
def test_the_shipped_scales_order_their_levels_and_the_next_match_starts_there(name, matches):
    ratings, strengths = [], []
    for bot in "random", "medium", "strongest":
        opponent = Opponent(playsense.game(name), seed=7)
        ratings.append(list(spar(opponent, bot, matches, seed=7))[-1].report().rating.elo)
        strengths.append(opponent.skill.strength_for(0.5))
    assert min(np.diff(ratings)) > 150 and min(np.diff(strengths)) > 0.08


def test_recorded_games_rate_both_sides():
    game, bots = playsense.game("connect-four"), ["random", "uct:60", "search:2000"]
    pairs = [(first, second) for first in bots for second in bots if first != second] * 3
    recordings = [
        play_bots(game, *pair, new_stream(8, number)) for number, pair in enumerate(pairs)
    ]
    rated = rate_recordings(game, recordings, find_calibration(game))
    assert [row.player for row in rated] == bots[::-1]
    assert rated[0].rating.low > rated[-1].rating.high and rated[0].games == 12


def test_real_bots_are_ordered_from_single_rounds(reference_data):
    """The default arena's scale stands in for ZEN's own, which would take a minute to make."""
    folder = reference_data / "fightingice"
    zen = playsense.game("arena", characters=folder / "characters", p1="ZEN", p2="ZEN")
    borrowed = find_calibration(playsense.game("arena")).to_json() | {"game": zen.fingerprint}
    truth = dict(np.loadtxt(folder / "bot-rounds/ratings.csv", str, delimiter=",", skiprows=1))
    pairs = []
    for file, *bots in np.loadtxt(folder / "bot-rounds/index.csv", str, delimiter=",", skiprows=1)[
        ::2, :3
    ]:
        _, recordings = zen.read_recordings([folder / "bot-rounds" / file])
        rated = sorted(
            rate_recordings(zen, recordings, Calibration.from_json(borrowed)),
            key=lambda row: row.player,
        )
        pairs += [(float(truth[bot]), row.rating.elo) for bot, row in zip(bots, rated, strict=True)]
    assert spearmanr(pairs).statistic > 0.65


def test_a_new_game_is_calibrated_once_and_then_rated_on_its_own_scale(monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    game = playsense.game("in-a-row:4,4,3", simulations=600)
    assert find_calibration(game) is None
    with playsense.workers(1):
        calibration = calibration_for(game)
    assert calibration == find_calibration(game) == Opponent(game).skill.calibration
    assert (
        calibration.bots["strongest"]
        > calibration.bots["medium"]
        == 1500
        > calibration.bots["random"]
    )
    assert min(row.spearman for row in calibration.accuracy if row.matches == 3) > 0.4

    saved = json.loads(calibration_path(game.fingerprint).read_text())
    damage = [
        {"matched": "high"},
        {"matched": {"xs": [0, 1], "ys": [0]}},
        {"choices": {"weights": [1.0]}},
        {"bots": {"medium": float("nan")}},
    ]
    for fault in damage:
        with pytest.raises(playsense.InputError, match="cannot be used"):
            Calibration.from_json(saved | fault)


@pytest.mark.parametrize("content", ["", "{", '{"format": "playsense.calibration", "version": 1}'])
def test_a_damaged_scale_is_named_and_stops_nothing(content, monkeypatch, tmp_path, caplog):
    game = playsense.game("connect-four")
    shipped = find_calibration(game)
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    calibration_path(game.fingerprint).parent.mkdir()
    calibration_path(game.fingerprint).write_text(content)
    assert find_calibration(game) == all_calibrations()["connect-four"] == shipped
    assert str(calibration_path(game.fingerprint)) in caplog.text
