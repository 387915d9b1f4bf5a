"""Matches of the built-in turn-based games, with the server running the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from fastapi import APIRouter, Path
from pydantic import Field

from playsense.groups.experiments.blinding import BlindReport
from playsense.profiles.fields import Count, Strict, Target
from playsense.service.bodies import ReportView, example
from playsense.service.context import PLAYER, PlayerContext, PlayerOrOperator
from playsense.service.open_matches import OpenMatch, turn_game
from playsense.service.settings import MOST_SIMULATIONS

router = APIRouter(prefix=PLAYER + "/matches", tags=["matches"])

MatchId: TypeAlias = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]


class NewMatch(Strict):
    model_config = example(first="player")
    first: Literal["player", "opponent"] = "player"
    target: Target = 0.5
    simulations: Annotated[int, Field(ge=1, le=MOST_SIMULATIONS)] | None = Field(
        default=None, description="The opponent's budget for a move. Only the operator may set it."
    )


class PlayerMove(Strict):
    model_config = example(turn=0, move=3)
    turn: Count = Field(description="The match's `turn`. With it, a retry counts once.")
    move: Count


@dataclass(frozen=True)
class MatchView:
    id: str
    turn: int
    player_side: int
    moves: list[int]
    legal: list[int]
    board: str
    report: ReportView | BlindReport | None


@router.post("", response_model=MatchView)
async def start_match(context: PlayerOrOperator, terms: NewMatch) -> Any:
    """Start a match of `connect-four`, `in-a-row:3,3,3` or `in-a-row:4,9,4`.

    If the player has an unfinished match of that game, they have left it.
    """
    if terms.simulations is not None:
        context.caller.check_operator()
    return await _run(context, context.service.open_matches.start, **terms.model_dump())


@router.get("/latest", response_model=MatchView | None)
async def read_latest_match(context: PlayerOrOperator) -> Any:
    """The match that the player began last, to go on with it. Null if there is none."""
    return await _run(context, context.service.open_matches.latest)


@router.get("/{match_id}", response_model=MatchView)
async def read_match(context: PlayerOrOperator, match_id: MatchId) -> Any:
    """Both sides' moves in order, the legal ones, and at the end the report."""
    return await _run(context, context.service.open_matches.find, match_id=match_id)


@router.post("/{match_id}/moves", response_model=MatchView)
async def play_move(context: PlayerOrOperator, match_id: MatchId, move: PlayerMove) -> Any:
    """Make the player's move. The answer holds the opponent's reply."""
    play = context.service.open_matches.play
    return await _run(context, play, match_id=match_id, **move.model_dump())


@router.post("/{match_id}/resign", response_model=MatchView)
async def resign(context: PlayerOrOperator, match_id: MatchId) -> Any:
    """Give up, which is a loss. Sending it again changes nothing."""
    return await _run(context, context.service.open_matches.resign, match_id=match_id)


async def _run(
    context: PlayerContext, step: Callable[..., OpenMatch | None], **arguments: Any
) -> Any:
    def work() -> MatchView | None:
        found = step(turn_game(context.game), context.player, **arguments)
        return _view(found, blind=context.blind) if found else None

    with context.service.searches.slot_for(context.player):
        return await context.service.search(work)


def _view(found: OpenMatch, *, blind: bool) -> MatchView:
    match, kept = found.match, found.answer
    report = ReportView.of(match.board.rules.name, match.report(), kept) if kept else None
    return MatchView(
        id=found.id,
        turn=len(found.played),
        player_side=match.player_side,
        moves=list(match.board.moves),
        legal=match.legal_moves(),
        board=str(match),
        report=report.blinded() if report and blind else report,
    )
