"""Where a table of examples stands in its file: the separator, the title and the header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from halfspec._read import cells
from halfspec._read.cells import SPACES, Row, folded
from halfspec._read.decimals import is_missing, is_number
from halfspec._read.source import NOT_TEXT, Source, is_garbled

_LOOKED_AT = 3 * cells.MOST_TITLE_LINES
_MOST_CHARACTERS = 100_000
"""Of the lines that are looked at, beyond the first few."""


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str] | None
    first_line: int
    """The first that is below the title and the header."""
    width: int


def find_layout(source: Source, has_header: bool | None, names: Sequence[str]) -> Layout:
    """`names` are columns that the user named, so a row that has them all is the header."""
    start = _first_lines(source)
    if not start:
        raise source.error(1, "the file is empty: it has no examples")
    separator = _separator([text for _, text in start])
    rows = [Row(line, cells.split(text, separator)) for line, text in start]
    rows = [row for row in rows if any(row.cells)]
    if not (width := _usual_width([row.cells for row in rows])):
        is_text = not any(is_garbled(text) for _, text in start)
        cause = "expected a table with features and a label, or an svmlight file"
        raise source.error(start[0][0], cause if is_text else f"it is {NOT_TEXT}")
    uncommented = [Row(line, _uncommented(row, separator)) for line, row in rows]
    body = _Body([row.cells for row in uncommented], width)
    top = uncommented[: cells.MOST_TITLE_LINES + 1]

    header = None if has_header is False else _header(top, body, names, bool(has_header))
    if header:
        return Layout(separator, header.cells, header.line + 1, len(header.cells))
    titles = []
    for row in rows:
        if not body.is_title(row.cells):
            break
        titles.append(row)
    else:
        raise source.error(rows[0].line, "expected a table with features and a label")
    if has_header is None:
        _doubt_titles(source, titles, row, body)
    return Layout(separator, None, row.line, width)


def _first_lines(source: Source) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    size = 0
    for line, text in islice((row for row in source.lines() if row[1].strip()), _LOOKED_AT):
        lines.append((line, text))
        size += len(text)
        if size > _MOST_CHARACTERS and len(lines) >= 20:
            break
    return lines


def _usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells, if any row has two. Of equals, that of the later rows."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=0)


def _separator(texts: list[str]) -> str:
    """Of those that split the last lines, the one that leaves the most cells as numbers.

    A comma comes late among equals, since it may be a decimal mark, and spaces come last.
    """
    body = texts[len(texts) // 2 :][-30:]

    def merit(separator: str) -> tuple[bool, float]:
        rows = [row for text in body if len(row := cells.split(text, separator)) > 1]
        filled = [cell for row in rows for cell in row if not is_missing(cell)]
        share = sum(map(is_number, filled)) / (len(filled) or 1)
        is_unlikely = separator == SPACES and share <= 1 / 2
        return 2 * len(rows) >= len(body), 0 if is_unlikely else share

    return max(("\t", ";", "|", ",", SPACES), key=merit)


def _uncommented(row: list[str], separator: str) -> list[str]:
    """NumPy writes `# ` before a header."""
    if separator == SPACES and row[0] == "#" and row[1:]:
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]]


class _Body:
    """What the columns hold, judged by the first rows."""

    def __init__(self, rows: list[list[str]], width: int) -> None:
        self.width = width
        self._rows = Counter(tuple(row) for row in rows if len(row) == width)
        self._uses: list[Counter[str]] = [Counter() for _ in range(width)]
        for row in self._rows:
            for uses, cell in zip(self._uses, row, strict=True):
                if not is_missing(cell):
                    uses[cell] += 1
        self._filled = [i for i, uses in enumerate(self._uses) if uses]
        later = list(self._rows)[len(self._rows) // 2 :]
        self._numeric = {i for i in self._filled if _is_mostly_numbers([row[i] for row in later])}
        self.has_numbers = bool(self._numeric)

    def _recurs(self, row: list[str], i: int) -> bool:
        """Whether a row that differs from this one has the same cell."""
        return self._uses[i][row[i]] > (tuple(row) in self._rows)

    def _fitting(self, row: list[str]) -> list[bool]:
        """For each cell that is there, whether it is like those of its column."""
        return [
            is_number(row[i]) if i in self._numeric else self._recurs(row, i)
            for i in self._filled
            if i < len(row) and not is_missing(row[i])
        ]

    def is_title(self, row: list[str]) -> bool:
        fitting = self._fitting(row)
        if len(row) == self.width and len(fitting) > 1:
            return False
        return not (fitting and all(fitting)) and not (len(row) > self.width and any(fitting))

    def is_wide(self, row: list[str]) -> bool:
        """Whether it could name the columns, of which the first may be that of the row names."""
        named = sum(i < len(row) and bool(row[i]) for i in self._filled)
        return len(row) > max(self._filled, default=0) and named > 1

    def is_header(self, row: list[str]) -> bool:
        if not self.is_wide(row) or all(map(is_missing, row)):
            return False
        words = [i for i in self._filled if i not in self._numeric]
        if self._numeric and not any(is_number(row[i]) for i in self._numeric):
            has_names = any(not is_missing(row[i]) or row[i].lower() == "na" for i in self._numeric)
            return has_names and not (words and self._recurs(row, words[-1]))
        if not self._numeric:
            return not any(self._recurs(row, i) for i in words)
        # pandas numbers the columns that have no names.
        numbered = [cell for cell in row[:-1] if cell]
        last = self.width - 1
        is_counting = numbered == list(map(str, range(len(numbered)))) and len(row) == self.width
        is_word = not is_number(row[-1]) and not is_missing(row[-1]) and not self._recurs(row, last)
        return is_counting and is_word and (last in self._numeric or len(self._uses[last]) > 2)


def _is_mostly_numbers(column: list[str]) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def _header(top: list[Row], body: _Body, names: Sequence[str], is_promised: bool) -> Row | None:
    wanted = set(map(folded, names))
    for row in top if wanted else ():
        if wanted <= set(map(folded, row.cells)) and body.is_wide(row.cells):
            return row
    found, previous_line = None, 0
    for row in top:
        if body.is_header(row.cells):
            # Right below a header, such a row is a faulty example, which must not be skipped.
            if found is None or row.line > previous_line + 1:
                found = row
            previous_line = row.line
            if not body.has_numbers:
                break
        elif not body.is_title(row.cells):
            return found or (row if is_promised else None)
    return found


def _doubt_titles(source: Source, titles: list[Row], first: Row, body: _Body) -> None:
    if titles and titles[-1].line == first.line - 1:
        line, row = titles[-1]
        if len(row) == body.width - 1 > 1 and all(row) and not any(map(is_number, row)):
            raise source.error(
                line,
                f"this may be a header of {len(row)} names, above rows of {body.width} cells. "
                "Give every column a name, or add --no-header if it is a title",
            )
    for line, row in titles:
        if 2 * sum(map(is_number, row)) >= sum(map(bool, row)):
            source.warn(line, "skipped this line, as a title")
