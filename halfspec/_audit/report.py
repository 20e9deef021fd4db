"""The results of an audit."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from halfspec._audit.data import DataReport
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.lookup import LookupNote, lookup_note
from halfspec._audit.scenarios import Refuting, Saved
from halfspec._audit.sequential import SequentialTest
from halfspec._audit.terms import REPLAYED
from halfspec._core.codec import to_json

Verdict: TypeAlias = Literal["refuted", "error", "inconclusive", "passed"]
VERDICTS: tuple[Verdict, ...] = ("refuted", "error", "inconclusive", "passed")
"""The worst first."""
POWER = 0.9


@dataclass(frozen=True)
class Confirmation:
    family: str
    runs: int
    failures: int
    refuted: bool
    test: SequentialTest

    def to_json(self) -> dict[str, Any]:
        counts = {"runs": self.runs, "failures": self.failures, "refuted": self.refuted}
        return {"family": self.family, **counts, "alpha": to_json(self.test.alpha)}


@dataclass(frozen=True)
class Control:
    """Fresh runs on a counterexample's points with no label flipped."""

    runs: int
    failures: int
    """A run that broke down counts here too."""


@dataclass(frozen=True)
class GuaranteeReport:
    """The audit at one n and one ε."""

    guarantee: Guarantee
    counterexample: Refuting | None = None
    findings: tuple[Finding, ...] = ()
    is_complete: bool = False
    families: dict[str, int] = field(default_factory=dict)
    """How many distributions came from each."""
    steered: int = 0
    skipped: int = 0
    runs: int = 0
    broken_runs: int = 0
    largest_excess: Fraction | None = None
    confirmations: tuple[Confirmation, ...] = ()
    data: DataReport | None = None
    tested: int | None = None
    """Under the uniform distribution: the random points that judge a run, if not all points do."""
    allowed_error: Fraction | None = None
    """The share of those that may be wrong."""
    most_mistakes: int | None = None
    without_noise: Control | None = None
    hypotheses: dict[str, int] | None = None
    """With `--proper`: how many were "checked", and how many stayed "undecided"."""

    @property
    def verdict(self) -> Verdict:
        if self.counterexample:
            return "refuted"
        if self.findings:
            return "error"
        return "passed" if self.is_complete else "inconclusive"

    @property
    def distributions(self) -> int:
        return sum(self.families.values())

    @cached_property
    def detectable(self) -> float | None:
        """After a pass: the failure rate that each confirmation had the power to refute."""
        if self.verdict != "passed" or not self.confirmations:
            return None
        return self.confirmations[-1].test.detectable(POWER)

    @cached_property
    def lookup(self) -> LookupNote | None:
        """After a pass: whether a lookup table would have passed too."""
        is_telling = self.verdict == "passed" and REPLAYED not in self.families
        return lookup_note(self.guarantee) if is_telling else None

    def to_json(self) -> dict[str, Any]:
        optional = ("tested", "allowed_error", "most_mistakes", "without_noise", "hypotheses")
        return {
            **self.guarantee.to_json(),
            "verdict": self.verdict,
            "stated_samples": to_json(self.guarantee.stated),
            "complete": self.is_complete,
            "distributions": self.distributions,
            "families": self.families,
            "steered": self.steered,
            "skipped": self.skipped,
            "runs": self.runs,
            "broken_runs": self.broken_runs,
            "largest_excess": to_json(self.largest_excess),
            "detectable_rate": self.detectable and str(Fraction(str(self.detectable))),
            "confirmations": [done.to_json() for done in self.confirmations],
            **{name: to_json(getattr(self, name)) for name in optional},
            "table_would_pass": to_json(self.lookup),
            "data": self.data and self.data.to_json(),
            "findings": [finding.to_json() for finding in self.findings],
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }

    @property
    def scenario(self) -> Saved | None:
        """What is worth replaying: the counterexample, or else the input of a finding."""
        inputs = (finding.scenario for finding in self.findings if finding.scenario)
        return self.counterexample or next(inputs, None)
