"""What `Opponent` and `Matcher` share: one player, and the terms and seeds of their matches."""

import dataclasses
import functools
import math
import secrets
from collections.abc import Callable, Sequence
from typing import TypeAlias

from playsense.compiled import Floats, Record, Stream, as_records, new_stream
from playsense.decision import Choice
from playsense.errors import InputError, check_seed
from playsense.matches.report import OutOfReach, Report
from playsense.opponents.baselines import ChallengeSensitive, Posas, Rosas
from playsense.opponents.challenge import Challenge, FlatChallenge, adapts, allowed, limits
from playsense.opponents.custom import Checked
from playsense.opponents.even import Even, new_even, played_strength
from playsense.opponents.fallible import FALLIBLE_RECORDS
from playsense.opponents.steering_parameters import SteeringParameters
from playsense.opponents.strength import Controller, FixedStrength
from playsense.saving import Json
from playsense.skill.evidence import Evidence, hva
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill, chance_against, strength_for

Style: TypeAlias = str | Callable[[], Controller]
"""A name from `STYLES`, or a class of your own that makes a controller."""

_BASELINES: dict[str, Callable[[Stream], Controller]] = {
    "rosas": Rosas,
    "rosas-rule": Rosas,  # on our search
    "posas": Posas,
    "challenge": ChallengeSensitive,
}
STYLES = ("even", *_BASELINES, "strongest")

WITHIN_REACH, TOO_STRONG, TOO_WEAK = range(3)
_REACHES: tuple[OutOfReach, ...] = (None, "too strong", "too weak")
_REACH_MATCHES, _REACH_MARGIN = 5, 0.3  # the share of the way from the target to always, or never
_REACH_IN_WORDS = {
    "too strong": " The opponent cannot play well enough to hold this player.",
    "too weak": " The opponent cannot play badly enough to hold this player.",
    None: "",
}
_parameter_records = functools.lru_cache(maxsize=8)(as_records)


def match_strength(skill: Record, challenge: FlatChallenge, strongest: float) -> float:
    """Return the even opponent's strength for the next match."""
    return allowed(strength_for(skill, challenge.target), challenge, strongest)


def is_stranger(skill: Record) -> bool:
    return bool(skill["matches"] == 0)


def reach(skill: Record, challenge: FlatChallenge, strongest: float) -> int:
    """Say whether the player is clearly too strong or too weak for any strength that is allowed."""
    if not adapts(challenge) or skill["matches"] < _REACH_MATCHES:
        return WITHIN_REACH
    target, (least, most) = challenge.target, limits(challenge, strongest)
    if chance_against(skill, most) > target + _REACH_MARGIN * (1 - target):
        return TOO_STRONG
    # The weakest play of all lies off the grid of strengths, and only the open interval tells.
    at_weakest = (
        skill["low"] == -math.inf
        and match_strength(skill, challenge, strongest) <= skill["parameters"]["worst_play"]
    )
    below = chance_against(skill, least) < target - _REACH_MARGIN * target
    return TOO_WEAK if below or at_weakest else WITHIN_REACH


def stream_branch(started: int, skill: Record) -> tuple[int, int]:
    """Name a match's own random stream. `started` tells apart matches that taught nothing."""
    return started, int(skill["matches"])


@dataclasses.dataclass(frozen=True)
class Terms:
    """How one match is to be played."""

    style: Style
    challenge: Challenge
    strength: float
    stranger: bool
    """Whether nothing is known of the player yet."""
    oversights: Floats
    """The player's, as in `Skill`."""

    @property
    def adapts(self) -> bool:
        return self.style == "even" and adapts(self.challenge.flat)

    @property
    def published_search(self) -> bool:
        """Whether the style is one that was published with a search of its own."""
        return self.style in ("rosas", "posas")

    def controller(self, stream: Stream, steering: SteeringParameters) -> Controller:
        """Make the controller for one round."""
        if not isinstance(self.style, str):
            return Checked(self.style())
        if self.style in _BASELINES:
            return _BASELINES[self.style](stream)
        if self.adapts:
            tuned = _parameter_records(steering)[0], FALLIBLE_RECORDS[0]
            player = self.stranger, self.oversights
            return Even(new_even(self.strength, self.challenge.flat, *player, *tuned), stream)
        return FixedStrength(self.strength, stream)

    def evidence(self, result: float | None, controller: Controller | None) -> Evidence:
        """Return what a result shows by itself. A baseline has no strength to measure it by."""
        if self.style not in ("even", "strongest"):
            return Evidence(result)
        if isinstance(controller, Even):
            strength, levelling = played_strength(controller.state)
            return Evidence(result, strength, levelling=levelling)
        return Evidence(result, self.strength)


