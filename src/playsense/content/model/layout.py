"""Makes the tables that a Director plays from, out of a catalogue and a fit in numbers."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Floats, Ints, Records, Stream, brief, random_bits
from playsense.content.model import tables as flat
from playsense.content.model.levels import MOST_SETTINGS
from playsense.content.model.success import start_ability
from playsense.content.model.tables import ITEM, NOTHING, OVERALL, TAG, Tables, compose
from playsense.skill.ability import SLOPE_WEIGHTS, SLOPES

NO_GUESS = math.inf
END_OF_NAME = 0xFF  # UTF-8 never has this byte
WEIGHT_COLUMNS = len(flat.WEIGHTS.split())

_FEATURE_COLUMNS = flat.FEATURE.itemsize // 8
_EASE_VARIANCE, _FIRST_GAIN, _APPEAL_VARIANCE = map(
    flat.WEIGHTS.split().index, ("ease_variance", "practice", "appeal_variance")
)
_ENOUGH_ATTEMPTS = 500  # to take the fitted slope of the win curve as known
# The slopes that the win curve may have, each with its weight. The last two are multiples.
_ANY_SLOPES = np.column_stack([SLOPES, SLOPE_WEIGHTS])
_DESIGNED_SLOPES = np.array([(0.5, 0.25), (1.0, 0.35), (2.0, 0.3), (4.0, 0.1)])
_KNOWN_SLOPE = np.ones((1, 2))
_LEAST_SPAN = 4.0
# The usual change is in the fitted gains, drift and form, which leaves few players with a trend.
_FEWER_CHANGING = 0.02


class Outline(NamedTuple):
    """A catalogue without its names."""

    tags: int
    """How many tags or knobs there are."""
    item_tags: Ints
    """The tags' features. Item i has those from `bounds[i]` to before `bounds[i + 1]`."""
    bounds: Ints
    guesses: Floats
    """The designer's difficulty of each item, or NO_GUESS."""
    retired: NDArray[np.bool_]
    knobs: Records


class Fit(NamedTuple):
    """Weights without their names, matched to one catalogue."""

    ability: Records
    offer: Records
    kinds: Records
    difficulty_slope: float
    low: float
    high: float
    """The guesses between which the slope was fitted. They are equal if it was not."""
    rows: Floats
    """The WEIGHTS and then the factors, of each feature that was fitted."""
    sources: Ints
    """The row of each of the catalogue's features, or NOTHING for a new one."""
    gains: Floats
    """Those of a new tag and of a new item."""
    factors: Records
    readout: Floats
    attempts: int


def guess_ends(guesses: Floats) -> tuple[float, float]:
    """Return the lowest and the highest guess. The first is less only if two guesses differ."""
    low, high = math.inf, -math.inf
    for guess in guesses:
        if guess < low:
            low = guess
        if high < guess < NO_GUESS:
            high = guess
    return low, high


def raw_tables(outline: Outline, fit: Fit, levels: int) -> Tables:
    """Lay the numbers out, with room for so many `levels` if the content has knobs.

    The items are not composed yet, and the overall feature still holds the general ability.
    """
    count, factors = len(outline.guesses), len(fit.factors)
    link_count = len(outline.item_tags) + 2 * count
    if len(outline.knobs):
        count, link_count = levels, levels * len(fit.sources)
    items, links = np.zeros(count, flat.ITEM_ROW), np.zeros(link_count, flat.LINK)
    if len(outline.knobs):
        _link_levels(items, links, len(fit.sources))
    else:
        low, high = (fit.low, fit.high) if fit.low < fit.high else guess_ends(outline.guesses)
        _link_items(items, links, outline, low, high)
    features = np.zeros(len(fit.sources), flat.FEATURE)
    feature_factors, numbers = np.zeros((len(features), factors)), features.view(np.float64)
    _copy_rows(numbers, feature_factors, fit.rows, fit.sources, _new_rows(fit), outline.tags)
    _classify(features, links, outline.tags, count)
    scale = np.zeros(1, flat.SCALE)
    scale[0]["span"], scale[0]["difficulty_slope"] = 1.0, fit.difficulty_slope
    scale[0]["tags"] = outline.tags
    return Tables(
        scale,
        fit.ability.copy(),
        fit.offer,
        fit.kinds.copy(),
        features,
        links,
        items,
        feature_factors,
        np.zeros((count, factors)),
        fit.factors,
        fit.readout,
    )


