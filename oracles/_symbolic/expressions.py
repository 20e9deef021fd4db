"""The value of an expression."""

import ast
import operator
from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from itertools import product
from types import UnionType
from typing import Any

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.comparisons import SETS, contains, equal, is_subset
from halfspec.oracles._symbolic.interpreter import (
    DICTS,
    Spread,
    assign_attribute,
    attribute,
    call,
    call_method,
    has_method,
    items_of,
    later,
    truth,
)
from halfspec.oracles._symbolic.items import each, positions, when
from halfspec.oracles._symbolic.numbers import boolean, calculate, compare, is_number, whole
from halfspec.oracles._symbolic.paths import current, explore, refuse
from halfspec.oracles._symbolic.scopes import Closure, Scope, Unusable
from halfspec.oracles._symbolic.sequences import at_least_zero, item_at, sliced, written_out
from halfspec.oracles._symbolic.solver import FALSE, TRUE, Term, all_of, negation
from halfspec.oracles._symbolic.source import Definition, assigned_names
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Opaque,
    Record,
    Stream,
    adopt,
    chosen,
    container,
    contents,
    describe,
    is_constant,
    is_plain,
    kind_of_collection,
)

_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def evaluate(node: ast.expr, scope: Scope) -> Any:
    match node:
        case ast.Constant(value):
            return adopt(value)
        case ast.Name(name):
            return scope.get(name)
        case ast.NamedExpr(target, value):
            assign(target, result := evaluate(value, scope), scope)
            return result
        case ast.Attribute(value, name):
            return attribute(evaluate(value, scope), name)
        case ast.Subscript(value, index):
            return _subscript(evaluate(value, scope), index, scope)
        case ast.Call():
            return _call(node, scope)
        case ast.Lambda():
            return closure(node, scope)
        case ast.BinOp(left, op, right):
            return combine(op, evaluate(left, scope), evaluate(right, scope))
        case ast.UnaryOp(ast.Not(), operand):
            return boolean(negation(condition(operand, scope)))
        case ast.UnaryOp(ast.USub(), operand):
            return calculate(operator.sub, 0, evaluate(operand, scope))
        case ast.UnaryOp(ast.UAdd(), operand):
            return calculate(operator.add, 0, evaluate(operand, scope))
        case ast.BoolOp(op, operands):
            return _short_circuit(isinstance(op, ast.And), operands, scope)
        case ast.Compare(left, ops, others):
            return _chain(evaluate(left, scope), ops, others, scope)
        case ast.IfExp(test, yes, no):
            holds = condition(test, scope)
            return _one_of(holds, lambda: evaluate(yes, scope), lambda: evaluate(no, scope))
        case ast.Tuple(elements):
            return container(tuple, _display(elements, scope))
        case ast.List(elements):
            return Container(list, _display(elements, scope))
        case ast.Set(elements):
            return Container(set, dicts.hashed(_display(elements, scope)))
        case ast.Dict(keys, values) if all(keys):
            pairs = zip(filter(None, keys), values, strict=True)
            items = tuple((evaluate(key, scope), evaluate(value, scope)) for key, value in pairs)
            return Container(dict, dicts.from_pairs(items))
        case ast.ListComp(element):
            return Container(list, _comprehension(node, element, scope)())
        case ast.SetComp(element):
            return Container(set, dicts.hashed(_comprehension(node, element, scope)()))
        case ast.DictComp(key, value):
            pairs_of = _comprehension(node, ast.Tuple([key, value], ast.Load()), scope)
            return Container(dict, dicts.from_pairs(pairs_of()))
        case ast.GeneratorExp(element) if not assigned_names(node):
            return Stream(_comprehension(node, element, scope))
    refuse(f"`{ast.unparse(node)}`")


def condition(node: ast.expr, scope: Scope) -> Term:
    return truth(evaluate(node, scope))


def assign(target: ast.expr, value: Any, scope: Scope) -> None:
    match target:
        case ast.Name(name):
            scope.set(name, value)
        case ast.Attribute(owner, name):
            assign_attribute(evaluate(owner, scope), name, value)
        case ast.Tuple(parts) | ast.List(parts):
            for part, item in zip(parts, _unpacked(items_of(value), parts), strict=True):
                assign(part.value if isinstance(part, ast.Starred) else part, item, scope)
        case _:
            refuse(f"an assignment to `{ast.unparse(target)}`")


def _unpacked(items: Items, targets: Sequence[ast.expr]) -> Items:
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if star is None:
        return written_out(items, len(targets))
    if not is_plain(items) or len(items) < len(targets) - 1:
        refuse("a starred target for an unknown number of values")
    end = len(items) - (len(targets) - star - 1)
    return (*items[:star], Container(list, items[star:end]), *items[end:])


def closure(node: Definition, scope: Scope) -> Closure:
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        refuse("an inner function with * or / among its parameters")
    defaults = [Parameter.empty] * (len(given.args) - len(given.defaults))
    defaults += [evaluate(default, scope) for default in given.defaults]
    parameters = [
        Parameter(argument.arg, Parameter.POSITIONAL_OR_KEYWORD, default=default)
        for argument, default in zip(given.args, defaults, strict=True)
    ]
    return Closure(node, Signature(parameters), scope)


