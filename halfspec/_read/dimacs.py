"""DIMACS CNF, and WCNF with a `p wcnf` header or in the 2022 dialect without one."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from halfspec._read.decimals import PLAIN, exact
from halfspec._read.source import MOST_DIGITS, InputError, InputWarning, PathLike, Source, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Clause, Formula, Kind, has_three_variables

_NUMBER = re.compile(rf"0{{1,{MOST_DIGITS}}}|[-+]?(?=0*[1-9])[0-9]{{1,{MOST_DIGITS}}}")
_PLAIN_CLAUSE = re.compile(r"(?:-?[1-9][0-9]{0,17} )++0")
_INNER_ZERO = re.compile(r"0(?<![0-9.]0)[ \t]+[-+0-9]")
_SOME_CLAUSES = re.compile(r"(?:(?:h|[0-9.][-+0-9.eE]*) (?:[-+]?[1-9][0-9]* )++0 )++")
_KEYWORDS = {"C": "c", "H": "h", "P": "p"}
_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class _Header:
    line: int
    is_weighted: bool
    variables: int
    clauses: int
    top: Rational | None = None


class EmptyFormula(InputError):
    """Nearly always a mistake, though the MaxSAT Evaluation counts it as an instance."""


class _Entry(NamedTuple):
    line: int
    weight: Rational | None
    """None for a hard clause."""
    clause: Clause


def read_dimacs(path: PathLike, kind: Kind = "cnf", *, encoding: str | None = None) -> Formula:
    """Read a formula. With kind "maj", each clause is the majority of its three literals."""
    return parse_dimacs(Source(path, encoding), kind)


def parse_dimacs(source: Source, kind: Kind) -> Formula:
    if line := _line_with_variable_zero(source):
        cause = "expected a literal, found 0 inside a clause: variables start at 1"
        raise source.error(line, cause)
    return formula_as_written(source, kind)


def formula_as_written(source: Source, kind: Kind) -> Formula:
    """Every 0 ends a clause, even where it was meant as a variable."""
    header, rows = _find_header(source, _rows(source))
    soft, weights, hard = [], [], []
    n = header.variables if header else 0
    is_past_header = False
    entry = None
    for entry in _entries(source, header, rows):
        if kind == "maj" and not has_three_variables(entry.clause):
            found = quoted(" ".join(map(str, (*entry.clause[:20], 0))))
            raise source.error(
                entry.line, f"a majority needs three distinct variables, found {found}"
            )
        largest = max(map(abs, entry.clause), default=0)
        if header and largest > n and not is_past_header:
            is_past_header = True
            source.warn(entry.line, f"variable {largest} is past the header's {header.variables}")
        n = max(n, largest)
        if entry.weight is None:
            hard.append(entry.clause)
        else:
            soft.append(entry.clause)
            weights.append(entry.weight)
        source.check_count(entry.line, len(soft) + len(hard), "clauses")

    if header:
        _compare_counts(source, header, len(soft) + len(hard), entry)
    elif not hard and source.suffix != ".wcnf":
        _doubt_weights(source)
    return Formula(n, tuple(soft), kind, tuple(weights), tuple(hard))


def _rows(source: Source) -> Iterator[_Row]:
    """The words of each line that has any, without comments, up to SATLIB's `%`."""
    for line, text in source.lines():
        words = [_KEYWORDS.get(word, word) for word in text.split()]
        if not words or words[0].startswith(("c", "C")):
            continue
        if words[0] == "%" and words[1:] in ([], ["0"]):
            return
        yield line, words[: words.index("c")] if "c" in words else words


def _line_with_variable_zero(source: Source) -> int | None:
    """A file with a clause to a line, and a 0 inside one, has numbered its variables from 0."""
    if not any(_INNER_ZERO.search(text) for _, text in source.lines()):
        return None
    with warnings.catch_warnings(action="ignore"):  # They come again, when the file is read.
        header, below = _find_header(source, _rows(source))
    rows = list(below)
    if any(words[-1:] != ["0"] for _, words in rows):
        return None
    if header and (len(rows) != header.clauses or _adds_up(source, header, rows)):
        return None
    first_literal = int(header is None or header.is_weighted)
    for line, words in rows:
        is_several_clauses = header is None and _SOME_CLAUSES.fullmatch(" ".join(words) + " ")
        if {"0", "-0"} & set(words[first_literal:-1]) and not is_several_clauses:
            return line
    return None


def _adds_up(source: Source, header: _Header, rows: list[_Row]) -> bool:
    """Whether there are as many clauses as announced, if every 0 ends one."""
    try:
        with warnings.catch_warnings(action="error"):
            return sum(1 for _ in _entries(source, header, iter(rows))) == header.clauses
    except (InputError, InputWarning):
        return False


