"""What `audit` and `replay` return, as JSON and in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from textwrap import indent
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from halfspec._audit.classes.base import blaming
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.lookup import LookupNote
from halfspec._audit.scenarios import Refuting, Saved
from halfspec._audit.sequential import SequentialTest
from halfspec._audit.terms import REPLAYED, Json, wrap
from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._core.text import printable, table
from halfspec._learners.options import PLAIN, Conventions
from halfspec._read.source import PathLike

if TYPE_CHECKING:
    from halfspec._audit.data import DataReport
    from halfspec._audit.model import ConfirmingTest
    from halfspec._audit.recorder import Finding
    from halfspec._audit.samples import Threshold

Part = TypeVar("Part", bound="GuaranteeReport | Threshold")
VERDICTS = ("refuted", "error", "inconclusive", "passed", "skipped")
"""The worst first. Only a part of an audit can be skipped."""
_POWER = 0.9
_LONGEST_SCRIPT_TO_PRINT = 5000


@dataclass(frozen=True)
class Confirmation:
    """One test of a suspect on fresh runs."""

    family: str
    runs: int
    failures: int
    refuted: bool
    test: "ConfirmingTest"

    def to_json(self) -> Json:
        counts = {"runs": self.runs, "failures": self.failures, "refuted": self.refuted}
        return {"family": self.family, **counts, "alpha": to_json(self.test.alpha)}


@dataclass(frozen=True)
class RunCount:
    """Fresh runs on one distribution."""

    runs: int
    failures: int
    """A run that broke down counts here too."""


@dataclass
class GuaranteeReport:
    """The audit of one claim: at one n and one ε, and of one law. It is filled in as that runs."""

    guarantee: Guarantee
    counterexample: Refuting | None = None
    findings: tuple["Finding", ...] = ()
    is_complete: bool = False
    ruled_out: str | None = None
    """Why the claim does not apply to the learner."""
    families: Counter[str] = field(default_factory=Counter)
    """How many distributions came from each."""
    steered: int = 0
    skipped: int = 0
    runs: int = 0
    broken_runs: int = 0
    excuses: Counter[str] = field(default_factory=Counter)
    """The broken runs that say nothing against the learner, by their cause."""
    largest_excess: Fraction | None = None
    confirmations: list[Confirmation] = field(default_factory=list)
    data: "DataReport | None" = None
    tested: int | None = None
    """Under the uniform distribution: the random points that judge a run, if not all points do."""
    allowed_error: Fraction | None = None
    """The share of those that may be wrong."""
    most_mistakes: int | None = None
    without_noise: RunCount | None = None
    """On the counterexample's points, with no label flipped."""
    cleared: list[RunCount] = field(default_factory=list)
    """For `samples`: on the counterexamples to smaller sizes."""
    hypotheses: Counter[str] | None = None
    """For a proper learner: how many were "checked", and how many stayed "undecided"."""

    @property
    def verdict(self) -> str:
        if self.ruled_out:
            return "skipped"
        if self.counterexample:
            return "refuted"
        if self.findings:
            return "error"
        return "passed" if self.is_complete and not self._is_mostly_lost else "inconclusive"

    @property
    def distributions(self) -> int:
        return self.families.total()

    @property
    def lost_runs(self) -> int:
        return self.excuses.total()

    @property
    def _is_mostly_lost(self) -> bool:
        return 2 * self.lost_runs > self.runs

    @cached_property
    def detectable(self) -> float | None:
        """After a pass: the failure rate that each confirmation had the power to refute."""
        if self.verdict != "passed" or not self.confirmations:
            return None
        test = self.confirmations[-1].test
        return test.detectable(_POWER) if isinstance(test, SequentialTest) else None

    @cached_property
    def lookup(self) -> LookupNote | None:
        """After a pass: whether a lookup table would have passed too."""
        is_telling = self.verdict == "passed" and REPLAYED not in self.families
        return self.guarantee.lookup_note() if is_telling else None

    @property
    def scenario(self) -> Saved | None:
        """What is worth replaying: the counterexample, or else the input of a finding."""
        inputs = (finding.scenario for finding in self.findings if finding.scenario)
        return self.counterexample or next(inputs, None)

    @property
    def script(self) -> str | None:
        """Python that shows the counterexample, or else a breakdown, without halfspec."""
        breakdowns = (each.scenario for each in self.findings if each.kind != "modified-input")
        shown = self.counterexample or next(breakdowns, None)
        return shown.script if shown else None

    def to_json(self) -> Json:
        plain = (
            *("ruled_out", "distributions", "families", "steered", "skipped", "runs"),
            *("broken_runs", "lost_runs", "largest_excess", "tested", "allowed_error"),
            *("most_mistakes", "without_noise", "hypotheses", "script"),
        )
        return {
            **self.guarantee.to_json(),
            "verdict": self.verdict,
            "stated_samples": to_json(self.guarantee.stated),
            "complete": self.is_complete,
            **{name: to_json(getattr(self, name)) for name in plain},
            "detectable_rate": self.detectable and str(Fraction(str(self.detectable))),
            "confirmations": [done.to_json() for done in self.confirmations],
            "table_would_pass": to_json(self.lookup),
            "data": self.data and self.data.to_json(),
            "findings": [finding.to_json() for finding in self.findings],
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }

    def describe(self, learner: str, alpha: Fraction) -> str:
        with blaming(type(self.guarantee.audited)):
            parts = [self.guarantee.statement(learner), wrap(self.headline(alpha))]
            parts += [str(self.counterexample)] if self.counterexample else []
            parts += map(wrap, self.remarks())
            parts += map(str, self.findings)
        if (script := self.script) and len(script) > _LONGEST_SCRIPT_TO_PRINT:
            parts.append("The JSON and the page have a script that shows it without halfspec.")
        elif script:
            lines = printable(script.rstrip(), keep_lines=True)
            parts += ["This script shows it without halfspec:", indent(lines, "    ")]
        return "\n\n".join(parts)

    def headline(self, alpha: Fraction) -> str:
        if self.ruled_out:
            return f"Skipped: {self.ruled_out}."
        if self.counterexample:
            cut = "" if self.is_complete else " The audit was stopped before it had shrunk this."
            return f"Refuted: {self.counterexample.headline(alpha)}{cut}"
        if self.findings:
            if self.broken_runs == self.runs:
                return "Error: it never answered, so the claim could not be tested."
            cut = "" if self.is_complete else " The audit was stopped before the end."
            return f"Error: the claim was not refuted, but see the findings below.{cut}"
        if self._is_mostly_lost:
            return "Inconclusive: most runs were lost, so too little was compared."
        if not self.is_complete:
            return "Inconclusive: the audit was stopped before the end, with nothing found so far."
        return "Passed: nothing was found. This is evidence, not proof."

    def remarks(self) -> Iterator[str]:
        g = self.guarantee
        if self.runs and not self.counterexample:
            yield g.tried(self)
        if control := self.without_noise:
            runs = f"{control.failures} of {control.runs} runs"
            cause = "" if control.failures else ", so the noise is the cause"
            yield f"Without the noise, it failed on the same points in {runs}{cause}."
        yield from g.remarks(self)
        if self.detectable is not None:
            missed = f"Could have missed: a failure rate below {self.detectable}"
            if REPLAYED in self.families:
                yield f"{missed}. No other distribution was tried."
            else:
                yield f"{missed} on the closest calls, and a higher one on the others."
        if self.lookup:
            yield self.lookup.in_words(g)
        if self.hypotheses is not None and self.verdict == "passed":
            checked, undecided = self.hypotheses["checked"], self.hypotheses["undecided"]
            ending = ", each on a few hundred points at most."
            if undecided:
                ending = f". For {undecided:,} more that was too hard to settle."
            yield f"Proper: {checked:,} hypotheses were held against the class{ending}"
        if self.data:
            yield self.data.in_words(g)


