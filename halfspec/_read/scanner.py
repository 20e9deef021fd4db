"""From a file to its tables, of examples or of games: the separator, title, header and rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from halfspec._core.naming import named
from halfspec._read.decimals import Cell, is_missing, is_number
from halfspec._read.source import MOST_BYTES, Origin, Source, folded, quoted
from halfspec._read.table import Table

_SPACES = " "
"""As a separator, it stands for any run of spaces and tabs."""
_MOST_TITLE_LINES = 100
_LOOKED_AT = 3 * _MOST_TITLE_LINES
_MOST_CHARACTERS = 100_000
"""Of the lines that are looked at, beyond the first few."""


class TextRow(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sought:
    """What is known of the header beforehand."""

    names: Sequence[str]
    """A row that has them all is the header."""
    has_header: bool | None
    keys: Callable[[list[str]], list[str]] = list
    """From the header, the names that a later one must have too."""


def scan_text(source: Source, sought: Sought) -> list[Table]:
    """Files that were joined keep a header each, and so give a table each."""
    lines = _first_lines(source)
    separators = _separators([text for _, text in lines])
    with_names = (s for s in separators if _row_with(sought.names, _split_lines(lines, s)))
    separator = next(with_names, separators[0]) if sought.names else separators[0]
    start = _split_lines(lines, separator)
    is_quoted = all(text.startswith('"') for _, text in lines)
    header, first_line, width = _find_header(source, start, sought, separator, is_quoted)
    rows = _rows(source, first_line, separator)
    return _tables(Table(source, header, [], [], separator), width, rows, sought)


def scan_sheet(origin: Origin, rows: list[tuple[int, list[Cell]]], sought: Sought) -> list[Table]:
    """As `scan_text`, for rows that are split already, and of one length."""
    start = [TextRow(line, list(map(str, cells))) for line, cells in rows[:_LOOKED_AT]]
    header, first_line, width = _find_header(origin, start, sought, None, is_quoted=False)
    below = (row for row in rows if row[0] >= first_line)
    return _tables(Table(origin, header, [], []), width, below, sought)


def _first_lines(source: Source) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    size = 0
    for line, text in islice((row for row in source.lines() if row[1].strip()), _LOOKED_AT):
        lines.append((line, text))
        size += len(text)
        if size > _MOST_CHARACTERS and len(lines) >= 20:
            break
    return lines


def _separators(texts: list[str]) -> list[str]:
    """First come those that split the last lines, and leave the most cells as numbers.

    A comma comes late among equals, since it may be a decimal mark, and spaces come last.
    """
    body = texts[len(texts) // 2 :][-30:]

    def merit(separator: str) -> tuple[bool, float]:
        rows = [row for text in body if len(row := _split(text, separator)) > 1]
        filled = [cell for row in rows for cell in row if not is_missing(cell)]
        share = sum(map(is_number, filled)) / (len(filled) or 1)
        is_unlikely = separator == _SPACES and share <= 1 / 2
        return 2 * len(rows) >= len(body), 0 if is_unlikely else share

    return sorted(("\t", ";", "|", ",", _SPACES), key=merit, reverse=True)


def _tidy(text: str, separator: str) -> str:
    if separator == _SPACES:
        return " ".join(text.split())
    if '" ' in text:  # The csv module takes spaces before a quoted cell, but not after one.
        return re.sub(rf'(?<=") +(?={re.escape(separator)}|$)', "", text)
    return text


def _split(text: str, separator: str) -> list[str]:
    """The cells of one line, or none if it is not CSV."""
    reader = csv.reader([_tidy(text, separator)], delimiter=separator, skipinitialspace=True)
    try:
        return [cell.strip() for cell in next(reader, [])]
    except csv.Error:
        return []


def _split_lines(lines: list[tuple[int, str]], separator: str) -> list[TextRow]:
    rows = (TextRow(line, _split(text, separator)) for line, text in lines)
    return [row for row in rows if any(row.cells)]


def _rows(source: Source, first_line: int, separator: str) -> Iterator[tuple[int, list[Cell]]]:
    """The rows that are not empty, from this line on."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))  # A cell may hold a whole chat.
    # The first rules took the byte-order mark of a joined file for part of a name.
    lines = source.lines(mark="") if source.rules == 1 else source.lines()
    texts = (_tidy(text, separator) for _, text in islice(lines, first_line - 1, None))
    # Strict, so that a stray quote cannot swallow the rows after it.
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for padded in reader:
            cells: list[Cell] = list(map(str.strip, padded))
            if any(cells):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise source.error(line, f"the row is not valid CSV: {error}") from error


