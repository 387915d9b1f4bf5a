"""A director, new or from the JSON of content/player_saving.py, with the same checks."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Records
from playsense.content import director as python
from playsense.content.model import player as playing
from playsense.content.model import recent
from playsense.content.model import tables as flat
from playsense.content.model.levels import MOST_SETTINGS, carry
from playsense.content.model.player import MOST_BEATS, Player
from playsense.content.model.recent import KEPT_ATTEMPTS, KEPT_PICKS, Log
from playsense.content.model.reopening import Saved, reopen
from playsense.content.model.tables import LARGEST, NOTHING
from playsense.portable.classes import content as contents
from playsense.portable.classes.director_things import width_of
from playsense.portable.core.abilities import put_ability, read_ability
from playsense.portable.core.catalogues import (
    EMPTY,
    Catalogue,
    extended,
    index_of,
    put_new_row,
    put_row,
    read_knob,
)
from playsense.portable.core.contents import (
    Content,
    Description,
    new_content,
    put_content,
    saved_catalogue,
)
from playsense.portable.core.names import UNKNOWN, name_count, name_of, number_of
from playsense.portable.core.reading import (
    field,
    flag_field,
    given,
    item,
    length,
    number_field,
    numbers,
    optional_field,
    read_days,
    read_numbers,
    read_result,
    read_target,
    shared,
    whole,
    whole_field,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import check_stamp, open_save
from playsense.portable.core.writing import (
    close,
    flag_entry,
    number_entry,
    numbers_entry,
    open_list,
    open_map,
    put,
    put_null,
    put_number,
    put_numbers,
    taken,
)
from playsense.portable.encoding import NUMBER
from playsense.portable.numba_internals import floats_of, state_at
from playsense.saving import latest_version

_VERSION = latest_version(python.Director.MIGRATIONS)
_SAVED_NUMBERS = len(flat.SAVED_FIELDS)


class Settings(NamedTuple):
    target: float
    rhythm: Floats
    targets: Floats
    """The target on each turn of the cycle."""
    repeat: bool


class Logs(NamedTuple):
    attempts: Log
    picks: Log


class Director(NamedTuple):
    description: Description
    player: Player
    settings: Settings
    logs: Logs


class _OldKnobs(NamedTuple):
    """The knobs that a player was saved with."""

    knobs: Records
    sources: Ints
    """The place among them of each of the content's knobs, or NOTHING."""
    level: Floats
    """Scratch space for a level of the old knobs."""


def new_settings(target: float, rhythm: Floats, repeat: bool) -> Settings:
    return Settings(target, rhythm, playing.rhythm_targets(target, rhythm), repeat)


def read_rhythm(rhythm: Value) -> Floats:
    beats = numbers(rhythm if given(rhythm) else EMPTY, "The rhythm", LARGEST)
    require(len(beats) <= MOST_BEATS, "A rhythm is a list of up to 1000 numbers.")
    return beats


def shared_content(content: Value) -> Content:
    return state_at(shared(content, "Content", True), contents.from_json)  # type: ignore[no-any-return]


def new_player(content: Content, key: int) -> Player:
    knobs = content.description.catalogue.outline.knobs
    return playing.new_player(content.tables, content.components, knobs, key)


def new_logs() -> Logs:
    return Logs(recent.new_log(KEPT_ATTEMPTS, 0), recent.new_log(KEPT_PICKS, 0))


def put_director(director: Director, with_content: bool) -> None:
    catalogue, state = director.description.catalogue, director.player.state
    player, knobs = state.player[0], catalogue.outline.knobs
    open_save("playsense.director", _VERSION)
    number_entry("target", director.settings.target)
    numbers_entry("rhythm", director.settings.rhythm)
    flag_entry("repeat", director.settings.repeat)
    number_entry("fingerprint", director.description.fingerprint)
    number_entry("key", player.key)
    number_entry("bias", player.bias)
    number_entry("surprise", player.surprise)
    put("counts")
    open_map()
    number_entry("attempts", player.attempts)
    number_entry("picks", player.picks)
    number_entry("offers", player.offers)
    number_entry("favourite_since", player.favourite_since)
    number_entry("just_picked", player.just_picked)
    close()
    put("favourite")
    if player.favourite == NOTHING:
        put_null()
    else:
        put(name_of(catalogue.tags, player.favourite - 1))
    put("ability")
    put_ability(state.components)
    put("factors")
    open_list()
    for factor in range(len(state.factors)):
        put_numbers(floats_of(state.factors[factor:])[:2])
    close()
    put("overall")
    if _is_used(state.parts):
        put_numbers(_row(state.parts))
    else:
        put_null()
    _parts_entry("tags", catalogue.tags.listed, state.parts[1:])
    _parts_entry("items", catalogue.ids.listed, state.parts[1 + name_count(catalogue.tags) :])
    put("knobs")
    open_list()
    for place in range(len(knobs)):
        open_list()
        put(name_of(catalogue.tags, place))
        put_number(knobs[place].easy)
        put_number(knobs[place].hard)
        close()
    close()
    _log_entry("recent_attempts", catalogue, director.logs.attempts, False)
    _log_entry("recent_picks", catalogue, director.logs.picks, True)
    put("content")
    if with_content:
        put_content(director.description)
    else:
        put_null()
    close()


