"""DIMACS CNF, and WCNF with a `p wcnf` header or in the 2022 dialect without one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from halfspec._core.naming import named
from halfspec._core.options import keywords
from halfspec._read.decimals import PLAIN, exact
from halfspec._read.options import FormulaReading
from halfspec._read.source import MOST_DIGITS, HowRead, PathLike, Source, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Clause, Formula, Kind, has_three_variables

_NUMBER = re.compile(rf"0{{1,{MOST_DIGITS}}}|[-+]?(?=0*[1-9])[0-9]{{1,{MOST_DIGITS}}}")
_PLAIN_CLAUSE = re.compile(r"(?:-?[1-9][0-9]{0,17} )++0")
_INNER_ZERO = re.compile(r"0(?<![0-9.]0)[ \t]+[-+0-9]")
_SOME_CLAUSES = re.compile(r"(?:(?:h|[0-9.][-+0-9.eE]*) (?:[-+]?[1-9][0-9]* )++0 )++")
_KEYWORDS = {"C": "c", "H": "h", "P": "p"}
_Words = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class _Header:
    line: int
    format: str
    variables: int
    clauses: int
    top: Rational | None


@dataclass
class _Written:
    """The clauses, as they stand in the file."""

    lines: list[int] = field(default_factory=list)
    weights: list[Rational | None] = field(default_factory=list)
    """None for a hard clause."""
    clauses: list[Clause] = field(default_factory=list)
    is_closed: bool = True
    """Whether the last one has its 0."""


@keywords
def read_dimacs(path: PathLike, kind: Kind = "cnf", *, reading: FormulaReading) -> Formula:
    """Read a formula. With kind "maj", each clause is the majority of its three literals."""
    return parse_dimacs(Source(path, reading.encoding), kind, reading)[0]


def parse_dimacs(
    source: Source, kind: Kind, reading: FormulaReading, is_for_evaluation: bool = False
) -> tuple[Formula, HowRead]:
    """A format that is given settles whatever is at odds with the header."""
    header, rows = _find_header(source)
    is_weighted = (reading.format or (header.format if header else "wcnf")) == "wcnf"
    written = _read_clauses(source, rows, is_weighted, header.top if header else None)
    if not (header or written.clauses or is_for_evaluation):
        raise source.error(1, "the file is empty: it has no header and no clauses")
    if not (header and header.clauses == len(written.clauses) and written.is_closed):
        _refuse_variable_zero(source, is_weighted)
    _doubt_the_end(source, header, written, reading.format, is_weighted)
    if reading.format is None and (header or not is_for_evaluation):
        _doubt_the_format(source, header, written)

    soft, weights, hard = [], [], []
    for line, weight, clause in zip(written.lines, written.weights, written.clauses, strict=True):
        if weight is not None and weight < 0:
            advice = f"If the clauses have no weights, add {named('format', 'cnf')}"
            raise source.error(line, f"the weight {weight} is negative. {advice}")
        if kind == "maj" and not has_three_variables(clause):
            found = quoted(" ".join(map(str, (*clause[:20], 0))))
            source.fault(line, f"a majority needs three distinct variables, found {found}")
        if weight is None:
            hard.append(clause)
        else:
            soft.append(clause)
            weights.append(weight)
    how = source.finish(reading)
    n = max(map(abs, chain.from_iterable(written.clauses)), default=0)
    if header and n > header.variables:
        source.warn(header.line, f"variable {n} is past the header's {header.variables}")
    n = max(n, header.variables if header else 0)
    return Formula(n, tuple(soft), kind, tuple(weights), tuple(hard)), how


def _rows(source: Source) -> _Words:
    """The words of each line that has any, without comments, up to SATLIB's `%`."""
    for line, text in source.lines():
        words = [_KEYWORDS.get(word, word) for word in text.split()]
        if not words or words[0].startswith(("c", "C")):
            continue
        if words[0] == "%" and words[1:] in ([], ["0"]):
            return
        yield line, words[: words.index("c")] if "c" in words else words


def _find_header(source: Source) -> tuple[_Header | None, _Words]:
    """The header if there is one, and the rows after it. Lines of text above it are a title."""
    rows = _rows(source)
    title = None
    for line, words in rows:
        if words[0] == "p":
            if title:
                source.note("the text above the header is skipped")
            return _read_header(source, line, words), rows
        has_weight = len(words) > 1 and PLAIN.fullmatch(words[0]) and words[-1] == "0"
        if has_weight or all(word == "h" or _NUMBER.fullmatch(word) for word in words):
            return None, chain([title] if title else [], [(line, words)], rows)
        title = title or (line, words)
    if title:
        line, words = title
        raise source.error(line, f"expected a `p cnf` header, found {quoted(' '.join(words))}")
    return None, rows


def _read_header(source: Source, line: int, words: list[str]) -> _Header:
    format, numbers = "".join(words[1:2]).lower(), words[2:]
    is_whole = format in ("cnf", "wcnf") and len(numbers) in (2, 3)
    are_numbers = all(map(_NUMBER.fullmatch, numbers[:2])) and all(map(PLAIN.fullmatch, numbers))
    if not (is_whole and are_numbers) or min(map(exact, numbers)) < 0:
        forms = "`p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES [TOP]`"
        raise source.error(line, f"expected {forms}, found {quoted(' '.join(words))}")
    source.check_size(line, int(numbers[1]), "clauses")
    top = exact(numbers[2]) if numbers[2:] else None
    return _Header(line, format, int(numbers[0]), int(numbers[1]), top)


