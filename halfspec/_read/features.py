"""From the cells of a table to a sample: the label, the columns of numbers and those of words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress

from halfspec._read import outcomes
from halfspec._read.cells import as_seen, folded, listed
from halfspec._read.dataset import Dataset
from halfspec._read.decimals import (
    PLAIN,
    Mark,
    column_of,
    either_plain,
    evident_mark,
    is_ambiguous,
    is_missing,
    is_number,
    plain,
)
from halfspec._read.labels import read_labels
from halfspec._read.source import NOT_TEXT, InputError, is_garbled, quoted
from halfspec._read.table import Table
from halfspec.spec.linear import Column, RealSample

_NEARLY_A_NUMBER = re.compile(
    r"[-+\u2212(]?\s?[$€£¥]?\s?[-+\u2212]?[0-9.,][0-9.,'\u2019\s]*(?:[eE][-+]?[0-9]+)?\s?[%$€£¥)]?"
    r"|[-+]?inf(?:inity)?",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"-?[0-9]+/[1-9][0-9]*")
_ROW_NAMES = re.compile(r"|unnamed: 0")
_IDENTIFIER = re.compile(r"id|index|row|#|.*[ _]id")


def dataset_of(
    table: Table,
    *,
    label: str | None = None,
    positive: str | None = None,
    features: Sequence[str] | None = None,
    words: Sequence[str] | None = None,
    drop_missing: bool = False,
    decimal: Mark | None = None,
) -> Dataset:
    if (label, features, words) == (None, None, None):
        _refuse_games(table)
    label_place, places = _choose(table, label, features)
    word_places = {_find(table, name) for name in words or ()}
    rows = len(table.lines)
    table = _complete(table, [*places, label_place], drop_missing)

    names: list[str] = []
    columns: list[Column] = []
    of_words = []
    numbers = _Numbers(table, places, decimal)
    for place in places:
        if place not in word_places and (column := numbers.column(place)):
            names.append(table.name(place))
            columns.append(column)
            continue
        of_words.append(table.name(place))
        for word, positions in _word_positions(table, place):
            names.append(f"{table.name(place)}={word}")
            columns.append(Column([1] * len(positions), 1, positions))

    if label_place not in word_places:
        _check_labels(table, label_place)
    advice = "" if label else ", or name another column than the last with --label"
    labels, plus = read_labels(
        table.origin, table.columns[label_place], table.lines, positive, advice
    )
    return Dataset(
        RealSample(len(columns), dict(enumerate(columns)), labels),
        "csv",
        tuple(names),
        label=table.name(label_place),
        positive=plus,
        header=table.header is not None,
        words=tuple(of_words),
        dropped=rows - len(labels),
    )


def _column(table: Table, place: int) -> str:
    """For a message."""
    name = table.header and table.header[place]
    return f"column {place + 1} ({quoted(name)})" if name else f"column {place + 1}"


def _fault(table: Table, place: int, cell: str, cause: str) -> InputError:
    """About the first row that has this cell."""
    row = table.columns[place].index(cell)
    is_first = row == 0 and table.header is None and table.separator
    hint = ". If this row is the header, add --header" if is_first else ""
    return table.origin.error(table.lines[row], f"{_column(table, place)} {cause}{hint}")


def _choose(
    table: Table, label: str | None, features: Sequence[str] | None
) -> tuple[int, list[int]]:
    """The column of labels, and those of the features."""
    # Separators at the ends of the rows make columns with neither a name nor a cell.
    filled = [
        place
        for place, column in enumerate(table.columns)
        if any(column) or (table.header and table.header[place]) or table.separator is None
    ]
    label_place = filled[-1] if label is None else _find(table, label)
    if features is not None:
        places = [_find(table, name) for name in features]
        if label_place in places:
            cause = f"{_column(table, label_place)} is the label, so it cannot be a feature"
            raise table.origin.error(None, f"{cause}. Name another with --label")
        if len(set(places)) < len(places):
            raise table.origin.error(None, "--features names a column twice")
        return label_place, places
    places = [place for place in filled if place != label_place]
    return label_place, [place for place in places if not _is_row_names(table, place)]


def _find(table: Table, name: str) -> int:
    """A column's name counts before its number."""
    header = table.header or []
    found = [place for place, other in enumerate(header) if other == name] or [
        place for place, other in enumerate(header) if folded(other) == folded(name)
    ]
    if len(found) > 1:
        raise table.origin.error(None, f"there are two columns {quoted(name)}: give its number")
    if found:
        return found[0]
    if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    names = f"{listed(header, 20)}, or " if header else ""
    cause = f"there is no column {quoted(name)}: they are {names}1 to {len(table.columns)}"
    raise table.origin.error(None, cause)


