"""The tuned numbers of the simulated players and of the taste manager."""

from typing import NamedTuple


class PlayerParameters(NamedTuple):
    """The paper's three players, with the values in Vinogradov and Harrison's program."""

    wander: float = 0.1  # the exploration-focused player's chance of leaving whatever is on offer
    follow_quest: float = (
        0.5  # the chance of a quest step, not a walk, if the wanted kind is absent
    )


class OddPlayerParameters(NamedTuple):
    """The other five players. Each value was set by hand, to make its quirk plain in 100 turns."""

    repeat: float = 0.4  # the habitual player's chance of repeating the last kind
    noise: float = 0.25  # the deviation of the maximising player's judgement of a share,
    least_worth: float = 0.2  # and the share under which it would rather take nothing
    tiring: float = 0.7  # what is left of a kind's appeal after the tiring player uses it,
    recovery: float = 0.3  # and the part of the lost appeal that comes back each turn
    careless: float = 1 / 7  # the careless player's chance of taking the first command
    spell_starts: float = 0.05  # the moody player's chance of starting to walk about,
    spell_lasts: float = 0.8  # and of going on


class TasteManagerParameters(NamedTuple):
    """Set by hand, and checked in the taste study."""

    clear_lead: float = 1.5  # how many times an even share a kind needs, to count as the favourite
    half_fresh: float = 3.0  # the turns after its use at which a thing counts as half fresh
