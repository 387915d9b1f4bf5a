"""A content with its fit, from and to Python's JSON. The checks are those of `Weights`."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Records
from playsense.content import content as python
from playsense.content.model import layout
from playsense.content.model import tables as flat
from playsense.content.model.layout import WEIGHT_COLUMNS, Fit
from playsense.content.model.parameters import DirectorParameters, FeatureParameters
from playsense.content.model.tables import LARGEST, NOTHING, Tables
from playsense.content.weights import (
    COLUMNS,
    GAINS,
    LARGEST_SPREAD,
    LARGEST_WEIGHT,
    MOST_FACTORS,
    MOST_UNITS,
    Weights,
)
from playsense.portable.core.catalogues import (
    Catalogue,
    encoded_names,
    put_knob,
    put_row,
    read_catalogue,
    retire,
)
from playsense.portable.core.names import UNKNOWN, Names, name_count, name_of, names_of, number_of
from playsense.portable.core.reading import (
    entry_count,
    field,
    given,
    item,
    length,
    number,
    number_field,
    read_numbers,
    whole_field,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import check_stamp, open_save
from playsense.portable.core.writing import close, copied, entry, open_list, put
from playsense.portable.encoding import TEXT, Constant
from playsense.portable.numba_internals import floats_of
from playsense.saving import latest_version

_VERSION = latest_version(python.Content.MIGRATIONS)
_ABILITY = np.array([tuple(DirectorParameters().ability)], flat.ABILITY_PARAMETERS)
_OFFER = np.array([tuple(DirectorParameters().offer)], flat.OFFER_PARAMETERS)
_KINDS, _KIND_FIELDS = Constant(DirectorParameters._fields[:3]), Constant(FeatureParameters._fields)
_WEIGHTS_ENTRIES, _GAIN_COUNT = len(Weights().to_json()), len(GAINS)
_EASE_VARIANCE, _APPEAL_VARIANCE, _SPREAD = map(
    COLUMNS.index, ("ease_variance", "appeal_variance", "spread")
)


class Description(NamedTuple):
    """What a content's save holds."""

    catalogue: Catalogue
    weights: Value
    fingerprint: int


class Content(NamedTuple):
    description: Description
    tables: Tables
    components: Records
    """A newcomer's general ability."""


def new_content(catalogue: Catalogue, weights: Value) -> Content:
    fit = _read_fit(weights, catalogue.tags, catalogue.ids)
    fingerprint = layout.fingerprint(encoded_names(catalogue), catalogue.outline, fit)
    tables, components = layout.playing_tables(catalogue.outline, fit)
    return Content(Description(catalogue, copied(weights), fingerprint), tables, components)


def saved_catalogue(saved: Value) -> Catalogue:
    check_stamp(saved, "playsense.content", _VERSION)
    rows = field(saved, "items")
    catalogue = read_catalogue(rows, field(saved, "knobs"))
    require(name_count(catalogue.ids) == rows.number, "it has an item twice.")
    retire(catalogue, field(saved, "retired"))
    return catalogue


def put_content(description: Description) -> None:
    catalogue, outline = description.catalogue, description.catalogue.outline
    open_save("playsense.content", _VERSION)
    put("items")
    open_list()
    for index in range(name_count(catalogue.ids)):
        put_row(catalogue, index)
    close()
    put("retired")
    open_list()
    for index in range(name_count(catalogue.ids)):
        if outline.retired[index]:
            put(name_of(catalogue.ids, index))
    close()
    put("knobs")
    open_list()
    for place in range(len(outline.knobs)):
        knob = outline.knobs[place]
        put_knob(name_of(catalogue.tags, place), knob.easy, knob.hard, knob.whole > 0)
    close()
    entry("weights", description.weights)
    close()