class PlayerSession:
    """One player's run of matches against one opponent."""

    _strongest = 1.0

    def __init__(self, style: Style, challenge: Challenge, skill: Skill, seed: int | None) -> None:
        if not (callable(style) or style in STYLES):
            raise InputError(
                f"There is no opponent {style!r}. Choose {', '.join(STYLES)}, or give a class."
            )
        self.style = style
        self.skill = skill
        """What is known of the player."""
        self._challenge = self._checked(challenge)
        given = check_seed(seed)
        self._seed = secrets.randbits(53) if given is None else given
        self._started = 0  # counts unfinished matches too, so that the next does not repeat one

    @property
    def rating(self) -> Rating:
        return self.skill.rating()

    @property
    def challenge(self) -> Challenge:
        """Replace this to change the terms. A match under way keeps its own."""
        return self._challenge

    @challenge.setter
    def challenge(self, challenge: Challenge) -> None:
        self._challenge = self._checked(challenge)

    @property
    def out_of_reach(self) -> OutOfReach:
        """Whether the player is clearly too strong or too weak for any strength that is allowed."""
        if self.style != "even":
            return None
        return _REACHES[reach(self.skill.flat, self.challenge.flat, self._strongest)]

    def summary(self) -> str:
        """Tell the rating in plain words."""
        return self.skill.summary() + _REACH_IN_WORDS[self.out_of_reach]

    def terms(self) -> Terms:
        """Return the terms of the next match."""
        skill, challenge = self.skill, self.challenge.flat
        wanted = 1.0 if self.style == "strongest" else skill.strength_for(challenge.target)
        strength, stranger = allowed(wanted, challenge, self._strongest), is_stranger(skill.flat)
        return Terms(self.style, self.challenge, strength, stranger, skill.oversights)

    def stream(self, *, advance: bool = True) -> Stream:
        """Return the next match's own random stream."""
        self._started += advance
        return new_stream(self._seed, *stream_branch(self._started, self.skill.flat))

    def record(self, evidence: Evidence, choices: Sequence[Choice]) -> Report:
        """Rate the player on a match that has ended. `choices` are the opponent's."""
        self.skill.record(evidence)
        return Report(
            result=evidence.result,
            hva=hva(choices),
            rating=self.skill.rating(),
            calibrated=self.skill.calibration is not None,
            summary=self.summary(),
            evidence=evidence,
            decisions=tuple(choices),
            left=evidence.left,
            out_of_reach=self.out_of_reach,
        )

    def _checked(self, challenge: Challenge) -> Challenge:
        if not isinstance(challenge, Challenge):
            raise InputError(f"The terms must be a playsense.Challenge, not {challenge!r}.")
        if self.style != "even" and challenge != Challenge():
            name = style_name(self.style)
            raise InputError(f"Only the even opponent takes a target or a strength, not {name}.")
        return challenge

    def _session_state(self) -> Json:
        return {
            "style": style_name(self.style),
            "challenge": dataclasses.asdict(self.challenge),
            "skill": self.skill.to_json(),
            "seed": self._seed,
            "started": self._started,
        }

    def _restore_session(self, state: Json, style: Style | None) -> None:
        """No file loads code, so a style of the user's own must be given again."""
        if style is None and state["style"] not in STYLES:
            raise InputError(f"it plays as {state['style']}. Pass that class as style.")
        challenge, skill = Challenge(**state["challenge"]), Skill.from_json(state["skill"])
        PlayerSession.__init__(self, style or state["style"], challenge, skill, state["seed"])
        self._started = max(int(state["started"]), 0)


def style_name(style: Style) -> str:
    if isinstance(style, str):
        return style
    return f"{style.__module__}:{getattr(style, '__qualname__', type(style).__name__)}"
