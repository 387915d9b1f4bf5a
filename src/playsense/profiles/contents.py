"""Each game's content in the database, and fitting it to all of the game's records."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from playsense.content.content import Content
from playsense.content.director import Director
from playsense.content.picks import checked_pick
from playsense.errors import InputError
from playsense.profiles.events import AttemptEvent, PickEvent
from playsense.profiles.fields import checked_name
from playsense.saving import Json
from playsense.storage.cache import Cache
from playsense.storage.database import Database
from playsense.storage.errors import NotFoundError
from playsense.storage.schema import contents, events, profiles

_CACHE_BYTES = 200_000_000
_LEAST_NEW_EVENTS = 200
_LEAST_NEW_SHARE = 0.2  # so that all of a game's fits cost only a few times as much as its last
_BLANK = {
    "version": 0,
    "settings": {},
    "aimed_at": "",
    "content": b"",
    "fitted_events": 0,
    "uploaded": {},
}


class StoredContent(NamedTuple):
    version: int
    content: Content
    settings: Json
    """What each Director is made with: `target`, `rhythm` and `repeat`."""
    aimed_at: str
    """When the target last changed."""
    uploaded: dict[str, int]
    """For each half of the fit that the game sent, "attempt" or "pick", the rows behind it."""


class Contents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache: Cache[StoredContent] = Cache(_CACHE_BYTES)

    def get(self, game: str) -> StoredContent:
        with self._database.reading() as connection:
            return self.read(connection, game)

    def any_stored(self) -> bool:
        with self._database.reading() as connection:
            return connection.execute(sa.select(contents.c.game).limit(1)).first() is not None

    def read(self, connection: sa.Connection, game: str) -> StoredContent:
        ours = contents.c.game == checked_name(game)
        version = connection.execute(sa.select(contents.c.version).where(ours)).scalar()
        if version is None:
            raise NotFoundError(f"The game has no content yet. PUT it at /v1/games/{game}/content.")
        stored = self._cache.take(game)
        if stored is None or stored.version != version:
            row = connection.execute(sa.select(contents).where(ours)).one()
            content = Content.from_json(from_json(zlib.decompress(row.content)))
            stored = StoredContent(row.version, content, row.settings, row.aimed_at, row.uploaded)
        self._cache.put(game, stored, 1000 * stored.content.catalogue.features + 50_000)
        return stored

    def check(self, game: str, event: AttemptEvent | PickEvent) -> None:
        """Refuse a new event whose items the game's content lacks."""
        catalogue = self.get(game).content.catalogue
        if isinstance(event, AttemptEvent):
            checked_pick(catalogue, [event.item], None)
        else:
            checked_pick(catalogue, event.offered, event.chosen)

    def put(self, game: str, content: Content, settings: Json) -> StoredContent:
        """Replace a game's content. Items that it no longer lists are retired.

        What has been fitted so far is kept, unless the new content is fitted itself.
        """
        Director(content, **settings)  # for its checks
        counts = {"attempt": content.weights.attempts, "pick": content.weights.picks}
        uploaded = {kind: rows for kind, rows in counts.items() if rows}
        claim = self._database.upsert(contents, ["game"], ["game"]).returning(contents.c.version)
        with self._database.writing() as connection:
            version = connection.execute(claim, _BLANK | {"game": checked_name(game)}).scalar_one()
            aimed_at = ""
            if version:
                old = self.read(connection, game)
                content = content.succeeding(old.content)
                if (content.to_json(), settings) == (old.content.to_json(), old.settings):
                    return old  # a game may send its content whenever it starts
                aimed_at = old.aimed_at
                if settings["target"] != old.settings["target"]:
                    aimed_at = datetime.now(UTC).isoformat(timespec="milliseconds")
                if uploaded or content.knobs != old.content.knobs:
                    connection.execute(_update(game), {"fitted_events": 0})
                else:
                    uploaded = old.uploaded
            new = StoredContent(version + 1, content, settings, aimed_at, uploaded)
            return _write(connection, game, new)

    def refit(self, game: str) -> StoredContent:
        """Fit a game's content to all of its records. Play goes on meanwhile.

        A fit starts afresh, so each half of an uploaded one stands until the records outnumber it.
        """
        before = self.get(game)
        kept = {it: rows for it, rows in before.uploaded.items() if self._count(game, it) <= rows}
        attempts, picks = (
            () if kind in kept else self._rows(game, before.content, kind)
            for kind in ("attempt", "pick")
        )
        fitted = before.content.fit(attempts=attempts, picks=picks)
        with self._database.writing() as connection:
            connection.execute(_update(game).values(version=contents.c.version))  # to lock the row
            now = self.read(connection, game)
            if (now.content.knobs, now.uploaded) != (before.content.knobs, before.uploaded):
                return now
            content = now.content.with_fit_of(fitted)
            new = now._replace(version=now.version + 1, content=content, uploaded=kept)
            return _write(connection, game, new)

    def claim_due(self) -> str | None:
        """Return a game whose records have changed enough for a refit, to one worker only."""
        total = sa.select(sa.func.sum(profiles.c.events)).where(profiles.c.game == contents.c.game)
        query = sa.select(contents.c.game, contents.c.fitted_events, total.scalar_subquery())
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        for game, then, now in rows:
            if abs(int(now or 0) - then) >= max(_LEAST_NEW_EVENTS, _LEAST_NEW_SHARE * then):
                claim = _update(game).where(contents.c.fitted_events == then)
                with self._database.writing() as connection:
                    if connection.execute(claim, {"fitted_events": int(now or 0)}).rowcount:
                        return str(game)
        return None

    def _count(self, game: str, kind: str) -> int:
        query = sa.select(sa.func.count()).join_from(events, profiles)
        with self._database.reading() as connection:
            ours = query.where(profiles.c.game == game, events.c.type == kind)
            return connection.execute(ours).scalar_one()

    def _rows(self, game: str, content: Content, kind: str) -> Iterator[tuple[Any, ...]]:
        """Read a page at a time, so that no transaction stays open for a whole fit."""
        order = events.c.profile_id, events.c.seq
        query = sa.select(*order, events.c.content).join(profiles).order_by(*order).limit(5000)
        query, last = query.where(profiles.c.game == game, events.c.type == kind), (0, 0)
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(sa.tuple_(*order) > last)).all()
            if not rows:
                return
            for player, _, fields in rows:
                if arguments := event_arguments(content, kind, from_json(fields)):
                    yield player, *arguments
            last = rows[-1][0], rows[-1][1]


def event_arguments(content: Content, kind: str, fields: Json) -> tuple[Any, Any] | None:
    """Return what a stored attempt or pick means on today's content, or None if nothing."""
    knobs = content.catalogue.knobs

    def current(item: Any) -> Any:
        if isinstance(item, list):
            return list(map(current, item))
        return knobs.nearest(item) if knobs and isinstance(item, dict) else item

    with suppress(InputError):
        if kind == "attempt":
            checked_pick(content.catalogue, [item := current(fields["item"])], None)
            return item, fields["result"]
        offered, chosen = current(fields["offered"]), current(fields.get("chosen"))
        checked_pick(content.catalogue, offered, chosen)
        return offered, chosen
    return None


def _update(game: str) -> sa.Update:
    return contents.update().where(contents.c.game == game)


def _write(connection: sa.Connection, game: str, stored: StoredContent) -> StoredContent:
    packed = zlib.compress(to_json(stored.content.to_json()), 1)
    connection.execute(_update(game), stored._asdict() | {"content": packed})
    return stored
