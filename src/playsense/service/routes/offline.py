"""For a game that runs the models itself: the events that it kept in, and saves out."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, SerializeAsAny

from playsense.errors import InputError
from playsense.profiles.answers import Answer
from playsense.profiles.events import (
    EVENTS,
    ChoiceEvent,
    KindsEvent,
    PickEvent,
    ProbeEvent,
    parse_event,
)
from playsense.profiles.fields import Strict
from playsense.profiles.saves import Saves, saves_of
from playsense.service.access import OPERATOR_ONLY
from playsense.service.bodies import example
from playsense.service.context import PLAYER, PlayerContext, PlayerOrOperator
from playsense.service.refusals import reason, status_of
from playsense.service.settings import BATCH_BYTES, MOST_IN_BATCH
from playsense.storage.errors import NotAllowedError

router = APIRouter(tags=["offline"])

_LEARNERS_MAY_SEND = ChoiceEvent | ProbeEvent | KindsEvent | PickEvent


class Events(Strict):
    model_config = example(
        events=[
            {"type": "levels", "event_id": "offline-1", "levels": ["easy", "normal", "hard"]},
            {"type": "result", "event_id": "offline-2", "level": "normal", "result": 1},
            {"type": "choice", "event_id": "offline-3", "offered": ["look"], "chosen": "look"},
        ]
    )
    # Each is checked in its turn, so that a bad one does not fail the rest.
    events: list[Any] = Field(
        max_length=MOST_IN_BATCH,
        description=f"Each is the body of its own route, with a `type`: {', '.join(EVENTS)}.",
    )


@dataclass(frozen=True)
class Refused:
    place: int
    """In the batch, counting from 0."""
    status: int
    detail: str


class Outcomes(BaseModel):
    answers: list[SerializeAsAny[Answer] | None] = Field(
        description="For each event, what its own route answers, or null if it was refused."
    )
    refused: list[Refused]


@router.post(PLAYER + "/events", max_body_size=BATCH_BYTES)
async def record_events(context: PlayerOrOperator, batch: Events) -> Outcomes:
    """Record a player's events of any types, in order, and skip those that are refused.

    After any status but 200, some may have been taken. Send them all again, and each counts once.
    """
    context.service.authenticator.limit_batch(context.caller, len(batch.events))
    outcomes = Outcomes(answers=[], refused=[])
    # One at a time, since a result can move a player into an experiment's next arm.
    for place, fields in enumerate(batch.events):
        try:
            outcomes.answers.append(await _record(context, fields))
        except InputError as error:  # any other is not the event's fault, and ends the request
            outcomes.answers.append(None)
            outcomes.refused.append(Refused(place, status_of(error), reason(error)))
    return outcomes


async def _record(context: PlayerContext, fields: Any) -> Answer:
    if not isinstance(fields, dict):
        raise InputError(f"An event is an object with a type and an event_id, not {fields!r:.80}.")
    event = parse_event(fields)
    if context.caller.learner is not None and not isinstance(event, _LEARNERS_MAY_SEND):
        raise NotAllowedError(OPERATOR_ONLY)
    answer: Answer = await context.record(event)
    return answer


@router.get(PLAYER + "/saves")
def read_saves(context: PlayerOrOperator) -> Saves:
    """The player's models, as `from_json` reads them in any language. An unused one is null."""
    return saves_of(context.service.store, context.game, context.player, context.arm().target)
