"""Z3 as a judge of statements with free variables."""

from collections.abc import Sequence
from dataclasses import dataclass

import z3

from halfspec.oracles._errors import OracleError

_EFFORT = 50_000_000
"""Z3's own count of work. Unlike a time limit, it gives the same verdict on a busy machine."""


@dataclass(frozen=True)
class Theorem:
    name: str
    premises: Sequence[z3.BoolRef]
    conclusion: z3.BoolRef


def countermodel(theorem: Theorem) -> dict[str, str] | None:
    """Values that meet the premises and break the conclusion, or None if Z3 rules them out."""
    if _model(theorem.name, *theorem.premises) is None:
        raise OracleError(f"the premises of '{theorem.name}' contradict each other")
    model = _model(theorem.name, *theorem.premises, z3.Not(theorem.conclusion))
    if model is None:
        return None
    return dict(sorted((symbol.name(), str(model[symbol])) for symbol in model.decls()))


def _model(name: str, *conditions: z3.BoolRef) -> z3.ModelRef | None:
    # A fresh context keeps the answer independent of whatever Z3 did before.
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    solver.set(rlimit=_EFFORT, ctrl_c=False)
    solver.add(*(condition.translate(context) for condition in conditions))
    verdict = solver.check()
    if verdict == z3.unknown:
        raise OracleError(f"Z3 could not decide '{name}': {solver.reason_unknown()}")
    return solver.model() if verdict == z3.sat else None


def obligation(theorem: Theorem) -> str:
    """SMT-LIB text that is unsatisfiable if the theorem is true."""
    solver = z3.Solver()
    solver.add(*theorem.premises, z3.Not(theorem.conclusion))
    return f"(set-logic ALL)\n{solver.to_smt2()}"


def for_all(theorem: Theorem) -> tuple[str, ...]:
    """Its premises."""
    return tuple(f"assuming {premise}" for premise in theorem.premises)
