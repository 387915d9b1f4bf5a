import asyncio
import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pyftg.socket.aio.gateway import Gateway

from playsense.bridges.fightingice.agent import Agent
from playsense.bridges.fightingice.connection import GameLostError, play
from playsense.bridges.sides import contender
from playsense.errors import InputError
from playsense.fighting.game import FightingGame
from playsense.fighting.replay_files import read_replay
from playsense.games.arena.arena import Round

CHARACTERS = Path(__file__).with_name("recorded") / "characters"
HEALTH = {"7.0": [(46, 60), (0, 37), (60, 60)], "7.1": [(3, 11), (34, 8), (6, 42)]}


@pytest.fixture
def agent(recorded):
    def make(player="rush", **options):
        usual = {"characters": CHARACTERS, "seconds": 10, "replays": recorded, "seed": 1}
        return Agent(player, **usual | options)

    return make


@pytest.mark.parametrize("player", ["even", "rosas", "hard", "counter"])
def test_plays_exactly_as_at_home_from_the_delayed_frame(player, agent, game, messages, recorded):
    states = messages("7.1")
    for state in states[1:]:
        state.non_delay_frame_data.CopyFrom(states[200].frame_data)  # a decoy
    server = game(states)
    (match,) = play(agent(player), "RandomAI", port=server.port)

    replay, expected = read_replay(recorded / "v7.1.dat", characters=CHARACTERS), []
    side = contender(FightingGame(**replay.terms), player, 1)(1)
    for key_log in replay.key_logs:
        at_home, seat = Round(replay.arena), side.new_seat()
        at_home.ask(seat, 1)
        for keys in key_log:
            at_home.step(*keys)
            expected.append(at_home.ask(seat, 1))
        side.end_round(at_home.frame.health, len(key_log))
    assert server.keys == expected
    assert len(set(expected)) > 5
    report = side.finish(replay.rounds())
    assert (match.report.hva, match.report.rating) == (report.hva, report.rating)
    assert match.report.hva != 0


@pytest.mark.parametrize("version", HEALTH)
def test_finds_the_version_and_agrees_with_every_frame(version, agent, game, messages, caplog):
    player = agent()
    caplog.clear()
    (match,) = play(player, "RandomAI", port=game(messages(version)).port)
    assert (match.arena.rule_set, match.arena.p2, match.arena.hp) == (version, "BASALT", 60)
    assert (match.against, match.health, match.report.result) == ("RandomAI", HEALTH[version], 0)
    assert match.frames > 1700
    assert (match.disagreeing, match.missed) == (0, 0)
    assert not [text for text in caplog.messages if not text.startswith("Compiling")]


def test_says_once_that_the_characters_are_wrong(agent, game, messages, tmp_path, caplog):
    shutil.copytree(CHARACTERS, tmp_path / "characters")
    shutil.copy(CHARACTERS / "BASALT/Motion.csv", tmp_path / "characters/KESTREL")
    (match,) = play(agent(characters=tmp_path / "characters"), port=game(messages("7.1")).port)
    assert match.disagreeing > 50
    assert caplog.text.count("stopped agreeing with our model in round 1") == 1
    assert "replay is not in" in caplog.text


def test_notices_one_point_of_health(agent, game, messages, caplog):
    states = messages("7.1")
    states[115].frame_data.character_data[0].hp -= 1
    (match,) = play(agent(), port=game(states).port)
    assert match.disagreeing == 2
    assert "at frame 100" in caplog.text


def test_counts_frames_that_the_game_did_not_wait_for(agent, game, messages):
    states = messages("7.1")
    del states[100:103]
    (match,) = play(agent(), port=game(states).port)
    assert (match.missed, match.disagreeing) == (3, 0)


def test_says_when_rounds_have_another_length(agent, game, messages, caplog):
    list(play(agent(seconds=60), port=game(messages("7.1")).port))
    assert "lasted 600 frames, but we expected 3600" in caplog.text


def test_asks_for_each_match_and_again_when_refused(agent, game, messages):
    server = game(messages("7.1"), refusals=1)
    played = play(
        agent(), "RandomAI", side=0, p1="kestrel", p2="basalt", matches=2, port=server.port
    )
    assert len(list(played)) == 2
    assert len(server.requests) == 3
    asked = server.requests[-1]
    assert (asked.player_1, asked.player_2, asked.game_number) == ("playsense", "RandomAI", 1)
    assert (asked.character_1, asked.character_2) == ("KESTREL", "BASALT")
    assert [joined.player_number for joined in server.joined] == [True, True]


