"""Who is behind an id: their classes, and what happens when a roster brings the id back.

Schools reuse ids, so an id always means its latest holder. When a newcomer starts fresh, all that
was stored under the id moves to another, such as "001@spring", where its class still finds it.
"""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa

from playsense.profiles.fields import LONGEST_ID, Label, Name, Strict
from playsense.profiles.store import Store
from playsense.storage.errors import ConflictError
from playsense.storage.schema import (
    PLAYER_TABLES,
    assignments,
    classes,
    enrolments,
    former_learners,
    profiles,
    tokens,
)

Returning: TypeAlias = Literal["carry_on", "fresh", "by_name"]
"""What to do with ids that come back. With "by_name", only those with the same name carry on."""
Row: TypeAlias = sa.Row[*tuple[Any, ...]]


class Learner(Strict):
    player: Name
    name: Label = ""
    group: Label = ""


@dataclass(frozen=True)
class ReturningId:
    """An id on a roster that is, or was, someone's."""

    player: str
    name: str
    earlier_class: str
    """Empty if it is not known."""
    earlier_name: str
    """Known only while they are enrolled."""
    enrolled: bool
    same_name: bool


def plain_letters(name: str) -> str:
    """Return a name without capitals, accents and apostrophes."""
    return re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))


def name_digest(name: str) -> str:
    """Digest a name so that case, accents, punctuation and the order of its words do not matter."""
    words = sorted(re.findall(r"[^\s,.\-]+", plain_letters(name)))
    return hashlib.sha256(" ".join(words).encode()).hexdigest() if words else ""


def enrolments_of(connection: sa.Connection, players: Sequence[str]) -> list[Row]:
    """Return these players' enrolments, the latest last."""
    query = sa.select(enrolments).where(enrolments.c.player.in_(players))
    return [*connection.execute(query.order_by(enrolments.c.joined))]


def returning_ids(
    connection: sa.Connection, class_id: str, roster: Sequence[Learner], *, classless: bool = False
) -> list[ReturningId]:
    """List the roster's ids that may be someone else's. Members under the same name are not.

    `classless` adds the ids of those who have played without ever being in a class.
    """
    players = [learner.player for learner in roster]
    rows = enrolments_of(connection, players)
    members = {row.player: row for row in rows if row.class_id == class_id}
    enrolled = {row.player: row for row in rows} | members
    query = sa.select(former_learners).where(former_learners.c.player.in_(players))
    former = {row.player: row for row in connection.execute(query)}
    in_use = _present(connection, players, profiles, tokens)
    found = []
    for learner in roster:
        player, digest = learner.player, name_digest(learner.name)
        if row := enrolled.get(player):
            earlier, name = name_digest(row.name), row.name
        elif player in in_use and (row := former.get(player)):
            earlier, name = row.name_digest, ""
        else:
            if classless and player in in_use:
                found.append(ReturningId(player, learner.name, "", "", False, False))
            continue
        same = bool(digest) and digest == earlier
        # Within one class, a blank name is no sign of another person.
        stays = row.class_id == class_id and (same or not (digest and earlier))
        if not (player in members and (stays or player not in in_use)):
            found.append(
                ReturningId(
                    player, learner.name, row.class_id, name, player in enrolled, same or stays
                )
            )
    return found


def settle_returning(
    connection: sa.Connection, class_id: str, found: list[ReturningId], choice: Returning | None
) -> None:
    """End the links of ids that come back, and set aside the records of those that start fresh."""
    if choice is None and (taken := [it for it in found if it.enrolled]):
        first, others = taken[0], len(taken) - 1
        raise ConflictError(
            f"{first.player!r} is in the class {first.earlier_class!r}"
            + (f" as {first.earlier_name!r}" if first.earlier_name else "")
            + (f", and {others:,} more of these ids are taken" if others else "")
            + ". Say whether they go on with their records: give returning=carry_on, fresh, "
            "or by_name, with which only those under the same name carry on."
        )
    fresh = [it for it in found if choice == "fresh" or (choice != "carry_on" and not it.same_name)]
    members = {it.player for it in found if it.enrolled and it.earlier_class == class_id}
    starting = {it.player for it in fresh}
    ended = {it.player for it in found} - (members - starting)
    connection.execute(tokens.delete().where(tokens.c.player.in_(ended)))
    withdraw(connection, class_id, sorted(members & starting))
    _set_aside(connection, fresh)


def withdraw(connection: sa.Connection, class_id: str, players: Sequence[str]) -> None:
    """Take players out of a class, and note that their ids have been someone's."""
    rows = enrolments_of(connection, players)
    leaving = [row for row in rows if row.class_id == class_id]
    if not leaving:
        return
    ids = {row.player for row in leaving}
    staying = {row.player for row in rows if row.class_id != class_id}
    connection.execute(
        enrolments.delete().where(enrolments.c.class_id == class_id, enrolments.c.player.in_(ids))
    )
    connection.execute(tokens.delete().where(tokens.c.player.in_(ids - staying)))
    connection.execute(former_learners.delete().where(former_learners.c.player.in_(ids)))
    connection.execute(
        former_learners.insert(),
        [
            {"player": row.player, "class_id": class_id, "name_digest": name_digest(row.name)}
            for row in leaving
        ],
    )


def assign_targets(store: Store, connection: sa.Connection, players: Sequence[str]) -> None:
    """Give each player the target of their group in the class that they joined last."""
    latest = {row.player: row for row in enrolments_of(connection, players)}
    query = sa.select(classes).where(classes.c.id.in_({row.class_id for row in latest.values()}))
    targets = {row.id: row.targets for row in connection.execute(query)}
    rows = [
        {"player": player, "target": target}
        for player, row in sorted(latest.items())
        if (target := targets[row.class_id].get(row.group_name))
    ]
    connection.execute(assignments.delete().where(assignments.c.player.in_(players)))
    if rows:
        connection.execute(store.database.upsert(assignments, ["player"], ["target"]), rows)


def _set_aside(connection: sa.Connection, fresh: list[ReturningId]) -> None:
    moves: dict[str, str] = {}
    for attempt in itertools.count(1):
        wanted = {_other_id(it, attempt): it.player for it in fresh}
        taken = _present(connection, [*wanted], *PLAYER_TABLES)
        moves |= {new: old for new, old in wanted.items() if new not in taken and new not in moves}
        moved = set(moves.values())
        if not (fresh := [it for it in fresh if it.player not in moved]):
            break
    if rows := [{"old": old, "new": new} for new, old in moves.items()]:
        for table in PLAYER_TABLES:
            update = table.update().where(table.c.player == sa.bindparam("old"))
            connection.execute(update.values(player=sa.bindparam("new")), rows)


def _other_id(earlier: ReturningId, attempt: int) -> str:
    suffix = f"@{earlier.earlier_class[:40] or 'earlier'}" + (f"-{attempt}" if attempt > 1 else "")
    return earlier.player[: LONGEST_ID - len(suffix)] + suffix


def _present(connection: sa.Connection, players: Sequence[str], *tables: sa.Table) -> set[str]:
    queries = (sa.select(it.c.player).where(it.c.player.in_(players)) for it in tables)
    return {player for query in queries for player in connection.scalars(query)}
