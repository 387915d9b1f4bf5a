"""The events that can be put on a player's record."""

from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import Field, ValidationError

from playsense.errors import InputError
from playsense.matches.report import Course, Mistake
from playsense.profiles.fields import (
    MOST_LISTED,
    CheckedEvidence,
    Count,
    Kinds,
    Label,
    Number,
    Score,
    Share,
    Signed,
    Strict,
    Target,
    Text,
    describe_errors,
)
from playsense.saving import Json
from playsense.skill.levels import MAX_LISTED_LEVELS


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


class ChoiceEvent(_Offer):
    """The player took one of the kinds on offer, or nothing."""

    type: Literal["choice"] = "choice"
    chosen: Text | None = None
    forced: bool = Field(default=False, description="The player had no say.")


class ProbeEvent(_Offer):
    """The game asked which kind is worth adding to an offer."""

    type: Literal["probe"] = "probe"
    kinds: Kinds = Field(
        default=[], description="Kinds to make known first, so that they can be probed."
    )


class KindsEvent(_Event):
    """Kinds were made known before being offered."""

    type: Literal["kinds"] = "kinds"
    kinds: Kinds


class MoveEvent(_Event):
    """The game scored its AI's moves, and asked which to play.

    The target and the limits of strength are read from a match's first move.
    """

    type: Literal["move"] = "move"
    match: Label = Field(
        default="", description="With a new id, the player has left an unfinished match."
    )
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


class Ending(_Event):
    match: Label | None = Field(
        default=None, description="If given, it must be the match under way."
    )


class FinishEvent(Ending):
    """A match of scored moves ended."""

    type: Literal["finish"] = "finish"
    result: Score


class ResignEvent(Ending):
    """The player gave up a match of scored moves."""

    type: Literal["resign"] = "resign"


class LeaveEvent(Ending):
    """The player went away from a match of scored moves."""

    type: Literal["leave"] = "leave"


class Span(Strict):
    """Levels that are numbers."""

    easiest: Number
    hardest: Number
    whole: bool = Field(default=True, description="Whether only whole numbers are levels.")

    def ends(self) -> list[float]:
        ends = [self.easiest, self.hardest]
        if self.whole and not all(end.is_integer() for end in ends):
            raise InputError(f"The levels {ends} are not whole numbers. Set whole to false.")
        return [int(end) if self.whole else end for end in ends]


class LevelsEvent(_Event):
    """The game named its difficulty levels. The rating is carried over to other ones."""

    type: Literal["levels"] = "levels"
    levels: Annotated[list[Text], Field(min_length=2, max_length=MAX_LISTED_LEVELS)] | Span
    target: Target = 0.5


class ResultEvent(_Event):
    """The player finished a match at a difficulty level."""

    type: Literal["result"] = "result"
    level: Text | Number
    result: Score


Item: TypeAlias = Text | Annotated[dict[Text, Number], Field(max_length=MOST_LISTED)]
"""An id, or the value of each knob."""
Items: TypeAlias = Annotated[list[Item], Field(max_length=MOST_LISTED)]


class AttemptEvent(_Event):
    """The player finished an item of the game's content."""

    type: Literal["attempt"] = "attempt"
    item: Item
    result: Score


class PickEvent(_Event):
    """The player took one or several of the items on offer, or nothing."""

    type: Literal["pick"] = "pick"
    offered: Items
    chosen: Item | Items | None = None


class MatchEvent(_Event):
    """A match against our own search ended. It holds all that the search found."""

    type: Literal["match"] = "match"
    evidence: CheckedEvidence
    target: Target
    gap: Number | None = None
    decisions: list[tuple[Count, Text | int, Number]] = Field(
        default=[], description="The opponent's: the turn, the move and its projected trade."
    )
    habits: dict[Count, Count] = Field(default={})
    costliest: list[Mistake] | None = Field(
        default=None, description="The player's worst mistakes, if the match was reviewed."
    )
    course: Course | None = None


Event: TypeAlias = (
    ChoiceEvent
    | ProbeEvent
    | KindsEvent
    | MoveEvent
    | FinishEvent
    | ResignEvent
    | LeaveEvent
    | LevelsEvent
    | ResultEvent
    | AttemptEvent
    | PickEvent
    | MatchEvent
)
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
        raise InputError(describe_errors(error.errors())) from error
