"""Binary-weight ERM as the least of a cubic: the loss on each point, expanded over its weights.

A point with over three nonzeros is left out of the cubic, and counts only at the leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._cube.branching import minimize
from halfspec.oracles._cube.cubic import CORNERS, Cubic, shift_to_fit
from halfspec.oracles._cube.dense import DenseTree
from halfspec.oracles._cube.semidefinite import HEADROOM, SemidefiniteTree
from halfspec.oracles._cube.split import Goal
from halfspec.oracles._engine import Event, Found, Reporter
from halfspec.oracles._erm.problem import Problem
from halfspec.oracles._erm.separation import matrix


@dataclass(frozen=True)
class _Mistakes:
    points: Array
    is_positive: Array
    weights: Array

    def __call__(self, plus: Sequence[int]) -> int:
        w = np.where(np.isin(np.arange(1, self.points.shape[1] + 1), plus), 1, -1)
        return int(self.weights[(self.points @ w >= 0) != self.is_positive].sum())


def solve(problem: Problem, report: Reporter, jobs: int | None) -> None:
    _solve(problem, report, jobs, is_relaxed=False)


def solve_relaxed(problem: Problem, report: Reporter, jobs: int | None) -> None:
    """With semidefinite bounds, which suit points of two nonzeros."""
    _solve(problem, report, jobs, is_relaxed=True)


def _solve(problem: Problem, report: Reporter, jobs: int | None, is_relaxed: bool) -> None:
    is_positive = np.array([y > 0 for _, y in problem.examples], dtype=bool)
    mistakes = _Mistakes(
        matrix(problem.n, problem.examples), is_positive, np.array(problem.weights, dtype=object)
    )
    total = sum(problem.weights)
    shift = shift_to_fit(total * HEADROOM if is_relaxed else total)

    is_short = np.array([len(x) <= 3 for x, _ in problem.examples], dtype=bool)
    padded = [(*x, 0, 0, 0)[:3] for x, _ in problem.examples]
    indices = np.array(padded, dtype=np.int64).reshape(-1, 3)
    is_wrong = (np.sign(indices) @ CORNERS.T >= 0) != is_positive[:, None]
    losses = is_wrong * (mistakes.weights >> shift).astype(np.int64)[:, None]
    cubic = Cubic.of_tables(problem.n, np.abs(indices[is_short]), losses[is_short])

    def report_weights(event: Event) -> None:
        if isinstance(event, Found):
            event = Found(([1 if i in event.witness else -1 for i in range(1, problem.n + 1)], 0))
        report(event)

    is_exact = shift == 0 and bool(is_short.all())
    tree = SemidefiniteTree.of(cubic, cubic, is_exact) if is_relaxed else DenseTree.of(cubic)
    goal = Goal(tree, shift, mistakes)
    for _ in minimize(goal, cubic, total + 1, report_weights, jobs):
        pass
