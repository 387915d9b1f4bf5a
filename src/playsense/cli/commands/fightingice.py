import json
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import AsJson

if TYPE_CHECKING:
    from playsense.bridges.fightingice.bout import Match

app = typer.Typer()

_RESULTS: dict[float | None, str] = {1.0: "won", 0.5: "drew", 0.0: "lost"}


@app.command()
def fightingice(
    characters: Annotated[Path, typer.Option(help="The game's data/characters folder.")],
    against: Annotated[
        str | None,
        typer.Option(
            help="Start matches against this: a bot in the game's data/ai, Keyboard, or a client "
            "that connects by itself. Without it, wait for someone else to start them."
        ),
    ] = None,
    play_as: Annotated[
        str, typer.Option("--as", help="An opponent (even, strongest, rosas…) or a bot (hard…).")
    ] = "even",
    target: Annotated[
        float | None, typer.Option(help="The other side's score in the long run; 0.5 by default.")
    ] = None,
    side: Annotated[int, typer.Option(min=1, max=2, help="Whether we are player 1 or 2.")] = 2,
    matches: Annotated[int, typer.Option(min=1, help="The game sets the rounds in each.")] = 1,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    seconds: Annotated[int, typer.Option(help="The length of the game's rounds.")] = 60,
    replays: Annotated[
        Path | None, typer.Option(help="The game's log/replay folder, if it is not beside data.")
    ] = None,
    host: str = "127.0.0.1",
    port: int = 31415,
    timeout: Annotated[float, typer.Option(help="Give up after so many silent seconds.")] = 60.0,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes our side repeat.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play in a running FightingICE (7.0 or 7.1), and rate the other side.

    Start the game with SERVER_HOST=127.0.0.1 and --pyftg-mode --limithp 400 400.
    """
    from playsense.bridges.fightingice.agent import Agent
    from playsense.bridges.fightingice.connection import play

    agent = Agent(
        play_as, characters=characters, target=target, seconds=seconds, replays=replays, seed=seed
    )
    played = play(
        agent, against, side=side - 1, p1=p1, p2=p2, matches=matches,
        host=host, port=port, timeout=timeout,
    )  # fmt: skip
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        for number, match in enumerate(played, 1):
            if not as_json:
                _print_match(number, match)
    finally:  # matches that were finished are told even if the game is lost or we are stopped
        stopped = isinstance(sys.exception(), SystemExit | KeyboardInterrupt)
        if as_json and (agent.matches or stopped):
            print(json.dumps({"matches": [_row(match) for match in agent.matches]}))
    if not as_json:
        report = agent.matches[-1].report
        print(report.summary)
        if not report.calibrated:
            print("For a far better rating, first run `playsense calibrate arena` on these terms:")
            print(_terms(agent.matches[-1], characters))


def _row(match: "Match") -> dict[str, object]:
    report = match.report
    return {
        **{name: getattr(match, name) for name in ("against", "health")},
        **{name: getattr(report, name) for name in ("result", "gap", "hva", "calibrated")},
        "rating": report.rating.to_json(),
        "rules": match.arena.rule_set,
        **{name: getattr(match, name) for name in ("frames", "disagreeing", "missed")},
    }


def _print_match(number: int, match: "Match") -> None:
    report, name = match.report, "".join(filter(str.isprintable, match.against))
    rounds = ", ".join(f"{first}-{second}" for first, second in match.health)
    print(
        f"Match {number}: {name} {_RESULTS[report.result]} ({rounds})   "
        f"HVA {report.hva:+.2f}   rating {report.rating}",
        flush=True,
    )
    if match.disagreeing:
        print(f"  {match.disagreeing:,} of {match.frames:,} frames disagreed with our model.")
    if match.missed:
        print(f"  The game played {match.missed:,} frames without us; --input-sync makes it wait.")


def _terms(match: "Match", characters: Path) -> str:
    arena = match.arena
    return (
        f"  --characters {characters} --p1 {arena.p1} --p2 {arena.p2} --hp {arena.hp} "
        f"--seconds {arena.seconds} --rules {arena.rule_set}"
    )
