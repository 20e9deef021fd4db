"""Binary-weight ERM by trying every weight vector."""

from halfspec.oracles._cube.blocks import Demand, improvements
from halfspec.oracles._engine import AtLeast, Found, Reporter
from halfspec.oracles._erm.problem import Problem
from halfspec.spec.vectors import Label, Vector, scale


def _to_be_right(x: Vector, y: Label) -> Demand:
    """⟨w, x⟩ ≥ 0 takes half of its terms to be +1, and ⟨w, x⟩ < 0 takes over half to be −1."""
    return (x, (len(x) + 1) // 2) if y > 0 else (scale(-1, x), len(x) // 2 + 1)


def solve(problem: Problem, report: Reporter) -> None:
    demands = (_to_be_right(x, y) for x, y in problem.examples)
    costs = []
    for cost, weights in improvements(problem.n, zip(demands, problem.weights, strict=True)):
        costs.append(cost)
        report(Found((weights, 0)))
    report(AtLeast(costs[-1]))
