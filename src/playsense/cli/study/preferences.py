from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from playsense.cli.options import Cluster, Cores, OutFolder, Seed

app = typer.Typer()


@app.command()
def preferences(
    out: OutFolder = Path("preference-study"),
    world: Annotated[
        list[str] | None,
        Option(
            help="town (the default), station or a world file. Given more than once, each world "
            "gets a folder of its own."
        ),
    ] = None,
    managers: Annotated[
        list[str] | None,
        Option(help="Names or module:Class, with commas. 'paper', the default, is its six."),
    ] = None,
    players: Annotated[
        list[str] | None,
        Option(help="Names or module:Class, with commas. 'paper', the default, is its three."),
    ] = None,
    trials: Annotated[int, Option(min=1, help="Runs of each shift, player and manager.")] = 50,
    turns: Annotated[int, Option(min=1, help="The turns that a manager has.")] = 100,
    weight: Annotated[float, Option(help="Of the favourite kind; each other has 1.")] = 11.0,
    lifetime: Annotated[int, Option(min=1, help="The turns that a distraction lasts.")] = 1,
    every_turn: Annotated[
        bool, Option("--every-turn", help="Also write each trial's scores, turn by turn.")
    ] = False,
    textbook: Annotated[
        bool, Option("--textbook", help="Run the textbook bandits, not the authors' variants.")
    ] = False,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Measure how well each experience manager recovers a shifted preference."""
    from playsense.errors import InputError
    from playsense.parallel import workers
    from playsense.story import Manager, Player, load_world
    from playsense.story.plugins import name_or_class
    from playsense.studies.preference_report import compare_with_paper, write_report
    from playsense.studies.preferences import PAPER_MANAGERS, PAPER_PLAYERS, run_study

    names = world or ["town"]
    worlds = {out / Path(n).stem if len(names) > 1 else out: load_world(n) for n in names}
    if len(worlds) < len(names):
        raise InputError("Two worlds have the same file name, so would share a folder.")
    bosses = [name_or_class(name, Manager) for name in _listed(managers, PAPER_MANAGERS)]
    agents = [name_or_class(name, Player) for name in _listed(players, PAPER_PLAYERS)]
    with workers(cores, cluster):
        for folder, loaded in worlds.items():
            study = run_study(
                loaded,
                players=agents,
                managers=bosses,
                trials=trials,
                turns=turns,
                weight=weight,
                lifetime=lifetime,
                every_turn=every_turn,
                textbook=textbook,
                seed=seed,
            )
            page = write_report(study, folder)
            print(
                f"{loaded.title}: {len(study.finals):,} runs. {compare_with_paper(study)}".strip()
            )
            print(f"The report is {page}")


def _listed(given: list[str] | None, papers: tuple[str, ...]) -> list[str]:
    names = [name.strip() for name in ",".join(given or ["paper"]).split(",") if name.strip()]
    return [each for name in names for each in (papers if name.lower() == "paper" else [name])]
