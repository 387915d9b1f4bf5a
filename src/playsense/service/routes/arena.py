"""A live arena match over a WebSocket. The server runs the rules and keeps the time."""

import asyncio
import functools
import time
from collections import deque
from typing import Annotated

from fastapi import APIRouter, HTTPException, WebSocket
from pydantic import Field

from playsense.fighting.game import FightingGame
from playsense.fighting.match import ArenaSide
from playsense.games.arena.actions import ALL_KEYS, Action
from playsense.games.arena.arena import Round, Seat
from playsense.games.arena.moves import MOVES, keys_for
from playsense.games.arena.records import FLOOR, FRAMES_A_SECOND, MAX_ENERGY, STAGE_WIDTH
from playsense.matches.report import Report
from playsense.profiles.fields import Strict, Target
from playsense.profiles.playing import keep_match, opponent_for
from playsense.profiles.scales import record_name
from playsense.saving import Json
from playsense.service.bodies import ReportView
from playsense.service.context import PlayerId
from playsense.service.settings import COMPILE_TIMEOUT
from playsense.service.sockets import Hello, SocketSession, open_session

router = APIRouter()

# The match stands still while nothing is heard, so a dropped connection takes no blows.
_PAUSE_AFTER, _LEAVE_AFTER = 0.3, 120.0
_OPPONENT = 1
_MOST_QUEUED = 12
_MOST_BEHIND = 0.1  # a server that has stalled does not race to catch up


class ArenaHello(Hello):
    target: Target = 0.5
    seconds: int = Field(default=60, ge=1, le=180)


class Keys(Strict):
    """Each number is one frame's keys, and the last is held. None at all is a sign of life."""

    keys: list[Annotated[int, Field(ge=0, le=ALL_KEYS)]] = Field(
        default=[], max_length=_MOST_QUEUED
    )


class _Keyboard:
    """Gives each change of keys a frame of its own, so that no quick tap is lost."""

    def __init__(self) -> None:
        self._queue: deque[int] = deque(maxlen=_MOST_QUEUED)
        self._held, self._heard_at = 0, -_PAUSE_AFTER
        self._heard = asyncio.Event()

    async def listen(self, session: SocketSession) -> None:
        while True:
            self._queue.extend((await session.receive(Keys, _LEAVE_AFTER)).keys)
            self._heard_at = time.monotonic()
            self._heard.set()

    async def next_keys(self) -> int:
        if time.monotonic() - self._heard_at >= _PAUSE_AFTER:
            self._heard.clear()
            await self._heard.wait()
        if self._queue:
            self._held = self._queue.popleft()
        return self._held


@router.get("/v1/arena", tags=["matches"])
def describe_arena() -> Json:
    """The stage, the characters and their moves, as a live match's `start` message has them."""
    return _arena(ArenaHello().seconds)[1]


@router.websocket("/v1/games/arena/players/{player}/live")
async def fight(socket: WebSocket, player: PlayerId) -> None:
    async with open_session(socket) as session:
        hello, service = await session.sign_in(ArenaHello, player), session.service
        with service.fights.slot_for(player):
            await _await_compiler(session)
            arena, setup = await asyncio.to_thread(_arena, hello.seconds)
            opponent = await asyncio.to_thread(
                opponent_for, service.store, arena, player, target=hello.target
            )
            side, round = ArenaSide(arena, opponent, None, opponent.habits, _OPPONENT), Round(arena)
            await session.send("start", **setup)
            await _play(session, round, side.new_seat())
            report = await service.search(_judge, side, round)
            await session.check_token(player)
            kept = await asyncio.to_thread(keep_match, service.store, player, opponent, report)
        await session.send("report", report=ReportView.of(record_name(arena), report, kept))


async def _await_compiler(session: SocketSession) -> None:
    warm_up, deadline = session.service.warm_up, time.monotonic() + COMPILE_TIMEOUT
    if not warm_up.arena.done():
        await session.send("warming")
    while not warm_up.arena.done():
        if warm_up.problem or time.monotonic() > deadline:
            late = "The arena is still being compiled. Try again later."
            raise HTTPException(503, warm_up.problem or late)
        await asyncio.sleep(0.1)


def _judge(side: ArenaSide, round: Round) -> Report:
    """An `ArenaMatch` would do this within its last frame, and hold up every other match."""
    side.end_round(round.frame.health, len(round.key_log))
    side.finish([round])
    return side.report()


async def _play(session: SocketSession, round: Round, seat: Seat) -> None:
    """Return when the match is over, or raise what ended the connection first."""
    keyboard = _Keyboard()
    listening = asyncio.create_task(keyboard.listen(session))
    playing = asyncio.create_task(_run_frames(session, round, seat, keyboard))
    try:
        await asyncio.wait([listening, playing], return_when=asyncio.FIRST_COMPLETED)
    finally:
        listening.cancel(), playing.cancel()
        endings = await asyncio.gather(listening, playing, return_exceptions=True)
    if not round.over:
        raise next(ending for ending in endings if isinstance(ending, Exception))


async def _run_frames(
    session: SocketSession, round: Round, seat: Seat, keyboard: _Keyboard
) -> None:
    due = 0.0
    while not round.over:
        keys = await keyboard.next_keys()
        if time.monotonic() - due > _MOST_BEHIND:
            due = time.monotonic()
        frame = round.step(keys, round.ask(seat, _OPPONENT))
        await session.send(
            "frame",
            number=frame.number,
            over=frame.over,
            fighters=(frame.p1, frame.p2),
            projectiles=frame.projectiles,
        )
        due += 1 / FRAMES_A_SECOND
        await asyncio.sleep(due - time.monotonic())


@functools.lru_cache(maxsize=8)
def _arena(seconds: int) -> tuple[FightingGame, Json]:
    """Return an arena, and all that a page needs to draw it and to list its moves."""
    arena = FightingGame(seconds=seconds)
    fields = ["length", "startup", "active", "hit_damage", "start_energy", "height", "reach"]
    characters = [
        {
            "name": name,
            "width": int(character["width"]),
            "motions": [
                dict(zip([*fields, "body"], row, strict=True))
                for row in character["motions"][[*fields, "body"]].tolist()
            ],
        }
        for name, character in zip((arena.p1, arena.p2), arena.setup["characters"], strict=True)
    ]
    moves = [
        {
            "name": move.name,
            "action": move.action,
            "levers": move.levers,
            "button": move.button,
            "keys": {facing: keys_for(move, facing) for facing in (1, -1)},
        }
        for move in MOVES
    ]
    opening = Round(arena).frame
    return arena, {
        "fighters": (opening.p1, opening.p2),
        "game": record_name(arena),
        "stage": {"width": STAGE_WIDTH, "floor": FLOOR},
        "hp": arena.hp,
        "energy": MAX_ENERGY,
        "frames": arena.frames,
        "actions": [action.name for action in Action],
        "characters": characters,
        "moves": moves,
    }
