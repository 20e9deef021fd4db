"""That a predicate returns True on every input: the proof, and its witnesses."""

import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from inspect import unwrap
from typing import Any, TypeAlias

from halfspec.oracles._symbolic import binders, domains, inputs, smtlib, terms
from halfspec.oracles._symbolic.axioms import AXIOMS
from halfspec.oracles._symbolic.following import Goal, Lemma, call_with_lemmas
from halfspec.oracles._symbolic.inputs import Some
from halfspec.oracles._symbolic.lemmas import LEMMAS
from halfspec.oracles._symbolic.paths import (
    Notebook,
    Path,
    Place,
    Proof,
    Restart,
    current,
    explore,
    following,
)
from halfspec.oracles._symbolic.reach import bounded_sizes
from halfspec.oracles._symbolic.results import Attempt, Budget, Refusal
from halfspec.oracles._symbolic.solver import OverBudget, Solver
from halfspec.oracles._symbolic.witness import RUNS, Disagreement, Refuted, Witness
from halfspec.spec.quantifiers import Quantifiers, quantifiers_of
from halfspec.spec.signatures import signature

Inputs: TypeAlias = Callable[[Some], Mapping[str, Any]]
_BUDGET = Budget()
_ONE_AT_A_TIME = threading.RLock()
"""Z3's terms may not be shared between threads."""
_DEEPEST_STACK = 6000


@dataclass
class Statement:
    """A predicate, with each argument from the inputs or else from the parts."""

    predicate: Callable[..., bool]
    inputs: Inputs | Quantifiers
    parts: Mapping[str, Any] = field(default_factory=dict)
    induction: str | None = None
    invariants: Mapping[Any, Any] = field(default_factory=dict)
    """For a function or its name, a predicate, or a list with one for each of its loops."""
    skipping: Collection[Any] = ()
    lemmas: Collection["Statement"] = ()
    followed: set[Any] = field(default_factory=set, init=False)
    """The functions that the last attempt ran."""

    def attempt(
        self, seed: int = 0, budget: Budget = _BUDGET, with_obligations: bool = False
    ) -> Attempt:
        """Try to prove it, with Python as a witness."""
        if refusals := tuple(self._obstacles()):
            return Attempt(for_all=self._described(), refusals=refusals)
        proved: list[tuple[str, Attempt]] = []
        for lemma in self.lemmas:
            name = lemma.predicate.__name__
            proved.append((name, attempt := lemma.attempt(seed, budget, with_obligations)))
            if not attempt.is_proved:
                cause = f"the lemma {name} is not proved"
                refusal = self._refusal(cause, "Prove it first.", is_unsupported=False)
                return Attempt(refusals=(refusal, *attempt.refusals))
        with _isolated():
            attempt = _Try(self, seed, budget).attempt(with_obligations)
        proved += [(name, _built_in(name, with_obligations)) for name in attempt.lemmas]
        return _resting_on(attempt, proved) if attempt.is_proved else attempt

    def examples(self, count: int, seed: int = 0) -> list[dict[str, Any]]:
        """Up to so many inputs that meet the bounds and the assumptions."""
        if any(domains.obstacles(self.quantifiers)):
            return []
        with _isolated():
            return _Try(replace(self, lemmas=(), induction=None), seed, _BUDGET).examples(count)

    @property
    def quantifiers(self) -> Quantifiers:
        return self.inputs if isinstance(self.inputs, Mapping) else {}

    @property
    def place(self) -> Place:
        code = getattr(unwrap(self.predicate), "__code__", None)
        return (
            Place(code.co_filename, code.co_firstlineno, code.co_name) if code else Place("", 0, "")
        )

    def _refusal(self, cause: str, advice: str, is_unsupported: bool = True) -> Refusal:
        return Refusal(*self.place, cause, advice, is_unsupported)

    def _obstacles(self) -> Iterator[Refusal]:
        for cause, advice in domains.obstacles(self.quantifiers):
            yield self._refusal(cause, advice)
        for lemma in self.lemmas:
            if lemma.skipping or not isinstance(lemma.inputs, Mapping):
                cause = (
                    f"the lemma {lemma.predicate.__name__} is not a whole proof from annotations"
                )
                yield self._refusal(cause, "Annotate its arguments, and skip nothing.")

    def _described(self) -> tuple[str, ...]:
        """The annotations, and the numbers that defaults or parts fix."""
        given = {name: p.default for name, p in signature(self.predicate).parameters.items()}
        given |= {name: part for name, part in self.parts.items() if name in given}
        fixed = [
            f"{name} = {value}"
            for name, value in given.items()
            if isinstance(value, int | Fraction) and name not in self.quantifiers
        ]
        return (*(f"{name}: {domain}" for name, domain in self.quantifiers.items()), *fixed)


