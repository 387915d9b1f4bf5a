"""Choices in; probes, recommendations and taste out."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query
from pydantic import Field

from playsense.profiles.answers import Answer, ChoiceAnswer, ProbeAnswer
from playsense.profiles.events import ChoiceEvent, KindsEvent, ProbeEvent
from playsense.profiles.fields import Kinds, Name, Strict
from playsense.profiles.writing import Entry
from playsense.service.bodies import example
from playsense.service.context import PLAYER, GameId, Operator, PlayerOrOperator
from playsense.service.settings import BATCH_BYTES, MOST_IN_BATCH
from playsense.taste.results import Liking, Shift
from playsense.taste.taste import Taste

router = APIRouter(tags=["taste"])

_CHOICE = {"event_id": "turn-2", "offered": ["look", "talk"], "chosen": "talk"}


class Choices(Strict):
    model_config = example(choices=[_CHOICE])
    choices: list[ChoiceEvent] = Field(max_length=MOST_IN_BATCH)


class PlayersChoice(ChoiceEvent):
    model_config = example(player="p2", **_CHOICE)
    player: Name

    def entry(self, game: str) -> Entry:
        fields = {name: value for name, value in vars(self).items() if name != "player"}
        return Entry(game, self.player, ChoiceEvent(**fields))


class PlayersChoices(Strict):
    model_config = example(choices=[{"player": "p2", **_CHOICE}])
    choices: list[PlayersChoice] = Field(max_length=MOST_IN_BATCH)


class ChoiceAnswers(Strict):
    answers: list[ChoiceAnswer]


@dataclass(frozen=True)
class TasteView:
    turns: int
    estimate: dict[str, Liking]
    shifts: list[Shift]
    suspicion: float

    @classmethod
    def of(cls, taste: Taste) -> "TasteView":
        return cls(taste.turns, dict(taste.estimate()), taste.shifts, taste.suspicion)


@dataclass(frozen=True)
class Recommendation:
    kind: str | None
    mix: list[str]


@dataclass(frozen=True)
class Prediction:
    chances: dict[str, float]
    nothing: float


@router.post(PLAYER + "/choices", response_model=ChoiceAnswer)
async def record_choice(
    context: PlayerOrOperator,
    choice: Annotated[
        ChoiceEvent,
        Body(
            examples=[{"event_id": "turn-1", "offered": ["look", "talk", "read"], "chosen": "read"}]
        ),
    ],
) -> Any:
    """Record what was on offer and what was taken. The answer comes once it is on the disk."""
    return await context.record(choice)


@router.post(PLAYER + "/choices/batch", response_model=ChoiceAnswers, max_body_size=BATCH_BYTES)
async def record_choices(context: PlayerOrOperator, batch: Choices) -> Any:
    """Record one player's choices, in order, all or none."""
    context.service.authenticator.limit_batch(context.caller, len(batch.choices))
    return {"answers": await context.record_all(batch.choices)}


@router.post("/v1/games/{game}/choices", response_model=ChoiceAnswers, max_body_size=BATCH_BYTES)
async def record_players_choices(service: Operator, game: GameId, batch: PlayersChoices) -> Any:
    """Record many players' choices, in order, all or none."""
    return {"answers": await service.recorder.record([it.entry(game) for it in batch.choices])}


@router.post(PLAYER + "/probes", response_model=ProbeAnswer)
async def ask_probe(
    context: PlayerOrOperator,
    probe: Annotated[
        ProbeEvent,
        Body(
            examples=[
                {"event_id": "probe-1", "offered": ["look", "talk"], "kinds": ["read", "eat"]}
            ]
        ),
    ],
) -> Any:
    """Ask for a kind worth adding to an offer. Include it in the next choice's `offered`."""
    return await context.record(probe)


@router.post(PLAYER + "/kinds", response_model=Answer)
async def add_kinds(
    context: PlayerOrOperator,
    kinds: Annotated[
        KindsEvent,
        Body(examples=[{"event_id": "kinds-1", "kinds": ["look", "talk", "read", "eat"]}]),
    ],
) -> Any:
    """Make kinds known before they are first offered."""
    return await context.record(kinds)


@router.get(PLAYER + "/taste")
def read_taste(context: PlayerOrOperator) -> TasteView:
    """Each kind's share of the player's liking, with its 90% interval, and the shifts so far."""
    return TasteView.of(context.profile().taste)


@router.get(PLAYER + "/recommendation")
def recommend(
    context: PlayerOrOperator,
    among: Annotated[Kinds, Query(default_factory=list, description="Repeat it for each kind.")],
    count: Annotated[int, Query(ge=0, le=1000, description="The places in `mix`.")] = 1,
) -> Recommendation:
    """The kind that the player likes best, and kinds for `count` places in proportion to liking."""
    taste = context.profile().taste
    taste.add(among)
    if not taste.kinds:
        return Recommendation(None, [])
    return Recommendation(taste.recommend(among or None), taste.mix(count, among or None))


@router.get(PLAYER + "/prediction")
def predict(
    context: PlayerOrOperator, offered: Annotated[Kinds, Query(default_factory=list)]
) -> Prediction:
    """The chance that the player takes each kind of this offer, or nothing."""
    taste = context.profile().taste
    taste.add(offered)
    chances = taste.predict(offered)
    return Prediction({kind: chances[kind] for kind in offered}, chances[None])
