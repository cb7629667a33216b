"""Ties, intervals and paired tests. Questions from one document go together, so documents are what is resampled."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_RESAMPLES = 2000
_TOLERANCE = 1e-6  # relative: scores that differ only by the order of a sum are a tie


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


def rank_range(scores: Array, answers: Array) -> tuple[Array, Array]:
    """Return how many choices beat each answer, and how many tie with it, itself included."""
    own = scores[np.arange(len(answers)), answers][:, None]
    tied = np.abs(scores - own) <= _TOLERANCE * np.maximum(np.abs(scores), np.abs(own)) + 1e-12
    return ((scores > own) & ~tied).sum(axis=1), tied.sum(axis=1)


def ratio(sums: Array) -> Array:
    return np.asarray(sums[..., 0] / np.maximum(sums[..., 1], 1e-12))


def by_document(values: Array, documents: Sequence[Hashable]) -> Array:
    """Return the sum and the count of each document's values."""
    numbers: dict[Hashable, int] = {}
    owners = np.array([numbers.setdefault(document, len(numbers)) for document in documents], dtype=int)
    return np.column_stack([np.bincount(owners, values), np.bincount(owners)])


def bootstrap(sums: Array, statistic: Callable[[Array], Array] = ratio, scale: float = 1) -> Estimate:
    """Return a statistic of the column totals of `sums`, which has a row for each document."""
    rng = np.random.default_rng(0)
    draws = (np.bincount(rng.integers(len(sums), size=len(sums)), minlength=len(sums)) for _ in range(_RESAMPLES))
    low, high = np.percentile(statistic(np.array([times @ sums for times in draws])), [2.5, 97.5])
    return Estimate(*(round(float(value) * scale, 2) for value in (statistic(sums.sum(axis=0)), low, high)))


def paired_p(first: Array, second: Array, documents: Sequence[Hashable]) -> float:
    """Return the two-sided p-value that two lists of outcomes differ, by flipping each document's difference."""
    differences = by_document(first - second, documents)[:, 0]
    rng = np.random.default_rng(0)
    flipped = np.array([rng.choice([-1.0, 1.0], len(differences)) @ differences for _ in range(_RESAMPLES)])
    return round(float((np.abs(flipped) >= abs(differences.sum()) - 1e-9).sum() + 1) / (_RESAMPLES + 1), 4)
