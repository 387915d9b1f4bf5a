"""What has been learnt from all players, by the names of tags and items."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from playsense.compiled import Floats
from playsense.content.catalogue import Catalogue
from playsense.content.model import tables as flat
from playsense.content.model.layout import Fit, raw_tables
from playsense.content.model.parameters import DirectorParameters, FeatureParameters
from playsense.errors import InputError
from playsense.saving import Json

COLUMNS = flat.WEIGHTS.split()
GAINS = flat.GAINS.split()
MOST_FACTORS = MOST_UNITS = 64
LARGEST_WEIGHT = 1000.0
LARGEST_SPREAD = 10.0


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

    def fit_for(self, catalogue: Catalogue) -> Fit:
        parameters, sources, first = self.parameters, [0], 1
        for names, fitted in ((catalogue.tags, self.tags), (catalogue.ids, self.items)):
            rows = {name: row for row, name in enumerate(fitted, first)}
            sources += [rows.get(name, flat.NOTHING) for name in names]
            first += len(fitted)
        low, high = self.difficulty_ends or (0.0, 0.0)
        return Fit(
            np.array([tuple(parameters.ability)], flat.ABILITY_PARAMETERS),
            np.array([tuple(parameters.offer)], flat.OFFER_PARAMETERS),
            np.array([tuple(kind) for kind in parameters[:3]], flat.FEATURE_PARAMETERS),
            float(parameters.difficulty_slope),
            low,
            high,
            np.ascontiguousarray(self.rows),
            np.array(sources, np.int64),
            self.gains,
            np.array([tuple(factor) for factor in self.factors], flat.FACTOR),
            self.readout.copy(),
            self.attempts,
        )

    def tables_for(self, catalogue: Catalogue, levels: int = 0) -> flat.Tables:
        """Return the tables that a fit starts from, with room for so many generated levels."""
        return raw_tables(catalogue.outline, self.fit_for(catalogue), levels)

    def rows_for(self, catalogue: Catalogue) -> Floats:
        """Return a row for each of a catalogue's features."""
        tables = self.tables_for(catalogue)
        return np.column_stack([*(tables.features[at] for at in COLUMNS), tables.feature_factors])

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
        _require(len(set(tags)) == len(tags) and len(set(items)) == len(items), "names")
        _require(all(0 <= state[name] <= flat.LARGEST for name in ("attempts", "picks")), "counts")
        _require(count <= MOST_FACTORS and len(state["readout"]) <= MOST_UNITS, "factors")
        rows = _matrix(state["rows"], len(COLUMNS) + count, "rows")
        variances = [place for place, name in enumerate(COLUMNS) if name.endswith("variance")]
        _require(len(rows) == 1 + len(tags) + len(items) and rows[:, variances].min() >= 0, "rows")
        _require(rows[:, COLUMNS.index("spread")].max() <= LARGEST_SPREAD, "rows")
        factors = _matrix(state["factors"], 2, "factors")
        _require(bool(((factors[:, 0] >= 0) & (factors[:, 0] <= 1)).all()), "factors")
        slope, gains = (
            float(state["difficulty_slope"]),
            _matrix(state["gains"], len(GAINS), "gains"),
        )
        _require(abs(slope) <= LARGEST_WEIGHT and len(gains) == 2, "gains")
        ends = state["difficulty_ends"]
        if ends is not None:
            low, high = ends = tuple(map(float, ends))
            _require(-flat.LARGEST <= low < high <= flat.LARGEST, "difficulty ends")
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
    sound = (
        all(0 <= value <= LARGEST_WEIGHT for value in kind)
        and max(kind.form_kept, kind.liking_kept) <= 1
    )
    _require(sound, "variances")
    return kind


def _matrix(rows: Any, width: int, name: str) -> Floats:
    _require(all(len(row) == width for row in rows), name)
    matrix = np.array(rows, np.float64).reshape(len(rows), width)
    _require(bool((np.abs(matrix) <= LARGEST_WEIGHT).all()), name)
    return matrix


def _require(sound: bool, name: str) -> None:
    if not sound:
        raise InputError(f"its fitted {name} are damaged.")
