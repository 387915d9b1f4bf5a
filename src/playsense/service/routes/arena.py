"""A live arena match over a WebSocket. The server runs the rules and keeps the time."""

import asyncio
import functools
import time
import uuid
from collections import deque
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, WebSocket
from pydantic import Field

from playsense.fighting.advice import why_no_attack
from playsense.fighting.game import FightingGame
from playsense.fighting.match import ArenaMatch
from playsense.games.arena.actions import ALL_KEYS, Action, Key
from playsense.games.arena.arena import Round
from playsense.games.arena.moves import MOVES, keys_for
from playsense.games.arena.records import FLOOR, FRAMES_A_SECOND, MAX_ENERGY, STAGE_WIDTH
from playsense.groups.experiments.blinding import BlindReport
from playsense.groups.experiments.design import Arm
from playsense.groups.experiments.participants import Participant
from playsense.groups.experiments.trials import match_trial
from playsense.matches.report import Report
from playsense.profiles.fields import Strict, Target
from playsense.profiles.playing import match_event, opponent_for
from playsense.profiles.writing import Entry
from playsense.saving import Json
from playsense.service.bodies import ReportView
from playsense.service.context import PlayerId, Service
from playsense.service.settings import COMPILE_TIMEOUT, SAVE_TIMEOUT
from playsense.service.sockets import Hello, SocketSession, open_session
from playsense.storage.errors import ErasedError

router = APIRouter()

# The match stands still while nothing is heard, so a dropped connection takes no blows.
_PAUSE_AFTER, _LEAVE_AFTER = 0.3, 120.0
_MOST_QUEUED = 12
_BUTTONS = Key.A | Key.B | Key.C
_MOST_BEHIND = 0.1  # a server that has stalled does not race to catch up
_BETWEEN_ROUNDS = 1.5  # seconds


class ArenaHello(Hello):
    target: Target = 0.5
    seconds: int = Field(default=60, ge=1, le=180)


class Keys(Strict):
    """Each number is one frame's keys, and the last is held. None at all is a sign of life."""

    keys: list[Annotated[int, Field(ge=0, le=ALL_KEYS)]] = Field(
        default=[], max_length=_MOST_QUEUED
    )
    resign: bool = False


class _Keyboard:
    """Gives each change of keys a frame of its own, so that no quick tap is lost."""

    def __init__(self) -> None:
        self._queue: deque[int] = deque(maxlen=_MOST_QUEUED)
        self._held, self._heard_at = 0, -_PAUSE_AFTER
        self._heard = asyncio.Event()

    async def listen(self, session: SocketSession) -> None:
        """Return when the player resigns."""
        while not (message := await session.receive(Keys, _LEAVE_AFTER)).resign:
            self._queue.extend(message.keys)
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
    return _arena(Arm())[1]


@router.websocket("/v1/games/arena/players/{player}/live")
async def fight(socket: WebSocket, player: PlayerId) -> None:
    async with open_session(socket) as session:
        hello, service = await session.sign_in(ArenaHello, player), session.service
        with service.fights.slot_for(player):
            await _await_compiler(session)
            participant = await asyncio.to_thread(service.experiments.admit, "arena", player)
            arm = participant.arm if participant else Arm(seconds=hello.seconds)
            arena, setup = await asyncio.to_thread(_arena, arm)
            live = await asyncio.to_thread(
                _LiveMatch, service, arena, player, hello.target, participant
            )
            await session.send("start", match=live.id, **setup)
            try:
                await _play(session, live)
            finally:  # however the match ends, it is recorded
                saving = service.match_saver.in_background(live.save(session))
                await asyncio.wait([saving], timeout=SAVE_TIMEOUT)
        if not saving.done():
            raise HTTPException(
                503, "The database is busy. The match will be recorded when it is not."
            )
        await session.send("report", report=saving.result())


