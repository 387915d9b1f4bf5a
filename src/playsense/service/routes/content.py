"""A game's content, attempts and picks in; what each player should get next out."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query
from pydantic import Field

from playsense.content.content import Content
from playsense.content.director import TagShift
from playsense.content.model.player import MOST_BEATS
from playsense.errors import InputError
from playsense.profiles.answers import Answer, AttemptAnswer
from playsense.profiles.contents import StoredContent
from playsense.profiles.directors import Directed
from playsense.profiles.events import AttemptEvent, PickEvent, Span
from playsense.profiles.fields import Kinds, Number, Signed, Strict, Target, Text
from playsense.service.bodies import example
from playsense.service.context import (
    PLAYER,
    GameId,
    Operator,
    OperatorForPlayer,
    PlayerContext,
    PlayerOrOperator,
)
from playsense.service.settings import CONTENT_BYTES
from playsense.service.warming import warm_now

router = APIRouter(tags=["content"])

CONTENT = "/v1/games/{game}/content"
_Among = Annotated[Kinds, Query(default_factory=list, description="Repeat it for each item.")]
_Item = str | dict[str, int | float]


class ContentBody(Strict):
    """One of `items`, `knobs` and `saved`, and how every player is to be directed."""

    model_config = example(items={"cave": ["combat", "dark"], "maze": ["puzzle"]}, target=0.7)
    items: dict[Text, list[Text]] | None = Field(default=None, description="Each item's tags.")
    difficulties: dict[Text, Number] | None = None
    knobs: dict[Text, Span] | None = None
    saved: dict[str, Any] | None = Field(default=None, description="What `playsense fit` wrote.")
    target: Target = 0.7
    rhythm: list[Signed] = Field(default=[], max_length=MOST_BEATS)
    repeat: bool = False

    def content(self) -> Content:
        if self.saved is None:
            knobs = {name: span.ends() for name, span in (self.knobs or {}).items()}
            return Content(self.items, difficulties=self.difficulties, knobs=knobs or None)
        if self.items or self.knobs or self.difficulties:
            raise InputError("Send saved content alone, without items, difficulties or knobs.")
        return Content.from_json(self.saved)


@dataclass(frozen=True)
class ContentView:
    version: int
    items: int
    fitted_attempts: int
    fitted_picks: int

    @classmethod
    def of(cls, stored: StoredContent) -> "ContentView":
        weights = stored.content.weights
        return cls(stored.version, len(stored.content.items), weights.attempts, weights.picks)


@dataclass(frozen=True)
class NextView:
    item: _Item | None
    chance: float | None
    why: str | None


@dataclass(frozen=True)
class OfferView:
    items: list[_Item]
    chances: list[float]
    why: list[str]


@dataclass(frozen=True)
class DirectorView:
    attempts: int
    picks: int
    target: float
    likes: dict[str, float]
    shifts: list[TagShift]


@router.put(CONTENT, max_body_size=CONTENT_BYTES)
def put_content(service: Operator, game: GameId, body: ContentBody) -> ContentView:
    """Say what the game has. Items that are left out are retired, and nothing learnt is lost."""
    settings = body.model_dump(include={"target", "rhythm", "repeat"})
    stored = service.store.contents.put(game, body.content(), settings)
    if not service.warm_up.everything.done():
        warm_now("director")  # the game's players will ask for it next
    return ContentView.of(stored)


@router.get(CONTENT)
def read_content(service: Operator, game: GameId) -> dict[str, Any]:
    """The content with all that has been fitted, as `Content.load` reads it."""
    return service.store.contents.get(game).content.to_json()


@router.post(CONTENT + "/fit")
def fit_content(service: Operator, game: GameId) -> ContentView:
    """Fit the content to the records now, without waiting for the service to do so."""
    return ContentView.of(service.store.contents.refit(game))


@router.post(PLAYER + "/attempts", response_model=AttemptAnswer)
async def record_attempt(
    context: OperatorForPlayer,
    attempt: Annotated[
        AttemptEvent, Body(examples=[{"event_id": "attempt-1", "item": "maze", "result": 1}])
    ],
) -> Any:
    """Record how the player did on an item."""
    return await context.record(attempt)


@router.post(PLAYER + "/picks", response_model=Answer)
async def record_pick(
    context: PlayerOrOperator,
    pick: Annotated[
        PickEvent,
        Body(examples=[{"event_id": "pick-1", "offered": ["cave", "maze"], "chosen": "maze"}]),
    ],
) -> Any:
    """Record which items were on offer, and which were taken."""
    return await context.record(pick)


@router.get(PLAYER + "/next")
def read_next(context: PlayerOrOperator, among: _Among) -> NextView:
    """The item to play next, or null if every one is done."""
    offer = read_offer(context, among, 1)
    if not offer.items:
        return NextView(None, None, None)
    if context.blind:
        return NextView(offer.items[0], None, None)
    return NextView(offer.items[0], offer.chances[0], offer.why[0])


@router.get(PLAYER + "/offer")
def read_offer(
    context: PlayerOrOperator, among: _Among, count: Annotated[int, Query(ge=1, le=64)] = 3
) -> OfferView:
    """Items for the player to pick from, each with its expected result and the reason for it."""
    with _directed(context) as known:
        items = known.director.offer(count, among=among or None)
        if context.blind:  # the chances would show the target
            return OfferView(items, [], [])
        chances, why = map(known.director.chance, items), map(known.director.why, items)
        return OfferView(items, list(chances), list(why))


@router.get(PLAYER + "/director")
def read_director(context: PlayerOrOperator) -> DirectorView:
    """How much the player likes each tag, in logits, and the shifts of their favourite."""
    with _directed(context) as known:
        director, shifts = known.director, list(known.shifts)
        counts = director.attempts, director.picks
        return DirectorView(*counts, director.target, director.likes(), shifts)


def _directed(context: PlayerContext) -> AbstractContextManager[Directed]:
    directors = context.service.store.directors
    return directors.reading(context.game, context.player, context.arm().target)
