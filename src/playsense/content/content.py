"""What a game has to offer, and what all of its players have shown about it."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from playsense.compiled import Records
from playsense.content.catalogue import Catalogue, Items, checked_difficulties, checked_items
from playsense.content.knobs import Knobs
from playsense.content.model import layout
from playsense.content.model.tables import Tables
from playsense.content.weights import Weights
from playsense.errors import InputError
from playsense.saving import Json, Saveable


class Content(Saveable):
    """A game's items with their tags, or the knobs of the levels that it generates.

    All players share one. It never changes: `fit`, `with_items` and `without_items` return another.

    Args:
        items: Each item's tags, as in `{"cave": ["combat", "dark"]}`, or a list of untagged items.
        difficulties: The designer's rough guesses, for any of the items, on any scale on which
            more is harder.
        knobs: In place of items, each knob's easy and hard end, as in `{"speed": (1.0, 5.0)}`.
    """

    FORMAT = "content"

    def __init__(
        self,
        items: Items | None = None,
        *,
        difficulties: Mapping[str, float] | None = None,
        knobs: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        checked = {} if items is None else checked_items(items)
        if bool(checked) == (knobs is not None):
            raise InputError("Content needs either at least one item, or knobs, and not both.")
        turned = None if knobs is None else Knobs(knobs)
        self.catalogue = Catalogue(checked, checked_difficulties(difficulties), frozenset(), turned)
        self.weights = Weights()

    @property
    def items(self) -> dict[str, tuple[str, ...]]:
        """The tags of each item that is not retired."""
        retired = self.catalogue.retired
        return {item: tags for item, tags in self.catalogue.items.items() if item not in retired}

    @property
    def knobs(self) -> dict[str, tuple[float, float]]:
        """Each knob's easy and hard end."""
        return dict(self.catalogue.knobs.ends) if self.catalogue.knobs else {}

    def with_items(self, items: Items, *, difficulties: Mapping[str, float] | None = None) -> Self:
        """Return this content with more items, or with new tags for some. A retired one returns.

        A new item starts from what is known of its tags.
        """
        added, old = checked_items(items), self._item_catalogue()
        guesses = old.difficulties | checked_difficulties(difficulties)
        return self._of(Catalogue(old.items | added, guesses, old.retired - set(added), None))

    def without_items(self, items: Iterable[str]) -> Self:
        """Return this content with some items retired. They are no longer offered.

        Their results and picks still count, and may still be recorded.
        """
        old = self._item_catalogue()
        retired = old.retired | {old.ids[index] for index in old.indices_of(items, "items")}
        return self._of(Catalogue(old.items, old.difficulties, retired, None))

    def succeeding(self, old: "Content") -> Self:
        """Return this content with what was fitted for an old one, unless it is fitted itself.

        The old items that it lacks are kept as retired.
        """
        if self.knobs != old.knobs:
            return self
        gone = [item for item in old.catalogue.ids if item not in self.catalogue.index]
        content = self.keeping(gone, old) if gone else self
        return content if self.weights.attempts or self.weights.picks else content.with_fit_of(old)

    def with_fit_of(self, other: "Content") -> Self:
        """Return this content with another's fit of the items and tags that both have."""
        return self._of(self.catalogue, other.weights)

    def keeping(self, items: Sequence[str], old: "Content | None") -> Self:
        """Return this content with more retired items, as an `old` one describes them, if any."""
        tags, guesses = (old.catalogue.items, old.catalogue.difficulties) if old else ({}, {})
        kept = {item: tags.get(item, ()) for item in items}
        guessed = {item: guesses[item] for item in items if item in guesses}
        return self.with_items(kept, difficulties=guessed).without_items(items)

    def fit(
        self,
        *,
        attempts: Iterable[Sequence[Any]] = (),
        picks: Iterable[Sequence[Any]] = (),
        seed: int = 0,
        progress: Callable[[float], object] | None = None,
    ) -> Self:
        """Return this content as learnt from all players' whole histories, each in time order.

        What the rows do not cover at all, the results or the picks, stays as it was.

        Args:
            attempts: Rows of `(player, item, result)`, with results from 0 to 1.
            picks: Rows of `(player, offered, chosen)`. `chosen` is an item, several, or None.
            seed: The same seed gives the same fit.
            progress: Is called now and then with the share of the work that is done.
        """
        # A game that only plays does not pay for importing SciPy.
        from playsense.fitting.content.fit import fit_weights

        weights = fit_weights(self.catalogue, self.weights, attempts, picks, seed, progress)
        return self._of(self.catalogue, weights)

    @functools.cached_property
    def fingerprint(self) -> int:
        """The same for two contents on which a player's state means the same."""
        catalogue, fit = self.catalogue, self.weights.fit_for(self.catalogue)
        return layout.fingerprint(catalogue.encoded_names(), catalogue.outline, fit)

    @functools.cached_property
    def tables(self) -> tuple[Tables, Records]:
        """The arrays for compiled code, and a newcomer's general ability."""
        return layout.playing_tables(self.catalogue.outline, self.weights.fit_for(self.catalogue))

    def _item_catalogue(self) -> Catalogue:
        if self.catalogue.knobs:
            raise InputError("This content has knobs, and so no items.")
        return self.catalogue

    def _of(self, catalogue: Catalogue, weights: Weights | None = None) -> Self:
        content = type(self).__new__(type(self))
        content.catalogue, content.weights = catalogue, weights or self.weights
        return content

    def _state(self) -> Json:
        catalogue = self.catalogue
        # Lists keep their order in every JSON tool, and "whole" keeps 1 and 1.0 apart.
        return {
            "items": [
                [item, list(tags), catalogue.difficulties.get(item)]
                for item, tags in catalogue.items.items()
            ],
            "retired": [item for item in catalogue.ids if item in catalogue.retired],
            "knobs": [
                {"name": name, "easy": easy, "hard": hard, "whole": isinstance(easy, int)}
                for name, (easy, hard) in self.knobs.items()
            ],
            "weights": self.weights.to_json(),
        }

    @classmethod
    def _restore(cls, state: Json) -> Self:
        knobs = {
            knob["name"]: [(int if knob["whole"] else float)(knob[end]) for end in ("easy", "hard")]
            for knob in state["knobs"]
        }
        content = cls(
            {item: tags for item, tags, _ in state["items"]},
            difficulties={item: guess for item, _, guess in state["items"] if guess is not None},
            knobs=knobs or None,
        )
        if (len(content.catalogue.ids), len(knobs)) != (len(state["items"]), len(state["knobs"])):
            raise InputError("it has an item or a knob twice.")
        content.weights = Weights.from_json(state["weights"])
        return content.without_items(state["retired"]) if state["retired"] else content
