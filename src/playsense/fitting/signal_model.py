"""Fits a signal model, by ridge regression on linear splines, to players of known strength."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats
from playsense.skill.evidence import NO_ATTEMPT, Evidence
from playsense.skill.signal_model import (
    PART_REACH,
    Curve,
    SignalModel,
    brevity,
    circumstances,
    rounded,
)

# A signal's part may bend twice. These are in its standard deviations, like the Elo's knots.
_SIGNAL_KNOTS = np.array([-PART_REACH, -0.6, 0.6, PART_REACH])
_GIVEN_KNOTS = np.array([-5.0, 5.0])
_ELO_KNOTS = np.linspace(-4, 4, 17)

_RIDGE = 2.0  # as a number of players
_LUCK_WEIGHT = 0.6  # luck averages out over matches and style does not, so style counts for more
_LEAST_SLOPE = 0.35  # of the mean slope, where the curve flattens at the ends of the ladder
_SHRINKAGE = 0.05  # of the correlations, as some signals are all but copies of each other
_NOVELTY_PRIOR = 20.0  # as a number of matches
_LEAST_STYLE = 65.0
# Where few play twice, luck cannot be told from style. This share of the squared error is then
# taken to be style, about as it is among chess players.
_LONE, _STYLE_SHARE = 0.85, 0.25
_CAUTION = 1.05  # a ladder has fewer ways of being odd than the players to come
# Where live results do not count, nothing corrects a misread style. Fighters that were written
# apart from the crowd were misread by about so many times as much as the crowd's own.
_CAUTION_WITHOUT_RESULTS = 1.5


@dataclass(frozen=True)
class Sample:
    """A match of a player of known strength. Players of one `family` are left out together."""

    player: str
    family: str
    elo: float
    evidence: Evidence
    error: float = 0.0
    """The standard error of `elo`."""


def fit_signal_model(samples: Sequence[Sample], given: Sequence[str]) -> SignalModel:
    """Fit on all the samples. The errors are measured by leaving out each family in turn.

    What is `given`, "strength" and perhaps "result", is counted elsewhere. So what it does to the
    signals is taken out of the reading.
    """
    samples = [sample for sample in samples if NO_ATTEMPT not in sample.evidence.signals]
    table = _Table.of(samples, given)
    model, unseen = table.fit(), np.zeros(len(samples))
    novelty = np.zeros(len(samples))
    for family in np.unique(table.families):
        left_out = table.families == family
        without = table.rows(~left_out).fit()
        unseen[left_out] = table.rows(left_out).misses(without)
        novelty[left_out] = [
            without.novelty(it.evidence.signals) for it in samples if it.family == family
        ]
    flattery = max(table.luck(unseen).std() / (table.luck(table.misses(model)).std() + 1e-9), 1.0)
    noise = Curve.through(np.array(model.noise.xs), _CAUTION * flattery * np.array(model.noise.ys))
    uncorrected = "result" not in given and samples[0].evidence.kind != "recorded"
    caution = _CAUTION_WITHOUT_RESULTS if uncorrected else _CAUTION
    # With one match each, an odd style cannot be told from an odd match.
    misses = unseen / brevity(model.decisions, table.decisions)
    return dataclasses.replace(
        model,
        noise=noise,
        style=round(caution * table.style(unseen), 1),
        novelty_error=0.0 if table.lone else _novelty_error(novelty, misses),
    )


@dataclass(frozen=True)
class _Table:
    names: list[str]
    """Of the signals, and then of what is given."""
    signals: Floats
    given: Floats
    elos: Floats
    errors: Floats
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
            np.array([[circumstances(match)[name] for name in given] for match in evidence]),
            np.array([sample.elo for sample in samples]),
            np.array([sample.error for sample in samples]),
            np.array([match.decisions for match in evidence]),
            np.array([sample.player for sample in samples]),
            np.array([sample.family for sample in samples]),
        )

    def rows(self, kept: Floats) -> "_Table":
        columns = {name: column[kept] for name, column in vars(self).items() if name != "names"}
        return _Table(self.names, **columns)

    def fit(self) -> SignalModel:
        levels = (self.elos - self.elos.mean()) / self.elos.std()
        parts = self._parts(levels)
        readings = self._readings(parts)
        usual = float(np.median(self.decisions))
        elos = self.elos.mean() + self.elos.std() * _ELO_KNOTS
        rising = Curve.through(elos, _rising_curve(levels, readings))
        luck = self.luck(readings - rising.at(self.elos)) / brevity(usual, self.decisions)
        noises = _noise_curve(levels, luck)
        if not self.lone:
            noises *= np.sqrt(len(luck) / max(len(luck) - len(np.unique(self.players)), 1))
        stand_ins = {
            name: _stand_in(rising.at(self.elos), parts[name].at(column))
            for name, column in zip(self.names, self.signals.T, strict=False)
        }
        noise = Curve.through(elos, noises)
        return SignalModel(parts, rising, noise, usual, 0.0, stand_ins, self._correlations())

    def _correlations(self) -> list[list[float]]:
        scores = (self.signals - self.signals.mean(0)) / (self.signals.std(0) + 1e-6)
        shrunk = (1 - _SHRINKAGE) * scores.T @ scores / len(scores)
        np.fill_diagonal(shrunk, 1.0)
        return list(shrunk.round(3).tolist())

    def _parts(self, levels: Floats) -> dict[str, Curve]:
        means, spreads = self.signals.mean(0), self.signals.std(0) + 1e-6
        ramps = _ramps((self.signals - means) / spreads).reshape(len(levels), -1)
        design = np.column_stack([np.vander(levels, 3), self.given])
        from_given = np.linalg.lstsq(design, ramps)[0][3:]
        weights = self._ridge(ramps - self.given @ from_given)
        heights = weights.reshape(len(means), -1) @ _ramps(_SIGNAL_KNOTS).T
        points = [*zip(means[:, None] + spreads[:, None] * _SIGNAL_KNOTS, heights, strict=True)]
        points += [(_GIVEN_KNOTS, -slope * _GIVEN_KNOTS) for slope in from_given @ weights]
        return {name: Curve.through(*xys) for name, xys in zip(self.names, points, strict=True)}

    def _ridge(self, columns: Floats) -> Floats:
        centred = columns - columns.mean(0)
        usual = self._player_means(centred)
        blend = usual + _LUCK_WEIGHT * (centred - usual)
        penalty = _RIDGE * len(blend) / len(np.unique(self.players)) * np.eye(blend.shape[1])
        return np.asarray(np.linalg.solve(blend.T @ blend + penalty, blend.T @ self.elos))

    def _readings(self, parts: dict[str, Curve]) -> Floats:
        columns = zip(self.names, np.hstack([self.signals, self.given]).T, strict=True)
        return np.asarray(sum(parts[name].at(column) for name, column in columns))

    def _player_means(self, values: Floats) -> Floats:
        _, player, counts = np.unique(self.players, return_inverse=True, return_counts=True)
        sums = np.zeros((len(counts), *values.shape[1:]))
        np.add.at(sums, player, values)
        return np.asarray((sums.T / counts).T[player])

    @property
    def lone(self) -> bool:
        """Whether nearly every player has only one match."""
        return len(np.unique(self.players)) > _LONE * len(self.players)

    def misses(self, model: SignalModel) -> Floats:
        """Return how far each match's reading is from the truth, in Elo."""
        slope = np.gradient(model.usual.ys, model.usual.xs)[np.abs(_ELO_KNOTS) <= 1].mean()
        return (self._readings(model.parts) - model.usual.at(self.elos)) / max(float(slope), 1e-9)

    def luck(self, values: Floats) -> Floats:
        if self.lone:
            return np.asarray(np.sqrt(1 - _STYLE_SHARE) * values)
        return values - self._player_means(values)

    def style(self, misses: Floats) -> float:
        """Return the part of the players' misses that is neither luck nor an error in the truth."""
        if self.lone:
            return max(float(np.sqrt(_STYLE_SHARE) * misses.std()), _LEAST_STYLE)
        squares = []
        for player in np.unique(self.players):
            own, error = misses[self.players == player], self.errors[self.players == player][0]
            if len(own) > 1:
                squares.append(own.mean() ** 2 - own.var() / (len(own) - 1) - error**2)
        # A small calibration knows its own error poorly, so it assumes more.
        square = np.mean(squares) + np.std(squares) / len(squares) ** 0.5
        return float(max(square, _LEAST_STYLE**2) ** 0.5)


