"""The estimator: exact ERM, then a wide margin, and predictions that rounding cannot change."""

import warnings
from fractions import Fraction
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from halfspec._classifier.margin import widened
from halfspec._read.arrays import real_sample
from halfspec.oracles import erm
from halfspec.spec.arithmetic import rational
from halfspec.spec.linear import RealHalfspaces

_TINY = np.finfo(float).tiny


class ExactLinearClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The halfspace with the fewest mistakes on the training sample, for two classes.

    Of the optimal halfspaces, it takes one with a wide margin on the points that it gets right.
    A float counts as the decimal that it prints as. The problem is NP-hard, so set `time_limit` for
    more than about six features. Fewer training mistakes need not mean better predictions.

    Parameters
    ----------
    time_limit : float, optional
        Seconds after which the search stops with the best halfspace so far, and warns.
    n_jobs : int, optional
        Threads for a long search, or -1 for all cores. The result is the same for any number.

    Attributes
    ----------
    mistakes_ : int or Fraction
        How many training examples `predict` gets wrong, or their total `sample_weight`.
    lower_bound_ : int or Fraction
        No halfspace does better. It equals `mistakes_` unless the search was stopped.
    halfspace_ : halfspec.spec.RealHalfspace
        The exact weights. It gives +1 for `classes_[1]`, which includes points on the boundary.
    coef_ : ndarray of shape (1, n_features)
        The floats nearest to those weights.
    intercept_ : ndarray of shape (1,)
        The float nearest to the bias.
    classes_ : ndarray
        The labels, in order.
    """

    def __init__(self, time_limit: float | None = None, n_jobs: int | None = None) -> None:
        self.time_limit = time_limit
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Minimize the number of mistakes, or their total `sample_weight`."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, is_positive = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(self.classes_)} classes. "
                "Use OneVsRestClassifier for more."
            )
        points, labels, weights = _counted(X, 2 * is_positive - 1, sample_weight)
        sample = real_sample(_whole_if_possible(points), labels, weights)
        jobs = None if self.n_jobs == -1 else 1 if self.n_jobs is None else self.n_jobs
        result = erm(RealHalfspaces(sample.n), sample, time_limit=self.time_limit, jobs=jobs)

        self.halfspace_ = widened(result.hypothesis, points, sample)
        self.mistakes_, self.lower_bound_ = sample.mistakes(self.halfspace_), result.lower
        self.coef_ = np.array([self.halfspace_.weights], dtype=float)
        self.intercept_ = np.array([self.halfspace_.bias], dtype=float)
        if self.lower_bound_ < self.mistakes_:
            bounds = f"between {self.lower_bound_} and {self.mistakes_}"
            message = f"The search reached its time limit, with the fewest mistakes {bounds}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Any:
        """⟨w, x⟩ + b. It is positive for `classes_[1]` and otherwise negative, despite rounding."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        w, b, floats = self.coef_[0], self.intercept_[0], X.astype(float)
        given = np.finfo(X.dtype if X.dtype.kind == "f" and X.dtype.itemsize < 8 else float)
        with np.errstate(all="ignore"):
            scores = floats @ w + b
            error = (len(w) + 4) * float(given.eps) * (abs(floats) @ (np.abs(w) + 1e-290) + abs(b))
            error += (1 + np.abs(w).sum()) * float(given.tiny)
        doubtful = np.flatnonzero(~(np.abs(scores) > error))
        if len(doubtful):
            scores[doubtful] = self._exact_scores(X[doubtful])
        return scores

    def _exact_scores(self, X: Any) -> list[float]:
        h = self.halfspace_
        scores = [Fraction(h.bias)] * X.shape[0]
        for i, column in real_sample(X, [1] * X.shape[0]).columns.items():
            for j, numerator in column.entries():
                scores[j] += h.weights[i] * Fraction(numerator, column.denominator)
        sizes = [
            float(min(max(abs(score), Fraction(_TINY)), Fraction(1 / _TINY))) for score in scores
        ]
        return [size if score >= 0 else -size for score, size in zip(scores, sizes, strict=True)]

    def predict(self, X: Any) -> Any:
        """The class that the exact weights give each row."""
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


def _counted(X: Any, labels: Any, sample_weight: Any) -> tuple[Any, Any, list[Any]]:
    """The examples that have any weight. Equal ones are merged, since exact reading is slow."""
    if sample_weight is None and not issparse(X):
        examples = np.column_stack([X, (labels > 0).astype(X.dtype)])
        as_bytes = np.ascontiguousarray(examples).view(f"V{examples[0].nbytes}").ravel()
        _, first, counts = np.unique(as_bytes, return_index=True, return_counts=True)
        return X[first], labels[first], counts.tolist()
    given = 1 if sample_weight is None else sample_weight
    given = np.full(len(labels), given) if np.isscalar(given) else given
    weights = check_array(given, ensure_2d=False, input_name="sample_weight")
    if weights.shape != labels.shape:
        raise ValueError(f"sample_weight has the shape {weights.shape}, and y has {labels.shape}")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weight, and some that is not zero")
    kept = np.flatnonzero(weights)
    return X[kept], labels[kept], list(map(rational, _whole_if_possible(weights[kept] * 1)))


def _whole_if_possible(values: Any) -> Any:
    """Integers are read much faster than floats."""
    if issparse(values) or values.dtype.kind != "f":
        return values
    is_small = np.abs(values).max() < 2.0 ** min(np.finfo(values.dtype).nmant, 52)
    return values.astype(np.int64) if is_small and (values == values.round()).all() else values
