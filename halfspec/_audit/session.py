"""One learner's workers, and the audits that run on them within one time limit."""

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
from halfspec._audit.loop import Auditor
from halfspec._audit.options import AuditRunOptions, ComparingOptions
from halfspec._audit.recorder import Finding, NeverAnswered, Recorder
from halfspec._audit.result import Audit, GuaranteeReport
from halfspec._audit.sequential import shares
from halfspec._core.naming import OptionError, named
from halfspec._core.running import RunOptions
from halfspec._learners.adapter import stated_size
from halfspec._learners.batch import MOST_ENTRIES
from halfspec._learners.options import LearnerOptions
from halfspec._learners.targets import Command, PythonTarget, TrainPredict
from halfspec._run.faults import Fault, TargetError
from halfspec._run.runner import Runner
from halfspec._run.worker import Stopped

_MOST_WORKERS = 32
"""A round of the search has no work for more."""


class Session:
    def __init__(
        self,
        learner: object,
        guarantees: Sequence[Guarantee],
        comparing: ComparingOptions,
        handling: LearnerOptions,
        running: AuditRunOptions,
        data: Data | None = None,
    ) -> None:
        self.guarantees, self.handling, self.running = list(guarantees), handling, running
        self._data = data
        self.targets = [handling.target(learner, guarantees[0].space.form)]
        """The learner, and then its reference if it has one."""
        self.reference: str | None = None
        """The reference in words."""
        self.runners: list[Runner] = []
        """One for each target, while the session is open."""
        self.was_interrupted = False
        self._add_reference(learner, comparing)

    @property
    def has_data(self) -> bool:
        return self._data is not None

    def audit(self) -> Audit:
        def work(auditor: Auditor[Any]) -> None:
            first: list[Any] = []
            if self._data:
                self.running.progress("solving your data", 0)
                self._data.solve(self.guarantees, self.running.time_limit)
                auditor.data, first = self._data.measure(auditor.recorder)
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
        name, conventions = self.targets[0].name, self.handling.conventions
        reading = self._data.reading if self._data else None
        return Audit(name, running.alpha, running.seed, tuple(reports), conventions, reading)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """The time limit, or an interrupt that is allowed, ends the block quietly."""
        g, conventions = self.guarantees[0], self.handling.conventions
        options = RunOptions.of(self.running, timeout=self.running.fit_timeout)
        try:
            with ExitStack() as stack, suppress(Stopped), blaming(type(g.audited)):
                for target in self.targets:
                    build = partial(type(g).opener, target, conventions)
                    runner = Runner(options, build, most_workers=_MOST_WORKERS)
                    self.runners.append(stack.enter_context(runner))
                yield
        except self.running.interrupts:
            self.was_interrupted = True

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

    def load_reference(self, g: Guarantee) -> None:
        with _as_bad_reference():
            self.runners[-1].call(stated_size, g.setting, False)

    def check_entries(self, g: Guarantee) -> None:
        if self._entries(g) > MOST_ENTRIES:
            could_be_sparse = self._is_dense and g.space.k < g.space.width
            advice = f", or {named('sparse', True)}" if could_be_sparse else ""
            raise OptionError(
                f"a sample would have {self._entries(g):,} entries, past the limit of "
                f"{MOST_ENTRIES:,}: give fewer {named('samples')}{advice}"
            )

    def _add_reference(self, learner: object, comparing: ComparingOptions) -> None:
        reference, params = comparing.against, comparing.against_params
        python = comparing.against_python
        if reference is None:
            if params or python:
                option = named("against_params" if params else "against_python")
                raise OptionError(f"{option} is for a reference, so it needs {named('against')}")
            return
        is_same_target = isinstance(learner, str) and learner == reference
        if params is None and is_same_target and python != self.handling.python:
            params = self.handling.params  # Two releases of one library.
        sparse = self.handling.sparse and not isinstance(reference, Command | TrainPredict)
        handling = replace(self.handling, params=params, python=python, sparse=sparse)
        with _as_bad_reference():
            target = handling.target(reference, self.guarantees[0].space.form)
        arguments = ", ".join(f"{name}={value!r}" for name, value in (params or {}).items())
        self.reference = f"{target.name}({arguments})" if arguments else target.name
        self.reference += f" in {python}" if python else ""
        self.targets.append(target)

    @property
    def _is_dense(self) -> bool:
        return any(
            isinstance(target, PythonTarget) and not target.sparse for target in self.targets
        )

    def _entries(self, g: Guarantee) -> int:
        return g.samples * (g.space.width if self._is_dense else min(g.space.k, g.space.width))

    def _workers_that_fit(self, g: Guarantee) -> int:
        """Allow for a few copies of the sample in each."""
        import psutil

        needed = 2**27 + 32 * self._entries(g) + 64 * g.samples * min(g.space.k, g.space.width)
        return max(1, psutil.virtual_memory().available // (needed * len(self.targets)))


@contextmanager
def _as_bad_reference() -> Iterator[None]:
    """A reference that does not load is bad usage, and must not count against the learner."""
    try:
        yield
    except TargetError as error:
        raise OptionError(f"the reference: {error}") from error
    except Fault as fault:
        raise OptionError(f"the reference broke down in {fault.stage}: {fault.message}") from None
