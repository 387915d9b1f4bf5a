"""Makes a calibration from the matches of players of known strength, and tests it on them."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import optimize, stats

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.skill.calibration import Accuracy, Calibration
from playsense.skill.gauge import Gauge, Sample, fit_gauge
from playsense.skill.rating import Rating, win_chance
from playsense.skill.tracker import Tracker

CHECKPOINTS = (1, 3, 10)

_LEAST_PLAYERS, _LEAST_MATCHES = 5, 30
_MOST_FOLDS = 12
_STRENGTHS = np.linspace(-1, 1.4, 25)
_FIRST_GUESS = 1600.0 * _STRENGTHS
_SLOPE_BEYOND, _LEAST_SLOPE = 400.0, 50.0  # in Elo for a unit of strength


def fit_calibration(
    game: str,
    ladder: dict[str, float],
    samples: Sequence[Sample],
    *,
    dial: dict[float, float] | None = None,
    counts_results: bool,
) -> Calibration:
    """`dial` gives the Elo of any bots of fixed strength that were on the ladder."""
    rated = [sample for sample in samples if sample.evidence.decisions]
    if len({sample.elo for sample in rated}) < _LEAST_PLAYERS or len(rated) < _LEAST_MATCHES:
        raise InputError(
            f"A calibration needs at least {_LEAST_MATCHES} matches with choices in them, by "
            f"{_LEAST_PLAYERS} players of different strengths."
        )
    elos = _matched_elos(samples, _FIRST_GUESS if dial is None else _through(dial))
    bare = Calibration(game, ladder, {}, _STRENGTHS.tolist(), elos.tolist(), counts_results)
    calibration = _with_gauges(bare, rated)
    return dataclasses.replace(calibration, accuracy=_validate(bare, _in_folds(rated)))


def _with_gauges(calibration: Calibration, samples: Sequence[Sample]) -> Calibration:
    gauges: dict[str, Gauge] = {}
    for kind in sorted({sample.evidence.kind for sample in samples}):
        # The opponent's strength follows the player's earlier matches, so it is no new evidence.
        counted = calibration.counts_results and kind != "recorded"
        given = ("strength", "result") if counted else ("strength",)
        gauges[kind] = fit_gauge([one for one in samples if one.evidence.kind == kind], given)
    return dataclasses.replace(calibration, gauges=gauges)


def _through(dial: dict[float, float]) -> Floats:
    """Join the measured points into a curve that keeps rising, also beyond them."""
    strengths = sorted(dial)
    rising = optimize.isotonic_regression([dial[strength] for strength in strengths]).x
    elos: Floats = np.interp(_STRENGTHS, strengths, rising)
    beyond = _STRENGTHS - np.clip(_STRENGTHS, strengths[0], strengths[-1])
    return np.asarray(elos + _SLOPE_BEYOND * beyond + _LEAST_SLOPE * _STRENGTHS)


def _matched_elos(samples: Sequence[Sample], guess: Floats) -> Floats:
    """Shift and stretch a guess at the opponent's Elo, to fit the results against it."""
    live = [sample for sample in samples if sample.evidence.strength is not None]
    if not live:
        return guess
    strengths, results, players = np.array(
        [(sample.evidence.strength, sample.evidence.result, sample.elo) for sample in live]
    ).T
    guessed = np.asarray(np.interp(strengths, _STRENGTHS, guess))

    def curve(elos: Floats, shift: float, stretch: float) -> Floats:
        stretched: Floats = np.exp(stretch) * (elos - guessed.mean())
        return stretched + float(players.mean() + 400 * shift)

    def misfit(parameters: Floats) -> float:
        chances = win_chance(players - curve(guessed, *parameters))
        fit = results @ np.log(chances + 1e-9) + (1 - results) @ np.log(1 - chances + 1e-9)
        return float(parameters @ parameters - fit)

    return curve(guess, *optimize.minimize(misfit, np.zeros(2)).x)


def _in_folds(samples: Sequence[Sample]) -> list[Sample]:
    """Merge families if there are very many, as the time to validate grows with their square."""
    families = sorted({sample.family for sample in samples})
    fold = {family: str(number % _MOST_FOLDS) for number, family in enumerate(families)}
    return [dataclasses.replace(sample, family=fold[sample.family]) for sample in samples]


def _validate(bare: Calibration, samples: Sequence[Sample]) -> tuple[Accuracy, ...]:
    rated: dict[tuple[str, int], list[tuple[float, Rating]]] = {}
    for family in sorted({sample.family for sample in samples}):
        fitted = _with_gauges(bare, [sample for sample in samples if sample.family != family])
        series: dict[tuple[str, str], list[Sample]] = {}
        for sample in samples:
            if sample.family == family:
                series.setdefault((sample.evidence.kind, sample.player), []).append(sample)
        for ((kind, _), own), count in itertools.product(series.items(), CHECKPOINTS):
            for start in range(0, min(len(own) - count + 1, 12 * count), count):
                tracker = Tracker(fitted)
                for sample in own[start : start + count]:
                    tracker.record(sample.evidence)
                rated.setdefault((kind, count), []).append((own[0].elo, tracker.rating()))
    return tuple(accuracy_of(*key, pairs) for key, pairs in sorted(rated.items()) if len(pairs) > 2)


def accuracy_of(kind: str, matches: int, pairs: Iterable[tuple[float, Rating]]) -> Accuracy:
    """Score ratings against the true Elo that each is paired with."""
    truth, elo, low, high = np.array([(true, *vars(rating).values()) for true, rating in pairs]).T
    varied = np.ptp(truth) > 0 and np.ptp(elo) > 0
    return Accuracy(
        kind,
        matches,
        len(truth),
        spearman=float(stats.spearmanr(truth, elo).statistic) if varied else 0.0,
        rmse=float(np.sqrt(np.mean((elo - truth) ** 2))),
        coverage=float(np.mean((low <= truth) & (truth <= high))),
    )
