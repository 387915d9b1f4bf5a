"""Picks the next difficulty level for a game that can only report results."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np

from playsense.errors import InputError, check_seed, check_target
from playsense.saving import Json, Saveable
from playsense.skill.belief import Belief

Level: TypeAlias = str | int | float

MAX_LISTED_LEVELS = 1000
_LARGEST_LEVEL = 1e15  # whole numbers above this lose digits as floats
_SPAN = 2000.0  # a first guess at the Elo from the easiest level to the hardest
_SLOPE_DOUBT = 12.0
_PRIOR_SD = 900.0
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class LevelRating:
    """The level that the player would beat half the time, and its 90% interval.

    Listed levels count from 0, so 1.5 lies between the second and the third. A player for whom
    every level is too easy or too hard is rated beyond the ends.
    """

    level: float
    low: float
    high: float


class Difficulty(Saveable):
    """Holds one player's win rate at `target`, and rates the player on the levels' own scale.

    `levels` runs from easy to hard. It is a list such as `["easy", "normal", "hard"]`, or two
    numbers that are the ends of a range: `(1, 20)` or `range(1, 21)` for whole numbers,
    `(0.0, 1.0)` for real ones, `(2.0, 0.2)` where smaller is harder.
    """

    FORMAT = "difficulty"

    def __init__(
        self, levels: Sequence[Level], *, target: float = 0.5, seed: int | None = None
    ) -> None:
        self.levels = _checked(levels)
        self.target = check_target(target)
        self.matches = 0
        self._phase = float(np.random.default_rng(check_seed(seed)).random())
        self._belief = Belief(_SPAN / 2, _PRIOR_SD, slope_doubt=_SLOPE_DOUBT)
        self._listed = len(self.levels) > 2 or isinstance(self.levels[0], str)
        ends = (0, len(self.levels) - 1) if self._listed else self.levels
        self._real = any(isinstance(end, float) for end in ends)
        self._easiest, self._hardest = map(float, ends)
        self._least, self._most = sorted(map(float, ends))

    def next(self) -> Any:
        """Return the level to play next. It stays the same until a result is recorded."""
        ideal = self._place_at(self._belief.strength_for(self.target))
        ideal = min(max(ideal, self._least), self._most)
        if self._real:
            return ideal
        place = self._mix(math.floor(ideal), math.ceil(ideal))
        return self.levels[place] if self._listed else place

    def record(self, level: Level, result: float) -> None:
        """Learn from the player's result (1, 0.5 or 0) at any level, suggested or not."""
        self._belief.record(self._strength_at(self._place_of(level)), result)
        self.matches += 1

    def chance(self, level: Level) -> float:
        """Return the player's expected score at a level."""
        return self._belief.chance(self._strength_at(self._place_of(level)))

    def rating(self) -> LevelRating:
        """Rate the player on the scale of the levels."""
        rating = self._belief.rating()
        low, high = sorted(map(self._place_at, (rating.low, rating.high)))
        return LevelRating(self._place_at(rating.elo), low, high)

    def _mix(self, lower: int, upper: int) -> int:
        """Pick each of two neighbours so often that the expected score meets the target."""
        at_lower, at_upper = (self._belief.chance(self._strength_at(at)) for at in (lower, upper))
        if at_lower == at_upper:
            return lower
        upper_share = (self.target - at_lower) / (at_upper - at_lower)
        # Steps of the golden ratio spread evenly, without the streaks of independent draws.
        return upper if (self._phase + self.matches * _GOLDEN_RATIO) % 1 < upper_share else lower

    def _place_of(self, level: Level) -> float:
        if self._listed:
            if level not in self.levels:
                raise InputError(f"There is no level {level!r}. The levels are {self.levels}.")
            return self.levels.index(level)
        if not (isinstance(level, numbers.Real) and self._least <= level <= self._most):
            first, last = self.levels
            raise InputError(f"A level is a number from {first} to {last}, not {level!r}.")
        return float(level)

    def _strength_at(self, place: float) -> float:
        return _SPAN * (place - self._easiest) / (self._hardest - self._easiest)

    def _place_at(self, strength: float) -> float:
        return self._easiest + strength / _SPAN * (self._hardest - self._easiest)

    def _state(self) -> Json:
        return {
            "levels": list(self.levels),
            "real": self._real,  # some JSON tools do not keep 1 and 1.0 apart
            "target": self.target,
            "matches": self.matches,
            "phase": self._phase,
            "belief": self._belief.to_json(),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        difficulty = cls(state["levels"], target=state["target"], seed=0)
        difficulty._real = bool(state["real"]) and not difficulty._listed
        difficulty.matches = int(state["matches"])
        difficulty._phase = float(state["phase"])
        difficulty._belief = Belief.from_json(state["belief"])
        return difficulty


def _checked(levels: Sequence[Level]) -> tuple[Level, ...]:
    if isinstance(levels, range) and levels and abs(levels.step) == 1:
        levels = (levels[0], levels[-1])
    if isinstance(levels, str | bytes) or not isinstance(levels, Sequence | np.ndarray):
        raise InputError(f"Give the levels as a list, from easy to hard, not {levels!r}.")
    if not 2 <= len(levels) <= MAX_LISTED_LEVELS:
        raise InputError(f"List 2 to {MAX_LISTED_LEVELS} levels, or give the two ends of a range.")
    plain = tuple(level.item() if isinstance(level, np.generic) else level for level in levels)
    named = all(isinstance(level, str) for level in plain)
    if not (named or all(isinstance(n, int | float) and abs(n) <= _LARGEST_LEVEL for n in plain)):
        raise InputError(f"The levels must be all names, or all numbers within ±1e15: {plain}.")
    if len(set(plain)) < len(plain):
        raise InputError(f"The levels must all differ: {plain}.")
    return plain
