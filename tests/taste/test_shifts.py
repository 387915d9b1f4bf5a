import json

import numpy as np
import pytest

from playsense import InputError, Taste

KINDS = ["look", "talk", "touch", "read", "eat"]
PRESENT = KINDS[:3]


def favouring(favourite):
    return {kind: 11 if kind == favourite else 1 for kind in KINDS}


@pytest.mark.parametrize(
    ("style", "old", "watch", "limit"),
    [
        ("seeks", "talk", 0.1, 20),
        ("settles", "talk", 0.1, 20),
        ("seeks", "eat", 0.45, 45),
        ("settles", "eat", 0.45, 45),
    ],
)
def test_a_shift_is_noticed_dated_and_recovered_from(chooser, style, old, watch, limit):
    delays, errors, shares = [], [], []
    for seed in range(11):
        taste, player = Taste(KINDS, seed=seed, watch=watch), chooser(favouring(old), style, seed)
        player.play(taste, 200, among=PRESENT)
        player.likes = favouring("read")
        player.play(taste, 120, among=PRESENT)
        shift = next((shift for shift in taste.shifts if shift.noticed >= 200), None)
        delays.append(shift.noticed - 200 if shift else np.inf)
        errors.append(abs(shift.turn - 200) if shift and shift.before == old else np.inf)
        shares.append(taste.shares()["read"])
    assert np.median(delays) <= limit
    assert np.median(errors) <= 20
    assert np.median(shares) == pytest.approx(11 / 15, abs=0.1)


def test_false_alarms_are_rare(chooser):
    alarms = dict.fromkeys(["settles", "seeks", "picky", "habit"], 0)
    for style in alarms:
        for seed in range(6):
            likes = dict(zip(KINDS, np.random.default_rng(seed).dirichlet([1] * 5), strict=True))
            taste = Taste(KINDS, seed=seed)
            chooser(likes, style, seed).play(taste, 1000, among=PRESENT)
            alarms[style] += len(taste.shifts) / 6
    assert max(alarms.values()) <= 2
    assert np.mean(list(alarms.values())) <= 1


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
def test_a_change_of_offers_alone_is_no_shift(chooser, style):
    alarms = 0
    for seed in range(20):
        taste, player = Taste(KINDS, seed=seed), chooser(favouring(KINDS[seed % 5]), style, seed)
        player.play(taste, 150, among=PRESENT)
        player.play(taste, 50, among=KINDS[2:])
        alarms += sum(shift.noticed >= 150 for shift in taste.shifts)
    assert alarms <= 2  # these are 1,000 turns


def test_one_slip_is_no_shift_and_neither_is_time_alone():
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 500 + [(KINDS, "eat")] + [(KINDS, "talk")] * 20)
    taste.observe_many([(["talk"], "talk")] * 2000)
    assert taste.shifts == []


def test_age_neither_slows_learning_nor_grows_the_state(chooser):
    delays, sizes = {}, {}
    for age in (100, 10_000):
        taste, player = Taste(KINDS, seed=1), chooser(favouring("talk"), "settles", 1)
        player.play(taste, age, size=5, probing=False)
        sizes[age] = len(json.dumps(taste.to_json()))
        while taste.recommend() != "eat":
            taste.observe(KINDS, "eat" if taste.turns % 4 else "look")
        delays[age] = taste.turns - age
    assert delays[10_000] <= delays[100] + 4 <= 20
    assert sizes[10_000] < min(1.2 * sizes[100], 30_000)


def test_a_slow_drift_is_followed(chooser):
    taste, player = Taste(KINDS, seed=1), chooser({}, "settles", 1)
    for step in range(31):
        player.likes = favouring(None) | {"look": 11 - step / 3, "eat": 1 + step / 3}
        player.play(taste, 50, size=3)
    assert taste.shares()["eat"] > 0.55
    assert taste.shares()["look"] < 0.2


@pytest.mark.parametrize("damage", [{"turn": "soon"}, {"noticed": 999}, {"after": None}])
def test_a_damaged_shift_is_refused_on_loading(damage):
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 60 + [(KINDS, "read")] * 20)
    state = taste.to_json()
    assert Taste.from_json(state).shifts == taste.shifts != []
    state["shifts"][0] |= damage
    with pytest.raises(InputError, match="cannot be used"):
        Taste.from_json(state)


def test_the_estimate_follows_a_shift_that_comes_too_early_to_be_announced():
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 10 + [(KINDS, "read")] * 15)
    assert taste.recommend() == "read"
