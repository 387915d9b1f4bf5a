"""The designer's side of the content: items and their tags, or knobs, checked and numbered."""

import functools
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.content.knobs import Knobs, knob_records
from playsense.content.model.layout import END_OF_NAME, NO_GUESS, Outline, guess_ends
from playsense.content.model.levels import MOST_SETTINGS
from playsense.content.model.tables import LARGEST
from playsense.errors import InputError

Items: TypeAlias = Mapping[str, Iterable[str]] | Iterable[str]

MOST_ITEMS = 200_000
MOST_TAGS = 64  # of one item
LONGEST_NAME = 500
_TEXT = (str, bytes)


class Catalogue:
    """Retired items stay in it, since what players did with them still counts."""

    def __init__(
        self,
        items: dict[str, tuple[str, ...]],
        difficulties: dict[str, float],
        retired: frozenset[str],
        knobs: Knobs | None,
    ) -> None:
        if len(items) > MOST_ITEMS:
            raise InputError(f"Content holds up to {MOST_ITEMS:,} items, not {len(items):,}.")
        self.items, self.difficulties, self.retired, self.knobs = (
            items,
            difficulties,
            retired,
            knobs,
        )
        self.ids = list(items)
        self.index = {item: index for index, item in enumerate(items)}
        tags = knobs.ends if knobs else (tag for tags in items.values() for tag in tags)
        self.tags = list(dict.fromkeys(tags))
        self.tag_features = {tag: feature for feature, tag in enumerate(self.tags, 1)}
        self.first_item_feature = 1 + len(self.tags)
        self.features = self.first_item_feature + len(items)
        self.most_offered = MOST_SETTINGS if knobs else len(items)
        for item in (*difficulties, *retired):
            self.index_of(item)

    def index_of(self, item: Any) -> int:
        try:
            return self.index[item]
        except (KeyError, TypeError):
            raise InputError(f"The content has no item {item!r:.100}.") from None

    def indices_of(self, items: Any, name: str) -> list[int]:
        """Number a list of items, and count one that is there twice only once."""
        if isinstance(items, _TEXT) or not hasattr(items, "__iter__"):
            raise InputError(f"Give `{name}` as a list of items, not {items!r:.100}.")
        return list(dict.fromkeys(map(self.index_of, items)))

    def difficulty_ends(self) -> tuple[float, float] | None:
        """Return the lowest and the highest of the designer's difficulties, if they differ."""
        low, high = guess_ends(self.outline.guesses)
        return (float(low), float(high)) if low < high else None

    @functools.cached_property
    def outline(self) -> Outline:
        features, tags = self.tag_features, self.items.values()
        return Outline(
            len(self.tags),
            np.array([features[tag] for own in tags for tag in own], np.int64),
            np.cumsum([0, *map(len, tags)], dtype=np.int64),
            np.array([self.difficulties.get(item, NO_GUESS) for item in self.ids], np.float64),
            np.array([item in self.retired for item in self.ids], np.bool_),
            self.knobs.records if self.knobs else knob_records([]),
        )

    def encoded_names(self) -> NDArray[np.uint8]:
        """Return the names as the fingerprint takes them."""
        names = [name.encode(errors="surrogatepass") for name in (*self.tags, *self.ids, "")]
        return np.frombuffer(bytes([END_OF_NAME]).join(names), np.uint8)


def checked_items(items: Items) -> dict[str, tuple[str, ...]]:
    if isinstance(items, _TEXT) or not isinstance(items, Iterable):
        raise InputError(f"Give the items as in {{'cave': ['combat']}}, not {items!r:.100}.")
    checked = {}
    for item in _names(items, "An item's id"):
        tags = items[item] if isinstance(items, Mapping) else ()
        if isinstance(tags, _TEXT) or not isinstance(tags, Iterable):
            raise InputError(f"Give the tags of {item!r} as a list, not {tags!r:.100}.")
        checked[item] = tuple(dict.fromkeys(_names(tags, f"A tag of {item!r}")))
        if len(checked[item]) > MOST_TAGS:
            raise InputError(f"An item has up to {MOST_TAGS} tags, and {item!r} has more.")
    return checked


def checked_difficulties(difficulties: Mapping[str, float] | None) -> dict[str, float]:
    if not isinstance(difficulties, Mapping | None):
        raise InputError("Give the difficulties as in {'cave': 3}, where more is harder.")
    for item, value in (difficulties or {}).items():
        if not (isinstance(value, numbers.Real) and abs(value) <= LARGEST):
            raise InputError(f"The difficulty of {item!r} must be a number, not {value!r:.100}.")
    return {item: float(value) for item, value in (difficulties or {}).items()}


def _names(given: Iterable[Any], what: str) -> list[str]:
    names = [_check_name(name, what) for name in given]
    # A set's order differs from run to run, and the same content must give the same numbers.
    return sorted(names) if isinstance(given, set | frozenset) else names


def _check_name(name: Any, what: str) -> str:
    if not (isinstance(name, str) and 0 < len(name) <= LONGEST_NAME):
        raise InputError(f"{what} is a text of 1 to {LONGEST_NAME} characters, not {name!r:.100}.")
    return name
