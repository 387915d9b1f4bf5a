"""Learners' tokens. Only their digests are stored, so a copy of the database signs no one in."""

import hashlib
import secrets
from collections.abc import Iterable

import sqlalchemy as sa

from playsense.profiles.fields import checked_name
from playsense.profiles.store import Store
from playsense.storage.schema import tokens

_OWNER = sa.select(tokens.c.player).where(tokens.c.digest == sa.bindparam("digest"))


def new_token() -> str:
    return secrets.token_hex(20)


def issue_tokens(store: Store, players: Iterable[str]) -> dict[str, str]:
    """Give each player a new token, which ends their old one."""
    issued = {player: new_token() for player in sorted(map(checked_name, players))}
    rows = [{"player": player, "digest": _digest(token)} for player, token in issued.items()]
    if rows:
        with store.database.writing() as connection:
            connection.execute(store.database.upsert(tokens, ["player"], ["digest"]), rows)
    return issued


def token_owner(store: Store, token: str) -> str | None:
    """Return the player whose token this is."""
    with store.database.reading() as connection:
        player: str | None = connection.scalar(_OWNER, {"digest": _digest(token)})
    return player


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
