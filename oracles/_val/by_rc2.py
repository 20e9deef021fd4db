"""Val by PySAT's core-guided MaxSAT solver."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from pysat.examples.rc2 import RC2, RC2Stratified
from pysat.formula import WCNF
from pysat.solvers import Glucose3

from halfspec.oracles._engine import AtLeast, Found, Infeasible, Reporter
from halfspec.spec.formulas import Clause, Formula, Kind

_MOST_CONFLICTS = 20_000


def disjunctions(clause: Clause, kind: Kind) -> list[list[int]]:
    """The clause in CNF. A majority holds when each pair of its literals has a true one."""
    return [list(pair) for pair in combinations(clause, 2)] if kind == "maj" else [list(clause)]


class Effort(NamedTuple):
    """What RC2 has done so far."""

    cores: int
    conflicts: int
    work: int
    """In about nanoseconds, but counted and not timed, so that runs repeat."""


def solve(
    phi: Formula,
    report: Reporter,
    pause: Callable[[Effort], None] | None = None,
    is_thorough: bool = True,
) -> None:
    """`pause` is called every so often, and may raise. Thorough runs shrink each core."""
    wcnf = _encode(phi)
    # The stratified solver is for mixed weights, and never calls SAT if there are no soft clauses.
    solver = RC2Stratified if len(set(wcnf.wght)) > 1 else RC2

    class Reporting(solver):  # type: ignore[misc, valid-type]
        cores = calls = 0
        is_shrinking = False

        def process_core(self) -> None:
            super().process_core()
            self.cores += 1
            report(AtLeast(self.cost))

        def minimize_core(self) -> None:
            # Here RC2 sets a budget of its own, and knows what to do when that runs out.
            self.is_shrinking = True
            super().minimize_core()
            self.is_shrinking = False

        def _call_oracle(self, assumptions: list[int], **_: object) -> object:
            while True:
                counts = self.oracle.accum_stats()
                if pause:
                    self.calls += 1
                    work = 100 * counts["propagations"] + self.calls * 50 * (500 + len(self.sels))
                    pause(Effort(self.cores, counts["conflicts"], work))
                if not self.is_shrinking:
                    # Python notices Ctrl-C only between calls, so each must be short.
                    budget = min(200 + counts["conflicts"] // 8, _MOST_CONFLICTS)
                    self.oracle.conf_budget(budget if pause else _MOST_CONFLICTS)
                # Expecting an interrupt leaves Ctrl-C to Python. It also releases the GIL, which
                # lets a worker notice that its parent died.
                verdict = super()._call_oracle(assumptions, expect_interrupt=True)
                # Elsewhere RC2 would take "out of budget" for "unsatisfiable".
                if verdict is not None or self.is_shrinking:
                    return verdict

    with Reporting(wcnf, adapt=True, exhaust=is_thorough, minz=is_thorough) as rc2:
        model = rc2.compute(expect_interrupt=True)
        if model is None:
            report(Infeasible())
        else:
            report(Found([literal for literal in model if 0 < literal <= phi.n]))
            report(AtLeast(rc2.cost))


def _encode(phi: Formula) -> WCNF:
    wcnf = WCNF()
    wcnf.nv = phi.n
    for clause in phi.hard:
        wcnf.hard.extend(disjunctions(clause, phi.kind))
    for clause, weight in zip(phi.clauses, phi.whole_weights, strict=True):
        if len(clause) == 1:
            selector = clause[0]
        else:
            selector = wcnf.nv = wcnf.nv + 1
            wcnf.hard.extend([*literals, -selector] for literals in disjunctions(clause, phi.kind))
        wcnf.soft.append([selector])
        wcnf.wght.append(weight)
    return wcnf


def is_satisfiable(phi: Formula) -> bool:
    clauses = [d for clause in phi.clauses + phi.hard for d in disjunctions(clause, phi.kind)]
    with Glucose3(clauses) as solver:
        return bool(solver.solve())
