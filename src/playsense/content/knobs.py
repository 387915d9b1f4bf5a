"""Levels that a game generates from numeric knobs.

A level is an item that lives for one call. The mean of its knobs is the designer's difficulty, and
each knob is a feature whose weight is how far it stands out from that mean.
"""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from playsense.compiled import Floats, brief, inlined, random_uniform
from playsense.content.offering import ideal, start_draws
from playsense.content.success import offset_of, position_of
from playsense.content.tables import State, Tables, compose
from playsense.errors import InputError

Setting: TypeAlias = Mapping[str, float]

MOST_KNOBS = 32
MOST_SETTINGS = 64  # in one offer
_STANDING_OUT = 3.0  # the weight of a knob that is a whole range harder than the others


class Knobs:
    """Each knob's easy and hard end. A knob with two whole ends takes whole numbers."""

    def __init__(self, ends: Mapping[str, Sequence[float]]) -> None:
        if not (isinstance(ends, Mapping) and 1 <= len(ends) <= MOST_KNOBS):
            raise InputError(f"Give 1 to {MOST_KNOBS} knobs, as in {{'speed': (1.0, 5.0)}}.")
        self.ends = {name: _checked_ends(name, pair) for name, pair in ends.items()}
        self.steps = np.array(
            [abs(b - a) if isinstance(a, int) else 0 for a, b in self.ends.values()], np.float64
        )

    def fractions(self, setting: Any) -> list[float]:
        """Return how far each knob is turned from easy to hard, or refuse the setting."""
        if not isinstance(setting, Mapping) or setting.keys() != self.ends.keys():
            raise InputError(f"A level gives a value for each of {list(self.ends)}: {setting!r}.")
        fractions = []
        for name, (easy, hard) in self.ends.items():
            value = setting[name]
            if not (isinstance(value, numbers.Real) and _between(value, easy, hard)):
                raise InputError(f"{name!r} is a number from {easy} to {hard}, not {value!r}.")
            fractions.append((float(value) - easy) / (hard - easy))
        return fractions

    def nearest(self, setting: Setting) -> dict[str, float]:
        """Return the level nearest to one of other knobs. A missing knob is at its easiest."""
        return {
            name: min(max(setting.get(name, ends[0]), min(ends)), max(ends))
            for name, ends in self.ends.items()
        }

    def carried(self, fractions: Sequence[float], old: Sequence[Sequence[Any]]) -> list[float]:
        """Restate a level that was made with other knobs, each given as its name and two ends.

        A knob that it did not have is taken to have been at its easy end.
        """
        if not all(abs(fraction) < 1e6 for fraction in fractions):
            raise InputError("a level's knobs are out of range.")
        carried = dict.fromkeys(self.ends, 0.0)
        for (name, easy, hard), fraction in zip(old, fractions, strict=True):
            if name in self.ends and self.ends[name] != (easy, hard):
                new_easy, new_hard = self.ends[name]
                fraction = (easy + fraction * (hard - easy) - new_easy) / (new_hard - new_easy)
            if name in self.ends:
                carried[name] = min(max(-10.0, float(fraction)), 10.0)
        return list(carried.values())

    def setting(self, fractions: Sequence[float]) -> dict[str, float]:
        setting = {}
        for (name, (easy, hard)), fraction in zip(self.ends.items(), fractions, strict=True):
            value = min(max(easy + fraction * (hard - easy), min(easy, hard)), max(easy, hard))
            setting[name] = round(value) if isinstance(easy, int) else value
        return setting


def _between(value: Any, one: float, other: float) -> bool:
    return bool(one <= value <= other or other <= value <= one)


def _checked_ends(name: str, pair: Sequence[float]) -> tuple[float, float]:
    if isinstance(pair, range) and pair:
        pair = (pair[0], pair[-1])
    sound = (
        isinstance(name, str)
        and isinstance(pair, list | tuple)
        and len(pair) == 2
        and all(isinstance(end, numbers.Real) and _between(end, -1e15, 1e15) for end in pair)
        and pair[0] != pair[1]
    )
    if not sound:
        raise InputError(
            f"A knob is a name and two different ends, easy and hard, not {name!r}: {pair!r}."
        )
    whole = all(isinstance(end, numbers.Integral) for end in pair)
    return (int(pair[0]), int(pair[1])) if whole else (float(pair[0]), float(pair[1]))


def with_own_levels(tables: Tables) -> Tables:
    """Copy the arrays that levels are written into, since the content's are shared."""
    return tables._replace(
        items=tables.items.copy(),
        links=tables.links.copy(),
        item_factors=tables.item_factors.copy(),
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
    """Make the first `count` candidates levels that meet the aim, each with its own mix."""
    spread = tables.offer[0].knob_spread
    state.candidates[0].item = 0
    for knob in range(len(steps)):
        fractions[0, knob] = 0.5
    set_levels(tables, fractions, 0, 1)
    position, slope = ideal(tables, state, target)
    start_draws(state, 1)
    for index in range(count):
        draws, item = state.stream[0], tables.items[index]
        low, high = -spread, 1.0 + spread
        for _ in range(16):
            middle, state.stream[0] = 0.5 * (low + high), draws
            _turn(state, fractions, steps, index, middle, spread)
            set_levels(tables, fractions, index, index + 1)
            offset, _noise = offset_of(tables, state, item)
            if offset + slope * (position - position_of(tables.scale[0], item)) > 0.0:
                low = middle
            else:
                high = middle
        state.candidates[index].item = index


@inlined
def _turn(
    state: State, fractions: Floats, steps: Floats, index: int, middle: float, spread: float
) -> None:
    """Set a level's knobs at random around `middle`."""
    for knob in range(len(steps)):
        fraction = middle + spread * (2.0 * random_uniform(state.stream) - 1.0)
        fraction = 0.0 if fraction < 1e-4 else 1.0 if fraction > 1.0 - 1e-4 else fraction
        if steps[knob] > 0.0:
            fraction = math.floor(fraction * steps[knob] + 0.5) / steps[knob]
        fractions[index, knob] = fraction
