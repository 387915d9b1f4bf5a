"""A player's rating on a calibrated scale, from all the evidence so far.

It is a Bayes filter on a grid. A signal model misreads each player by a lasting amount, their
style error, which no number of readings reveals. So the filter keeps a posterior over the Elo and
that amount together. Results are fooled far less, and as they add up they tell the two apart.
"""

import math

import numpy as np

from playsense.compiled import Floats
from playsense.saving import Json
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.grid import OFFSETS, changes, normalised, packed, rating_on, unpacked
from playsense.skill.parameters import RATING
from playsense.skill.rating import (
    ELO_PER_LOGIT,
    Rating,
    flattening,
    result_chance,
    result_likelihood,
)
from playsense.skill.signal_model import NO_ATTEMPT

_STYLES = np.sinh(np.linspace(-2.2, 2.2, 13))[:, None]  # in standard deviations
_STYLE_PRIOR = (1 + _STYLES**2 / 4) ** -3.5 * np.hypot(1, _STYLES)  # Student's t, by cell width


def stranger(calibration: Calibration) -> Rating:
    """Return what is believed of a player before any match."""
    if calibration.people is not None:
        return Rating.around(calibration.people.mean, calibration.people.sd)
    ladder = np.array(list(calibration.bots.values()))
    return Rating.around(float(ladder.mean()), RATING.prior_width * float(ladder.std()))


class RatingFilter:
    def __init__(self, calibration: Calibration, prior: Rating | None = None) -> None:
        """`prior` is what else is known of this player. It is not saved."""
        self._calibration, anyone = calibration, stranger(calibration)
        self._of_people = prior is None and calibration.people is not None
        self._prior_sd, prior = anyone.sd, prior or anyone
        self._grid = prior.elo + OFFSETS
        self._weights = normalised(_STYLE_PRIOR * np.exp(-0.5 * (OFFSETS / prior.sd) ** 2))

    def rating(self) -> Rating:
        rating = rating_on(self._grid, self._weights)
        elo, low, high = vars(rating).values()
        if self._of_people:
            # An interval that is right on average is seldom right for the weakest and strongest.
            # So, as far as the evidence allows, it leans less on the prior than the estimate does.
            learnt = max(1 - (rating.sd / self._prior_sd) ** 2, 0.0)
            undone = np.exp(
                0.5 * RATING.prior_undone * learnt * (OFFSETS / self._prior_sd).clip(-3, 3) ** 2
            )
            _, low, high = vars(rating_on(self._grid, normalised(self._weights * undone))).values()
        return Rating(
            elo,
            elo - math.hypot(elo - low, RATING.match_up),
            elo + math.hypot(high - elo, RATING.match_up),
        )

    def verdict(self) -> str:
        """Say in plain words how good the player is."""
        rating = self.rating()
        vague = rating.sd > RATING.too_wide_to_tell * self._prior_sd
        return "too little play to tell yet" if vague else self._calibration.in_words(rating.elo)

    def record(self, evidence: Evidence, against: Rating | None = None) -> None:
        """Learn from a match. `against` is the other side's rating, if it was not our opponent."""
        logs = self._result_fit(evidence, against)
        if NO_ATTEMPT in evidence.signals:  # such a player can beat nobody, whatever else shows
            lowest = min(self._calibration.bots.values()) - RATING.below_ladder
            logs = logs + np.logaddexp(
                -0.5 * ((self._grid - lowest) / RATING.below_ladder_sd) ** 2,
                RATING.away_log_likelihood,
            )
        elif model := self._calibration.model_for(evidence.kind):
            graded = self._calibration.graded(evidence)
            played_like = self._grid + model.style_error(graded) * _STYLES
            logs = logs + model.log_likelihood(graded, played_like)
        weighed = normalised(self._weights * np.exp(logs - logs.max()))
        self._weights = normalised(weighed @ changes(1.0).T)

    def _result_fit(self, evidence: Evidence, against: Rating | None) -> Floats:
        if against is None and evidence.strength is not None:
            elo = self._calibration.elo_at(evidence.strength)
            leeway = RATING.levelling_error * evidence.levelling
            against = Rating(elo, elo - leeway, elo + leeway)
        in_signals = evidence.kind == "first" or not self._calibration.counts_results
        counted = not (in_signals and evidence.decisions)
        if against is None or evidence.result is None or not counted:
            return np.zeros(len(self._grid))
        slope = flattening((against.sd / ELO_PER_LOGIT) ** 2)
        chance = result_chance((self._grid - against.elo) * slope)
        return np.log(result_likelihood(chance, evidence.result))

    def state(self) -> Json:
        return {"weights": packed(self._weights)}

    def restore(self, state: Json) -> None:
        self._weights = unpacked(state["weights"]).reshape(self._weights.shape)
