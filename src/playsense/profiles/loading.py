"""From rows to profiles: the snapshot, and then the events that came after it."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from playsense.errors import InputError
from playsense.profiles.answers import ANSWERS, Answer
from playsense.profiles.events import Event, parse_event
from playsense.profiles.fields import Sender
from playsense.profiles.profile import MODEL, Profile
from playsense.profiles.scales import Scale
from playsense.storage.cache import Cache
from playsense.storage.schema import events, profiles, snapshots

_CACHE_BYTES = 100_000_000
_ROWS_AT_ONCE = 500

_IDS: sa.BindParameter[int] = sa.bindparam("ids", expanding=True)
_SNAPSHOTS = sa.select(snapshots).where(snapshots.c.profile_id.in_(_IDS))
_AFTER_SNAPSHOT = (events.c.profile_id == profiles.c.id) & (events.c.seq > profiles.c.saved)
_TAILS = (
    sa.select(events)
    .join_from(profiles, events, _AFTER_SNAPSHOT)
    .where(profiles.c.id.in_(_IDS))
    .order_by(profiles.c.id, events.c.seq)
)


class ProfileRow(NamedTuple):
    """A row of `profiles`."""

    id: int
    player: str
    game: str
    events: int
    saved: int
    reserved: bool


class Recorded(NamedTuple):
    event: Event
    at: str
    answer: Answer
    sender: Sender


def recorded(row: sa.Row[*tuple[Any, ...]], *, duplicate: bool = False) -> Recorded:
    """Read a row of `events`."""
    _, _, event_id, at, kind, content, answer, sender, *_ = row
    event = parse_event(from_json(content) | {"event_id": event_id, "type": kind})
    fields = from_json(answer) | {"event_id": event_id, "duplicate": duplicate}
    return Recorded(event, at, ANSWERS[kind].model_validate(fields), sender)


def event_row(profile_id: int, seq: int, entry: Recorded) -> dict[str, Any]:
    event, at, answer, sender = entry
    return {
        "profile_id": profile_id,
        "seq": seq,
        "event_id": event.event_id,
        "at": at,
        "type": event.type,
        "content": event.model_dump_json(exclude={"event_id", "type"}, exclude_defaults=True),
        "answer": answer.model_dump_json(exclude={"event_id"}, exclude_defaults=True),
        "sender": sender,
    }


def snapshot_row(profile_id: int, profile: Profile) -> dict[str, Any]:
    return {
        "profile_id": profile_id,
        "model": MODEL,
        "calibration": profile.scale.version,
        "state": zlib.compress(to_json(profile.state()), 1),
    }


def whole_record(connection: sa.Connection, profile_id: int) -> Iterator[Recorded]:
    query = sa.select(events).where(events.c.profile_id == profile_id).order_by(events.c.seq)
    return map(recorded, connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)))


def replayed(connection: sa.Connection, head: ProfileRow, scale: Scale) -> Profile:
    """Build a profile from its record alone. Its `new_points` are then the whole curve."""
    profile = Profile(head.game, head.player, scale)
    for entry in whole_record(connection, head.id):
        profile.replay(entry.event, entry.at, entry.answer)
    return profile


class Loader:
    """Loads profiles, and caches them. A cached one is used only if it has every event."""

    def __init__(self, scales: Mapping[str, Scale]) -> None:
        self._scales = scales
        self.cache: Cache[Profile] = Cache(_CACHE_BYTES)

    def read(self, connection: sa.Connection, head: ProfileRow) -> Profile:
        """Return a copy, which is the caller's to change."""
        profile = (self.recall([head]) or self.load(connection, [head]))[head.id]
        copy = profile.copy()
        self.remember({head.id: profile})
        return copy

    def recall(self, heads: Iterable[ProfileRow]) -> dict[int, Profile]:
        """Remove the up-to-date profiles from the cache, and return them by their ids."""
        found = ((head, self.cache.take(head.id)) for head in heads)
        return {
            head.id: it
            for head, it in found
            if it and (it.events, it.player) == (head.events, head.player)
        }

    def remember(self, committed: Mapping[int, Profile]) -> None:
        for id, profile in committed.items():
            self.cache.put(id, profile, profile.size)

    def load(self, connection: sa.Connection, heads: Iterable[ProfileRow]) -> dict[int, Profile]:
        """Return profiles from the database, by their ids."""
        by_id = {head.id: head for head in heads}
        loaded = {
            id: Profile(it.game, it.player, self._scales[it.game]) for id, it in by_id.items()
        }
        stale = {head.id for head in by_id.values() if head.saved}
        if stale:
            for id, model, calibration, state in connection.execute(_SNAPSHOTS, {"ids": [*stale]}):
                current = (model, calibration) == (MODEL, loaded[id].scale.version)
                if current and _restored(loaded[id], state):
                    stale.remove(id)
        if behind := [id for id, it in by_id.items() if it.events > it.saved and id not in stale]:
            for row in connection.execute(_TAILS, {"ids": behind}):
                event, at, answer, _ = recorded(row)
                loaded[row[0]].replay(event, at, answer)
        for id in stale:
            loaded[id] = replayed(connection, by_id[id], loaded[id].scale)
            loaded[id].outdated = True
        return loaded


def _restored(profile: Profile, state: bytes) -> bool:
    try:
        profile.restore(from_json(zlib.decompress(state)))
    except (zlib.error, InputError):
        return False
    return True
