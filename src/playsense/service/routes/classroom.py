"""The instructor's routes."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from fastapi import APIRouter, Body, Path, Query, Request, Response

from playsense.groups import classes, progress, tokens
from playsense.groups.learners import Learner, Returning, ReturningId
from playsense.groups.progress import Overview
from playsense.groups.roster import read_roster
from playsense.profiles.fields import Label, Name, Strict
from playsense.service.bodies import example
from playsense.service.context import Operator, PlayerId
from playsense.tables import csv_text

router = APIRouter(prefix="/v1/classes", tags=["classes"])

ClassId: TypeAlias = Annotated[Name, Path(examples=["spring"])]
ReturningChoice: TypeAlias = Annotated[
    Returning | None,
    Query(description="Whether ids that have been someone's carry on with their records."),
]

_FILE = {"schema": {"type": "string"}, "example": "player,name,group\np1,Learner 1,A\n"}
_ROSTER = {"requestBody": {"required": True, "content": {"text/csv": _FILE}}}
_GIVES_CSV: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/csv": {}}}},
}


def _spreadsheet(text: str) -> Response:
    """Without the byte-order mark, Excel garbles accents."""
    return Response(text.encode("utf-8-sig"), media_type="text/csv")


@dataclass(frozen=True)
class ClassList:
    classes: list[str]


@dataclass(frozen=True)
class RosterCheck:
    learners: int
    returning: list[ReturningId]


class Place(Strict):
    model_config = example(name="Learner 1", group="A")
    name: Label = ""
    group: Label = ""


@router.get("")
def list_classes(service: Operator) -> ClassList:
    return ClassList(classes.class_ids(service.store))


@router.get("/{class_id}")
def read_class(service: Operator, class_id: ClassId) -> Overview:
    """The plan, and how each group and each learner stands."""
    return progress.overview(service.store, class_id)


@router.put("/{class_id}")
def set_plan(
    service: Operator,
    class_id: ClassId,
    plan: Annotated[
        classes.Plan,
        Body(
            examples=[
                {"game": "connect-four", "goal": "70%:easy", "targets": {"A": 0.5, "B": 0.75}}
            ]
        ),
    ],
) -> Overview:
    """Make a class, or set its game, its mastery goal and its groups' targets."""
    classes.set_plan(service.store, class_id, plan)
    return read_class(service, class_id)


@router.delete("/{class_id}", status_code=204)
def delete_class(service: Operator, class_id: ClassId) -> None:
    """Delete the plan and the roster, and end the learners' links. Their records stay."""
    classes.delete_class(service.store, class_id)


@router.post("/{class_id}/roster/check", openapi_extra=_ROSTER)
async def check_roster(service: Operator, class_id: ClassId, request: Request) -> RosterCheck:
    """List the file's ids that are, or were, someone's. Nothing is changed."""
    roster = await asyncio.to_thread(read_roster, await request.body())
    found = await asyncio.to_thread(classes.check_roster, service.store, class_id, roster)
    return RosterCheck(len(roster), found)


@router.post("/{class_id}/roster", openapi_extra=_ROSTER)
async def import_roster(
    service: Operator, class_id: ClassId, request: Request, returning: ReturningChoice = None
) -> Overview:
    """Add or update learners from a file: CSV, Excel, JSON Lines or Parquet."""
    roster = await asyncio.to_thread(read_roster, await request.body())
    await asyncio.to_thread(classes.add_learners, service.store, class_id, roster, returning)
    return await asyncio.to_thread(read_class, service, class_id)


@router.put("/{class_id}/learners/{player}", status_code=204)
def place_learner(
    service: Operator,
    class_id: ClassId,
    player: PlayerId,
    place: Place,
    returning: ReturningChoice = None,
) -> None:
    """Add one learner, or change their name or group."""
    learner = Learner(player=player, **place.model_dump(exclude_unset=True))
    classes.place_learner(service.store, class_id, learner, returning)


@router.delete("/{class_id}/learners/{player}", status_code=204)
def remove_learner(service: Operator, class_id: ClassId, player: PlayerId) -> None:
    """Take a learner off the roster, and end their link. Their record stays."""
    classes.remove_learner(service.store, class_id, player)


@router.post("/{class_id}/deal")
def deal_groups(
    service: Operator,
    class_id: ClassId,
    deal: Annotated[classes.Deal, Body(examples=[{"groups": ["A", "B"]}])],
) -> Overview:
    """Put the learners who have no group into these, at random and evenly."""
    classes.deal_groups(service.store, class_id, deal)
    return read_class(service, class_id)


@router.post("/{class_id}/links.csv", **_GIVES_CSV)
def issue_links(service: Operator, class_id: ClassId, request: Request) -> Response:
    """Make a sign-in link for every learner. Their old links stop working."""
    _, members = classes.read_class(service.store, class_id)
    players = [learner.player for learner in members]
    issued = tokens.issue_tokens(service.store, players)
    links = [f"{request.base_url}#token={issued[player]}" for player in players]
    return _spreadsheet(
        csv_text({"player": players, "name": [it.name for it in members], "link": links})
    )


@router.get("/{class_id}/groups.csv", **_GIVES_CSV)
def export_groups(service: Operator, class_id: ClassId) -> Response:
    """One row a learner: group, target, rating and progress."""
    return _spreadsheet(progress.groups_csv(service.store, class_id))


@router.get("/{class_id}/curves.csv", **_GIVES_CSV)
def export_curves(service: Operator, class_id: ClassId) -> Response:
    """One row a match: its result, and the rating after it."""
    return _spreadsheet(progress.curves_csv(service.store, class_id))
