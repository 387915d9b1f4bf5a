from typing import Annotated

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import Cluster, Cores, OutFolder, Seed

app = typer.Typer()


@app.command()
def even(
    name: of_game.GameName,
    out: OutFolder,
    matches: Annotated[
        int, typer.Option(min=1, help="For each bot and target, after ten to settle.")
    ] = 100,
    bot: Annotated[
        list[str] | None, typer.Option(help="A bot to play; repeat it. Many by default.")
    ] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(help="Another baseline, or your own as module:Class, to study; repeat it."),
    ] = None,
    target: Annotated[
        list[float] | None, typer.Option(help="Repeat it. 0.3, 0.5 and 0.7 by default.")
    ] = None,
    simulations: Annotated[
        int | None, typer.Option(min=10, help="A turn-based game's usual budget, for the bots too.")
    ] = None,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Measure how even and how fair the opponent is, beside the published rule."""
    from playsense.parallel import workers
    from playsense.plugins import own_or_named
    from playsense.studies.evenness import study_evenness
    from playsense.studies.evenness_report import headline, write_report

    game = of_game.open_game(name, characters, p1, p2, simulations=simulations)
    with workers(cores, cluster):
        study = study_evenness(
            game,
            bots=bot or (),
            opponents=list(map(own_or_named, opponent or ())),
            targets=target or (0.3, 0.5, 0.7),
            matches=matches,
            seed=seed,
        )
    for label, *cells in headline(study):
        print(f"{label:36}", *(f"{cell:>22}" for cell in cells))
    print(f"\nThe report is {write_report(study, out)}")
