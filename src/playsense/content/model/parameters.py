"""The Director's numbers that do not belong to any one item or tag. `fit` sets some of them."""

from typing import NamedTuple

from playsense.skill.ability import AbilityParameters


class FeatureParameters(NamedTuple):
    """How players differ on one kind of feature: all items together, one tag, or one item.

    Each feature adds a lasting part and a passing form to a player's ability, and a part to their
    liking. Sizes are in logits, and rates are for one event that involves the feature.
    """

    ability_variance: float
    """Between players, of the lasting part."""
    ability_drift: float
    """The variance of a step in the lasting part."""
    form_variance: float
    """Between players, and over time, of the form."""
    form_kept: float
    """The share of the form that is still there at the next attempt."""
    ease_variance: float
    """Between features, of the ease. This is the uncertainty of one that has not been fitted."""
    liking_variance: float
    """Between players, of the liking."""
    liking_kept: float
    """The share of the liking that is still there at the next offer."""
    appeal_variance: float
    """Between features, of the appeal."""


class OfferParameters(NamedTuple):
    """How an offer is put together. The item with the best score takes each place in turn."""

    miss_logits: float = 0.45
    """An item this far from the aim loses 1 from its score, and twice as far, 4."""
    liking_logits: float = 4.0
    """An item that is liked this much less than the best loses half of what follows."""
    first_liking: float = 35.0
    """The most that an item loses for being liked less, for the first of several places."""
    only_liking: float = 8.0
    """The same, when the offer is of one item."""
    other_liking: float = 2.0
    """The same, for the other places."""
    doubling_cost: float = 1.5
    """For each tag that the item shares with an item already in the offer."""
    exposure_cost: float = 3.0
    """For each of the item's tags, times the tag's share of the recent offers."""
    most_exposure: float = 0.45
    """The share of the recent offers above which a tag is held back."""
    excess_cost: float = 2000.0
    """Times the square of the share by which a tag is above that."""
    exposure_kept: float = 0.9
    """The weight that the earlier offers keep in that share at each new one."""
    repeat_cost: float = 2.0
    """For an item that was tried before. It doubles for one that has only just been offered."""
    jitter: float = 0.3
    """The most that luck adds to a score."""
    probe_share: float = 0.1
    """The share of offers whose last place goes to the tags that are least known."""
    probe_gain: float = 3.0
    """What that place scores for each unit of variance in the liking."""
    knob_spread: float = 0.25
    """How far a knob may stray from the others, as a share of its range."""
    bias_rate: float = 0.005
    """The weight of the latest result in the running mean of the miss of the target."""
    bias_gain: float = 16.0
    """The multiple of that mean by which the aim leaves the target."""
    most_bias: float = 0.022
    """The limit of that mean, so that a spell without suitable items is soon forgotten."""
    done_from: float = 0.5
    """The result from which an item is done."""
    surprise_limit: float = 4.5
    """How much worse than guessing, in log likelihood, the picks are predicted before the taste is
    learnt afresh."""
    surprise_kept: float = 0.3
    """The share of each liking that is kept then."""
    favourite_picks: float = 25.0
    """The picks for which a tag must have been the best liked for its end to count as a shift."""
    favourite_lead: float = 1.5
    """The logits by which another tag must then lead it."""


class DirectorParameters(NamedTuple):
    """All of the Director's shared numbers, beside those of each feature."""

    overall: FeatureParameters = FeatureParameters(1.5, 0.001, 0.1, 0.9, 0.0, 2.0, 0.99, 0.0)
    """Its lasting ability is followed by the filter in `skill.ability`. Its liking is that of
    taking anything at all."""
    tag: FeatureParameters = FeatureParameters(0.2, 0.001, 0.05, 0.9, 0.15, 1.0, 0.995, 0.5)
    item: FeatureParameters = FeatureParameters(0.1, 0.01, 0.05, 0.7, 0.5, 0.2, 0.99, 0.2)
    difficulty_slope: float = 6.0
    """The logits from the lowest of the designer's difficulties to the highest."""
    ability: AbilityParameters = AbilityParameters()
    offer: OfferParameters = OfferParameters()
