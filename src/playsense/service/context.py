"""What routes share, and how each says who may call it."""

import asyncio
import functools
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

from fastapi import Depends, HTTPException, Path, Request

from playsense.errors import PlaysenseError
from playsense.groups.experiments.blinding import WITHHELD
from playsense.groups.experiments.design import Arm, read_design
from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.trials import on_arms_terms
from playsense.profiles.answers import Answer
from playsense.profiles.events import AttemptEvent, Event, PickEvent
from playsense.profiles.fields import Name
from playsense.profiles.profile import Profile
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry
from playsense.service.access import Authenticator, Caller
from playsense.service.match_saver import MatchSaver
from playsense.service.open_matches import OpenMatches
from playsense.service.recorder import Recorder
from playsense.service.refitting import Refitter
from playsense.service.settings import MOST_STORIES, SOCKETS_A_PLAYER, Settings
from playsense.service.warming import WarmUp

_Result = TypeVar("_Result")
_MOST_SEARCHES = 200
_EXPIRE_EVERY = 600.0  # seconds

# The routes that cannot tell a participant their arm. Any other is closed to them.
_BLIND_ROUTES = {
    *("record_choice", "record_choices", "ask_probe", "add_kinds", "record_pick"),
    *("read_taste", "recommend", "predict", "read_difficulty", "read_next", "read_offer"),
    *("start_match", "read_latest_match", "read_match", "play_move", "resign", "read_report"),
    *("export_profile", "read_progress", "answer_questions", "record_events"),
}


class ConcurrencyLimit:
    """Limits how many of something run at once, in all and for each player."""

    def __init__(self, what: str, most: int) -> None:
        self._what, self._most = what, most
        self._held: Counter[str] = Counter()

    @property
    def taken(self) -> int:
        return self._held.total()

    @contextmanager
    def slot_for(self, player: str) -> Iterator[None]:
        if self._held[player] >= SOCKETS_A_PLAYER:
            raise HTTPException(429, f"A player may have {SOCKETS_A_PLAYER} {self._what} at once.")
        if self.taken >= self._most:
            raise HTTPException(429, f"The limit is {self._most} {self._what}. Try again soon.")
        self._held[player] += 1
        try:
            yield
        finally:
            self._held -= Counter([player])


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.database)
        self.authenticator = Authenticator(settings, self.store)
        self.recorder = Recorder(self.store.writer)
        self.match_saver = MatchSaver(self.recorder, self.store.database)
        self.experiments = Experiments(self.store, [*map(read_design, settings.experiments)])
        self.open_matches = OpenMatches(self.store, self.experiments)
        self.fights = ConcurrencyLimit("live matches", settings.live_matches)
        self.stories = ConcurrencyLimit("stories", MOST_STORIES)
        self.searches = ConcurrencyLimit("moves waiting", _MOST_SEARCHES)
        self.warm_up = WarmUp()
        self._searcher = ThreadPoolExecutor(1, "search")

    def blinds(self, caller: Caller, game: str | None = None) -> bool:
        """Whether the caller is a participant, who must not learn their arm."""
        return caller.learner is not None and self.experiments.blinds(caller.learner, game)

    async def search(self, work: Callable[..., _Result], *arguments: Any, **named: Any) -> _Result:
        """Searches take turns on one thread, which leaves a core to the live matches."""
        call = functools.partial(work, *arguments, **named)
        return await asyncio.get_running_loop().run_in_executor(self._searcher, call)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.match_saver.resume()
        expiring = asyncio.create_task(self._expire_matches())
        refitter = Refitter(self.store.contents)
        refitter.start()
        yield
        refitter.stop()
        expiring.cancel()
        await asyncio.sleep(0.1)  # for the matches whose sockets were just closed to be handed over
        await self.match_saver.close()
        self._searcher.shutdown(cancel_futures=True)
        self.recorder.close()
        self.store.close()

    async def _expire_matches(self) -> None:
        await asyncio.wrap_future(self.warm_up.everything)
        while True:
            with suppress(PlaysenseError):  # such as a busy database: the next round tries again
                while await self.search(self.open_matches.expire_one):
                    pass
            await asyncio.sleep(_EXPIRE_EVERY)


@dataclass(frozen=True)
class PlayerContext:
    """The player and the game that an address names."""

    service: Service
    caller: Caller
    game: str
    player: str
    blind: bool = False
    """Whether the caller is in an experiment in this game, and must not learn their arm."""

    def arm(self) -> Arm:
        """Return the terms that an experiment sets for the player's next match, if any."""
        participant = self.service.experiments.find(self.game, self.player)
        return participant.arm if participant else Arm()

    def profile(self) -> Profile:
        return self.service.store.profile(self.game, self.player)

    async def record(self, event: Event) -> Any:
        if isinstance(event, AttemptEvent | PickEvent):
            await asyncio.to_thread(self.service.store.contents.check, self.game, event)
        return (await self.record_all([event]))[0]

    async def record_all(self, events: Iterable[Event]) -> list[Answer]:
        sender = self.caller.sender
        batch = [Entry(self.game, self.player, event, sender) for event in events]
        running = self.service.experiments.running.get(self.game)
        if running and running.design.kind == "own":
            admit = self.service.experiments.admit
            if participant := await asyncio.to_thread(admit, self.game, self.player):
                batch = [on_arms_terms(entry, participant) for entry in batch]
        return await self.service.recorder.record(batch, self.caller.learner)


GameId: TypeAlias = Annotated[Name, Path(examples=["town"])]
PlayerId: TypeAlias = Annotated[Name, Path(examples=["p1"])]


def caller_of(request: Request) -> Caller:
    caller: Caller = request.scope["playsense.caller"]
    return caller


async def _any_caller(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _operator(request: Request) -> Service:
    caller_of(request).check_operator()
    return await _any_caller(request)


async def _player_or_operator(request: Request, game: GameId, player: PlayerId) -> PlayerContext:
    service, caller = await _any_caller(request), caller_of(request)
    caller.check_access(player)
    may_be_blind = caller.learner is not None and service.experiments.any_unended
    blind = may_be_blind and await asyncio.to_thread(service.blinds, caller, game)
    if blind and request.scope["endpoint"].__name__ not in _BLIND_ROUTES:
        raise HTTPException(403, WITHHELD)
    return PlayerContext(service, caller, game, player, blind)


async def _operator_for_player(request: Request, game: GameId, player: PlayerId) -> PlayerContext:
    caller_of(request).check_operator()
    return await _player_or_operator(request, game, player)


Anyone: TypeAlias = Annotated[Service, Depends(_any_caller)]
Operator: TypeAlias = Annotated[Service, Depends(_operator)]
PlayerOrOperator: TypeAlias = Annotated[PlayerContext, Depends(_player_or_operator)]
"""For the operator, or the learner whom the address names."""
OperatorForPlayer: TypeAlias = Annotated[PlayerContext, Depends(_operator_for_player)]
"""For the operator alone: what a learner could use to change their own rating."""

PLAYER = "/v1/games/{game}/players/{player}"
