"""The one list of operations, behind `gate`, `vectors`, `serve`, adapter files and pytest."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from halfspec._gate.operation import GateCase, Handler, Operation
from halfspec._gate.ops import decompose, erm, example, learning, real_erm, realize, val
from halfspec._gate.options import as_patterns

_ALL: list[Operation] = [
    val.ValOperation(),
    val.WeightedValOperation(),
    example.ExampleOperation(),
    erm.ErmOperation(),
    real_erm.RealErmOperation(),
    realize.RealizeOperation(),
    decompose.DecomposeOperation(),
    learning.FitOperation(),
    learning.OnlineOperation(),
]
OPERATIONS = {operation.name: operation for operation in _ALL}


def handlers() -> dict[str, Handler]:
    """Our own answer to each request of the protocol."""
    return {op: handler for each in _ALL for op, handler in each.handlers().items()}


def select(patterns: Iterable[str] = ()) -> list[GateCase]:
    """The cases whose id, or its start up to a dot, matches a glob. With no globs, all of them."""
    globs = as_patterns(patterns)
    cases = [case for operation in _ALL for case in operation.cases()]

    def matches(case: GateCase, glob: str) -> bool:
        return fnmatchcase(case.id, glob) or fnmatchcase(case.id, f"{glob}.*")

    for glob in globs:
        if not any(matches(case, glob) for case in cases):
            starts = ", ".join(OPERATIONS)
            raise ValueError(f"no case matches {glob!r}: ids start with one of {starts}")
    return [case for case in cases if not globs or any(matches(case, glob) for glob in globs)]
