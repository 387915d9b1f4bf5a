"""One game's rating scale: its bots, its gauges, and how well they did on players left out."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass
from typing import Self

import numpy as np

from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.skill.gauge import Gauge
from playsense.skill.rating import win_chance

MEDIUM_ELO = 1500.0
LEVEL_NAMES = ("random", "novice", "easy", "medium", "hard", "strongest")


@dataclass(frozen=True)
class Accuracy:
    """How ratings from so many matches compared with the truth, for players left out of the fit."""

    kind: str
    matches: int
    ratings: int
    spearman: float
    rmse: float
    coverage: float
    """Of the 90% intervals."""


@dataclass(frozen=True)
class Calibration(Saveable):
    FORMAT = "calibration"

    game: str
    """The fingerprint of the rules that it holds for."""
    bots: dict[str, float]
    """The Elo of each player of the ladder."""
    gauges: dict[str, Gauge]
    """By the kind of evidence that each reads."""
    strengths: list[float]
    elos: list[float]
    """The Elo of the player whom the even opponent matches at each of `strengths`."""
    counts_results: bool
    """False where the signals already hold the score, and so the result."""
    accuracy: tuple[Accuracy, ...] = ()

    @property
    def version(self) -> str:
        """Changes whenever the scale does."""
        return hashlib.sha256(json.dumps(self._state(), sort_keys=True).encode()).hexdigest()[:12]

    def elo_at(self, strength: float) -> float:
        return float(np.interp(strength, self.strengths, self.elos))

    def strength_at(self, elo: float) -> float:
        return float(np.interp(elo, self.elos, self.strengths))

    def elo_of(self, bot: str) -> float:
        for name, elo in self.bots.items():
            if name.casefold() == bot.strip().casefold():
                return elo
        raise InputError(f"The ladder has no bot {bot!r}. Choose {', '.join(self.bots)}.")

    def in_words(self, elo: float) -> str:
        """Compare a rating with the nearest of the named levels."""
        named = [name for name in LEVEL_NAMES if name in self.bots]
        nearest = min(named or self.bots, key=lambda name: abs(self.bots[name] - elo))
        label = f"the {nearest.title()} bot" if named else nearest
        tenths = round(10 * float(win_chance(elo - self.bots[nearest])))
        often = {0: "hardly ever", 1: "about 1 time in 10", 10: "nearly every time"}
        return f"would beat {label} {often.get(tenths, f'about {tenths} times in 10')}"

    def _state(self) -> Json:
        return dataclasses.asdict(self) | {"accuracy": [vars(row) for row in self.accuracy]}

    @classmethod
    def _restore(cls, state: Json) -> Self:
        gauges = {kind: Gauge(**gauge) for kind, gauge in state["gauges"].items()}
        curves: list[tuple[list[float], ...]] = [(state["strengths"], state["elos"])]
        curves += [(gauge.elos, gauge.readings, gauge.noises) for gauge in gauges.values()]
        numbers = [*state["bots"].values(), *(np.ravel(curve) for curve in curves)]
        for gauge in gauges.values():
            numbers += [*gauge.weights.values(), gauge.style, gauge.decisions]
        if not (state["bots"] and np.isfinite(np.hstack(numbers)).all()):
            raise InputError("it lacks a ladder, or holds something that is not a number.")
        fields = {name: state[name] for name in ("game", "bots", "strengths", "elos")}
        accuracy = tuple(Accuracy(**row) for row in state["accuracy"])
        counts_results = bool(state["counts_results"])
        return cls(**fields, gauges=gauges, counts_results=counts_results, accuracy=accuracy)
