"""Val of clauses of two literals, as in Max-2-SAT and Max-Cut, by semidefinite bounds.

A clause of three is bounded crudely until one of its variables is set. A longer one counts only at
the leaves.
"""

from collections.abc import Generator

from halfspec.oracles._cube.branching import minimize
from halfspec.oracles._cube.semidefinite import HEADROOM, SemidefiniteTree
from halfspec.oracles._cube.split import Objective
from halfspec.oracles._engine import Reporter
from halfspec.oracles._val.costing import Cost, narrowed, short_part
from halfspec.spec.formulas import Formula


def solve(phi: Formula, report: Reporter, jobs: int | None) -> None:
    for _ in waves(phi, report, jobs):
        pass


def waves(phi: Formula, report: Reporter, jobs: int | None) -> Generator[int, None, None]:
    shift, weights, hard_weight = narrowed(phi, copies=HEADROOM)
    cubic = gentle = short_part(phi, weights, hard_weight)
    if phi.hard:
        # In a relaxation a clause can fail less than not at all, so a huge weight ruins the bound.
        gentle = short_part(phi, weights, 1 + sum(weights) // (2 * phi.n or 1))
    is_exact = shift == 0 and all(len(clause) <= 3 for clause in phi.clauses + phi.hard)
    cost = Cost.of(phi)
    objective = Objective(SemidefiniteTree.of(cubic, gentle, is_exact), shift, cost)
    return minimize(objective, cubic, cost.forbidden, report, jobs)
