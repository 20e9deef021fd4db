"""Running the statements of a function."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import z3

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.expressions import assign, closure, combine, condition, evaluate
from halfspec.oracles._symbolic.interpreter import DICTS, call, items_of, truth
from halfspec.oracles._symbolic.items import each, first
from halfspec.oracles._symbolic.numbers import integer, is_number, kind_of, unknown_number
from halfspec.oracles._symbolic.paths import (
    abandon,
    current,
    decide,
    fail,
    fresh,
    learn,
    refuse,
    require,
)
from halfspec.oracles._symbolic.scopes import UNSET, Closure, Scope, Unusable
from halfspec.oracles._symbolic.sequences import at
from halfspec.oracles._symbolic.source import assigned_names, kinds_of_node
from halfspec.oracles._symbolic.sums import size
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Record,
    Stream,
    describe,
    is_plain,
    kind_of_collection,
    leaves,
    rebuilt,
)

_MOST_TURNS = 100
"""Of a while loop."""
_YIELDED = "the items yielded"
_REBINDING = {
    ast.Global,
    ast.Nonlocal,
    ast.Import,
    ast.ImportFrom,
    ast.ClassDef,
    ast.Try,
    ast.Match,
}
_ADDITIONS: dict[str, Callable[[Items, Items], Items]] = {
    "append": lambda items, more: items + more,
    "append at a key": dicts.with_appended,
    "add at a key": dicts.with_added,
}


@dataclass(frozen=True)
class _Exit:
    keyword: str
    value: Any = None


def run_function(function: Closure, arguments: dict[str, Any]) -> Any:
    definition, proof = function.definition, current().proof
    body = [ast.Return(definition.body)] if isinstance(definition, ast.Lambda) else definition.body
    nodes = (definition.body,) if isinstance(definition, ast.Lambda) else tuple(definition.body)
    if kinds := kinds_of_node(*nodes) & _REBINDING:
        refuse(f"the {min(kind.__name__ for kind in kinds).lower()} statement of a function")
    if definition.args.kwarg:
        refuse("a function that takes **keywords")

    def run(is_generator: bool) -> Any:
        scope = function.scope.child(dict.fromkeys(assigned_names(*nodes), UNSET) | arguments)
        if is_generator:
            _start(_YIELDED, Container(list, ()), scope)
        caller = proof.place
        end = _run_block(body, scope)
        proof.place = caller
        if not is_generator:
            return end and end.value
        items = scope.get(_YIELDED).items
        scope.close()
        return items

    if kinds_of_node(*nodes) & {ast.Yield, ast.YieldFrom}:
        return Stream(lambda: run(is_generator=True))
    return run(is_generator=False)


def _run_block(statements: Sequence[ast.stmt], scope: Scope) -> _Exit | None:
    for statement in statements:
        if hasattr(statement, "lineno"):
            file = Path(scope.function.__code__.co_filename).name
            current().proof.place = f"{scope.function.__name__}, {file}:{statement.lineno}"
        if end := _run(statement, scope):
            return end
    return None


def _run(node: ast.stmt, scope: Scope) -> _Exit | None:
    match node:
        case ast.Return(value):
            return _Exit("return", value and evaluate(value, scope))
        case ast.Break() | ast.Continue():
            return _Exit(type(node).__name__.lower())
        case ast.If(test, body, orelse):
            return _run_block(body if decide(condition(test, scope)) else orelse, scope)
        case ast.For(orelse=[]):
            return _run_for(node, scope)
        case ast.While(orelse=[]):
            return _run_while(node, scope)
        case ast.Raise():
            fail("the code may raise an exception")
        case ast.Assert(test):
            require(condition(test, scope), "an assertion may fail")
        case ast.FunctionDef(name, decorator_list=[]):
            scope.set(name, closure(node, scope))
        case _ if _run_addition(node, scope):
            pass
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            _set_or_start(name, value, scope)
        case ast.Assign(targets, value):
            result = evaluate(value, scope)
            for target in targets:
                assign(target, result, scope)
        case ast.AugAssign(ast.Name(name), op, value):
            before = scope.get(name)
            if not is_number(before) and kind_of_collection(before) is not tuple:
                refuse(f"a change to {describe(before)} in place")
            scope.set(name, combine(op, before, evaluate(value, scope)))
        case ast.Expr(value):
            evaluate(value, scope)
        case ast.Pass():
            pass
        case _:
            refuse(f"`{ast.unparse(node).splitlines()[0]}`")
    return None


# A list or dict can grow from the statement that makes it until it is first read. Nothing else
# holds it in that time, so to add to it is to give its variable a longer one.


def _start(name: str, value: Container, scope: Scope) -> None:
    scope.set(name, value)
    scope.unshared.add(name)


def _set_or_start(name: str, node: ast.expr, scope: Scope) -> None:
    value = evaluate(node, scope)
    match node:
        case ast.List() | ast.ListComp() | ast.Dict(keys=[]) | ast.DictComp(value=ast.List()):
            _start(name, value, scope)
        case ast.Call(ast.Name(maker)) if scope.get(maker) is defaultdict:
            _start(name, value, scope)
        case _:
            scope.set(name, value)


def _run_addition(node: ast.stmt, scope: Scope) -> bool:
    match node:
        case ast.Expr(ast.Yield(ast.expr() as value)):
            _add(_YIELDED, "append", (evaluate(value, scope),), scope)
        case ast.Expr(ast.YieldFrom(value)):
            _add(_YIELDED, "append", items_of(evaluate(value, scope)), scope)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value], [])):
            _add(name, "append", (evaluate(value, scope),), scope, (list,))
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Subscript(ast.Name(name), key), "append"), [value], [])
        ):
            entry = evaluate(key, scope), evaluate(value, scope)
            _add(name, "append at a key", (entry,), scope, (dict,))
        case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add(), value):
            entry = evaluate(key, scope), evaluate(value, scope)
            _add(name, "add at a key", (entry,), scope, (defaultdict,))
        case ast.Assign(
            [ast.Subscript(ast.Name(name), ast.Name(variable) as key)],
            ast.BinOp(old, ast.Add(), value),
        ) if ast.unparse(old) == f"{name}.get({variable}, 0)":
            entry = evaluate(key, scope), evaluate(value, scope)
            _add(name, "add at a key", (entry,), scope, DICTS)
        case _:
            return False
    return True


def _add(name: str, how: str, more: Items, scope: Scope, kinds: Sequence[type] = ()) -> None:
    owner = scope
    while name not in owner.names and owner.additions is not None and owner.parent:
        owner = owner.parent
    if name not in owner.unshared or (kinds and owner.names[name].kind not in kinds):
        refuse(f"this change to {name}")
    if owner is scope:
        old = scope.names[name]
        _start(name, Container(old.kind, _ADDITIONS[how](old.items, more)), scope)
    elif scope.additions is not None:
        scope.additions += rebuilt(more, lambda entry: ((name, how, entry),))


def _run_while(node: ast.While, scope: Scope) -> _Exit | None:
    for _ in range(_MOST_TURNS):
        if not decide(condition(node.test, scope)):
            return None
        if (end := _run_block(node.body, scope)) and end.keyword != "continue":
            return end if end.keyword == "return" else None
    refuse(f"a while loop past {_MOST_TURNS} turns")


def _run_for(node: ast.For, scope: Scope) -> _Exit | None:
    iterable = evaluate(node.iter, scope)
    with scope.hiding(assigned_names(node.target, *node.body)):
        items = items_of(iterable)
    if is_plain(items):
        for item in items:
            assign(node.target, item, scope)
            if (end := _run_block(node.body, scope)) and end.keyword != "continue":
                return end if end.keyword == "return" else None
        return None
    if invariant := current().proof.invariants.get(scope.function):
        return _run_by_induction(node, items, invariant, scope)
    return _run_independent_turns(node, items, scope)


def _run_independent_turns(node: ast.For, items: Items, scope: Scope) -> _Exit | None:
    """A loop in which no turn reads what an earlier one set. It may collect, or return."""
    assigned = assigned_names(node.target, *node.body)
    carried = Unusable("from another turn of a loop of unknown length, without an invariant")
    for name in assigned:
        scope.set(name, carried)

    def turn(item: Any) -> Items:
        events: list[Any] = []
        inner = scope.child(dict.fromkeys(assigned, carried), events)
        assign(node.target, item, inner)
        end = _run_block(node.body, inner)
        inner.close()
        if end and end.keyword == "break":
            refuse("a break from a loop of unknown length")
        return (*events, *([("", "return", end.value)] if end and end.keyword == "return" else []))

    events = each(items, turn)
    kinds = list(dict.fromkeys(event[:2] for event in leaves(events)))
    if kinds == [("", "return")]:
        event = first(events, None)
        return None if event is None else _Exit("return", event[2])
    if len(dict(kinds)) < len(kinds) or ("", "return") in kinds:
        refuse("a loop of unknown length that adds to a collection and also leaves or changes it")
    for kind in kinds:
        _add(kind[0], kind[1], _entries(events, kind), scope)
    return None


def _entries(events: Items, kind: tuple[str, str]) -> Items:
    return rebuilt(events, lambda event: event[2:] if event[:2] == kind else ())


def _run_by_induction(node: ast.For, items: Items, invariant: Any, scope: Scope) -> _Exit | None:
    """Prove that the invariant holds at first and that each turn keeps it. Then assume it."""
    path, length = current(), size(items)
    if path.indices or scope.additions is not None:
        refuse("an invariant inside another loop of unknown length")
    assigned = assigned_names(node.target, *node.body)
    before = {name: scope.names[name] for name in sorted(assigned - assigned_names(node.target))}
    carried = {name: value for name, value in before.items() if not isinstance(value, Unusable)}

    def holds(turns: Any) -> Any:
        names = inspect.signature(invariant).parameters
        given = {name: integer(turns) if name == "turns" else scope.get(name) for name in names}
        return truth(call(invariant, (), given))

    require(holds(z3.IntVal(0)), "the invariant may be false before the loop")
    path.stretch = object()
    scope.unshared.clear()
    for name in assigned:
        scope.set(name, Unusable("from an earlier turn, as it was not set before the loop"))
    state = {name: _any_like(value) for name, value in carried.items()}
    scope.names |= state
    if decide(fresh("finished", z3.BoolSort())):
        learn(holds(length))
        return None

    turns = fresh("turns", z3.IntSort())
    path.positions.append(turns)
    if not decide(z3.And(turns >= 0, turns < length)):
        abandon()
    learn(holds(turns))
    assign(node.target, at(items, turns), scope)
    if (end := _run_block(node.body, scope)) and end.keyword != "continue":
        return end if end.keyword == "return" else None
    for name, value in state.items():
        if not _is_like(scope.get(name), value):
            refuse(f"a loop that changes the type of {name}")
    require(holds(turns + 1), "a turn of the loop may break the invariant")
    abandon()


def _any_like(value: Any) -> Any:
    """An unknown value of the same type."""
    if is_number(value):
        return unknown_number("state", kind_of(value))
    if type(value) is tuple:
        return tuple(map(_any_like, value))
    if isinstance(value, Record) and value.builder is None:
        return Record(value.cls, {name: _any_like(part) for name, part in value.fields.items()})
    return value


def _is_like(value: Any, model: Any) -> bool:
    if is_number(value) and is_number(model):
        return kind_of(value) == kind_of(model)
    if type(value) is type(model) is tuple and len(value) == len(model):
        return all(map(_is_like, value, model))
    if isinstance(value, Record) and isinstance(model, Record) and value.cls is model.cls:
        same_fields = value.fields.keys() == model.fields.keys()
        return same_fields and all(_is_like(value.fields[k], v) for k, v in model.fields.items())
    return value is model
