"""The efficient learner for the realizable case."""

import warnings
from collections.abc import Sequence
from math import lcm

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array, hstack

from halfspec.impl._features import Array
from halfspec.impl.learners._base import SparseClassifier, SparseRows
from halfspec.spec.arithmetic import Number
from halfspec.spec.distributions import Example
from halfspec.spec.guarantees import realizable_sample_size
from halfspec.spec.hypotheses import Halfspace, Halfspaces
from halfspec.spec.vectors import sign


class LinearProgram(SparseClassifier):
    """A halfspace that is right on the whole sample, however large its weights must be.

    If there is none, it warns, sets `separable_` to False, and returns the least hinge loss's.
    """

    def __init__(self, k: int | None = None) -> None:
        self.k = k

    @staticmethod
    def sample_size(n: int, k: int, epsilon: Number, delta: Number) -> int:
        return realizable_sample_size(Halfspaces(n, k), epsilon, delta)

    def _learn(self, rows: SparseRows, y: Array) -> None:
        tallies = rows.tallies(y)
        counts = {
            (x, label): count
            for x, plus, minus in tallies
            for label, count in ((1, plus), (-1, minus))
            if count
        }
        examples = list(counts)
        h, tight = _least_hinge(rows.n, examples, list(counts.values()))
        has_both_labels = len(examples) > len(tallies)
        separating = None if has_both_labels else _mended(h, examples, tight)
        self.separable_, self.hypothesis_ = separating is not None, separating or h
        if not self.separable_:
            warnings.warn("no halfspace fits the sample, so no guarantee holds", stacklevel=3)


def _mended(
    proposal: Halfspace, examples: Sequence[Example], tight: list[Example]
) -> Halfspace | None:
    """Floats only propose. Where they fail, the examples that bind are solved exactly."""
    n = len(proposal.weights)
    h: Halfspace | None = proposal
    while h is not None and (wrong := [(x, y) for x, y in examples if h(x) != y]):
        tight = list(dict.fromkeys(tight + wrong[: n + 2]))
        h = _solve_exactly(n, tight)
    return h


def _least_hinge(
    n: int, examples: Sequence[Example], counts: Sequence[int]
) -> tuple[Halfspace, list[Example]]:
    """By HiGHS, with the examples whose margin is exactly 1."""
    entries = [(j, abs(i), y * sign(i)) for j, (x, y) in enumerate(examples) for i in x]
    entries += [(j, 0, y) for j, (_, y) in enumerate(examples)]
    rows, columns, values = np.array(entries, dtype=np.int32).T
    used, columns = np.unique(columns, return_inverse=True)
    margins = csr_array((values, (rows, columns.astype(np.int32))))
    result = linprog(
        np.r_[np.zeros(len(used)), counts],
        A_ub=-hstack([margins, eye_array(len(examples))]),
        b_ub=-np.ones(len(examples)),
        bounds=[(None, None)] * len(used) + [(0, None)] * len(examples),
    )
    numbers = np.zeros(n + 1)
    numbers[used] = 0 if result.x is None else result.x[: len(used)]
    # Rounding moves a margin by less than this scale, so whole weights separate too.
    scale = max(len(x) for x, _ in examples) + 2
    bias, *weights = (round(number * scale) for number in numbers.tolist())
    binding = np.flatnonzero(np.abs(margins @ numbers[used] - 1) < 1e-6)[: 2 * n + 2]
    return Halfspace(tuple(weights), bias), [examples[j] for j in binding]


def _solve_exactly(n: int, examples: Sequence[Example]) -> Halfspace | None:
    import z3

    context = z3.Context()
    unknowns = [z3.Real(f"w{i}", context) for i in range(n + 1)]
    solver = z3.SimpleSolver(ctx=context)
    for x, y in examples:
        solver.add(y * z3.Sum(unknowns[0], *(sign(i) * unknowns[abs(i)] for i in x)) >= 1)
    verdict = solver.check()
    if verdict == z3.unknown:
        raise RuntimeError(f"Z3 gave up: {solver.reason_unknown()}")
    if verdict == z3.unsat:
        return None
    model = solver.model()
    numbers = [model.eval(unknown, model_completion=True).as_fraction() for unknown in unknowns]
    unit = lcm(*(number.denominator for number in numbers))
    bias, *weights = (int(number * unit) for number in numbers)
    return Halfspace(tuple(weights), bias)
