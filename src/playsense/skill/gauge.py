"""Weighs one match's signals into a reading, and knows how far a reading can be trusted."""

from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats
from playsense.skill.evidence import Evidence, Signals

_TAIL = 8  # degrees of freedom, so that one odd match cannot pin a rating
_LONGEST = 2.5  # times the usual number of decisions; more count for no more


@dataclass(frozen=True)
class Curve:
    """A line through points, which stays level beyond them."""

    xs: list[float]
    ys: list[float]

    @classmethod
    def through(cls, xs: Floats, ys: Floats) -> "Curve":
        return cls(rounded(xs), rounded(ys))

    def at(self, x: float | Floats) -> Floats:
        return np.asarray(np.interp(x, self.xs, self.ys))


@dataclass(frozen=True)
class Gauge:
    parts: dict[str, Curve]
    """What each signal, the opponent's strength and the result add to the reading."""
    usual: Curve
    """The usual reading at each Elo."""
    noise: Curve
    """Its standard deviation there, from match to match."""
    decisions: float
    """The usual number in a match. A match with fewer is noisier."""
    style: float
    """The standard deviation, in Elo, of the error that more matches do not remove."""

    def reading(self, evidence: Evidence) -> float | None:
        """Return None if the match lacks a signal, as one without a single free move does."""
        signals = evidence.signals | circumstances(evidence)
        if not (evidence.decisions and signals.keys() >= self.parts.keys()):
            return None
        return float(sum(part.at(signals[name]) for name, part in self.parts.items()))

    def log_likelihood(self, evidence: Evidence, elos: Floats) -> Floats:
        """Return how well a player who plays like each of `elos` explains the match."""
        reading = self.reading(evidence)
        if reading is None:
            return np.zeros_like(elos)
        noise = self.noise.at(elos) * brevity(self.decisions, evidence.decisions)
        miss = (reading - self.usual.at(elos)) / noise
        logs: Floats = -np.log(noise) - (_TAIL + 1) / 2 * np.log1p(miss**2 / (_TAIL - 2))
        return logs


def rounded(numbers: Floats) -> list[float]:
    """Every saved rating holds its scale, so a scale keeps only the digits that matter."""
    return [float(f"{number:.5g}") for number in numbers]


def circumstances(evidence: Evidence) -> Signals:
    return {"strength": evidence.strength or 0.0, "result": evidence.result}


def brevity(usual: float, decisions: int | Floats) -> Floats:
    """Return how many times noisier than usual a match of so many decisions is."""
    return np.asarray(np.sqrt(np.maximum(usual / np.asarray(decisions), 1 / _LONGEST)))
