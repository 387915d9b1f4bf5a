from pathlib import Path
from typing import Annotated

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import Cluster, Cores, Seed

app = typer.Typer()


@app.command()
def calibrate(
    name: of_game.GameName,
    effort: Annotated[int, typer.Option(min=1, help="Each unit plays about 1,500 games.")] = 1,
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
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Make the rating scale for a game, and measure its error."""
    from playsense.fitting import calibrating
    from playsense.matches import calibrations
    from playsense.parallel import workers
    from playsense.saving import replacing

    game = of_game.open_game(name, characters, p1, p2, hp, seconds, rounds, rules)
    path = out or calibrations.calibration_path(game)
    with replacing(path) as draft, workers(cores, cluster):
        draft.touch()  # a place that cannot be written to fails now, and not after the work
        calibration = calibrating.calibrate(game, effort=effort, seed=seed)
        calibration.save(draft)
    print("The ladder:", ", ".join(f"{bot} {elo:.0f}" for bot, elo in calibration.bots.items()))
    print("\nOn bots that were left out of the fit (live: already fairly well matched):")
    print("evidence  matches  ratings  Spearman  RMSE  (of the truth)  90% intervals cover")
    for row in calibration.accuracy:
        print(
            f"{row.kind:8}  {row.matches:7}  {row.ratings:7}  {row.spearman:8.2f}  "
            f"{row.rmse:4.0f}  {row.truth_error:14.0f}  {row.coverage:19.0%}"
        )
    print(f"\nSaved to {path}")
