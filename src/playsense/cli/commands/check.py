import typer

from playsense.cli.game_options import GameName

app = typer.Typer()


@app.command()
def check(name: GameName) -> None:
    """Try a game's rules with bounds checks on, and say what to fix."""
    from playsense.matches.checking import check_game

    print("\n".join(check_game(name)))