def test_joins_matches_that_someone_else_starts(agent, game, messages):
    server = game(messages("7.0") * 2)
    matches = list(play(agent(), port=server.port))
    assert [match.health for match in matches] == [HEALTH["7.0"]] * 2
    assert not server.requests


@pytest.mark.parametrize(
    ("behaviour", "complaint"),
    [
        ({"ending": None}, "said nothing for 0.3 seconds"),
        ({"ending": b""}, "hung up"),
        ({"ending": b"\x00"}, "before a match had ended"),
        ({"ending": b"\x01\x02\x00\x00\x00\xff\xff"}, "What answers is not"),
        ({"refusals": 99}, "refused: 'Not ready.'"),
    ],
)
def test_gives_up_on_a_game_that_fails(behaviour, complaint, agent, game, messages):
    server = game(messages("7.1")[:50], **behaviour)
    with pytest.raises(GameLostError, match=complaint):
        list(play(agent(), "RandomAI", port=server.port, timeout=0.3))


def test_gives_up_on_a_port_that_is_closed_or_mute(agent):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        port = own.getsockname()[1]
        with pytest.raises(GameLostError, match="Cannot reach"):
            list(play(agent(), "RandomAI", port=port, timeout=0.2))
        own.listen()
        with pytest.raises(GameLostError, match="said nothing"):
            list(play(agent(), "RandomAI", port=port, timeout=0.2))


def test_refuses_terms_that_the_arena_lacks(agent, game, messages):
    cases = {complaint: messages("7.1")[:20] for complaint in ("equal", "limithp", "NEZ", "blind")}
    cases["equal"][0].game_data.max_hps[1] = 70
    for fighter in cases["limithp"][15].frame_data.character_data:
        fighter.hp = 0
    cases["NEZ"][0].game_data.character_names[0] = "NEZ"
    cases["blind"][15].frame_data.ClearField("character_data")
    for complaint, states in cases.items():
        with pytest.raises(InputError, match=complaint):
            list(play(agent(), port=game(states).port))


@pytest.mark.usefixtures("calibrated")
@pytest.mark.parametrize(("player", "kind"), [("even", "live"), ("rush", "recorded")])
def test_rates_the_other_sides_moves_from_the_games_replay(
    player, kind, agent, game, messages, tmp_path
):
    (found,) = play(agent(player), port=game(messages("7.1")).port)
    (missing,) = play(agent(player, replays=tmp_path), port=game(messages("7.1")).port)
    assert found.report.calibrated
    assert found.report.evidence.kind == kind
    assert missing.report.evidence.signals.keys() < found.report.evidence.signals.keys()


def test_is_an_agent_for_pyftgs_own_gateway(agent, game, messages):
    async def join():
        gateway = Gateway("127.0.0.1", game(messages("7.0")).port)
        gateway.agents[1] = ours
        await asyncio.wait_for(gateway.start_ai(), 100)

    ours = agent()
    asyncio.run(join())
    assert [match.health for match in ours.matches] == [HEALTH["7.0"]]


def test_refuses_a_bad_player_before_connecting(agent):
    with pytest.raises(InputError, match=r"no bot 'evn'.*The opponents are even"):
        agent("evn")
    with pytest.raises(InputError, match="takes no target"):
        agent("rush", target=0.7)


def test_command(cli, game, messages, recorded):
    def run(server, *more, code=0):
        terms = "--characters", CHARACTERS, "--seconds", 10, "--replays", recorded
        return cli(
            "fightingice", *terms, "--against", "RandomAI", "--port", server.port, *more, code=code
        )

    assert "Match 1: RandomAI lost (46-60, 0-37, 60-60)   HVA" in run(game(messages("7.0"))).stdout

    lost = run(game(messages("7.1"), ending=b""), "--json", "--matches", 2, code=1)
    assert "hung up" in lost.stderr
    (match,) = json.loads(lost.stdout)["matches"]
    assert (match["gap"], match["rules"], match["disagreeing"]) == (6, "7.1", 0)
    assert match["rating"]["low"] < match["rating"]["elo"] < match["rating"]["high"]


@pytest.mark.parametrize("finished", [0, 1])
def test_a_terminated_command_still_prints_its_matches(game, messages, recorded, finished):
    server = game(messages("7.1")) if finished else game([], ending=None)
    terms = "--characters", CHARACTERS, "--seconds", 10, "--replays", recorded, "--matches", 1000
    options = map(str, [*terms, "--against", "RandomAI", "--port", server.port, "--json"])
    command = [sys.executable, "-m", "playsense", "fightingice", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while len(server.joined) <= finished and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert len(json.loads(process.communicate(timeout=60)[0])["matches"]) >= finished
    assert process.returncode == 143
