"""A player's data as a whole: past matches, export, import, deletion and tokens."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import from_json

from playsense.errors import InputError
from playsense.groups import classes, players, tokens
from playsense.groups.experiments.blinding import BlindExport, BlindReport, blind_export
from playsense.profiles import reports, transfer
from playsense.profiles.fields import LONGEST_ID, Label
from playsense.profiles.store import Store
from playsense.service.bodies import GAME_PAGES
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
from playsense.service.spooling import spooled_json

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
    experiments: list[str]
    """The games in which one is running."""


@dataclass(frozen=True)
class PlayerView:
    player: str
    name: str
    games: dict[str, int]
    class_page: str | None
    """The address of the page on which their class plays its game, if there is such a page."""
    assigned: bool
    """Whether their target win rate has been set for them, so that they have no say in it."""


@dataclass(frozen=True)
class NameView:
    refusal: str | None
    known: bool
    """Whether anyone has played under it."""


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
    load, games = service.fights.taken, [*service.experiments.running]
    return Status(caller_of(request).learner, needed, ready, problem, load, games)


@router.get(PLAYER + "/reports")
def read_career(context: PlayerOrOperator) -> reports.Career:
    """Where the player stands, what to practise, and their matches, the latest first."""
    return reports.career(context.service.store, context.game, context.player)


@router.get(PLAYER + "/reports/{match_id}")
def read_report(context: PlayerOrOperator, match_id: Label) -> reports.PastReport | BlindReport:
    """One match in the player's terms: why the rating moved, the mistakes and how it went."""
    it = reports.past_report(context.service.store, context.game, context.player, match_id)
    return BlindReport.of(match_id, it.game, it.result, it.left) if context.blind else it


@router.get(PLAYER + "/export", response_model=transfer.ProfileExport | BlindExport)
def export_profile(context: PlayerOrOperator) -> Response | BlindExport:
    """Every event of a player in one game, in order."""
    if context.blind:
        return blind_export(context.service.store, context.player, context.game)
    return spooled_json(
        transfer.export_profile, context.service.store, context.game, context.player
    )


@router.delete(PLAYER)
def delete_profile(context: OperatorForPlayer) -> Deleted:
    """Erase a player in one game."""
    return Deleted(context.service.store.delete(context.player, context.game))


@router.get("/v1/players/{player}")
def read_player(service: Anyone, request: Request, player: PlayerId) -> PlayerView:
    """A player's name on the roster, their class's page, and their events in each game."""
    caller_of(request).check_access(player)
    store = service.store
    place = classes.class_of(store, player)
    name, page = (place[2].name, GAME_PAGES.get(place[1].game)) if place else ("", None)
    if service.blinds(caller_of(request)):  # the full count would show a story's probes
        shown = {game: len(it) for game, it in blind_export(store, player).games.items()}
        return PlayerView(player, name, shown, page, assigned=True)
    return PlayerView(player, name, store.games(player), page, store.target(player) is not None)


@router.get("/v1/names")
def check_name(service: Operator, name: Annotated[str, Query(examples=["p1"])]) -> NameView:
    """Whether a name that someone has typed can be a player's id."""
    try:
        return NameView(None, bool(service.store.games(name)))
    except InputError:
        rule = f"1 to {LONGEST_ID} printable characters with no slash, and not only dots"
        return NameView(f"That name cannot be used. A name has {rule}.", False)


@router.get("/v1/players/{player}/export", response_model=players.PlayerExport | BlindExport)
def export_player(service: Anyone, request: Request, player: PlayerId) -> Response | BlindExport:
    """All that is stored about a player, in every game."""
    caller_of(request).check_access(player)
    if service.blinds(caller_of(request)):
        return blind_export(service.store, player)
    return spooled_json(players.export_player, service.store, player)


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
