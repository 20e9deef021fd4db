"""`audit` and `replay`, and the session that holds a learner's workers within one time limit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

import numpy as np

from halfspec._audit.classes.base import blaming
from halfspec._audit.data import Data
from halfspec._audit.guarantee import Guarantee, RuledOut
from halfspec._audit.kinds import claims, claims_with_data, kind_asked, options_of, read_scenario
from halfspec._audit.loop import Auditor
from halfspec._audit.options import AuditOptions, AuditRunOptions, ComparingOptions, ReplayOptions
from halfspec._audit.recorder import Finding, NeverAnswered, Recorder
from halfspec._audit.result import Audit, GuaranteeReport
from halfspec._audit.scenarios import Saved
from halfspec._audit.sequential import shares
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._core.running import RunOptions
from halfspec._learners.batch import MOST_ENTRIES
from halfspec._learners.options import LearnerOptions
from halfspec._learners.targets import PythonTarget, Target
from halfspec._read.options import DataReading
from halfspec._read.source import PathLike
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec._run.worker import Stopped

_MOST_WORKERS = 32
"""A round of the search has no work for more."""


@keywords
def audit(
    learner: object,
    claim: AuditOptions,
    handling: LearnerOptions,
    reading: DataReading,
    running: AuditRunOptions,
) -> Audit:
    """Test the claim that Pr[Err(h) > OPT + ε] ≤ δ on every distribution, or another in its place.

    The learner is a class, a factory, an estimator, a function, a TARGET as the command takes it,
    a `Command` or a `TrainPredict`, and so is the reference in `against`. `data` is anything that
    `read_data` takes.
    """
    guarantees, data = claims_with_data(claim, reading)
    return Session(learner, guarantees, claim, handling, running, data).audit()


@keywords
def replay(
    saved: PathLike | Saved,
    learner: object,
    changes: ReplayOptions,
    handling: LearnerOptions,
    running: AuditRunOptions,
) -> Audit:
    """Test a learner on a counterexample, or on its file, with fresh randomness.

    The claim is the saved one, but for what is given here. A sample size that came from the first
    learner's `sample_size` is asked of this one anew, if it has one.
    """
    scenario = saved if isinstance(saved, Saved) else read_scenario(saved)
    was, given = scenario.guarantee, changes.given()
    options = options_of(was.to_json())
    if (kind := kind_asked(changes)).keyword:
        if kind.subject != was.subject:
            option = named(kind.keyword)
            raise OptionError(f"{option} is for a saved {kind.subject}, not a {was.subject}")
        if was.keyword:
            given.setdefault(was.keyword, None)

    # A default size stands only for the claim that it was worked out for.
    is_default_stale = was.samples_from != "learner" and given.keys() - {"proper", "erm", "against"}
    origin = "given" if changes.samples or is_default_stale else was.samples_from
    guarantees = claims(replace(options, **given), origin=origin)
    # Only the caller's own options can name a reference to run, and never the file.
    session = Session(learner, guarantees, changes, handling, running)
    return session.run("replay", lambda auditor: auditor.replay(scenario))


class Session:
    def __init__(
        self,
        learner: object,
        guarantees: Sequence[Guarantee],
        asked: ComparingOptions,
        handling: LearnerOptions,
        running: AuditRunOptions,
        data: Data | None = None,
    ) -> None:
        self.learner, self.guarantees, self.data = learner, guarantees, data
        self.asked, self.handling, self.running = asked, handling, running
        self.target = handling.target(learner, guarantees[0].space.form)
        self.runners: list[Runner] = []
        """While the session is open: the learner's, and then any that its claim adds."""
        self.was_interrupted = False
        self._stack, self._is_dense = ExitStack(), False

    def audit(self) -> Audit:
        def work(auditor: Auditor[Any]) -> None:
            first: list[Any] = []
            if self.data:
                self.running.progress("solving your data", 0)
                self.data.solve(self.guarantees, self.running.time_limit)
                auditor.recorder.report.data, first = self.data.measure(auditor.recorder)
            auditor.search(first)
            auditor.finish()

        return self.run("audit", work)

    def run(self, purpose: str, work: Callable[[Auditor[Any]], None]) -> Audit:
        """The claims get equal shares of alpha. Each purpose has its own randomness."""
        reports, running = [GuaranteeReport(g) for g in self.guarantees], self.running
        with self.opened():
            for place, g in enumerate(self.guarantees):
                reports[place] = self.prepared(g)
            for place, report in enumerate(reports):
                if report.findings or report.ruled_out:
                    continue
                key = (*purpose.encode(), place)
                auditor = self.auditor(report.guarantee, key, self.shares(), place)
                try:
                    with suppress(NeverAnswered):
                        work(auditor)
                finally:
                    reports[place] = auditor.report()
        name, conventions = self.target.name, self.handling.conventions
        reading = self.data.reading if self.data else None
        return Audit(name, running.alpha, running.seed, tuple(reports), conventions, reading)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """The time limit, or an interrupt that is allowed, ends the block quietly."""
        try:
            with self._stack, suppress(Stopped), blaming(type(self.guarantees[0].audited)):
                self.add(self.target)
                yield
        except self.running.interrupts:
            self.was_interrupted = True

    def add(self, target: Target) -> None:
        options = RunOptions.of(self.running, timeout=self.running.fit_timeout)
        build = partial(type(self.guarantees[0]).opener, target, self.handling.conventions)
        runner = Runner(options, build, most_workers=_MOST_WORKERS)
        self.runners.append(self._stack.enter_context(runner))
        self._is_dense |= isinstance(target, PythonTarget) and not target.sparse

    def prepared(self, g: Guarantee) -> GuaranteeReport:
        """The report before any run. It is final if it has a finding, or is ruled out."""
        try:
            return GuaranteeReport(g.prepared(self))
        except Fault as fault:
            return GuaranteeReport(g, findings=(Finding.of(fault),))
        except RuledOut as reason:
            return GuaranteeReport(g, ruled_out=str(reason))

    def shares(self) -> Iterator[Fraction]:
        """Of alpha, for the tests of one claim."""
        return shares(self.running.alpha / len(self.guarantees))

    def auditor(
        self, g: Guarantee, key: tuple[int, ...], alphas: Iterator[Fraction], place: int
    ) -> Auditor[Any]:
        """`key` fixes its randomness. `place` is its claim's number, from 0."""
        for runner in self.runners:
            runner.width = min(runner.size, self._workers_that_fit(g))
        seeds = np.random.SeedSequence(self.running.seed, spawn_key=key)
        rng = Random(int.from_bytes(seeds.generate_state(4).tobytes()))
        recorder = Recorder(self.runners, g.open_model(rng, self.running.effort), seeds)
        auditor = Auditor(recorder, alphas)
        title = f"{g.title}, m = {g.samples:,}" if g.samples else g.title

        def show(runs: int) -> None:
            share = (place + auditor.progress) / len(self.guarantees)
            self.running.progress(f"{title}: {auditor.activity}, run {runs}", share)

        recorder.on_run = show
        return auditor

    def check_entries(self, g: Guarantee) -> None:
        if self._entries(g) > MOST_ENTRIES:
            could_be_sparse = self._is_dense and g.space.k < g.space.width
            advice = f", or {named('sparse', True)}" if could_be_sparse else ""
            raise OptionError(
                f"a sample would have {self._entries(g):,} entries, past the limit of "
                f"{MOST_ENTRIES:,}: give fewer {named('samples')}{advice}"
            )

    def _entries(self, g: Guarantee) -> int:
        return g.samples * (g.space.width if self._is_dense else min(g.space.k, g.space.width))

    def _workers_that_fit(self, g: Guarantee) -> int:
        """Allow for a few copies of the sample in each."""
        import psutil

        needed = 2**27 + 32 * self._entries(g) + 64 * g.samples * min(g.space.k, g.space.width)
        return max(1, psutil.virtual_memory().available // (needed * len(self.runners)))