def _is_used(parts: Records) -> bool:
    return bool(parts[0].tries + parts[0].offers > 0)


def _row(parts: Records) -> Floats:
    """View what is saved of the first of these parts."""
    return floats_of(parts)[:_SAVED_NUMBERS]  # type: ignore[no-any-return]


def _parts_entry(name: Value, names: Value, parts: Records) -> None:
    put(name)
    open_list()
    for place in range(int(names.number)):
        if _is_used(parts[place:]):
            open_list()
            numbers_entry(item(names, place), _row(parts[place:]))
            close()
    close()


def _log_entry(name: Value, catalogue: Catalogue, log: Log, picks: bool) -> None:
    (at, end), width = recent.extent(log), width_of(catalogue)
    put(name)
    open_list()
    while at < end:
        values, things, at = recent.event_at(log, at)
        open_list()
        if picks:
            open_list()
        for first in range(0, len(things), width):
            if len(catalogue.outline.knobs):
                put_numbers(things[first : first + width])
            else:
                put(name_of(catalogue.ids, int(things[first])))
        if len(things) == 0:
            put_null()
        if picks:
            close()
            put_numbers(values)
        else:
            put_number(values[0])
        close()
    close()


def from_json(state: Value, content: Value) -> Director:
    """Open a save on the content that is given, or else on the one that it holds."""
    base = _content_for(state, content)
    _check_stamp(state)  # a content's own stamp has changed the start of the message
    target, rhythm = read_target(field(state, "target"), -1.0), field(state, "rhythm")
    settings = new_settings(target, read_rhythm(rhythm), flag_field(state, "repeat"))
    catalogue, player = base.description.catalogue, new_player(base, 0)
    fingerprint, rows = field(state, "fingerprint"), field(state, "ability")
    same = fingerprint.kind == NUMBER and fingerprint.number == base.description.fingerprint
    components = np.zeros(length(rows, "ability"), flat.COMPONENT)
    read_ability(rows, components)
    record, factors = _read_record(state, catalogue), _read_factors(field(state, "factors"))
    features, parts = _read_parts(state, catalogue)
    attempts, picks = logs = _read_logs(state, catalogue)
    reopen(player, Saved(same, record, components, factors, features, parts, attempts, picks))
    return Director(base.description, player, settings, logs)


def _check_stamp(state: Value) -> None:
    check_stamp(state, "playsense.director", _VERSION)


def _content_for(state: Value, content: Value) -> Content:
    """An item that the player has met, and that the content lacks, is kept as a retired one."""
    if given(content):
        base = shared_content(content)
    _check_stamp(state)
    own, met = optional_field(state, "content"), field(state, "items")
    if not given(content):
        require(given(own), "it was saved without its content, so pass one.")
        base = contents.from_json(own)
        _check_stamp(state)
    catalogue, gone = base.description.catalogue, False
    alike = (length(field(state, "knobs"), "knobs") > 0) == (len(catalogue.outline.knobs) > 0)
    require(alike, "a player cannot move between items and knobs.")
    for place in range(length(met, "items")):
        gone |= number_of(catalogue.ids, item(item(met, place), 0)) == UNKNOWN
    if not gone:
        return base
    old = saved_catalogue(own) if given(own) else catalogue
    open_list()
    for place in range(int(met.number)):
        name = item(item(met, place), 0)
        if number_of(catalogue.ids, name) != UNKNOWN:
            continue
        if number_of(old.ids, name) == UNKNOWN:
            put_new_row(name, EMPTY)
        else:
            put_row(old, number_of(old.ids, name))
    close()
    return new_content(extended(catalogue, taken(), True), base.description.weights)


