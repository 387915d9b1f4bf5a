"""Picks the next difficulty level for a game that can only report results."""

import copy
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from playsense.errors import InputError, check_days, check_seed, check_target
from playsense.saving import Json, Saveable
from playsense.skill import ability, ability_saving
from playsense.skill.levels import Level, Levels, Spacing, interpolate, placed
from playsense.skill.next_level import even_draw, next_fraction
from playsense.skill.rating import INTERVAL, check_result

_PARAMETERS = ability.AbilityParameters()
_UNSHARED_SD = 0.35  # of an ability that is carried to levels which share none with the old


@dataclass(frozen=True)
class LevelRating:
    """The level that the player would beat half the time, and its 90% interval.

    Listed levels count from 0, so 1.5 lies between the second and the third. A player for whom
    every level is too easy or too hard is rated beyond the ends, with an interval that starts at
    the last level and is at least as long as the whole range.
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
    MIGRATIONS = (ability_saving.difficulty_from_grid,)

    def __init__(
        self, levels: Sequence[Level], *, target: float = 0.5, seed: int | None = None
    ) -> None:
        self._levels = Levels(levels)
        self.target = check_target(target)
        self.matches = 0
        self._phase = float(np.random.default_rng(check_seed(seed)).random())
        self._spacing = Spacing()
        self._bias = 0.0
        self._ability = ability.new_components()
        ability.start(self._ability, _PARAMETERS, _PARAMETERS.first_mean, _PARAMETERS.first_sd)

    @property
    def levels(self) -> tuple[Level, ...]:
        """The listed levels, or the two ends of the range."""
        return self._levels.given

    def next(self) -> Any:
        """Return the level to play next. It stays the same until a result is recorded."""
        aim = ability.aim(_PARAMETERS, self.target, self._bias)
        draw = even_draw(self._phase, self.matches)
        fraction = next_fraction(self._ability, self._spacing, self._levels.steps, aim, draw)
        return self._levels.level_at(fraction)

    def record(self, level: Level, result: float) -> None:
        """Learn from the player's result, from 0 to 1, at any level, suggested or not."""
        position, result = self._position_of(level), check_result(result)
        self._bias = ability.learn(self._ability, _PARAMETERS, self._bias, position, result)
        self.matches += 1

    def away(self, days: float) -> None:
        """Allow for the time since the player last played, which may have left them rusty."""
        days = check_days(days)
        if self.matches:
            ability.rust(self._ability, _PARAMETERS, days)

    def chance(self, level: Level) -> float:
        """Return the player's expected result at a level."""
        return self._chance_at(self._position_of(level))

    def rating(self) -> LevelRating:
        """Rate the player on the scale of the levels."""
        mean = ability.mean_ability(self._ability)
        high, low = (ability.position_for(self._ability, tail, 0.0) for tail in INTERVAL)
        # Results cannot tell how far past the last level a player is.
        if low > 1:
            low, high = 1.0, max(high, 2.0)
        elif high < 0:
            low, high = min(low, -1.0), 0.0
        places = [self._place_at(position) for position in (mean, low, high)]
        return LevelRating(places[0], min(places), max(places))

    def out_of_reach(self) -> Literal["too strong", "too weak"] | None:
        """Say whether the player is clearly too strong, or too weak, for every level."""
        edge = math.log(self.target / (1 - self.target))
        if ability.chance_above(self._ability, 1.0, edge)[0] > 0.9:
            return "too strong"
        return "too weak" if ability.chance_above(self._ability, 0.0, edge)[0] < 0.1 else None

    def with_levels(self, levels: Sequence[Level]) -> Self:
        """Return this player's difficulty on other levels, and leave this one as it is.

        The levels that both have keep their chances. If they share none, the player keeps their
        share of the way from easiest to hardest, with a wide interval.
        """
        moved = type(self)(levels, target=self.target, seed=0)
        moved.matches, moved._phase = self.matches, self._phase
        if self.matches and not moved._take_over(self):
            mean = min(max(ability.mean_ability(self._ability), 0.0), 1.0)
            ability.start(moved._ability, _PARAMETERS, mean, _UNSHARED_SD)
        return moved

    def _take_over(self, old: Self) -> bool:
        """Take an ability over through the shared levels, if there are any."""
        spacing = placed(self._levels, old._levels, old._spacing)
        if spacing is None:
            return False
        origin, length = spacing.positions[0], spacing.positions[-1] - spacing.positions[0]
        if not all(
            ability_saving.LEAST_SLOPE <= component.slope * length <= ability_saving.MOST_SLOPE
            for component in old._ability
        ):
            return False
        self._ability, self._bias = copy.deepcopy(old._ability), old._bias
        ability.rescale(self._ability, origin, length)
        positions = [(position - origin) / length for position in spacing.positions]
        self._spacing = Spacing(spacing.fractions, positions)
        shared = old._levels.shared_with(self._levels)
        if len(shared) == 1:
            # One level fixes where the scales meet, but not how their steps compare.
            anchor = interpolate(shared[0][1], *self._spacing)
            for component in self._ability:
                component.variance += (0.5 * (component.mean - anchor)) ** 2
        return True

    def _position_of(self, level: Level) -> float:
        return interpolate(self._levels.fraction_of(level), *self._spacing)

    def _place_at(self, position: float) -> float:
        fractions, positions = self._spacing
        return self._levels.place_at(interpolate(position, positions, fractions))

    def _chance_at(self, position: float) -> float:
        expected, _ = ability.expected_result(self._ability, position, 0.0, 1.0)
        return ability.with_flukes(_PARAMETERS, expected)

    def _state(self) -> Json:
        return {
            "levels": list(self.levels),
            "real": self._levels.real,  # some JSON tools do not keep 1 and 1.0 apart
            "spacing": [list(points) for points in self._spacing],
            "target": self.target,
            "matches": self.matches,
            "phase": self._phase,
            "bias": self._bias,
            "ability": ability_saving.components_to_json(self._ability),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        difficulty = cls(state["levels"], target=state["target"], seed=0)
        difficulty._levels = Levels(state["levels"], real=bool(state["real"]))
        difficulty.matches = int(state["matches"])
        difficulty._phase, difficulty._bias = float(state["phase"]), float(state["bias"])
        difficulty._ability = ability_saving.components_from_json(state["ability"])
        fractions, positions = ([float(at) for at in points] for points in state["spacing"])
        difficulty._spacing = Spacing(fractions, positions)
        if not (len(fractions) == len(positions) and all(map(_rises, difficulty._spacing))):
            raise InputError("its levels' spacing does not rise from 0 to 1.")
        in_range = 0 <= difficulty._phase <= 1 and abs(difficulty._bias) <= 1
        if not (in_range and 0 <= difficulty.matches < 1e15):
            raise InputError("a number in it is out of range.")
        return difficulty


def _rises(points: Sequence[float]) -> bool:
    return (points[0], points[-1]) == (0, 1) and all(a < b for a, b in itertools.pairwise(points))
