"""Checks rows of attempts and picks, and lays them out player by player."""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.content.catalogue import Catalogue
from playsense.content.picks import checked_pick, single_picks
from playsense.errors import InputError
from playsense.skill.rating import check_result

_LONGEST_RUN = 500  # of picks; a longer history is cut up, so that it can be taken in batches


class Attempts(NamedTuple):
    """Player p made the attempts from `starts[p]` to before `starts[p + 1]`, in that order."""

    starts: Ints
    items: Ints
    results: Floats


class Picks(NamedTuple):
    """Run r is one player's picks `order[starts[r] : starts[r + 1]]`.

    Pick k took the place `chosen[k]` among `offered[bounds[k] : bounds[k + 1]]`, or NOTHING.
    """

    starts: Ints
    order: Ints
    bounds: Ints
    offered: Ints
    chosen: Ints


class Numbering:
    """Numbers the things in a log. Each level that was made from knobs gets a number of its own."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._fractions = array("d")
        self.levels = 0

    def number(self, thing: Any) -> int:
        if not self.catalogue.knobs:
            return int(thing)
        self._fractions.extend(thing)
        self.levels += 1
        return self.levels - 1

    def fractions(self) -> Floats:
        return np.array(self._fractions).reshape(self.levels, len(self.catalogue.tags))


def gather_attempts(rows: Iterable[Sequence[Any]], numbering: Numbering) -> Attempts:
    catalogue, players = numbering.catalogue, dict[Hashable, int]()
    owners, items, results = array("q"), array("q"), array("d")
    with _naming_row("attempts", "(player, item, result)", owners):
        for player, item, result in rows:
            if catalogue.knobs:
                items.append(numbering.number(catalogue.knobs.fractions(item)))
            else:
                items.append(catalogue.index_of(item))
            results.append(check_result(result))
            owners.append(players.setdefault(player, len(players)))
    order, starts = _by_player(np.array(owners))
    return Attempts(starts, np.array(items)[order], np.array(results)[order])


def gather_picks(rows: Iterable[Sequence[Any]], numbering: Numbering) -> Picks:
    catalogue, players, done = numbering.catalogue, dict[Hashable, int](), array("b")
    owners, bounds, offered, chosen = array("q"), array("q", [0]), array("q"), array("q")
    with _naming_row("picks", "(player, offered, chosen)", done):
        for player, shown, taken in rows:
            offer, places = checked_pick(catalogue, shown, taken)
            if catalogue.knobs:
                offer = list(map(numbering.number, offer))
            for items, place in single_picks(offer, places) if offer else ():
                owners.append(players.setdefault(player, len(players)))
                offered.extend(items)
                bounds.append(len(offered))
                chosen.append(place)
            done.append(1)
    order, starts = _by_player(np.array(owners))
    places_in_history = np.arange(len(order)) - np.repeat(starts[:-1], np.diff(starts))
    starts = np.append(np.flatnonzero(places_in_history % _LONGEST_RUN == 0), len(order))
    return Picks(starts, order, np.array(bounds), np.array(offered), np.array(chosen))


def _by_player(owners: Ints) -> tuple[Ints, Ints]:
    return np.argsort(owners, kind="stable"), np.append(0, np.bincount(owners).cumsum())


@contextmanager
def _naming_row(name: str, shape: str, done: Sequence[int]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Row {len(done) + 1} of the {name}: {error}") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"Row {len(done) + 1} of the {name}: give {shape}.") from error
