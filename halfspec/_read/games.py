"""Games between named players, and the CSV files that list them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from unicodedata import normalize

from halfspec._read import cells, outcomes
from halfspec._read.cells import Row, as_seen, folded, name_list
from halfspec._read.decimals import (
    Mark,
    either_plain,
    evident_mark,
    exact,
    is_ambiguous,
    is_number,
)
from halfspec._read.outcomes import Export
from halfspec._read.source import NOT_TEXT, HowRead, Origin, PathLike, Source, is_garbled, quoted
from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.distributions import Example
from halfspec.spec.vectors import vector

_LIKE_A_COUNT = re.compile(
    r"(?:\w+[ _])?(?:counts?|weights?)|n|wins|times|freq|frequency|games|votes|voters"
    r"|(?:n|num|number of)[ _]?(?:wins|games|votes|matches|times)"
)


@dataclass(frozen=True)
class Games:
    """Who beat whom, and how often."""

    players: tuple[str, ...]
    """Their names as typed. The first is player 1."""
    counts: dict[Example, Rational]
    """How often each game e_winner − e_loser, labelled +1, was played."""
    appearance: tuple[int, ...] = field(default=(), compare=False)
    """The players' numbers, in the order in which the file first names them."""
    format: str = field(default="csv", compare=False)
    """That of the file."""
    note: str | None = field(default=None, compare=False)
    """How the file was counted, where a row was not simply one game."""
    how: HowRead = field(default_factory=HowRead, compare=False)


def game(winner: int, loser: int) -> Example:
    return vector((winner, -loser)), 1


def read_games(
    path: PathLike,
    *,
    columns: Sequence[str] | str | None = None,
    score: str | None = None,
    decimal: Mark | None = None,
    encoding: str | None = None,
) -> Games:
    """Read a CSV file with a row for each game.

    `columns` names the winner's and the loser's column, unless `score` decides between them. That
    names one column, or two as in "FTHG,FTAG". A column `count` or `weight` repeats a row.
    `decimal` is "point" or "comma", for a count such as 1,250.
    """
    return parse_games(Source(path, encoding), columns, score, decimal)


def parse_games(
    source: Source, columns: Sequence[str] | str | None, score: str | None, decimal: Mark | None
) -> Games:
    wanted = Wanted.of(columns, score)
    header, separator = _find_header(source, wanted)
    below = cells.rows(source, header.line + 1, separator)
    return games_of(source, wanted, header, below, decimal, separator)


def two_columns(columns: Sequence[str] | str) -> tuple[str, str]:
    """Two names, perhaps as one line of CSV."""
    names = name_list(columns)
    if len(names) != 2:
        found = quoted(columns if isinstance(columns, str) else ",".join(columns))
        raise ValueError(f"expected the names of two columns, as in Home,Away, found {found}")
    return names[0], names[1]


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named."""

    sides: tuple[str, str]
    score: str | None

    @classmethod
    def of(cls, columns: Sequence[str] | str | None, score: str | None) -> "Wanted":
        wanted = cls(two_columns(columns or ("winner", "loser")), score)
        names = wanted.names([])
        if len(set(names)) < len(names) or "" in names:
            raise ValueError("the columns of the two players and of the score need different names")
        return wanted

    def names(self, header: Sequence[str]) -> list[str]:
        """The two sides and the scores. A comma in `score` may be part of one column's name."""
        scores: Sequence[str] = ()
        if self.score is not None:
            scores = name_list(self.score)
            if len(scores) != 2 or folded(self.score) in header:
                scores = [self.score]
        return [folded(name) for name in (*self.sides, *scores)]

    def are_in(self, row: Sequence[str]) -> bool:
        header = list(map(folded, row))
        return set(self.names(header)) <= set(header)


def games_of(
    origin: Origin,
    wanted: Wanted,
    header: Row,
    rows: Iterable[Row],
    decimal: Mark | None = None,
    separator: str = ",",
) -> Games:
    """The games in the rows below a header."""
    tally = _Tally(origin, wanted)
    for export in _exports(origin, wanted, header, rows):
        tally.add(export, decimal, separator)
    if not tally.roster.names():
        raise origin.error(header.line, "there are no games below the header")
    if not tally.wins:
        origin.warn(None, "no game has a winner")
    return tally.games()


