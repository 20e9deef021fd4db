"""What is known about a claim before a run, and what a run found."""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

Status: TypeAlias = Literal["holds", "erratum", "open", "cited", "refuted", "error"]

FOR_EVERY_SIZE = ("proved", "lemma")
"""The kinds of evidence that are proofs: of the whole claim, and of a step."""


@dataclass(frozen=True)
class CheckInfo:
    evidence: str
    scope: str
    sensitivity: str | None = field(default=None, kw_only=True)
    """For a statistical check, the smallest fault that it would catch nine times in ten."""


@dataclass(frozen=True)
class ClaimInfo:
    """A claim and its quick checks, as `halfspec claims` lists them."""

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
    """What a run found about one claim. It is true unless the claim failed the run."""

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
        return self.proof == "proved"

    @property
    def proof(self) -> str | None:
        """Its strongest evidence for every size. Checks that failed the run show nothing."""
        return next(
            (kind for kind in FOR_EVERY_SIZE if self.passed and kind in self.evidence), None
        )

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
