"""A player's latest events, which are kept to be learnt again when the content changes.

An event is some *values* and some things. An attempt has its result and its thing, a time away has
its days and no thing, and a pick has the places that were taken and the things on offer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.content.model.tables import Numbers

KEPT_ATTEMPTS = 1000
KEPT_PICKS = 300


class Log(NamedTuple):
    kept: int
    """How many of the latest events count. Older ones are dropped when room runs out."""
    used: Ints
    """How many events there are, and where the last one ends."""
    numbers: Floats
    """For each event: how many numbers its values and its things are, and then those."""


def new_log(kept: int, room: int) -> Log:
    return Log(kept, np.zeros(2, np.int64), np.empty(room))


def added(log: Log, values: Numbers, things: Numbers) -> Log:
    """Add an event. Return the same log, or a new one if that was full."""
    _, used, numbers = log
    size, at = 2 + len(values) + len(things), int(used[1])
    if at + size > len(numbers):
        log = _with_room(log, size)
        _, used, numbers = log
        at = int(used[1])
    used[0] += 1
    used[1] = at + size
    numbers[at], numbers[at + 1] = len(values), len(things)
    at += 2
    for value in values:
        numbers[at] = value
        at += 1
    for number in things:
        numbers[at] = number
        at += 1
    return log


def log_of(kept: int, events: Sequence[tuple[Numbers, Numbers]]) -> Log:
    """Make a log of each event's values and things. In Python this is quicker than `added`."""
    numbers: list[float] = []
    for values, things in events:
        numbers += (len(values), len(things), *values, *things)
    used = np.array([len(events), len(numbers)], np.int64)
    return Log(kept, used, np.array(numbers, np.float64))


def extent(log: Log) -> tuple[int, int]:
    """Return where the events that count start and end."""
    at, numbers = 0, log.numbers
    for _ in range(log.used[0] - log.kept):
        at += 2 + int(numbers[at]) + int(numbers[at + 1])
    return at, int(log.used[1])


def event_at(log: Log, at: int) -> tuple[Floats, Floats, int]:
    """Return an event's values and things, and where the next event starts."""
    numbers = log.numbers
    middle = at + 2 + int(numbers[at])
    end = middle + int(numbers[at + 1])
    return numbers[at + 2 : middle], numbers[middle:end], end


def _with_room(log: Log, size: int) -> Log:
    start, end = extent(log)
    roomy = new_log(log.kept, 2 * (end - start + size))
    roomy.used[0], roomy.used[1] = min(log.used[0], log.kept), end - start
    old, new = log.numbers[start:end], roomy.numbers
    for at in range(end - start):
        new[at] = old[at]
    return roomy
