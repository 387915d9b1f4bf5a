"""Each player's Director, which follows from their record and the game's content.

It has no snapshot, since every refit would outdate it. It is kept in memory, takes the events that
it has not seen at each use, and is built again from the whole record when the content changes.
"""

import copy
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa
from pydantic_core import from_json

from playsense.content.director import Director, TagShift
from playsense.profiles.absence import days_away
from playsense.profiles.contents import Contents, event_arguments
from playsense.profiles.fields import checked_name
from playsense.profiles.profile import seed_of
from playsense.storage.cache import Cache
from playsense.storage.database import Database
from playsense.storage.schema import assignments, events, profiles

_CACHE_BYTES = 200_000_000
_MOST_SHIFTS = 100

_HEAD = sa.select(profiles.c.id).where(
    profiles.c.player == sa.bindparam("player"), profiles.c.game == sa.bindparam("game")
)
_TARGET = sa.select(assignments.c.target).where(assignments.c.player == sa.bindparam("player"))
_UNSEEN = (
    sa.select(events.c.seq, events.c.at, events.c.type, events.c.content, events.c.answer)
    .where(events.c.profile_id == sa.bindparam("id"), events.c.seq > sa.bindparam("seen"))
    .order_by(events.c.seq)
)


@dataclass
class Directed:
    director: Director
    version: int
    """That of the content."""
    assigned: float | None
    aimed_at: str
    seen: int = 0
    last_attempt: str | None = None
    shifts: deque[TagShift] = field(default_factory=lambda: deque(maxlen=_MOST_SHIFTS))

    def take(self, at: str, kind: str, fields: str, answer: str) -> None:
        if kind not in ("attempt", "pick"):
            return
        arguments = event_arguments(self.director.content, kind, from_json(fields))
        if arguments and kind == "pick":
            self.shifts.extend(filter(None, [self.director.observe(*arguments)]))
        elif arguments:
            if days := days_away(self.last_attempt, at):
                self.director.away(days)
            self.director.record(*arguments)
            self.last_attempt = at
            if at < self.aimed_at or from_json(answer).get("target") != self.assigned:
                self.director.forget_misses()  # it was played for another target


class Directors:
    def __init__(self, database: Database, contents: Contents) -> None:
        self._database, self._contents = database, contents
        self._cache: Cache[Directed] = Cache(_CACHE_BYTES)

    @contextmanager
    def reading(self, game: str, player: str, target: float | None = None) -> Iterator[Directed]:
        """Yield a player as they are now, their time away included. Only ask it questions.

        `target` is an experiment's, which overrides the game's and the class's.
        """
        game, player = checked_name(game), checked_name(player)
        with self._database.reading() as connection:
            version, content, settings, aimed_at, _ = self._contents.read(connection, game)
            profile_id = connection.execute(_HEAD, {"game": game, "player": player}).scalar()
            assigned = target or connection.execute(_TARGET, {"player": player}).scalar()
            known = self._cache.take((profile_id, player))
            if known is None or (known.version, known.assigned) != (version, assigned):
                if assigned is not None:  # the game's rhythm may not fit around it
                    settings = settings | {"target": assigned, "rhythm": ()}
                director = Director(content, seed=seed_of(game, player), **settings)
                known = Directed(director, version, assigned, aimed_at)
            unseen = connection.execute(_UNSEEN, {"id": profile_id, "seen": known.seen}).all()
        for known.seen, at, kind, fields, answer in unseen:
            known.take(at, kind, fields, answer)
        now = known
        if days := days_away(known.last_attempt):
            now = copy.copy(known)
            now.director = known.director.with_content(known.director.content)
            now.director.away(days)
        try:
            yield now
        finally:
            if profile_id is not None:
                self._cache.put((profile_id, player), known, known.director.nbytes)
