"""The result of `verify`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from halfspec import impl, spec
from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import Report
from halfspec._verify import text
from halfspec._verify.results import ClaimResult

_JUNIT_KINDS = {"refuted": "failure", "error": "error", "open": "skipped", "cited": "skipped"}


@dataclass(frozen=True)
class Verification(Report):
    """A result for each claim. It is true only if none is refuted or has an error."""

    job: ClassVar[str] = "verify"
    claims: tuple[ClaimResult, ...]
    profile: str
    seed: int

    @property
    def verdict(self) -> str:
        return "passed" if all(result.passed for result in self.claims) else "failed"

    @property
    def false_alarm(self) -> Fraction:
        """A bound on the chance that the statistical checks refute a true claim."""
        return sum((result.false_alarm for result in self.claims), Fraction(0))

    def to_json(self) -> dict[str, Any]:
        """What `verify --json` prints. It has no timings, so a seed fixes every byte."""
        document: dict[str, Any] = to_json(self)
        for entry, result in zip(document["claims"], self.claims, strict=True):
            del entry["seconds"]
            entry["proof"] = result.proof
        return {**document, "passed": self.passed, "false_alarm": to_json(self.false_alarm)}

    def junit_cases(self) -> list[JunitCase]:
        return [
            JunitCase(
                result.id,
                _JUNIT_KINDS.get(result.status),
                result.reason or result.status,
                result.details(),
                result.seconds,
            )
            for result in self.claims
        ]

    def page_fields(self) -> dict[str, Any]:
        return {"staircase": _staircase}

    def __str__(self) -> str:
        return (
            f"{text.verdicts(self.claims, self.false_alarm)}\n\n"
            f"{self.verdict.capitalize()}. {text.tally(self.claims)}\n"
            f"Profile {self.profile}, seed {self.seed}. "
            "`halfspec explain CLAIM` shows what a claim says, and on what evidence."
        )


def _staircase(steps: tuple[int, ...] = (1, 2, 3)) -> dict[str, Any]:
    """The matrices in the picture of Proposition A.8's erratum."""
    rows, columns = impl.embed_staircase(steps)
    whole = spec.tensor(spec.triangular(len(steps) + 1), spec.ones(len(steps)))
    part = spec.submatrix(whole, rows, columns)
    return {"whole": whole, "part": part, "rows": rows, "columns": columns}
