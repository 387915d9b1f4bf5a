"""Works out each row's players and result, in any layout."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from playsense.skill.results import spellings
from playsense.skill.results.layouts import Layout, find_scores, find_sides, side
from playsense.skill.results.spellings import UNPLAYED
from playsense.tables import Table, column_key

_SCORED = ["result", "outcome", "score"]
_REMARKS = [
    *_SCORED,
    *("status", "state", "termination", "victory_status"),
    *("match_status", "game_status", "result_type", "reason", "method"),
    *("comment", "comments", "note", "notes", "remark", "remarks"),
]
_WINS = ("", "win", "wins", "won")
_UNPLAYED_IF = {
    **dict.fromkeys(["forfeit", "forfeited", "is_forfeit", "walkover", "bye", "is_bye"], True),
    **dict.fromkeys(["cancelled", "canceled", "postponed"], True),
    **dict.fromkeys(["played", "completed", "finished"], False),
}


def read_outcomes(table: Table, layout: Layout) -> pl.DataFrame:
    """Return `first`, `second` and `result` for every row. The result may be UNPLAYED."""
    first, second = map(table.series, layout.names)
    if not len(table):
        return pl.DataFrame({"first": first, "second": second, "result": np.zeros(0)})
    unplayed = _remarked(table, spellings.says_unplayed) | _flagged(table)
    if layout.scores:
        unplayed |= _has_nobody(first, second)
        result = _by_scores(table, layout.scores, unplayed)
    elif layout.result:
        unplayed |= _has_nobody(first, second)
        result = _by_result(table, layout.result, layout.names, unplayed)
    else:
        first, second, result = _by_winner(table, layout, unplayed)
        unplayed |= _has_nobody(first, second)
    result = result.set(unplayed, UNPLAYED)
    if (alone := (first == second) & (result != UNPLAYED)).any():
        row = alone.arg_true()[0]
        raise table.error(row, layout.names[1], f"{first[row]!r} is both sides of the match.")
    return pl.DataFrame({"first": first, "second": second, "result": result})


def _by_scores(table: Table, columns: Sequence[str], unplayed: pl.Series) -> pl.Series:
    one, other = map(table.series, columns)
    unplayed = unplayed | _is(one, spellings.lacks_result) & _is(other, spellings.lacks_result)
    unplayed |= _is(one, spellings.says_unplayed) | _is(other, spellings.says_unplayed)
    played = (~unplayed).to_numpy()
    ones, others = map(table.where(played).numbers, columns)
    result = np.full(len(table), UNPLAYED)
    result[played] = np.sign(ones - others) / 2 + 0.5
    return pl.Series(result)


def _by_result(table: Table, column: str, names: Sequence[str], unplayed: pl.Series) -> pl.Series:
    """Read the first side's result, or else the winner: by name, or by the name of their column."""
    cells = table.series(column)
    distinct = cells.unique().to_list()
    # Under "winner", a 1 or a 0 could be a side's number as well as the first side's result.
    names_winner = column_key(column).startswith("winner")
    if names_winner:
        words = {cell: _without_winner(cell) for cell in distinct}
    else:
        words = spellings.first_sides_results(distinct, chess=side(names[0]) in ("white", "black"))
    for name, outcome in zip(names, (1.0, 0.0), strict=True):
        spelt = {stem + end for stem in (column_key(name), side(name)) for end in _WINS}
        words |= {cell: outcome for cell in distinct if column_key(cell) in spelt - {""}}
    result = cells.replace_strict(words, return_dtype=pl.Float64)
    if names_winner or result.filter(~unplayed).has_nulls():
        for name, outcome in zip(names, (1.0, 0.0), strict=True):
            result = result.set(_folded(cells) == _folded(table.series(name)), outcome)
        for name, outcome in zip(names, (1.0, 0.0), strict=True):  # Ann may have met ann
            result = result.set(cells == table.series(name), outcome)
    if names_winner:
        result = result.set(result.is_null() & _remarked_draws(table), 0.5)
    elif result.filter(~unplayed).has_nulls() and table.has("winner"):
        return _by_result(table, "winner", names, unplayed)  # this column tells how, not who
    expected = "the winner's name or 'draw'" if names_winner else "the first side's 1, 0.5 or 0"
    table.refuse(result.is_null() & ~unplayed, column, f"expected {expected}, or 'unplayed'")
    return result


