"""What came of one case."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from halfspec._gate.messages import Json, Unsupported, Wrong
from halfspec._gate.operation import GateCase, Operation, Respondent
from halfspec._run.faults import Fault

CaseStatus: TypeAlias = Literal["passed", "failed", "known", "unsupported", "skipped"]
_MOST_REPLY_CHARACTERS = 10**6


@dataclass(frozen=True)
class CaseResult:
    case: GateCase
    """For a family of fresh requests that failed, it holds the smallest."""
    status: CaseStatus
    kind: str = ""
    message: str = ""
    got: Json | None = None
    stderr: str = ""
    passed: int = 0
    """How many requests passed."""
    seconds: float = 0

    @classmethod
    def of_fault(cls, case: GateCase, fault: Fault) -> "CaseResult":
        when = "as it started, " if fault.stage in ("hello", "load") else ""
        return cls(case, "failed", fault.kind, when + fault.message, stderr=fault.output)

    @property
    def is_answered(self) -> bool:
        return self.status in ("passed", "failed", "known")

    @property
    def is_judged(self) -> bool:
        """Whether the spec had a reply to judge."""
        return self.passed > 0 or self.kind in ("wrong", "refuted")

    @property
    def size(self) -> int:
        return len(json.dumps(self.case.request))

    def to_json(self) -> Json:
        return {
            "id": self.case.id,
            "op": self.case.op,
            "kind": self.kind,
            "message": self.message,
            "hunts": self.case.hunts,
            "request": self.case.request,
            "expected": self.case.expected,
            "got": self.got or {},
            "stderr": self.stderr,
        }


def attempt(operation: Operation, subject: Respondent, case: GateCase) -> CaseResult:
    try:
        operation.check(subject, case)
    except Unsupported as reason:
        return CaseResult(case, "unsupported", message=str(reason))
    except Wrong as wrong:
        return CaseResult(
            case, "failed", wrong.kind, str(wrong), _kept(wrong.got), subject.output()
        )
    except Fault as fault:
        return CaseResult.of_fault(case, fault)
    return CaseResult(case, "passed", passed=1)


def _kept(reply: Json | None) -> Json | None:
    """A reply that is huge, or holds a NaN, must not spoil the report's own JSON."""
    with suppress(ValueError):
        if len(json.dumps(reply, allow_nan=False)) <= _MOST_REPLY_CHARACTERS:
            return reply
    return {"text": json.dumps(reply)[:1000]}