class _Body:
    """What the columns hold, judged by the first rows."""

    def __init__(self, rows: list[TextRow]) -> None:
        # The commonest number of cells, if any row has two. Of equals, that of the later rows.
        widths = Counter(len(cells) for _, cells in reversed(rows) if len(cells) > 1)
        self.width = max(widths, key=widths.__getitem__, default=0)
        self._rows = Counter(tuple(cells) for _, cells in rows if len(cells) == self.width)
        self._uses = [
            Counter(cell for cell in column if not is_missing(cell))
            for column in zip(*self._rows, strict=True)
        ]
        self._filled = [i for i, uses in enumerate(self._uses) if uses]
        later = list(self._rows)[len(self._rows) // 2 :]
        self.numeric = {i for i in self._filled if _is_mostly_numbers([row[i] for row in later])}

    def _recurs(self, row: list[str], i: int) -> bool:
        """Whether a row that differs from this one has the same cell."""
        return self._uses[i][row[i]] > (tuple(row) in self._rows)

    def is_title(self, row: list[str]) -> bool:
        is_like_its_column = [
            is_number(row[i]) if i in self.numeric else self._recurs(row, i)
            for i in self._filled
            if i < len(row) and not is_missing(row[i])
        ]
        if len(row) == self.width and len(is_like_its_column) > 1:
            return False
        if not any(is_like_its_column):
            return True
        return len(row) <= self.width and not all(is_like_its_column)

    def is_wide(self, row: list[str]) -> bool:
        """Whether it could name the columns, of which the first may be that of the row names."""
        names = sum(i < len(row) and bool(row[i]) for i in self._filled)
        return len(row) > max(self._filled, default=0) and names > 1

    def is_header(self, row: list[str]) -> bool:
        if not self.is_wide(row) or all(map(is_missing, row)):
            return False
        words = [i for i in self._filled if i not in self.numeric]
        if not self.numeric:
            return not any(self._recurs(row, i) for i in words)
        if not any(is_number(row[i]) for i in self.numeric):
            has_names = any(not is_missing(row[i]) or row[i].lower() == "na" for i in self.numeric)
            return has_names and not (words and self._recurs(row, words[-1]))
        # pandas numbers the columns that have no names.
        numbered = [cell for cell in row[:-1] if cell]
        last = self.width - 1
        is_counting = numbered == list(map(str, range(len(numbered)))) and len(row) == self.width
        is_word = not is_number(row[-1]) and not is_missing(row[-1]) and not self._recurs(row, last)
        return is_counting and is_word and (last in self.numeric or len(self._uses[last]) > 2)


def _is_mostly_numbers(column: list[str]) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def _find_header(
    origin: Origin, rows: list[TextRow], sought: Sought, separator: str | None, is_quoted: bool
) -> tuple[list[str] | None, int, int]:
    """The header if there is one, the first line below it and any title, and the table's width."""
    if not rows:
        raise origin.error(1, "the file is empty")
    uncommented = [TextRow(line, _uncommented(cells, separator)) for line, cells in rows]
    body = _Body(uncommented)
    if sought.has_header is not False:
        top = uncommented[: _MOST_TITLE_LINES + 1]
        if header := _r_header(rows, body, is_quoted) or _header(top, body, sought):
            return header.cells, header.line + 1, len(header.cells)
    first = next((row for row in rows if body.width and not body.is_title(row.cells)), None)
    if first is None:
        cause = f"expected a table of two columns or more, found {quoted(','.join(rows[0].cells))}"
        raise origin.error(rows[0].line, cause)
    for line, title in rows[: rows.index(first)] if sought.has_header is None else ():
        if 2 * sum(map(is_number, title)) >= sum(map(bool, title)):
            cause = "a line of numbers does not fit the table"
        elif line == first.line - 1 and _is_one_name_short(title, body):
            cause = f"this may be a header of {len(title)} names, above rows of {body.width} cells"
        else:
            continue
        origin.doubt(line, cause, f"Mend it, or add {named('header', False)} if it is a title")
    return None, first.line, body.width


def _uncommented(row: list[str], separator: str | None) -> list[str]:
    """NumPy writes `# ` before a header."""
    if separator == _SPACES and row[0] == "#" and row[1:]:
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]]


