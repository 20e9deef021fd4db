"""Values as one would write them on a blackboard."""

import reprlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

_LONGEST_FRACTION = 10**9


def show(value: object) -> str:
    return _Blackboard().repr(value)


class _Blackboard(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = 10
        self.maxstring = self.maxother = 100

    def repr_instance(self, x: Any, level: int) -> str:
        if isinstance(x, Fraction):
            is_short = max(abs(x.numerator), x.denominator) < _LONGEST_FRACTION
            return str(x) if is_short else f"about {float(x):.6g}"
        if hasattr(x, "_mpi_"):
            return f"about {float(x.mid):.6g}"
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
