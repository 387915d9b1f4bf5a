"""Posteriors over a grid of strengths. A row holds one case of some other unknown."""

import base64
import functools
import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.errors import InputError
from playsense.skill.parameters import RATING
from playsense.skill.rating import INTERVAL, Rating

# Single precision halves the saved state, which is these numbers bit for bit.
Weights: TypeAlias = NDArray[np.float32]

STEP = 25.0
OFFSETS = np.arange(-80, 81) * STEP

_LEAST_WEIGHT = 1e-20  # no strength is ever ruled out


def normalised(weights: NDArray[np.floating]) -> Weights:
    return np.asarray(np.maximum(weights / weights.sum(), _LEAST_WEIGHT), np.float32)


def probabilities_of(weights: Weights) -> NDArray[np.float64]:
    """Return the probability of each strength, whatever the row."""
    summed: NDArray[np.float64] = weights.sum(axis=0, dtype=np.float64)
    return summed / float(summed.sum())


def rating_on(grid: NDArray[np.float64], weights: Weights) -> Rating:
    """Return the mean and the 90% interval."""
    probabilities = probabilities_of(weights)
    below = np.concatenate(([0.0], probabilities.cumsum()))
    edges = np.append(grid, grid[-1] + STEP) - STEP / 2
    return Rating(float(probabilities @ grid), *np.interp(INTERVAL, below, edges).tolist())


@functools.lru_cache(maxsize=32)
def changes(slope: float) -> Weights:
    """Return the chance of each change between matches: to the row's strength from the column's.

    `slope` is the Elo that one point of the grid's scale is worth.
    """
    distance = np.abs(OFFSETS[:, None] - OFFSETS) * slope
    jumps = np.exp(-math.sqrt(2) * distance / RATING.jump)
    # Drift is finer than the grid, so it is a small chance of one whole step.
    steps = np.eye(len(OFFSETS), k=1) + np.eye(len(OFFSETS), k=-1)
    steps *= min(0.5 * (RATING.drift / slope / STEP) ** 2, 0.45)
    moved = steps + RATING.jump_chance * np.maximum(jumps / jumps.sum(axis=0), 1e-12)
    return np.asarray(moved + np.diag(1 - moved.sum(axis=0)), np.float32)


def packed(weights: Weights) -> str:
    return base64.b64encode(weights.astype("<f4").tobytes()).decode()


def unpacked(text: str) -> Weights:
    weights = np.frombuffer(base64.b64decode(text, validate=True), "<f4")
    if not ((weights > 0).all() and abs(weights.sum(dtype=np.float64) - 1) < 1e-3):
        raise InputError("its weights are not probabilities.")
    return weights.astype(np.float32)
