import typer

from playsense.cli.game_options import GameName, open_game

app = typer.Typer()


@app.command()
def check(name: GameName) -> None:
    """Try a game's rules with bounds checks on, and say what to fix."""
    print("\n".join(open_game(name).check(name)))
