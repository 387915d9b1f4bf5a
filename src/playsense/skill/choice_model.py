"""How players of each strength choose among reviewed moves, and so what a player's moves show.

A move is made with probability (1 − slip) · softmax(weights · features) + slip / moves. Its
features are traits derived from its value, any traits that the game supplies, and the units of any
hidden layers over both. The weights are quadratic in the player's level, and the logit of the slip
is linear in it. A level is a strength in standard deviations of the players who were fitted.
"""

import base64
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.saving import Json
from playsense.skill.evidence import EVEN_SPREAD, ReviewedTurn, Signals
from playsense.skill.traits import STEP, unpack_traits

Table: TypeAlias = NDArray[np.floating]

VALUE_TRAITS = 12

_LEVELS = np.linspace(-3, 3, 25)
_TRUST = 0.75  # the moves of one game are not independent


@dataclass(frozen=True)
class ChoiceModel:
    weights: list[float]
    """Each feature's weight for 1, for the level and for its square; then the slip's two."""
    traits: int = 0
    """How many of the game's own it reads."""
    hidden: list[str] = field(default_factory=list)
    """Each hidden layer, as `pack_layer` gives it."""
    mean_elo: float = 0.0
    sd_elo: float = 1.0
    """Of the players who were fitted. Scales from version 0.1.0 did not keep these."""
    without_traits: "ChoiceModel | None" = None
    """Reads the values alone, for matches that were stored with no traits or with others."""
    turns: int = 0
    """How many it was fitted on."""

    def __post_init__(self) -> None:
        units = self._layers[-1].shape[1] if self.hidden else 0
        if len(self.weights) != (wanted := 3 * (VALUE_TRAITS + self.traits + units) + 2):
            raise InputError(f"its choice model does not have {wanted} weights.")
        if bool(self.traits) != bool(self.without_traits and not self.without_traits.traits):
            raise InputError("its choice model lacks the part for matches without traits.")
        numbers = [np.array([*self.weights, self.mean_elo, self.sd_elo]), *self._layers]
        if not (all(np.isfinite(some).all() for some in numbers) and self.sd_elo > 0):
            raise InputError("its choice model holds something that is not a number.")

    @classmethod
    def from_json(cls, saved: Json) -> "ChoiceModel":
        """Rebuild from what `dataclasses.asdict` gave."""
        plain = saved.get("without_traits")
        nested: Json = {"without_traits": plain and cls.from_json(plain)}
        return cls(**saved | nested)

    def signals(self, turns: Sequence[ReviewedTurn]) -> Signals:
        """Return the player's level by the values alone, and by the traits too if it has them."""
        moves = Moves(turns)
        signals = {"level": (self.without_traits or self)._level(moves)}
        if self.traits and self._reads(moves):
            signals["level_by_traits"] = self._level(moves)
        return signals

    def level(self, turns: Sequence[ReviewedTurn]) -> float:
        """Return the expected level of a player who made these moves."""
        moves = Moves(turns)
        return self._for(moves)._level(moves)

    def level_of(self, elo: float) -> float:
        return (elo - self.mean_elo) / self.sd_elo

    def chances(self, turn: ReviewedTurn, level: float) -> Floats:
        """Return how likely a player of this level is to make each move. `chosen` is not read."""
        moves = Moves([turn])
        return self._for(moves)._chances(moves, np.array([level]))[:, 0]

    def _reads(self, moves: "Moves") -> bool:
        return self.traits in (0, moves.traits)

    def _for(self, moves: "Moves") -> "ChoiceModel":
        return self if self._reads(moves) else self.without_traits or self

    def _level(self, moves: "Moves") -> float:
        logs = _TRUST * np.log(self._chances(moves, _LEVELS)[moves.chosen]).sum(0) - _LEVELS**2 / 2
        return float(np.average(_LEVELS, weights=np.exp(logs - logs.max())))

    def _chances(self, moves: "Moves", levels: Floats) -> Floats:
        """Return a row for each move, and a column for each level."""
        weights, powers = np.array(self.weights), np.vander(levels, 3, increasing=True)
        outputs = forward(moves.inputs(self.traits), self._layers)
        appeal = appeal_terms(outputs, weights) @ powers.T
        slips, counts = slip_chances(powers, weights), np.repeat(moves.counts, moves.counts)
        return np.asarray((1 - slips) * moves.softmax(appeal) + slips / counts[:, None])

    @functools.cached_property
    def _layers(self) -> list[Table]:
        layers: list[Table] = []
        for packed in self.hidden:
            inputs = layers[-1].shape[1] if layers else VALUE_TRAITS + self.traits
            numbers = np.frombuffer(base64.b64decode(packed, validate=True), "<f2")
            layers.append(numbers.astype(np.float32).reshape(inputs + 1, -1))
        return layers


