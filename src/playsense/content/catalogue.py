"""The designer's side of the content: items and their tags, or knobs, checked and numbered."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from playsense.compiled import Records
from playsense.content.knobs import MOST_SETTINGS, Knobs
from playsense.content.tables import ITEM_ROW, LINK
from playsense.errors import InputError

Items: TypeAlias = Mapping[str, Iterable[str]] | Iterable[str]

MOST_ITEMS = 200_000
MOST_TAGS = 64  # of one item
LONGEST_NAME = 500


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
        if isinstance(items, str | bytes) or not hasattr(items, "__iter__"):
            raise InputError(f"Give `{name}` as a list of items, not {items!r:.100}.")
        return list(dict.fromkeys(map(self.index_of, items)))

    def difficulty_ends(self) -> tuple[float, float] | None:
        """Return the lowest and the highest of the designer's difficulties, if they differ."""
        values = self.difficulties.values()
        ends = min(values, default=0.0), max(values, default=0.0)
        return ends if ends[0] < ends[1] else None

    def item_rows(self, ends: Sequence[float] | None) -> tuple[Records, Records]:
        """Return the items and their links, with the designer's difficulties between `ends`."""
        links: list[tuple[float, int]] = []
        rows = []
        for own, (item, tags) in enumerate(self.items.items(), self.first_item_feature):
            difficulty = 0.0
            if ends and item in self.difficulties:
                difficulty = (self.difficulties[item] - ends[0]) / (ends[1] - ends[0]) - 0.5
            start, weight = len(links), 1 / math.sqrt(len(tags) or 1)
            links += [(1.0, 0), *((weight, self.tag_features[tag]) for tag in tags), (1.0, own)]
            difficulty = min(max(difficulty, -3.0), 3.0)
            rows.append((difficulty, 0.0, 0.0, start, len(links), item in self.retired))
        return np.array(rows, ITEM_ROW), np.array(links, LINK)

    def level_rows(self, count: int) -> tuple[Records, Records]:
        """Return room for so many levels made from the knobs."""
        rows, links = np.zeros(count, ITEM_ROW), np.zeros(count * self.features, LINK)
        rows["start"] = np.arange(count) * self.features
        rows["end"] = rows["start"] + self.features
        links["feature"], links["weight"] = np.tile(np.arange(self.features), count), 1.0
        return rows, links


def checked_items(items: Items) -> dict[str, tuple[str, ...]]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"Give the items as in {{'cave': ['combat']}}, not {items!r:.100}.")
    checked = {}
    for item in items:
        _check_name(item, "An item's id")
        tags = items[item] if isinstance(items, Mapping) else ()
        if isinstance(tags, str | bytes) or not isinstance(tags, Iterable):
            raise InputError(f"Give the tags of {item!r} as a list, not {tags!r:.100}.")
        # A set has no order of its own, and the same content must give the same numbers.
        names = [_check_name(tag, f"A tag of {item!r}") for tag in tags]
        checked[item] = tuple(dict.fromkeys(sorted(names) if isinstance(tags, set) else names))
        if len(checked[item]) > MOST_TAGS:
            raise InputError(f"An item has up to {MOST_TAGS} tags, and {item!r} has more.")
    return checked


def checked_difficulties(difficulties: Mapping[str, float] | None) -> dict[str, float]:
    if not isinstance(difficulties, Mapping | None):
        raise InputError("Give the difficulties as in {'cave': 3}, where more is harder.")
    for item, value in (difficulties or {}).items():
        if not (isinstance(value, numbers.Real) and abs(value) <= 1e15):
            raise InputError(f"The difficulty of {item!r} must be a number, not {value!r:.100}.")
    return {item: float(value) for item, value in (difficulties or {}).items()}


def _check_name(name: Any, what: str) -> str:
    if not (isinstance(name, str) and 0 < len(name) <= LONGEST_NAME):
        raise InputError(f"{what} is a text of 1 to {LONGEST_NAME} characters, not {name!r:.100}.")
    return name
