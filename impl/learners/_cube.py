"""What the classifiers over {±1}ⁿ share, and Fact 3 as the `fit` of those that are online."""

from numbers import Integral
from typing import Any, Protocol, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from halfspec.impl._conversion import Streak
from halfspec.impl._features import Array
from halfspec.spec.arithmetic import Number, probability
from halfspec.spec.bounds import online_sample_size, streak_length
from halfspec.spec.concepts import Concept
from halfspec.spec.models import OnlineLearner
from halfspec.spec.vectors import Vector

_MOST_PASSES = 20


def as_vector(point: Array) -> Vector:
    return tuple(i if is_true else -i for i, is_true in enumerate(point.tolist(), 1))


def whole(name: str, value: object, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


class CubeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """X has the entries ±1, or else 0 and 1. Of two classes, the larger is true."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        classes = self._classes(y)
        self._learn(self._points(X), np.where(y == classes[-1], 1, -1))
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "classes_")
        points = self._points(validate_data(self, X, accept_sparse="csr", reset=False))
        return np.asarray(self.classes_[np.where(self._label(points) == 1, -1, 0)])

    def _learn(self, points: Array, y: Array) -> None:
        raise NotImplementedError

    def _label(self, points: Array) -> Array:
        raise NotImplementedError

    def _check_built_for(self, **asked: Number) -> None:
        for name, value in asked.items():
            if probability(name, value) < probability(name, own := getattr(self, name)):
                raise ValueError(f"this learner was made with {name} = {own}, not {value}")

    @staticmethod
    def _classes(y: Array) -> Array:
        for usual in ((-1, 1), (0, 1)):
            if y.dtype.kind in "if" and np.isin(y, usual).all():
                return np.array(usual, dtype=y.dtype)
        check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) > 2:
            raise ValueError(f"Only binary classification is supported, not {len(classes)} classes")
        return np.array([False, True]) if y.dtype == bool else classes

    @staticmethod
    def _points(X: Any) -> Array:
        X = X.toarray() if issparse(X) else X
        false = -1 if (X == -1).any() else 0
        is_true = X == 1
        is_valid = is_true | (false == X)
        if not is_valid.all():
            row, column = np.argwhere(~is_valid)[0]
            raise ValueError(
                f"row {row} of X has the value {X[row, column]}: "
                "the entries must be -1 and 1, or else 0 and 1"
            )
        return np.asarray(is_true)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


class State(OnlineLearner, Protocol):
    @property
    def hypothesis(self) -> Concept: ...

    def labels(self, points: Array) -> Array: ...


class OnlineClassifier(CubeClassifier):
    """`partial_fit` is the online learner, and `fit` is its conversion by Fact 3."""

    epsilon: Number
    delta: Number
    state_: Any

    def mistake_bound(self, n: int) -> int:
        raise NotImplementedError

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        self._check_built_for(epsilon=epsilon, delta=delta)
        return online_sample_size(self.mistake_bound(n), *self._accuracy())

    @property
    def hypothesis_(self) -> Concept:
        check_is_fitted(self, "classes_")
        state: State = self.state_
        return state.hypothesis

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Predict each row in turn, and learn from it. `mistakes_` counts the wrong ones."""
        is_first = not hasattr(self, "classes_")
        X, y = validate_data(self, X, y, accept_sparse="csr", reset=is_first)
        points = self._points(X)
        named = y if classes is None else np.asarray(classes)
        known = self._classes(named) if is_first else self.classes_
        if len(known) != 2 or not np.isin(y, known).all():
            raise ValueError(
                f"the classes so far are {known.tolist()}: name both in `classes` at the start"
            )
        if is_first:
            self.state_, self.mistakes_, self.classes_ = self._start(X.shape[1]), 0, known
        for point, label in zip(points, np.where(y == known[-1], 1, -1).tolist(), strict=True):
            if self.state_(x := as_vector(point)) != label:
                self.state_, self.mistakes_ = self.state_.update(x, label), self.mistakes_ + 1
        return self

    def _start(self, n: int) -> State:
        raise NotImplementedError

    def _accuracy(self) -> tuple[Number, Number]:
        """The ε and δ that Fact 3 is run with."""
        return self.epsilon, self.delta

    def _learn(self, points: Array, y: Array) -> None:
        """A sample that ends before any streak does is read again, with no guarantee."""
        m, n = points.shape
        start, bound = self._start(n), self.mistake_bound(n)
        needed = streak_length(bound, *self._accuracy())
        run = Streak(start, min(needed, m))
        order = np.random.default_rng(0).permutation(m)  # People's files are often sorted by label.
        self.examples_ = self.mistakes_ = 0
        while run.answer is None and self.examples_ < _MOST_PASSES * m:
            row = order[self.examples_ % m]
            run = run.update(as_vector(points[row]), int(y[row]))
            self.examples_ += 1
            if run.length == 0:
                self.mistakes_ += 1
            if self.mistakes_ > bound and self.examples_ >= m:
                break
        self.state_ = run.learner
        self.guaranteed_ = run.length >= needed and self.examples_ <= m and self.mistakes_ <= bound

    def _label(self, points: Array) -> Array:
        return np.asarray(self.state_.labels(points))
