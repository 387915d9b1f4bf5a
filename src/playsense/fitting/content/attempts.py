"""Fits each feature's ease and gain from practice, and how players differ and change.

It uses L-BFGS, under normal priors whose widths for the eases are learnt too (empirical Bayes).
"""

import dataclasses
from collections.abc import Callable

import numpy as np
from scipy import optimize, sparse, special

from playsense.compiled import Floats
from playsense.content.model import tables as flat
from playsense.content.model.parameters import DirectorParameters
from playsense.content.weights import COLUMNS, GAINS, Weights
from playsense.fitting.content.attempt_gradient import AttemptWork, attempts_loss
from playsense.fitting.content.events import Attempts

_ROUNDS = (20, 20, 40)  # iterations, between which the priors' widths are learnt again
_DYNAMICS = ("ability_variance", "ability_drift", "form_variance", "form_kept")
_DYNAMICS_SD = 1.5  # of their logarithms, or logit, around the defaults
_GAIN_SD = 0.3  # of a kind's
_TAG_GAIN_SD = 0.2  # of a tag's, around its kind's
_TAG_SPREAD_SD = 0.6
_DOUBTED = 0.15
_MEAN_EASE_SD = 3.0
_SLOPE_SD = 6.0
_PRIOR_FEATURES = 3.0  # the weight of a default width, as a number of features


def fit_attempts(
    tables: flat.Tables, attempts: Attempts, weights: Weights, advance: Callable[[float], None]
) -> Weights:
    """Return `weights`, which has a row for each feature, with all about results learnt anew."""
    problem = _Problem(tables, attempts)
    values = problem.prior_means.copy()
    step = 1 / sum(_ROUNDS)
    for iterations in _ROUNDS:
        values = problem.solve(values, iterations, lambda: advance(step))
        problem.learn_widths(values)
    return problem.weights(values, weights)


def link_matrix(tables: flat.Tables) -> sparse.csr_array:
    """Return each item's weight on each feature."""
    links, bounds = tables.links, np.append(tables.items["start"], len(tables.links))
    shape = (len(tables.items), len(tables.features))
    return sparse.csr_array((links["weight"].copy(), links["feature"].copy(), bounds), shape)


