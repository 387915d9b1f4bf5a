"""Players' records and the profiles that follow from them, in a database."""

import uuid
from typing import Any, Self

import sqlalchemy as sa

from playsense.profiles import loading
from playsense.profiles.answers import Answer
from playsense.profiles.contents import Contents
from playsense.profiles.curves import Curves
from playsense.profiles.directors import Directors
from playsense.profiles.events import Event, parse_event
from playsense.profiles.fields import checked_name
from playsense.profiles.loading import Loader, ProfileRow
from playsense.profiles.points import Point, unit_of
from playsense.profiles.profile import Profile
from playsense.profiles.scales import known_scales
from playsense.profiles.writing import (
    EVENTS_BY_KEY,
    Entry,
    Writer,
    answers_of,
    assigned_targets,
    event_key,
)
from playsense.saving import FilePath, Json
from playsense.storage.database import Database
from playsense.storage.schema import PLAYER_TABLES, profiles

_PROFILE_ROW = sa.select(profiles).where(
    profiles.c.player == sa.bindparam("player"), profiles.c.game == sa.bindparam("game")
)


def new_event(type: str = "", **fields: Any) -> Event:
    """Make an event, with a new id unless it is given one."""
    return parse_event({"type": type, "event_id": uuid.uuid4().hex, **fields})


class Store:
    """Keeps every player's events. Threads may share one, and processes its database.

    `database` is an SQLite file or a PostgreSQL URL; by default, a file in the user's data folder.
    """

    def __init__(self, database: FilePath | None = None) -> None:
        self.scales = known_scales()
        self.database = Database(database)
        self.loader = Loader(self.scales)
        self._curves = Curves()
        self.writer = Writer(self.database, self.loader)
        self.contents = Contents(self.database)
        self.directors = Directors(self.database, self.contents)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def record(
        self, game: str, player: str, *events: Event | Json, profile_id: int | None = None
    ) -> list[Answer]:
        """Add events, all or none, and return their answers once they are on the disk.

        A dict is an event's fields, such as `{"type": "choice", "offered": [], "chosen": None}`.
        With a `profile_id` from `reserve`, they are refused if the player has been erased since.
        """
        game, player = checked_name(game), checked_name(player)
        made = [new_event(**it) if isinstance(it, dict) else it for it in events]
        batch = [Entry(game, player, event, profile_id=profile_id) for event in made]
        return answers_of(*self.writer.write([batch]))

    def reserve(self, game: str, player: str) -> int:
        """Return the id of a player's profile, made if need be, at the start of a long session."""
        row = {"game": checked_name(game), "player": checked_name(player), "reserved": True}
        upsert = self.database.upsert(profiles, ["player", "game"], ["reserved"])
        with self.database.writing() as connection:
            found = connection.execute(
                upsert.returning(profiles.c.id), row | {"events": 0, "saved": 0}
            )
            return int(found.scalar_one())

    def profile(self, game: str, player: str, *, replay: bool = False) -> Profile:
        """Return a copy of a player's models, blank for a stranger. `replay` skips the snapshot."""
        game, player = checked_name(game), checked_name(player)
        with self.database.reading() as connection:
            row = connection.execute(_PROFILE_ROW, {"game": game, "player": player}).first()
            if row is None:
                return Profile(game, player, self.scales[game])
            if replay:
                return loading.replayed(connection, ProfileRow(*row), self.scales[game])
            return self.loader.read(connection, ProfileRow(*row))

    def curve(self, game: str, player: str) -> list[Point]:
        """Return a player's rating after each match. If it is in both units, that in Elo."""
        points = self.points(game, [player]).get(checked_name(player), [])
        unit = unit_of(points)
        return [point for point in points if point.counted and point.unit == unit]

    def points(self, game: str, players: list[str]) -> dict[str, list[Point]]:
        """Return all the points of those who have any, in either unit and counted or not."""
        game, players = checked_name(game), [*map(checked_name, players)]
        query = sa.select(profiles).where(profiles.c.game == game, profiles.c.player.in_(players))
        with self.database.reading() as connection:
            heads = [*map(ProfileRow._make, connection.execute(query))]
            curves = self._curves.read(connection, heads, self.scales[game])
        return {player: list(curve) for player, curve in curves.items() if curve}

    def answer_to(self, game: str, player: str, event_id: str) -> Answer | None:
        """Return the answer to an event of the game's, if it is on the record."""
        with self.database.reading() as connection:
            names = {"game": checked_name(game), "player": checked_name(player)}
            if (head := connection.execute(_PROFILE_ROW, names).first()) is None:
                return None
            keys = [event_key(head.id, "game", event_id)]
            row = connection.execute(EVENTS_BY_KEY, {"keys": keys}).first()
        return None if row is None else loading.recorded(row).answer

    def target(self, player: str) -> float | None:
        """Return the win rate that has been assigned to this player, in place of the game's."""
        player = checked_name(player)
        with self.database.reading() as connection:
            return assigned_targets(connection, [player]).get(player)

    def games(self, player: str) -> dict[str, int]:
        """Return the games that a player has a record in, and the number of events in each."""
        query = sa.select(profiles.c.game, profiles.c.events).where(profiles.c.events > 0)
        query = query.order_by(profiles.c.game)
        with self.database.reading() as connection:
            rows = connection.execute(query.where(profiles.c.player == checked_name(player)))
            return {game: count for game, count in rows}  # noqa: C416 (a result is no mapping)

    def delete(self, player: str, game: str | None = None) -> bool:
        """Erase a player in one game, or everywhere. Return whether there was anything to erase."""
        player, erased = checked_name(player), 0
        game = None if game is None else checked_name(game)
        with self.database.writing() as connection:
            for table in PLAYER_TABLES:
                if game and "game" not in table.c:
                    continue
                rows = table.delete().where(table.c.player == player)
                rows = rows.where(table.c.game == game) if game else rows
                erased += connection.execute(rows).rowcount
        self.database.scrub()
        return erased > 0
