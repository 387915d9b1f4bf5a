"""Run with -s to print the figures in docs/methods/difficulty.md."""

import math
import subprocess
import sys
from dataclasses import astuple
from statistics import NormalDist

import numpy as np
import pytest

from playsense import Difficulty, InputError

NAMES = ["easy", "normal", "hard"]


# Each simulated player is the levels, the chance of winning at one, and the even level if any.
# None of these win curves is the logistic that Difficulty assumes.
def uneven_names(count, spacing):
    def player(random, target):
        while True:
            strengths = np.cumsum(spacing * (0.1 + random.exponential(size=count)))
            skill = NormalDist(random.uniform(strengths[0] - 300, strengths[-1] + 300), 280)
            chances = np.array([0.97 - 0.94 * skill.cdf(strength) for strength in strengths])
            if chances[0] > target > chances[-1]:
                names = [f"level {number}" for number in range(count)]
                even = np.interp(-0.5, -chances, range(count), left=np.nan, right=np.nan)
                return names, dict(zip(names, chances, strict=True)).get, even

    return player


def ramp(width):
    def player(random, _):
        even = random.uniform(0.25 * width, 1 - 0.25 * width)
        return (0.0, 1.0), lambda level: min(max(0.5 + (even - level) / width, 0), 1), even

    return player


def power_law(random, _):
    even = math.exp(random.uniform(math.log(3), math.log(400)))
    return (1, 1000), lambda level: 1 / (1 + (level / even) ** 2), even


PLAYERS = {
    "3 names": uneven_names(3, 600),
    "10 names": uneven_names(10, 150),
    "gentle ramp": ramp(0.8),
    "cliff": ramp(0.03),
    "power law": power_law,
}


def play(difficulty, chance, random, matches):
    results = []
    for _ in range(matches):
        level = difficulty.next()
        results.append(random.random() < chance(level))
        difficulty.record(level, result=results[-1])
    return results


