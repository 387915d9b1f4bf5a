"""A class: its plan, its learners and their groups."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from playsense.errors import InputError
from playsense.groups.learners import (
    Learner,
    Returning,
    ReturningId,
    assign_targets,
    enrolments_of,
    returning_ids,
    settle_returning,
    withdraw,
)
from playsense.groups.members import Member, matched, member_of, members_of, with_zeros_restored
from playsense.groups.plans import MOST_GROUPS, Plan, PlanChange, changed_plan, checked_plan
from playsense.profiles.fields import Label, Strict, checked_name
from playsense.profiles.store import Store
from playsense.storage.errors import ConflictError, NotFoundError
from playsense.storage.schema import classes, enrolments, former_learners

MOST_LEARNERS = 5000


class Deal(Strict):
    groups: list[Annotated[Label, Field(min_length=1)]] = Field(
        min_length=1, max_length=MOST_GROUPS
    )
    seed: int | None = None
    everyone: bool = Field(default=False, description="Deal those who have a group, too.")


def class_ids(store: Store) -> list[str]:
    with store.database.reading() as connection:
        return sorted(connection.scalars(sa.select(classes.c.id)))


def set_plan(store: Store, class_id: str, plan: Plan) -> None:
    """Make the class, or replace its plan."""
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        _save_plan(store, connection, class_id, checked_plan(store, connection, plan))


def change_plan(store: Store, class_id: str, change: PlanChange) -> None:
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        plan = changed_plan(_plan(connection, class_id, lock=True), change)
        if change.model_fields_set & {"game", "goal"}:
            plan = checked_plan(store, connection, plan)
        _save_plan(store, connection, class_id, plan)


def _save_plan(store: Store, connection: sa.Connection, class_id: str, plan: Plan) -> None:
    upsert = store.database.upsert(classes, ["id"], list(Plan.model_fields))
    connection.execute(upsert, {"id": class_id, **plan.model_dump()})
    assign_targets(store, connection, [it.player for it in members_of(connection, class_id)])


def read_class(store: Store, class_id: str) -> tuple[Plan, list[Member]]:
    class_id = checked_name(class_id)
    with store.database.reading() as connection:
        return _plan(connection, class_id), members_of(connection, class_id)


def class_of(store: Store, player: str) -> tuple[str, Plan, Member] | None:
    """Return the class that a player joined last, its plan, and their place in it."""
    player = checked_name(player)
    with store.database.reading() as connection:
        for row in enrolments_of(connection, [player])[-1:]:
            return row.class_id, _plan(connection, row.class_id), member_of(row)
    return None


def later_classes(store: Store, class_id: str) -> dict[str, tuple[str, str]]:
    """For each learner who has gone on to another class of the same game: which, and when."""
    later, later_plan = enrolments.alias(), classes.alias()
    query = (
        sa.select(later.c.player, later.c.class_id, later.c.joined)
        .select_from(enrolments.join(classes))
        .join(
            later, (later.c.player == enrolments.c.player) & (later.c.joined > enrolments.c.joined)
        )
        .join(later_plan, later_plan.c.id == later.c.class_id)
        .where(classes.c.id == class_id, later_plan.c.game == classes.c.game)
        .order_by(later.c.joined.desc())
    )
    with store.database.reading() as connection:
        return {row.player: (row.class_id, row.joined) for row in connection.execute(query)}


def matched_roster(
    store: Store, class_id: str, roster: Sequence[Learner]
) -> tuple[list[Member], list[Learner]]:
    """Return the class's learners, and the roster with their ids as the class has them."""
    with store.database.reading() as connection:
        members = members_of(connection, checked_name(class_id))
    return members, matched(members, with_zeros_restored(members, roster))


def check_roster(store: Store, class_id: str, roster: Sequence[Learner]) -> list[ReturningId]:
    """List the ids for which adding this roster would need a choice. Nothing is changed."""
    _, roster = matched_roster(store, class_id, roster)
    with store.database.reading() as connection:
        return returning_ids(connection, checked_name(class_id), roster)


def add_learners(
    store: Store, class_id: str, roster: Sequence[Learner], returning: Returning | None = None
) -> None:
    """Add learners and update those already there. A field that was not given is kept.

    Without `returning`, an id that someone in a class holds is refused, and the id of a former
    learner carries on only under the same name.
    """
    _, roster = matched_roster(store, class_id, roster)
    with store.database.writing() as connection:
        enrol(store, connection, class_id, roster, returning)


