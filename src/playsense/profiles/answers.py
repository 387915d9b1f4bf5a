"""What each event is answered with. The answer is stored, so that a retry gets the same one."""

from pydantic import BaseModel, ConfigDict, Field

from playsense.matches.report import OutOfReach
from playsense.profiles.fields import CheckedEvidence, JsonRating, Target
from playsense.skill.difficulty import LevelRating
from playsense.taste.results import Shift

_OUT_OF_REACH = "Set if nothing that the game offers can hold this player at the target."


class Answer(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )
    event_id: str
    duplicate: bool = Field(default=False, description="The event was on the record already.")


class ChoiceAnswer(Answer):
    shift: Shift | None = Field(
        default=None, description="The shift of taste that this choice revealed."
    )


class ProbeAnswer(Answer):
    kind: str | None = Field(default=None, description="The kind to add to the offer, if any.")


class MoveAnswer(Answer):
    move: str
    target: Target
    left_match: CheckedEvidence | None = Field(
        default=None, description="What the match before counted for, if this move replaced it."
    )


class MatchAnswer(Answer):
    rating: JsonRating
    summary: str
    matches: int
    left: int = Field(default=0, description="The matches that the player has left so far.")
    model: str = Field(description="The version of the models that made the rating.")
    calibration: str | None = Field(description="The version of its scale; null if nominal.")


class FinishAnswer(MatchAnswer):
    hva: float
    target: Target
    evidence: CheckedEvidence
    out_of_reach: OutOfReach = Field(default=None, description=_OUT_OF_REACH)


class LevelAnswer(Answer):
    next: str | int | float = Field(description="The level to play next.")
    rating: LevelRating
    target: Target
    out_of_reach: OutOfReach = Field(default=None, description=_OUT_OF_REACH)


class AttemptAnswer(Answer):
    target: Target | None = Field(default=None, description="One that an instructor has set.")


ANSWERS: dict[str, type[Answer]] = {
    "choice": ChoiceAnswer,
    "probe": ProbeAnswer,
    "kinds": Answer,
    "move": MoveAnswer,
    "finish": FinishAnswer,
    "resign": FinishAnswer,
    "leave": FinishAnswer,
    "levels": LevelAnswer,
    "result": LevelAnswer,
    "attempt": AttemptAnswer,
    "pick": Answer,
    "match": MatchAnswer,
}
