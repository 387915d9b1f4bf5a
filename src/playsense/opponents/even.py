"""The even controller. Each match has one strength, set from what is known of the player."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Record, Records, Stream
from playsense.decision import Decision
from playsense.opponents.challenge import FlatChallenge
from playsense.opponents.fallible import choose_fallibly, mean_strength, new_fallible
from playsense.opponents.steering import UNKNOWN, new_steering, steer

_NONE = np.zeros(0, np.int64)


class FlatDecision(NamedTuple):
    """A `Decision` for compiled code."""

    trade: Floats
    quality: Floats
    lead: float
    keeps_score: bool
    progress: float
    """Or `UNKNOWN`."""
    winning: int
    """Or −1."""
    forced: Ints
    oversights: Ints
    """These two are empty where nothing is known."""
    spread: Floats
    most_gain: Floats
    liveliness: Floats
    """These three hold zeros where nothing is known."""
    lull: float
    scale: float
    contested: bool


class EvenState(NamedTuple):
    steering: Records
    fallible: Records


def new_even(
    strength: float,
    challenge: FlatChallenge,
    stranger: bool,
    oversights: Floats,
    steering: Record,
    fallible: Record,
) -> EvenState:
    """Start one round. `steering` and `fallible` are the parameters of each."""
    return EvenState(
        new_steering(strength, challenge, steering),
        new_fallible(strength, challenge, stranger, oversights, fallible),
    )


def choose_evenly(even: EvenState, stream: Stream, decision: FlatDecision) -> int:
    """Steer a running score if the game has one, and otherwise err as the player does."""
    if decision.keeps_score:
        even.steering[0]["keeps_score"] = True
    quality, lead, winning = decision.quality, decision.lead, decision.winning
    if winning >= 0 or not decision.keeps_score:
        known = decision.forced, decision.oversights
        return choose_for_result(even, stream, quality, lead, winning, known)
    return steer(
        even.steering,
        stream,
        np.empty(len(quality)),
        quality,
        decision.trade,
        decision.spread,
        decision.most_gain,
        decision.liveliness,
        (lead, decision.lull, decision.scale),
        decision.progress,
        decision.contested,
    )


def choose_for_result(
    even: EvenState,
    stream: Stream,
    quality: Floats,
    lead: float,
    winning: int,
    known: tuple[Ints, Ints],
) -> int:
    """Take a win, or else err as the player does. `known` is the proofs and the oversights."""
    if winning >= 0:
        return winning
    scratch = np.empty((3, len(quality)))
    return choose_fallibly(even.fallible, stream, scratch, quality, lead, known[0], known[1])


def played_strength(even: EvenState) -> tuple[float, float]:
    """Return the strength and the levelling that a result against it is measured by."""
    fallible = even.fallible[0]
    if fallible["stranger"] and not even.steering[0]["keeps_score"]:
        return mean_strength(fallible), 1.0
    return float(fallible["given"]), 0.0


class Even:
    def __init__(self, state: EvenState, stream: Stream) -> None:
        self.state, self._stream = state, stream

    def choose(self, decision: Decision) -> int:
        zeros = np.zeros(len(decision.trade))
        flat = FlatDecision(
            decision.trade,
            decision.quality,
            decision.lead,
            decision.keeps_score,
            UNKNOWN if decision.progress is None else decision.progress,
            -1 if decision.winning is None else decision.winning,
            _NONE if isinstance(decision.forced, int) else decision.forced,
            _NONE if decision.oversights is None else decision.oversights,
            zeros if decision.spread is None else decision.spread,
            zeros if decision.most_gain is None else decision.most_gain,
            zeros if decision.liveliness is None else decision.liveliness,
            decision.lull,
            decision.scale,
            decision.contested,
        )
        return choose_evenly(self.state, self._stream, flat)