@contextmanager
def _isolated() -> Iterator[None]:
    """No earlier proof may sway this one, and its numbers may have any number of digits."""
    with _ONE_AT_A_TIME:
        digits, depth = sys.get_int_max_str_digits(), sys.getrecursionlimit()
        sys.set_int_max_str_digits(0)
        sys.setrecursionlimit(max(depth, _DEEPEST_STACK))
        inputs.learn_of_hypothesis()
        try:
            yield
        finally:
            terms.forget_nodes()
            binders.forget_binders()
            sys.set_int_max_str_digits(digits)
            sys.setrecursionlimit(depth)


@cache
def _built_in(name: str, with_obligations: bool) -> Attempt:
    predicate, induction = LEMMAS[name]
    statement = Statement(predicate, quantifiers_of(predicate), induction=induction)
    return statement.attempt(with_obligations=with_obligations)


def _resting_on(attempt: Attempt, lemmas: Sequence[tuple[str, Attempt]]) -> Attempt:
    if unproved := [lemma for _, lemma in lemmas if not lemma.is_proved]:
        return Attempt(for_all=attempt.for_all, refusals=unproved[0].refusals)
    parts = [attempt, *(lemma for _, lemma in lemmas)]
    names = [*(name for name, _ in lemmas), *(name for part in parts for name in part.lemmas)]
    obligations: dict[str, str] = {}
    for name, text in (entry for part in parts for entry in part.obligations.items()):
        while obligations.setdefault(name, text) != text:  # Two predicates may share a name.
            name += "-again"
    return replace(
        attempt,
        axioms=tuple(name for name in AXIOMS if any(name in part.axioms for part in parts)),
        lemmas=tuple(dict.fromkeys(names)),
        obligations=obligations,
        followed=tuple(sorted({name for part in parts for name in part.followed})),
    )


