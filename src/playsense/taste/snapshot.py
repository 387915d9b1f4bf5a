"""Arrays as text in a saved taste, and the checks that let compiled code trust them."""

import base64
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from playsense.saving import Json
from playsense.taste.beliefs import LABEL, Bank, empty_bank
from playsense.taste.styles import LOOSENED, NO_KIND, STYLE_WEIGHTS

_MOST_HYPOTHESES = 1000
_LARGEST = 1e6


def pack(array: NDArray[Any]) -> str:
    return base64.b64encode(array.tobytes()).decode()


def unpack(text: str, dtype: DTypeLike, shape: int | tuple[int, ...]) -> NDArray[Any]:
    array = np.frombuffer(base64.b64decode(text, validate=True), dtype).reshape(shape).copy()
    if array.dtype.kind == "f":
        require(np.abs(array).max(initial=0.0) < _LARGEST, "a number is out of range")
    return array


def require(holds: bool | np.bool_, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def pack_bank(bank: Bank) -> Json:
    """A covariance is symmetric, so half of it is stored."""
    return {
        "labels": pack(bank.labels),
        "means": pack(bank.means),
        "covariances": pack(bank.covariances[:, _lower_half(bank)]),
        "variances": pack(bank.variances),
    }


def unpack_bank(state: Json, kinds: int) -> Bank:
    labels = unpack(state["labels"], LABEL, -1)
    _check_labels(labels, kinds)
    bank = empty_bank(len(labels), kinds)
    half = unpack(state["covariances"], "<f4", (len(labels), -1))
    lower = _lower_half(bank)
    bank.covariances[:, lower] = bank.covariances.transpose(0, 2, 1)[:, lower] = half
    means = unpack(state["means"], "<f4", bank.means.shape)
    variances = unpack(state["variances"], "<f4", bank.variances.shape)
    require(np.abs(means).max() < 100.0, "a mean is out of range")
    require(variances.min(initial=0.0) >= 0.0, "a variance is negative")
    require(bank.covariances.diagonal(0, 1, 2).min() >= 0.0, "a variance is negative")
    return Bank(labels, means, bank.covariances, variances)


def _lower_half(bank: Bank) -> NDArray[np.bool_]:
    return np.tri(bank.covariances.shape[1], dtype=bool)


def _check_labels(labels: NDArray[Any], kinds: int) -> None:
    require(0 < len(labels) <= _MOST_HYPOTHESES, "it has no hypotheses, or too many")
    total = 0.0
    for weight, since, style, shape, favourite, rival in labels.tolist():
        total += weight
        known = 0 <= style < len(STYLE_WEIGHTS) and 0 <= shape <= LOOSENED and rival <= 1
        sound = weight >= 0.0 and 0.0 <= since < 1e15 and NO_KIND <= favourite < kinds
        require(known and sound, "a hypothesis is damaged")
    require(abs(total - 1.0) < 1e-6, "its weights do not add up")
