"""Puts a varied offer together: what the player likes, among what they can just about do."""

import math

import numpy as np

from playsense.compiled import Record, Records, brief, inlined, random_uniform
from playsense.content.model.exposure import exposure_of
from playsense.content.model.liking import utility
from playsense.content.model.success import advantage, offset_of, position_of
from playsense.content.model.tables import State, Tables
from playsense.skill import ability
from playsense.skill.next_level import even_draw

inlined(even_draw)


@inlined
def ideal(
    components: Records, parameters: Record, bias: float, target: float, noise: float
) -> tuple[float, float]:
    """Return the position that meets the aim, and the logits for each unit of position there.

    It is that of an item whose features add nothing.
    """
    aim = ability.aim(parameters, target, bias)
    position = ability.position_for(components, aim, noise)
    _, fall = ability.expected_result(components, position, 0.0, noise)
    return position, max(fall / (aim * (1.0 - aim)) * math.sqrt(noise), 1e-3)


@inlined
def first_draw(player: Record, branch: int) -> np.uint64:
    """The draws are the same until the next event, so that asking changes nothing."""
    turn = np.uint64(2 * (player.attempts + player.picks) + branch)
    return np.uint64(player.key) + turn * np.uint64(0xD1342543DE82EF95)


@brief
def offer(
    tables: Tables, state: State, count: int, given: bool, wanted: int, target: float, repeat: bool
) -> int:
    """Move the best of the first `count` candidates to the front, and return how many there are.

    That is `wanted`, unless too few of them are neither retired nor done. Unless the candidates
    are `given`, they are the first items.
    """
    candidates, parameters, parts = state.candidates, tables.offer[0], state.parts
    for place in range(0 if given else count):
        candidates[place].item = place
    player, features, items, links = state.player[0], tables.features, tables.items, tables.links
    _, noise = offset_of(tables, state, items[candidates[0].item])
    position, slope = ideal(state.components, parameters, player.bias, target, noise)
    count, best_liking = _score(tables, state, count, position, slope, repeat)
    wanted, tags = min(wanted, count), tables.scale[0].tags
    draw = even_draw(player.key % 1000 / 1000, float(player.offers))
    probing = wanted > 1 and player.picks > 0 and draw < parameters.probe_share
    for place in range(wanted):
        probe = probing and place == wanted - 1
        weight = 0.0 if probe else parameters.other_liking
        if place == 0:
            weight = parameters.first_liking if wanted > 1 else parameters.only_liking
        for tag in range(1, tags + 1):
            cost = _tag_cost(parts[tag], features[tag].prevalence, parameters, player.offers, probe)
            # The first of several places may always go to the favourite; the others make up for it.
            parts[tag].mean = 0.0 if place == 0 and wanted > 1 else cost
        best, best_score = place, -math.inf
        for other in range(place, count):
            candidate = candidates[other]
            item, shortfall = items[candidate.item], best_liking - candidate.liking
            score = candidate.score - weight * shortfall / (shortfall + parameters.liking_logits)
            for link in range(item.start + 1, item.end):
                score -= parts[links[link].feature].mean
            if score > best_score:
                best, best_score = other, score
        winner, loser = candidates[best], candidates[place]
        winner.score, winner.liking = loser.score, loser.liking
        winner.item, loser.item = loser.item, winner.item
        for link in range(items[loser.item].start + 1, items[loser.item].end):
            if links[link].feature <= tags:
                parts[links[link].feature].taken += 1.0
    for tag in range(1, tags + 1):
        parts[tag].mean = parts[tag].taken = 0.0
    player.probe = candidates[wanted - 1].item + 1 if probing else 0
    return wanted


@inlined
def _score(
    tables: Tables, state: State, count: int, position: float, slope: float, repeat: bool
) -> tuple[int, float]:
    """Drop what may not be offered and score the rest. Return their number and best liking."""
    candidates, parameters, player = state.candidates, tables.offer[0], state.player[0]
    features, links, parts = tables.features, tables.links, state.parts
    tags, attempts = tables.scale[0].tags, parts[0].tries
    for feature in range(tags + 1):
        parts[feature].mean = advantage(features[feature], parts[feature], attempts)
    state.stream[0] = first_draw(player, 0)
    kept, most = 0, -math.inf
    for place in range(count):
        index = candidates[place].item
        item = tables.items[index]
        offset, score = 0.0, parameters.jitter * random_uniform(state.stream)
        for link in range(item.start, item.end):
            offset += links[link].weight * parts[links[link].feature].mean
        own = links[item.end - 1].feature
        if item.retired or (own > tags and parts[own].done > 0.0 and not repeat):
            continue
        if own > tags and parts[own].exposure + parts[own].tries > 0.0:
            offset += advantage(features[own], parts[own], attempts)
            score -= _repeat_cost(parts[own], parameters, player.offers, repeat)
        miss = offset + slope * (position - position_of(tables.scale[0], item))
        candidate = candidates[kept]
        candidate.item, candidate.liking = index, utility(tables, state, index)
        candidate.score = score - (miss / parameters.miss_logits) ** 2
        kept, most = kept + 1, max(most, candidate.liking)
    parts[0].mean = 0.0
    return kept, most


@inlined
def _repeat_cost(part: Record, parameters: Record, offers: int, repeat: bool) -> float:
    recent = min(exposure_of(part, parameters, offers) / (1.0 - parameters.exposure_kept), 1.0)
    cost: float = parameters.repeat_cost * (recent + (part.tries > 0.0 and not repeat))
    return cost


@inlined
def _tag_cost(
    part: Record, prevalence: float, parameters: Record, offers: int, probe: bool
) -> float:
    """Return what a tag takes off an item's score for one place in the offer."""
    exposure = exposure_of(part, parameters, offers)
    limit = max(parameters.most_exposure, prevalence)
    cost: float = parameters.excess_cost * max(exposure - limit, 0.0) ** 2
    cost += parameters.doubling_cost * part.taken + parameters.exposure_cost * exposure
    return float(cost - parameters.probe_gain * part.liking_variance * probe)
