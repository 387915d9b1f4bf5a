from collections import Counter

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from scipy.spatial.distance import jensenshannon

from playsense import InputError
from playsense.parallel import workers
from playsense.story import Manager, load_world
from playsense.studies.preference_scenarios import js_distance, kl_divergence, paper, scenarios
from playsense.studies.preferences import CELL, run_study


@pytest.fixture(scope="module")
def study():
    with workers(1):
        return run_study(trials=300, seed=1)


def test_it_reproduces_the_published_table(study):
    cells = study.summary
    gaps = (cells["kl_mean"] - cells["published_kl_mean"]).abs()
    published_runs = cells["runs"] / 300 * 50
    assert (len(gaps.drop_nulls()), set(published_runs)) == (72, {100, 300})
    assert gaps.mean() <= 0.010
    assert (gaps <= 0.005 + 3.5 * cells["published_kl_sd"] / published_runs.sqrt()).all()
    assert (cells["kl_sd"] - cells["published_kl_sd"]).abs().mean() <= 0.015


def test_the_published_cells_and_their_order_are_the_papers(study, reference_data):
    ours = study.summary.select(*CELL, mean="published_kl_mean", sd="published_kl_sd")
    assert_frame_equal(ours, pl.read_csv(reference_data / "preference-table1.csv"))


def test_the_curves_end_at_the_final_scores(study):
    ends = study.turns.filter(turn=100).select(*CELL, "kl", "js", "distractions", "used")
    finals = study.summary.select(*CELL, "kl_mean", "js_mean", "distractions", "used")
    assert_frame_equal(ends, finals.rename({"kl_mean": "kl", "js_mean": "js"}))
    assert set(study.finals.filter(manager="one_of_each")["distractions"]) == {500}


@pytest.mark.parametrize("score", ["kl", "js"])
def test_the_t_tests_are_students_against_random(study, score):
    where = {"group": "environment_to_environment", "agent": "goal"}
    samples = [study.finals.filter(**where, manager=m)[score] for m in ("ucb1_tuned", "random")]
    [row] = study.summary.filter(**where, manager="ucb1_tuned").to_dicts()
    expected = stats.ttest_ind(*samples)
    assert (row[f"{score}_t"], row[f"{score}_p"]) == pytest.approx(tuple(expected))


def test_the_scores_are_what_their_names_say():
    model, truth = np.array([0.5, 0.5, 0.0]), np.array([0.7, 0.1, 0.2])
    assert kl_divergence(model, truth) == pytest.approx(stats.entropy(model, truth))
    assert js_distance(model, truth) == pytest.approx(jensenshannon(model, truth))


def test_a_cell_depends_on_the_seed_and_not_on_its_neighbours():
    def thompson(managers, seed):
        results = run_study(players=["goal"], managers=managers, trials=2, seed=seed)
        return results.finals.filter(manager="thompson")["kl"].to_list()

    assert thompson(["thompson"], 1) == thompson(["ucb1", "thompson"], 1)
    assert thompson(["thompson"], 1) != thompson(["thompson"], 2)


def test_textbook_changes_only_the_bandits_that_the_authors_changed():
    tables = [run_study(players=["goal"], trials=2, textbook=flag).table for flag in (False, True)]
    changed = tables[0].filter(tables[0]["mean"] != tables[1]["mean"])
    assert set(changed["manager"]) == {"epsilon_greedy", "ucb1_tuned"}


def test_another_world_has_its_own_shifts_and_no_published_cells():
    shifts = scenarios(load_world("station"))
    assert len(shifts) == 30
    assert {(s.old, s.new) for s in shifts if s.group == "missing_to_missing"} == {
        ("grow", "play"), ("play", "grow"),
    }  # fmt: skip
    assert any(turn.chosen for shift in shifts for turn in shift.earlier_turns)
    summary = run_study("station", players=["goal"], trials=2).summary
    assert summary["published_kl_mean"].is_null().all()
    assert summary["turns"].min() < 100


def test_a_plug_in_is_scored_on_its_own_model():
    class Stubborn(Manager):
        def choose(self, offer):
            return None

        def model(self):
            return {"look": 1, "talk": 1, "touch": 1, "read": 1, "eat": 11}

    finals = run_study(players=["goal"], managers=[Stubborn], trials=1).finals
    assert finals.filter(new="eat")["kl"].max() == 0
    assert finals.filter(new="read")["kl"].min() == pytest.approx(10 / 15 * np.log(11))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"managers": []}, "at least one manager"),
        ({"managers": ["best"]}, "no manager 'best'"),
        ({"players": [Manager]}, "subclass of Player"),
        ({"managers": [type("A", (Manager,), {}), type("A", (Manager,), {})]}, "Two different"),
        ({"trials": 10**6}, "at most 2,000,000"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        run_study(**options)


def test_the_towns_unmanaged_turns_have_the_authors_counts():
    for shift in scenarios(load_world("town")):
        taken = Counter(turn.chosen for turn in shift.earlier_turns if turn.chosen)
        assert (len(shift.earlier_turns), taken) == (10, paper()["histories"][shift.old][shift.new])


class Counting(Manager):
    """Keeps the paper's player model by itself."""

    def __init__(self, kinds, seed):
        super().__init__(kinds, seed)
        self.counts = dict.fromkeys(kinds, 1)

    def choose(self, offer):
        return None

    def observe(self, turn):
        if turn.chosen:
            self.counts[turn.chosen] += 1

    def model(self):
        return self.counts


@pytest.mark.parametrize("world", ["town", "station"])
def test_a_manager_with_its_own_model_gets_the_unmanaged_turns(world):
    study = run_study(world, players=["goal"], managers=["none", Counting, "taste"], trials=1)
    first = study.turns.filter(turn=0, group="missing_to_environment")
    kl = dict(first.select("manager", "kl").iter_rows())
    kinds = study.world.kinds
    truth = np.array([11] + [1] * (len(kinds) - 1)) / (10 + len(kinds))
    assert kl["Counting"] == pytest.approx(kl["none"])
    assert kl["taste"] < 0.9 * kl_divergence(np.full(len(kinds), 1 / len(kinds)), truth)


def test_the_terms_of_the_study_can_be_changed():
    managers = ["epsilon_greedy:0", "epsilon_greedy:1", "none"]
    study = run_study(
        players=["goal"], managers=managers, trials=3, turns=40, weight=50, every_turn=True
    )
    assert study.summary["published_kl_mean"].is_null().all() and study.turns["turn"].max() == 40
    last = study.every_turn.filter(turn=40)
    assert last["kl"].to_list() == study.finals["kl"].to_list()
    assert last.select(pl.sum_horizontal("^share_.*$")).to_numpy() == pytest.approx(1)
    pairs = study.comparisons.filter(group="environment_to_missing", manager="epsilon_greedy:0")
    assert pairs["other"].to_list() == managers[1:]
    assert (pairs["kl_difference"] < 0).all() and (pairs["p"] < 0.01).all()


def test_a_distraction_that_lasts_longer_is_used_more():
    def used(lifetime):
        study = run_study(players=["goal"], managers=["random"], trials=3, lifetime=lifetime)
        return study.finals["used"].mean()

    assert used(5) > 1.2 * used(1)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"managers": ["thompson:0.1"]}, "Only the epsilon managers"),
        ({"managers": ["epsilon_greedy:2"]}, "from 0 to 1"),
        ({"weight": 0}, "above 0"),
        ({"turns": 0}, "Turns must be"),
    ],
)
def test_senseless_terms_are_refused(terms, cause):
    with pytest.raises(InputError, match=cause):
        run_study(**terms)
