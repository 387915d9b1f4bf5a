"""Run with -s to print the figures in docs/difficulty.md."""

import math

import choix
import numpy as np
import pytest

from playsense.errors import InputError
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.rating import ELO_PER_LOGIT, win_chance


def league(random, elos, matches, draws=0.0):
    """Simulate random pairings. Equal players draw with probability `draws`."""
    first = random.integers(len(elos), size=matches)
    second = (first + random.integers(1, len(elos), size=matches)) % len(elos)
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