def _find_header(source: Source, wanted: Wanted) -> tuple[Row, str]:
    """The first line that names the columns, which also settles the separator."""
    start = list(islice(source.lines(), cells.MOST_TITLE_LINES + 1))
    candidates = [
        (Row(line, cells.split(text, separator)), separator)
        for line, text in start
        for separator in cells.SEPARATORS
    ]
    for row, separator in candidates:
        if wanted.are_in(row.cells):
            return row, separator
    if not start:
        raise missing_header(source, wanted, Row(1, []))

    def nearness(row: Row) -> tuple[int, bool, int]:
        shared = set(wanted.names([])) & set(map(folded, row.cells))
        return len(shared), len(row.cells) > 1, -row.line

    raise missing_header(source, wanted, max((row for row, _ in candidates), key=nearness))


def missing_header(origin: Origin, wanted: Wanted, nearest: Row) -> ValueError:
    *others, last = wanted.names([])
    found = quoted(",".join(nearest.cells)) if nearest.cells else "an empty file"
    cause = f"expected a header with the columns {', '.join(others)} and {last}, found {found}"
    if len(nearest.cells) == 1 and not is_garbled(nearest.cells[0]):
        cause += ". For a matrix, add --format lolib"
    elif wanted.sides == ("winner", "loser") and not any(map(is_garbled, nearest.cells)):
        cause += f". {outcomes.advice(nearest.cells)}"
    return origin.error(nearest.line, cause)


def _exports(origin: Origin, wanted: Wanted, header: Row, rows: Iterable[Row]) -> Iterator[Export]:
    """Files that were joined keep a header each, and their columns may differ."""
    first_name = wanted.names([])[0]
    body: list[Row] = []
    for row in rows:
        # Folding every cell would be slow, so only a row with the first name is looked at.
        may_be_header = first_name in folded(" ".join(row.cells))
        if not (may_be_header and wanted.are_in(row.cells)):
            body.append(row)
            continue
        while body and sum(map(bool, body[-1].cells)) == 1:
            origin.warn(body.pop().line, "skipped this line, as the title of the header below")
        yield _export(origin, wanted, header, body)
        header, body = row, []
    yield _export(origin, wanted, header, body)


def _export(origin: Origin, wanted: Wanted, header: Row, body: list[Row]) -> Export:
    names = list(map(folded, header.cells))
    used = wanted.names(names)
    for name in (*used, "count"):
        if names.count(name) > 1:
            raise origin.error(header.line, f"there are two {name} columns")
    for line, row in body:
        if any(row[len(names) :]):
            raise origin.error(line, f"the row has more cells than the header's {len(names)}")
        row.extend([""] * (len(names) - len(row)))
    first, second, *scores = map(names.index, used)
    return Export(origin, header, body, (first, second), tuple(scores))


class _Tally:
    def __init__(self, origin: Origin, wanted: Wanted) -> None:
        self._origin = origin
        self._wanted = wanted
        self.roster = _Roster(origin, wanted.names([])[:2])
        self.wins: dict[tuple[str, str], Rational] = {}
        self._counted_by: dict[str, None] = {}
        self._left_out: Counter[str] = Counter()

    def add(self, export: Export, decimal: Mark | None, separator: str) -> None:
        (a, b), (role_a, role_b) = export.sides, self._wanted.sides
        pairs = [
            (self.roster.player(line, role_a, row[a]), self.roster.player(line, role_b, row[b]))
            for line, row in export.rows
        ]
        decided, results = [], []
        for row, pair, lead in zip(export.rows, pairs, outcomes.leads(export), strict=True):
            if pair[0] == pair[1]:
                if not self._left_out["against themselves"]:
                    cause = f"{quoted(pair[0])} is on both sides, so such rows are left out"
                    self._origin.warn(row.line, cause)
                self._left_out["against themselves"] += 1
            elif lead:
                decided.append(row)
                results.append(pair if lead > 0 else pair[::-1])
            else:
                self._left_out["drawn or unplayed"] += 1
        counts: Sequence[Rational] = [1] * len(decided)
        if (place := _count_column(export, decided)) is not None:
            self._counted_by[export.header.cells[place]] = None
            counts = _counts(self._origin, decided, place, decimal, separator)
        for result, count in zip(results, counts, strict=True):
            self.wins[result] = self.wins.get(result, 0) + count

    def games(self) -> Games:
        players = sorted(self.roster.names())
        number = {name: i for i, name in enumerate(players, 1)}
        notes = [f"a row counts as its {quoted(name)}" for name in self._counted_by]
        if self._left_out:
            rows = ", ".join(f"{count:,} {why}" for why, count in self._left_out.items())
            notes.append(f"rows left out: {rows}")
        return Games(
            tuple(players),
            {game(number[a], number[b]): rational(count) for (a, b), count in self.wins.items()},
            tuple(number[name] for name in self.roster.names()),
            note="; ".join(notes) or None,
        )


