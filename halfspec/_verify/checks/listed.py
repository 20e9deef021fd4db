"""Checks on every case of a list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from halfspec._verify.checks.base import Case, Check, Evidence, Outcome, Parts


@dataclass(frozen=True)
class Exhaustive(Check):
    """Every listed case. They come smallest first, so the first to fail needs no shrinking."""

    evidence: ClassVar[Evidence] = "exhaustive"
    cases: Callable[[], Iterable[Case]]

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        return self._try_each(parts, self.cases())


@dataclass(frozen=True)
class Certified(Exhaustive):
    """Listed cases, each settled by a certificate that is checked in exact arithmetic."""

    evidence: ClassVar[Evidence] = "certified"
