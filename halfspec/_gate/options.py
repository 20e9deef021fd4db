"""The gate's options."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from halfspec._core.options import Options, option, whole
from halfspec._core.running import (
    Effortful,
    Interruptible,
    Parallel,
    Seeded,
    Watched,
    timeout_option,
)

IMPLEMENTATION, _CASES = "The implementation", "The cases"
DIALECTS = ("classic", "2022")


def as_patterns(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _limit(what: str) -> Any:
    help = f"Skip the cases with more {what}, for a MaxSAT solver."
    return option(None, help, check=whole(0), metavar="N", parse=int)


@dataclass(frozen=True, kw_only=True)
class SolverLimits(Options):
    heading = IMPLEMENTATION
    max_variables: int | None = _limit("variables")
    max_clauses: int | None = _limit("clauses")
    max_weight: int | None = _limit("weight in all their soft clauses")


@dataclass(frozen=True, kw_only=True)
class CaseOptions(Effortful, Parallel, Seeded):
    """Those that `gate_tests` has too."""

    heading = _CASES
    only: tuple[str, ...] = option(
        (),
        "An operation, or a glob over ids. There may be several.",
        check=as_patterns,
        metavar="PATTERN",
        parse=tuple,
        is_repeated=True,
    )
    timeout: float = timeout_option(30, "For each request.")
    baseline: str | os.PathLike[str] | None = option(
        None, "Your file of known failures.", metavar="FILE"
    )


@dataclass(frozen=True, kw_only=True)
class GateOptions(Interruptible, Watched, CaseOptions):
    heading = _CASES
    update_baseline: bool = option(
        False, "Record the failures of fixed cases in the baseline. They then count as known."
    )
