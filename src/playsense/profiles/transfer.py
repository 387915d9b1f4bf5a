"""A player's events as JSON, out of one database and into another."""

from collections.abc import Collection, Iterator
from typing import IO, Annotated, Any, Literal, TypeAlias

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError
from pydantic_core import to_json

from playsense.errors import InputError
from playsense.profiles.answers import ANSWERS
from playsense.profiles.events import parse_event
from playsense.profiles.fields import Name, Sender, checked_name, describe_errors
from playsense.profiles.loading import whole_record
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry
from playsense.saving import Json, latest_version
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


def export_profile(store: Store, game: str, player: str, out: IO[bytes]) -> None:
    """Write a `ProfileExport`."""
    outline = ProfileExport(game=checked_name(game), player=checked_name(player), events=[])
    with store.database.reading() as connection:
        found = records_of(connection, player)
        write_export(outline, [found[game]] if game in found else [], out)


def records_of(connection: sa.Connection, player: str) -> dict[str, Iterator[Json]]:
    """Return each game's events, as `ExportedEvent` lays them out. They are read when asked for."""
    query = (
        sa.select(profiles)
        .where(profiles.c.player == player, profiles.c.events > 0)
        .order_by(profiles.c.game)
    )
    return {head.game: _exported(connection, head.id) for head in connection.execute(query)}


def _exported(connection: sa.Connection, profile_id: int) -> Iterator[Json]:
    for event, at, answer, sender in whole_record(connection, profile_id):
        answered = answer.model_dump(mode="json", exclude={"event_id", "duplicate"})
        yield event.model_dump(mode="json") | {"at": at, "answer": answered, "sender": sender}


def write_export(outline: BaseModel, records: Collection[Iterator[Json]], out: IO[bytes]) -> int:
    """Write a document, and fill its empty lists of events one event at a time. Return how many."""
    first, *rest = outline.model_dump_json().encode().split(b'"events":[]', len(records))
    count = 0
    out.write(first)
    for record, after in zip(records, rest, strict=True):
        out.write(b'"events":[')
        for place, event in enumerate(record):
            out.write((b"," if place else b"") + to_json(event, inf_nan_mode="null"))
            count += 1
        out.write(b"]" + after)
    return count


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
