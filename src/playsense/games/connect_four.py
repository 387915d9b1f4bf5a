"""Connect Four on bitboards. A move is a column, from 0 to 6."""

import numpy as np

from playsense.compiled import Floats, Ints, Stream, inlined, kernel, random_below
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
_DIRECTIONS = _UP, _FALLING, _ACROSS, _RISING = 1, _COLUMN_BITS - 1, _COLUMN_BITS, _COLUMN_BITS + 1

# Multiplying by this moves the columns' spare bits side by side, from bit 42 up.
_GATHER = sum(1 << column * ROWS for column in range(COLUMNS))
# For each set of columns, a byte for each member and then, in the highest byte, their number.
_SETS = [[it for it in range(COLUMNS) if bits >> it & 1] for bits in range(1 << COLUMNS)]
_LISTS = np.array([int.from_bytes(bytes(it), "little") | len(it) << 8 * COLUMNS for it in _SETS])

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
    game.calls = game.calls._replace(shortcut=_play_out)
    game.simulations = 4_000  # sensible playouts are longer, and each is worth far more
    return game


@kernel
def _legal(state: Ints, out: Ints) -> int:
    return _list_columns(_playable(state[0] | state[1]), out)


@kernel
def _sensible(state: Ints, out: Ints) -> int:
    mover, playable = state[_PLAYED] & 1, _playable(state[0] | state[1])
    wins, threats = _completing(state[mover]), _completing(state[1 - mover])
    return _list_columns(_sensible_cells(playable, wins, threats), out)


@kernel
def _apply(state: Ints, column: int) -> int:
    mover: int = state[_PLAYED] & 1
    discs = state[mover] | _playable(state[0] | state[1]) & _COLUMN << column * _COLUMN_BITS
    state[mover] = discs
    state[_PLAYED] += 1
    if _has_four(discs):
        state[_SCORE] = 1 - 2 * mover
        return OVER
    return OVER if state[_PLAYED] == ROWS * COLUMNS else 1 - mover


@kernel
def _play_out(state: Ints, stream: Stream, sensible: int) -> float:
    """The search's own playout, draw for draw. With the board in registers it is twice as fast."""
    mover = state[_PLAYED] & 1
    own, other = state[mover], state[1 - mover]
    wins, threats = _completing(own), _completing(other)
    for played in range(state[_PLAYED], ROWS * COLUMNS):
        playable = _playable(own | other)
        listed = _columns(_sensible_cells(playable, wins, threats) if sensible else playable)
        column = listed >> 8 * random_below(stream, listed >> 8 * COLUMNS) & 255
        cell = playable & _COLUMN << column * _COLUMN_BITS
        if cell & wins:
            return 1.0 - 2 * (played & 1)
        own, other, wins, threats = other, own | cell, threats, _completing(own | cell)
    return 0.0


@inlined
def _playable(taken: int) -> int:
    return (taken + _BOTTOM) & _BOARD


@inlined
def _sensible_cells(playable: int, wins: int, threats: int) -> int:
    """Win if possible, block if needed, and otherwise do not open up a win for the other side."""
    safe = playable & ~(threats >> 1)
    return playable & wins or _or_else(playable & threats, safe or playable)


@inlined
def _or_else(cells: int, others: int) -> int:
    """It is `cells or others` with no branch, which would often be mispredicted."""
    return cells | others & (cells - 1) >> 63


@inlined
def _completing(discs: int) -> int:
    """The cells that would make four in a row with these discs."""
    above = (discs << 1) & (discs << 2) & (discs << 3)
    diagonal = _along(discs, _RISING) | _along(discs, _FALLING)
    return (above | diagonal | _along(discs, _ACROSS)) & _BOARD


@inlined
def _along(discs: int, step: int) -> int:
    before, after = discs << step, discs >> step
    two_before, two_after = before & (before << step), after & (after >> step)
    return two_before & (after | two_before << step) | two_after & (before | two_after >> step)


@inlined
def _has_four(discs: int) -> bool:
    straight = _fours(discs, _UP) | _fours(discs, _ACROSS)
    return (straight | _fours(discs, _RISING) | _fours(discs, _FALLING)) != 0


@inlined
def _fours(discs: int, step: int) -> int:
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


@inlined
def _columns(cells: int) -> int:
    """Return the columns that hold one of the cells, as in `_LISTS`."""
    spare_bits = (cells + _BOARD) & ~_BOARD
    return int(_LISTS[(spare_bits * _GATHER >> ROWS * COLUMNS) & (1 << COLUMNS) - 1])


@inlined
def _list_columns(cells: int, out: Ints) -> int:
    listed = _columns(cells)
    for place in range(COLUMNS):
        out[place] = listed >> 8 * place & 255
    return listed >> 8 * COLUMNS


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