def pack_layer(layer: Table) -> str:
    """A layer has a row for each input and then one of biases. Every saved rating holds it."""
    return base64.b64encode(layer.astype("<f2").tobytes()).decode()


def forward(inputs: Table, layers: Sequence[Table]) -> list[Table]:
    """Return the inputs, and then the rectified units of each layer."""
    outputs = [inputs]
    for layer in layers:
        units = outputs[-1] @ layer[:-1]
        units += layer[-1]
        outputs.append(np.maximum(units, 0, out=units))
    return outputs


def appeal_terms(outputs: Sequence[Table], weights: Table) -> Table:
    """Return each move's appeal as the coefficients of 1, the level and its square."""
    by_feature, inputs = weights[:-2].reshape(3, -1).T, outputs[0].shape[1]
    terms = outputs[0] @ by_feature[:inputs]
    return terms + outputs[-1] @ by_feature[inputs:] if len(outputs) > 1 else terms


def slip_chances(powers: Table, weights: Table) -> Table:
    """Each row of `powers` is 1, a level and its square."""
    return np.asarray(1 / (1 + np.exp(-powers[:, :2] @ weights[-2:])))


class Moves:
    """The legal moves of many turns, end to end."""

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
        self._of_values = np.column_stack(
            [*self._worth(values), *self._worth(second_opinion), *wins, *losses]
        ).astype(np.float32)
        tables = [unpack_traits(it.traits, len(it.values)) for it in turns if it.traits]
        alike = len(tables) == len(turns) and len({table.shape[1] for table in tables}) == 1
        self._of_game = np.concatenate(tables) if alike else np.zeros((len(values), 0), np.int8)
        self.traits: int = self._of_game.shape[1]
        """How many the game supplied for each move: 0 unless every turn has the same number."""

    def inputs(self, traits: int) -> Table:
        """Return a row for each move: the traits of its value, then so many of the game's."""
        table = np.empty((len(self._of_values), VALUE_TRAITS + traits), np.float32, order="F")
        table[:, :VALUE_TRAITS] = self._of_values
        np.multiply(self._of_game[:, :traits], np.float32(STEP), out=table[:, VALUE_TRAITS:])
        return table

    def softmax(self, appeal: Table) -> Table:
        odds = np.exp(appeal - self._over_turn(np.maximum, appeal))
        return odds / self._over_turn(np.add, odds)

    def _worth(self, values: Floats) -> tuple[Table, Table, Table]:
        """Return the moves' gains over the average, the same in their spread, and root regrets."""
        counts = np.repeat(self.counts, self.counts)
        gains = values - self._over_turn(np.add, values) / counts
        spread = np.sqrt(self._over_turn(np.add, gains**2) / counts)
        regrets = self._over_turn(np.maximum, values) - values
        return gains, gains / (spread + EVEN_SPREAD), np.sqrt(regrets)

    def _over_turn(self, operation: np.ufunc, values: Table) -> Table:
        """Give each move the sum or the maximum over its turn."""
        return np.repeat(operation.reduceat(values, self._starts), self.counts, axis=0)
