"""A turn as the model sees it: the offer, and what each impulse would make the player do."""

import math
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Records, compiled, inlined, kernel
from playsense.taste.beliefs import Singles
from playsense.taste.styles import (
    AWAY,
    ERRAND,
    FEW_KINDS,
    FRESH,
    HABIT,
    NO_KIND,
    QUEST,
    VARIETY,
    WANDER,
)

_FADING = 0.8  # what is left of a kind's familiarity after a turn
_NEGLIGIBLE = 1e-3

MEMORY = np.dtype(
    [
        ("last_taken", "<i4"),
        ("away", "u1"),  # 1 if the last offer was turned down
        ("hears_quests", "u1"),  # 1 once the game has named a quest step
    ]
)


class Cues(NamedTuple):
    """What is known before the player chooses."""

    offer: Ints
    fresh: Floats  # the game's word on each offered kind, from 0 to 1; empty if it gave none
    quest: int
    probe: int  # the kind that was added to the offer
    familiarity: Singles  # of every kind
    memory: Records  # one MEMORY


class Situation(NamedTuple):
    """An outcome is a place in the offer, or the place after its end for taking nothing."""

    offer: Ints
    urges: Floats  # for each impulse and the errand, its chance of each outcome
    active: Floats  # how far each can act on this offer, from 0 to 1


@compiled
def situation_of(cues: Cues) -> Situation:
    nothing, memory = len(cues.offer), cues.memory[0]
    urges = np.zeros((ERRAND + 1, nothing + 1))
    urges[WANDER, nothing] = 1.0
    urges[AWAY, nothing] = memory.away
    for place, kind in enumerate(cues.offer):
        unfamiliar = 1.0 / (1.0 + cues.familiarity[kind])
        guess = 1.0 if kind == cues.probe else unfamiliar
        urges[HABIT, place] = kind == memory.last_taken
        urges[QUEST, place] = kind == cues.quest
        urges[FRESH, place] = cues.fresh[place] if len(cues.fresh) else guess
        urges[VARIETY, place] = unfamiliar**2
        urges[ERRAND, place] = _errand(cues, kind)
    active, many = np.zeros(len(urges)), len(cues.familiarity) > FEW_KINDS
    for impulse, urge in enumerate(urges):
        # In a large catalogue nearly everything is unfamiliar, and an urge that treats all kinds
        # alike would take the credit for the slight liking of each.
        guessed = impulse == VARIETY or (impulse == FRESH and not len(cues.fresh))
        active[impulse] = _to_chances(urge, _least(urge[:nothing]) if many and guessed else 0.0)
    return Situation(cues.offer, urges, active)


@inlined
def _least(urge: Floats) -> float:
    least = math.inf
    for strength in urge:
        least = min(least, strength)
    return least


@inlined
def _to_chances(urge: Floats, common: float) -> float:
    """Take `common` off each outcome, scale the rest to chances, and return what part it was."""
    whole, rest = 0.0, 0.0
    for outcome in range(len(urge)):
        whole += urge[outcome]
        urge[outcome] = max(urge[outcome] - common, 0.0)
        rest += urge[outcome]
    if rest == 0.0:
        return 0.0
    for outcome in range(len(urge)):
        urge[outcome] /= rest
    return rest / whole


@inlined
def _errand(cues: Cues, kind: int) -> float:
    """The quest step if the game names them; else, among few kinds, what was done lately."""
    if cues.memory[0].hears_quests or cues.quest != NO_KIND:
        return 1.0 if kind == cues.quest else 0.0
    if len(cues.familiarity) > FEW_KINDS or kind == cues.probe:
        return 0.0
    return 0.05 + np.float64(cues.familiarity[kind])


@kernel
def remember(cues: Cues, chosen: int) -> None:
    memory, familiarity = cues.memory[0], cues.familiarity
    for kind in range(len(familiarity)):
        familiarity[kind] *= _FADING * (familiarity[kind] > _NEGLIGIBLE)
    if len(cues.offer):
        memory.away = chosen == NO_KIND
    if chosen != NO_KIND:
        memory.last_taken = chosen
        familiarity[chosen] += 1.0
    memory.hears_quests |= cues.quest != NO_KIND
