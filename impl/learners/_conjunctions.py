"""Conjunctions: by section 3.3 under the uniform distribution, and by elimination under any."""

from dataclasses import dataclass

import numpy as np

from halfspec.impl._conjunctions import NEVER, conjunction_of
from halfspec.impl._features import Array
from halfspec.impl._online import Elimination
from halfspec.impl.learners._cube import CubeClassifier, OnlineClassifier, State
from halfspec.spec.arithmetic import Number
from halfspec.spec.hypotheses import Conjunction
from halfspec.spec.lecture_bounds import conjunction_sample_size
from halfspec.spec.vectors import Label, Vector


def _labels(h: Conjunction, points: Array) -> Array:
    literals = np.array(sorted(h.literals), dtype=int)
    return np.where((points[:, np.abs(literals) - 1] == (literals > 0)).all(axis=1), 1, -1)


class ConjunctionLearner(CubeClassifier):
    """Section 3.3: h ≡ 0 if positive examples are rare, and else the literals that they share."""

    def __init__(self, epsilon: Number = 0.1) -> None:
        self.epsilon = epsilon

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        self._check_built_for(epsilon=epsilon)
        return conjunction_sample_size(n, self.epsilon, delta)

    def _learn(self, points: Array, y: Array) -> None:
        indices = np.arange(1, points.shape[1] + 1)
        positives = np.where(points[y == 1], indices, -indices).tolist()
        self.hypothesis_ = conjunction_of(positives, len(y), self.epsilon)

    def _label(self, points: Array) -> Array:
        return _labels(self.hypothesis_, points)


@dataclass(frozen=True)
class _Eliminating:
    learner: Elimination

    @property
    def hypothesis(self) -> Conjunction:
        return self.learner.conjunction or NEVER

    def labels(self, points: Array) -> Array:
        return _labels(self.hypothesis, points)

    def __call__(self, x: Vector) -> Label:
        return self.learner(x)

    def update(self, x: Vector, y: Label) -> State:
        return _Eliminating(self.learner.update(x, y))


class EliminationLearner(OnlineClassifier):
    """Conjunctions, with at most n + 1 mistakes."""

    def __init__(self, epsilon: Number = 0.1, delta: Number = 0.1) -> None:
        self.epsilon, self.delta = epsilon, delta

    def mistake_bound(self, n: int) -> int:
        return Elimination(n).mistake_bound

    def _start(self, n: int) -> State:
        return _Eliminating(Elimination(n))
