"""`compare`: many learners under one claim, each with its row whatever it does."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from halfspec._audit.classes.base import blaming
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.kinds import claims_with_data
from halfspec._audit.options import AuditOptions, AuditRunOptions
from halfspec._audit.result import VERDICTS, Audit, GuaranteeReport
from halfspec._audit.session import Session
from halfspec._audit.terms import Json, wrap
from halfspec._core.junit import JunitCase
from halfspec._core.options import keywords
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._core.text import printable, table
from halfspec._learners.options import LearnerOptions
from halfspec._read.options import DataReading
from halfspec._run.faults import TargetError

_HEADER = ("learner", "verdict", "samples", "runs", "evidence")


@dataclass(frozen=True)
class LearnerEntry:
    """One learner's row in a comparison."""

    learner: str
    audit: Audit
    """It has no runs if the learner could not be loaded, or its turn never came."""
    cause: str | None = None
    """Why it could not be loaded."""

    @property
    def verdict(self) -> str:
        return "error" if self.cause else self.audit.verdict

    @property
    def evidence(self) -> str:
        """In one line."""
        sizes = self.audit.sizes
        if self.cause:
            return self.cause
        if self.audit.counterexample:
            return self.audit.counterexample.evidence
        for finding in self.audit.findings:
            return f"{finding.kind} in {finding.stage}: {finding.message}"
        if self.audit.passed:
            is_easy = any(size.lookup for size in sizes)
            return f"nothing was found{', but a lookup table would pass too' if is_easy else ''}"
        if any(size.runs or size.ruled_out for size in sizes):
            return self.audit.worst.headline(self.audit.alpha).partition(": ")[2].rstrip(".")
        return "it was not run"

    def row(self) -> tuple[object, ...]:
        samples = max(size.guarantee.samples for size in self.audit.sizes)
        runs = sum(size.runs for size in self.audit.sizes)
        return self.learner, self.verdict, samples or "", runs, self.evidence

    def __str__(self) -> str:
        return printable(self.cause) if self.cause else str(self.audit)

    def to_json(self) -> Json:
        own = {"learner": self.learner, "verdict": self.verdict, "evidence": self.evidence}
        return self.audit.to_json() | own


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """One entry for each learner, in the order given. It is true only if every one passed."""

    job = "compare"

    guarantees: tuple[Guarantee, ...]
    learners: tuple[LearnerEntry, ...]

    @property
    def verdict(self) -> str:
        return min((entry.verdict for entry in self.learners), key=VERDICTS.index)

    def to_json(self) -> Json:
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
        return {
            "claims": self._claims,
            "notes": self._notes,
            "header": _HEADER,
            "entries": self.learners,
        }

    def __str__(self) -> str:
        rows = [(*entry.row()[:-1], f"{entry.evidence:.200}") for entry in self.learners]
        passed = sum(entry.verdict == "passed" for entry in self.learners)
        total = f"{passed} of {len(rows)} passed. A pass is evidence, not proof."
        listing = table([_HEADER, *rows], right=(2, 3))
        return "\n\n".join([*self._claims, listing, total, *map(wrap, self._notes)])

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.learners)} learners: {self.verdict}>"

    @property
    def _claims(self) -> list[str]:
        return [g.statement("each learner") for g in self.guarantees]

    @property
    def _notes(self) -> list[str]:
        """Each stands once, however many learners it is true of."""
        audits = [entry.audit for entry in self.learners]
        sizes = (size for audit in audits for size in audit.sizes)
        notes = [size.lookup.in_words(size.guarantee) for size in sizes if size.lookup]
        return list(dict.fromkeys(filter(None, [*notes, audits[0].reading])))


@keywords
def compare(
    learners: Iterable[object] | Mapping[str, object],
    claim: AuditOptions,
    handling: LearnerOptions,
    reading: DataReading,
    running: AuditRunOptions,
) -> Comparison:
    """Audit each learner under one claim. A mapping gives them names.

    `alpha` and `time_limit` hold for each learner. The data is read and solved once for all.
    """
    if isinstance(learners, str):
        raise ValueError("compare takes a list of learners")
    if isinstance(learners, Mapping):
        named = list(learners.items())
    else:
        named = [(_name(learner), learner) for learner in learners]
    if not named:
        raise ValueError("there is no learner to compare")
    guarantees, data = claims_with_data(claim, reading)
    unrun = tuple(map(GuaranteeReport, guarantees))
    blank = Audit(
        "", running.alpha, running.seed, unrun, handling.conventions, data.reading if data else None
    )
    entries = [LearnerEntry(name, replace(blank, learner=name)) for name, _ in named]

    with suppress(*running.interrupts), blaming(type(guarantees[0].audited)):
        if data:  # First, so that it takes none of the first learner's time.
            running.progress("solving your data", 0)
            data.solve(guarantees, running.time_limit)
        for place, (name, learner) in enumerate(named):

            def show(words: str, share: float, place: int = place) -> None:
                running.progress(f"learner {place + 1}: {words}", (place + share) / len(named))

            try:
                watched = replace(running, on_progress=show)
                session = Session(learner, guarantees, claim, handling, watched, data)
                entries[place] = LearnerEntry(name, session.audit())
            except TargetError as error:
                entries[place] = replace(entries[place], cause=str(error))
                continue
            if session.was_interrupted:
                break
    return Comparison(tuple(guarantees), tuple(entries))


def _name(learner: object) -> str:
    if isinstance(learner, str):
        return learner
    name = getattr(learner, "name", None) or getattr(learner, "__name__", None)
    return str(name or type(learner).__name__)


def _as_text(cell: object) -> object:
    """A spreadsheet takes a cell that starts with one of these for a formula."""
    if not isinstance(cell, str):
        return cell
    words = printable(cell)
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words
