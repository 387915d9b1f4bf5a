import json
import sys
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import AsJson, Cluster, Cores
from playsense.cli.text import plain

if TYPE_CHECKING:
    from playsense.matches.mistakes import Mistakes
    from playsense.skill.rating import Rating

app = typer.Typer()

Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="For a table of results.")]
Columns = Annotated[
    str | None, typer.Option(metavar="COLUMN,COLUMN", help="For a table of results.")
]


@app.command()
def rate(
    name: of_game.GameName,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Recorded games in the game's format, or results."),
    ],
    names: Columns = None,
    scores: Columns = None,
    winner: Column = None,
    loser: Column = None,
    draw: Column = None,
    result: Column = None,
    listed: Annotated[
        Literal["once", "twice"] | None,
        typer.Option(help="Whether a table of results has each match once, or from both sides."),
    ] = None,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    hp: of_game.Hp = None,
    seconds: of_game.Seconds = None,
    rounds: of_game.Rounds = None,
    rules: of_game.RuleSet = None,
    engine: of_game.Engine = None,
    use_ratings: Annotated[
        bool,
        typer.Option(
            "--use-ratings", help="Chess: count the results and the opponents' ratings too."
        ),
    ] = False,
    mistakes: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help="Chess: list this player's costliest moves too."),
    ] = None,
    cores: Cores = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Rate the players of recorded games, or of a table of results.

    Results need no rules, so for them GAME can be any word, such as "results".
    """
    from playsense.errors import MissingExtraError
    from playsense.matches.catalogue import UnknownGameError
    from playsense.matches.game import NoRecordingsError
    from playsense.tables import MissingColumnsError

    columns: dict[str, Any] = {"winner": winner, "loser": loser, "draw": draw, "result": result}
    columns["listed"] = listed
    columns |= {"names": names and names.split(","), "scores": scores and scores.split(",")}
    if name == "results" or any(columns.values()):
        return _rate_results(files, columns, as_json)
    try:
        opened = of_game.open_game(
            name, characters, p1, p2, hp, seconds, rounds, rules, engine=engine
        )
        game, recordings = opened.read_recordings(files)
    except (
        UnknownGameError,
        MissingColumnsError,
        NoRecordingsError,
        MissingExtraError,
    ) as no_moves:
        try:
            return _rate_results(files, columns, as_json)
        except MissingColumnsError:
            raise no_moves from None

    from playsense.fitting.calibrating import calibration_for
    from playsense.matches.calibrations import calibration_path
    from playsense.matches.mistakes import list_mistakes
    from playsense.matches.recordings import rate_recordings
    from playsense.parallel import workers

    with workers(cores, cluster):
        listing = None if mistakes is None else list_mistakes(game, recordings, mistakes)
        rated = rate_recordings(game, recordings, calibration_for(game), use_ratings=use_ratings)
    rows = [_row(row.player, row.rating, row.games) | {"verdict": row.verdict} for row in rated]
    if listing:
        next(row for row in rows if row["player"] == listing.player).update(
            _mistake_fields(listing)
        )
    _print(rows, as_json)
    if listing and not as_json:
        _print_mistakes(listing)
    if use_ratings:
        print("These are on the scale of the ratings in the games.", file=sys.stderr)
    elif game.scale_note and not calibration_path(game.fingerprint).exists():
        print(game.scale_note, file=sys.stderr)
    return None


def _mistake_fields(listing: "Mistakes") -> dict[str, Any]:
    costliest = [
        {"game": it.game, "against": it.against}
        | {name: value for name, value in vars(it.mistake).items() if value is not None}
        for it in listing.costliest
    ]
    return {"costliest": costliest, "mistakes": listing.kinds}


def _print_mistakes(listing: "Mistakes") -> None:
    if not listing.costliest:
        print(f"\n{plain(listing.player)} made no costly move.")
        return
    print(f"\nThe costliest moves of {plain(listing.player)}:")
    for it in listing.costliest:
        place = f"Game {it.game}, against {plain(it.against)}"
        print(f"  {place}: {it.mistake.move} {it.mistake.why}. {it.mistake.better} was better.")
    print("\nAll their mistakes, by kind:")
    for kind, count in listing.kinds.items():
        print(f"{count:5}  {kind}")


def _rate_results(files: list[str], columns: dict[str, Any], as_json: bool) -> None:
    from playsense.skill.bradley_terry import fit_bradley_terry
    from playsense.skill.results import read_results

    table = fit_bradley_terry(read_results(*files, **columns))
    rows = [_row(row.player, row.rating, row.matches) | {"group": row.group} for row in table.rows]
    _print(rows, as_json)
    for note in table.notes:
        print(note, file=sys.stderr)


def _row(player: str, rating: "Rating", games: int) -> dict[str, Any]:
    return {"player": player, **vars(rating), "games": games}


def _print(rows: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print(json.dumps(rows))
        return
    names = [plain(row["player"]) for row in rows]
    width = max(len("player"), *map(len, names))
    grouped = rows[-1].get("group", 1) > 1
    print(f"{'player':{width}}    Elo    90% interval  games")
    for name, row in zip(names, rows, strict=True):
        remark = f"group {row['group']}" if grouped else row.get("verdict", "")
        print(
            f"{name:{width}}  {row['elo']:5.0f}  {row['low']:5.0f} to {row['high']:5.0f}  "
            f"{row['games']:5}  {remark}".rstrip()
        )
