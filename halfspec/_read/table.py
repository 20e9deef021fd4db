"""A table of examples, as the text of its cells: from a CSV file, an array or a DataFrame."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from halfspec._read import cells
from halfspec._read.cells import Row, folded
from halfspec._read.dataset import MOST_ENTRIES
from halfspec._read.layout import Layout
from halfspec._read.source import Origin, Source

_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Table:
    origin: Origin
    header: list[str] | None
    columns: list[list[str]]
    lines: list[int]
    """Where each row is in the origin."""
    separator: str | None = None
    """None for a table from Python, whose numbers were never typed."""

    def name(self, place: int) -> str:
        """A column without a name goes by its number from 1."""
        return (self.header and self.header[place]) or str(place + 1)


def read_table(source: Source, layout: Layout) -> Table:
    columns: list[list[str]] = [[] for _ in range(layout.width)]
    lines: list[int] = []
    rows = _examples(source, layout)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        batch_lines, batch_rows = zip(*batch, strict=True)
        lines += batch_lines
        if len(lines) * layout.width > MOST_ENTRIES:
            raise source.error(lines[-1], f"it is past the limit of {MOST_ENTRIES:,} cells")
        for column, more in zip(columns, zip(*batch_rows, strict=True), strict=True):
            column += more
    if not lines:
        raise source.error(layout.first_line - 1, "there are no examples below the header")
    return Table(source, layout.header, columns, lines, layout.separator)


def _examples(source: Source, layout: Layout) -> Iterator[Row]:
    """The rows, all of one width. A header that comes again may put the columns in a new order."""
    names = [folded(name) for name in layout.header or ()]
    spellings = {*(layout.header or ()), *names, *map(str.upper, names), *map(str.title, names)}
    order = None
    for row in cells.rows(source, layout.first_line, layout.separator):
        if len(row.cells) != layout.width:
            if row.cells[0].startswith("#") and (len(row.cells) == 1 or row.cells[0] == "#"):
                continue
            row = _fitted(source, row, layout)
        if row.cells[-1] in spellings and row.cells[0] in spellings:
            again = list(map(folded, row.cells))
            if again == names:
                order = None
                continue
            if sorted(again) == sorted(set(names)) and not any(map(str.isdigit, names)):
                order = list(map(again.index, names))
                continue
        yield row if order is None else Row(row.line, [row.cells[place] for place in order])


def _fitted(source: Source, row: Row, layout: Layout) -> Row:
    """Empty cells may be left off the end, or added to it."""
    if any(row.cells[layout.width :]):
        others = "header's" if layout.header else "other rows'"
        raise source.error(row.line, f"the row has more cells than the {others} {layout.width}")
    if layout.separator == cells.SPACES:  # There is no telling which cell is missing.
        cause = f"the row has {len(row.cells)} cells, and the others have {layout.width}"
        raise source.error(row.line, cause)
    return Row(row.line, (row.cells + [""] * layout.width)[: layout.width])
