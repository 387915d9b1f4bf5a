"""A player as JSON, by the names of items and tags, so that it can be opened on another content."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np

from playsense.compiled import Floats, Records
from playsense.content import tables as flat
from playsense.content.catalogue import Catalogue
from playsense.content.content import Content
from playsense.content.picks import checked_offer
from playsense.content.player import Player
from playsense.errors import InputError, check_days
from playsense.saving import Json
from playsense.skill.ability_saving import components_from_json
from playsense.skill.rating import check_result

_COUNTS = ("attempts", "picks", "offers", "favourite_since", "just_picked")
_LARGEST = 1e15


def player_to_json(player: Player, content: Content) -> Json:
    catalogue, state = content.catalogue, player.state
    record, parts = state.player[0], state.parts
    used = np.flatnonzero(parts["tries"] + parts["offers"] > 0)
    rows = dict(zip(used.tolist(), map(list, parts[flat.SAVED_FIELDS][used].tolist()), strict=True))
    first = catalogue.first_item_feature

    def name(thing: Any) -> Any:
        return thing if thing is None or catalogue.knobs else catalogue.ids[thing]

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
        "tags": {catalogue.tags[at - 1]: row for at, row in rows.items() if 0 < at < first},
        "items": {catalogue.ids[at - first]: row for at, row in rows.items() if at >= first},
        "knobs": [[knob, *ends] for knob, ends in content.knobs.items()],
        "recent_attempts": [[_copied(name(thing)), value] for thing, value in player.attempts],
        "recent_picks": [
            [[_copied(name(thing)) for thing in offer], list(places)]
            for offer, places in player.picks
        ],
    }


def _copied(thing: Any) -> Any:
    return list(thing) if isinstance(thing, list) else thing


def player_from_json(saved: Json, content: Content) -> Player:
    """Open a player on a content that has all of their items.

    On another content than the one it was saved with, the recent events are learnt again.
    """
    key = int(saved["key"])
    _require(0 <= key < 2**53, "key")
    player, same = Player(content, key), saved["fingerprint"] == content.fingerprint
    attempts, picks = _recent_events(saved, content.catalogue)
    if same:
        player.attempts.extend(attempts)
        player.picks.extend(picks)
        _restore_shared(player, saved)
    else:
        for thing, value in attempts:
            player.away(value) if thing is None else player.record(thing, value, value)
        for offer, places in picks:
            player.observe(offer, places)
    _restore_parts(player.state.parts, saved, content.catalogue, same)
    record = player.state.player[0]
    record["bias"], record["surprise"] = _numbers([saved["bias"], saved["surprise"]], (2,), "bias")
    for count in _COUNTS:
        _require(0 <= saved["counts"][count] < _LARGEST, "counts")
        record[count] = saved["counts"][count]
    record["favourite"] = content.catalogue.tag_features.get(saved["favourite"], flat.NOTHING)
    return player


def _restore_shared(player: Player, saved: Json) -> None:
    """Restore what has a meaning only on the very same content."""
    state, components = player.state, components_from_json(saved["ability"])
    _require(len(components) == len(state.components), "ability")
    state.components[:] = list(map(dataclasses.astuple, components))
    factors = _numbers(saved["factors"] or np.zeros((0, 2)), (len(state.factors), 2), "factors")
    _require(bool((factors[:, 1] >= 0).all()), "factors")
    state.factors["mean"], state.factors["variance"] = factors.T
    player.refresh()


def _restore_parts(parts: Records, saved: Json, catalogue: Catalogue, same: bool) -> None:
    features = dict(_saved_features(saved, catalogue))
    if not features:
        return
    at = np.array(list(features))
    rows = _numbers(list(features.values()), (len(at), len(flat.SAVED_FIELDS)), "parts")
    old = dict(zip(flat.SAVED_FIELDS, rows.T, strict=True))
    signed = ("ability", "form", "liking")
    _require(all(old[name].min() >= 0 for name in old if name not in signed), "parts")
    _require(old["exposed"].max() <= saved["counts"]["offers"], "parts")
    for fields, count in ((flat.ABILITY_FIELDS, "tries"), (flat.LIKING_FIELDS, "offers")):
        # A belief stands if most of its events are too old to have been learnt again.
        stands = same | ((old[count] > 2 * parts[count][at]) & (at > 0))
        for name in fields.split():
            parts[name][at[stands]] = old[name][stands]
    parts["last_attempt"][at] = old["last_attempt"]
    for name in ("tries", "wins", "offers", "done"):
        parts[name][at] = np.maximum(parts[name][at], old[name])
    parts["exposure"], parts["exposed"] = 0.0, 0.0
    parts["exposure"][at], parts["exposed"][at] = old["exposure"], old["exposed"]


def _saved_features(saved: Json, catalogue: Catalogue) -> Iterator[tuple[int, Any]]:
    if saved["overall"] is not None:
        yield 0, saved["overall"]
    for tag, row in saved["tags"].items():
        if tag in catalogue.tag_features:
            yield catalogue.tag_features[tag], row
    for item, row in saved["items"].items():
        yield catalogue.first_item_feature + catalogue.index_of(item), row


def _recent_events(saved: Json, catalogue: Catalogue) -> tuple[list[Any], list[Any]]:
    if bool(saved["knobs"]) != bool(catalogue.knobs):
        raise InputError("a player cannot move between items and knobs.")

    def things(names: list[Any]) -> list[Any]:
        if catalogue.knobs:
            return [catalogue.knobs.carried(level, saved["knobs"]) for level in names]
        return checked_offer(catalogue, names)

    attempts = [
        (None, check_days(value)) if name is None else (things([name])[0], check_result(value))
        for name, value in saved["recent_attempts"]
    ]
    picks = [(things(names), list(map(int, places))) for names, places in saved["recent_picks"]]
    for offer, places in picks:
        _require(0 < len(offer) <= catalogue.most_offered, "picks")
        _require(all(0 <= place < len(offer) for place in places), "picks")
    return attempts, picks


def _numbers(rows: Any, shape: tuple[int, ...], name: str) -> Floats:
    numbers = np.array(rows, np.float64)
    _require(numbers.shape == shape and bool((np.abs(numbers) < _LARGEST).all()), name)
    return numbers


def _require(sound: bool, name: str) -> None:
    if not sound:
        raise InputError(f"there is damage to its {name}.")
