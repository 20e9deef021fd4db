"""Running the body of a function."""

import ast
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from halfspec.oracles._symbolic.changes import ahead_of_time, objects_in, parts_of
from halfspec.oracles._symbolic.interpreter import taken_over
from halfspec.oracles._symbolic.paths import current, located, note_refusal, refuse
from halfspec.oracles._symbolic.scopes import UNSET, Closure, Scope, Unusable
from halfspec.oracles._symbolic.source import Definition, assigned_names, own_nodes
from halfspec.oracles._symbolic.statements import YIELDED, run_block
from halfspec.oracles._symbolic.terms import TRUE
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Kind,
    Number,
    Record,
    Stream,
    is_number,
    note_reading,
    snapshot,
)

_DEEPEST = 48
"""Calls within calls."""


def run_function(function: Closure, arguments: dict[str, Any], on_conjunct: Any) -> Any:
    definition, path = function.definition, current()
    for line, what in _obstacles(definition):
        with located(function.scope.place(line)):
            note_refusal(what)
    if len(path.proof.calls) > _DEEPEST:
        refuse("recursion this deep")
    if keywords := definition.args.kwarg:
        arguments = arguments | {keywords.arg: Container(dict, (*arguments[keywords.arg].items(),))}
    if _is_generator(definition):
        return _generator(function, arguments)

    key, held = _identity_of_call(function, arguments)
    if key in path.results and on_conjunct is None:
        for target in objects_in(tuple(arguments.values())):
            note_reading(target)
        return path.results[key][0]
    inductions = path.inductions
    scope, result = _run(function, arguments, on_conjunct)
    is_unknown = path.inductions > inductions and on_conjunct is None and _is_numeric(result)
    if key and is_unknown and _identity_of_call(function, arguments)[0] == key:
        path.results[key] = result, held
    if path.mode.is_watched and function.code is not None and not path.indices:
        values = {name: v for name, v in scope.names.items() if not isinstance(v, Unusable)}
        seen = {name: snapshot(value) for name, value in (values | {"return": result}).items()}
        path.observed.append((TRUE, function.code, seen))
    return result


def _run(function: Closure, arguments: dict[str, Any], on_conjunct: Any) -> tuple[Scope, Any]:
    body, proof = _body(function.definition), current().proof
    names = dict.fromkeys(sorted(assigned_names(*body)), UNSET) | arguments
    scope = function.scope.child(names, closure=function, on_conjunct=on_conjunct)
    callers, proof.calls = proof.calls, (*proof.calls, proof.place)
    try:
        end = run_block(body, scope)
    finally:
        proof.calls = callers
    return scope, end and end.value


def _generator(function: Closure, arguments: dict[str, Any]) -> Stream:
    streams = {
        name: (taken_over(value), value.is_view)
        for name, value in arguments.items()
        if isinstance(value, Stream)
    }

    def produce() -> Items:
        with ahead_of_time():
            yielded = Container(list, ())
            own = {name: Stream(*stream) for name, stream in streams.items()}
            scope, _ = _run(function, arguments | own | {YIELDED: yielded}, None)
        scope.close()
        return yielded.pieces

    return Stream(produce)


@lru_cache(maxsize=1024)
def _body(definition: Definition) -> tuple[ast.stmt, ...]:
    if isinstance(definition, ast.Lambda):
        return (ast.copy_location(ast.Return(definition.body), definition.body),)
    return tuple(definition.body)


@lru_cache(maxsize=1024)
def _is_generator(definition: Definition) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(_body(definition)))


@lru_cache(maxsize=1024)
def _obstacles(definition: Definition) -> list[tuple[int, str]]:
    """What changes the meaning of a function's names, even where it is not run."""
    found = [
        (node.lineno, f"`{ast.unparse(node).splitlines()[0]}`")
        for node in own_nodes(_body(definition))
        if isinstance(node, ast.Global | ast.Nonlocal | ast.Match | ast.AsyncFunctionDef)
    ]
    for node in ast.walk(definition):
        for name in (getattr(node, part, None) for part in ("id", "attr", "arg")):
            if name and name.startswith("__") and not name.endswith("__"):
                found.append((getattr(node, "lineno", 0), f"the private name {name}"))
    return found


def _is_numeric(value: Any) -> bool:
    return all(map(_is_numeric, value)) if type(value) is tuple else is_number(value)


def _identity_of_call(function: Closure, arguments: dict[str, Any]) -> tuple[Hashable, Any]:
    """A key that two calls share only if they give the same result, and what keeps it valid."""
    path = current()
    may_have_inductions = path.proof.notebook.loops or path.proof.notebook.invariants
    if function.code is None or path.turn is not None or not may_have_inductions:
        return None, None
    objects = list(objects_in(tuple(arguments.values())))
    if not all(isinstance(target, Container | Record) for target in objects):
        return None, None
    held = [*arguments.values(), *(part for target in objects for part in parts_of(target))]
    counts = [len(parts_of(target)) for target in objects]
    return (function.scope.function, *map(_identity, held), *counts), held


def _identity(value: Any) -> Hashable:
    """One term may stand for an int and for the Fraction that equals it."""
    if isinstance(value, Number) and value.kind not in (Kind.RATIONAL, Kind.REAL):
        return value.term.get_id(), value.kind
    return id(value)
