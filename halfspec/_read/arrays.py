"""Data that a library hands over: arrays and DataFrames, and ARFF, xlsx and Parquet files."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from halfspec._read.dataset import Dataset
from halfspec._read.decimals import Cell, column_of
from halfspec._read.games import Games, numbered_games
from halfspec._read.options import GamesReading, SampleReading
from halfspec._read.source import MOST_BYTES, InputError, Origin, Source, quoted
from halfspec._read.svmlight import SPARSE_OPTIONS, SparseRows, indices, sparse_dataset
from halfspec._read.table import Table
from halfspec.spec.arithmetic import Number, Rational, rational
from halfspec.spec.linear import RealSample

_WHAT_DATA_IS = "a path, a DataFrame, a table of rows with the label last, or a pair (X, y)"
_ARFF_ATTRIBUTE = re.compile(r"""\s*@attribute\s+("[^"]*"|'[^']*'|[^\s{]+)\s*(\{.*\})?""", re.I)


def _cell(value: Any) -> Cell:
    """A missing value gives an empty cell, and a truth value 0 or 1."""
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, float | np.float32 | np.float16):
        if math.isfinite(value):
            return float(str(value))  # A narrow float too counts as the decimal that it prints as.
        return "" if math.isnan(value) else str(value)
    if isinstance(value, Fraction):
        return value
    return "" if value is None or value is np.ma.masked else str(value).strip()


def _cells(series: Any) -> list[Cell]:
    if hasattr(series, "isna") and series.dtype.kind in "iu" and series.hasnans:
        series = series.astype(object)  # As floats, its large integers would be rounded.
    values = series if np.ma.isMaskedArray(series) else np.asarray(series)
    is_plain = values.dtype.kind in "iu" or (values.dtype == float and np.isfinite(values).all())
    if is_plain and not np.ma.is_masked(values):
        return list(values.tolist())
    gaps = series.isna() if hasattr(series, "isna") else [False] * len(values)
    return ["" if is_gap else _cell(value) for value, is_gap in zip(values, gaps, strict=True)]


def real_sample(
    points: Any, labels: Iterable[int], weights: Iterable[Number] | None = None
) -> RealSample:
    """From a 2-D array or sparse matrix of finite numbers, and labels of +1 and −1."""
    if is_sparse(points):
        columns = {i: column_of(*column) for i, column in _sparse_columns(points).items()}
    else:
        points = np.asarray(points)
        columns = {i: column_of(_cells(values)) for i, values in enumerate(points.T)}
    exact_weights = None if weights is None else list(map(rational, weights))
    return RealSample(points.shape[1], columns, list(map(int, labels)), exact_weights)


def _sparse_columns(matrix: Any) -> dict[int, tuple[list[Cell], list[int]]]:
    """By sorting the entries, so that empty columns cost nothing."""
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    entries = rows.tocoo()
    order = np.argsort(entries.col, kind="stable")
    used, starts = np.unique(entries.col[order], return_index=True)
    return {
        i: (_cells(entries.data[chosen]), entries.row[chosen].tolist())
        for i, chosen in zip(used.tolist(), np.split(order, starts[1:]), strict=False)
    }


def is_sparse(data: Any) -> bool:
    return hasattr(data, "tocsr")


def split_pair(data: Any) -> tuple[Any, Any]:
    """(X, y) as it is, and any other table with None for y."""
    if isinstance(data, tuple) and len(data) == 2:
        first = data[0]
        has_rows = isinstance(first, list | tuple) and first and np.ndim(first[0]) > 0
        if has_rows or len(getattr(first, "shape", ())) == 2:
            return data
    return data, None


def table_of(origin: Origin, points: Any, labels: Any = None) -> Table:
    """From an array, a list of rows or a DataFrame, with the labels as the last column."""
    header = None
    if hasattr(points, "columns"):
        _check_shape(origin, *points.shape)
        header = [str(name) for name in points.columns]
        is_pandas = hasattr(points, "iloc")
        series = [points.iloc[:, i] if is_pandas else points[n] for i, n in enumerate(header)]
        if list(points.columns) == list(range(len(header))):  # These are no names.
            header = None
    else:
        try:
            array = points if hasattr(points, "shape") else np.array(list(points), dtype=object)
        except (TypeError, ValueError):
            array = np.empty(0)
        if len(array.shape) != 2:
            raise origin.error(None, f"expected {_WHAT_DATA_IS}, with rows of one length")
        _check_shape(origin, *array.shape)
        series = list((array if np.ma.isMaskedArray(array) else np.asarray(array)).T)
    columns = list(map(_cells, series))
    if labels is not None:
        columns.append(_label_cells(origin, labels, len(columns[0])))
        if header:
            header.append(str(getattr(labels, "name", None) or "label"))
    return Table(origin, header, columns, list(range(1, len(columns[0]) + 1)))


def _check_shape(origin: Origin, rows: int, width: int) -> None:
    if not rows * width:
        raise origin.error(None, "it is empty")
    origin.check_size(None, rows, "rows", rows * width)


def _label_cells(origin: Origin, labels: Any, rows: int) -> list[Cell]:
    series = labels if hasattr(labels, "shape") else np.array(list(labels), dtype=object)
    if series.shape == (rows, 1):
        series = np.asarray(series).ravel()
    if series.shape != (rows,):
        raise origin.error(None, f"X has {rows:,} rows, and y has the shape {series.shape}")
    return _cells(series)


