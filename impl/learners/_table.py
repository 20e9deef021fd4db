"""The majority table, as a classifier."""

from typing import Self

import numpy as np

from halfspec.impl._features import Array
from halfspec.impl.learners._base import SparseClassifier, SparseRows
from halfspec.spec.arithmetic import Number
from halfspec.spec.bounds import table_sample_size
from halfspec.spec.hypotheses import Table
from halfspec.spec.vectors import domain_size


class MajorityTable(SparseClassifier):
    """Give each point its commoner label in the sample, and +1 if tied or unseen.

    With `k`, it refuses a row that has more than k nonzeros.
    """

    def __init__(self, k: int | None = None) -> None:
        self.k = k

    @staticmethod
    def sample_size(n: int, k: int, epsilon: Number, delta: Number) -> int:
        return table_sample_size(domain_size(n, k), epsilon, delta)

    def _learn(self, rows: SparseRows, y: Array) -> None:
        self.hypothesis_ = Table(frozenset(x for x, plus, minus in rows.tallies(y) if minus > plus))


class RowTable:
    """The same over rows of any numbers, with labels of ±1."""

    def fit(self, X: Array, y: Array) -> Self:
        rows, positions = np.unique(X + 0.0, axis=0, return_inverse=True)
        votes = np.bincount(positions.ravel(), y)
        self._negatives = set(map(tuple, rows[votes < 0].tolist()))
        return self

    def predict(self, X: Array) -> Array:
        return np.array([-1 if tuple(row) in self._negatives else 1 for row in X.tolist()])
