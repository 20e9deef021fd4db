"""Claims and their verdicts, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill, indent

from halfspec._core.text import printable, table
from halfspec._verify.results import PROOFS, ClaimResult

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


def wrapped(text: str, hanging: str = "") -> str:
    """Paragraphs that fit under an indent of four."""
    paragraphs = text.split("\n\n")
    return "\n\n".join(fill(p, _WIDTH - 4, subsequent_indent=hanging) for p in paragraphs)


def sections(titled: Iterable[tuple[str, str]]) -> str:
    """Each title with its body indented. One with no body is left out."""
    blocks = [f"{title}\n{indent(body, '    ')}" for title, body in titled if body]
    return printable("\n\n".join(blocks), keep_lines=True)


def verdicts(results: Sequence[ClaimResult], false_alarm: float) -> str:
    """The table, what its words mean, a line on whatever needs one, and each failure."""
    rows = [("Claim", "Status", "Proof", "Cases", "Mutants", "Tests"), *map(_row, results)]
    used = {word for r in results for word in (r.status, r.proof, *_tests(r))}
    if any(result.mutants for result in results):
        used.add("mutants")
    else:
        rows = [(*row[:4], row[5]) for row in rows]
    legend = [
        (word, meaning.format(false_alarm=false_alarm))
        for word, meaning in _MEANINGS.items()
        if word in used
    ]
    remarks = [printable(line) for result in results if result for line in _remarks(result)]
    blocks = [
        table(rows, right={3, 4} if "mutants" in used else {3}),
        table(legend),
        "\n".join(remarks),
        *(failure(result) for result in results if not result),
    ]
    return "\n\n".join(filter(None, blocks))


def failure(result: ClaimResult) -> str:
    lines = [f"{result.id} - {result.status}", result.source, *result.details().splitlines()]
    # Cases and commands stay on one line, so that they can be copied.
    fitted = (line if line.startswith(("  ", "Repeat")) else fill(line, _WIDTH) for line in lines)
    return printable("\n".join(filter(None, fitted)), keep_lines=True)


def tally(results: Sequence[ClaimResult]) -> str:
    counts = Counter(result.status for result in results)
    statuses = ", ".join(f"{status}: {count}" for status, count in counts.items())
    proofs = Counter(extent(result.bounded) for result in results if result.proved)
    proved = [f"Proved {how}: {count} of {len(results)}." for how, count in sorted(proofs.items())]
    return " ".join([f"{statuses}.", *(proved or [f"Proved: 0 of {len(results)}."])])


def extent(bounded: Sequence[str]) -> str:
    return "within bounds" if bounded else "for every size"


def _tests(result: ClaimResult) -> list[str]:
    return [kind for kind in result.evidence if kind not in PROOFS]


def _row(result: ClaimResult) -> tuple[str, ...]:
    caught = f"{result.mutants_caught}/{result.mutants}" if result.mutants else "-"
    tests = ", ".join(_tests(result))
    rates = [rate for check in result.checks for rate in check.rates if rate.bound and rate.runs]
    if result and (decided := [rate for rate in rates if rate.verdict == "passed"]):
        tests += f" ({max(decided, key=lambda rate: (rate.rate / rate.bound, rate.runs))})"
    return result.id, result.status, result.proof or "-", f"{result.cases:,}", caught, tests


def _remarks(result: ClaimResult) -> Iterator[str]:
    if result.status == "erratum":
        yield f"{result.id} is false as printed: see `halfspec explain {result.id}`."
    if result.proved and result.bounded:
        yield f"{result.id} is proved only for {', '.join(result.bounded)}."
    if result.unproved and not result.proved:
        yield f"{result.id} is not proved. {' | '.join(result.unproved.splitlines())}"
    if too_rare := sum(check.too_rare for check in result.checks):
        yield f"{result.id}: {too_rare} of its cases had too few runs for their bounds to count."
