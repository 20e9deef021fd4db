"""A loop by induction: its invariant holds at first, and each turn keeps it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import z3

from halfspec.oracles._symbolic.changes import EVERYTHING, ahead_of_time, guarded
from halfspec.oracles._symbolic.classes import adopt
from halfspec.oracles._symbolic.expressions import assign, condition
from halfspec.oracles._symbolic.interpreter import call, truth
from halfspec.oracles._symbolic.models import illustration
from halfspec.oracles._symbolic.numbers import integer
from halfspec.oracles._symbolic.paths import (
    abandon,
    current,
    decide,
    fail,
    fresh,
    in_mode,
    learn,
    located,
    note_size,
    refuse,
    require,
    soon_proves,
    trust,
)
from halfspec.oracles._symbolic.scopes import Scope, Unusable
from halfspec.oracles._symbolic.sequences import at
from halfspec.oracles._symbolic.source import assigned_names, own_nodes
from halfspec.oracles._symbolic.state import Plan, State
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.terms import BOOL, INT, Term, as_real, node_of, walk
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Kind,
    Loop,
    is_number,
    kind_of,
    note_reading,
    snapshot,
    term_of,
)
from halfspec.spec.signatures import signature

_Loop = ast.For | ast.While
_Turn = Callable[[Scope], Any]


def _given_for(scope: Scope) -> Any:
    """What `invariants` has for the function that is running, by its code or by its name."""
    invariants, function = current().proof.notebook.invariants, scope.closure
    assert function is not None
    return invariants.get(function.code) or invariants.get(getattr(function.definition, "name", 0))


def _loops_of(scope: Scope) -> list[_Loop]:
    assert scope.closure is not None
    body = scope.closure.definition.body
    return [n for n in own_nodes(body if isinstance(body, list) else []) if isinstance(n, _Loop)]


def _invariant_of(node: _Loop, scope: Scope) -> Any:
    given = _given_for(scope)
    if not isinstance(given, Sequence):
        return given
    loops = _loops_of(scope)
    if len(given) != len(loops):
        advice = "Give one for each loop, in the order of the text, and None where none is needed."
        refuse(f"a list of {len(given)} invariants for {len(loops)} loops", advice)
    return given[loops.index(node)]


def is_main_loop(node: _Loop, scope: Scope) -> bool:
    """Whether an invariant is meant for it. A function's only invariant is its longest loop's."""
    if isinstance(_given_for(scope), Sequence):
        return _invariant_of(node, scope) is not None
    longest = max(_loops_of(scope), key=lambda loop: len(list(ast.walk(loop))))
    return _given_for(scope) is not None and node is longest


class _Induction:
    def __init__(self, node: _Loop, plan: Plan, scope: Scope) -> None:
        path = current()
        self._scope, self._invariant = scope, _invariant_of(node, scope)
        self.turns = fresh("turns", INT)
        self.conjuncts: list[Term] = []
        self._shown: dict[str, Any] = {}
        trust("invariant")
        note_reading(EVERYTHING)
        path.inductions += 1
        targets = assigned_names(node.target) if isinstance(node, ast.For) else frozenset()
        repeated = [node.test, *node.body] if isinstance(node, ast.While) else node.body
        assigned = assigned_names(*repeated) | targets
        if assigned & scope.accumulators:
            path.turn.give_up()
        if self._invariant is not None and not self._is_about_this_loop(node):
            self._invariant = None
        # The start is checked on a path of its own, so that a restart need not wait for it.
        if self._invariant is not None and not decide(fresh("entered", BOOL)):
            self.prove(z3.IntVal(0), "may be false before the loop", is_shown_now=True)
            abandon()
        for name in sorted(targets):
            scope.set(name, Unusable("after its loop, which may have had no turn"))
        self.state = State(plan, scope, set(assigned))

    def _is_about_this_loop(self, node: _Loop) -> bool:
        """A function's only invariant also serves its other loops, where its variables are set."""
        names = self._scope.names
        values = [names[name] for name in signature(self._invariant).parameters if name in names]
        return is_main_loop(node, self._scope) or not any(isinstance(v, Unusable) for v in values)

    def assume(self, turns: Term) -> None:
        def take(value: Any, node: ast.expr, scope: Scope) -> None:
            self.conjuncts.append(truth(value))
            learn(self.conjuncts[-1])

        self._shown = self._run(turns, take)

    def show(self, name: str, value: Any) -> None:
        self._shown[name] = snapshot(value)

    def prove(self, turns: Term, otherwise: str, is_shown_now: bool = False) -> None:
        def check(value: Any, node: ast.expr, scope: Scope) -> None:
            shown = (
                {n: snapshot(v) for n, v in scope.names.items()} if is_shown_now else self._shown
            )
            with located(scope.place(node.lineno)):
                require(
                    truth(value),
                    f"the invariant's part `{ast.unparse(node)}` {otherwise}",
                    "Correct that part, or put before it what it depends on.",
                    lambda facts: illustration(facts, shown),
                )

        self._run(turns, check)

    def _run(self, turns: Term, on_conjunct: Any) -> dict[str, Any]:
        """It gives the invariant's arguments, as they were."""
        if self._invariant is None:
            return {}
        arguments = dict(self._arguments(turns))

        def no_assumption(holds: Term) -> None:
            require(holds, "an assumption inside the invariant may be false")

        with ahead_of_time(), in_mode(assume=no_assumption):
            if call(adopt(self._invariant), (), arguments, on_conjunct) is None:
                fail("the invariant may return nothing", "Return what holds.")
        return {name: snapshot(value) for name, value in arguments.items()}

    def _arguments(self, turns: Term) -> Iterator[tuple[str, Any]]:
        of_the_claim = current().mode.arguments
        for name, parameter in signature(self._invariant).parameters.items():
            if self._scope.holder_of(name):
                yield name, self._scope.get(name)
            elif name == "turns":
                yield name, integer(turns)
            elif name in of_the_claim:
                yield name, of_the_claim[name]
            elif parameter.default is parameter.empty:
                advice = "It may take its function's variables, turns, and the claim's arguments."
                refuse(f"an invariant that takes {name}", advice)

    def end_of_turn(self) -> None:
        self.state.check()
        self.prove(self.turns + 1, "may be false after a turn")


