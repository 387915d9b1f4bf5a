"""A player as a whole, with their records and their classes, as one JSON document."""

from typing import IO, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field, ValidationError

from playsense.errors import InputError
from playsense.groups.classes import enrol
from playsense.groups.experiments.trials import unpacked
from playsense.groups.learners import Learner, enrolments_of, name_digest
from playsense.profiles.fields import Label, Name, checked_name, describe_errors
from playsense.profiles.store import Store
from playsense.profiles.transfer import (
    MIGRATIONS,
    ProfileExport,
    Record,
    import_record,
    records_of,
    write_export,
)
from playsense.saving import Json, latest_version, restoring
from playsense.storage.errors import ConflictError
from playsense.storage.schema import enrolments, participants, profiles, trials


class Enrolment(Learner):
    class_id: Name
    joined: Label | None = None
    earlier_groups: list[tuple[Label, Label]] = Field(default=[])


class PlayerExport(BaseModel):
    """A player in every game, and their place in their latest class and in earlier ones."""

    format: Literal["playsense.player"] = "playsense.player"
    version: int = latest_version(MIGRATIONS)
    player: Name
    learner: Enrolment | None
    earlier_classes: list[Enrolment] = []
    records: list[Record]
    experiments: list[Json] = Field(
        default=[],
        exclude_if=lambda it: not it,
        description="Their arms, answers and recordings. An import leaves these out.",
    )


def export_player(store: Store, player: str, out: IO[bytes]) -> int:
    """Write a `PlayerExport`, and return how many events it has."""
    player = checked_name(player)
    with store.database.reading() as connection:
        records = records_of(connection, player)
        places = [
            Enrolment(
                player=player,
                name=row.name,
                group=row.group_name,
                class_id=row.class_id,
                joined=row.joined,
                earlier_groups=row.earlier_groups,
            )
            for row in enrolments_of(connection, [player])
        ]
        outline = PlayerExport(
            player=player,
            learner=places[-1] if places else None,
            earlier_classes=places[:-1],
            records=[Record(game=game, events=[]) for game in records],
            experiments=_experiments_of(connection, player),
        )
        return write_export(outline, records.values(), out)


def _experiments_of(connection: sa.Connection, player: str) -> list[Json]:
    query = sa.select(trials, profiles.c.game).join(profiles).where(profiles.c.player == player)
    played = connection.execute(query.order_by(trials.c.profile_id, trials.c.seq)).all()
    return [
        row._asdict()
        | {
            "trials": [
                {"game": it.game, "event": it.seq, "arm": it.arm, "answers": it.answers}
                | unpacked(it.recording)
                for it in played
                if it.experiment == row.experiment
            ]
        }
        for row in connection.execute(sa.select(participants).filter_by(player=player))
    ]


def import_player(store: Store, document: Json) -> int:
    """Take in either kind of export, all or nothing, and return how many events were new."""
    export, new = _parsed(document), 0
    with store.database.writing() as connection:
        _check_same_person(connection, export)
        for record in sorted(export.records, key=lambda it: it.game):  # the order that all lock in
            new += import_record(store, connection, export.player, record)
        for place in filter(None, [*export.earlier_classes, export.learner]):
            learner = Learner(player=export.player, name=place.name, group=place.group)
            enrol(store, connection, place.class_id, [learner], "carry_on")
            _restore_times(connection, export.player, place)
    return new


def _restore_times(connection: sa.Connection, player: str, place: Enrolment) -> None:
    """These decide which class and which group each match counts for."""
    if place.joined is not None:
        row = enrolments.update().filter_by(class_id=place.class_id, player=player)
        connection.execute(row.values(joined=place.joined, earlier_groups=place.earlier_groups))


def _check_same_person(connection: sa.Connection, export: PlayerExport) -> None:
    places = [it for it in (*export.earlier_classes, export.learner) if it]
    names = {name_digest(it.name) for it in places if it.name}
    for row in enrolments_of(connection, [export.player])[-1:]:
        renamed = names and row.name and name_digest(row.name) not in names
        if renamed or (
            places and row.class_id not in {it.class_id for it in places} and not row.name
        ):
            raise ConflictError(
                f"{export.player!r} is in the class {row.class_id!r}, and may be someone else. "
                "Change `player` in the export, or remove them from that class."
            )


def _parsed(document: Json) -> PlayerExport:
    of_one_game = isinstance(document, dict) and document.get("format") == "playsense.profile"
    with restoring(document, "profile" if of_one_game else "player", MIGRATIONS) as document:
        try:
            if not of_one_game:
                return PlayerExport.model_validate(document)
            one = ProfileExport.model_validate(document)
        except ValidationError as error:
            raise InputError(describe_errors(error.errors())) from error
    record = Record(game=one.game, events=one.events)
    return PlayerExport(player=one.player, learner=None, records=[record])