class _Try:
    """One attempt at a statement whose lemmas are proved."""

    def __init__(self, statement: Statement, seed: int, budget: Budget) -> None:
        self._statement, self._seed = statement, seed
        given = statement.inputs
        self._build = domains.inputs_of(given) if isinstance(given, Mapping) else given
        lemmas = tuple(map(_lemma, statement.lemmas))
        induction = statement.induction
        if induction and hasattr(statement.quantifiers.get(induction), "item"):
            induction = domains.length_name(induction)
        self._goal = Goal(
            statement.predicate,
            self._build,
            isinstance(given, Mapping),
            statement.parts,
            induction,
            lemmas,
        )
        self._notebook = Notebook(
            budget,
            Solver(budget.work),
            {_key_of(function): given for function, given in statement.invariants.items()},
            statement.skipping,
            partial(call_with_lemmas, lemmas),
        )
        self._proof = Proof(self._notebook, statement.place)
        self._fixed: list[dict[str, str]] = []

    def _witness(self, is_refuting: bool) -> Witness:
        statement, names = self._statement, signature(self._statement.predicate).parameters

        def run(case: Mapping[str, Any]) -> Any:
            given = {**statement.parts, **case}
            return statement.predicate(**{name: given[name] for name in names if name in given})

        return Witness(self._build, run, self._seed, self._notebook.budget, is_refuting)

    def examples(self, count: int) -> list[dict[str, Any]]:
        witness = self._witness(is_refuting=False)
        paths = self._paths(is_blind=True)
        with suppress(OverBudget):
            witness.ask_the_solver(self._proof, paths[:count])
        witness.wander(self._proof, count)
        return [dict(witness.case_of(table)) for table in list(witness.admitted.values())[:count]]

    def attempt(self, with_obligations: bool) -> Attempt:
        witness = self._witness(is_refuting=True)
        self._notebook.doubt = lambda *facts: witness.look_into(current().proof, *facts)
        try:
            witness.first_look()
            paths = self._paths()
            self._confirm(witness, paths)
        except Refuted as refuted:
            return replace(self._outline(), counterexample=refuted.case, crash=refuted.crash)
        if self._proof.refusals:
            return replace(self._outline(), refusals=tuple(self._proof.refusals))
        obligations = list(self._notebook.solver.obligations.values())
        sources = {fact.source for _, facts in obligations for fact in facts}
        trusted = sources | self._proof.trusted | {"python", "memory"}
        trusted |= {"induction"} if self._goal.induction else set()
        fixed = [set(names) for names in self._fixed]
        always_fixed = {
            t for names in self._fixed for n, t in names.items() if all(n in f for f in fixed)
        }
        bounded = [
            *bounded_sizes(self._proof, paths, self._statement.quantifiers),
            *sorted(always_fixed),
        ]
        return replace(
            self._outline(),
            is_proved=True,
            bounded=tuple(bounded),
            axioms=tuple(name for name in AXIOMS if name in trusted),
            lemmas=tuple(name for name in LEMMAS if name in sources),
            obligations=self._scripts(obligations) if with_obligations else {},
            paths=len(paths),
            runs=len(witness.admitted),
        )

    def _paths(self, is_blind: bool = False) -> list[Path]:
        """Those that inputs may take. Whatever stops the proof is left among its refusals."""
        while True:
            self._proof = Proof(self._notebook, self._statement.place, is_blind)
            self._notebook.solver.obligations.clear()
            try:
                with following(Path(self._proof)):
                    outcomes = [result for _, result in explore(self._goal.follow_one_path)]
            except Restart:
                continue
            except OverBudget as error:
                self._refuse(str(error), "Split the claim into steps, or use an invariant.", False)
            except Refuted:
                raise
            except Exception as error:
                cause = f"the executor broke down with {type(error).__name__}: {error}"
                self._refuse(cause, "That is a fault of halfspec's. Please report it.")
            else:
                self._fixed = [fixed for _, fixed in outcomes]
                return [path for path, _ in outcomes]
            self._proof.is_blind = True
            return []

    def _confirm(self, witness: Witness, paths: Sequence[Path]) -> None:
        proof, induction = self._proof, self._goal.induction
        self._notebook.solver.work += self._notebook.budget.work
        if induction and not proof.refusals and f"{induction}#int0" not in proof.unknowns:
            cause = f"an induction on {induction}, which is not an integer of the inputs"
            self._refuse(f"cannot follow {cause}", "Name an integer, or a list of any length.")
        try:
            if proof.refusals or not paths:
                witness.wander(proof, RUNS)
            else:
                witness.hold_to_python(proof, paths)
        except Disagreement as error:
            cause = f"the executor and Python disagree: {error}"
            self._refuse(cause, "That is a fault of halfspec's. Please report it.")
        except OverBudget as error:
            self._refuse(str(error), "Split the claim into steps.", False)
        if not proof.refusals and not (paths and witness.admitted):
            # Assumptions that nothing meets would prove anything.
            cause = "no input was found that meets the assumptions, and that Python can run"
            self._refuse(cause, "Check that they do not contradict each other.", False)

    def _refuse(self, cause: str, advice: str, is_unsupported: bool = True) -> None:
        self._proof.refusals[Refusal(*self._statement.place, cause, advice, is_unsupported)] = None

    def _outline(self) -> Attempt:
        statement = self._statement
        functions = [f for f in self._notebook.sources if f.__module__ != domains.__name__]
        statement.followed = set(functions)
        builder = getattr(statement.inputs, "__name__", None)
        built = [f"the inputs that {builder} builds from these"] if builder else []
        return Attempt(
            for_all=(*statement._described(), *self._proof.quantifiers, *built),
            followed=tuple(sorted({f"{f.__module__}.{f.__qualname__}" for f in functions})),
        )

    def _scripts(self, obligations: Sequence[tuple[str, Sequence[terms.Fact]]]) -> dict[str, str]:
        stem = re.sub(r"\W", "", self._statement.place.function)
        return {
            f"{stem}-{number:03}": smtlib.script(self._notebook.solver.needed(facts), purpose)
            for number, (purpose, facts) in enumerate(obligations, 1)
        }


def _key_of(function: Any) -> Any:
    """Code objects are equal after a function has been pickled, though the functions are not."""
    while isinstance(function, partial):
        function = function.func
    return getattr(unwrap(function), "__code__", function) if callable(function) else function


def _lemma(statement: Statement) -> Lemma:
    quantifiers = statement.quantifiers
    admits = domains.membership(quantifiers)
    return Lemma(statement.predicate, tuple(quantifiers), admits, statement.parts)
