"""Val of a dense formula, whose cost is a cubic polynomial over ±1.

A clause of over three literals is left out of the polynomial, and counts only at the leaves.
"""

from collections.abc import Generator

from halfspec.oracles._cube.branching import minimize
from halfspec.oracles._cube.dense import DenseTree
from halfspec.oracles._cube.split import Objective
from halfspec.oracles._engine import Reporter
from halfspec.oracles._val.costing import Cost, narrowed, short_part
from halfspec.spec.formulas import Formula


def solve(phi: Formula, report: Reporter, jobs: int | None) -> None:
    for _ in waves(phi, report, jobs):
        pass


def waves(phi: Formula, report: Reporter, jobs: int | None) -> Generator[int, None, None]:
    shift, weights, hard_weight = narrowed(phi)
    cubic = short_part(phi, weights, hard_weight)
    cost = Cost.of(phi)
    return minimize(
        Objective(DenseTree.of(cubic), shift, cost), cubic, cost.forbidden, report, jobs
    )
