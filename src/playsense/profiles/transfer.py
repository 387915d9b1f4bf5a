"""One player's data as a JSON document, out of one database and into another."""

from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from playsense.errors import InputError
from playsense.profiles.answers import ANSWERS
from playsense.profiles.classes import Learner, enrol
from playsense.profiles.errors import ConflictError
from playsense.profiles.events import Name, checked_name, complaint, parse_event
from playsense.profiles.loading import whole_record
from playsense.profiles.schema import events, learners, profiles
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry
from playsense.saving import Json, restoring

_VERSION = 1
_TIME = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,15}(Z|[+-][0-9:]{5})$"


class ExportedEvent(BaseModel):
    """An event's own fields, with when it was recorded and what it was answered."""

    model_config = ConfigDict(extra="allow")
    event_id: str
    type: str
    at: Annotated[str, Field(pattern=_TIME)]
    answer: dict[str, Any]


class Record(BaseModel):
    game: Name
    events: list[ExportedEvent]


class Enrolment(Learner):
    class_id: Name


class ProfileExport(BaseModel):
    """A player in one game."""

    format: Literal["playsense.profile"] = "playsense.profile"
    version: int = _VERSION
    game: Name
    player: Name
    events: list[ExportedEvent]


class PlayerExport(BaseModel):
    """A player in every game, and their place in a class."""

    format: Literal["playsense.player"] = "playsense.player"
    version: int = _VERSION
    player: Name
    learner: Enrolment | None
    records: list[Record]


def export_profile(store: Store, game: str, player: str) -> ProfileExport:
    with store.database.reading() as connection:
        found = _records(connection, checked_name(player), profiles.c.game == checked_name(game))
    return ProfileExport(game=game, player=player, events=found[0].events if found else [])


def export_player(store: Store, player: str) -> PlayerExport:
    player = checked_name(player)
    with store.database.reading() as connection:
        records = _records(connection, player)
        row = connection.execute(sa.select(learners).where(learners.c.player == player)).first()
    learner = row and Enrolment(
        player=player, name=row.name, group=row.group_name, class_id=row.class_id
    )
    return PlayerExport(player=player, learner=learner or None, records=records)


def import_player(store: Store, document: Json) -> int:
    """Take in either kind of export, all or nothing, and return how many events were new.

    A record that is already here may be a beginning of the export's, or the other way round. Two
    that have gone separate ways have no one order, and are refused.
    """
    export = _parsed(document)
    batch = [
        _entry(record.game, export.player, number, exported)
        for record in export.records
        for number, exported in enumerate(record.events, 1)
    ]
    with store.database.writing() as connection:
        answers = store.writer.write_within(connection, batch)
        for record in export.records:
            _check_order(connection, export.player, record)
        if export.learner:
            place = export.learner.model_copy(update={"player": export.player})
            enrol(store, connection, place.class_id, [place])
    return sum(not answer.duplicate for answer in answers)


def _records(connection: sa.Connection, player: str, *only: sa.ColumnElement[bool]) -> list[Record]:
    query = sa.select(profiles).where(profiles.c.player == player, *only).order_by(profiles.c.game)
    return [
        Record(
            game=head.game,
            events=[
                ExportedEvent(
                    **event.model_dump(mode="json"),
                    at=at,
                    answer=answer.model_dump(mode="json", exclude={"event_id", "duplicate"}),
                )
                for event, at, answer in whole_record(connection, head.id)
            ],
        )
        for head in connection.execute(query).all()
    ]


def _parsed(document: Json) -> PlayerExport:
    of_one_game = isinstance(document, dict) and document.get("format") == "playsense.profile"
    with restoring(document, "profile" if of_one_game else "player", _VERSION):
        try:
            if not of_one_game:
                return PlayerExport.model_validate(document)
            one = ProfileExport.model_validate(document)
        except ValidationError as error:
            raise InputError(complaint(error.errors())) from error
    record = Record(game=one.game, events=one.events)
    return PlayerExport(player=one.player, learner=None, records=[record])


def _entry(game: str, player: str, number: int, exported: ExportedEvent) -> Entry:
    try:
        event = parse_event(
            {name: value for name, value in exported if name not in ("at", "answer")}
        )
        fields = exported.answer | {"event_id": event.event_id, "duplicate": False}
        answer = ANSWERS[event.type].model_validate(fields)
        answer.model_dump_json()
    except ValueError as error:
        reason = complaint(error.errors()) if isinstance(error, ValidationError) else error
        raise InputError(f"Event {number} of {game}: {reason}") from error
    return Entry(game, player, event, (exported.at, answer))


def _check_order(connection: sa.Connection, player: str, record: Record) -> None:
    stored = connection.scalars(
        sa.select(events.c.event_id)
        .join(profiles)
        .where(profiles.c.player == player, profiles.c.game == record.game)
        .order_by(events.c.seq)
        .limit(len(record.events))
    )
    if stored.all() != [event.event_id for event in record.events]:
        raise ConflictError(
            f"{player} already has a different record in {record.game}. "
            "Delete it first, if the export is to replace it."
        )
