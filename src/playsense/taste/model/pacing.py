"""When a probe may be spent. These functions work on `state.pacing`.

Learning a taste has an allowance, which rests once the estimate is tight. After that the model
only watches for a shift, on probes that it earns turn by turn.
"""

from playsense.compiled import Record, outlined
from playsense.taste.model.state import BUDGET_WINDOW


@outlined
def is_learning(state: Record) -> bool:
    return bool(state.pacing.allowance > 0 and not state.pacing.tight)


@outlined
def is_wary(state: Record) -> bool:
    """Whether probes should look for a shift, as they do except when learning a taste."""
    return bool(state.pacing.for_late_kinds > 0 or not is_learning(state))


@outlined
def may_probe(state: Record, suspicion: float) -> bool:
    pacing, parameters, spent = state.pacing, state.parameters, 0
    for age in range(BUDGET_WINDOW - 1):
        spent += pacing.recent[age]
    if pacing.rest > 0 or spent >= pacing.budget:
        return False
    reserve = parameters.reserve if suspicion < parameters.suspicious else 0.0
    return bool(is_learning(state) or pacing.savings >= 1.0 + reserve)


@outlined
def accepts(state: Record, gain: float, spread: float, suspicion: float) -> bool:
    """Decide on the best probe. Watching waits for a turn that teaches more than usual."""
    pacing, parameters = state.pacing, state.parameters
    if is_learning(state):
        pacing.tight = spread < parameters.tight_spread
        if pacing.tight:
            pacing.for_late_kinds = 0
        return bool(not pacing.tight and gain > parameters.least_gain)
    bar = pacing.usual_gain
    if suspicion >= parameters.suspicious:
        bar *= parameters.suspicious_gain
    pacing.usual_gain += parameters.gain_rate * (max(gain, 0.0) - pacing.usual_gain)
    return bool(gain > (0.0 if pacing.savings >= parameters.most_saved else bar))


@outlined
def count_turn(state: Record, probed: bool) -> None:
    pacing = state.pacing
    for age in range(BUDGET_WINDOW - 2, 0, -1):
        pacing.recent[age] = pacing.recent[age - 1]
    pacing.recent[0] = probed
    pacing.rest = pacing.cooldown if probed else max(pacing.rest - 1, 0)
    if is_learning(state):
        pacing.allowance -= probed
        pacing.for_late_kinds = max(pacing.for_late_kinds - probed, 0)
    else:
        pacing.savings = min(pacing.savings - probed + pacing.watch, state.parameters.most_saved)


@outlined
def resume_learning(state: Record, probes: int) -> None:
    """Add to the allowance, up to half of the budget: the player's behaviour is known by now."""
    pacing = state.pacing
    topped_up = min(pacing.allowance + probes, (pacing.budget + 1) // 2)
    pacing.allowance, pacing.tight = max(pacing.allowance, topped_up), False
