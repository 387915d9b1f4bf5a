"""Play at a set strength: from −1, the worst move, through 0, any move, to 1, the best."""

import math
import numbers
from typing import Protocol

import numpy as np

from playsense.compiled import Floats, Stream, inlined, kernel, random_index
from playsense.decision import Decision
from playsense.errors import InputError

_SHARPNESS = 1.2


class Controller(Protocol):
    """Chooses the moves of one side for one round."""

    def choose(self, decision: Decision) -> int:
        """Return the index of the move to play."""


def check_strength(name: str, strength: float) -> float:
    if not (isinstance(strength, numbers.Real) and -1 <= strength <= 1):
        raise InputError(f"{name} must be a strength from -1 to 1, not {strength!r}.")
    return float(strength)


@inlined
def clip(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))


@kernel
def move_chances(quality: Floats, strength: float, chances: Floats) -> float:
    """Write the chance of each move at a strength, and return the quality to be expected.

    Qualities are measured in their own standard deviation. So mistakes are as likely in a decided
    position as in an open one, and the units of a game's scores do not matter.
    """
    mean = square = 0.0
    for value in quality:
        mean += value / len(quality)
    favourite = quality[0]
    for value in quality:
        square += (value - mean) ** 2 / len(quality)
        favourite = max(favourite, value) if strength > 0 else min(favourite, value)
    slope = _SHARPNESS * strength / (1.0 + 1e-9 - abs(strength)) / (math.sqrt(square) + 1e-12)
    total = expected = 0.0
    for index, value in enumerate(quality):
        chances[index] = math.exp(slope * (value - favourite))
        total += chances[index]
    for index, value in enumerate(quality):
        chances[index] /= total
        expected += chances[index] * value
    return expected


def choose_at(strength: float, stream: Stream, quality: Floats, winning: int) -> int:
    """Whatever its strength, it takes a win that is there. `winning` is −1 if there is none."""
    if winning >= 0:
        return winning
    chances = np.empty(len(quality))
    move_chances(quality, strength, chances)
    return random_index(stream, chances)


class FixedStrength:
    """Never adapts."""

    def __init__(self, strength: float, stream: Stream) -> None:
        self._strength, self._stream = strength, stream

    def choose(self, decision: Decision) -> int:
        winning = -1 if decision.winning is None else decision.winning
        return choose_at(self._strength, self._stream, decision.quality, winning)
