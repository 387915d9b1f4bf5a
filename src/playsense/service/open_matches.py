"""Turn-based matches under way, one for each player and game.

The database holds how the opponent began, and the moves. The opponent repeats from its seed, so
any worker can take a match up, and so can a server that has been restarted. If an upgrade makes it
choose otherwise, the stored moves stand.
"""

import functools
import json
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, TypeAlias, cast

import sqlalchemy as sa

from playsense.errors import InputError
from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.trials import match_trial
from playsense.matches import catalogue
from playsense.matches.opponent import Opponent
from playsense.matches.session import STYLES
from playsense.profiles.answers import Answer, MatchAnswer
from playsense.profiles.fields import checked_name
from playsense.profiles.playing import match_event, opponent_for
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry, answers_of
from playsense.saving import Json
from playsense.storage.cache import Cache
from playsense.storage.errors import ConflictError, NotFoundError
from playsense.storage.schema import open_matches
from playsense.turns.game import TurnGame
from playsense.turns.match import TurnMatch
from playsense.turns.released_boards import released_board

TURN_GAMES = ("connect-four", "in-a-row:3,3,3", "in-a-row:4,9,4")
LIFETIME = timedelta(days=1)  # after the last move

_COLUMNS = open_matches.c
_Row: TypeAlias = sa.Row[*tuple[Any, ...]]
_CACHE_BYTES = 150_000_000  # a match that drops out is played through again


@dataclass
class OpenMatch:
    id: str
    opponent: Opponent[Any]
    match: TurnMatch
    trial: Json | None = None
    """What it counts for in an experiment."""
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

    def restore(self, played: list[int], board: list[int]) -> None:
        """Set up a position without asking the opponent for its moves."""
        self.played, match = played, self.match
        for move in board:
            match.board.play(move)
        if match.board.over:
            match.end(abs(match.player_side - match.board.result))

    def await_reply(self) -> None:
        while self.match.turn == "opponent":
            self.match.reply()


