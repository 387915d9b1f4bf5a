"""Which level comes next. Like the filter in ability.py, this runs plain or compiled."""

import math

from playsense.skill.ability import Components, expected_result, position_for
from playsense.skill.levels import Spacing, interpolate

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


def even_draw(phase: float, turn: float) -> float:
    """Return a number from 0 to 1 for each turn, without the streaks of independent draws."""
    return (phase + turn * _GOLDEN_RATIO) % 1.0


def next_fraction(
    components: Components, spacing: Spacing, steps: float, aim: float, draw: float
) -> float:
    """Return the level whose expected result is `aim`, as a fraction of the way to the hardest.

    With whole `steps`, each of two neighbours comes up so often that they meet the aim together.
    """
    fractions, positions = spacing.fractions, spacing.positions
    ideal = interpolate(position_for(components, aim, 1.0), positions, fractions)
    ideal = min(max(ideal, 0.0), 1.0)
    if steps == 0.0:
        return ideal
    lower, upper = math.floor(ideal * steps) / steps, math.ceil(ideal * steps) / steps
    at_lower, _ = expected_result(components, interpolate(lower, fractions, positions), 0.0, 1.0)
    at_upper, _ = expected_result(components, interpolate(upper, fractions, positions), 0.0, 1.0)
    return upper if draw * (at_lower - at_upper) < at_lower - aim else lower
