"""The ratings that a scale on people is fitted to: known ones, or else those that results give."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from playsense.errors import InputError
from playsense.matches.game import Recording
from playsense.saving import FilePath
from playsense.skill.belief import Belief
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.calibration import MEDIUM_ELO, Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill
from playsense.tables import MissingColumnsError, read_table

LEAST_RESULTS = 10  # fewer shrink a rating so far that the scale would come out too narrow


def read_ratings(path: FilePath) -> dict[str, Rating]:
    """Read a table with the columns `player` (or `name`, or `id`) and `rating` (or `elo`)."""
    try:
        table = read_table(path, [column := "rating"])
    except MissingColumnsError as no_rating:
        try:
            table = read_table(path, [column := "elo"])
        except MissingColumnsError:
            raise no_rating from None
    names = next(filter(table.has, ("player", "name", "id")), None)
    if names is None:
        raise MissingColumnsError(table.name, ["player"], table.columns)
    table = table.where([bool(cell) for cell in table.text(column)])
    ratings: dict[str, Rating] = {}
    for row, (player, elo) in enumerate(
        zip(table.text(names), table.numbers(column).tolist(), strict=True)
    ):
        if ratings.setdefault(player, Rating(elo, elo, elo)).elo != elo:
            raise table.error(row, column, f"{player!r} has two ratings.")
    if not ratings:
        raise InputError(f"{path} has no ratings.")
    return ratings


def from_each_other(recordings: Sequence[Recording]) -> dict[str, Rating]:
    """Rate those who have enough results, in the largest group that is linked by its games."""
    results = [
        (*game.players, game.result)
        for game in recordings
        if game.result is not None and len(set(game.players)) == 2
    ]
    rows = fit_bradley_terry(results).rows if results else ()
    return {
        row.player: row.rating for row in rows if row.group == 1 and row.matches >= LEAST_RESULTS
    }


def from_our_opponent(
    matches: Sequence[tuple[str, Evidence]], scale: Calibration | None
) -> dict[str, Rating]:
    """Rate those who have enough results, by how strong an opponent they beat half the time."""
    beliefs: dict[str, Belief] = defaultdict(lambda: Belief(MEDIUM_ELO, 600.0))
    results: Counter[str] = Counter()
    elo_at = Skill(scale).elo_at
    for player, match in matches:
        if match.strength is not None and match.result is not None:
            beliefs[player].record(elo_at(match.strength), match.result)
            results[player] += 1
    return {
        name: beliefs[name].rating() for name, count in results.items() if count >= LEAST_RESULTS
    }
