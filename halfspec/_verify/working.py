"""One case of a predicate, worked as on a blackboard.

The predicate's own source runs, with a note taken at each assignment and on each side of each
comparison. So the values that are shown are the ones that decided.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from halfspec._verify.values import show
from halfspec.spec.claim import Predicate

_T = TypeVar("_T")
_NOTEBOOK = "_halfspec_notebook"


@dataclass(frozen=True)
class Line:
    expression: str
    value: str
    depth: int
    """The number of loops around it. Of a loop, the first and the last turn are shown."""


class Notebook:
    def __init__(self) -> None:
        self.arguments: dict[str, Any] = {}
        self._notes: list[tuple[str, object, int]] = []
        self._depth = 0

    def lines(self) -> tuple[Line, ...]:
        return tuple(Line(text, show(value), depth) for text, value, depth in self._notes)

    def watching(self, predicate: Predicate) -> Predicate:
        """The same predicate. It leaves the notes of its latest call here."""
        annotated = _annotated(predicate, self)

        @wraps(predicate)
        def watched(**arguments: Any) -> bool:
            self.arguments, self._notes = arguments, []
            return annotated(**arguments)

        return watched

    def note(self, text: str, value: _T) -> _T:
        self._notes.append((text, value, self._depth))
        return value

    def loop(self, text: str, items: Iterable[_T]) -> Iterator[_T]:
        first_turn_end = None
        for item in items:
            start = len(self._notes)
            self.note(f"for {text}", item)
            self._depth += 1
            try:
                yield item
            finally:
                self._depth -= 1
                if len(self._notes) == start + 1:  # A filter skipped this item.
                    del self._notes[start]
                elif first_turn_end is None:
                    first_turn_end = len(self._notes)
                else:
                    del self._notes[first_turn_end:start]


def source_of(function: Callable[..., Any]) -> str | None:
    """There is none for a function that was typed at a bare prompt."""
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return None


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    source = source_of(function)
    try:
        statement = ast.parse(source).body[0] if source else None
    except SyntaxError:  # A lambda, cut from the middle of a statement.
        return None
    return statement if isinstance(statement, ast.FunctionDef) else None


def _annotated(predicate: Predicate, notebook: Notebook) -> Predicate:
    definition = definition_of(predicate)
    if definition is None or hasattr(predicate, "__wrapped__"):
        return predicate
    arguments = definition.args
    for argument in (*arguments.args, *arguments.kwonlyargs):
        argument.annotation = None
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    definition.decorator_list, definition.returns = [], None
    _Annotator().generic_visit(definition)

    enclosing = inspect.getclosurevars(predicate).nonlocals
    namespace = {**predicate.__globals__, **enclosing, _NOTEBOOK: notebook}
    module = ast.fix_missing_locations(ast.Module([definition], []))
    exec(compile(module, f"<{definition.name}, worked>", "exec"), namespace)
    annotated: Predicate = namespace[definition.name]
    annotated.__defaults__ = predicate.__defaults__
    annotated.__kwdefaults__ = predicate.__kwdefaults__
    return annotated


class _Annotator(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        text = ast.unparse(node.targets[0]).strip("()")
        node.value = _call("note", text, node.value)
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
    text = ast.unparse(node)
    match node:
        case ast.BoolOp():
            node.values = [_condition(value) for value in node.values]
        case ast.UnaryOp(op=ast.Not()):
            node.operand = _condition(node.operand)
        case ast.Call(func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp() as generator]):
            generator.elt = _condition(generator.elt)
            for loop in generator.generators:
                _note_turns(loop)
        case ast.Compare():
            node.left, *node.comparators = map(_side, (node.left, *node.comparators))
            return _call("note", text, node)
        case ast.Call():
            node.args = [_side(argument) for argument in node.args]
            return _call("note", text, node)
    return node


def _side(node: ast.expr) -> ast.expr:
    """A name's value is shown where it is given, and a literal is its own value."""
    if isinstance(node, ast.Compare):
        return _condition(node)
    is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(node))
    if is_literal or isinstance(node, ast.Name | ast.Lambda | ast.GeneratorExp | ast.Starred):
        return node
    return _call("note", ast.unparse(node), node)


def _note_turns(loop: ast.For | ast.comprehension) -> None:
    loop.iter = _call("loop", ast.unparse(loop.target).strip("()"), loop.iter)


def _call(method: str, text: str, value: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(_NOTEBOOK, ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(text), value], [])
