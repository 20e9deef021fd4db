"""Real-weight ERM by the core loop: find inseparable subsets, and give up the least that hits all.

HiGHS proposes cores and halfspaces. Each is checked in whole numbers, and where none survives, the
exact simplex method decides. So no tolerance, and no bound on the weights, can change the answer.
"""

from collections.abc import Sequence

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Found, Reporter
from halfspec.oracles._erm import separation
from halfspec.oracles._erm.cancelling import Cancelling
from halfspec.oracles._erm.highs import Program
from halfspec.oracles._erm.hitting import Core, Search
from halfspec.oracles._erm.problem import Problem

_DENOMINATORS = np.arange(1, 361)[:, None]


def solve(problem: Problem, report: Reporter) -> None:
    if not problem.examples:
        report(Found(([0] * problem.n, 0)))
        report(AtLeast(0))
        return
    for _ in Search(problem.weights, Halfspaces(problem), report).nodes():
        pass


class Halfspaces(Cancelling):
    """A `Geometry` of sparse vectors. Their entries are small, so floats round to whole numbers."""

    def __init__(self, problem: Problem) -> None:
        rows = separation.rows(problem.n, problem.examples).astype(np.int64)
        super().__init__(rows, Program.of_equations)
        self._problem = problem
        heaviest = max(problem.weights)
        self._weights = np.array([weight / heaviest for weight in problem.weights])

    def _exact(self, members: Array, shares: Array) -> Core | None:
        scaled = shares * _DENOMINATORS
        multipliers = scaled[np.abs(scaled - scaled.round()).sum(axis=1).argmin()].round()
        if multipliers.min() >= 1 and multipliers.max() < 2**40:
            whole = multipliers.astype(np.int64)
            if not (whole @ self._rows[members]).any():
                whole //= np.gcd.reduce(whole)
                return tuple(zip(members.tolist(), whole.tolist(), strict=True))
        verdict = self._decide(members.tolist())
        return verdict if isinstance(verdict, tuple) else None

    def guess(self, x: Array) -> tuple[object, Array]:
        candidates = [np.zeros(self._rows.shape[1], dtype=np.int64)]
        for w in self._hinge_fits(self._weights, x):
            if np.abs(w).max() < 2**30:
                candidates += [(w * scale).round().astype(np.int64) for scale in (1, 2, 6, 5040)]
        is_wrong = np.array(candidates) @ self._rows.T <= 0
        best = int((is_wrong @ self._weights).argmin())
        self._is_wrong = is_wrong[best]
        *weights, bias = candidates[best].tolist()
        return [weights, bias], self._is_wrong

    def decide(self, is_kept: Array) -> Core | object:
        return self._decide(np.flatnonzero(is_kept).tolist())

    def _decide(self, members: Sequence[int]) -> Core | object:
        outcome = separation.separate(self._problem.n, [self._problem.examples[j] for j in members])
        if isinstance(outcome, separation.Separator):
            return [outcome.weights, outcome.bias]
        return tuple(zip((members[i] for i in outcome.members), outcome.multipliers, strict=True))
