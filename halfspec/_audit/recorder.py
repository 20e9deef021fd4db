"""Runs a learner on subjects, counts the runs, and keeps what it does wrong."""

from collections import Counter, deque
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic

import numpy as np

from halfspec._audit.findings import Finding
from halfspec._audit.models.base import Model, Outcome, Run, Subject
from halfspec._audit.terms import as_text
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_MOST_FINDINGS, _MOST_FINDINGS_TO_SHORTEN = 20, 5
_HANGS_TO_SKIP, _HANGS_TO_STOP = 2, 3
# What a fault uses up of the patience with a learner that has not answered once.
_PATIENCE = 60
_HANG, _DEATH, _EXCEPTION = 20, 8, 2


class NeverAnswered(Exception):
    """Every run so far broke down, so more of them would only cost time."""


@dataclass
class _Entry(Generic[Subject]):
    """One distinct fault, with the smallest subject that showed it."""

    fault: Fault
    run: Run[Subject]
    runs: int = 0


class Recorder(Generic[Subject]):
    def __init__(
        self,
        runner: Runner,
        model: Model[Subject],
        seeds: np.random.SeedSequence,
        *,
        proper: bool,
        erm: bool,
    ) -> None:
        self.model, self.proper, self.erm = model, proper, erm
        self.runs = self.broken_runs = 0
        self.hypotheses: Counter[str] = Counter()
        """For `--proper`: how many were "checked", and how many stayed "undecided"."""
        self.on_run: Callable[[int], None] = lambda runs: None
        self._runner, self._seeds, self._streams = runner, seeds, count()
        self._entries: dict[object, _Entry[Subject]] = {}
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
            if (hangs := hangs + run.hung) == _HANGS_TO_STOP:
                return

    def would_hang(self, subject: Subject) -> bool:
        """Whether it is too like subjects that hung."""
        return self._hangs[self.model.likeness(subject)] >= _HANGS_TO_SKIP

    def shorten_findings(self) -> None:
        """Put a short sample in place of each finding's, where its start does the same harm."""
        for entry in list(self._entries.values())[:_MOST_FINDINGS_TO_SHORTEN]:
            jobs = () if entry.fault.kind == "hang" else self.model.shorter(entry.run.job)
            for run in self._perform((entry.run.subject, job) for job in jobs):
                if fault := self._faults(run).get(entry.fault.key):
                    entry.fault, entry.run = fault, run
                if fault or run.hung:
                    break

    def findings(self) -> tuple[Finding, ...]:
        return tuple(
            Finding.of(entry.fault, entry.runs, entry.run.job.seed, *self.model.input_of(entry.run))
            for entry in self._entries.values()
        )

    def _perform(self, jobs: Iterable[tuple[Subject, Any]]) -> Iterator[Run[Subject]]:
        """Only the jobs go to the workers, since a subject may hold a whole class."""
        sent: deque[Subject] = deque()

        def sending() -> Iterator[Any]:
            for subject, job in jobs:
                sent.append(subject)
                yield job

        for job, result in self._runner.map(type(self.model).perform, sending()):
            outcome = Outcome(faults=[result]) if isinstance(result, Fault) else result
            yield self.model.judge(sent.popleft(), job, outcome)

    def _record(self, run: Run[Subject]) -> None:
        for key, fault in self._faults(run).items():
            if key in self._entries or len(self._entries) < _MOST_FINDINGS:
                entry = self._entries.setdefault(key, _Entry(fault, run))
                entry.runs += 1
                if 0 < self.model.size(run.subject) < self.model.size(entry.run.subject):
                    entry.fault, entry.run = fault, run
        self._hangs[self.model.likeness(run.subject)] += run.hung
        self.runs += 1
        self.on_run(self.runs)
        if not run.outcome.is_finished:
            self.broken_runs += 1
            died = any(fault.is_fatal for fault in run.outcome.faults)
            self._patience -= _HANG if run.hung else _DEATH if died else _EXCEPTION
            if self.broken_runs == self.runs and self._patience <= 0:
                raise NeverAnswered

    def _faults(self, run: Run[Subject]) -> dict[object, Fault]:
        faults = list(run.outcome.faults)
        if self.proper:
            faults += self._improper(run)
        if self.erm and run.outcome.is_finished:
            faults += self.model.not_erm(run)
        return {fault.key: fault for fault in faults}

    def _improper(self, run: Run[Subject]) -> list[Fault]:
        witness = self.model.witness(run.subject)
        for answers in run.outcome.probed:
            labelled = list(zip(run.job.probe, answers.tolist(), strict=True))
            is_the_witness = all(witness(x) == y for x, y in labelled)
            conflict = [] if is_the_witness else self.model.audited.conflict(labelled)
            self.hypotheses["undecided" if conflict is None else "checked"] += 1
            if conflict:
                shown = ", ".join(f"{as_text(x)} with {y:+}" for x, y in conflict)
                return [Fault("improper", "predict", f"no member of the class labels {shown}")]
        return []
