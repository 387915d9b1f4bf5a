"""Makes a calibration from the matches of players of known strength, and tests it on them."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from scipy import optimize, stats

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.fitting.choice_model import fit_choice_model
from playsense.fitting.openings import fit_openings
from playsense.fitting.signal_model import Sample, fit_signal_model
from playsense.parallel import spread
from playsense.skill.calibration import Accuracy, Calibration, People
from playsense.skill.parameters import RATING
from playsense.skill.rating import INTERVAL_SDS, Rating, result_likelihood, win_chance
from playsense.skill.rating_filter import RatingFilter
from playsense.skill.signal_model import Curve, SignalModel

CHECKPOINTS = (1, 3, 10)

_Trial: TypeAlias = tuple[Sample, int, Rating]  # a player, and their rating from so many matches

_LEAST_PLAYERS = 5
_LEAST_REPEATS = 25  # matches after a player's first, which show how much luck there is
_LEAST_LONE_PLAYERS = 200  # so many make a scale even with one match each
_MANY_TURNS = 60_000
_SETTLED = 0.2  # a match with more levelling than this says little of the opponent's strength
_MOST_FOLDS = 6
_STRENGTHS = np.linspace(-1, 1.4, 25)
_FIRST_GUESS = RATING.elo_a_strength * _STRENGTHS
_SLOPE_BEYOND, _LEAST_SLOPE = 400.0, 50.0  # in Elo for a unit of strength


def fit_calibration(
    game: str,
    ladder: dict[str, float],
    samples: Sequence[Sample],
    *,
    frozen: dict[float, float] | None = None,
    counts_results: bool,
    people: People | None = None,
    earlier: Calibration | None = None,
) -> Calibration:
    """`frozen` gives the Elo of any bots of fixed strength that were on the ladder.

    An `earlier` scale that has learnt from far more of people's moves keeps its choice model.
    """
    rated = [sample for sample in samples if sample.evidence.decisions and sample.evidence.signals]
    _check_enough(rated)
    elos = _matched_elos(samples, _FIRST_GUESS if frozen is None else _through(frozen))
    ladder = {bot: round(elo, 1) for bot, elo in ladder.items()}
    bare = Calibration(
        game, ladder, {}, Curve.through(_STRENGTHS, elos), counts_results, people=people
    )
    rated = _in_folds(rated)
    turns = sum(len(sample.evidence.turns) for sample in _each_once(rated))
    if earlier and earlier.people and earlier.choices and earlier.choices.turns > 2 * turns:
        bare = dataclasses.replace(bare, choices=earlier.choices, openings=earlier.openings)
        rated = _graded(bare, rated)
    elif people and turns >= _MANY_TURNS:
        # So large a model flatters those whom it was fitted on, and is too slow to fit each fold.
        bare = _with_graders(bare, [sample for sample in rated if sample.family != "0"])
        held_out = [dataclasses.replace(it, family=it.player) for it in rated if it.family == "0"]
        rated = _in_folds(_graded(bare, held_out))
    folds = [None, *sorted({sample.family for sample in rated})]
    jobs = [(bare, rated, fold) for fold in folds]
    (calibration, _), *tests = spread(_fit_without, jobs, label="Fitting")
    trials = [trial for _, some in tests for trial in some]
    return dataclasses.replace(calibration, accuracy=_accuracy(trials))


def _with_graders(calibration: Calibration, samples: Sequence[Sample]) -> Calibration:
    samples = _each_once(samples)
    return dataclasses.replace(
        calibration,
        choices=fit_choice_model([(it.elo, it.evidence.turns) for it in samples]),
        openings=fit_openings([(it.elo, it.evidence.opening) for it in samples]),
    )


def _each_once(samples: Sequence[Sample]) -> list[Sample]:
    """One match may stand in the samples as several kinds of evidence."""
    return list({id(sample.evidence.turns): sample for sample in samples}.values())


def _graded(calibration: Calibration, samples: Sequence[Sample]) -> list[Sample]:
    return [dataclasses.replace(it, evidence=calibration.graded(it.evidence)) for it in samples]


def _check_enough(samples: Sequence[Sample]) -> None:
    matches = Counter(sample.player for sample in samples)
    if len(matches) >= _LEAST_LONE_PLAYERS:
        return
    strengths = {sample.elo for sample in samples if matches[sample.player] > 1}
    if len(strengths) < _LEAST_PLAYERS or len(samples) - len(matches) < _LEAST_REPEATS:
        raise InputError(
            f"A calibration needs at least {_LEAST_PLAYERS} players of different strengths who "
            f"play more than once, and {_LEAST_REPEATS} matches besides each player's first. "
            f"Only matches with choices count: here {len(samples)}, by {len(matches)} players."
        )


def _fit_without(
    job: tuple[Calibration, list[Sample], str | None],
) -> tuple[Calibration, list[_Trial]]:
    """Fit on all but one fold, and rate the players of that fold."""
    bare, samples, fold = job
    fitted = _fitted(bare, [sample for sample in samples if sample.family != fold])
    return fitted, _trials(fitted, [sample for sample in samples if sample.family == fold])


def accuracy_on(calibration: Calibration, samples: Sequence[Sample]) -> tuple[Accuracy, ...]:
    """Measure a scale on players whom it was not fitted on."""
    return _accuracy(_trials(calibration, samples))


def _trials(calibration: Calibration, samples: Sequence[Sample]) -> list[_Trial]:
    series: dict[tuple[str, str], list[Sample]] = {}
    for sample in _graded(calibration, samples):
        series.setdefault((sample.evidence.kind, sample.player), []).append(sample)
    trials = []
    for own, count in itertools.product(series.values(), CHECKPOINTS):
        for start in range(0, len(own) - count + 1, count):
            rating_filter = RatingFilter(calibration)
            for sample in own[start : start + count]:
                rating_filter.record(sample.evidence)
            trials.append((own[start], count, rating_filter.rating()))
    return trials


def _fitted(calibration: Calibration, samples: Sequence[Sample]) -> Calibration:
    if any(sample.evidence.turns for sample in samples):
        choices = fit_choice_model([(sample.elo, sample.evidence.turns) for sample in samples])
        calibration = dataclasses.replace(calibration, choices=choices)
        samples = _graded(calibration, samples)
    signal_models: dict[str, SignalModel] = {}
    for kind in sorted({sample.evidence.kind for sample in samples}):
        # The opponent's strength follows the player's earlier matches, so it is no new evidence.
        # In a first match it follows the very moves that are being read, and so does the result.
        counted = calibration.counts_results and kind != "recorded"
        given = () if kind == "first" else ("strength", "result") if counted else ("strength",)
        signal_models[kind] = fit_signal_model(
            [one for one in samples if one.evidence.kind == kind], given
        )
    return dataclasses.replace(calibration, signal_models=signal_models)


def _through(frozen: dict[float, float]) -> Floats:
    """Join the measured points into a curve that keeps rising, also beyond them."""
    strengths = sorted(frozen)
    rising = optimize.isotonic_regression([frozen[strength] for strength in strengths]).x
    elos: Floats = np.interp(_STRENGTHS, strengths, rising)
    beyond = _STRENGTHS - np.clip(_STRENGTHS, strengths[0], strengths[-1])
    return np.asarray(elos + _SLOPE_BEYOND * beyond + _LEAST_SLOPE * _STRENGTHS)


def _matched_elos(samples: Sequence[Sample], guess: Floats) -> Floats:
    """Shift and stretch a guess at the opponent's Elo, to fit the results against it."""
    live = [
        sample
        for sample in samples
        if None not in (sample.evidence.strength, sample.evidence.result)
        and sample.evidence.levelling < _SETTLED
    ]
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
        fit = np.log(result_likelihood(chances, results) + 1e-9).sum()
        return float(parameters @ parameters - fit)

    return curve(guess, *optimize.minimize(misfit, np.zeros(2)).x)


