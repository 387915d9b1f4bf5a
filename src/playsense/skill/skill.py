"""All that is known of one player's skill in one game."""

import math
from typing import Self

import numpy as np

from playsense.decision import OVERSIGHTS
from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.skill.belief import Belief
from playsense.skill.calibration import MEDIUM_ELO, Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.parameters import RATING
from playsense.skill.rating import Rating, check_result
from playsense.skill.rating_filter import RatingFilter


def _from_version_1(state: Json) -> Json:
    return state | {
        "filter": state["tracker"],
        "left": 0,
        "streak": 0,
        "last_strength": 0.0,
        "oversights": [[0, 0]] * OVERSIGHTS,
    }


class Skill(Saveable):
    """The player's rating, and the strength that the opponent needs against them.

    That strength starts from the rating. A correction, learnt from results alone, then holds the
    target win rate even for a player whom the rating misjudges.
    """

    FORMAT = "skill"
    MIGRATIONS = (_from_version_1,)

    def __init__(self, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self.matches = 0
        """How many have shown something of the player."""
        self.left = 0
        """How many the player left before the end, without resigning."""
        self.oversights = np.zeros((OVERSIGHTS, 2))
        """For each kind of glaring mistake, how many they have made lately, and could have made."""
        self._streak, self._last_strength = 0, 0.0
        self._filter = RatingFilter(calibration) if calibration else None
        sd = RATING.correction_sd if calibration else RATING.uncalibrated_sd
        self._correction = Belief(0.0, sd, slope_factor=RATING.slope_factor)
        self._rating = self._rate()

    @property
    def wants_signals(self) -> bool:
        """Signals can take a search of their own, and only a calibration reads them."""
        return self.calibration is not None

    def rating(self) -> Rating:
        return self._rating

    def summary(self) -> str:
        """Tell the rating in plain words."""
        if self._filter is not None:
            return f"Rated {self._rating}: {self._filter.verdict()}."
        if self.matches and self._rating == Skill().rating():
            return "Not rated: against a baseline that needs a scale. Run `playsense calibrate`."
        vague = self._rating.sd > RATING.too_wide_to_tell * RATING.uncalibrated_sd
        verdict = "Too little to tell yet:" if vague else "Rated"
        return f"{verdict} {self._rating}, from results alone, as this game has no calibration."

    def strength_for(self, target: float) -> float:
        """Return the strength at which the player's expected score is `target`."""
        return (
            self._rated_strength() + self._correction.strength_for(target) / RATING.elo_a_strength
        )

    def elo_at(self, strength: float) -> float:
        """Return the rating of the player whom the opponent matches at this strength."""
        if self.calibration is None:
            return MEDIUM_ELO + RATING.elo_a_strength * (strength - RATING.usual_strength)
        return self.calibration.elo_at(strength)

    def chance_against(self, strength: float) -> float:
        """Return the player's expected score against the opponent at this strength."""
        return self._correction.chance(self._beyond_rating(strength))

    def record(self, evidence: Evidence) -> None:
        result, strength = evidence.result, evidence.strength
        if result is not None:
            check_result(result)
        if result is not None and strength is not None:
            self._correction.record(self._beyond_rating(strength), result)
            self._extend_streak(strength, result)
        self.left += evidence.left
        self._count_oversights(evidence)
        if evidence.is_empty or (result is None and self._filter is None):
            return
        if self._filter is not None:
            self._filter.record(evidence)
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
            return RATING.usual_strength
        return self.calibration.strength_at(self._rating.elo)

    def _beyond_rating(self, strength: float) -> float:
        return RATING.elo_a_strength * (strength - self._rated_strength())

    def _count_oversights(self, evidence: Evidence) -> None:
        if evidence.oversights:
            counts = np.array(evidence.oversights)
            self.oversights = self.oversights * RATING.oversights_kept ** counts[:, 1:] + counts

    def _extend_streak(self, strength: float, result: float) -> None:
        """Count wins in a row against an opponent that gets no harder, and losses likewise."""
        if result == 1 and strength <= self._last_strength:
            self._streak = max(self._streak, 0) + 1
        elif result == 0 and (strength >= self._last_strength or strength <= RATING.worst_play):
            self._streak = min(self._streak, 0) - 1
        else:
            self._streak = 0
        self._last_strength = strength

    def _rate(self) -> Rating:
        if self._filter is not None:
            rating = self._filter.rating()
        else:
            rating = Rating(*(MEDIUM_ELO + elo for elo in vars(self._correction.rating()).values()))
        if abs(self._streak) < RATING.open_streak:
            return rating
        # After such a streak only the prior and the edge of the grid would bound the interval,
        # unless earlier results against this strength show the streak to be luck.
        chance, at_worst = (
            self.chance_against(self._last_strength),
            self._last_strength <= RATING.worst_play,
        )
        if self._streak > 0 and chance > RATING.open_chance:
            return Rating(rating.elo, min(rating.low, rating.elo - RATING.open_reach), math.inf)
        if self._streak < 0 and (chance < 1 - RATING.open_chance or at_worst):
            return Rating(rating.elo, -math.inf, max(rating.high, rating.elo + RATING.open_reach))
        return rating

    def _state(self) -> Json:
        return {
            "matches": self.matches,
            "left": self.left,
            "oversights": self.oversights.tolist(),
            "streak": self._streak,
            "last_strength": self._last_strength,
            "correction": self._correction.to_json(),
            "calibration": self.calibration and self.calibration.to_json(),
            "filter": self._filter and self._filter.state(),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        skill = cls(state["calibration"] and Calibration.from_json(state["calibration"]))
        skill.matches, skill.left = max(int(state["matches"]), 0), max(int(state["left"]), 0)
        skill._streak, skill._last_strength = int(state["streak"]), float(state["last_strength"])
        skill.oversights = np.abs(np.array(state["oversights"], float)).reshape(OVERSIGHTS, 2)
        skill._correction = Belief.from_json(state["correction"])
        if skill._filter is not None:
            skill._filter.restore(state["filter"])
        skill._rating = skill._rate()
        return skill
