"""What an instructor decides for a class, the games to choose from, and the checks on both."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import sqlalchemy as sa
from pydantic import Field

from playsense.errors import InputError
from playsense.profiles.fields import Label, Name, Strict, Target, Text
from playsense.profiles.store import Store
from playsense.skill.calibration import LEVEL_NAMES, Calibration
from playsense.skill.mastery import Mastery
from playsense.storage.errors import ConflictError
from playsense.storage.schema import profiles, ratings

MOST_GROUPS = 200
_TITLES = {"arena": "Arena", "connect-four": "Connect Four"}
_ABOVE_THE_BEST_BOT = 800  # Elo: a player who beats it 99 times in 100

_Goal: TypeAlias = Annotated[
    Text | None, Field(description='A rating, "1600", or a win rate, "70%:easy".')
]


class Plan(Strict):
    """What an instructor decides for a class."""

    game: Name = Field(default="arena", description="The game whose rating is followed.")
    goal: _Goal = None
    targets: dict[Label, Target] = Field(
        default={},
        max_length=MOST_GROUPS,
        description="Each group's win rate, in all that they play.",
    )


class PlanChange(Strict):
    """Parts of a plan. What is left out stays as it is."""

    game: Name = "arena"
    goal: _Goal = None
    targets: dict[Label, Target | None] = Field(
        default={}, max_length=MOST_GROUPS, description="Null takes a group's target away."
    )
    seen: Plan | None = Field(
        default=None,
        description="The plan as you last read it. A part that has changed since is not replaced.",
    )


@dataclass(frozen=True)
class GameOption:
    id: str
    title: str
    bots: dict[str, float]
    """Those that a goal can name, with their ratings, from the weakest."""


def game_options(store: Store) -> list[GameOption]:
    """List the games that have a page, a calibration or a rated match."""
    rated = sa.exists().where(ratings.c.profile_id == profiles.c.id)
    with store.database.reading() as connection:
        played = connection.scalars(sa.select(profiles.c.game).where(rated).distinct()).all()
    games = dict.fromkeys([*_TITLES, *sorted(played), *sorted(store.scales)])
    return [
        GameOption(it, _TITLES.get(it, it), _named_bots(store.scales[it].calibration))
        for it in games
    ]


def _named_bots(calibration: Calibration | None) -> dict[str, float]:
    bots = calibration.bots if calibration else {}
    named = [name for name in LEVEL_NAMES if name in bots] or list(bots)
    return {name: bots[name] for name in sorted(named, key=bots.__getitem__)}


def goal_of(store: Store, plan: Plan) -> Mastery | None:
    calibration = store.scales[plan.game].calibration
    return None if plan.goal is None else Mastery.parse(plan.goal, calibration)


def changed_plan(plan: Plan, change: PlanChange) -> Plan:
    """Apply a change, unless it would replace something that its sender has not seen."""
    parts = change.model_dump(include={"game", "goal"}, exclude_unset=True)
    seen = change.seen or plan
    for part, wanted in parts.items():
        if (now := getattr(plan, part)) not in (wanted, getattr(seen, part)):
            raise _changed_elsewhere(f"The {part}", now)
    for group, wanted in change.targets.items():
        if (now := plan.targets.get(group)) not in (wanted, seen.targets.get(group)):
            raise _changed_elsewhere(
                f"The target of {group or 'the ungrouped'}", f"{now:.0%}" if now else None
            )
    targets = {group: it for group, it in (plan.targets | change.targets).items() if it}
    if len(targets) > MOST_GROUPS:
        raise InputError(f"At most {MOST_GROUPS} groups have targets, not {len(targets)}.")
    return plan.model_copy(update=parts | {"targets": targets})


def _changed_elsewhere(part: str, now: str | None) -> ConflictError:
    what = f"changed to {now}" if now else "taken away"
    return ConflictError(f"{part} has been {what} elsewhere since you began. Nothing was saved.")


def checked_plan(store: Store, connection: sa.Connection, plan: Plan) -> Plan:
    """Spell the game as its records do, and refuse a goal that all would reach, or no one."""
    plan = plan.model_copy(update={"game": _recorded_name(connection, plan.game)})
    if (goal := goal_of(store, plan)) is None or "%" in str(plan.goal):
        return plan
    if calibration := store.scales[plan.game].calibration:
        lowest = max(math.floor(min(calibration.bots.values())), 101)  # less is meant as a percent
        highest = math.ceil(max(calibration.bots.values()) + _ABOVE_THE_BEST_BOT)
        if not lowest <= goal.elo <= highest:
            raise InputError(
                f"A goal in {plan.game} is a rating from {lowest} to {highest}, not {goal.elo:g}. "
                "For a win rate, name the bot to beat."
            )
    elif 0 <= goal.elo <= 100 and _units(connection, plan.game) == {"elo"}:
        raise InputError(
            f"{plan.game} is rated in Elo, where players start near 1500, so everyone would reach "
            f"{goal.elo:g}. Give a rating such as 1600."
        )
    return plan


def _recorded_name(connection: sa.Connection, game: str) -> str:
    """A built-in game may be given by its title, unless another game reports under just that."""
    spelled = re.sub(r"[\s_]+", "-", game.strip().casefold())
    return (
        spelled
        if spelled in _TITLES and (spelled == game or not _units(connection, game))
        else game
    )


def _units(connection: sa.Connection, game: str) -> set[str]:
    query = sa.select(ratings.c.unit).join(profiles).where(profiles.c.game == game)
    return set(connection.scalars(query.distinct()))
