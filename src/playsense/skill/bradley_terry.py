"""A Bradley-Terry table in Elo, with intervals, from the results of matches."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit

from playsense.errors import InputError
from playsense.skill.rating import ELO_PER_LOGIT, INTERVAL_SDS, Rating, Result, check_result

_Floats: TypeAlias = NDArray[np.float64]

# The spread of strengths is learnt from the results, as if four more players had an sd of 300.
_USUAL_VARIANCE = (300 / ELO_PER_LOGIT) ** 2
_USUAL_WEIGHT = 4
_LARGEST_VARIANCE = (800 / ELO_PER_LOGIT) ** 2  # a league without upsets would spread for ever
_EXACT_UP_TO_PLAYERS = 1000
_SAMPLES = 64
_MOST_ROUNDS = 15  # results that have not settled the spread by then say little about it
_MOST_STEPS = 100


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


def fit_bradley_terry(results: Iterable[Result]) -> Standings:
    """Rate players from `(first, second, result)`, where the result is the first's 1, 0.5 or 0."""
    league = _League(list(results))
    strengths, variances = league.fit()
    elos = (ELO_PER_LOGIT * strengths).tolist()
    margins = (ELO_PER_LOGIT * INTERVAL_SDS * np.sqrt(variances)).tolist()
    ratings = [Rating(elo, elo - by, elo + by) for elo, by in zip(elos, margins, strict=True)]
    columns = league.played.tolist(), league.scored.tolist(), (league.group + 1).tolist()
    rows = sorted(
        map(Standing, league.players, ratings, *columns),
        key=lambda row: (row.group, -row.rating.elo),
    )
    return Standings(tuple(rows), rows[-1].group, _notes(rows))


