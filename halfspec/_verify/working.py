"""One case of a predicate, worked as on a blackboard.

The predicate's own source runs, with a note taken at each assignment and on each side of each
comparison. So the values that are shown are the ones that decided.
"""

import ast
import inspect
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial, wraps
from typing import Any, TypeVar

import numpy as np

from halfspec._core.codec import to_json
from halfspec._core.extensions import is_library
from halfspec._verify.results import Side
from halfspec.oracles._symbolic.source import definition_of
from halfspec.spec.claim import Predicate

_T = TypeVar("_T")
_WORKING = "_halfspec_working"
_LONGEST_FRACTION, _LONGEST_INTEGER = 10**9, 10**40


@dataclass(frozen=True)
class WorkedLine:
    expression: str
    value: str
    depth: int
    """The number of loops around it. Of a loop, the first and the last turn are shown."""


class Working:
    def __init__(self) -> None:
        self.arguments: dict[str, str] = {}
        self.lines: list[WorkedLine] = []
        self._sides: dict[str, list[Side]] = {}
        self._deciding = ""
        self._followed: set[str] = set()
        self._depth = 0

    def sides(self) -> tuple[Side, ...] | None:
        """Those of the last comparison, or the arguments of the last call, that decided."""
        return tuple(self._sides.get(self._deciding, ())) or None

    def watching(self, predicate: Predicate) -> Predicate:
        """The same predicate. It leaves the notes of its latest call here."""
        annotated = _annotated(predicate, self)

        @wraps(predicate)
        def watched(**arguments: Any) -> bool:
            self.arguments = {name: show(value) for name, value in arguments.items()}
            self.lines, self._deciding = [], ""
            return annotated(**arguments)

        return watched

    def note(self, text: str, value: _T) -> _T:
        self.lines.append(WorkedLine(text, show(value), self._depth))
        return value

    def side(self, text: str, condition: str, place: int, value: _T) -> _T:
        is_number = isinstance(value, int | float | Fraction | np.number)
        side = Side(text, to_json(value) if is_number else show(value))
        self._sides.setdefault(condition, [])[place:] = [side]
        return value

    def decide(self, text: str, value: _T) -> _T:
        if text not in self._followed:
            self._deciding = text
        return self.note(text, value)

    def follow(self, text: str, function: Predicate) -> Predicate:
        """A predicate may leave its comparison to another function of the user's."""
        if not inspect.isfunction(function) or is_library(function.__code__.co_filename):
            return function
        annotated = _annotated(function, self)
        if annotated is not function:
            self._followed.add(text)
        return annotated

    def loop(self, text: str, items: Iterable[_T]) -> Iterator[_T]:
        first_turn_end = None
        for item in items:
            start = len(self.lines)
            self.note(f"for {text}", item)
            self._depth += 1
            try:
                yield item
            finally:
                self._depth -= 1
                if len(self.lines) == start + 1:  # A filter skipped this item.
                    del self.lines[start]
                elif first_turn_end is None:
                    first_turn_end = len(self.lines)
                else:
                    del self.lines[first_turn_end:start]


def _annotated(predicate: Predicate, working: Working) -> Predicate:
    is_plain = inspect.isfunction(predicate) and not hasattr(predicate, "__wrapped__")
    definition = deepcopy(definition_of(predicate)) if is_plain else None  # type: ignore[arg-type]
    if not isinstance(definition, ast.FunctionDef):
        return predicate
    arguments = definition.args
    for argument in (*arguments.args, *arguments.kwonlyargs):
        argument.annotation = None
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    definition.decorator_list, definition.returns = [], None
    _Annotator().generic_visit(definition)

    enclosing = inspect.getclosurevars(predicate).nonlocals
    namespace = {**predicate.__globals__, **enclosing, _WORKING: working}
    module = ast.fix_missing_locations(ast.Module([definition], []))
    try:
        exec(compile(module, f"<{definition.name}, worked>", "exec"), namespace)
    except SyntaxError:  # As with `nonlocal`, it cannot stand apart from what is around it.
        return predicate
    annotated: Predicate = namespace[definition.name]
    annotated.__defaults__ = predicate.__defaults__
    annotated.__kwdefaults__ = predicate.__kwdefaults__
    return annotated


