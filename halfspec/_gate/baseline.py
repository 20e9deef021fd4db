"""The user's file of known failures, which also records what the implementation answers."""

import json
from dataclasses import dataclass, replace
from reprlib import repr as brief

from halfspec._core.output import write_whole
from halfspec._core.stored import StoredFormat
from halfspec._gate.case_result import CaseResult
from halfspec._gate.ops import select
from halfspec._read.source import PathLike, Source


@dataclass(frozen=True)
class _BaselineFile:
    known_failures: list[str]
    answered: list[str]


_FORMAT = StoredFormat("halfspec-baseline", "a baseline", {1: _BaselineFile})


@dataclass(frozen=True)
class Baseline:
    known_failures: frozenset[str] = frozenset()
    answered: frozenset[str] = frozenset()

    def knows_failures_of(self, op: str) -> bool:
        return any(id.startswith(f"{op}.") for id in self.known_failures)

    def compare(self, outcome: CaseResult) -> CaseResult:
        is_known = outcome.case.id in self.known_failures
        if outcome.status == "failed" and is_known:
            return replace(outcome, status="known")
        if outcome.status == "passed" and is_known:
            message = "this known failure now passes: record that with --update-baseline"
            return replace(outcome, status="failed", kind="now-passes", message=message, passed=0)
        if outcome.status == "unsupported" and (is_known or outcome.case.id in self.answered):
            message = f"it used to be answered, and is now unsupported: {outcome.message}"
            return replace(outcome, status="failed", kind="now-unsupported", message=message)
        return outcome

    def updated(self, outcome: CaseResult) -> "Baseline":
        """Fresh cases are never recorded, and the entry of a case that did not run stays."""
        if outcome.case.is_fresh or outcome.status == "skipped":
            return self
        own = {outcome.case.id}
        failures = self.known_failures - own | (own if outcome.status == "failed" else set())
        answered = self.answered - own | (own if outcome.is_answered else set())
        return Baseline(failures, answered)

    def save(self, path: PathLike) -> None:
        file = _BaselineFile(sorted(self.known_failures), sorted(self.answered))
        write_whole(path, json.dumps(_FORMAT.document(file), indent=1) + "\n")


def read_baseline(path: PathLike | None) -> Baseline:
    if path is None:
        return Baseline()
    source = Source(path)
    document = source.json()
    try:
        file = _FORMAT.read(document)
    except ValueError as error:
        raise source.error(None, str(error)) from error
    known = frozenset(id.strip().lower() for id in file.known_failures)
    answered = frozenset(id.strip().lower() for id in file.answered)
    fixed = {case.id for case in select() if not case.is_fresh}
    if strays := sorted((known | answered) - fixed):
        more = f", nor are {len(strays) - 1} more" if len(strays) > 1 else ""
        source.warn(None, f"{brief(strays[0])} is not the id of a fixed case{more}")
    return Baseline(known & fixed, answered & fixed)
