"""Parts of requests and answers that several routes share."""

from dataclasses import dataclass
from typing import Any

from fastapi import Response
from pydantic import ConfigDict

from playsense.groups.experiments.blinding import BlindReport
from playsense.matches.report import Mistake, OutOfReach, Report
from playsense.profiles.answers import MatchAnswer
from playsense.profiles.fields import JsonRating
from playsense.story import WORLDS

GAME_PAGES = {"arena": "./", "connect-four": "connect-four.html"} | {
    world: f"story.html?world={world}" for world in WORLDS
}


def example(**body: Any) -> ConfigDict:
    """Give a request's model an example, for the OpenAPI document."""
    return ConfigDict(json_schema_extra={"examples": [body]})


def gives(media_type: str) -> dict[str, Any]:
    """Describe a route that answers with a file."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def csv_file(text: str) -> Response:
    """Without the byte-order mark, Excel garbles accents."""
    return Response(text.encode("utf-8-sig"), media_type="text/csv")


@dataclass(frozen=True)
class DecisionView:
    """One of the opponent's: its lead then, and the change that it expected from its move."""

    turn: int
    move: str | int
    lead: float
    trade: float


@dataclass(frozen=True)
class ReportView:
    id: str
    """That of the match on the record, under the player's `reports`."""
    game: str
    result: float | None
    left: bool
    out_of_reach: OutOfReach
    rating: JsonRating
    summary: str
    matches: int
    calibrated: bool
    hva: float
    gap: float | None
    costliest: tuple[Mistake, ...]
    decisions: list[DecisionView]

    def blinded(self) -> BlindReport:
        return BlindReport.of(self.id, self.game, self.result, self.left)

    @classmethod
    def of(cls, game: str, report: Report, kept: MatchAnswer) -> "ReportView":
        """The rating is the record's, which also knows of matches played meanwhile."""
        return cls(
            id=kept.event_id,
            game=game,
            result=report.result,
            left=report.left,
            out_of_reach=report.out_of_reach,
            rating=kept.rating,
            summary=kept.summary,
            matches=kept.matches,
            calibrated=kept.calibration is not None,
            hva=report.hva,
            gap=report.gap,
            costliest=report.costliest,
            decisions=[
                DecisionView(it.turn, it.move, float(it.decision.lead), it.trade)
                for it in report.decisions
            ],
        )