class _Annotator(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        text = _text(node.targets[0]).strip("()")
        if isinstance(node.value, ast.Compare | ast.BoolOp):
            node.value = _condition(node.value)
        node.value = _call("note", node.value, text)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        _note_turns(node)
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        node.test = _condition(node.test)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = node.value and _condition(node.value)
        return node


def _condition(node: ast.expr) -> ast.expr:
    """Follow `and`, `or`, `not`, `all` and `any` down to the comparisons and the calls."""
    text = _text(node)
    match node:
        case ast.BoolOp():
            node.values = [_condition(value) for value in node.values]
        case ast.UnaryOp(op=ast.Not()):
            node.operand = _condition(node.operand)
        case ast.IfExp():
            node.test, node.body, node.orelse = map(_condition, (node.test, node.body, node.orelse))
        case ast.Call(
            func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp() | ast.ListComp() as items]
        ):
            # A generator, so that the last item to be noted is the one that decided.
            node.args = [ast.GeneratorExp(_condition(items.elt), items.generators)]
            for loop in items.generators:
                _note_turns(loop)
        case ast.Call(args=[ast.Compare() as inner]):  # As in np.all(u <= v).
            node.args = [_condition(inner)]
        case ast.Call(func=ast.Attribute(value=ast.Compare() as inner) as method):
            method.value = _condition(inner)
        case ast.Compare():
            node.left, *node.comparators = _sides([node.left, *node.comparators], text)
            return _call("decide", node, text)
        case ast.Call():
            node.func, node.args = _call("follow", node.func, text), _sides(node.args, text)
            return _call("decide", node, text)
    return node


def _sides(nodes: list[ast.expr], condition: str) -> list[ast.expr]:
    sides: list[ast.expr] = []
    for place, node in enumerate(nodes):
        text = _text(node)
        if isinstance(node, ast.Lambda | ast.GeneratorExp | ast.Starred):
            sides.append(node)
            continue
        # A name's value is shown where it is given, and a literal is its own value.
        is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(node))
        if isinstance(node, ast.Compare):
            node = _condition(node)
        elif not is_literal and not isinstance(node, ast.Name):
            node = _call("note", node, text)
        sides.append(_call("side", node, text, condition, place))
    return sides


def _text(node: ast.expr) -> str:
    """Without the second brackets that Python puts round the generator in `sum(x for x in xs)`."""
    text = ast.unparse(node)
    for inner in (ast.unparse(n) for n in ast.walk(node) if isinstance(n, ast.GeneratorExp)):
        text = text.replace(f"({inner})", inner)
    return text


def _note_turns(loop: ast.For | ast.comprehension) -> None:
    loop.iter = _call("loop", loop.iter, _text(loop.target).strip("()"))


def _call(method: str, value: ast.expr, *labels: str | int) -> ast.expr:
    function = ast.Attribute(ast.Name(_WORKING, ast.Load()), method, ast.Load())
    return ast.Call(function, [*map(ast.Constant, labels), value], [])


def show(value: object) -> str:
    """As one would write it on a blackboard."""
    return _Blackboard().repr(value)


class _Blackboard(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = 10
        self.maxstring = self.maxother = 100

    def repr_int(self, x: int, level: int) -> str:
        return str(x) if abs(x) < _LONGEST_INTEGER else f"about {Decimal(x):.6g}"

    def repr_float(self, x: float, level: int) -> str:
        return repr(x) if float(f"{x:.6g}") == x else f"about {x:.6g}"

    def repr_instance(self, x: Any, level: int) -> str:
        if isinstance(x, Fraction):
            is_short = max(abs(x.numerator), x.denominator) < _LONGEST_FRACTION
            return str(x) if is_short else f"about {Decimal(x.numerator) / x.denominator:.6g}"
        if isinstance(x, np.ndarray | np.generic):
            return self.repr1(x.tolist(), level)
        if isinstance(x, Mapping):
            return self.repr1(dict(x), level)
        if isinstance(x, partial):
            return self.repr1(x.func, level)
        if hasattr(x, "__qualname__"):
            return "a function" if x.__name__ == "<lambda>" else str(x.__name__)
        if is_dataclass(x):
            named = (f"{f.name}={self.repr1(getattr(x, f.name), level - 1)}" for f in fields(x))
            return f"{type(x).__name__}({', '.join(named) if level > 0 else '...'})"
        # The default form holds an address, which differs from run to run.
        return (
            f"some {type(x).__name__}" if " at 0x" in repr(x) else super().repr_instance(x, level)
        )
