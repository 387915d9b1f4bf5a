"""Why an item suits a player, as the phrases of a sentence."""

from playsense.content.model.player import Player, likes
from playsense.content.model.tables import NOTHING, Numbers

PHRASES = (
    "This level is ",
    "{item} is ",
    "{item} tests whether the player likes {tag}, and is ",
    "{item} adds variety with {tag}, and is ",
    "{item} has {tag}, which the player likes, and is ",
    "{item} has {tag}, which most players like, and is ",
    "about as hard as it should be",
    "on the easy side",
    "on the hard side",
    "",
    " for an easier turn",
    " for a harder turn",
    " (an expected result of {chance:.0%}, for a target of {aim:.0%}).",
)
_LEVEL, _UNTAGGED, _PROBE, _VARIETY, _LIKED, _POPULAR = range(6)
_FITTING, _EASY, _HARD, _USUAL_TURN, _EASIER_TURN, _HARDER_TURN, _FIGURES = range(6, len(PHRASES))

_CLEAR_LIKING = 0.5  # logits
_NEAR_TARGET = 0.1
_NEAR_USUAL = 0.02


def appeal(player: Player, thing: Numbers, tags: Numbers, ranks: Numbers) -> tuple[int, int]:
    """Return the opening phrase, and the feature of the tag that it names, or NOTHING.

    `tags` are the item's features, and `ranks` their places in the alphabet, which settle a tie.
    """
    if len(tags) == 0:
        return _LEVEL if len(player.steps) else _UNTAGGED, NOTHING
    parts, best = player.state.parts, int(tags[0])
    if thing[0] + 1 == player.state.player[0]["probe"]:
        for tag in tags:
            if parts[int(tag)]["liking_variance"] > parts[best]["liking_variance"]:
                best = int(tag)
        return _PROBE, best
    worths, rank = likes(player), ranks[0]
    for place in range(len(tags)):
        lead = worths[int(tags[place]) - 1] - worths[best - 1]
        if lead > 0.0 or (lead == 0.0 and ranks[place] > rank):
            best, rank = int(tags[place]), ranks[place]
    if worths[best - 1] < _CLEAR_LIKING:
        return _VARIETY, best
    return _LIKED if parts[best]["offers"] > 0 else _POPULAR, best


def phrases(opening: int, chance: float, aim: float, target: float) -> tuple[int, int, int, int]:
    """Return the whole sentence. `aim` is this turn's target, and `target` the usual one."""
    fit = _FITTING if abs(chance - aim) <= _NEAR_TARGET else _EASY if chance > aim else _HARD
    turn = _EASIER_TURN if aim > target else _HARDER_TURN
    return opening, fit, turn if abs(aim - target) > _NEAR_USUAL else _USUAL_TURN, _FIGURES
