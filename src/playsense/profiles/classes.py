"""A class: its learners, their groups, its mastery goal and each group's target win rate."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from playsense.errors import InputError
from playsense.profiles.errors import ConflictError, NotFoundError
from playsense.profiles.events import Label, Name, Strict, Target, Text, checked_name, example
from playsense.profiles.schema import classes, learners
from playsense.profiles.store import Store
from playsense.skill.mastery import Mastery

MOST_LEARNERS = 5000
MOST_GROUPS = 200


class Learner(Strict):
    player: Name
    name: Label = ""
    group: Label = ""


class Plan(Strict):
    """What an instructor decides for a class."""

    model_config = example(game="connect-four", goal="70%:easy", targets={"A": 0.5, "B": 0.75})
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
    model_config = example(groups=["A", "B"])
    groups: list[Annotated[Label, Field(min_length=1)]] = Field(
        min_length=1, max_length=MOST_GROUPS
    )
    seed: int | None = None


def class_ids(store: Store) -> list[str]:
    with store.database.reading() as connection:
        return sorted(connection.scalars(sa.select(classes.c.id)))


def set_plan(store: Store, class_id: str, plan: Plan) -> None:
    """Make the class, or change its plan."""
    goal_of(store, plan)
    upsert = store.database.upsert(classes, ["id"], list(Plan.model_fields))
    with store.database.writing() as connection:
        connection.execute(upsert, {"id": checked_name(class_id), **plan.model_dump()})


def goal_of(store: Store, plan: Plan) -> Mastery | None:
    calibration = store.scales[plan.game].calibration
    return None if plan.goal is None else Mastery.parse(plan.goal, calibration)


def read_class(store: Store, class_id: str) -> tuple[Plan, list[Learner]]:
    class_id = checked_name(class_id)
    with store.database.reading() as connection:
        return _plan(connection, class_id), _members(connection, class_id)


def class_of(store: Store, player: str) -> tuple[Plan, Learner] | None:
    query = sa.select(learners).where(learners.c.player == checked_name(player))
    with store.database.reading() as connection:
        if row := connection.execute(query).first():
            learner = Learner(player=player, name=row.name, group=row.group_name)
            return _plan(connection, row.class_id), learner
    return None


def add_learners(store: Store, class_id: str, roster: Sequence[Learner]) -> None:
    """Add learners and update those already there. A field that was not given is kept."""
    with store.database.writing() as connection:
        enrol(store, connection, class_id, roster)


def enrol(
    store: Store, connection: sa.Connection, class_id: str, roster: Sequence[Learner]
) -> None:
    """`add_learners`, within a transaction. The class is made if need be, and locked."""
    class_id = checked_name(class_id)
    claim = store.database.upsert(classes, ["id"], ["id"])
    connection.execute(claim, {"id": class_id, **Plan().model_dump()})
    players = sorted({learner.player for learner in roster})
    _check_size(len(players))
    rows = {}
    for row in connection.execute(sa.select(learners).where(learners.c.player.in_(players))):
        # Two classes that both number their learners from 1 must not come to share records.
        if row.class_id != class_id:
            raise ConflictError(
                f"{row.player!r} is in the class {row.class_id!r}. Remove them from it if this is "
                "the same person, and otherwise give one of the two another id."
            )
        rows[row.player] = row._asdict()
    size = sa.select(sa.func.count()).where(learners.c.class_id == class_id)
    _check_size(connection.execute(size).scalar_one() + len(players) - len(rows))
    for learner in roster:
        given = learner.model_dump(exclude_unset=learner.player in rows)
        if "group" in given:
            given["group_name"] = given.pop("group")
        rows.setdefault(learner.player, {"class_id": class_id}).update(given)
    if rows:
        upsert = store.database.upsert(learners, ["player"], ["name", "group_name"])
        connection.execute(upsert, [rows[player] for player in players])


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
    """Take a learner off the roster. Their record stays."""
    class_id, player = checked_name(class_id), checked_name(player)
    place = learners.delete().where(learners.c.class_id == class_id, learners.c.player == player)
    with store.database.writing() as connection:
        connection.execute(place)


def delete_class(store: Store, class_id: str) -> None:
    """Delete the plan and the roster. The learners' records stay."""
    with store.database.writing() as connection:
        connection.execute(classes.delete().where(classes.c.id == checked_name(class_id)))


def _plan(connection: sa.Connection, class_id: str) -> Plan:
    row = connection.execute(sa.select(classes).where(classes.c.id == class_id)).first()
    if row is None:
        raise NotFoundError(f"There is no class {class_id!r}.")
    return Plan(game=row.game, goal=row.goal, targets=row.targets)


def _members(connection: sa.Connection, class_id: str) -> list[Learner]:
    rows = connection.execute(sa.select(learners).where(learners.c.class_id == class_id))
    members = [Learner(player=row.player, name=row.name, group=row.group_name) for row in rows]
    return sorted(members, key=lambda it: ((it.name or it.player).casefold(), it.player))
