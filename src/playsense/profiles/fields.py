"""The checked types that events, and other input to the store, are made of."""

import math
import re
import unicodedata
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
)

from playsense.errors import InputError
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating, check_result
from playsense.skill.traits import unpack_traits

LONGEST_ID = 128
MOST_LISTED = 1000  # kinds in an offer, or scored moves in a decision

_NO_CONTROLS = r"^[^\x00-\x1f]*$"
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
Label: TypeAlias = Annotated[str, Field(max_length=LONGEST_ID, pattern=_NO_CONTROLS)]
Name: TypeAlias = Annotated[Text, AfterValidator(checked_name)]
Kinds: TypeAlias = Annotated[list[Text], Field(max_length=MOST_LISTED)]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Signed: TypeAlias = Annotated[float, Field(ge=-1, le=1)]
Number: TypeAlias = Annotated[float, Field(ge=-1e9, le=1e9)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=10**9)]
Target: TypeAlias = Annotated[float, Field(gt=0, lt=1)]
Sender: TypeAlias = Literal["game", "learner"]
"""Each has its own set of event ids, so a learner cannot take one that the game will need."""
Score: TypeAlias = Annotated[Share, Field(description="The player's: 1 for a win, 0 for a loss.")]


def _checked_evidence(evidence: Evidence) -> Evidence:
    """Pydantic checks the fields' types. This checks the values that the models rely on."""
    if evidence.result is not None:
        check_result(evidence.result)
    numbers = [evidence.strength or 0.0, evidence.decisions, *evidence.signals.values()]
    if not (all(abs(it) <= 1e9 for it in numbers) and evidence.decisions >= 0):
        raise InputError("The strength, the signals and the number of decisions are out of range.")
    if not 0 <= evidence.levelling <= 1:
        raise InputError(f"levelling is from 0 to 1, not {evidence.levelling}.")
    for number, turn in enumerate(evidence.turns):
        if not 0 <= turn.chosen < len(turn.values) == len(turn.second_opinion) == len(turn.forced):
            raise InputError(f"turns.{number} needs lists of one length, with the move chosen.")
        if max(map(abs, turn.values + turn.second_opinion)) > 1 or max(map(abs, turn.forced)) > 1e9:
            raise InputError(f"turns.{number} has a value that is out of range.")
        if turn.traits is not None:
            unpack_traits(turn.traits, len(turn.values))
    return evidence


def _with_todays_names(fields: Any) -> Any:
    """Records and exports from version 0.1.0 call the levelling `doubt`."""
    if not isinstance(fields, dict):
        return fields
    return {"levelling" if name == "doubt" else name: value for name, value in fields.items()}


CheckedEvidence: TypeAlias = Annotated[
    Evidence, BeforeValidator(_with_todays_names), AfterValidator(_checked_evidence)
]


class Interval(BaseModel):
    """A `Rating` in JSON, which has no infinity: an open end is null."""

    model_config = ConfigDict(allow_inf_nan=False)
    elo: float
    low: float | None
    high: float | None

    def rating(self) -> Rating:
        low = -math.inf if self.low is None else self.low
        return Rating(self.elo, low, math.inf if self.high is None else self.high)


JsonRating: TypeAlias = Annotated[
    Rating,
    PlainValidator(
        lambda it: it if isinstance(it, Rating) else Interval.model_validate(it).rating(),
        json_schema_input_type=Interval,
    ),
    PlainSerializer(lambda it: Interval(**it.to_json()), return_type=Interval),
]


def describe_errors(errors: list[Any]) -> str:
    """Put Pydantic's first few errors in words, each with its place."""
    return " ".join(
        f"{'.'.join(map(str, error['loc'])) or 'input'}: {_reason(error)}." for error in errors[:3]
    )


def _reason(error: Any) -> str:
    if error.get("ctx", {}).get("pattern") == _NO_CONTROLS:
        return "It holds a control character, such as a tab or a line break"
    return str(error["msg"]).removeprefix("Value error, ").rstrip(".")


class Strict(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
