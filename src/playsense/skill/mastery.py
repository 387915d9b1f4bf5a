"""The last step of the Adaptive Training Framework: when has a learner trained enough?"""

import math
import numbers
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from playsense.errors import InputError, check_target
from playsense.skill.calibration import Calibration
from playsense.skill.rating import ELO_PER_LOGIT, Rating

# A learner is checked after every match, which gives luck many chances. So the bar is far above
# what one look would need, and highest at first: z = _BAR + _EARLY_BAR / matches.
_BAR, _EARLY_BAR = 1.2, 4.0
_SETTLING, _WINDOW = 4, 15  # matches: a rating's first moves are not learning
_SHORTEST_TREND = 6
_PROGRESS = 0.55  # a rise of so many standard deviations of the rating


class Progress(StrEnum):
    TOO_EARLY = "too early to tell"
    PROGRESSING = "progressing"
    STUCK = "stuck"
    MASTERED = "mastered"


@dataclass(frozen=True)
class Mastery:
    """The rating that an instructor asks for."""

    elo: float

    def __post_init__(self) -> None:
        if not (isinstance(self.elo, numbers.Real) and math.isfinite(self.elo)):
            raise InputError(f"Mastery must be a rating, not {self.elo!r}.")

    @classmethod
    def beating(cls, bot: str, win_rate: float, calibration: Calibration | None) -> "Mastery":
        """Mastery as a win rate against a bot of the game's ladder."""
        if calibration is None:
            raise InputError("A goal against a bot needs a calibration. Run `playsense calibrate`.")
        odds = check_target(win_rate) / (1 - win_rate)
        return cls(calibration.elo_of(bot) + ELO_PER_LOGIT * math.log(odds))

    @classmethod
    def parse(cls, text: str, calibration: Calibration | None) -> "Mastery":
        """Read a rating such as "1600", or a win rate against a bot such as "70%:easy"."""
        if against := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*%\s*:(.+)", text):
            return cls.beating(against[2], float(against[1]) / 100, calibration)
        if not re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", text):
            raise InputError(
                f"Give mastery as a rating (1600) or a win rate (70%:easy), not {text!r}."
            )
        return cls(float(text))

    def progress(self, curve: Sequence[Rating]) -> Progress:
        """Judge a learner by their rating after each match. Mastery, once shown, is kept."""
        if self.reached_at(curve) is not None:
            return Progress.MASTERED
        recent = curve[_SETTLING:][-_WINDOW - 1 :]
        if len(recent) <= _SHORTEST_TREND:
            return Progress.TOO_EARLY
        if recent[-1].elo - recent[0].elo > _PROGRESS * recent[-1].sd:
            return Progress.PROGRESSING
        # One who seems to be at the goal lacks only proof.
        undecided = len(recent) <= _WINDOW or recent[-1].elo >= self.elo
        return Progress.TOO_EARLY if undecided else Progress.STUCK

    def reached_at(self, curve: Sequence[Rating]) -> int | None:
        """Return the number of the match that showed mastery."""
        for matches, rating in enumerate(curve, 1):
            if rating.elo - self.elo >= (_BAR + _EARLY_BAR / matches) * rating.sd:
                return matches
        return None