def add_learner(
    store: Store, class_id: str, learner: Learner, returning: Returning | None = None
) -> None:
    """Add one newcomer. A mistyped id must not rename whoever has it."""
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        _plan(connection, class_id, lock=True)
        members = members_of(connection, class_id)
        [learner] = matched(members, [learner])
        if member := next((it for it in members if it.player == learner.player), None):
            raise InputError(
                f"{member.name or 'Someone'} is in this class already, with the id {member.player}."
            )
        if returning is None and (rows := enrolments_of(connection, [learner.player])):
            raise ConflictError(
                f"{rows[-1].name or 'Someone'} has the id {learner.player} in the class "
                f"{rows[-1].class_id}. Is this the same person?"
            )
        enrol(store, connection, class_id, [learner], returning)


def place_learner(
    store: Store, class_id: str, learner: Learner, returning: Returning | None = None
) -> None:
    """Add or edit one learner. Editing a member's name is a correction, so they carry on."""
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        if any(it.class_id == class_id for it in enrolments_of(connection, [learner.player])):
            returning = returning or "carry_on"
        enrol(store, connection, class_id, [learner], returning)


def enrol(
    store: Store,
    connection: sa.Connection,
    class_id: str,
    roster: Sequence[Learner],
    returning: Returning | None,
) -> None:
    """`add_learners`, within a transaction. The class is made if need be, and locked."""
    class_id = checked_name(class_id)
    claim = store.database.upsert(classes, ["id"], ["id"])
    connection.execute(claim, {"id": class_id, **Plan().model_dump()})
    _check_size(len({learner.player for learner in roster}))
    roster = matched(members_of(connection, class_id), roster)
    found = returning_ids(connection, class_id, roster, classless=returning == "fresh")
    settle_returning(connection, class_id, found, returning)
    _place(store, connection, class_id, roster)


def _place(store: Store, connection: sa.Connection, class_id: str, roster: list[Learner]) -> None:
    query = sa.select(enrolments).where(enrolments.c.class_id == class_id)
    rows = {row.player: row._asdict() for row in connection.execute(query)}
    players = sorted({learner.player for learner in roster})
    in_a_class = {row.player for row in enrolments_of(connection, players)}
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    for learner in roster:
        if (row := rows.get(learner.player)) is None:
            rows[learner.player] = {
                "class_id": class_id,
                "player": learner.player,
                "roster_id": learner.player,
                "name": learner.name,
                "group_name": learner.group,
                "joined": now,
                # What they played in another class was played in none of this one's groups.
                "earlier_groups": [("", now)] if learner.player in in_a_class else [],
            }
            continue
        if "name" in learner.model_fields_set:
            row["name"] = learner.name
        if "group" in learner.model_fields_set and learner.group != row["group_name"]:
            row["earlier_groups"].append((row["group_name"], now))
            row["group_name"] = learner.group
    _check_size(len(rows))
    if players:
        changing = ["name", "group_name", "earlier_groups"]
        upsert = store.database.upsert(enrolments, ["class_id", "player"], changing)
        connection.execute(upsert, [rows[player] for player in players])
        assign_targets(store, connection, players)


def _check_size(size: int) -> None:
    if size > MOST_LEARNERS:
        raise InputError(f"A class has at most {MOST_LEARNERS:,} learners, not {size:,}.")


def deal_groups(store: Store, class_id: str, deal: Deal) -> None:
    """Put each learner who has no group in one of these at random, keeping their sizes even."""
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        _plan(connection, class_id, lock=True)
        members = members_of(connection, class_id)
        sizes = Counter(() if deal.everyone else (it.group for it in members))
        waiting = [it.player for it in members if deal.everyone or not it.group]
        random.Random(deal.seed).shuffle(waiting)
        dealt = []
        for player in waiting:
            smallest = min(deal.groups, key=sizes.__getitem__)
            sizes[smallest] += 1
            dealt.append(Learner(player=player, group=smallest))
        _place(store, connection, class_id, dealt)


def remove_learner(store: Store, class_id: str, player: str) -> None:
    """Take a learner off the roster, and end their link. Their record stays."""
    class_id, player = checked_name(class_id), checked_name(player)
    with store.database.writing() as connection:
        withdraw(connection, class_id, [player])
        assign_targets(store, connection, [player])


def delete_class(store: Store, class_id: str) -> None:
    """Delete the plan and the roster, and end the learners' links. Their records stay."""
    class_id = checked_name(class_id)
    with store.database.writing() as connection:
        players = [it.player for it in members_of(connection, class_id)]
        withdraw(connection, class_id, players)
        connection.execute(classes.delete().where(classes.c.id == class_id))
        # A later class of the same name is another class, whose ids are not these learners'.
        gone = former_learners.update().where(former_learners.c.class_id == class_id)
        connection.execute(gone.values(class_id=""))
        assign_targets(store, connection, players)


def _plan(connection: sa.Connection, class_id: str, *, lock: bool = False) -> Plan:
    query = sa.select(classes).where(classes.c.id == class_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise NotFoundError(f"There is no class {class_id!r}.")
    return Plan(game=row.game, goal=row.goal, targets=row.targets)
