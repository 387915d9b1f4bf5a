"""The measurement model of a rating: from one match's signals to a likelihood of each Elo.

The signals are summed into one *reading* by an additive model (Hastie and Tibshirani, 1986), and
the reading has Student's t noise around what is usual for the player's Elo.
"""

import functools
import logging
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from playsense.compiled import Floats, brief, outlined
from playsense.skill.evidence import Evidence, FlatEvidence, Signals
from playsense.skill.grid import POINTS, offset_at

PART_REACH = 3.5  # a signal's part spans so many standard deviations either side of its mean

_TAIL = 8  # degrees of freedom, an even number; few, so that one odd match cannot pin a rating
_LONGEST = 2.5  # times the usual number of decisions; more count for no more
_MOST_NOVELTY = 4.0  # a scale has seen too few matches beyond this to know its error there

# Where a flat model keeps each curve. The parts of its signals follow, in the order of their names.
USUAL, NOISE, STRENGTH, RESULT, FIRST_SIGNAL = range(5)


class FlatModel(NamedTuple):
    """A `SignalModel` for compiled code. Signals are numbered in the order of their names."""

    curves: Floats
    """By curve, xs or ys, and point. A short curve repeats its last point; an absent one is 0."""
    stand_ins: Floats
    correlations: Floats
    """Empty if none were fitted."""
    decisions: float
    style: float
    novelty_error: float


def no_model() -> FlatModel:
    """Return a model that reads nothing."""
    curves = np.zeros((FIRST_SIGNAL, 2, 1))
    return FlatModel(curves, np.zeros((0, 3)), np.zeros((0, 0)), 1.0, 0.0, 0.0)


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

    @functools.cached_property
    def flat(self) -> FlatModel:
        absent, count = Curve([0.0], [0.0]), len(self._names)
        parts = [self.parts.get(name, absent) for name in ("strength", "result", *self._names)]
        curves = [np.array([it.xs, it.ys], float) for it in (self.usual, self.noise, *parts)]
        points = np.arange(max(curve.shape[1] for curve in curves))
        correlated = count if self.correlations else 0
        return FlatModel(
            np.array([curve.take(points, axis=1, mode="clip") for curve in curves]),
            np.array([self.stand_ins[name] for name in self._names], float).reshape(count, 3),
            np.array(self.correlations, float).reshape(correlated, correlated),
            float(self.decisions),
            float(self.style),
            float(self.novelty_error),
        )

    @functools.cached_property
    def _names(self) -> list[str]:
        return sorted(self.stand_ins)

    def numbered(self, signals: Signals) -> Floats:
        """Return the signals that it reads, with NaN for any that is missing."""
        return np.array([signals.get(name, math.nan) for name in self._names], float)

    def novelty(self, signals: Signals) -> float:
        return novelty(self.flat, self.numbered(signals))

    def warn_of_missing(self, evidence: Evidence) -> None:
        missing = [name for name in self._names if name not in evidence.signals]
        whole = evidence.decisions >= self.decisions / 2  # a match that is cut short lacks some
        if whole and 0 < len(missing) < len(self._names):
            _warn_of_missing(*missing)


@outlined
def interpolate(xs: Any, ys: Any, x: float) -> float:
    """Read one value off a `Curve`."""
    low, high = 0, len(xs) - 1
    if x >= xs[high]:
        return float(ys[high])
    if not x >= xs[low]:
        return float(ys[low])
    while high - low > 1:
        middle = (low + high) >> 1
        if x >= xs[middle]:
            low = middle
        else:
            high = middle
    return float(ys[low] + (ys[high] - ys[low]) * (x - xs[low]) / (xs[high] - xs[low]))


def novelty(model: FlatModel, signals: Floats) -> float:
    """Say how unlike the matches of the fit these signals are: 0 if no more than is usual.

    It is the squared Mahalanobis distance for each signal, less its mean of 1.
    """
    size = len(model.correlations) + 1
    return _novelty(model.curves, model.correlations, signals, np.empty((size, size)))


