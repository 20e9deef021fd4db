"""Val by Z3."""

import z3

from halfspec.oracles._engine import Reporter
from halfspec.oracles._z3 import minimize
from halfspec.spec.formulas import Clause, Formula


def solve(phi: Formula, report: Reporter) -> None:
    context = z3.Context()
    x = {v: z3.Bool(f"x{v}", context) for v in range(1, phi.n + 1)}
    literal = x | {-v: z3.Not(term) for v, term in x.items()}

    def holds(clause: Clause) -> z3.BoolRef:
        if phi.kind == "cnf":
            return z3.Or(*(literal[i] for i in clause), context)
        a, b, c = (literal[i] for i in clause)
        return z3.Or(z3.And(a, b), z3.And(a, c), z3.And(b, c))

    minimize(
        context,
        [holds(clause) for clause in phi.hard],
        zip(map(holds, phi.clauses), phi.whole_weights, strict=True),
        lambda value: [v for v, term in x.items() if z3.is_true(value(term))],
        report,
    )
