"""The time that a player was away, from the times of their events."""

from datetime import UTC, datetime

_LEAST_DAYS = 0.5  # a shorter pause changes next to nothing


def days_away(since: str | None, until: str | None = None) -> float:
    """Return the days between two times, or from one until now. A short pause counts as 0."""
    try:
        end = datetime.fromisoformat(until) if until else datetime.now(UTC)
        days = (end - datetime.fromisoformat(since or "")).total_seconds() / 86_400
    except ValueError:  # there is no earlier event, or an imported one has an impossible date
        return 0.0
    return min(days, 10_000.0) if days >= _LEAST_DAYS else 0.0
