import json
import time
from contextlib import ExitStack, suppress

import pytest
from websockets import ConnectionClosed

from playsense import Key


def send(socket, **message):
    with suppress(ConnectionClosed):  # its last words are still there to be read
        socket.send(json.dumps(message))


def receive(socket, timeout=60):
    return json.loads(socket.recv(timeout))


def live(player):
    return f"/v1/games/arena/players/{player}/live"


def test_a_live_match_obeys_the_keys_and_is_kept(server, player):
    with server.socket(live(player)) as socket:
        send(socket, seconds=1)
        while (start := receive(socket))["type"] == "warming":
            pass
        send(socket, keys=[0, Key.A, Key.LEFT])
        frames, began = [], time.monotonic()
        while (message := receive(socket))["type"] == "frame":
            frames.append(message)
            send(socket)
    assert time.monotonic() - began > 0.9  # it keeps real time
    assert [frame["number"] for frame in frames] == list(range(60)) and frames[-1]["over"]
    actions = [start["actions"][frame["fighters"][0]["action"]] for frame in frames]
    assert actions[1] == "STAND_A" and "STAND_GUARD" in actions
    kept = server.http.get(f"/v1/games/{start['game']}/players/{player}/rating").json()
    assert (kept["matches"], kept["rating"]) == (1, message["report"]["rating"])


def test_silence_stops_the_match(plain, player):
    with plain.socket(live(player)) as socket:
        send(socket, seconds=1)
        receive(socket)
        send(socket, keys=[0])
        frames = []
        with pytest.raises(TimeoutError):
            while True:
                frames.append(receive(socket, timeout=1.2))
        assert 0 < len(frames) < 30
        assert plain.http.get("/v1/status").json()["live_matches"] == 1
        socket.close_socket()
    plain.wait_for(live_matches=0)


def test_live_matches_are_limited_and_freed(guarded):
    def join(stack, player):
        socket = stack.enter_context(guarded.socket(live(player)))
        send(socket, token=guarded.token)
        return receive(socket)

    with ExitStack() as stack:
        assert [join(stack, player)["type"] for player in "ab"] == ["start", "start"]
        assert "limit is 2 live matches" in join(stack, "c")["detail"]
    guarded.wait_for(live_matches=0)


@pytest.mark.parametrize("message", [{"keys": [128]}, {"keys": [0] * 13}, {"hp": 1}])
def test_a_bad_message_ends_the_match_with_a_reason(plain, player, message):
    with plain.socket(live(player)) as socket:
        send(socket)
        receive(socket)
        send(socket, **message)
        assert receive(socket)["detail"].startswith(next(iter(message)))


def test_a_story_keeps_the_taste_between_connections(server, player):
    for visit in range(2):
        with server.socket(f"/v1/games/town/players/{player}/story") as socket:
            send(socket)
            assert receive(socket)["taste"]["turns"] == visit
            send(socket, command="xyzzy")
            assert "turn" not in receive(socket)
            send(socket, command="ask guard about the gate")
            scene = receive(socket)
    assert scene["turn"]["chosen"] == "talk"
    assert server.http.get(f"/v1/games/town/players/{player}/taste").json() == scene["taste"]


def test_no_request_names_a_module_or_a_file(plain):
    for name in "this:s", "openspiel:chess", "in-a-row:99,99,5":
        assert plain.http.post(f"/v1/games/{name}/players/p/matches", json={}).status_code == 404
    with plain.socket("/v1/games/pyproject.toml/players/p/story") as socket:
        send(socket)
        assert "The worlds are" in receive(socket)["detail"]
    assert plain.http.get("/%2e%2e/app.py").status_code == 404


def test_a_socket_needs_the_right_token(guarded, player):
    token = guarded.http.post(f"/v1/players/{player}/token").json()["token"]
    for path, sent, expected in [
        (live(player), None, "error"),
        (live("another"), token, "error"),
        ("/v1/games/town/players/another/story", token, "error"),
        (live(player), token, "start"),
    ]:
        with guarded.socket(path) as socket:
            send(socket, token=sent)
            assert receive(socket)["type"] == expected


def test_an_erased_learners_open_story_does_not_bring_them_back(guarded, player):
    token = guarded.http.post(f"/v1/players/{player}/token").json()["token"]
    with guarded.socket(f"/v1/games/town/players/{player}/story") as socket:
        send(socket, token=token)
        assert receive(socket)["type"] == "scene"
        guarded.http.delete(f"/v1/players/{player}")
        send(socket, command="1")
        assert "valid token" in receive(socket)["detail"]
    assert guarded.http.get(f"/v1/players/{player}").json()["games"] == {}


@pytest.mark.parametrize(
    ("erased", "ending", "records"), [(False, "report", 1), (True, "error", 0)]
)
def test_a_learners_match_is_kept_unless_they_were_erased(guarded, player, erased, ending, records):
    token = guarded.http.post(f"/v1/players/{player}/token").json()["token"]
    guarded.wait_for(live_matches=0)
    with guarded.socket(live(player)) as socket:
        send(socket, token=token, seconds=1)
        message = receive(socket)
        if erased:
            guarded.http.delete(f"/v1/players/{player}")
        while message["type"] in ("start", "frame"):
            send(socket)
            message = receive(socket)
    assert message["type"] == ending
    assert len(guarded.http.get(f"/v1/players/{player}").json()["games"]) == records
