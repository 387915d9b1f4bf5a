import numpy as np
import pytest

from playsense import Taste

KINDS = ["look", "talk", "touch", "read", "eat"]
PRESENT = KINDS[:3]
LIKES = {"look": 1, "talk": 1, "touch": 1, "read": 11, "eat": 1}


def probed(probes):
    return np.array([probe is not None for probe in probes])


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
def test_the_default_probes_early_and_then_about_one_turn_in_ten(chooser, style):
    runs = np.array(
        [
            probed(chooser(LIKES, style, seed).play(Taste(KINDS, seed=seed), 700, among=PRESENT))
            for seed in range(4)
        ]
    )
    assert 20 <= runs[:, :100].sum(axis=1).min() <= runs[:, :100].sum(axis=1).max() <= 60
    assert 0.07 < runs[:, 200:].mean() < 0.14


def test_probes_stop_when_the_estimate_is_tight(chooser):
    taste = Taste(KINDS, seed=1, budget=100, watch=0)
    probes = probed(chooser(LIKES, "seeks", 1).play(taste, 200, among=PRESENT))
    assert 10 < probes.sum() < 90
    assert not probes[100:].any()
    assert taste.recommend() == "read"


def test_probes_teach_more_than_random_ones(chooser):
    chosen, random = [], []
    for seed in range(30):
        taste, player = Taste(KINDS, seed=seed), chooser(LIKES, "settles", seed)
        player.play(taste, 20, among=PRESENT)
        chosen.append(taste.shares()["read"])
        taste = Taste(KINDS)
        for _ in range(20):
            offered = player.random.sample(PRESENT, 2)
            offered.append(player.random.choice([k for k in KINDS if k not in offered]))
            taste.observe(offered, player.choose(offered))
        random.append(taste.shares()["read"])
    assert np.abs(np.array(chosen) - 11 / 15).mean() < np.abs(np.array(random) - 11 / 15).mean()


@pytest.mark.parametrize(("budget", "cooldown"), [(0, 0), (7, 0), (100, 3), (25, 1)])
def test_the_designers_limits_hold_through_shifts(chooser, budget, cooldown):
    taste = Taste(
        KINDS, seed=1, budget=budget, watch=1, cooldown=cooldown, allowed=["read", "look"]
    )
    player = chooser(LIKES, "seeks", 1)
    probes = player.play(taste, 200, among=PRESENT)
    player.likes = LIKES | {"read": 1, "talk": 11}
    probes += player.play(taste, 200, among=PRESENT)
    most = np.convolve(probed(probes), np.ones(100)).max()
    assert most == min(budget, 100 // (cooldown + 1))
    assert np.all(np.diff(np.flatnonzero(probed(probes))) > cooldown)
    assert set(probes) <= {None, "read", "look"}


def test_a_probe_is_absent_from_the_offer_and_asking_twice_spends_one():
    taste = Taste(KINDS, seed=1, budget=2)
    assert taste.probe(KINDS) is None
    assert {taste.probe(KINDS[:4]) for _ in range(5)} == {"eat"}
    taste.observe(KINDS, "eat")
    assert taste.probe(KINDS[1:]) == "look"


def test_a_new_kind_is_probed_though_the_estimate_was_tight():
    taste = Taste(seed=1)
    assert taste.probe([]) is None
    taste.observe(["look"], "look")
    assert taste.probe([]) is None
    taste.add(["read"])
    assert taste.probe(["look"]) == "read"
