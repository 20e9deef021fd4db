"""The syntax of a function, from its text. That text must compile to the very code that would run.

So it does not matter where the text was found: a file, a notebook's cell, or a string inside one.
"""

import __future__

import ast
import linecache
from collections.abc import Iterable, Iterator
from functools import lru_cache
from inspect import CO_NESTED
from types import CodeType, FunctionType
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
_FUTURE_FLAGS = sum({getattr(__future__, f).compiler_flag for f in __future__.all_feature_names})


def definition_of(function: FunctionType) -> Definition | None:
    code = function.__code__
    found = (_definition(code, text) for text in _texts(function) if _may_define(text, code))
    return next(filter(None, found), None)


def _may_define(text: str, code: CodeType) -> bool:
    return code.co_name.strip("<>") in text or not code.co_name.isascii()


def _texts(function: FunctionType) -> Iterator[str]:
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file, function.__globals__))
    if file.startswith("<"):
        # Under a magic such as %%time, the cell is a string inside the text that IPython keeps.
        for entry in reversed(list(linecache.cache.values())):
            if len(entry) == 4 and entry[1] is None:
                yield (cell := "".join(entry[2]))
                yield from _strings_in(cell)


def _strings_in(text: str) -> Iterator[str]:
    for node in ast.walk(_parsed(text)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _definition(code: CodeType, text: str) -> Definition | None:
    is_rewritten = any("@pytest_ar" in inner.co_names for inner in _nested(code))
    module, compiled = _compiled(text, code.co_flags & _FUTURE_FLAGS & ~CO_NESTED, is_rewritten)
    twins = compiled.get(_essence(code), [])
    nearest_first = sorted(twins, key=lambda twin: abs(twin.co_firstlineno - code.co_firstlineno))
    return next(filter(None, (_node_of(twin, module) for twin in nearest_first)), None)


@lru_cache(maxsize=128)
def _compiled(
    text: str, flags: int, is_rewritten: bool
) -> tuple[ast.Module, dict[Any, list[CodeType]]]:
    module = compiled = _parsed(text)
    if is_rewritten:
        from _pytest.assertion.rewrite import rewrite_asserts

        rewrite_asserts(compiled := _parsed(text), text.encode())
    by_essence: dict[Any, list[CodeType]] = {}
    # A notebook compiles a cell one statement at a time, which can give other code.
    for unit in (compiled, *(ast.Module([statement], []) for statement in compiled.body)):
        try:
            top = compile(unit, "", "exec", flags, dont_inherit=True)
        except SyntaxError:
            continue
        for code in _nested(top):
            by_essence.setdefault(_essence(code), []).append(code)
    return module, by_essence


def _essence(part: Any) -> Any:
    """All that decides what some code does. Where it stands in its file does not."""
    if isinstance(part, tuple | frozenset):
        return type(part), type(part)(map(_essence, part))
    if not isinstance(part, CodeType):
        return type(part), part if isinstance(part, int | str) else repr(part)
    return (
        (part.co_name, part.co_code, part.co_exceptiontable, _essence(part.co_consts)),
        (part.co_names, part.co_varnames, part.co_freevars, part.co_cellvars),
        (part.co_argcount, part.co_posonlyargcount, part.co_kwonlyargcount),
        part.co_flags & ~_FUTURE_FLAGS,
    )


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _node_of(code: CodeType, module: ast.Module) -> Definition | None:
    """The definition from which this module's own code object came."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]

    def fits(node: Definition) -> bool:
        if isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            return (node.name, first_line) == (code.co_name, code.co_firstlineno)
        body = node.body
        start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        is_inside = all(start <= a and b <= end for a, b in spans)
        return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno) and is_inside

    # The walk meets a lambda after those around it.
    found = [node for node in ast.walk(module) if isinstance(node, Definition) and fits(node)]
    return found[-1] if len(found) == 1 or (found and spans) else None


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These and their parts, but not the bodies of the functions that they define."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif isinstance(node, Definition):
            yield from own_nodes([node.args, *filter(None, [getattr(node, "returns", None)])])
        else:
            yield from own_nodes(ast.iter_child_nodes(node))


@lru_cache(maxsize=4096)
def assigned_names(*nodes: ast.AST) -> frozenset[str]:
    """The variables that these statements set, leaving out those of comprehensions."""
    return frozenset(name for node in own_nodes(nodes) if (name := _name_set_by(node)))


def _name_set_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return getattr(node, "name", None)
