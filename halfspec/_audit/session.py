"""One learner's workers, and the audits that run on them within one time limit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

import numpy as np

from halfspec._audit import sizing
from halfspec._audit.classes.base import blaming
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.loop import Auditor
from halfspec._audit.models.base import Model
from halfspec._audit.models.online.model import Online
from halfspec._audit.models.pac.model import Pac
from halfspec._audit.models.uniform import Uniform
from halfspec._audit.recorder import NeverAnswered, Recorder
from halfspec._audit.report import GuaranteeReport
from halfspec._audit.result import Audit
from halfspec._audit.sequential import shares
from halfspec._core.running import RunOptions
from halfspec._learners.conventions import Conventions
from halfspec._learners.online import open_online
from halfspec._learners.opening import open_adapter
from halfspec._learners.targets import Target
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner
from halfspec._run.worker import Stopped

_MODELS: dict[str, type[Model[Any]]] = {"pac": Pac, "uniform": Uniform, "online": Online}
_MOST_WORKERS = 32
"""A round of the search has no work for more."""


@dataclass(frozen=True)
class Session:
    target: Target
    conventions: Conventions
    alpha: Fraction
    proper: bool
    erm: bool
    options: RunOptions

    def run(
        self,
        purpose: str,
        guarantees: Sequence[Guarantee],
        work: Callable[[Auditor[Any]], None],
        has_data: bool = False,
    ) -> Audit:
        """The guarantees get equal shares of alpha. Each purpose has its own randomness."""
        reports, among = [GuaranteeReport(g) for g in guarantees], len(guarantees)
        with self.workers(guarantees[0]) as runner:
            for i, g in enumerate(guarantees):
                try:
                    reports[i] = GuaranteeReport(sizing.sized(runner, self.target, g, has_data))
                except Fault as fault:
                    reports[i] = GuaranteeReport(g, findings=(Finding.without_input(fault),))
            for i, report in enumerate(reports):
                if report.findings:
                    continue
                key, alphas = (*purpose.encode(), i), shares(self.alpha / among)
                auditor = self.auditor(runner, report.guarantee, key, alphas, (i, among))
                try:
                    with suppress(NeverAnswered):
                        work(auditor)
                finally:
                    reports[i] = auditor.report()
        seed = self.options.seed
        return Audit(self.target.name, self.alpha, seed, tuple(reports), self.conventions)

    @contextmanager
    def workers(self, g: Guarantee) -> Iterator[Runner]:
        """The time limit, or an interrupt that is allowed, ends the block quietly."""
        self._check_applies(g)
        build = partial(open_online if g.is_online else open_adapter, self.target, self.conventions)
        with (
            Runner(self.options, build, most_workers=_MOST_WORKERS) as runner,
            suppress(Stopped, *self.options.interrupts),
            blaming(type(g.audited)),
        ):
            yield runner

    def auditor(
        self,
        runner: Runner,
        g: Guarantee,
        key: tuple[int, ...],
        alphas: Iterator[Fraction],
        place: tuple[int, int],
    ) -> Auditor[Any]:
        """`key` fixes its randomness. `place` is its number among the sizes, and their count."""
        runner.width = min(runner.size, sizing.workers_that_fit(self.target, g))
        seeds = np.random.SeedSequence(self.options.seed, spawn_key=key)
        rng = Random(int.from_bytes(seeds.generate_state(4).tobytes()))
        model = _MODELS[g.model](g, rng, self.options.effort)
        recorder = Recorder(runner, model, seeds, proper=self.proper, erm=self.erm)
        auditor = Auditor(recorder, alphas)
        size = f"n = {g.n}" if g.is_online else f"n = {g.n}, m = {g.samples:,}"
        recorder.on_run = lambda runs: self.options.progress(
            f"{size}: {auditor.activity}, run {runs}", (place[0] + auditor.progress) / place[1]
        )
        return auditor

    def _check_applies(self, g: Guarantee) -> None:
        if self.erm and g.model != "pac":
            raise ValueError("--erm is for the PAC model, so it takes no --uniform or --mistakes")
        if self.proper:
            with blaming(type(g.audited)):
                can_tell = g.audited.conflict([(g.space.points(Random(0), 1)[0], 1)]) is not None
            if not can_tell:
                raise ValueError(
                    f"--proper needs a way to tell whether a member fits, and there is none for "
                    f"{g.audited}: a class of your own needs `fits` or `best`"
                )
