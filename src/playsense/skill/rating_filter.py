"""A player's rating on a calibrated scale, from all the evidence so far.

It is a Bayes filter on a grid. A signal model misreads each player by a lasting amount, their
style error, which no number of readings reveals. So the filter keeps a posterior over the Elo and
that amount together. Results are fooled far less, and as they add up they tell the two apart.
"""

import math

import numpy as np

from playsense.compiled import Floats, Record, Records
from playsense.skill.calibration import Calibration, FlatScale, elo_on
from playsense.skill.evidence import Evidence, FlatEvidence
from playsense.skill.grid import (
    GRID,
    MOST_ROWS,
    POINTS,
    flat_likelihood,
    offset_at,
    slopes_of,
    summarise,
    tilt,
    update,
    weigh_result,
    weights_of,
)
from playsense.skill.parameters import RATING, RATING_RECORDS
from playsense.skill.rating import ELO_PER_LOGIT, INTERVAL_SDS, Rating, flattening
from playsense.skill.signal_model import FlatModel, weigh_signals

FILTER = np.dtype(
    [
        ("grid", GRID),  # a row for each style error
        ("stranger_sd", float),
        ("of_people", bool),  # its prior is that of the people whom the scale was fitted on
    ],
    align=True,
)

_STYLES = np.sinh(np.linspace(-2.2, 2.2, MOST_ROWS))  # in standard deviations
_STYLE_PRIOR = (1 + _STYLES**2 / 4) ** -3.5 * np.hypot(1, _STYLES)  # Student's t, by cell width


def stranger_sd(scale: FlatScale, tuned: Record) -> float:
    return scale.sd if scale.of_people else float(tuned["prior_width"] * scale.sd)


def begin_filter(state: Record, scale: FlatScale, elo: float, sd: float, tuned: Record) -> None:
    """`elo` and `sd` are what else is known of this player, or NaN."""
    grid, unknown = state["grid"], math.isnan(elo)
    state["stranger_sd"] = stranger_sd(scale, tuned)
    state["of_people"] = unknown and scale.of_people
    grid["centre"], grid["rows"] = scale.mean if unknown else elo, MOST_ROWS
    weights, slopes = weights_of(grid), slopes_of(grid)
    for row in range(MOST_ROWS):
        slopes[row] = 1.0
        weights[row, :] = _STYLE_PRIOR[row]
    tilt(weights, np.empty(POINTS), 0.0, state["stranger_sd"] if unknown else sd)


def filter_rating(state: Record, tuned: Record) -> tuple[float, float, float]:
    """Return the mean and the 90% interval."""
    elo, low, high, _ = summarise(state["grid"], 0.0, 1.0)
    if state["of_people"]:
        # An interval that is right on average is seldom right for the weakest and strongest.
        # So, as far as the evidence allows, it leans less on the prior than the estimate does.
        width = (high - low) / (2 * INTERVAL_SDS * state["stranger_sd"])
        undone = tuned["prior_undone"] * max(1 - width * width, 0.0)
        _, low, high, _ = summarise(state["grid"], undone, state["stranger_sd"])
    match_up = tuned["match_up"]
    return elo, elo - math.hypot(elo - low, match_up), elo + math.hypot(high - elo, match_up)


def record_evidence(
    state: Record,
    scale: FlatScale,
    evidence: FlatEvidence,
    model: FlatModel,
    signals: Floats,
    against: tuple[float, float],
    tuned: Record,
) -> None:
    """`against` is the other side's Elo and its sd, or NaN if it was our opponent or is unknown."""
    grid, (elo, sd) = state["grid"], against
    centre, likelihood = grid["centre"], flat_likelihood(grid)
    if math.isnan(elo) and not math.isnan(evidence.strength):
        elo = elo_on(scale, evidence.strength)
        sd = tuned["levelling_error"] * evidence.levelling / INTERVAL_SDS
    in_signals = (evidence.first or not scale.counts_results) and evidence.decisions != 0
    if not (math.isnan(elo) or math.isnan(evidence.result) or in_signals):
        slopes = np.full(MOST_ROWS, flattening(sd * sd / (ELO_PER_LOGIT * ELO_PER_LOGIT)))
        weigh_result(likelihood, slopes, elo - centre, evidence.result)
    if evidence.no_attempt:  # such a player can beat nobody, whatever else shows
        lowest = scale.weakest_bot - tuned["below_ladder"]
        for point in range(POINTS):
            score = (centre + offset_at(point) - lowest) / tuned["below_ladder_sd"]
            fit = math.exp(-0.5 * score * score) + math.exp(tuned["away_log_likelihood"])
            for row in range(MOST_ROWS):
                likelihood[row, point] *= fit
    else:
        weigh_signals(likelihood, centre, _STYLES, model, evidence, signals)
    update(grid, likelihood, tuned)


def stranger(calibration: Calibration) -> Rating:
    """Return what is believed of a player before any match."""
    scale = calibration.flat
    return Rating.around(float(scale.mean), stranger_sd(scale, RATING_RECORDS[0]))


def verdict(calibration: Calibration, rating: Rating) -> str:
    """Say in plain words how good a player is."""
    vague = rating.sd > RATING.too_wide_to_tell * stranger(calibration).sd
    return "too little play to tell yet" if vague else calibration.in_words(rating.elo)


class RatingFilter:
    def __init__(self, calibration: Calibration, prior: Rating | None = None) -> None:
        """`prior` is what else is known of this player."""
        self._calibration = calibration
        self._records: Records = np.zeros(1, FILTER)
        begin_filter(self._records[0], calibration.flat, *_elo_and_sd(prior), RATING_RECORDS[0])

    def rating(self) -> Rating:
        return Rating(*map(float, filter_rating(self._records[0], RATING_RECORDS[0])))

    def verdict(self) -> str:
        return verdict(self._calibration, self.rating())

    def record(self, evidence: Evidence, against: Rating | None = None) -> None:
        """Learn from a match. `against` is the other side's rating, if it was not our opponent."""
        record_evidence(
            self._records[0],
            self._calibration.flat,
            evidence.flat(),
            *self._calibration.numbered(evidence),
            _elo_and_sd(against),
            RATING_RECORDS[0],
        )


def _elo_and_sd(rating: Rating | None) -> tuple[float, float]:
    return (math.nan, math.nan) if rating is None else (float(rating.elo), float(rating.sd))
