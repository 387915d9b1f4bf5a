"""An experiment's whole record as tidy tables, and the keys of its arena matches."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

import sqlalchemy as sa
from pydantic_core import from_json

from playsense.fighting.key_logs import KEY_COLUMNS
from playsense.groups.experiments.design import Design
from playsense.groups.experiments.matches import PlayedMatch, PlayerRecord, read_players
from playsense.groups.experiments.results import MEASURES, players_in_arms
from playsense.groups.experiments.trials import unpacked
from playsense.profiles.store import Store
from playsense.saving import FilePath, Json, replacing
from playsense.storage.schema import events, trials
from playsense.tables import csv_text, write_table

TableName: TypeAlias = Literal["players", "matches", "answers"]
_Columns: TypeAlias = dict[str, list[object]]

_PLAYER = "player arm period joined consented finished target"
_ANSWER = "player arm match question score text"
_MATCH = "player arm match game at result left target gap hva strength level rating scale"
_OF_KIND = {"arena": "hp seconds rounds keys", "story": "turns took_added"}
_DECISION = "player arm match decision turn lead move chosen trade quality"
_TURN = "player arm match decision move chosen added"


def small_tables(design: Design, records: list[PlayerRecord]) -> dict[TableName, _Columns]:
    """Return all but the decisions."""
    players = [vars(row) | row.figures for row in players_in_arms(design, records)]
    rated = [f"answer_{name}" for name, question in design.questions.items() if question.scale]
    of_players = [*_PLAYER.split(), *MEASURES, *rated]
    matches: list[Json] = [
        vars(design.arms[match.arm]) | vars(match) | {"keys": _keys_file(number, match)}
        for number, match in _numbered(records)
    ]
    answers = [
        match | {"question": name, "score": None, "text": None} | {_column_of(answer): answer}
        for match in matches
        for name, answer in match["answers"].items()
    ]
    return {
        "players": _columns(of_players, players),
        "matches": _columns(f"{_MATCH} {_OF_KIND.get(design.kind, '')}".split(), matches),
        "answers": _columns(_ANSWER.split(), answers),
    }


def write_tables(store: Store, design: Design, folder: FilePath) -> list[PlayerRecord]:
    """Write the four tables and the key logs. Only one match's decisions are in memory at once."""
    records, out = read_players(store, design), Path(folder)
    for name, columns in small_tables(design, records).items():
        write_table(out / f"{name}.csv", columns)
    names = (_TURN if design.kind == "story" else _DECISION).split()
    stale = {*out.glob("keys/player-*-match-*.csv")}  # an erased player's must not stay behind
    with replacing(out / "decisions.csv") as draft, draft.open("wb") as file:
        file.write(f"{','.join(names)}\n".encode())
        for number, match in _numbered(records):
            with store.database.reading() as connection:
                recordings = _recordings(connection, match)
                rows = [*_options(connection, design, match, recordings)]
            file.write(csv_text(_columns(names, rows)).partition("\n")[2].encode())
            if keys := recordings and recordings[0].get("keys"):
                path = out / _keys_file(number, match)
                write_table(path, dict(zip(KEY_COLUMNS, zip(*keys, strict=True), strict=True)))
                stale.discard(path)
    for path in stale:
        path.unlink()
    return records


def _numbered(records: list[PlayerRecord]) -> list[tuple[int, PlayedMatch]]:
    return [(number, match) for number, it in enumerate(records, 1) for match in it.matches]


def _keys_file(player_number: int, match: PlayedMatch) -> str:
    """An id may hold characters that a file's name cannot."""
    return f"keys/player-{player_number}-match-{match.match}.csv"


def _column_of(answer: object) -> str:
    return "text" if isinstance(answer, str) else "score"


def _recordings(connection: sa.Connection, match: PlayedMatch) -> list[Json]:
    query = sa.select(trials.c.recording).filter_by(profile_id=match.profile_id)
    query = query.where(trials.c.seq.in_(match.seqs)).order_by(trials.c.seq)
    return [*map(unpacked, connection.scalars(query))]


def _options(
    connection: sa.Connection, design: Design, match: PlayedMatch, recordings: list[Json]
) -> Iterator[Json]:
    """Yield a row for each move of each decision, played or not."""
    if design.kind == "story":
        decisions = _turns(connection, match, recordings)
    elif design.kind == "own":
        decisions = _scored_moves(connection, match)
    else:
        decisions = [it for recording in recordings for it in recording["decisions"]]
    about = {"player": match.player, "arm": match.arm, "match": match.match}
    for number, decision in enumerate(decisions, 1):
        shared = about | {"decision": number} | {it: decision.get(it) for it in ("turn", "lead")}
        lists = [it for it in ("trade", "quality", "added") if it in decision]
        for at, move in enumerate(decision["moves"]):
            own = {name: decision[name][at] for name in lists}
            yield shared | own | {"move": move, "chosen": at == decision["chosen"]}


def _turns(connection: sa.Connection, match: PlayedMatch, recordings: list[Json]) -> list[Json]:
    query = sa.select(events.c.content).filter_by(profile_id=match.profile_id)
    query = query.where(events.c.seq.in_(match.seqs)).order_by(events.c.seq)
    turns = []
    for content, recording in zip(connection.scalars(query), recordings, strict=False):
        event = from_json(content)
        kinds = [*event["offered"], None]  # None is to move or to wait
        added = [kind in recording["added"] for kind in kinds]
        turns.append({"moves": kinds, "added": added, "chosen": kinds.index(event.get("chosen"))})
    return turns


def _scored_moves(connection: sa.Connection, match: PlayedMatch) -> list[Json]:
    """Go back through the record, from the match's end to its first move."""
    if match.level is not None:
        return []
    query = sa.select(events).filter_by(profile_id=match.profile_id)
    query = query.where(events.c.type.in_(["move", "finish", "resign", "leave"]))
    earlier = query.where(events.c.seq < match.seqs[0]).order_by(events.c.seq.desc())
    decisions = []
    with connection.execute(earlier) as rows:
        for row in rows:
            if row.type != "move":
                break
            event, answer = from_json(row.content), from_json(row.answer)
            moves, scores = [*event["scores"]], [*event["scores"].values()]
            lead = event.get("lead", sum(scores) / len(scores))
            decisions.append(
                {"moves": moves, "chosen": moves.index(answer["move"]), "lead": lead}
                | {"trade": [score - lead for score in scores]}
            )
            if answer.get("left_match"):
                break
    return decisions[::-1]


def _columns(names: Sequence[str], rows: Sequence[Json]) -> _Columns:
    return {name: [_cell(row.get(name)) for row in rows] for name in names}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return round(value, 4) if isinstance(value, float) else value
