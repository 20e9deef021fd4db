"""Checks that speak for every size."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from halfspec._verify.checks.base import Check, Evidence, Outcome, Parts
from halfspec.oracles._proofs import Theorem, countermodel


@dataclass(frozen=True)
class Proved(Check):
    """Theorems for Z3, which `predicate` builds from the parts."""

    evidence: ClassVar[Evidence] = "lemma"
    predicate: Callable[..., Iterable[Theorem]]

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        count = 0
        for count, theorem in enumerate(self._call(parts, {}), 1):
            if (model := countermodel(theorem)) is not None:
                return Outcome(count, {"theorem": theorem.name, "model": model})
        return Outcome(count)
