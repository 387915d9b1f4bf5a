"""A player as JSON, by the names of items and tags, so that it can be opened on another content."""

import dataclasses
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from playsense.compiled import Floats, Records
from playsense.content.catalogue import Catalogue
from playsense.content.content import Content
from playsense.content.knobs import Knobs
from playsense.content.model import recent
from playsense.content.model import tables as flat
from playsense.content.model.levels import carry
from playsense.content.model.player import Player
from playsense.content.model.recent import Log
from playsense.content.model.reopening import Saved
from playsense.content.model.tables import LARGEST
from playsense.errors import InputError, check_days
from playsense.saving import Json
from playsense.skill.ability_saving import components_from_json
from playsense.skill.rating import check_result

_COUNTS = ("attempts", "picks", "offers", "favourite_since", "just_picked")


def player_to_json(player: Player, attempts: Log, picks: Log, content: Content) -> Json:
    catalogue, state = content.catalogue, player.state
    record, parts = state.player[0], state.parts
    used = np.flatnonzero(parts["tries"] + parts["offers"] > 0)
    rows = dict(zip(used.tolist(), map(list, parts[flat.SAVED_FIELDS][used].tolist()), strict=True))
    first = catalogue.first_item_feature
    return {
        "fingerprint": content.fingerprint,
        "key": int(record["key"]),
        "bias": float(record["bias"]),
        "surprise": float(record["surprise"]),
        "counts": {count: int(record[count]) for count in _COUNTS},
        "favourite": catalogue.tags[record["favourite"] - 1] if record["favourite"] > 0 else None,
        "ability": list(map(list, state.components.tolist())),
        "factors": list(map(list, state.factors[["mean", "variance"]].tolist())),
        "overall": rows.get(0),
        "tags": [[catalogue.tags[at - 1], row] for at, row in rows.items() if 0 < at < first],
        "items": [[catalogue.ids[at - first], row] for at, row in rows.items() if at >= first],
        "knobs": [[knob, *ends] for knob, ends in content.knobs.items()],
        "recent_attempts": [
            [things[0] if things else None, values[0]]
            for values, things in _events(attempts, catalogue)
        ],
        "recent_picks": [
            [things, list(map(int, places))] for places, things in _events(picks, catalogue)
        ],
    }


def _events(log: Log, catalogue: Catalogue) -> Iterator[tuple[Any, list[Any]]]:
    """Yield each event's values, and its things as ids or as fractions."""
    log = log._replace(numbers=log.numbers[: log.used[1]].tolist())  # a list is quicker to read
    (at, end), ids, width = recent.extent(log), catalogue.ids, len(catalogue.tags)
    while at < end:
        values, run, at = recent.event_at(log, at)
        if ids:
            yield values, [ids[int(index)] for index in run]
        else:
            yield values, [run[first : first + width] for first in range(0, len(run), width)]


def check_kind(saved: Json, content: Content) -> None:
    if bool(saved["knobs"]) != bool(content.catalogue.knobs):
        raise InputError("a player cannot move between items and knobs.")


def saved_from_json(saved: Json, content: Content) -> Saved:
    """Check a save, and number it by a content that has all of its items."""
    catalogue, player = content.catalogue, np.zeros(1, flat.PLAYER)
    _require(0 <= saved["key"] < 2**53, "key")
    player["key"] = saved["key"]
    player["bias"], player["surprise"] = _numbers([saved["bias"], saved["surprise"]], (2,), "bias")
    for count in _COUNTS:
        _require(0 <= saved["counts"][count] < LARGEST, "counts")
        player[count] = saved["counts"][count]
    player["favourite"] = catalogue.tag_features.get(saved["favourite"], flat.NOTHING)
    components = map(dataclasses.astuple, components_from_json(saved["ability"]))
    features = dict(_saved_features(saved, catalogue))
    return Saved(
        saved["fingerprint"] == content.fingerprint,
        player,
        np.array(list(components), flat.COMPONENT),
        _matrix(saved["factors"], 2, "factors"),
        np.array(list(features), np.int64),
        _parts(list(features.values())),
        *_logs(saved, catalogue),
    )


def _saved_features(saved: Json, catalogue: Catalogue) -> Iterator[tuple[int, Any]]:
    if saved["overall"] is not None:
        yield 0, saved["overall"]
    for tag, row in saved["tags"]:
        if tag in catalogue.tag_features:
            yield catalogue.tag_features[tag], row
    for item, row in saved["items"]:
        yield catalogue.first_item_feature + catalogue.index_of(item), row


def _parts(rows: list[Any]) -> Records:
    parts, columns = np.zeros(len(rows), flat.PART), _matrix(rows, len(flat.SAVED_FIELDS), "parts")
    for name, column in zip(flat.SAVED_FIELDS, columns.T, strict=True):
        parts[name] = column
    return parts


def _logs(saved: Json, catalogue: Catalogue) -> tuple[Log, Log]:
    attempts = [
        ([check_days(value)], []) if name is None else ([check_result(value)], [name])
        for name, value in saved["recent_attempts"]
    ]
    picks = [(places, names) for names, places in saved["recent_picks"]]
    for places, names in picks:
        _require(isinstance(names, list) and 0 < len(names) <= catalogue.most_offered, "events")
        _require(bool(catalogue.knobs) or len(set(names)) == len(names), "events")
        _require(places == sorted(set(places).intersection(range(len(names)))), "events")
    return (
        recent.log_of(recent.KEPT_ATTEMPTS, _numbered(attempts, saved, catalogue)),
        recent.log_of(recent.KEPT_PICKS, _numbered(picks, saved, catalogue)),
    )


def _numbered(events: list[Any], saved: Json, catalogue: Catalogue) -> list[Any]:
    """Turn each event's things into a run of numbers."""
    if not (knobs := catalogue.knobs):
        return [(values, [*map(catalogue.index_of, names)]) for values, names in events]
    old, width = Knobs({name: ends for name, *ends in saved["knobs"]}), len(knobs.ends)
    places = {name: place for place, name in enumerate(old.ends)}
    sources = np.array([places.get(name, flat.NOTHING) for name in knobs.ends], np.int64)
    levels = _matrix([level for _, things in events for level in things], len(old.ends), "levels")
    fractions = np.zeros(len(levels) * width)
    carry(levels.ravel(), old.records, knobs.records, sources, fractions)
    run = iter(fractions.tolist())
    return [(values, [*islice(run, width * len(things))]) for values, things in events]


def _matrix(rows: list[Any], width: int, name: str) -> Floats:
    return _numbers(np.zeros((0, width)) if rows == [] else rows, (len(rows), width), name)


def _numbers(rows: Any, shape: tuple[int, ...], name: str) -> Floats:
    numbers = np.array(rows, np.float64)
    _require(numbers.shape == shape and bool((np.abs(numbers) < LARGEST).all()), name)
    return numbers


def _require(sound: bool, name: str) -> None:
    if not sound:
        raise InputError(f"there is damage to its {name}.")