def _find_header(source: Source, rows: Iterator[_Row]) -> tuple[_Header | None, Iterator[_Row]]:
    """The header if there is one, and the rows after it. Lines of text above it are a title."""
    title: _Row | None = None
    for line, words in rows:
        if words[0] == "p":
            if title:
                source.warn(title[0], "skipped the text above the header")
            return _read_header(source, line, words), rows
        has_weight = len(words) > 1 and PLAIN.fullmatch(words[0]) and words[-1] == "0"
        if not (has_weight or all(word == "h" or _NUMBER.fullmatch(word) for word in words)):
            title = title or (line, words)
        else:
            return None, chain([title] if title else [], [(line, words)], rows)
    if title:
        raise source.error(
            title[0], f"expected a `p cnf` header, found {quoted(' '.join(title[1]))}"
        )
    raise EmptyFormula(*source.error(1, "the file is empty: it has no header and no clauses").args)


def _read_header(source: Source, line: int, words: list[str]) -> _Header:
    dialect, numbers = "".join(words[1:2]).lower(), words[2:]
    counts = {"cnf": (2,), "wcnf": (2, 3)}.get(dialect, ())
    are_numbers = all(map(_NUMBER.fullmatch, numbers[:2])) and all(map(PLAIN.fullmatch, numbers))
    if len(numbers) not in counts or not are_numbers or min(map(exact, numbers)) < 0:
        raise source.error(
            line,
            "expected `p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES [TOP]`, "
            f"found {quoted(' '.join(words))}",
        )
    source.check_count(line, int(numbers[1]), "clauses")
    top = exact(numbers[2]) if numbers[2:] else None
    return _Header(line, dialect == "wcnf", int(numbers[0]), int(numbers[1]), top)


def _entries(source: Source, header: _Header | None, rows: Iterator[_Row]) -> Iterator[_Entry]:
    is_weighted = header is None or header.is_weighted
    top = header.top if header else None
    start: int | None = None
    weight: Rational | None = 1
    literals: list[int] = []
    for line, words in rows:
        if start is None and _PLAIN_CLAUSE.fullmatch(" ".join(words)):
            # Nearly every line is one whole clause, which needs no look at each word.
            if is_weighted:
                weight = _read_weight(source, line, words[0], top, header)
            yield _Entry(line, weight, tuple(map(int, words[is_weighted:-1])))
            continue
        for word in words:
            if start is None:
                start = line
                if is_weighted:
                    weight = _read_weight(source, line, word, top, header)
                    continue
            if literal := _read_number(source, line, word, "a literal"):
                literals.append(literal)
            else:
                yield _Entry(start, weight, tuple(literals))
                start, literals = None, []
    if start is not None:
        if not literals:
            raise source.error(start, "a weight has no clause: the file is probably cut short")
        source.warn(start, "the last clause has no closing 0, so the file may be cut short")
        yield _Entry(start, weight, tuple(literals))


def _read_weight(
    source: Source, line: int, word: str, top: Rational | None, header: _Header | None
) -> Rational | None:
    if word == "h":
        return None
    is_decimal = not word.isdigit() and PLAIN.fullmatch(word)
    weight = exact(word) if is_decimal else _read_number(source, line, word, "a weight")
    if weight < 0:
        hint = "" if header else ". A formula without weights needs a `p cnf` header"
        raise source.error(line, f"the weight {word} is negative{hint}")
    return None if top is not None and weight >= top else weight


def _read_number(source: Source, line: int, word: str, expected: str) -> int:
    if _NUMBER.fullmatch(word):
        return int(word)
    if word == "p":
        raise source.error(line, "a file has one header, above all its clauses")
    if word.lstrip("+-").isdigit() and len(word) > MOST_DIGITS:
        raise source.error(line, f"a number is past the limit of {MOST_DIGITS} digits")
    raise source.error(line, f"expected {expected}, found {quoted(word)}")


def _compare_counts(source: Source, header: _Header, count: int, last: _Entry | None) -> None:
    mismatch = f"the header announces {header.clauses} clauses, and the file has {count}"
    if count < header.clauses:
        raise source.error(header.line, f"{mismatch}: it is probably cut short")
    if last and count > header.clauses:
        hint = "" if last.clause else f". The lone 0 on line {last.line} counts as a false clause"
        source.warn(header.line, mismatch + hint)


def _doubt_weights(source: Source) -> None:
    """Without a header or an `h`, `3 1 0` could be a weighted clause or a plain one."""
    if source.suffix == ".cnf":
        raise source.error(1, "there is no `p cnf` header. If it has weights, name it .wcnf")
    source.warn(None, "there is no header, so each clause's first number was read as its weight")


def dimacs_text(phi: Formula, comments: Sequence[str] = ()) -> str:
    """For a formula without weights or hard clauses."""
    head = [*(f"c {comment}" for comment in comments), f"p cnf {phi.n} {len(phi.clauses)}"]
    return "\n".join([*head, *(" ".join(map(str, (*clause, 0))) for clause in phi.clauses), ""])
