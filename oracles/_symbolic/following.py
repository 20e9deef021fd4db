"""Running a claim's predicate on symbols: its inputs, its induction, and its lemmas."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from inspect import unwrap
from typing import Any

from halfspec.oracles._symbolic import chance, inputs, iterators, matrices  # noqa: F401 (meanings)
from halfspec.oracles._symbolic.changes import ahead_of_time, watching
from halfspec.oracles._symbolic.classes import adopt
from halfspec.oracles._symbolic.interpreter import apply, call, truth
from halfspec.oracles._symbolic.items import require_throughout
from halfspec.oracles._symbolic.paths import (
    Path,
    Stuck,
    current,
    decide,
    explore,
    fail,
    in_mode,
    learn,
    located,
    refuse,
    require,
)
from halfspec.oracles._symbolic.reach import fixed_arguments
from halfspec.oracles._symbolic.scopes import Scope, Unusable
from halfspec.oracles._symbolic.terms import Term, implication
from halfspec.oracles._symbolic.values import (
    LOST,
    Container,
    Kind,
    contents,
    describe,
    is_number,
    is_plain,
    kind_of,
    kind_of_collection,
)
from halfspec.spec.quantifiers import Excluded
from halfspec.spec.signatures import signature


@dataclass(frozen=True)
class Lemma:
    """A predicate that has been proved for all the arguments that `admits` accepts."""

    predicate: Callable[..., bool]
    quantified: tuple[str, ...]
    admits: Callable[[dict[str, Any]], bool]
    parts: Mapping[str, Any]

    def apply_to(self, values: Mapping[str, Any]) -> None:
        """Learn that it holds of these values, if they meet its bounds and its assumptions."""
        if not values.keys() >= set(self.quantified):
            return
        arguments = {name: values[name] for name in self.quantified}

        def suppose() -> None:
            with suppress(Excluded), ahead_of_time(), _hypothetically():
                if decide(self.admission(arguments)):
                    _call(self.predicate, self.parts, arguments, _take_as_true)

        explore(suppose)

    def admission(self, arguments: Mapping[str, Any]) -> Term:
        return truth(apply(adopt(self.admits), Container(dict, tuple(arguments.items()))))

    def takes(self, part: Any) -> bool:
        names = signature(self.predicate).parameters
        functions = (unwrap(self.parts[name]) for name in names if name in self.parts)
        return any(function is part for function in functions)


def call_with_lemmas(
    lemmas: Sequence[Lemma], called: Any, arguments: Mapping[str, Any], run: Callable[[], Any]
) -> Any:
    """Make a call, and learn the lemmas that it is a call of, or of whose parts it is one."""
    for lemma in lemmas:
        if called is lemma.predicate and arguments.keys() == set(lemma.quantified):
            # A call that returns has met the assumptions. So within the bounds, it returns True.
            with ahead_of_time():
                is_admitted = lemma.admission(arguments)
            result = run()
            learn(implication(is_admitted, truth(result)))
            return result
    result = run()
    is_supposing = current().mode.assume is not None  # A lemma's calls of its parts do not count.
    for lemma in lemmas:
        if called is lemma.predicate or (not is_supposing and lemma.takes(called)):
            lemma.apply_to(arguments)
    return result


@contextmanager
def _hypothetically() -> Iterator[None]:
    """An assumption ends the supposition where it is false. Inside a loop it must be proved."""
    path = current()

    def assume(holds: Term) -> None:
        if current() is not path:
            require(holds, "an assumption of a lemma or of the induction may be false")
        elif not decide(holds):
            raise Excluded

    with in_mode(assume=assume, is_watched=False):
        yield


def _take_as_true(value: Any, node: ast.expr, scope: Scope) -> None:
    learn(truth(value))


def _call(predicate: Any, parts: Mapping[str, Any], case: Mapping[str, Any], each: Any) -> Any:
    """`each` is given each conjunct of what the predicate returns."""
    parameters = signature(predicate).parameters
    given = {name: adopt(parts[name]) for name in parameters if name in parts}
    given |= {name: value for name, value in case.items() if name in parameters}
    defaults = {
        name: adopt(p.default) for name, p in parameters.items() if p.default is not p.empty
    }
    with in_mode(arguments=defaults | given):
        return call(adopt(predicate), (), given, each)


@dataclass(frozen=True)
class Goal:
    predicate: Callable[..., bool]
    build: Callable[..., Mapping[str, Any]]
    is_annotated: bool
    parts: Mapping[str, Any]
    induction: str | None
    lemmas: tuple[Lemma, ...]

    def follow_one_path(self) -> tuple[Path, dict[str, str]]:
        """The path, and the arguments that are fixed on it."""
        fixed: dict[str, str] = {}
        with suppress(Stuck):
            case = self._case()
            fixed = {} if self.is_annotated else dict(fixed_arguments(case))
            if self.induction is not None:
                self._assume_the_case_before()
            result = _call(self.predicate, self.parts, case, self._prove)
            if not is_number(result) or kind_of(result) != Kind.BOOL:
                fail(f"the predicate may return {describe(result)}", "Return True or False.")
            require(truth(result), "the predicate may be false")
        return current(), fixed

    def _case(self, lowered: str | None = None) -> dict[str, Any]:
        with in_mode(is_watched=False):
            case = apply(adopt(self.build), inputs.symbolic(not self.is_annotated, lowered))
        if kind_of_collection(case) is not dict or not is_plain(contents(case)):
            refuse(f"inputs that are {describe(case)}", "Return a dict of the arguments.")
        return dict(contents(case))

    def _assume_the_case_before(self) -> None:
        """Only where the variable was really lowered, or the goal would be its own hypothesis."""
        with suppress(Excluded), _hypothetically():
            with watching() as readings:
                case = self._case(self.induction)
            if any(read is inputs.LOWERED and where is current() for read, where in readings):
                _call(self.predicate, self.parts, case, _take_as_true)

    def _prove(self, value: Any, node: ast.expr, scope: Scope) -> None:
        if value is LOST:
            return
        holds = truth(value)
        variables = {name: v for name, v in scope.names.items() if not isinstance(v, Unusable)}
        for lemma in self.lemmas:
            lemma.apply_to(variables)
        with located(scope.place(node.lineno)):
            require_throughout(holds, f"`{ast.unparse(node)}` may be false")
