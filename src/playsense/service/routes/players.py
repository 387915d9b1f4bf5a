"""A player's data as a whole: export, import, deletion and tokens."""

import asyncio
from dataclasses import dataclass

from fastapi import APIRouter, Request
from pydantic_core import from_json

from playsense.errors import InputError
from playsense.groups import classes, players, tokens
from playsense.profiles import transfer
from playsense.profiles.store import Store
from playsense.service.context import (
    PLAYER,
    Anyone,
    Operator,
    OperatorForPlayer,
    PlayerId,
    PlayerOrOperator,
    caller_of,
)
from playsense.service.settings import IMPORT_BYTES

router = APIRouter(tags=["players"])

_AN_EXPORT = {"format": "playsense.profile", "version": 1, "game": "town", "player": "p3"}
_BODY = {"schema": {"type": "object"}, "example": _AN_EXPORT | {"events": []}}


@dataclass(frozen=True)
class Status:
    learner: str | None
    """Whose token this is; null for the operator."""
    tokens: bool
    ready: bool
    problem: str | None
    """Why it is not ready, if its warm-up has failed."""
    live_matches: int


@dataclass(frozen=True)
class PlayerView:
    player: str
    name: str
    games: dict[str, int]


@dataclass(frozen=True)
class Imported:
    new_events: int


@dataclass(frozen=True)
class Deleted:
    deleted: bool


@dataclass(frozen=True)
class Token:
    player: str
    token: str


@router.get("/v1/status")
async def read_status(service: Anyone, request: Request) -> Status:
    """Who is calling, whether tokens are needed, and whether all the code has been compiled."""
    needed = service.settings.token is not None
    ready, problem = service.warm_up.everything.done(), service.warm_up.problem
    return Status(caller_of(request).learner, needed, ready, problem, service.fights.taken)


@router.get(PLAYER + "/export")
def export_profile(context: PlayerOrOperator) -> transfer.ProfileExport:
    """Every event of a player in one game, in order."""
    return transfer.export_profile(context.service.store, context.game, context.player)


@router.delete(PLAYER)
def delete_profile(context: OperatorForPlayer) -> Deleted:
    """Erase a player in one game."""
    return Deleted(context.service.store.delete(context.player, context.game))


@router.get("/v1/players/{player}")
def read_player(service: Anyone, request: Request, player: PlayerId) -> PlayerView:
    """A player's name on the roster, and their number of events in each game."""
    caller_of(request).check_access(player)
    place = classes.class_of(service.store, player)
    return PlayerView(player, place[2].name if place else "", service.store.games(player))


@router.get("/v1/players/{player}/export")
def export_player(service: Anyone, request: Request, player: PlayerId) -> players.PlayerExport:
    """All that is stored about a player, in every game."""
    caller_of(request).check_access(player)
    return players.export_player(service.store, player)


@router.delete("/v1/players/{player}")
def delete_player(service: Operator, player: PlayerId) -> Deleted:
    """Erase a player everywhere: records, ratings, roster and token."""
    return Deleted(service.store.delete(player))


@router.post("/v1/players/{player}/token")
def issue_token(service: Operator, player: PlayerId) -> Token:
    """Make a learner's token, which ends their old one. It is shown only this once."""
    return Token(player, tokens.issue_tokens(service.store, [player])[player])


@router.post(
    "/v1/import",
    max_body_size=IMPORT_BYTES,
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
)
async def import_player(service: Operator, request: Request) -> Imported:
    """Take in either kind of export, all or nothing. Events that are here already count once."""
    return await asyncio.to_thread(_import, service.store, await request.body())


def _import(store: Store, body: bytes) -> Imported:
    try:
        document = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"The body is not JSON: {error}.") from error
    return Imported(players.import_player(store, document))
