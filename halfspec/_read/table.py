"""A table of examples or games, wherever it came from, and the names and numbers in its columns."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress
from unicodedata import normalize

from halfspec._core.naming import named
from halfspec._read import decimals
from halfspec._read.decimals import PLAIN, Cell, column_of, is_number
from halfspec._read.options import Mark
from halfspec._read.source import Origin, Source, as_seen, folded, has_bad_bytes, listed, quoted
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.linear import Column

_JOINER = "[-_ .,'\u2019]+"
_SPARE_PUNCTUATION = re.compile(rf"(?<=\w){_JOINER}(?=[^\W\d])|(?<=[^\W\d]){_JOINER}(?=\w)|[.;]$")
"""That between two digits is not spare, and nor is that of C++ or A-."""
_MOST_CODES = 5
"""So few values such as 3G and 4G may be words. More of them are numbers with a unit."""


@dataclass(frozen=True)
class Table:
    origin: Origin
    header: list[str] | None
    columns: list[list[Cell]]
    lines: list[int]
    """Where each row is in the origin."""
    separator: str | None = None
    """None for a table that was never typed as text."""
    nominal: frozenset[int] = frozenset()
    """The columns that the file declares to hold words."""

    @property
    def is_from_file(self) -> bool:
        return isinstance(self.origin, Source)

    def name(self, place: int) -> str:
        """A column without a name goes by its number from 1."""
        return (self.header and self.header[place]) or str(place + 1)

    def spaced_name(self, place: int) -> str:
        """The words of its name, if it has one, as in "passenger id" for PassengerId."""
        name = self.header[place] if self.header else ""
        return " ".join(name_words(name.replace("#", " no ")))

    def describe(self, place: int) -> str:
        name = self.header and self.header[place]
        return f"column {place + 1} ({quoted(name)})" if name else f"column {place + 1}"

    def flag(self, keyword: str, *places: int) -> str:
        """The option that names these columns, as the user can type it."""
        names = [folded(name) for name in self.header or ()]

        def typed(place: int) -> str:
            name = self.name(place)
            is_simple = re.fullmatch(r"\w[\w .#-]{0,39}", name) and names.count(folded(name)) == 1
            return name if is_simple else str(place + 1)

        return named(keyword, ",".join(map(typed, places)))

    def lookup(self, name: str) -> int | None:
        """A column's name counts before its number."""
        header = list(enumerate(self.header or ()))
        found = [place for place, other in header if other == name]
        found = found or [place for place, other in header if folded(other) == folded(name)]
        if len(found) > 1:
            raise self.origin.error(None, f"there are two columns {quoted(name)}: give its number")
        if not found and re.fullmatch("[0-9]{1,9}", name) and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        return found[0] if found else None

    def find(self, name: str) -> int:
        if (place := self.lookup(name)) is None:
            names = f"{listed(self.header, 20)}, or " if self.header else ""
            cause = f"there is no column {quoted(name)}: they are {names}1 to {len(self.columns)}"
            raise self.origin.error(None, cause)
        return place

    def about(self, place: int, cell: Cell, cause: str) -> tuple[int, str]:
        """The line of the first row that has this cell, and a cause that starts with the column."""
        return self.lines[self.columns[place].index(cell)], f"{self.describe(place)} {cause}"

    def texts(self, place: int) -> list[str]:
        """A column of labels, words or players."""
        spellings = {cell: str(cell) for cell in dict.fromkeys(self.columns[place])}
        if bad := next(filter(has_bad_bytes, spellings.values()), None):
            raise self.origin.error(*self.about(place, bad, f"has {quoted(bad)}"))
        return list(map(spellings.__getitem__, self.columns[place]))

    def keeping(self, is_kept: Sequence[object]) -> "Table":
        """With only some of its rows."""
        columns = [list(compress(column, is_kept)) for column in self.columns]
        return replace(self, columns=columns, lines=list(compress(self.lines, is_kept)))


