"""What has been learnt from all players, and the tables that it makes with a catalogue."""

import dataclasses
import math
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from playsense.compiled import Floats, Records
from playsense.content import tables as flat
from playsense.content.catalogue import Catalogue
from playsense.content.parameters import DirectorParameters, FeatureParameters
from playsense.errors import InputError
from playsense.saving import Json
from playsense.skill import ability

COLUMNS = flat.WEIGHTS.split()
GAINS = flat.GAINS.split()
MOST_FACTORS = MOST_UNITS = 64

_ENOUGH_ATTEMPTS = 500  # to take the fitted slope of the win curve as known
_DESIGNED_SLOPES = (0.5, 1.0, 2.0, 4.0), (0.25, 0.35, 0.3, 0.1)  # as multiples, and their weights
_LEAST_SPAN = 4.0
# The usual change is in the fitted gains, drift and form, which leaves few players with a trend.
_FEWER_CHANGING = 0.02


def _first_rows() -> Floats:
    """Before any fit, a player is taken to be likelier to pick an item than nothing."""
    return np.array([[float(name == "appeal") for name in COLUMNS]])


@dataclass(frozen=True, eq=False)
class Weights:
    """The fitted numbers. A feature that has no row here is new, and starts from the priors."""

    parameters: DirectorParameters = field(default_factory=DirectorParameters)
    tags: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    rows: Floats = field(default_factory=_first_rows)
    """For the overall feature, each tag and each item: the COLUMNS, and then the factors."""
    gains: Floats = field(default_factory=lambda: np.zeros((2, len(GAINS))))
    """Those of a new tag and of a new item."""
    factors: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    readout: Floats = field(default_factory=lambda: np.zeros((0, 1)))
    difficulty_ends: tuple[float, float] | None = None
    """The designer's difficulties between which `difficulty_slope` was fitted."""
    attempts: int = 0
    picks: int = 0

    def rows_for(self, catalogue: Catalogue) -> Floats:
        """Return a row for each of a catalogue's features."""
        rows = np.zeros((catalogue.features, self.rows.shape[1]))
        rows[0], first, known = self.rows[0], 1, 1
        for names, fitted, kind, gains in (
            (catalogue.tags, self.tags, self.parameters.tag, self.gains[0]),
            (catalogue.ids, self.items, self.parameters.item, self.gains[1]),
        ):
            block, places = rows[first : first + len(names)], {n: i for i, n in enumerate(fitted)}
            block[:, : len(COLUMNS)] = 0, kind.ease_variance, 0, *gains, 0, kind.appeal_variance
            sources = np.array([places.get(name, -1) for name in names], np.int64)
            block[sources >= 0] = self.rows[known + sources[sources >= 0]]
            first, known = first + len(names), known + len(fitted)
        return rows

    def to_json(self) -> Json:
        parameters = self.parameters
        kinds = {name: getattr(parameters, name)._asdict() for name in ("overall", "tag", "item")}
        return kinds | {
            "difficulty_slope": parameters.difficulty_slope,
            "difficulty_ends": self.difficulty_ends and list(self.difficulty_ends),
            "tags": list(self.tags),
            "items": list(self.items),
            "rows": self.rows.tolist(),
            "gains": self.gains.tolist(),
            "factors": self.factors.tolist(),
            "readout": self.readout.tolist(),
            "attempts": self.attempts,
            "picks": self.picks,
        }

    @classmethod
    def from_json(cls, state: Json) -> Self:
        """Rebuild the weights, and check all that compiled code will trust."""
        tags, items, count = tuple(state["tags"]), tuple(state["items"]), len(state["factors"])
        _require(all(isinstance(name, str) for name in tags + items), "names")
        _require(count <= MOST_FACTORS and len(state["readout"]) <= MOST_UNITS, "factors")
        rows = _matrix(state["rows"], len(COLUMNS) + count, "rows")
        variances = [place for place, name in enumerate(COLUMNS) if name.endswith("variance")]
        _require(len(rows) == 1 + len(tags) + len(items) and rows[:, variances].min() >= 0, "rows")
        _require(rows[:, COLUMNS.index("spread")].max() <= 10, "rows")
        factors = _matrix(state["factors"], 2, "factors")
        _require(bool(((factors[:, 0] >= 0) & (factors[:, 0] <= 1)).all()), "factors")
        slope, gains = (
            float(state["difficulty_slope"]),
            _matrix(state["gains"], len(GAINS), "gains"),
        )
        _require(abs(slope) <= 1000 and len(gains) == 2, "gains")
        ends = state["difficulty_ends"]
        if ends is not None:
            low, high = ends = tuple(map(float, ends))
            _require(-1e15 <= low < high <= 1e15, "difficulty ends")
        overall, tag, item = (_kind(state[name]) for name in ("overall", "tag", "item"))
        return cls(
            DirectorParameters(overall, tag, item, slope),
            tags,
            items,
            rows,
            gains,
            factors,
            _matrix(state["readout"], 2 * count + 1, "readout"),
            ends,
            int(state["attempts"]),
            int(state["picks"]),
        )


