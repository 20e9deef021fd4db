"""Running statements."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from halfspec.oracles._symbolic import loops
from halfspec.oracles._symbolic.changes import add_to, extents_read, freeze, locked, watching
from halfspec.oracles._symbolic.expressions import (
    assign,
    closure,
    combine,
    condition,
    evaluate,
    item_of,
    set_item,
)
from halfspec.oracles._symbolic.interpreter import (
    DICTS,
    assign_attribute,
    attribute,
    extend,
    items_of,
)
from halfspec.oracles._symbolic.paths import Stuck, decide, fail, located, refuse, require
from halfspec.oracles._symbolic.scopes import Scope
from halfspec.oracles._symbolic.source import assigned_names
from halfspec.oracles._symbolic.values import (
    LOST,
    Container,
    Extent,
    Items,
    Reading,
    describe,
    is_number,
    kind_of_collection,
)

YIELDED = "the items yielded"


@dataclass(frozen=True)
class Exit:
    keyword: str
    value: Any = None


def run_block(statements: Sequence[ast.stmt], scope: Scope) -> Exit | None:
    for statement in statements:
        with located(scope.place(statement.lineno)):
            try:
                end = _run(statement, scope)
            except Stuck:
                end = _pass_over(statement, scope)
        if end:
            return end
    return None


def _pass_over(node: ast.stmt, scope: Scope) -> Exit | None:
    """There will be no proof, but the rest of the code may hold other things to refuse."""
    scope.names |= dict.fromkeys(assigned_names(node), LOST)
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for part in ("body", "orelse", "finalbody"):
            run_block(getattr(node, part, ()), scope)
    return Exit("return", LOST) if isinstance(node, ast.Return) else None


def _run(node: ast.stmt, scope: Scope) -> Exit | None:
    match node:
        case ast.Return(value):
            return Exit("return", value and _returned(value, scope))
        case ast.Break() | ast.Continue():
            return Exit(type(node).__name__.lower())
        case ast.If(test, body, orelse):
            return run_block(body if decide(condition(test, scope)) else orelse, scope)
        case ast.For() | ast.While():
            end: Exit | None = loops.run_loop(node, scope, run_block)
            return end
        case ast.Raise():
            fail("the code may raise an exception")
        case ast.Assert(test):
            require(condition(test, scope), f"the assertion `{ast.unparse(test)}` may fail")
        case ast.FunctionDef(name, decorator_list=[]):
            scope.set(name, closure(node, scope))
        case _ if loops.run_accumulation(node, scope) or _run_addition(node, scope):
            pass
        case ast.Assign(targets, value):
            result = evaluate(value, scope)
            for target in targets:
                assign(target, result, scope)
        case ast.AnnAssign(target, _, ast.expr() as value):
            assign(target, evaluate(value, scope), scope)
        case ast.AugAssign():
            _update(node, scope)
        case ast.Expr(value):
            evaluate(value, scope)
        case ast.Pass() | ast.AnnAssign(ast.Name()) | ast.Global() | ast.Nonlocal():
            pass  # The last two were refused when the function was called.
        case _:
            refuse(f"`{ast.unparse(node).splitlines()[0]}`")
    return None


def _returned(node: ast.expr, scope: Scope) -> Any:
    """A claim or an invariant is proved one conjunct at a time, each from those before it."""
    if scope.on_conjunct is None:
        return evaluate(node, scope)
    match node:
        case ast.BoolOp(ast.And(), [*conjuncts, last]):
            for conjunct in conjuncts:
                _returned(conjunct, scope)
            return _returned(last, scope)
    value = evaluate(node, scope)
    scope.on_conjunct(value, node, scope)
    return value


def _update(node: ast.AugAssign, scope: Scope) -> None:
    def updated(old: Any) -> Any:
        operand = evaluate(node.value, scope)
        if kind_of_collection(old) is list and isinstance(node.op, ast.Add):
            extend(old, operand)
            return old
        if not is_number(old) and kind_of_collection(old) is not tuple:
            refuse(f"this change to {describe(old)} in place")
        return combine(node.op, old, operand)

    match node.target:
        case ast.Name(name):
            scope.set(name, updated(scope.get(name)))
        case ast.Attribute(owner, name):
            target = evaluate(owner, scope)
            assign_attribute(target, name, updated(attribute(target, name)))
        case ast.Subscript(owner, key):
            target, index = evaluate(owner, scope), evaluate(key, scope)
            set_item(target, index, updated(item_of(target, index)))


def _run_addition(node: ast.stmt, scope: Scope) -> bool:
    """The statements that add to a collection without depending on what it holds."""

    def held(name: str) -> Any:
        holder = scope.holder_of(name)
        return holder.names[name] if holder else None

    match node:
        case ast.Expr(ast.Yield(ast.expr() as value)):
            _yield((evaluate(value, scope),), scope)
        case ast.Expr(ast.YieldFrom(value)):
            _yield(items_of(evaluate(value, scope)), scope)
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Subscript(ast.Name(name), key), "append"), [value], [])
        ) if isinstance(held(name), Container) and held(name).owns_its_lists:
            _add_at_a_key(scope.get(name), "append at a key", key, value, scope)
        case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add(), value) if (
            kind_of_collection(held(name)) is defaultdict
        ):
            _add_at_a_key(scope.get(name), "add at a key", key, value, scope)
        case ast.Assign(
            [ast.Subscript(ast.Name(name), ast.Name(variable) as key)],
            ast.BinOp(old, ast.Add(), value),
        ) if (
            ast.unparse(old) == f"{name}.get({variable}, 0)"
            and kind_of_collection(held(name)) in DICTS
            and not assigned_names(value)
        ):
            _add_at_a_key(scope.get(name), "add at a key", key, value, scope)
        case _:
            return False
    return True


def _yield(items: Items, scope: Scope) -> None:
    yielded = scope.get(YIELDED)
    freeze(items, "that a generator has yielded", since=yielded.born)
    add_to(yielded, "append", items)


def _add_at_a_key(target: Any, how: str, key: ast.expr, value: ast.expr, scope: Scope) -> None:
    with watching() as readings, locked([Reading(target, Extent.WHOLE)]):
        entry = evaluate(key, scope), evaluate(value, scope)
    if extents_read(readings, target):
        refuse("a change to a dict that reads the same dict", "Read it in an earlier statement.")
    add_to(target, how, (entry,))
