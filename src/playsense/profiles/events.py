"""What can be put on a player's record. These classes are also the bodies of the HTTP API."""

import math
import re
import unicodedata
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from playsense.errors import InputError
from playsense.games.arena.habits import SHAPE
from playsense.saving import Json
from playsense.skill.difficulty import MAX_LISTED_LEVELS
from playsense.skill.evidence import Evidence, Kind, Turn
from playsense.skill.rating import check_result

LONGEST_ID = 128
MOST_LISTED = 1000  # kinds in an offer, or scored moves in a decision

_BARRED = re.compile(r"[/\x00-\x1f\x7f-\x9f\ud800-\udfff]|^\.\.?$")


def checked_name(name: str) -> str:
    """Check the id of a game, a player or a class. Each must be fit to be part of an address."""
    normal = unicodedata.normalize("NFC", name) if isinstance(name, str) else ""
    if not 0 < len(normal) <= LONGEST_ID or _BARRED.search(normal):
        raise InputError(
            f"An id is text of 1 to {LONGEST_ID} characters, with no slash or control character; "
            f"{name!r:.80} is not."
        )
    return normal


Text: TypeAlias = Annotated[str, Field(min_length=1, max_length=LONGEST_ID)]
Label: TypeAlias = Annotated[str, Field(max_length=LONGEST_ID, pattern=r"^[^\x00-\x1f]*$")]
Name: TypeAlias = Annotated[Text, AfterValidator(checked_name)]
Kinds: TypeAlias = Annotated[list[Text], Field(max_length=MOST_LISTED)]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Signed: TypeAlias = Annotated[float, Field(ge=-1, le=1)]
Number: TypeAlias = Annotated[float, Field(ge=-1e9, le=1e9)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=10**9)]
Target: TypeAlias = Annotated[float, Field(gt=0, lt=1)]
Sender: TypeAlias = Literal["game", "learner"]
"""Each has its own set of event ids, so a learner cannot take one that the game will need."""
Score: TypeAlias = Annotated[
    Share, AfterValidator(check_result), Field(description="The player's 1, 0.5 or 0.")
]


def example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


def complaint(errors: list[Any]) -> str:
    """Put Pydantic's first few errors in words, each with its place."""
    return " ".join(
        f"{'.'.join(map(str, error['loc'])) or 'input'}: "
        f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."
        for error in errors[:3]
    )


