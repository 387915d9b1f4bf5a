"""A class: its learners, their groups, its mastery goal and each group's target win rate."""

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
    Row,
    assign_targets,
    enrolments_of,
    returning_ids,
    settle_returning,
    withdraw,
)
from playsense.profiles.fields import Label, Name, Strict, Target, Text, checked_name
from playsense.profiles.store import Store
from playsense.skill.mastery import Mastery
from playsense.storage.errors import NotFoundError
from playsense.storage.schema import classes, enrolments, former_learners

MOST_LEARNERS = 5000
MOST_GROUPS = 200


class Member(Learner):
    roster_id: str
    """The id that the roster gave. `player` differs once a later learner has taken it."""


class Plan(Strict):
    """What an instructor decides for a class."""

    game: Name = Field(default="arena", description="The game whose rating is followed.")
    goal: Text | None = Field(
        default=None, description='A rating, "1600", or a win rate, "70%:easy".'
    )
    targets: dict[Label, Target] = Field(
        default={},
        max_length=MOST_GROUPS,
        description="Each group's win rate, in all that they play.",
    )


class Deal(Strict):
    groups: list[Annotated[Label, Field(min_length=1)]] = Field(
        min_length=1, max_length=MOST_GROUPS
    )
    seed: int | None = None


def class_ids(store: Store) -> list[str]:
    with store.database.reading() as connection:
        return sorted(connection.scalars(sa.select(classes.c.id)))


def set_plan(store: Store, class_id: str, plan: Plan) -> None:
    """Make the class, or change its plan."""
    class_id = checked_name(class_id)
    goal_of(store, plan)
    upsert = store.database.upsert(classes, ["id"], list(Plan.model_fields))
    with store.database.writing() as connection:
        connection.execute(upsert, {"id": class_id, **plan.model_dump()})
        assign_targets(store, connection, [it.player for it in _members(connection, class_id)])


def goal_of(store: Store, plan: Plan) -> Mastery | None:
    calibration = store.scales[plan.game].calibration
    return None if plan.goal is None else Mastery.parse(plan.goal, calibration)


def read_class(store: Store, class_id: str) -> tuple[Plan, list[Member]]:
    class_id = checked_name(class_id)
    with store.database.reading() as connection:
        return _plan(connection, class_id), _members(connection, class_id)


def class_of(store: Store, player: str) -> tuple[str, Plan, Member] | None:
    """Return the class that a player joined last, its plan, and their place in it."""
    player = checked_name(player)
    with store.database.reading() as connection:
        for row in enrolments_of(connection, [player])[-1:]:
            return row.class_id, _plan(connection, row.class_id), _member(row)
    return None


def check_roster(store: Store, class_id: str, roster: Sequence[Learner]) -> list[ReturningId]:
    """List the ids for which adding this roster would need a choice. Nothing is changed."""
    class_id = checked_name(class_id)
    with store.database.reading() as connection:
        return returning_ids(connection, class_id, _matched(_members(connection, class_id), roster))


def add_learners(
    store: Store, class_id: str, roster: Sequence[Learner], returning: Returning | None = None
) -> None:
    """Add learners and update those already there. A field that was not given is kept.

    Without `returning`, an id that someone in a class holds is refused, and the id of a former
    learner carries on only under the same name.
    """
    with store.database.writing() as connection:
        enrol(store, connection, class_id, roster, returning)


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
    roster = _matched(_members(connection, class_id), roster)
    found = returning_ids(connection, class_id, roster, classless=returning == "fresh")
    settle_returning(connection, class_id, found, returning)
    query = sa.select(enrolments).where(enrolments.c.class_id == class_id)
    rows = {row.player: row._asdict() for row in connection.execute(query)}
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    new = {"class_id": class_id, "joined": now, "earlier_groups": []}
    for learner in roster:
        given = learner.model_dump(exclude_unset=learner.player in rows)
        if "group" in given:
            given["group_name"] = given.pop("group")
        rows.setdefault(learner.player, new | {"roster_id": learner.player}).update(given)
    _check_size(len(rows))
    if players := sorted({learner.player for learner in roster}):
        upsert = store.database.upsert(enrolments, ["class_id", "player"], ["name", "group_name"])
        connection.execute(upsert, [rows[player] for player in players])
        assign_targets(store, connection, players)


def _matched(members: list[Member], roster: Sequence[Learner]) -> list[Learner]:
    """Let an old roster still name its own learners, after their ids have gone to others."""
    players = {it.roster_id: it.player for it in members} | {it.player: it.player for it in members}
    return [it.model_copy(update={"player": players.get(it.player, it.player)}) for it in roster]


def _check_size(size: int) -> None:
    if size > MOST_LEARNERS:
        raise InputError(f"A class has at most {MOST_LEARNERS:,} learners, not {size:,}.")


def deal_groups(store: Store, class_id: str, deal: Deal) -> None:
    """Put each learner who has no group in one of these at random, keeping their sizes even."""
    _, members = read_class(store, class_id)
    sizes = Counter(learner.group for learner in members)
    waiting = [learner.player for learner in members if not learner.group]
    random.Random(deal.seed).shuffle(waiting)
    dealt = []
    for player in waiting:
        smallest = min(deal.groups, key=sizes.__getitem__)
        sizes[smallest] += 1
        dealt.append(Learner(player=player, group=smallest))
    add_learners(store, class_id, dealt)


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
        players = [it.player for it in _members(connection, class_id)]
        withdraw(connection, class_id, players)
        connection.execute(classes.delete().where(classes.c.id == class_id))
        # A later class of the same name is another class, whose ids are not these learners'.
        gone = former_learners.update().where(former_learners.c.class_id == class_id)
        connection.execute(gone.values(class_id=""))
        assign_targets(store, connection, players)


def _plan(connection: sa.Connection, class_id: str) -> Plan:
    row = connection.execute(sa.select(classes).where(classes.c.id == class_id)).first()
    if row is None:
        raise NotFoundError(f"There is no class {class_id!r}.")
    return Plan(game=row.game, goal=row.goal, targets=row.targets)


def _members(connection: sa.Connection, class_id: str) -> list[Member]:
    rows = connection.execute(sa.select(enrolments).where(enrolments.c.class_id == class_id))
    return sorted(map(_member, rows), key=lambda it: ((it.name or it.player).casefold(), it.player))


def _member(row: Row) -> Member:
    return Member(player=row.player, name=row.name, group=row.group_name, roster_id=row.roster_id)
