from pathlib import Path
from typing import Annotated

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import Cluster, Cores, OutFolder, Seed

app = typer.Typer()


@app.command()
def skill(
    out: OutFolder = Path("skill-study"),
    game: Annotated[
        list[str] | None,
        typer.Option(help="For the wider test; repeat it. arena and connect-four by default."),
    ] = None,
    paper_games: Annotated[
        int, typer.Option(min=0, help="Each bot's games in the paper's experiment; 0 skips it.")
    ] = 10,
    runs: Annotated[int, typer.Option(min=1, help="Each bot's runs of ten matches.")] = 3,
    learners: Annotated[int, typer.Option(min=0, help="Each bot's runs of fifty.")] = 0,
    cycles: Annotated[
        int, typer.Option(min=1, help="Of the round robin that gives the truth.")
    ] = 2,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Rerun the skill paper, and test the rating on bots that it has never seen."""
    from playsense.matches import catalogue
    from playsense.parallel import workers
    from playsense.studies.skill import study_skill
    from playsense.studies.skill_paper import TERMS, study_paper
    from playsense.studies.skill_report import accuracy_table, mastery_in_words, write_report

    fighters = of_game.arena_options(characters, p1, p2)
    games = [
        catalogue.game(name, **(fighters if name == "arena" else {}))
        for name in game or ["arena", "connect-four"]
    ]
    arena = catalogue.game("arena", **fighters, **TERMS)
    with workers(cores, cluster):
        paper = study_paper(arena, games=paper_games, seed=seed) if paper_games else None
        studies = [
            study_skill(each, runs=runs, learners=learners, cycles=cycles, seed=seed)
            for each in games
        ]
    for study in studies:
        print(study.game)
        for label, *cells in accuracy_table(study):
            print(f"{label:10}", *(f"{cell:>10}" for cell in cells))
        print(mastery_in_words(study))
    print(f"The report is {write_report(paper, studies, out)}")
