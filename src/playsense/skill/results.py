"""Reads a table of match results, in the layouts that people keep them in."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.skill.rating import Result
from playsense.tables import MissingColumnsError, Table, column_key, read_table

_WINNERS = [("winner", "loser"), ("winner_name", "loser_name"), ("winner_id", "loser_id")]
_SIDES = [
    ("home", "away"),
    ("first", "second"),
    ("white", "black"),
    ("p1", "p2"),
    ("player1", "player2"),
    ("player_a", "player_b"),
    ("team1", "team2"),
    ("team_a", "team_b"),
    ("model_a", "model_b"),
    ("player", "opponent"),
    ("team", "opponent"),
]
_NAMES = [
    *_WINNERS,
    *((one + end, other + end) for end in ("", "_team", "_name") for one, other in _SIDES),
]
_RESULTS = ["result", "outcome", "winner"]
_DRAWS = ["draw", "drawn", "is_draw", "tie", "tied"]

_UNPLAYED = {"", "NA", "N/A", "-"}
_DRAWN = ["0.5", "0,5", ".5", "½", "1/2", "1/2-1/2", "½-½", "d", "draw", "drawn", "tie"]
_RESULT_WORDS = {
    **dict.fromkeys(["1", "1.0", "1,0", "1-0", "w", "win", "won", "h"], 1.0),
    **dict.fromkeys(["0", "0.0", "0,0", "0-1", "l", "loss", "lose", "lost", "a"], 0.0),
    **dict.fromkeys(_DRAWN, 0.5),
}
_DRAW_WORDS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y", "x", "draw", "tie"], 0.5),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n", ""], 1.0),
}


def read_results(
    source: FilePath | bytes,
    *,
    names: Sequence[str] | None = None,
    scores: Sequence[str] | None = None,
    result: str | None = None,
    winner: str | None = None,
    loser: str | None = None,
    draw: str | None = None,
    name: str | None = None,
) -> list[Result]:
    """Return each match as `(first, second, result)`, with the first's 1, 0.5 or 0.

    Usual column names are found by themselves. Name others as two `names` beside two `scores` or
    a `result`, or as `winner` and `loser`, perhaps with `draw`. `name` is an upload's file name.
    """
    if any(pair is not None and len(pair) != 2 for pair in (names, scores)):
        raise InputError("Name two columns for the players, and two for the scores.")
    if sum(map(bool, (scores, result, winner or loser or draw))) > 1:
        raise InputError("Name the scores, or the result, or the winner and loser, not several.")
    if winner or loser:
        names = (winner or "winner", loser or "loser")
    asked = [*(scores or ()), *filter(None, (result, draw))]
    table, names = _read(source, [names] if names else _NAMES, asked, name)
    if not (scores or result or draw):
        scores = next((pair for pair in _usual_scores(names) if all(map(table.has, pair))), None)
    if scores:
        table = _played(table, scores)
        outcomes = (np.sign(table.numbers(scores[0]) - table.numbers(scores[1])) / 2 + 0.5).tolist()
    elif not result and (winner or loser or draw or column_key(names[0]).startswith("winner")):
        draw = draw or next(filter(table.has, _DRAWS), None)
        outcomes = _draws(table, draw) if draw else [1.0] * len(table)
    elif result := result or next(filter(table.has, _RESULTS), None):
        outcomes = _results(table, result, names)
    else:
        raise _advised(MissingColumnsError(table.name, ["result"], table.columns))
    return list(zip(*_players(table, names), outcomes, strict=True))


def _read(
    source: FilePath | bytes, layouts: Sequence[Sequence[str]], asked: list[str], name: str | None
) -> tuple[Table, Sequence[str]]:
    """Read the table, and say which of the pairs of players' columns it has."""
    try:
        return read_table(source, [*layouts[0], *asked], name=name), layouts[0]
    except MissingColumnsError as error:
        found = set(map(column_key, error.found))
        for pair in layouts[1:]:
            if found.issuperset(map(column_key, pair)):
                return read_table(source, [*pair, *asked], name=name), pair
        raise _advised(error) from None


def _advised(error: MissingColumnsError) -> MissingColumnsError:
    error.advice = "Name the winner's and loser's, or the two players' and their scores or result."
    return error


def _side(column: str) -> str:
    return column_key(column).removesuffix("team").removesuffix("name")


def _usual_scores(names: Sequence[str]) -> list[tuple[str, str]]:
    """List the columns that could only be these two sides' scores: home_score, score1 and such."""
    one, other = map(_side, names)
    sides = [(one, other)]
    if one[:-1] == other[:-1]:  # player1 and player2, or team_a and team_b
        sides.append((one[-1:], other[-1:]))
    if other == "opponent":
        sides += [("", other), ("for", "against")]
    spelt = [
        (form.format(first, word), form.format(second, word))
        for first, second in sides
        for word in ("score", "goals", "points")
        for form in ("{0}{1}", "{1}{0}")
    ]
    return [*spelt, ("FTHG", "FTAG")] if one == "home" else spelt


def _played(table: Table, scores: Sequence[str]) -> Table:
    """Leave out fixtures that have no score yet."""
    cells = zip(*map(table.text, scores), strict=True)
    return table.where([not _UNPLAYED.issuperset(both) for both in cells])


def _players(table: Table, names: Sequence[str]) -> tuple[list[str], list[str]]:
    firsts, seconds = map(table.text, names)
    for column, players in zip(names, (firsts, seconds), strict=True):
        if "" in players:
            raise table.error(players.index(""), column, "expected a name, found an empty cell.")
    for row, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        if first == second:
            raise table.error(row, names[1], f"{first!r} is both sides of the match.")
    return firsts, seconds


def _results(table: Table, column: str, names: Sequence[str]) -> list[float]:
    """Read the first side's result, or else the winner: by name, or by the name of their column."""
    # Under "winner", a 1 or a 0 could be a side's number as well as the first side's result.
    names_winner = column_key(column) == "winner"
    words = dict.fromkeys(_DRAWN, 0.5) if names_winner else dict(_RESULT_WORDS)
    for side, outcome in zip(names, (1.0, 0.0), strict=True):
        words[side.casefold()] = words[_side(side)] = outcome
    cells = list(zip(table.text(column), *map(table.text, names), strict=True))
    outcomes = [words.get(cell.casefold()) for cell, _, _ in cells]
    if names_winner or None in outcomes:
        outcomes = [
            {first: 1.0, second: 0.0}.get(cell, outcome)
            for (cell, first, second), outcome in zip(cells, outcomes, strict=True)
        ]
    expected = "the winner's name or 'draw'" if names_winner else "the first side's 1, 0.5 or 0"
    return _complete(table, column, outcomes, expected)


def _draws(table: Table, column: str) -> list[float]:
    outcomes = [_DRAW_WORDS.get(cell.casefold()) for cell in table.text(column)]
    return _complete(table, column, outcomes, "yes or no")


def _complete(table: Table, column: str, read: list[float | None], expected: str) -> list[float]:
    if None in read:
        row = read.index(None)
        raise table.error(row, column, f"expected {expected}, found {table.text(column)[row]!r}.")
    return cast(list[float], read)
