"""Checks on cases that Hypothesis draws."""

from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

from halfspec._verify.checks.base import Case, Check, Evidence, Outcome, Parts


class _Failure(Exception):
    """Tells Hypothesis to shrink this case."""


@dataclass(frozen=True)
class Randomized(Check):
    """Cases that Hypothesis draws, and shrinks if one fails."""

    evidence: ClassVar[Evidence] = "randomized"
    cases: st.SearchStrategy[Case]
    examples: int

    def run(self, parts: Parts, seed: np.random.SeedSequence) -> Outcome:
        outcome = Outcome(0)

        @hypothesis.seed(int(seed.generate_state(1)[0]))
        @hypothesis.settings(
            # Built on the defaults, so that neither the caller's profile nor CI changes a verdict.
            hypothesis.settings.get_profile("default"),
            max_examples=self.examples,
            database=None,
            deadline=None,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(self.cases)
        def search(case: Case) -> None:
            nonlocal outcome
            is_shrinking = outcome.failing is not None
            latest = self._try(parts, case, outcome.cases + (not is_shrinking))
            if latest.failing is not None or not is_shrinking:
                outcome = latest
            if latest.failing is not None:
                raise _Failure

        with suppress(_Failure):
            search()
        return outcome
