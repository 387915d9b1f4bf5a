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

# A mean and a standard deviation for each of the numbers above.
_Prior = dict[int, tuple[float, float]]
_RARE = (-5.5, 1.3)
_SOME = (-2.5, 1.2)
_OFTEN = (-0.5, 0.8)
_CHORES = (-1.0, 1.5)
_SETTLES: _Prior = {OUTSIDE: (-15.0, 0.01), WANDER: _SOME}  # takes the best of what is there
_PICKY: _Prior = {OUTSIDE: (0.0, 1.5), ERRAND: _CHORES, AWAY: (-3.0, 1.2)}  # if it beats nothing
_SEEKS: _Prior = {OUTSIDE: (0.0, 0.01), ERRAND: _CHORES}  # wants a kind, there or not
_HALF_SEEKS: _Prior = {OUTSIDE: (-1.0, 0.7)}  # often settles when it is not
_ERRATIC: _Prior = dict.fromkeys(range(IMPULSES), _SOME)

_STYLES: list[tuple[float, bool, _Prior]] = [  # weight, whether absent kinds pull, prior
    # The first three assume little, so a player who changes altogether is described by one.
    (0.03, False, _SETTLES | _ERRATIC),
    (0.03, False, _PICKY | _ERRATIC),
    (0.05, True, _SEEKS | _ERRATIC),
    (0.12, False, _SETTLES),
    (0.04, False, _SETTLES | {HABIT: _OFTEN}),
    (0.04, False, _SETTLES | {VARIETY: _OFTEN}),
    (0.26, False, _PICKY),
    (0.14, True, _SEEKS),
    (0.08, True, _SEEKS | {HABIT: _OFTEN}),
    (0.16, True, _SEEKS | {FRESH: _OFTEN}),
    (0.04, True, _SEEKS | {VARIETY: _OFTEN}),
    (0.03, True, _SEEKS | {QUEST: _OFTEN}),
    (0.03, True, _SEEKS | {WANDER: _SOME, AWAY: _OFTEN}),
    (0.04, True, _HALF_SEEKS),
]
OPEN_STYLES = 3
STYLE_WEIGHTS: Floats = np.array([weight for weight, _, _ in _STYLES])
STYLE_SEEKS = np.array([seeks for _, seeks, _ in _STYLES])
STYLE_FAMILIES = np.array([2 if seeks else prior[OUTSIDE][0] == 0.0 for _, seeks, prior in _STYLES])
STYLE_MEANS, STYLE_DEVIATIONS = (
    np.array([[prior.get(number, _RARE) for number in range(BEHAVIOUR)] for _, _, prior in _STYLES])
    .transpose(2, 0, 1)
    .copy()
)

# Shapes of taste: how far the likings lie apart. One kind may stand out from an even taste.
EVEN = 0
MIXED = 1
SHARP = 2
LOOSENED = 3  # only after a shift: the old taste, held less firmly
SHAPE_DEVIATIONS: Floats = np.array([0.55, 1.3, 2.0, 1.2])
SHAPE_WEIGHTS: Floats = np.array([0.06, 0.4, 0.3])
FAVOURITE_MEAN = 2.2
FAVOURITE_DEVIATION = 0.7
NO_KIND = -1

# Up to this many kinds, their correlations are kept and each is tried as the favourite.
FEW_KINDS = 8
