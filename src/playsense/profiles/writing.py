"""Adds events to the record. Many callers' events share one transaction, and so one disk flush.

A transaction first locks the row of each profile that it writes to. That puts each player's events
in one order, however many workers there are, and shows whether a cached profile is up to date.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.profiles import loading
from playsense.profiles.answers import Answer, MoveAnswer
from playsense.profiles.curves import rating_rows
from playsense.profiles.events import AttemptEvent, Event, LevelsEvent, MoveEvent, ResultEvent
from playsense.profiles.fields import Sender
from playsense.profiles.loading import Loader, ProfileRow, Recorded
from playsense.profiles.profile import Profile
from playsense.saving import Json
from playsense.skill.levels import Level
from playsense.storage.database import Database
from playsense.storage.errors import ConflictError, ErasedError, NotAllowedError
from playsense.storage.schema import (
    EVENT_KEY,
    assignments,
    events,
    profiles,
    ratings,
    snapshots,
    trials,
)

_ATTEMPTS = 2
LEARNERS_GAMES = 50  # with a record in so many, a learner cannot start one in another
SNAPSHOT_EVERY = 64
_SNAPSHOT_COLD = 8  # a profile that had to be loaded will probably be loaded again
_ROWS_A_STATEMENT = 5000  # SQLite limits a statement's parameters, and we limit its time

EVENTS_BY_KEY = sa.select(events).where(EVENT_KEY.in_(sa.bindparam("keys", expanding=True)))
_ADD_EVENT, _ADD_RATING, _ADD_TRIAL = events.insert(), ratings.insert(), trials.insert()
_ADVANCE = profiles.update().where(profiles.c.id == sa.bindparam("profile_id"))
_GAMES = sa.select(sa.func.count()).where(
    profiles.c.player == sa.bindparam("player"), profiles.c.events > 0
)
_TARGETS = sa.select(assignments.c.player, assignments.c.target).where(
    assignments.c.player.in_(sa.bindparam("players", expanding=True))
)


class Entry(NamedTuple):
    """An event for a player's record. One that is imported comes with its time and its answer."""

    game: str
    player: str
    event: Event
    sender: Sender = "game"
    past: tuple[str, Answer] | None = None
    profile_id: int | None = None
    """From `Store.reserve`. The event is refused if that profile has since been erased."""
    target: float | None = None
    """An experiment's, which overrides the game's and the class's."""
    level: Level | None = None
    """An experiment's fixed level, which is answered in place of the one that we would pick."""
    trial: Json | None = None
    """The row of `trials` to add with it. A move's is added only if it replaces a match."""


Batch: TypeAlias = Sequence[Entry]
Outcome: TypeAlias = list[Answer] | Exception


def answers_of(outcome: Outcome) -> list[Answer]:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def assigned_targets(connection: sa.Connection, players: list[str]) -> dict[str, float]:
    """Return the target of each of these players who has been assigned one."""
    return {player: target for player, target in connection.execute(_TARGETS, {"players": players})}  # noqa: C416


