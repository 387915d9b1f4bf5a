"""Says in a sentence why an item suits a player."""

from typing import Any

from playsense.content.catalogue import Catalogue
from playsense.content.player import Player

_CLEAR_LIKING = 0.5  # logits
_NEAR_TARGET = 0.1


def sentence(
    player: Player,
    catalogue: Catalogue,
    thing: Any,
    *,
    target: float,
    target_now: float,
    probe: bool,
) -> str:
    chance = player.chance(thing)
    if abs(chance - target_now) <= _NEAR_TARGET:
        fit = "about as hard as it should be"
    else:
        fit = "on the easy side" if chance > target_now else "on the hard side"
    if abs(target_now - target) > 0.02:
        fit += " for an easier turn" if target_now > target else " for a harder turn"
    figures = f"{fit} (an expected result of {chance:.0%}, for a target of {target_now:.0%})"
    if catalogue.knobs:
        return f"This level is {figures}."
    return f"{catalogue.ids[thing]!r} {_appeal(player, catalogue, thing, probe)}is {figures}."


def _appeal(player: Player, catalogue: Catalogue, index: int, probe: bool) -> str:
    state, features, likes = player.state, catalogue.tag_features, player.likes()
    tags = catalogue.items[catalogue.ids[index]]
    if not tags:
        return ""
    if probe:
        unknown = max(tags, key=lambda tag: state.parts["liking_variance"][features[tag]])
        return f"tests whether the player likes {unknown}, and "
    worth, best = max((likes[features[tag] - 1], tag) for tag in tags)
    if worth < _CLEAR_LIKING:
        return f"adds variety with {best}, and "
    seen = state.parts["offers"][features[best]] > 0
    return f"has {best}, which {'the player likes' if seen else 'most players like'}, and "
