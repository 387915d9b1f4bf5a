"""A player's past matches and present standing, told from their record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import sqlalchemy as sa

from playsense.matches import advice
from playsense.matches.advice import RECENT_MATCHES, Place, Practice
from playsense.matches.report import Course, Mistake
from playsense.profiles import loading
from playsense.profiles.events import MatchEvent
from playsense.profiles.fields import JsonRating, checked_name
from playsense.profiles.points import Point, Unit
from playsense.profiles.store import Store
from playsense.storage.errors import NotFoundError
from playsense.storage.schema import events, profiles


@dataclass(frozen=True)
class PastMatch:
    id: str | None
    """That of its report. Only matches against our own opponent have one."""
    at: str
    result: float | None
    left: bool
    counted: bool
    rating: JsonRating
    change: int | None
    """In the rating, as it is shown: in whole points. None for the first, and for levels."""


@dataclass(frozen=True)
class PastReport(PastMatch):
    game: str
    matches: int
    """How many had counted by then."""
    place: Place
    why_moved: str
    practice: Practice | None
    gap: float | None
    costliest: list[Mistake] | None
    """None if the match was not reviewed."""
    course: Course | None
    trades: list[float]
    """What the opponent expected each of its moves to gain."""


@dataclass(frozen=True)
class Career:
    """All of a player's matches in one game, the latest first, and where they have led."""

    rating: JsonRating
    unit: Unit
    summary: str
    place: Place | None
    practice: Practice | None
    matches: list[PastMatch]


def career(store: Store, game: str, player: str) -> Career:
    profile = store.profile(game, player)
    standing, skill = profile.standing(), profile.skill
    points = [it for it in _points(store, game, player) if it.unit == standing["unit"]]
    with store.database.reading() as connection:
        query = _matches(game, player).with_only_columns(events.c.seq, events.c.event_id)
        ids = {row.seq: row.event_id for row in connection.execute(query)}
    placed = skill.calibration is not None and skill.matches > 0
    return Career(
        rating=standing["rating"],
        unit=standing["unit"],
        summary=standing["summary"],
        place=advice.place_among_bots(skill.rating(), skill.matches, skill.calibration)
        if placed
        else None,
        practice=thing_to_practise(store, game, player),
        matches=_past_matches(points, ids)[::-1],
    )


def past_report(store: Store, game: str, player: str, match_id: str) -> PastReport:
    """Tell of a match as things stood just after it."""
    with store.database.reading() as connection:
        row = connection.execute(_matches(game, player, events.c.event_id == match_id)).first()
    points = [it for it in _points(store, game, player) if it.unit == "elo"]
    if row is None or not (points := [it for it in points if it.seq <= row.seq]):
        raise NotFoundError("There is no such match on this player's record.")
    event, calibration = _event(row), store.scales[game].calibration
    match = _past_matches(points, {row.seq: match_id})[-1]
    earlier = [it.rating for it in points[:-1] if it.counted]
    before, count = earlier[-1] if earlier else None, len(earlier) + match.counted
    return PastReport(
        **vars(match),
        game=game,
        matches=count,
        place=advice.place_among_bots(match.rating, count, calibration),
        why_moved=advice.why_rating_moved(before, match.rating, event.evidence, calibration),
        practice=thing_to_practise(store, game, player, events.c.seq <= row.seq),
        gap=event.gap,
        costliest=event.costliest,
        course=event.course,
        trades=[trade for _, _, trade in event.decisions],
    )


def thing_to_practise(
    store: Store, game: str, player: str, *only: sa.ColumnElement[bool]
) -> Practice | None:
    """Return the fault that has come up most in a player's recent matches."""
    query = _matches(game, player, *only).order_by(events.c.seq.desc()).limit(2 * RECENT_MATCHES)
    with store.database.reading() as connection:
        reviews = [_event(row).costliest for row in connection.execute(query)]
    return advice.thing_to_practise([it for it in reviews if it is not None])


def _matches(game: str, player: str, *only: sa.ColumnElement[bool]) -> sa.Select[*tuple[Any, ...]]:
    own = profiles.c.game == checked_name(game), profiles.c.player == checked_name(player)
    return (
        sa.select(events).join_from(profiles, events).where(*own, events.c.type == "match", *only)
    )


def _event(row: sa.Row[*tuple[Any, ...]]) -> MatchEvent:
    return cast(MatchEvent, loading.recorded(row).event)


def _points(store: Store, game: str, player: str) -> list[Point]:
    points = store.points(game, [player]).get(checked_name(player), [])
    return [it for it in points if it.counted or it.left]


def _past_matches(points: Sequence[Point], ids: dict[int, str]) -> list[PastMatch]:
    matches = []
    before: int | None = None
    for it in points:
        now = round(it.rating.elo) if it.counted and it.unit == "elo" else None
        change = None if now is None or before is None else now - before
        matches.append(
            PastMatch(ids.get(it.seq), it.at, it.result, it.left, it.counted, it.rating, change)
        )
        before = before if now is None else now
    return matches