class Writer:
    def __init__(self, database: Database, loader: Loader) -> None:
        self._database, self._loader = database, loader
        # Setting a key to itself changes nothing, but locks the row and returns it.
        self._claim = database.upsert(profiles, ["player", "game"], ["game"]).returning(profiles)
        self._save = database.upsert(snapshots, ["profile_id"], ["model", "calibration", "state"])

    def write(self, batches: Sequence[Batch]) -> list[Outcome]:
        """Take each batch whole or not at all, and return its answers or its error."""
        try:
            with self._database.writing() as connection:
                pending = self._pending(connection, self._heads(connection, batches))
                outcomes = pending.take(batches)
                pending.store(connection)
        except InputError as error:  # the database refused some text, so find whose it is
            return [error] if len(batches) == 1 else [self.write([it])[0] for it in batches]
        self._loader.remember(pending.profiles)
        return outcomes

    def write_large(self, batch: Batch) -> Outcome:
        """Like `write`, but update the models while holding no lock, so that no one else waits.

        The result is stored only if the profiles have not changed meanwhile (optimistic locking).
        """
        for _ in range(_ATTEMPTS):
            with self._database.writing() as connection:
                heads = self._heads(connection, [batch])
            with self._database.reading() as connection:
                rows = sa.select(profiles).where(profiles.c.id.in_([it.id for it in heads]))
                if set(map(ProfileRow._make, connection.execute(rows))) != set(heads):
                    continue
                pending = self._pending(connection, heads)
                [outcome] = pending.take([batch])
            with self._database.writing() as connection:
                if set(self._heads(connection, [batch])) != set(heads):
                    continue
                pending.store(connection)
            self._loader.remember(pending.profiles)
            return outcome
        return self.write([batch])[0]

    def write_within(self, connection: sa.Connection, batch: Batch) -> list[Answer]:
        """Add a batch as part of the caller's transaction."""
        pending = self._pending(connection, self._heads(connection, [batch]))
        answers = answers_of(*pending.take([batch]))
        pending.store(connection)
        return answers

    def _pending(self, connection: sa.Connection, heads: list[ProfileRow]) -> "_PendingWrite":
        return _PendingWrite(connection, heads, self._loader, self._save)

    def _heads(self, connection: sa.Connection, batches: Sequence[Batch]) -> list[ProfileRow]:
        """Lock the profiles' rows. Every worker locks in the same order, to avoid deadlocks."""
        names = sorted({(entry.player, entry.game) for batch in batches for entry in batch})
        rows = [{"player": player, "game": game, "events": 0, "saved": 0} for player, game in names]
        return list(map(ProfileRow._make, connection.execute(self._claim, rows))) if rows else []