class _League:
    """Results summed for each pair of players who met. Strengths are in logits."""

    def __init__(self, results: list[Result]) -> None:
        if not results:
            raise InputError("There are no results to rate.")
        firsts, seconds, outcomes = zip(*results, strict=True)
        for outcome in set(outcomes):
            check_result(outcome)
        self.players = sorted({*firsts, *seconds})
        size = len(self.players)
        number = {player: position for position, player in enumerate(self.players)}
        first, second = (np.array([number[name] for name in side]) for side in (firsts, seconds))
        if (first == second).any():
            raise InputError(f"{firsts[(first == second).argmax()]!r} is both sides of a match.")
        scores = np.array(outcomes, dtype=np.float64)
        both = np.concatenate((first, second))
        self.played = np.bincount(both)
        self.scored = np.bincount(both, np.concatenate((scores, 1 - scores)))
        self.draws = np.count_nonzero(scores == 0.5)
        # Each pair stands twice, once from either side.
        opposite = np.concatenate((second, first))
        self.meetings = sparse.csr_array((np.ones(len(both)), (both, opposite)), (size, size))
        self.side = np.repeat(np.arange(size), np.diff(self.meetings.indptr))
        _, group = connected_components(self.meetings, directed=False)
        self.group = np.argsort(-np.bincount(group), stable=True).argsort()[group]
        self.group_size = np.bincount(group)[group]
        self.sharpness = np.ones(self.meetings.nnz)

    def fit(self) -> tuple[_Floats, _Floats]:
        """Return the likeliest strengths, and their variances around each group's mean."""
        strengths = np.zeros(len(self.players))
        spread, noise = _USUAL_VARIANCE, 1.0
        for _ in range(_MOST_ROUNDS):
            strengths = self._likeliest(strengths, noise / spread)
            _, information = self._expected(strengths)
            variances = noise * self._variances(information, noise / spread)
            # MacKay's update: divide by the number of strengths that the results pin down.
            pinned = len(strengths) - self.group.max() - 1 - variances.sum() / spread
            squares = float(strengths @ strengths) + _USUAL_WEIGHT * _USUAL_VARIANCE
            next_spread = min(squares / (max(pinned, 0) + _USUAL_WEIGHT), _LARGEST_VARIANCE)
            # A score with draws in it varies less than a win or a loss of the same mean.
            next_noise = max(1 - self.draws / 4 / (information.sum() / 2 + 1), 0.25)
            sharpness = self._sharpness(noise / (information.sum(axis=1) + noise / spread))
            ratios = np.append(
                sharpness / self.sharpness, (next_spread / spread, next_noise / noise)
            )
            if np.abs(ratios - 1).max() < 0.005:
                break
            self.sharpness = sharpness
            spread, noise = next_spread, next_noise
        return strengths, variances

    def _likeliest(self, strengths: _Floats, shrinkage: float) -> _Floats:
        """Climb by Newton's method. No lead moves over one logit a step, so it cannot overshoot."""
        for _ in range(_MOST_STEPS):
            expected, information = self._expected(strengths)
            gradient = self.scored - expected - shrinkage * strengths
            step = _solve(_curvature(information, shrinkage), gradient)
            largest = np.abs(self._leads(step)).max()
            strengths = strengths + step / max(largest, 1.0)
            if largest < 1e-3:
                break
        return self._centred(strengths)

    def _variances(self, information: sparse.csr_array, shrinkage: float) -> _Floats:
        """Return the variances around each group's mean: exact, or sampled if too many."""
        curvature = _curvature(information, shrinkage)
        size = len(self.players)
        if size <= _EXACT_UP_TO_PLAYERS:
            covariance = linalg.inv(curvature.toarray(), assume_a="pos")
            return np.asarray(covariance.diagonal() - 1 / shrinkage / self.group_size)
        # Noise on every pair and on the prior, once solved for, is a draw from the posterior. A
        # player's variance is their own, given their opponents, plus what those opponents pass on.
        random = np.random.default_rng(0)
        pairs = sparse.triu(information, format="coo")
        own = 1 / curvature.diagonal()
        kept = 1 - 1 / self.group_size  # the rest of a player's own part goes into the mean
        passed_on = np.zeros(size)
        for _ in range(_SAMPLES):
            on_pairs = np.sqrt(pairs.data) * random.standard_normal(pairs.nnz)
            noise = np.sqrt(shrinkage) * random.standard_normal(size)
            noise += np.bincount(pairs.row, on_pairs, size) - np.bincount(pairs.col, on_pairs, size)
            draw = _solve(curvature, noise)
            own_part = kept * (draw - own * (information @ draw))
            passed_on += (self._centred(draw) - own_part) ** 2
        return np.asarray(own * kept**2 + passed_on / _SAMPLES)

    def _sharpness(self, variances: _Floats) -> _Floats:
        """Return how much each pair's win curve flattens when averaged over an uncertain lead.

        Without this, few matches a player give too small a spread and too narrow intervals.
        """
        of_leads = variances[self.side] + variances[self.meetings.indices]
        return np.asarray(1 / np.sqrt(1 + np.pi / 8 * of_leads))

    def _centred(self, strengths: _Floats) -> _Floats:
        totals = np.bincount(self.group, strengths)[self.group]
        return np.asarray(strengths - totals / self.group_size)

    def _leads(self, strengths: _Floats) -> _Floats:
        return np.asarray(strengths[self.side] - strengths[self.meetings.indices])

    def _expected(self, strengths: _Floats) -> tuple[_Floats, sparse.csr_array]:
        """Return each player's expected score, and the information that each pair holds."""
        chances = expit(self.sharpness * self._leads(strengths))
        scores = self.meetings.data * chances
        information = self.meetings.copy()
        information.data = self.sharpness * scores * (1 - chances)
        return np.asarray(np.bincount(self.side, scores), np.float64), information


def _curvature(information: sparse.csr_array, shrinkage: float) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(information.sum(axis=1) + shrinkage) - information)


def _solve(curvature: sparse.csr_array, right: _Floats) -> _Floats:
    scaling = sparse.diags_array(1 / curvature.diagonal())
    return cg(curvature, right, rtol=1e-4, M=scaling)[0]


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
