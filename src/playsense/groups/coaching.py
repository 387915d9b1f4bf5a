"""One learner as their instructor sees them: how they stand, what they get wrong, what to do."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from playsense.groups.progress import LearnerRow, class_record, learner_row
from playsense.matches.report import Mistake
from playsense.profiles import reports
from playsense.profiles.fields import checked_name
from playsense.profiles.points import Point
from playsense.profiles.store import Store
from playsense.skill.mastery import Progress
from playsense.storage.errors import NotFoundError

_AWAY_DAYS = 7
_LATEST_MATCHES = 10
_MOST_MISTAKES = 3
_OFTEN_LEFT = 1 / 3
_DEPTH = re.compile(r" in \d+ moves$")  # a forced win is one kind of mistake, however long it is


@dataclass(frozen=True)
class RecurringMistake:
    why: str
    """Words that follow "This move", as in the learner's own reports."""
    practice: str
    seen_in: int
    """The number of matches in which it was among their costliest."""
    matches: int
    """The latest matches that were reviewed."""


@dataclass(frozen=True)
class LearnerDetail:
    learner: LearnerRow
    curve: list[Point]
    """The rating after each match that counts for this class."""
    summary: str | None
    """The rating beside the nearest of the game's bots."""
    mistakes: list[RecurringMistake]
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
    mistakes = _recurring(_latest_reviews(store, record.plan.game, row))
    next_step = _next_step(row, points[-_LATEST_MATCHES:], mistakes)
    return LearnerDetail(row, curve, summary, mistakes, next_step)


def _latest_reviews(store: Store, game: str, row: LearnerRow) -> list[list[Mistake]]:
    matches = reports.career(store, game, row.player).matches
    ids = [it.id for it in matches if it.id and it.at <= (row.last_played or "")]
    reviews = (reports.past_report(store, game, row.player, it) for it in ids[:_LATEST_MATCHES])
    return [it.costliest for it in reviews if it.costliest is not None]


def _recurring(reviews: list[list[Mistake]]) -> list[RecurringMistake]:
    """List the kinds of mistake that were made in several matches, the costliest in all first."""
    seen_in: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    costs: defaultdict[tuple[str, str], float] = defaultdict(float)
    for match, review in enumerate(reviews):
        for mistake in filter(lambda it: it.why, review):
            kind = _DEPTH.sub("", mistake.why), mistake.practice
            seen_in[kind].add(match)
            costs[kind] += mistake.cost
    kinds = sorted((it for it in costs if len(seen_in[it]) > 1), key=lambda it: -costs[it])
    return [RecurringMistake(*it, len(seen_in[it]), len(reviews)) for it in kinds[:_MOST_MISTAKES]]


def _next_step(row: LearnerRow, latest: list[Point], mistakes: list[RecurringMistake]) -> str:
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
    if mistakes:
        return f"More play alone is not helping. Practise this with them: {mistakes[0].practice}"
    return "More play alone is not helping. Watch a match with them, and ask what they are trying."
