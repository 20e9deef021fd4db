"""Python text that makes a learner without halfspec, for a bug report."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

from halfspec._learners import guest

SEED = object()
"""Among the parameters, it stands for the argument of `new`."""
UNKNOWN_LEARNER = """import numpy as np


def new(seed):
    raise NotImplementedError("return a new learner here")
"""


class _Unwritable(Exception):
    """No text would make this value in another program."""


def script(source: Any, style: str, is_river: bool, params: Mapping[str, object]) -> str:
    """Imports, and a function `new(seed)` that returns an unfitted model."""
    writer, definitions = _Writer(), []
    try:
        learner = writer.named(source) if isinstance(source, str) else writer.value(source)
        arguments = writer.arguments(params)
    except _Unwritable:
        return UNKNOWN_LEARNER
    if learner.startswith("runpy."):  # The file is to run only once.
        definitions, learner = [f"learner = {learner}\n"], "learner"
    if style == "function":
        writer.imports |= {"import contextlib", "from typing import Any"}
        definitions.append(inspect.getsource(guest.FromFunction))
        made = f"FromFunction({learner}, dict({arguments}))"
    elif style == "factory":
        made = f"{learner}({arguments})"
    elif is_river:
        made = f"{learner}.clone(dict({arguments}))"
    else:
        writer.imports.add("import copy")
        made = f"copy.deepcopy({learner})" + (f".set_params({arguments})" if params else "")
    if is_river:
        writer.imports.add("from typing import Any")
        definitions.append(inspect.getsource(guest.FromRiver))
        made = f"FromRiver({made})"
    imports = "".join(f"{line}\n" for line in sorted(writer.imports))
    return "\n\n".join([imports, *definitions, f"def new(seed):\n    return {made}\n"])


class _Writer:
    def __init__(self) -> None:
        self.imports = {"import numpy as np"}

    def named(self, source: str) -> str:
        home, _, name = source.rpartition(":")
        if guest.is_file(home):
            self.imports.add("import runpy")
            first, dot, rest = name.partition(".")
            return f"runpy.run_path({home!r})[{first!r}]{dot}{rest}"
        if home.partition(".")[0] in ("halfspec", "__main__") or "<" in name:
            raise _Unwritable
        self.imports.add(f"import {home}")
        return f"{home}.{name}"

    def arguments(self, params: Mapping[str, object]) -> str:
        return ", ".join(f"{name}={self.value(value)}" for name, value in params.items())

    def value(self, value: Any) -> str:
        if value is SEED:
            return "seed"
        if type(value) is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        if type(value) in (list, tuple):
            items = "".join(f"{self.value(item)}, " for item in value).rstrip()
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if type(value) is dict:
            return f"dict({self.value(list(value.items()))})"
        if inspect.isclass(value) or inspect.isfunction(value):
            return self.named(f"{value.__module__}:{value.__qualname__}")
        if hasattr(value, "get_params"):
            return f"{self.value(type(value))}({self.arguments(value.get_params(deep=False))})"
        raise _Unwritable
