"""The questions that Z3 is asked. Only its answer "unsatisfiable" ever counts towards a proof."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import Any, Literal, TypeAlias

import z3

from halfspec.oracles._errors import OracleError
from halfspec.oracles._symbolic.terms import Fact, Node, Term, all_of, node_of, walk

Method: TypeAlias = Literal["plain", "expanded", "guessing", "reals", "linear"]
"""`expanded` multiplies products out, `guessing` instantiates quantifiers from models, and `reals`
is a decision procedure. `linear` knows nothing of products of unknowns, and so is quick."""

# In Z3's own count of work. Unlike a time limit, it gives the same verdict on a busy machine.
GLANCE, THOUGHT = 50_000, 400_000
_SPARE_SECONDS, _WORK_IN_A_SECOND = 3, 500_000
"""Z3 counts a step on huge numbers as it does any other, and may square them again and again. It
stops only between steps, so such a stall must be caught early."""
_MOST_STALLS = 10
_MOST_CONGRUENCES = 60


class OverBudget(OracleError):
    """The proof has spent all that it may."""


class Solver:
    def __init__(self, work: int) -> None:
        self.work = work
        self.spent = 0
        self._stalls = 0
        self.obligations: dict[tuple[Any, ...], tuple[str, Sequence[Fact]]] = {}
        """Each set of facts that was found contradictory, with what that showed."""
        self.winners: dict[str, Any] = {}
        """The tactic that last proved each goal, which is tried first on its other paths."""
        # A context of its own keeps the answers independent of whatever Z3 did before.
        self._context = z3.Context()
        self._translated: dict[tuple[int, bool], tuple[Term, Term]] = {}

    def contradicts(self, facts: Sequence[Fact], purpose: str) -> bool:
        """At a glance. Facts about every index can distract Z3, so it first goes without them."""
        ground = [fact for fact in facts if not fact.indices]
        attempts = (ground, facts) if len(ground) < len(facts) else (facts,)
        return any(self.ask(some, purpose, GLANCE) == z3.unsat for some in attempts)

    def ask(
        self, facts: Sequence[Fact], purpose: str, effort: int, method: Method = "plain"
    ) -> z3.CheckSatResult:
        asked = _over_the_reals(facts) if method == "reals" else facts
        verdict = self._check(self._loaded(asked, effort, method), effort)
        if verdict == z3.unsat:
            key = tuple(fact.formula.get_id() for fact in asked)
            self.obligations.setdefault(key, (purpose, asked))
        return verdict

    def candidate(self, facts: Sequence[Fact], seed: int = 0) -> z3.ModelRef | None:
        """Values that seem to meet the facts. They may not, where those speak of every index."""
        solver = self._loaded(facts, THOUGHT, "plain")
        solver.set(random_seed=seed)
        if self._check(solver, THOUGHT) == z3.unsat:
            return None
        try:
            return solver.model().translate(z3.main_ctx())
        except z3.Z3Exception:
            return None

    def needed(self, facts: Sequence[Fact]) -> Sequence[Fact]:
        """Fewer of these contradictory facts, if Z3 soon finds some that are enough."""
        solver = self._loaded((), THOUGHT, "plain")
        marks = {f"kept!{i}": fact for i, fact in enumerate(facts)}
        for name, fact in marks.items():
            solver.assert_and_track(self._own(fact.formula), z3.Bool(name, self._context))
        with self._watched(solver, THOUGHT):
            if solver.check() != z3.unsat:
                return facts
        core = {mark.decl().name() for mark in solver.unsat_core()}
        return [fact for name, fact in marks.items() if name in core]

    def _loaded(self, facts: Sequence[Fact], effort: int, method: Method) -> Any:
        if method == "reals":
            solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        else:
            solver = z3.SimpleSolver(ctx=self._context)
            solver.set("mbqi", method == "guessing")
            solver.set("arith.nl", method != "linear")
        solver.set(rlimit=effort, ctrl_c=False)
        for fact in facts:
            formula = self._own(fact.formula, is_expanded=method == "expanded")
            # Solver.add spends longer on checking its argument than Z3 does on most questions.
            z3.Z3_solver_assert(self._context.ref(), solver.solver, formula.ast)
        return solver

    def _own(self, formula: Term, is_expanded: bool = False) -> Term:
        key = formula.get_id(), is_expanded
        if key not in self._translated:
            own = formula.translate(self._context)
            self._translated[key] = formula, z3.simplify(own, som=True) if is_expanded else own
        return self._translated[key][1]

    def _check(self, solver: Any, effort: int) -> z3.CheckSatResult:
        if self.spent > self.work:
            raise OverBudget(f"the solver has done the {self.work:,} units of work that it may")
        if self._stalls >= _MOST_STALLS:
            raise OverBudget(f"the solver has stalled on {_MOST_STALLS} questions")
        with self._watched(solver, effort):
            verdict = solver.check()
        self.spent = solver.statistics().get_key_value("rlimit count")
        return verdict

    @contextmanager
    def _watched(self, solver: Any, effort: int) -> Iterator[None]:
        """Z3's own time limit goes by the wall clock, and so would depend on the machine's load."""
        deadline = time.process_time() + _SPARE_SECONDS + effort / _WORK_IN_A_SECOND
        is_done = threading.Event()

        def watch() -> None:
            while not is_done.wait(0.25):
                if time.process_time() > deadline:
                    solver.interrupt()

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield
        finally:
            is_done.set()
            watcher.join()
            self._stalls += time.process_time() > deadline


def _over_the_reals(facts: Sequence[Fact]) -> list[Fact]:
    """Forget that numbers are whole, and most of what makes a function one. The rest is decidable.

    Any values that meet the facts give values that meet these.
    """
    relaxed: dict[Node, Term] = {}
    uses: dict[str, list[Node]] = {}
    for node in walk(node_of(fact.body) for fact in facts):
        parts = [relaxed[child] for child in node.children]
        if node.operator == "literal":
            relaxed[node] = node.term if node.sort == "Bool" else z3.RealVal(node.value)
        elif node.operator in ("apply", "div", "mod"):
            name = f"{str(node.value or node.operator).split('#')[0]}!atom{len(relaxed)}"
            relaxed[node] = (z3.Bool if node.sort == "Bool" else z3.Real)(name)
            if node.operator == "apply":
                uses.setdefault(node.value, []).append(node)
        else:
            relaxed[node] = _rebuilt(node, parts)
    pairs = [pair for nodes in uses.values() for pair in combinations(nodes, 2)]
    congruences = [
        z3.Implies(
            all_of(
                relaxed[s] == relaxed[t]
                for s, t in zip(a.children, b.children, strict=True)
                if s is not t
            ),
            relaxed[a] == relaxed[b],
        )
        for a, b in (pairs if len(pairs) <= _MOST_CONGRUENCES else ())
    ]
    kept = [Fact(relaxed[node_of(fact.body)], source=fact.source) for fact in facts]
    return [*kept, *map(Fact, congruences)]


def _rebuilt(node: Node, parts: list[Term]) -> Term:
    if node.operator == "to_real":
        return parts[0]
    if all(child.sort != "Int" for child in node.children):
        return node.term.decl()(*parts)
    first, *rest = parts
    match node.operator:
        case "+":
            return z3.Sum(parts)
        case "*":
            return z3.Product(parts)
        case "-":
            return first - z3.Sum(rest) if rest else -first
        case "ite":
            return z3.If(*parts)
        case "=":
            return first == rest[0]
        case "distinct":
            return z3.Distinct(*parts)
    # Between whole numbers, less means less by 1.
    low, high = parts if node.operator in ("<", "<=") else reversed(parts)
    return low + 1 <= high if node.operator in ("<", ">") else low <= high
