from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import Cluster, Cores, Seed
from playsense.cli.store_options import Database
from playsense.errors import InputError

if TYPE_CHECKING:
    from playsense.fitting.from_play import ScaleOnPeople
    from playsense.matches.game import Game
    from playsense.skill.calibration import Accuracy, Calibration

app = typer.Typer()


@app.command()
def calibrate(
    name: of_game.GameName,
    more_files: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    from_files: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="FILE...", help="Fit on people's recorded games."),
    ] = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Fit on the matches that the service has stored.")
    ] = False,
    ratings: Annotated[
        Path | None, typer.Option(help="A table of those people's known ratings: player, rating.")
    ] = None,
    effort: Annotated[int, typer.Option(min=1, help="Bots: each unit is about 1,500 games.")] = 1,
    out: Annotated[
        Path | None, typer.Option(help="Write it here, and not where playsense looks for it.")
    ] = None,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    hp: of_game.Hp = None,
    seconds: of_game.Seconds = None,
    rounds: of_game.Rounds = None,
    rules: of_game.RuleSet = None,
    database: Database = None,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Make a game's rating scale, from bots or from its own players, and measure its error."""
    from playsense.fitting import calibrating
    from playsense.matches.calibrations import calibration_path, find_calibration
    from playsense.matches.catalogue import UnknownGameError
    from playsense.parallel import workers
    from playsense.saving import check_writable

    if (more_files and not from_files) or (from_files and stored):
        raise InputError("Give recorded games after --from, or give --stored, but not both.")
    if ratings and not (from_files or stored):
        raise InputError("--ratings goes with --from or --stored.")
    try:
        game = of_game.open_game(name, characters, p1, p2, hp, seconds, rounds, rules)
    except UnknownGameError:
        if not stored:
            raise
        game = None  # a game with its own AI has no rules here, only records
    check_writable(out or calibration_path(name))  # now, and not after the work
    with workers(cores, cluster):
        if game is not None and from_files:
            calibration = _accept(_from_files(game, from_files + (more_files or []), ratings))
        elif game is None or stored:
            calibration = _accept(_from_store(game, name, database, ratings))
        elif out is None and (current := find_calibration(game)) and current.people:
            raise InputError(
                f"The scale of {game.name} is fitted on people, and one fitted on bots would be "
                "worse. Use --from or --stored, or write it elsewhere with --out."
            )
        else:
            calibration = calibrating.calibrate(game, effort=effort, seed=seed)
            print(
                "The ladder:",
                ", ".join(f"{bot} {elo:.0f}" for bot, elo in calibration.bots.items()),
            )
            heading = (
                "On bots that were left out of the fit, and fairly well matched from the start:"
            )
            _print_accuracy(heading, calibration.accuracy)
    calibration.save(path := out or calibration_path(calibration.game))
    print(f"\nSaved to {path}")


def _from_files(game: "Game[Any]", files: list[str], ratings: Path | None) -> "ScaleOnPeople":
    from playsense.fitting.from_play import calibrate_on_recordings
    from playsense.fitting.true_ratings import read_ratings

    game, recordings = game.read_recordings(files)
    return calibrate_on_recordings(game, recordings, read_ratings(ratings) if ratings else None)


def _from_store(
    game: "Game[Any] | None", name: str, database: str | None, ratings: Path | None
) -> "ScaleOnPeople":
    from playsense.fitting.from_play import calibrate_on_matches
    from playsense.fitting.true_ratings import read_ratings
    from playsense.profiles.store import Store
    from playsense.profiles.stored_matches import stored_matches

    fingerprint, name = (game.fingerprint, game.record_name) if game else (name, name)
    with Store(database) as store:
        matches, current = stored_matches(store, name), store.scales[name].calibration
    return calibrate_on_matches(
        fingerprint, matches, current, read_ratings(ratings) if ratings else None
    )


def _accept(fitted: "ScaleOnPeople") -> "Calibration":
    people = fitted.calibration.people
    assert people is not None
    rated = f"rated {people.mean:.0f} ± {people.sd:.0f}"
    print(f"{fitted.matches:,} games by {people.players:,} players, {rated}.")
    _print_accuracy("The new scale, on players left out of the fit:", fitted.calibration.accuracy)
    if fitted.before:
        _print_accuracy("The scale that the game has now, on the same players:", fitted.before)
    if not fitted.is_better:
        raise InputError("The new scale is worse, so it was not saved. More games may mend that.")
    return fitted.calibration


def _print_accuracy(heading: str, rows: Sequence["Accuracy"]) -> None:
    print(f"\n{heading}")
    print("evidence  matches  ratings  Spearman  RMSE  truth's own error  90% intervals cover")
    for row in rows:
        print(
            f"{row.kind:8}  {row.matches:7}  {row.ratings:7}  {row.spearman:8.2f}  "
            f"{row.rmse:4.0f}  {row.truth_error:17.0f}  {row.coverage:19.0%}"
        )
