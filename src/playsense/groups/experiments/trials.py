"""What is kept of a match for an experiment, beside the event on the player's record."""

import base64
import zlib
from collections.abc import Sequence

from pydantic_core import from_json, to_json

from playsense.decision import Choice
from playsense.groups.experiments.participants import Participant
from playsense.matches.report import Report
from playsense.profiles.events import (
    AttemptEvent,
    Ending,
    LeaveEvent,
    MoveEvent,
    ResultEvent,
)
from playsense.profiles.writing import Entry
from playsense.saving import Json
from playsense.story.managers import Turn


def match_trial(
    trial: Json | None, report: Report, keys: Sequence[tuple[int, int]] = ()
) -> Json | None:
    """Add every decision of the opponent's, and in the arena both sides' keys."""
    if trial is None:
        return None
    recording = {"decisions": [*map(_decision, report.decisions)], "keys": keys}
    return trial | {"finished": not report.left, "recording": _packed(recording)}


def turn_trial(trial: Json | None, turn: Turn) -> Json | None:
    recording = {"added": turn.distractions, "took_added": turn.used_distraction}
    return trial and trial | {"recording": _packed(recording)}


def on_arms_terms(entry: Entry, participant: Participant) -> Entry:
    """Set the terms of an event from a game of the user's own, and count any match that it ends."""
    event, arm = entry.event, participant.arm
    # What ends with a player's very first event was played before they had an arm.
    trial = None if participant.is_new else participant.trial()
    if isinstance(event, MoveEvent | LeaveEvent):  # a move ends a match only by replacing it
        trial = trial and trial | {"finished": False}
    elif not isinstance(event, Ending | ResultEvent | AttemptEvent):
        trial = None
    if isinstance(event, MoveEvent) and arm.strength is not None:
        event = event.model_copy(update={"strength": arm.strength})
    if isinstance(event, ResultEvent) and trial:  # its answer is the level of the next match
        arm = participant.after_trial().arm
    return entry._replace(event=event, target=arm.target, level=arm.level, trial=trial)


def unpacked(recording: str | None) -> Json:
    return dict(from_json(zlib.decompress(base64.b64decode(recording)))) if recording else {}


def _packed(recording: Json) -> str:
    """It is text, as a match may have to wait for the database in a JSON file."""
    return base64.b64encode(zlib.compress(to_json(recording))).decode()


def _decision(choice: Choice) -> Json:
    decision = choice.decision
    return {
        "turn": int(choice.turn),
        "lead": round(float(decision.lead), 4),
        "moves": [*map(str, decision.moves)],
        "trade": decision.trade.round(4).tolist(),
        "quality": decision.quality.round(4).tolist(),
        "chosen": int(choice.index),
    }
