"""Arrays, sparse matrices and DataFrames. A float counts as the decimal that it prints as."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from halfspec._read.dataset import MOST_ENTRIES, MOST_FEATURES, Dataset
from halfspec._read.decimals import column_of, is_missing
from halfspec._read.games import Games, game
from halfspec._read.labels import read_labels
from halfspec._read.source import Origin
from halfspec._read.table import Table
from halfspec.spec.arithmetic import Number, rational
from halfspec.spec.linear import Column, RealSample

_WHAT_DATA_IS = "a path, a DataFrame, a table of rows with the label last, or a pair (X, y)"


def real_sample(
    points: Any, labels: Iterable[int], weights: Iterable[Number] | None = None
) -> RealSample:
    """From a 2-D array or sparse matrix of finite numbers, and labels of +1 and −1."""
    if is_sparse(points):
        columns = _sparse_columns(points)
    else:
        points = np.asarray(points)
        columns = {i: _column(values) for i, values in enumerate(points.T)}
    exact_weights = None if weights is None else list(map(rational, weights))
    return RealSample(points.shape[1], columns, list(map(int, labels)), exact_weights)


def _column(values: Any, positions: list[int] | None = None) -> Column:
    if values.dtype.kind in "iub":
        return Column(list(map(int, values.tolist())), 1, positions)
    return column_of(values.astype(str).tolist(), positions)


def _sparse_columns(matrix: Any) -> dict[int, Column]:
    """By sorting the entries, so that empty columns cost nothing."""
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    entries = rows.tocoo()
    order = np.argsort(entries.col, kind="stable")
    used, starts = np.unique(entries.col[order], return_index=True)
    return {
        i: _column(entries.data[chosen], entries.row[chosen].tolist())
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


def table_of(points: Any, labels: Any = None) -> Table:
    """The cells of an array, a list of rows or a DataFrame, with the labels as the last column."""
    origin = Origin("the data", "row")
    header = None
    if hasattr(points, "columns"):
        _check_size(origin, *points.shape)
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
        _check_size(origin, *array.shape)
        series = list((array if np.ma.isMaskedArray(array) else np.asarray(array)).T)
    columns = list(map(_cells, series))
    if labels is not None:
        columns.append(_label_cells(origin, labels, len(columns[0])))
        if header:
            header.append(str(getattr(labels, "name", None) or "label"))
    return Table(origin, header, columns, list(range(1, len(columns[0]) + 1)))


def _check_size(origin: Origin, rows: int, width: int) -> None:
    if not rows * width:
        raise origin.error(None, "it is empty")
    origin.check_count(rows, rows, "rows")
    if rows * width > MOST_ENTRIES:
        raise origin.error(None, f"it is past the limit of {MOST_ENTRIES:,} cells")


def _cells(series: Any, booleans: Sequence[str] = ("0", "1")) -> list[str]:
    values = np.asarray(series)
    if np.ma.isMaskedArray(series):
        texts = _cells(values, booleans)
        return ["" if gap else t for t, gap in zip(texts, np.ma.getmaskarray(series), strict=True)]
    if values.dtype.kind in "iufU":
        return list(map(str.strip, values.astype(str).tolist()))
    texts = [
        booleans[int(value)] if isinstance(value, bool | np.bool_) else str(value).strip()
        for value in values
    ]
    gaps = series.isna() if hasattr(series, "isna") else (value is None for value in values)
    return ["" if gap else text for text, gap in zip(texts, gaps, strict=True)]


def _label_cells(origin: Origin, labels: Any, rows: int) -> list[str]:
    series = labels if hasattr(labels, "shape") else np.array(list(labels), dtype=object)
    if series.shape == (rows, 1):
        series = np.asarray(series).ravel()
    if series.shape != (rows,):
        raise origin.error(None, f"X has {rows:,} rows, and y has the shape {series.shape}")
    return _cells(series)


def sparse_dataset(
    matrix: Any,
    labels: Any,
    *,
    label: str | None,
    positive: str | None,
    features: Sequence[str] | None,
    drop_missing: bool,
) -> Dataset:
    """Its columns go by their numbers from 1. Without `labels`, one of them holds the labels."""
    origin = Origin("the data", "row")
    rows, width = matrix.shape
    _check_size(origin, rows, min(width, 1))
    if width > MOST_FEATURES or matrix.nnz > MOST_ENTRIES:
        limits = f"{MOST_FEATURES:,} columns or {MOST_ENTRIES:,} entries"
        raise origin.error(None, f"it is past the limit of {limits}")

    def place(name: str) -> int:
        if not (name.isdecimal() and 1 <= int(name) <= width):
            raise origin.error(None, f"there is no column {name!r}: they are 1 to {width}")
        return int(name) - 1

    matrix = matrix.tocsr()
    kept = None if features is None else np.array(list(map(place, features)), dtype=int)
    if labels is None:
        label_place = width - 1 if label is None else place(label)
        labels = matrix[:, [label_place]].toarray()
        kept = np.delete(np.arange(width), label_place) if kept is None else kept
        if label_place in kept:
            raise origin.error(None, f"column {label_place + 1} is the label and a feature")
    cells = _label_cells(origin, labels, rows)
    matrix = matrix if kept is None else matrix[:, kept]

    entries = matrix.tocoo()
    is_gap = np.isnan(entries.data)
    faults = np.flatnonzero(np.isinf(entries.data) | (is_gap & (not drop_missing)))
    if len(faults):
        row, column, value = (part[faults[0]] for part in (entries.row, entries.col, entries.data))
        number = 1 + (column if kept is None else kept[column])
        raise origin.error(row + 1, f"column {number} is {value}, which is missing or no number")
    is_whole = np.array([not is_missing(cell) for cell in cells])
    if not (drop_missing or is_whole.all()):
        raise origin.error(int(is_whole.argmin()) + 1, "the label is missing")
    is_whole[entries.row[is_gap]] = False
    whole = np.flatnonzero(is_whole)
    if not len(whole):
        raise origin.error(None, "every row has a missing cell")
    signs, plus = read_labels(origin, [cells[i] for i in whole], (whole + 1).tolist(), positive)
    is_numbered = kept is None or np.array_equal(kept, np.arange(len(kept)))
    return Dataset(
        real_sample(matrix[whole], signs),
        "svmlight",
        None if is_numbered or kept is None else tuple(str(i + 1) for i in kept),
        positive=plus,
        dropped=rows - len(whole),
        index_base=1,
    )


def games_of_matrix(matrix: Any) -> Games:
    """Entry (i, j) is how often i beat j, as in a LOLIB file."""
    from scipy.sparse import coo_array

    origin = Origin("the data", "row")
    entries = coo_array(matrix if is_sparse(matrix) else np.asarray(matrix)).tocsr().tocoo()
    n, width = entries.shape
    if n != width:
        raise origin.error(None, f"a matrix of wins is square, and this is {n} by {width}")
    counts = {}
    for i, j, wins in zip(entries.row.tolist(), entries.col.tolist(), entries.data, strict=True):
        if i != j and wins:
            if not 0 < wins < np.inf:
                raise origin.error(i + 1, f"column {j + 1} is {wins}, which is no count")
            counts[game(i + 1, j + 1)] = 1 if wins is np.True_ else rational(wins)
    numbers = tuple(range(1, n + 1))
    return Games(tuple(map(str, numbers)), counts, numbers, "lolib")
