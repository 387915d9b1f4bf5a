"""The even controller. Each match has one strength, set from what is known of the player."""

import functools
import math

import numpy as np

from playsense.compiled import Floats, Stream, brief, random_index
from playsense.decision import Decision
from playsense.opponents.challenge import Challenge
from playsense.opponents.steering import Steering
from playsense.opponents.steering_parameters import SteeringParameters
from playsense.opponents.strength import move_chances

_LEVELLING = 30.0  # how much a move's distance from the wanted value counts, with a stranger


class Even:
    """Steers a running score. In a game with only a result, it plays at its strength.

    `levelling`, from 0 to 1, then favours moves that keep the position level.
    """

    def __init__(
        self,
        strength: float,
        challenge: Challenge,
        levelling: float,
        parameters: SteeringParameters,
        stream: Stream,
    ) -> None:
        self._steering = Steering(strength, challenge, parameters, stream)
        terms = strength, challenge.floor, challenge.ceiling, 1 - 2 * challenge.target, levelling
        self._play = functools.partial(_play, terms, stream)

    def choose(self, decision: Decision) -> int:
        if decision.winning is not None:
            return decision.winning
        if decision.keeps_score:
            return self._steering.choose(decision)
        return self._play(np.empty(len(decision.trade)), decision.quality, decision.lead)


@brief
def _play(
    terms: tuple[float, float, float, float, float],
    stream: Stream,
    chances: Floats,
    quality: Floats,
    lead: float,
) -> int:
    strength, floor, ceiling, wanted_value, levelling = terms
    move_chances(quality, min(max(strength, floor), ceiling), chances)
    for index in range(len(quality)):
        excess = lead + quality[index] - wanted_value
        # Shunning good moves would take it below a floor, and shunning bad ones above a ceiling.
        free = floor == -1 if excess > 0 else ceiling == 1
        chances[index] *= math.exp(-_LEVELLING * levelling * free * excess**2)
    return random_index(stream, chances)
