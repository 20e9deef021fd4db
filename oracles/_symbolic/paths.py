"""Following every path through a piece of code.

Code that reaches an open branch goes one way, and is run again from its start to go the other.
Each answer of the solver is logged, so that the second run retraces the first as far as the branch.
Explorations nest: the body of a loop of unknown length is explored once, at an arbitrary index.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

import z3

from halfspec.oracles._symbolic.advice import advice_on
from halfspec.oracles._symbolic.reasoning import (
    is_contradictory,
    is_plainly_contradictory,
    is_soon_contradictory,
)
from halfspec.oracles._symbolic.results import Budget, Refusal
from halfspec.oracles._symbolic.solver import OverBudget, Solver
from halfspec.oracles._symbolic.terms import (
    FALSE,
    INT,
    TRUE,
    Fact,
    Term,
    all_of,
    any_of,
    implication,
    mentions,
    negation,
    node_of,
)
from halfspec.spec.quantifiers import Excluded

_T = TypeVar("_T")
_MOST_FAILURES = 4
"""After so many goals that were not proved, the others are no longer tried."""
_MOST_BLIND_PATHS = 300


class Stuck(Exception):
    """This code cannot be followed. The refusal is on record, and the search for others goes on."""

    def __init__(self) -> None:
        if not current().proof.is_blind:  # A path that ended in silence would count as proved.
            note_refusal("a value that it did not keep", "That is a fault of halfspec's.")


class Restart(Exception):
    """Something was found out about a loop, which every path must know from its start."""


class _DeadEnd(Exception):
    """No input takes this path to its end."""


class Place(NamedTuple):
    file: str
    line: int
    function: str


@dataclass
class Notebook:
    """What outlasts a restart."""

    budget: Budget
    solver: Solver
    invariants: Mapping[Any, Any] = field(default_factory=dict)
    skipping: Collection[Any] = ()
    call_with_lemmas: Callable[..., Any] = lambda function, arguments, run: run()
    """It makes a call, and makes the lemmas about the function known of these arguments."""
    doubt: Callable[[list[Fact], list[Fact]], None] = lambda facts, ground: None
    """Told of a goal that resists. It may raise, if it finds a counterexample."""
    loops: dict[Any, Any] = field(default_factory=dict)
    """The plan for each loop that needs an induction."""
    sources: dict[Any, Any] = field(default_factory=dict)
    """The syntax of each function that has been run."""
    paths: int = 0
    steps: int = 0


@dataclass
class Proof:
    """What all the paths of one try share."""

    notebook: Notebook
    place: Place
    is_blind: bool = False
    """Whether a proof is out of reach, so that the paths are followed only to see what they do."""
    refusals: dict[Refusal, None] = field(default_factory=dict)
    trusted: set[str] = field(default_factory=set)
    quantifiers: dict[str, None] = field(default_factory=dict)
    """The unknowns and the assumptions, as text."""
    unknowns: dict[str, Any] = field(default_factory=dict)
    """By the symbol's name."""
    bounds: dict[str, set[tuple[str, bool]]] = field(default_factory=dict)
    """For each unknown, the bounds that it was asked for with, and whether that was certain."""
    constants: dict[Fraction, None] = field(default_factory=dict)
    sizes: dict[int, Term] = field(default_factory=dict)
    """The lengths and exponents, on which the cost of a real run depends."""
    serials: Iterator[int] = field(default_factory=count)
    clock: Iterator[int] = field(default_factory=count)
    """It orders the births of objects."""
    calls: tuple[Place, ...] = ()
    measures: dict[str, set[str]] = field(default_factory=dict)
    """For each run of a while loop, the numbers that every turn so far has lowered."""
    last_call: Any = None
    """The syntax of the call that is being made."""


@dataclass(frozen=True)
class Mode:
    """Why code is being run."""

    is_certain: bool = True
    """Whether Python is sure to run it too. An iterator may never be asked for an item."""
    is_watched: bool = True
    """Whether its values are to be compared with Python's."""
    assume: Callable[[Term], None] | None = None
    """What an assumption means, if it is not one of the claim's own."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The claim's, which an invariant may name."""
    is_thorough: bool = False
    """Whether each turn of a search is worth some reasoning, as each entry of a matrix is."""
    readers: tuple[list[Any], ...] = ()
    """Each is told of every object and variable that is read."""