class _LiveMatch:
    def __init__(
        self,
        service: Service,
        arena: FightingGame,
        player: str,
        target: float,
        participant: Participant | None,
    ) -> None:
        self._service, self._game, self._player = service, arena.record_name, player
        self._profile_id = service.store.reserve(self._game, player)
        self._participant, terms = participant, dict[str, Any](target=target)
        if participant:
            terms = service.experiments.opponent_terms(participant.arm)
        self._opponent = opponent_for(service.store, arena, player, **terms)
        self._blind = service.experiments.blinds(player, "arena")
        self.match: ArenaMatch = self._opponent.new_match()
        self.id = uuid.uuid4().hex
        """Its id on the record, by which a page that was cut off can ask what became of it."""
        self.resigned = False

    async def save(self, session: SocketSession) -> ReportView | BlindReport | None:
        if not (self.resigned or self.match.rounds[0].key_log):
            return None
        report = await self._service.search(self._end)
        if await session.token_has_ended(self._player):
            raise ErasedError("This sign-in link has been replaced, or its learner erased.")
        event = match_event(self._opponent, report, event_id=self.id)
        trial = await asyncio.to_thread(self._trial, report) if self._participant else None
        entry = Entry(self._game, self._player, event, profile_id=self._profile_id, trial=trial)
        view = ReportView.of(self._game, report, await self._service.match_saver.save(entry))
        return view.blinded() if self._blind else view

    def _trial(self, report: Report) -> Json | None:
        keys = [keys for played in self.match.rounds for keys in played.key_log]
        return match_trial(self._participant.trial() if self._participant else None, report, keys)

    def _end(self) -> Report:
        """This searches, so it must not run on the thread that keeps all the matches' time."""
        if self.match.round.over:
            self.match.finish(self.match.rounds)
        elif self.resigned:
            self.match.resign()
        else:
            self.match.leave()
        return self.match.report(review=self.match.round.over or self.resigned)


async def _await_compiler(session: SocketSession) -> None:
    warm_up, deadline = session.service.warm_up, time.monotonic() + COMPILE_TIMEOUT
    if not warm_up.arena.done():
        await session.send("warming")
    while not warm_up.arena.done():
        if warm_up.problem or time.monotonic() > deadline:
            late = "The arena is still being compiled. Try again later."
            raise HTTPException(503, warm_up.problem or late)
        await asyncio.sleep(0.1)


async def _play(session: SocketSession, live: _LiveMatch) -> None:
    """Return when the match is over or resigned, or raise what ended the connection first."""
    keyboard = _Keyboard()
    listening = asyncio.create_task(keyboard.listen(session))
    playing = asyncio.create_task(_run_frames(session, live.match, keyboard))
    try:
        await asyncio.wait([listening, playing], return_when=asyncio.FIRST_COMPLETED)
    finally:
        listening.cancel(), playing.cancel()
        endings = await asyncio.gather(listening, playing, return_exceptions=True)
    live.resigned = endings[0] is None
    if not (live.resigned or live.match.round.over):
        raise next(ending for ending in endings if isinstance(ending, Exception))


async def _run_frames(session: SocketSession, match: ArenaMatch, keyboard: _Keyboard) -> None:
    due, held = 0.0, 0
    while not match.round.over:
        keys = await keyboard.next_keys()
        if time.monotonic() - due > _MOST_BEHIND:
            due = time.monotonic()
        before, frame = match.round.frame, match.play_frame(keys)
        pressed, held = keys & ~held & _BUTTONS, keys
        hint = why_no_attack(match.arena, before.p1, frame.p1, pressed) if pressed else None
        another_round = frame.over and not match.round.over
        await session.send(
            "frame",
            number=frame.number,
            over=match.round.over,
            fighters=(frame.p1, frame.p2),
            projectiles=frame.projectiles,
            **({"hint": hint._asdict()} if hint else {}),
            **({"next_round": len(match.rounds)} if another_round else {}),
        )
        due += _BETWEEN_ROUNDS if another_round else 1 / FRAMES_A_SECOND
        await asyncio.sleep(due - time.monotonic())


@functools.lru_cache(maxsize=8)
def _arena(terms: Arm) -> tuple[FightingGame, Json]:
    """Return an arena, and all that a page needs to draw it and to list its moves."""
    arena = FightingGame(hp=terms.hp, seconds=terms.seconds, rounds=terms.rounds)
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
        "game": arena.record_name,
        "stage": {"width": STAGE_WIDTH, "floor": FLOOR},
        "hp": arena.hp,
        "energy": MAX_ENERGY,
        "frames": arena.frames,
        "rounds": arena.rounds,
        "actions": [action.name for action in Action],
        "characters": characters,
        "moves": moves,
    }
