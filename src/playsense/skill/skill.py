"""All that is known of one player's skill in one game."""

import functools
import math
from typing import Self

import numpy as np

from playsense.compiled import Floats, Record, Records
from playsense.decision import OVERSIGHTS
from playsense.errors import InputError, check_target
from playsense.saving import Json, Saveable
from playsense.skill.belief import (
    BELIEF,
    Belief,
    begin_belief,
    belief_chance,
    belief_rating,
    belief_strength,
    record_result,
)
from playsense.skill.calibration import MEDIUM_ELO, Calibration, FlatScale, no_scale, strength_on
from playsense.skill.evidence import Evidence, FlatEvidence, shows_nothing
from playsense.skill.grid import packed, unpack
from playsense.skill.parameters import RATING, RATING_RECORDS
from playsense.skill.rating import Rating
from playsense.skill.rating_filter import (
    FILTER,
    begin_filter,
    filter_rating,
    record_evidence,
    verdict,
)
from playsense.skill.signal_model import FlatModel, no_model

SKILL = np.dtype(
    [
        ("parameters", RATING_RECORDS.dtype),
        ("calibrated", bool),
        ("matches", np.int64),
        ("left", np.int64),
        ("oversights", float, (OVERSIGHTS, 2)),
        ("streak", np.int64),  # wins in a row, or minus the losses
        ("last_strength", float),
        ("correction", BELIEF),
        ("filter", FILTER),  # unused without a scale
        # These follow from the rest, by `rate`.
        ("elo", float),
        ("low", float),
        ("high", float),
        ("rated_strength", float),  # the even strength, before the correction
    ],
    align=True,
)


def new_skill(scale: FlatScale, tuned: Record) -> Records:
    """Return a stranger's state, as an array of one record."""
    skills, calibrated = np.zeros(1, SKILL), scale.matched.size > 0
    skill = skills[0]
    skill["parameters"], skill["calibrated"] = tuned, calibrated
    sd = tuned["correction_sd"] if calibrated else tuned["uncalibrated_sd"]
    begin_belief(skill["correction"], 0.0, sd, tuned["slope_factor"])
    if calibrated:
        begin_filter(skill["filter"], scale, math.nan, math.nan, tuned)
    rate(skill, scale)
    return skills


def strength_for(skill: Record, target: float) -> float:
    correction = belief_strength(skill["correction"], target)
    return float(skill["rated_strength"] + correction / skill["parameters"]["elo_a_strength"])


def chance_against(skill: Record, strength: float) -> float:
    """Return the player's expected score against the opponent at this strength."""
    return belief_chance(skill["correction"], _beyond_rating(skill, strength))


def record_match(
    skill: Record,
    scale: FlatScale,
    evidence: FlatEvidence,
    model: FlatModel,
    signals: Floats,
    oversights: Floats,
) -> None:
    """`oversights` has a row for each kind, or none: how many were made, and could have been."""
    tuned, result, strength = skill["parameters"], evidence.result, evidence.strength
    if not (math.isnan(result) or math.isnan(strength)):
        record_result(skill["correction"], _beyond_rating(skill, strength), result, tuned)
        _extend_streak(skill, strength, result)
    skill["left"] += evidence.left
    known = skill["oversights"]
    for kind in range(len(oversights)):
        kept = tuned["oversights_kept"] ** oversights[kind, 1]
        for column in range(2):
            known[kind, column] = known[kind, column] * kept + oversights[kind, column]
    if shows_nothing(evidence) or (math.isnan(result) and not skill["calibrated"]):
        return
    if skill["calibrated"]:
        ours = (math.nan, math.nan)
        record_evidence(skill["filter"], scale, evidence, model, signals, ours, tuned)
    skill["matches"] += 1
    rate(skill, scale)


def rate(skill: Record, scale: FlatScale) -> None:
    """Work out the rating, after a match or a load."""
    tuned = skill["parameters"]
    if skill["calibrated"]:
        elo, low, high = filter_rating(skill["filter"], tuned)
        skill["rated_strength"] = strength_on(scale, elo)
    else:
        elo, low, high = belief_rating(skill["correction"])
        elo, low, high = MEDIUM_ELO + elo, MEDIUM_ELO + low, MEDIUM_ELO + high
        skill["rated_strength"] = tuned["usual_strength"]
    streak, strength = skill["streak"], skill["last_strength"]
    if abs(streak) >= tuned["open_streak"]:
        # After such a streak only the prior and the edge of the grid would bound the interval,
        # unless earlier results against this strength show the streak to be luck.
        chance = chance_against(skill, strength)
        if streak > 0 and chance > tuned["open_chance"]:
            low, high = min(low, elo - tuned["open_reach"]), math.inf
        elif streak < 0 and (chance < 1 - tuned["open_chance"] or strength <= tuned["worst_play"]):
            low, high = -math.inf, max(high, elo + tuned["open_reach"])
    skill["elo"], skill["low"], skill["high"] = elo, low, high


