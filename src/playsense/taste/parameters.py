"""Every tuned number of the taste model: what it does, and how it was chosen.

A player is a vector of numbers on a log scale: the behaviour below, then one liking per kind.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from playsense.compiled import Records

# Impulses, in the order in which they get their chance to decide a turn. Each is a log-odds.
WANDER = 0  # take nothing
AWAY = 1  # take nothing again
HABIT = 2  # take the kind taken last
QUEST = 3  # take the step that the game says the quest asks for
FRESH = 4  # take what is new, such as a probe
VARIETY = 5  # take a kind not taken lately
IMPULSES = 6

ERRAND = 6  # the log-odds that a player who wants nothing on offer does a chore and does not leave
OUTSIDE = 7  # the strength of the outside option, which is to take nothing that is on offer
BEHAVIOUR = 8  # where the likings begin

# Families of style, by what the outside option is worth.
SETTLES = 0  # nothing: the best of what is there will do
PICKY = 1  # a fixed amount
SEEKS = 2  # as much as the absent kinds: the player wants a kind, whether it is there or not

# Shapes of taste: how far the likings lie apart. One kind may stand out as the favourite.
EVEN, MIXED, SHARP = range(3)
LOOSENED = 3  # only after a shift: the old taste, held less firmly

OPEN_STYLES = 3  # the first styles assume little, so one of them fits a player who changes wholly

_Priors: TypeAlias = dict[int, tuple[float, float]]  # a mean and a deviation, by behaviour number
_RARE, _SOME, _OFTEN = (-5.5, 1.3), (-2.5, 1.2), (-0.5, 0.8)
_ERRATIC: _Priors = dict.fromkeys(range(IMPULSES), _SOME)
_FAMILIES: dict[int, _Priors] = {
    SETTLES: {OUTSIDE: (-15.0, 0.01), WANDER: _SOME},
    PICKY: {OUTSIDE: (0.0, 1.5), ERRAND: (-1.0, 1.5), AWAY: (-3.0, 1.2)},
    SEEKS: {OUTSIDE: (0.0, 0.01), ERRAND: (-1.0, 1.5)},
}


class Style(NamedTuple):
    """A way of playing: its prior weight, and a normal prior for each behaviour number."""

    weight: float
    family: int
    means: tuple[float, ...]
    deviations: tuple[float, ...]


def _style(weight: float, family: int, own: _Priors) -> Style:
    priors = [(_FAMILIES[family] | own).get(number, _RARE) for number in range(BEHAVIOUR)]
    return Style(weight, family, *zip(*priors, strict=True))


# Saved tastes refer to styles and shapes by their places, so new ones go at the end.
_STYLES = (
    _style(0.03, SETTLES, _ERRATIC),
    _style(0.03, PICKY, _ERRATIC),
    _style(0.05, SEEKS, _ERRATIC),
    _style(0.12, SETTLES, {}),
    _style(0.04, SETTLES, {HABIT: _OFTEN}),
    _style(0.04, SETTLES, {VARIETY: _OFTEN}),
    _style(0.26, PICKY, {}),
    _style(0.14, SEEKS, {}),
    _style(0.08, SEEKS, {HABIT: _OFTEN}),
    _style(0.20, SEEKS, {FRESH: _OFTEN}),
    _style(0.04, SEEKS, {VARIETY: _OFTEN}),
    _style(0.03, SEEKS, {QUEST: _OFTEN}),
    _style(0.03, SEEKS, {WANDER: _SOME, AWAY: _OFTEN}),
    _style(0.04, SEEKS, {OUTSIDE: (-1.0, 0.7), ERRAND: _RARE}),  # often settles after all
)
STYLE_COUNT = len(_STYLES)


class TasteParameters(NamedTuple):
    """The numbers that the compiled functions read. None was fitted by an optimiser.

    Each group says how it was set. "By trial" means by comparing a few values on simulated players,
    with other seeds than those of the figures in docs/taste.md.
    """

    # The prior. By trial in the taste study, with an eye on one person's card picks.
    styles: tuple[Style, ...] = _STYLES
    shape_weights: tuple[float, ...] = (0.06, 0.4, 0.3)  # of EVEN, MIXED and SHARP
    shape_deviations: tuple[float, ...] = (0.55, 1.3, 2.4, 1.2)  # of a liking, by shape
    favourite_mean: float = 2.2  # how far a favourite's liking stands above an even taste
    favourite_deviation: float = 0.7

    # The choice model. By trial in the taste study.
    lapse: float = 0.01  # the chance of an outcome that nothing explains, so that none is fatal
    strongest_habit: float = 1.2  # log-odds; a player who repeats a kind more than this likes it
    longest_away: float = 1.6  # log-odds; a player who stays away longer wants another kind
    familiarity_decay: float = 0.8  # what is left of a kind's familiarity after a turn
    errand_floor: float = 0.05  # the familiarity that any kind has when a chore is guessed
    most_learned: float = 0.8  # the largest part of a variance that one turn may remove
    liking_drift: float = 2e-5  # variance gained with each choice, so that old evidence fades
    behaviour_drift: float = 2e-4

    # Changepoints. By trial, for under one false alarm in 1,000 turns.
    renewal_interval: int = 4  # the choices between two rounds of new changepoint hypotheses
    hazard: float = 0.002  # the prior chance of a shift between two choices
    to_favourite: float = 0.72  # the part of the hazard that leads to one new favourite,
    to_mixed: float = 0.13  # to a taste drawn anew,
    to_loosened: float = 0.13  # to a taste like the old one,
    to_new_style: float = 0.007  # and to each open style, with a taste drawn anew
    loosened_correlation: float = 0.7  # between a liking before and after such a shift,
    loosened_variance: float = 0.5  # and the part of its variance that is then drawn anew
    changepoint_life: float = 120.0  # choices; they fade, so that time alone raises no alarm
    least_parent: float = 0.15  # the weight that a style needs, to be tried with a new taste

    # Favourites among many kinds. By trial with 9 to 300 kinds, against the results with 7.
    favourite_mean_growth: float = 0.75  # added for each factor of e in the number of kinds
    favourite_deviation_growth: float = 0.4
    passed_over: float = 0.6  # what is left of a kind's pending weight when it is turned down
    late_favourite: float = 0.2  # the prior chance that a kind which comes late is the favourite
    worth_a_probe: float = 0.007  # a pending weight; the hazard alone never builds up so much
    arrival_decay: float = 0.95  # a choice; kinds that arrive close together share that chance
    quiet_arrivals: float = 4.0  # a kind is late if the fading count of new kinds is under this
    late_probes: int = 12  # the probes that a late kind adds to the allowance

    # Pruning. The fewest hypotheses that left the taste study's scores as they were.
    first_steady: int = 90  # the steady hypotheses kept at first,
    steady_dropped: int = 2  # how many fewer with each choice,
    most_steady: int = 32  # and in the end
    least_steady: float = 5e-4  # the weight under which one is dropped
    most_changepoints: int = 12
    least_changepoint: float = 3e-5
    hopeless: float = 1e-12  # the weight under which even the best of a family is dropped

    # Announcing and correcting shifts. By trial on changes of favourite and on steady players.
    least_suspicion: float = 0.5  # no changepoint is accepted at a lower chance,
    sure_suspicion: float = 0.9  # and any is at this one
    plain_distance: float = 0.4  # Hellinger; even odds do from here, and half of it needs 16 to 1
    least_distance: float = 0.12  # Hellinger; below this the taste is the same
    sure_lead: float = 1.2  # standard deviations by which one liking is known to exceed another
    some_lead: float = 0.7  # and by which it seems to, so that a changepoint reverses them
    reversal_distance: float = 0.33  # Hellinger; a smaller change of favourite may be chance
    baseline_rate: float = 0.1  # of the running mean of the favourite's share, each renewal
    correction_window: int = 120  # the choices for which the last shift is still corrected
    confirmations: int = 6  # a new favourite that is taken fewer times was only a guess
    first_turns: int = 16  # among many kinds, a taste that lasted no longer was never known
    restored_share: float = 0.75  # an old favourite with this part of its share has not changed

    # Intervals. Widened by trial until they covered the players that the model does not contain.
    misfit_deviation: float = 0.25  # in log-odds
    random_choices: float = 0.1  # the part of the choices that may be noise taken for liking
    slight_weight: float = 0.002  # a hypothesis that is lighter cannot move an interval

    # Choosing a probe. These bound the work of a turn, and more did not help in the study.
    probe_work: int = 1500  # hypotheses times kinds
    fewest_consulted: int = 4  # hypotheses
    most_consulted: int = 32
    candidates: int = 5  # the kinds tried as the probe
    outcomes_tried: int = 6  # roughly; a longer offer is sampled

    # Pacing. By trial, weighing the probes spent against the delay in noticing a shift.
    tight_spread: float = 0.11  # Hellinger; learning rests when the estimate is tighter
    least_gain: float = 1e-5  # a probe that teaches less is not spent
    suspicious: float = 0.05  # the chance of a shift at which the reserve is spent
    reserve: float = 4.0  # probes
    most_saved: float = 8.0  # probes
    gain_rate: float = 0.1  # of the running mean of what a probe would teach
    suspicious_gain: float = 0.5  # the part of that mean which will do when a shift is suspected

    def as_record(self) -> Records:
        """Return the same numbers as an array of one record, for compiled code."""
        fields = {
            name: np.array(value) for name, value in self._asdict().items() if name != "styles"
        }
        for name, column in zip(Style._fields, zip(*self.styles, strict=True), strict=True):
            fields[f"style_{name}"] = np.array(column)
        layout = [(name, value.dtype, value.shape) for name, value in fields.items()]
        return np.array([tuple(fields.values())], np.dtype(layout, align=True))
