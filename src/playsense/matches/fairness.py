"""Whether the opponent's matches look like real ones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from playsense.decision import Choice
from playsense.games.arena.moves import IDLE_MOVES
from playsense.games.arena.records import FRAMES_A_SECOND
from playsense.matches.arena_match import ArenaMatch
from playsense.matches.turn_match import TurnMatch

_CLEAR_LEAD = 0.1  # in a game with only a result, a value nearer zero is nobody's lead


@dataclass(frozen=True)
class Fairness:
    draws: float
    """The share of matches drawn."""
    blunders: float
    """The share of its moves that were in the worst tenth and clearly worse than average."""
    blunders_by_third: tuple[float, float, float]
    lead_changes: float
    """In a match, on average."""
    idle: float | None = None
    """In the arena, the share of its moves that were waits or guards."""
    damage_rate: float | None = None
    """In the arena, the health that it took from the player each second."""


def fairness(matches: Iterable[ArenaMatch | TurnMatch]) -> Fairness:
    """Measure finished matches. They are read one at a time, so they need not all be kept."""
    blunders, decisions = np.zeros(3), np.zeros(3)
    played = draws = lead_changes = idle = damage = frames = 0
    for match in matches:
        choices = match.decisions
        for number, choice in enumerate(choices):
            blunders[3 * number // len(choices)] += choice.plain_blunder
            decisions[3 * number // len(choices)] += 1
        played += 1
        draws += match.result == 0.5
        lead_changes += _lead_changes(choices)
        if isinstance(match, ArenaMatch):
            idle += sum(choice.move in IDLE_MOVES for choice in choices)
            for fought in match.rounds:
                damage += match.arena.hp - fought.frame.health[match.player_side]
                frames += len(fought.key_log)
    early, middle, late = (blunders / np.maximum(decisions, 1)).tolist()
    total = max(float(decisions.sum()), 1.0)
    return Fairness(
        draws=draws / max(played, 1),
        blunders=float(blunders.sum()) / total,
        blunders_by_third=(early, middle, late),
        lead_changes=lead_changes / max(played, 1),
        idle=idle / total if frames else None,
        damage_rate=damage / frames * FRAMES_A_SECOND if frames else None,
    )


def _lead_changes(choices: list[Choice]) -> int:
    sides = []
    for choice in choices:
        decision = choice.decision
        lead = decision.lead if decision.keeps_score else decision.lead + choice.trade
        if abs(lead) > (1.0 if decision.keeps_score else _CLEAR_LEAD):
            sides.append(lead > 0)
    return int(np.count_nonzero(np.diff(sides)))
