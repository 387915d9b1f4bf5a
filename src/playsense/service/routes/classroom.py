"""The instructor's routes."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from fastapi import APIRouter, Body, Depends, Path, Query, Request, Response

from playsense.groups import classes, plans, progress, sheets, tokens
from playsense.groups.coaching import LearnerDetail, learner_detail
from playsense.groups.learners import Learner, Returning
from playsense.groups.previews import Preview, preview_roster
from playsense.groups.progress import Overview
from playsense.groups.roster import Columns, read_roster
from playsense.profiles.fields import Label, Name, Strict
from playsense.profiles.store import Store
from playsense.service.bodies import csv_file, example, gives
from playsense.service.context import Operator, PlayerId
from playsense.tables import csv_text, workbook_bytes

router = APIRouter(prefix="/v1/classes", tags=["classes"])

ClassId: TypeAlias = Annotated[Name, Path(examples=["spring"])]
ReturningChoice: TypeAlias = Annotated[
    Returning | None,
    Query(description="Whether ids that have been someone's carry on with their records."),
]
ChosenColumns: TypeAlias = Annotated[Columns, Depends()]

_FILE = {"schema": {"type": "string"}, "example": "player,name,group\np1,Learner 1,A\n"}
_ROSTER = {"requestBody": {"required": True, "content": {"text/csv": _FILE}}}
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class ClassList:
    classes: list[str]
    games: list[plans.GameOption]


class Place(Strict):
    model_config = example(name="Learner 1", group="A")
    name: Label = ""
    group: Label = ""


@router.get("")
def list_classes(service: Operator) -> ClassList:
    """The classes, and the games that one can follow."""
    return ClassList(classes.class_ids(service.store), plans.game_options(service.store))


@router.get("/{class_id}")
def read_class(service: Operator, class_id: ClassId) -> Overview:
    """The plan, and how each group and each learner stands."""
    return progress.overview(service.store, class_id)


@router.put("/{class_id}")
def set_plan(
    service: Operator,
    class_id: ClassId,
    plan: Annotated[
        plans.Plan,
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


@router.post("/{class_id}/plan")
def change_plan(
    service: Operator,
    class_id: ClassId,
    change: Annotated[plans.PlanChange, Body(examples=[{"targets": {"B": 0.6}}])],
) -> Overview:
    """Change some parts of the plan, and leave the others."""
    classes.change_plan(service.store, class_id, change)
    return read_class(service, class_id)


@router.delete("/{class_id}", status_code=204)
def delete_class(service: Operator, class_id: ClassId) -> None:
    """Delete the plan and the roster, and end the learners' links. Their records stay."""
    classes.delete_class(service.store, class_id)


@router.post("/{class_id}/roster/check", openapi_extra=_ROSTER)
async def check_roster(
    service: Operator, class_id: ClassId, request: Request, columns: ChosenColumns
) -> Preview:
    """Say which columns would be read, and what would change. Nothing is changed."""
    content = await request.body()
    return await asyncio.to_thread(preview_roster, service.store, class_id, content, columns)


@router.post("/{class_id}/roster", openapi_extra=_ROSTER)
async def import_roster(
    service: Operator,
    class_id: ClassId,
    request: Request,
    columns: ChosenColumns,
    returning: ReturningChoice = None,
) -> Overview:
    """Add or update learners from a file: CSV, Excel, JSON Lines or Parquet."""
    roster = await asyncio.to_thread(read_roster, await request.body(), columns)
    await asyncio.to_thread(classes.add_learners, service.store, class_id, roster, returning)
    return await asyncio.to_thread(read_class, service, class_id)


@router.post("/{class_id}/learners", status_code=204)
def add_learner(
    service: Operator, class_id: ClassId, learner: Learner, returning: ReturningChoice = None
) -> None:
    """Add one learner, whose id must be new to the class."""
    classes.add_learner(service.store, class_id, learner, returning)


@router.get("/{class_id}/learners/{player}")
def read_learner(service: Operator, class_id: ClassId, player: PlayerId) -> LearnerDetail:
    """How one learner stands, their recurring mistakes, and what to do next."""
    return learner_detail(service.store, class_id, player)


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
    """Put the learners who have no group, or everyone, into these, at random and evenly."""
    classes.deal_groups(service.store, class_id, deal)
    return read_class(service, class_id)


@router.post("/{class_id}/links.csv", **gives("text/csv"))
def issue_links(service: Operator, class_id: ClassId, request: Request) -> Response:
    """Make a sign-in link for every learner. Their old links stop working."""
    return csv_file(csv_text(_new_links(service.store, class_id, request)))


@router.post("/{class_id}/links.xlsx", **gives(_XLSX))
def issue_links_for_excel(service: Operator, class_id: ClassId, request: Request) -> Response:
    """The same as links.csv, as a workbook."""
    links = _new_links(service.store, class_id, request)
    return Response(workbook_bytes({"Links": links}), media_type=_XLSX)


def _new_links(store: Store, class_id: str, request: Request) -> dict[str, list[str]]:
    _, members = classes.read_class(store, class_id)
    players = [learner.player for learner in members]
    issued = tokens.issue_tokens(store, players)
    links = [f"{request.base_url}#token={issued[player]}" for player in players]
    return {"player": players, "name": [it.name for it in members], "link": links}


@router.get("/{class_id}/class.xlsx", **gives(_XLSX))
def export_workbook(service: Operator, class_id: ClassId) -> Response:
    """The learners, the groups and the matches, with ids as text and times as dates."""
    return Response(sheets.workbook(service.store, class_id), media_type=_XLSX)


@router.get("/{class_id}/groups.csv", **gives("text/csv"))
def export_groups(service: Operator, class_id: ClassId) -> Response:
    """One row a learner: group, target, rating and progress."""
    return csv_file(sheets.groups_csv(service.store, class_id))


@router.get("/{class_id}/curves.csv", **gives("text/csv"))
def export_curves(service: Operator, class_id: ClassId) -> Response:
    """One row a match: its result, and the rating after it."""
    return csv_file(sheets.curves_csv(service.store, class_id))
