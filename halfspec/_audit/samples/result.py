"""What `samples` returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec._audit import text
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.report import VERDICTS, GuaranteeReport, Verdict
from halfspec._audit.scenarios import Refuting
from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._core.text import table
from halfspec._read.source import PathLike


@dataclass(frozen=True)
class Threshold:
    """The answer at one n and one ε."""

    guarantee: Guarantee
    refuted: GuaranteeReport | None
    """The audit at the largest size that was refuted."""
    unrefuted: GuaranteeReport | None
    """The last audit that passed or broke down."""
    tried: tuple[tuple[int, str], ...]
    """Each size, with "refuted", "error", "passed", or "survived" for a short test."""
    is_complete: bool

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

    @property
    def broken(self) -> GuaranteeReport | None:
        """The audit whose findings kept the learner from passing, above any refuted size."""
        last = self.unrefuted
        is_above = last and last.guarantee.samples >= (self.refuted_at or 0)
        return last if last and last.findings and is_above else None

    @property
    def verdict(self) -> Verdict:
        if self.passed_at:
            return "passed"
        if self.broken:
            return "error"
        return "refuted" if self.is_complete else "inconclusive"

    def to_json(self) -> dict[str, Any]:
        claim = self.guarantee.to_json()
        del claim["samples"], claim["samples_from"]
        return {
            "verdict": self.verdict,
            **claim,
            "refuted_at": self.refuted_at,
            "passed_at": self.passed_at,
            "stated_samples": to_json(self.guarantee.stated),
            "tried": [{"samples": size, "outcome": outcome} for size, outcome in self.tried],
            "findings": [finding.to_json() for finding in self.broken.findings]
            if self.broken
            else [],
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }


@dataclass(frozen=True, repr=False)
class SampleSizes(Report):
    """How many examples a learner needs. Of several sizes, it speaks of the hardest."""

    job = "samples"

    learner: str
    alpha: Fraction
    seed: int
    most: int
    sizes: tuple[Threshold, ...]
    """One for each n and ε."""

    @property
    def verdict(self) -> str:
        return self._hardest.verdict

    @property
    def refuted_at(self) -> int | None:
        """The largest size that was refuted. Only this number is proved, up to `alpha`."""
        return self._hardest.refuted_at

    @property
    def passed_at(self) -> int | None:
        """The least size above that at which the whole audit passed."""
        return self._hardest.passed_at

    @property
    def counterexample(self) -> Refuting | None:
        return self._hardest.counterexample

    def save(self, path: PathLike) -> bool:
        """Write the counterexample, for `replay`. Return whether there was one."""
        if self.counterexample:
            self.counterexample.save(path)
        return self.counterexample is not None

    def to_json(self) -> dict[str, Any]:
        run = {"learner": self.learner, "alpha": float(self.alpha), "seed": self.seed}
        sizes = [size.to_json() for size in self.sizes]
        return {**self._hardest.to_json(), **run, "most": self.most, "sizes": sizes}

    def junit_cases(self) -> list[JunitCase]:
        return [
            JunitCase(
                f"{self.learner} at n = {size.guarantee.n}, epsilon = {size.guarantee.epsilon}",
                JUNIT_KINDS.get(size.verdict),
                size.verdict,
                self._describe(size),
            )
            for size in self.sizes
        ]

    def page_fields(self) -> dict[str, Any]:
        from halfspec._audit.samples.plot import curve

        texts = [self._describe(size) for size in self.sizes]
        return {
            "rows": self._rows(),
            "caveat": self._caveat,
            "texts": texts,
            "curve": curve(self.sizes),
        }

    def __str__(self) -> str:
        parts = [self._describe(self._hardest), table(self._rows(), right=range(5))]
        return "\n\n".join([*parts, text.wrap(self._caveat)])

    def __repr__(self) -> str:
        return f"<SampleSizes of {self.learner}: from {self.refuted_at} to {self.passed_at}>"

    @property
    def _caveat(self) -> str:
        return (
            "Only a refutation is a proof: it shows that so many examples are too few, and all of "
            f"them together are wrong with probability at most {float(self.alpha):g}. A pass is "
            "evidence, and a distribution that was not tried may need more."
        )

    def _rows(self) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = [("n", "epsilon", "refuted at", "passed at", "it states")]
        for size in self.sizes:
            g, missing = (
                size.guarantee,
                f"none to {self.most:,}" if size.verdict == "refuted" else size.verdict,
            )
            counts = (size.refuted_at, size.passed_at, g.stated)
            cells = [
                f"{m:,}" if m else words
                for m, words in zip(counts, ("none", missing, "nothing"), strict=True)
            ]
            rows.append((g.n, g.epsilon, *cells))
        return rows

    def _describe(self, size: Threshold) -> str:
        """The refutation, and what stopped the learner above it. A pass only if that is all."""
        reports = [report for report in (size.refuted, size.broken) if report]
        reports = reports or [size.unrefuted or GuaranteeReport(size.guarantee)]
        return "\n\n".join(text.describe(self.learner, report, self.alpha) for report in reports)

    @property
    def _hardest(self) -> Threshold:
        return min(
            self.sizes, key=lambda size: (VERDICTS.index(size.verdict), -(size.passed_at or 0))
        )
