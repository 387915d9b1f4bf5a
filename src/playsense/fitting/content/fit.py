"""From rows of attempts and picks to a content's weights."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from playsense.content.catalogue import Catalogue
from playsense.content.model.levels import set_levels
from playsense.content.model.tables import Tables
from playsense.content.weights import Weights
from playsense.errors import check_seed
from playsense.fitting.content.attempts import fit_attempts
from playsense.fitting.content.events import Numbering, gather_attempts, gather_picks
from playsense.fitting.content.picks import fit_picks

_DECIMALS = 5  # more would only make the file larger


def fit_weights(
    catalogue: Catalogue,
    old: Weights,
    attempt_rows: Iterable[Sequence[Any]],
    pick_rows: Iterable[Sequence[Any]],
    seed: int,
    progress: Callable[[float], object] | None,
) -> Weights:
    """Fit afresh whichever half has rows, and keep the other half of `old`."""
    seed = check_seed(seed) or 0
    attempted, offered = Numbering(catalogue), Numbering(catalogue)
    attempts, picks = gather_attempts(attempt_rows, attempted), gather_picks(pick_rows, offered)
    # A pick is several times the work of an attempt.
    attempts_share = len(attempts.items) / max(len(attempts.items) + len(picks.offered), 1)
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        done = min(done + share, 1.0)
        if progress:
            progress(done)

    names = {"tags": tuple(catalogue.tags), "items": tuple(catalogue.ids)}
    weights = dataclasses.replace(old, rows=old.rows_for(catalogue), **names)  # type: ignore[arg-type]
    if len(attempts.items):
        weights = dataclasses.replace(weights, difficulty_ends=catalogue.difficulty_ends())
        tables = _tables(weights, attempted)
        weights = fit_attempts(tables, attempts, weights, lambda by: advance(by * attempts_share))
    if len(picks.order):
        tables, share = _tables(weights, offered), 1 - attempts_share
        weights = fit_picks(tables, picks, weights, seed, lambda by: advance(by * share))
    advance(1.0)
    return dataclasses.replace(weights, rows=weights.rows.round(_DECIMALS))


def _tables(weights: Weights, numbering: Numbering) -> Tables:
    tables = weights.tables_for(numbering.catalogue, numbering.levels)
    if numbering.catalogue.knobs:
        set_levels(tables, numbering.fractions(), 0, numbering.levels)
    return tables
