from pathlib import Path
from typing import Annotated

import typer

from playsense.cli import game_options as of_game

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[
        Path, typer.Argument(help="A table with p1_keys and p2_keys, or FightingICE's .dat.")
    ],
    frames: Annotated[Path | None, typer.Option(help="Write every frame's state here.")] = None,
    gif: Annotated[Path | None, typer.Option(help="Draw a round here.")] = None,
    gif_round: Annotated[int, typer.Option(min=1, help="The round to draw.")] = 1,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    hp: of_game.Hp = None,
    seconds: of_game.Seconds = None,
    rounds: of_game.Rounds = None,
    rules: of_game.RuleSet = None,
) -> None:
    """Play a recorded arena match again, frame by frame.

    A .dat file needs only --characters: the rest is worked out from the states that it records.
    """
    from playsense.bridges.drawing import write_gif
    from playsense.errors import InputError
    from playsense.fighting.recordings import frames_of, read_rounds
    from playsense.tables import write_table

    terms = of_game.arena_options(characters, p1, p2, hp, seconds, rounds, rules)
    played = read_rounds(file, **terms)
    if gif_round > len(played):
        raise InputError(f"{file} has {len(played)} round(s), so there is no round {gif_round}.")
    if frames is not None:
        write_table(frames, frames_of(played))
    if gif is not None:
        write_gif(gif, played[gif_round - 1])
    arena = played[0].arena
    print(f"{arena.p1} against {arena.p2}, {arena.hp} HP, rules {arena.rule_set}")
    for number, one in enumerate(played, 1):
        first, second = one.frame.health
        ending = " (unfinished)" if number == len(played) and not one.over else ""
        print(
            f"Round {number}: {arena.p1} {first}, {arena.p2} {second} "
            f"after {len(one.key_log):,} frames{ending}"
        )