class OpenMatches:
    """For one thread at a time."""

    def __init__(self, store: Store, experiments: Experiments | None = None) -> None:
        self._store, self._experiments = store, experiments or Experiments(store)
        self._cache: Cache[OpenMatch] = Cache(_CACHE_BYTES)

    def start(self, game: TurnGame, player: str, first: str, **terms: Any) -> OpenMatch:
        """Begin a match. If the player has an unfinished one, they have left it."""
        player = checked_name(player)
        if earlier := self._rows(_COLUMNS.player == player, _COLUMNS.game == game.name):
            self._leave(game, earlier[0])
        profile_id = self._store.reserve(game.name, player)
        if participant := self._experiments.admit(game.name, player):
            terms |= self._experiments.opponent_terms(participant.arm)
        begun = opponent_for(self._store, game, player, **terms).to_json()
        begun["trial"] = participant and participant.trial()
        row = {"id": uuid.uuid4().hex, "first": first, "opponent": json.dumps(begun)}
        changing = {
            "moves": "[]",
            "board": None,
            "ending": None,
            "expires": _in(LIFETIME),
            "profile_id": profile_id,
        }
        upsert = self._store.database.upsert(open_matches, ["player", "game"], [*row, *changing])
        with self._store.database.writing() as connection:
            connection.execute(upsert, row | changing | {"player": player, "game": game.name})
        return self.find(game, player, row["id"])

    def find(self, game: TurnGame, player: str, match_id: str) -> OpenMatch:
        """Return a match. If it is over and a failure has kept it off the record, record it."""
        row = self._row(game, player, match_id)
        return self._settled(row, self._replayed(game, row))

    def latest(self, game: TurnGame, player: str) -> OpenMatch | None:
        """Return the match that the player began last, whether or not it is over."""
        rows = self._rows(_COLUMNS.player == checked_name(player), _COLUMNS.game == game.name)
        return self.find(game, player, rows[0].id) if rows else None

    def play(self, game: TurnGame, player: str, match_id: str, turn: int, move: int) -> OpenMatch:
        """Make the player's move number `turn`, from 0. Sending a move again changes nothing."""
        row = self._row(game, player, match_id)
        found = self._settled(row, self._replayed(game, row))
        if found.played[turn : turn + 1] == [move]:
            return found
        found.match.check_open()
        if turn != len(found.played):
            raise ConflictError(f"The next turn is {len(found.played)}, not {turn}.")
        found.play(move)
        board = json.dumps(found.match.board.moves)
        self._update(row, moves=json.dumps(found.played), board=board, expires=_in(LIFETIME))
        return self._settled(row, found)

    def resign(self, game: TurnGame, player: str, match_id: str) -> OpenMatch:
        """End the match as the player's loss. One that is over stays as it is."""
        row = self._row(game, player, match_id)
        if not (match := self._settled(row, self._replayed(game, row)).match).over:
            self._update(row, ending="resign", board=json.dumps(match.board.moves))
        return self.find(game, player, match_id)

    def expire_one(self) -> bool:
        """Leave one match that has had no move for its lifetime, and say if there was one."""
        due = _COLUMNS.expires <= _in(timedelta(0))
        for row in self._rows(due, _COLUMNS.game.in_(TURN_GAMES)):
            with suppress(ConflictError):  # its player has just come back
                self._leave(turn_game(row.game), row)
            return True
        return False

    def _leave(self, game: TurnGame, row: _Row) -> None:
        if row.expires is None:  # it is on the record
            return
        found = self._replayed(game, row)
        if not (found.played or found.match.over) or self._recorded(row):
            with self._store.database.writing() as connection:
                connection.execute(
                    open_matches.delete().where(_COLUMNS.id == row.id, _same_place(row))
                )
            return
        if not found.match.over:
            self._update(row, ending="leave")
            found.match.leave()
        self._settled(row, found)

    def _rows(self, *conditions: sa.ColumnElement[bool]) -> Sequence[_Row]:
        with self._store.database.reading() as connection:
            return connection.execute(sa.select(open_matches).where(*conditions).limit(1)).all()

    def _row(self, game: TurnGame, player: str, match_id: str) -> _Row:
        own = _COLUMNS.player == checked_name(player), _COLUMNS.game == game.name
        for row in self._rows(*own, _COLUMNS.id == match_id):
            return row
        raise NotFoundError("There is no such match. Starting a new one ends the last.")

    def _update(self, row: _Row, **changes: str) -> None:
        unchanged = _COLUMNS.id == row.id, _COLUMNS.moves == row.moves, _COLUMNS.ending.is_(None)
        update = open_matches.update().where(_same_place(row), *unchanged).values(changes)
        with self._store.database.writing() as connection:
            if not connection.execute(update).rowcount:
                raise ConflictError("The match has moved on since this was sent.")

    def _replayed(self, game: TurnGame, row: _Row) -> OpenMatch:
        moves, found = json.loads(row.moves), self._cache.take(row.id)
        if row.board is None and moves:
            opponent = Opponent.from_json(json.loads(row.opponent), game)
            board = released_board(game, opponent, row.first, moves)
        else:
            board = json.loads(row.board or "null")
        if found is None or found.played != moves[: len(found.played)]:
            found = self._begun(game, row)
            found.await_reply()
        with suppress(InputError):  # other replies may have made a move illegal
            for move in moves[len(found.played) :]:
                found.play(move)
        if board is not None and (found.played != moves or found.match.board.moves != board):
            found = self._begun(game, row)
            found.restore(moves, board)
        if row.ending and not found.match.over:
            (found.match.resign if row.ending == "resign" else found.match.leave)()
        return found

    def _begun(self, game: TurnGame, row: _Row) -> OpenMatch:
        state = json.loads(row.opponent)
        trial, style = state.pop("trial", None), self._experiments.style_named(state["style"])
        if style is None and state["style"] not in STYLES:  # its experiment is no longer running
            trial, style = None, "even"
        opponent = Opponent.from_json(state, game, style)
        return OpenMatch(row.id, opponent, opponent.new_match(row.first), trial)

    def _recorded(self, row: _Row) -> Answer | None:
        return self._store.answer_to(row.game, row.player, f"match-{row.id}")

    def _settled(self, row: _Row, found: OpenMatch) -> OpenMatch:
        """Put a match that is over on the record, once, and cache it."""
        if found.match.over and found.answer is None:
            if (answer := self._recorded(row)) is None:
                report = found.match.report()
                event = match_event(found.opponent, report, event_id=f"match-{row.id}")
                trial = match_trial(found.trial, report)
                entry = Entry(row.game, row.player, event, profile_id=row.profile_id, trial=trial)
                [answer] = answers_of(*self._store.writer.write([[entry]]))
            if row.expires:
                done = open_matches.update().where(_same_place(row), _COLUMNS.id == row.id)
                with self._store.database.writing() as connection:
                    connection.execute(done.values(expires=None))
            found.answer = cast(MatchAnswer, answer)
        self._cache.put(found.id, found, found.size)
        return found


@functools.cache
def turn_game(name: str) -> TurnGame:
    """Return one of `TURN_GAMES`. `catalogue.game` would import whatever a request named."""
    if name not in TURN_GAMES:
        raise NotFoundError(f"The server runs {', '.join(TURN_GAMES)}, and the arena at /live.")
    return cast(TurnGame, catalogue.game(name))


def _same_place(row: _Row) -> sa.ColumnElement[bool]:
    return sa.and_(_COLUMNS.player == row.player, _COLUMNS.game == row.game)


def _in(time: timedelta) -> str:
    return (datetime.now(UTC) + time).isoformat(timespec="seconds")
