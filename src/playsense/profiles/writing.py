"""Adds events to the record. Many callers' events share one transaction, and so one disk flush.

A transaction first locks the row of each profile that it writes to. That puts each player's events
in one order, however many workers there are, and shows whether a remembered profile is still true.
"""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.profiles import loading
from playsense.profiles.answers import Answer
from playsense.profiles.database import Database
from playsense.profiles.errors import ConflictError
from playsense.profiles.events import Event, Levels, Move, Result
from playsense.profiles.loading import Head, Recorded
from playsense.profiles.profile import MODEL, Profile
from playsense.profiles.scales import Scale
from playsense.profiles.schema import (
    EVENT_KEY,
    classes,
    events,
    learners,
    profiles,
    ratings,
    snapshots,
)

SNAPSHOT_EVERY = 64
_SNAPSHOT_COLD = 8  # a profile that had to be loaded will probably be loaded again
_CACHE_BYTES = 100_000_000
_KEYS_A_QUERY = 5000

_KNOWN = sa.select(events).where(EVENT_KEY.in_(sa.bindparam("keys", expanding=True)))
_ADVANCE = profiles.update().where(profiles.c.id == sa.bindparam("profile_id"))
_TARGETS = (
    sa.select(learners.c.player, learners.c.group_name, classes.c.targets)
    .join(classes)
    .where(learners.c.player.in_(sa.bindparam("players", expanding=True)))
)


class Entry(NamedTuple):
    """An event for a player's record. One that is imported comes with its time and its answer."""

    game: str
    player: str
    event: Event
    past: tuple[str, Answer] | None = None


Batch: TypeAlias = Sequence[Entry]
Outcome: TypeAlias = list[Answer] | Exception


def answers_of(outcome: Outcome) -> list[Answer]:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def assigned_targets(connection: sa.Connection, players: list[str]) -> dict[str, float]:
    """Return the target of each of these players whose group has one."""
    rows = connection.execute(_TARGETS, {"players": players})
    return {player: targets[group] for player, group, targets in rows if group in targets}


class Writer:
    def __init__(self, database: Database, scales: Mapping[str, Scale]) -> None:
        self._database, self._scales = database, scales
        self._lock = threading.Lock()
        self._cache: OrderedDict[int, tuple[Profile, int]] = OrderedDict()
        self._cached_bytes = 0
        # Setting a key to itself changes nothing, but locks the row and returns it.
        self._claim = database.upsert(profiles, ["player", "game"], ["game"]).returning(profiles)
        self._save = database.upsert(snapshots, ["profile_id"], ["model", "calibration", "state"])

    def write(self, batches: Sequence[Batch]) -> list[Outcome]:
        """Take each batch whole or not at all, and return its answers or its error."""
        with self._lock:
            with self._database.writing() as connection:
                heads = self._heads(connection, batches)
                draft = _Draft(connection, heads, self._recall(heads), self._scales, self._save)
                outcomes = draft.take(batches)
            for id, profile in draft.profiles.items():
                self._remember(id, profile)
        return outcomes

    def write_within(self, connection: sa.Connection, batch: Batch) -> list[Answer]:
        """Add a batch as part of the caller's transaction."""
        heads = self._heads(connection, [batch])
        return answers_of(*_Draft(connection, heads, {}, self._scales, self._save).take([batch]))

    def _recall(self, heads: list[Head]) -> dict[int, Profile]:
        """Profiles leave the cache until the commit, so that a failure leaves none half changed."""
        remembered = {}
        for head in heads:
            profile, size = self._cache.pop(head.id, (None, 0))
            self._cached_bytes -= size
            if profile and profile.events == head.events:
                remembered[head.id] = profile
        return remembered

    def _heads(self, connection: sa.Connection, batches: Sequence[Batch]) -> list[Head]:
        """Every worker locks in the same order, so none can wait for another that waits for it."""
        names = sorted({(entry.player, entry.game) for batch in batches for entry in batch})
        rows = [{"player": player, "game": game, "events": 0, "saved": 0} for player, game in names]
        return list(map(Head._make, connection.execute(self._claim, rows))) if rows else []

    def _remember(self, id: int, profile: Profile) -> None:
        self._cache[id] = profile, (size := profile.size)
        self._cached_bytes += size
        while self._cached_bytes > _CACHE_BYTES:
            self._cached_bytes -= self._cache.popitem(last=False)[1][1]