@dataclass(eq=False)
class Path:
    proof: Proof
    parent: "Path | None" = None
    mode: Mode = field(default_factory=Mode)
    given: Term = field(default_factory=lambda: TRUE)
    known: list[Fact] = field(default_factory=list)
    indices: tuple[Term, ...] = ()
    """Those of the enclosing loops."""
    lengths: tuple[Term, ...] = ()
    notes: list[Any] = field(default_factory=list)
    """Whatever a theory keeps for later code on this path."""
    results: dict[Any, Any] = field(default_factory=dict)
    """Of the calls that ran a loop by induction, so that the same call gives the same unknown."""
    inductions: int = 0
    log: list[Any] = field(default_factory=list)
    retraced: int = 0
    conditions: list[Term] = field(default_factory=list)
    learnt: list[Fact] = field(default_factory=list)
    """The facts that outlive the path, each under the conditions that led to it."""
    branches: list[list[Any]] = field(default_factory=list)
    """The logs that lead down the ways not taken."""
    guards: list[Callable[[Any, Any], None]] = field(default_factory=list)
    """Each is asked before an object or a variable changes."""
    turn: Any = None
    """If it is one turn of a loop whose turns are independent, what it does outside itself."""
    observed: list[tuple[Term, Any, dict[str, Any]]] = field(default_factory=list)
    """For calls that returned: under what condition, of what code, and with what values."""

    def ancestry(self) -> Iterator["Path"]:
        path: Path | None = self
        while path is not None:
            yield path
            path = path.parent


_CURRENT: ContextVar[Path] = ContextVar("path")
current = _CURRENT.get


@contextmanager
def following(path: Path) -> Iterator[None]:
    token = _CURRENT.set(path)
    try:
        yield
    finally:
        _CURRENT.reset(token)


@contextmanager
def in_mode(**changes: Any) -> Iterator[None]:
    path = current()
    before, path.mode = path.mode, replace(path.mode, **changes)
    try:
        yield
    finally:
        path.mode = before


@contextmanager
def located(place: Place) -> Iterator[None]:
    proof = current().proof
    before, proof.place = proof.place, place
    try:
        yield
    finally:
        proof.place = before


def explore(
    work: Callable[[], _T], given: Term = TRUE, loop: tuple[Term, Term] | None = None
) -> list[tuple[Term, _T]]:
    """The result of `work` on each of its paths, with the condition for taking that path.

    `loop` has an index and a length, if the work stands for any turn of a loop.
    """
    outer = current()
    index, length = ((loop[0],), (loop[1],)) if loop else ((), ())
    is_retraced = outer.retraced < len(outer.log)
    waiting = list(outer.log[outer.retraced][1]) if is_retraced else [[]]
    finished: list[tuple[Path, _T]] = []
    interrupted: list[tuple[Path, Exception]] = []
    for log in waiting:
        _count_a_path(outer.proof)
        path = Path(
            outer.proof,
            outer,
            outer.mode,
            given,
            known=[*outer.known, Fact(given)],
            indices=outer.indices + index,
            lengths=outer.lengths + length,
            notes=list(outer.notes),
            results=dict(outer.results),
            log=list(log),
        )
        try:
            with following(path):
                finished.append((path, work()))
        except (Stuck, Excluded) as error:
            interrupted.append((path, error))
        except _DeadEnd:
            pass
        waiting += path.branches
    logged(lambda: [path.log for path, _ in (*finished, *interrupted)])
    if interrupted:
        raise interrupted[0][1]

    inherited = len(outer.notes)
    for path, _ in finished:
        outer.notes += path.notes[inherited:]
        for fact in path.learnt:
            if loop and not mentions(fact.body, loop[0]):
                at_first = z3.substitute(given, (loop[0], z3.IntVal(0)))
                learn_fact(replace(fact, body=implication(at_first, fact.body)))
            else:
                body = implication(given, fact.body)
                learn_fact(replace(fact, body=body, indices=index + fact.indices))
        for condition, code, seen in () if loop else path.observed:
            outer.observed.append((all_of([given, *path.conditions, condition]), code, seen))
    outcomes = [(all_of(path.conditions), result) for path, result in finished]
    if any(path.conditions for path, _ in finished):
        # No input reaches a dead end, so each takes one of these paths.
        learn(implication(given, any_of(condition for condition, _ in outcomes)), *index)
    return outcomes


def _count_a_path(proof: Proof) -> None:
    notebook = proof.notebook
    notebook.paths += 1
    if notebook.paths > notebook.budget.paths:
        raise OverBudget(f"there are more than {notebook.budget.paths:,} paths")


def logged(ask: Callable[[], _T]) -> _T:
    """The answer that this path had when it first came here."""
    path = current()
    if path.retraced == len(path.log):
        path.log.append((ask.__code__, ask()))
    asked, answer = path.log[path.retraced]
    if asked is not ask.__code__:
        raise RuntimeError("a path was not retraced as it first ran")
    path.retraced += 1
    return cast(_T, answer)


def is_blind() -> bool:
    return logged(lambda: current().proof.is_blind)


def proves(goal: Term) -> bool:
    """Whether the goal is plain to see on this path. False may only mean that Z3 did not see it."""
    if goal.eq(TRUE) or goal.eq(FALSE):
        return bool(goal.eq(TRUE))
    return logged(lambda: _is_impossible(negation(goal), "a simplification"))


def soon_proves(goal: Term, purpose: str) -> bool:
    """The same, with a little more effort."""
    path = current()
    facts = [*path.known, Fact(negation(goal))]
    solver = path.proof.notebook.solver
    return goal.eq(TRUE) or logged(lambda: is_soon_contradictory(solver, facts, _titled(purpose)))