class _Problem:
    """The unknowns are laid end to end in one vector, in the order of the slices."""

    def __init__(self, tables: flat.Tables, attempts: Attempts) -> None:
        self.tables, self.attempts, self.links = tables, attempts, link_matrix(tables)
        self.kinds = tables.features["kind"].copy()
        self.tags = np.flatnonzero(self.kinds == flat.TAG)
        gains, tags = len(GAINS), len(self.tags)
        edges = np.cumsum([0, len(self.kinds), 1, 3 * gains, tags * gains, tags, 12]).tolist()
        slices = map(slice, edges, edges[1:])
        self.eases, self.slope, self.gains, self.tag_gains, self.spreads, self.dynamics = slices
        defaults = DirectorParameters()
        self.widths = np.array(
            [_MEAN_EASE_SD**2, defaults.tag.ease_variance, defaults.item.ease_variance]
        )
        usual = np.array([[getattr(kind, name) for name in _DYNAMICS] for kind in defaults[:3]])
        # What passes quickly is hard to tell from luck, and assuming it stretches the eases.
        usual[:, 2] *= _DOUBTED
        usual[flat.ITEM, :2] *= _DOUBTED
        self.prior_means = np.zeros(edges[-1])
        self.prior_means[self.slope] = defaults.difficulty_slope
        self.prior_means[self.dynamics] = np.column_stack(
            [np.log(usual[:, :3]), special.logit(usual[:, 3])]
        ).ravel()
        self.ease_variances = np.zeros(len(self.kinds))
        self.work = self._new_work()
        tables.features["ease_variance"] = 0.0

    def prior_variances(self) -> Floats:
        variances = np.full(len(self.prior_means), _GAIN_SD**2)
        variances[self.tag_gains], variances[self.spreads] = _TAG_GAIN_SD**2, _TAG_SPREAD_SD**2
        variances[self.eases], variances[self.slope] = self.widths[self.kinds], _SLOPE_SD**2
        variances[self.dynamics] = _DYNAMICS_SD**2
        return variances

    def scales(self) -> Floats:
        """Return about how well each unknown is known, so that L-BFGS can treat them alike."""
        counts = np.bincount(self.attempts.items, minlength=len(self.tables.items))
        uses, total = self.links.power(2).T @ counts, len(self.attempts.items)
        information = np.full(len(self.prior_means), 0.001 * total)
        information[self.eases] = uses * np.array([0.03, 0.08, 0.15])[self.kinds]
        information[self.slope] = 0.05 * counts @ self.tables.items["difficulty"] ** 2
        by_gain = [0.1, 0.1, 0.03, 0.02]
        by_kind = np.bincount(self.kinds, uses, 3) * [1.0, 1.0, 0.1]
        information[self.gains] = np.outer(by_kind, by_gain).ravel()
        information[self.tag_gains] = np.outer(uses[self.tags], by_gain).ravel()
        information[self.spreads] = 0.005 * uses[self.tags]
        return np.asarray(1 / np.sqrt(information + 1 / self.prior_variances()))

    def solve(self, values: Floats, iterations: int, advance: Callable[[], None]) -> Floats:
        scales = self.scales()

        def objective(steps: Floats) -> tuple[float, Floats]:
            loss, gradient = self.loss(values + scales * steps)
            return loss, gradient * scales

        found = optimize.minimize(
            objective,
            np.zeros(len(values)),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: advance(),
            options={"maxiter": iterations, "ftol": 1e-8},
        )
        return np.asarray(values + scales * found.x)

    def loss(self, values: Floats) -> tuple[float, Floats]:
        """Return minus the log posterior, and its gradient."""
        tables, work, difficulties = self.tables, self.work, self.tables.items["difficulty"]
        dynamics = self._dynamics(values)
        for column, name in enumerate(_DYNAMICS):
            tables.kinds[name] = dynamics[:, column]
        for name, own in self._own_columns(values).items():
            tables.features[name] = own
        eases = self.links @ values[self.eases] - values[self.slope] * difficulties
        work.eases[:] = eases[self.attempts.items]
        work.by_gain[:], work.by_dynamics[:] = 0.0, 0.0
        state = flat.new_state(tables, np.zeros(0, flat.COMPONENT))
        loss = attempts_loss(tables, state, self.attempts, work)
        by_item = np.bincount(self.attempts.items, work.by_ease, len(eases))
        # The derivatives are by the variances' logarithms, and by the logit of what is kept.
        dynamics[:, 3] *= 1 - dynamics[:, 3]
        by_dynamics = np.column_stack([work.by_dynamics[name] for name in _DYNAMICS])
        by_dynamics *= dynamics[self.kinds]
        by_dynamics[:, [0, 2]] *= np.exp(tables.features["spread"])[:, None]
        of_kind = (np.arange(3)[:, None] == self.kinds).astype(np.float64)
        gradient = np.concatenate(
            [
                self.links.T @ by_item,
                [-by_item @ difficulties],
                (of_kind @ work.by_gain).ravel(),
                work.by_gain[self.tags].ravel(),
                by_dynamics[self.tags, 0] + by_dynamics[self.tags, 2],
                (of_kind @ by_dynamics).ravel(),
            ]
        )
        pull = (values - self.prior_means) / self.prior_variances()
        return loss + 0.5 * float(pull @ (values - self.prior_means)), gradient + pull

    def learn_widths(self, values: Floats) -> None:
        """Set the priors' widths by MacKay's rule, and find how well each ease is known."""
        self.loss(values)
        by_item = np.bincount(self.attempts.items, self.work.information, len(self.tables.items))
        squares, own = self.links.power(2).T, self.kinds == flat.ITEM
        # An item's own ease hides some of what its attempts say of its tags.
        through_items = by_item / (1 + by_item * self.widths[flat.ITEM] * own.any())
        information = np.where(own, squares @ by_item, squares @ through_items)
        self.ease_variances = 1 / (information + 1 / self.widths[self.kinds])
        known = np.bincount(self.kinds, information * self.ease_variances, 3)
        spread = np.bincount(self.kinds, values[self.eases] ** 2, 3)
        defaults = np.array([kind.ease_variance for kind in DirectorParameters()[:3]])
        self.widths[1:] = ((spread + _PRIOR_FEATURES * defaults) / (known + _PRIOR_FEATURES))[1:]

    def weights(self, values: Floats, old: Weights) -> Weights:
        rows = old.rows.copy()
        for name, column in (
            ("ease", values[self.eases]),
            ("ease_variance", self.ease_variances * (self.kinds != flat.OVERALL)),
            *self._own_columns(values).items(),
        ):
            rows[:, COLUMNS.index(name)] = column
        widths = [0.0, *self.widths[1:].tolist()]
        overall, tag, item = (
            kind._replace(ease_variance=width, **dict(zip(_DYNAMICS, dynamics, strict=True)))
            for kind, width, dynamics in zip(
                old.parameters[:3], widths, self._dynamics(values).tolist(), strict=True
            )
        )
        slope = float(values[self.slope][0])
        return dataclasses.replace(
            old,
            parameters=DirectorParameters(overall, tag, item, slope),
            rows=rows,
            gains=values[self.gains].reshape(3, -1)[1:],
            attempts=len(self.attempts.items),
        )

    def _own_columns(self, values: Floats) -> dict[str, Floats]:
        """Return each feature's gains and spread."""
        gains, spreads = values[self.gains].reshape(3, -1)[self.kinds], np.zeros(len(self.kinds))
        gains[self.tags] += values[self.tag_gains].reshape(-1, len(GAINS))
        spreads[self.tags] = np.clip(values[self.spreads], -5, 5)
        return dict(zip(GAINS, gains.T, strict=True)) | {"spread": spreads}

    def _dynamics(self, values: Floats) -> Floats:
        raw = values[self.dynamics].reshape(3, -1)
        return np.column_stack([np.exp(np.clip(raw[:, :3], -20, 4)), special.expit(raw[:, 3])])

    def _new_work(self) -> AttemptWork:
        items, starts, count = self.tables.items, self.attempts.starts, len(self.attempts.items)
        links = np.add.reduceat((items["end"] - items["start"])[self.attempts.items], starts[:-1])
        return AttemptWork(
            np.zeros(count),
            np.zeros(count),
            np.zeros(count),
            np.zeros((len(self.kinds), len(GAINS))),
            np.zeros(len(self.kinds), flat.FEATURE_PARAMETERS),
            np.zeros(len(self.kinds), flat.ABILITY_PART),
            np.zeros(links.max(), flat.ABILITY_PART),
            np.zeros((np.diff(starts).max(), 2)),
        )
