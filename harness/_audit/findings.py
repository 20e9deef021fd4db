"""What a learner did wrong apart from its guarantee, each with an input that causes it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from halfspec._audit.case import Case
from halfspec._audit.counterexample import Saved, Scenario
from halfspec._audit.trial import Trial
from halfspec._run.faults import Fault
from halfspec.spec.distributions import Example

MOST_FINDINGS = 20


@dataclass(frozen=True)
class Finding:
    kind: str
    stage: str
    message: str
    where: str
    output: str
    runs: int
    """How many runs showed it."""
    sample: dict[Example, int] | None = None
    """How often each example occurs in a sample that causes it. None if it came before any fit."""
    seed: int | None = None
    scenario: Saved | None = None
    """Where the sample came from."""

    @classmethod
    def without_input(cls, fault: Fault) -> "Finding":
        return cls(fault.kind, fault.stage, fault.message, fault.where, fault.output, 1)

    def to_json(self) -> dict[str, Any]:
        names = ("kind", "stage", "message", "where", "output", "runs")
        fields = {name: getattr(self, name) for name in names}
        if self.scenario is None:
            return {**fields, "input": None}
        sample = self.sample or {}
        given = {
            "n": self.scenario.guarantee.n,
            "seed": self.seed,
            "sample": [{"x": list(x), "y": y, "count": c} for (x, y), c in sample.items()] or None,
            **self.scenario.input_json(),
            "witness": self.scenario.to_json()["witness"],
        }
        return {**fields, "input": given}


@dataclass
class _Entry:
    fault: Fault
    case: Case
    trial: Trial
    runs: int = 0


class Findings:
    """One entry for each distinct fault, with the smallest distribution that showed it."""

    def __init__(self) -> None:
        self._entries: dict[object, _Entry] = {}

    def add(self, fault: Fault, case: Case, trial: Trial) -> None:
        if fault.key not in self._entries and len(self._entries) >= MOST_FINDINGS:
            return
        entry = self._entries.setdefault(fault.key, _Entry(fault, case, trial))
        entry.runs += 1
        if len(case.weights) < len(entry.case.weights):
            entry.fault, entry.case, entry.trial = fault, case, trial

    def entries(self) -> list[_Entry]:
        return list(self._entries.values())

    def report(self) -> tuple[Finding, ...]:
        return tuple(map(_finding, self._entries.values()))


def _finding(entry: _Entry) -> Finding:
    fault, trial = entry.fault, entry.trial
    cells = Counter(trial.draw().tolist())
    sample = {(trial.points[cell >> 1], 1 - 2 * (cell & 1)): c for cell, c in cells.items()}
    described = (fault.kind, fault.stage, fault.message, fault.where, fault.output)
    return Finding(*described, entry.runs, sample, trial.seed, Scenario.of(entry.case))
