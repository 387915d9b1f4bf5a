"""K in a row on an open board, such as noughts and crosses. A move is `columns * row + column`."""

import numpy as np

from playsense.compiled import Floats, Ints, inlined, kernel
from playsense.errors import InputError
from playsense.games.compiled_game import CompiledGame
from playsense.games.lines import line_traits
from playsense.rules import OVER

MARKS = ".XO"
MAX_SIDE = 25

# The state: these numbers; the empty cells as moves; where each move stands in that list; and the
# board, with a border so that no line needs a bounds check.
_COLUMNS, _LENGTH, _CELLS, _EMPTY, _SCORE, _THREATS = range(6)
_LISTS = _THREATS + 4  # two cells for each side that would complete a line
_BORDER = 3


def in_a_row(rows: int, columns: int, length: int) -> CompiledGame:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise InputError(f"A board has from 1 to {MAX_SIDE} rows and columns.")
    if not 2 <= length <= max(rows, columns):
        raise InputError(f"A line of {length} does not suit a board of {rows} by {columns}.")
    cells = rows * columns
    board = np.pad(np.zeros((rows, columns), np.int64), ((1, 1), (1, 0)), constant_values=_BORDER)
    head = [columns, length, cells, cells, *[0] * (_LISTS - _SCORE)]
    start = np.concatenate([head, range(cells), range(cells), board.ravel(), [_BORDER]])
    name = f"in-a-row:{rows},{columns},{length}"

    def places(moves: Ints) -> Floats:
        return np.column_stack((moves // columns, moves % columns)).astype(np.float64)

    game = CompiledGame(
        start,
        _legal,
        _apply,
        _score,
        max_moves=cells,
        sensible=_sensible,
        show=_show,
        places=places,
        traits=_traits,
        name=name,
    )
    game.simulations = 6_000  # sensible playouts are slower, and each is worth far more
    game.review_simulations = 28 * cells  # twice as many tell no more about a player
    return game


@kernel
def _legal(state: Ints, out: Ints) -> int:
    empty = state[_LISTS:]
    for index in range(state[_EMPTY]):
        out[index] = empty[index]
    return int(state[_EMPTY])


@kernel
def _sensible(state: Ints, out: Ints) -> int:
    """Complete a line if possible, or else block one. Only each side's latest threats are known."""
    for side in _mover(state), 1 - _mover(state):
        for cell in state[_THREATS + 2 * side], state[_THREATS + 2 * side + 1]:
            if cell and state[cell] == 0:
                place = cell - _cell(state, 0)
                out[0] = place - place // (state[_COLUMNS] + 1)
                return 1
    return _legal(state, out)


@kernel
def _apply(state: Ints, move: int) -> int:
    mover, cell = _mover(state), _cell(state, move)
    _strike_off(state, move)
    state[cell] = mark = 1 + mover
    row_step, threats = state[_COLUMNS] + 1, _THREATS + 2 * mover
    for step in 1, row_step - 1, row_step, row_step + 1:
        after, before = _run(state, cell, step, mark), _run(state, cell, -step, mark)
        lacking = state[_LENGTH] - 1 - after - before
        if lacking <= 0:
            state[_SCORE] = 1 - 2 * mover
            return OVER
        for way, run in (step, after), (-step, before):
            gap = cell + (run + 1) * way
            if state[gap] == 0 and 1 + _run(state, gap, way, mark) >= lacking:
                state[threats], state[threats + 1] = gap, state[threats]
    return 1 - mover if state[_EMPTY] else OVER


@inlined
def _mover(state: Ints) -> int:
    return int((state[_CELLS] - state[_EMPTY]) & 1)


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
def _run(state: Ints, cell: int, step: int, mark: int) -> int:
    count = 0
    while state[cell + (count + 1) * step] == mark:
        count += 1
    return count


@kernel
def _score(state: Ints) -> float:
    return float(state[_SCORE])


def _traits(state: Ints, mover: int, moves: Ints) -> Floats:
    columns, first = state[_COLUMNS], _cell(state, 0)
    rows = state[_CELLS] // columns
    bordered = state[first : first + rows * (columns + 1)].reshape(rows, columns + 1)
    grid = bordered[:, :-1].copy()
    return line_traits(grid, state[_LENGTH], mover, moves // columns, moves % columns)


def _show(state: Ints) -> str:
    """Empty cells show the number that takes them."""
    width, columns = len(str(state[_CELLS] - 1)), state[_COLUMNS]
    marks = [state[_cell(state, move)] for move in range(state[_CELLS])]
    cells = [f"{MARKS[mark] if mark else move:>{width}}" for move, mark in enumerate(marks)]
    return "\n".join(" ".join(cells[at : at + columns]) for at in range(0, len(cells), columns))
