"""A Bradley-Terry table in Elo, with intervals, from the results of matches.

The model is Bradley and Terry's (1952), with a normal prior. The posterior is Laplace's
approximation, and the prior's spread is learnt by MacKay's evidence framework (1992).
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from playsense.errors import InputError
from playsense.skill.bradley_terry.laplace import Curvature, Prior, Vector
from playsense.skill.bradley_terry.match_graph import MatchGraph
from playsense.skill.rating import (
    ELO_PER_LOGIT,
    INTERVAL_SDS,
    Rating,
    Result,
    check_result,
    flattening,
)


@dataclass(frozen=True, kw_only=True)
class TableParameters:
    """The numbers that the fit depends on. Standard deviations are in Elo."""

    usual_sd: float = 300.0
    """The spread of strengths that is expected before any results."""
    usual_players: float = 4.0
    """How many players' worth of evidence `usual_sd` counts for."""
    largest_sd: float = 800.0
    """A league without upsets would otherwise spread for ever."""
    least_ladder_sd: float = 175.0
    """A smaller spread would also flatten the trend along a ladder."""
    ladder_mixing: float = 0.75
    """A group is a ladder if its spectral gap is under this share of a random pairing's."""
    ladder_smoothing: int = 8
    """The steps of a lazy random walk that are taken to find that gap."""
    least_noise: float = 0.25
    """Draws lower the variance of a score, to no less than this share of that without them."""
    exact_up_to: int = 1000
    """With more players, variances are sampled."""
    draws: tuple[int, int] = (12, 64)
    """The fewest and the most samples of the posterior."""
    sampled_pairs: int = 10_000_000
    """Between those limits, the number of samples times that of the pairs who met."""
    probed_players: int = 20_000
    """The number of players times that of the probes for the spread's update."""
    most_rounds: int = 15
    """Results that have not settled the spread by then say little about it."""
    most_steps: int = 100
    """Of Newton's method in a round."""
    tolerance: float = 0.005
    """The relative change in the spread, the noise and the win curves at which the fit ends."""


@dataclass(frozen=True)
class Standing:
    """One player's row. `score` counts wins, and draws as a half. The largest `group` is 1."""

    player: str
    rating: Rating
    matches: int
    score: float
    group: int


@dataclass(frozen=True)
class Standings:
    """The players, group by group and best first, and what a reader must know about the table.

    A group is the players whom a chain of matches links. Its ratings average 0.
    """

    rows: tuple[Standing, ...]
    groups: int
    notes: tuple[str, ...]

    @property
    def ratings(self) -> dict[str, Rating]:
        """Each player's rating."""
        return {row.player: row.rating for row in self.rows}


def fit_bradley_terry(
    results: Iterable[Result], parameters: TableParameters | None = None
) -> Standings:
    """Rate players from `(first, second, result)`, where the result is the first's 1, 0.5 or 0."""
    league = _League(list(results), parameters or TableParameters())
    strengths, variances = league.fit()
    elos, graph = ELO_PER_LOGIT * strengths, league.graph
    margins = ELO_PER_LOGIT * INTERVAL_SDS * np.sqrt(variances)
    ratings = map(Rating, elos.tolist(), (elos - margins).tolist(), (elos + margins).tolist())
    columns = graph.played.astype(int).tolist(), league.scored.tolist(), (graph.group + 1).tolist()
    unsorted = list(map(Standing, league.players, ratings, *columns))
    rows = [unsorted[place] for place in np.lexsort((-elos, graph.group)).tolist()]
    return Standings(tuple(rows), rows[-1].group, _notes(rows))


