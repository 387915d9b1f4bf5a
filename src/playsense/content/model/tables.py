"""The flat arrays that the Director's compiled functions work on.

A *feature* is something that an item has: being an item at all, a tag or knob, or being this very
item. They are numbered in that order. What is known of an item is a weighted sum over its features.
"""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from playsense.compiled import Floats, Records, Stream, brief, inlined
from playsense.content.model.parameters import FeatureParameters, OfferParameters
from playsense.skill.ability import AbilityParameters, Component

OVERALL, TAG, ITEM = range(3)  # the kinds of feature
NOTHING = -1
LARGEST = 1e15  # of any number that a game gives or a save holds

Numbers: TypeAlias = Sequence[float] | Floats
"""Python may pass a list to a function that it runs as it is. Compiled code passes an array."""


def _record(floats: str, integers: str = "") -> np.dtype[np.void]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i8") for name in integers.split()]
    return np.dtype(fields)


ABILITY_PARAMETERS = _record(" ".join(AbilityParameters._fields))
FEATURE_PARAMETERS = _record(" ".join(FeatureParameters._fields))
OFFER_PARAMETERS = _record(" ".join(OfferParameters._fields))
COMPONENT = _record(" ".join(field.name for field in dataclasses.fields(Component)))

# An item's position on the ability scale is 0.5 + (middle − ease) / span.
SCALE = _record("middle span difficulty_slope", "tags")
# The ease that a feature gains for each unit of log(1 + tries) and of log(1 + wins), for having
# been in the last attempt, and for each unit by which that attempt's result was above a half.
GAINS = "practice mastery warmth momentum"
# The variances are the fit's uncertainty. `spread` is the logarithm of how much more than its kind
# a feature sets players apart. `prevalence` is the share of the items that have it.
WEIGHTS = f"ease ease_variance spread {GAINS} appeal appeal_variance"
FEATURE = _record(f"{WEIGHTS} prevalence", "kind")
LINK = _record("weight", "feature")
# `difficulty` is the designer's, from −0.5 to 0.5. The links run from `start` to before `end`.
ITEM_ROW = _record("difficulty ease appeal", "start end retired")
FACTOR = _record("kept habit")
# `whole` is 1 for a knob that takes whole numbers, and otherwise 0.
KNOB = _record("easy hard whole")

# `exposure` is the share of the recent offers, as it stood at the offer numbered `exposed`.
ABILITY_FIELDS = (
    "ability ability_variance form form_variance tries wins last_attempt last_result done"
)
SAVED_FIELDS = f"{ABILITY_FIELDS} liking liking_variance offers exposure exposed".split()
ABILITY_PART = _record(ABILITY_FIELDS)
# `usual_form` is the variance that the form returns to.
# The last three are scratch space, and are 0 between calls.
PART = _record(f"{' '.join(SAVED_FIELDS)} usual_form mean square taken")
# `lean` is the factor's mean after the readout.
FACTOR_PART = _record("mean variance lean offer_mean offer_square")
# `probe` is 1 more than the item that tests the player's taste in the latest offer, or 0.
PLAYER = _record(
    "bias surprise", "key attempts picks offers favourite favourite_since just_picked probe"
)
CANDIDATE = _record("score liking chance", "item")


class Tables(NamedTuple):
    """What all players share."""

    scale: Records
    """One SCALE."""
    ability: Records
    """One ABILITY_PARAMETERS."""
    offer: Records
    """One OFFER_PARAMETERS."""
    kinds: Records
    """A FEATURE_PARAMETERS for each kind of feature."""
    features: Records
    links: Records
    items: Records
    feature_factors: Floats
    """By feature and factor. Factors are the ways in which players' tastes go together."""
    item_factors: Floats
    """By item and factor."""
    factors: Records
    readout: Floats
    """For each hidden unit: a weight from each factor, a constant, and a weight to each factor."""


class State(NamedTuple):
    """One player."""

    player: Records
    """One PLAYER."""
    components: Records
    parts: Records
    """A PART for each feature."""
    factors: Records
    """A FACTOR_PART for each factor."""
    candidates: Records
    """Scratch space: the items that a call is about, and its answers."""
    stream: Stream
    """Scratch space for random draws."""


def new_state(tables: Tables, components: Records, key: int = 0) -> State:
    """Return a newcomer, whose general ability is a copy of `components`."""
    parts = np.zeros(len(tables.features), PART)
    _start_parts(parts, tables.features, tables.kinds)
    factors = np.zeros(len(tables.factors), FACTOR_PART)
    for factor in range(len(factors)):
        factors[factor]["variance"] = 1.0
    player = np.zeros(1, PLAYER)
    player[0]["key"], player[0]["favourite"] = key, NOTHING
    candidates = np.zeros(len(tables.items), CANDIDATE)
    return State(player, components.copy(), parts, factors, candidates, np.zeros(1, np.uint64))


@brief
def _start_parts(parts: Records, features: Records, kinds: Records) -> None:
    for index in range(len(parts)):
        part, feature = parts[index], features[index]
        kind, spread = kinds[feature.kind], math.exp(feature.spread)
        part.ability_variance = spread * kind.ability_variance + feature.ease_variance
        part.form_variance = part.usual_form = spread * kind.form_variance
        part.liking_variance = kind.liking_variance + feature.appeal_variance


@inlined
def compose(tables: Tables, index: int) -> None:
    """Add up an item's ease, appeal and factors from those of its features."""
    item, item_factors = tables.items[index], tables.item_factors
    item.ease, item.appeal = -tables.scale[0].difficulty_slope * item.difficulty, 0.0
    for factor in range(item_factors.shape[1]):
        item_factors[index, factor] = 0.0
    for place in range(item.start, item.end):
        weight, feature = tables.links[place].weight, tables.links[place].feature
        item.ease += weight * tables.features[feature].ease
        item.appeal += weight * tables.features[feature].appeal
        for factor in range(item_factors.shape[1]):
            item_factors[index, factor] += weight * tables.feature_factors[feature, factor]
