"""How a class is getting on: each learner, each group, and both as spreadsheets."""

import itertools
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from playsense.groups.classes import Member, Plan, class_of, goal_of, read_class
from playsense.profiles.fields import JsonRating, checked_name
from playsense.profiles.points import Point, Unit, unit_of
from playsense.profiles.profile import MODEL
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.skill.mastery import Mastery, Progress
from playsense.skill.rating import Rating
from playsense.tables import csv_text

_NO_GOAL = Mastery(sys.float_info.max)  # never reached, so only the trend is judged
_TREND = 30
_Points: TypeAlias = dict[str, list[Point]]


@dataclass(frozen=True)
class Standing:
    progress: Progress
    goal: float | None
    mastered_at: int | None
    """The number of the match that showed mastery."""
    matches: int
    left: int
    score: float | None
    """The mean result."""
    rating: JsonRating | None


@dataclass(frozen=True)
class LearnerRow(Standing):
    player: str
    roster_id: str
    name: str
    group: str
    target: float | None
    last_played: str | None
    trend: list[float]
    """The latest ratings."""


@dataclass(frozen=True)
class GroupRow:
    group: str
    target: float | None
    learners: int
    mastered: int
    matches: int
    left: int
    score: float | None
    rating: float | None
    """The mean, over those who have played."""
    matches_to_mastery: float | None
    """The median, over those who have reached it."""


@dataclass(frozen=True)
class Overview:
    id: str
    plan: Plan
    goal: float | None
    unit: str
    groups: list[GroupRow]
    learners: list[LearnerRow]


def standing(points: Sequence[Point], goal: Mastery | None, unit: Unit) -> Standing:
    """Judge a learner on their points in one unit, and only on those of its latest scale."""
    left, points = sum(it.left for it in points), [it for it in points if it.unit == unit]
    curve, judged = [it for it in points if it.counted], _latest_scale(points)
    ratings, judge = [point.rating for point in judged], goal or _NO_GOAL
    if judged and judged[0].descending:
        ratings = [Rating(-it.elo, -it.high, -it.low) for it in ratings]
        judge = Mastery(-goal.elo) if goal else _NO_GOAL
    progress, reached = judge.progress(ratings), judge.reached_at(ratings)
    results = [point.result for point in curve if point.result is not None]
    return Standing(
        progress=progress,
        goal=goal.elo if goal else None,
        mastered_at=reached and len(curve) - len(judged) + reached,
        matches=len(curve),
        left=left,
        score=statistics.fmean(results) if results else None,
        rating=points[-1].rating if curve else None,
    )


def standing_of(store: Store, game: str, player: str, goal: str | None = None) -> Standing:
    """Judge one player by `goal`, or else by that of their class if it follows this game."""
    player, place = checked_name(player), None if goal else class_of(store, player)
    if place and place[1].game == game:
        plan, _, points = _class_with_points(store, place[0])
    else:
        plan, points = Plan(game=game, goal=goal), store.points(game, [player])
    return standing(points.get(player, []), goal_of(store, plan), _unit(store, plan, points))


def overview(store: Store, class_id: str) -> Overview:
    plan, members, points = _class_with_points(store, class_id)
    goal, unit = goal_of(store, plan), _unit(store, plan, points)
    rows = [_row(it, plan, points.get(it.player, []), goal, unit) for it in members]
    groups: dict[str, list[LearnerRow]] = {group: [] for group in plan.targets}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    summaries = [_summary(name, plan, groups[name], points, unit) for name in sorted(groups)]
    return Overview(class_id, plan, goal.elo if goal else None, unit, summaries, rows)


def groups_csv(store: Store, class_id: str) -> str:
    """One row a learner: the group, its target, and how far the learner has come."""
    rows = [vars(row) | _figures(row.rating) for row in overview(store, class_id).learners]
    names = "player name group target matches score rating low high goal progress mastered_at"
    return _csv(f"{names} left roster_id", rows)


def curves_csv(store: Store, class_id: str) -> str:
    """One row a match. One that was left and showed nothing has no number."""
    plan, members, points = _class_with_points(store, class_id)
    unit, rows = _unit(store, plan, points), []
    versions = {"model": MODEL, "calibration": store.scales[plan.game].version}
    for learner in members:
        numbers = itertools.count(1)
        for point in points.get(learner.player, []):
            if point.unit == unit and (point.counted or point.left):
                match = {"match": next(numbers) if point.counted else None, "left": int(point.left)}
                rows.append(vars(learner) | vars(point) | match | _figures(point.rating) | versions)
    names = "player name group match at target result rating low high unit model calibration"
    return _csv(f"{names} left scale roster_id", rows)


def _class_with_points(store: Store, class_id: str) -> tuple[Plan, list[Member], _Points]:
    plan, members = read_class(store, class_id)
    return plan, members, store.points(plan.game, [learner.player for learner in members])


def _unit(store: Store, plan: Plan, points: _Points) -> Unit:
    if plan.goal and "%" in plan.goal:  # the bots are rated in Elo
        return "elo"
    goal = goal_of(store, plan)
    latest = [
        it
        for curve in points.values()
        for it in {it.unit: it for it in curve if it.counted}.values()
    ]
    return unit_of(latest, goal.elo if goal else None)


def _latest_scale(points: Sequence[Point]) -> list[Point]:
    return [it for it in points if it.counted and it.scale == points[-1].scale]


def _row(
    learner: Member, plan: Plan, points: list[Point], goal: Mastery | None, unit: Unit
) -> LearnerRow:
    recent = _latest_scale([it for it in points if it.unit == unit])[-_TREND:]
    return LearnerRow(
        **vars(standing(points, goal, unit)),
        **learner.model_dump(),
        target=plan.targets.get(learner.group),
        last_played=next((it.at for it in reversed(points) if it.counted or it.left), None),
        trend=[round(point.rating.elo, 2) for point in recent],
    )


def _summary(
    group: str, plan: Plan, rows: list[LearnerRow], points: _Points, unit: Unit
) -> GroupRow:
    played = (it for row in rows for it in points.get(row.player, []) if it.unit == unit)
    results = [point.result for point in played if point.result is not None]
    ratings = [row.rating.elo for row in rows if row.rating]
    needed = [row.mastered_at for row in rows if row.mastered_at]
    return GroupRow(
        group=group,
        target=plan.targets.get(group),
        learners=len(rows),
        mastered=len(needed),
        matches=sum(row.matches for row in rows),
        left=sum(row.left for row in rows),
        score=statistics.fmean(results) if results else None,
        rating=statistics.fmean(ratings) if ratings else None,
        matches_to_mastery=statistics.median(needed) if needed else None,
    )


def _figures(rating: Rating | None) -> Json:
    figures = rating.to_json().values() if rating else (None, None, None)
    return dict(zip(("rating", "low", "high"), figures, strict=True))


def _csv(names: str, rows: Sequence[Json]) -> str:
    return csv_text({name: [_cell(row[name]) for row in rows] for name in names.split()})


def _cell(value: object) -> object:
    if isinstance(value, Progress):
        return value.value
    return round(value, 3) if isinstance(value, float) else value