def _read_record(state: Value, catalogue: Catalogue) -> Records:
    records, counts = np.zeros(1, flat.PLAYER), field(state, "counts")
    player, favourite = records[0], number_of(catalogue.tags, field(state, "favourite"))
    player.key = whole_field(state, "key")
    player.bias = number_field(state, "bias", -LARGEST, LARGEST)
    player.surprise = number_field(state, "surprise", -LARGEST, LARGEST)
    player.attempts = whole_field(counts, "attempts", 0.0, LARGEST)
    player.picks = whole_field(counts, "picks", 0.0, LARGEST)
    player.offers = whole_field(counts, "offers", 0.0, LARGEST)
    player.favourite_since = whole_field(counts, "favourite_since", 0.0, LARGEST)
    player.just_picked = whole_field(counts, "just_picked", 0.0, LARGEST)
    player.favourite = NOTHING if favourite == UNKNOWN else 1 + favourite
    return records


def _read_factors(rows: Value) -> Floats:
    factors = np.zeros((length(rows, "factors"), 2))
    for row in range(len(factors)):
        read_numbers(item(rows, row), "factors", factors[row], LARGEST)
    return factors


def _read_parts(state: Value, catalogue: Catalogue) -> tuple[Ints, Records]:
    """A tag that the content lacks is dropped."""
    tags, items, count = field(state, "tags"), field(state, "items"), 0
    tag_count = length(tags, "tags")
    features = np.zeros(1 + tag_count + length(items, "items"), np.int64)
    parts = np.zeros(len(features), flat.PART)
    if given(field(state, "overall")):
        read_numbers(field(state, "overall"), "overall", _row(parts), LARGEST)
        count = 1
    for place in range(len(features) - 1):
        if place < tag_count:
            pair = item(tags, place)
            feature = 1 + number_of(catalogue.tags, item(pair, 0))
        else:
            pair = item(items, place - tag_count)
            feature = 1 + name_count(catalogue.tags) + index_of(catalogue.ids, item(pair, 0))
        if feature != 1 + UNKNOWN:
            read_numbers(item(pair, 1), item(pair, 0), _row(parts[count:]), LARGEST)
            features[count], count = feature, count + 1
    return features[:count], parts


def _read_logs(state: Value, catalogue: Catalogue) -> Logs:
    (attempts, picks), width = new_logs(), width_of(catalogue)
    knobs = _old_knobs(field(state, "knobs"), catalogue)
    most = MOST_SETTINGS if len(knobs.sources) else name_count(catalogue.ids)
    values, things, last_offered = np.zeros(most), np.zeros(most * width), np.zeros(most, np.int64)
    events = field(state, "recent_attempts")
    for place in range(length(events, "recent_attempts")):
        thing, value = item(item(events, place), 0), item(item(events, place), 1)
        values[0] = read_result(value) if given(thing) else read_days(value)
        if given(thing):
            _read_thing(thing, catalogue, knobs, things[:width])
        attempts = recent.added(attempts, values[:1], things[: width * given(thing)])
    events = field(state, "recent_picks")
    for place in range(length(events, "recent_picks")):
        offer, places = item(item(events, place), 0), item(item(events, place), 1)
        count, least = length(offer, "An offer"), 0.0
        _require_events(0 < count <= most and length(places, "A pick") <= count)
        for at in range(count):
            _read_thing(item(offer, at), catalogue, knobs, things[at * width : (at + 1) * width])
            index = at if len(knobs.sources) else int(things[at])
            _require_events(last_offered[index] <= place)
            last_offered[index] = place + 1
        for at in range(int(places.number)):
            values[at] = whole(item(places, at), "A pick's place", least, count - 1.0)
            least = values[at] + 1.0
        picks = recent.added(picks, values[: int(places.number)], things[: count * width])
    return Logs(attempts, picks)


def _require_events(sound: bool) -> None:
    require(sound, "there is damage to its events.")


def _old_knobs(saved: Value, catalogue: Catalogue) -> _OldKnobs:
    old = np.zeros(length(saved, "knobs"), flat.KNOB)
    sources = np.zeros(len(catalogue.outline.knobs), np.int64)
    for place in range(len(sources)):
        sources[place] = NOTHING
    for place in range(len(old)):
        knob = item(saved, place)
        read_knob(old, place, item(knob, 0), item(knob, 1), item(knob, 2))
        if number_of(catalogue.tags, item(knob, 0)) != UNKNOWN:
            sources[number_of(catalogue.tags, item(knob, 0))] = place
    return _OldKnobs(old, sources, np.zeros(len(old)))


def _read_thing(saved: Value, catalogue: Catalogue, old: _OldKnobs, thing: Floats) -> None:
    if len(old.sources):
        read_numbers(saved, "A level", old.level, LARGEST)
        carry(old.level, old.knobs, catalogue.outline.knobs, old.sources, thing)
    else:
        thing[0] = index_of(catalogue.ids, saved)