def sample_of_matrix(origin: Origin, matrix: Any, labels: Any, reading: SampleReading) -> Dataset:
    """Its columns go by their numbers from 1. Without `labels`, one of them holds the labels."""
    reading.allow({*SPARSE_OPTIONS, "label"}, "a sparse matrix")
    count, width = matrix.shape
    _check_shape(origin, count, min(width, 1))
    origin.check_size(None, count, "rows", matrix.nnz)
    columns = {i + 1: column for i, column in _sparse_columns(matrix).items()}
    if labels is None:
        (label,) = indices([reading.label or str(width)])
        others = reading.features or [str(i + 1) for i in range(width) if i + 1 != label]
        if not 1 <= label <= width or label in indices(others):
            raise origin.error(None, f"the label must be from 1 to {width}, and no feature")
        labels = matrix.tocsr()[:, [label - 1]].toarray()
        columns.pop(label, None)
        if label == width:
            width -= 1
        else:
            reading = replace(reading, features=tuple(others))
    texts = list(map(str, _label_cells(origin, labels, count)))
    rows = SparseRows(texts, list(range(1, count + 1)), columns, width=width)
    return sparse_dataset(origin, rows, reading, base=1)


def games_of_matrix(origin: Origin, matrix: Any, reading: GamesReading) -> Games:
    """Entry (i, j) is how often i beat j, as in a LOLIB file."""
    from scipy.sparse import coo_array

    reading.allow((), "a matrix of wins")
    entries = coo_array(matrix if is_sparse(matrix) else np.asarray(matrix)).tocsr().tocoo()
    n, width = entries.shape
    if n != width:
        raise origin.error(None, f"a matrix of wins is square, and this is {n} by {width}")
    wins: dict[tuple[int, int], Rational] = {}
    for i, j, count in zip(entries.row.tolist(), entries.col.tolist(), entries.data, strict=True):
        if i != j and count:
            if not 0 < count < np.inf:
                raise origin.error(i + 1, f"column {j + 1} is {count}, which is no count")
            wins[i + 1, j + 1] = rational(_cell(count))
    return numbered_games([str(i + 1) for i in range(n)], wins, origin.finish(reading, "lolib"))


@contextmanager
def _read_as(source: Source, kind: str) -> Iterator[None]:
    """The libraries raise errors of many types on a damaged file, and warn of its styles."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise source.error(None, f"it cannot be read as {kind}: {error!s:.200}") from error


def sheet_rows(source: Source) -> list[tuple[int, list[Cell]]]:
    """The rows of a workbook's first sheet that are not empty, all of one length."""
    import openpyxl

    source.unit = "row"
    rows: list[tuple[int, list[Cell]]] = []
    width = 0
    with _read_as(source, "an xlsx workbook"):
        parts = zipfile.ZipFile(io.BytesIO(source.content)).infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise source.error(None, "this is a zip archive, and no xlsx: unpack it, or save it so")
        if sum(part.file_size for part in parts) > MOST_BYTES:
            raise source.error(None, f"the text is past the limit of {MOST_BYTES >> 20} MiB")
        book = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)
        sheet = book.worksheets[0]
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = list(map(_cell, values))
            while cells and cells[-1] == "":
                cells.pop()
            if cells:
                rows.append((line, cells))
                width = max(width, len(cells))
                source.check_size(line, len(rows), "rows", len(rows) * width)
    if len(book.worksheets) > 1:
        source.caveat(f"only the first sheet, {quoted(sheet.title)}, is read")
    return [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]


def parquet_table(source: Source) -> Table:
    try:
        from pyarrow import BufferReader, parquet, types
    except ImportError:
        raise source.error(None, "to read Parquet, install halfspec[parquet]") from None

    source.unit = "row"
    with _read_as(source, "Parquet"):
        file = parquet.ParquetFile(BufferReader(source.content))
        _check_shape(source, file.metadata.num_rows, file.metadata.num_columns)
        # pandas stores its index after the columns, where it would pass for the label.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = [name for name in file.schema_arrow.names if name not in index]
        columns = [
            _cells(column.to_numpy())
            if types.is_floating(column.type)
            else list(map(_cell, column.to_pylist()))
            for column in file.read(names, use_threads=False).columns
        ]
    source.left_out([name for name in index if isinstance(name, str)])
    return Table(source, names, columns, list(range(1, file.metadata.num_rows + 1)))


def arff_table(source: Source) -> Table:
    # SciPy's parser refuses string attributes, sparse rows and accents.
    from sklearn.externals import _arff as arff

    line = 0

    def texts() -> Iterator[str]:
        """Numbers are declared as strings, so that the library leaves them exact."""
        nonlocal line
        for line, text in source.lines():  # noqa: B007 (the rows below take their lines from it)
            if found := _ARFF_ATTRIBUTE.match(text):
                yield f"@attribute {found[1]} {found[2] or 'string'}"
            else:
                yield (
                    "@relation any"
                    if text.lstrip().lower().startswith("@relation")
                    else text.strip()
                )

    lines: list[int] = []
    cells: list[Cell] = []
    try:
        document = arff.load(texts(), return_type=arff.DENSE_GEN)
        names = [name for name, _ in document["attributes"]]
        for values in document["data"]:
            lines.append(line)
            cells += map(_cell, values)
            source.check_size(line, len(lines), "rows", len(cells))
    except InputError:
        raise
    except (arff.ArffException, ValueError, LookupError) as error:
        raise source.error(line, f"this is not valid ARFF ({type(error).__name__})") from error
    nominal = (i for i, (_, kind) in enumerate(document["attributes"]) if isinstance(kind, list))
    columns = [cells[place :: len(names)] for place in range(len(names))]
    return Table(source, names, columns, lines, nominal=frozenset(nominal))
