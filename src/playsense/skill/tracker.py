"""A player's rating on a calibrated scale, from all the evidence so far.

A gauge misreads each player by a lasting amount, their style, which no number of readings
reveals. So the tracker keeps one belief for each of several such amounts. Results are fooled
far less, and as they add up they decide which belief holds.
"""

import math

import numpy as np

from playsense.compiled import Floats
from playsense.saving import Json
from playsense.skill.belief import Belief
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import ELO_PER_LOGIT, Rating, result_chance

_STYLES = np.sinh(np.linspace(-2.2, 2.2, 13))  # in standard deviations, closer near the middle
_STYLE_PRIOR = (1 + _STYLES**2 / 4) ** -3.5 * np.hypot(1, _STYLES)  # Student's t, by cell width
_PRIOR_WIDTH = 1.1  # of the ladder's
# A style can suit one opponent, which no play against that opponent shows. In a fighting game,
# where results add nothing to the signals, it matters twice as much. These are 90% half-widths.
_UNSEEN_STYLE, _UNSEEN_STYLE_WITHOUT_RESULTS = 90.0, 180.0
TOO_WIDE_TO_TELL = 0.8  # of the width before any match


class Tracker:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        ladder = np.array(list(calibration.bots.values()))
        self._centre = float(ladder.mean())
        self._prior_sd = _PRIOR_WIDTH * float(ladder.std())
        self._beliefs = [Belief(self._centre, self._prior_sd) for _ in _STYLES]
        self._shares = _STYLE_PRIOR / _STYLE_PRIOR.sum()

    def rating(self) -> Rating:
        mixture = self._shares @ [belief.probabilities for belief in self._beliefs]
        summary = Belief(self._centre, math.inf)
        summary.weigh(np.log(mixture))
        elo, low, high = vars(summary.rating()).values()
        counts_results = self._calibration.counts_results
        beyond = _UNSEEN_STYLE if counts_results else _UNSEEN_STYLE_WITHOUT_RESULTS
        return Rating(
            elo, elo - math.hypot(elo - low, beyond), elo + math.hypot(high - elo, beyond)
        )

    def summary(self) -> str:
        rating = self.rating()
        if rating.sd > TOO_WIDE_TO_TELL * self._prior_sd:
            return f"Too little play to tell yet: {rating}."
        return f"Rated {rating}: {self._calibration.in_words(rating.elo)}."

    def record(self, evidence: Evidence, against: Rating | None = None) -> None:
        """Learn from a match. `against` is the other side's rating, if it was not our opponent."""
        grid = self._beliefs[0].grid
        logs = np.tile(self._result_fit(evidence, against, grid), (len(_STYLES), 1))
        if gauge := self._calibration.gauges.get(evidence.kind):
            logs += gauge.log_likelihood(evidence, grid + gauge.style * _STYLES[:, None])
        for place, belief in enumerate(self._beliefs):
            self._shares[place] *= belief.probabilities @ np.exp(logs[place] - logs.max())
            belief.weigh(logs[place])
            belief.drift()
        self._shares = np.maximum(self._shares / self._shares.sum(), 1e-6)

    def _result_fit(self, evidence: Evidence, against: Rating | None, grid: Floats) -> Floats:
        if against is None and evidence.strength is not None:
            elo = self._calibration.elo_at(evidence.strength)
            against = Rating(elo, elo, elo)
        if against is None or not self._calibration.counts_results:
            return np.zeros_like(grid)
        flattening = math.sqrt(1 + math.pi / 8 * (against.sd / ELO_PER_LOGIT) ** 2)
        chance = result_chance((grid - against.elo) / flattening)
        return evidence.result * np.log(chance) + (1 - evidence.result) * np.log1p(-chance)

    def state(self) -> Json:
        beliefs = [belief.to_json() for belief in self._beliefs]
        return {"shares": self._shares.tolist(), "beliefs": beliefs}

    def restore(self, state: Json) -> None:
        self._shares = np.array(state["shares"], np.float64).reshape(_STYLES.shape)
        self._beliefs = [Belief.from_json(state["beliefs"][place]) for place in range(len(_STYLES))]