def _one_of(holds: Term, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
    if holds.eq(TRUE) or holds.eq(FALSE):
        return yes() if holds.eq(TRUE) else no()
    outcomes = [(all_of([holds, path]), value) for path, value in explore(yes, holds)]
    return chosen(outcomes + explore(no, negation(holds)))


def _short_circuit(is_and: bool, operands: Sequence[ast.expr], scope: Scope) -> Any:
    value = evaluate(operands[0], scope)
    if len(operands) == 1:
        return value
    goes_on = truth(value) if is_and else negation(truth(value))
    return _one_of(goes_on, lambda: _short_circuit(is_and, operands[1:], scope), lambda: value)


def _chain(left: Any, ops: Sequence[ast.cmpop], others: Sequence[ast.expr], scope: Scope) -> Any:
    right = evaluate(others[0], scope)
    holds = _relation(ops[0], left, right)
    if len(ops) == 1:
        return boolean(holds)
    return _one_of(holds, lambda: _chain(right, ops[1:], others[1:], scope), lambda: False)


def _relation(op: ast.cmpop, a: Any, b: Any) -> Term:
    match op:
        case ast.Eq():
            return equal(a, b)
        case ast.NotEq() if not (isinstance(a, Record) and "__ne__" in vars(a.cls)):
            return negation(equal(a, b))
        case ast.In() | ast.NotIn():
            return _is_in(a, b) if isinstance(op, ast.In) else negation(_is_in(a, b))
        case ast.Is() | ast.IsNot() if b is None and not isinstance(a, Opaque):
            return TRUE if (a is None) == isinstance(op, ast.Is) else FALSE
        case ast.LtE() | ast.GtE() if (
            kind_of_collection(a) in SETS and kind_of_collection(b) in SETS
        ):
            small, large = (a, b) if isinstance(op, ast.LtE) else (b, a)
            return is_subset(small.items, large.items)
    if type(op) not in _ORDERS:
        refuse(f"this comparison of {describe(a)} and {describe(b)}")
    return compare(_ORDERS[type(op)], a, b)


def _is_in(value: Any, collection: Any) -> Term:
    if has_method(collection, "__contains__"):
        return truth(call_method(collection, "__contains__", value))
    kind = kind_of_collection(collection)
    if kind not in (tuple, list, range, Stream):
        dicts.hashed((value,))
    return contains(collection.items if kind in SETS else items_of(collection), value)


def combine(op: ast.operator, a: Any, b: Any) -> Any:
    kind = kind_of_collection(a)
    if kind in (tuple, list) and isinstance(op, ast.Add) and kind_of_collection(b) is kind:
        return container(kind, contents(a) + contents(b))
    if kind in (tuple, list) and isinstance(op, ast.Mult):
        return container(kind, each(positions(at_least_zero(whole(b))), lambda _: contents(a)))
    if isinstance(op, ast.BitOr) and kind is dict and kind_of_collection(b) is dict:
        return Container(dict, dicts.from_pairs(contents(a) + contents(b)))
    if isinstance(op, ast.BitOr) and all(isinstance(t, type | UnionType) for t in (a, b)):
        return a | b
    if type(op) not in _OPERATIONS or not (is_number(a) and is_number(b)):
        refuse(f"{type(op).__name__} of {describe(a)} and {describe(b)}")
    return calculate(_OPERATIONS[type(op)], a, b)


def _subscript(value: Any, index: ast.expr, scope: Scope) -> Any:
    kind = kind_of_collection(value)
    if isinstance(index, ast.Slice):
        if kind not in (tuple, list) or index.step:
            refuse("this slice")
        ends = (end and evaluate(end, scope) for end in (index.lower, index.upper))
        return container(kind, sliced(contents(value), *ends))
    if kind in (tuple, list, range):
        return item_at(contents(value), evaluate(index, scope))
    if kind in DICTS:
        return dicts.look_up(value.items, evaluate(index, scope))
    return call_method(value, "__getitem__", evaluate(index, scope))


def _display(elements: Sequence[ast.expr], scope: Scope) -> Items:
    pieces: list[Any] = []
    for element in elements:
        if isinstance(element, ast.Starred):
            pieces += items_of(evaluate(element.value, scope))
        else:
            pieces.append(evaluate(element, scope))
    return tuple(pieces)


def _call(node: ast.Call, scope: Scope) -> Any:
    function = evaluate(node.func, scope)
    if is_constant(function) and function in current().proof.skipping:
        return Opaque(f"the result of {function.__name__}, which is skipped")
    arguments = _display(node.args, scope)
    keywords: dict[str, Any] = {}
    for keyword in node.keywords:
        value = evaluate(keyword.value, scope)
        keywords |= {keyword.arg: value} if keyword.arg else dict(value.items)
    if not is_plain(arguments):
        if function is not product:
            refuse("a call with an unknown number of arguments")
        arguments = (Spread(arguments),)
    return call(function, arguments, keywords)


def _comprehension(node: Any, element: ast.expr, scope: Scope) -> Callable[[], Items]:
    """Python works out the first iterable at once, and the rest when it is asked for."""
    outermost = later(evaluate(node.generators[0].iter, scope))
    for name in assigned_names(node):
        scope.set(name, Unusable("outside the turn of a comprehension that sets it"))

    def loop(clauses: Sequence[ast.comprehension], items: Items, outer: Scope) -> Items:
        def turn(item: Any) -> Items:
            inner = outer.child({})
            assign(clauses[0].target, item, inner)
            result = filtered(clauses[0].ifs, inner)
            inner.close()
            return result

        def filtered(tests: Sequence[ast.expr], inner: Scope) -> Items:
            if tests:
                return when(condition(tests[0], inner), lambda: filtered(tests[1:], inner))
            if len(clauses) == 1:
                return (evaluate(element, inner),)
            return loop(clauses[1:], items_of(evaluate(clauses[1].iter, inner)), inner)

        return each(items, turn)

    return lambda: loop(node.generators, outermost(), scope)