def _novelty_error(novelty: Floats, misses: Floats) -> float:
    """Fit how the squared miss grows with novelty. Until matches show it, a novelty of 1 is taken
    to add half, as a small calibration meets few odd players."""
    squares, centred = misses**2, novelty - novelty.mean()
    slope = (centred @ squares + _NOVELTY_PRIOR * squares.mean() / 2) / (
        centred @ centred + _NOVELTY_PRIOR
    )
    return round(float(max(slope, 0.0) ** 0.5), 1)


def _stand_in(usual: Floats, part: Floats) -> list[float]:
    design = np.column_stack([np.ones_like(usual), usual])
    line = np.linalg.lstsq(design, part)[0]
    return rounded(np.append(line, np.std(part - design @ line)))


def _ramps(standard: Floats) -> Floats:
    """Return each value, and how far it is past each bend."""
    held = np.clip(standard, _SIGNAL_KNOTS[0], _SIGNAL_KNOTS[-1])[..., None]
    return np.asarray(np.maximum(held - _SIGNAL_KNOTS[:-1], 0.0))


def _rising_curve(levels: Floats, readings: Floats) -> Floats:
    """Fit a parabola, and keep it rising."""
    steps = np.diff(np.polyval(np.polyfit(levels, readings, 2), _ELO_KNOTS))
    least = _LEAST_SLOPE * max(np.polyfit(levels, readings, 1)[0], 1e-6) * np.diff(_ELO_KNOTS)
    curve = np.cumsum([0.0, *np.maximum(steps, least)])
    return np.asarray(curve + np.mean(readings - np.interp(levels, _ELO_KNOTS, curve)))


def _noise_curve(levels: Floats, luck: Floats) -> Floats:
    """Let the noise grow or shrink along the ladder, and stay level beyond it."""
    slope = np.polyfit(levels, np.abs(luck), 1)[0] / (np.abs(luck).mean() + 1e-9)
    shape = np.exp(slope * np.clip(_ELO_KNOTS, levels.min(), levels.max()))
    return np.asarray(shape * (np.std(luck / np.exp(slope * levels)) + 1e-6))
