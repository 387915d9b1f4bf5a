"""One player's ability on a scale from easy (0) to hard (1): the filter behind every level choice.

The win curve is logistic, and its slope is unknown. The filter is a Gaussian sum with two
components for each slope, one for a steady player and one for a changing player, who has a trend.
They pass weight to each other as in the interacting multiple model filter (Blom and Bar-Shalom).

The functions run both as plain Python, on a list of `Component`, and compiled, on records with the
same fields. So this module does not import Numba.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

# The mean of sigmoid(z) over a normal z is near sigmoid(mean / √(1 + PROBIT × variance)).
PROBIT = math.pi / 8

SLOPES = (2.0, 5.5, 15.0, 40.0, 110.0, 300.0)
SLOPE_WEIGHTS = (0.12, 0.21, 0.25, 0.22, 0.14, 0.06)


class AbilityParameters(NamedTuple):
    """How players differ and change. The defaults were tuned on simulated players.

    Sizes are in logits, and rates are for one result. A step is a normal draw.
    """

    first_mean: float = 0.5
    """A newcomer's ability, on the scale from 0 to 1."""
    first_sd: float = 0.45
    """Its sd, on the same scale."""
    first_changing: float = 0.42
    """The share of newcomers who are changing."""
    steady_drift: float = 0.03
    """The sd of a steady player's step."""
    changing_drift: float = 0.05
    """The sd of a changing player's step, beside their trend."""
    start_rate: float = 0.004
    """The chance that a steady player starts to change, with a jump and a new trend."""
    stop_rate: float = 0.003
    """The chance that a changing player becomes steady."""
    jump_sd: float = 1.3
    """The sd of that jump."""
    trend_mean: float = 0.045
    """The mean of a new trend, which is above 0 as most change is learning."""
    trend_sd: float = 0.08
    """The sd of a new trend."""
    trend_drift: float = 0.002
    """The sd of a step in the trend."""
    usual_slope: float = 12.0
    """The slope at which the sizes of change hold as given."""
    slope_power: float = 0.8
    """On a steeper curve the same change is more logits: by this power of the slopes' ratio."""
    rust_days: float = 10.0
    """The time away that has half the effect of a very long one."""
    rust_share: float = 0.8
    """The share of players whom a very long time away leaves rusty."""
    rust_mean: float = 2.1
    """What a rusty player loses."""
    rust_sd: float = 1.2
    """The sd of that loss."""
    fluke: float = 0.01
    """The share of results that say nothing of ability, such as a dropped controller."""
    reach: float = 5.0
    """How far an ability is followed once it is half the scale's length past an end."""
    bias_rate: float = 0.017
    """The weight of the latest result in the running mean of the forecasts' error."""
    bias_gain: float = 1.4
    """The multiple of that mean by which the aim leaves the target."""


@dataclass(slots=True)
class Component:
    """A normal belief about ability and its trend, given one slope. Units are the scale's."""

    weight: float
    slope: float
    """The logits from one end of the scale to the other."""
    mean: float = 0.0
    variance: float = 0.0
    trend: float = 0.0
    trend_variance: float = 0.0
    covariance: float = 0.0


Components: TypeAlias = Sequence[Component]
"""A steady and then a changing component, for each slope. Their weights sum to 1."""


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(0.5 * logit)


def new_components() -> list[Component]:
    """Make room for a belief, which `start` then fills in. Only this function allocates."""
    pairs = zip(SLOPES, SLOPE_WEIGHTS, strict=True)
    return [Component(weight / 2, slope) for slope, weight in pairs for _ in range(2)]


def start(components: Components, parameters: AbilityParameters, mean: float, sd: float) -> None:
    """Forget the player. Each slope keeps its weight."""
    for pair in range(0, len(components), 2):
        steady, changing = components[pair], components[pair + 1]
        weight, unit = steady.weight + changing.weight, _unit(steady, parameters)
        changing.weight = weight * parameters.first_changing
        steady.weight = weight - changing.weight
        steady.mean = changing.mean = mean
        steady.variance = changing.variance = sd * sd
        changing.trend = parameters.trend_mean * unit
        changing.trend_variance = (parameters.trend_sd * unit) ** 2
        changing.covariance = 0.0


def rescale(components: Components, origin: float, length: float) -> None:
    """Restate the belief on a scale that starts at `origin` and is `length` long."""
    for component in components:
        component.slope *= length
        component.mean = (component.mean - origin) / length
        component.trend /= length
        component.variance /= length * length
        component.trend_variance /= length * length
        component.covariance /= length * length


