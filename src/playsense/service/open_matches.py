"""Turn-based matches under way, one for each player and game.

The database holds how the opponent began and the player's moves. The opponent repeats from its
seed, so any worker can take a match up, and so can a server that has been restarted.
"""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.matches.opponent import Opponent
from playsense.profiles.answers import MatchAnswer
from playsense.profiles.fields import checked_name
from playsense.profiles.playing import match_event, opponent_for
from playsense.profiles.store import Store
from playsense.storage.cache import Cache
from playsense.storage.errors import ConflictError, NotFoundError
from playsense.storage.schema import open_matches
from playsense.turns.game import TurnGame
from playsense.turns.match import TurnMatch

_CACHE_BYTES = 150_000_000  # a match that drops out is played through again


@dataclass
class OpenMatch:
    id: str
    opponent: Opponent[Any]
    match: TurnMatch
    played: list[int] = field(default_factory=list)
    """The player's moves."""
    answer: MatchAnswer | None = None
    """The record's, once the match is over."""

    @property
    def size(self) -> int:
        """Roughly, the bytes of memory that it holds: mostly a search tree."""
        simulations = max((it.decision.simulations for it in self.match.decisions), default=0)
        return 50_000 + 16 * simulations * self.match.board.rules.max_moves

    def play(self, move: int) -> None:
        self.match.play(move)
        self.played.append(move)
        self.await_reply()

    def await_reply(self) -> None:
        while self.match.turn == "opponent":
            self.match.reply()


class OpenMatches:
    """For one thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._remembered: Cache[OpenMatch] = Cache(_CACHE_BYTES)

    def start(self, game: TurnGame, player: str, first: str, **terms: Any) -> OpenMatch:
        """Begin a match. The player's unfinished one, if any, is dropped and does not count."""
        player = checked_name(player)
        opponent = opponent_for(self._store, game, player, **terms)
        row = {"id": uuid.uuid4().hex, "first": first, "opponent": json.dumps(opponent.to_json())}
        upsert = self._store.database.upsert(open_matches, ["player", "game"], [*row, "moves"])
        with self._store.database.writing() as connection:
            connection.execute(upsert, row | {"player": player, "game": game.name, "moves": "[]"})
        return self.find(game, player, row["id"])

    def find(self, game: TurnGame, player: str, match_id: str) -> OpenMatch:
        query = sa.select(open_matches).where(_place(game, player, match_id))
        with self._store.database.reading() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFoundError("There is no such match. Starting a new one drops the last.")
        moves, found = json.loads(row.moves), self._remembered.take(match_id)
        if found is None or found.played != moves[: len(found.played)]:
            opponent = Opponent.from_json(json.loads(row.opponent), game)
            found = OpenMatch(match_id, opponent, opponent.new_match(row.first))
            found.await_reply()
        for move in moves[len(found.played) :]:
            found.play(move)
        return self._kept(player, found)

    def play(self, game: TurnGame, player: str, match_id: str, turn: int, move: int) -> OpenMatch:
        """Make the player's move number `turn`, from 0. Sending a move again changes nothing."""
        found = self.find(game, player, match_id)
        if found.played[turn : turn + 1] == [move]:
            return found
        if found.match.over:
            raise InputError("The match is over.")
        if turn != len(found.played):
            raise ConflictError(f"The next turn is {len(found.played)}, not {turn}.")
        unchanged = _place(game, player, match_id) & (
            open_matches.c.moves == json.dumps(found.played)
        )
        found.play(move)
        update = open_matches.update().where(unchanged).values(moves=json.dumps(found.played))
        with self._store.database.writing() as connection:
            if not connection.execute(update).rowcount:
                raise ConflictError("The match has moved on since this move was chosen.")
        return self._kept(player, found)

    def _kept(self, player: str, found: OpenMatch) -> OpenMatch:
        if found.match.over and found.answer is None:
            report, event_id = found.match.report(review=False), f"match-{found.id}"
            event = match_event(found.opponent, report, event_id=event_id)
            [found.answer] = self._store.record(found.opponent.game.name, player, event)
        self._remembered.put(found.id, found, found.size)
        return found


def _place(game: TurnGame, player: str, match_id: str) -> sa.ColumnElement[bool]:
    columns, player = open_matches.c, checked_name(player)
    return (columns.player == player) & (columns.game == game.name) & (columns.id == match_id)