def playing_tables(outline: Outline, fit: Fit) -> tuple[Tables, Records]:
    """Return the tables that a Director plays from, and a newcomer's general ability."""
    tables = raw_tables(outline, fit, MOST_SETTINGS)
    least, most = _compose_all(tables)
    middle = (most + least) / 2
    span = max(fit.difficulty_slope if len(outline.knobs) else most - least, _LEAST_SPAN)
    tables.scale[0]["middle"], tables.scale[0]["span"] = middle, span
    parameters, overall = tables.ability[0], tables.kinds[OVERALL]
    low, high = guess_ends(outline.guesses)
    # The slope is unknown for as long as the eases rest on the designer's guesses.
    if len(outline.knobs) and fit.attempts < _ENOUGH_ATTEMPTS:
        slopes, unit = _ANY_SLOPES, 1.0
    elif low < high and fit.attempts < _ENOUGH_ATTEMPTS:
        slopes, unit = _DESIGNED_SLOPES, span
    else:
        slopes, unit = _KNOWN_SLOPE, span
        parameters["first_sd"] = math.sqrt(overall["ability_variance"] + 1e-4) / span
        parameters["steady_drift"] = math.sqrt(overall["ability_drift"])
        parameters["usual_slope"] = span
        parameters["first_changing"] *= _FEWER_CHANGING
        parameters["start_rate"] *= _FEWER_CHANGING
    overall["ability_variance"] = overall["ability_drift"] = 0.0
    components = np.zeros(2 * len(slopes), flat.COMPONENT)
    for index in range(len(components)):
        components[index]["slope"] = unit * slopes[index // 2, 0]
        components[index]["weight"] = slopes[index // 2, 1] / 2
    start_ability(components, tables.ability, 0.5 + middle / span)
    return tables, components


def fingerprint(names: NDArray[np.uint8], outline: Outline, fit: Fit) -> int:
    """Hash all that gives a player's state its meaning, to as many bits as JSON keeps.

    `names` is the UTF-8 of each tag and then each item, with END_OF_NAME after it.
    """
    code, singles = np.zeros(1, np.uint64), np.zeros(4)
    singles[0], singles[1] = fit.difficulty_slope, fit.attempts >= _ENOUGH_ATTEMPTS
    singles[2], singles[3] = fit.low, fit.high
    _hash(code, names.astype(np.float64))
    for whole in (outline.item_tags, outline.bounds, fit.sources):
        _hash(code, whole.astype(np.float64))
    _hash(code, singles)
    _hash(code, outline.guesses)
    _hash(code, outline.knobs.view(np.float64))
    _hash(code, fit.kinds.view(np.float64))
    _hash(code, fit.factors.view(np.float64))
    for matrix in (fit.rows, fit.gains, fit.readout):
        _hash(code, matrix.ravel())
    return int(np.int64(code[0] >> np.uint64(11)))


@brief
def _hash(code: Stream, numbers: Floats) -> None:
    for number in numbers:
        # Not every JSON library keeps a number's last bit, or the sign of a zero.
        code[0] ^= np.uint64(np.float32(number + 0.0).view(np.uint32))
        code[0] = random_bits(code)
    code[0] += np.uint64(len(numbers))


def _new_rows(fit: Fit) -> Floats:
    """Return the rows of a tag and of an item that have not been fitted."""
    rows = np.zeros((2, fit.rows.shape[1]))
    for row in range(2):
        rows[row, _EASE_VARIANCE] = fit.kinds[TAG + row]["ease_variance"]
        rows[row, _APPEAL_VARIANCE] = fit.kinds[TAG + row]["appeal_variance"]
        for gain in range(fit.gains.shape[1]):
            rows[row, _FIRST_GAIN + gain] = fit.gains[row, gain]
    return rows


@brief
def _link_items(items: Records, links: Records, outline: Outline, low: float, high: float) -> None:
    for index in range(len(items)):
        item, first, end = items[index], outline.bounds[index], outline.bounds[index + 1]
        item.start, item.end = first + 2 * index, end + 2 * index + 2
        links[item.start].weight = links[item.end - 1].weight = 1.0
        links[item.end - 1].feature = 1 + outline.tags + index
        for place in range(first, end):
            link = links[place + 2 * index + 1]
            link.weight, link.feature = 1.0 / math.sqrt(end - first), outline.item_tags[place]
        if low < high and outline.guesses[index] != NO_GUESS:
            difficulty = (outline.guesses[index] - low) / (high - low) - 0.5
            item.difficulty = min(max(difficulty, -3.0), 3.0)
        item.retired = outline.retired[index]


@brief
def _link_levels(items: Records, links: Records, features: int) -> None:
    for index in range(len(items)):
        items[index].start, items[index].end = index * features, (index + 1) * features
    for place in range(len(links)):
        links[place].weight, links[place].feature = 1.0, place % features


@brief
def _copy_rows(
    numbers: Floats, factors: Floats, rows: Floats, sources: Ints, new_rows: Floats, tags: int
) -> None:
    """Give each feature its row. `numbers` is the features' records, seen as one run of floats."""
    for feature in range(len(sources)):
        matrix, row = rows, sources[feature]
        if row == NOTHING:
            matrix, row = new_rows, 1 if feature > tags else 0
        for column in range(WEIGHT_COLUMNS):
            numbers[feature * _FEATURE_COLUMNS + column] = matrix[row, column]
        for factor in range(factors.shape[1]):
            factors[feature, factor] = matrix[row, WEIGHT_COLUMNS + factor]


@brief
def _classify(features: Records, links: Records, tags: int, items: int) -> None:
    for place in range(len(links)):
        features[links[place].feature].prevalence += 1.0
    for index in range(len(features)):
        features[index].kind = ITEM if index > tags else TAG if index else OVERALL
        features[index].prevalence /= items if items else 1


@brief
def _compose_all(tables: Tables) -> tuple[float, float]:
    """Return the least and the most ease."""
    least, most = math.inf, -math.inf
    for index in range(len(tables.items)):
        compose(tables, index)
        least, most = min(least, tables.items[index].ease), max(most, tables.items[index].ease)
    return least, most
