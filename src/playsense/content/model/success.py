"""How well one player will do on an item, and what a result teaches.

The logit of success is the player's general ability less the item's difficulty, plus a lasting
part, a form and a gain from practice for each of the item's features. The parts are independent
normal beliefs, updated by assumed-density filtering.
"""

import math

from playsense.compiled import Record, Records, brief, inlined
from playsense.content.model.exposure import count_offer
from playsense.content.model.tables import State, Tables
from playsense.skill import ability
from playsense.skill.ability import PROBIT

# The ability filter is plain Python for `Difficulty`, and is compiled for the Director here.
for _function in ability.FILTER_FUNCTIONS:
    inlined(_function)


@brief
def start_ability(components: Records, parameters: Records, mean: float) -> None:
    ability.start(components, parameters[0], mean, parameters[0].first_sd)


@inlined
def position_of(scale: Record, item: Record) -> float:
    position: float = 0.5 + (scale.middle - item.ease) / scale.span
    return position


@inlined
def history_of(part: Record, attempts: float) -> tuple[float, float, float, float]:
    """Return what a feature's GAINS are multiplied by, after so many attempts in all."""
    warm = 1.0 if part.last_attempt == attempts else 0.0
    momentum = warm * (part.last_result - 0.5)
    return math.log(1.0 + part.tries), math.log(1.0 + part.wins), warm, momentum


@inlined
def advantage(feature: Record, part: Record, attempts: float) -> float:
    """Return the logits that a feature adds for this player."""
    if part.tries == 0.0:
        return 0.0
    tries, wins, warm, momentum = history_of(part, attempts)
    gains = feature.practice * tries + feature.mastery * wins + feature.warmth * warm
    return float(part.ability + part.form + gains + feature.momentum * momentum)


@inlined
def offset_of(tables: Tables, state: State, item: Record) -> tuple[float, float]:
    """Return the logits that an item's features add, and their noise as `ability` defines it."""
    offset = variance = 0.0
    for place in range(item.start, item.end):
        link = tables.links[place]
        part = state.parts[link.feature]
        offset += link.weight * advantage(tables.features[link.feature], part, state.parts[0].tries)
        variance += link.weight * link.weight * (part.ability_variance + part.form_variance)
    return offset, 1.0 + PROBIT * variance


@inlined
def update_parts(
    tables: Tables, state: State, item: Record, result: float, gradient: float, curvature: float
) -> None:
    """Learn from the log likelihood's gradient and curvature, then drift."""
    for place in range(item.start, item.end):
        link = tables.links[place]
        part, kind = state.parts[link.feature], tables.kinds[tables.features[link.feature].kind]
        pull, firmness = link.weight * gradient, link.weight * link.weight * curvature
        lasting, passing, kept = part.ability_variance, part.form_variance, kind.form_kept
        part.ability += lasting * pull
        part.ability_variance += kind.ability_drift - lasting * lasting * firmness
        part.form = kept * (part.form + passing * pull)
        passing -= passing * passing * firmness
        part.form_variance = part.usual_form + kept * kept * (passing - part.usual_form)
        part.tries, part.wins = part.tries + 1.0, part.wins + result
        part.last_attempt, part.last_result = state.parts[0].tries, result


@brief
def chance(tables: Tables, state: State, index: int) -> float:
    """Return the expected result on an item."""
    item = tables.items[index]
    offset, noise = offset_of(tables, state, item)
    position = position_of(tables.scale[0], item)
    expected, _ = ability.expected_result(state.components, position, offset, noise)
    return ability.with_flukes(tables.ability[0], expected)


@brief
def record(tables: Tables, state: State, index: int, result: float, target: float) -> None:
    """Learn from a result on an item, on a turn whose target was `target`."""
    item, player, offer = tables.items[index], state.player[0], tables.offer[0]
    offset, noise = offset_of(tables, state, item)
    position = position_of(tables.scale[0], item)
    _, gradient, curvature = ability.update(
        state.components, tables.ability[0], position, result, offset, noise
    )
    ability.predict(state.components, tables.ability[0])
    update_parts(tables, state, item, result, gradient, curvature)
    if result >= offer.done_from:
        state.parts[tables.links[item.end - 1].feature].done = 1.0
    bias = ability.tracked_bias(offer, player.bias, result - target)
    player.bias = min(max(bias, -offer.most_bias), offer.most_bias)
    if not player.just_picked:  # it was handed out alone, with no offer observed
        state.candidates[0].item = index
        count_offer(tables, state, 1 - player.just_picked)  # a literal 1 would compile it again
    player.just_picked = 0
    player.attempts += 1


@brief
def away(tables: Tables, state: State, days: float) -> None:
    """Allow for time away: the player may be rusty, and their form has passed."""
    ability.rust(state.components, tables.ability[0], days)
    kept = 1.0 - ability.absence(tables.ability[0], days)
    for part in state.parts:
        if part.tries > 0.0:
            part.form *= kept
            part.form_variance += (1.0 - kept * kept) * (part.usual_form - part.form_variance)
