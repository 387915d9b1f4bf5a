"""A content's items and tags, or its knobs: checked, numbered and written, as in `Catalogue`.

A *row* is an item as a save has it: a list of its id, its tags, and its difficulty or null.
"""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Ints, Record, Records
from playsense.content.catalogue import LONGEST_NAME, MOST_ITEMS, MOST_TAGS
from playsense.content.model.layout import END_OF_NAME, NO_GUESS, Outline
from playsense.content.model.levels import MOST_KNOBS
from playsense.content.model.tables import KNOB, LARGEST
from playsense.portable.core.names import (
    UNKNOWN,
    Names,
    distinct,
    name_count,
    name_of,
    number_of,
)
from playsense.portable.core.reading import field, flag_field, given, item, length, number
from playsense.portable.core.refusals import Value, require, text_of
from playsense.portable.core.writing import (
    close,
    entry,
    flag_entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_null,
    put_number,
    taken,
)
from playsense.portable.encoding import LIST, NUMBER, TEXT, Constant

EMPTY = Constant([])


class Catalogue(NamedTuple):
    ids: Names
    tags: Names
    """The knobs, if it has those."""
    outline: Outline


def read_catalogue(rows: Value, knobs: Value) -> Catalogue:
    """Of two rows for one item, the first gives its place and the last its tags."""
    ids = _read_ids(rows)
    count, records = name_count(ids), np.zeros(length(knobs, "The knobs"), KNOB)
    sound = (count > 0) != (len(records) > 0)
    require(sound, "Content needs either at least one item, or knobs, and not both.")
    latest, guesses = np.zeros(count, np.int64), np.zeros(count)
    for index in range(count):
        guesses[index] = NO_GUESS
    for place in range(int(rows.number)):
        row = item(rows, place)
        index = number_of(ids, item(row, 0))
        latest[index] = place
        if given(item(row, 2)):
            guesses[index] = read_guess(item(row, 0), item(row, 2))
    open_list()
    for index in range(count):
        _put_checked_tags(item(rows, latest[index]))
    for place in range(len(records)):
        knob = item(knobs, place)
        name, easy, hard = field(knob, "name"), field(knob, "easy"), field(knob, "hard")
        read_knob(records, place, name, easy, hard)
        records[place].whole = flag_field(knob, "whole")
        sound = are_whole(easy, hard) or not records[place].whole
        require(sound, "The knob {!r} must have whole ends.", name)
        put(name)
    close()
    listed = taken()
    tags = distinct(listed)
    require(name_count(tags) >= len(records), "A knob is there twice.")
    features, bounds = np.zeros(int(listed.number), np.int64), np.zeros(count + 1, np.int64)
    for index in range(count):
        row = item(rows, latest[index])
        bounds[index + 1] = _add_features(features, bounds[index], row, tags)
    retired, features = np.zeros(count, np.bool_), features[: bounds[count]]
    outline = Outline(name_count(tags), features, bounds, guesses, retired, records)
    return Catalogue(ids, tags, outline)


def _read_ids(rows: Value) -> Names:
    open_list()
    for place in range(length(rows, "The items")):
        require(length(item(rows, place), "An item") == 3, "An item is damaged.")
        _put_name(item(item(rows, place), 0), "An item's id")
    close()
    ids = distinct(taken())
    require(name_count(ids) <= MOST_ITEMS, "Content holds up to 200,000 items.")
    return ids


def _put_checked_tags(row: Value) -> None:
    tags = item(row, 1)
    require(tags.kind == LIST, "Give the tags of {!r} as a list: {!r}.", item(row, 0), tags)
    for place in range(int(tags.number)):
        _put_name(item(tags, place), "A tag")


def _put_name(name: Value, what: Value) -> None:
    text, letters = text_of(name), 0
    for place in range(len(text)):
        letters += text[place] & 0xC0 != 0x80
    sound = 0 < letters <= LONGEST_NAME
    require(sound, "{} is a text of 1 to 500 characters, not {!r}.", what, name)
    put(name)