def _is_row_names(table: Table, place: int) -> bool:
    """pandas and R write the rows' names first. As a feature, they could give the labels away."""
    if table.header is None:
        return False
    name, column = folded(table.header[place]), table.columns[place]
    is_unnamed = place == 0 and _ROW_NAMES.fullmatch(name)
    if not (is_unnamed or _IDENTIFIER.fullmatch(name)):
        return False
    if is_unnamed and (len(set(column)) == len(column) or all(map(str.isdigit, column))):
        table.origin.warn(None, "column 1 has no name, so it was left out as the names of the rows")
        return True
    if len(set(column)) == len(column):
        cause = f"{_column(table, place)} seems to name the rows, and counts as a feature"
        table.origin.warn(None, f"{cause}. Leave it out with --features")
    return False


def _complete(table: Table, places: list[int], drop_missing: bool) -> Table:
    """The table without the rows that lack one of these columns, if they may be dropped."""
    gaps = {place: set(filter(is_missing, set(table.columns[place]))) for place in places}
    firsts = [
        (table.columns[p].index(cell), p, cell) for p, cells in gaps.items() for cell in cells
    ]
    if not firsts:
        return table
    row, place, cell = min(firsts)
    if not drop_missing:
        found = f" ({quoted(cell)})" if cell else ""
        cause = f"{_column(table, place)} is missing{found}. --drop-missing leaves such rows out"
        raise table.origin.error(table.lines[row], cause)
    keep = [True] * len(table.lines)
    for place, missing in gaps.items():
        for row, cell in enumerate(table.columns[place] if missing else ()):
            if cell in missing:
                keep[row] = False
    if not any(keep):
        worst = max(gaps, key=lambda place: sum(map(is_missing, table.columns[place])))
        cause = f"every row has a missing cell, most often in {_column(table, worst)}"
        raise table.origin.error(None, f"{cause}. Leave it out with --features")
    columns = [list(compress(column, keep)) for column in table.columns]
    return replace(table, columns=columns, lines=list(compress(table.lines, keep)))


class _Numbers:
    """Reads columns of numbers. Only a cell such as 1,234 needs the others to tell its value."""

    def __init__(self, table: Table, places: list[int], decimal: Mark | None) -> None:
        self._table = table
        self._decimal = decimal
        self._plain = {p for p in places if all(map(PLAIN.fullmatch, table.columns[p]))}
        self._mark_of_file = None
        self._is_simple = decimal != "comma"
        if not decimal and table.separator:
            others = (
                cell for p in places if p not in self._plain for cell in set(table.columns[p])
            )
            has_commas = any("," in cell and is_number(cell) for cell in others)
            if has_commas or table.separator == ";":
                self._is_simple = False
                self._mark_of_file = evident_mark(
                    cell for p in places for cell in set(table.columns[p]) if not cell.isdigit()
                )

    def column(self, place: int) -> Column | None:
        """None for a column of words."""
        cells = self._table.columns[place]
        if place in self._plain and (self._is_simple or "." not in "".join(cells)):
            return column_of(cells)
        distinct = list(dict.fromkeys(cells))
        if self._table.separator is None and _are_fractions(distinct):
            return Column.of(cells)
        if not _holds_numbers(self._table, place, distinct):
            return None
        mark = self._decimal or self._mark(place, distinct)
        texts = {}
        for cell in distinct:
            text = plain(cell, mark) if self._decimal else either_plain(cell, mark)
            if text is None:
                cause = f"has {quoted(cell)}, which is no number with a decimal {mark}"
                raise _fault(self._table, place, cell, cause)
            texts[cell] = text
        return column_of(list(map(texts.__getitem__, cells)))

    def _mark(self, place: int, distinct: list[str]) -> Mark:
        doubtful = next((c for c in distinct if c[-4:-3] in (".", ",") and is_ambiguous(c)), None)
        if mark := evident_mark(distinct) if doubtful else "point":
            return mark
        assert doubtful
        typed: Mark = "comma" if "," in doubtful else "point"
        if self._mark_of_file == typed:
            return typed
        has_both = any(("." if typed == "comma" else ",") in cell for cell in distinct)
        is_usual = typed == "point" or self._table.separator == ";"
        fix = "Add --decimal point or --decimal comma"
        if has_both or not (self._mark_of_file or is_usual):
            raise _fault(
                self._table, place, doubtful, f"has the ambiguous {quoted(doubtful)}. {fix}"
            )
        mark = self._mark_of_file or typed
        cause = f"has {quoted(doubtful)}, which was read as {plain(doubtful, mark)}. {fix}"
        row = self._table.columns[place].index(doubtful)
        self._table.origin.warn(self._table.lines[row], f"{_column(self._table, place)} {cause}")
        return mark


