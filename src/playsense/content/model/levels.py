"""Levels that a game generates from numeric knobs.

A level is an item that lives for one call. The mean of its knobs is the designer's difficulty, and
each knob is a feature whose weight is how far it stands out from that mean.
"""

import math

from playsense.compiled import Floats, Ints, Records, Stream, brief, inlined, random_uniform
from playsense.content.model.offering import first_draw, ideal
from playsense.content.model.success import offset_of, position_of
from playsense.content.model.tables import NOTHING, State, Tables, compose

MOST_KNOBS = 32
MOST_SETTINGS = 64  # in one offer
_STANDING_OUT = 3.0  # the weight of a knob that is a whole range harder than the others
_FARTHEST = 10.0  # as a fraction, for a level from before a knob's ends were moved


@inlined
def fraction_of(value: float, easy: float, hard: float) -> float:
    """Return how far a knob is turned from easy to hard."""
    return (value - easy) / (hard - easy)


@inlined
def value_at(fraction: float, easy: float, hard: float, whole: bool) -> float:
    value = min(max(easy + fraction * (hard - easy), min(easy, hard)), max(easy, hard))
    return math.floor(value + 0.5) if whole else value


@brief
def carry(levels: Floats, old: Records, knobs: Records, sources: Ints, fractions: Floats) -> None:
    """Restate a run of levels that were made with `old` knobs, as a run of `fractions`.

    `sources` is each knob's place among the old ones. With NOTHING it was at its easy end.
    """
    for at in range(len(fractions)):
        source, now, fraction = sources[at % len(knobs)], knobs[at % len(knobs)], 0.0
        if source != NOTHING:
            fraction, was = levels[at // len(knobs) * len(old) + source], old[source]
            if was.easy != now.easy or was.hard != now.hard:
                value = was.easy + fraction * (was.hard - was.easy)
                fraction = fraction_of(value, now.easy, now.hard)
        fractions[at] = min(max(fraction, -_FARTHEST), _FARTHEST)


def with_own_levels(tables: Tables) -> Tables:
    """Copy the arrays that levels are written into, since the content's are shared."""
    return Tables(
        tables.scale,
        tables.ability,
        tables.offer,
        tables.kinds,
        tables.features,
        tables.links.copy(),
        tables.items.copy(),
        tables.feature_factors,
        tables.item_factors.copy(),
        tables.factors,
        tables.readout,
    )


@brief
def set_levels(tables: Tables, fractions: Floats, first: int, end: int) -> None:
    """Make these items the levels that the same rows of `fractions` describe."""
    knobs = fractions.shape[1]
    for index in range(first, end):
        item, mean = tables.items[index], 0.0
        for knob in range(knobs):
            mean += fractions[index, knob] / knobs
        item.difficulty = mean - 0.5
        for knob in range(knobs):
            weight = _STANDING_OUT * (fractions[index, knob] - mean)
            tables.links[item.start + 1 + knob].weight = weight
        compose(tables, index)


@brief
def generate(
    tables: Tables, state: State, fractions: Floats, steps: Floats, count: int, target: float
) -> None:
    """Make the first `count` items levels that meet the aim, each with its own mix."""
    parameters, player = tables.offer[0], state.player[0]
    spread = parameters.knob_spread
    for knob in range(len(steps)):
        fractions[0, knob] = 0.5
    set_levels(tables, fractions, 0, 1)
    _, noise = offset_of(tables, state, tables.items[0])
    position, slope = ideal(state.components, parameters, player.bias, target, noise)
    state.stream[0] = first_draw(player, 1)
    for index in range(count):
        draws, item = state.stream[0], tables.items[index]
        low, high = -spread, 1.0 + spread
        for _ in range(16):
            middle, state.stream[0] = 0.5 * (low + high), draws
            _turn(state.stream, fractions, steps, index, middle, spread)
            set_levels(tables, fractions, index, index + 1)
            offset, noise = offset_of(tables, state, item)
            if offset + slope * (position - position_of(tables.scale[0], item)) > 0.0:
                low = middle
            else:
                high = middle


@inlined
def _turn(
    stream: Stream, fractions: Floats, steps: Floats, index: int, middle: float, spread: float
) -> None:
    """Set a level's knobs at random around `middle`."""
    for knob in range(len(steps)):
        fraction = middle + spread * (2.0 * random_uniform(stream) - 1.0)
        fraction = 0.0 if fraction < 1e-4 else 1.0 if fraction > 1.0 - 1e-4 else fraction
        if steps[knob] > 0.0:
            fraction = math.floor(fraction * steps[knob] + 0.5) / steps[knob]
        fractions[index, knob] = fraction
