import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playsense.cli import game_options as of_game
from playsense.cli.options import AsJson
from playsense.cli.store_options import Database, KeepAs

if TYPE_CHECKING:
    from playsense.bots.fairness import Fairness
    from playsense.matches.game import Game
    from playsense.matches.match import Match
    from playsense.matches.opponent import Opponent
    from playsense.matches.report import Report
    from playsense.skill.rating import Rating

app = typer.Typer()

_RESULTS = {1.0: "won", 0.5: "drew", 0.0: "lost", None: "left"}


@app.command()
def spar(
    name: of_game.GameName,
    player: Annotated[
        str, typer.Option(help="A bot, your own as module:Class, or human for a turn-based game.")
    ] = "random",
    opponent: Annotated[
        str,
        typer.Option(help="even, rosas, rosas-rule, posas, challenge, strongest or module:Class."),
    ] = "even",
    matches: Annotated[
        int | None, typer.Option(min=1, help="3 by default, or 1 for a human.")
    ] = None,
    target: Annotated[float, typer.Option(help="The player's score in the long run.")] = 0.5,
    floor: Annotated[float, typer.Option(help="The opponent's least strength, -1 to 1.")] = -1.0,
    ceiling: Annotated[float, typer.Option(help="Its greatest strength.")] = 1.0,
    strength: Annotated[float | None, typer.Option(help="Freeze it at this strength.")] = None,
    simulations: Annotated[int | None, typer.Option(help="Its budget for a move.")] = None,
    mastery: Annotated[
        str | None,
        typer.Option(
            help="Stop once the player has shown a rating (1600) or a win rate (70%:easy)."
        ),
    ] = None,
    characters: of_game.Characters = None,
    p1: of_game.P1 = None,
    p2: of_game.P2 = None,
    hp: of_game.Hp = None,
    seconds: of_game.Seconds = None,
    rounds: of_game.Rounds = None,
    rules: of_game.RuleSet = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the matches repeat.")] = None,
    keep_as: KeepAs = None,
    database: Database = None,
    as_json: AsJson = False,
) -> None:
    """Play a bot, or yourself, against the adaptive opponent."""
    from playsense.bots import sparring
    from playsense.bots.fairness import fairness
    from playsense.cli.terminal_play import human_matches
    from playsense.plugins import own_or_named
    from playsense.skill.mastery import Mastery

    game = of_game.open_game(name, characters, p1, p2, hp, seconds, rounds, rules)
    rival, curve, keep = _pair_up(
        game,
        keep_as,
        database,
        style=own_or_named(opponent),
        target=target,
        floor=floor,
        ceiling=ceiling,
        strength=strength,
        simulations=simulations,
        seed=seed,
    )
    goal = None if mastery is None else Mastery.parse(mastery, rival.skill.calibration)
    played: Iterable[Match] = (
        human_matches(rival, matches or 1)
        if player == "human"
        else sparring.spar(rival, own_or_named(player), matches or 3, seed=seed)
    )
    rows: list[dict[str, object]] = []

    def reported() -> Iterator["Match"]:
        for match in played:
            report = match.report(review=player == "human")
            keep(report)
            curve.append(report.rating)
            progress = goal.progress(curve).value if goal else None
            rows.append(_row(report) | ({"progress": progress} if progress else {}))
            if not as_json:
                _print_match(len(rows), report, progress, game.score_name)
            yield match
            if progress == "mastered":
                return

    measures = fairness(reported())
    if as_json:
        print(json.dumps({"matches": rows, "fairness": measures.to_json()}))
    elif rows:
        print(rival.summary())
        print(_fairness_in_words(measures, game))


def _pair_up(
    game: "Game[Any]", player: str | None, database: str | None, **terms: Any
) -> tuple["Opponent[Any]", list["Rating"], Callable[["Report"], object]]:
    """Return the opponent, the player's ratings so far, and what keeps a match."""
    if player is None:
        from playsense.matches.opponent import Opponent

        return Opponent(game, **terms), [], lambda _: None
    from playsense.profiles.playing import keep_match, opponent_for
    from playsense.profiles.store import Store

    store = Store(database)
    rival = opponent_for(store, game, player, **terms)
    curve = [point.rating for point in store.curve(game.record_name, player)]
    return rival, curve, lambda report: keep_match(store, player, rival, report)


def _row(report: "Report") -> dict[str, object]:
    return {
        "result": report.result,
        "gap": report.gap,
        "hva": report.hva,
        "rating": report.rating.to_json(),
        "calibrated": report.calibrated,
        "left": report.left,
        "out_of_reach": report.out_of_reach,
    }


def _print_match(number: int, report: "Report", progress: str | None, score: str) -> None:
    parts = [
        f"Match {number}: player {_RESULTS.get(report.result) or f'scored {report.result:.2f}':4}"
    ]
    if report.gap is not None:
        parts.append(f"{score} gap {report.gap:+4.0f}")
    parts.append(f"HVA {report.hva:+6.2f}")
    parts.append(f"rating {report.rating}")
    print("   ".join([*parts, progress] if progress else parts), flush=True)


def _fairness_in_words(measures: "Fairness", game: "Game[Any]") -> str:
    thirds = ", ".join(f"{share:.0%}" for share in measures.blunders_by_third)
    words = (
        f"The opponent: {measures.blunders:.0%} plain blunders ({thirds} by third of the match), "
        f"{measures.draws:.0%} draws, {measures.lead_changes:.1f} lead changes a match"
    )
    for name, (label, form) in game.measures.items():
        if (value := measures.measures.get(name)) is not None:
            words += f", {value:{form}} {label}"
    return words + "."
