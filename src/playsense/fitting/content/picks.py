"""Fits each feature's appeal and factors, the readout, and how tastes differ and change.

It uses Adam on batches of players. How much of that detail the data can bear is found by trying
looser and looser priors, and scoring each on players who were left out.
"""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from playsense.compiled import Floats, Ints
from playsense.content.model import tables as flat
from playsense.content.model.parameters import DirectorParameters
from playsense.content.weights import COLUMNS, Weights
from playsense.fitting.content.attempts import link_matrix
from playsense.fitting.content.events import Picks
from playsense.fitting.content.pick_gradient import (
    BY_BELIEF,
    STEP,
    PickGradient,
    PickWork,
    picks_loss,
)


class _Prior(NamedTuple):
    """The size of the model, and the sd of each kind of number in it."""

    factors: int
    units: int
    tag_appeal: float
    item_appeal: float
    tag_factor: float
    item_factor: float
    readout: float


_PRIORS = (
    _Prior(0, 0, 1.0, 0.4, 0.0, 0.0, 0.0),
    _Prior(6, 0, 2.0, 0.6, 0.5, 0.05, 0.0),
    _Prior(12, 32, 2.0, 1.0, 2.5, 0.15, 0.25),
)
_EPOCHS = 36
_LEAST_STEPS = 200
_BATCH_PICKS = 2500
_MOST_WORK = 28e6  # offered items gone over in the last fit, unless one pass takes more
_WORK_OF_A_PICK = 5  # beside that of its items
_TRIAL_WORK = 0.25  # of that, for each prior that is tried
_LEFT_OUT = 0.25
_LEAST_RUNS_TO_TRY = 12
_STEP_SIZE = 0.07
_DYNAMICS_SD = 1.2


def fit_picks(
    tables: flat.Tables, picks: Picks, weights: Weights, seed: int, advance: Callable[[float], None]
) -> Weights:
    """Return `weights`, which has a row for each feature, with all about picks learnt anew."""
    random = np.random.default_rng(seed)
    runs, best = random.permutation(len(picks.starts) - 1), _PRIORS[0]
    share = 1 / (1 + _TRIAL_WORK * len(_PRIORS))
    if len(runs) >= _LEAST_RUNS_TO_TRY:
        left_out, kept = np.split(runs, [round(_LEFT_OUT * len(runs))])
        losses = []
        for prior in _PRIORS:
            trial = _Model(tables, picks, prior, random)
            trial.train(kept, _TRIAL_WORK, lambda done: advance(done * share * _TRIAL_WORK))
            losses.append(trial.loss(left_out[:5000]))
        best = _PRIORS[int(np.argmin(losses))]
    model = _Model(tables, picks, best, random)
    model.train(runs, 1.0, lambda done: advance(done * share))
    return model.weights(weights)