def mean_ability(components: Components) -> float:
    total = 0.0
    for component in components:
        total += component.weight * component.mean
    return total


def hold(components: Components, before: float, result: float) -> None:
    """Keep a win from lowering the mean ability below `before`, or a loss from raising it.

    A trend, or a change of mind about the slope, can do either by a little.
    """
    shortfall = before - mean_ability(components)
    if (result == 1.0 and shortfall > 0.0) or (result == 0.0 and shortfall < 0.0):
        for component in components:
            component.mean += shortfall * (1.0 + 1e-6)


def expected_result(
    components: Components, position: float, offset: float, noise: float
) -> tuple[float, float]:
    """Return the expected result at a position, flukes aside, and how fast it falls there.

    `offset` is the logits that other causes add, and `noise` is 1 + PROBIT × their variance.
    """
    expected = fall = 0.0
    for component in components:
        slope = component.slope
        shrink = 1.0 / math.sqrt(noise + PROBIT * slope * slope * component.variance)
        chance = sigmoid(shrink * (slope * (component.mean - position) + offset))
        expected += component.weight * chance
        fall += component.weight * chance * (1.0 - chance) * shrink * slope
    return expected, fall


def with_flukes(parameters: AbilityParameters, chance: float) -> float:
    """Allow for the results that are as good as a coin's toss."""
    return chance + parameters.fluke * (0.5 - chance)


def chance_above(components: Components, position: float, logit: float) -> tuple[float, float]:
    """Return the probability that the true logit at a position exceeds `logit`, and its fall."""
    total = fall = 0.0
    for component in components:
        width = math.sqrt(2.0 * component.variance)
        lead = (component.mean - position - logit / component.slope) / width
        total += component.weight * 0.5 * math.erfc(-lead)
        fall += component.weight * math.exp(-lead * lead) / width
    return total, fall / math.sqrt(math.pi)


def position_for(components: Components, wanted: float, noise: float) -> float:
    """Return the position at which `expected_result` is `wanted`, by guarded Newton steps.

    With a `noise` of 0 it is the position that the ability exceeds with that probability.
    """
    position, low, high, stride = mean_ability(components), -math.inf, math.inf, 0.25
    for _ in range(60):
        if noise > 0.0:
            expected, fall = expected_result(components, position, 0.0, noise)
        else:
            expected, fall = chance_above(components, position, 0.0)
        if abs(expected - wanted) < 1e-6:
            break
        if expected > wanted:
            low = position
        else:
            high = position
        position += min(max((expected - wanted) / (fall + 1e-300), -stride), stride)
        stride *= 2.0
        if not low < position < high:
            position = 0.5 * (low + high)
    return position


def update(
    components: Components,
    parameters: AbilityParameters,
    position: float,
    result: float,
    offset: float,
    noise: float,
) -> tuple[float, float, float]:
    """Learn from a result, given `offset` and `noise` as in `expected_result`.

    Return the result that was expected, and the log likelihood's gradient and curvature along
    `offset`, from which the other causes can learn.
    """
    fluke = parameters.fluke
    total = expected = gradient = curvature = 0.0
    for component in components:
        slope, variance, covariance = component.slope, component.variance, component.covariance
        shrink = 1.0 / math.sqrt(noise + PROBIT * slope * slope * variance)
        chance = sigmoid(shrink * (slope * (component.mean - position) + offset))
        seen = chance + fluke * (0.5 - chance)
        weight = component.weight * seen**result * (1.0 - seen) ** (1.0 - result)
        pull, firmness = shrink * (result - chance), shrink * shrink * chance * (1.0 - chance)
        expected += component.weight * seen
        total += weight
        gradient += weight * pull
        curvature += weight * firmness
        pull *= slope
        firmness *= slope * slope
        component.weight = weight
        component.mean += variance * pull
        component.variance -= variance * variance * firmness
        if covariance != 0.0:
            component.trend += covariance * pull
            component.covariance -= variance * covariance * firmness
            component.trend_variance -= covariance * covariance * firmness
    # No component is ever ruled out.
    least = 1e-9
    scale = (1.0 - least * len(components)) / total
    for component in components:
        component.weight = component.weight * scale + least
    return expected, gradient / total, curvature / total


