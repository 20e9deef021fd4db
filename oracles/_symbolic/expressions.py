"""The value of an expression."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from inspect import Parameter, Signature
from itertools import product
from types import UnionType
from typing import Any

from halfspec.oracles._symbolic import dicts
from halfspec.oracles._symbolic.changes import (
    add_to,
    ahead_of_time,
    changing,
    locked,
    turn_outside,
    watching,
)
from halfspec.oracles._symbolic.classes import adopt, is_constant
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
from halfspec.oracles._symbolic.numbers import boolean, calculate, compare, negated, whole
from halfspec.oracles._symbolic.paths import Stuck, current, explore, fail, located, refuse
from halfspec.oracles._symbolic.polynomials import gap
from halfspec.oracles._symbolic.scopes import UNSET, Closure, Scope, Unusable
from halfspec.oracles._symbolic.sequences import (
    at,
    at_least_zero,
    backwards,
    position_in,
    sliced,
    with_item,
    written_out,
)
from halfspec.oracles._symbolic.solver import OverBudget
from halfspec.oracles._symbolic.source import Definition, assigned_names, own_nodes
from halfspec.oracles._symbolic.terms import FALSE, TRUE, Term, all_of, negation
from halfspec.oracles._symbolic.values import (
    LOST,
    Container,
    Extent,
    Items,
    Kind,
    Opaque,
    Partial,
    RationalType,
    Record,
    Stream,
    chosen,
    container,
    contents,
    describe,
    is_number,
    is_plain,
    kind_of,
    kind_of_collection,
    note_reading,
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
_STEPS_PER_PATH = 25
"""So many expressions may be evaluated for each path of the budget."""


def evaluate(node: ast.expr, scope: Scope) -> Any:
    """Its value, or `LOST` if it was refused."""
    notebook = current().proof.notebook
    notebook.steps += 1
    if notebook.steps > _STEPS_PER_PATH * notebook.budget.paths:
        raise OverBudget(f"more than {notebook.steps - 1:,} expressions were evaluated")
    try:
        with located(scope.place(node.lineno)):
            return _evaluate(node, scope)
    except Stuck:
        return LOST


def _evaluate(node: ast.expr, scope: Scope) -> Any:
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
        case ast.Subscript(value, ast.Slice() as ends):
            return _slice(evaluate(value, scope), ends, scope)
        case ast.Subscript(value, index):
            return item_of(evaluate(value, scope), evaluate(index, scope))
        case ast.Call():
            return _call(node, scope)
        case ast.Lambda():
            return closure(node, scope)
        case ast.BinOp(left, op, right):
            return combine(op, evaluate(left, scope), evaluate(right, scope))
        case ast.UnaryOp(ast.Not(), operand):
            return boolean(negation(condition(operand, scope)))
        case ast.UnaryOp(ast.USub(), operand):
            return negated(evaluate(operand, scope))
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
        case ast.Dict(keys, values):
            entries = (_entries(key, value, scope) for key, value in zip(keys, values, strict=True))
            return Container(dict, dicts.from_pairs(sum(entries, ())))
        case ast.ListComp(element):
            return Container(list, _comprehension(node, element, scope)())
        case ast.SetComp(element):
            return Container(set, dicts.hashed(_comprehension(node, element, scope)()))
        case ast.DictComp(key, value):
            pair = ast.copy_location(ast.Tuple([key, value], ast.Load()), key)
            pairs = dicts.from_pairs(_comprehension(node, pair, scope)())
            return Container(dict, pairs, owns_its_lists=isinstance(value, ast.List))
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
        case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
            set_item(evaluate(owner, scope), evaluate(index, scope), value)
        case ast.Tuple(parts) | ast.List(parts):
            for part, item in zip(parts, _unpacked(value, parts), strict=True):
                assign(part.value if isinstance(part, ast.Starred) else part, item, scope)
        case _:
            refuse(f"an assignment to `{ast.unparse(target)}`")


def _unpacked(value: Any, targets: Sequence[ast.expr]) -> Items:
    if value is LOST:
        return (LOST,) * len(targets)
    items = items_of(value)
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if star is None:
        return written_out(items, len(targets))
    if not is_plain(items) or len(items) < len(targets) - 1:
        refuse("a starred target for an unknown number of values", "Use an index and a slice.")
    end = len(items) - (len(targets) - star - 1)
    return (*items[:star], Container(list, items[star:end]), *items[end:])


def closure(node: Definition, scope: Scope) -> Closure:
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        refuse("an inner function with * or / among its parameters")
    if getattr(node, "type_params", None) or not _has_harmless_annotations(node, scope):
        refuse("the annotations of this inner function", "Put them in quotes.")
    defaults = [Parameter.empty] * (len(given.args) - len(given.defaults))
    defaults += [evaluate(default, scope) for default in given.defaults]
    parameters = [
        Parameter(argument.arg, Parameter.POSITIONAL_OR_KEYWORD, default=default)
        for argument, default in zip(given.args, defaults, strict=True)
    ]
    return Closure(node, Signature(parameters), scope)


def _has_harmless_annotations(node: Definition, scope: Scope) -> bool:
    """Python may evaluate them. They must be types, written with the module's names alone."""
    written = [getattr(node, "returns", None), *(given.annotation for given in node.args.args)]
    kinds = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.List, ast.Constant, ast.Load)
    for annotation in filter(None, written):
        for part in ast.walk(annotation):
            if not isinstance(part, (*kinds, ast.BinOp, ast.BitOr)):
                return False
            if isinstance(part, ast.Name) and scope.holder_of(part.id):
                return False
        try:
            eval(compile(ast.Expression(annotation), "", "eval"), dict(scope.function.__globals__))
        except Exception:
            return False
    return True


