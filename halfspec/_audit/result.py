"""What `audit` and `replay` return."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec._audit import text
from halfspec._audit.findings import Finding
from halfspec._audit.report import VERDICTS, GuaranteeReport, Verdict
from halfspec._audit.scenarios import Refuting
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._learners.conventions import PLAIN, Conventions
from halfspec._read.source import PathLike


@dataclass(frozen=True, repr=False)
class Audit(Report):
    """The verdict on one learner, with its evidence. It is true only if the learner passed."""

    job = "audit"

    learner: str
    alpha: Fraction
    seed: int
    sizes: tuple[GuaranteeReport, ...]
    """One for each n and ε."""
    conventions: Conventions = PLAIN

    @property
    def verdict(self) -> Verdict:
        return self._worst.verdict

    @property
    def counterexample(self) -> Refuting | None:
        return self._worst.counterexample

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for size in self.sizes for finding in size.findings)

    @property
    def distributions(self) -> int:
        return sum(size.distributions for size in self.sizes)

    def save(self, path: PathLike) -> bool:
        """Write the counterexample, or else a finding's input. Return whether there was one."""
        scenario = self._worst.scenario
        if scenario is not None:
            scenario.save(path)
        return scenario is not None

    def to_json(self) -> dict[str, Any]:
        """The top level has the claim and evidence of the worst size, and totals over all."""
        worst = self._worst.to_json()
        shared = [*self._worst.guarantee.to_json(), "data", "table_would_pass", "counterexample"]
        return {
            "verdict": self.verdict,
            "learner": self.learner,
            "alpha": float(self.alpha),
            "seed": self.seed,
            **self.conventions.to_json(),
            "distributions": self.distributions,
            "findings": [finding.to_json() for finding in self.findings],
            **{name: worst[name] for name in shared},
            "sizes": [size.to_json() for size in self.sizes],
        }

    def junit_cases(self) -> list[JunitCase]:
        return [
            JunitCase(
                f"{self.learner} at n = {size.guarantee.n}, epsilon = {size.guarantee.epsilon}",
                JUNIT_KINDS.get(size.verdict),
                size.verdict,
                self._describe(size),
            )
            for size in self.sizes
        ]

    def page_fields(self) -> dict[str, Any]:
        from halfspec._audit.page import section

        return {"sizes": [section(self.learner, size, self._describe(size)) for size in self.sizes]}

    def __str__(self) -> str:
        parts = list(map(self._describe, self.sizes))
        return "\n\n".join([*parts, text.summary(self.sizes)] if len(parts) > 1 else parts)

    def _describe(self, size: GuaranteeReport) -> str:
        return text.describe(" ".join([self.learner, *self.conventions.flags()]), size, self.alpha)

    def __repr__(self) -> str:
        return f"<Audit of {self.learner}: {self.verdict}>"

    @property
    def _worst(self) -> GuaranteeReport:
        return min(self.sizes, key=lambda size: VERDICTS.index(size.verdict))
