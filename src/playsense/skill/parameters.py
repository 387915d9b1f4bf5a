"""The tuned numbers of one player's rating."""

from dataclasses import dataclass

from playsense.compiled import as_records


@dataclass(frozen=True, kw_only=True)
class RatingParameters:
    """Distances are in Elo. Unless a note says otherwise, a value was chosen by trial on simulated
    players, for intervals that cover nine in ten. `playsense study skill` measures that.
    """

    drift: float = 10.0
    """The sd of a player's ordinary change between two matches."""
    jump: float = 400.0
    """The sd of a rare change, such as learning the trick of a game."""
    jump_chance: float = 0.004

    prior_width: float = 0.9
    """The sd of a stranger's rating, as a share of that of the scale's bots."""
    prior_undone: float = 0.5
    """The most of the prior's pull that an interval gives up, so that it holds for the weakest and
    strongest people too. Chosen on chess players."""
    match_up: float = 60.0
    """Added to each half of an interval, as a style may suit our opponent and no other."""
    levelling_error: float = 700.0
    """How far an opponent who keeps the game level may be from its strength, nine times in ten."""
    below_ladder: float = 200.0
    """How far under the weakest bot a player who never tries is rated."""
    below_ladder_sd: float = 100.0
    away_log_likelihood: float = -8.5
    """Of such a match for anyone else, so that a known player may be away for once."""
    too_wide_to_tell: float = 0.8
    """A rating is put in words once its interval is under this share of a stranger's."""

    usual_strength: float = 0.3
    """The opponent's, against a stranger in a game with no scale."""
    elo_a_strength: float = 1600.0
    """Roughly what a unit of the opponent's strength is worth."""
    slope_factor: float = 3.0
    """The factor by which a game may differ from that. Each game's own is learnt from results."""
    correction_sd: float = 150.0
    """How far the even strength may be from the one that a calibrated rating gives."""
    uncalibrated_sd: float = 600.0
    """The same with no scale, where it is also the sd of a stranger's rating."""
    oversights_kept: float = 0.95
    """The weight that earlier oversights keep at each new chance to make one."""

    open_streak: int = 8
    """The wins or losses in a row that open the interval: 1 time in 256, for an even player."""
    open_chance: float = 0.9
    """The player must also be expected to score so much against that opponent, or so little."""
    open_reach: float = 200.0
    """The least distance to the interval's other end, which the edge of the grid would squeeze."""
    worst_play: float = -0.8
    """From this strength down, the opponent all but always plays its worst move."""


RATING = RatingParameters()
RATING_RECORDS = as_records(RATING)