class _Model:
    """`values`, `means` and `sds` each hold the features, kinds, factors and readout."""

    def __init__(
        self, tables: flat.Tables, picks: Picks, prior: _Prior, random: np.random.Generator
    ) -> None:
        count, kinds = prior.factors, tables.features["kind"]
        self.picks, self.prior, self.random = picks, prior, random
        self.tables = tables._replace(
            feature_factors=np.zeros((len(kinds), count)),
            item_factors=np.zeros((len(tables.items), count)),
            factors=np.zeros(count, flat.FACTOR),
            readout=np.zeros((prior.units, 2 * count + 1)),
        )
        tables.features["appeal_variance"] = 0.0
        by_kind = [
            [5.0, *[prior.tag_factor] * count],
            [prior.tag_appeal, *[prior.tag_factor] * count],
            [prior.item_appeal, *[prior.item_factor] * count],
        ]
        readout_sds = np.ones_like(self.tables.readout)
        readout_sds[:, count + 1 :] = prior.readout
        self.sds = [
            np.array(by_kind)[kinds],
            np.full((3, 2), _DYNAMICS_SD),
            np.tile([_DYNAMICS_SD, 0.1], (count, 1)),
            readout_sds,
        ]
        self.means = [np.zeros_like(sds) for sds in self.sds]
        self.means[1][:] = [
            (math.log(kind.liking_variance), special.logit(kind.liking_kept))
            for kind in DirectorParameters()[:3]
        ]
        self.means[2][:, 0] = special.logit(0.99)
        self.values = [means.copy() for means in self.means]
        starting = np.minimum(self.sds[0][:, 1:], 0.2) * (kinds != flat.ITEM)[:, None]
        self.values[0][:, 1:] = random.normal(0, starting + 0.01)
        self.values[0][0, 0] = 2.0 - 4.0 * np.mean(picks.chosen == flat.NOTHING)
        self.values[3][:, :count] = random.normal(0, 0.5, (prior.units, count))
        self.work = self._new_work()
        self.state = flat.new_state(self.tables, np.zeros(0, flat.COMPONENT))

    def train(self, runs: Ints, effort: float, advance: Callable[[float], None]) -> None:
        total = int(np.diff(self.picks.starts)[runs].sum())
        batches = min(math.ceil(total / _BATCH_PICKS), len(runs))
        work = total * (_WORK_OF_A_PICK + len(self.picks.offered) / len(self.picks.order))
        epochs = max(min(_EPOCHS * math.sqrt(effort), effort * _MOST_WORK / work), effort)
        steps = max(math.ceil(epochs * batches), _LEAST_STEPS)
        firsts = [np.zeros_like(values) for values in self.values]
        seconds = [np.zeros_like(values) for values in self.values]
        waiting: list[Ints] = []
        for step in range(1, steps + 1):
            waiting = waiting or np.array_split(self.random.permutation(runs), batches)
            _, gradients = self.gradient(waiting.pop())
            size = _STEP_SIZE * min(1.0, 2 * (1 - (step - 1) / steps))
            size *= math.sqrt(1 - 0.99**step) / (1 - 0.9**step)
            for values, means, sds, gradient, first, second in zip(
                self.values, self.means, self.sds, gradients, firsts, seconds, strict=True
            ):
                gradient += (values - means) / (sds * sds * batches)
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient * gradient - second)
                values -= size * np.minimum(2 * sds, 1.0) * first / (np.sqrt(second) + 1e-8)
            advance(1 / steps)

    def loss(self, runs: Ints) -> float:
        return self.gradient(runs)[0]

    def gradient(self, runs: Ints) -> tuple[float, list[Floats]]:
        """Return some runs' log loss, and its derivative by each of `values`."""
        tables = self._set_tables()
        by = PickGradient(
            np.zeros_like(self.values[0]),
            np.zeros_like(tables.kinds),
            np.zeros_like(tables.factors),
            np.zeros_like(tables.readout),
        )
        loss = picks_loss(tables, self.state, self.picks, runs, by, self.work)
        kept, factor_kept = tables.kinds["liking_kept"], tables.factors["kept"]
        by_variance = by.kinds["liking_variance"] * tables.kinds["liking_variance"]
        by_kinds = np.column_stack([by_variance, by.kinds["liking_kept"] * kept * (1 - kept)])
        by_kept = by.factors["kept"] * factor_kept * (1 - factor_kept)
        by_factors = np.column_stack([by_kept, by.factors["habit"]])
        return loss, [by.features, by_kinds, by_factors, by.readout]

    def weights(self, old: Weights) -> Weights:
        tables, widths = self._set_tables(), self.sds[0][:, 0] ** 2
        # An offer tells about as much as the variance of an even pick, and a new tag is unknown.
        sizes = np.diff(self.picks.bounds)
        shares = np.repeat(1 / (sizes + 1), sizes)
        by_item = np.bincount(self.picks.offered, shares * (1 - shares), len(tables.items))
        information = link_matrix(tables).power(2).T @ by_item
        rows = np.column_stack([old.rows[:, : len(COLUMNS)], self.values[0][:, 1:]])
        rows[:, COLUMNS.index("appeal")] = self.values[0][:, 0]
        rows[:, COLUMNS.index("appeal_variance")] = 1 / (information + 1 / np.minimum(widths, 1))
        overall, tag, item = (
            kind._replace(
                liking_variance=float(fitted["liking_variance"]),
                liking_kept=float(fitted["liking_kept"]),
                appeal_variance=min(sd, 1.0) ** 2,
            )
            for kind, fitted, sd in zip(
                old.parameters[:3],
                tables.kinds,
                (0.0, self.prior.tag_appeal, self.prior.item_appeal),
                strict=True,
            )
        )
        return dataclasses.replace(
            old,
            parameters=old.parameters._replace(overall=overall, tag=tag, item=item),
            rows=rows,
            factors=np.column_stack([tables.factors["kept"], tables.factors["habit"]]),
            readout=tables.readout,
            picks=len(self.picks.order),
        )

    def _set_tables(self) -> flat.Tables:
        tables, (features, kinds, factors, readout) = self.tables, self.values
        tables.features["appeal"], tables.feature_factors[:] = features[:, 0], features[:, 1:]
        tables.kinds["liking_variance"] = np.exp(np.minimum(kinds[:, 0], 4.0))
        tables.kinds["liking_kept"] = special.expit(kinds[:, 1])
        tables.factors["kept"], tables.factors["habit"] = (
            special.expit(factors[:, 0]),
            factors[:, 1],
        )
        tables.readout[:] = readout
        variances = tables.kinds["liking_variance"][tables.features["kind"]]
        self.state.parts["liking_variance"] = variances
        return tables

    def _new_work(self) -> PickWork:
        picks, items, count = self.picks, self.tables.items, self.prior.factors

        def most_in_a_run(by_pick: Ints) -> int:
            return int(np.add.reduceat(by_pick[picks.order], picks.starts[:-1]).max())

        sizes = (items["end"] - items["start"]).astype(np.int32)
        links = np.add.reduceat(sizes[picks.offered], picks.bounds[:-1], dtype=np.int64)
        return PickWork(
            np.zeros((len(items), 1 + count)),
            np.zeros(1 + len(items), np.int64),
            np.zeros(len(items), np.int64),
            np.zeros(len(self.tables.features), BY_BELIEF),
            np.zeros(count, BY_BELIEF),
            np.zeros(most_in_a_run(links + count), STEP),
            np.zeros(np.diff(picks.starts).max(), np.int64),
            np.zeros(most_in_a_run(np.diff(picks.bounds))),
        )