@pytest.mark.parametrize("target", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("kind", PLAYERS)
def test_it_holds_the_target_over_matches_11_to_50(kind, target):
    random = np.random.default_rng(2027)
    rates, covered = [], []
    for seed in range(200):
        levels, chance, even = PLAYERS[kind](random, target)
        difficulty = Difficulty(levels, target=target, seed=seed)
        rates.append(np.mean(play(difficulty, chance, random, 50)[10:]))
        if not np.isnan(even):
            covered.append(difficulty.rating().low <= even <= difficulty.rating().high)
    print(f"{kind}, {target}: {np.mean(rates):.1%} ± {np.std(rates):.1%}; {np.mean(covered):.0%}")
    assert np.mean(rates) == pytest.approx(target, abs=0.05)
    assert np.mean(covered) > (0.7 if kind == "power law" else 0.85)


def test_it_mixes_two_levels_when_the_target_lies_between_them():
    chance = {"easy": 0.99, "normal": 0.9, "hard": 0.1}.get
    results = play(Difficulty(NAMES, target=0.7, seed=1), chance, np.random.default_rng(1), 1000)
    assert np.mean(results) == pytest.approx(0.7, abs=0.03)


def test_it_follows_a_player_who_improves_after_a_long_time():
    difficulty, random = Difficulty((0.0, 10.0), seed=1), np.random.default_rng(1)
    play(difficulty, lambda level: 1 - NormalDist(3, 1).cdf(level), random, 3000)
    assert difficulty.rating().level == pytest.approx(3, abs=0.7)
    play(difficulty, lambda level: 1 - NormalDist(7, 1).cdf(level), random, 30)
    assert difficulty.rating().level == pytest.approx(7, abs=1)


@pytest.mark.parametrize(
    ("levels", "easiest", "hardest"),
    [
        (NAMES, "easy", "hard"),
        (["off", "on"], "off", "on"),
        ([100, 200, 800], 100, 800),
        (range(1, 21), 1, 20),
        ((20, 1), 20, 1),
        ((2.0, 0.2), 2.0, 0.2),
        ((0, 1e-6), 0.0, 1e-6),
    ],
)
def test_a_winner_gets_the_hardest_level_and_a_loser_the_easiest(levels, easiest, hardest):
    for result, expected in ((0, easiest), (1, hardest)):
        difficulty = Difficulty(levels, seed=1)
        for _ in range(15):
            difficulty.record(difficulty.next(), result)
        assert (difficulty.next(), type(difficulty.next())) == (expected, type(expected))
        assert difficulty.rating().low < difficulty.rating().level < difficulty.rating().high


def test_it_learns_from_levels_that_the_player_chose():
    difficulty = Difficulty(NAMES)
    for _ in range(10):
        difficulty.record("normal", 1)
        difficulty.record("hard", 0)
    assert 1 < difficulty.rating().level < 2
    assert difficulty.chance("normal") > 0.8 > 0.2 > difficulty.chance("hard")


@pytest.mark.parametrize(
    "levels",
    ["easy", [], ["easy"], ["a", "a"], ["a", 1], {"a", "b"}, (1, 1), (0, math.nan), 5, range(0)],
)
def test_bad_levels_are_refused(levels):
    with pytest.raises(InputError, match="levels"):
        Difficulty(levels)


@pytest.mark.parametrize("options", [{"target": 70}, {"target": math.nan}, {"seed": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Difficulty(NAMES, **options)


@pytest.mark.parametrize(
    ("levels", "level", "result"),
    [
        (NAMES, "brutal", 1),
        (NAMES, "easy", -1),
        (NAMES, "easy", "1"),
        ((1, 9), 10, 1),
        ((1, 9), "2", 1),
    ],
)
def test_a_bad_record_changes_nothing(levels, level, result):
    difficulty = Difficulty(levels, seed=1)
    with pytest.raises(InputError):
        difficulty.record(level, result)
    assert difficulty.to_json() == Difficulty(levels, seed=1).to_json()


def test_it_needs_no_heavy_library():
    program = (
        "import sys, playsense; playsense.Difficulty((1, 9)).next();"
        "sys.exit(bool({'numba', 'scipy', 'polars'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def settled(levels, wins_at, matches=200):
    difficulty = Difficulty(levels, seed=1)
    play(difficulty, wins_at, np.random.default_rng(1), matches)
    return difficulty


def even_at(even, sd=9):
    return lambda level: 1 - NormalDist(even, sd).cdf(level)


even_at_12 = even_at(12, sd=3)


@pytest.mark.parametrize("levels", [(1, 21), (1, 60), (5, 15), (1.0, 20.0), (-20, 20)])
def test_a_changed_range_keeps_the_rating_and_the_count(levels):
    old = settled((1, 20), even_at_12)
    saved, new = old.to_json(), old.with_levels(levels)
    assert astuple(new.rating()) == pytest.approx(astuple(old.rating()), abs=1e-3)
    assert (new.matches, new.target, old.to_json()) == (200, old.target, saved)


@pytest.mark.parametrize(
    ("levels", "lower", "upper"),
    [
        (["tutorial", "easy", "normal", "hard"], 2, 3),
        (["normal", "hard"], 0, 1),
        (["easy", "normal", "tough", "hard", "brutal"], 1, 3),
        (["casual", "medium", "hard"], 1, 2),
        (["Story", "EASY", "Normal", "Hard"], 2, 3),
    ],
)
def test_a_changed_list_keeps_the_player_between_the_same_levels(levels, lower, upper):
    old = settled(NAMES, {"easy": 0.99, "normal": 0.85, "hard": 0.15}.get)
    rating = old.with_levels(levels).rating()
    assert lower < rating.level < upper
    assert rating.high - rating.low < 2


def test_shared_levels_keep_their_chances_through_one_patch_after_another(tmp_path):
    first = settled(NAMES, {"easy": 0.99, "normal": 0.85, "hard": 0.15}.get)
    first.with_levels(["easy", "normal", "tough", "tougher", "hard"]).save(tmp_path / "saved.json")
    last = Difficulty.load(tmp_path / "saved.json").with_levels(["normal", "tough", "hard", "mad"])
    assert last.chance("normal") == pytest.approx(first.chance("normal"))
    assert last.chance("hard") == pytest.approx(first.chance("hard"))
    assert last.chance("normal") > last.chance("tough") > last.chance("hard") > last.chance("mad")


def test_a_range_that_goes_on_from_the_old_one_starts_where_the_player_was():
    assert settled((1, 20), even_at_12).with_levels((20, 40)).next() == 20


def test_a_list_of_numbers_can_become_a_range():
    old = settled([1, 2, 10, 14, 100], even_at_12)
    assert 10 < old.with_levels((1, 100)).rating().level < 14


@pytest.mark.parametrize("levels", [["a", "b", "c", "d"], (100.0, 400.0), (20, 1)])
def test_levels_that_share_nothing_give_a_wide_interval(levels):
    new = settled((1, 20), even_at_12).with_levels(levels)
    fresh, rating = Difficulty(levels).rating(), new.rating()
    assert fresh.low < rating.level < fresh.high
    assert rating.high - rating.low > 0.5 * (fresh.high - fresh.low)
    assert new.matches == 200


@pytest.mark.parametrize(("chance", "side"), [(1, "too strong"), (0, "too weak")])
def test_it_says_when_no_level_holds_the_player(chance, side):
    assert settled((1, 20), lambda _: chance).out_of_reach() == side
    assert settled((1, 20), even_at_12).out_of_reach() is None
    assert Difficulty((1, 20)).out_of_reach() is None


@pytest.mark.parametrize("result", [0, 1])
def test_the_interval_past_the_last_level_is_wide_and_the_way_back_is_short(result):
    difficulty = settled((1, 20), lambda _: result, matches=1000)
    low, high = difficulty.rating().low, difficulty.rating().high
    assert high - low >= 19 and (low if result else high) == (20 if result else 1)
    play(difficulty, even_at_12, np.random.default_rng(1), 20)
    assert difficulty.out_of_reach() is None and abs(difficulty.next() - 12) < 4


def test_a_win_never_lowers_the_rating_nor_a_loss_raises_it():
    difficulty, random = Difficulty((0.0, 1.0)), np.random.default_rng(1)
    for _ in range(1000):
        before, won = difficulty.rating().level, random.random() < 0.5
        difficulty.record(random.random(), won)
        assert (difficulty.rating().level - before) * (1 if won else -1) >= 0


@pytest.mark.parametrize("levels_a_match", [0.05, 0.3, 0.8])
def test_a_learner_is_held_at_the_target(levels_a_match):
    random, results = np.random.default_rng(2027), []
    for seed in range(60):
        difficulty = Difficulty((1, 100), target=0.7, seed=seed)
        for match in range(80):
            even = 20 + levels_a_match * match
            results += play(difficulty, even_at(even), random, 1)
    assert np.mean(results) == pytest.approx(0.7, abs=0.04)


def test_a_player_who_returns_rusty_gets_easier_levels_for_a_while():
    random, results = np.random.default_rng(2027), []
    for seed in range(60):
        difficulty = Difficulty((1, 100), target=0.7, seed=seed)
        play(difficulty, even_at(60), random, 60)
        difficulty.away(days=30)
        results += play(difficulty, even_at(45), random, 10)
    assert np.mean(results) > 0.55


def test_a_score_counts_for_what_it_is():
    difficulty = Difficulty((1, 20))
    for _ in range(60):
        difficulty.record(10, 0.8)
    assert difficulty.chance(10) == pytest.approx(0.8, abs=0.03)


def test_a_night_away_changes_little():
    difficulty = settled((1, 20), even_at_12)
    before = difficulty.chance(12)
    difficulty.away(days=1)
    assert before - 0.01 < difficulty.chance(12) < before
