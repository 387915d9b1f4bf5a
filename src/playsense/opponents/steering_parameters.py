"""The tuned numbers of the controller that keeps a running score close."""

from dataclasses import dataclass

from playsense.compiled import as_records


@dataclass(frozen=True, kw_only=True)
class SteeringParameters:
    """Distances in the score are in margins, and times are a match's progress from 0 to 1.

    *Strain* is how hard the opponent has had to play so far, from 0 for random moves to 1 for the
    best. The values were chosen by trial against simulated fighters, for a small final gap, a held
    win rate and lively play. `playsense study even` measures all three.
    """

    margin: float = 0.0225
    """The lead that it aims to finish with, won or lost, as a share of the greatest lead."""
    widening_from: float = 0.8
    """Past this strength, either way, better moves add little, so the margin widens instead."""
    widening: float = 4.0
    """The growth of the margin's logarithm for each unit of strength beyond that."""

    closing_from: float = 0.78
    """When it starts to give up its reserve and close in on the margin."""
    committed_at: float = 0.88
    """When the side that is to win is settled."""
    closed_at: float = 0.97
    """When it aims at the margin and nothing else."""

    reserve: float = 1.1
    """Kept in hand until the closing, on the side that is harder to get back to."""
    reserve_onset: float = 10.0
    """How quickly that reserve builds up with the strain."""
    strain_prior: float = 10.0
    """The margins' worth of unstrained play that the first few moves are averaged with."""
    strained_from: float = 0.15
    """The strain past which a player counts as hard to hold."""
    strained_reserve: float = 11.0
    """The further reserve for each unit of strain beyond that."""

    correction_gain: float = 0.05
    """The share of each miss that is added to the correction for a lasting miss."""
    most_correction: float = 3.3
    early_risk_weight: float = 0.3
    """What a move's variance costs before the closing. At the end it costs 1."""
    temperature: float = 0.022
    """Moves whose costs differ by less are all about as likely."""

    headroom: float = 2.0
    """How far past its aim, or past level, a move may be able to carry it at no cost."""
    overshoot_weight: float = 0.5
    """The cost of each point beyond that, as a move that was expected to miss may not."""

    action_weight: float = 0.2
    """The usual worth of a point that either side scores, which keeps a match lively."""
    action_weight_per_lull: float = 0.11
    """How that grows for each margin by which the match lags a lively pace."""
    least_action_weight: float = -0.5
    most_action_weight: float = 0.8
    less_action_at: float = 1.1
    """When it needs to gain or give up more than this, it starts to care less for liveliness."""
    no_action_at: float = 3.3
    """When it is this far off, it does not care at all."""

    blunder_share: float = 0.04
    """The most of its moves that may be plain blunders."""
    blunder_head_start: float = 25.0
    """The moves that it is credited with at the start, so that an early blunder is possible."""
    harmless: float = 0.1
    """A blunder that loses less may exceed that share, if scoring would put it too far ahead."""
    harmless_cost: float = 0.6
    """What such a blunder then costs, so that it is played only in place of a sure score."""
    patience: float = 0.1
    """When it starts to aim for a win, if the player has not yet tried to score."""
    limit_slack: float = 2.0
    """How far its play may stray past a floor or a ceiling, in all."""
    limit_return: float = 0.2
    """How far inside that limit it then plays, as a strength."""


STEERING_RECORDS = as_records(SteeringParameters())
