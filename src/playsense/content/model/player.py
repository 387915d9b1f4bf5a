"""One player on one content, and the order in which each of a Director's calls is carried out.

A *thing* is an item's number, or the fractions of a level's knobs. Several things are given as one
run of numbers. These functions trust their input. Python runs them as they are, since compiling
them would compile all that they call once more. An event is logged before it is learnt, so that
running out of memory changes nothing.
"""

from collections.abc import MutableSequence
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Records, Stream
from playsense.content.model import levels, liking, offering, recent, success
from playsense.content.model.recent import Log
from playsense.content.model.tables import NOTHING, Numbers, State, Tables, new_state
from playsense.errors import InputError

MOST_BEATS = 1000  # of a rhythm
MOST_PLACES = 1000  # in one offer
_LEVELS_FOR_A_PLACE = 4  # generated, for the player's taste to choose from


class Player(NamedTuple):
    tables: Tables
    state: State
    steps: Floats
    """For each knob, how many steps it has, or 0 if it is real. Items have no knobs."""
    fractions: Floats
    """Scratch space: by level and knob, the levels that a call is about."""


def key_from(stream: Stream) -> int:
    """Return the number from which a player's draws are made, in as many bits as JSON keeps."""
    return int(np.int64(stream[0] >> np.uint64(11)))


def new_player(tables: Tables, components: Records, knobs: Records, key: int) -> Player:
    steps = np.zeros(len(knobs))
    for index in range(len(knobs)):
        steps[index] = knobs[index]["whole"] * abs(knobs[index]["hard"] - knobs[index]["easy"])
    if len(knobs):
        tables = levels.with_own_levels(tables)
    fractions = np.zeros((levels.MOST_SETTINGS, len(knobs)))
    player = Player(tables, new_state(tables, components, key), steps, fractions)
    refresh(player)
    return player


def rhythm_targets(target: float, rhythm: Numbers) -> Floats:
    """Return the target on each turn of the cycle."""
    targets, total = np.full(max(len(rhythm), 1), target), 0.0
    for beat in rhythm:
        total += beat
    for turn in range(len(rhythm)):
        targets[turn] = target + rhythm[turn] - total / len(rhythm)
        if not 0.0 < targets[turn] < 1.0:
            raise InputError("This rhythm takes the target out of the range 0 to 1.")
    return targets


def target_now(player: Player, targets: Floats) -> float:
    turn = player.state.player[0]["attempts"] % len(targets) if len(targets) > 1 else 0
    return float(targets[turn])


def refresh(player: Player) -> None:
    if len(player.state.factors):
        liking.refresh(player.tables.readout, player.state.factors)


def chance(player: Player, thing: Numbers) -> float:
    return success.chance(player.tables, player.state, _index(player, thing))


def predict(player: Player, things: Numbers) -> float:
    """Set the candidates' `chance` to that of each thing, and return that of taking nothing."""
    return liking.predict(player.tables, player.state, _put(player, things))


def likes(player: Player) -> Floats:
    utilities = np.zeros(player.tables.scale[0]["tags"])
    liking.likes(player.tables, player.state, utilities)
    return utilities


def offer(
    player: Player, among: Numbers, restricted: bool, wanted: int, targets: Floats, repeat: bool
) -> int:
    """Move the best things to the front of the candidates, and return how many there are.

    If `restricted` they come from `among`, which is sorted so that its order has no effect.
    """
    tables, state, steps, fractions = player
    count, target = len(tables.items), target_now(player, targets)
    if restricted:
        count = _put(player, among)
    elif len(steps):
        count = min(_LEVELS_FOR_A_PLACE * wanted, count)
        levels.generate(tables, state, fractions, steps, count, target)
    if count == 0:
        state.player[0]["probe"] = 0
        return 0
    return offering.offer(tables, state, count, restricted, wanted, target, repeat)


def record(player: Player, attempts: Log, thing: Numbers, result: Numbers, targets: Floats) -> Log:
    """Learn from the one number in `result`, and return the log with this attempt in it."""
    attempts = recent.added(attempts, result, thing)
    learn_result(player, thing, result[0], target_now(player, targets))
    return attempts


def away(player: Player, attempts: Log, days: Numbers) -> Log:
    """Allow for the one number in `days`, and return the log with this absence in it."""
    if player.state.player[0]["attempts"]:
        attempts = recent.added(attempts, days, days[:0])
    learn_absence(player, days[0])
    return attempts


def observe(player: Player, picks: Log, things: Numbers, places: Numbers) -> tuple[Log, int]:
    """Learn that these places of an offer, in rising order, were taken.

    Return the log with this pick in it, and the tag that has ceased to be the favourite or NOTHING.
    """
    if len(things) == 0:
        return picks, NOTHING
    picks = recent.added(picks, places, things)
    former = learn_pick(player, things, places)
    return picks, NOTHING if len(player.steps) else former


def learn_result(player: Player, thing: Numbers, result: float, target: float) -> None:
    success.record(player.tables, player.state, _index(player, thing), result, target)


def learn_absence(player: Player, days: float) -> None:
    """Before their first result a player has nothing to forget."""
    if player.state.player[0]["attempts"]:
        success.away(player.tables, player.state, days)


def learn_pick(player: Player, things: Numbers, places: Numbers) -> int:
    tables, state, steps, _ = player
    count = shown = _put(player, things)
    if len(places) < 2:
        chosen = int(places[0]) if len(places) else NOTHING
        return liking.observe(tables, state, count, chosen, shown)
    items, former = state.candidates["item"], NOTHING
    for turn in range(len(places)):
        rivals = single_pick(items, count, places, turn)
        for place in range(0 if len(steps) else count):
            items[place] = int(things[items[place]])
        former = max(former, liking.observe(tables, state, rivals, 0, shown))
        shown = 0
    return former


def single_pick(order: MutableSequence[int], count: int, places: Numbers, turn: int) -> int:
    """Make one of several picks from an offer a pick of its own, over all that were left.

    Fill `order` with the offer's places: this pick, those left, and the other picks. Return how
    many come before the other picks.
    """
    rivals = count - len(places) + 1
    order[0], left, other, passed = int(places[turn]), 1, rivals, 0
    for place in range(count):
        if passed == len(places) or place != places[passed]:
            order[left], left = place, left + 1
            continue
        if passed != turn:
            order[other], other = place, other + 1
        passed += 1
    return rivals


def _index(player: Player, thing: Numbers) -> int:
    return _put(player, thing) - 1 if len(player.steps) else int(thing[0])


def _put(player: Player, things: Numbers) -> int:
    """Make these the first candidates, and return their number."""
    tables, state, steps, fractions = player
    items, knobs = state.candidates["item"], len(steps)
    if knobs == 0:
        for place, thing in enumerate(things):
            items[place] = thing
        return len(things)
    count = len(things) // knobs
    for place in range(count):
        items[place] = place
        for knob in range(knobs):
            fractions[place, knob] = things[place * knobs + knob]
    levels.set_levels(tables, fractions, 0, count)
    return count
