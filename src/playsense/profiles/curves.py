"""Learning curves, to the rows of `ratings` and back."""

from typing import Any

import sqlalchemy as sa

from playsense.profiles.loading import ProfileRow, replayed
from playsense.profiles.points import Point
from playsense.profiles.profile import MODEL, Profile
from playsense.profiles.scales import Scale
from playsense.skill.rating import Rating
from playsense.storage.cache import Cache
from playsense.storage.schema import ratings

_CACHE_BYTES, _POINT_BYTES = 30_000_000, 600
_POINTS = (
    sa.select(*ratings.c["profile_id", "model", "calibration"])
    .add_columns(*ratings.c["seq", "at", "result", "target", "unit", "rating", "low", "high"])
    .add_columns(*ratings.c["scale", "descending", "was_left", "counted"])
    .where(ratings.c.profile_id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(ratings.c.profile_id, ratings.c.seq)
)


def rating_rows(profile_id: int, profile: Profile) -> list[dict[str, Any]]:
    versions = {"model": MODEL, "calibration": profile.scale.version}
    return [
        {"profile_id": profile_id, "seq": point.seq, "at": point.at, "result": point.result}
        | {"target": point.target, "unit": point.unit, "rating": point.rating.elo}
        | {"low": point.rating.low, "high": point.rating.high, "scale": point.scale}
        | {"descending": point.descending, "was_left": point.left, "counted": point.counted}
        | versions
        for point in profile.new_points
    ]


class Curves:
    """A class's page asks again and again, so a curve is kept until its player's next event."""

    def __init__(self) -> None:
        self._cache: Cache[tuple[int, list[Point]]] = Cache(_CACHE_BYTES)

    def read(
        self, connection: sa.Connection, heads: list[ProfileRow], scale: Scale
    ) -> dict[str, list[Point]]:
        """Return the curves of one game's players. Do not change them."""
        kept = ((head, self._cache.take(head.id)) for head in heads)
        curves = {head.id: it[1] for head, it in kept if it and it[0] == head.events}
        if missing := {head.id: head for head in heads if head.id not in curves}:
            curves |= _loaded(connection, missing, scale)
        for head in heads:
            curve = curves[head.id]
            self._cache.put(head.id, (head.events, curve), _POINT_BYTES * (1 + len(curve)))
        return {head.player: curves[head.id] for head in heads}


def _loaded(
    connection: sa.Connection, heads: dict[int, ProfileRow], scale: Scale
) -> dict[int, list[Point]]:
    curves: dict[int, list[Point]] = {id: [] for id in heads}
    rows, stale = connection.execute(_POINTS, {"ids": [*heads]}).all(), set()
    for id, model, calibration, seq, at, result, target, unit, elo, low, high, *rest in rows:
        curves[id].append(Point(seq, at, result, target, unit, Rating(elo, low, high), *rest))
        if model != MODEL or calibration != scale.version:
            stale.add(id)
    return curves | {id: replayed(connection, heads[id], scale).new_points for id in stale}
