"""`compare`: many learners under one claim, each with its row whatever it does."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from halfspec._audit import text
from halfspec._audit.api import audit, split_options
from halfspec._audit.claiming import claims
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.report import VERDICTS, Verdict
from halfspec._audit.result import Audit
from halfspec._audit.scenarios import Counterexample, SequenceCounterexample
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._core.text import printable, table
from halfspec._run.faults import TargetError

_HEADER = ("learner", "verdict", "samples", "runs", "evidence")


@dataclass(frozen=True)
class Entry:
    learner: str
    audit: Audit | None
    """None if the learner could not be loaded, or its turn never came."""
    cause: str | None = None
    """Why it could not be loaded."""

    @property
    def verdict(self) -> Verdict:
        if self.audit is not None:
            return self.audit.verdict
        return "error" if self.cause else "inconclusive"

    @property
    def evidence(self) -> str:
        """In one line."""
        if self.audit is None:
            return self.cause or "it was not run"
        found, findings = self.audit.counterexample, self.audit.findings
        if isinstance(found, SequenceCounterexample):
            return f"{found.mistakes:,} mistakes in {len(found.sequence):,} steps"
        if found:
            points = len(found.answers) if isinstance(found, Counterexample) else 0
            where = f" on {points:,} point{'' if points == 1 else 's'}" if points else ""
            runs = f"{found.failures} of {found.runs} runs"
            return f"error {float(found.error):.3f}{where}, failing {runs}"
        if findings:
            return f"{findings[0].kind} in {findings[0].stage}: {findings[0].message}"
        return "nothing was found" if self.audit else "it was stopped before the end"

    def row(self) -> tuple[object, ...]:
        sizes = self.audit.sizes if self.audit is not None else ()
        samples = max((size.guarantee.samples for size in sizes), default=0)
        runs = sum(size.runs for size in sizes)
        return self.learner, self.verdict, samples or "", runs, self.evidence

    def __str__(self) -> str:
        return printable(self.evidence) if self.audit is None else str(self.audit)

    def to_json(self) -> dict[str, Any]:
        blank: dict[str, Any] = {"counterexample": None, "findings": []}
        details = blank if self.audit is None else self.audit.to_json()
        return {
            **details,
            "learner": self.learner,
            "verdict": self.verdict,
            "evidence": self.evidence,
        }


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """One entry for each learner, in the order given. It is true only if every one passed."""

    job = "compare"

    guarantees: tuple[Guarantee, ...]
    learners: tuple[Entry, ...]

    @property
    def verdict(self) -> Verdict:
        return min((entry.verdict for entry in self.learners), key=VERDICTS.index)

    def to_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "learners": [entry.to_json() for entry in self.learners]}

    def to_csv(self) -> str:
        """What `--csv` writes. No cell is a formula to a spreadsheet."""
        file = io.StringIO()
        rows = ([_as_text(cell) for cell in entry.row()] for entry in self.learners)
        csv.writer(file, lineterminator="\n").writerows([_HEADER, *rows])
        return file.getvalue()

    def junit_cases(self) -> list[JunitCase]:
        return [
            JunitCase(entry.learner, JUNIT_KINDS.get(entry.verdict), entry.verdict, str(entry))
            for entry in self.learners
        ]

    def page_fields(self) -> dict[str, Any]:
        return {"claims": self._claims(), "header": _HEADER, "entries": self.learners}

    def __str__(self) -> str:
        rows = [(*entry.row()[:-1], f"{entry.evidence:.200}") for entry in self.learners]
        passed = sum(entry.verdict == "passed" for entry in self.learners)
        total = f"{passed} of {len(rows)} passed. A pass is evidence, not proof."
        return "\n\n".join([*self._claims(), table([_HEADER, *rows], right=(2, 3)), total])

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.learners)} learners: {self.verdict}>"

    def _claims(self) -> list[str]:
        return [text.claim("each learner", g) for g in self.guarantees]


def compare(learners: Iterable[object] | Mapping[str, object], **options: Any) -> Comparison:
    """Audit each learner under one claim. A mapping gives them names.

    The options are those of `audit`, and `alpha` and `time_limit` hold for each learner.
    """
    if isinstance(learners, str):
        raise ValueError("compare takes a list of learners")
    named = (
        list(learners.items())
        if isinstance(learners, Mapping)
        else [(_name(x), x) for x in learners]
    )
    if not named:
        raise ValueError("there is no learner to compare")
    guarantees, _ = claims(**split_options(options)[0])
    interrupts = (KeyboardInterrupt,) if options.pop("stop_on_interrupt", False) else ()
    show = options.pop("on_progress", None) or (lambda words, share: None)
    entries = [Entry(name, None) for name, _ in named]
    with suppress(*interrupts):
        for i, (name, learner) in enumerate(named):

            def show_one(words: str, share: float, i: int = i) -> None:
                show(f"learner {i + 1}: {words}", (i + share) / len(named))

            try:
                entries[i] = Entry(name, audit(learner, **options, on_progress=show_one))
            except TargetError as error:
                entries[i] = Entry(name, None, str(error))
    return Comparison(tuple(guarantees), tuple(entries))


def _name(learner: object) -> str:
    if isinstance(learner, str):
        return learner
    return str(
        getattr(learner, "name", None) or getattr(learner, "__name__", type(learner).__name__)
    )


def _as_text(cell: object) -> object:
    """A spreadsheet takes a cell that starts with one of these for a formula."""
    if not isinstance(cell, str):
        return cell
    words = printable(cell)
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words
