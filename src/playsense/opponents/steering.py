"""The even controller for a game with a running score.

It keeps the score close, and adds up how much better or worse than its set strength that made it
play. The lead less that sum is the *earned lead*, which an opponent who never adapted would have
had. Its sign decides on which side of zero the controller aims to finish. So only the margin
adapts, and a player who plays better than usual still wins.
"""

import math

import numpy as np

from playsense.compiled import Floats, Record, Records, Stream, brief, inlined, random_index
from playsense.decision import is_plain_blunder
from playsense.opponents.challenge import FlatChallenge
from playsense.opponents.steering_parameters import STEERING_RECORDS
from playsense.opponents.strength import clip, move_chances

STEERING = np.dtype(
    [
        ("parameters", STEERING_RECORDS.dtype),
        ("strength", float),
        ("floor", float),
        ("ceiling", float),
        ("decisions", float),
        ("blunders", float),
        ("effort", float),  # the quality of its moves, over that of random ones
        ("room", float),  # the same for the best moves
        ("over_strength", float),  # the quality of its moves, over that expected at its strength
        ("over_floor", float),
        ("over_ceiling", float),
        ("projected", float),  # the lead that it expected after its last move
        ("error", float),  # the sum of the leads that came, less those expected
        ("error_squared", float),
        ("correction", float),  # for a lasting miss: the integral term of a PI controller
        ("aim", float),  # the lead that it wants now, in margins
        ("side", float),  # 1 if it aims to finish ahead, and −1 if behind
        ("keeps_score", bool),  # some decision has had a running score
    ]
)
UNKNOWN = -1.0  # as a progress


def new_steering(strength: float, challenge: FlatChallenge, tuned: Record) -> Records:
    """Start one round at `strength`, which may lie past ±1 for a player whom ±1 cannot match."""
    states = np.zeros(1, STEERING)
    state = states[0]
    state["parameters"], state["strength"] = tuned, strength
    state["floor"], state["ceiling"] = challenge.floor, challenge.ceiling
    return states


@brief
def steer(
    states: Records,
    stream: Stream,
    chances: Floats,
    quality: Floats,
    trade: Floats,
    spread: Floats,
    most_gain: Floats,
    liveliness: Floats,
    standing: tuple[float, float, float],
    progress: float,
    contested: bool,
) -> int:
    state, (lead, lull, scale) = states[0], standing
    tuned = state.parameters
    margin = _margin(state, lead, scale)
    closing = clip((progress - tuned.closing_from) / (tuned.closed_at - tuned.closing_from), 0, 1)
    strain = state.effort / (state.room + tuned.strain_prior * margin)
    wanted = _wanted_trade(state, lead, margin, strain, progress, closing, contested)

    # A move's cost is how far it misses the wanted trade, less its worth as action and as position.
    action_weight = _action_weight(tuned, lull / margin, wanted / margin, strain) * (1 - closing)
    position_weight = 1.0 if wanted > margin else 1 - closing
    risk_weight = tuned.early_risk_weight + (1 - tuned.early_risk_weight) * closing
    allowed_blunders = tuned.blunder_share * (state.decisions + tuned.blunder_head_start)
    headroom = max(max(state.aim, 0.0) * margin + tuned.headroom * margin - lead, 0.0)
    holds_back = lead > 0 and wanted < -margin
    for index in range(len(trade)):
        holds_back |= min(most_gain[index], trade[index]) > headroom + tuned.headroom * margin
    costs, least = chances, math.inf
    for index in range(len(trade)):
        cost = math.sqrt((trade[index] - wanted) ** 2 + risk_weight * spread[index] ** 2)
        cost += tuned.overshoot_weight * max(most_gain[index] - headroom, 0.0)
        position = quality[index] - trade[index]
        cost -= action_weight * liveliness[index] + position_weight * position
        if state.blunders + 1 > allowed_blunders and is_plain_blunder(trade, index, scale):
            # Where a player is wide open, it is a blunder merely not to score.
            harmless = holds_back and trade[index] > -tuned.harmless * margin
            cost += tuned.harmless_cost * margin if harmless else math.inf
        costs[index] = cost
        least = min(least, costs[index])
    for index in range(len(trade)):
        chances[index] = math.exp((least - costs[index]) / (tuned.temperature * margin))

    if state.over_ceiling > tuned.limit_slack * margin:
        move_chances(quality, _within_limits(state, state.ceiling - tuned.limit_return), chances)
    elif state.over_floor < -tuned.limit_slack * margin:
        move_chances(quality, _within_limits(state, state.floor + tuned.limit_return), chances)
    chosen = random_index(stream, chances)
    state.blunders += is_plain_blunder(trade, chosen, scale)
    state.projected = lead + trade[chosen]
    _count_move(state, quality, chosen, chances)
    return chosen