class _PendingWrite:
    """Applies events to their profiles, which only reads the database, and then stores them."""

    def __init__(
        self,
        connection: sa.Connection,
        heads: list[ProfileRow],
        loader: Loader,
        save: sa.Insert,
    ) -> None:
        self._connection, self._loader, self._save = connection, loader, save
        self._heads = {(head.game, head.player): head for head in heads}
        remembered = loader.recall(heads)
        self._cold = loader.load(connection, [it for it in heads if it.id not in remembered])
        self.profiles = remembered | self._cold
        self._added: dict[int, dict[str, Recorded]] = {head.id: {} for head in heads}
        self._trials: dict[str, Json | None] = {}
        self._now = datetime.now(UTC).isoformat(timespec="milliseconds")

    def take(self, batches: Sequence[Batch]) -> list[Outcome]:
        entries = [entry for batch in batches for entry in batch]
        self._known = self._on_record(entries)
        aimed = {
            it.player
            for it in entries
            if isinstance(it.event, MoveEvent | LevelsEvent | ResultEvent | AttemptEvent)
        }
        self._targets = assigned_targets(self._connection, [*aimed]) if aimed else {}
        outcomes = [self._take(batch) for batch in batches]
        self._statements = self._as_statements()
        return outcomes

    def store(self, connection: sa.Connection) -> None:
        for statement, rows in self._statements:
            connection.execute(statement, rows)

    def _on_record(self, entries: list[Entry]) -> dict[str, Recorded]:
        keys = [
            event_key(head.id, entry.sender, entry.event.event_id)
            for entry in entries
            if (head := self._heads[entry.game, entry.player]).events
        ]
        return {
            event_key(row.profile_id, row.sender, row.event_id): loading.recorded(
                row, duplicate=True
            )
            for part in _parts(keys)
            for row in self._connection.execute(EVENTS_BY_KEY, {"keys": part})
        }

    def _take(self, batch: Batch) -> Outcome:
        answers: list[Answer] = []
        kept: dict[ProfileRow, int] = {}
        try:
            for entry in batch:
                head = self._heads[entry.game, entry.player]
                kept.setdefault(head, len(self._added[head.id]))
                answers.append(self._answer(head.id, entry))
        except Exception as error:  # whatever it is, it is no reason to fail the other batches
            self._undo(kept)
            if isinstance(error, InputError) and len(batch) > 1 and type(error) is not ErasedError:
                kind = (
                    type(error) if type(error) in (ConflictError, NotAllowedError) else InputError
                )
                return kind(f"Event {len(answers) + 1} of {len(batch)}: {error} None was taken.")
            return error
        return answers

    def _answer(self, id: int, entry: Entry) -> Answer:
        if entry.profile_id not in (None, id):
            raise ErasedError("This player's record was erased or set aside after this began.")
        event, added = entry.event, self._added[id]
        key = event_key(id, entry.sender, event.event_id)
        if earlier := added.get(key) or self._known.get(key):
            if earlier.event != event:
                raise ConflictError(f"The id {event.event_id!r} is taken, by other content.")
            return earlier.answer.model_copy(update={"duplicate": True})
        if entry.past:
            at, answer = entry.past
            self.profiles[id].replay(event, at, answer)
        else:
            if entry.sender == "learner" and not self.profiles[id].events:
                self._check_games(entry.player)
            at = self._now
            target = entry.target or self._targets.get(entry.player)
            answer = self.profiles[id].apply(event, at, target)
            if entry.level is not None:
                answer = self.profiles[id].at_level(answer, entry.level)
        plays_on = isinstance(answer, MoveAnswer) and not answer.left_match
        self._trials[key] = None if plays_on else entry.trial
        added[key] = Recorded(event, at, answer, entry.sender)
        return answer

    def _check_games(self, player: str) -> None:
        new = [head for head in self._heads.values() if head.player == player and not head.events]
        games = self._connection.execute(_GAMES, {"player": player}).scalar_one()
        if games + sum(bool(self._added[head.id]) for head in new) >= LEARNERS_GAMES:
            raise NotAllowedError(
                f"This learner has records in {LEARNERS_GAMES} games. Only the token of the "
                "instructor or the game's server can start another."
            )

    def _undo(self, kept: dict[ProfileRow, int]) -> None:
        self.profiles |= self._loader.load(self._connection, kept)
        for head, count in kept.items():
            self._added[head.id] = dict([*self._added[head.id].items()][:count])
            for event, at, answer, _ in self._added[head.id].values():
                self.profiles[head.id].replay(event, at, answer)

    def _as_statements(self) -> list[tuple[sa.Executable, list[Any] | None]]:
        new_events, new_ratings, new_snapshots, advanced, unused = [], [], [], [], []
        new_trials = []
        outdated = [id for id, profile in self.profiles.items() if profile.outdated]
        for head in self._heads.values():
            profile, added, saved = self.profiles[head.id], self._added[head.id], head.saved
            for seq, (key, recorded) in enumerate(added.items(), head.events + 1):
                new_events.append(loading.event_row(head.id, seq, recorded))
                if trial := self._trials[key]:
                    new_trials.append(trial | {"profile_id": head.id, "seq": seq})
            if self._snapshot_due(head, profile):
                new_ratings += rating_rows(head.id, profile)
                new_snapshots.append(loading.snapshot_row(head.id, profile))
                profile.new_points, profile.outdated, saved = [], False, profile.events
            if profile.events:
                advanced.append({"profile_id": head.id, "events": profile.events, "saved": saved})
            elif not head.reserved:
                unused.append(head.id)
        statements: list[tuple[sa.Executable, list[Any] | None]] = []
        if outdated:
            statements.append((ratings.delete().where(ratings.c.profile_id.in_(outdated)), None))
        if unused:
            statements.append((profiles.delete().where(profiles.c.id.in_(unused)), None))
        for statement, rows in (
            (_ADD_EVENT, new_events),
            (_ADD_RATING, new_ratings),
            (_ADD_TRIAL, new_trials),
            (self._save, new_snapshots),
            (_ADVANCE, advanced),
        ):
            statements += [(statement, part) for part in _parts(rows)]
        return statements

    def _snapshot_due(self, head: ProfileRow, profile: Profile) -> bool:
        # Profiles that move in step must not all save at once, and a long match saves less often.
        usual = _SNAPSHOT_COLD if head.id in self._cold else SNAPSHOT_EVERY - head.id % 16
        overdue = profile.events - head.saved >= max(usual, profile.moves // 4)
        return overdue or bool(profile.new_points) or profile.outdated


def event_key(profile_id: int, sender: Sender, event_id: str) -> str:
    """Spell `EVENT_KEY`."""
    return f"{profile_id}:{sender}:{event_id}"


def _parts(rows: list[Any]) -> list[list[Any]]:
    return [rows[at : at + _ROWS_A_STATEMENT] for at in range(0, len(rows), _ROWS_A_STATEMENT)]
