"""Reads an experiment's players and their matches."""

import itertools
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sqlalchemy as sa
from pydantic_core import from_json

from playsense.groups.experiments.design import Design
from playsense.groups.experiments.trials import unpacked
from playsense.profiles.points import Point
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.storage.schema import events, participants, profiles, trials

_Row: TypeAlias = sa.Row[*tuple[Any, ...]]


@dataclass(frozen=True, kw_only=True)
class PlayedMatch:
    player: str
    arm: str
    match: int
    """Its number among the player's, from 1. Those that were left are numbered too."""
    game: str
    at: str
    left: bool
    answers: Json
    profile_id: int
    seqs: list[int]
    """The event that ended it, or those of a story's turns."""
    result: float | None = None
    target: float | None = None
    gap: float | None = None
    hva: float | None = None
    strength: float | None = None
    level: str | float | None = None
    rating: float | None = None
    scale: str | None = None
    """Ratings can be compared only on one scale."""
    trades: list[float] = field(default_factory=list)
    turns: int | None = None
    took_added: float | None = None
    """The share of a story's turns on which the player took what the manager had added."""


@dataclass(frozen=True)
class PlayerRecord:
    player: str
    order: list[str]
    joined: str
    consented: bool
    matches: list[PlayedMatch]


def trial_rows(design: Design) -> sa.Select[*tuple[Any, ...]]:
    """Select an experiment's trials in the order that they were played."""
    own = (events.c.profile_id == trials.c.profile_id) & (events.c.seq == trials.c.seq)
    light = [column for column in trials.c if column.name != "recording" or design.kind == "story"]
    return (
        sa.select(*light, profiles.c.player, profiles.c.game)
        .add_columns(events.c.at, events.c.type, events.c.content, events.c.answer)
        .select_from(profiles.join(trials).join(events, own))
        .where(trials.c.experiment == design.name)
        .order_by(events.c.at, events.c.seq)
    )


def read_players(store: Store, design: Design, player: str | None = None) -> list[PlayerRecord]:
    """Return every player, or just one, in the order that they joined."""
    joined = sa.select(participants).filter_by(experiment=design.name).order_by("joined", "player")
    played = trial_rows(design)
    if player is not None:
        joined, played = joined.filter_by(player=player), played.where(profiles.c.player == player)
    rows: dict[str, list[_Row]] = defaultdict(list)
    with store.database.reading() as connection:
        people = connection.execute(joined).all()
        for row in connection.execute(played):
            rows[row.player].append(row)
    points = {
        (game, name, point.seq): point
        for game in {row.game for row in itertools.chain(*rows.values())}
        for name, curve in store.points(game, [*rows]).items()
        for point in curve
    }

    def matches(own: list[_Row]) -> list[PlayedMatch]:
        size, found = design.trials_a_match, []
        for number, start in enumerate(range(0, len(own), size), 1):
            part = own[start : start + size]
            last = part[-1]
            point = points.get((last.game, last.player, last.seq))
            figures = _of_turns(part) if design.kind == "story" else _of_match(design, last, point)
            found.append(
                PlayedMatch(
                    player=last.player,
                    arm=last.arm,
                    match=number,
                    game=last.game,
                    at=last.at,
                    left=not last.finished or len(part) < size,
                    answers=last.answers or {},
                    profile_id=last.profile_id,
                    seqs=[row.seq for row in part],
                    **figures,
                )
            )
        return found

    return [
        PlayerRecord(it.player, it.arms, it.joined, it.consented, matches(rows[it.player]))
        for it in people
    ]


def _of_turns(rows: list[_Row]) -> Json:
    took = statistics.fmean(unpacked(row.recording)["took_added"] for row in rows)
    return {"turns": len(rows), "took_added": took}


def _of_match(design: Design, row: _Row, point: Point | None) -> Json:
    event, answer, arm = from_json(row.content), from_json(row.answer), design.arms[row.arm]
    evidence = event.get("evidence") or answer.get("evidence") or answer.get("left_match") or {}
    trades = [trade for _, _, trade in event.get("decisions", [])]
    level = event.get("level", event.get("item"))
    # With no scale, a result against an opponent of unknown strength does not move the rating.
    informed = answer.get("calibration") or arm.opponent in ("even", "strongest")
    rated = point if point and point.counted and informed else None
    return {
        "result": evidence.get("result", event.get("result")),
        "target": (arm.target or (point and point.target)) if arm.adapts else None,
        "gap": event.get("gap"),
        "hva": statistics.fmean(trades) if trades else answer.get("hva"),
        "strength": evidence.get("strength"),
        "level": str(level) if isinstance(level, dict) else level,
        "rating": rated and rated.rating.elo,
        "scale": rated and f"{row.game} {rated.unit} {rated.scale}",
        "trades": trades,
    }
