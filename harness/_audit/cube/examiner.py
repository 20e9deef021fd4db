"""What the uniform and online audits share: a search over targets, and its bookkeeping."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count
from random import Random

import numpy as np

from halfspec._audit.bench import Patience
from halfspec._audit.findings import MOST_FINDINGS, Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.report import GuaranteeReport
from halfspec._run.faults import Fault
from halfspec._run.pool import Pool

_MOST_HANGS = 3


class KeepsHanging(Exception):
    """Each hang costs the whole timeout, so the search ends."""


@dataclass(frozen=True)
class Means:
    pool: Pool
    seeds: np.random.SeedSequence
    rng: Random
    effort: float


class Examiner:
    """It may be stopped at any point, and `report` then gives what is known."""

    def __init__(self, guarantee: Guarantee, means: Means) -> None:
        self.guarantee, self.activity, self.progress = guarantee, "searching", 0.0
        self.on_run: Callable[[int], None] = lambda runs: None
        self._means, self._streams = means, count()
        self._tried: Counter[str] = Counter()
        self._findings: dict[object, Finding] = {}
        self._patience, self._hangs = Patience(), 0
        self._is_complete = False

    def report(self) -> GuaranteeReport:
        return GuaranteeReport(
            self.guarantee,
            findings=tuple(self._findings.values()),
            is_complete=self._is_complete,
            families=dict(self._tried),
            runs=self._patience.runs,
            broken_runs=self._patience.broken_runs,
        )

    def _scaled(self, number: int) -> int:
        return math.ceil(number * self._means.effort)

    def _stream(self) -> Iterable[np.random.SeedSequence]:
        """Seeds that do not depend on how far the workers ran ahead in an earlier stream."""
        seeds, stream = self._means.seeds, next(self._streams)
        keys = ((*seeds.spawn_key, stream, position) for position in count())
        return (np.random.SeedSequence(seeds.entropy, spawn_key=key) for key in keys)

    def _record(
        self, faults: list[Fault], answered: bool, describe: Callable[[Finding], Finding]
    ) -> None:
        """`describe` adds the input to a finding. The one with the shortest sample is kept."""
        for key, fault in {fault.key: fault for fault in faults}.items():
            if key in self._findings or len(self._findings) < MOST_FINDINGS:
                found = [describe(Finding.without_input(fault))]
                found[:0] = [self._findings[key]] if key in self._findings else []
                shortest = min(found, key=lambda finding: len(finding.sample or ()))
                self._findings[key] = replace(shortest, runs=sum(f.runs for f in found))
        self.on_run(self._patience.runs + 1)
        self._patience.count(answered, faults)
        self._hangs += any(fault.kind == "hang" for fault in faults)
        if self._hangs >= _MOST_HANGS:
            raise KeepsHanging
