"""What the model believes before it has seen a choice: styles of play and shapes of taste.

A player is a vector of numbers on a log scale: the behaviour below, then one liking per kind.
"""

import numpy as np

from playsense.compiled import Floats

# Impulses, in the order in which they get their chance to decide a turn. Each is a log-odds.
WANDER = 0  # take nothing
AWAY = 1  # take nothing again
HABIT = 2  # take the kind taken last
QUEST = 3  # take the step that the game says the quest asks for
FRESH = 4  # take what is new, such as a probe
VARIETY = 5  # take a kind not taken lately
IMPULSES = 6

ERRAND = 6  # the log-odds that a player who wants nothing on offer does a chore and does not leave
OUTSIDE = 7  # the pull of everything that is not on offer
BEHAVIOUR = 8  # where the likings begin

# Families of style: what competes with the offer.
_SETTLES = 0  # nothing: the best of what is there will do
_PICKY = 1  # doing nothing, which has a worth of its own
_SEEKS = 2  # the absent kinds: the player wants a kind, whether it is there or not

# Priors: a mean and a standard deviation for some of the numbers above. The others are _RARE.
_Prior = dict[int, tuple[float, float]]
_RARE, _SOME, _OFTEN = (-5.5, 1.3), (-2.5, 1.2), (-0.5, 0.8)
_ERRATIC: _Prior = dict.fromkeys(range(IMPULSES), _SOME)
_FAMILIES: dict[int, _Prior] = {
    _SETTLES: {OUTSIDE: (-15.0, 0.01), WANDER: _SOME},
    _PICKY: {OUTSIDE: (0.0, 1.5), ERRAND: (-1.0, 1.5), AWAY: (-3.0, 1.2)},
    _SEEKS: {OUTSIDE: (0.0, 0.01), ERRAND: (-1.0, 1.5)},
}

# Saved tastes refer to styles and shapes by their places, so new ones go at the end.
_STYLES: list[tuple[float, int, _Prior]] = [  # weight, family, and what sets it apart
    # The first three assume little, so a player who changes altogether is described by one.
    (0.03, _SETTLES, _ERRATIC),
    (0.03, _PICKY, _ERRATIC),
    (0.05, _SEEKS, _ERRATIC),
    (0.12, _SETTLES, {}),
    (0.04, _SETTLES, {HABIT: _OFTEN}),
    (0.04, _SETTLES, {VARIETY: _OFTEN}),
    (0.26, _PICKY, {}),
    (0.14, _SEEKS, {}),
    (0.08, _SEEKS, {HABIT: _OFTEN}),
    (0.20, _SEEKS, {FRESH: _OFTEN}),
    (0.04, _SEEKS, {VARIETY: _OFTEN}),
    (0.03, _SEEKS, {QUEST: _OFTEN}),
    (0.03, _SEEKS, {WANDER: _SOME, AWAY: _OFTEN}),
    (0.04, _SEEKS, {OUTSIDE: (-1.0, 0.7), ERRAND: _RARE}),  # often settles after all
]
OPEN_STYLES = 3
STYLE_WEIGHTS: Floats = np.array([weight for weight, _, _ in _STYLES])
STYLE_FAMILIES = np.array([family for _, family, _ in _STYLES])
STYLE_SEEKS = STYLE_FAMILIES == _SEEKS
_PRIORS = np.array(
    [
        [(_FAMILIES[family] | own).get(number, _RARE) for number in range(BEHAVIOUR)]
        for _, family, own in _STYLES
    ]
)
STYLE_MEANS, STYLE_DEVIATIONS = _PRIORS[:, :, 0].copy(), _PRIORS[:, :, 1].copy()

# Shapes of taste: how far the likings lie apart. One kind may stand out from an even taste.
EVEN = 0
MIXED = 1
SHARP = 2
LOOSENED = 3  # only after a shift: the old taste, held less firmly
SHAPE_DEVIATIONS: Floats = np.array([0.55, 1.3, 2.4, 1.2])
SHAPE_WEIGHTS: Floats = np.array([0.06, 0.4, 0.3])
FAVOURITE_MEAN = 2.2
FAVOURITE_DEVIATION = 0.7
NO_KIND = -1

# Up to this many kinds, their correlations are kept and each is tried as the favourite.
FEW_KINDS = 8
