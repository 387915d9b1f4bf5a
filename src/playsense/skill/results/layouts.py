"""Finds the columns that hold the players and the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.tables import MissingColumnsError, Table, column_key, read_table

_WINNERS = [
    ("winner", "loser"),
    ("winner_name", "loser_name"),
    ("winner_id", "loser_id"),
    ("winner/tie", "loser/tie"),
]
_ROLES = [("home", "away"), ("home", "visitor"), ("first", "second"), ("white", "black")]
_NUMBERED = [
    ("p1", "p2"),
    ("player1", "player2"),
    ("player_a", "player_b"),
    ("team1", "team2"),
    ("team_a", "team_b"),
    ("model_a", "model_b"),
]
_OWN_VIEWS = [(one, other) for one in ("player", "team", "name") for other in ("opponent", "opp")]
_SIDES = [
    (one + end, other + end)
    for end in ("", "_team", "_name", "_id")
    for one, other in (*_ROLES, *_NUMBERED, *_OWN_VIEWS)
]
_RESULTS = ["result", "outcome", "winner", "winner_name", "winner_id", "FTR", "W/L", "score"]
_DRAWS = ["draw", "drawn", "is_draw", "tie", "tied", "is_tie"]


@dataclass(frozen=True)
class Layout:
    """The first of `names` is the winner, unless there is a `result` or there are `scores`."""

    names: Sequence[str]
    scores: Sequence[str] | None = None
    result: str | None = None
    draw: str | None = None

    @property
    def is_own_view(self) -> bool:
        """Whether a row is one player's record, so that the other player may have one too."""
        return "opp" in column_key(self.names[1])

    @property
    def has_roles(self) -> bool:
        """Whether swapping the names must be another match, as with home and away."""
        sides = {side(name) for name in self.names}
        return not (self.scores or self.result) or any(sides == set(pair) for pair in _ROLES)


def read_layout(
    source: FilePath | bytes,
    name: str | None,
    *,
    names: Sequence[str] | None,
    scores: Sequence[str] | None,
    result: str | None,
    winner: str | None,
    loser: str | None,
    draw: str | None,
) -> tuple[Table, Layout]:
    """Read the table, and find by their usual names the columns that were not given."""
    if any(pair is not None and len(pair) != 2 for pair in (names, scores)):
        raise InputError("Name two columns for the players, and two for the scores.")
    if sum(map(bool, (scores, result, winner or loser or draw))) > 1:
        raise InputError("Name the scores, or the result, or the winner and loser, not several.")
    if winner or loser:
        names = (winner or "winner", loser or "loser")
    asked = [*(scores or ()), *filter(None, (result, draw))]
    usual = [*_SIDES, *_WINNERS] if scores or result else [*_WINNERS, *_SIDES]
    table, names = _read(source, [names] if names else usual, asked, name)
    if scores or result:
        return table, Layout(names, scores, result)
    if winner or loser or draw or column_key(names[0]).startswith("winner"):
        return table, Layout(names, draw=draw or next(filter(table.has, _DRAWS), None))
    if scores := find_scores(table, names):
        return table, Layout(names, scores)
    if result := next(filter(table.has, _RESULTS), None):
        return table, Layout(names, result=result)
    raise _advised(MissingColumnsError(table.name, ["result"], table.columns))


def find_sides(table: Table) -> Sequence[str] | None:
    """Find the two players' columns beside those of the winner and the loser."""
    return next((pair for pair in _SIDES if all(map(table.has, pair))), None)


def find_scores(table: Table, names: Sequence[str]) -> Sequence[str] | None:
    """Find the columns that could only be these two sides' scores: home_score, score1 and such."""
    one, other = map(side, names)
    sides = [(one, other)]
    if one[:-1] == other[:-1]:  # player1 and player2, or team_a and team_b
        sides.append((one[-1:], other[-1:]))
    if other.startswith("opp"):
        sides += [("", other), ("for", "against")]
    if one == "winner":
        sides.append(("w", "l"))
    spelt = [
        (form.format(first, word), form.format(second, word))
        for first, second in sides
        for word in ("score", "goals", "points", "pts")
        for form in ("{0}{1}", "{1}{0}")
    ]
    spelt += [("FTHG", "FTAG")] if one == "home" else []
    return next((pair for pair in spelt if all(map(table.has, pair))), None)


def side(column: str) -> str:
    key = column_key(column)
    return key.removesuffix("team").removesuffix("name").removesuffix("id").removesuffix("/tie")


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