def predict(components: Components, parameters: AbilityParameters) -> None:
    """Move on to the next result: players drift, follow their trend, and start or stop changing."""
    for pair in range(0, len(components), 2):
        steady, changing = components[pair], components[pair + 1]
        unit = _unit(steady, parameters)
        stopping = changing.weight * parameters.stop_rate
        share = stopping / (steady.weight + stopping)
        gap = changing.mean - steady.mean
        steady.mean += share * gap
        steady.variance += share * (changing.variance - steady.variance + (1.0 - share) * gap * gap)
        steady.variance += (parameters.steady_drift / steady.slope) ** 2
        steady.weight += stopping
        changing.weight -= stopping
        _start_changing(
            steady, changing, parameters, parameters.start_rate, 0.0, parameters.jump_sd
        )
        changing.mean += changing.trend
        changing.variance += 2.0 * changing.covariance + changing.trend_variance
        changing.variance += (parameters.changing_drift * unit) ** 2
        changing.covariance += changing.trend_variance
        changing.trend_variance += (parameters.trend_drift * unit) ** 2
        # Results far from the player's level say nothing, and would let the belief run away.
        reach = 1.0 + parameters.reach / steady.slope
        if abs(changing.mean - 0.5) > reach or changing.variance > 0.25 * reach * reach:
            _rein_in(changing, reach)


def learn(
    components: Components,
    parameters: AbilityParameters,
    bias: float,
    position: float,
    result: float,
) -> float:
    """Take one whole step where ability is the only cause, and return the new bias."""
    before = mean_ability(components)
    expected, _, _ = update(components, parameters, position, result, 0.0, 1.0)
    predict(components, parameters)
    hold(components, before, result)
    return tracked_bias(parameters, bias, result - expected)


def absence(parameters: AbilityParameters, days: float) -> float:
    """Return the effect of so many days away, from 0 for none to 1 for very many."""
    return days * days / (days * days + parameters.rust_days * parameters.rust_days)


def rust(components: Components, parameters: AbilityParameters, days: float) -> None:
    """Allow for time away, after which a player is probably worse, and picks up again."""
    share = absence(parameters, days) * parameters.rust_share
    for pair in range(0, len(components), 2):
        steady, changing = components[pair], components[pair + 1]
        unit = _unit(steady, parameters)
        changing.mean -= share * parameters.rust_mean * unit
        changing.variance += share * (parameters.rust_sd * unit) ** 2
        _start_changing(
            steady, changing, parameters, share, -parameters.rust_mean, parameters.rust_sd
        )


def tracked_bias(parameters: AbilityParameters, bias: float, error: float) -> float:
    """Return the running mean of the forecasts' error, after one more result."""
    return bias + parameters.bias_rate * (error - bias)


def aim(parameters: AbilityParameters, target: float, bias: float) -> float:
    """Return the forecast to aim for. It is lower for a player who keeps beating the forecasts."""
    return min(max(target - parameters.bias_gain * bias, 0.4 * target), 0.6 + 0.4 * target)


def _start_changing(
    steady: Component,
    changing: Component,
    parameters: AbilityParameters,
    rate: float,
    jump: float,
    jump_sd: float,
) -> None:
    """Move a share of the steady weight to the changing component, and match the moments."""
    unit, moved = _unit(steady, parameters), steady.weight * rate
    steady.weight -= moved
    changing.weight += moved
    share = moved / changing.weight
    rest = 1.0 - share
    gap = steady.mean + jump * unit - changing.mean
    trend_gap = parameters.trend_mean * unit - changing.trend
    variance = steady.variance + (jump_sd * unit) ** 2 + rest * gap * gap
    trend_variance = (parameters.trend_sd * unit) ** 2 + rest * trend_gap * trend_gap
    changing.mean += share * gap
    changing.trend += share * trend_gap
    changing.variance = rest * changing.variance + share * variance
    changing.trend_variance = rest * changing.trend_variance + share * trend_variance
    changing.covariance = rest * (changing.covariance + share * gap * trend_gap)


def _rein_in(component: Component, reach: float) -> None:
    if abs(component.mean - 0.5) > reach:
        component.mean = 0.5 + math.copysign(reach, component.mean - 0.5)
        component.trend = 0.0
    excess = max(component.variance / (0.25 * reach * reach), 1.0)
    component.variance /= excess
    component.covariance /= excess


def _unit(steady: Component, parameters: AbilityParameters) -> float:
    """Return the length on the scale of one logit's worth of change."""
    ratio = steady.slope / parameters.usual_slope
    return math.pow(ratio, parameters.slope_power) / steady.slope


FILTER_FUNCTIONS = (
    *(sigmoid, start, rescale, mean_ability, hold, expected_result, with_flukes, chance_above),
    *(position_for, update, predict, learn, absence, rust, tracked_bias, aim),
    *(_start_changing, _rein_in, _unit),
)
"""What compiled code must register with Numba before it calls the filter."""
