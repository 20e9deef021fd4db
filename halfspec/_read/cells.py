"""From lines to cells: what the readers of games and of samples share."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from halfspec._read.source import MOST_BYTES, Source, quoted
from halfspec._read.source import as_seen as as_seen
from halfspec._read.source import folded as folded

SEPARATORS = ",;\t|"
SPACES = " "
"""As a separator, it stands for any run of spaces and tabs."""
MOST_TITLE_LINES = 100


class Row(NamedTuple):
    line: int
    cells: list[str]


def split(text: str, separator: str) -> list[str]:
    """The cells of one line, or none if it is not CSV."""
    reader = csv.reader([_tidy(text, separator)], delimiter=separator, skipinitialspace=True)
    try:
        return [cell.strip() for cell in next(reader, [])]
    except csv.Error:
        return []


def rows(source: Source, first_line: int, separator: str) -> Iterator[Row]:
    """The rows that are not empty, from this line on."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))  # A cell may hold a whole chat.
    texts = (_tidy(text, separator) for _, text in islice(source.lines(), first_line - 1, None))
    # Strict, so that a stray quote cannot swallow the rows after it.
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    line, count = first_line, 0
    try:
        for padded in reader:
            cells = list(map(str.strip, padded))
            if any(cells):
                count += 1
                source.check_count(line, count, "rows")
                yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise source.error(line, f"the row is not valid CSV: {error}") from error


def _tidy(text: str, separator: str) -> str:
    if separator == SPACES:
        return " ".join(text.split())
    if '" ' in text:  # The csv module takes spaces before a quoted cell, but not after one.
        return re.sub(rf'(?<=") +(?={re.escape(separator)}|$)', "", text)
    return text


def name_list(names: Sequence[str] | str) -> tuple[str, ...]:
    """Some names, perhaps as one line of CSV."""
    if isinstance(names, str):
        return tuple(split(" ".join(names.splitlines()), ","))
    return tuple(name.strip() for name in names)


def listed(names: Sequence[str], most: int = 8) -> str:
    """Some pieces of a file, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest
