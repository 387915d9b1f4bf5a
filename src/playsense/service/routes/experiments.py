"""Experiments: joining by a link, the questions after a match, and the operator's results."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field, StrictInt

from playsense.groups.experiments import questions, registry, tables
from playsense.groups.experiments.design import LONGEST_ANSWER
from playsense.groups.experiments.matches import read_players
from playsense.groups.experiments.results import Results, results_of
from playsense.profiles.fields import Count, Name, Strict, Text
from playsense.service.bodies import GAME_PAGES, csv_file, example, gives
from playsense.service.context import PLAYER, Anyone, Operator, PlayerId, PlayerOrOperator
from playsense.storage.errors import NotFoundError
from playsense.tables import csv_text

router = APIRouter(tags=["experiments"])

EXPERIMENT = "/v1/experiments/{name}"
ExperimentName: TypeAlias = Annotated[Name, Path(examples=["skill-paper"])]
_FreeText: TypeAlias = Annotated[str, Field(max_length=LONGEST_ANSWER, pattern=r"^[^\x00]*$")]


class Link(Strict):
    code: Annotated[str, Field(pattern="^[!-~]{0,100}$")]
    consents: bool = False


class Replies(Strict):
    model_config = example(match=1, answers={"challenge": 3})
    match: Count = Field(description="The `matches` of the progress that had the questions.")
    answers: dict[Text, StrictInt | _FreeText | None] = Field(max_length=100)


@dataclass(frozen=True)
class Listed:
    name: str
    game: str
    state: str
    """Running, paused or ended."""
    link: str | None


@dataclass(frozen=True)
class Trades:
    trades: list[float]


# These two are outside /v1, as whoever follows a link has no token yet.
@router.post("/invitation", include_in_schema=False)
def read_invitation(service: Anyone, link: Link) -> dict[str, str]:
    design = service.experiments.invited_to(link.code).design
    return {"title": design.title, "consent": design.consent, "page": GAME_PAGES[design.game]}


@router.post("/join", include_in_schema=False)
def join(service: Anyone, link: Link) -> dict[str, str]:
    player, token = service.experiments.join(link.code, consents=link.consents)
    return {"player": player, "token": token}


@router.get(PLAYER + "/experiment")
def read_progress(context: PlayerOrOperator) -> questions.Progress | None:
    """How far the player has come, and any questions that are due. Null if they take no part."""
    participant = context.service.experiments.find(context.game, context.player)
    return questions.progress_of(context.service.store, participant) if participant else None


@router.post(PLAYER + "/experiment/answers")
def answer_questions(context: PlayerOrOperator, replies: Replies) -> questions.Progress:
    """Answer the questions about a match. Any may be left out, and the first answers stand."""
    if (participant := context.service.experiments.find(context.game, context.player)) is None:
        raise NotFoundError("This player takes part in no experiment in this game.")
    questions.keep_answers(context.service.store, participant, replies.match, replies.answers)
    return questions.progress_of(context.service.store, participant)


@router.get("/v1/experiments")
def list_experiments(service: Operator, request: Request) -> list[Listed]:
    """Every experiment in the database, with the link by which players join it."""
    running, listed = {it.design.name for it in service.experiments.running.values()}, []
    for name, it in registry.stored_experiments(service.store).items():
        state = "ended" if it.ended else "running" if name in running else "paused"
        invites = it.design.by_link and state == "running"
        link = f"{request.base_url}join.html#{it.code}" if invites else None
        listed.append(Listed(name, it.design.game, state, link))
    return listed


@router.get(EXPERIMENT)
def read_results(service: Operator, name: ExperimentName) -> Results:
    """The players, and each arm beside the first, with 95% intervals over players."""
    design = registry.stored_experiment(service.store, name).design
    return results_of(design, read_players(service.store, design))


@router.get(EXPERIMENT + "/players/{player}/trades")
def read_trades(service: Operator, name: ExperimentName, player: PlayerId, arm: str = "") -> Trades:
    """What the opponent expected each of its moves to gain. Their mean in a match is its HVA."""
    design = registry.stored_experiment(service.store, name).design
    played = [it for record in read_players(service.store, design, player) for it in record.matches]
    counted = [it for it in played if arm in ("", it.arm) and not it.left]
    return Trades([trade for match in counted for trade in match.trades])


@router.get(EXPERIMENT + "/{table}.csv", **gives("text/csv"))
def export_table(service: Operator, name: ExperimentName, table: tables.TableName) -> Response:
    """One tidy table. `playsense experiment export` also writes the decisions and the keys."""
    design = registry.stored_experiment(service.store, name).design
    records = read_players(service.store, design)
    return csv_file(csv_text(tables.small_tables(design, records)[table]))