@inlined
def _within_limits(state: Record, strength: float) -> float:
    return clip(strength, state.floor, state.ceiling)


@inlined
def _margin(state: Record, lead: float, scale: float) -> float:
    """A score that jumps about needs a wider margin for the right side to win."""
    tuned = state.parameters
    if state.decisions:
        state.error += lead - state.projected
        state.error_squared += (lead - state.projected) ** 2
    usual_error = math.sqrt(state.error_squared / (state.decisions + 1))
    widening = math.exp(tuned.widening * max(abs(state.strength) - tuned.widening_from, 0.0))
    return float(max(tuned.margin * scale, usual_error) * widening)


@inlined
def _wanted_trade(
    state: Record,
    lead: float,
    margin: float,
    strain: float,
    progress: float,
    closing: float,
    contested: bool,
) -> float:
    """Aim for the planned lead, and aim further if the score keeps falling short of it."""
    tuned = state.parameters
    earned = (lead - state.over_strength) / margin
    if progress < tuned.committed_at or state.side == 0:
        state.side = 1.0 if earned > 0 else -1.0
    aim = math.tanh(earned)
    if progress != UNKNOWN:
        reserve = tuned.reserve * math.tanh(tuned.reserve_onset * strain)
        aim += reserve + tuned.strained_reserve * max(strain - tuned.strained_from, 0.0)
    if not contested and progress > tuned.patience:  # it cannot lose to one who never tries
        aim = state.side = 1.0
    state.aim = (1 - closing) * aim + closing * state.side
    miss = lead - margin * state.aim
    most = tuned.most_correction * margin
    state.correction = clip(state.correction - tuned.correction_gain * miss, -most, most)
    return float(state.correction * (1 - closing) - miss - state.error / (state.decisions + 1))


@inlined
def _action_weight(tuned: Record, lull: float, wanted: float, strain: float) -> float:
    """Return what it is worth that both sides score: more in a lull, less near an early end or
    against a player who is hard to hold, and nothing when far from its aim."""
    weight = clip(
        tuned.action_weight + tuned.action_weight_per_lull * lull,
        tuned.least_action_weight,
        tuned.most_action_weight,
    )
    on_course = clip(
        (tuned.no_action_at - abs(wanted)) / (tuned.no_action_at - tuned.less_action_at), 0, 1
    )
    return float(min(weight, weight * on_course) - max(strain - tuned.strained_from, 0.0))


@inlined
def _count_move(state: Record, quality: Floats, chosen: int, scratch: Floats) -> None:
    strength = _within_limits(state, state.strength)
    state.decisions += 1
    average = move_chances(quality, 0.0, scratch)
    state.effort += quality[chosen] - average
    state.room += move_chances(quality, 1.0, scratch) - average
    state.over_strength += quality[chosen] - move_chances(quality, strength, scratch)
    state.over_floor += quality[chosen] - move_chances(quality, state.floor, scratch)
    state.over_ceiling += quality[chosen] - move_chances(quality, state.ceiling, scratch)
