"""Runs of one learner under one guarantee, each on randomness of its own."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from random import Random

import numpy as np

from halfspec._audit import properness
from halfspec._audit.case import Case
from halfspec._audit.findings import Findings
from halfspec._audit.trial import Outcome, Trial, perform
from halfspec._run.faults import Fault
from halfspec._run.pool import Pool
from halfspec._run.worker import Worker
from halfspec.oracles._arrays import Array

_SHORT_SAMPLES = (1, 2, 4, 8, 32)
_MOST_FINDINGS_TO_SHORTEN = 5
# What a fault uses up of the patience with a learner that has not answered once.
_PATIENCE = 60
_HANG, _DEATH, _EXCEPTION = 20, 8, 2


class NeverAnswered(Exception):
    """Every run so far broke down, so more of them would only cost time."""


class Patience:
    """Counts the runs, and gives up on a learner that has not answered once."""

    def __init__(self) -> None:
        self.runs = self.broken_runs = 0
        self._left = _PATIENCE

    def count(self, answered: bool, faults: list[Fault]) -> None:
        self.runs += 1
        if not answered:
            self.broken_runs += 1
            hung, died = any(f.kind == "hang" for f in faults), any(f.is_fatal for f in faults)
            self._left -= _HANG if hung else _DEATH if died else _EXCEPTION
            if self.broken_runs == self.runs and self._left <= 0:
                raise NeverAnswered


@dataclass(frozen=True)
class Run:
    case: Case
    answers: Array | None
    """None if the run broke down."""
    hung: bool = False

    @property
    def excess(self) -> Fraction:
        """Err(h) − Err(witness). A run that broke down has none, and so counts as no failure."""
        if self.answers is None:
            return Fraction(0)
        return self.case.error(self.answers) - self.case.witness_error

    @property
    def failed(self) -> bool:
        return self.excess > self.case.guarantee.epsilon


class Bench:
    def __init__(self, pool: Pool, seeds: np.random.SeedSequence, proper: bool, erm: bool) -> None:
        self.proper, self.erm = proper, erm
        self.findings = Findings()
        self.patience = Patience()
        self.on_run: Callable[[int], None] = lambda runs: None
        self._pool, self._seeds = pool, seeds
        self._streams = count()
        self._hangs: Counter[str] = Counter()

    def run(self, cases: Iterable[Case], thorough: Container[int] = ()) -> Iterator[Run]:
        """One run on each case. Those at the `thorough` positions get every check."""
        stream = next(self._streams)
        jobs = (
            (case, self._trial(case, (stream, position), position in thorough))
            for position, case in enumerate(cases)
        )
        for case, trial, outcome in self._pool.map(_attempt, jobs):
            faults = self._faults(case, trial, outcome)
            for fault in faults:
                self.findings.add(fault, case, trial)
            run = Run(case, outcome.answers, any(fault.kind == "hang" for fault in faults))
            self._count(run, faults)
            yield run

    def would_hang(self, case: Case) -> bool:
        """Whether it is too like cases that hung. Each hang costs the whole timeout."""
        return self._hangs[_likeness(case)] >= 2

    def shorten_findings(self) -> None:
        """Put a short sample in place of each finding's, where its start does the same harm."""
        for entry in self.findings.entries()[:_MOST_FINDINGS_TO_SHORTEN]:
            if entry.fault.kind == "hang":
                continue
            sizes = [size for size in _SHORT_SAMPLES if size < entry.trial.samples]
            jobs = [(entry.case, replace(entry.trial, samples=size)) for size in sizes]
            for case, trial, outcome in self._pool.map(_attempt, jobs):
                faults = self._faults(case, trial, outcome)
                if same := [fault for fault in faults if fault.key == entry.fault.key]:
                    entry.fault, entry.trial = same[0], trial
                if same or any(fault.kind == "hang" for fault in faults):
                    break

    def _trial(self, case: Case, key: tuple[int, int], is_thorough: bool) -> Trial:
        seeds = np.random.SeedSequence(
            self._seeds.entropy, spawn_key=(*self._seeds.spawn_key, *key)
        )
        probe = (
            properness.probe(case, Random(seeds.generate_state(1).item())) if is_thorough else ()
        )
        return Trial(case.guarantee, case.points, case.table, case.guarantee.samples, seeds, probe)

    def _faults(self, case: Case, trial: Trial, outcome: Outcome) -> list[Fault]:
        faults = list({fault.key: fault for fault in outcome.faults}.values())
        if self.proper and outcome.probe_answers is not None:
            faults += properness.improper(case, trial, outcome.probe_answers)
        if self.erm and outcome.answers is not None:
            faults += properness.not_erm(case, trial, outcome.answers)
        return faults

    def _count(self, run: Run, faults: list[Fault]) -> None:
        self._hangs[_likeness(run.case)] += run.hung
        self.on_run(self.patience.runs + 1)
        self.patience.count(run.answers is not None, faults)


def _likeness(case: Case) -> str:
    return "one label" if len({y for _, y in case.weights}) == 1 else case.family


def _attempt(worker: Worker, job: tuple[Case, Trial]) -> tuple[Case, Trial, Outcome]:
    case, trial = job
    try:
        outcome = worker.call(perform, trial)
    except Fault as fault:
        return case, trial, Outcome(faults=[fault])
    for breach in outcome.faults:
        breach.output = worker.output()
    return case, trial, outcome
