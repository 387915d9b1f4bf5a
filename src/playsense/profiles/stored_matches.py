"""All of a game's stored matches, for fitting a scale on its own players."""

import sqlalchemy as sa

from playsense.profiles import answers, events, loading
from playsense.profiles.fields import checked_name
from playsense.profiles.store import Store
from playsense.skill.evidence import Evidence
from playsense.storage import schema

_ENDINGS = "match", "finish", "resign", "leave"


def stored_matches(store: Store, game: str) -> list[tuple[str, Evidence]]:
    """Return each match with its player, and each player's in time order."""
    profiles, recorded = schema.profiles, schema.events
    query = (
        sa.select(recorded, profiles.c.player)
        .join_from(profiles, recorded)
        .where(profiles.c.game == checked_name(game), recorded.c.type.in_(_ENDINGS))
        .order_by(recorded.c.profile_id, recorded.c.seq)
    )
    matches = []
    with store.database.reading() as connection:
        for row in connection.execute(query):
            entry = loading.recorded(row)
            if isinstance(entry.event, events.MatchEvent):
                matches.append((row.player, entry.event.evidence))
            elif isinstance(entry.answer, answers.FinishAnswer):
                matches.append((row.player, entry.answer.evidence))
    return matches
