"""How a class is getting on: each learner, and each group."""

import statistics
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from playsense.groups.classes import class_of, later_classes, read_class
from playsense.groups.members import Member, alphabetical
from playsense.groups.plans import Plan, goal_of
from playsense.profiles.fields import JsonRating, checked_name
from playsense.profiles.points import Point, Unit, unit_of
from playsense.profiles.store import Store
from playsense.skill.mastery import Mastery, Progress
from playsense.skill.rating import Rating

_NO_GOAL = Mastery(sys.float_info.max)  # never reached, so only the trend is judged
_TREND = 30
_Points: TypeAlias = dict[str, list[Point]]


@dataclass(frozen=True)
class ClassRecord:
    """A class, with the matches that count for it."""

    id: str
    plan: Plan
    goal: Mastery | None
    unit: Unit
    members: list[Member]
    points: _Points
    went_on_to: dict[str, str]


@dataclass(frozen=True)
class Standing:
    progress: Progress | Literal["steady"]
    """Without a goal to fall short of, one whose rating has stopped rising is steady, not stuck."""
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
    went_on_to: str | None
    """The class for which their later matches count."""


@dataclass(frozen=True)
class GroupRow:
    """A match, and the rating or mastery that it showed, count for the group it was played in."""

    group: str
    target: float | None
    learners: int
    mastered: int
    matches: int
    left: int
    score: float | None
    rating: float | None
    """The mean, over those whose latest match was in this group."""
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
        progress="steady" if progress is Progress.STUCK and goal is None else progress,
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
        record = class_record(store, place[0])
        return standing(record.points.get(player, []), record.goal, record.unit)
    plan, points = Plan(game=game, goal=goal), store.points(game, [player])
    return standing(points.get(player, []), goal_of(store, plan), _unit(store, plan, points))


def class_record(store: Store, class_id: str) -> ClassRecord:
    class_id = checked_name(class_id)
    plan, members = read_class(store, class_id)
    points: _Points = {it.player: [] for it in members}
    points |= store.points(plan.game, list(points))
    later = later_classes(store, class_id)
    for player in later.keys() & points.keys():
        points[player] = [point for point in points[player] if point.at < later[player][1]]
    goal, unit = goal_of(store, plan), _unit(store, plan, points)
    went_on_to = {player: later_class for player, (later_class, _) in later.items()}
    return ClassRecord(class_id, plan, goal, unit, members, points, went_on_to)


def overview(store: Store, class_id: str) -> Overview:
    return overview_of(class_record(store, class_id))


def overview_of(record: ClassRecord) -> Overview:
    rows = [learner_row(record, member) for member in record.members]
    goal = record.goal.elo if record.goal else None
    return Overview(record.id, record.plan, goal, record.unit, _group_rows(record, rows), rows)


def learner_row(record: ClassRecord, learner: Member) -> LearnerRow:
    points = record.points[learner.player]
    recent = _latest_scale([it for it in points if it.unit == record.unit])[-_TREND:]
    return LearnerRow(
        **vars(standing(points, record.goal, record.unit)),
        **learner.model_dump(exclude={"earlier_groups"}),
        target=record.plan.targets.get(learner.group),
        last_played=next((it.at for it in reversed(points) if it.counted or it.left), None),
        trend=[round(point.rating.elo, 2) for point in recent],
        went_on_to=record.went_on_to.get(learner.player),
    )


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


@dataclass
class _Tally:
    learners: int = 0
    matches: int = 0
    left: int = 0
    results: list[float] = field(default_factory=list)
    ratings: list[float] = field(default_factory=list)
    matches_to_mastery: list[int] = field(default_factory=list)


def _group_rows(record: ClassRecord, rows: list[LearnerRow]) -> list[GroupRow]:
    targets = record.plan.targets
    tallies = defaultdict(_Tally, {group: _Tally() for group in targets})
    for learner, row in zip(record.members, rows, strict=True):
        tallies[learner.group].learners += 1
        played_in = []
        for point in record.points[learner.player]:
            if point.left:
                tallies[learner.group_at(point.at)].left += 1
            if point.counted and point.unit == record.unit:
                played_in.append(tally := tallies[learner.group_at(point.at)])
                tally.matches += 1
                if point.result is not None:
                    tally.results.append(point.result)
        if row.rating:
            played_in[-1].ratings.append(row.rating.elo)
        if row.mastered_at:
            played_in[row.mastered_at - 1].matches_to_mastery.append(row.mastered_at)
    return [
        _group_row(group, targets.get(group), tallies[group])
        for group in sorted(tallies, key=lambda it: (not it, alphabetical(it), it))
    ]


def _group_row(group: str, target: float | None, tally: _Tally) -> GroupRow:
    needed = tally.matches_to_mastery
    return GroupRow(
        group=group,
        target=target,
        learners=tally.learners,
        mastered=len(needed),
        matches=tally.matches,
        left=tally.left,
        score=statistics.fmean(tally.results) if tally.results else None,
        rating=statistics.fmean(tally.ratings) if tally.ratings else None,
        matches_to_mastery=statistics.median(needed) if needed else None,
    )
