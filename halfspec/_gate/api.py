"""`gate`, which takes one implementation through the cases, one at a time."""

import os
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._core.output import OutputError, check_replaceable
from halfspec._core.running import RunOptions
from halfspec._gate.baseline import Baseline, read_baseline
from halfspec._gate.candidate import Candidate, Implementation
from halfspec._gate.case_result import CaseResult, attempt
from halfspec._gate.operation import GateCase, Question
from halfspec._gate.ops import OPERATIONS, select
from halfspec._gate.options import GateOptions
from halfspec._gate.result import Gate
from halfspec._learners.program import VERSION
from halfspec._run.faults import Fault

_HELLO = GateCase("hello", "a program that does not start", {"op": "hello", "protocol": VERSION})
_MOST_HANGS, _MOST_HANGS_IN_A_ROW = 10, 3


@keywords
def gate(implementation: Implementation, *, options: GateOptions) -> Gate:
    """Judge an adapter file, a `Command` or a `MaxSat` solver by the spec."""
    cases = select(options.only)
    subject = Candidate(implementation, RunOptions.of(options))
    updated = _file_to_update(options, subject)
    before = Baseline() if updated and _is_blank(updated) else read_baseline(options.baseline)
    outcomes: list[CaseResult] = []
    is_complete = False
    with Proctor(subject, before, bool(updated)) as proctor, suppress(*options.interrupts):
        options.progress("starting it", 0)
        if failure := proctor.greet():
            outcomes.append(failure)
        else:
            for case in cases:
                options.progress(case.id, len(outcomes) / len(cases))
                outcomes.append(proctor.run(case))
            is_complete = True

    has_news = is_complete and any(outcome.is_judged for outcome in outcomes)
    if updated and has_news:
        proctor.baseline.save(updated)
    return Gate(
        implementation=subject.name,
        ops=tuple(subject.ops),
        seed=options.seed,
        outcomes=tuple(outcomes),
        is_complete=is_complete,
        baseline_updated=bool(updated and has_news),
        remarks=subject.remarks,
    )


def _file_to_update(options: GateOptions, subject: Candidate) -> Path | None:
    """A file that is not blank must also read as a baseline, so no other kind is replaced."""
    if not options.update_baseline:
        return None
    if options.baseline in (None, "-"):
        raise OptionError(f"there is no baseline to update: name a file with {named('baseline')}")
    path = Path(options.baseline or "")
    check_replaceable(path)
    read = [word for word in subject.command.arguments if os.path.exists(word)]
    if path.exists() and any(map(path.samefile, read)):
        raise OutputError(f"{path}: it is the input, and writing to it would lose that")
    return path


def _is_blank(path: Path) -> bool:
    return not path.exists() or path.stat().st_size == 0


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

    def run(self, case: GateCase) -> CaseResult:
        started = time.perf_counter()
        outcome = self._outcome(case)
        if self._records:
            self.baseline = self.baseline.updated(outcome)
        outcome = self.baseline.compare(outcome)
        is_new_hang = outcome.status == "failed" and outcome.kind == "hang"
        if is_new_hang:
            self._hangs[case.op] += 1
            self._hangs_in_a_row[case.op] += 1
        elif outcome.is_answered:
            self._hangs_in_a_row[case.op] = 0
        return replace(outcome, seconds=time.perf_counter() - started)

    def _outcome(self, case: GateCase) -> CaseResult:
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
