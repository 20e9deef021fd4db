"""How a file is read for a certificate of version 1, whose hash is of that reading.

It differs from the ordinary one in three ways. In a file of games, a `weight` column is ignored,
and a later header counts as a game unless it repeats the first one without a byte-order mark. In a
formula, a variable 0 ends its clause.
"""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from unicodedata import normalize

from halfspec._read.cells import MOST_TITLE_LINES, SEPARATORS, folded, split
from halfspec._read.dimacs import formula_as_written, parse_dimacs
from halfspec._read.games import Games, game, parse_games
from halfspec._read.reading import Reading, Subject
from halfspec._read.source import InputError, PathLike, Source
from halfspec.spec.formulas import Kind

_SCORE = re.compile(r"([0-9]{1,9})\s*[-:\u2010-\u2015\u2212]\s*([0-9]{1,9})")
_COUNT = re.compile(r"[0-9]{1,100}([.,]00?)?|[0-9]([.,][0-9]{1,20})?[eE]\+?[0-9]{1,2}")


def read_version_1(reading: Reading, path: PathLike) -> Subject:
    """With a warning if `val` or `erm` would read the file otherwise."""
    is_games = reading.problem == "ranking" and reading.format in ("csv", None)
    if not is_games and reading.problem not in ("cnf", "maj"):
        return reading.subject(reading.read(path))
    source = Source(path, reading.encoding)
    kind: Kind = "maj" if reading.problem == "maj" else "cnf"
    ordinary: Subject | InputError
    try:
        if not is_games:
            return parse_dimacs(source, kind)
        ordinary = parse_games(source, reading.columns, reading.score, reading.decimal)
    except InputError as refusal:
        ordinary = refusal
    with warnings.catch_warnings(action="ignore"):
        subject = _games(source, reading) if is_games else formula_as_written(source, kind)
    if subject is None:  # No certificate of version 1 is about this file.
        if isinstance(ordinary, InputError):
            raise ordinary
        return ordinary
    if subject != ordinary:
        rule = "ignores a weight column, and may count a later header as a game"
        advice = "erm reads this file otherwise, so its answer may differ: solve it again"
        if not is_games:
            rule = "takes a variable 0 for the end of its clause"
        if isinstance(ordinary, InputError):
            advice = f"{'erm' if is_games else 'val'} refuses this file ({ordinary})"
        source.warn(None, f"the certificate is of version 1, whose reading {rule}. {advice}")
    return subject


def _games(source: Source, reading: Reading) -> Games | None:
    """None if the file was refused."""
    roles = [*(reading.columns or ("winner", "loser")), *filter(None, [reading.score])]
    wanted = list(map(folded, roles))
    wins: Counter[tuple[str, str]] = Counter()
    names: dict[str, str] = {}
    try:
        for row in _rows(source, wanted):
            first, second = (
                names.setdefault(" ".join(normalize("NFC", name).split()), name)
                for name in (row[wanted[0]], row[wanted[1]])
            )
            if first == second or not (first and second):
                return None
            lead = _lead(row[wanted[2]]) if reading.score else 1
            if lead:
                count = "1" if "count" in wanted else row.get("count", "1")
                if not _COUNT.fullmatch(count):
                    return None
                result = (first, second) if lead > 0 else (second, first)
                wins[result] += int(Fraction(count.replace(",", ".")))
    except (csv.Error, UnicodeError):
        return None
    if not names:
        return None
    number = {name: i for i, name in enumerate(sorted(names.values()), 1)}
    return Games(tuple(number), {game(number[a], number[b]): n for (a, b), n in wins.items()})


def _lead(score: str) -> int:
    """Anything but two numbers was unplayed, or refused."""
    found = _SCORE.fullmatch(score)
    return int(found[1]) - int(found[2]) if found else 0


def _rows(source: Source, wanted: list[str]) -> Iterator[dict[str, str]]:
    texts = source.text()
    headers = (
        (separator, header)
        for text in islice(texts, MOST_TITLE_LINES + 1)
        for separator in SEPARATORS
        if set(wanted) <= set(header := list(map(folded, split(text, separator))))
    )
    for separator, header in islice(headers, 1):
        padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|$)')
        below = (padding.sub("", text) for text in texts)
        for padded in csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True):
            row = [cell.strip() for cell in padded]
            if any(row) and list(map(folded, row)) != header:
                yield dict(zip(header, row + [""] * len(header), strict=False))
