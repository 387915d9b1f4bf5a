"""Checks one turn's offer and what was taken from it."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from playsense.content.catalogue import Catalogue
from playsense.content.model.levels import MOST_SETTINGS
from playsense.content.model.player import single_pick
from playsense.content.model.tables import NOTHING
from playsense.errors import InputError

_Thing = TypeVar("_Thing")
_SEVERAL = (list, tuple, set, frozenset)


def checked_offer(catalogue: Catalogue, offered: Any, name: str = "offered") -> list[Any]:
    """Return the items' numbers, or each level's knobs as fractions."""
    if not catalogue.knobs:
        return catalogue.indices_of(offered, name)
    if not (isinstance(offered, list | tuple) and len(offered) <= MOST_SETTINGS):
        raise InputError(f"Give `{name}` as a list of up to {MOST_SETTINGS} levels.")
    return [catalogue.knobs.fractions(level) for level in offered]


def checked_pick(catalogue: Catalogue, offered: Any, chosen: Any) -> tuple[list[Any], list[int]]:
    """Return the offer as `checked_offer` does, and the places in it of what was taken."""
    offer, places = checked_offer(catalogue, offered), []
    if chosen is None:
        return offer, []
    for taken in chosen if isinstance(chosen, _SEVERAL) else (chosen,):
        key = catalogue.knobs.fractions(taken) if catalogue.knobs else catalogue.index_of(taken)
        if key not in offer:
            raise InputError(f"{taken!r} was chosen, but it is not among what was offered.")
        places.append(offer.index(key))
    return offer, sorted(set(places)) if len(places) > 1 else places


def single_picks(
    offer: Sequence[_Thing], places: Sequence[int]
) -> Iterator[tuple[Sequence[_Thing], int]]:
    """Turn several picks from one offer into a pick of each over all that were left."""
    if len(places) < 2:
        yield offer, places[0] if places else NOTHING
        return
    order = [0] * len(offer)
    for turn in range(len(places)):
        rivals = single_pick(order, len(offer), places, turn)
        yield [offer[place] for place in order[:rivals]], 0
