"""What came of an experiment: each player's figures, and each arm's beside the first arm's."""

import itertools
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from playsense.groups.experiments.design import Design
from playsense.groups.experiments.intervals import FEWEST_PLAYERS, Difference, difference
from playsense.groups.experiments.matches import PlayedMatch, PlayerRecord

BREAK = timedelta(hours=6)
MEASURES = {
    "win_rate": "Win rate",
    "matches": "Matches played",
    "came_back": "Came back",
    "left": "Left a match",
    "rating_change": "Change in rating",
    "gap": "The opponent's final lead",
    "hva": "HVA",
    "took_added": "Took what was added",
}
_SHARES = "win_rate", "came_back", "left", "took_added"


@dataclass(frozen=True)
class PlayerInArm:
    player: str
    arm: str
    period: int
    """The arm's place in their order, from 1."""
    joined: str
    consented: bool
    finished: bool | None
    """Whether they played all of the arm's matches, if it has a set number."""
    target: float | None
    figures: dict[str, float | None]
    """`MEASURES`, and the mean answer to each rated question as `answer_NAME`."""


@dataclass(frozen=True)
class ArmFigure:
    players: int
    mean: float | None
    difference: Difference | None
    """From the first arm."""


@dataclass(frozen=True)
class Measure:
    id: str
    title: str
    is_share: bool
    arms: dict[str, ArmFigure]


@dataclass(frozen=True)
class ArmSummary:
    name: str
    terms: dict[str, str | int | float]
    players: int
    target: float | None


@dataclass(frozen=True)
class Comment:
    player: str
    arm: str
    question: str
    text: str


@dataclass(frozen=True)
class Results:
    name: str
    title: str
    game: str
    design: str
    fewest_players: int
    arms: list[ArmSummary]
    measures: list[Measure]
    players: list[PlayerInArm]
    comments: list[Comment]


def results_of(design: Design, records: list[PlayerRecord]) -> Results:
    rows = players_in_arms(design, records)
    arms = []
    for name, arm in design.arms.items():
        own, terms = [it for it in rows if it.arm == name], arm.model_dump(exclude_unset=True)
        arms.append(ArmSummary(name, terms, len(own), arm.target or _mean(it.target for it in own)))
    rated = {f"answer_{name}": it for name, it in design.questions.items() if it.scale}
    titles = MEASURES | {id: f"{it.text} (1 to {it.scale})" for id, it in rated.items()}
    measures = [
        _measure(design, rows, id, title)
        for id, title in titles.items()
        if any(row.figures[id] is not None for row in rows)
    ]
    comments = [
        Comment(match.player, match.arm, design.questions[name].text, answer)
        for record in records
        for match in record.matches
        for name, answer in match.answers.items()
        if isinstance(answer, str)
    ]
    about = design.name, design.title, design.game, design.design, FEWEST_PLAYERS
    return Results(*about, arms, measures, rows, comments)


def players_in_arms(design: Design, records: list[PlayerRecord]) -> list[PlayerInArm]:
    """Everyone who was dealt has a row, also if they never played."""
    rows = []
    for record in records:
        for period, arm in enumerate(record.order, 1):
            played = [match for match in record.matches if match.arm == arm]
            ended = sum(not match.left for match in played)
            rows.append(
                PlayerInArm(
                    *(record.player, arm, period, record.joined, record.consented),
                    finished=ended >= design.matches if design.matches else None,
                    target=_mean(match.target for match in played),
                    figures=_figures(design, played),
                )
            )
    return rows


def _figures(design: Design, played: list[PlayedMatch]) -> dict[str, float | None]:
    times = [datetime.fromisoformat(match.at) for match in played]
    came_back = any(later - earlier >= BREAK for earlier, later in itertools.pairwise(times))
    rated = [match for match in played if match.rating is not None]
    ratings = [it.rating or 0.0 for it in rated if it.scale == rated[-1].scale]
    whole = [match for match in played if not match.left]
    return {
        "win_rate": _mean(match.result for match in played),
        "matches": len(played),
        # With a set number of matches, one who comes back has only taken longer over them.
        "came_back": None if design.matches else float(came_back),
        "left": float(len(whole) < len(played)) if played else None,
        "rating_change": ratings[-1] - ratings[0] if len(ratings) > 1 else None,
        "gap": _mean(match.gap for match in whole),
        "hva": _mean(match.hva for match in whole),
        "took_added": _mean(match.took_added for match in whole),
    } | {
        f"answer_{name}": _mean(match.answers.get(name) for match in played)
        for name, question in design.questions.items()
        if question.scale
    }


def _measure(design: Design, rows: list[PlayerInArm], id: str, title: str) -> Measure:
    values: dict[str, dict[str, float]] = {arm: {} for arm in design.arms}
    for row in rows:
        if (value := row.figures[id]) is not None:
            values[row.arm][row.player] = value
    first, paired = next(iter(values.values())), design.design == "within"
    arms = {
        arm: ArmFigure(
            len(own),
            _mean(own.values()),
            None if own is first else difference(own, first, paired=paired),
        )
        for arm, own in values.items()
    }
    return Measure(id, title, id in _SHARES, arms)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None
