"""Loops, in the most exact way that each allows.

A loop of known length is run. One whose turns do not depend on each other is run once, at an
arbitrary turn, and what the turns add or write is then gathered. Any other needs an invariant.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import z3

from halfspec.oracles._symbolic import invariants
from halfspec.oracles._symbolic.changes import (
    ASSUMPTION,
    Turn,
    add_to,
    ask_guards,
    changing,
    extents_read,
    is_in_step,
    locked,
    watching,
)
from halfspec.oracles._symbolic.expressions import assign, condition, evaluate
from halfspec.oracles._symbolic.interpreter import later
from halfspec.oracles._symbolic.items import each, first, gathered
from halfspec.oracles._symbolic.numbers import negated
from halfspec.oracles._symbolic.paths import (
    Restart,
    abandon,
    current,
    decide,
    explore,
    in_mode,
    is_blind,
    proves,
)
from halfspec.oracles._symbolic.polynomials import gap
from halfspec.oracles._symbolic.scopes import UNSET, Scope, Unusable
from halfspec.oracles._symbolic.sequences import at, tabulated
from halfspec.oracles._symbolic.source import assigned_names, own_nodes
from halfspec.oracles._symbolic.state import Plan
from halfspec.oracles._symbolic.sums import product, size, total
from halfspec.oracles._symbolic.terms import Term
from halfspec.oracles._symbolic.values import (
    Container,
    Extent,
    Items,
    Loop,
    Reading,
    is_number,
    is_plain,
    kind_of,
    leaves,
    rebuilt,
)

_Block = Callable[[Sequence[ast.stmt], Scope], Any]
_MOST_TURNS = 64
"""Of a while loop without an invariant."""
_LEAVES = ("", "leave")
_GROUPS = {ast.Add: operator.add, ast.Sub: operator.add, ast.Mult: operator.mul}


def run_loop(node: ast.For | ast.While, scope: Scope, run_block: _Block) -> Any:
    """How the loop makes the block around it end, if it does."""
    proof = current().proof
    key = (node, proof.calls)

    def give_up() -> NoReturn:
        proof.notebook.loops.setdefault(key, Plan())
        raise Restart

    def run_turn(inner: Scope) -> Any:
        end = run_block(node.body, inner)
        return end if end and end.keyword != "continue" else None

    def plan() -> Plan | None:
        if invariants.is_main_loop(node, scope):
            proof.notebook.loops.setdefault(key, Plan())
        found: Plan | None = proof.notebook.loops.get(key)
        return found

    if isinstance(node, ast.While):
        if found := plan():
            end = invariants.run_while(node, found, scope, run_turn)
        else:
            end = _run_while(node, scope, run_turn, give_up)
    else:
        iterable = evaluate(node.iter, scope)
        with watching() as header:
            items = later(iterable, is_in_step=True)()
        if is_plain(items):
            end = _run_items(node, items, header, scope, run_turn)
        elif found := plan():
            with locked(header):
                end = invariants.run_for(node, items, found, scope, run_turn)
        else:
            end = _run_independent_turns(node, items, header, scope, run_turn, give_up)
    if end is None:
        return run_block(node.orelse, scope)
    return end if end.keyword == "return" else None


def _run_while(node: ast.While, scope: Scope, run_turn: Any, give_up: Any) -> Any:
    for turns in range(_MOST_TURNS):
        if not decide(condition(node.test, scope)) or (turns > 8 and is_blind()):
            return None
        if end := run_turn(scope):
            return end
    give_up()


def _run_items(
    node: ast.For, items: Items, header: list[Reading], scope: Scope, run_turn: Any
) -> Any:
    for done, item in enumerate(items):
        with locked(header, done):
            assign(node.target, item, scope)
            if end := run_turn(scope):
                return end
    return None


def _accumulation(node: ast.AST) -> tuple[str, ast.operator, ast.expr] | None:
    """For `total += x` or `total = total + x`, and the same with − or ×."""
    match node:
        case ast.AugAssign(ast.Name(name), op, value) if type(op) in _GROUPS:
            return name, op, value
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(old), op, value)) if old == name:
            return (name, op, value) if type(op) in _GROUPS else None
    return None


def _accumulators(node: ast.For, scope: Scope) -> frozenset[str]:
    """The numbers that the loop sets in no other way than by adding, or than by multiplying."""
    nodes = list(own_nodes([node.target, *node.body]))
    steps = [step for part in nodes if (step := _accumulation(part))]
    names = set()
    for name in {step[0] for step in steps}:
        groups = [_GROUPS[type(op)] for other, op, _ in steps if other == name]
        places = [p for p in nodes if isinstance(p, ast.Name | ast.FunctionDef)]
        is_only_so = sum(name in assigned_names(place) for place in places) == len(groups)
        is_numeric = is_number(scope.names[name]) or name in scope.accumulators
        if is_only_so and is_numeric and len(set(groups)) == 1:
            names.add(name)
    return frozenset(names)


def run_accumulation(node: ast.stmt, scope: Scope) -> bool:
    step = _accumulation(node)
    if step is None or step[0] not in scope.accumulators:
        return False
    name, op, expression = step
    value = evaluate(expression, scope)
    kind_of(value)
    amount = negated(value) if isinstance(op, ast.Sub) else value
    _accumulate(name, _GROUPS[type(op)], (amount,), scope)
    return True


def _accumulate(name: str, operation: Any, amounts: Items, scope: Scope) -> None:
    if name in scope.accumulators:
        ask_guards((scope, name))
        current().turn.effects += rebuilt(amounts, lambda amount: ((name, operation, amount),))
    else:
        scope.set(name, (total if operation is operator.add else product)(amounts, scope.get(name)))


def _run_independent_turns(
    node: ast.For, items: Items, header: list[Reading], scope: Scope, run_turn: Any, give_up: Any
) -> Any:
    assigned, accumulators = assigned_names(node.target, *node.body), _accumulators(node, scope)
    before = {name: scope.names[name] for name in sorted(assigned)}
    reason = "from an earlier turn of a loop of unknown length"
    carried = {
        name: Unusable(reason, None if value is UNSET else give_up)
        for name, value in before.items()
    }
    if any(extents_read(header, (scope, name)) for name in assigned):
        give_up()
    for name, marker in carried.items():
        scope.set(name, marker)
    is_one_loop = len(items) == 1 and isinstance(items[0], Loop) and len(items[0].body) == 1
    has_positions = is_one_loop and is_plain(items[0].body)
    own_positions: list[Term] = []
    overwritten: set[str] = set()

    def events_of(item: Any) -> Items:
        own_positions[:] = current().indices[-1:] if has_positions else ()
        current().turn = turn = Turn(give_up, *own_positions or [None])
        inner = scope.child(dict(carried), accumulators=accumulators)
        assign(node.target, item, inner)
        end = run_turn(inner)
        if not end:
            overwritten.update(name for name in assigned if inner.names[name] is not carried[name])
        inner.close()
        writes = ((target, "write", value) for target, value in turn.written.items())
        return ((*_LEAVES, item),) if end else (*turn.effects, *writes)

    with watching() as readings, in_mode(is_watched=False):
        events = each(items, lambda item: gathered(explore(lambda: events_of(item))))
    scope.names |= {name: value for name, value in before.items() if name not in overwritten}

    kinds = list(dict.fromkeys(event[:2] for event in leaves(events)))
    if _LEAVES in kinds:
        if len(kinds) > 1 or any(reading.target is ASSUMPTION for reading in readings):
            give_up()
        return _run_last_turn(node, events, header, scope, run_turn)
    if len(dict(kinds)) < len(kinds):
        give_up()
    for target, how in kinds:
        extents, ahead = extents_read(readings, target), extents_read(header, target)
        if how == "write":
            if not is_in_step(ahead) or not all(_is_own(e, *own_positions) for e in extents):
                give_up()
        elif isinstance(target, Container) and (extents or ahead):
            give_up()
        _apply(target, how, _entries(events, (target, how)), scope)
    return None


def _run_last_turn(
    node: ast.For, events: Items, header: list[Reading], scope: Scope, run_turn: Any
) -> Any:
    """The turns before the first that leaves did nothing, so that one is run for real."""
    event = first(events, None)
    if event is None:
        return None
    with locked(header):
        assign(node.target, event[2], scope)
        return run_turn(scope) or abandon()


def _is_own(extent: Any, position: Term) -> bool:
    return extent is Extent.LENGTH or (z3.is_expr(extent) and gap(extent, position) == 0)


def _entries(events: Items, kind: tuple[Any, Any]) -> Items:
    return rebuilt(events, lambda event: event[2:] if event[:2] == kind else ())


def _apply(target: Any, how: Any, entries: Items, scope: Scope) -> None:
    if isinstance(target, str):
        _accumulate(target, how, entries, scope)
    elif how == "write":
        changing(target)
        target.pieces = _overwritten(target.pieces, *entries)
    else:
        add_to(target, how, entries)


def _overwritten(old: Items, written: Loop) -> Items:
    """Each turn's item, where it wrote one, in place of the old item at its position."""
    length = size(old)
    covers_all = proves(length <= written.length)

    def item(position: Term) -> Any:
        is_covered = covers_all or decide(position < written.length)
        new = first(written.body_at(position), UNSET) if is_covered else UNSET
        return at(old, position) if new is UNSET else new

    return tabulated(length, item)
