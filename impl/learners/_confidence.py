"""The confidence booster, over any classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from halfspec.impl._confidence import blocks
from halfspec.impl._features import Array
from halfspec.spec.arithmetic import Number, probability
from halfspec.spec.guarantees import boosting_rounds, validation_size


class ConfidenceBooster(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """From a learner that fails with probability `failure`, one that fails with at most `delta`.

    The vote gets as many examples as a round. Given `epsilon` it gets just what it needs, and the
    sample size then grows only as log(1/δ).
    """

    def __init__(
        self,
        learner: Any,
        delta: Number = 0.01,
        random_state: Any = None,
        failure: Number = 0.1,
        epsilon: Number | None = None,
    ) -> None:
        self.learner, self.delta, self.random_state = learner, delta, random_state
        self.failure, self.epsilon = failure, epsilon

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        epsilon, failure = probability("epsilon", epsilon), probability("failure", self.failure)
        rounds, fresh = self._plan()
        needed = validation_size(rounds, epsilon, delta)
        if rounds < boosting_rounds(failure, delta):
            raise ValueError(f"this booster is for a delta of {self.delta}, not {delta}")
        if fresh is not None and fresh < needed:
            raise ValueError(f"this booster is for epsilon = {self.epsilon}, delta = {self.delta}")
        each = int(self.learner.sample_size(n, k, epsilon / 2, failure))
        return (rounds + 1) * max(each, needed) if fresh is None else rounds * each + fresh

    def _plan(self) -> tuple[int, int | None]:
        """The rounds, and the examples for the vote if those are fixed."""
        rounds = boosting_rounds(probability("failure", self.failure), self.delta)
        if self.epsilon is None:
            return rounds, None
        return rounds, validation_size(rounds, self.epsilon, self.delta)

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(
            self, X, y, accept_sparse="csr", ensure_all_finite=False, ensure_min_samples=2
        )
        check_classification_targets(y)
        rng = check_random_state(self.random_state)
        order = rng.permutation(len(y))  # People's files are often sorted by label.
        *training, fresh = (order[block] for block in blocks(len(y), *self._plan()))

        def trained(block: Array) -> tuple[int, Any]:
            model = clone(self.learner)
            # A pipeline names the coins of its steps as "step__random_state".
            coins = [key for key in model.get_params() if key.split("__")[-1] == "random_state"]
            model.set_params(**{key: rng.randint(2**31 - 1) for key in coins})
            try:
                answers = model.fit(X[block], y[block]).predict(X[fresh])
            except ValueError:
                model.fit(X, y)  # If a row is at fault, this names it as the caller counts.
                if len(np.unique(y[block])) > 1:
                    raise
                # Many learners refuse a sample of one class, which a block may be by chance.
                model = DummyClassifier().fit(X[block], y[block])
                answers = model.predict(X[fresh])
            return int(np.sum(answers != y[fresh])), model

        _, self.best_ = min(map(trained, training), key=lambda result: result[0])
        self.classes_ = np.union1d(y, getattr(self.best_, "classes_", y))
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "best_")
        X = validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, reset=False)
        return np.asarray(self.best_.predict(X))

    def __sklearn_tags__(self) -> Any:
        """Only what carries over: it takes one column of labels, and rows of numbers."""
        tags, inner = super().__sklearn_tags__(), get_tags(self.learner)
        tags.non_deterministic = inner.non_deterministic
        tags.input_tags.sparse = inner.input_tags.sparse
        tags.input_tags.allow_nan = inner.input_tags.allow_nan
        tags.input_tags.positive_only = inner.input_tags.positive_only
        if inner.classifier_tags is not None:
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
            tags.classifier_tags.poor_score = inner.classifier_tags.poor_score
        return tags
