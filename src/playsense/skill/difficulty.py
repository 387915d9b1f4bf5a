"""Picks the next difficulty level for a game that can only report results."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from playsense.errors import InputError, check_days, check_seed, check_target
from playsense.saving import Json, Saveable
from playsense.skill import ability, ability_saving, carrying, next_level
from playsense.skill.levels import Level, Levels
from playsense.skill.next_level import Spacing
from playsense.skill.rating import check_result

_PARAMETERS = ability.AbilityParameters()
_BEYOND: dict[int, Literal["too strong", "too weak"]] = {1: "too strong", -1: "too weak"}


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
        (bits,) = np.random.SeedSequence(check_seed(seed)).generate_state(1, np.uint64)
        self._phase = next_level.phase_of(int(bits) >> 11)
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
        draw = next_level.even_draw(self._phase, self.matches)
        place = next_level.next_place(self._ability, self._spacing, self._levels.ends, aim, draw)
        return self._levels.level_at(place)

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
        return next_level.chance_at(self._ability, _PARAMETERS, self._position_of(level))

    def rating(self) -> LevelRating:
        """Rate the player on the scale of the levels."""
        return LevelRating(
            *next_level.rated_places(self._ability, self._spacing, self._levels.ends)
        )

    def out_of_reach(self) -> Literal["too strong", "too weak"] | None:
        """Say whether the player is clearly too strong, or too weak, for every level."""
        return _BEYOND.get(next_level.beyond_levels(self._ability, self.target))

    def with_levels(self, levels: Sequence[Level]) -> Self:
        """Return this player's difficulty on other levels, and leave this one as it is.

        The levels that both have keep their chances. If they share none, the player keeps their
        share of the way from easiest to hardest, with a wide interval.
        """
        moved = type(self)(levels, target=self.target, seed=0)
        moved.matches, moved._phase = self.matches, self._phase
        if self.matches and not moved._take_over(self):
            carrying.start_like(moved._ability, _PARAMETERS, self._ability)
        return moved

    def _take_over(self, old: Self) -> bool:
        """Take an ability over through the shared levels, if there are any."""
        levels, shared = self._levels, old._levels.shared_with(self._levels)
        if not len(shared.olds):
            return False
        spacing = carrying.placed(
            shared, old._spacing, old._levels.ends, levels.ends, levels.listed
        )
        components = copy.deepcopy(old._ability)
        if not carrying.carry(components, shared, spacing):
            return False
        self._ability, self._bias = components, old._bias
        self._spacing = Spacing(*([float(at) for at in points] for points in spacing))
        return True

    def _position_of(self, level: Level) -> float:
        return next_level.position_at(self._spacing, self._levels.fraction_of(level))

    def _state(self) -> Json:
        return {
            "levels": list(self.levels),
            "real": self._levels.ends.real,  # some JSON tools do not keep 1 and 1.0 apart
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
        if not next_level.is_spacing(difficulty._spacing):
            raise InputError("its levels' spacing does not rise from 0 to 1.")
        in_range = 0 <= difficulty._phase <= 1 and abs(difficulty._bias) <= 1
        if not (in_range and 0 <= difficulty.matches < 1e15):
            raise InputError("a number in it is out of range.")
        return difficulty
