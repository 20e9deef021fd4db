"""Claims and their verdicts, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from textwrap import fill, indent

from halfspec._core.text import printable, table
from halfspec._verify.results import FOR_EVERY_SIZE, ClaimInfo, ClaimResult

_WIDTH = 100
_MEANINGS = {
    "holds": "every check passed, and every mutant was caught",
    "erratum": "false as printed in the source; the corrected statement holds",
    "open": "a conjecture",
    "cited": "a theorem that no finite run can test",
    "refuted": "a check found a counterexample",
    "error": "the predicate never ran, or a check crashed, ran no case or let a mutant through",
    "proved": "the whole claim, for every size, by Z3 on the code that ships",
    "lemma": "a named step of the claim, for every size, by Z3",
    "mutants": "planted faults caught, which shows that the checks can fail",
    "certified": "by a certificate that was checked in exact arithmetic",
    "exhaustive": "on every case of a stated list",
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


def listing(claims: Sequence[ClaimInfo]) -> str:
    return sections((f"{c.id} - {c.status}", f"{wrapped(c.statement)}\n{c.source}") for c in claims)


def verdicts(results: Sequence[ClaimResult], false_alarm: Fraction) -> str:
    """The table, what its words mean, and each counterexample."""
    header = ("Claim", "Status", "Proof", "Cases", "Mutants", "Tests")
    used = {"mutants"}.union(*((result.status, *result.evidence) for result in results))
    legend = [
        (word, meaning.format(false_alarm=float(false_alarm)))
        for word, meaning in _MEANINGS.items()
        if word in used
    ]
    findings = [
        printable(f"{result.id} - {result.status}\n{result.source}\n", keep_lines=True)
        + printable("\n".join(map(_fitted, result.details().splitlines())), keep_lines=True)
        for result in results
        if result.counterexample is not None or not result.passed
    ]
    return "\n\n".join(
        [table([header, *map(_row, results)], right={3, 4}), table(legend), *findings]
    )


def tally(results: Sequence[ClaimResult]) -> str:
    counts = Counter(result.status for result in results)
    statuses = ", ".join(f"{status}: {count}" for status, count in counts.items())
    proved = sum(result.proved for result in results)
    return f"{statuses}. Proved for every size: {proved} of {len(results)}."


def _row(result: ClaimResult) -> tuple[str, ...]:
    caught = f"{result.mutants_caught}/{result.mutants}"
    tests = ", ".join(kind for kind in result.evidence if kind not in FOR_EVERY_SIZE)
    return result.id, result.status, result.proof or "-", f"{result.cases:,}", caught, tests


def _fitted(line: str) -> str:
    """Cases and commands stay on one line, so that they can be copied."""
    return line if line.startswith(("  ", "Repeat")) else fill(line, _WIDTH)
