"""Joins a running game. Unlike pyftg's `Gateway`, it gives up in time and reports a refusal."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from playsense.bridges.fightingice.agent import Agent
from playsense.bridges.fightingice.bout import Match
from playsense.errors import InputError, PlaysenseError, import_extra
from playsense.games.arena.arena import Arena

_controllers = import_extra("pyftg.socket.aio.ai_controller", "fightingice")
_messages = import_extra("pyftg.protoc.service_pb2", "fightingice")
_wire = import_extra("pyftg.socket.utils.asyncio", "fightingice")
_protobuf = import_extra("google.protobuf.message", "fightingice")

_RUN_GAME = b"\x02"
_ASKS, _SECONDS_BETWEEN_ASKS = 10, 0.2  # for a moment after a match the game refuses the next


class GameLostError(PlaysenseError):
    """The game could not be reached, refused, went silent or hung up."""


def play(
    agent: Agent,
    against: str | None = None,
    *,
    side: int = 1,
    p1: str | None = None,
    p2: str | None = None,
    matches: int = 1,
    host: str = "127.0.0.1",
    port: int = 31415,
    timeout: float = 60.0,
) -> Iterator[Match]:
    """Play in a game that was started with --pyftg-mode, and yield each match.

    Args:
        against: A bot in the game's data/ai, "Keyboard" for a person, or any other name for a
            client that connects by itself. With none, we take our side and wait for someone else
            to start the match.
        side: Ours: 0 for player 1, and 1 for player 2.
        timeout: The most seconds to wait for any one message.
    """
    if side not in (0, 1) or not 0 < port < 2**16 or not 0 < timeout < float("inf"):
        raise InputError("side is 0 or 1, port is from 1 to 65535, and timeout is above 0.")
    arena, request = Arena(characters=agent.characters, p1=p1, p2=p2), None
    if against is not None:
        first, second = (against, agent.name()) if side else (agent.name(), against)
        request = _messages.RunGameRequest(
            character_1=arena.p1, character_2=arena.p2, player_1=first, player_2=second
        )
        request.game_number = 1  # the game miscounts a second request for several
    reported = first_new = len(agent.matches)
    while reported - first_new < matches:
        try:
            asyncio.run(_Visit(agent, side, host, port, timeout).run(request))
        finally:
            agent.close()
            yield from agent.matches[reported:]
        if len(agent.matches) == reported:
            raise GameLostError(f"The game at {host}:{port} sent us away before a match had ended.")
        reported = len(agent.matches)


class _Visit:
    """One connection to the game, which lasts as long as one request for matches."""

    def __init__(self, agent: Agent, side: int, host: str, port: int, timeout: float) -> None:
        self._agent, self._host, self._port, self._timeout = agent, host, port, timeout
        self._controller = _controllers.AIController(host, port, agent, side == 0)
        self._game = f"FightingICE at {host}:{port}"

    async def run(self, request: Any) -> None:
        try:
            async with self._started(request):
                await self._play()
        except TimeoutError as error:
            raise GameLostError(
                f"{self._game} said nothing for {self._timeout:g} seconds. It waits for ever for a "
                "bot that has crashed or that is not in its data/ai folder; see its console."
            ) from error
        except (asyncio.IncompleteReadError, ConnectionResetError, BrokenPipeError) as error:
            raise GameLostError(f"{self._game} hung up; see its console.") from error
        except _protobuf.DecodeError as error:
            raise GameLostError(f"What answers is not {self._game}, version 7.0 or 7.1.") from error
        except OSError as error:
            raise GameLostError(
                f"Cannot reach {self._game}. Is it running, with --pyftg-mode? ({error})"
            ) from error

    @contextlib.asynccontextmanager
    async def _started(self, request: Any) -> AsyncIterator[None]:
        """Ask for a match, and stay on the line, as the game writes to it when the match ends."""
        if request is None:
            yield
            return
        for _ in range(_ASKS):
            async with contextlib.AsyncExitStack() as line:
                async with asyncio.timeout(self._timeout):
                    reader, writer = await asyncio.open_connection(self._host, self._port)
                    line.callback(writer.close)
                    await _wire.send_data(writer, _RUN_GAME, with_header=False)
                    await _wire.send_data(writer, request.SerializeToString())
                    answer = _messages.RunGameResponse.FromString(await _wire.recv_data(reader))
                if not answer.status_code:
                    yield
                    return
            await asyncio.sleep(_SECONDS_BETWEEN_ASKS)
        raise GameLostError(
            f"{self._game} refused: {answer.response_message[:200]!r} "
            "It must run with --pyftg-mode, and have no match under way."
        )

    async def _play(self) -> None:
        self._agent.heard_at = time.monotonic()
        playing = asyncio.create_task(self._controller.run())
        try:
            while not playing.done():
                patience = self._agent.heard_at + self._timeout - time.monotonic()
                if patience <= 0:
                    raise TimeoutError
                await asyncio.wait([playing], timeout=patience)
            playing.result()
        finally:
            playing.cancel()
            if hasattr(self._controller, "writer"):
                self._controller.writer.close()
