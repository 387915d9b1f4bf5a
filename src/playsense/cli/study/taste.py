from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from playsense.cli.options import Cluster, Cores, OutFolder, Seed

app = typer.Typer()


@app.command()
def taste(
    out: OutFolder = Path("taste-study"),
    world: Annotated[str, Option(help="town, station or a world file.")] = "town",
    parts: Annotated[
        str, Option(help="The experiments to run, with commas.")
    ] = "recovery,random,steady,detection,loop",
    trials: Annotated[
        int, Option(min=1, help="Runs of each case; a half or a quarter of that for long ones.")
    ] = 40,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Measure how well Taste learns, probes and notices shifts, with simulated players."""
    from playsense.parallel import workers
    from playsense.studies.taste import run_taste_study
    from playsense.studies.taste_report import write_taste_report

    names = [name for name in parts.split(",") if name.strip()]
    with workers(cores, cluster):
        study = run_taste_study(world, parts=names, trials=trials, seed=seed)
    print(f"The report is {write_taste_report(study, out)}")
