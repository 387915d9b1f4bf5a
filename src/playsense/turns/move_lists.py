"""Reads a table with a game in each row: who played, and their moves."""

import itertools
import re

from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.matches.game import Recording
from playsense.saving import FilePath
from playsense.tables import Table, column_key, read_table

_IN_ORDER_OF_PLAY = [
    (form.format(first), form.format(second))
    for first, second in (("first", "second"), ("1", "2"), ("one", "two"), ("a", "b"), ("x", "o"))
    for form in ("{}", "{}player", "player{}", "p{}", "name{}", "user{}", "agent{}", "bot{}")
]
_ENDINGS = ("", "name", "id")
# Columns that name players, and do not say who moved first.
_UNORDERED = re.compile(r"player|name|user|opponent|loser|^(white|black|red|yellow|home|away)")


def read_move_lists(rules: TurnRules, path: FilePath) -> list[Recording]:
    """A side with no name is FILE:1 or FILE:2."""
    table = read_table(path, ["moves"])
    if not len(table):
        raise InputError(f"{path} has no games.")
    recordings = []
    rows = zip(*_players(table), *_ratings(table), table.text("moves"), strict=True)
    for row, (first, second, first_elo, second_elo, listed) in enumerate(rows):
        board, opener = Board(rules), None
        for number, word in enumerate(re.findall(r"[^\s,;|]+", listed), 1):
            opener = board.mover if opener is None and board.mover in (0, 1) else opener
            try:
                board.play(int(word) if re.fullmatch(r"-?[0-9]{1,18}", word) else word)
            except InputError as error:
                raise table.error(
                    row, "moves", f"game {row + 1}, move {number}: {error}"
                ) from error
        players = first or f"{path}:1", second or f"{path}:2"
        result = board.result if board.over else None
        elos = first_elo, second_elo
        if opener:
            players, elos = players[::-1], elos[::-1]
        recordings.append(Recording(players, board.moves, result, elos))
    return recordings


def _players(table: Table) -> list[list[str]]:
    """Names that were passed over would pool everyone's games into two ratings."""
    nobody = [""] * len(table)
    pairs = [(one + end, other + end) for end in _ENDINGS for one, other in _IN_ORDER_OF_PLAY]
    for pair in pairs:
        if all(map(table.has, pair)) or (pair == ("first", "second") and any(map(table.has, pair))):
            return [table.text(column) if table.has(column) else nobody for column in pair]
    if unclear := [column for column in table.columns if _UNORDERED.search(column_key(column))]:
        raise InputError(
            f"{table.name} has {', '.join(map(repr, unclear))}, which does not say who moved "
            "first. Name the players' columns 'first' and 'second'."
        )
    return [nobody, nobody]


def _ratings(table: Table) -> list[list[float | None]]:
    ratings: list[list[float | None]] = [[None] * len(table), [None] * len(table)]
    for pair, word in itertools.product(_IN_ORDER_OF_PLAY, ("rating", "elo")):
        for side, column in enumerate(name + word for name in pair):
            if table.has(column):
                given = [bool(cell) for cell in table.text(column)]
                elos = iter(table.where(given).numbers(column).tolist())
                ratings[side] = [next(elos) if has_one else None for has_one in given]
    return ratings
