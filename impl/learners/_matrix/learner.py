"""Theorem 4.1's learner."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from halfspec.impl._features import Array
from halfspec.impl.learners._base import SparseClassifier, SparseRows
from halfspec.impl.learners._matrix import parts
from halfspec.impl.learners._matrix.online import solve_online
from halfspec.impl.learners._matrix.program import Cells, MatrixFit, solve_sdp
from halfspec.spec.arithmetic import Number
from halfspec.spec.guarantees import sparse_sample_size
from halfspec.spec.hypotheses import Rankings, class_named
from halfspec.spec.vectors import Label, Vector

_SOLVERS = ("low-rank", "sdp", "online")
_LOOSEST_GAP = 0.2


class MatrixLearner(SparseClassifier):
    """An efficient, improper and agnostic learner of H_{n,2}, H_{n,3} and rankings.

    Without `k`, the sample decides between 2 and 3. After a fit, `gap_` is the largest duality gap
    of the low-rank solver's matrices.
    """

    def __init__(
        self,
        k: int | None = None,
        hypotheses: str = "halfspace",
        solver: str = "low-rank",
        holdout: float = 0.2,
        random_state: Any = None,
    ) -> None:
        self.k, self.hypotheses, self.solver = k, hypotheses, solver
        self.holdout, self.random_state = holdout, random_state

    def sample_size(self, n: int, k: int, epsilon: Number, delta: Number) -> int:
        return sparse_sample_size(class_named(self.hypotheses, n, k), epsilon, delta, self.holdout)

    def _learn(self, rows: SparseRows, y: Array) -> None:
        if self.solver not in _SOLVERS:
            raise ValueError(f"the solver is one of {', '.join(_SOLVERS)}, not {self.solver!r}")
        if not 0 <= self.holdout < 1:
            raise ValueError(f"holdout must be at least 0 and below 1, not {self.holdout}")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        held, kept = np.split(rng.permutation(len(y)), [int(self.holdout * len(y))])
        k = max(2, rows.indices.shape[1] if self.k is None else self.k)
        # The online algorithm must not learn its shape from examples that are still to come.
        least = rows.n if self.solver == "online" else 0
        matrix = partial(parts.one_matrix, partial(self._solve, rng), least)
        self.gap_: float | None = None
        training, labels = rows[kept], y[kept]
        if isinstance(class_named(self.hypotheses, rows.n, k), Rankings):
            training = SparseRows(rows.n, np.vstack([training.indices, -training.indices]))
            score = _Antisymmetric(matrix(training.tallies(np.r_[labels, -labels])))
            scores, answers = rows[held].map(score), y[held]
            threshold = best_threshold(np.r_[scores, -scores], np.r_[answers, -answers])
            self.hypothesis_ = Rounded(score, threshold, k)
            return
        learn = parts.five_parts(matrix) if k == 2 else parts.slices(rows.n, matrix)
        glued = learn(training.tallies(labels))
        self.hypothesis_ = Rounded(glued, best_threshold(rows[held].map(glued), y[held]), k)

    def _solve(self, rng: np.random.Generator, cells: Cells, m: int) -> MatrixFit:
        gamma = self._gamma(min(cells.shape))
        if self.solver == "sdp":
            return solve_sdp(cells, gamma)
        if self.solver == "online":
            return solve_online(cells, gamma, rng, m)
        from halfspec.impl.learners._matrix.low_rank import solve_low_rank

        # A small part of the sampling error, which the sample size pays for.
        tolerance = min(_LOOSEST_GAP, gamma / 2 * math.sqrt(max(cells.shape) / m))
        fit = solve_low_rank(cells, gamma, rng, tolerance)
        self.gap_ = max(self.gap_ or 0, fit.gap or 0)
        return fit

    @staticmethod
    def _gamma(n: int) -> float:
        """2β(T_n). A staircase with n rows, or n columns, repeats those of T_n or of −T_nᵀ."""
        return float(np.mean(1 / np.sin((2 * np.arange(n) + 1) * np.pi / (2 * n))))

    def _most_nonzeros(self, n: int) -> int:
        if self.k is not None and self.k > 3:
            raise ValueError(f"Theorem 4.1 is for k up to 3, not {self.k}")
        return 3 if self.k is None else self.k


@dataclass(frozen=True, eq=False)
class _Antisymmetric:
    """The two orientations of a game get opposite scores. By convexity that costs no loss."""

    score: parts.Score

    def __call__(self, x: Vector) -> float:
        return (self.score(x) - self.score((-x[0], -x[1]))) / 2


@dataclass(frozen=True, eq=False)
class Rounded:
    score: parts.Score
    threshold: float
    k: int

    def __call__(self, x: Vector) -> Label:
        return 1 if (self.score(x) if len(x) <= self.k else 0) >= self.threshold else -1


def best_threshold(scores: Array, y: Array) -> float:
    """The θ for which sign(score − θ) errs least, and of those the nearest to 0.

    A uniform θ in [−1, 1] is random rounding, so the best does no worse. sign() can do twice
    as badly.
    """
    values, position = np.unique(scores, return_inverse=True)
    edges = np.r_[-np.inf, values, np.inf]
    # Between edges[t] and edges[t + 1], the t lowest values get the label −1.
    extra_mistakes = np.r_[0, np.bincount(position, weights=y).cumsum()]
    best = np.flatnonzero(extra_mistakes == extra_mistakes.min())
    if np.any((edges[best] < 0) & (edges[best + 1] >= 0)):
        return 0.0
    middles = (np.maximum(edges[best], -1.5) + np.minimum(edges[best + 1], 1.5)) / 2
    return float(middles[np.abs(middles).argmin()])
