"""Scored moves and results in; moves, levels, ratings and mastery out."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from playsense.groups import progress
from playsense.profiles.answers import FinishAnswer, LevelAnswer, MoveAnswer
from playsense.profiles.events import (
    FinishEvent,
    LeaveEvent,
    LevelsEvent,
    MoveEvent,
    ResignEvent,
    ResultEvent,
)
from playsense.profiles.fields import JsonRating, Text
from playsense.profiles.points import Point, Unit
from playsense.service.context import PLAYER, OperatorForPlayer, PlayerOrOperator
from playsense.skill.difficulty import LevelRating
from playsense.storage.errors import NotFoundError

router = APIRouter(tags=["skill"])


@dataclass(frozen=True)
class RatingView:
    rating: JsonRating
    unit: Unit
    summary: str
    matches: int
    left: int
    model: str
    calibration: str | None


@dataclass(frozen=True)
class DifficultyView:
    next: str | int | float
    rating: LevelRating
    target: float | None
    """Null for a player who is in an experiment, if they ask with their own token."""
    matches: int


@dataclass(frozen=True)
class History:
    matches: list[Point]


@router.post(PLAYER + "/moves", response_model=MoveAnswer)
async def choose_move(
    context: OperatorForPlayer,
    move: Annotated[
        MoveEvent,
        Body(
            examples=[{"event_id": "move-1", "match": "m1", "scores": {"jab": 0.4, "wait": -0.1}}]
        ),
    ],
) -> Any:
    """Send your AI's scored moves, and get the one that suits this player."""
    return await context.record(move)


@router.post(PLAYER + "/finish", response_model=FinishAnswer)
async def finish_match(
    context: OperatorForPlayer,
    finish: Annotated[
        FinishEvent, Body(examples=[{"event_id": "finish-1", "match": "m1", "result": 1}])
    ],
) -> Any:
    """End a match of scored moves, and get the new rating."""
    return await context.record(finish)


@router.post(PLAYER + "/resign", response_model=FinishAnswer)
async def resign_match(
    context: OperatorForPlayer,
    event: Annotated[ResignEvent, Body(examples=[{"event_id": "resign-1"}])],
) -> Any:
    """End a match of scored moves as the player's loss."""
    return await context.record(event)


@router.post(PLAYER + "/leave", response_model=FinishAnswer)
async def leave_match(
    context: OperatorForPlayer,
    event: Annotated[LeaveEvent, Body(examples=[{"event_id": "leave-1"}])],
) -> Any:
    """End a match of scored moves that the player has left. It counts for what it showed."""
    return await context.record(event)


@router.post(PLAYER + "/difficulty", response_model=LevelAnswer)
async def name_levels(
    context: OperatorForPlayer,
    levels: Annotated[
        LevelsEvent,
        Body(
            examples=[{"event_id": "levels-1", "levels": ["easy", "normal", "hard"], "target": 0.7}]
        ),
    ],
) -> Any:
    """Name the levels, from easy to hard, and get the one to play. The rating carries over."""
    return await context.record(levels)


@router.post(PLAYER + "/results", response_model=LevelAnswer)
async def record_result(
    context: OperatorForPlayer,
    result: Annotated[
        ResultEvent, Body(examples=[{"event_id": "result-1", "level": "normal", "result": 1}])
    ],
) -> Any:
    """Record a result at a level, and get the next level."""
    return await context.record(result)


@router.get(PLAYER + "/difficulty")
def read_difficulty(context: PlayerOrOperator) -> DifficultyView:
    """The level to play next, and the level that the player would beat half the time."""
    profile = context.profile()
    profile.come_back()
    if (known := profile.difficulty) is None:
        raise NotFoundError("No difficulty levels have been named for this player.")
    arm = context.arm()
    level = known.next() if arm.level is None else arm.level
    return DifficultyView(
        level, known.rating(), None if context.blind else known.target, known.matches
    )


@router.get(PLAYER + "/rating")
def read_rating(context: PlayerOrOperator) -> RatingView:
    """The rating with its 90% interval, and how many matches were played and left."""
    return RatingView(**context.profile().standing())


@router.get(PLAYER + "/history")
def read_history(context: PlayerOrOperator) -> History:
    """The rating after each match."""
    return History(context.service.store.curve(context.game, context.player))


@router.get(PLAYER + "/mastery")
def read_mastery(
    context: PlayerOrOperator,
    goal: Annotated[Text | None, Query(description="By default, that of the class.")] = None,
) -> progress.Standing:
    """Mastered, progressing, stuck or too early to tell."""
    return progress.standing_of(context.service.store, context.game, context.player, goal)