@brief
def _novelty(curves: Floats, correlations: Floats, signals: Floats, bordered: Floats) -> float:
    """Border the correlations with the standard scores. Elimination leaves minus the distance."""
    count, known = len(correlations), 0
    for row in range(count):
        low, high = curves[FIRST_SIGNAL + row, 0, 0], curves[FIRST_SIGNAL + row, 0, -1]
        present, score = not math.isnan(signals[row]), 0.0
        if present and high > low:
            score = PART_REACH * (2 * signals[row] - low - high) / (high - low)
        known += present
        bordered[row, count] = bordered[count, row] = score
        for column in range(count):
            both = present and not math.isnan(signals[column])
            bordered[row, column] = correlations[row, column] if both else 1.0 * (row == column)
    bordered[count, count] = 0.0
    eliminate(bordered)
    excess = -bordered[count, count] / max(known, 1) - 1
    return float(max(excess, 0.0)) if excess < _MOST_NOVELTY else _MOST_NOVELTY


@outlined
def eliminate(matrix: Floats) -> None:
    """Gaussian elimination, which leaves the pivots on the diagonal."""
    for pivot in range(len(matrix)):
        for row in range(pivot + 1, len(matrix)):
            factor = matrix[row, pivot] / matrix[pivot, pivot]
            for column in range(pivot + 1, len(matrix)):
                matrix[row, column] -= factor * matrix[pivot, column]


def weigh_signals(
    likelihood: Floats,
    centre: float,
    styles: Floats,
    model: FlatModel,
    evidence: FlatEvidence,
    signals: Floats,
) -> None:
    """Multiply in how well each Elo of a grid explains the match, with a style error for each row.

    `styles` are in standard deviations. A style that the fit never saw is misread by more.
    """
    if evidence.decisions == 0 or len(signals) == 0:
        return
    style_sd = math.hypot(model.style, model.novelty_error * math.sqrt(novelty(model, signals)))
    noisiness = brevity(model.decisions, evidence.decisions)
    given = circumstances_of(evidence)
    curves, stand_ins = model.curves, model.stand_ins
    _weigh(likelihood, centre, styles, style_sd, curves, stand_ins, signals, given, noisiness)


@brief
def _weigh(
    likelihood: Floats,
    centre: float,
    styles: Floats,
    style_sd: float,
    curves: Floats,
    stand_ins: Floats,
    signals: Floats,
    given: tuple[float, float],
    noisiness: float,
) -> None:
    reading = _at(curves, STRENGTH, given[0]) + _at(curves, RESULT, given[1])
    slope, sd, missing = 0.0, 0.0, 0
    for signal in range(len(signals)):
        if math.isnan(signals[signal]):
            reading += stand_ins[signal, 0]
            slope += stand_ins[signal, 1]
            sd += stand_ins[signal, 2]
            missing += 1
        else:
            reading += _at(curves, FIRST_SIGNAL + signal, signals[signal])
    if missing == len(signals):
        return
    for row in range(len(likelihood)):
        for point in range(POINTS):
            played_like = centre + offset_at(point) + style_sd * styles[row]
            noise = _at(curves, NOISE, played_like) * noisiness
            variance = noise * noise + sd * sd
            miss = reading + (slope - 1) * _at(curves, USUAL, played_like)
            spread = 1 + miss * miss / (variance * (_TAIL - 2))
            likelihood[row, point] /= math.sqrt(variance * spread) * spread ** (_TAIL // 2)


@outlined
def _at(curves: Floats, curve: int, x: float) -> float:
    return interpolate(curves[curve, 0], curves[curve, 1], x)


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
    return dict(zip(("strength", "result"), circumstances_of(evidence.flat()), strict=True))


def circumstances_of(evidence: FlatEvidence) -> tuple[float, float]:
    """Return the strength and the result, which affect the signals besides skill.

    An undecided match stands as a draw.
    """
    strength = 0.0 if math.isnan(evidence.strength) else evidence.strength
    return strength, 0.5 if math.isnan(evidence.result) else evidence.result


def brevity(usual: float, decisions: Any) -> Any:
    """Return how many times noisier than usual a match is, for a number of decisions or many."""
    return np.sqrt(np.maximum(usual / decisions, 1 / _LONGEST))
