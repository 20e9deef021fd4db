"""A Boolean function, as a DNF in DIMACS style or as a truth table."""

import re
from dataclasses import dataclass

from halfspec._read.source import PathLike, Source, quoted
from halfspec.spec.concepts import Dnf
from halfspec.spec.hypotheses import Table
from halfspec.spec.vectors import Vector, cube

MOST_TABLE_VARIABLES = 16

_TRUE = re.compile(r"\+?1(\.0*)?(e[-+]?0+)?|\+|t|true")
_FALSE = re.compile(r"(-?0|-1)(\.0*)?(e[-+]?0+)?|-|f|false")
_OUTPUT_NAMES = {"out", "output", "label", "result"}
_DECORATION = re.compile(r"```\w*|[-=+]*(--|==)[-=+]*")
_SEPARATORS = re.compile(r"""(?:->|[\s,;:|"'])+""")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class BooleanFunction:
    n: int
    function: Dnf | Table


def read_function(path: PathLike) -> BooleanFunction:
    """A file with a `p dnf` header is a DNF, and any other is a truth table."""
    source = Source(path)
    rows = [
        (line, words)
        for line, text in source.lines()
        if (words := _SEPARATORS.sub(" ", text.partition("#")[0].lower()).split())
    ]
    for place, (_, words) in enumerate(rows):
        if words[0] == "p" and words[1:2] in (["dnf"], ["cnf"], ["wcnf"]):
            return _dnf(source, rows[place], rows[place + 1 :])
    return _table(source, rows)


def _dnf(source: Source, header: _Row, rows: list[_Row]) -> BooleanFunction:
    start, words = header
    if words[1] != "dnf" or len(words) != 4 or not all(map(_NUMBER.fullmatch, words[2:])):
        found = quoted(" ".join(words))
        raise source.error(start, f"expected `p dnf VARIABLES TERMS`, found {found}")
    n, count = map(int, words[2:])
    terms: list[frozenset[int]] = []
    literals: list[int] = []
    for line, words in rows:
        for word in words:
            if word.startswith("c"):
                break
            if not _NUMBER.fullmatch(word) or abs(int(word)) > n:
                raise source.error(
                    line, f"expected a literal from -{n} to {n}, found {quoted(word)}"
                )
            if int(word):
                literals.append(int(word))
            else:
                terms.append(frozenset(literals))
                literals = []
    if literals:
        raise source.error(rows[-1][0], "the last term has no 0: the file is probably cut short")
    if len(terms) != count:
        raise source.error(start, f"the header announces {count} terms, and there are {len(terms)}")
    return BooleanFunction(n, Dnf(tuple(terms)))


def _table(source: Source, rows: list[_Row]) -> BooleanFunction:
    parsed: list[tuple[int, list[bool]]] = []
    header: list[str] = []
    if len(rows) % 2 and rows[0][1] == ["f"]:  # The name of a column of outputs, and not false.
        rows = rows[1:] or rows
    for line, words in rows:
        if all(map(_DECORATION.fullmatch, words)):
            continue
        cells = [c for word in words for c in (word if re.fullmatch("[01]+", word) else [word])]
        odd = [cell for cell in cells if not (_TRUE.fullmatch(cell) or _FALSE.fullmatch(cell))]
        if not odd:
            truths = [bool(_TRUE.fullmatch(cell)) for cell in cells]
            parsed.append((line, _output_last(truths, header)))
        elif parsed or 2 * len(odd) < len(cells) or all(map(_NUMBER.fullmatch, words)):
            hint = "A table has no column but its inputs and output"
            if _NUMBER.fullmatch(odd[0]):
                hint += ", and a DNF needs a `p dnf` header"
            raise source.error(line, f"expected 0 or 1, found {quoted(odd[0])}. {hint}")
        else:
            header = words
    if not parsed:
        raise source.error(None, "there is no `p dnf` header, and no row of a truth table")
    if len(parsed) == 1 or all(len(cells) == 1 for _, cells in parsed):
        return _outputs(source, parsed[0][0], [cell for _, cells in parsed for cell in cells])
    return _rows(source, parsed)


def _output_last(cells: list[bool], header: list[str]) -> list[bool]:
    named = [place for place, name in enumerate(header) if name in _OUTPUT_NAMES]
    if len(header) == len(cells) and len(named) == 1:
        cells.append(cells.pop(named[0]))
    return cells


def _outputs(source: Source, line: int, outputs: list[bool]) -> BooleanFunction:
    """From 0…0 to 1…1, with x1 as the highest bit."""
    n = len(outputs).bit_length() - 1
    if len(outputs) != 2**n:
        raise source.error(line, f"there are {len(outputs):,} outputs, which is not a power of 2")
    _check_size(source, line, n)
    points = zip(cube(n), reversed(outputs), strict=True)
    return BooleanFunction(n, Table(frozenset(x for x, is_true in points if not is_true)))


def _rows(source: Source, rows: list[tuple[int, list[bool]]]) -> BooleanFunction:
    first, n = rows[0][0], len(rows[0][1]) - 1
    _check_size(source, first, n)
    outputs: dict[Vector, bool] = {}
    for line, (*inputs, output) in rows:
        if len(inputs) != n:
            raise source.error(line, f"there are {len(inputs)} inputs, and line {first} has {n}")
        x = tuple(i if is_true else -i for i, is_true in enumerate(inputs, 1))
        if outputs.setdefault(x, output) != output:
            raise source.error(line, "an earlier row gives these inputs the other output")
    for x in cube(n):
        if x not in outputs:
            bits = " ".join(str(int(i > 0)) for i in x)
            raise source.error(None, f"the truth table has no row for the inputs {bits}")
    return BooleanFunction(n, Table(frozenset(x for x, is_true in outputs.items() if not is_true)))


def _check_size(source: Source, line: int, n: int) -> None:
    if n > MOST_TABLE_VARIABLES:
        raise source.error(line, f"{n} variables are past the limit of {MOST_TABLE_VARIABLES}")