def _in_folds(samples: Sequence[Sample]) -> list[Sample]:
    """Merge the families into a few, as the time to validate grows with their square."""
    if len({sample.family for sample in samples}) < _MOST_FOLDS:  # too few to leave out in turn
        samples = [dataclasses.replace(sample, family=sample.player) for sample in samples]
    families = sorted({sample.family for sample in samples})
    fold = {family: str(number % _MOST_FOLDS) for number, family in enumerate(families)}
    return [dataclasses.replace(sample, family=fold[sample.family]) for sample in samples]


def _accuracy(trials: Sequence[_Trial]) -> tuple[Accuracy, ...]:
    grouped: dict[tuple[str, int], list[tuple[float, float, Rating]]] = {}
    for sample, count, rating in trials:
        grouped.setdefault((sample.evidence.kind, count), []).append(
            (sample.elo, sample.error, rating)
        )
    return tuple(accuracy_of(*key, rows) for key, rows in sorted(grouped.items()) if len(rows) > 2)


def accuracy_of(kind: str, matches: int, rows: Iterable[tuple[float, float, Rating]]) -> Accuracy:
    """Score ratings, each against a true Elo and its standard error, which coverage allows for."""
    truth, error, elo, low, high = np.array([(*true, *vars(it).values()) for *true, it in rows]).T
    varied = np.ptp(truth) > 0 and np.ptp(elo) > 0
    reach = np.where(truth < elo, elo - low, high - elo)
    allowance = INTERVAL_SDS * error
    return Accuracy(
        kind,
        matches,
        len(truth),
        spearman=round(float(stats.spearmanr(truth, elo).statistic), 4) if varied else 0.0,
        rmse=round(float(np.sqrt(np.mean((elo - truth) ** 2))), 1),
        truth_error=round(float(np.sqrt(np.mean(error**2))), 1),
        coverage=round(float(np.mean(np.abs(elo - truth) <= np.hypot(reach, allowance))), 4),
    )
