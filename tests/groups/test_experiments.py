import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from playsense import InputError
from playsense.groups.experiments.design import DESIGNS, Design, read_design
from playsense.groups.experiments.intervals import difference
from playsense.groups.experiments.matches import PlayedMatch, PlayerRecord
from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.registry import end_experiment
from playsense.groups.experiments.results import results_of


def design(arms="ab", **fields):
    return Design(name="e", game="g", arms={name: {} for name in arms}, **fields)


def test_the_shipped_files_are_read():
    arm = read_design("skill-paper").arms["rosas"]
    assert (arm.opponent, arm.hp, arm.seconds, arm.rounds) == ("rosas", 500, 90, 3)
    assert [read_design(name).by_link for name in DESIGNS] == [True, True]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('game = "arena"\n[arms.a]\noponent = "rosas"', "arms.a.oponent"),
        ('game = "arena"\n[arms.a]\nopponent = "rossas"', "arms.a: The opponent is even"),
        ('game = "arena"\n[arms.a]\nopponent = "rosas"\ntarget = 0.7', "Only the even"),
        ('game = "arena"\n[arms.a]\ntarget = 70', "arms.a.target"),
        ('game = "town"\n[arms.a]\nhp = 3', "takes manager; not hp"),
        ('game = "g"\ndesign = "within"\n[arms.a]', "needs matches"),
        ('game = "g"\nconsent = "May we?"\n[arms.a]', "no consent page"),
        ('game = "Arena"\nconsent = "May we?"\n[arms.a]', "'Arena' is not a built-in game"),
        ('game = "g"\njoin = "link"\n[arms.a]', "no page"),
        ("game = arena", "not valid TOML.*line 1"),
    ],
)
def test_a_wrong_file_is_refused_with_the_place(tmp_path, text, complaint):
    (tmp_path / "e.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        read_design(tmp_path / "e.toml")


@pytest.mark.parametrize("arms", ["ab", "abc", "abcd", "abcde"])
def test_orders_balance_each_place_and_each_neighbour(arms):
    orders = design(arms, design="within", matches=1).orders()
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert len(places) == len(arms) ** 2 and len(set(places.values())) == 1
    assert len(neighbours) == len(arms) * (len(arms) - 1) and len(set(neighbours.values())) == 1


def test_players_are_dealt_evenly_and_for_good(store):
    def deal():
        experiments = Experiments(store, [design(most_players=60)])
        return [experiments.admit("g", f"p{it}") for it in range(61)]

    *dealt, late = deal()
    arms = [it.arm_name for it in dealt]
    assert Counter(arms) == {"a": 30, "b": 30} and arms != arms[:4] * 15 and late is None
    assert [it.arm_name for it in deal()[:60]] == arms
    with pytest.raises(InputError, match="its arms cannot change"):
        Experiments(store, [design("abc")])
    paused = Experiments(store)
    assert paused.blinds("p1", "g") and not paused.blinds("p1", "other")
    end_experiment(store, "e")
    assert not paused.blinds("p1")


def test_the_intervals_are_welchs_and_the_paired_one():
    one, other = np.random.default_rng(1).normal([[0], [1]], [[1], [3]], (2, 12))
    for paired, expected in (
        (False, stats.ttest_ind(one, other, equal_var=False)),
        (True, stats.ttest_rel(one, other)),
    ):
        found = difference(dict(enumerate(one)), dict(enumerate(other)), paired=paired)
        assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()))
    few, same = dict(enumerate(one[:4])), dict.fromkeys(range(9), 1.0)
    assert difference(few, same, paired=False).verdict == "too few players"
    assert difference(same, same, paired=False).verdict == "no spread"


def share_that_differ(plan, players, experiments, effect=0.0):
    """Simulated players differ widely in skill and in how much they play."""
    draw, found = np.random.default_rng(7), 0
    same = {"match": 1, "game": "g", "at": "2020-01-01", "left": False, "answers": {}}
    for _ in range(experiments):
        records = []
        for number, order in zip(range(players), itertools.cycle(plan.orders())):
            player, chance = str(number), draw.beta(2, 2)
            played = [
                PlayedMatch(
                    player=player, arm=arm, result=float(won), profile_id=0, seqs=[], **same
                )
                for arm in order
                for won in draw.random(draw.geometric(1 / 6)) < chance + effect * (arm == "b")
            ]
            records.append(PlayerRecord(player, order, "", False, played))
        win_rate = results_of(plan, records).measures[0]
        found += win_rate.arms["b"].difference.verdict in ("higher", "lower")
    return found / experiments


@pytest.mark.parametrize(
    ("plan", "players"), [(design(), 24), (design(design="within", matches=1), 12)]
)
def test_two_identical_arms_differ_about_one_time_in_twenty(plan, players):
    assert 0.03 < share_that_differ(plan, players, 1000) < 0.07


def test_a_real_difference_is_found():
    assert share_that_differ(design(), 60, 40, effect=0.3) > 0.7
