import contextlib
import dataclasses
import gzip
import io
import socketserver
import threading
from pathlib import Path

import pytest
from pyftg.protoc import message_pb2, service_pb2

from playsense.games.arena.arena import Arena
from playsense.matches.calibrations import calibration_path, find_calibration

RECORDED = Path(__file__).with_name("recorded")
PROCESSING = 3


def receive(file):
    length = file.read(4)
    if not length:
        raise EOFError
    return file.read(int.from_bytes(length, "little"))


def framed(message):
    return message.ByteSize().to_bytes(4, "little") + message.SerializeToString()


@pytest.fixture(scope="session")
def recorded():
    return RECORDED


@pytest.fixture
def calibrated(own_home):
    """Lend the shipped scale to the arena of the 7.1 recording, as making one takes minutes."""
    arena = Arena(
        characters=RECORDED / "characters",
        p1="KESTREL",
        p2="BASALT",
        hp=60,
        seconds=10,
        rules="7.1",
    )
    dataclasses.replace(find_calibration(Arena()), game=arena.fingerprint).save(
        calibration_path(arena.fingerprint)
    )


@pytest.fixture
def messages():
    """Read what a version of the real game sent."""

    def read(version):
        file, states = (
            io.BytesIO(gzip.decompress((RECORDED / f"v{version}.messages.gz").read_bytes())),
            [],
        )
        with contextlib.suppress(EOFError):
            while True:
                states.append(service_pb2.PlayerGameState.FromString(receive(file)))
        return states

    return read


class Client(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(EOFError, OSError):
            self.run_game() if self.rfile.read(1) == b"\x02" else self.play()

    def run_game(self):
        game = self.server
        game.requests.append(service_pb2.RunGameRequest.FromString(receive(self.rfile)))
        refused = len(game.requests) <= game.refusals
        answer = service_pb2.RunGameResponse(
            status_code=int(refused), response_message="Not ready."
        )
        self.wfile.write(framed(answer))

    def play(self):
        game = self.server
        game.joined.append(service_pb2.InitializeRequest.FromString(receive(self.rfile)))
        for state in game.states:
            self.wfile.write(b"\x01" + framed(state))
            if state.state_flag == PROCESSING:
                key = message_pb2.GrpcKey.FromString(receive(self.rfile))
                game.keys.append(
                    sum(getattr(key, name) << bit for bit, name in enumerate("ABCDLRU"))
                )
        if game.ending is None:
            self.rfile.read(1)
        else:
            self.wfile.write(game.ending)


@pytest.fixture
def game():
    """Start a stand-in for the game, which sends `states` and then `ending`; None is silence."""
    with contextlib.ExitStack() as stack:

        def start(states, *, ending=b"\x00", refusals=0):
            server = stack.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Client))
            server.daemon_threads, server.port = True, server.server_address[1]
            server.states, server.ending, server.refusals = states, ending, refusals
            server.requests, server.joined, server.keys = [], [], []
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start
