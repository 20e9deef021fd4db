"""Weighted MaxSMT on Z3, for the engines that state their problem as soft constraints.

This is MaxRes over Z3's plain solver, so a lower bound rests only on unsatisfiable cores.
Z3's own `Optimize` reports a false optimum on some small weighted formulas.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import z3

from halfspec.oracles._engine import AtLeast, Found, Infeasible, Reporter
from halfspec.oracles._errors import OracleError


def new_solver(context: z3.Context, effort: int = 0) -> z3.Solver:
    """`effort` limits each check, in Z3's own steps, which are the same on any machine."""
    solver = z3.SimpleSolver(ctx=context)
    # A limit that the caller set for their own use of Z3 would end a check just as Ctrl-C does.
    solver.set(timeout=2**32 - 1, rlimit=effort)
    return solver


def minimize(
    context: z3.Context,
    hard: Sequence[z3.BoolRef],
    soft: Iterable[tuple[z3.BoolRef, int]],
    decode: Callable[[Callable[[z3.ExprRef], z3.ExprRef]], object],
    report: Reporter,
) -> None:
    """Falsify the least weight. `decode` makes a witness from the values of Z3's variables."""
    solver = new_solver(context)
    solver.add(*hard)

    def named(condition: z3.BoolRef) -> z3.BoolRef:
        name = z3.FreshBool(ctx=context)
        solver.add(z3.Implies(name, condition))
        return name

    weights = {named(condition): weight for condition, weight in soft}
    lower = 0
    floor = max(weights.values(), default=0)  # Heavy conditions go first.
    while True:
        assumed = [name for name, weight in weights.items() if weight >= floor]
        cores = []
        while not is_satisfiable(solver, assumed):
            core = list(solver.unsat_core())
            if not core:
                report(Infeasible())
                return
            least = min(weights[name] for name in core)
            lower += least
            report(AtLeast(lower))
            for name in core:
                weights[name] -= least
            spent = {name.get_id() for name in core if weights[name] < floor}
            assumed = [name for name in assumed if name.get_id() not in spent]
            cores.append((core, least))
        report(Found(decode(partial(solver.model().eval, model_completion=True))))
        for core, least in cores:
            # One member's failure is paid for. Each further failure breaks one new condition.
            solver.add(z3.Not(z3.And(core)))
            all_before = core[0]
            for name in core[1:]:
                weights[named(z3.Or(name, all_before))] = least
                all_before = named(z3.And(name, all_before))
        weights = {name: weight for name, weight in weights.items() if weight}
        if not cores:
            lighter = [weight for weight in weights.values() if weight < floor]
            if not lighter:
                return
            floor = (max(lighter) + 1) // 2


def is_satisfiable(solver: z3.Solver, assumptions: Sequence[z3.BoolRef]) -> bool:
    verdict = solver.check(assumptions)
    if verdict == z3.unknown:
        # Z3 takes Ctrl-C for itself, and nothing else here cancels it.
        if solver.reason_unknown() in ("canceled", "interrupted from keyboard"):
            raise KeyboardInterrupt
        raise OracleError(f"Z3 gave up: {solver.reason_unknown()}")
    return bool(verdict == z3.sat)
