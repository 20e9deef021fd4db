"""That a predicate returns True on every input, and where to look if that is not proved."""

import inspect
import random
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeAlias

import z3

from halfspec.oracles._symbolic import domains, inputs, library  # noqa: F401 (it registers)
from halfspec.oracles._symbolic.inputs import Excluded, Some
from halfspec.oracles._symbolic.interpreter import call, truth
from halfspec.oracles._symbolic.numbers import Kind, is_number, kind_of
from halfspec.oracles._symbolic.paths import (
    Path,
    Proof,
    Unfinished,
    current,
    explore,
    fail,
    following,
    learn,
    refuse,
    require,
)
from halfspec.oracles._symbolic.results import Attempt, Budget, Refusal
from halfspec.oracles._symbolic.solver import Fact, Term
from halfspec.oracles._symbolic.values import adopt, is_plain, kind_of_collection
from halfspec.spec import signatures

Inputs: TypeAlias = Callable[[Some], Mapping[str, Any]]
_RANDOM_TRIES = 400


@dataclass
class Statement:
    """A predicate, with each argument from the inputs or else from the parts."""

    predicate: Callable[..., bool]
    inputs: Any
    parts: Mapping[str, Any] = field(default_factory=dict)
    induction: str | None = None
    invariants: Mapping[Any, Callable[..., bool]] = field(default_factory=dict)
    skipping: Collection[Any] = ()
    lemmas: Collection["Statement"] = ()

    def __post_init__(self) -> None:
        self._proof = Proof(self.invariants, self.skipping)
        self._suspicious: tuple[Fact, ...] = ()
        self._domains = self.inputs if isinstance(self.inputs, Mapping) else {}
        self._obstacles = list(domains.obstacles(self._domains))
        if isinstance(self.inputs, Mapping) and not self._obstacles:
            self.inputs = domains.inputs_of(self.inputs)

    def attempt(
        self, seed: int = 0, budget: Budget | None = None, with_obligations: bool = False
    ) -> Attempt:
        """Try to prove it, and have Python confirm the result."""
        code = self.predicate.__code__
        place = (code.co_filename, code.co_firstlineno, code.co_name)
        refusals = [Refusal(*place, cause, advice) for cause, advice in self._obstacles]
        paths = runs = 0
        if refusals:
            return Attempt(refusals=tuple(refusals))
        try:
            paths = self.prove()
        except Unfinished as error:
            refusals.append(Refusal(*place, str(error), "", "cannot follow" in str(error)))
        for case in islice(self.cases(12), 100 if refusals else 10):
            try:
                if not self._run(case):
                    return Attempt(counterexample=case)
                runs += 1
            except Excluded:
                continue
            except Exception as error:
                return Attempt(counterexample=case, crash=f"{type(error).__name__}: {error}")
        if not runs and not refusals:
            refusals.append(Refusal(*place, "no small input meets the assumptions", ""))
        for_all = tuple(domains.described(self._domains))
        return Attempt(not refusals, for_all, paths=paths, runs=runs, refusals=tuple(refusals))

    def examples(self, count: int, seed: int = 0) -> list[dict[str, Any]]:
        """Inputs that meet the bounds and the assumptions."""
        found = []
        for case in () if self._obstacles else self.cases(12):
            with suppress(Exception):
                self._run(case)
                found.append(dict(case))
        return found[:count]

    def _run(self, case: Mapping[str, Any]) -> bool:
        names = signatures.signature(self.predicate).parameters
        given = {**self.parts, **case}
        return self.predicate(**{name: given[name] for name in names if name in given})

    @property
    def followed(self) -> set[Any]:
        """The functions that the proof ran."""
        return self._proof.followed

    def prove(self) -> int:
        """The number of paths through the predicate. It raises Unfinished unless all are proved."""
        try:
            with following(Path(self._proof)):
                return len(explore(self._follow_one_path))
        except Unfinished as error:
            self._suspicious = error.facts
            raise
        except RecursionError:
            raise Unfinished(f"cannot follow recursion this deep ({self._proof.place})") from None

    def _follow_one_path(self) -> None:
        case = self._case(inputs.symbolic())
        if self.induction is not None:
            if self.induction not in self._proof.integers:
                refuse(f"an induction on {self.induction}, which is not an integer of the inputs")
            with suppress(Excluded):
                learn(self._holds(self._case(inputs.symbolic(lowered=self.induction))))
        require(self._holds(case), "the predicate may be false")

    def _case(self, some: Any) -> dict[str, Any]:
        case = call(adopt(self.inputs), (some,), {})
        if kind_of_collection(case) is not dict or not is_plain(case.items):
            fail("the inputs must be a dict of the predicate's arguments")
        return dict(case.items)

    def _holds(self, case: dict[str, Any]) -> Term:
        names = inspect.signature(self.predicate).parameters
        parts = {name: adopt(self.parts[name]) for name in names if name in self.parts}
        given = parts | {name: value for name, value in case.items() if name in names}
        result = call(adopt(self.predicate), (), given)
        current().proof.place = getattr(self.predicate, "__name__", "the predicate")
        if not is_number(result) or kind_of(result) != Kind.BOOL:
            fail("the predicate may return something other than True or False")
        return truth(result)

    def cases(self, largest: int) -> Iterator[Mapping[str, Any]]:
        """Real inputs: those that the solver suspects, if the proof failed, and then small ones."""
        rng = random.Random(0)
        model = self._suspect(largest)
        candidates = [inputs.from_model(model)] if model is not None else []
        for some in (*candidates, *(inputs.small_at_random(rng) for _ in range(_RANDOM_TRIES))):
            with suppress(Excluded):
                yield self.inputs(some)

    def _suspect(self, largest: int) -> z3.ModelRef | None:
        bounds = [bound for bound in (3, 6, 30) if bound < largest] + [largest]
        for bound in bounds if self._suspicious else []:
            small = [Fact(z3.Abs(term) <= bound) for term in self._proof.integers.values()]
            if (model := self._proof.solver.candidate([*self._suspicious, *small])) is not None:
                return model
        return None
