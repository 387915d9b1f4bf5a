from pathlib import Path
from typing import Annotated

import typer

from playsense.cli import game_options as of_game

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A key log: a table with p1_keys and p2_keys.")],
    frames: Annotated[Path | None, typer.Option(help="Write every frame's state here.")] = None,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    hp: of_game.Hp = None,
    seconds: of_game.Seconds = None,
    rounds: of_game.Rounds = None,
    rules: of_game.RuleSet = None,
) -> None:
    """Play a recorded arena match again, frame by frame."""
    from playsense.matches import catalogue, replays
    from playsense.tables import write_table

    options = of_game.arena_options(characters, p1, p2, hp, seconds, rounds, rules)
    arena, key_log = catalogue.game("arena", **options), replays.read_key_log(file)
    if frames is not None:
        write_table(frames, replays.frame_table(arena, key_log, str(file)))
    for number, played in enumerate(replays.replay(arena, key_log, str(file)), 1):
        first, second = played.frame.health
        ending = "" if played.over else " (unfinished)"
        print(
            f"Round {number}: {arena.p1} {first}, {arena.p2} {second} "
            f"after {len(played.key_log):,} frames{ending}"
        )
