"""`samples`: the largest size at which a learner is refuted, and the next at which it passes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, isqrt
from typing import Any

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.kinds import claims
from halfspec._audit.loop import Auditor
from halfspec._audit.options import AuditOptions, AuditRunOptions, SamplesOptions
from halfspec._audit.recorder import NeverAnswered
from halfspec._audit.result import VERDICTS, GuaranteeReport, LearnerReport
from halfspec._audit.scenarios import Refuting, Rows
from halfspec._audit.session import Session
from halfspec._audit.terms import Json, wrap
from halfspec._core.codec import to_json
from halfspec._core.options import keywords
from halfspec._core.text import printable, table
from halfspec._learners.options import LearnerOptions

_GROWTH = 4
_PRECISION = 1.04
"""The short tests end on two sizes within this ratio, or side by side."""
_FIRST_STEP_IF_UNDECIDED = 1.08
_CARRIED = 3
_MOST_SILENT_SIZES = 4


@dataclass(frozen=True)
class Threshold:
    """The answer at one n and one ε."""

    guarantee: Guarantee
    """At the largest size that may be tried."""
    refuted: GuaranteeReport | None
    """The audit at the largest size that was refuted."""
    unrefuted: GuaranteeReport | None
    """The last audit that passed or broke down."""
    tried: tuple[tuple[int, str], ...]
    """Each size, with "refuted", "error", "passed", "undecided", or "survived" for a short test."""

    @property
    def refuted_at(self) -> int | None:
        return self.refuted.guarantee.samples if self.refuted else None

    @property
    def passed_at(self) -> int | None:
        last = self.unrefuted
        return last.guarantee.samples if last and last.verdict == "passed" else None

    @property
    def counterexample(self) -> Refuting | None:
        return self.refuted.counterexample if self.refuted else None

    scenario = counterexample

    @property
    def broken(self) -> GuaranteeReport | None:
        """The audit whose findings kept the learner from passing, above any refuted size."""
        last = self.unrefuted
        is_above = last and last.guarantee.samples >= (self.refuted_at or 0)
        return last if last and last.findings and is_above else None

    @property
    def verdict(self) -> str:
        if self.passed_at:
            return "passed"
        if self.broken:
            return "error"
        return "refuted" if self.refuted_at == self.guarantee.samples else "inconclusive"

    def to_json(self) -> Json:
        claim = self.guarantee.to_json()
        del claim["samples"], claim["samples_from"]
        findings = self.broken.findings if self.broken else ()
        return {
            "verdict": self.verdict,
            **claim,
            "refuted_at": self.refuted_at,
            "passed_at": self.passed_at,
            "cleared": to_json(self.unrefuted.cleared if self.unrefuted and self.passed_at else ()),
            "stated_samples": to_json(self.guarantee.stated),
            "tried": [{"samples": size, "outcome": outcome} for size, outcome in self.tried],
            "findings": [finding.to_json() for finding in findings],
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }

    def row(self) -> tuple[object, ...]:
        g = self.guarantee
        no_pass = f"none to {g.samples:,}" if self.verdict == "refuted" else self.verdict
        sizes = ((self.refuted_at, "none"), (self.passed_at, no_pass), (g.stated, "nothing"))
        return g.n, g.epsilon, *(f"{size:,}" if size else words for size, words in sizes)

    def describe(self, learner: str, alpha: Fraction) -> str:
        """The refutation, and what stopped the learner above it. A pass only if that is all."""
        reports = [report for report in (self.refuted, self.broken) if report]
        reports = reports or [self.unrefuted or GuaranteeReport(self.guarantee)]
        return "\n\n".join(report.describe(learner, alpha) for report in reports)


@dataclass(frozen=True, repr=False)
class SampleSizes(LearnerReport[Threshold]):
    """How many examples a learner needs. Of several sizes, it speaks of the hardest."""

    job = "samples"
    most: int

    @property
    def worst(self) -> Threshold:
        return min(self.sizes, key=lambda s: (VERDICTS.index(s.verdict), -(s.passed_at or 0)))

    @property
    def refuted_at(self) -> int | None:
        """The largest size that was refuted. Only this number is proved, up to `alpha`."""
        return self.worst.refuted_at

    @property
    def passed_at(self) -> int | None:
        """The least size above that which cleared every counterexample, and passed the audit."""
        return self.worst.passed_at

    def to_json(self) -> Json:
        run = {"learner": self.learner, "alpha": float(self.alpha), "seed": self.seed}
        sizes = [size.to_json() for size in self.sizes]
        return {**self.worst.to_json(), **run, "most": self.most, "sizes": sizes}

    def page_fields(self) -> dict[str, Any]:
        from halfspec._audit.page import curve

        texts = [size.describe(self.learner, self.alpha) for size in self.sizes]
        fields = {"rows": self._rows, "caveat": self._caveat, "texts": texts}
        return fields | {"curve": curve(self.sizes)}

    def __str__(self) -> str:
        hardest = self.worst.describe(self.learner, self.alpha)
        return "\n\n".join([hardest, table(self._rows, right=range(5)), wrap(self._caveat)])

    def __repr__(self) -> str:
        sizes = f"from {self.refuted_at} to {self.passed_at}"
        return f"<SampleSizes of {printable(self.learner)}: {sizes}>"

    @property
    def _caveat(self) -> str:
        confidence = f"{float(100 - 100 * self.alpha):.10g}%"
        return (
            f"With {confidence} confidence, each refuted size is too few. With the same "
            "confidence, at a size that passed, each counterexample to a smaller one fails at most "
            "delta, also when it is tuned again to that size. The rest of a pass is evidence, not "
            "proof: a distribution that was not tried may need more."
        )

    @property
    def _rows(self) -> Rows:
        header = ("n", "epsilon", "refuted at", "passed at", "it states")
        return [header, *(size.row() for size in self.sizes)]


@keywords
def samples(
    learner: object, claim: SamplesOptions, handling: LearnerOptions, running: AuditRunOptions
) -> SampleSizes:
    """Find how many examples a learner needs, up to `most`, for each n and ε.

    All the refutations together are wrong with probability at most `alpha`.
    """
    options = AuditOptions.of(claim, samples=claim.most)
    session = Session(learner, claims(options), options, handling, running)
    searches = [_SizeSearch(session, place) for place in range(len(session.guarantees))]
    with session.opened():
        for g in session.guarantees:
            session.check_entries(g)
        for search in searches:
            search.run()
    found = tuple(search.result() for search in searches)
    return SampleSizes(session.target.name, running.alpha, running.seed, found, claim.most)


class _SizeSearch:
    """It narrows a bracket by short tests. Only the whole audit can close it from above."""

    def __init__(self, session: Session, place: int) -> None:
        self._session, self._place = session, place
        self._guarantee = session.guarantees[place]
        self._most = self._guarantee.samples
        self._alphas_to_refute, self._alphas_to_clear = session.shares(), session.shares()
        self._refuter: Auditor[Any] | None = None
        """The one at the largest size."""
        self._known: list[Any] = []
        """Every counterexample so far, the latest first."""
        self._unrefuted: GuaranteeReport | None = None
        self._tried: list[tuple[int, str]] = []
        self._silent = 0

    def run(self) -> None:
        start = self._session.prepared(self._guarantee)
        self._guarantee = start.guarantee
        if start.findings:
            self._unrefuted = start
            return
        low, growth = 0, float(_GROWTH)
        while (high := self._least_survivor(low, growth)) is not None:
            self._shrink_latest()
            step = _FIRST_STEP_IF_UNDECIDED
            while (outcome := self._test(high, is_whole=True)) == "undecided" and high < self._most:
                high, step = self._grown(high, step), min(_GROWTH, step**1.5)
            if outcome == "passed":
                return
            # What the short tests missed may be a near miss, or a fault at every size.
            low, growth = high, _PRECISION
        self._shrink_latest()

    def result(self) -> Threshold:
        refuted = self._refuter.report() if self._refuter else None
        return Threshold(self._guarantee, refuted, self._unrefuted, tuple(self._tried))

    def _least_survivor(self, low: int, growth: float) -> int | None:
        """A size above `low` that survives a short test, close above one that does not."""
        while True:
            if low >= self._most or self._silent >= _MOST_SILENT_SIZES:
                return None
            high = self._grown(low, growth)
            if self._test(high) == "survived":
                break
            low, growth = high, min(_GROWTH, growth**2)
        while high > max(low + 1, ceil(low * _PRECISION)):
            middle = max(low + 1, isqrt(low * high))
            low, high = (low, middle) if self._test(middle) == "survived" else (middle, high)
        return high

    def _grown(self, size: int, factor: float) -> int:
        return min(self._most, max(size + 1, int(size * factor)))

    def _shrink_latest(self) -> None:
        """The counterexample that the report shows is one more to clear."""
        if self._refuter:
            self._refuter.finish()
            if self._refuter.refuter not in self._known:
                self._known.insert(0, self._refuter.refuter)

    def _test(self, size: int, is_whole: bool = False) -> str:
        g = replace(self._guarantee, samples=size)
        key = (*b"samples", self._place, len(self._tried))
        auditor = self._session.auditor(g, key, self._alphas_to_refute, self._place)
        with suppress(NeverAnswered):
            if not is_whole:
                auditor.search_briefly(self._known[:_CARRIED])
            elif auditor.clears(self._known, next(self._alphas_to_clear)):
                auditor.search()
                if not auditor.refuter:
                    auditor.finish()
        outcome = self._keep(auditor, "undecided" if is_whole else "survived")
        self._tried.append((size, outcome))
        return outcome

    def _keep(self, auditor: Auditor[Any], otherwise: str) -> str:
        """Take in what a test found, and return its outcome."""
        if auditor.refuter:
            self._refuter = auditor
            self._known.insert(0, auditor.refuter)
            return "refuted"
        report = auditor.report()
        if report.verdict == "inconclusive":
            return otherwise
        self._unrefuted = report
        is_silent = report.broken_runs == report.runs
        self._silent += is_silent and report.guarantee.samples > _GROWTH**2
        return report.verdict