def _without_winner(cell: str) -> float | None:
    """An empty cell stays unread, as some tools mean a draw by it and others no match."""
    if spellings.says_draw(cell) or cell.casefold() == "d":
        return 0.5
    return UNPLAYED if cell == "*" or spellings.says_unplayed(cell) else None


def _by_winner(
    table: Table, layout: Layout, unplayed: pl.Series
) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Some tools list a draw's players as winner and loser, and tell of the draw elsewhere."""
    winner, loser = map(table.series, layout.names)
    sides = find_sides(table)
    drawn = _remarked_draws(table)
    if layout.draw:
        flags = _folded(table.series(layout.draw))
        flags = flags.replace_strict(spellings.FLAGS, default=None, return_dtype=pl.Boolean)
        table.refuse(flags.is_null() & ~unplayed, layout.draw, "expected yes or no")
        drawn |= flags.fill_null(False)
    elif scores := find_scores(table, layout.names) or (sides and find_scores(table, sides)):
        one, other = map(table.series, scores)
        drawn |= (one == other) & ~_is(one, spellings.lacks_result)
    said_draw = _is(winner, spellings.says_draw)
    if sides:
        one, other = map(table.series, sides)
        said_draw &= (winner != one) & (winner != other)
        drawn |= said_draw
        unnamed = said_draw | _has_nobody(winner, loser) | (winner == loser)
        unclear = unnamed & ~drawn & ~unplayed & ~_has_nobody(one, other)
        unclear &= ~_remarked(table, spellings.lacks_result, _SCORED)
        table.refuse(unclear, layout.names[0], "expected the winner's name, 'draw' or 'unplayed'")
        winner, loser = (
            one.zip_with(unnamed & drawn, winner),
            other.zip_with(unnamed & drawn, loser),
        )
    else:
        said_draw &= ~winner.is_in(loser.filter(~said_draw).implode())  # Tie is also a surname
        table.refuse(said_draw, layout.names[0], "expected a name, with a column 'draw' for draws")
    return winner, loser, 1.0 - 0.5 * drawn.cast(pl.Float64)


def _remarked_draws(table: Table) -> pl.Series:
    chess = table.has("white")

    def says_level(cell: str) -> bool:
        return spellings.first_sides_results([cell], chess=chess)[cell] == 0.5

    return _remarked(table, spellings.says_draw) | _remarked(table, says_level, _SCORED)


def _remarked(
    table: Table, test: Callable[[str], bool], columns: Sequence[str] = _REMARKS
) -> pl.Series:
    """Mark the rows in which any of the columns that tell how a match ended passes the test."""
    marked, keys = pl.repeat(False, len(table), eager=True), set(map(column_key, columns))
    for position, column in enumerate(table.columns):
        if column_key(column) in keys:
            marked |= _is(table.series(position), test)
    return marked


def _flagged(table: Table) -> pl.Series:
    marked = pl.repeat(False, len(table), eager=True)
    for column in filter(table.has, _UNPLAYED_IF):
        words = [word for word, flag in spellings.FLAGS.items() if flag == _UNPLAYED_IF[column]]
        marked |= _folded(table.series(column)).is_in(list(filter(None, words)))
    return marked


def _has_nobody(first: pl.Series, second: pl.Series) -> pl.Series:
    missing = _is(pl.concat([first, second]), spellings.is_nobody)
    return missing[: len(first)] | missing[len(first) :]


def _is(cells: pl.Series, test: Callable[[str], bool]) -> pl.Series:
    return cells.is_in(pl.Series(list(filter(test, cells.unique())), dtype=pl.String).implode())


def _folded(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase()
