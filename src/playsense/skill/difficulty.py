"""Picks the next difficulty level for a game that can only report results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from playsense.errors import check_seed, check_target
from playsense.saving import Json, Saveable
from playsense.skill.belief import Belief
from playsense.skill.grid import STEP, normalised
from playsense.skill.levels import MAX_LISTED_LEVELS, Level, Levels, carried
from playsense.skill.rating import INTERVAL_SDS

__all__ = ["MAX_LISTED_LEVELS", "Difficulty", "Level", "LevelRating"]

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
        self._levels = Levels(levels)
        self.levels = self._levels.given
        self.target = check_target(target)
        self.matches = 0
        self._phase = float(np.random.default_rng(check_seed(seed)).random())
        self._belief = Belief(_SPAN / 2, _PRIOR_SD, slope_doubt=_SLOPE_DOUBT)

    def next(self) -> Any:
        """Return the level to play next. It stays the same until a result is recorded."""
        ideal = min(max(self._belief.strength_for(self.target) / _SPAN, 0.0), 1.0)
        if steps := self._levels.steps:
            ideal = self._mix(math.floor(ideal * steps) / steps, math.ceil(ideal * steps) / steps)
        return self._levels.level_at(ideal)

    def record(self, level: Level, result: float) -> None:
        """Learn from the player's result (1, 0.5 or 0) at any level, suggested or not."""
        self._belief.record(_SPAN * self._levels.position_of(level), result)
        self.matches += 1

    def chance(self, level: Level) -> float:
        """Return the player's expected score at a level."""
        return self._belief.chance(_SPAN * self._levels.position_of(level))

    def rating(self) -> LevelRating:
        """Rate the player on the scale of the levels."""
        rating = self._belief.rating()
        level, *ends = (
            self._levels.place_at(elo / _SPAN) for elo in (rating.elo, rating.low, rating.high)
        )
        return LevelRating(level, min(ends), max(ends))

    def out_of_range(self) -> Literal["above", "below"] | None:
        """Say whether the player is clearly too strong, or too weak, for every level."""
        rating = self._belief.rating()
        if rating.low > _SPAN and self._belief.chance(_SPAN) > self.target:
            return "above"
        return "below" if rating.high < 0 and self._belief.chance(0) < self.target else None

    def with_levels(self, levels: Sequence[Level]) -> Self:
        """Return this player's difficulty on other levels, and leave this one as it is.

        The rating is carried over through the levels that both have. If they share none, the
        player keeps their share of the way from easiest to hardest, with a wide interval.
        """
        moved = type(self)(levels, target=self.target, seed=0)
        moved.matches, moved._phase = self.matches, self._phase
        if moved._levels.given == self.levels:
            moved._belief = Belief.from_json(self._belief.to_json())
        elif self.matches:
            rating = self._belief.rating()
            (mean, sd), (low, _), (high, _) = (
                carried(elo / _SPAN, self._levels, moved._levels)
                for elo in (rating.elo, rating.low, rating.high)
            )
            sd = max(math.hypot(sd, (high - low) / (2 * INTERVAL_SDS)), 0.01)
            mean = min(max(mean, -0.4), 1.4)
            moved._belief = Belief(_SPAN * mean, _SPAN * sd, slope_doubt=_SLOPE_DOUBT)
            if len(self._levels.shared_with(moved._levels)) > 1:
                moved._belief = self._belief_on(moved._levels, moved._belief)
        return moved

    def _belief_on(self, levels: Levels, belief: Belief) -> Belief:
        """Give `belief` the shape of this one, as it looks on other levels."""
        old = self._belief
        edges = np.append(belief._grid, belief._grid[-1] + STEP) - STEP / 2
        old_edges = [_SPAN * carried(edge / _SPAN, levels, self._levels)[0] for edge in edges]
        below = old._weights.cumsum(axis=1, dtype=np.float64)
        rows = [np.diff(np.interp(old_edges, old._grid + STEP / 2, row)) for row in below]
        belief._weights = normalised(np.array(rows) + 1e-7 * belief._weights)
        return belief

    def _mix(self, lower: float, upper: float) -> float:
        """Pick each of two neighbours so often that the expected score meets the target."""
        at_lower, at_upper = (self._belief.chance(_SPAN * at) for at in (lower, upper))
        if at_lower == at_upper:
            return lower
        upper_share = (self.target - at_lower) / (at_upper - at_lower)
        # Steps of the golden ratio spread evenly, without the streaks of independent draws.
        return upper if (self._phase + self.matches * _GOLDEN_RATIO) % 1 < upper_share else lower

    def _state(self) -> Json:
        return {
            "levels": list(self.levels),
            "real": self._levels.real,  # some JSON tools do not keep 1 and 1.0 apart
            "target": self.target,
            "matches": self.matches,
            "phase": self._phase,
            "belief": self._belief.to_json(),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        difficulty = cls(state["levels"], target=state["target"], seed=0)
        difficulty._levels = Levels(state["levels"], real=bool(state["real"]))
        difficulty.matches = int(state["matches"])
        difficulty._phase = float(state["phase"])
        difficulty._belief = Belief.from_json(state["belief"])
        return difficulty