class _Draft:
    """One transaction's work."""

    def __init__(
        self,
        connection: sa.Connection,
        heads: list[Head],
        remembered: dict[int, Profile],
        scales: Mapping[str, Scale],
        save: sa.Insert,
    ) -> None:
        self._connection, self._scales, self._save = connection, scales, save
        self._heads = {(head.game, head.player): head for head in heads}
        missing = [head for head in heads if head.id not in remembered]
        self._cold, self._stale = loading.load(connection, missing, scales)
        self.profiles = remembered | self._cold
        self._added: dict[int, dict[str, Recorded]] = {head.id: {} for head in heads}
        self._now = datetime.now(UTC).isoformat(timespec="milliseconds")

    def take(self, batches: Sequence[Batch]) -> list[Outcome]:
        entries = [entry for batch in batches for entry in batch]
        self._known = self._on_record(entries)
        aimed = {it.player for it in entries if isinstance(it.event, Move | Levels | Result)}
        self._targets = assigned_targets(self._connection, [*aimed]) if aimed else {}
        outcomes = [self._take(batch) for batch in batches]
        self._store()
        return outcomes

    def _on_record(self, entries: list[Entry]) -> dict[tuple[int, str], Recorded]:
        keys = [
            f"{head.id}:{entry.event.event_id}"
            for entry in entries
            if (head := self._heads[entry.game, entry.player]).events
        ]
        return {
            (row.profile_id, row.event_id): loading.recorded(row, duplicate=True)
            for start in range(0, len(keys), _KEYS_A_QUERY)
            for row in self._connection.execute(_KNOWN, {"keys": keys[start:][:_KEYS_A_QUERY]})
        }

    def _take(self, batch: Batch) -> Outcome:
        answers: list[Answer] = []
        kept: dict[Head, int] = {}
        try:
            for entry in batch:
                head = self._heads[entry.game, entry.player]
                kept.setdefault(head, len(self._added[head.id]))
                answers.append(self._answer(head.id, entry))
        except Exception as error:  # whatever it is, it is no reason to fail the other batches
            self._undo(kept)
            if isinstance(error, InputError) and len(batch) > 1:
                kind = ConflictError if isinstance(error, ConflictError) else InputError
                return kind(f"Event {len(answers) + 1} of {len(batch)}: {error} None was taken.")
            return error
        return answers

    def _answer(self, id: int, entry: Entry) -> Answer:
        event, added = entry.event, self._added[id]
        if earlier := added.get(event.event_id) or self._known.get((id, event.event_id)):
            if earlier.event != event:
                raise ConflictError(f"The id {event.event_id!r} is taken, by other content.")
            return earlier.answer.model_copy(update={"duplicate": True})
        if entry.past:
            at, answer = entry.past
            self.profiles[id].replay(event, at, answer)
        else:
            at = self._now
            answer = self.profiles[id].apply(event, at, self._targets.get(entry.player))
        added[event.event_id] = Recorded(event, at, answer)
        return answer

    def _undo(self, kept: dict[Head, int]) -> None:
        loaded, stale = loading.load(self._connection, kept, self._scales)
        self.profiles |= loaded
        self._stale |= stale
        for head, count in kept.items():
            self._added[head.id] = dict([*self._added[head.id].items()][:count])
            for earlier in self._added[head.id].values():
                self.profiles[head.id].replay(*earlier)

    def _store(self) -> None:
        new_events, new_ratings, new_snapshots, advanced, unused = [], [], [], [], []
        for head in self._heads.values():
            profile, added, saved = self.profiles[head.id], self._added[head.id], head.saved
            for seq, (event, at, answer) in enumerate(added.values(), head.events + 1):
                new_events.append(loading.event_row(head.id, seq, event, at, answer))
            if self._snapshot_due(head, profile):
                new_ratings += _rating_rows(head.id, profile)
                new_snapshots.append(loading.snapshot_row(head.id, profile))
                profile.new_points, saved = [], profile.events
            if profile.events:
                advanced.append({"profile_id": head.id, "events": profile.events, "saved": saved})
            else:
                unused.append(head.id)
        execute = self._connection.execute
        if self._stale:
            execute(ratings.delete().where(ratings.c.profile_id.in_(self._stale)))
        if unused:
            execute(profiles.delete().where(profiles.c.id.in_(unused)))
        for statement, rows in (
            (events.insert(), new_events),
            (ratings.insert(), new_ratings),
            (self._save, new_snapshots),
            (_ADVANCE, advanced),
        ):
            if rows:
                execute(statement, rows)

    def _snapshot_due(self, head: Head, profile: Profile) -> bool:
        # Profiles that move in step must not all save at once, and a long match saves less often.
        usual = _SNAPSHOT_COLD if head.id in self._cold else SNAPSHOT_EVERY - head.id % 16
        overdue = profile.events - head.saved >= max(usual, profile.moves // 4)
        return overdue or bool(profile.new_points) or head.id in self._stale


def _rating_rows(profile_id: int, profile: Profile) -> list[dict[str, Any]]:
    versions = {"model": MODEL, "calibration": profile.scale.version}
    return [
        {"profile_id": profile_id, "seq": point.seq, "at": point.at, "result": point.result}
        | {"target": point.target, "unit": point.unit, "rating": point.rating.elo}
        | {"low": point.rating.low, "high": point.rating.high, **versions}
        for point in profile.new_points
    ]
