"""How much of what was recently offered had each feature."""

import math

from playsense.compiled import Record, inlined
from playsense.content.model.tables import State, Tables


@inlined
def exposure_of(part: Record, parameters: Record, offers: int) -> float:
    """Return a feature's share of the recent offers, after so many offers in all."""
    if part.exposure == 0.0:
        return 0.0
    exposure: float = part.exposure * math.pow(parameters.exposure_kept, offers - part.exposed)
    return exposure


@inlined
def count_offer(tables: Tables, state: State, count: int) -> None:
    """Count one more offer, of the first `count` candidates."""
    parameters, player = tables.offer[0], state.player[0]
    player.offers += 1
    added = (1.0 - parameters.exposure_kept) / count
    for place in range(count):
        item = tables.items[state.candidates[place].item]
        for link in range(item.start + 1, item.end):
            part = state.parts[tables.links[link].feature]
            part.exposure = exposure_of(part, parameters, player.offers) + added
            part.exposed = player.offers
