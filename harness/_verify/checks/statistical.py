"""Checks on random samples."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar

import numpy as np

from halfspec._verify.checks.base import Case, Check, Evidence, Outcome, Parts, parameters_of
from halfspec.oracles._pac_test import is_pac, is_rare


@dataclass(frozen=True)
class Statistical(Check):
    """Listed cases, each tested on random samples.

    The predicate may take `rng` and `false_alarm`, or the tests `is_rare` and `is_pac`, which then
    make up to `runs` runs. A part that takes `rng` gets it.
    """

    evidence: ClassVar[Evidence] = "statistical"
    cases: Callable[[], Iterable[Case]]
    false_alarm: Fraction = field(default=Fraction(1, 10**8))
    """The chance that a true claim is refuted, which the cases share."""
    runs: int = field(default=16, kw_only=True)

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        cases = list(self.cases())
        share = self.false_alarm / (len(cases) or 1)
        rng = np.random.default_rng(seed)
        known = {name: _with_rng(part, rng) for name, part in parts.items()}
        limits: dict[str, Any] = {"runs": self.runs, "false_alarm": share}
        tests = {
            "is_rare": partial(is_rare, **limits),
            "is_pac": partial(is_pac, **limits, rng=rng),
        }
        return self._try_each({**known, **tests, "rng": rng, "false_alarm": share}, cases)


def _with_rng(part: Any, rng: np.random.Generator) -> Any:
    return (
        partial(part, rng=rng)
        if inspect.isfunction(part) and "rng" in parameters_of(part)
        else part
    )
