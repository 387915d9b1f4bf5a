"""How a move looks in a game of lines: what it makes, and what it blocks."""

import numpy as np

from playsense.compiled import Floats, Ints, kernel

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_LACKING = 3  # lines that lack up to so many marks, this move's included, are counted


def line_traits(grid: Ints, length: int, mover: int, rows: Ints, columns: Ints) -> Floats:
    """Return a row for each cell that could be taken. `grid` has 0, or 1 + the side that is there.

    For the mover and then the other side, it counts the open lines through the cell that lack one,
    two and three marks. Last comes whether the most urgent of them is diagonal, so easy to miss.
    """
    traits = np.zeros((len(rows), 2, _LACKING + 1))
    _count_lines(grid, length, mover, rows, columns, traits)
    return np.log1p(traits.reshape(len(rows), -1))


@kernel
def _count_lines(
    grid: Ints, length: int, mover: int, rows: Ints, columns: Ints, traits: Floats
) -> None:
    for index in range(len(rows)):
        for role in range(2):
            mark, fewest = 1 + (mover + role) % 2, _LACKING + 1
            for down, across in _DIRECTIONS:
                for behind in range(length):
                    row, column = rows[index] - behind * down, columns[index] - behind * across
                    lacking = _lacking(grid, length, mark, (row, column, down, across))
                    if 0 < lacking <= _LACKING:
                        traits[index, role, lacking - 1] += 1
                        if lacking < fewest:
                            fewest, traits[index, role, _LACKING] = lacking, abs(down * across)


@kernel
def _lacking(grid: Ints, length: int, mark: int, line: tuple[int, int, int, int]) -> int:
    """Return the empty cells of a line, or 0 if it leaves the board or holds the other's mark."""
    row, column, down, across = line
    empty = 0
    for _ in range(length):
        if not (0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]):
            return 0
        if grid[row, column] not in (0, mark):
            return 0
        empty += grid[row, column] == 0
        row, column = row + down, column + across
    return empty
