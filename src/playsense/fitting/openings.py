"""Fits what each mark of an opening adds to a player's rating, by ridge regression."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

_RIDGE = 30.0  # as a number of matches
_FEWEST_MATCHES, _MOST_MARKS = 4, 3000  # every saved rating holds the marks


def fit_openings(matches: Sequence[tuple[float, Sequence[str]]]) -> dict[str, float]:
    """Each match has its player's true Elo, and the marks of their opening."""
    counts = Counter(mark for _, marks in matches for mark in marks).most_common(_MOST_MARKS)
    columns = {mark: at for at, (mark, count) in enumerate(counts) if count >= _FEWEST_MATCHES}
    if not columns:
        return {}
    rows, used = np.array(
        [
            (row, columns[it])
            for row, match in enumerate(matches)
            for it in match[1]
            if it in columns
        ]
    ).T
    table = sparse.csr_array((np.ones(len(rows)), (rows, used)), (len(matches), len(columns)))
    elos = np.array([elo for elo, _ in matches])
    weights = lsqr(table, elos - elos.mean(), damp=_RIDGE**0.5)[0]
    return {mark: round(weight) for mark, weight in zip(columns, weights.tolist(), strict=True)}
