"""The results of `claims` and `verify`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from halfspec import impl, spec
from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._verify import text
from halfspec._verify.results import ClaimInfo, ClaimResult

_JUNIT_KINDS = JUNIT_KINDS | {"open": "skipped", "cited": "skipped"}


@dataclass(frozen=True)
class ClaimList(Report, Sequence[ClaimInfo]):
    """What `halfspec claims` prints. It is a sequence of the claims."""

    job: ClassVar[str] = "claims"
    claims: tuple[ClaimInfo, ...]

    @property
    def verdict(self) -> str:
        return "done"

    def to_json(self) -> dict[str, Any]:
        return {"claims": to_json(self.claims)}

    def __getitem__(self, index: Any) -> Any:
        return self.claims[index]

    def __len__(self) -> int:
        return len(self.claims)

    def __str__(self) -> str:
        return text.sections(
            (f"{c.id} - {c.status}", f"{text.wrapped(c.statement)}\n{c.source}".strip() or "-")
            for c in self.claims
        )


@dataclass(frozen=True)
class Verification(Report):
    """A result for each claim. It is true only if each of them is."""

    job: ClassVar[str] = "verify"
    claims: tuple[ClaimResult, ...]
    profile: str
    seed: int

    @property
    def verdict(self) -> str:
        failures = {result.status for result in self.claims if not result.passed}
        if failures == {"inconclusive"}:
            return "inconclusive"
        return "failed" if failures else "passed"

    @property
    def false_alarm(self) -> Fraction:
        """A bound on the chance that the statistical checks refute a true claim."""
        return sum((result.false_alarm for result in self.claims), Fraction(0))

    def to_json(self) -> dict[str, Any]:
        """What `verify --json` prints. It has no timings, so a seed fixes every byte."""
        document: dict[str, Any] = to_json(self)
        for entry, result in zip(document["claims"], self.claims, strict=True):
            del entry["seconds"]
            for name in ("proof", "for_all", "bounded", "axioms"):
                entry[name] = to_json(getattr(result, name))
        whole = ("verdict", "passed", "false_alarm")
        return document | {name: to_json(getattr(self, name)) for name in whole}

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
            f"{text.verdicts(self.claims, float(self.false_alarm))}\n\n"
            f"{self.verdict.capitalize()}. {text.tally(self.claims)} "
            f"Profile {self.profile}, seed {self.seed}."
        )


def _staircase(steps: tuple[int, ...] = (1, 2, 3)) -> dict[str, Any]:
    """The matrices in the picture of Proposition A.8's erratum."""
    rows, columns = impl.embed_staircase(steps)
    whole = spec.tensor(spec.triangular(len(steps) + 1), spec.ones(len(steps)))
    part = spec.submatrix(whole, rows, columns)
    return {"whole": whole, "part": part, "rows": rows, "columns": columns}
