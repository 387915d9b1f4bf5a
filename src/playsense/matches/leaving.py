"""What a match counts for when its player leaves it.

If leaving cost nothing, a player could walk out of every lost game and be rated on their wins. If
it were a loss, a dropped connection would be one.
"""

import dataclasses
import math
from collections.abc import Callable

from playsense.skill.evidence import Evidence

_CLEARLY_LOST, _LEVEL = -0.5, 0.2  # outlooks, where a sure win is 1 and a sure loss −1
_FEWEST_DECISIONS = 4  # a scale is fitted on whole matches, and misreads a bare opening
_OPEN_LEAD = 0.3  # the share of the greatest lead that can still be made up in a whole match


def is_clearly_lost(outlook: float) -> bool:
    return outlook <= _CLEARLY_LOST


def shows_skill(outlook: float) -> bool:
    """Whether the moves of a match that was left here say anything. Those of a level one do not."""
    return abs(outlook) > _LEVEL


def can_be_read(decisions: float) -> bool:
    return decisions >= _FEWEST_DECISIONS


def evidence_on_leaving(outlook: float, evidence: Callable[[float | None], Evidence]) -> Evidence:
    """A clearly lost match is a loss, a level one counts for nothing, and any other for its moves.

    `outlook` is the player's. `evidence` says what the match showed, given its result or None.
    """
    if is_clearly_lost(outlook):
        return dataclasses.replace(evidence_on_resigning(evidence), left=True)
    if shows_skill(outlook) and can_be_read((shown := evidence(None)).decisions):
        return dataclasses.replace(shown, left=True)
    return Evidence(None, left=True)


def evidence_on_resigning(evidence: Callable[[float | None], Evidence]) -> Evidence:
    """A loss, with the moves only if there were enough of them to read."""
    shown = evidence(0.0)
    if can_be_read(shown.decisions):
        return shown
    return dataclasses.replace(shown, signals={}, decisions=0, turns=[])


def outlook_of_lead(lead: float, progress: float) -> float:
    """Judge a running score. `lead` is a share of the greatest, and tells more near the end."""
    return math.tanh(lead / (_OPEN_LEAD * (1 - progress) + 1e-6))
