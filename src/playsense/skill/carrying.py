"""Carries a player's ability over to another set of levels. This runs plain or compiled."""

from typing import Any, NamedTuple

import numpy as np

from playsense.skill import ability
from playsense.skill.ability import AbilityParameters, Components
from playsense.skill.ability_saving import LEAST_SLOPE, MOST_SLOPE
from playsense.skill.next_level import Ends, Spacing, interpolate, position_at, steps_of

_UNSHARED_SD = 0.35  # of an ability that is carried to levels which share none with the old


class Shared(NamedTuple):
    """The fractions of the levels that both sets have, in the old set and in the new.

    Of a stretch of numbers that both cover, they are the ends and any listed numbers between.
    """

    olds: Any
    news: Any


def in_one_order(shared: Shared, both_listed: bool) -> Shared:
    """Keep the most levels that rise in both sets: a longest increasing subsequence.

    Levels that have mostly changed their order no longer mean what they did, so then none is kept.
    """
    olds, news = _sorted(shared)
    lengths, befores, last = np.zeros(len(olds) + 1, np.int64), np.zeros(len(olds), np.int64), -1
    for place in range(len(olds)):
        before = -1  # whose length is the spare 0 at the end
        for other in range(place):
            if news[other] < news[place] and lengths[other] > lengths[before]:
                before = other
        lengths[place], befores[place] = lengths[before] + 1, before
        last = place if lengths[place] > lengths[last] else last
    count = lengths[last]
    count *= 2 * count > len(olds) if both_listed else count == len(olds)
    kept = Shared(np.zeros(count), np.zeros(count))
    for place in range(count - 1, -1, -1):
        kept.olds[place], kept.news[place], last = olds[last], news[last], befores[last]
    return kept


def _sorted(shared: Shared) -> Shared:
    """Sort by the old fraction, and drop repeats."""
    olds, news, count = np.zeros(len(shared.olds)), np.zeros(len(shared.olds)), 0
    while count < len(olds):
        least = -1
        for place in range(len(olds)):
            is_left = count == 0 or shared.olds[place] > olds[count - 1]
            if is_left and (least < 0 or shared.olds[place] < shared.olds[least]):
                least = place
        if least < 0:
            break
        olds[count], news[count], count = shared.olds[least], shared.news[least], count + 1
    return Shared(olds[:count], news[:count])


def placed(shared: Shared, spacing: Spacing, old: Ends, new: Ends, new_listed: bool) -> Spacing:
    """Return where new levels lie on the old levels' scale. They must share at least one.

    Shared levels stay where they are. Those past them go on at their average spacing.
    """
    olds, news = shared if new_listed else _with_bends(shared, spacing)
    first, last = position_at(spacing, olds[0]), position_at(spacing, olds[-1])
    if len(olds) > 1:
        pace = (last - first) / (news[-1] - news[0])
    else:
        pace = steps_of(new) / steps_of(old) if steps_of(new) and steps_of(old) else 1.0
    fractions, positions, count = np.zeros(len(olds) + 2), np.zeros(len(olds) + 2), 1
    positions[0] = first - pace * news[0]
    for place in range(len(olds)):
        if fractions[count - 1] + 1e-12 < news[place] < 1 - 1e-12:
            fractions[count], positions[count] = news[place], position_at(spacing, olds[place])
            count += 1
    fractions[count], positions[count] = 1.0, last + pace * (1 - news[-1])
    return Spacing(fractions[: count + 1], positions[: count + 1])


def _with_bends(shared: Shared, spacing: Spacing) -> Shared:
    """A range also keeps the bends of the old spacing that it covers."""
    count = len(shared.olds)
    olds, news = np.zeros(count + len(spacing.fractions)), np.zeros(count + len(spacing.fractions))
    for place in range(count):
        olds[place], news[place] = shared.olds[place], shared.news[place]
    for place in range(len(spacing.fractions)):
        bend = spacing.fractions[place]
        if shared.olds[0] + 1e-9 < bend < shared.olds[-1] - 1e-9:
            olds[count], news[count] = bend, interpolate(bend, shared.olds, shared.news)
            count += 1
    return _sorted(Shared(olds[:count], news[:count]))


def carry(components: Components, shared: Shared, spacing: Any) -> bool:
    """Restate a belief, and the spacing that `placed` gave, on the new levels' own scale.

    It changes nothing, and returns False, if the two scales differ beyond all reason.
    """
    origin, length = (
        float(spacing.positions[0]),
        float(spacing.positions[-1] - spacing.positions[0]),
    )
    for component in components:
        if not LEAST_SLOPE <= component.slope * length <= MOST_SLOPE:
            return False
    ability.rescale(components, origin, length)
    for place in range(len(spacing.positions)):
        spacing.positions[place] = (spacing.positions[place] - origin) / length
    if len(shared.news) == 1:
        # One level fixes where the scales meet, but not how their steps compare.
        anchor = float(position_at(spacing, shared.news[0]))
        for component in components:
            component.variance += (0.5 * (component.mean - anchor)) ** 2
    return True


def start_like(fresh: Components, parameters: AbilityParameters, old: Components) -> None:
    """With no level to go by, keep the share of the way from easiest to hardest, widely."""
    ability.start(fresh, parameters, min(max(ability.mean_ability(old), 0.0), 1.0), _UNSHARED_SD)
