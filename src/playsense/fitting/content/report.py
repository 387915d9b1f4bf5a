"""What a fit tells the designer: how hard each item is, where players stop, and what they like."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats

from playsense.content.content import Content
from playsense.content.model.levels import set_levels, with_own_levels
from playsense.content.model.tables import ITEM
from playsense.fitting.content.attempts import link_matrix
from playsense.saving import Json
from playsense.skill.ability import PROBIT
from playsense.skill.rating import INTERVAL_SDS

_FALSE_WALLS = 0.05  # the chance of naming any wall in a game that has none
_WALL_RATIO = 2.0


@dataclass(frozen=True)
class ItemReport:
    """Difficulty and appeal are in logits over the average item's, or None without such rows."""

    item: str
    attempts: int
    players: int
    difficulty: float | None
    low: float | None
    high: float | None
    first_try: float | None
    """The expected result of a newcomer."""
    stopped: int
    """The players whose very last attempt was a loss here."""
    wall: bool
    """Whether that is clearly more than twice as many as on other items."""
    offers: int
    picks: int
    appeal: float | None


@dataclass(frozen=True)
class ContentReport:
    players: int
    attempts: int
    picks: int
    items: list[ItemReport]
    knobs: dict[str, float]
    """The logits of difficulty from each knob's easy end to its hard end."""

    def to_json(self) -> Json:
        return dataclasses.asdict(self)


def report(
    content: Content, attempts: Sequence[Sequence[Any]], picks: Sequence[Sequence[Any]]
) -> ContentReport:
    """Describe a content that was fitted to these rows, whose `chosen` are lists."""
    players = len({row[0] for row in attempts} | {row[0] for row in picks})
    if content.knobs:
        return ContentReport(players, len(attempts), len(picks), [], _knob_effects(content))
    tries = Counter(item for _, item, _ in attempts)
    reached = Counter(item for _, item in {(player, item) for player, item, _ in attempts})
    lasts = {player: (item, result) for player, item, result in attempts}
    stopped = Counter(item for item, result in lasts.values() if result < 0.5)
    offers, taken = Counter[str](), Counter[str]()
    for _, offered, chosen in picks:
        offers.update(offered)
        taken.update(chosen)
    walls, rows = _walls(reached, stopped), []
    for item, (difficulty, sd, first_try, appeal) in _estimates(content).items():
        ends = (difficulty, difficulty - INTERVAL_SDS * sd, difficulty + INTERVAL_SDS * sd)
        hardness = [round(at, 3) if content.weights.attempts else None for at in (*ends, first_try)]
        rows.append(
            ItemReport(
                item,
                tries[item],
                reached[item],
                hardness[0],
                hardness[1],
                hardness[2],
                hardness[3],
                stopped=stopped[item],
                wall=item in walls,
                offers=offers[item],
                picks=taken[item],
                appeal=appeal if content.weights.picks else None,
            )
        )
    return ContentReport(players, len(attempts), len(picks), rows, {})


def _estimates(content: Content) -> dict[str, list[float]]:
    """Return each item's difficulty, its sd, a newcomer's expected result, and its appeal."""
    tables, parameters = content.tables[0], content.weights.parameters
    features, squares = tables.features, link_matrix(tables).power(2)
    eases, appeals = tables.items["ease"], tables.items["appeal"]
    ease_variances = features["ease_variance"]
    between = np.array([kind.ability_variance + kind.form_variance for kind in parameters[:3]])
    variances = squares @ (between[features["kind"]] * np.exp(features["spread"]) + ease_variances)
    columns = (
        eases.mean() - eases,
        np.sqrt(squares @ (ease_variances * (features["kind"] == ITEM))),
        special.expit(eases / np.sqrt(1 + PROBIT * variances)),
        appeals - appeals.mean(),
    )
    return dict(zip(content.catalogue.ids, np.column_stack(columns).round(3).tolist(), strict=True))


def _walls(reached: Counter[str], stopped: Counter[str]) -> set[str]:
    items = list(stopped)
    players, stops = (np.array([counts[item] for item in items]) for counts in (reached, stopped))
    elsewhere = (stopped.total() - stops + 1) / (reached.total() - players + 2)
    chances = stats.binom.sf(stops - 1, players, np.minimum(_WALL_RATIO * elsewhere, 1.0))
    limit = _FALSE_WALLS / max(len(reached), 1)
    return {item for item, chance in zip(items, np.ravel(chances), strict=True) if chance < limit}


def _knob_effects(content: Content) -> dict[str, float]:
    tables, count = with_own_levels(content.tables[0]), len(content.knobs)
    set_levels(tables, np.vstack([np.zeros(count), np.eye(count)]), 0, count + 1)
    easiest, *eases = tables.items["ease"][: count + 1].tolist()
    return {knob: round(easiest - ease, 3) for knob, ease in zip(content.knobs, eases, strict=True)}
