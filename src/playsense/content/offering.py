"""Puts a varied offer together: what the player likes, among what they can just about do."""

import math

import numpy as np

from playsense.compiled import Record, brief, inlined, random_uniform
from playsense.content.exposure import exposure_of
from playsense.content.liking import utility
from playsense.content.success import advantage, offset_of, position_of
from playsense.content.tables import State, Tables
from playsense.skill import ability
from playsense.skill.next_level import even_draw

inlined(even_draw)


@inlined
def ideal(tables: Tables, state: State, target: float) -> tuple[float, float]:
    """Return the position that meets the aim, and the logits for each unit of position there.

    It is that of an item whose features add nothing, and whose noise is like the first item's.
    """
    aim = ability.aim(tables.offer[0], target, state.player[0].bias)
    _, noise = offset_of(tables, state, tables.items[state.candidates[0].item])
    position = ability.position_for(state.components, aim, noise)
    _, fall = ability.expected_result(state.components, position, 0.0, noise)
    return position, max(fall / (aim * (1.0 - aim)) * math.sqrt(noise), 1e-3)


@inlined
def start_draws(state: State, branch: int) -> None:
    """The draws are the same until the next event, so that asking changes nothing."""
    player = state.player[0]
    turn = np.uint64(2 * (player.attempts + player.picks) + branch)
    state.stream[0] = np.uint64(player.key) + turn * np.uint64(0xD1342543DE82EF95)


@brief
def offer(
    tables: Tables, state: State, count: int, wanted: int, target: float, repeat: bool
) -> int:
    """Move the best of the first `count` candidates to the front, and return how many there are.

    That is `wanted`, unless too few of them are neither retired nor done.
    """
    candidates, parameters, parts = state.candidates, tables.offer[0], state.parts
    count, best_liking = _score(tables, state, count, target, repeat)
    wanted, tags = min(wanted, count), tables.scale[0].tags
    player = state.player[0]
    draw = even_draw(player.key % 1000 / 1000, float(player.offers))
    player.probing = wanted > 1 and player.picks > 0 and draw < parameters.probe_share
    for place in range(wanted):
        probe = player.probing > 0 and place == wanted - 1
        weight = 0.0 if probe else parameters.other_liking
        if place == 0:
            weight = parameters.first_liking if wanted > 1 else parameters.only_liking
        for tag in range(1, tags + 1):
            parts[tag].mean = _tag_cost(tables, state, tag, place, wanted, probe)
        best, best_score = place, -math.inf
        for other in range(place, count):
            candidate = candidates[other]
            item, shortfall = tables.items[candidate.item], best_liking - candidate.liking
            score = candidate.score - weight * shortfall / (shortfall + parameters.liking_logits)
            for link in range(item.start + 1, item.end):
                score -= parts[tables.links[link].feature].mean
            if score > best_score:
                best, best_score = other, score
        winner, loser = candidates[best], candidates[place]
        winner.score, winner.liking = loser.score, loser.liking
        winner.item, loser.item = loser.item, winner.item
        for link in range(tables.items[loser.item].start + 1, tables.items[loser.item].end):
            if tables.links[link].feature <= tags:
                parts[tables.links[link].feature].taken += 1.0
    for tag in range(1, tags + 1):
        parts[tag].mean = parts[tag].taken = 0.0
    return wanted


@inlined
def _score(
    tables: Tables, state: State, count: int, target: float, repeat: bool
) -> tuple[int, float]:
    """Drop what may not be offered and score the rest. Return their number and best liking."""
    candidates, parameters, player = state.candidates, tables.offer[0], state.player[0]
    position, slope = ideal(tables, state, target)
    tags, attempts = tables.scale[0].tags, state.parts[0].tries
    for feature in range(tags + 1):
        state.parts[feature].mean = advantage(
            tables.features[feature], state.parts[feature], attempts
        )
    start_draws(state, 0)
    kept, most = 0, -math.inf
    for place in range(count):
        index = candidates[place].item
        item = tables.items[index]
        offset, score = 0.0, parameters.jitter * random_uniform(state.stream)
        for link in range(item.start, item.end):
            offset += tables.links[link].weight * state.parts[tables.links[link].feature].mean
        own = tables.links[item.end - 1].feature
        if item.retired or (own > tags and state.parts[own].done > 0.0 and not repeat):
            continue
        if own > tags and state.parts[own].exposure + state.parts[own].tries > 0.0:
            offset += advantage(tables.features[own], state.parts[own], attempts)
            score -= _repeat_cost(state.parts[own], parameters, player.offers, repeat)
        miss = offset + slope * (position - position_of(tables.scale[0], item))
        candidate = candidates[kept]
        candidate.item, candidate.liking = index, utility(tables, state, index)
        candidate.score = score - (miss / parameters.miss_logits) ** 2
        kept, most = kept + 1, max(most, candidate.liking)
    state.parts[0].mean = 0.0
    return kept, most


@inlined
def _repeat_cost(part: Record, parameters: Record, offers: int, repeat: bool) -> float:
    recent = min(exposure_of(part, parameters, offers) / (1.0 - parameters.exposure_kept), 1.0)
    cost: float = parameters.repeat_cost * (recent + (part.tries > 0.0 and not repeat))
    return cost


@inlined
def _tag_cost(
    tables: Tables, state: State, tag: int, place: int, wanted: int, probe: bool
) -> float:
    """Return what a tag takes off an item's score for one place in the offer."""
    parameters, part = tables.offer[0], state.parts[tag]
    exposure = exposure_of(part, parameters, state.player[0].offers)
    # The first of several places may always go to the favourite, and the others make up for it.
    limit = max(parameters.most_exposure, tables.features[tag].prevalence)
    if place == 0 and wanted > 1:
        return 0.0
    cost: float = parameters.excess_cost * max(exposure - limit, 0.0) ** 2
    cost += parameters.doubling_cost * part.taken + parameters.exposure_cost * exposure
    return float(cost - parameters.probe_gain * part.liking_variance * probe)