class _League:
    """Results summed for each pair of players who met. Strengths are in logits."""

    def __init__(self, results: list[Result], parameters: TableParameters) -> None:
        if not results:
            raise InputError("There are no results to rate.")
        firsts, seconds = [match[0] for match in results], [match[1] for match in results]
        outcomes = [match[2] for match in results]
        for outcome in set(outcomes):
            check_result(outcome)
        self.players = sorted({*firsts, *seconds})
        number = {player: position for position, player in enumerate(self.players)}.__getitem__
        first, second = (np.fromiter(map(number, side), np.int32) for side in (firsts, seconds))
        if (first == second).any():
            raise InputError(f"{firsts[(first == second).argmax()]!r} is both sides of a match.")
        scores = np.array(outcomes, dtype=np.float64)
        self.scored = np.bincount(np.append(first, second), np.append(scores, 1 - scores))
        self.graph = graph = MatchGraph(first, second, len(self.players))
        self._draws = np.count_nonzero(scores == 0.5)
        self._parameters = parameters
        ladders = graph.find_ladders(parameters.ladder_mixing, parameters.ladder_smoothing)
        self._prior = Prior(graph, ladders)
        self._slopes = np.ones(graph.pairs.nnz)
        # Long ladders add up the outward bias of every rung. Firth's correction (1993) gives each
        # pair as many drawn matches as its leverage, here taken from its share of either's matches.
        on_ladder = ladders.members if ladders else 0.0
        self._leverage = self._of_both(on_ladder / graph.played) * graph.pairs.data

    def fit(self) -> tuple[Vector, Vector]:
        """Return the likeliest strengths, and their variances around each group's mean."""
        parameters = self._parameters
        strengths = np.zeros(self.graph.size)
        spread, noise, freedom = _variance(parameters.usual_sd), 1.0, self.graph.size / 2
        for rounds_left in reversed(range(parameters.most_rounds)):
            # Both the bias and the leverage fade as the prior takes over from the results.
            matches = self.graph.pairs.data + self._leverage * (freedom / self.graph.size) ** 2
            strengths, curvature = self._likeliest(strengths, matches, noise / spread)
            freedom = self._freedom(curvature)
            next_spread = self._next_spread(strengths, freedom)
            # A score with draws in it varies less than a win or a loss of the same mean.
            information = curvature.own_information.sum() / 2
            next_noise = max(1 - self._draws / 4 / (information + 1), parameters.least_noise)
            slopes = self._moderated(noise / (curvature.own_information + noise / spread))
            ratios = np.append(slopes / self._slopes, (next_spread / spread, next_noise / noise))
            if np.abs(ratios - 1).max() < parameters.tolerance or not rounds_left:
                break
            self._slopes, spread, noise = slopes, next_spread, next_noise
        return strengths, noise * self._variances(curvature)

    def _likeliest(
        self, strengths: Vector, matches: Vector, shrinkage: float
    ) -> tuple[Vector, Curvature]:
        """Climb by Newton's method. No lead moves over one logit a step, so it cannot overshoot."""
        graph = self.graph
        surplus = self.scored - graph.played / 2
        for _ in range(self._parameters.most_steps):
            chances = expit(self._slopes * graph.leads(strengths))
            expected = graph.totals(matches * (chances - 0.5), -1)
            information = self._slopes * matches * chances * (1 - chances)
            curvature = Curvature(self._prior, information, shrinkage)
            step = curvature.solve(surplus - expected - shrinkage * self._prior.pull(strengths))
            largest = np.abs(graph.leads(step)).max()
            strengths = strengths + step / max(largest, 1.0)
            if largest**2 < self._parameters.tolerance:  # about the error that the step leaves
                break
        return strengths, curvature

    def _freedom(self, curvature: Curvature) -> float:
        if self.graph.size <= self._parameters.exact_up_to:
            return max(curvature.exact_freedom(), 0.0)
        probes = math.ceil(self._parameters.probed_players / self.graph.size)
        return curvature.sampled_freedom(probes)

    def _next_spread(self, strengths: Vector, freedom: float) -> float:
        """MacKay's update: divide by the number of strengths that the results pin down."""
        parameters = self._parameters
        squares = float(np.sum(self._prior.deviations(strengths) ** 2))
        squares += parameters.usual_players * _variance(parameters.usual_sd)
        spread = squares / (freedom + parameters.usual_players)
        least = parameters.least_ladder_sd if self._prior.ladders else 0.0
        return min(max(spread, _variance(least)), _variance(parameters.largest_sd))

    def _variances(self, curvature: Curvature) -> Vector:
        if self.graph.size <= self._parameters.exact_up_to:
            return curvature.covariance.diagonal()
        draws = self._parameters.sampled_pairs // self.graph.pairs.nnz
        return curvature.sampled_variances(int(np.clip(draws, *self._parameters.draws)))

    def _moderated(self, variances: Vector) -> Vector:
        """Return the slope of each pair's win curve, once averaged over an uncertain lead.

        This is MacKay's moderated output. Without it, few matches a player give too small a spread
        and too narrow intervals. On a ladder it would stretch the trend, so there it is left out.
        """
        if self._prior.ladders is not None:
            variances = variances * ~self._prior.ladders.members
        return flattening(self._of_both(variances))

    def _of_both(self, values: Vector) -> Vector:
        return values[self.graph.pairs.row] + values[self.graph.pairs.col]


def _variance(sd_in_elo: float) -> float:
    return float(sd_in_elo / ELO_PER_LOGIT) ** 2


def _notes(rows: list[Standing]) -> tuple[str, ...]:
    notes = []
    if rows[-1].group > 1:
        notes.append(
            f"The players fall into {rows[-1].group} groups that never met, even through others. "
            "Ratings compare only within a group."
        )
    for verb, share, bound in (("won", 1, "higher"), ("lost", 0, "lower")):
        names = [row.player for row in rows if row.score == share * row.matches]
        if names:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            notes.append(
                f"{', '.join(names[:5])}{more} {verb} every match. The results alone would allow "
                f"any {bound} rating, so theirs rests on the spread of the other players."
            )
    return tuple(notes)
