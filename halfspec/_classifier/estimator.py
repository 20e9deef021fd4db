"""The estimator: exact ERM, then a wide margin, in floats that rounding cannot turn."""

import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.linalg import qr
from scipy.sparse import diags, issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from halfspec._classifier.floats import in_floats, parallel_in_floats
from halfspec._classifier.margin import widened
from halfspec._read.arrays import real_sample
from halfspec.oracles import ErmResult, erm
from halfspec.oracles._worker import search_clock
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.linear import RealHalfspace, RealHalfspaces, RealSample

_TOO_FINE = "Floats cannot hold the best halfspace"
_MOST_DENSE_ENTRIES = 10**8
_ROUNDING = 100
"""In units of the last place."""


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
        Threads for a long search, counted as joblib does. The result is the same for any number.
    class_weight : dict or "balanced", optional
        What a mistake on each class counts for. With "balanced", the two weigh the same in all.

    Attributes
    ----------
    mistakes_ : int or Fraction
        How many training examples `predict` gets wrong, or their total weight.
    lower_bound_ : int or Fraction
        No halfspace does better. It equals `mistakes_` unless the search was stopped, or floats
        cannot hold the best halfspace. Then `fit` warns.
    halfspace_ : halfspec.spec.RealHalfspace
        `coef_` and `intercept_` as exact numbers. It gives +1 for `classes_[1]`.
    coef_ : ndarray of shape (1, n_features)
        The weights.
    intercept_ : ndarray of shape (1,)
        The bias.
    classes_ : ndarray
        The labels, in order.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
    ) -> None:
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Minimize the number of mistakes, or their total weight."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, is_positive = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(self.classes_)} classes. "
                "Use OneVsRestClassifier for more."
            )
        points, labels, weights = _counted(X, 2 * is_positive - 1, sample_weight)
        weights = self._times_class_weights(labels, weights)
        sample = real_sample(_whole_if_possible(points), labels, weights)
        started = search_clock()
        best = self._erm(sample, self.time_limit)

        costs = {}
        for h in self._candidates(best.hypothesis, points, sample, started):
            costs[h] = sample.mistakes(h)
            if costs[h] <= best.cost:
                break
        self.halfspace_ = min(costs, key=costs.__getitem__)
        self.mistakes_, self.lower_bound_ = costs[self.halfspace_], best.lower
        self.coef_ = np.array([self.halfspace_.weights], dtype=float)
        self.intercept_ = np.array([self.halfspace_.bias], dtype=float)
        if self.lower_bound_ < self.mistakes_:
            cause = _TOO_FINE if best.status == "optimal" else "The search reached its time limit"
            bounds = f"this one makes {self.mistakes_} mistakes, and none under {self.lower_bound_}"
            warnings.warn(f"{cause}: {bounds}.", ConvergenceWarning, stacklevel=2)
        return self

    def _erm(self, sample: RealSample, time_limit: float | None) -> ErmResult:
        jobs = effective_n_jobs(1 if self.n_jobs is None else self.n_jobs)
        return erm(RealHalfspaces(sample.n), sample, time_limit=time_limit, jobs=jobs)

    def _candidates(
        self, best: RealHalfspace, points: Any, sample: RealSample, started: float
    ) -> Iterator[RealHalfspace]:
        """Halfspaces in floats. The first is as good as `best`, unless that is too fine."""
        yield from _near(best, points, sample)
        # A column that was computed from others differs from their sum only by its rounding.
        kept = _independent_columns(points)
        if len(kept) < sample.n:
            columns = {i: column for i, column in sample.columns.items() if i in kept}
            left = self.time_limit and max(0, started + self.time_limit - search_clock())
            best = self._erm(replace(sample, columns=columns), left).hypothesis
            masked = points.astype(float) @ diags([float(i in kept) for i in range(sample.n)])
            yield from _near(best, masked, sample)
        yield from (RealHalfspace((0,) * sample.n, bias) for bias in (1, -1))

    def _times_class_weights(self, labels: Any, weights: list[Rational]) -> list[Rational]:
        if self.class_weight is None:
            return weights
        examples = list(zip(labels.tolist(), weights, strict=True))
        classes = dict(zip(self.classes_.tolist(), (-1, 1), strict=False))
        factors: dict[int, Rational] = {-1: 1, 1: 1}
        if self.class_weight == "balanced":
            totals = {y: sum(w for label, w in examples if label == y) for y in set(labels)}
            factors = {y: Fraction(sum(weights), len(totals) * totals[y]) for y in totals}
        elif isinstance(self.class_weight, Mapping):
            if set(self.class_weight) - set(classes) and set(classes) - set(self.class_weight):
                raise ValueError(f"class_weight names other classes than y's, {list(classes)}")
            if not all(0 <= w < math.inf for w in self.class_weight.values()):
                raise ValueError("class_weight must have finite weights, and none negative")
            factors = {y: rational(self.class_weight.get(name, 1)) for name, y in classes.items()}
        else:
            raise ValueError(f'class_weight is a dict or "balanced", not {self.class_weight!r}')
        return [rational(w * factors[y]) for y, w in examples]

    def decision_function(self, X: Any) -> Any:
        """The product of `coef_` with each row, plus `intercept_`."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        return X @ self.coef_[0] + self.intercept_[0]

    def predict(self, X: Any) -> Any:
        """`classes_[1]` where the decision function is positive, and otherwise `classes_[0]`."""
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        # scikit-learn expects a very light class to be given up, but the optimum cuts off each of
        # its examples that it can.
        tags.classifier_tags.poor_score = True
        tags.input_tags.sparse = True
        return tags


def _near(h: RealHalfspace, points: Any, sample: RealSample) -> Iterator[RealHalfspace]:
    for proposal in widened(h, points, sample):
        for rounded in (in_floats, parallel_in_floats):
            if found := rounded(proposal, points, sample):
                yield found


def _independent_columns(points: Any) -> set[int]:
    """Those that the others do not give to within `_ROUNDING`."""
    if points.shape[0] * points.shape[1] > _MOST_DENSE_ENTRIES:
        return set(range(points.shape[1]))
    dense = (points.toarray() if issparse(points) else points).astype(float)
    scaled = dense / np.maximum(np.abs(dense).max(axis=0), math.ulp(0))
    triangle, order = qr(scaled - scaled.mean(axis=0), mode="r", pivoting=True)
    sizes = np.abs(triangle.diagonal())
    tolerance = _ROUNDING * np.finfo(np.float32 if points.dtype == np.float32 else float).eps
    return set(order[: np.sum(sizes > tolerance * math.sqrt(len(dense)))].tolist())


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