def settles(goal: Term) -> bool:
    """`proves`, for one turn of a search."""
    path = current()
    if not path.mode.is_thorough:
        return proves(goal)
    facts, solver = [*path.known, Fact(negation(goal))], path.proof.notebook.solver
    return logged(
        lambda: is_plainly_contradictory(solver, facts, _titled("it holds of each entry"))
    )


def _titled(purpose: str) -> str:
    place = current().proof.place
    return f"{place.function}, line {place.line}: {purpose}"


def _is_impossible(condition: Term, purpose: str) -> bool:
    path = current()
    is_absurd = z3.is_false(z3.simplify(condition))
    known = [] if is_absurd else path.known
    if node_of(condition).is_linear:  # Products slow the solver down, and seldom matter here.
        known = [fact for fact in known if node_of(fact.body).is_linear]
    facts = [*known, Fact(condition)]
    return path.proof.notebook.solver.contradicts(facts, _titled(purpose))


def decide(condition: Term) -> bool:
    """Branch on the condition."""
    if condition.eq(TRUE) or condition.eq(FALSE):
        return bool(condition.eq(TRUE))
    path = current()

    def choose() -> str:
        if _is_impossible(condition, "a branch is never taken"):
            return "never"
        if _is_impossible(negation(condition), "a branch is always taken"):
            return "always"
        if not (path.proof.refusals and path.proof.notebook.paths > _MOST_BLIND_PATHS):
            path.branches.append([*path.log, (choose.__code__, "no")])
        return "yes"

    answer = logged(choose)
    is_taken = answer in ("always", "yes")
    outcome = condition if is_taken else negation(condition)
    path.known.append(Fact(outcome))
    if answer in ("yes", "no"):
        path.conditions.append(outcome)
    return is_taken


def require(
    goal: Term,
    otherwise: str,
    advice: str = "",
    illustrate: Callable[[list[Fact]], str] | None = None,
) -> None:
    """Prove the goal, or else put on record that there is no proof. Either way, go on from it."""
    if goal.eq(TRUE):
        return
    if goal.eq(FALSE) and is_blind():
        raise Stuck
    path = current()
    proof, facts = path.proof, [*path.known, Fact(negation(goal))]

    def establish() -> None:
        if proof.is_blind:
            return
        purpose = _titled(f"it is not so that {otherwise}")
        notebook = proof.notebook
        if not is_contradictory(
            notebook.solver, facts, purpose, lambda g: notebook.doubt(facts, g)
        ):
            cause = otherwise + (illustrate(facts) if illustrate else "")
            proof.refusals[Refusal(*proof.place, cause, advice or advice_on(cause), False)] = None
            proof.is_blind = len(proof.refusals) >= _MOST_FAILURES

    logged(establish)
    if goal.eq(FALSE):
        abandon()
    path.known.append(Fact(goal))


def fail(reason: str, advice: str = "") -> NoReturn:
    """Python raises here. So there is no proof, unless no input comes this way."""
    require(FALSE, reason, advice)
    abandon()


def refuse(what: str, advice: str = "") -> NoReturn:
    """The executor has no full model of this."""
    if soon_proves(FALSE, "no input comes this way"):
        abandon()
    note_refusal(what, advice)
    raise Stuck


def note_refusal(what: str, advice: str = "") -> None:
    proof = current().proof
    proof.refusals[Refusal(*proof.place, f"cannot follow {what}", advice or advice_on(what))] = None
    proof.is_blind = True


def abandon() -> NoReturn:
    raise _DeadEnd


def learn(body: Term, *indices: Term) -> None:
    """Take as true something that was proved or assumed, or that defines a fresh symbol."""
    for part in body.children() if z3.is_and(body) else () if body.eq(TRUE) else [body]:
        learn_fact(Fact(part, indices))


def learn_fact(fact: Fact) -> None:
    path = current()
    path.known.append(fact)
    path.learnt.append(replace(fact, body=implication(all_of(path.conditions), fact.body)))


def trust(axiom: str) -> None:
    """Name an axiom that is no formula."""
    current().proof.trusted.add(axiom)


def note_size(size: Term) -> None:
    """A real run takes about so many steps here, in each turn of the enclosing loops."""
    for length in current().lengths:
        size = size * length
    current().proof.sizes[size.get_id()] = size


def fresh_function(name: str, *sorts: Any) -> Any:
    return z3.Function(f"{name}!{logged(lambda: next(current().proof.serials))}", *sorts)


def fresh_index() -> Term:
    return fresh_function("i", INT)()


def fresh(name: str, sort: Any, *indices: Term) -> Term:
    """A new unknown, which may differ from one turn of each enclosing loop to the next."""
    arguments = (*current().indices, *indices)
    return fresh_function(name, *(a.sort() for a in arguments), sort)(*arguments)
