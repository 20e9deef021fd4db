"""Data in any form that the Python API takes: a file, a DataFrame, an array or a sparse matrix."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from halfspec._read import options
from halfspec._read.cells import Row
from halfspec._read.dataset import Dataset
from halfspec._read.decimals import Mark
from halfspec._read.dimacs import EmptyFormula
from halfspec._read.games import Games, Wanted, games_of, missing_header
from halfspec._read.games import read_games as read_games
from halfspec._read.lolib import read_lolib as read_lolib
from halfspec._read.reading import Reading
from halfspec._read.source import RULES, HowRead
from halfspec._read.version_1 import read_version_1
from halfspec.spec.formulas import Formula, Kind


def read_data(
    data: Any,
    *,
    format: str | None = None,
    label: str | int | None = None,
    positive: object = None,
    features: Sequence[str | int] | str | None = None,
    words: Sequence[str | int] | str | None = None,
    drop_missing: bool = False,
    index_base: int | None = None,
    header: bool | None = None,
    decimal: Mark | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read labelled examples exactly, as `halfspec erm` does. The options are its flags.

    `data` is the path of a CSV or svmlight file, a DataFrame, an array or sparse matrix with the
    label last, or a pair (X, y). A float counts as the decimal that it prints as. Columns go by
    their names, or by their numbers from 1.
    """
    reading = Reading.of(
        "linear",
        format,
        label=label,
        positive=positive,
        features=features,
        words=words,
        drop_missing=drop_missing,
        index_base=index_base,
        header=header,
        decimal=decimal,
        encoding=encoding,
    )
    dataset = load_as(data, reading)
    assert isinstance(dataset, Dataset)
    return dataset


def formula_from(
    data: Any,
    reading: options.Reading,
    kind: Kind = "cnf",
    *,
    rules: int = RULES,
    is_for_evaluation: bool = False,
) -> tuple[Formula, HowRead]:
    """From a path, or a `Formula` as it is. For the MaxSAT Evaluation, a file may be empty."""
    if isinstance(data, Formula):
        return data, HowRead()
    if not is_path(data):
        raise ValueError("a formula is given as a Formula, or as the path of its file")
    old = Reading.of(kind, **options.FormulaReading.only(reading).to_json())
    try:
        phi = read_version_1(old, data) if rules == 1 else old.read(data)
    except EmptyFormula:
        if not is_for_evaluation:
            raise
        phi = Formula(0, ())
    assert isinstance(phi, Formula)
    return phi, HowRead(reading.to_json())


def sample_from(data: Any, reading: options.Reading, *, rules: int = RULES) -> Dataset:
    """From a path, a DataFrame, an array or a pair (X, y), or a `Dataset` as it is."""
    found = load(data, "linear", **options.SampleReading.only(reading).to_json())
    assert isinstance(found, Dataset)
    if isinstance(data, Dataset | Games):
        return found
    return replace(found, how=HowRead({"format": found.format} | reading.to_json()))


def games_from(data: Any, reading: options.Reading, *, rules: int = RULES) -> Games:
    """From a path, a DataFrame, rows or a matrix, or `Games` as they are."""
    old = Reading.of("ranking", **options.GamesReading.only(reading).to_json())
    found = read_version_1(old, data) if rules == 1 and is_path(data) else load_as(data, old)
    assert isinstance(found, Games)
    if isinstance(data, Dataset | Games):
        return found
    return replace(found, how=HowRead({"format": found.format} | reading.to_json()))


def load(data: Any, problem: str, **flags: Any) -> Dataset | Games:
    """Games for the problem "ranking", and otherwise a sample. `flags` go to `Reading.of`."""
    return load_as(data, Reading.of(problem, **flags))


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def load_as(data: Any, reading: Reading) -> Dataset | Games:
    if is_path(data):
        return reading.read_data(data)
    if isinstance(data, Dataset | Games):
        if isinstance(data, Games) != (reading.problem == "ranking"):
            raise ValueError('games need the class "ranking", which takes nothing else')
        if reading != Reading(reading.problem):
            raise ValueError("this data has been read already, so it takes no options for reading")
        return data
    for_files = [name for name in ("encoding", "header", "decimal") if name in reading.to_json()]
    if for_files:
        raise ValueError(f"{for_files[0]} is for a file")
    return _games(data, reading) if reading.problem == "ranking" else _sample(data, reading)


def _sample(data: Any, reading: Reading) -> Dataset:
    from halfspec._read import arrays

    points, labels = arrays.split_pair(data)
    if labels is not None and reading.label is not None:
        raise ValueError("a pair (X, y) has its labels in y, so it takes no label")
    if not arrays.is_sparse(points):
        return reading.dataset_of(arrays.table_of(points, labels))
    return arrays.sparse_dataset(
        points,
        labels,
        label=reading.label,
        positive=reading.positive,
        features=reading.features,
        drop_missing=reading.drop_missing,
    )


def _games(data: Any, reading: Reading) -> Games:
    """A DataFrame, rows of (winner, loser) or (winner, loser, count), or a matrix of wins."""
    from halfspec._read import arrays

    if reading.format == "lolib" or arrays.is_sparse(data):
        return arrays.games_of_matrix(data)
    table = arrays.table_of(data)
    if table.header is None and len(table.columns) not in (2, 3):
        cause = 'expected rows of (winner, loser) or (winner, loser, count), or format="lolib"'
        raise table.origin.error(None, cause)
    header = Row(0, table.header or ["winner", "loser", "count"][: len(table.columns)])
    wanted = Wanted.of(reading.columns, reading.score)
    if not wanted.are_in(header.cells):
        raise missing_header(table.origin, wanted, header)
    rows = (
        Row(line, ["" if cell == "nan" else cell for cell in cells])
        for line, *cells in zip(table.lines, *table.columns, strict=True)
    )
    return games_of(table.origin, wanted, header, rows, "point")
