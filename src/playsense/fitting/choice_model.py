"""Fits a choice model to the turns of players of known strength."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import optimize

from playsense.arrays import Table
from playsense.compiled import Floats
from playsense.skill.choice_model import (
    VALUE_TRAITS,
    ChoiceModel,
    Moves,
    appeal_terms,
    pack_layer,
    rectified,
    slip_chances,
    softmax,
)
from playsense.skill.evidence import ReviewedTurn
from playsense.skill.signal_model import rounded

_MOST_MOVES, _MOST_MOVES_WITH_LAYERS = 300_000, 20_000_000  # a fit gains little from more
_LAYERS_FROM = {150_000: (128, 32), 30_000: (32,), 0: ()}  # their units, by the number of turns
_FIRST_SLIP = -2.0, 0.0

_BATCH, _EPOCHS, _LEAST_STEPS = 128, 4, 1000
_RATE, _DECAY = 0.004, 0.05


def fit_choice_model(
    matches: Sequence[tuple[float, Sequence[ReviewedTurn]]], hidden: Sequence[int] | None = None
) -> ChoiceModel:
    """Fit by penalised maximum likelihood, from each match's true Elo and turns.

    `hidden` gives the units of each hidden layer over the game's traits. By default there are as
    many as the number of turns can support. The same matches always give the same model.
    """
    matches = [match for match in matches if match[1]]
    elos = np.array([elo for elo, turns in matches for _ in turns])
    mean, sd = rounded(np.array([elos.mean(), elos.std() or 1.0]))

    def fitted(
        traits: int, units: Sequence[int], kept: Sequence[bool], plain: ChoiceModel | None = None
    ) -> ChoiceModel:
        chosen = list(itertools.compress(matches, kept))
        turns = [turn for _, some in chosen for turn in some]
        levels = np.array([(elo - mean) / sd for elo, some in chosen for _ in some])
        most = _MOST_MOVES_WITH_LAYERS if units else _MOST_MOVES
        step = 1 + sum(len(turn.values) for turn in turns) // most
        turns, powers = turns[::step], np.vander(levels[::step], 3, increasing=True)
        weights, *layers = (
            _fit_layers(turns, powers, traits, units)
            if units
            else [_fit_linear(turns, powers, traits)]
        )
        hidden = list(map(pack_layer, layers))
        return ChoiceModel(
            rounded(weights.astype(float)), traits, hidden, mean, sd, plain, len(levels)
        )

    plain = fitted(0, (), [True] * len(matches))
    counts = [Moves(turns).traits for _, turns in matches]
    if not any(counts):
        return plain
    traits = Counter(filter(None, counts)).most_common(1)[0][0]
    kept = [count == traits for count in counts]
    if hidden is None:
        turns = sum(len(some) for _, some in itertools.compress(matches, kept))
        hidden = next(units for least, units in _LAYERS_FROM.items() if turns >= least)
    return fitted(traits, hidden, kept, plain)


def _fit_linear(turns: Sequence[ReviewedTurn], powers: Floats, traits: int) -> Floats:
    moves = Moves(turns)
    inputs = moves.inputs(traits).astype(np.float64)
    guess = np.append(np.zeros(3 * (VALUE_TRAITS + traits)), _FIRST_SLIP)

    def penalised(weights: Floats) -> tuple[float, Table]:
        misfit, (slopes,) = _misfit(moves, inputs, powers, [weights])
        away = weights - guess
        return away @ away / 2 + misfit, slopes + away

    best = optimize.minimize(penalised, guess, method="L-BFGS-B", jac=True, options={"ftol": 1e-6})
    return np.asarray(best.x)


def _fit_layers(
    turns: Sequence[ReviewedTurn], powers: Floats, traits: int, units: Sequence[int]
) -> list[Table]:
    """Return the weights and then the layers, by Adam with decoupled weight decay."""
    dice, widths = np.random.default_rng(0), [VALUE_TRAITS + traits, *units]
    batches = [
        (Moves([turns[row] for row in rows]), powers[rows].astype(np.float32))
        for rows in np.array_split(dice.permutation(len(turns)), 1 + len(turns) // _BATCH)
    ]
    first = [np.append(np.zeros(3 * (widths[0] + widths[-1])), _FIRST_SLIP)]
    first += [
        dice.normal(0, fan_in**-0.5, (fan_in + 1, out))
        for fan_in, out in itertools.pairwise(widths)
    ]
    numbers: list[Table] = [some.astype(np.float32) for some in first]
    means, squares = ([np.zeros_like(some) for some in numbers] for _ in range(2))
    epochs = max(_EPOCHS, -(-_LEAST_STEPS // len(batches)))
    order = np.concatenate([dice.permutation(len(batches)) for _ in range(epochs)])
    for step, batch in enumerate(order, 1):
        moves, of_batch = batches[batch]
        slopes = _misfit(moves, moves.inputs(traits), of_batch, numbers)[1]
        rate = _RATE * min(step / 100, 1, 1.5 * (1 - step / len(order)))
        for some, slope, mean, square in zip(numbers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            some -= rate * (mean / (np.sqrt(square) + 1e-6) + _DECAY * (some.ndim > 1) * some)
    return numbers


def _misfit(
    moves: Moves, inputs: Table, powers: Table, numbers: Sequence[Table]
) -> tuple[float, list[Table]]:
    """Return the negative log likelihood, and its slope in the weights and in each layer."""
    weights, *layers = numbers
    outputs = list(itertools.accumulate(layers, rectified, initial=inputs))
    move_powers = np.repeat(powers, moves.counts, axis=0)
    appeal = np.einsum("mp,mp->m", appeal_terms(inputs, outputs[-1], weights), move_powers)
    shares = softmax(appeal, moves.counts)
    slips, meant = slip_chances(powers, weights), shares[moves.chosen]
    chances = (1 - slips) * meant + slips / moves.counts
    shares[moves.chosen] -= 1
    shares *= np.repeat((1 - slips) * meant / chances, moves.counts)
    by_term = move_powers * shares[:, None]
    by_feature = np.hstack([by_term.T @ table for table in (inputs, *outputs[1:][-1:])])
    by_slip = ((meant - 1 / moves.counts) / chances * slips * (1 - slips)) @ powers[:, :2]

    by_layer: list[Table] = []
    by_unit = by_term @ weights[:-2].reshape(3, -1)[:, inputs.shape[1] :]
    for depth in reversed(range(len(layers))):
        by_unit *= outputs[depth + 1] > 0
        by_layer.insert(0, np.vstack([outputs[depth].T @ by_unit, by_unit.sum(0)]))
        if depth:
            by_unit = by_unit @ layers[depth][:-1].T
    return -float(np.log(chances).sum()), [np.append(by_feature, by_slip), *by_layer]
