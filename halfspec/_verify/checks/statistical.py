"""Checks on random samples."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any, ClassVar

import numpy as np

from halfspec._verify.checks.base import Case, Check, Evidence, Outcome, Parts, parameters_of
from halfspec.oracles._pac_test import has_law, is_pac, is_rare, law_margin, rate_margin

SUPPLIED = ("rng", "false_alarm", "is_rare", "is_pac", "has_law")
"""The arguments that a predicate gets from the check itself."""


@dataclass(frozen=True)
class Statistical(Check):
    """Listed cases, each tested on random samples.

    The predicate may take `rng` and `false_alarm`, or one of three tests, to call once in a case.
    `is_rare(event, bound)` and `is_pac(learner, d, m, opt, epsilon, delta)` pass after `runs` runs
    without a failure, and go on for longer if there are some. `has_law(outcomes, law)` reads `runs`
    outcomes. A part that takes `rng` gets it.
    """

    evidence: ClassVar[Evidence] = "statistical"
    cases: Callable[[], Iterable[Case]]
    false_alarm: Fraction = field(default=Fraction(1, 10**8))
    """The chance that a true claim is refuted, which the cases share."""
    runs: int = field(default=16, kw_only=True)

    def __post_init__(self) -> None:
        if self.runs < 1 or not 0 < self.false_alarm < 1:
            raise ValueError("a statistical check needs a run, and a false alarm between 0 and 1")

    def sensitivity(self) -> str | None:
        if self.uses("has_law"):
            share = self.false_alarm / (len(list(self.cases())) or 1)
            margin = ceil(1000 * law_margin(self.runs, share)) / 1000
            return f"one outcome's probability that is off by {margin:g}"
        if self.uses("is_rare") or self.uses("is_pac"):
            margin = float(rate_margin(self.runs))
            return f"a failure probability that is {margin:g} above its bound, in any one case"
        return None

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        cases = list(self.cases())
        share = self.false_alarm / (len(cases) or 1)
        rng = np.random.default_rng(seed)
        known = {name: _with_rng(part, rng) for name, part in parts.items()}
        limits: dict[str, Any] = {"runs": self.runs, "false_alarm": share}
        tests = {
            "is_rare": partial(is_rare, **limits),
            "has_law": partial(has_law, **limits),
            "is_pac": partial(is_pac, **limits, rng=rng),
        }
        return self._try_each({**known, **tests, "rng": rng, "false_alarm": share}, cases)


def _with_rng(part: Any, rng: np.random.Generator) -> Any:
    return (
        partial(part, rng=rng)
        if inspect.isfunction(part) and "rng" in parameters_of(part)
        else part
    )
