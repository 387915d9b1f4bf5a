"""Connect Four on bitboards. A move is a column, from 0 to 6."""

import numpy as np

from playsense.compiled import Floats, Ints, inlined, kernel
from playsense.games.compiled_game import CompiledGame
from playsense.games.in_a_row import MARKS
from playsense.games.lines import line_traits
from playsense.rules import OVER

ROWS, COLUMNS = 6, 7

# A column takes seven bits from the bottom up; the spare one keeps lines from wrapping round.
_COLUMN_BITS = ROWS + 1
_COLUMN = (1 << ROWS) - 1
_BOTTOM = sum(1 << column * _COLUMN_BITS for column in range(COLUMNS))
_BOARD = _BOTTOM * _COLUMN
_DIRECTIONS = (1, _COLUMN_BITS - 1, _COLUMN_BITS, _COLUMN_BITS + 1)

# The state: each player's discs, and then these.
_PLAYED, _SCORE = 2, 3


def connect_four() -> CompiledGame:
    start = np.zeros(4, np.int64)
    game = CompiledGame(
        start,
        _legal,
        _apply,
        _score,
        max_moves=COLUMNS,
        sensible=_sensible,
        show=_show,
        places=_places,
        traits=_traits,
        winning_line=_winning_line,
        name="connect-four",
    )
    game.simulations = 4_000  # sensible playouts are longer, and each is worth far more
    return game


@kernel
def _legal(state: Ints, out: Ints) -> int:
    return _columns_of(_playable(state), out)


@kernel
def _sensible(state: Ints, out: Ints) -> int:
    """Win if possible, block if needed, and otherwise do not open up a win for the other side."""
    mover, playable = state[_PLAYED] & 1, _playable(state)
    wins, threats = _completing(state[mover]), _completing(state[1 - mover])
    safe = playable & ~(threats >> 1)
    return _columns_of(playable & wins or playable & threats or safe or playable, out)


@inlined
def _playable(state: Ints) -> int:
    return int(((state[0] | state[1]) + _BOTTOM) & _BOARD)


@inlined
def _completing(discs: int) -> int:
    """The cells that would make four in a row with these discs."""
    cells = (discs << 1) & (discs << 2) & (discs << 3)
    for step in _DIRECTIONS[1:]:
        before, after = discs << step, discs >> step
        cells |= before & (before << step) & (after | before << 2 * step)
        cells |= after & (after >> step) & (before | after >> 2 * step)
    return cells & _BOARD


@inlined
def _columns_of(cells: int, out: Ints) -> int:
    count = 0
    for column in range(COLUMNS):
        out[count] = column
        count += (cells >> column * _COLUMN_BITS) & _COLUMN != 0
    return count


@kernel
def _apply(state: Ints, column: int) -> int:
    mover: int = state[_PLAYED] & 1
    discs = state[mover] | _playable(state) & _COLUMN << column * _COLUMN_BITS
    state[mover] = discs
    state[_PLAYED] += 1
    fours = 0
    for step in _DIRECTIONS:
        pairs = discs & (discs >> step)
        fours |= pairs & (pairs >> 2 * step)
    if fours:
        state[_SCORE] = 1 - 2 * mover
    return OVER if fours or state[_PLAYED] == ROWS * COLUMNS else 1 - mover


@kernel
def _score(state: Ints) -> float:
    return float(state[_SCORE])


def _grid(state: Ints) -> Ints:
    """Row 0 is the bottom."""
    grid, first, second = np.zeros((ROWS, COLUMNS), np.int64), int(state[0]), int(state[1])
    for row in range(ROWS):
        for column in range(COLUMNS):
            bit = row + _COLUMN_BITS * column
            grid[row, column] = (first >> bit & 1) + 2 * (second >> bit & 1)
    return grid


def _places(columns: Ints) -> Floats:
    return columns.astype(np.float64).reshape(len(columns), 1)


def _traits(state: Ints, mover: int, columns: Ints) -> Floats:
    grid, rows = _grid(state), np.zeros(len(columns), np.int64)
    for index, column in enumerate(columns):
        while grid[rows[index], column]:
            rows[index] += 1
    return line_traits(grid, 4, mover, rows, columns)


def _winning_line(state: Ints) -> list[tuple[int, int]]:
    discs = int(state[0 if state[_SCORE] > 0 else 1])
    starts = [bit for bit in range(discs.bit_length()) if discs >> bit & 1 and state[_SCORE]]
    lines = (range(bit, bit + 4 * step, step) for bit in starts for step in _DIRECTIONS)
    won = {bit for line in lines if all(discs >> bit & 1 for bit in line) for bit in line}
    return [(bit % _COLUMN_BITS, bit // _COLUMN_BITS) for bit in sorted(won)]


def _show(state: Ints) -> str:
    rows = [" ".join(MARKS[mark] for mark in row) for row in _grid(state)[::-1]]
    return "\n".join([*rows, " ".join(map(str, range(COLUMNS)))])
