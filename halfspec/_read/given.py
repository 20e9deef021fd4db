"""The ways in: a formula, a sample or games, from a file or from data in Python.

Each takes any reading, and refuses an option that does not apply. `rules` is the version of a
certificate, so that its input is read as it was when the certificate was made.
"""

import os
from dataclasses import replace
from functools import partial
from typing import Any

from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._read.dataset import Dataset
from halfspec._read.dimacs import parse_dimacs
from halfspec._read.features import dataset_of
from halfspec._read.games import Games, games_of, parse_lolib, sides_of, used_columns
from halfspec._read.options import FormulaReading, GamesReading, Reading, SampleReading
from halfspec._read.preflib import is_preflib, parse_preflib
from halfspec._read.scanner import Sought, scan_sheet, scan_text
from halfspec._read.source import PARQUET, RULES, WORKBOOK, HowRead, Origin, PathLike, Source
from halfspec._read.svmlight import SPARSE_OPTIONS, is_svmlight, parse_svmlight
from halfspec._read.table import Table
from halfspec.spec.formulas import Formula, Kind


@keywords
def read_data(data: Any, reading: SampleReading) -> Dataset:
    """Read labelled examples exactly, as `halfspec erm` does. The options are its flags.

    `data` is the path of a table or an svmlight file, a DataFrame, an array or sparse matrix with
    the label last, or a pair (X, y). A float counts as the decimal that it prints as. Columns go by
    their names, or by their numbers from 1.
    """
    return sample_from(data, reading)


@keywords
def read_games(path: Any, reading: GamesReading) -> Games:
    """Read a table with a row for each game, as `halfspec erm --class ranking` does."""
    return games_from(path, reading)


def read_lolib(path: PathLike, *, encoding: str | None = None) -> Games:
    """Read a matrix whose entry (i, j) is how often i beat j. The players are "1" to "n"."""
    return games_from(path, GamesReading(format="lolib", encoding=encoding))


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def formula_from(
    data: Any,
    reading: Reading,
    kind: Kind = "cnf",
    *,
    rules: int = RULES,
    is_for_evaluation: bool = False,
) -> tuple[Formula, HowRead]:
    """From a path, or a `Formula` as it is.

    For the MaxSAT Evaluation, a file without a header is WCNF, and may be empty.
    """
    reading = FormulaReading.only(reading)
    if isinstance(data, Formula):
        _refuse_options(reading)
        return data, HowRead()
    if not is_path(data):
        raise ValueError("a formula is given as a Formula, or as the path of its file")
    return parse_dimacs(Source(data, reading.encoding, rules), kind, reading, is_for_evaluation)


def sample_from(data: Any, reading: Reading, *, rules: int = RULES) -> Dataset:
    """From a path, a DataFrame, an array or a pair (X, y), or a `Dataset` as it is."""
    reading = SampleReading.only(reading)
    if isinstance(data, Games):
        raise ValueError(f"these are games, which need {named('hypotheses', 'ranking')}")
    if isinstance(data, Dataset):
        _refuse_options(reading)
        return data
    if is_path(data):
        return _sample_in(Source(data, reading.encoding, rules), reading)

    from halfspec._read import arrays

    origin = _in_memory(reading, rules)
    points, labels = arrays.split_pair(data)
    if labels is not None and reading.label is not None:
        raise OptionError("a pair (X, y) has its labels in y, so it takes no label")
    if arrays.is_sparse(points):
        return arrays.sample_of_matrix(origin, points, labels, reading)
    return dataset_of([arrays.table_of(origin, points, labels)], reading, labels is not None)


def games_from(data: Any, reading: Reading, *, rules: int = RULES) -> Games:
    """From a path, a DataFrame, rows or a matrix of wins, or `Games` as they are."""
    reading = GamesReading.only(reading)
    if isinstance(data, Dataset):
        raise ValueError("these are labelled examples, and a ranking needs games")
    if isinstance(data, Games):
        _refuse_options(reading)
        return data
    if is_path(data):
        return _games_in(Source(data, reading.encoding, rules), reading)

    from halfspec._read import arrays

    origin = _in_memory(reading, rules)
    if reading.format == "lolib" or arrays.is_sparse(data):
        return arrays.games_of_matrix(origin, data, reading)
    table = arrays.table_of(origin, data)
    if table.header is None:
        if len(table.columns) not in (2, 3):
            rows = "rows of (winner, loser) or (winner, loser, count)"
            raise origin.error(None, f"expected {rows}, or {named('format', 'lolib')}")
        table = replace(table, header=["winner", "loser", "count"][: len(table.columns)])
    return games_of([table], reading)


def _refuse_options(reading: Reading) -> None:
    if reading.given():
        raise OptionError("this data has been read already, so it takes no options for reading")


def _in_memory(reading: Reading, rules: int) -> Origin:
    if for_files := reading.given().keys() & {"encoding", "header", "decimal", "index_base"}:
        raise OptionError(f"{named(min(for_files))} is for a file")
    return Origin("the data", "row", rules)


def _sample_in(source: Source, reading: SampleReading) -> Dataset:
    if reading.format == "svmlight":
        return parse_svmlight(source, reading)
    if reading.format is None and not (source.binary_kind or _is_arff(source)):
        if is_preflib(source):
            cause = f"these are PrefLib ballots: add {named('hypotheses', 'ranking')}"
            raise source.error(None, cause)
        has_base = reading.index_base is not None and source.suffix not in (".csv", ".tsv")
        has_table_options = bool(reading.given().keys() - {*SPARSE_OPTIONS, "encoding"})
        if has_base or is_svmlight(source, prefer_table=has_table_options):
            return parse_svmlight(source, reading)
    reading.allow(reading.given().keys() - {"index_base"}, "a table of examples")
    mentioned = [*(reading.features or ()), *(reading.words or ()), *(reading.ignore or ())]
    mentioned += filter(None, [reading.label, reading.weight])
    names = [name for name in mentioned if not name.isdecimal()]
    return dataset_of(_tables(source, Sought(names, reading.header)), reading)


def _games_in(source: Source, reading: GamesReading) -> Games:
    if reading.format == "lolib":
        reading.allow((), "a LOLIB matrix")
        return parse_lolib(source, reading)
    may_be_ballots = reading.format is None and not source.binary_kind
    if reading.format == "preflib" or (may_be_ballots and is_preflib(source)):
        reading.allow((), "a PrefLib file")
        return parse_preflib(source, reading)
    sought = Sought(sides_of(reading), True, partial(used_columns, source, reading))
    return games_of(_tables(source, sought), reading)


def _tables(source: Source, sought: Sought) -> list[Table]:
    if source.binary_kind not in (WORKBOOK, PARQUET) and not _is_arff(source):
        return scan_text(source, sought)

    from halfspec._read import arrays

    if source.binary_kind == WORKBOOK:
        return scan_sheet(source, arrays.sheet_rows(source), sought)
    if sought.has_header is False:
        raise source.error(None, f"it names its columns, so {named('header', False)} cannot apply")
    return [arrays.parquet_table(source) if source.binary_kind else arrays.arff_table(source)]


def _is_arff(source: Source) -> bool:
    starts = (text.lstrip()[:9].lower() for _, text in source.lines())
    first = next((start for start in starts if start and not start.startswith("%")), None)
    return first == "@relation" and not source.keeps_old_rule("ARFF is read as a plain table")
