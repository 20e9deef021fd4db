"""What `gate` returns."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from halfspec._core.junit import JunitCase
from halfspec._core.report import Report
from halfspec._gate import text
from halfspec._gate.case_result import CaseResult
from halfspec._gate.registry import OPERATIONS, handlers
from halfspec._learners.messages import Json

_JUNIT_KINDS = {"passed": None, "failed": "failure"}


@dataclass(frozen=True, repr=False)
class Gate(Report):
    """What the gate found. It is true if the implementation passed."""

    job = "gate"

    implementation: str
    ops: tuple[str, ...]
    """Those that it offers."""
    seed: int
    outcomes: tuple[CaseResult, ...]
    is_complete: bool
    baseline_updated: bool
    remarks: Mapping[str, int] = field(default_factory=dict)
    """Where a MaxSAT solver strayed from the Evaluation's rules, and how often."""

    @property
    def verdict(self) -> Literal["passed", "failed", "inconclusive"]:
        if self._with("failed"):
            return "failed"
        return "inconclusive" if self._doubt else "passed"

    @property
    def failures(self) -> list[Json]:
        """As in the JSON: by operation, and then the shortest request first."""
        order = ["hello", *OPERATIONS]
        failed = sorted(self._with("failed"), key=lambda o: (order.index(o.case.op), o.size))
        return [outcome.to_json() for outcome in failed]

    def to_json(self) -> Json:
        def reasons(outcomes: list[CaseResult]) -> list[Json]:
            return [{"id": outcome.case.id, "reason": outcome.message} for outcome in outcomes]

        ran = dict.fromkeys(o.case.op for o in self.outcomes if o.case.op in self.ops)
        known = [
            {"id": o.case.id, "kind": o.kind, "message": o.message} for o in self._with("known")
        ]
        return {
            "verdict": self.verdict,
            "reason": self._doubt if self.verdict == "inconclusive" else None,
            "implementation": self.implementation,
            "seed": self.seed,
            "passed": sum(outcome.passed for outcome in self.outcomes),
            "operations": [self._tally(op) for op in ran if op in OPERATIONS],
            "skipped_ops": [op for op in handlers() if op not in self.ops],
            "unknown_ops": [op for op in self.ops if op not in (*handlers(), "hello")],
            "failures": self.failures,
            "known_failures": known,
            "unsupported": reasons([o for o in self._with("unsupported") if o.case.op in ran]),
            "skipped": reasons(self._with("skipped")),
            "remarks": [{"remark": text, "runs": runs} for text, runs in self.remarks.items()],
            "complete": self.is_complete,
            "baseline_updated": self.baseline_updated,
        }

    def junit_cases(self) -> list[JunitCase]:
        cases = list(map(_junit_case, self.outcomes))
        if self.verdict == "inconclusive":
            cases.append(JunitCase("verdict", "error", "inconclusive", self._doubt))
        return cases

    def __str__(self) -> str:
        return text.report(self.to_json())

    def __repr__(self) -> str:
        return f"<Gate of {self.implementation}: {self.verdict}>"

    @property
    def _doubt(self) -> str:
        if not self.is_complete:
            return "the run was interrupted"
        return "" if any(o.is_judged for o in self.outcomes) else "nothing was checked"

    def _with(self, status: str) -> list[CaseResult]:
        return [outcome for outcome in self.outcomes if outcome.status == status]

    def _tally(self, op: str) -> Json:
        own = [outcome for outcome in self.outcomes if outcome.case.op == op]
        counts = Counter[str](outcome.status for outcome in own)
        return {
            "op": op,
            "fixed": sum(outcome.passed for outcome in own if not outcome.case.is_fresh),
            "fresh": sum(outcome.passed for outcome in own if outcome.case.is_fresh),
            **{status: counts[status] for status in ("failed", "known", "unsupported", "skipped")},
        }


def _junit_case(result: CaseResult) -> JunitCase:
    message = result.message.partition("\n")[0]
    return JunitCase(
        name=result.case.id,
        kind=_JUNIT_KINDS.get(result.status, "skipped"),
        message=f"a known failure: {message}" if result.status == "known" else message,
        details=text.failure(result.to_json()) if result.kind else result.case.hunts,
        seconds=result.seconds,
    )
