"""Opens a saved player, on the content that they were saved with or on a changed one."""

from typing import NamedTuple

from playsense.compiled import Floats, Ints, Record, Records, brief, inlined
from playsense.content.model import recent
from playsense.content.model.player import (
    Player,
    learn_absence,
    learn_pick,
    learn_result,
    refresh,
)
from playsense.content.model.recent import Log
from playsense.errors import InputError


class Saved(NamedTuple):
    """A save, with its names turned into the numbers of the content that it is opened on."""

    same: bool
    """Whether that content has the save's fingerprint."""
    player: Records
    """One PLAYER."""
    components: Records
    factors: Floats
    """By factor, the mean and the variance."""
    features: Ints
    parts: Records
    """The PART of each of those features."""
    attempts: Log
    picks: Log


def reopen(player: Player, saved: Saved) -> None:
    """Make a newcomer the saved player. On a changed content, recent events are learnt again.

    The save's numbers are taken to be below LARGEST in size, and its logs to be sound.
    """
    if saved.same:
        _restore_shared(player, saved)
    else:
        _replay(player, saved.attempts, saved.picks)
    state, offers = player.state, saved.player[0]["offers"]
    if not _restore_parts(state.parts, saved.parts, saved.features, saved.same, offers):
        raise InputError("What it holds of a tag or an item is damaged.")
    state.player[0] = saved.player[0]


def _restore_shared(player: Player, saved: Saved) -> None:
    """Restore what has a meaning only on the very same content."""
    components, factors = player.state.components, player.state.factors
    if len(saved.components) != len(components) or len(saved.factors) != len(factors):
        raise InputError("Its ability or its factors do not fit its content.")
    for index in range(len(components)):
        components[index] = saved.components[index]
    for index in range(len(factors)):
        if saved.factors[index, 1] < 0.0:
            raise InputError("Its factors are damaged.")
        factors[index]["mean"] = saved.factors[index, 0]
        factors[index]["variance"] = saved.factors[index, 1]
    refresh(player)


def _replay(player: Player, attempts: Log, picks: Log) -> None:
    at, end = recent.extent(attempts)
    while at < end:
        values, thing, at = recent.event_at(attempts, at)
        if len(thing):
            learn_result(player, thing, values[0], values[0])
        else:
            learn_absence(player, values[0])
    at, end = recent.extent(picks)
    while at < end:
        places, things, at = recent.event_at(picks, at)
        learn_pick(player, things, places)


@brief
def _restore_parts(parts: Records, saved: Records, features: Ints, same: bool, offers: int) -> bool:
    """Return whether the saved parts were sound."""
    for index in range(len(parts)):
        parts[index].exposure = parts[index].exposed = 0.0
    for index in range(len(features)):
        part, old = parts[features[index]], saved[index]
        if not _is_sound(old, offers):
            return False
        # A belief stands if most of its events are too old to have been learnt again.
        may_stand = features[index] > 0
        if same or (may_stand and old.tries > 2.0 * part.tries):
            part.ability, part.ability_variance = old.ability, old.ability_variance
            part.form, part.form_variance = old.form, old.form_variance
            part.last_result = old.last_result
        if same or (may_stand and old.offers > 2.0 * part.offers):
            part.liking, part.liking_variance = old.liking, old.liking_variance
        part.tries, part.wins = max(part.tries, old.tries), max(part.wins, old.wins)
        part.offers, part.done = max(part.offers, old.offers), max(part.done, old.done)
        part.last_attempt = old.last_attempt
        part.exposure, part.exposed = old.exposure, old.exposed
    return True


@inlined
def _is_sound(part: Record, offers: int) -> bool:
    least = min(part.ability_variance, min(part.form_variance, part.liking_variance))
    least = min(least, min(min(part.tries, part.wins), min(part.offers, part.done)))
    least = min(least, min(part.last_attempt, part.last_result))
    least = min(least, min(part.exposure, part.exposed))
    return bool(least >= 0.0 and part.exposed <= offers)
