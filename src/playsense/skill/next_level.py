"""Which level comes next, and where the player stands among the levels.

Like the filter in ability.py, this runs plain or compiled. A level's *place* is its index in a
list, or its own number in a range. Its *fraction* runs from 0 at the easiest level to 1 at the
hardest. Its *position* is where it lies on the scale of the player's ability.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from playsense.skill.ability import (
    AbilityParameters,
    Components,
    chance_above,
    expected_result,
    mean_ability,
    position_for,
    with_flukes,
)
from playsense.skill.rating import INTERVAL

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class Ends(NamedTuple):
    """The places of the easiest and the hardest level."""

    easiest: float
    hardest: float
    real: bool
    """Whether every number between them is a level, and not only the whole ones."""


class Spacing(NamedTuple):
    """Where the levels lie on the ability scale: straight lines through these points.

    Levels start evenly spaced. One that is put between two others later leaves them where they are.
    """

    fractions: Any = (0.0, 1.0)
    positions: Any = (0.0, 1.0)
    """These are sequences of floats in Python, and arrays in compiled code."""


def steps_of(ends: Ends) -> float:
    """Count the steps from the easiest level to the hardest. Real levels have 0."""
    return 0.0 if ends.real else abs(ends.hardest - ends.easiest)


def fraction_at(ends: Ends, place: float) -> float:
    return (place - ends.easiest) / (ends.hardest - ends.easiest)


def place_at(ends: Ends, fraction: float) -> float:
    return ends.easiest + fraction * (ends.hardest - ends.easiest)


def nearest_place(ends: Ends, fraction: float) -> float:
    least, most = min(ends.easiest, ends.hardest), max(ends.easiest, ends.hardest)
    place = min(max(place_at(ends, fraction), least), most)
    return place if ends.real else float(round(place))


def interpolate(value: float, inputs: Sequence[float], outputs: Sequence[float]) -> float:
    """Follow straight lines through rising points, and go on past the ends."""
    low, high = 0, len(inputs) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if inputs[middle] <= value:
            low = middle
        else:
            high = middle
    share = (value - inputs[low]) / (inputs[high] - inputs[low])
    return outputs[low] + share * (outputs[high] - outputs[low])


def position_at(spacing: Spacing, fraction: float) -> float:
    return interpolate(fraction, spacing.fractions, spacing.positions)


def phase_of(bits: int) -> float:
    """Turn a seed's first 53 random bits into the phase of `even_draw`."""
    return bits * 2.0**-53


def even_draw(phase: float, turn: float) -> float:
    """Return a number from 0 to 1 for each turn, without the streaks of independent draws."""
    return (phase + turn * _GOLDEN_RATIO) % 1.0


def next_place(
    components: Components, spacing: Spacing, ends: Ends, aim: float, draw: float
) -> float:
    """Return the level whose expected result is `aim`.

    With whole steps, each of two neighbours comes up so often that they meet the aim together.
    """
    ideal = interpolate(position_for(components, aim, 1.0), spacing.positions, spacing.fractions)
    ideal, steps = min(max(ideal, 0.0), 1.0), steps_of(ends)
    if steps > 0.0:
        lower, upper = math.floor(ideal * steps) / steps, math.ceil(ideal * steps) / steps
        at_lower, _ = expected_result(components, position_at(spacing, lower), 0.0, 1.0)
        at_upper, _ = expected_result(components, position_at(spacing, upper), 0.0, 1.0)
        ideal = upper if draw * (at_lower - at_upper) < at_lower - aim else lower
    return nearest_place(ends, ideal)


def chance_at(components: Components, parameters: AbilityParameters, position: float) -> float:
    return with_flukes(parameters, expected_result(components, position, 0.0, 1.0)[0])


def rated_places(
    components: Components, spacing: Spacing, ends: Ends
) -> tuple[float, float, float]:
    """Return the level that the player would beat half the time, and its interval's two ends."""
    high = position_for(components, INTERVAL[0], 0.0)
    low = position_for(components, INTERVAL[1], 0.0)
    # Results cannot tell how far past the last level a player is.
    if low > 1:
        low, high = 1.0, max(high, 2.0)
    elif high < 0:
        low, high = min(low, -1.0), 0.0
    mean = _place_of(spacing, ends, mean_ability(components))
    low, high = _place_of(spacing, ends, low), _place_of(spacing, ends, high)
    return mean, min(mean, low, high), max(mean, low, high)


def _place_of(spacing: Spacing, ends: Ends, position: float) -> float:
    return place_at(ends, interpolate(position, spacing.positions, spacing.fractions))


def beyond_levels(components: Components, target: float) -> int:
    """Return 1 for a player who is clearly too strong for every level, −1 if too weak, or 0."""
    edge = math.log(target / (1 - target))
    if chance_above(components, 1.0, edge)[0] > 0.9:
        return 1
    return -1 if chance_above(components, 0.0, edge)[0] < 0.1 else 0


def is_spacing(spacing: Spacing) -> bool:
    """Check a saved one: both lists must rise from 0 to 1."""
    fractions, positions = spacing
    sound = len(fractions) == len(positions) > 1
    sound = sound and fractions[0] == positions[0] == 0 and fractions[-1] == positions[-1] == 1
    for place in range(1, len(fractions) * sound):
        sound &= fractions[place - 1] < fractions[place] and positions[place - 1] < positions[place]
    return sound