def _add_features(features: Ints, start: int, row: Value, tags: Names) -> int:
    """Number an item's tags, each once, and return where they end."""
    own, end = item(row, 1), start
    for place in range(int(own.number)):
        features[end], earlier = 1 + number_of(tags, item(own, place)), start
        while features[earlier] != features[end]:
            earlier += 1
        end += earlier == end
        require(end - start <= MOST_TAGS, "{!r} has more than 64 tags.", item(row, 0))
    return end


def read_guess(name: Value, guess: Value) -> float:
    sound = guess.kind == NUMBER and abs(guess.number) <= LARGEST
    require(sound, "The difficulty of {!r} must be a number, not {!r}.", name, guess)
    return float(guess.number)


def read_knob(knobs: Records, place: int, name: Value, easy: Value, hard: Value) -> None:
    require(len(knobs) <= MOST_KNOBS, "Give 1 to 32 knobs.")
    knobs[place].easy = number(easy, "A knob's end", -LARGEST, LARGEST)
    knobs[place].hard = number(hard, "A knob's end", -LARGEST, LARGEST)
    sound = name.kind == TEXT and easy.number != hard.number
    require(sound, "A knob is a name and two different ends, easy and hard, unlike {!r}.", name)


def are_whole(easy: Value, hard: Value) -> bool:
    return bool(easy.number == np.floor(easy.number) and hard.number == np.floor(hard.number))


def index_of(ids: Names, name: Value) -> int:
    index = number_of(ids, name)
    require(index != UNKNOWN, "The content has no item {!r}.", name)
    return index


def extended(old: Catalogue, rows: Value, retired: bool) -> Catalogue:
    """Add items, or give some new tags. `retired` says whether those are."""
    require(name_count(old.ids) > 0, "This content has knobs, and so no items.")
    open_list()
    for index in range(name_count(old.ids)):
        put_row(old, index)
    for place in range(int(rows.number)):
        put(item(rows, place))
    close()
    new = read_catalogue(taken(), EMPTY)
    for index in range(name_count(old.ids)):
        new.outline.retired[index] = old.outline.retired[index]
    for place in range(int(rows.number)):
        new.outline.retired[index_of(new.ids, item(item(rows, place), 0))] = retired
    return new


def retire(catalogue: Catalogue, ids: Value) -> None:
    for place in range(length(ids, "The items to retire")):
        catalogue.outline.retired[index_of(catalogue.ids, item(ids, place))] = True


def encoded_names(catalogue: Catalogue) -> Record:
    """Return the names as the fingerprint takes them."""
    encoded, end = np.zeros(catalogue.tags.listed.size + catalogue.ids.listed.size, np.uint8), 0
    for listed in (catalogue.tags.listed, catalogue.ids.listed):
        for place in range(int(listed.number)):
            for byte in text_of(item(listed, place)):
                encoded[end], end = byte, end + 1
            encoded[end], end = END_OF_NAME, end + 1
    return encoded[:end]


def put_new_row(name: Value, tags: Value) -> None:
    open_list()
    put(name)
    put(tags)
    put_null()
    close()


def put_row(catalogue: Catalogue, index: int) -> None:
    open_list()
    put(name_of(catalogue.ids, index))
    put_tags(catalogue, index)
    if catalogue.outline.guesses[index] == NO_GUESS:
        put_null()
    else:
        put_number(catalogue.outline.guesses[index])
    close()


def put_tags(catalogue: Catalogue, index: int) -> None:
    open_list()
    for place in range(catalogue.outline.bounds[index], catalogue.outline.bounds[index + 1]):
        put(name_of(catalogue.tags, catalogue.outline.item_tags[place] - 1))
    close()


def put_knob(name: Value, easy: float, hard: float, whole: bool) -> None:
    open_map()
    entry("name", name)
    number_entry("easy", easy)
    number_entry("hard", hard)
    flag_entry("whole", whole)
    close()
