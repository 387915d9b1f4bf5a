"""K in a row on an open board, such as noughts and crosses. A move is `columns * row + column`."""

import numpy as np

from playsense.compiled import Ints, inlined, kernel
from playsense.errors import InputError
from playsense.games.compiled_game import CompiledGame
from playsense.rules import OVER

MARKS = ".XO"
MAX_SIDE = 25

# The state: these numbers; the empty cells as moves; where each move stands in that list; and the
# board, with a border of cells that stay empty so that no line needs a bounds check.
_COLUMNS, _LENGTH, _CELLS, _EMPTY, _SCORE, _LISTS = range(6)


def in_a_row(rows: int, columns: int, length: int) -> CompiledGame:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise InputError(f"A board has from 1 to {MAX_SIDE} rows and columns.")
    if not 2 <= length <= max(rows, columns):
        raise InputError(f"A line of {length} does not suit a board of {rows} by {columns}.")
    cells = rows * columns
    board = np.zeros((rows + 2) * (columns + 1) + 1, np.int64)
    start = np.concatenate([[columns, length, cells, cells, 0], range(cells), range(cells), board])
    name = f"in-a-row:{rows},{columns},{length}"
    game = CompiledGame(start, _legal, _apply, _score, max_moves=cells, show=_show, name=name)
    game.review_simulations = 55 * cells  # enough to meet every reply on a small board
    return game


@kernel
def _legal(state: Ints, out: Ints) -> int:
    empty = state[_LISTS:]
    for index in range(state[_EMPTY]):
        out[index] = empty[index]
    return int(state[_EMPTY])


@kernel
def _apply(state: Ints, move: int) -> int:
    mover: int = (state[_CELLS] - state[_EMPTY]) & 1
    _strike_off(state, move)
    cell, row_step = _cell(state, move), state[_COLUMNS] + 1
    state[cell] = 1 + mover
    for step in 1, row_step - 1, row_step, row_step + 1:
        if 1 + _run(state, cell, step) + _run(state, cell, -step) >= state[_LENGTH]:
            state[_SCORE] = 1 - 2 * mover
            return OVER
    return 1 - mover if state[_EMPTY] else OVER


@inlined
def _strike_off(state: Ints, move: int) -> None:
    empty, places = state[_LISTS:], state[_LISTS + state[_CELLS] :]
    state[_EMPTY] -= 1
    last = empty[state[_EMPTY]]
    empty[places[move]], places[last] = last, places[move]


@inlined
def _cell(state: Ints, move: int) -> int:
    return int(_LISTS + 2 * state[_CELLS] + state[_COLUMNS] + 2 + move + move // state[_COLUMNS])


@inlined
def _run(state: Ints, cell: int, step: int) -> int:
    count = 0
    while state[cell + (count + 1) * step] == state[cell]:
        count += 1
    return count


@kernel
def _score(state: Ints) -> float:
    return float(state[_SCORE])


def _show(state: Ints) -> str:
    """Empty cells show the number that takes them."""
    width, columns = len(str(state[_CELLS] - 1)), state[_COLUMNS]
    marks = [state[_cell(state, move)] for move in range(state[_CELLS])]
    cells = [f"{MARKS[mark] if mark else move:>{width}}" for move, mark in enumerate(marks)]
    return "\n".join(" ".join(cells[at : at + columns]) for at in range(0, len(cells), columns))
