"""Weighs one match's signals into a reading, and knows how far a reading can be trusted."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats
from playsense.skill.evidence import Evidence, Signals

_RIDGE = 0.1  # for each sample, on standardised signals
_LUCK_WEIGHT = 0.6  # luck averages out over matches and style does not, so style counts for more
_LEAST_SLOPE = 0.35  # of the mean slope, where the curve flattens at the ends of the ladder
_KNOTS = np.linspace(-3, 3, 13)  # in standard deviations of the ladder
_TAIL = 8  # degrees of freedom, so that one odd match cannot pin a rating
_LEAST_STYLE = 40.0
_CAUTION = 1.12  # a ladder has fewer ways of being odd than the players to come


@dataclass(frozen=True)
class Sample:
    """A match of a player of known strength. Players of one `family` are left out together."""

    player: str
    family: str
    elo: float
    evidence: Evidence


@dataclass(frozen=True)
class Gauge:
    weights: dict[str, float]
    """The reading is the weighted sum of the signals, the opponent's strength and the result."""
    elos: list[float]
    readings: list[float]
    """The usual reading at each of `elos`."""
    noises: list[float]
    """Its standard deviation there, from match to match."""
    decisions: float
    """The usual number in a match. A match with fewer is noisier."""
    style: float
    """The standard deviation, in Elo, of the error that more matches do not remove."""

    def reading(self, evidence: Evidence) -> float | None:
        """Return None if the match lacks a signal, as one without a single free move does."""
        signals = evidence.signals | _circumstances(evidence)
        if not (evidence.decisions and signals.keys() >= self.weights.keys()):
            return None
        return sum(weight * signals[name] for name, weight in self.weights.items())

    def log_likelihood(self, evidence: Evidence, elos: Floats) -> Floats:
        """Return how well a player who plays like each of `elos` explains the match."""
        reading = self.reading(evidence)
        if reading is None:
            return np.zeros_like(elos)
        noise = np.interp(elos, self.elos, self.noises) * _brevity(
            self.decisions, evidence.decisions
        )
        miss = (reading - np.interp(elos, self.elos, self.readings)) / noise
        logs: Floats = -np.log(noise) - (_TAIL + 1) / 2 * np.log1p(miss**2 / (_TAIL - 2))
        return logs


def _circumstances(evidence: Evidence) -> Signals:
    return {"strength": evidence.strength or 0.0, "result": evidence.result}


def _brevity(usual: float, decisions: int | Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(usual / np.asarray(decisions), 0.75)))


def fit_gauge(samples: Sequence[Sample], given: Sequence[str]) -> Gauge:
    """Fit on all the samples. The error of style is measured by leaving out each family in turn.

    What is `given`, "strength" and perhaps "result", is counted elsewhere. So what it does to the
    signals is taken out of the reading.
    """
    table = _Table.of([sample for sample in samples if sample.evidence.decisions], given)
    errors = []
    for family in np.unique(table.families):
        left_out = table.families == family
        if len(np.unique(table.elos[~left_out])) >= 3:
            errors += table.rows(left_out).style_errors(table.rows(~left_out).fit())
    style = max(float(np.mean(errors)), _LEAST_STYLE**2) ** 0.5 if errors else table.elos.std()
    gauge = table.fit()
    noises = [_CAUTION * noise for noise in gauge.noises]
    return dataclasses.replace(gauge, noises=noises, style=_CAUTION * float(style))


