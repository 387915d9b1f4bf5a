"""The measurement model of a rating: from one match's signals to a likelihood of each Elo.

The signals are summed into one *reading* by an additive model (Hastie and Tibshirani, 1986), and
the reading has Student's t noise around what is usual for the player's Elo.
"""

import functools
import logging
import math
from dataclasses import dataclass, field

import numpy as np

from playsense.compiled import Floats
from playsense.skill.evidence import Evidence, Signals

PART_REACH = 3.5  # a signal's part spans so many standard deviations either side of its mean
NO_ATTEMPT = "no_attempt"  # a signal that a match has only if the player never tried to score

_TAIL = 8  # degrees of freedom, so that one odd match cannot pin a rating
_LONGEST = 2.5  # times the usual number of decisions; more count for no more
_MOST_NOVELTY = 4.0  # a scale has seen too few matches beyond this to know its error there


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
class SignalModel:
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
    stand_ins: dict[str, list[float]]
    """For a missing signal: its part's intercept and slope on the usual reading, and its sd."""
    correlations: list[list[float]] = field(default_factory=list)
    """Of the signals in the matches that it was fitted on, in the order of their names."""
    novelty_error: float = 0.0
    """The further style error, in Elo, of a match whose `novelty` is 1."""

    @property
    def signals(self) -> set[str]:
        """The names of those that it reads."""
        return set(self.stand_ins)

    def novelty(self, signals: Signals) -> float:
        """Say how unlike the matches of the fit these signals are: 0 if no more than is usual.

        It is the squared Mahalanobis distance for each signal, less its mean of 1.
        """
        names = sorted(self.signals)
        known = [place for place, name in enumerate(names) if name in signals]
        if not (known and self.correlations):
            return 0.0
        scores = np.array([_standard(self.parts[names[at]], signals[names[at]]) for at in known])
        correlations = np.array(self.correlations)[np.ix_(known, known)]
        distance = scores @ np.linalg.solve(correlations, scores) / len(known)
        return float(np.clip(distance - 1, 0.0, _MOST_NOVELTY))

    def style_error(self, evidence: Evidence) -> float:
        """A style that the fit never saw is misread by more."""
        return math.sqrt(self.style**2 + self.novelty_error**2 * self.novelty(evidence.signals))

    def log_likelihood(self, evidence: Evidence, elos: Floats) -> Floats:
        """Return how well a player who plays like each of `elos` explains the match."""
        signals = evidence.signals | circumstances(evidence)
        missing = sorted(self.signals - signals.keys())
        if not evidence.decisions or len(missing) == len(self.signals):
            return np.zeros_like(elos)
        reading = sum(
            part.at(signals[name]) for name, part in self.parts.items() if name in signals
        )
        usual = self.usual.at(elos)
        noise = self.noise.at(elos) * brevity(self.decisions, evidence.decisions)
        if missing:
            if evidence.decisions >= self.decisions / 2:  # a match that is cut short lacks some
                _warn_of_missing(*missing)
            intercept, slope, sd = np.sum([self.stand_ins[name] for name in missing], 0)
            reading, noise = reading + intercept + slope * usual, np.hypot(noise, sd)
        miss = (reading - usual) / noise
        logs: Floats = -np.log(noise) - (_TAIL + 1) / 2 * np.log1p(miss**2 / (_TAIL - 2))
        return logs


def _standard(part: Curve, value: float) -> float:
    """Return a signal's standard score, from the span of its part."""
    low, high = part.xs[0], part.xs[-1]
    return PART_REACH * (2 * value - low - high) / (high - low) if high > low else 0.0


@functools.cache  # once is enough
def _warn_of_missing(*signals: str) -> None:
    logging.getLogger("playsense").warning(
        "A match lacks signals that its scale reads (%s), so it is rated from the others. If new "
        "matches do this, run `playsense calibrate` again.",
        ", ".join(signals),
    )


def rounded(numbers: Floats) -> list[float]:
    """Every saved rating holds its scale, so a scale keeps only the digits that matter."""
    return [float(f"{number:.5g}") for number in numbers]


def circumstances(evidence: Evidence) -> Signals:
    """Return what affects the signals besides skill. An undecided match stands as a draw."""
    result = 0.5 if evidence.result is None else evidence.result
    return {"strength": evidence.strength or 0.0, "result": result}


def brevity(usual: float, decisions: int | Floats) -> Floats:
    """Return how many times noisier than usual a match of so many decisions is."""
    return np.asarray(np.sqrt(np.maximum(usual / np.asarray(decisions), 1 / _LONGEST)))
