"""What the classifiers share: scikit-learn's conventions, and rows as sparse vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from halfspec.impl._features import Array
from halfspec.spec.hypotheses import Halfspace, Hypothesis
from halfspec.spec.vectors import Vector

PointTally: TypeAlias = tuple[Vector, int, int]
"""A point, and how often it has the label +1, and −1."""


@dataclass(frozen=True)
class SparseRows:
    """Points of C_{n,k}. Each row has a point's signed indices, and then zeros."""

    n: int
    indices: Array

    def distinct(self) -> tuple[list[Vector], Array]:
        """The points that occur, and for each row the position of its point."""
        position = np.zeros(len(self.indices), dtype=np.int64)
        first = position[:1]
        for column in self.indices.T:
            keys = position * (2 * self.n + 1) + column
            _, first, position = np.unique(keys, return_index=True, return_inverse=True)
        # One Python integer for each index, which a million points can then share.
        shared = np.array([*range(self.n + 1), *range(-self.n, 0)], dtype=object)
        columns = (shared[column[first]] for column in self.indices.T)
        points = [tuple(filter(None, row)) for row in zip(*columns, strict=True)]
        return points or [()] * len(first), position

    def tallies(self, y: Array) -> list[PointTally]:
        points, position = self.distinct()
        counts = (np.bincount(position[y == b], minlength=len(points)).tolist() for b in (1, -1))
        return list(zip(points, *counts, strict=True))

    def map(self, function: Callable[[Vector], float]) -> Array:
        points, position = self.distinct()
        return np.asarray(np.array([function(x) for x in points])[position])

    def terms(self, w: Array) -> Array:
        """w_i·x_i in the place of each index, and 0 in the rest."""
        return np.asarray(np.append(w, 0)[np.abs(self.indices) - 1] * np.sign(self.indices))

    def __getitem__(self, kept: Array) -> "SparseRows":
        return SparseRows(self.n, self.indices[kept])


def _first(is_faulty: Array) -> int | None:
    return int(is_faulty.argmax()) if is_faulty.any() else None


class SparseClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A learner over C_{n,k}. Of two classes, the larger is +1."""

    k: int | None
    hypothesis_: Hypothesis

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", ensure_all_finite=False)
        check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) > 2:
            raise ValueError(f"Only binary classification is supported, not {len(classes)} classes")
        if y.dtype.kind in "if" and set(classes.tolist()) <= {1, -1}:
            classes = np.array([-1, 1], dtype=y.dtype)
        self._learn(self._rows(X), np.where(y == classes[-1], 1, -1))
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "classes_")
        X = validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, reset=False)
        is_positive = self._label(self._rows(X)) == 1
        return np.asarray(self.classes_[np.where(is_positive, -1, 0)])  # The last, or the first.

    def _learn(self, rows: SparseRows, y: Array) -> None:
        raise NotImplementedError

    def _label(self, rows: SparseRows) -> Array:
        if isinstance(h := self.hypothesis_, Halfspace):
            # As Python numbers, since weights may pass 64 bits.
            sums = rows.terms(np.array(h.weights, dtype=object)).sum(axis=1)
            return np.where(sums + h.bias >= 0, 1, -1)
        return rows.map(h)

    def _most_nonzeros(self, n: int) -> int:
        return n if self.k is None else self.k

    def _rows(self, X: Any) -> SparseRows:
        matrix = csr_array(X if X.dtype != np.float16 else X.astype(float), copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        (m, n), sizes = matrix.shape, np.diff(matrix.indptr)
        row_of = np.repeat(np.arange(m), sizes)
        k = self._most_nonzeros(n)
        if (entry := _first(np.abs(matrix.data) != 1)) is not None:
            value = matrix.data[entry]
            raise ValueError(f"row {row_of[entry]} of X has the value {value}, not -1, 0 or 1")
        if (row := _first(sizes > k)) is not None:
            raise ValueError(f"row {row} of X has {sizes[row]} nonzeros, and k is {k}")
        indices = np.zeros((m, sizes.max()), dtype=np.int64)
        place = np.arange(matrix.nnz) - matrix.indptr[row_of]
        indices[row_of, place] = (matrix.indices + 1) * matrix.data.astype(np.int64)
        if getattr(self, "hypotheses", None) == "ranking":
            is_game = (sizes == 2) & (np.sign(indices).sum(axis=1) == 0)
            if (row := _first(~is_game)) is not None:
                raise ValueError(f"row {row} of X is not a game, which has one +1 and one -1")
        return SparseRows(n, indices)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags
