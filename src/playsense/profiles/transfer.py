"""A player's events as JSON, out of one database and into another."""

from typing import Annotated, Any, Literal, TypeAlias

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError

from playsense.errors import InputError
from playsense.profiles.answers import ANSWERS
from playsense.profiles.events import parse_event
from playsense.profiles.fields import Name, Sender, checked_name, describe_errors
from playsense.profiles.loading import whole_record
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry
from playsense.saving import latest_version
from playsense.storage.errors import ConflictError
from playsense.storage.schema import events, profiles

MIGRATIONS = ()
_EVENTS_A_PART = 2000
_TIME = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,15}(Z|[+-][0-9:]{5})$"


class ExportedEvent(BaseModel):
    """An event's own fields, with when it was recorded and what it was answered."""

    model_config = ConfigDict(extra="allow")
    event_id: str
    type: str
    at: Annotated[str, Field(pattern=_TIME)]
    answer: dict[str, Any]
    sender: Sender = "game"


# Checked events take far more memory than their JSON, so an import checks a part at a time.
Events: TypeAlias = list[SkipValidation[ExportedEvent]]


class Record(BaseModel):
    game: Name
    events: Events


class ProfileExport(BaseModel):
    """A player in one game."""

    format: Literal["playsense.profile"] = "playsense.profile"
    version: int = latest_version(MIGRATIONS)
    game: Name
    player: Name
    events: Events


def export_profile(store: Store, game: str, player: str) -> ProfileExport:
    with store.database.reading() as connection:
        found = export_records(
            connection, checked_name(player), profiles.c.game == checked_name(game)
        )
    return ProfileExport(game=game, player=player, events=found[0].events if found else [])


def export_records(
    connection: sa.Connection, player: str, *only: sa.ColumnElement[bool]
) -> list[Record]:
    query = (
        sa.select(profiles)
        .where(profiles.c.player == player, profiles.c.events > 0, *only)
        .order_by(profiles.c.game)
    )
    return [
        Record(
            game=head.game,
            events=[
                ExportedEvent(
                    **event.model_dump(mode="json"),
                    at=at,
                    sender=sender,
                    answer=answer.model_dump(mode="json", exclude={"event_id", "duplicate"}),
                )
                for event, at, answer, sender in whole_record(connection, head.id)
            ],
        )
        for head in connection.execute(query).all()
    ]


def import_record(store: Store, connection: sa.Connection, player: str, record: Record) -> int:
    """Add a record within a transaction, and return how many of its events were new.

    The record that is already here may be a beginning of this one, or the other way round. Two
    that have gone separate ways have no one order, and are refused.
    """
    new = 0
    for start in range(0, len(record.events), _EVENTS_A_PART):
        part = enumerate(record.events[start : start + _EVENTS_A_PART], start + 1)
        batch = [_entry(record.game, player, number, fields) for number, fields in part]
        try:
            answers = store.writer.write_within(connection, batch)
        except InputError as error:
            error.args = (f"In {record.game}, counting from event {start + 1}: {error}",)
            raise
        _check_order(connection, batch, start)
        new += sum(not answer.duplicate for answer in answers)
    return new


def _entry(game: str, player: str, number: int, unchecked: object) -> Entry:
    try:
        exported = ExportedEvent.model_validate(unchecked)
        event = parse_event(
            {name: value for name, value in exported if name not in ("at", "answer", "sender")}
        )
        fields = exported.answer | {"event_id": event.event_id, "duplicate": False}
        answer = ANSWERS[event.type].model_validate(fields)
        answer.model_dump_json()
    except ValueError as error:
        reason = describe_errors(error.errors()) if isinstance(error, ValidationError) else error
        raise InputError(f"Event {number} of {game}: {reason}") from error
    return Entry(game, player, event, exported.sender, (exported.at, answer))


def _check_order(connection: sa.Connection, batch: list[Entry], start: int) -> None:
    game, player = batch[0].game, batch[0].player
    stored = connection.execute(
        sa.select(events.c.sender, events.c.event_id)
        .join(profiles)
        .where(profiles.c.player == player, profiles.c.game == game)
        .where(events.c.seq.between(start + 1, start + len(batch)))
        .order_by(events.c.seq)
    )
    if stored.all() != [(entry.sender, entry.event.event_id) for entry in batch]:
        raise ConflictError(
            f"{player} already has a different record in {game}. "
            "Delete it first, if the export is to replace it."
        )
