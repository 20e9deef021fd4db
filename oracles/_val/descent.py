"""A fair assignment, quickly, so that a search that is cut short has a witness."""

from collections import defaultdict

from pysat.solvers import Glucose3

from halfspec.oracles._engine import Found, Reporter
from halfspec.oracles._val.by_rc2 import disjunctions
from halfspec.spec.formulas import Formula

_MOST_SWEEPS = 10


def solve(phi: Formula, report: Reporter) -> None:
    with Glucose3() as sat:
        for clause in phi.hard:
            sat.append_formula(disjunctions(clause, phi.kind))
        if not sat.solve_limited(expect_interrupt=True):
            return
        model = set(sat.get_model())
    true = [v if v in model else -v for v in range(1, phi.n + 1)]

    clauses = phi.clauses + phi.hard
    weights = phi.whole_weights + (sum(phi.whole_weights) + 1,) * len(phi.hard)
    needed = 2 if phi.kind == "maj" else 1
    containing = defaultdict(list)
    support = [0] * len(clauses)
    for c, clause in enumerate(clauses):
        for literal in set(clause):
            containing[literal].append(c)
            support[c] += true[abs(literal) - 1] == literal

    for _ in range(_MOST_SWEEPS):
        before = list(true)
        for literal in before:
            loss = sum(weights[c] for c in containing[literal] if support[c] == needed)
            gain = sum(weights[c] for c in containing[-literal] if support[c] == needed - 1)
            # Sideways moves too, which carry the search across plateaus.
            if gain >= loss:
                true[abs(literal) - 1] = -literal
                for c in containing[literal]:
                    support[c] -= 1
                for c in containing[-literal]:
                    support[c] += 1
        if true == before:
            break
    report(Found([literal for literal in true if literal > 0]))
