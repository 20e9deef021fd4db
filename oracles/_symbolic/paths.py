"""Following every path through a piece of code.

Code that reaches an open branch goes one way, and is run again from its start to go the other.
Each answer of the solver is logged, so that the second run retraces the first as far as the branch.
Explorations nest: the body of a loop of unknown length is explored once, at an arbitrary index.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NoReturn, TypeVar

import z3

from halfspec.oracles._errors import OracleError
from halfspec.oracles._symbolic.solver import (
    FALSE,
    TRUE,
    Fact,
    Solver,
    Term,
    all_of,
    any_of,
    implication,
    negation,
)

_T = TypeVar("_T")
_MOST_PATHS = 20_000


class Unfinished(OracleError):
    """There is no proof. `facts` describe the inputs on which it got stuck."""

    def __init__(self, reason: str, facts: tuple[Fact, ...] = ()) -> None:
        super().__init__(reason)
        self.facts = facts


class _DeadEnd(Exception):
    """No input takes this path to its end."""


@dataclass
class Proof:
    """What all the paths of one proof share."""

    invariants: Mapping[Any, Callable[..., bool]] = field(default_factory=dict)
    skipping: Collection[Any] = ()
    solver: Solver = field(default_factory=Solver)
    serials: Iterator[int] = field(default_factory=count)
    paths: int = 0
    place: str = ""
    """The statement that is being run."""
    followed: set[Any] = field(default_factory=set)
    """The functions that have been run."""
    integers: dict[str, Term] = field(default_factory=dict)
    """The whole numbers among the inputs."""
    series: dict[int, Any] = field(default_factory=dict)
    """What stands for the sums of a term, by the term's id."""


@dataclass(eq=False)
class Path:
    proof: Proof
    known: list[Fact] = field(default_factory=list)
    indices: tuple[Term, ...] = ()
    """Those of the enclosing loops."""
    notes: list[Any] = field(default_factory=list)
    """The sums, powers and logarithms so far, with which later ones are compared."""
    positions: list[Term] = field(default_factory=list)
    """Places in sequences that the proof is likely to turn on."""
    log: list[Any] = field(default_factory=list)
    retraced: int = 0
    conditions: list[Term] = field(default_factory=list)
    learnt: list[Fact] = field(default_factory=list)
    """The facts that outlive the path, each under the conditions that led to it."""
    branches: list[list[Any]] = field(default_factory=list)
    """The logs that lead down the ways not taken."""
    stretch: object = field(default_factory=object)
    """Code that runs once for each time that it really would. Only its own objects may change."""


_CURRENT: ContextVar[Path] = ContextVar("path")
current = _CURRENT.get


@contextmanager
def following(path: Path) -> Iterator[None]:
    token = _CURRENT.set(path)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def explore(
    work: Callable[[], _T], given: Term = TRUE, index: Term | None = None
) -> list[tuple[Term, _T]]:
    """The result of `work` on each of its paths, with the condition for taking that path."""
    outer, bound = current(), () if index is None else (index,)
    is_retraced = outer.retraced < len(outer.log)
    waiting = list(outer.log[outer.retraced]) if is_retraced else [[]]
    finished: list[tuple[Path, _T]] = []
    for log in waiting:
        outer.proof.paths += 1
        if outer.proof.paths > _MOST_PATHS:
            raise Unfinished(f"there are more than {_MOST_PATHS:,} paths")
        path = Path(
            outer.proof,
            known=[*outer.known, Fact(given)],
            indices=outer.indices + bound,
            notes=list(outer.notes),
            positions=[*outer.positions, *bound],
            log=list(log),
        )
        with suppress(_DeadEnd), following(path):
            finished.append((path, work()))
        waiting += path.branches
    _logged(lambda: [path.log for path, _ in finished])

    inherited = len(outer.notes)
    for path, _ in finished:
        outer.notes += path.notes[inherited:]
        for fact in path.learnt:
            learn(implication(given, fact.body), *bound, *fact.indices)
    outcomes = [(all_of(path.conditions), result) for path, result in finished]
    if any(path.conditions for path, _ in finished):
        # No input reaches a dead end, so each takes one of these paths.
        learn(implication(given, any_of(condition for condition, _ in outcomes)), *bound)
    return outcomes


def _logged(ask: Callable[[], _T]) -> _T:
    path = current()
    if path.retraced == len(path.log):
        path.log.append(ask())
    path.retraced += 1
    answer: _T = path.log[path.retraced - 1]
    return answer


def proves(goal: Term) -> bool:
    """Whether the goal is plain to see on this path. False may only mean that Z3 did not see it."""
    return goal.eq(TRUE) or _logged(lambda: _is_impossible(negation(goal)))


def proves_at(position: Term, goal: Term) -> bool:
    """The same with more effort, from what is known of this one position in a sequence."""
    path = current()
    facts = [*path.known, Fact(negation(goal))]
    return _logged(lambda: path.proof.solver.contradicts_at(facts, [position]))


def _is_impossible(condition: Term) -> bool:
    path = current()
    is_absurd = z3.is_false(z3.simplify(condition))
    return is_absurd or path.proof.solver.contradicts([*path.known, Fact(condition)])


def decide(condition: Term) -> bool:
    """Branch on the condition."""
    if condition.eq(TRUE) or condition.eq(FALSE):
        return bool(condition.eq(TRUE))
    path = current()

    def choose() -> str:
        if _is_impossible(condition):
            return "never"
        if _is_impossible(z3.Not(condition)):
            return "always"
        path.branches.append([*path.log, "no"])
        return "yes"

    answer = _logged(choose)
    is_taken = answer in ("always", "yes")
    outcome = condition if is_taken else z3.Not(condition)
    path.known.append(Fact(outcome))
    if answer in ("yes", "no"):
        path.conditions.append(outcome)
    return is_taken


def require(goal: Term, otherwise: str) -> None:
    """Prove the goal, or end the whole proof."""
    if goal.eq(TRUE):
        return
    path = current()
    facts = (*path.known, Fact(negation(goal)))
    if not _logged(lambda: path.proof.solver.contradicts_on_reflection(facts, path.positions)):
        raise Unfinished(f"{otherwise} ({path.proof.place})", facts)


def fail(reason: str) -> NoReturn:
    """End the proof, unless no input comes this way."""
    require(FALSE, reason)
    abandon()


def refuse(what: str) -> NoReturn:
    fail(f"cannot follow {what}")


def abandon() -> NoReturn:
    raise _DeadEnd


def learn(body: Term, *indices: Term) -> None:
    """Take as true something that was proved, or that defines a fresh symbol."""
    path = current()
    path.known.append(Fact(body, indices))
    path.learnt.append(Fact(implication(all_of(path.conditions), body), indices))


def fresh_function(name: str, *sorts: Any) -> Any:
    return z3.Function(f"{name}!{_logged(lambda: next(current().proof.serials))}", *sorts)


def fresh_index() -> Term:
    return fresh_function("i", z3.IntSort())()


def fresh(name: str, sort: Any, *indices: Term) -> Term:
    """A new unknown, which may differ from one turn of each enclosing loop to the next."""
    arguments = (*current().indices, *indices)
    return fresh_function(name, *(a.sort() for a in arguments), sort)(*arguments)
