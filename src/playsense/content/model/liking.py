"""What one player will pick from an offer, and what a pick teaches.

The choice is a multinomial logit in which taking nothing is worth 0. An item is worth its appeal to
everyone, plus the player's liking for each of its features, plus its factors times the player's.
Likings and factors are independent normal beliefs. A small fitted network, the readout, corrects
the factors for the way that players bunch into types, which a normal prior cannot express.
"""

import math

from playsense.compiled import Floats, Record, Records, brief, inlined
from playsense.content.model.exposure import count_offer
from playsense.content.model.tables import NOTHING, State, Tables


@inlined
def read_out(readout: Floats, factors: Records) -> None:
    """Set each factor's `lean` from the factors' means."""
    count = len(factors)
    for factor in range(count):
        factors[factor].lean = factors[factor].mean
    for unit in range(len(readout)):
        total = readout[unit, count]
        for factor in range(count):
            total += readout[unit, factor] * factors[factor].mean
        total /= math.sqrt(1.0 + total * total)
        for factor in range(count):
            factors[factor].lean += total * readout[unit, count + 1 + factor]


@inlined
def utility(tables: Tables, state: State, index: int) -> float:
    """Return what an item is worth to the player, in logits over taking nothing."""
    item = tables.items[index]
    total: float = item.appeal
    for place in range(item.start, item.end):
        total += tables.links[place].weight * state.parts[tables.links[place].feature].liking
    for factor in range(len(state.factors)):
        total += tables.item_factors[index, factor] * state.factors[factor].lean
    return total


@inlined
def forecast(tables: Tables, state: State, count: int) -> float:
    """Set the `chance` of the first `count` candidates, and return that of taking nothing."""
    candidates, best = state.candidates, 0.0
    for place in range(count):
        candidates[place].liking = utility(tables, state, candidates[place].item)
        best = max(best, candidates[place].liking)
    total = nothing = math.exp(-best)
    for place in range(count):
        candidates[place].chance = math.exp(candidates[place].liking - best)
        total += candidates[place].chance
    for place in range(count):
        candidates[place].chance /= total
    return nothing / total


@inlined
def gather(tables: Tables, state: State, count: int, chosen: int) -> None:
    """Find the mean and mean square of each feature and factor over the predicted pick."""
    for factor in range(len(state.factors)):
        state.factors[factor].offer_mean = state.factors[factor].offer_square = 0.0
    for place in range(count):
        index, chance = state.candidates[place].item, state.candidates[place].chance
        item = tables.items[index]
        for link in range(item.start, item.end):
            weight, part = tables.links[link].weight, state.parts[tables.links[link].feature]
            part.mean += chance * weight
            part.square += chance * weight * weight + 1e-300  # so that it is not 0 while in use
            if place == chosen:
                part.taken = weight
        for factor in range(len(state.factors)):
            value = tables.item_factors[index, factor]
            state.factors[factor].offer_mean += chance * value
            state.factors[factor].offer_square += chance * value * value


@inlined
def filtered(
    mean: float, variance: float, surplus: float, spread: float, kept: float, usual: float
) -> tuple[float, float]:
    """Return a belief after a pick and a drift towards a mean of 0 and the `usual` variance.

    `surplus` is how much more of the thing was picked than expected, and `spread` is its variance.
    """
    variance /= 1.0 + variance * spread
    return kept * (mean + variance * surplus), usual + kept * kept * (variance - usual)


@inlined
def update(tables: Tables, state: State, count: int, chosen: int) -> None:
    """Learn from what `gather` found."""
    for place in range(count):
        item = tables.items[state.candidates[place].item]
        for link in range(item.start, item.end):
            feature = tables.features[tables.links[link].feature]
            part, kind = state.parts[tables.links[link].feature], tables.kinds[feature.kind]
            if part.square > 0.0:
                part.liking, part.liking_variance = filtered(
                    part.liking,
                    part.liking_variance,
                    part.taken - part.mean,
                    part.square - part.mean * part.mean,
                    kind.liking_kept,
                    kind.liking_variance + feature.appeal_variance,
                )
                part.offers += 1.0
                part.mean = part.square = part.taken = 0.0
    for factor in range(len(state.factors)):
        part, shared, taken = state.factors[factor], tables.factors[factor], 0.0
        if chosen != NOTHING:
            taken = tables.item_factors[state.candidates[chosen].item, factor]
        spread = part.offer_square - part.offer_mean * part.offer_mean
        part.mean, part.variance = filtered(
            part.mean, part.variance, taken - part.offer_mean, spread, shared.kept, 1.0
        )
        part.mean += shared.habit * taken


