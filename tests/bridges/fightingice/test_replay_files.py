import csv
import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import playsense
from playsense.errors import InputError
from playsense.fighting.replay_files import read_replay

HEADER, FRAME = 24, 40
CHARACTERS = Path(__file__).with_name("recorded") / "characters"

read_recorded = partial(read_replay, characters=CHARACTERS)


@pytest.mark.parametrize(
    ("name", "rules", "health"),
    [
        ("v7.0.dat", "4.5", [(46, 60), (0, 37), (60, 60)]),
        ("v7.1.dat", "7.1", [(3, 11), (34, 8), (6, 42)]),
    ],
)
def test_works_out_the_arena_and_the_rounds(name, rules, health, recorded):
    replay = read_recorded(recorded / name)
    arena = replay.arena
    assert (arena.p1, arena.p2, arena.hp, arena.seconds) == ("KESTREL", "BASALT", 60, 10)
    assert arena.rule_set == rules
    assert [played.frame.health for played in replay.rounds()] == health
    assert all(played.over for played in replay.rounds())


@pytest.mark.parametrize(
    ("name", "rules", "health"),
    [("v4.5-short", "4.5", (400, 340)), ("v7.1-zen-zen", "7.1", (335, 0))],
)
def test_reads_the_games_own_characters(name, rules, health, reference_data):
    folder = reference_data / "fightingice"
    replay = read_replay(folder / f"engine-logs/{name}.dat", characters=folder / "characters")
    assert (replay.arena.p1, replay.arena.p2, replay.arena.rule_set) == ("ZEN", "ZEN", rules)
    assert replay.rounds()[0].frame.health == health


def test_finds_characters_and_names_where_the_game_keeps_them(recorded, tmp_path):
    shutil.copytree(CHARACTERS / "KESTREL", tmp_path / "data/characters/BIRD")
    shutil.copytree(CHARACTERS / "BASALT", tmp_path / "data/characters/ROCK")
    (tmp_path / "log/replay").mkdir(parents=True)
    clear, unclear = (
        shutil.copy(
            recorded / "v7.1.dat", tmp_path / f"log/replay/HPMode_{names}_2025.01.02-09.00.53.dat"
        )
        for names in ("Ann_Bo", "Ann_Bo_Cy")
    )
    replay = read_replay(clear)
    assert (replay.arena.p1, replay.arena.p2, replay.players) == ("BIRD", "ROCK", ("Ann", "Bo"))
    assert read_replay(unclear).players == (f"{unclear}:1", f"{unclear}:2")


def test_says_which_characters_it_tried(recorded):
    with pytest.raises(InputError, match="does not replay with the built-in characters"):
        read_replay(recorded / "v7.1.dat")


def test_reads_a_file_that_a_crash_cut_short(recorded, tmp_path):
    (tmp_path / "cut.dat").write_bytes(
        (recorded / "v7.1.dat").read_bytes()[: HEADER + 700 * FRAME + 7]
    )
    rounds = read_recorded(tmp_path / "cut.dat").rounds()
    assert [(len(played.key_log), played.over) for played in rounds] == [(600, True), (100, False)]


@pytest.mark.parametrize(
    ("terms", "complaint"),
    [
        (
            {"rules": "7.0"},
            r"KESTREL against BASALT by rules 7.0, holds for \d+ of its 1,800 frames",
        ),
        ({"p1": "BASALT"}, "does not replay"),
        ({"hp": 400}, "60 HP, not 400"),
        ({"seconds": 60}, "10 seconds, not 60"),
    ],
)
def test_refuses_terms_that_the_file_contradicts(terms, complaint, recorded):
    with pytest.raises(InputError, match=complaint):
        read_recorded(recorded / "v7.1.dat", **terms)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda data: b"", "no frames"),
        (lambda data: b"p1_keys,p2_keys\n" * 9, "--limithp"),
        (lambda data: data[:19] + b"\x07" + data[20:], "unequal health"),
        (
            lambda data: data[: HEADER + FRAME * 6 - 1] + b"\xff" + data[HEADER + FRAME * 6 :],
            "frame 5",
        ),
        (lambda data: data[: HEADER + FRAME] + data[HEADER : HEADER + FRAME] * 99, "99 rounds"),
    ],
)
def test_refuses_a_bad_file(change, complaint, recorded, tmp_path):
    (tmp_path / "bad.dat").write_bytes(change((recorded / "v7.1.dat").read_bytes()))
    with pytest.raises(InputError, match=complaint):
        read_recorded(tmp_path / "bad.dat")


@settings(max_examples=10)
@given(frame=st.integers(0, 1799), side=st.integers(0, 1), byte=st.integers(1, 18))
def test_notices_any_changed_state(frame, side, byte, recorded, tmp_path_factory):
    data, path = (
        bytearray((recorded / "v7.1.dat").read_bytes()),
        tmp_path_factory.mktemp("a") / "a.dat",
    )
    data[HEADER + frame * FRAME + side * FRAME // 2 + byte] ^= 1
    path.write_bytes(data)
    with pytest.raises(InputError):
        read_recorded(path)


def test_files_rated_together_share_an_arena(recorded, tmp_path):
    whole, short, keys = recorded / "v7.1.dat", tmp_path / "short.dat", tmp_path / "keys.csv"
    short.write_bytes(whole.read_bytes()[: HEADER + 5 * FRAME])  # it fits either version
    rows = (f"{first},{second}" for first, second in read_recorded(whole).key_logs[0])
    keys.write_text("\n".join(["p1_keys,p2_keys", *rows]))
    game = playsense.game("arena", characters=CHARACTERS)
    arena, recordings = game.read_recordings([short, keys, whole])
    assert (arena.rule_set, arena.seconds) == ("7.1", 10)
    assert [len(recording.moves) for recording in recordings] == [5, 600, 600, 600, 600]
    with pytest.raises(InputError, match="rate these apart"):
        game.read_recordings([whole, recorded / "v7.0.dat"])


def test_replay_command(cli, recorded, tmp_path):
    table, gif = tmp_path / "frames.csv", tmp_path / "round.gif"
    replay = "replay", recorded / "v7.1.dat", "--characters", CHARACTERS
    done = cli(*replay, "--frames", table, "--gif", gif, "--gif-round", 2)
    assert "Round 3: KESTREL 6, BASALT 42 after 600 frames\n" in done.stdout
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [row["p1_hp"] for row in rows if row["frame"] == "599"] == ["3", "34", "6"]

    with Image.open(gif) as film:
        milliseconds = 0
        for number in range(film.n_frames):
            film.seek(number)
            milliseconds += film.info["duration"]
        last = film.convert("RGB")
    assert milliseconds == pytest.approx(10_000 + 2000, abs=50)
    bar = [last.getpixel((x, 16)) for x in range(last.width)]
    assert bar.count(bar[10]) / bar.count(bar[-11]) == pytest.approx(34 / 8, rel=0.1)

    missing = cli(*replay, "--gif", gif, "--gif-round", 4, code=1)
    assert "no round 4" in missing.stderr


@pytest.mark.usefixtures("calibrated")
def test_rate_command(cli, recorded, tmp_path):
    named = shutil.copy(recorded / "v7.1.dat", tmp_path / "HPMode_Ann_Bo_2025.01.02-09.00.53.dat")
    rows = json.loads(
        cli("rate", "arena", named, "--characters", CHARACTERS, "--json", "--cores", 1).stdout
    )
    assert {row["player"]: row["games"] for row in rows} == {"Ann": 3, "Bo": 3}
    assert all(row["low"] < row["elo"] < row["high"] for row in rows)
