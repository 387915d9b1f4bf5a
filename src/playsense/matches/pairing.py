"""What `Opponent` and `Matcher` share: one player, the terms of their matches, and the dice."""

import dataclasses
import secrets
from collections.abc import Callable, Sequence

from playsense.compiled import Stream, new_stream
from playsense.decision import Choice
from playsense.errors import InputError, check_seed
from playsense.matches.report import Report
from playsense.opponents.baselines import ChallengeSensitive, Posas, Rosas
from playsense.opponents.challenge import Challenge
from playsense.opponents.dial import Controller, FixedStrength
from playsense.opponents.even import Even
from playsense.saving import Json
from playsense.skill.evidence import Evidence, hva
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill

_BASELINES: dict[str, Callable[[Stream], Controller]] = {
    "rosas": Rosas,
    "posas": Posas,
    "challenge": ChallengeSensitive,
}
STYLES = ("even", *_BASELINES, "strongest")
PUBLISHED_STYLES = ("rosas", "posas")  # these use the published search as well

# From match to match. A level game is harder for a weak player and oftener drawn, so it fades fast.
_DOUBT_KEPT = 0.1


@dataclasses.dataclass(frozen=True)
class Terms:
    """How one match is to be played."""

    style: str
    challenge: Challenge
    strength: float
    doubt: float
    """1 with a stranger, and soon 0."""

    @property
    def adapts(self) -> bool:
        return self.style == "even" and self.challenge.strength is None

    def controller(self, stream: Stream) -> Controller:
        """Make the controller for one round."""
        if self.style in _BASELINES:
            return _BASELINES[self.style](stream)
        if self.adapts:
            return Even(self.strength, self.challenge, self.doubt, stream)
        return FixedStrength(self.strength, stream)

    def evidence(self, result: float, choices: Sequence[Choice]) -> Evidence:
        """Return what a result shows by itself. A baseline has no strength to measure it by."""
        if self.style in _BASELINES:
            return Evidence(result)
        levelled = self.adapts and not any(choice.decision.keeps_score for choice in choices)
        return Evidence(result, self.strength, doubt=self.doubt if levelled else 0.0)


class Pairing:
    def __init__(self, style: str, challenge: Challenge, skill: Skill, seed: int | None) -> None:
        if style not in STYLES:
            raise InputError(f"There is no opponent {style!r}. Choose {', '.join(STYLES)}.")
        self.style, self.skill = style, skill
        self.set_challenge(challenge)
        self.seed = secrets.randbits(53) if seed is None else check_seed(seed)
        self.started = 0
        """Counts abandoned matches too, so that the next does not repeat one."""

    def set_challenge(self, challenge: Challenge) -> None:
        if not isinstance(challenge, Challenge):
            raise InputError(f"The terms must be a playsense.Challenge, not {challenge!r}.")
        if self.style != "even" and challenge != Challenge():
            raise InputError(
                f"Only the even opponent takes a target or a strength, not {self.style}."
            )
        self.challenge = challenge

    def terms(self) -> Terms:
        wanted = (
            1.0 if self.style == "strongest" else self.skill.strength_for(self.challenge.target)
        )
        doubt = _DOUBT_KEPT ** min(self.skill.matches, 50)
        return Terms(self.style, self.challenge, self.challenge.limit(wanted), doubt)

    def stream(self) -> Stream:
        """Return the next match's own stream."""
        return new_stream(self.seed, self.started, self.skill.matches)

    def finish(self, evidence: Evidence, choices: Sequence[Choice]) -> Report:
        self.skill.record(evidence)
        return Report(
            result=evidence.result,
            hva=hva(choices),
            rating=self.skill.rating(),
            calibrated=self.skill.calibration is not None,
            summary=self.skill.summary(),
            evidence=evidence,
            decisions=tuple(choices),
        )

    def state(self) -> Json:
        return {
            "style": self.style,
            "challenge": dataclasses.asdict(self.challenge),
            "skill": self.skill.to_json(),
            "seed": self.seed,
            "started": self.started,
        }

    @classmethod
    def restore(cls, state: Json) -> "Pairing":
        challenge, skill = Challenge(**state["challenge"]), Skill.from_json(state["skill"])
        pairing = cls(state["style"], challenge, skill, state["seed"])
        pairing.started = max(int(state["started"]), 0)
        return pairing


class Paired:
    """The part of a pairing that `Opponent` and `Matcher` show to a game."""

    _pairing: Pairing

    @property
    def skill(self) -> Skill:
        """What is known of the player."""
        return self._pairing.skill

    @property
    def rating(self) -> Rating:
        return self.skill.rating()

    @property
    def challenge(self) -> Challenge:
        """Replace this to change the terms. A match under way keeps its own."""
        return self._pairing.challenge

    @challenge.setter
    def challenge(self, challenge: Challenge) -> None:
        self._pairing.set_challenge(challenge)
        self._terms_changed()

    def _terms_changed(self) -> None:
        """For one whose next match is already set up."""