def _one_of(holds: Term, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
    if holds.eq(TRUE) or holds.eq(FALSE):
        return yes() if holds.eq(TRUE) else no()
    outcomes = [(all_of([holds, path]), value) for path, value in explore(yes, holds)]
    return chosen(outcomes + explore(no, negation(holds)))


def _short_circuit(is_and: bool, operands: Sequence[ast.expr], scope: Scope) -> Any:
    value = evaluate(operands[0], scope)
    if len(operands) == 1:
        return value
    if isinstance(value, Record):
        # Python may ask again for the truth of the result, or may not.
        refuse(f"`and` or `or` after {describe(value)}", "Wrap it in bool(...).")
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
        case ast.Eq() | ast.NotEq():
            return equal(a, b) if isinstance(op, ast.Eq) else negation(equal(a, b))
        case ast.In() | ast.NotIn():
            return _is_in(a, b) if isinstance(op, ast.In) else negation(_is_in(a, b))
        case ast.Is() | ast.IsNot():
            return _is_same(a, b) if isinstance(op, ast.Is) else negation(_is_same(a, b))
        case ast.LtE() | ast.GtE() if {kind_of_collection(a), kind_of_collection(b)} <= {*SETS}:
            small, large = (a, b) if isinstance(op, ast.LtE) else (b, a)
            return is_subset(contents(small), contents(large))
    if not (is_number(a) and is_number(b)):
        refuse(f"this comparison of {describe(a)} and {describe(b)}")
    return compare(_ORDERS[type(op)], a, b)


def _is_same(a: Any, b: Any) -> Term:
    """Only for None, truth values and classes, of which there is one copy each."""
    if not (isinstance(a, Opaque) or isinstance(b, Opaque)):
        if a is None or b is None:
            return TRUE if a is b else FALSE
        are_truths = all(is_number(side) and kind_of(side) == Kind.BOOL for side in (a, b))
        if are_truths or all(isinstance(side, type | RationalType) for side in (a, b)):
            return equal(a, b)
    refuse(f"`is` between {describe(a)} and {describe(b)}", "Use ==.")


def _is_in(value: Any, collection: Any) -> Term:
    if has_method(collection, "__contains__"):
        return truth(call_method(collection, "__contains__", value))
    if isinstance(collection, Stream) and collection.is_view:
        refuse("`in` on a view of a mapping")
    kind = kind_of_collection(collection)
    if kind not in (tuple, list, range, None):
        dicts.hashed((value,))
    return contains(contents(collection) if kind in SETS else items_of(collection), value)


def combine(op: ast.operator, a: Any, b: Any) -> Any:
    kind, other = kind_of_collection(a), kind_of_collection(b)
    if kind in (tuple, list) and isinstance(op, ast.Add) and other is kind:
        return container(kind, contents(a) + contents(b))
    if other in (tuple, list) and isinstance(op, ast.Mult) and is_number(a):
        return combine(op, b, a)
    if kind in (tuple, list) and isinstance(op, ast.Mult):
        return container(kind, each(positions(at_least_zero(whole(b))), lambda _: contents(a)))
    if isinstance(op, ast.BitOr) and kind is dict and other is dict:
        return Container(dict, dicts.from_pairs(contents(a) + contents(b)))
    if isinstance(op, ast.BitOr) and all(isinstance(t, type | UnionType) for t in (a, b)):
        return a | b
    if type(op) not in _OPERATIONS or not (is_number(a) and is_number(b)):
        refuse(f"the operator {type(op).__name__} between {describe(a)} and {describe(b)}")
    return calculate(_OPERATIONS[type(op)], a, b)


def _slice(value: Any, node: ast.Slice, scope: Scope) -> Any:
    parts = (node.lower, node.upper, node.step)
    start, stop, step = (part and evaluate(part, scope) for part in parts)
    kind = kind_of_collection(value)
    if kind in (tuple, list) and step is None:
        return container(kind, sliced(contents(value), start, stop))
    if kind in (tuple, list) and start is stop is None and type(step) is int and step == -1:
        return container(kind, backwards(contents(value)))
    refuse(f"this slice of {describe(value)}")


def item_of(value: Any, index: Any) -> Any:
    """value[index]."""
    kind = kind_of_collection(value)
    if kind in DICTS:
        return dicts.look_up(contents(value), index)
    if kind not in (tuple, list, range):
        return call_method(value, "__getitem__", index)
    items = contents(value, Extent.LENGTH)
    position = position_in(items, index)
    if kind is list:
        note_reading(value, position)
        for turn in (path.turn for path in current().ancestry() if path.turn):
            if value in turn.written and gap(position, turn.position) == 0:
                return turn.written[value]
    return at(items, position)


def set_item(target: Any, index: Any, item: Any) -> None:
    """target[index] = item."""
    kind = kind_of_collection(target)
    if kind in DICTS:
        add_to(target, "put", ((index, item),))
        return
    if kind is not list:
        refuse(f"an assignment to an item of {describe(target)}")
    position = position_in(contents(target, Extent.LENGTH), index)
    turn = turn_outside(target)
    if turn and turn.position is not None and gap(position, turn.position) == 0:
        turn.written[target] = item
        return
    changing(target, index)
    target.pieces = with_item(target.pieces, position, item)


def _display(elements: Sequence[ast.expr], scope: Scope) -> Items:
    pieces: list[Any] = []
    for element in elements:
        if isinstance(element, ast.Starred):
            pieces += items_of(evaluate(element.value, scope))
        else:
            pieces.append(evaluate(element, scope))
    return tuple(pieces)


def _entries(key: ast.expr | None, value: ast.expr, scope: Scope) -> Items:
    """Of `key: value`, or of `**value`."""
    if key is not None:
        return ((evaluate(key, scope), evaluate(value, scope)),)
    mapping = evaluate(value, scope)
    if kind_of_collection(mapping) not in DICTS:
        refuse(f"** before {describe(mapping)}")
    return contents(mapping)


def _call(node: ast.Call, scope: Scope) -> Any:
    function, proof = evaluate(node.func, scope), current().proof
    if is_constant(function) and function in proof.notebook.skipping:
        return Opaque(f"the result of {function.__name__}, which is skipped")
    # Python may unpack a starred argument before the keywords are evaluated, or after.
    with watching() as readings:
        arguments = _display(node.args, scope)
    is_starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    with locked(readings) if is_starred else nullcontext():
        keywords = _keywords(node.keywords, scope)
    if not is_plain(arguments):
        is_meet = isinstance(function, Partial) and function.function is frozenset.intersection
        if function is not product and function is not zip and not is_meet:
            refuse("a call with an unknown number of arguments", "Pass a list.")
        arguments = (Spread(arguments),)
    proof.last_call = node
    return call(function, arguments, keywords)


def _keywords(nodes: Sequence[ast.keyword], scope: Scope) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for node in nodes:
        name = None if node.arg is None else ast.copy_location(ast.Constant(node.arg), node)
        pairs = _entries(name, node.value, scope)
        if not is_plain(pairs) or any(type(key) is not str for key, _ in pairs):
            refuse("** before a dict whose keys are not known")
        if any(key in keywords for key, _ in pairs):
            fail("a keyword may be given twice")
        keywords.update(pairs)
    return keywords


def _comprehension(node: Any, element: ast.expr, scope: Scope) -> Callable[[], Items]:
    """Python works out the first iterable at once, and the rest when it is asked for."""
    outermost = later(evaluate(node.generators[0].iter, scope))
    targets = _targets_of(node)
    for name in assigned_names(node):
        scope.set(name, Unusable("outside the turn of a comprehension that sets it"))
    timing = ahead_of_time if isinstance(node, ast.GeneratorExp) else nullcontext

    def loop(clauses: Sequence[Any], produce: Callable[[], Items], outer: Scope) -> Items:
        def turn(item: Any) -> Items:
            inner = outer.child(dict.fromkeys(targets, UNSET) if outer is scope else {})
            with timing():
                assign(clauses[0].target, item, inner)
                result = filtered(clauses[0].ifs, inner)
            inner.close()
            return result

        def filtered(tests: Sequence[ast.expr], inner: Scope) -> Items:
            if tests:
                return when(condition(tests[0], inner), lambda: filtered(tests[1:], inner))
            if len(clauses) == 1:
                return (evaluate(element, inner),)
            return loop(clauses[1:], later(evaluate(clauses[1].iter, inner)), inner)

        with watching() as readings:
            items = produce()
        with locked(readings):
            return each(items, turn)

    return lambda: loop(node.generators, outermost, scope)


def _targets_of(node: Any) -> set[str]:
    """Python has one variable of each name for all the turns. So each must be set in one place."""
    if any(clause.is_async for clause in node.generators):
        refuse("an asynchronous comprehension")
    places = Counter(name for clause in node.generators for name in assigned_names(clause.target))
    targets = set(places)
    places.update(part.target.id for part in own_nodes([node]) if isinstance(part, ast.NamedExpr))
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load) and places[part.id] > 1:
            refuse(f"a comprehension that sets {part.id} in two places", "Rename one of them.")
    return targets
