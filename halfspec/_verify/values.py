"""Values as one would write them on a blackboard."""

import reprlib
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

_LONGEST_FRACTION = 10**9
_LONGEST_INTEGER = 10**40


def show(value: object) -> str:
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


def dullness(value: object) -> float:
    """How little a value would teach in a worked case, as 0, an empty list or [1, 1] do."""
    if isinstance(value, int | Fraction | float):
        return 2 if value == 0 else value in (1, -1)
    if is_dataclass(value):
        items = [getattr(value, field.name) for field in fields(value)]
        return min(map(dullness, items), default=0)
    if not isinstance(value, Mapping | list | tuple | Set):
        return 0
    items = list(value.items() if isinstance(value, Mapping) else value)
    lacking = max(0, 3 - len(items)) + (len({show(item) for item in items}) < 2)
    return lacking + sum(map(dullness, items)) / (2 * len(items) or 1)