def name_words(name: str) -> list[str]:
    """HomeTeam has the words home and team, and player_1 has player and 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def gist(name: str) -> str:
    """The same for names that differ only in letter case, or as St. Louis and St Louis do."""
    return _SPARE_PUNCTUATION.sub("", folded(normalize("NFKC", name))) or name


def first_spellings(
    origin: Origin, names: Iterable[str], old_gist: Callable[[str], str] = as_seen
) -> dict[str, str]:
    """For each name, the first that has its gist. Earlier rules went by `old_gist`."""
    by_gist: dict[str, str] = {}
    by_old_gist: dict[str, str] = {}
    today = {name: by_gist.setdefault(gist(name), name) for name in names}
    before = {name: by_old_gist.setdefault(old_gist(name), name) for name in today}
    changed = next((name for name in today if today[name] != before[name]), None)
    if changed and origin.keeps_old_rule(f"{quoted(changed)} is not {quoted(today[changed])}"):
        return before
    if merged := [name for name, first in today.items() if as_seen(name) != as_seen(first)]:
        firsts = [today[name] for name in merged]
        origin.note(f"{listed(merged, 3)} read as {listed(firsts, 3)}")
    return today


class Numbers:
    """Reads some columns of a table as numbers.

    A cell such as 1,234 takes the decimal mark that its column needs, or else that which the other
    columns need. Failing that, a point is decimal, unless commas or semicolons speak against it.
    """

    def __init__(self, table: Table, places: Sequence[int], decimal: Mark | None) -> None:
        self._table = table
        self._places = places
        self._decimal = decimal

    def column(self, place: int, is_count: bool = False) -> Column | None:
        """None unless all its cells are numbers, which may share a unit."""
        table, cells = self._table, self._table.columns[place]
        texts = [cell for cell in dict.fromkeys(cells) if isinstance(cell, str)]
        if all(map(PLAIN.fullmatch, texts)) and not is_count and self._is_point_presumed():
            return column_of(cells)
        unit, numbers = "", {text: text for text in texts}
        if not all(map(is_number, texts)):
            if not (amounts := self._amounts(place, texts)):
                return None
            unit, numbers = amounts
        mark = self._decimal or self._mark(place, numbers, is_count)
        read = decimals.plain if self._decimal else decimals.either_plain
        plain: dict[Cell, str | None] = {cell: read(text, mark) for cell, text in numbers.items()}
        if unfit := next((cell for cell in texts if plain[cell] is None), None):
            cause = f"has {quoted(unfit)}, which is no number with a decimal {mark}"
            raise table.origin.error(*table.about(place, unfit, cause))
        column = column_of([plain.get(cell, cell) for cell in cells])
        return replace(column, denominator=100 * column.denominator) if unit == "%" else column

    def counts(self, place: int) -> list[Rational]:
        """How often each row counts."""
        table, column = self._table, self.column(place, is_count=True)
        if column is None or min(column.numerators, default=0) < 0:
            cell = next(cell for cell in table.columns[place] if not is_count(cell))
            cause = f"has {quoted(str(cell))}, which is no count of at least 0"
            advice = f"Correct it, or count each row once with {table.flag('ignore', place)}"
            table.origin.fault(*table.about(place, cell, f"{cause}. {advice}"))
            return [1] * len(table.lines)
        values = {n: rational(Fraction(n, column.denominator)) for n in set(column.numerators)}
        return list(map(values.__getitem__, column.numerators))

    def _amounts(self, place: int, texts: list[str]) -> tuple[str, dict[str, str]] | None:
        amounts = decimals.without_unit(texts)
        has_bare_numbers = len(texts) < len(set(self._table.columns[place]))
        if not amounts or has_bare_numbers or not all(map(is_number, amounts[1].values())):
            return None
        unit, column = amounts[0], self._table.describe(place)
        if len(texts) <= _MOST_CODES and not re.search(f"%|{decimals.CURRENCY}", unit):
            return None
        if self._table.origin.keeps_old_rule(f"the amounts in {column} are words"):
            return None
        how = "with 1% as 0.01" if unit == "%" else f"without their {quoted(unit)}"
        self._table.origin.note(f"{column} read as numbers, {how}")
        return amounts

    def _is_point_presumed(self) -> bool:
        if self._decimal or self._table.separator is None:
            return self._decimal != "comma"
        return self._table.separator != ";" and not self._has_commas

    @cached_property
    def _has_commas(self) -> bool:
        cells = chain.from_iterable(self._table.columns[place] for place in self._places)
        return any(map(is_number, {cell for cell in map(str, cells) if "," in cell}))

    @cached_property
    def _mark_of_table(self) -> Mark | None:
        cells = {cell for place in self._places for cell in self._table.columns[place]}
        return decimals.evident_mark(c for c in cells if isinstance(c, str) and not c.isdigit())

    def _mark(self, place: int, numbers: dict[str, str], is_count: bool) -> Mark:
        table = self._table
        cell = next((cell for cell, text in numbers.items() if decimals.is_ambiguous(text)), None)
        if cell is None:
            return "point"
        if mark := decimals.evident_mark(numbers.values()):
            return mark
        typed: Mark = "comma" if "," in numbers[cell] else "point"
        if mark := self._mark_of_table:
            if mark != typed:
                value = decimals.plain(numbers[cell], mark)
                table.origin.note(f"{quoted(cell)} in {table.describe(place)} read as {value}")
            return mark
        # Counts are mostly whole, so a point in one may well group thousands.
        may_be_whole = is_count and (table.separator != "," or cell.endswith(".000"))
        if typed == "comma" or not self._is_point_presumed() or (may_be_whole and table.separator):
            advice = f"Add {named('decimal', 'point')} or {named('decimal', 'comma')}"
            line, cause = table.about(place, cell, f"has the ambiguous {quoted(cell)}")
            table.origin.doubt(line, cause, advice)
        return typed


def is_count(cell: Cell) -> bool:
    value = decimals.value_of(cell)
    return value is not None and value >= 0
