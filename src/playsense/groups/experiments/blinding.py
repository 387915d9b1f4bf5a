"""What a participant may read of their own record before their experiment ends.

Targets, strengths, the opponent's decisions, probes and even ratings can tell an arm. So these
views list what may be shown, and whatever is added to a record later stays hidden.
"""

from dataclasses import dataclass
from typing import Literal

from playsense.groups.experiments.design import game_of
from playsense.groups.experiments.matches import read_players
from playsense.groups.experiments.registry import stored_experiments
from playsense.profiles.store import Store
from playsense.profiles.transfer import records_of
from playsense.saving import Json

WITHHELD = "Your ratings and reports are held back until the study that you are in has ended."

_PLAYERS_OWN = "choice", "pick", "attempt", "result", "finish", "resign", "leave", "match"
_SHOWN = "at", "type", "offered", "chosen", "result"


@dataclass(frozen=True)
class BlindReport:
    """How a match ended, and no more."""

    id: str
    game: str
    result: float | None
    left: bool
    counted: bool
    withheld: str

    @classmethod
    def of(cls, id: str, game: str, result: float | None, left: bool) -> "BlindReport":
        return cls(id, game, result, left, result is not None, WITHHELD)


@dataclass(frozen=True)
class BlindExport:
    """What the player did and answered. It is not a whole record, so it cannot be imported."""

    player: str
    games: dict[str, list[Json]]
    answers: list[Json]
    withheld: str = WITHHELD
    format: Literal["playsense.participant"] = "playsense.participant"


def blind_export(store: Store, player: str, game: str | None = None) -> BlindExport:
    with store.database.reading() as connection:
        games = {
            name: [_shown(event) for event in record if event["type"] in _PLAYERS_OWN]
            for name, record in records_of(connection, player).items()
            if game in (None, name)
        }
    answers = [
        {"study": it.design.title, "match": match.match, "answers": match.answers}
        for it in stored_experiments(store).values()
        if game is None or it.design.game == game_of(game)
        for record in read_players(store, it.design, player)
        for match in record.matches
        if match.answers
    ]
    return BlindExport(player, games, answers)


def _shown(event: Json) -> Json:
    fields = event.get("evidence", {}) | event
    return {name: fields[name] for name in _SHOWN if name in fields}
