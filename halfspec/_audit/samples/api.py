"""`samples`: the largest size at which a learner is refuted, and the next at which it passes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import ceil, isqrt
from typing import Any

from halfspec._audit import sizing
from halfspec._audit.api import open_session, split_options
from halfspec._audit.claiming import claims
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import MOST_SAMPLES, Guarantee
from halfspec._audit.loop import Auditor
from halfspec._audit.recorder import NeverAnswered
from halfspec._audit.report import GuaranteeReport
from halfspec._audit.samples.result import SampleSizes, Threshold
from halfspec._audit.sequential import shares
from halfspec._audit.session import Session
from halfspec._audit.terms import read_whole
from halfspec._learners.adapter import stated_size
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_GROWTH = 4
_PRECISION = 1.04
"""The two sizes end within this ratio, or side by side."""
_CARRIED = 3
_MOST_SILENT_SIZES = 4


def samples(learner: object, *, most: int = 100_000, **options: Any) -> SampleSizes:
    """Find how many examples a learner needs, up to `most`, for each n and ε.

    The options are those of `audit`, but for `samples`, `mistakes` and `data`. All the refutations
    together are wrong with probability at most `alpha`.
    """
    for name in options.keys() & {"samples", "mistakes", "data"}:
        raise ValueError(
            f"samples looks for a sample size on its own distributions, so it takes no {name}"
        )
    most = read_whole("the most examples", most, 1, MOST_SAMPLES)
    claim, running = split_options(options)
    guarantees, _ = claims(**claim)
    session = open_session(learner, guarantees[0], **running)
    for g in guarantees:
        sizing.check_entries(session.target, g.with_samples(most, "given"))
    searches = [_Search(session, g, most, (i, len(guarantees))) for i, g in enumerate(guarantees)]
    with session.workers(guarantees[0]) as runner:
        for search in searches:
            search.run(runner)
    found = tuple(search.result() for search in searches)
    return SampleSizes(session.target.name, session.alpha, session.options.seed, most, found)


class _Search:
    """It narrows a bracket by short tests. Only the whole audit can close it from above."""

    def __init__(self, session: Session, g: Guarantee, most: int, place: tuple[int, int]) -> None:
        self._session, self._guarantee, self._most, self._place = session, g, most, place
        self._alphas: Iterator[Fraction] = shares(session.alpha / place[1])
        self._refuter: Auditor[Any] | None = None
        """The one at the largest size."""
        self._carried: list[Any] = []
        self._last: GuaranteeReport | None = None
        """The latest that did not refute."""
        self._tried: list[tuple[int, str]] = []
        self._silent = 0
        self._is_complete = False

    def run(self, runner: Runner) -> None:
        try:
            stated = runner.call(stated_size, self._guarantee.setting, False)
        except Fault as fault:
            self._last = GuaranteeReport(self._guarantee, findings=(Finding.without_input(fault),))
            return
        self._guarantee = replace(self._guarantee, stated=stated)
        low, growth = 0, float(_GROWTH)
        while (bracket := self._bracket(runner, low, growth)) is not None:
            low, high = bracket
            if self._survives(runner, high, is_whole=True):
                break
            # What the short tests missed may be a near miss, or a fault at every size.
            low, growth = high, _PRECISION
        if self._refuter:
            self._refuter.finish()
        self._is_complete = True

    def _bracket(self, runner: Runner, low: int, growth: float) -> tuple[int, int] | None:
        """Two close sizes above `low`, of which only the higher survives a short test."""
        while True:
            if low >= self._most or self._silent >= _MOST_SILENT_SIZES:
                return None
            high = min(self._most, max(low + 1, int(low * growth)))
            if self._survives(runner, high):
                break
            low, growth = high, min(_GROWTH, growth**2)
        while high > max(low + 1, ceil(low * _PRECISION)):
            middle = max(low + 1, isqrt(low * high))
            low, high = (low, middle) if self._survives(runner, middle) else (middle, high)
        return low, high

    def _survives(self, runner: Runner, size: int, is_whole: bool = False) -> bool:
        g = self._guarantee.with_samples(size, "given")
        key = (*b"samples", self._place[0], len(self._tried))
        auditor = self._session.auditor(runner, g, key, self._alphas, self._place)
        model, recorder = auditor.model, auditor.recorder
        with suppress(NeverAnswered):
            carried = [model.adopted(subject) for subject in self._carried]
            if not auditor.refute(auditor.race(carried, heats=1)):
                first = [*carried, *model.tuned()] or next(model.rounds()).subjects
                if not auditor.refute(auditor.race(first)) and is_whole:
                    auditor.refute(auditor.suspects())
            if is_whole and not auditor.refutation:
                auditor.finish()
        if auditor.refutation:
            self._refuter, outcome = auditor, "refuted"
            found = auditor.refutation.last.subject
            self._carried = list(islice([found, *self._carried], _CARRIED))
        else:
            report = auditor.report()
            outcome = report.verdict if is_whole or report.findings else "survived"
            if outcome != "survived":
                self._last = report
            self._silent += recorder.broken_runs == recorder.runs and size > _GROWTH**2
        self._tried.append((size, outcome))
        return outcome in ("survived", "passed")

    def result(self) -> Threshold:
        refuted = self._refuter.report() if self._refuter else None
        return Threshold(
            self._guarantee, refuted, self._last, tuple(self._tried), self._is_complete
        )
