"""How players of each strength choose among reviewed moves, and so what a player's moves show.

A move is made with probability (1 − slip) · softmax(weights · traits) + slip / moves. The weights
are quadratic in the player's level, and the logit of the slip is linear in it. A level is a
strength in standard deviations of the players who were fitted.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.skill.evidence import EVEN_SPREAD, ReviewedTurn

TRAITS = 12
WEIGHTS = 3 * TRAITS + 2

_LEVELS = np.linspace(-3, 3, 25)
_TRUST = 0.75  # the moves of one game are not independent


@dataclass(frozen=True)
class ChoiceModel:
    weights: list[float]
    """Each trait's weight for 1, for the level and for its square; then the slip's two."""

    def __post_init__(self) -> None:
        if len(self.weights) != WEIGHTS:
            raise InputError(f"its choice model does not have {WEIGHTS} weights.")

    def level(self, turns: Sequence[ReviewedTurn]) -> float:
        """Return the expected level of a player who made these moves."""
        moves, weights = Moves(turns), np.array(self.weights)
        powers = np.vander(_LEVELS, 3, increasing=True)
        appeal = moves.traits @ (powers @ weights[:-2].reshape(3, TRAITS)).T
        slips = slip_chances(powers, weights)
        chances = (1 - slips) * moves.softmax(appeal)[moves.chosen] + slips / moves.counts[:, None]
        logs = _TRUST * np.log(chances).sum(0) - _LEVELS**2 / 2
        return float(np.average(_LEVELS, weights=np.exp(logs - logs.max())))


def slip_chances(powers: Floats, weights: Floats) -> Floats:
    """Each row of `powers` is 1, a level and its square."""
    return np.asarray(1 / (1 + np.exp(-powers[:, :2] @ weights[-2:])))


class Moves:
    """The legal moves of many turns, end to end, each with a row of traits."""

    def __init__(self, turns: Sequence[ReviewedTurn]) -> None:
        self.counts = np.array([len(turn.values) for turn in turns])
        self._starts = np.cumsum(self.counts) - self.counts
        self.chosen = self._starts + [turn.chosen for turn in turns]
        values, second_opinion, forced = (
            np.fromiter(itertools.chain.from_iterable(lists), np.float64)
            for lists in zip(
                *((it.values, it.second_opinion, it.forced) for it in turns), strict=True
            )
        )
        # Anyone sees a win in one, and only the strong see one in five.
        wins = forced == 1, (forced > 1) & (forced <= 3), forced > 3
        losses = (forced < 0) & (forced >= -2), (forced < -2) & (forced >= -4), forced < -4
        self.traits = np.column_stack(
            [*self._worth(values), *self._worth(second_opinion), *wins, *losses]
        )

    def softmax(self, appeal: Floats) -> Floats:
        odds = np.exp(appeal - self._over_turn(np.maximum, appeal))
        return odds / self._over_turn(np.add, odds)

    def _worth(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the moves' gains over the average, the same in their spread, and root regrets."""
        counts = np.repeat(self.counts, self.counts)
        gains = values - self._over_turn(np.add, values) / counts
        spread = np.sqrt(self._over_turn(np.add, gains**2) / counts)
        regrets = self._over_turn(np.maximum, values) - values
        return gains, gains / (spread + EVEN_SPREAD), np.sqrt(regrets)

    def _over_turn(self, operation: np.ufunc, values: Floats) -> Floats:
        """Give each move the sum or the maximum over its turn."""
        return np.repeat(operation.reduceat(values, self._starts), self.counts, axis=0)
