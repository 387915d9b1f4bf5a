"""Fits a choice model to the turns of players of known strength."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from playsense.compiled import Floats
from playsense.skill.choice_model import TRAITS, ChoiceModel, Moves, slip_chances
from playsense.skill.evidence import ReviewedTurn
from playsense.skill.signal_model import rounded

_MOST_MOVES = 300_000  # a fit gains little from more
_FIRST_GUESS = np.array([*np.zeros(3 * TRAITS), -2.0, 0.0])


def fit_choice_model(matches: Sequence[tuple[float, Sequence[ReviewedTurn]]]) -> ChoiceModel:
    """Fit by penalised maximum likelihood, from each match's true Elo and turns."""
    elos = np.array([elo for elo, turns in matches for _ in turns])
    turns = [turn for _, some in matches for turn in some]
    step = 1 + sum(len(turn.values) for turn in turns) // _MOST_MOVES
    moves = Moves(turns[::step])
    powers = np.vander((elos[::step] - elos.mean()) / elos.std(), 3, increasing=True)
    move_powers = np.repeat(powers, moves.counts, axis=0)

    def misfit(weights: Floats) -> tuple[float, Floats]:
        appeal = np.einsum("mp,mp->m", moves.traits @ weights[:-2].reshape(3, -1).T, move_powers)
        softmax = moves.softmax(appeal)
        slips, meant = slip_chances(powers, weights), softmax[moves.chosen]
        chances = (1 - slips) * meant + slips / moves.counts
        softmax[moves.chosen] -= 1
        errors = softmax * np.repeat((1 - slips) * meant / chances, moves.counts)
        by_trait = (move_powers * errors[:, None]).T @ moves.traits
        by_slip = ((meant - 1 / moves.counts) / chances * slips * (1 - slips)) @ powers[:, :2]
        away = weights - _FIRST_GUESS
        return away @ away / 2 - np.log(chances).sum(), np.append(by_trait, by_slip) + away

    best = optimize.minimize(
        misfit, _FIRST_GUESS, method="L-BFGS-B", jac=True, options={"ftol": 1e-6}
    )
    return ChoiceModel(rounded(best.x))
