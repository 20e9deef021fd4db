"""What is known about a claim before a run, and what a run found."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias, get_args

from halfspec._verify.checks import Evidence
from halfspec.oracles._pac_test import MeasuredRate
from halfspec.spec.claim import Claim

ClaimStatus: TypeAlias = Literal[
    "holds", "erratum", "open", "cited", "refuted", "error", "inconclusive"
]

PROOFS = ("proved", "lemma")
"""The kinds of evidence that are proofs: of the whole claim, and of a step."""


@dataclass(frozen=True)
class CheckInfo:
    evidence: str
    scope: str
    sensitivity: str | None = field(default=None, kw_only=True)
    """For a statistical check, the smallest fault that it would catch nine times in ten."""


def kinds_of(checks: Sequence[CheckInfo]) -> tuple[str, ...]:
    """Their kinds of evidence, strongest first."""
    return tuple(kind for kind in get_args(Evidence) if any(c.evidence == kind for c in checks))


@dataclass(frozen=True)
class ClaimInfo:
    """A claim and its quick checks, as `halfspec claims` lists them."""

    id: str
    source: str
    status: ClaimStatus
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
class CheckOutcome(CheckInfo):
    """What one check found."""

    cases: int
    passed: bool
    rates: tuple[MeasuredRate, ...] = ()
    left_out: dict[str, int] = field(default_factory=dict)
    """For each reason, such as too few runs for a small bound, how many cases are no evidence."""
    for_all: tuple[str, ...] = ()
    """A proof's unknowns with their bounds, and its assumptions."""
    bounded: tuple[str, ...] = ()
    """The sizes that those keep below some number."""
    axioms: tuple[str, ...] = ()

    def __str__(self) -> str:
        cases = "1 case" if self.cases == 1 else f"{self.cases:,} cases"
        kinds = {"proved": "The whole claim", "lemma": "A step"}
        kind = kinds.get(self.evidence, f"{self.evidence.capitalize()}, {cases}")
        sensitivity = f" Sensitivity: {self.sensitivity}." if self.sensitivity else ""
        return f"{kind}: {self.scope}.{sensitivity}"

    @property
    def caveats(self) -> list[str]:
        return [f"No evidence from {n:,} of its cases: {why}." for why, n in self.left_out.items()]

    @property
    def details(self) -> list[str]:
        rates = dict.fromkeys(str(rate) for rate in self.rates if rate.runs)
        return [*self.for_all, *rates, *self.caveats]


@dataclass(frozen=True)
class Side:
    """One side of the comparison that failed."""

    source: str
    value: Any


@dataclass(frozen=True)
class ClaimResult:
    """What a run found about one claim. It is true unless the claim failed the run."""

    id: str
    source: str
    status: ClaimStatus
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
    """The line that fails again in the same way."""
    false_alarm: Fraction = Fraction(0)
    checks: tuple[CheckOutcome, ...] = ()
    seconds: float = field(default=0, compare=False)
    untested: str = ""
    """What the claim says that its checks do not reach."""
    values: tuple[Side, ...] | None = None
    unproved: str | None = None
    """If a proof was tried and not found, a line for each obstacle: where, why and what to do."""

    @staticmethod
    def of(claim: Claim, status: ClaimStatus, reason: str | None) -> "ClaimResult":
        words = claim.statement, claim.note
        return ClaimResult(claim.id, claim.source, status, *words, reason=reason)

    @property
    def proved(self) -> bool:
        """Whether this run proved the whole claim, for all that `for_all` lists."""
        return self.proof == "proved"

    @property
    def proof(self) -> str | None:
        """Its strongest kind of proof. Checks that failed the run show nothing."""
        return next((kind for kind in PROOFS if self.passed and kind in self.evidence), None)

    @property
    def for_all(self) -> tuple[str, ...]:
        """What its strongest proofs range over, and assume."""
        return self._gathered("for_all", self.proof)

    @property
    def bounded(self) -> tuple[str, ...]:
        """The sizes that its strongest proofs keep below some number."""
        return self._gathered("bounded", self.proof)

    @property
    def axioms(self) -> tuple[str, ...]:
        """The names of the facts that its proofs took on trust."""
        return self._gathered("axioms", *PROOFS) if self.passed else ()

    def _gathered(self, name: str, *kinds: str | None) -> tuple[str, ...]:
        checks = (check for check in self.checks if check.evidence in kinds)
        return tuple(dict.fromkeys(item for check in checks for item in getattr(check, name)))

    @property
    def passed(self) -> bool:
        return self.status not in ("refuted", "error", "inconclusive")

    def __bool__(self) -> bool:
        return self.passed

    def details(self) -> str:
        """The statement, and whatever counts against it."""
        is_erratum = self.status == "erratum"
        lines = [f"Corrected: {self.statement}", self.note] if is_erratum else [self.statement]
        if self.reason:
            lines.append(f"Cause: {self.reason}")
        if self.unproved:
            lines += ["No proof:", *(f"  {line}" for line in self.unproved.splitlines())]
        if self.counterexample:
            lines.append("Counterexample to the printed statement:" if is_erratum else "Case:")
            lines += [f"  {name} = {_plain(value)}" for name, value in self.counterexample.items()]
        if sides := [side for side in self.values or () if side.source != str(side.value)]:
            lines += ["Values:", *(f"  {side.source} = {side.value}" for side in sides)]
        if _differ_by_rounding([side.value for side in self.values or ()]):
            lines.append("That may be rounding. Allow a relative tolerance, or use Fraction.")
        if self.repeat:
            lines.append(f"Repeat with: {self.repeat}")
        return "\n".join(filter(None, lines))


def _differ_by_rounding(sides: Sequence[Any]) -> bool:
    if len(sides) != 2 or not all(isinstance(side, int | float) for side in sides):
        return False
    has_float = any(isinstance(side, float) for side in sides)
    return has_float and sides[0] != sides[1] and math.isclose(*sides, abs_tol=1e-12)


def _plain(value: object) -> str:
    """JSON, without the quotes around its fractions."""
    return re.sub(r'"(-?\d+/\d+|-?\d{16,})"', r"\1", json.dumps(value, ensure_ascii=False))
