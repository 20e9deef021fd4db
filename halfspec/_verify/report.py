"""The results of `claims` and `verify`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from textwrap import fill, indent
from typing import Any, ClassVar

from halfspec import impl, spec
from halfspec._core.codec import to_json
from halfspec._core.junit import JunitCase
from halfspec._core.report import JUNIT_KINDS, Report
from halfspec._core.text import printable, table
from halfspec._verify.results import PROOFS, ClaimInfo, ClaimResult
from halfspec._verify.statistical import OutcomeRate

_JUNIT_KINDS = JUNIT_KINDS | {"open": "skipped", "cited": "skipped"}
_WIDTH = 100
_MEANINGS = {
    "holds": "every check passed",
    "erratum": "false as printed in the source; the corrected statement holds",
    "open": "a conjecture",
    "cited": "a theorem that no finite run can test",
    "refuted": "a check found a counterexample",
    "error": "a check or the plan does not work",
    "inconclusive": "nothing strong enough tested it",
    "proved": "the whole claim, by Z3 on its own code",
    "lemma": "a named step of the claim, by Z3",
    "mutants": "planted faults caught, which shows that the checks can fail",
    "certified": "by a certificate that was checked in exact arithmetic",
    "exhaustive": "on every case of a list, such as the smallest",
    "randomized": "on cases that Hypothesis drew",
    "statistical": "on random samples, with a false-alarm rate of at most {false_alarm:.0e}",
}


@dataclass(frozen=True)
class ClaimList(Report, Sequence[ClaimInfo]):
    """What `halfspec claims` prints. It is a sequence of the claims."""

    job: ClassVar[str] = "claims"
    claims: tuple[ClaimInfo, ...]

    @property
    def verdict(self) -> str:
        return "done"

    def to_json(self) -> dict[str, Any]:
        return {"claims": to_json(self.claims)}

    def __getitem__(self, index: Any) -> Any:
        return self.claims[index]

    def __len__(self) -> int:
        return len(self.claims)

    def __str__(self) -> str:
        return sections(
            (f"{c.id} - {c.status}", f"{wrapped(c.statement)}\n{c.source}".strip() or "-")
            for c in self.claims
        )


@dataclass(frozen=True)
class Verification(Report):
    """A result for each claim. It is true only if each of them is."""

    job: ClassVar[str] = "verify"
    claims: tuple[ClaimResult, ...]
    profile: str
    seed: int

    @property
    def verdict(self) -> str:
        failures = {result.status for result in self.claims if not result.passed}
        if failures == {"inconclusive"}:
            return "inconclusive"
        return "failed" if failures else "passed"

    @property
    def false_alarm(self) -> Fraction:
        """A bound on the chance that the statistical checks refute a true claim."""
        return sum((result.false_alarm for result in self.claims), Fraction(0))

    def to_json(self) -> dict[str, Any]:
        """What `verify --json` prints. It has no timings, so a seed fixes every byte."""
        document: dict[str, Any] = to_json(self)
        for entry, result in zip(document["claims"], self.claims, strict=True):
            del entry["seconds"]
            for name in ("proof", "for_all", "bounded", "axioms"):
                entry[name] = to_json(getattr(result, name))
        whole = ("verdict", "passed", "false_alarm")
        return document | {name: to_json(getattr(self, name)) for name in whole}

    def junit_cases(self) -> list[JunitCase]:
        return [
            JunitCase(
                result.id,
                _JUNIT_KINDS.get(result.status),
                result.reason or result.status,
                result.details(),
                result.seconds,
            )
            for result in self.claims
        ]

    def page_fields(self) -> dict[str, Any]:
        return {"results": self.claims, "tally": _tally(self.claims), "staircase": _staircase}

    def __str__(self) -> str:
        remarks = [printable(line) for result in self.claims if result for line in _remarks(result)]
        last = f"{self.verdict.capitalize()}. {_tally(self.claims)}"
        blocks = [
            self._table(),
            self._legend(),
            "\n".join(remarks),
            *(failure(result) for result in self.claims if not result),
            f"{last} Profile {self.profile}, seed {self.seed}.",
        ]
        return "\n\n".join(filter(None, blocks))

    def _table(self) -> str:
        rows = [("Claim", "Status", "Proof", "Cases", "Mutants", "Tests"), *map(_row, self.claims)]
        if any(result.mutants for result in self.claims):
            return table(rows, right={3, 4})
        return table([(*row[:4], row[5]) for row in rows], right={3})

    def _legend(self) -> str:
        used = {word for r in self.claims for word in (r.status, r.proof, *_tests(r))}
        used |= {"mutants" for result in self.claims if result.mutants}
        legend = table([(word, meaning) for word, meaning in _MEANINGS.items() if word in used])
        return legend.format(false_alarm=float(self.false_alarm))


def wrapped(text: str, hanging: str = "") -> str:
    """Paragraphs that fit under an indent of four."""
    paragraphs = text.split("\n\n")
    return "\n\n".join(fill(p, _WIDTH - 4, subsequent_indent=hanging) for p in paragraphs)


def sections(titled: Iterable[tuple[str, str]]) -> str:
    """Each title with its body indented. One with no body is left out."""
    blocks = [f"{title}\n{indent(body, '    ')}" for title, body in titled if body]
    return printable("\n\n".join(blocks), keep_lines=True)


def failure(result: ClaimResult) -> str:
    lines = [f"{result.id} - {result.status}", result.source, *result.details().splitlines()]
    # Cases and commands stay on one line, so that they can be copied.
    fitted = (line if line.startswith(("  ", "Repeat")) else fill(line, _WIDTH) for line in lines)
    return printable("\n".join(filter(None, fitted)), keep_lines=True)


def extent(bounded: Sequence[str]) -> str:
    return "within bounds" if bounded else "for every size"


def _tally(results: Sequence[ClaimResult]) -> str:
    counts = Counter(result.status for result in results)
    statuses = ", ".join(f"{status}: {count}" for status, count in counts.items())
    ran = [result for result in results if result.checks or result.status not in ("open", "cited")]
    proofs = Counter(f"Proved {extent(result.bounded)}" for result in results if result.proved)
    shares = sorted(proofs.items()) or [("Proved", 0)]
    return " ".join([f"{statuses}.", *(f"{how}: {n} of {len(ran)} that ran." for how, n in shares)])


def _tests(result: ClaimResult) -> list[str]:
    return [kind for kind in result.evidence if kind not in PROOFS]


def _row(result: ClaimResult) -> tuple[str, ...]:
    caught = f"{result.mutants_caught}/{result.mutants}" if result.mutants else "-"
    tests = ", ".join(_tests(result))
    passed = (rate for check in result.checks if check.passed for rate in check.rates)
    rates = [rate for rate in passed if rate.runs and rate.verdict == "passed"]
    if shown := [rate for rate in rates if not isinstance(rate, OutcomeRate)] or rates:
        nearest = max(shown, key=lambda rate: (rate.rate / (rate.bound or 1), rate.runs))
        tests += f" ({nearest})"
    return result.id, result.status, result.proof or "-", f"{result.cases:,}", caught, tests


def _remarks(result: ClaimResult) -> Iterator[str]:
    if result.status == "erratum":
        yield f"{result.id} is false as printed: see `halfspec explain {result.id}`."
    if result.proved and result.bounded:
        yield f"{result.id} is proved only for {', '.join(result.bounded)}."
    if result.unproved and not result.proved:
        yield f"{result.id} is not proved. {' | '.join(result.unproved.splitlines())}"
    caveats = [caveat for check in result.checks for caveat in check.caveats]
    yield from (f"{result.id}: {caveat}" for caveat in caveats)


def _staircase(steps: tuple[int, ...] = (1, 2, 3)) -> dict[str, Any]:
    """The matrices in the picture of Proposition A.8's erratum."""
    rows, columns = impl.embed_staircase(steps)
    whole = spec.tensor(spec.triangular(len(steps) + 1), spec.ones(len(steps)))
    part = spec.submatrix(whole, rows, columns)
    return {"whole": whole, "part": part, "rows": rows, "columns": columns}