def _read_fit(weights: Value, tags: Names, ids: Names) -> Fit:
    # The weights are saved again as they came, so nothing in them may go unchecked.
    _require(entry_count(weights, "The weights") == _WEIGHTS_ENTRIES, "weights")
    sources = np.zeros(1 + name_count(tags) + name_count(ids), np.int64)
    row_count = _match(sources[1:], tags, field(weights, "tags"), 1)
    row_count = _match(sources[1 + name_count(tags) :], ids, field(weights, "items"), row_count)
    factors = _read_factors(field(weights, "factors"))
    rows = _matrix(weights, "rows", WEIGHT_COLUMNS + len(factors))
    _require(len(rows) == row_count, "rows")
    for row in range(len(rows)):
        variance = min(rows[row, _EASE_VARIANCE], rows[row, _APPEAL_VARIANCE])
        _require(variance >= 0 and rows[row, _SPREAD] <= LARGEST_SPREAD, "rows")
    gains = _matrix(weights, "gains", _GAIN_COUNT)
    readout = _matrix(weights, "readout", 2 * len(factors) + 1)
    _require(len(gains) == 2 and len(readout) <= MOST_UNITS, "gains or factors")
    slope = number_field(weights, "difficulty_slope", -LARGEST_WEIGHT, LARGEST_WEIGHT)
    ends = np.zeros(2)
    if given(field(weights, "difficulty_ends")):
        read_numbers(field(weights, "difficulty_ends"), "difficulty_ends", ends, LARGEST)
        _require(ends[0] < ends[1], "difficulty ends")
    whole_field(weights, "picks", 0.0, LARGEST)
    attempts, kinds = whole_field(weights, "attempts", 0.0, LARGEST), _read_kinds(weights)
    low, high = ends[0], ends[1]
    return Fit(
        _ABILITY, _OFFER, kinds, slope, low, high, rows, sources, gains, factors, readout, attempts
    )


def _match(sources: Ints, names: Names, fitted: Value, first_row: int) -> int:
    """Find each name's row, among those that start at `first_row`. Return where those end."""
    for place in range(length(fitted, "The fitted names")):
        _require(item(fitted, place).kind == TEXT, "names")
    rows = names_of(fitted)
    for place in range(name_count(rows)):
        _require(number_of(rows, name_of(rows, place)) == place, "names")
    for place in range(name_count(names)):
        row = number_of(rows, name_of(names, place))
        sources[place] = NOTHING if row == UNKNOWN else first_row + row
    return first_row + name_count(rows)


def _read_factors(rows: Value) -> Records:
    factors = np.zeros(length(rows, "factors"), flat.FACTOR)
    for place in range(len(factors)):
        numbers = floats_of(factors[place : place + 1])
        read_numbers(item(rows, place), "factors", numbers, LARGEST_WEIGHT)
        _require(0 <= factors[place].kept <= 1 and place < MOST_FACTORS, "factors")
    return factors


def _read_kinds(weights: Value) -> Records:
    kinds = np.zeros(length(_KINDS, ""), flat.FEATURE_PARAMETERS)
    for kind in range(len(kinds)):
        saved, numbers = field(weights, item(_KINDS, kind)), floats_of(kinds[kind : kind + 1])
        for place in range(len(numbers)):
            name = item(_KIND_FIELDS, place)
            numbers[place] = number(field(saved, name), name, 0.0, LARGEST_WEIGHT)
        kept = max(kinds[kind].form_kept, kinds[kind].liking_kept)
        _require(saved.number == len(numbers) and kept <= 1, "variances")
    return kinds


def _matrix(weights: Value, name: Value, width: int) -> Floats:
    rows = field(weights, name)
    _require(8 * length(rows, name) * width <= rows.size, name)  # before it is given memory
    matrix = np.zeros((int(rows.number), width))
    for row in range(len(matrix)):
        read_numbers(item(rows, row), name, matrix[row], LARGEST_WEIGHT)
    return matrix


def _require(sound: bool, name: Value) -> None:
    require(sound, "its fitted {} are damaged.", name)
