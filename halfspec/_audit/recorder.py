"""Runs a learner on subjects, counts the runs, and keeps what it does wrong."""

from collections import Counter, deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Generic

import numpy as np

from halfspec._audit.model import Model, Run, Subject
from halfspec._audit.scenarios import Saved
from halfspec._audit.terms import Example, Json, as_text, wrap
from halfspec._core.text import printable
from halfspec._read.source import counted
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_MOST_FINDINGS, _MOST_FINDINGS_TO_SHORTEN = 20, 5
_HANGS_TO_SKIP, _HANGS_TO_STOP = 2, 3
# What a fault uses up of the patience with a learner that has not answered once.
_PATIENCE = 60
_HANG, _DEATH, _EXCEPTION = 20, 8, 2


@dataclass(frozen=True)
class Finding:
    """Something that a learner did wrong apart from its guarantee, with an input that causes it."""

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
    def of(cls, fault: Fault, runs: int = 1) -> "Finding":
        return cls(fault.kind, fault.stage, fault.message, fault.where, fault.output, runs)

    def to_json(self) -> Json:
        names = ("kind", "stage", "message", "where", "output", "runs")
        fields = {name: getattr(self, name) for name in names}
        if self.scenario is None:
            return {**fields, "input": None}
        sample = self.sample or {}
        examples = zip(self.scenario.examples_json(sample), sample.values(), strict=True)
        given = {
            "n": self.scenario.guarantee.n,
            "seed": self.seed,
            "sample": [{**example, "count": count} for example, count in examples] or None,
            **self.scenario.input_json(),
            "witness": self.scenario.to_json()["witness"],
        }
        return {**fields, "input": given}

    def __str__(self) -> str:
        runs = counted(self.runs, "run")
        lines = [wrap(f"Finding: {self.kind} in {self.stage}, in {runs}: {self.message}")]
        if self.where:
            lines.append(wrap(f"  Where: {self.where}"))
        if self.scenario:
            given = self.scenario.input_in_words(self.sample or {})
            lines.append(wrap(f"  Input: seed {self.seed}, {given}"))
        if self.output:
            lines.append("  It printed:")
            lines += (f"    {printable(line)[:200]}" for line in self.output.splitlines()[-8:])
        return "\n".join(lines)


class NeverAnswered(Exception):
    """Every run so far broke down, so more of them would only cost time."""


@dataclass
class _Sighting(Generic[Subject]):
    """One distinct fault, with the smallest subject that showed it."""

    fault: Fault
    run: Run[Subject]
    runs: int = 0


class Recorder(Generic[Subject]):
    def __init__(
        self, runners: Sequence[Runner], model: Model[Subject], seeds: np.random.SeedSequence
    ) -> None:
        self.model, self.report = model, model.report
        self.on_run: Callable[[int], None] = lambda runs: None
        self._runners, self._seeds, self._streams = runners, seeds, count()
        self._sightings: dict[object, _Sighting[Subject]] = {}
        self._hangs: Counter[str] = Counter()
        self._patience = _PATIENCE

    def run(
        self, subjects: Iterable[Subject], thorough: Container[int] = ()
    ) -> Iterator[Run[Subject]]:
        """One run on each subject, until a few have hung, since each costs the whole timeout.

        The seeds do not depend on how far the workers ran ahead in an earlier call.
        """
        key, hangs = (*self._seeds.spawn_key, next(self._streams)), 0

        def jobs() -> Iterator[tuple[Subject, Any]]:
            for position, subject in enumerate(subjects):
                seeds = np.random.SeedSequence(self._seeds.entropy, spawn_key=(*key, position))
                yield subject, self.model.job(subject, seeds, position in thorough)

        for run in self._perform(jobs()):
            self._record(run)
            yield run
            hangs += run.outcome.hung
            if hangs == _HANGS_TO_STOP:
                return

    def would_hang(self, subject: Subject) -> bool:
        """Whether it is too like subjects that hung."""
        return self._hangs[subject.likeness] >= _HANGS_TO_SKIP

    def shorten_findings(self) -> None:
        """Put a short sample in place of each finding's, where its start does the same harm."""
        for seen in list(self._sightings.values())[:_MOST_FINDINGS_TO_SHORTEN]:
            jobs = () if seen.fault.kind == "hang" else self.model.shorter(seen.run.job)
            for run in self._perform((seen.run.subject, job) for job in jobs):
                if fault := self._faults(run).get(seen.fault.key):
                    seen.fault, seen.run = fault, run
                if fault or run.outcome.hung:
                    break

    def findings(self) -> Iterator[Finding]:
        for seen in self._sightings.values():
            finding = Finding.of(seen.fault, seen.runs)
            sample, scenario = self.model.input_of(seen.run)
            if scenario:
                finding = replace(finding, sample=sample, seed=seen.run.job.seed, scenario=scenario)
            yield finding

    def _perform(self, jobs: Iterable[tuple[Subject, Any]]) -> Iterator[Run[Subject]]:
        """Only the jobs go to the workers, since a subject may hold a whole class."""
        sent: deque[tuple[Subject, Any]] = deque()

        def sending() -> Iterator[Any]:
            for subject, job in jobs:
                sent.append((subject, job))
                yield job

        for outcome in self.model.perform(self._runners, sending()):
            yield self.model.judge(*sent.popleft(), outcome)

    def _record(self, run: Run[Subject]) -> None:
        outcome, report = run.outcome, self.report
        for key, fault in self._faults(run).items():
            if key in self._sightings or len(self._sightings) < _MOST_FINDINGS:
                seen = self._sightings.setdefault(key, _Sighting(fault, run))
                seen.runs += 1
                if 0 < run.subject.size < seen.run.subject.size:
                    seen.fault, seen.run = fault, run
        self._hangs[run.subject.likeness] += outcome.hung
        report.runs += 1
        self.on_run(report.runs)
        if outcome.excuse:
            report.excuses[outcome.excuse.message] += 1
        if not outcome.is_finished:
            report.broken_runs += 1
            died = any(fault and fault.is_fatal for fault in (*outcome.faults, outcome.excuse))
            self._patience -= _HANG if outcome.hung else _DEATH if died else _EXCEPTION
            if report.broken_runs == report.runs and self._patience <= 0:
                raise NeverAnswered

    def _faults(self, run: Run[Subject]) -> dict[object, Fault]:
        faults = [*run.outcome.faults, *self._improper(run), *self.model.breaches(run)]
        return {fault.key: fault for fault in faults}

    def _improper(self, run: Run[Subject]) -> list[Fault]:
        if (hypotheses := self.report.hypotheses) is None:
            return []
        for answers in run.outcome.probed:
            labelled = list(zip(run.job.probe, answers.tolist(), strict=True))
            is_the_witness = all(run.subject.witness(x) == y for x, y in labelled)
            conflict = [] if is_the_witness else self.model.audited.conflict(labelled)
            hypotheses["undecided" if conflict is None else "checked"] += 1
            if conflict:
                shown = ", ".join(f"{as_text(x)} with {y:+}" for x, y in conflict)
                return [Fault("improper", "predict", f"no member of the class labels {shown}")]
        return []
