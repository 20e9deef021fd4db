"""One learner's workers, and the audits that run on them within one time limit."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import TypeAlias

import numpy as np
import psutil

from halfspec._adapters.adapter import stated_size
from halfspec._adapters.batch import MOST_ENTRIES
from halfspec._adapters.online import open_online, stated_bound
from halfspec._adapters.opening import open_adapter
from halfspec._adapters.targets import PythonTarget, Target
from halfspec._audit import guarantee as limits
from halfspec._audit.auditor import Auditor
from halfspec._audit.bench import Bench, NeverAnswered
from halfspec._audit.cube.examiner import KeepsHanging, Means
from halfspec._audit.cube.online import OnlineAuditor
from halfspec._audit.cube.uniform import UniformAuditor
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee, check_whole
from halfspec._audit.report import GuaranteeReport
from halfspec._audit.result import Audit
from halfspec._run import cluster
from halfspec._run.faults import Fault
from halfspec._run.pool import Pool
from halfspec._run.worker import Stopped
from halfspec.spec.bounds import table_sample_size

Progress: TypeAlias = Callable[[str, float], None]
"""It gets a few words on what is going on, and the share of the search that is done."""

AnyAuditor: TypeAlias = Auditor | UniformAuditor | OnlineAuditor

_MOST_WORKERS = 32
"""A round of the search has no work for more."""


@dataclass(frozen=True)
class Session:
    target: Target
    alpha: Fraction
    proper: bool
    erm: bool
    effort: float
    time_limit: float | None
    fit_timeout: float
    seed: int
    jobs: int | None
    on_progress: Progress | None
    stop_on_interrupt: bool

    def __post_init__(self) -> None:
        check_whole("the seed", self.seed, 0, 10**100)
        check_whole("jobs", 1 if self.jobs is None else self.jobs, 1, 10**6)
        if not 0 < self.effort <= 100:
            raise ValueError(f"the effort must be above 0 and at most 100, not {self.effort}")
        if not self.fit_timeout > 0:
            raise ValueError(f"the fit timeout must be above 0 seconds, not {self.fit_timeout}")
        if self.time_limit is not None and not self.time_limit >= 0:
            raise ValueError(f"the time limit must be at least 0 seconds, not {self.time_limit}")

    def run(
        self, purpose: str, guarantees: Sequence[Guarantee], work: Callable[[AnyAuditor], None]
    ) -> Audit:
        """The guarantees get equal shares of alpha. Each purpose has its own randomness."""
        deadline = time.monotonic() + (math.inf if self.time_limit is None else self.time_limit)
        reports = [GuaranteeReport(guarantee) for guarantee in guarantees]
        if any(g.is_cube and (self.proper or (self.erm and g.model != "pac")) for g in guarantees):
            raise ValueError("over the cube there is no --proper, and --erm is for the PAC model")
        build = partial(open_online if guarantees[0].is_online else open_adapter, self.target)
        size = min(self.jobs or cluster.cores(), _MOST_WORKERS)
        stops = (Stopped, KeyboardInterrupt) if self.stop_on_interrupt else (Stopped,)
        with Pool(build, size, self.fit_timeout, deadline) as pool, suppress(*stops):
            for i, guarantee in enumerate(guarantees):
                try:
                    reports[i] = GuaranteeReport(self._sized(pool, guarantee))
                except Fault as fault:
                    reports[i] = GuaranteeReport(
                        guarantee, findings=(Finding.without_input(fault),)
                    )
            for i, report in enumerate(reports):
                if not report.findings:
                    pool.width = min(size, self._workers_that_fit(report.guarantee))
                    auditor = self._auditor(pool, report.guarantee, purpose, i, len(reports))
                    try:
                        with suppress(NeverAnswered, KeepsHanging):
                            work(auditor)
                    finally:
                        reports[i] = auditor.report()
        return Audit(self.target.name, self.alpha, self.seed, tuple(reports))

    def _auditor(self, pool: Pool, g: Guarantee, purpose: str, i: int, among: int) -> AnyAuditor:
        seeds = np.random.SeedSequence(self.seed, spawn_key=(*purpose.encode(), i))
        rng = Random(int.from_bytes(seeds.generate_state(4).tobytes()))
        auditor: AnyAuditor
        runner: Bench | UniformAuditor | OnlineAuditor
        if g.is_online:
            auditor = runner = OnlineAuditor(g, Means(pool, seeds, rng, self.effort))
        elif g.uniform:
            means = Means(pool, seeds, rng, self.effort)
            auditor = runner = UniformAuditor(g, means, self.alpha / among)
        else:
            runner = Bench(pool, seeds, self.proper, self.erm)
            auditor = Auditor(runner, g, self.alpha / among, rng, self.effort)
        if show := self.on_progress:
            size = f"n = {g.n}" + f", m = {g.samples:,}" * (not g.is_online)
            runner.on_run = lambda runs: show(
                f"{size}: {auditor.activity}, run {runs}", (i + auditor.progress) / among
            )
        return auditor

    def _sized(self, pool: Pool, g: Guarantee) -> Guarantee:
        """Load the learner, and settle the sample size: the one given, its own, or the table's."""
        if g.is_online:
            return self._bounded(pool, g)
        asks = g.samples_from == "learner"
        own = pool.call(stated_size, g, asks)
        g, stated = replace(g, stated=own), own if asks else None
        if stated is not None or not g.samples:
            samples = stated or table_sample_size(g.points_over(g.n), g.epsilon, g.delta)
            if samples > limits.MOST_DEFAULT_SAMPLES:
                whose = "the learner's" if stated else "the majority table's"
                amount = f"{samples:,}" if samples < 10**15 else "over 10^15"
                raise ValueError(
                    f"at n = {g.n}, {whose} sample size is {amount}, which is too large to run "
                    f"by default (the limit is {limits.MOST_DEFAULT_SAMPLES:,}): give --samples"
                )
            g = g.with_samples(samples, "learner" if stated else "table")
        elif asks:
            g = g.with_samples(g.samples, "given")
        if self._entries(g) > MOST_ENTRIES:
            advice = ", or --sparse" if self._is_dense and not g.is_cube else ""
            raise ValueError(
                f"a sample would have {self._entries(g):,} entries, past the limit of "
                f"{MOST_ENTRIES:,}: give fewer --samples{advice}"
            )
        return g

    def _bounded(self, pool: Pool, g: Guarantee) -> Guarantee:
        """Load the learner, and settle the mistake bound: the one given, or its own."""
        own = pool.call(stated_bound, g, g.mistakes is None)
        if g.mistakes is None and own is None:
            raise ValueError(
                f"{self.target.name} states no mistake_bound: give --mistakes a number"
            )
        return g if own is None else replace(g, mistakes=own)

    @property
    def _is_dense(self) -> bool:
        return isinstance(self.target, PythonTarget) and not self.target.sparse

    def _entries(self, g: Guarantee) -> int:
        return g.samples * (g.n if self._is_dense else min(g.k, g.n))

    def _workers_that_fit(self, g: Guarantee) -> int:
        """Allow for a few copies of the sample in each."""
        needed = 2**27 + 32 * self._entries(g) + 64 * g.samples * min(g.k, g.n)
        return max(1, psutil.virtual_memory().available // needed)