def _kind(state: Json) -> FeatureParameters:
    kind = FeatureParameters(*(float(state[name]) for name in FeatureParameters._fields))
    sound = all(0 <= value <= 1000 for value in kind) and max(kind.form_kept, kind.liking_kept) <= 1
    _require(sound, "variances")
    return kind


def _matrix(rows: Any, width: int, name: str) -> Floats:
    _require(all(len(row) == width for row in rows), name)
    matrix = np.array(rows, np.float64).reshape(len(rows), width)
    _require(bool((np.abs(matrix) <= 1000).all()), name)
    return matrix


def _require(sound: bool, name: str) -> None:
    if not sound:
        raise InputError(f"its fitted {name} are damaged.")


def raw_tables(catalogue: Catalogue, weights: Weights, levels: int) -> flat.Tables:
    """Lay the numbers out, with room for so many `levels` if the content has knobs.

    The items are not composed yet, and the overall feature still holds the general ability.
    """
    parameters, rows = weights.parameters, weights.rows_for(catalogue)
    ends = weights.difficulty_ends or catalogue.difficulty_ends()
    items, links = catalogue.level_rows(levels) if catalogue.knobs else catalogue.item_rows(ends)
    features = np.zeros(catalogue.features, flat.FEATURE)
    for column, name in enumerate(COLUMNS):
        features[name] = rows[:, column]
    features["kind"][1:] = flat.TAG
    features["kind"][catalogue.first_item_feature :] = flat.ITEM
    counts = np.bincount(links["feature"], minlength=len(features))
    features["prevalence"] = counts / max(len(items), 1)
    return flat.Tables(
        np.array([(0.0, 1.0, parameters.difficulty_slope, len(catalogue.tags))], flat.SCALE),
        np.array([tuple(parameters.ability)], flat.ABILITY_PARAMETERS),
        np.array([tuple(parameters.offer)], flat.OFFER_PARAMETERS),
        np.array([tuple(kind) for kind in parameters[:3]], flat.FEATURE_PARAMETERS),
        features,
        links,
        items,
        np.ascontiguousarray(rows[:, len(COLUMNS) :]),
        np.zeros((len(items), len(weights.factors))),
        np.array([tuple(factor) for factor in weights.factors], flat.FACTOR),
        weights.readout.copy(),
    )


def playing_tables(
    catalogue: Catalogue, weights: Weights, levels: int
) -> tuple[flat.Tables, Records]:
    """Return the tables that a Director plays from, and a newcomer's general ability."""
    tables = raw_tables(catalogue, weights, levels)
    flat.compose_all(tables, np.arange(len(tables.items)))
    eases = tables.items["ease"]
    middle, span = (eases.max() + eases.min()) / 2, np.ptp(eases)
    if catalogue.knobs:
        span = weights.parameters.difficulty_slope
    span = max(float(span), _LEAST_SPAN)
    tables.scale["middle"], tables.scale["span"] = middle, span
    parameters, components = _general_ability(catalogue, weights, span)
    tables.ability[0] = tuple(parameters)
    ability.start(components, parameters, 0.5 + middle / span, parameters.first_sd)
    tables.kinds["ability_variance"][flat.OVERALL] = 0.0
    tables.kinds["ability_drift"][flat.OVERALL] = 0.0
    return tables, np.array(list(map(dataclasses.astuple, components)), flat.COMPONENT)


def _general_ability(
    catalogue: Catalogue, weights: Weights, span: float
) -> tuple[ability.AbilityParameters, list[ability.Component]]:
    """The slope is unknown for as long as the eases rest on the designer's guesses."""
    parameters, overall = weights.parameters.ability, weights.parameters.overall
    fitted = weights.attempts >= _ENOUGH_ATTEMPTS
    if catalogue.knobs and not fitted:
        return parameters, ability.new_components()
    if catalogue.difficulty_ends() and not fitted:
        multiples, shares = _DESIGNED_SLOPES
        return parameters, ability.new_components([span * at for at in multiples], shares)
    parameters = parameters._replace(
        first_sd=math.sqrt(overall.ability_variance + 1e-4) / span,
        steady_drift=math.sqrt(overall.ability_drift),
        usual_slope=span,
        first_changing=_FEWER_CHANGING * parameters.first_changing,
        start_rate=_FEWER_CHANGING * parameters.start_rate,
    )
    return parameters, ability.new_components([span], [1.0])