def _beyond_rating(skill: Record, strength: float) -> float:
    return float(skill["parameters"]["elo_a_strength"] * (strength - skill["rated_strength"]))


def _extend_streak(skill: Record, strength: float, result: float) -> None:
    """Count wins in a row against an opponent that gets no harder, and losses likewise."""
    last = skill["last_strength"]
    if result == 1 and strength <= last:
        skill["streak"] = max(skill["streak"], 0) + 1
    elif result == 0 and (strength >= last or strength <= skill["parameters"]["worst_play"]):
        skill["streak"] = min(skill["streak"], 0) - 1
    else:
        skill["streak"] = 0
    skill["last_strength"] = strength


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
        self._scale = calibration.flat if calibration else no_scale()
        self._records = new_skill(self._scale, RATING_RECORDS[0])

    @property
    def flat(self) -> Record:
        """The state that this module's functions take."""
        return self._records[0]

    @property
    def matches(self) -> int:
        """How many have shown something of the player."""
        return int(self.flat["matches"])

    @property
    def left(self) -> int:
        """How many the player left before the end, without resigning."""
        return int(self.flat["left"])

    @property
    def oversights(self) -> Floats:
        """For each kind of glaring mistake, how many they have made lately, and could have made."""
        return np.array(self.flat["oversights"])

    @property
    def wants_signals(self) -> bool:
        """Signals can take a search of their own, and only a calibration reads them."""
        return self.calibration is not None

    def rating(self) -> Rating:
        skill = self.flat
        return Rating(float(skill["elo"]), float(skill["low"]), float(skill["high"]))

    def summary(self) -> str:
        """Tell the rating in plain words."""
        rating = self.rating()
        if self.calibration is not None:
            closed = Rating(*filter_rating(self.flat["filter"], self.flat["parameters"]))
            return f"Rated {rating}: {verdict(self.calibration, closed)}."
        if self.matches and rating == _unrated():
            return "Not rated: against a baseline that needs a scale. Run `playsense calibrate`."
        vague = rating.sd > RATING.too_wide_to_tell * RATING.uncalibrated_sd
        opening = "Too little to tell yet:" if vague else "Rated"
        return f"{opening} {rating}, from results alone, as this game has no calibration."

    def strength_for(self, target: float) -> float:
        """Return the strength at which the player's expected score is `target`."""
        return strength_for(self.flat, check_target(target))

    def elo_at(self, strength: float) -> float:
        """Return the rating of the player whom the opponent matches at this strength."""
        if self.calibration is None:
            return MEDIUM_ELO + RATING.elo_a_strength * (strength - RATING.usual_strength)
        return self.calibration.elo_at(strength)

    def record(self, evidence: Evidence) -> None:
        flat, scale = evidence.flat(), self.calibration
        model, signals = scale.numbered(evidence) if scale else (no_model(), np.zeros(0))
        oversights = np.array(evidence.oversights, float).reshape(-1, 2)[:OVERSIGHTS]
        record_match(self.flat, self._scale, flat, model, signals, oversights)

    def check_game(self, fingerprint: str) -> None:
        """Refuse to go on with a scale that was made for other rules."""
        if self.calibration is not None and self.calibration.game != fingerprint:
            raise InputError(
                f"This rating is calibrated for {self.calibration.game}, not {fingerprint}."
            )

    def _state(self) -> Json:
        skill = self.flat
        return {
            "matches": self.matches,
            "left": self.left,
            "oversights": self.oversights.tolist(),
            "streak": int(skill["streak"]),
            "last_strength": float(skill["last_strength"]),
            "correction": Belief.of(self._records["correction"]).to_json(),
            "calibration": self.calibration and self.calibration.to_json(),
            "filter": self.calibration and {"weights": packed(skill["filter"]["grid"])},
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        loaded = cls(state["calibration"] and Calibration.from_json(state["calibration"]))
        skill = loaded.flat
        skill["matches"], skill["left"] = max(int(state["matches"]), 0), max(int(state["left"]), 0)
        skill["streak"] = int(state["streak"])
        skill["last_strength"] = float(state["last_strength"])
        skill["oversights"] = np.abs(np.array(state["oversights"], float)).reshape(OVERSIGHTS, 2)
        skill["correction"] = Belief.from_json(state["correction"]).records[0]
        if loaded.calibration is not None:
            unpack(skill["filter"]["grid"], state["filter"]["weights"])
        rate(skill, loaded._scale)
        return loaded


@functools.cache
def _unrated() -> Rating:
    return Skill().rating()
