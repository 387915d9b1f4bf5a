"""Scored moves and results in; moves, levels, ratings and mastery out."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query

from playsense.profiles import classes, progress
from playsense.profiles.answers import FinishAnswer, LevelAnswer, MoveAnswer
from playsense.profiles.errors import NotFoundError
from playsense.profiles.events import Finish, Levels, Move, Result, Text
from playsense.profiles.profile import Point
from playsense.service.context import PLAYER, Own, VouchedFor
from playsense.skill.difficulty import LevelRating
from playsense.skill.rating import Rating

router = APIRouter(tags=["skill"])


@dataclass(frozen=True)
class RatingView:
    rating: Rating
    summary: str
    matches: int
    model: str
    calibration: str | None


@dataclass(frozen=True)
class DifficultyView:
    next: str | int | float
    rating: LevelRating
    target: float
    matches: int


@dataclass(frozen=True)
class History:
    matches: list[Point]


@router.post(PLAYER + "/moves", response_model=MoveAnswer)
async def choose_move(subject: VouchedFor, move: Move) -> Any:
    """Send your AI's scored moves, and get the one that suits this player."""
    return await subject.record(move)


@router.post(PLAYER + "/finish", response_model=FinishAnswer)
async def finish_match(subject: VouchedFor, finish: Finish) -> Any:
    """End a match of scored moves, and get the new rating."""
    return await subject.record(finish)


@router.post(PLAYER + "/difficulty", response_model=LevelAnswer)
async def name_levels(subject: VouchedFor, levels: Levels) -> Any:
    """Name the levels, from easy to hard, and get the one to play. Other levels start afresh."""
    return await subject.record(levels)


@router.post(PLAYER + "/results", response_model=LevelAnswer)
async def record_result(subject: VouchedFor, result: Result) -> Any:
    """Record a result at a level, and get the next level."""
    return await subject.record(result)


@router.get(PLAYER + "/difficulty")
def read_difficulty(subject: Own) -> DifficultyView:
    """The level to play next, and the level that the player would beat half the time."""
    if (known := subject.profile().difficulty) is None:
        raise NotFoundError("No difficulty levels have been named for this player.")
    return DifficultyView(known.next(), known.rating(), known.target, known.matches)


@router.get(PLAYER + "/rating")
def read_rating(subject: Own) -> RatingView:
    """The rating from scored moves and built-in matches, with its 90% interval."""
    return RatingView(**subject.profile().standing())


@router.get(PLAYER + "/history")
def read_history(subject: Own) -> History:
    """The rating after each match."""
    return History(subject.service.store.curve(subject.game, subject.player))


@router.get(PLAYER + "/mastery")
def read_mastery(
    subject: Own,
    goal: Annotated[Text | None, Query(description="By default, that of the class.")] = None,
) -> progress.Standing:
    """Mastered, progressing, stuck or too early to tell."""
    store, plan = subject.service.store, classes.Plan(game=subject.game, goal=goal)
    place = None if goal else classes.class_of(store, subject.player)
    if place and place[0].game == subject.game:
        plan = place[0]
    curve = store.curve(subject.game, subject.player)
    return progress.standing(curve, classes.goal_of(store, plan))