class Strict(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class _Event(Strict):
    event_id: Annotated[
        Label,
        Field(min_length=1, description="Yours to choose. A retry with the same id counts once."),
    ]


class _Offer(_Event):
    offered: Kinds
    fresh: Kinds | Annotated[dict[Text, Share], Field(max_length=MOST_LISTED)] | None = Field(
        default=None,
        description="The offered kinds that are new to the player, or how new each is.",
    )
    quest: Text | None = Field(default=None, description="The kind that the quest asks for now.")


class Chose(_Offer):
    """The player took one of the kinds on offer, or nothing."""

    model_config = example(event_id="turn-1", offered=["look", "talk", "read"], chosen="read")
    type: Literal["choice"] = "choice"
    chosen: Text | None = None
    forced: bool = Field(default=False, description="The player had no say.")


class Probe(_Offer):
    """The game asked which kind is worth adding to an offer."""

    model_config = example(event_id="probe-1", offered=["look", "talk"], kinds=["read", "eat"])
    type: Literal["probe"] = "probe"
    kinds: Kinds = Field(
        default=[], description="Kinds to make known first, so that they can be probed."
    )


class NewKinds(_Event):
    """Kinds were made known before being offered."""

    model_config = example(event_id="kinds-1", kinds=["look", "talk", "read", "eat"])
    type: Literal["kinds"] = "kinds"
    kinds: Kinds


class Move(_Event):
    """The game scored its AI's moves, and asked which to play.

    The target and the limits of strength are read from a match's first move.
    """

    model_config = example(event_id="move-1", match="m1", scores={"jab": 0.4, "wait": -0.1})
    type: Literal["move"] = "move"
    match: Label = Field(default="", description="A new id drops an unfinished match, uncounted.")
    scores: dict[Text, Signed] = Field(
        min_length=1, max_length=MOST_LISTED, description="The AI's projected lead after each move."
    )
    lead: Signed | None = Field(
        default=None, description="Its present lead, if there is a running score."
    )
    progress: Share | None = Field(default=None, description="How far the match has gone.")
    winning: Text | None = Field(default=None, description="A move that wins at once.")
    target: Target = 0.5
    floor: Signed = -1.0
    ceiling: Signed = 1.0
    strength: Signed | None = Field(
        default=None, description="Freezes the opponent at this strength."
    )


class Finish(_Event):
    """A match of scored moves ended."""

    model_config = example(event_id="finish-1", match="m1", result=1)
    type: Literal["finish"] = "finish"
    match: Label | None = Field(
        default=None, description="If given, it must be the match under way."
    )
    result: Score


class Span(Strict):
    """Levels that are numbers."""

    easiest: Number
    hardest: Number
    whole: bool = Field(default=True, description="Whether only whole numbers are levels.")


class Levels(_Event):
    """The game named its difficulty levels. Naming the same ones again loses nothing."""

    model_config = example(event_id="levels-1", levels=["easy", "normal", "hard"], target=0.7)
    type: Literal["levels"] = "levels"
    levels: Annotated[list[Text], Field(min_length=2, max_length=MAX_LISTED_LEVELS)] | Span
    target: Target = 0.5


class Result(_Event):
    """The player finished a match at a difficulty level."""

    model_config = example(event_id="result-1", level="normal", result=1)
    type: Literal["result"] = "result"
    level: Text | Number
    result: Score


class ShownTurn(Strict):
    """`Turn`, checked."""

    chosen: Count
    values: list[Signed]
    second_opinion: list[Signed]
    forced: list[Annotated[int, Field(ge=-(10**9), le=10**9)]]

    @model_validator(mode="after")
    def _one_item_for_each_move(self) -> Self:
        if not self.chosen < len(self.values) == len(self.second_opinion) == len(self.forced):
            raise InputError("A turn's lists must be equally long, and include the move chosen.")
        return self


class Shown(Strict):
    """`Evidence`, checked."""

    result: Score
    strength: Number | None = None
    signals: dict[Text, Number] = {}
    decisions: Count = 0
    kind: Kind = "live"
    turns: list[ShownTurn] = []
    doubt: Share = 0.0

    def evidence(self) -> Evidence:
        turns = [Turn(**vars(turn)) for turn in self.turns]
        return Evidence(**self.model_dump(exclude={"turns"}), turns=turns)


class Played(_Event):
    """A match against our own search ended. It holds all that the search found."""

    type: Literal["match"] = "match"
    evidence: Shown
    target: Target
    gap: Number | None = None
    decisions: list[tuple[Count, Text | int, Number]] = Field(
        default=[], description="The opponent's: the turn, the move and its projected trade."
    )
    habits: dict[Annotated[int, Field(ge=0, lt=math.prod(SHAPE))], Count] = {}


Event: TypeAlias = Chose | Probe | NewKinds | Move | Finish | Levels | Result | Played
EVENTS: dict[str, type[Event]] = {
    kind.model_fields["type"].default: kind for kind in get_args(Event)
}


def parse_event(fields: Json) -> Event:
    """Make an event from its fields, `type` among them."""
    if not isinstance(kind := fields.get("type"), str) or kind not in EVENTS:
        raise InputError(f"An event's type is one of {', '.join(EVENTS)}, not {kind!r:.80}.")
    try:
        return EVENTS[kind].model_validate(fields)
    except ValidationError as error:
        raise InputError(complaint(error.errors())) from error
