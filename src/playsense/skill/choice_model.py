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
from typing import NamedTuple

import numpy as np

from playsense.arrays import Table, over_groups, product
from playsense.compiled import Floats, Ints
from playsense.errors import InputError
from playsense.saving import Json
from playsense.skill.evidence import EVEN_SPREAD, ReviewedTurn, Signals
from playsense.skill.traits import STEP, unpack_traits

VALUE_TRAITS = 12

_LEVELS = np.linspace(-3, 3, 25)
_TRUST = 0.75  # the moves of one game are not independent


class FlatChoiceModel(NamedTuple):
    """A `ChoiceModel` for the functions below, which the portable build compiles."""

    weights: Floats
    layers: Table
    """The hidden layers' numbers, end to end."""
    units: Ints
    """How many each layer has."""


def weight_count(traits: int, units: int) -> int:
    """`traits` are the game's, and `units` those of the last hidden layer."""
    return 3 * (VALUE_TRAITS + traits + units) + 2


def value_traits(counts: Ints, values: Floats, second_opinion: Floats, forced: Ints) -> Table:
    """Return a row for each move of many turns, end to end. `counts` are the turns' lengths."""
    # Anyone sees a win in one, and only the strong see one in five.
    wins = forced == 1, (forced > 1) & (forced <= 3), forced > 3
    losses = (forced < 0) & (forced >= -2), (forced < -2) & (forced >= -4), forced < -4
    columns = _worth(counts, values) + _worth(counts, second_opinion) + wins + losses
    return np.column_stack(columns).astype(np.float32)


def _worth(counts: Ints, values: Floats) -> tuple[Table, Table, Table]:
    """Return the moves' gains over the average, the same in their spread, and root regrets."""
    moves = over_groups(np.ones(len(values)), counts, False)
    gains = values - over_groups(values, counts, False) / moves
    spread = np.sqrt(over_groups(gains * gains, counts, False) / moves)
    regrets = over_groups(values, counts, True) - values
    return gains, gains / (spread + EVEN_SPREAD), np.sqrt(regrets)


def expected_level(model: FlatChoiceModel, inputs: Table, counts: Ints, chosen: Ints) -> float:
    """`inputs` has a row for each move: its value's traits, then the game's. `chosen` are rows."""
    chances, logs = _chances(model, inputs, counts, _LEVELS), -(_LEVELS * _LEVELS) / 2
    for row in chosen:
        logs = logs + _TRUST * np.log(chances[row])
    odds = np.exp(logs - logs.max())
    return float((odds * _LEVELS).sum() / odds.sum())


def _chances(model: FlatChoiceModel, inputs: Table, counts: Ints, levels: Floats) -> Table:
    """Return a row for each move, and a column for each level."""
    units, start = inputs, 0
    for width in model.units:
        rows = units.shape[1] + 1
        units = rectified(units, model.layers[start : start + rows * width].reshape(rows, width))
        start += rows * width
    powers = np.column_stack((np.ones(len(levels)), levels, levels * levels))
    meant = softmax(product(appeal_terms(inputs, units, model.weights), powers.T), counts)
    slips = slip_chances(powers, model.weights)
    moves = over_groups(np.ones(len(inputs)), counts, False).reshape(len(inputs), 1)
    chances: Table = (1 - slips) * meant + slips / moves
    return chances


def rectified(inputs: Table, layer: Table) -> Table:
    """A layer has a row for each input, and then one of biases."""
    units: Table = np.maximum(product(inputs, layer[:-1]) + layer[-1], np.float32(0))
    return units


def appeal_terms(inputs: Table, units: Table, weights: Table) -> Table:
    """Return each move's appeal as the coefficients of 1, the level and its square.

    `units` are the last hidden layer's, and are not read if there is none.
    """
    by_feature, width = weights[:-2].reshape(3, len(weights) // 3).T, inputs.shape[1]
    terms = product(inputs, by_feature[:width])
    return terms + product(units, by_feature[width:]) if len(by_feature) > width else terms


def softmax(appeal: Table, counts: Ints) -> Table:
    odds = np.exp(appeal - over_groups(appeal, counts, True))
    return odds / over_groups(odds, counts, False)


def slip_chances(powers: Table, weights: Table) -> Table:
    """Each row of `powers` is 1, a level and its square."""
    return np.asarray(1 / (1 + np.exp(-(weights[-2] + weights[-1] * powers[:, 1]))))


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
        if len(self.weights) != (wanted := weight_count(self.traits, units)):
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
        model = self._for(moves)
        inputs = moves.inputs(model.traits)
        return np.asarray(_chances(model._flat, inputs, moves.counts, np.array([level]))[:, 0])

    def _reads(self, moves: "Moves") -> bool:
        return self.traits in (0, moves.traits)

    def _for(self, moves: "Moves") -> "ChoiceModel":
        return self if self._reads(moves) else self.without_traits or self

    def _level(self, moves: "Moves") -> float:
        return expected_level(self._flat, moves.inputs(self.traits), moves.counts, moves.chosen)

    @functools.cached_property
    def _flat(self) -> FlatChoiceModel:
        numbers = np.concatenate([np.zeros(0, np.float32), *(it.ravel() for it in self._layers)])
        units = np.array([layer.shape[1] for layer in self._layers], np.int64)
        return FlatChoiceModel(np.array(self.weights), numbers, units)

    @functools.cached_property
    def _layers(self) -> list[Table]:
        layers: list[Table] = []
        for packed in self.hidden:
            inputs = layers[-1].shape[1] if layers else VALUE_TRAITS + self.traits
            numbers = np.frombuffer(base64.b64decode(packed, validate=True), "<f2")
            layers.append(numbers.astype(np.float32).reshape(inputs + 1, -1))
        return layers


def pack_layer(layer: Table) -> str:
    """Every saved rating holds each layer, so half precision has to do."""
    return base64.b64encode(layer.astype("<f2").tobytes()).decode()


class Moves:
    """The legal moves of many turns, end to end."""

    def __init__(self, turns: Sequence[ReviewedTurn]) -> None:
        self.counts = np.array([len(turn.values) for turn in turns])
        self.chosen = np.cumsum(self.counts) - self.counts + [turn.chosen for turn in turns]
        values, second_opinion, forced = (
            np.fromiter(itertools.chain.from_iterable(lists), np.float64)
            for lists in zip(
                *((it.values, it.second_opinion, it.forced) for it in turns), strict=True
            )
        )
        self._of_values = value_traits(self.counts, values, second_opinion, forced.astype(np.int64))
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