@dataclass(frozen=True, repr=False)
class LearnerReport(Report, Generic[Part]):
    """What was found about one learner, under one or more claims."""

    learner: str
    alpha: Fraction
    seed: int
    sizes: tuple[Part, ...]
    """One for each n and ε, and for each law."""

    @property
    def worst(self) -> Part:
        """The first of the sizes with the worst verdict."""
        return min(self.sizes, key=lambda size: VERDICTS.index(size.verdict))

    @property
    def verdict(self) -> str:
        return "inconclusive" if self.worst.verdict == "skipped" else self.worst.verdict

    @property
    def counterexample(self) -> Refuting | None:
        return self.worst.counterexample

    def save(self, path: PathLike) -> bool:
        """Write the counterexample, or else a finding's input. Return whether there was one."""
        scenario = self.worst.scenario
        if scenario is not None:
            scenario.save(path)
        return scenario is not None

    def junit_cases(self) -> list[JunitCase]:
        kinds = JUNIT_KINDS | {"skipped": "error" if self.worst.verdict == "skipped" else "skipped"}
        return [
            JunitCase(
                f"{self.learner} at {size.guarantee.title}",
                kinds.get(size.verdict),
                size.verdict,
                size.describe(self._named, self.alpha),
            )
            for size in self.sizes
        ]

    @property
    def _named(self) -> str:
        return self.learner


