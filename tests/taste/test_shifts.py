import dataclasses
import itertools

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
            player = chooser(likes, style, seed)
            player.play(taste, 1000, among=PRESENT)
            alarms[style] += len(player.announced) / 6
    assert max(alarms.values()) <= 2
    assert np.mean(list(alarms.values())) <= 1


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
def test_a_change_of_offers_alone_is_no_shift(chooser, style):
    alarms = 0
    for seed in range(20):
        taste, player = Taste(KINDS, seed=seed), chooser(favouring(KINDS[seed % 5]), style, seed)
        player.play(taste, 150, among=PRESENT)
        player.play(taste, 50, among=KINDS[2:])
        alarms += sum(shift.noticed >= 150 for shift in player.announced)
    assert alarms <= 2  # these are 1,000 turns


def test_one_slip_is_no_shift_and_neither_is_time_alone():
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 500 + [(KINDS, "eat")] + [(KINDS, "talk")] * 20)
    taste.observe_many([(["talk"], "talk")] * 2000)
    assert taste.shifts == []


def test_age_does_not_slow_learning(chooser):
    delays = {}
    for age in (100, 10_000):
        taste, player = Taste(KINDS, seed=1), chooser(favouring("talk"), "settles", 1)
        player.play(taste, age, size=5, probing=False)
        while taste.recommend() != "eat":
            taste.observe(KINDS, "eat" if taste.turns % 4 else "look")
        delays[age] = taste.turns - age
    assert delays[10_000] <= delays[100] + 4 <= 20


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


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
def test_an_early_shift_is_announced_once_and_ends_with_the_right_favourites(chooser, style):
    right = corrected = 0
    for seed, (old, new) in enumerate(list(itertools.permutations(KINDS, 2)) * 2):
        taste, player = Taste(KINDS, seed=seed), chooser(favouring(old), style, 500 + seed)
        player.play(taste, 40, size=3, probing=False)
        player.likes = favouring(new)
        for _ in range(80):
            player.play(taste, 1, size=3, probing=False)
            assert taste.suspicion < 0.91  # a shift that is known is not kept back
        right += [(shift.before, shift.after) for shift in taste.shifts] == [(old, new)]
        corrected += player.announced != taste.shifts
    assert right >= 38
    assert corrected > 0


def test_a_first_guess_at_the_new_favourite_is_corrected():
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 60)
    (guess,) = taste.observe_many([(KINDS[:4], None)] * 4 + [(PRESENT, None)] * 4)
    assert (guess.before, guess.after) == ("talk", "eat")
    assert taste.observe_many([(KINDS, "read")] * 30) == []
    assert taste.shifts == [dataclasses.replace(guess, after="read")]


def test_a_second_shift_leaves_the_first_as_it_was():
    taste = Taste(KINDS)
    turns = [(KINDS, kind) for kind in ("talk", "read", "eat", "talk") for _ in range(50)]
    shifts = taste.observe_many(turns)
    assert [shift.summary for shift in shifts] == [
        "from talk to read",
        "from read to eat",
        "from eat to talk",
    ]
    assert [shift.turn for shift in shifts] == pytest.approx([50, 100, 150], abs=4)


def test_a_false_alarm_is_withdrawn():
    taste = Taste(KINDS)
    taste.observe_many([(KINDS, "talk")] * 100)
    while not taste.observe(KINDS, "eat"):
        pass
    assert taste.observe_many([(KINDS, "talk")] * 40) == taste.shifts == []


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
@pytest.mark.parametrize("count", [7, 9, 12, 30, 100])
def test_a_late_kind_that_is_the_new_favourite_is_found_among_any_number(chooser, style, count):
    kinds, found, covered = [f"kind {number}" for number in range(count - 1)], 0, 0
    for seed in range(500, 510):
        even = dict.fromkeys(kinds, 1)
        taste, player = Taste(kinds, seed=seed), chooser(even | {"kind 0": count}, style, seed)
        player.play(taste, 150, size=3)
        player.likes = even | {"late": count - 1}  # half of the liking
        taste.add(["late"])
        player.play(taste, 100, among=kinds, size=3)  # only probes offer it
        found += taste.recommend() == "late"
        covered += taste.estimate()["late"].low <= 0.5 <= taste.estimate()["late"].high
    assert found >= 9
    assert covered >= 7


@pytest.mark.parametrize("style", ["settles", "seeks", "picky"])
def test_the_favourite_is_found_among_several_late_kinds(chooser, style):
    even, late, found = {f"kind {number}": 1 for number in range(300)}, list("abcdef"), 0
    for seed in range(500, 505):
        taste, player = Taste(even, seed=seed), chooser(even, style, seed)
        player.play(taste, 150, size=3)
        player.likes = even | dict.fromkeys(late, 1) | {"f": 300}
        taste.add(late)
        player.play(taste, 100, among=list(even), size=3)
        found += taste.recommend() == "f"
    assert found >= 4


def test_a_shift_among_many_kinds_names_both_favourites(chooser):
    even, right = {f"kind {number}": 1 for number in range(200, 230)}, 0
    for seed in range(10):
        taste, player = Taste(even, seed=seed), chooser(even | {"kind 203": 45}, "picky", seed)
        player.play(taste, 200, size=3)
        player.likes = even | {"kind 229": 45}
        player.play(taste, 200, size=3)
        right += [shift.summary for shift in taste.shifts] == ["from kind 203 to kind 229"]
    assert right >= 9


def test_only_the_last_thousand_shifts_are_kept():
    taste = Taste()
    taste.observe_many((["a", "b"], kind) for kind in "ab" * 505 for _ in range(60))
    began = [shift.turn for shift in Taste.from_json(taste.to_json()).shifts]
    assert began == pytest.approx(list(range(600, 60_600, 60)), abs=15)
