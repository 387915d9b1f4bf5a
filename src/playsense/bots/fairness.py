"""Whether the opponent's matches look like real ones."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats
from playsense.decision import Choice
from playsense.errors import InputError
from playsense.matches.match import Match
from playsense.saving import Json

# A smaller lead is nobody's. Both are shares of the greatest lead.
_CLEAR_VALUE, _CLEAR_SCORE = 0.1, 0.0025


@dataclass(frozen=True)
class Fairness:
    draws: float
    """The share of matches drawn."""
    blunders: float
    """The share of its moves that were in the worst tenth and clearly worse than average."""
    blunders_by_third: tuple[float, float, float]
    lead_changes: float
    """In a match, on average."""
    measures: dict[str, float | None]
    """The game's own, by the names in its `measures`. One that never had its chance is None."""

    def to_json(self) -> Json:
        general = {name: value for name, value in vars(self).items() if name != "measures"}
        return general | self.measures


def fairness(matches: Iterable[Match]) -> Fairness:
    """Measure finished matches. They are read one at a time, so they need not all be kept."""
    blunders, decisions = np.zeros(3), np.zeros(3)
    played = draws = lead_changes = 0
    tallies: dict[str, Floats] = defaultdict(lambda: np.zeros(2))
    for match in matches:
        choices = match.decisions
        for number, choice in enumerate(choices):
            blunders[3 * number // len(choices)] += choice.plain_blunder
            decisions[3 * number // len(choices)] += 1
        played += 1
        draws += match.result == 0.5
        lead_changes += _lead_changes(choices)
        for name, tally in match.tallies().items():
            if np.shape(tally) != (2,):
                raise InputError(f"The tally {name!r} must be an amount and what it is out of.")
            tallies[name] += tally
    early, middle, late = (blunders / np.maximum(decisions, 1)).tolist()
    total = max(float(decisions.sum()), 1.0)
    return Fairness(
        draws=draws / max(played, 1),
        blunders=float(blunders.sum()) / total,
        blunders_by_third=(early, middle, late),
        lead_changes=lead_changes / max(played, 1),
        measures={
            name: float(part / whole) if whole else None for name, (part, whole) in tallies.items()
        },
    )


def _lead_changes(choices: list[Choice]) -> int:
    sides = []
    for choice in choices:
        decision = choice.decision
        lead = decision.lead if decision.keeps_score else decision.lead + choice.trade
        if abs(lead) > decision.scale * (_CLEAR_SCORE if decision.keeps_score else _CLEAR_VALUE):
            sides.append(lead > 0)
    return int(np.count_nonzero(np.diff(sides)))