@dataclass(frozen=True, repr=False)
class Audit(LearnerReport[GuaranteeReport]):
    """The verdict on one learner, with its evidence. It is true only if the learner passed."""

    job = "audit"
    conventions: Conventions = PLAIN
    reading: str | None = None
    """How the user's data was read."""

    @property
    def findings(self) -> tuple["Finding", ...]:
        return tuple(finding for size in self.sizes for finding in size.findings)

    @property
    def distributions(self) -> int:
        return sum(size.distributions for size in self.sizes)

    @property
    def laws(self) -> dict[str, str]:
        """The worst verdict on each law that was asked for."""
        verdicts: dict[str, list[str]] = {}
        for size in self.sizes:
            if law := size.guarantee.to_json()["law"]:
                verdicts.setdefault(law, []).append(size.verdict)
        return {law: min(each, key=VERDICTS.index) for law, each in verdicts.items()}

    def to_json(self) -> Json:
        """The top level has the claim and evidence of the worst size, and totals over all."""
        worst = self.worst.to_json()
        shared = [*self.worst.guarantee.to_json(), "data", "table_would_pass", "counterexample"]
        return {
            "verdict": self.verdict,
            "laws": self.laws,
            "learner": self.learner,
            "alpha": float(self.alpha),
            "seed": self.seed,
            **self.conventions.to_json(),
            "reading": self.reading,
            "distributions": self.distributions,
            "findings": [finding.to_json() for finding in self.findings],
            **{name: worst[name] for name in shared},
            "sizes": [size.to_json() for size in self.sizes],
        }

    def page_fields(self) -> dict[str, Any]:
        from halfspec._audit.page import section

        return {"sizes": [section(self._named, size, self.alpha) for size in self.sizes]}

    def __str__(self) -> str:
        parts = [
            size.describe(self._named, self.alpha)
            for size in self.sizes
            if size is self.worst
            or not size.guarantee.is_terse
            or size.verdict not in ("passed", "skipped")
        ]
        if self.reading:
            parts.append(wrap(self.reading))
        if len(self.sizes) > 1:
            rows = [s.guarantee.summary(s) | {"verdict": s.verdict} for s in self.sizes]
            parts.append(table([list(rows[0]), *(list(row.values()) for row in rows)]))
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return f"<Audit of {printable(self.learner)}: {self.verdict}>"

    @property
    def _named(self) -> str:
        return " ".join([self.learner, *self.conventions.flags()])