def _are_fractions(cells: list[str]) -> bool:
    """Whether some are Python's `Fraction`s, and the rest plain numbers."""
    others = [cell for cell in cells if not PLAIN.fullmatch(cell)]
    return bool(others) and all(map(_FRACTION.fullmatch, others))


def _holds_numbers(table: Table, place: int, distinct: list[str]) -> bool:
    """Whether all its cells are numbers. If only most are, the first of the others is refused."""
    others = [cell for cell in distinct if not is_number(cell)]
    if not others:
        return True
    if garbled := next(filter(is_garbled, others), None):
        raise _fault(table, place, garbled, f"is {NOT_TEXT}")
    words = {cell for cell in others if not _NEARLY_A_NUMBER.fullmatch(cell) or cell in ".,"}
    cells = table.columns[place]
    if 2 * sum(cell in words for cell in cells) <= len(cells):
        fault = "a word in a column of numbers"
        if others[0] not in words:
            fault = "not a plain number within the limits"
        fix = f"If it is a column of words, add --words {place + 1}"
        raise _fault(table, place, others[0], f"has {quoted(others[0])}, which is {fault}. {fix}")
    if len(others) < len(distinct):
        number = next(filter(is_number, distinct))
        cause = f"{_column(table, place)} is mostly words, so {quoted(number)} counts as one too"
        table.origin.warn(table.lines[cells.index(number)], cause)
    return False


def _word_positions(table: Table, place: int) -> Iterator[tuple[str, list[int]]]:
    positions = defaultdict(list)
    words = {cell: as_seen(cell) for cell in set(table.columns[place])}
    for row, cell in enumerate(table.columns[place]):
        positions[words[cell]].append(row)
    if garbled := next(filter(is_garbled, table.columns[place]), None):
        raise _fault(table, place, garbled, f"is {NOT_TEXT}")
    if len(positions) > max(10, len(table.lines) // 2):
        cause = f"{_column(table, place)} has {len(positions):,} words, and each becomes a feature"
        table.origin.warn(None, f"{cause}. Leave it out with --features")
    spellings: dict[str, str] = {}
    for word in positions:
        if (other := spellings.setdefault(folded(word), word)) != word:
            cause = f"{quoted(other)} and {quoted(word)} count as two words"
            table.origin.warn(
                table.lines[positions[word][0]], f"in {_column(table, place)}, {cause}"
            )
            break
    return iter(sorted(positions.items()))


def _check_labels(table: Table, place: int) -> None:
    cells = table.columns[place]
    distinct = list(dict.fromkeys(cells))
    if garbled := next(filter(is_garbled, distinct), None):
        raise _fault(table, place, garbled, f"is {NOT_TEXT}")
    if len(distinct) > 2:
        if any(map(is_number, distinct)):
            _holds_numbers(table, place, distinct)
        if table.header is None and table.separator and cells.count(cells[0]) == 1:
            cause = f"only this row has the label {quoted(cells[0])}"
            table.origin.warn(table.lines[0], f"{cause}. If it is the header, add --header")


def _refuse_games(table: Table) -> None:
    """Two columns of players would otherwise become a sample of words."""
    names = [folded(name) for name in table.header or ()]
    if {"winner", "loser"} <= set(names):
        flags = ""
    elif _has_players(table):
        flags = f". {outcomes.advice(table.header)}" if table.header else ", and a header"
    else:
        return
    cause = f"this looks like a file of games: add --class ranking{flags}"
    raise table.origin.error(None, f"{cause}. If it is a sample, name its --label")


def _has_players(table: Table) -> bool:
    """Whether two columns of words are named as sides, or pair off the same names."""
    starts = {place: column[:1000] for place, column in enumerate(table.columns)}
    words = {
        place: start
        for place, start in starts.items()
        if not any(is_number(cell) or is_missing(cell) for cell in start[:10])
    }

    def rarely_meet(a: int, b: int) -> bool:
        return 20 * sum(map(str.__eq__, words[a], words[b])) <= len(words[a])

    header = table.header or []
    for sides in outcomes.side_columns(header):
        a, b = map(header.index, sides)
        if a in words and b in words and (len(table.lines) < 20 or rarely_meet(a, b)):
            return True
    if len(table.lines) < 10 and len(table.columns) > 2:
        return False
    names = {place: set(start) for place, start in list(words.items())[:50]}
    return any(
        len(names[a] | names[b]) > 2
        and 2 * len(names[a] & names[b]) >= min(len(names[a]), len(names[b]))
        and rarely_meet(a, b)
        for a, b in combinations(names, 2)
    )
