import contextlib
import signal
import sys
from typing import Annotated

import typer

from playsense.cli.game_options import Engine
from playsense.cli.store_options import Database

app = typer.Typer()


@app.command()
def uci(
    player: Annotated[
        str, typer.Option("--as", metavar="PLAYER", help="Whose record the games go on.")
    ] = "player",
    target: Annotated[float, typer.Option(help="The player's score in the long run.")] = 0.5,
    engine: Engine = None,
    database: Database = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the games repeat.")] = None,
) -> None:
    """Be the even opponent in any chess program, as a UCI engine."""
    from playsense.errors import check_target, import_extra

    import_extra("chess", "chess")
    from playsense.bridges.uci import UciEngine
    from playsense.profiles.store import Store

    def say(line: str) -> None:
        with contextlib.suppress(BrokenPipeError):  # the game still counts if the program has gone
            print(line, flush=True)

    # Some programs end an engine with a signal, and not with `quit`.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    target = check_target(target)
    with Store(database) as store:
        UciEngine(store, say, player=player, target=target, engine=engine, seed=seed).run(sys.stdin)
