"""A turn as the model sees it: the offer, and what each impulse would make the player do.

An outcome is a place in the offer, or the place after its end for taking nothing.
"""

import math

import numpy as np

from playsense.compiled import Floats, Ints, Record, outlined
from playsense.taste.model.state import FEW_KINDS, NO_KIND, kinds, outcomes
from playsense.taste.parameters import AWAY, ERRAND, FRESH, HABIT, QUEST, VARIETY, WANDER

_NEGLIGIBLE = 1e-3  # a familiarity


@outlined
def set_offer(state: Record, offer: Ints, fresh: Floats, quest: int) -> None:
    """Put the offer in order of kind, so that the order in which it was given has no effect."""
    known, offered = kinds(state), 0
    for kind in range(len(known)):
        known[kind].place = NO_KIND
    for given in range(len(offer)):
        known[offer[given]].place = given
    for kind in range(len(known)):
        if known[kind].place != NO_KIND:
            outcome = outcomes(state)[offered]
            outcome.kind, outcome.fresh = kind, fresh[known[kind].place] if len(fresh) else 0.0
            known[kind].place = offered
            offered += 1
    state.offered, state.told_fresh, state.quest = offered, len(fresh) > 0, quest


@outlined
def set_urges(state: Record, probe: int) -> None:
    """Work out where each impulse leads. `probe` is the kind that was added to the offer."""
    results, nothing, many = outcomes(state), state.offered, state.kind_count > FEW_KINDS
    for impulse in range(ERRAND + 1):
        # In a large catalogue nearly everything is unfamiliar, and an urge that treats all kinds
        # alike would take the credit for the slight liking of each. So their common part is cut.
        guessed = impulse == VARIETY or (impulse == FRESH and not state.told_fresh)
        common = math.inf if many and guessed else 0.0
        for place in range(nothing):
            urge = _urge(state, impulse, results[place], probe)
            results[place].urges[impulse], common = urge, min(common, urge)
        results[nothing].urges[impulse] = impulse == WANDER or (impulse == AWAY and state.away)
        whole, rest = 0.0, 0.0
        for place in range(nothing + 1):
            urges = results[place].urges
            whole += urges[impulse]
            urges[impulse] = max(urges[impulse] - common, 0.0)
            rest += urges[impulse]
        state.forecast.active[impulse] = rest / whole if rest else 0.0
        for place in range(nothing + 1 if rest else 0):
            results[place].urges[impulse] /= rest


@outlined
def _urge(state: Record, impulse: int, outcome: Record, probe: int) -> float:
    kind = outcome.kind
    familiarity: float = np.float64(kinds(state)[kind].familiarity)
    unfamiliar = 1.0 / (1.0 + familiarity)
    if impulse == HABIT:
        return 1.0 if kind == state.last_taken else 0.0
    if impulse == FRESH:
        return outcome.fresh if state.told_fresh else 1.0 if kind == probe else unfamiliar
    if impulse == VARIETY:
        return unfamiliar * unfamiliar
    # The errand is the quest step if the game names them; else, among few kinds, a recent kind.
    if impulse == QUEST or (impulse == ERRAND and (state.hears_quests or state.quest != NO_KIND)):
        return 1.0 if kind == state.quest else 0.0
    if impulse == ERRAND and state.kind_count <= FEW_KINDS and kind != probe:
        return state.parameters.errand_floor + familiarity  # type: ignore[no-any-return]
    return 0.0


@outlined
def remember(state: Record, chosen: int) -> None:
    known, decay = kinds(state), state.parameters.familiarity_decay
    for kind in range(len(known)):
        known[kind].familiarity *= decay * (known[kind].familiarity > _NEGLIGIBLE)
    if state.offered:
        state.away = chosen == NO_KIND
    if chosen != NO_KIND:
        state.last_taken = chosen
        known[chosen].familiarity += 1.0
    if state.quest != NO_KIND:
        state.hears_quests = True
