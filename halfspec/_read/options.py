"""The options that say how a file is to be read. A certificate records them."""

import csv
import io
from collections.abc import Container, Sequence
from dataclasses import dataclass, fields
from numbers import Number
from typing import Any, ClassVar, Literal, Self, TypeAlias

from halfspec._core.naming import OptionError, named
from halfspec._core.options import Options, Unfit, ValueCheck, option

Mark: TypeAlias = Literal["point", "comma"]
"""The decimal mark. The other sign may group thousands."""

_LONGEST_NAME = 1000
_DATA_FORMATS = ("csv", "svmlight", "lolib", "preflib")


def name_list(text: str) -> tuple[str, ...]:
    """The names in one line of CSV."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells)


def _text(value: object) -> str:
    """A name or a label. In Python it may be a number, and True and False are 1 and 0."""
    if not isinstance(value, str) and str(value) in ("True", "False"):  # NumPy's are no bools.
        return str(int(bool(value)))
    if not isinstance(value, str | Number) or len(str(value)) > _LONGEST_NAME:
        raise Unfit(f"a name or a number, of at most {_LONGEST_NAME:,} characters")
    return str(value)


def _names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str | Number):
        value = name_list(str(value))
    if isinstance(value, dict) or not hasattr(value, "__iter__"):
        raise Unfit("a list of names")
    names = tuple(_text(name).strip() for name in value)
    if not names:
        raise Unfit("at least one name")
    return names


def _two_names(value: object) -> tuple[str, ...]:
    names = _names(value)
    if len(names) != 2:
        raise Unfit("the names of two columns, as in Home,Away")
    return names


def _score(value: object) -> str:
    """It stays one line of CSV, since only the header tells whether a comma is part of a name."""
    return joined(_names(value)) if isinstance(value, list | tuple) else _text(value)


def joined(texts: Sequence[str]) -> str:
    """tuple[str, ...] as one line of CSV."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(texts)
    return line.getvalue()


def _either(first: object, second: object) -> ValueCheck:
    def check(value: object) -> object:
        if value not in (first, second):
            raise Unfit(f"{first} or {second}")
        return first if value == first else second

    return check


_TRUTH, _BIT = _either(True, False), _either(0, 1)


def _encoding(value: object) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), _text(value))
    except (LookupError, ValueError):
        raise Unfit("the name of a text encoding, such as cp1252") from None
    return str(value)


def _list_option(help: str, metavar: str = "A,B,...") -> Any:
    """Its flag may be given again, for more names."""
    return option(None, help, check=_names, metavar=metavar, parse=",".join, is_repeated=True)


def _format_option(*choices: str) -> Any:
    help = "For a formula whose header is missing, or at odds with it."
    if "csv" in choices:
        help = "csv is any table. Default: told from the file, but for lolib."
    return option(None, help, choices=choices)


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """What every kind of file takes."""

    heading = "Reading the file"
    subject: ClassVar[str] = "this file"

    encoding: str | None = option(
        None, "Such as cp1252 or utf-16. Default: utf-8.", check=_encoding, metavar="NAME"
    )

    @classmethod
    def only(cls, other: "Reading") -> Self:
        """With the values of `other`. One that does not apply is refused, and never ignored."""
        own = {each.name: declared for each, declared in cls.declarations()}
        for keyword, value in other.given().items():
            if keyword not in own or value not in (own[keyword].choices or [value]):
                given = named(keyword, value) if keyword == "format" else named(keyword)
                is_for_games = keyword in ("columns", "score") or value in ("lolib", "preflib")
                hint = f". For games, add {named('hypotheses', 'ranking')}" if is_for_games else ""
                raise OptionError(f"{given} does not apply to {cls.subject}{hint}")
        return cls.of(other)

    def allow(self, keywords: Container[str], subject: str) -> None:
        """Refuse the other options, beside the format and the encoding."""
        for keyword in self.given():
            if keyword not in keywords and keyword not in ("format", "encoding"):
                raise OptionError(f"{named(keyword)} does not apply to {subject}")

    def to_json(self) -> dict[str, Any]:
        """Only the options that were given."""
        given = self.given().items()
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given}


@dataclass(frozen=True, kw_only=True)
class FormulaReading(Reading):
    subject = "a formula"

    format: str | None = _format_option("cnf", "wcnf")


@dataclass(frozen=True, kw_only=True)
class TableReading(Reading):
    """What tables of examples and of games share."""

    ignore: tuple[str, ...] | None = _list_option("Columns to leave out.")
    weight: str | None = option(
        None,
        "The column that says how often each row counts. "
        "Default: sample_weight, and for games also count or weight.",
        check=_text,
        metavar="COLUMN",
    )
    positive: str | None = option(
        None,
        "The label that is +1. Default: the larger of two, or the later in the alphabet. "
        "For games, the score that is a win for the first side.",
        check=_text,
        metavar="VALUE",
    )
    decimal: Mark | None = option(
        None,
        "The decimal mark, for a table that leaves a number such as 1,250 in doubt.",
        choices=("point", "comma"),
    )


@dataclass(frozen=True, kw_only=True)
class SampleReading(TableReading):
    subject = "examples"

    format: str | None = _format_option("csv", "svmlight")
    label: str | None = option(
        None,
        "The column of labels, by its name or its number from 1. Default: the last.",
        check=_text,
        metavar="COLUMN",
    )
    features: tuple[str, ...] | None = _list_option(
        "The columns to learn from. Default: all the others."
    )
    words: tuple[str, ...] | None = _list_option(
        "Columns that hold words, even where those are numbers."
    )
    missing: tuple[str, ...] | None = _list_option(
        "What marks a missing cell, beside an empty one, ?, NA, NaN and null.", "CODE,..."
    )
    drop_missing: bool = option(
        False, "Leave out the rows with a missing cell, which are otherwise refused.", check=_TRUTH
    )
    header: bool | None = option(
        None,
        "Whether a table of examples starts with its columns' names. Default: told from it.",
        check=_TRUTH,
        parse=bool,
    )
    index_base: int | None = option(
        None,
        "An svmlight file's first index. Default: 1, unless the index 0 appears.",
        check=_BIT,
        metavar="0|1",
        parse=int,
    )


@dataclass(frozen=True, kw_only=True)
class GamesReading(TableReading):
    subject = "games"

    format: str | None = _format_option("csv", "lolib", "preflib")
    columns: tuple[str, ...] | None = option(
        None,
        "The columns of a game's two players. Default: winner,loser.",
        check=_two_names,
        metavar="A,B",
    )
    score: str | None = option(
        None,
        "What decides between them: a column of scores such as 2-1, of winners or of sides, "
        "or two columns of points, as in FTHG,FTAG. Draws and unplayed games are left out.",
        check=_score,
        metavar="COLUMN",
    )


@dataclass(frozen=True, kw_only=True)
class DataReading(GamesReading, SampleReading):
    """For a job that takes examples or games."""

    format: str | None = _format_option(*_DATA_FORMATS)


@dataclass(frozen=True, kw_only=True)
class AnyReading(DataReading, FormulaReading):
    """For a job that takes a formula too."""

    format: str | None = _format_option("cnf", "wcnf", *_DATA_FORMATS)

    @classmethod
    def recorded(cls, options: dict[str, Any]) -> Self:
        """From a certificate of any version. The first two give a formula's format as dimacs."""
        if unknown := options.keys() - {each.name for each in fields(cls)}:
            raise OptionError(f"there is no option {min(unknown)!r} for reading")
        return cls(**(options | {"format": None} if options.get("format") == "dimacs" else options))
