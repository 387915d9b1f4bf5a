"""Who met whom in a table of results: the groups, and which of them are ladders."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra


@dataclass(frozen=True)
class Ladders:
    """The groups whose players meet only a part of the field."""

    members: NDArray[np.bool_]
    walk: sparse.csr_array
    """Each member's share of matches against each opponent. Other players' rows are empty."""
    rungs: NDArray[np.int64]
    """Numbers the players alike who are as many matches away from one end of their group."""


class MatchGraph:
    """Players are numbered from 0, and so are groups, from the largest."""

    def __init__(self, first: NDArray[np.int32], second: NDArray[np.int32], size: int) -> None:
        pairs = np.minimum(first, second), np.maximum(first, second)
        met = sparse.csr_array((np.ones(len(first)), pairs), (size, size))
        self.size = size
        self.pairs = met.tocoo()
        """The number of matches of each pair that met, with the lower number as its row."""
        self.meetings = sparse.csr_array(met + met.T)
        self.played: NDArray[np.float64] = self.meetings.sum(axis=1)
        _, group = connected_components(met, directed=False)
        self.group = np.argsort(-np.bincount(group), stable=True).argsort()[group]
        self.group_size = np.bincount(self.group)[self.group]

    def leads(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return each pair's first value less its second."""
        return values[self.pairs.row] - values[self.pairs.col]

    def totals(self, of_pairs: NDArray[np.float64], second_sign: int = 1) -> NDArray[np.float64]:
        """Add each pair's value to its first player's total, and to or from its second's."""
        firsts, seconds = (np.bincount(side, of_pairs, self.size) for side in self.pairs.coords)
        return np.asarray(firsts + second_sign * seconds, np.float64)

    def centred(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Take each group's mean from its values."""
        return np.asarray(values - np.bincount(self.group, values)[self.group] / self.group_size)

    def find_ladders(self, mixing_below: float, smoothing_steps: int) -> Ladders | None:
        """Find the groups whose spectral gap is under `mixing_below` times a random pairing's.

        The gap is bounded from above by the Rayleigh quotient of the smoothed distance from one
        end of the group. Random pairing with d matches each has about 1 − 2√(d − 1)/d.
        """
        distances = self._distances_from_an_end()
        walk = sparse.csr_array(sparse.diags_array(1 / self.played) @ self.meetings)
        height, volume = distances, np.bincount(self.group, self.played)
        for _ in range(smoothing_steps):
            height = (height + walk @ height) / 2
        height = height - (np.bincount(self.group, self.played * height) / volume)[self.group]
        roughness = np.bincount(self.group, self.played * height * (height - walk @ height))
        variation = np.bincount(self.group, self.played * height**2)
        each = np.maximum(volume / np.bincount(self.group), 2)
        random_gap = 1 - 2 * np.sqrt(each - 1) / each
        is_ladder = (roughness < mixing_below * random_gap * variation) & (variation > 1e-12)
        members = is_ladder[self.group]
        if not members.any():
            return None
        _, rungs = np.unique(members * (self.group * self.size + distances), return_inverse=True)
        return Ladders(members, sparse.csr_array(sparse.diags_array(1.0 * members) @ walk), rungs)

    def _distances_from_an_end(self) -> NDArray[np.float64]:
        """Whoever is farthest from any one player of a group is at an end of it."""
        distances = np.zeros(self.size)
        last_of_each_group = np.cumsum(np.bincount(self.group)) - 1
        for _ in range(2):
            ends = np.lexsort((distances, self.group))[last_of_each_group]
            distances = dijkstra(self.meetings, indices=ends, unweighted=True, min_only=True)
        return distances
