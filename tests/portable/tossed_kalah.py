"""A user's own game: the example's Kalah after a toss, which may bring a fault into the rules."""

import sys
from pathlib import Path

import numpy as np
from numba import njit

import playsense

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
import kalah_compiled as kalah

TOSS, PLIES = 15, 16
FAULTY, FAULT_FROM = 2, 30


@njit
def legal(state, out):
    if state[TOSS] >= 0:
        return kalah.legal(state, out)
    out[0], out[1], out[2] = 0, 1, FAULTY
    return 3


@njit
def apply(state, move):
    if state[TOSS] < 0:
        state[TOSS], state[kalah.SIDE] = move, move % 2
        return move % 2
    state[PLIES] += 1
    mover = kalah.apply(state, move)
    if state[TOSS] == FAULTY and state[PLIES] >= FAULT_FROM:
        return mover + 0 * state[len(state)]  # Python reads beyond the end, to no effect
    return mover


def places(moves):
    return moves.astype(np.float64).reshape(len(moves), 1)


game = playsense.CompiledGame(
    [*kalah.start, -1, 0], legal, apply, kalah.score, max_moves=6, first=2, places=places
)
