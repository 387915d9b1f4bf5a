"""The game of kalah.py, compiled: three functions over a flat array, for a far quicker search.

python kalah_compiled.py                  play it
playsense check kalah_compiled:game       test its rules, with bounds checks on
"""

from kalah import STORES, draw, play_in_terminal
from numba import njit

import playsense

SIDE = 14  # the state is the 14 pits, then the side to move
OVER = -1


@njit
def legal(state, out):
    count = 0
    for move in range(6):
        if state[7 * state[SIDE] + move]:
            out[count] = move
            count += 1
    return count


@njit
def apply(state, move):
    side = state[SIDE]
    store, pit = STORES[side], 7 * side + move
    seeds, state[pit] = state[pit], 0
    while seeds:
        pit = (pit + 1) % 14
        if pit != STORES[1 - side]:
            state[pit] += 1
            seeds -= 1
    if store - 6 <= pit < store and state[pit] == 1 and state[12 - pit]:
        state[store] += 1 + state[12 - pit]
        state[pit] = state[12 - pit] = 0
    if pit != store:
        state[SIDE] = 1 - side
    return state[SIDE] if state[:6].any() and state[7:13].any() else OVER


@njit
def score(state):
    lead = state[:7].sum() - state[7:14].sum()
    return (lead > 0) - (lead < 0)


start = [4, 4, 4, 4, 4, 4, 0] * 2 + [0]
game = playsense.CompiledGame(start, legal, apply, score, max_moves=6, show=draw)

if __name__ == "__main__":
    play_in_terminal(game)
