"""What is known about a claim before a run, and what a run found."""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from halfspec._core.codec import to_json
from halfspec._formats.junit import JunitCase, junit

Status: TypeAlias = Literal["holds", "erratum", "open", "cited", "refuted", "error"]

_JUNIT_KINDS = {"refuted": "failure", "error": "error", "open": "skipped", "cited": "skipped"}


@dataclass(frozen=True)
class CheckInfo:
    evidence: str
    scope: str
    sensitivity: str | None = field(default=None, kw_only=True)
    """For a statistical check, the smallest fault that it would catch nine times in ten."""


@dataclass(frozen=True)
class ClaimInfo:
    id: str
    source: str
    status: Status
    """What a run is expected to find."""
    statement: str
    note: str
    evidence: tuple[str, ...]
    checks: tuple[CheckInfo, ...]
    mutants: int
    faults: tuple[str, ...]
    """What is wrong with each mutant."""
    untested: str = ""
    """What the claim says that its checks do not reach."""
    printed: str | None = None
    """For an erratum, the false statement."""


@dataclass(frozen=True)
class CheckResult(CheckInfo):
    cases: int
    passed: bool


@dataclass(frozen=True)
class ClaimResult:
    id: str
    source: str
    status: Status
    statement: str
    note: str = ""
    evidence: tuple[str, ...] = ()
    """The kinds of check that passed."""
    cases: int = 0
    mutants: int = 0
    mutants_caught: int = 0
    counterexample: dict[str, Any] | None = None
    """The arguments, as JSON, that broke the claim, or the printed form of an erratum."""
    reason: str | None = None
    """Why the claim failed the run."""
    repeat: str | None = None
    """The command that fails again in the same way."""
    false_alarm: Fraction = Fraction(0)
    checks: tuple[CheckResult, ...] = ()
    seconds: float = field(default=0, compare=False)
    untested: str = ""
    """What the claim says that its checks do not reach."""

    @property
    def proved(self) -> bool:
        """Whether this run proved the whole claim, for every size."""
        return self.passed and "proved" in self.evidence

    @property
    def passed(self) -> bool:
        return self.status not in ("refuted", "error")

    def __bool__(self) -> bool:
        return self.passed

    def details(self) -> str:
        """The statement, and whatever counts against it."""
        is_erratum = self.status == "erratum"
        lines = [f"Corrected: {self.statement}", self.note] if is_erratum else [self.statement]
        if self.reason:
            lines.append(f"Cause: {self.reason}")
        if self.counterexample is not None:
            lines.append("Counterexample to the printed statement:" if is_erratum else "Case:")
            lines += [f"  {k} = {json.dumps(v)}" for k, v in self.counterexample.items()]
        if self.repeat:
            lines.append(f"Repeat with: {self.repeat}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Verification:
    claims: tuple[ClaimResult, ...]
    profile: str
    seed: int

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.claims)

    @property
    def false_alarm(self) -> Fraction:
        """A bound on the chance that the statistical checks refute a true claim."""
        return sum((result.false_alarm for result in self.claims), Fraction(0))

    def to_json(self) -> dict[str, Any]:
        """What `verify --json` prints. It has no timings, so a seed fixes every byte."""
        document: dict[str, Any] = to_json(self)
        for entry in document["claims"]:
            del entry["seconds"]
        return {**document, "passed": self.passed, "false_alarm": to_json(self.false_alarm)}

    def to_junit(self) -> str:
        """What `verify --junit` writes: one test case for each claim."""
        cases = [
            JunitCase(
                result.id,
                _JUNIT_KINDS.get(result.status),
                result.reason or result.status,
                result.details(),
                result.seconds,
            )
            for result in self.claims
        ]
        return junit("halfspec.verify", cases)