@dataclass(frozen=True)
class _Table:
    names: list[str]
    """Of the signals, and then of what is given."""
    signals: Floats
    given: Floats
    elos: Floats
    decisions: Floats
    players: Floats
    families: Floats

    @classmethod
    def of(cls, samples: Sequence[Sample], given: Sequence[str]) -> "_Table":
        evidence = [sample.evidence for sample in samples]
        names = sorted(set.intersection(*(set(match.signals) for match in evidence)))
        return cls(
            [*names, *given],
            np.array([[match.signals[name] for name in names] for match in evidence]),
            np.array([[_circumstances(match)[name] for name in given] for match in evidence]),
            np.array([sample.elo for sample in samples]),
            np.array([match.decisions for match in evidence]),
            np.array([sample.player for sample in samples]),
            np.array([sample.family for sample in samples]),
        )

    def rows(self, kept: Floats) -> "_Table":
        columns = {name: column[kept] for name, column in vars(self).items() if name != "names"}
        return _Table(self.names, **columns)

    def fit(self) -> Gauge:
        mean, sd = self.elos.mean(), self.elos.std()
        design = np.column_stack([np.vander((self.elos - mean) / sd, 3), self.given])
        from_given = np.linalg.lstsq(design, self.signals)[0][3:]
        signals = self.signals - self.given @ from_given
        weights = self._ridge(signals)
        readings = signals @ weights
        curve = _rising_curve((self.elos - mean) / sd, readings)
        usual = float(np.median(self.decisions))
        luck = (readings - self._player_means(readings)) / _brevity(usual, self.decisions)
        noises = _noise_curve((self.elos - mean) / sd, luck)
        noises *= np.sqrt(len(luck) / max(len(luck) - len(np.unique(self.players)), 1))
        named = dict(
            zip(self.names, np.append(weights, -from_given @ weights).tolist(), strict=True)
        )
        return Gauge(
            named, (mean + sd * _KNOTS).tolist(), curve.tolist(), noises.tolist(), usual, 0
        )

    def _ridge(self, signals: Floats) -> Floats:
        scale = np.where(signals.std(0) > 1e-9, signals.std(0), np.inf)
        standard = (signals - signals.mean(0)) / scale
        usual = self._player_means(standard)
        blend = usual + _LUCK_WEIGHT * (standard - usual)
        penalty = _RIDGE * len(blend) * np.eye(len(scale))
        weights: Floats = np.linalg.solve(blend.T @ blend + penalty, blend.T @ self.elos) / scale
        return weights

    def _player_means(self, values: Floats) -> Floats:
        same = self.players[:, None] == np.unique(self.players)
        means: Floats = same @ (same.T / same.sum(0)[:, None] @ values)
        return means

    def style_errors(self, gauge: Gauge) -> list[float]:
        """Return each player's squared error in Elo, less what the luck of its matches explains."""
        weights = np.array([gauge.weights[name] for name in self.names])
        readings = np.hstack([self.signals, self.given]) @ weights
        slope = np.gradient(gauge.readings, gauge.elos)[np.abs(_KNOTS) <= 1].mean()
        errors = []
        for player in np.unique(self.players):
            own, elo = readings[self.players == player], self.elos[self.players == player][0]
            miss = own.mean() - np.interp(elo, gauge.elos, gauge.readings)
            errors.append(float(miss**2 - own.var() / max(len(own) - 1, 1)) / slope**2)
        return errors


def _rising_curve(strengths: Floats, readings: Floats) -> Floats:
    """Fit a parabola, and keep it rising."""
    steps = np.diff(np.polyval(np.polyfit(strengths, readings, 2), _KNOTS))
    least = _LEAST_SLOPE * max(np.polyfit(strengths, readings, 1)[0], 1e-6) * np.diff(_KNOTS)
    curve = np.cumsum([0.0, *np.maximum(steps, least)])
    return np.asarray(curve + np.mean(readings - np.interp(strengths, _KNOTS, curve)))


def _noise_curve(strengths: Floats, luck: Floats) -> Floats:
    """Let the noise grow or shrink along the ladder, and stay level beyond it."""
    slope = np.polyfit(strengths, np.abs(luck), 1)[0] / (np.abs(luck).mean() + 1e-9)
    shape = np.exp(slope * np.clip(_KNOTS, strengths.min(), strengths.max()))
    return np.asarray(shape * (np.std(luck / np.exp(slope * strengths)) + 1e-6))
