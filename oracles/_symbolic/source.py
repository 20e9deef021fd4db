"""The syntax of a function, from its file. It must compile to the very code that would run."""

import ast
import linecache
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def definition_of(function: FunctionType) -> Definition | None:
    code = function.__code__
    return _definition(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))


@lru_cache(maxsize=1024)
def _definition(code: CodeType, text: str) -> Definition | None:
    module, compiled = _parsed(text)
    if code not in compiled:
        return None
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

    found = [node for node in ast.walk(module) if isinstance(node, Definition) and fits(node)]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=128)
def _parsed(text: str) -> tuple[ast.Module, set[CodeType]]:
    try:
        module = ast.parse(text)
        # A notebook compiles a cell one statement at a time, which can give other code.
        units = [module, *(ast.Module([statement], []) for statement in module.body)]
        tops = [compile(unit, "", "exec", dont_inherit=True) for unit in units]
    except SyntaxError:
        return ast.Module([], []), set()
    return module, {code for top in tops for code in _nested(top)}


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These and their parts, but not what is inside the functions that they define."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif not isinstance(node, Definition):
            yield from own_nodes(ast.iter_child_nodes(node))


@cache
def assigned_names(*nodes: ast.AST) -> frozenset[str]:
    """The variables that these statements set, leaving out those of comprehensions."""
    return frozenset(
        node.name if isinstance(node, ast.FunctionDef) else node.id
        for node in own_nodes(nodes)
        if isinstance(node, ast.FunctionDef)
        or (isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    )


@cache
def kinds_of_node(*nodes: ast.AST) -> frozenset[type]:
    return frozenset(map(type, own_nodes(nodes)))