@inlined
def tag_utility(tables: Tables, state: State, feature: int) -> float:
    """Return the logits that a tag adds to an item's worth."""
    total: float = tables.features[feature].appeal + state.parts[feature].liking
    for factor in range(len(state.factors)):
        total += tables.feature_factors[feature, factor] * state.factors[factor].lean
    return total


@brief
def refresh(readout: Floats, factors: Records) -> None:
    """Bring the readout up to date, as is needed for a new or a loaded player."""
    read_out(readout, factors)


@brief
def predict(tables: Tables, state: State, count: int) -> float:
    """Do what `forecast` does, for a caller that is not compiled."""
    return forecast(tables, state, count)


@brief
def likes(tables: Tables, state: State, utilities: Floats) -> None:
    """Fill in the logits that each tag adds to an item's worth."""
    for tag in range(len(utilities)):
        utilities[tag] = tag_utility(tables, state, 1 + tag)


@brief
def observe(tables: Tables, state: State, count: int, chosen: int, shown: int) -> int:
    """Learn that of the first `count` candidates the one at `chosen` was picked, or NOTHING.

    The first `shown` candidates are counted as an offer. That is more than `count` when others were
    picked from it too, and then 0 for those others.

    Return the tag that has ceased to be the favourite, if the pick showed a shift, or NOTHING.
    """
    player, parameters = state.player[0], tables.offer[0]
    predicted = forecast(tables, state, count)
    if chosen != NOTHING:
        predicted = state.candidates[chosen].chance
    # Page's CUSUM test of guessing against the model.
    player.surprise = max(player.surprise - math.log(max(predicted * (count + 1), 0.05)), 0.0)
    gather(tables, state, count, chosen)
    update(tables, state, count, chosen)
    if player.surprise > parameters.surprise_limit:
        _loosen(tables.features, tables.kinds, state.parts, state.factors, parameters.surprise_kept)
        player.surprise = 0.0
    read_out(tables.readout, state.factors)
    if shown:
        count_offer(tables, state, shown)
    player.picks += 1
    player.just_picked = chosen != NOTHING
    if chosen == NOTHING:
        return NOTHING
    return _follow_favourite(tables, state, tables.items[state.candidates[chosen].item])


@inlined
def _loosen(
    features: Records, kinds: Records, parts: Records, factors: Records, kept: float
) -> None:
    for index in range(1, len(parts)):
        part, feature = parts[index], features[index]
        part.liking *= kept
        part.liking_variance = kinds[feature.kind].liking_variance + feature.appeal_variance
    for factor in range(len(factors)):
        factors[factor].mean *= kept
        factors[factor].variance = 1.0


@inlined
def _follow_favourite(tables: Tables, state: State, item: Record) -> int:
    """Make a tag of the picked item the favourite if it is the best liked, and by enough."""
    player, parameters, tags = state.player[0], tables.offer[0], tables.scale[0].tags
    lasted = player.picks - player.favourite_since >= parameters.favourite_picks
    before, after, best = player.favourite, NOTHING, 0.0
    if before != NOTHING:
        best = tag_utility(tables, state, before) + parameters.favourite_lead * lasted
    for link in range(item.start + 1, item.end):
        feature = tables.links[link].feature
        worth = tag_utility(tables, state, feature)
        if feature <= tags and worth > best:
            after, best = feature, worth
    if after == NOTHING:
        return NOTHING
    for feature in range(1, tags + 1):
        if tag_utility(tables, state, feature) > best:
            return NOTHING
    player.favourite, player.favourite_since = after, player.picks
    former: int = before if lasted else NOTHING
    return former
