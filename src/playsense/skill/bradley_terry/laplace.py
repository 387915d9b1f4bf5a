"""The linear algebra of the results table: its normal prior, and the Laplace approximation."""

import functools
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from playsense.skill.bradley_terry.match_graph import Ladders, MatchGraph

Vector: TypeAlias = NDArray[np.float64]

_TOLERANCE = 1e-3
_DIAGONAL_PROBES = 16


class Prior:
    """Says which deviations are independent and normal.

    Those of the strengths from 0; or on a ladder, from the mean of the opponents' opponents. The
    latter is a simultaneous autoregression (Whittle, 1954), which leaves a trend along it free.
    """

    def __init__(self, graph: MatchGraph, ladders: Ladders | None) -> None:
        self.graph, self.ladders = graph, ladders

    def deviations(self, strengths: Vector) -> Vector:
        if self.ladders is None:
            return strengths
        return np.asarray(strengths - self.ladders.walk @ (self.ladders.walk @ strengths))

    def transposed(self, deviations: Vector) -> Vector:
        if self.ladders is None:
            return deviations
        return np.asarray(deviations - self._back @ (self._back @ deviations))

    def pull(self, strengths: Vector) -> Vector:
        """Multiply by the precision matrix, for deviations of variance 1."""
        return self.transposed(self.deviations(strengths))

    @functools.cached_property
    def matrix(self) -> Vector:
        return self.pull(np.eye(self.graph.size))

    @functools.cached_property
    def diagonal(self) -> Vector:
        """That of the precision matrix. Its smallest term is estimated from random signs."""
        if self.ladders is None:
            return np.ones(self.graph.size)
        signs = _signs(self.graph.size, _DIAGONAL_PROBES)
        returning = self.ladders.walk.multiply(self._back).sum(axis=1)
        arriving = np.mean((self._back @ (self._back @ signs)) ** 2, axis=1)
        return np.asarray(np.maximum(1 - 2 * returning + arriving, (1 - returning) ** 2))

    @functools.cached_property
    def coarse(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Return a smooth bump around each rung of the ladders, and their precision matrix."""
        assert self.ladders is not None
        walk, rungs = self.ladders.walk, self.ladders.rungs
        bumps = sparse.csr_array((1.0 * self.ladders.members, (np.arange(len(rungs)), rungs)))
        bumps = bumps + walk @ bumps
        deviations = bumps - walk @ (walk @ bumps)
        return sparse.csr_array(bumps), sparse.csr_array(deviations.T @ deviations)

    @functools.cached_property
    def _back(self) -> sparse.csr_array:
        assert self.ladders is not None
        return sparse.csr_array(self.ladders.walk.T)


class Curvature:
    """The posterior's precision: a Laplacian of the pairs' information, plus the prior's."""

    def __init__(self, prior: Prior, information: Vector, shrinkage: float) -> None:
        self._prior, self._graph = prior, prior.graph
        self._information, self._shrinkage = information, shrinkage
        shape = (prior.graph.size, prior.graph.size)
        self._pairs = sparse.coo_array((information, prior.graph.pairs.coords), shape)
        self.own_information = prior.graph.totals(information)
        self._diagonal = self.own_information + shrinkage * prior.diagonal

    def solve(self, right: Vector) -> Vector:
        """Solve by conjugate gradients. Each group of the answer has a mean of 0."""
        shape = self._pairs.shape
        matrix = LinearOperator(shape, self._times, dtype=np.float64)
        scaling = LinearOperator(shape, self._preconditioned, dtype=np.float64)
        solution, _ = cg(matrix, self._graph.centred(right), rtol=_TOLERANCE, M=scaling)
        return self._graph.centred(solution)

    @functools.cached_property
    def covariance(self) -> Vector:
        """The whole inverse, around each group's mean. It takes the cube of the players."""
        pairs, group = self._pairs.toarray(), self._graph.group
        means = (group[:, None] == group) / self._graph.group_size
        matrix = np.diag(self.own_information) - pairs - pairs.T + means
        factor = linalg.cholesky(matrix + self._shrinkage * self._prior.matrix)
        upper, _ = linalg.lapack.dpotri(factor)  # half of a symmetric inverse
        inverse = upper + np.triu(upper, 1).T
        of_means = 1 / (1 + self._shrinkage * self._prior.matrix.sum(axis=1))
        return np.asarray(inverse - means * of_means)

    def exact_freedom(self) -> float:
        """Return the number of strengths that the results, and not the prior, pin down."""
        held = self._shrinkage * np.vdot(self.covariance, self._prior.matrix)
        return float(self._graph.size - self._graph.group.max() - 1 - held)

    def sampled_freedom(self, probes: int) -> float:
        """The same by Hutchinson's trace estimator."""
        signs = _signs(self._graph.size, probes).T
        return float(np.mean([probe @ self.solve(self._laplacian(probe)) for probe in signs]))

    def sampled_variances(self, draws: int) -> Vector:
        """Estimate the diagonal of `covariance` from draws of the posterior.

        Noise on every pair and on the prior, once solved for, is such a draw. A player's variance
        is their own, given the others, plus what the others pass on. Only the latter is sampled,
        as in the Rao-Blackwellised estimator of Sidén, Lindgren, Bolin and Villani (2018).
        """
        graph, random = self._graph, np.random.default_rng(0)
        kept = 1 - 1 / graph.group_size  # the rest of a player's own part goes into the mean
        sds, passed_on = np.sqrt(self._information), np.zeros(graph.size)
        for _ in range(draws):
            noise = graph.totals(sds * random.standard_normal(len(sds), np.float32), -1)
            of_prior = self._prior.transposed(random.standard_normal(graph.size))
            noise += np.sqrt(self._shrinkage) * of_prior
            passed_on += (self.solve(noise) - kept * noise / self._diagonal) ** 2
        return np.asarray(kept**2 / self._diagonal + passed_on / draws)

    def _laplacian(self, values: Vector) -> Vector:
        others = self._pairs @ values + self._pairs.T @ values
        return np.asarray(self.own_information * values - others)

    def _times(self, values: Vector) -> Vector:
        return self._laplacian(values) + self._shrinkage * self._prior.pull(values)

    def _preconditioned(self, residual: Vector) -> Vector:
        """Jacobi's scaling. A ladder also gets a coarse solve, or it would take a step a rung."""
        scaled = residual / self._diagonal
        if self._prior.ladders is None:
            return scaled
        bumps, _ = self._prior.coarse
        return self._graph.centred(scaled + bumps @ self._coarse.solve(bumps.T @ residual))

    @functools.cached_property
    def _coarse(self) -> "sparse.linalg.SuperLU[np.float64]":
        bumps, precision = self._prior.coarse
        across = bumps.T @ (self._pairs @ bumps)
        own = bumps.T @ sparse.diags_array(self.own_information) @ bumps
        matrix = own - across - across.T + self._shrinkage * precision
        ridge = sparse.diags_array(1e-10 * (own.diagonal() + 1))  # a group's mean is free
        return splu(sparse.csc_array(matrix + ridge))


def _signs(size: int, count: int) -> Vector:
    return np.random.default_rng(0).choice([-1.0, 1.0], (size, count))
