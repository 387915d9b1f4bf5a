"""Run with -s to print the figures in docs/methods/difficulty.md."""

import math
from pathlib import Path

import choix
import numpy as np
import pytest
from scipy.stats import spearmanr

from playsense.errors import InputError
from playsense.skill.bradley_terry import TableParameters, fit_bradley_terry
from playsense.skill.rating import ELO_PER_LOGIT, win_chance
from playsense.skill.results import read_results


def league(random, elos, matches, draws=0.0):
    """Simulate random pairings. Equal players draw with probability `draws`."""
    first = random.integers(len(elos), size=matches)
    second = (first + random.integers(1, len(elos), size=matches)) % len(elos)
    return played(random, elos, first, second, draws)


def ladder(random, elos, matches, reach, strays=0.0):
    """Simulate pairings within `reach` ranks, but for a share of `strays` at random."""
    first, anyone = random.integers(len(elos), size=(2, 3 * matches))
    near = first + random.integers(-reach, reach + 1, size=len(first))
    second = np.where(random.random(len(first)) < strays, anyone, near)
    kept = np.flatnonzero((second >= 0) & (second < len(elos)) & (second != first))[:matches]
    return played(random, elos, first[kept], second[kept])


def played(random, elos, first, second, draws=0.0):
    matches = len(first)
    chance, luck = win_chance(elos[first] - elos[second]), random.random(matches)
    drawn = abs(luck - chance) < 2 * draws * chance * (1 - chance)
    results = np.where(drawn, 0.5, luck < chance)
    return list(zip(map(str, first), map(str, second), results, strict=True))


@pytest.mark.parametrize(
    ("leagues", "players", "matches", "shape", "sd", "draws", "least"),
    [
        (200, 6, 15, "normal", 200, 0, 0.85),
        (100, 14, 540, "normal", 500, 0, 0.85),
        (10, 300, 8000, "normal", 300, 0.25, 0.85),
        (10, 300, 600, "normal", 300, 0, 0.85),
        (1, 3000, 80_000, "normal", 300, 0.25, 0.85),
        (10, 300, 3000, "exponential", 400, 0, 0.78),
    ],
)
def test_intervals_cover(leagues, players, matches, shape, sd, draws, least):
    random = np.random.default_rng(2027)
    covered = []
    for _ in range(leagues):
        elos = sd * getattr(random, f"standard_{shape}")(players)
        table = fit_bradley_terry(league(random, elos, matches, draws))
        rows = [row for row in table.rows if row.group == 1]
        truths = elos[[int(row.player) for row in rows]]
        for row, truth in zip(rows, truths - truths.mean(), strict=True):
            covered.append(row.rating.low <= truth <= row.rating.high)
    print(f"{leagues} of {players} players, {matches} matches, {shape}: {np.mean(covered):.1%}")
    assert least <= np.mean(covered) <= 0.95


def judged(table, elos):
    """Return the Spearman correlation with the truth, and the share of intervals that hold it."""
    rows = [row for row in table.rows if row.group == 1]
    truths = elos[[int(row.player.lstrip("v")) for row in rows]]
    truths = truths - truths.mean()
    elo, low, high = np.array([list(vars(row.rating).values()) for row in rows]).T
    return spearmanr(elo, truths).statistic, np.mean((low <= truths) & (truths <= high))


@pytest.mark.parametrize(
    ("leagues", "players", "matches", "reach", "strays", "least_spearman", "least"),
    [
        (30, 100, 5000, 10, 0, 0.98, 0.87),
        (30, 100, 5000, 3, 0, 0.95, 0.87),
        (30, 100, 1000, 10, 0, 0.93, 0.87),
        (10, 200, 5000, 10, 0.05, 0.95, 0.82),
        (4, 1500, 40_000, 75, 0, 0.98, 0.87),
    ],
)
def test_a_ladder_keeps_its_length(leagues, players, matches, reach, strays, least_spearman, least):
    random, marks = np.random.default_rng(2028), []
    for _ in range(leagues):
        elos = np.sort(random.normal(0, 300, players))
        marks.append(judged(fit_bradley_terry(ladder(random, elos, matches, reach, strays)), elos))
    spearman, coverage = np.mean(marks, axis=0)
    print(f"{leagues} of {players}, {matches} within {reach}: {spearman:.3f}, {coverage:.1%}")
    assert spearman >= least_spearman and least <= coverage <= 0.95


