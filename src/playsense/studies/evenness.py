"""Is the opponent even, and does it feel fair? The published rule beside ours, on the same bots."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playsense.bots.fairness import fairness
from playsense.bots.names import family, parse_bot
from playsense.bots.sparring import spar
from playsense.matches.calibrations import find_calibration
from playsense.matches.game import Game
from playsense.matches.match import Match
from playsense.matches.opponent import Opponent
from playsense.matches.session import Style, style_name
from playsense.parallel import spread

SETTLING_MATCHES = 10

_STEP_UP, _STEP_TOLERANCE, _MOST_PAIRS = 200, 60, 6


@dataclass(frozen=True)
class Series:
    """One bot's run of matches against one opponent, which remembers it throughout."""

    game: Game[Any]
    bot: str
    style: Style
    target: float
    matches: int
    seed: int


@dataclass(frozen=True)
class Evenness:
    game: Game[Any]
    series: pl.DataFrame
    """A row for each series: score, serial correlation and fairness, after the settling matches."""
    matches: pl.DataFrame
    good_days: pl.DataFrame
    """A settled player's score as usual, and when a stronger bot of its family stands in."""


def study_evenness(
    game: Game[Any],
    *,
    bots: Sequence[str] = (),
    opponents: Sequence[Style] = (),
    targets: Sequence[float] = (0.3, 0.5, 0.7),
    matches: int = 100,
    seed: int = 0,
) -> Evenness:
    """`opponents` are studied beside ours and the published rule, which plays on both searches.

    They do not learn from match to match, so a third as many matches show them well enough.
    """
    others = {style_name(style): style for style in ("rosas-rule", *opponents)}
    few = -(-matches // 3)
    plans = [("rosas", 0.5, few), *(("even", target, matches) for target in targets)]
    added = [(style, 0.5, few) for name, style in others.items() if name not in ("even", "rosas")]
    players = list(bots or game.bots.study_players())
    for bot in players:
        parse_bot(game, bot)
    runs = [
        Series(game, bot, *plan, 1000 * seed + number)
        # Those that are added come last, so that they change nobody else's seeds.
        for number, (bot, plan) in enumerate(
            [*itertools.product(players, plans), *itertools.product(players, added)]
        )
    ]
    summaries, rows = zip(*spread(_run, runs, label="Matches"), strict=True)
    days = [
        (
            Series(game, usual, "even", 0.5, -(-matches // 3), 1000 * seed + 900 + number),
            better,
            gain,
        )
        for number, (usual, better, gain) in enumerate(_pairs_a_step_apart(game))
    ]
    return Evenness(
        game,
        pl.DataFrame(summaries, infer_schema_length=None),
        pl.DataFrame([row for part in rows for row in part], infer_schema_length=None),
        pl.DataFrame(spread(_good_days, days, label="Good days")),
    )


def _opponent(series: Series) -> Opponent[Any]:
    return Opponent(
        series.game,
        style=series.style,
        target=series.target,
        seed=series.seed,
    )


def _run(series: Series) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    labels = {"bot": series.bot, "opponent": style_name(series.style), "target": series.target}
    settling = SETTLING_MATCHES if series.style == "even" else 0
    rows: list[dict[str, Any]] = []

    def settled() -> Iterator[Match]:
        played = spar(_opponent(series), series.bot, settling + series.matches, seed=series.seed)
        for number, match in enumerate(played, 1):
            report = match.report(review=False)
            figures = {"result": report.result, "gap": report.gap, "hva": report.hva}
            figures["greatest_lead"] = max(
                (it.decision.scale for it in match.decisions), default=None
            )
            rows.append(labels | {"match": number, "settled": number > settling} | figures)
            if number > settling:
                yield match

    measures = fairness(settled()).to_json()
    thirds = dict(zip(("early", "middle", "late"), measures.pop("blunders_by_third"), strict=True))
    results = np.array([row["result"] for row in rows[settling:]])
    varied = len(results) > 2 and np.ptp(results[1:]) > 0 and np.ptp(results[:-1]) > 0
    correlation = float(np.corrcoef(results[1:], results[:-1])[0, 1]) if varied else None
    scores = {"matches": len(results), "score": float(results.mean()), "correlation": correlation}
    return labels | scores | measures | {
        f"blunders_{key}": value for key, value in thirds.items()
    }, rows


def _pairs_a_step_apart(game: Game[Any]) -> list[tuple[str, str, float]]:
    calibration = find_calibration(game)
    elos = calibration.bots if calibration else {}
    pairs = [
        (usual, better, elos[better] - elos[usual])
        for usual, better in itertools.permutations(elos, 2)
        if family(usual) == family(better)
        and abs(elos[better] - elos[usual] - _STEP_UP) <= _STEP_TOLERANCE
    ]
    return sorted(pairs, key=lambda pair: abs(pair[2] - _STEP_UP))[:_MOST_PAIRS]


def _good_days(job: tuple[Series, str, float]) -> dict[str, Any]:
    """After each usual match, a copy of the opponent meets the stronger bot."""
    series, better, gain = job
    opponent, settling = _opponent(series), 2 * SETTLING_MATCHES
    usual, good = [], []
    for number, match in enumerate(
        spar(opponent, series.bot, settling + series.matches, seed=series.seed)
    ):
        if number >= settling:
            usual.append(match.result)
            copy = Opponent.from_json(opponent.to_json(), series.game)
            first = "opponent" if number % 2 else "player"
            good.append(next(spar(copy, better, 1, first=first, seed=series.seed + number)).result)
    scores = {"usual": float(np.mean(np.array(usual))), "good_day": float(np.mean(np.array(good)))}
    return {"bot": series.bot, "stand_in": better, "elo_above": gain, "matches": len(good)} | scores