def _count_column(export: Export, decided: list[Row]) -> int | None:
    """`count`, or else a `weight` of numbers. Others that may be meant as one get a warning."""
    spare = {place: folded(export.header.cells[place]) for place in export.spare_columns()}
    chosen = next((place for place, name in spare.items() if name == "count"), None)
    for place, name in sorted(spare.items(), key=lambda item: item[1] != "weight"):
        if place == chosen or not _LIKE_A_COUNT.fullmatch(name):
            continue
        odd = next((row for row in decided if not _is_count(row.cells[place])), None)
        ignored = f"the column {quoted(export.header.cells[place])} is ignored"
        if name == "weight" and chosen is not None:
            other = quoted(export.header.cells[chosen])
            export.origin.warn(export.header.line, f"{ignored}, since {other} counts the games")
        elif name == "weight" and odd:
            export.origin.warn(odd.line, f"{ignored}, since {quoted(odd.cells[place])} is no count")
        elif name == "weight":
            chosen = place
        elif decided and not odd and chosen is None:
            cause = f"{ignored}. If it says how often a game was played, name it count"
            export.origin.warn(export.header.line, cause)
    return chosen


def _is_count(cell: str) -> bool:
    return is_number(cell) and cell[0] not in "-\u2212"


def _counts(
    origin: Origin, rows: list[Row], place: int, decimal: Mark | None, separator: str
) -> list[Rational]:
    first_lines = {row[place]: line for line, row in reversed(rows)}
    mark = decimal or evident_mark(first_lines)
    values = {}
    for cell, line in sorted(first_lines.items(), key=lambda item: item[1]):
        if not _is_count(cell):
            raise origin.error(line, f"expected a count of at least 0, found {quoted(cell)}")
        # Where commas part the cells, a point is decimal, but 3.000 is too like three thousand.
        has_decimal_point = separator == "," and "." in cell and not cell.endswith(".000")
        if not mark and is_ambiguous(cell) and not has_decimal_point:
            cause = f"the count {quoted(cell)} is ambiguous: add --decimal point or --decimal comma"
            raise origin.error(line, cause)
        values[cell] = exact(either_plain(cell, mark or "point") or cell)
    return [values[row[place]] for _, row in rows]


class _Roster:
    """Names that print alike are one player. Names that nearly do are two, with a warning."""

    def __init__(self, origin: Origin, column_names: Sequence[str]) -> None:
        self._origin = origin
        self._column_names = column_names
        self._by_look: dict[str, str] = {}
        self._by_letters: dict[str, str] = {}

    def names(self) -> list[str]:
        """In the order in which they came."""
        return list(self._by_look.values())

    def player(self, line: int, role: str, name: str) -> str:
        if name in self._by_look:
            return self._by_look[name]
        if not name or is_garbled(name):
            fault = NOT_TEXT if name else "missing"
            raise self._origin.error(line, f"the {role}'s name is {fault}")
        look = as_seen(name)
        if look not in self._by_look:
            self._by_look[look] = name
            letters = "".join(filter(str.isalnum, normalize("NFKC", name).casefold())) or name
            if (other := self._by_letters.setdefault(letters, name)) != name:
                self._origin.warn(line, f"{quoted(other)} and {quoted(name)} count as two players")
            if folded(name) in self._column_names:
                self._origin.warn(line, f"{quoted(name)} names a column, and counts as a player")
        return self._by_look[look]
