"""The options of `verify`."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

from halfspec._core.options import option
from halfspec._core.running import Parallel, Seeded


@dataclass(frozen=True, kw_only=True)
class VerifyOptions(Seeded, Parallel):
    profile: Literal["quick", "full"] = option(
        "quick", "full tries larger and more cases.", choices=("quick", "full")
    )
    smt: str | PathLike[str] | None = option(
        None, "Write each proof's obligations to DIR/CLAIM/NAME.smt2.", metavar="DIR"
    )
    on_result: Callable[[Any], object] | None = option(
        None, "It gets each claim's result as soon as that is known.", has_flag=False
    )
