"""All that is known of one player's skill in one game."""

from typing import Self

from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.skill.belief import Belief
from playsense.skill.calibration import MEDIUM_ELO, Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating, check_result
from playsense.skill.tracker import TOO_WIDE_TO_TELL, Tracker

_ELO_A_STRENGTH = 1600.0  # roughly; the belief learns each game's own slope
_USUAL_STRENGTH = 0.3
_DOUBT_UNCALIBRATED, _DOUBT_CALIBRATED = 600.0, 150.0


class Skill(Saveable):
    """The player's rating, and the strength that the opponent needs against them.

    That strength starts from the rating. A correction, learnt from results alone, then holds the
    target win rate even for a player whom the rating misjudges.
    """

    FORMAT = "skill"

    def __init__(self, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self.matches = 0
        self._tracker = Tracker(calibration) if calibration else None
        doubt = _DOUBT_CALIBRATED if calibration else _DOUBT_UNCALIBRATED
        self._correction = Belief(0.0, doubt, slope_doubt=3)
        self._rating = self._rate()

    @property
    def wants_signals(self) -> bool:
        """Signals can take a search of their own, and only a calibration reads them."""
        return self.calibration is not None

    def rating(self) -> Rating:
        return self._rating

    def summary(self) -> str:
        """Tell the rating in plain words."""
        if self._tracker is not None:
            return f"Rated {self._rating}: {self._tracker.verdict()}."
        if self.matches and self._rating == Skill().rating():
            return "Not rated: against a baseline that needs a scale. Run `playsense calibrate`."
        vague = self._rating.sd > TOO_WIDE_TO_TELL * _DOUBT_UNCALIBRATED
        verdict = "Too little to tell yet:" if vague else "Rated"
        return f"{verdict} {self._rating}, from results alone, as this game has no calibration."

    def strength_for(self, target: float) -> float:
        """Return the strength at which the player's expected score is `target`."""
        return self._rated_strength() + self._correction.strength_for(target) / _ELO_A_STRENGTH

    def record(self, evidence: Evidence) -> None:
        check_result(evidence.result)
        if evidence.strength is not None:
            beyond_rating = evidence.strength - self._rated_strength()
            self._correction.record(_ELO_A_STRENGTH * beyond_rating, evidence.result)
        if self._tracker is not None:
            self._tracker.record(evidence)
        self.matches += 1
        self._rating = self._rate()

    def check_game(self, fingerprint: str) -> None:
        """Refuse to go on with a scale that was made for other rules."""
        if self.calibration is not None and self.calibration.game != fingerprint:
            raise InputError(
                f"This rating is calibrated for {self.calibration.game}, not {fingerprint}."
            )

    def _rated_strength(self) -> float:
        if self.calibration is None:
            return _USUAL_STRENGTH
        return self.calibration.strength_at(self._rating.elo)

    def _rate(self) -> Rating:
        if self._tracker is not None:
            return self._tracker.rating()
        nominal = self._correction.rating()
        return Rating(*(MEDIUM_ELO + elo for elo in (nominal.elo, nominal.low, nominal.high)))

    def _state(self) -> Json:
        return {
            "matches": self.matches,
            "correction": self._correction.to_json(),
            "calibration": self.calibration and self.calibration.to_json(),
            "tracker": self._tracker and self._tracker.state(),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        skill = cls(state["calibration"] and Calibration.from_json(state["calibration"]))
        skill.matches = max(int(state["matches"]), 0)
        skill._correction = Belief.from_json(state["correction"])
        if skill._tracker is not None:
            skill._tracker.restore(state["tracker"])
        skill._rating = skill._rate()
        return skill
