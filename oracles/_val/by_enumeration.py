"""Val by costing every assignment."""

from halfspec.oracles._cube.blocks import improvements
from halfspec.oracles._engine import AtLeast, Found, Infeasible, Reporter
from halfspec.spec.formulas import Formula


def solve(phi: Formula, report: Reporter) -> None:
    best = forbidden = sum(phi.whole_weights) + 1
    needed = 2 if phi.kind == "maj" else 1
    demands = ((clause, needed) for clause in phi.clauses + phi.hard)
    weights = phi.whole_weights + (forbidden,) * len(phi.hard)
    for best, signs in improvements(phi.n, zip(demands, weights, strict=True)):
        if best < forbidden:
            report(Found([v for v, s in enumerate(signs, 1) if s > 0]))
    report(AtLeast(best) if best < forbidden else Infeasible())
