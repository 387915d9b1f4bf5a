"""How hard a designer wants the opponent to be."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from playsense.errors import InputError, check_target
from playsense.opponents.strength import check_strength, clip


class FlatChallenge(NamedTuple):
    """A `Challenge` for compiled code."""

    target: float
    floor: float
    ceiling: float
    strength: float
    """NaN unless the opponent is frozen."""


def adapts(challenge: FlatChallenge) -> bool:
    return math.isnan(challenge.strength)


def limits(challenge: FlatChallenge, strongest: float) -> tuple[float, float]:
    if not adapts(challenge):
        return challenge.strength, challenge.strength
    return challenge.floor, challenge.ceiling if challenge.ceiling < 1 else strongest


def allowed(strength: float, challenge: FlatChallenge, strongest: float) -> float:
    """Return the nearest strength within the limits."""
    least, most = limits(challenge, strongest)
    return clip(strength, least, most)


@dataclass(frozen=True, kw_only=True)
class Challenge:
    target: float = 0.5
    """The player's score in the long run."""
    floor: float = -1.0
    ceiling: float = 1.0
    strength: float | None = None
    """Set, it freezes the opponent at that strength."""

    def __post_init__(self) -> None:
        check_target(self.target)
        if check_strength("floor", self.floor) > check_strength("ceiling", self.ceiling):
            raise InputError(f"The floor, {self.floor}, is above the ceiling, {self.ceiling}.")
        if self.strength is not None:
            check_strength("strength", self.strength)
        for name, value in vars(self).items():  # NumPy's numbers would not save
            object.__setattr__(self, name, None if value is None else float(value))

    def limits(self, strongest: float) -> tuple[float, float]:
        """Return the least and greatest strength to play at.

        `strongest` is above 1 for an opponent that can search longer than it usually does.
        """
        return limits(self.flat, strongest)

    @property
    def flat(self) -> FlatChallenge:
        strength = math.nan if self.strength is None else self.strength
        return FlatChallenge(self.target, self.floor, self.ceiling, strength)
