"""Proper ERM, around a solver that it is handed."""

from collections.abc import Callable
from typing import Any

from halfspec.impl._features import Array
from halfspec.impl.learners._base import SparseClassifier, SparseRows
from halfspec.spec.arithmetic import Number
from halfspec.spec.guarantees import erm_sample_size
from halfspec.spec.hypotheses import class_named


class ProperERM(SparseClassifier):
    """The member of the class "halfspace", "binary" or "ranking" with the fewest mistakes.

    `solver(class, weights of the examples)` returns a result with a `hypothesis`, as
    `halfspec.oracles.erm` does.
    """

    def __init__(
        self, solver: Callable[..., Any], hypotheses: str = "halfspace", k: int | None = None
    ) -> None:
        self.solver, self.hypotheses, self.k = solver, hypotheses, k

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        return erm_sample_size(class_named(self.hypotheses, n, k), epsilon, delta)

    def _learn(self, rows: SparseRows, y: Array) -> None:
        members = class_named(self.hypotheses, rows.n, self._most_nonzeros(rows.n))
        weights = {}
        for x, plus, minus in rows.tallies(y):
            weights[x, 1], weights[x, -1] = plus, minus
        self.hypothesis_ = self.solver(members, weights).hypothesis
