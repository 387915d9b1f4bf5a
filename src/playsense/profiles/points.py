"""A learning curve's points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from playsense.profiles.fields import JsonRating

Unit: TypeAlias = Literal["elo", "level"]


@dataclass(frozen=True)
class Point:
    """The rating after one match, or after the game changed its levels."""

    seq: int
    at: str
    result: float | None
    """None if the match was left undecided."""
    target: float
    unit: Unit
    rating: JsonRating
    scale: int = 0
    """It goes up when the game's levels change their meaning. Compare ratings only within one."""
    descending: bool = False
    """Whether smaller levels are harder."""
    left: bool = False
    counted: bool = True
    """False for a match that showed nothing, and for a change of levels."""


def unit_of(points: Sequence[Point], goal: float | None = None) -> Unit:
    """Choose the unit for a game that reports in both: the one nearer the goal, or else Elo."""
    counted = [point for point in points if point.counted]
    if goal is None or not counted:
        return min((point.unit for point in counted), default="elo")
    return min(counted, key=lambda point: abs(point.rating.elo - goal)).unit
