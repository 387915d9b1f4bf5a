"""One learner as their instructor sees them: how they stand, and what to do next."""

from dataclasses import dataclass
from datetime import UTC, datetime

from playsense.groups.progress import LearnerRow, class_record, learner_row
from playsense.profiles.fields import checked_name
from playsense.profiles.points import Point
from playsense.profiles.store import Store
from playsense.skill.mastery import Progress
from playsense.storage.errors import NotFoundError

_AWAY_DAYS = 7
_LATEST_MATCHES = 15
_OFTEN_LEFT = 1 / 3


@dataclass(frozen=True)
class LearnerDetail:
    learner: LearnerRow
    curve: list[Point]
    """The rating after each match that counts for this class."""
    summary: str | None
    """The rating beside the nearest of the game's bots."""
    next_step: str


def learner_detail(store: Store, class_id: str, player: str) -> LearnerDetail:
    record, player = class_record(store, class_id), checked_name(player)
    member = next((it for it in record.members if it.player == player), None)
    if member is None:
        raise NotFoundError(f"{player} is not in the class {record.id}.")
    row, points = learner_row(record, member), record.points[player]
    curve = [point for point in points if point.counted and point.unit == record.unit]
    calibration = store.scales[record.plan.game].calibration
    rating = row.rating if record.unit == "elo" else None
    summary = calibration.in_words(rating.elo) if calibration and rating else None
    return LearnerDetail(row, curve, summary, _next_step(row, points[-_LATEST_MATCHES:]))


def _next_step(row: LearnerRow, latest: list[Point]) -> str:
    if row.went_on_to:
        return f"They have gone on to the class {row.went_on_to}. Follow them there."
    if row.last_played is None:
        return "They have not played this game yet. Check that they can get in."
    if row.progress == Progress.MASTERED:
        return "They have reached the goal. For a harder game, give them a lower target win rate."
    if (days := (datetime.now(UTC) - datetime.fromisoformat(row.last_played)).days) >= _AWAY_DAYS:
        return f"They have not played for {days} days. Ask them to play a few matches."
    if (left := sum(point.left for point in latest)) > max(1, _OFTEN_LEFT * len(latest)):
        return (
            f"They left {left} of their last {len(latest)} matches unfinished. Ask why: if the "
            "game feels too hard, give them a higher target win rate."
        )
    if row.progress == Progress.PROGRESSING:
        return "Their rating is rising. Let them play on."
    if row.progress == Progress.TOO_EARLY:
        return "It takes more matches to tell. Let them play on."
    return "More play alone is not raising their rating. Watch a match with them."
