"""How a class is getting on: each learner, each group, and both as spreadsheets."""

import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from playsense.groups.classes import Member, Plan, goal_of, read_class
from playsense.profiles.profile import MODEL, Point
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.skill.mastery import Mastery, Progress
from playsense.skill.rating import Rating
from playsense.tables import csv_text

_NO_GOAL = Mastery(sys.float_info.max)  # never reached, so only the trend is judged
_TREND = 30


@dataclass(frozen=True)
class Standing:
    progress: Progress
    goal: float | None
    mastered_at: int | None
    """The number of the match that showed mastery."""
    matches: int
    score: float | None
    """The mean result."""
    rating: Rating | None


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


def standing(curve: Sequence[Point], goal: Mastery | None) -> Standing:
    ratings, judge = [point.rating for point in curve], goal or _NO_GOAL
    progress = judge.progress(ratings)
    return Standing(
        progress=progress,
        goal=goal.elo if goal else None,
        mastered_at=judge.reached_at(ratings) if progress is Progress.MASTERED else None,
        matches=len(curve),
        score=statistics.fmean(point.result for point in curve) if curve else None,
        rating=ratings[-1] if curve else None,
    )


def overview(store: Store, class_id: str) -> Overview:
    plan, members, curves = _class_with_curves(store, class_id)
    goal = goal_of(store, plan)
    rows = [_row(learner, plan, curves.get(learner.player, []), goal) for learner in members]
    groups: dict[str, list[LearnerRow]] = {group: [] for group in plan.targets}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    summaries = [_summary(name, plan, groups[name]) for name in sorted(groups)]
    unit = min((curve[0].unit for curve in curves.values()), default="elo")
    return Overview(class_id, plan, goal.elo if goal else None, unit, summaries, rows)


def groups_csv(store: Store, class_id: str) -> str:
    """One row a learner: the group, its target, and how far the learner has come."""
    rows = [vars(row) | _figures(row.rating) for row in overview(store, class_id).learners]
    return _csv(
        "player name group target matches score rating low high goal progress mastered_at "
        "roster_id",
        rows,
    )


def curves_csv(store: Store, class_id: str) -> str:
    """One row a match."""
    plan, members, curves = _class_with_curves(store, class_id)
    versions = {"model": MODEL, "calibration": store.scales[plan.game].version}
    rows = [
        vars(learner) | {"match": number} | vars(point) | _figures(point.rating) | versions
        for learner in members
        for number, point in enumerate(curves.get(learner.player, []), 1)
    ]
    return _csv(
        "player name group match at target result rating low high unit model calibration roster_id",
        rows,
    )


def _class_with_curves(
    store: Store, class_id: str
) -> tuple[Plan, list[Member], dict[str, list[Point]]]:
    plan, members = read_class(store, class_id)
    return plan, members, store.curves(plan.game, [learner.player for learner in members])


def _row(learner: Member, plan: Plan, curve: list[Point], goal: Mastery | None) -> LearnerRow:
    return LearnerRow(
        **vars(standing(curve, goal)),
        **learner.model_dump(),
        target=plan.targets.get(learner.group),
        last_played=curve[-1].at if curve else None,
        trend=[round(point.rating.elo, 2) for point in curve[-_TREND:]],
    )


def _summary(group: str, plan: Plan, rows: list[LearnerRow]) -> GroupRow:
    matches = sum(row.matches for row in rows)
    ratings = [row.rating.elo for row in rows if row.rating]
    needed = [row.mastered_at for row in rows if row.mastered_at]
    return GroupRow(
        group=group,
        target=plan.targets.get(group),
        learners=len(rows),
        mastered=len(needed),
        matches=matches,
        score=sum(row.matches * (row.score or 0) for row in rows) / matches if matches else None,
        rating=statistics.fmean(ratings) if ratings else None,
        matches_to_mastery=statistics.median(needed) if needed else None,
    )


def _figures(rating: Rating | None) -> Json:
    figures = (rating.elo, rating.low, rating.high) if rating else (None, None, None)
    return dict(zip(("rating", "low", "high"), figures, strict=True))


def _csv(names: str, rows: Sequence[Json]) -> str:
    return csv_text({name: [_cell(row[name]) for row in rows] for name in names.split()})


def _cell(value: object) -> object:
    if isinstance(value, Progress):
        return value.value
    return round(value, 3) if isinstance(value, float) else value
