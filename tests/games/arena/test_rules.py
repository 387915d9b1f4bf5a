import csv
import gzip

import numpy as np
import pytest

import playsense
from playsense import Key
from playsense.fighting.key_logs import frame_table, read_key_log
from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Round

DOWN_RIGHT = Key.DOWN + Key.RIGHT


def play(keys, other=(), **options):
    """Play player 1's keys from the first frame on which fighters are free."""
    played = Round(playsense.game("arena", **options))
    played.step(0, 0)
    theirs = [*other, *[other[-1] if other else 0] * len(keys)]
    return played, [played.step(own, theirs[number]) for number, own in enumerate(keys)]


@pytest.mark.parametrize("number", range(24))
def test_every_column_matches_the_real_engine(reference_data, number):
    folder = reference_data / "fightingice"
    with (folder / "traces/index.csv").open() as index:
        trace = list(csv.DictReader(index))[number]
    arena = playsense.game(
        "arena",
        characters=folder / "characters",
        p1=trace["p1_character"],
        p2=trace["p2_character"],
        hp=int(trace["max_hp"]),
    )
    path = folder / "traces" / trace["file"]
    with gzip.open(path, "rt") as file:
        header, expected = file.readline().strip().split(","), np.loadtxt(file, int, delimiter=",")
    ours = frame_table(arena, read_key_log(path))
    assert list(ours) == header
    np.testing.assert_array_equal(np.column_stack(list(ours.values())), expected)


@pytest.mark.parametrize(
    ("keys", "action"),
    [
        ([Key.A], Action.STAND_A),
        ([Key.A + Key.B], Action.STAND_B),
        ([Key.LEFT + Key.A], Action.THROW_A),
        ([Key.RIGHT, 0, Key.RIGHT], Action.DASH),
        ([Key.RIGHT, *[0] * 30, Key.RIGHT], Action.FORWARD_WALK),
        ([Key.RIGHT, Key.DOWN, DOWN_RIGHT + Key.A], Action.STAND_F_D_DFA),
        ([Key.RIGHT, DOWN_RIGHT, Key.DOWN, DOWN_RIGHT + Key.A], Action.STAND_F_D_DFA),
        ([Key.RIGHT, 0, DOWN_RIGHT, Key.DOWN, DOWN_RIGHT + Key.A], Action.CROUCH_FA),
        ([Key.DOWN, DOWN_RIGHT, Key.RIGHT + Key.C], Action.STAND),  # no energy for the super
    ],
)
def test_keys_become_actions(keys, action):
    assert play(keys)[1][-1].p1.action == action


@pytest.mark.parametrize(
    ("attack", "guard", "hurts"),
    [
        (Key.B, 0, True),
        (Key.B, Key.RIGHT, False),
        (Key.DOWN + Key.B, Key.RIGHT, True),
        (Key.DOWN + Key.B, DOWN_RIGHT, False),
        (Key.LEFT + Key.A, DOWN_RIGHT, True),
    ],
)
def test_only_the_right_guard_stops_a_blow(attack, guard, hurts):
    _, frames = play([*[Key.RIGHT] * 66, *[0] * 31, attack, *[0] * 20], [guard])
    assert (frames[-1].p2.hp < 400) == hurts


def test_version_7_1_has_no_landing_delay():
    def lands(rules):
        _, frames = play([Key.UP, *[0] * 60], rules=rules)
        return Action.LANDING in {frame.p1.action for frame in frames}

    assert lands("4.5") and lands("7.0") and not lands("7.1")


def test_a_round_ends_on_time_and_then_refuses_keys():
    played, frames = play([0] * 59, seconds=1)
    assert [frame.over for frame in frames[-2:]] == [False, True]
    assert played.result == 0.5
    with pytest.raises(playsense.InputError, match="over"):
        played.step(0, 0)


def test_a_seat_sees_the_frame_of_fourteen_frames_ago():
    played, _ = play([0] * 40)
    assert played.frame.number - played.seen.number == 14


@pytest.mark.parametrize(
    "options", [{"hp": 0}, {"seconds": 1.5}, {"rounds": 1000}, {"rules": "9"}, {"p1": "NOBODY"}]
)
def test_bad_options_are_named(options):
    with pytest.raises(playsense.InputError, match=str(*options.values())):
        playsense.game("arena", **options)