def _is_one_name_short(row: list[str], body: _Body) -> bool:
    is_short = len(row) == body.width - 1 > 1 and not body.is_wide(row)
    return is_short and all(row) and not any(map(is_number, row))


def _r_header(rows: list[TextRow], body: _Body, is_quoted: bool) -> TextRow | None:
    """R gives no name to the column of the rows' names, which are quoted or count from 1."""
    (line, names), *below = rows
    if len(below) < 3 or below[0].line > line + 1 or body.is_header(below[0].cells):
        return None
    row_names = [cells[0] for _, cells in below]
    is_counting = row_names == [str(i + 1) for i in range(len(below))]
    are_names = is_counting or (is_quoted and len(set(row_names)) == len(below))
    return TextRow(line, ["", *names]) if are_names and _is_one_name_short(names, body) else None


def _row_with(names: Sequence[str], rows: list[TextRow]) -> TextRow | None:
    wanted = set(map(folded, names))
    return next(
        (row for row in rows if row.cells[1:] and wanted <= {*map(folded, row.cells)}), None
    )


def _header(top: list[TextRow], body: _Body, sought: Sought) -> TextRow | None:
    # One name alone may as well stand in a title.
    candidates = [row for row in top if len(sought.names) > 1 or body.is_wide(row.cells)]
    if sought.names and (found := _row_with(sought.names, candidates)):
        return found
    found, previous_line = None, 0
    for row in top:
        if body.is_header(row.cells):
            # Right below a header, such a row is a faulty example, which must not be skipped.
            if found is None or row.line > previous_line + 1:
                found = row
            previous_line = row.line
            if not body.numeric:
                break
        elif not body.is_title(row.cells):
            return found or (row if sought.has_header else None)
    return found


def _tables(
    empty: Table, width: int, rows: Iterable[tuple[int, list[Cell]]], sought: Sought
) -> list[Table]:
    origin, header = empty.origin, empty.header
    first_names = [folded(name) for name in header or ()]
    keys = {folded(name) for name in sought.keys(header or [])}
    # Folding every cell would be slow, so only a row with one of these is looked at.
    typed = [name for name in header or () if name and folded(name) in keys]
    spellings = {spell(name) for name in typed for spell in (str, folded, str.upper, str.title)}
    may_differ = origin.rules > 1 and not any(map(str.isdigit, keys))

    def table() -> Table:
        columns = [cells[place::width] for place in range(width)]
        return replace(empty, header=header, columns=columns, lines=lines)

    tables = []
    lines: list[int] = []
    cells: list[Cell] = []
    for count, (line, row) in enumerate(rows, 1):
        origin.check_size(line, count, "rows", count * width)
        if not spellings.isdisjoint(row):
            names = [folded(str(cell)) for cell in row]
            if names == first_names or (may_differ and keys <= set(names)):
                while lines and cells[-width:].count("") == width - 1:
                    origin.note("a title above a later header is skipped")
                    del lines[-1], cells[-width:]
                tables.append(table())
                header, width, lines, cells = list(map(str, row)), len(row), [], []
                continue
        if len(row) == width or (row := _fitted(empty, width, line, row)):
            lines.append(line)
            cells += row
    return [*tables, table()]


def _fitted(table: Table, width: int, line: int, row: list[Cell]) -> list[Cell]:
    """Empty cells may be left off the end, or added to it. A comment or a faulty row gives none."""
    if row[0] == "#" or (len(row) == 1 and str(row[0]).startswith("#")):
        return []
    if any(cell != "" for cell in row[width:]):
        others = "header's" if table.header else "other rows'"
        table.origin.fault(line, f"the row has more cells than the {others} {width}")
    elif table.separator == _SPACES:  # There is no telling which cell is missing.
        table.origin.fault(line, f"the row has {len(row)} cells, and the others have {width}")
    else:
        return [*row, *[""] * width][:width]
    return []
