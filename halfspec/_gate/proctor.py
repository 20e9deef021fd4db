"""One implementation and its baseline, taken through the cases one at a time."""

import time
from collections import Counter
from dataclasses import replace
from typing import Self

from halfspec._gate.baseline import Baseline
from halfspec._gate.candidate import Candidate
from halfspec._gate.case_result import CaseResult, attempt
from halfspec._gate.cases import Case
from halfspec._gate.operation import Question
from halfspec._gate.registry import OPERATIONS
from halfspec._learners.program import VERSION
from halfspec._run.faults import Fault

_HELLO = Case("hello", "a program that does not start", {"op": "hello", "protocol": VERSION})
_MOST_HANGS, _MOST_HANGS_IN_A_ROW = 10, 3


class Proctor:
    """While it `records`, the baseline follows the fixed cases instead of judging them."""

    def __init__(self, subject: Candidate, baseline: Baseline, records: bool = False) -> None:
        self.subject, self.baseline, self._records = subject, baseline, records
        self._hangs: Counter[str] = Counter()
        self._hangs_in_a_row: Counter[str] = Counter()

    def greet(self) -> CaseResult | None:
        """A failure, if the implementation cannot be asked anything."""
        try:
            self.subject.start()
        except Fault as fault:
            return CaseResult.of_fault(_HELLO, fault)
        for name, operation in OPERATIONS.items():
            for needed in operation.needs if name in self.subject.ops else ():
                if needed not in self.subject.ops:
                    message = f'it has "{name}" but no "{needed}"'
                    return CaseResult(_HELLO, "failed", "protocol", message)
        return None

    def run(self, case: Case) -> CaseResult:
        started = time.perf_counter()
        outcome = self._outcome(case)
        if self._records:
            self.baseline = self.baseline.updated([outcome])
        outcome = self.baseline.compare(outcome)
        is_new_hang = outcome.status == "failed" and outcome.kind == "hang"
        if is_new_hang:
            self._hangs[case.op] += 1
            self._hangs_in_a_row[case.op] += 1
        elif outcome.is_answered:
            self._hangs_in_a_row[case.op] = 0
        return replace(outcome, seconds=time.perf_counter() - started)

    def _outcome(self, case: Case) -> CaseResult:
        operation = OPERATIONS[case.op]
        if case.op not in self.subject.ops:
            return CaseResult(case, "unsupported", message="the operation is not offered")
        if self._keeps_hanging(case.op):
            return CaseResult(case, "skipped", message="the operation keeps hanging")
        if case.is_fresh and self.baseline.knows_failures_of(case.op):
            message = "fresh cases would find its known failures again"
            return CaseResult(case, "skipped", message=message)
        if case.is_fresh and isinstance(operation, Question):
            from halfspec._gate.fresh import explore

            return explore(operation, self.subject, case)
        return attempt(operation, self.subject, case)

    def _keeps_hanging(self, op: str) -> bool:
        """Only new hangs count, so a run that skips cases for this reason has failed already."""
        return self._hangs[op] >= _MOST_HANGS or self._hangs_in_a_row[op] >= _MOST_HANGS_IN_A_ROW

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.subject.close()