def _read_clauses(
    source: Source, rows: _Words, is_weighted: bool, top: Rational | None
) -> _Written:
    written = _Written()

    def start(line: int, word: str) -> None:
        written.lines.append(line)
        written.weights.append(_read_weight(source, line, word, top) if is_weighted else 1)
        source.check_size(line, len(written.lines), "clauses")

    literals: list[int] | None = None
    for line, words in rows:
        if literals is None and _PLAIN_CLAUSE.fullmatch(" ".join(words)):
            # Nearly every line is one whole clause, which needs no look at each word.
            start(line, words[0])
            written.clauses.append(tuple(map(int, words[is_weighted:-1])))
            continue
        for word in words:
            if literals is None:
                start(line, word)
                literals = []
                if is_weighted:
                    continue
                if word == "h" or (PLAIN.fullmatch(word) and "." in word):
                    advice = f"If the clauses start with weights, add {named('format', 'wcnf')}"
                    raise source.error(line, f"expected a literal, found {quoted(word)}. {advice}")
            if literal := _read_number(source, line, word, "a literal"):
                literals.append(literal)
            else:
                written.clauses.append(tuple(literals))
                literals = None
    if literals is not None:
        written.clauses.append(tuple(literals))
        written.is_closed = False
    return written


def _read_weight(source: Source, line: int, word: str, top: Rational | None) -> Rational | None:
    if word == "h":
        return None
    is_decimal = not word.isdigit() and PLAIN.fullmatch(word)
    weight = exact(word) if is_decimal else _read_number(source, line, word, "a weight")
    return None if top is not None and weight >= top else weight


def _read_number(source: Source, line: int, word: str, expected: str) -> int:
    """A word that is none counts as 1, so that the other faults can be found."""
    if _NUMBER.fullmatch(word):
        return int(word)
    if word == "p":
        raise source.error(line, "a file has one header, above all its clauses")
    if word.lstrip("+-").isdigit() and len(word) > MOST_DIGITS:
        raise source.error(line, f"a number is past the limit of {MOST_DIGITS} digits")
    source.fault(line, f"expected {expected}, found {quoted(word)}")
    return 1


def _refuse_variable_zero(source: Source, is_weighted: bool) -> None:
    """A file with a clause to a line, and a 0 inside one, has numbered its variables from 0."""
    if not any(_INNER_ZERO.search(text) for _, text in source.lines()):
        return
    header, below = _find_header(source)
    rows = list(below)
    if any(words[-1:] != ["0"] for _, words in rows) or (header and len(rows) != header.clauses):
        return
    for line, words in rows:
        is_several = not is_weighted or _SOME_CLAUSES.fullmatch(" ".join([*words, ""]))
        if {"0", "-0"} & set(words[is_weighted:-1]) and (header or not is_several):
            if source.keeps_old_rule("a variable 0 ends its clause", last_version=1):
                return
            cause = "expected a literal, found 0 inside a clause: variables start at 1"
            raise source.error(line, cause)


def _doubt_the_end(
    source: Source, header: _Header | None, written: _Written, format: str | None, is_weighted: bool
) -> None:
    as_it_is = named("format", "wcnf" if is_weighted else "cnf")
    advice = f"To read the clauses that are there, add {as_it_is}"
    is_past_the_count = header and len(written.clauses) == header.clauses + 1
    lone_zero = ([0 if is_weighted else 1], [()])
    is_lone_zero = is_past_the_count and (written.weights[-1:], written.clauses[-1:]) == lone_zero
    if is_lone_zero and not source.keeps_old_rule("a last 0 is a false clause"):
        # SATLIB ends its files with `%` and a 0, and people delete the first.
        source.note(f"the lone 0 on line {written.lines.pop()} is skipped")
        del written.weights[-1], written.clauses[-1]
    elif not written.is_closed:
        if not written.clauses[-1]:
            cause = "a weight has no clause: the file is probably cut short"
            raise source.error(written.lines[-1], cause)
        cause = "the last clause has no closing 0, so the file may be cut short"
        source.doubt(written.lines[-1], cause, advice, is_settled=bool(format))
    if header and header.clauses != (count := len(written.clauses)):
        cause = f"the header announces {header.clauses} clauses, and the file has {count}"
        if count < header.clauses:
            cause += ": it is probably cut short"
        source.doubt(header.line, cause, advice, is_settled=bool(format))


def _doubt_the_format(source: Source, header: _Header | None, written: _Written) -> None:
    """`3 1 0` could be a weighted clause or a plain one."""
    advice = f"If it is, add {named('format', 'wcnf')}, and if not, {named('format', 'cnf')}"
    doubt = "each clause's first number may be its weight"
    if header is None:
        may_be_weights = all(weight is not None and weight >= 0 for weight in written.weights)
        if may_be_weights and source.suffix != ".wcnf":
            source.doubt(None, f"there is no `p cnf` header, so {doubt}", advice)
    elif header.format == "cnf" and all(clause and clause[0] > 0 for clause in written.clauses):
        is_past = any(clause[0] > header.variables for clause in written.clauses)
        if is_past or header.top is not None or (source.suffix == ".wcnf" and written.clauses):
            source.doubt(header.line, f"the header says cnf, yet {doubt}", advice)


def dimacs_text(phi: Formula, comments: Sequence[str] = ()) -> str:
    """For a formula without weights or hard clauses."""
    head = [*(f"c {comment}" for comment in comments), f"p cnf {phi.n} {len(phi.clauses)}"]
    return "\n".join([*head, *(" ".join(map(str, (*clause, 0))) for clause in phi.clauses), ""])