def run_for(node: ast.For, items: Items, plan: Plan, scope: Scope, run_turn: _Turn) -> Any:
    length = size(items)
    loop = _Induction(node, plan, scope)
    if not decide(fresh("running", BOOL)):
        loop.assume(length)
        return None
    learn(z3.And(loop.turns >= 0, loop.turns < length))
    loop.assume(loop.turns)
    item = at(items, loop.turns)
    loop.show(ast.unparse(node.target), item)
    with guarded(loop.state.guard):
        assign(node.target, item, scope)
        if end := run_turn(scope):
            return end
        loop.end_of_turn()
    abandon()


def run_while(node: ast.While, plan: Plan, scope: Scope, run_turn: _Turn) -> Any:
    loop = _Induction(node, plan, scope)
    learn(loop.turns >= 0)
    note_size(loop.turns)
    loop.assume(loop.turns)
    before = _gauges(loop.state)
    with guarded(loop.state.guard):
        if not decide(test := condition(node.test, scope)):
            return None
        if end := run_turn(scope):
            return end
        loop.end_of_turn()
        _prove_termination(loop, [test, *loop.conjuncts], before, _gauges(loop.state))
    abandon()


def _gauges(state: State) -> dict[str, Term]:
    """The numbers and the lengths in the slots."""
    gauges = {}
    for slot in state.slots:
        value = slot.get()
        if is_number(value) and kind_of(value) != Kind.BOOL:
            gauges[slot.name] = term_of(value)
        elif isinstance(value, Container) and all(isinstance(p, Loop) for p in value.pieces):
            gauges[slot.name] = size(value.pieces)
    return gauges


def _prove_termination(
    loop: _Induction, known: list[Term], before: dict[str, Term], after: dict[str, Term]
) -> None:
    """Every turn must lower the same gap between two sides of a comparison, which is never < 0."""
    trust("termination")
    turns = node_of(loop.turns).value

    def is_new(symbol: str) -> bool:
        serial = symbol.rpartition("!")[2]
        return serial.isdigit() and int(serial) >= int(turns.rpartition("!")[2])

    def is_unknown(term: Term) -> bool:
        return node_of(term).operator == "apply" and is_new(node_of(term).value)

    moves = [(loop.turns, loop.turns + 1, "turns")]
    moves += [(old, after[n], n) for n, old in before.items() if n in after and is_unknown(old)]
    forward = [(old, as_real(new) if old.is_real() else new) for old, new, _ in moves]
    named = [(old, z3.Const(f"{name}!gauge", old.sort())) for old, _, name in moves]
    falling = set()
    for node in walk(map(node_of, known)):
        if node.is_comparison:
            for measure in (
                node.arguments[0] - node.arguments[1],
                node.arguments[1] - node.arguments[0],
            ):
                general = z3.substitute(measure, *named)
                if not general.eq(measure) and not any(map(is_new, node_of(general).symbols)):
                    falls = z3.And(measure >= 0, z3.substitute(measure, *forward) <= measure - 1)
                    if soon_proves(falls, "a turn brings the loop nearer to its end"):
                        falling.add(general.sexpr())
    measures = current().proof.measures
    measures[turns] = measures.get(turns, falling) & falling
    if not measures[turns]:
        advice = "End the invariant with a bound such as `turns <= n`, whose right side is fixed."
        fail("the loop may never end", advice)
