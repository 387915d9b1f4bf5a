"""`Content`, without `fit`. It never changes, so directors point into it."""

from playsense.content.weights import Weights
from playsense.portable.core.catalogues import (
    EMPTY,
    Catalogue,
    are_whole,
    extended,
    index_of,
    put_knob,
    put_new_row,
    put_tags,
    read_catalogue,
    read_guess,
    retire,
)
from playsense.portable.core.contents import Content, new_content, put_content, saved_catalogue
from playsense.portable.core.names import UNKNOWN, name_count, name_of, names_of, number_of
from playsense.portable.core.reading import (
    entry_count,
    field,
    given,
    item,
    key_at,
    length,
    optional_field,
    shared,
    value_at,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.writing import close, open_list, open_map, put, put_numbers, taken
from playsense.portable.encoding import LIST, MAP, NUMBER, Constant
from playsense.portable.numba_internals import floats_of, state_at

_UNFITTED = Constant(Weights().to_json())


def new(items: Value, difficulties: Value, knobs: Value, real: Value) -> Content:
    """A knob with two whole ends takes whole numbers, unless it is in the list `real`."""
    rows = _rows(items) if given(items) else EMPTY
    catalogue = read_catalogue(rows, _knobs(knobs, real) if given(knobs) else EMPTY)
    _set_guesses(catalogue, difficulties)
    return new_content(catalogue, _UNFITTED)


def from_json(state: Value) -> Content:
    return new_content(saved_catalogue(state), field(state, "weights"))


def with_items(content: Value, items: Value, difficulties: Value) -> Content:
    old = state_at(shared(content, "Content", False), from_json).description
    catalogue = extended(old.catalogue, _rows(items), False)
    _set_guesses(catalogue, difficulties)
    return new_content(catalogue, old.weights)


def without_items(content: Value, items: Value) -> Content:
    old = state_at(shared(content, "Content", False), from_json).description
    catalogue = extended(old.catalogue, EMPTY, False)
    retire(catalogue, items)
    return new_content(catalogue, old.weights)


def _rows(items: Value) -> Value:
    require(items.kind in (LIST, MAP), "Give the items as ids with their tags, not {!r}.", items)
    open_list()
    for place in range(int(items.number)):
        if items.kind == MAP:
            put_new_row(key_at(items, place), value_at(items, place))
        else:
            put_new_row(item(items, place), EMPTY)
    close()
    return taken()


def _knobs(knobs: Value, real: Value) -> Value:
    """Return them as a save has them."""
    count, real = entry_count(knobs, "The knobs"), real if given(real) else EMPTY
    require(count > 0, "Give 1 to 32 knobs.")
    for place in range(length(real, "real")):
        name = item(real, place)
        require(given(optional_field(knobs, name)), "{!r} is called real, but is no knob.", name)
    reals = names_of(real)
    open_list()
    for place in range(count):
        name, ends = key_at(knobs, place), value_at(knobs, place)
        sound = ends.kind == LIST and ends.number == 2
        sound = sound and item(ends, 0).kind == item(ends, 1).kind == NUMBER
        require(sound, "The knob {!r} needs a list of two numbers, easy and hard.", name)
        easy, hard = item(ends, 0), item(ends, 1)
        whole = are_whole(easy, hard) and number_of(reals, name) == UNKNOWN
        put_knob(name, easy.number, hard.number, whole)
    close()
    return taken()


def _set_guesses(catalogue: Catalogue, difficulties: Value) -> None:
    for place in range(entry_count(difficulties, "The difficulties") if given(difficulties) else 0):
        name, guess = key_at(difficulties, place), value_at(difficulties, place)
        catalogue.outline.guesses[index_of(catalogue.ids, name)] = read_guess(name, guess)


def items(content: Content) -> None:
    """Answer with the tags of each item that is not retired."""
    catalogue = content.description.catalogue
    open_map()
    for index in range(name_count(catalogue.ids)):
        if not catalogue.outline.retired[index]:
            put(name_of(catalogue.ids, index))
            put_tags(catalogue, index)
    close()


def knobs(content: Content) -> None:
    """Answer with each knob's easy and hard end."""
    catalogue = content.description.catalogue
    open_map()
    for place in range(len(catalogue.outline.knobs)):
        put(name_of(catalogue.tags, place))
        put_numbers(floats_of(catalogue.outline.knobs[place:])[:2])
    close()


def to_json(content: Content) -> None:
    put_content(content.description)


CONSTRUCTORS = (new, from_json, with_items, without_items)
METHODS = (items, knobs, to_json)
