"""The questions that Z3 is asked. Only its answer "unsatisfiable" ever counts towards a proof."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import z3

Term: TypeAlias = Any
TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)

# In Z3's own count of work. Unlike a time limit, it gives the same verdict on a busy machine.
_GLANCE, _EFFORT = 50_000, 10_000_000
_ARITHMETIC = {
    z3.Z3_OP_ADD: z3.Sum,
    z3.Z3_OP_MUL: z3.Product,
    z3.Z3_OP_SUB: lambda terms: terms[0] - z3.Sum(terms[1:]),
    z3.Z3_OP_UMINUS: lambda terms: -terms[0],
    z3.Z3_OP_DIV: lambda terms: terms[0] / terms[1],
    z3.Z3_OP_TO_REAL: lambda terms: terms[0],
    z3.Z3_OP_ITE: lambda terms: z3.If(*terms),
    z3.Z3_OP_EQ: lambda terms: terms[0] == terms[1],
    z3.Z3_OP_DISTINCT: lambda terms: z3.Distinct(*terms),
    z3.Z3_OP_LE: lambda terms: terms[0] <= terms[1],
    z3.Z3_OP_LT: lambda terms: terms[0] < terms[1],
    z3.Z3_OP_GE: lambda terms: terms[0] >= terms[1],
    z3.Z3_OP_GT: lambda terms: terms[0] > terms[1],
    z3.Z3_OP_AND: z3.And,
    z3.Z3_OP_OR: z3.Or,
    z3.Z3_OP_NOT: lambda terms: z3.Not(terms[0]),
    z3.Z3_OP_IMPLIES: lambda terms: z3.Implies(*terms),
}


def all_of(terms: Iterable[Term]) -> Term:
    left = [term for term in terms if not term.eq(TRUE)]
    if any(term.eq(FALSE) for term in left):
        return FALSE
    return TRUE if not left else left[0] if len(left) == 1 else z3.And(left)


def any_of(terms: Iterable[Term]) -> Term:
    left = [term for term in terms if not term.eq(FALSE)]
    if any(term.eq(TRUE) for term in left):
        return TRUE
    return FALSE if not left else left[0] if len(left) == 1 else z3.Or(left)


def negation(term: Term) -> Term:
    return FALSE if term.eq(TRUE) else TRUE if term.eq(FALSE) else z3.Not(term)


def implication(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise.eq(TRUE) else z3.Implies(premise, conclusion)


def mentions(term: Term, index: Term) -> bool:
    return not z3.substitute(term, (index, z3.IntVal(0))).eq(term)


@dataclass(frozen=True, eq=False)
class Fact:
    """A formula that is true for every value of these indices."""

    body: Term
    indices: tuple[Term, ...] = ()

    @cached_property
    def formula(self) -> Term:
        return z3.ForAll(list(self.indices), self.body) if self.indices else self.body


def _instances(facts: Sequence[Fact], positions: Sequence[Term]) -> list[Fact]:
    return [
        Fact(z3.substitute(fact.body, (fact.indices[0], position)))
        for fact in facts
        if len(fact.indices) == 1
        for position in positions
    ]


class Solver:
    def __init__(self) -> None:
        # A context of its own keeps the answers independent of whatever Z3 did before.
        self._context = z3.Context()
        self._translated: dict[Fact, Term] = {}

    def contradicts(self, facts: Sequence[Fact]) -> bool:
        """At a glance. Facts about every index can distract Z3, so it first goes without them."""
        ground = [fact for fact in facts if not fact.indices]
        attempts = (ground, facts) if len(ground) < len(facts) else (facts,)
        return any(self._solver(some, _GLANCE).check() == z3.unsat for some in attempts)

    def contradicts_at(self, facts: Sequence[Fact], positions: Sequence[Term]) -> bool:
        """With the facts about every index used at these positions alone."""
        ground = [fact for fact in (*facts, *_instances(facts, positions)) if not fact.indices]
        return bool(self._solver(ground, _EFFORT).check() == z3.unsat)

    def contradicts_on_reflection(self, facts: Sequence[Fact], positions: Sequence[Term]) -> bool:
        """With more effort, and with the facts about every index spelt out at these positions."""
        verdict = self._solver(facts, _GLANCE).check()
        if verdict != z3.unknown:
            return bool(verdict == z3.unsat)
        spelt_out = [*facts, *_instances(facts, positions)]
        ground = [fact for fact in spelt_out if not fact.indices]
        attempts: tuple[Callable[[int], z3.Solver], ...] = (
            lambda effort: self._solver(ground, effort),
            lambda effort: self._solver(spelt_out, effort),
            lambda effort: self._solver(spelt_out, effort, guesses_instances=True),
            lambda effort: self._over_the_reals(ground, effort),
        )
        # No one way wins every time, so each gets a short turn before any gets a long one.
        return any(
            attempt(effort).check() == z3.unsat
            for effort in (_EFFORT // 20, _EFFORT)
            for attempt in attempts
        )

    def candidate(self, facts: Sequence[Fact]) -> z3.ModelRef | None:
        """Values that seem to meet the facts. They may not, where those speak of every index."""
        solver = self._solver(facts, _EFFORT // 10)
        if solver.check() == z3.unsat:
            return None
        try:
            return solver.model().translate(z3.main_ctx())
        except z3.Z3Exception:
            return None

    def _solver(self, facts: Sequence[Fact], effort: int, guesses_instances: bool = False) -> Any:
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=effort, ctrl_c=False, mbqi=guesses_instances)
        for fact in facts:
            if fact not in self._translated:
                self._translated[fact] = fact.formula.translate(self._context)
            # Solver.add spends longer on checking its argument than Z3 does on most questions.
            z3.Z3_solver_assert(self._context.ref(), solver.solver, self._translated[fact].ast)
        return solver

    def _over_the_reals(self, facts: Sequence[Fact], effort: int) -> Any:
        """Forget that numbers are whole and that functions are functions. The rest is decidable."""
        relaxed: dict[int, Term] = {}

        def relax(term: Term) -> Term:
            if term.get_id() not in relaxed:
                rebuild = _ARITHMETIC.get(term.decl().kind())
                if z3.is_int_value(term):
                    result = z3.RealVal(term.as_long())
                elif z3.is_rational_value(term) or z3.is_true(term) or z3.is_false(term):
                    result = term
                elif rebuild and term.num_args():
                    result = rebuild([relax(part) for part in term.children()])
                else:
                    result = (z3.Bool if z3.is_bool(term) else z3.Real)(f"atom!{len(relaxed)}")
                relaxed[term.get_id()] = result
            return relaxed[term.get_id()]

        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set(rlimit=effort, ctrl_c=False)
        solver.add([relax(fact.body).translate(self._context) for fact in facts])
        return solver
