"""How a file is to be read: the options that the commands share, and a certificate records."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Number
from typing import Any, TypeAlias

from halfspec._read.cells import name_list
from halfspec._read.dataset import Dataset
from halfspec._read.decimals import Mark
from halfspec._read.dimacs import parse_dimacs
from halfspec._read.features import dataset_of
from halfspec._read.games import Games, parse_games, two_columns
from halfspec._read.layout import find_layout
from halfspec._read.lolib import parse_lolib
from halfspec._read.preflib import is_preflib, parse_preflib
from halfspec._read.source import PathLike, Source, check_encoding, quoted
from halfspec._read.svmlight import is_svmlight, parse_svmlight
from halfspec._read.table import Table, read_table
from halfspec.spec.distributions import Examples
from halfspec.spec.formulas import Formula
from halfspec.spec.hypotheses import HypothesisClass, Rankings
from halfspec.spec.linear import RealHalfspaces, RealSample

Sample: TypeAlias = tuple[HypothesisClass, Examples] | tuple[RealHalfspaces, RealSample]
Subject: TypeAlias = Formula | Games | Sample
"""What an oracle is asked about."""

_FORMATS = {
    "cnf": ["dimacs"],
    "maj": ["dimacs"],
    "halfspace": ["svmlight", "csv"],
    "linear": ["svmlight", "csv"],
    "binary": ["svmlight", "csv"],
    "ranking": ["csv", "lolib", "preflib"],
}
_SAMPLE_FLAGS = {"positive", "features", "drop_missing"}
_FLAGS = {
    "a formula": set(),
    "a CSV file of games": {"columns", "score", "decimal"},
    "a LOLIB matrix": set(),
    "a PrefLib file": set(),
    "a table of examples": _SAMPLE_FLAGS | {"label", "words", "header", "decimal"},
    "an svmlight file": _SAMPLE_FLAGS | {"index_base"},
}
"""Those that apply to each kind of file, beside --format and --encoding."""
_LONGEST_NAME = 1000


@dataclass(frozen=True)
class Reading:
    problem: str
    """A kind of formula, or a class."""
    format: str | None = None
    """None lets the file tell."""
    columns: tuple[str, str] | None = None
    score: str | None = None
    label: str | None = None
    positive: str | None = None
    features: tuple[str, ...] | None = None
    words: tuple[str, ...] | None = None
    drop_missing: bool = False
    index_base: int | None = None
    header: bool | None = None
    decimal: Mark | None = None
    encoding: str | None = None

    @classmethod
    def of(
        cls,
        problem: str,
        format: str | None = None,
        columns: Sequence[str] | str | None = None,
        score: Sequence[str] | str | None = None,
        *,
        label: str | int | None = None,
        positive: object = None,
        features: Sequence[str | int] | str | None = None,
        words: Sequence[str | int] | str | None = None,
        drop_missing: bool = False,
        index_base: int | None = None,
        header: bool | None = None,
        decimal: Mark | None = None,
        encoding: str | None = None,
    ) -> "Reading":
        """Anything that is not a valid option raises ValueError, so these may come from a file."""
        _check_choice("the class or kind", problem, list(_FORMATS))
        formats = _FORMATS[problem]
        if format is not None and format not in formats:
            hint = ". Add --class ranking" if format in _FORMATS["ranking"] else ""
            raise ValueError(f"{problem} reads {' or '.join(formats)}, not {format!s:.40}{hint}")
        _check_choice("drop_missing", drop_missing, [False, True])
        _check_choice("index_base", index_base, [None, 0, 1])
        _check_choice("header", header, [None, False, True])
        _check_choice("decimal", decimal, [None, "point", "comma"])
        if isinstance(score, list | tuple):
            score = ",".join(
                '"{}"'.format(name.replace('"', '""')) for name in _names("score", score)
            )
        if not isinstance(score, str | None):
            raise ValueError("score must name a column, or two")
        reading = cls(
            problem,
            format or (formats[0] if len(formats) == 1 else None),
            None if columns is None else two_columns(_names("columns", columns)),
            None if score is None else _text("score", score),
            None if label is None else _text("label", label),
            None if positive is None else _text("positive", positive),
            None if features is None else _names("features", features),
            None if words is None else _names("words", words),
            bool(drop_missing),
            None if index_base is None else int(index_base),
            None if header is None else bool(header),
            decimal,
            None if encoding is None else _text("encoding", encoding),
        )
        if reading.encoding is not None:
            check_encoding(reading.encoding)
        reading._check_flags([reading.format] if reading.format else formats)
        return reading

    def to_json(self) -> dict[str, Any]:
        """Only the options that were given."""
        given = asdict(self) | {"drop_missing": self.drop_missing or None}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value is not None
        }

    def as_used(self, data: Formula | Dataset | Games) -> "Reading":
        """With the format that the file turned out to have."""
        return replace(self, format="dimacs" if isinstance(data, Formula) else data.format)

    def read(self, path: PathLike) -> Formula | Dataset | Games:
        if self.problem in ("cnf", "maj"):
            source = Source(path, self.encoding)
            return parse_dimacs(source, "maj" if self.problem == "maj" else "cnf")
        return self.read_data(path)

    def read_data(self, path: PathLike) -> Dataset | Games:
        source = Source(path, self.encoding)
        format = self.format or self._format_of(source)
        self._check_flags([format])
        if format == "preflib":
            return parse_preflib(source)
        if format == "lolib":
            return parse_lolib(source)
        if format == "svmlight":
            return parse_svmlight(
                source,
                positive=self.positive,
                features=self.features,
                drop_missing=self.drop_missing,
                index_base=self.index_base,
            )
        if self.problem == "ranking":
            return parse_games(source, self.columns, self.score, self.decimal)
        named = [*(self.features or ()), *(self.words or ()), self.label or "1"]
        names = [name for name in named if not name.isdecimal()]
        return self.dataset_of(read_table(source, find_layout(source, self.header, names)))

    def dataset_of(self, table: Table) -> Dataset:
        return dataset_of(
            table,
            label=self.label,
            positive=self.positive,
            features=self.features,
            words=self.words,
            drop_missing=self.drop_missing,
            decimal=self.decimal,
        )

    def subject(self, data: Formula | Dataset | Games) -> Subject:
        return data.subject(self.problem) if isinstance(data, Dataset) else data

    def _format_of(self, source: Source) -> str:
        if self.problem == "ranking":
            return "preflib" if is_preflib(source) else "csv"
        if is_preflib(source):
            raise source.error(None, "these are PrefLib ballots: add --class ranking")
        if self.index_base is not None and source.suffix not in (".csv", ".tsv"):
            return "svmlight"
        has_table_flags = bool(self._flags_beyond("an svmlight file"))
        return "svmlight" if is_svmlight(source, prefer_table=has_table_flags) else "csv"

    def _flags_beyond(self, kind: str) -> list[str]:
        """The flags that were given, and do not apply to this kind of file."""
        given = set(self.to_json()) - {"problem", "format", "encoding"}
        return sorted(given - _FLAGS[kind])

    def _check_flags(self, formats: Sequence[str]) -> None:
        """Some one of the formats must take all the flags, since none is ignored in silence."""
        kinds = {
            "dimacs": "a formula",
            "csv": "a CSV file of games" if self.problem == "ranking" else "a table of examples",
            "lolib": "a LOLIB matrix",
            "preflib": "a PrefLib file",
            "svmlight": "an svmlight file",
        }
        kind = min((kinds[format] for format in formats), key=lambda k: len(self._flags_beyond(k)))
        spare = self._flags_beyond(kind)
        if {"columns", "score"} & set(spare):
            raise ValueError("--columns and --score are for --class ranking on a CSV file")
        if spare:
            raise ValueError(f"--{spare[0].replace('_', '-')} does not apply to {kind}")


def _check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        allowed = ", ".join(str(choice) for choice in choices if choice is not None)
        raise ValueError(f"{name} must be one of {allowed}, not {quoted(str(value))}")


def _text(option: str, value: object) -> str:
    """A name or a label. In Python it may be a number, and True and False are 1 and 0."""
    if hasattr(value, "item") and str(value) in ("True", "False"):  # NumPy's are no bools.
        value = bool(value)
    if not isinstance(value, str | Number) or len(str(value)) > _LONGEST_NAME:
        raise ValueError(f"{option} must be a name or a number, of at most 1,000 characters")
    return str(int(value) if isinstance(value, bool) else value)


def _names(option: str, names: Any) -> tuple[str, ...]:
    if isinstance(names, str):
        names = name_list(names)
    elif isinstance(names, dict) or not hasattr(names, "__iter__"):
        raise ValueError(f"{option} must be a list of names")
    texts = name_list([_text(option, name) for name in names])
    if not texts:
        raise ValueError(f"{option} names no column")
    return texts


def as_sample(subject: Games | Sample) -> tuple[Any, Any]:
    if isinstance(subject, Games):
        return Rankings(len(subject.players)), subject.counts
    return subject
