"""Turns a Director's items or levels into the *things* of content/model/player.py, and back."""

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.content.model.levels import MOST_SETTINGS, fraction_of, value_at
from playsense.portable.core.catalogues import Catalogue, index_of
from playsense.portable.core.names import name_of, names_of, number_of
from playsense.portable.core.reading import given, item, length, number, optional_field
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.writing import close, number_entry, open_map
from playsense.portable.encoding import LIST, MAP


def width_of(catalogue: Catalogue) -> int:
    """Count the numbers of one thing."""
    return max(len(catalogue.outline.knobs), 1)


def read_thing(catalogue: Catalogue, value: Value) -> Floats:
    thing = np.zeros(width_of(catalogue))
    _fill(catalogue, value, thing)
    return thing


def _fill(catalogue: Catalogue, value: Value, thing: Floats) -> None:
    knobs = catalogue.outline.knobs
    if len(knobs) == 0:
        thing[0] = index_of(catalogue.ids, value)
        return
    sound = value.kind == MAP and value.number == len(knobs)
    require(sound, "A level gives a value for each knob, and for nothing else.")
    for place in range(len(knobs)):
        name, easy, hard = name_of(catalogue.tags, place), knobs[place].easy, knobs[place].hard
        setting = number(optional_field(value, name), name, min(easy, hard), max(easy, hard))
        thing[place] = fraction_of(setting, easy, hard)


def read_things(catalogue: Catalogue, listed: Value, what: Value) -> Floats:
    """An item that is there twice counts once."""
    count, width, knobs = length(listed, what), width_of(catalogue), catalogue.outline.knobs
    require(count <= MOST_SETTINGS or len(knobs) == 0, "{} holds up to 64 levels.", what)
    things = np.zeros(count * width)
    for place in range(count):
        _fill(catalogue, item(listed, place), things[place * width :])
    if len(knobs):
        return things
    ids, kept = names_of(listed), 0
    for place in range(count):
        things[kept] = things[place]
        kept += number_of(ids, item(listed, place)) == place
    return things[:kept]


def read_places(catalogue: Catalogue, offer: Floats, chosen: Value) -> Floats:
    """Return the places in the offer of what was taken, in rising order."""
    thing, several = np.zeros(width_of(catalogue)), chosen.kind == LIST
    places, count = np.zeros(len(offer) // len(thing)), 0
    for turn in range(int(chosen.number) if several else int(given(chosen))):
        taken, place = item(chosen, turn) if several else chosen, 0
        _fill(catalogue, taken, thing)
        while place < len(places) and _compare(thing, offer[place * len(thing) :]) != 0:
            place += 1
        require(place < len(places), "{!r} was chosen, but it was not on offer.", taken)
        places[place] = 1.0
    for place in range(len(places)):
        if places[place]:
            places[count], count = place, count + 1
    return places[:count]


def put_level(catalogue: Catalogue, fractions: Floats) -> None:
    open_map()
    for place in range(len(fractions)):
        knob = catalogue.outline.knobs[place]
        setting = value_at(fractions[place], knob.easy, knob.hard, knob.whole > 0)
        number_entry(name_of(catalogue.tags, place), setting)
    close()


def rising_order(things: Floats, width: int) -> Ints:
    """Return the things' places, with equal ones in their old order. It is Shell's sort."""
    order = np.zeros(len(things) // width, np.int64)
    for place in range(len(order)):
        order[place] = place
    gap = len(order)
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for start in range(gap, len(order)):
            at = start
            while at >= gap:
                one, other = order[at - gap], order[at]
                lead = _compare(things[one * width : (one + 1) * width], things[other * width :])
                if lead < 0 or (lead == 0 and one < other):
                    break
                order[at - gap], order[at], at = other, one, at - gap
    return order


def _compare(thing: Floats, run: Floats) -> float:
    """Return the first difference between a thing and the start of a run, or 0."""
    for place in range(len(thing)):
        if thing[place] != run[place]:
            return float(thing[place] - run[place])
    return 0.0
