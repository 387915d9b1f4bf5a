"""The knobs of a game's generated levels, checked and numbered."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from playsense.compiled import Records
from playsense.content.model.levels import MOST_KNOBS, fraction_of, value_at
from playsense.content.model.tables import KNOB, LARGEST
from playsense.errors import InputError

Setting: TypeAlias = Mapping[str, float]


class Knobs:
    """Each knob's easy and hard end. A knob with two whole ends takes whole numbers."""

    def __init__(self, ends: Mapping[str, Sequence[float]]) -> None:
        if not (isinstance(ends, Mapping) and 1 <= len(ends) <= MOST_KNOBS):
            raise InputError(f"Give 1 to {MOST_KNOBS} knobs, as in {{'speed': (1.0, 5.0)}}.")
        self.ends = {name: _checked_ends(name, pair) for name, pair in ends.items()}
        self.records = knob_records(self.ends.values())

    def fractions(self, setting: Any) -> list[float]:
        """Return how far each knob is turned from easy to hard, or refuse the setting."""
        if not isinstance(setting, Mapping) or setting.keys() != self.ends.keys():
            raise InputError(
                f"A level gives a value for each of {list(self.ends)}: {setting!r:.1000}."
            )
        fractions = []
        for name, (easy, hard) in self.ends.items():
            value = setting[name]
            if not (isinstance(value, numbers.Real) and _between(value, easy, hard)):
                raise InputError(f"{name!r} is a number from {easy} to {hard}, not {value!r}.")
            fractions.append(fraction_of(float(value), easy, hard))
        return fractions

    def nearest(self, setting: Setting) -> dict[str, float]:
        """Return the level nearest to one of other knobs. A missing knob is at its easiest."""
        return {
            name: min(max(setting.get(name, ends[0]), min(ends)), max(ends))
            for name, ends in self.ends.items()
        }

    def setting(self, fractions: Sequence[float]) -> dict[str, float]:
        return {
            name: value_at(fraction, easy, hard, isinstance(easy, int))
            for (name, (easy, hard)), fraction in zip(self.ends.items(), fractions, strict=True)
        }


def knob_records(ends: Iterable[Sequence[float]]) -> Records:
    return np.array([(easy, hard, isinstance(easy, int)) for easy, hard in ends], KNOB)


def _between(value: Any, one: float, other: float) -> bool:
    return bool(one <= value <= other or other <= value <= one)


def _checked_ends(name: str, pair: Sequence[float]) -> tuple[float, float]:
    if isinstance(pair, range) and pair:
        pair = (pair[0], pair[-1])
    sound = (
        isinstance(name, str)
        and isinstance(pair, list | tuple)
        and len(pair) == 2
        and all(isinstance(end, numbers.Real) and _between(end, -LARGEST, LARGEST) for end in pair)
        and pair[0] != pair[1]
    )
    if not sound:
        raise InputError(
            f"A knob is a name and two different ends, easy and hard, not {name!r}: {pair!r}."
        )
    whole = all(isinstance(end, numbers.Integral) for end in pair)
    return (int(pair[0]), int(pair[1])) if whole else (float(pair[0]), float(pair[1]))