def test_divisions_that_seldom_meet_keep_their_distance():
    random, marks = np.random.default_rng(2028), []
    for _ in range(30):
        elos = np.repeat(np.arange(4) * 300, 12) + random.normal(0, 100, 48)
        first, lower = random.integers(48, size=1000), random.integers(36, size=45)
        second = first // 12 * 12 + (first + random.integers(1, 12, size=1000)) % 12
        upper = (lower // 12 + 1) * 12 + random.integers(12, size=45)
        results = played(random, elos, np.append(first, lower), np.append(second, upper))
        marks.append(judged(fit_bradley_terry(results), elos))
    spearman, coverage = np.mean(marks, axis=0)
    print(f"30 of 4 divisions: {spearman:.3f}, {coverage:.1%}")
    assert spearman >= 0.95 and 0.85 <= coverage <= 0.95


def test_a_chain_of_versions_each_70_above_the_last():
    table = fit_bradley_terry(read_results(Path(__file__).parents[1] / "cases" / "chain.csv"))
    assert table.rows[0].rating.elo - table.rows[-1].rating.elo == pytest.approx(2747, rel=0.02)
    assert judged(table, np.arange(40) * 400 * math.log10(1.5)) == pytest.approx((1, 1))


@pytest.mark.parametrize("reach", [10, 300])
def test_sampled_intervals_agree_with_exact_ones(reach):
    random = np.random.default_rng(1)
    results = ladder(random, np.sort(random.normal(0, 300, 300)), 6000, reach)
    results += [("x", "y", 1), ("y", "z", 0.5)]
    exact = fit_bradley_terry(results).ratings
    sampled = fit_bradley_terry(results, TableParameters(exact_up_to=0)).ratings
    for player, rating in exact.items():
        assert sampled[player].elo == pytest.approx(rating.elo, abs=3)
        assert sampled[player].sd == pytest.approx(rating.sd, rel=0.2)


def test_an_unbeaten_chain_is_ranked_and_finite():
    table = fit_bradley_terry([(f"{step + 1}", f"{step}", 1) for step in range(20)] * 50)
    assert [int(row.player) for row in table.rows] == list(range(20, -1, -1))
    assert table.rows[0].rating.elo - table.rows[1].rating.elo < 2000


def test_with_many_matches_it_agrees_with_choix():
    results = league(np.random.default_rng(1), np.linspace(-300, 300, 8), 20_000)
    wins = [(int(a), int(b)) if won else (int(b), int(a)) for a, b, won in results]
    ratings = fit_bradley_terry(results).ratings
    theirs = choix.ilsr_pairwise(8, wins) * ELO_PER_LOGIT
    assert [ratings[str(player)].elo for player in range(8)] == pytest.approx(theirs, abs=1)


def test_the_order_of_matches_and_sides_has_no_effect():
    results = league(np.random.default_rng(1), np.linspace(-300, 300, 8), 60, draws=0.2)
    turned = [(second, first, 1 - result) for first, second, result in reversed(results)]
    assert fit_bradley_terry(turned) == fit_bradley_terry(results)


def test_a_draw_is_half_a_win():
    first, second = fit_bradley_terry([("ann", "bob", 1), ("ann", "bob", 0.5)] * 1000).rows
    assert (first.player, first.matches, first.score) == ("ann", 2000, 1500)
    assert first.rating.elo - second.rating.elo == pytest.approx(400 * math.log10(3), abs=1)


@pytest.mark.parametrize("repeats", [1, 10_000])
def test_players_who_never_lost_or_won_are_ranked_finite_and_named(repeats):
    table = fit_bradley_terry([("ann", "bob", 1), ("bob", "cy", 1)] * repeats)
    assert [row.player for row in table.rows] == ["ann", "bob", "cy"]
    assert all(-5000 < row.rating.low < row.rating.high < 5000 for row in table.rows)
    assert table.notes[0].startswith("ann won every match")
    assert table.notes[1].startswith("cy lost every match")


def test_groups_that_never_met_are_kept_apart():
    table = fit_bradley_terry([("a", "b", 0.5), ("x", "y", 0.5), ("y", "z", 0.5)])
    assert {row.player: row.group for row in table.rows} == {"x": 1, "y": 1, "z": 1, "a": 2, "b": 2}
    assert table.groups == 2
    assert "2 groups that never met" in table.notes[0]


@pytest.mark.parametrize("results", [[], [("a", "a", 1)], [("a", "b", 2)], [("a", "b", math.nan)]])
def test_bad_results_are_refused(results):
    with pytest.raises(InputError):
        fit_bradley_terry(results)
