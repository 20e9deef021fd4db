"""A change of basis in whole numbers, after which floats can see the rows.

Offsets, units and nearly dependent columns are all removed exactly, before anything is rounded.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._linear.problem import Witness
from halfspec.oracles._linear.rows import Rows

_ROWS_FOR_A_MEDIAN = 1000
_WHITENINGS = 3
_SPARSENINGS = 3
_DIMENSIONS_TO_SPARSEN = 7
"""In fewer, it takes longer than it saves."""
_RESOLUTION = 1e-9
"""Floats are not trusted with a direction in which the rows spread less than this."""
_FILL_VALUE_RATIO = 2**12
_GUARD_BITS = 8
_WITNESS_BITS = 45


@dataclass(frozen=True)
class Frame:
    """A direction v stands for the witness `basis @ v`. Those do all that any witness can do."""

    rows: Rows
    basis: Array
    exact: Array
    """`rows.values @ basis`."""

    @classmethod
    def centred(cls, rows: Rows) -> "Frame":
        """Each feature is measured from its median, in units of its usual distance from there."""
        frame = cls._at_the_median(rows)
        return frame._in_units([_usual_size(column) for column in frame.exact.T])

    @classmethod
    def for_boxes(cls, rows: Rows) -> "Frame":
        """An isotropic frame, in which a feature with fill values is measured by those.

        Otherwise their rows would be blurred all over the hyperplane where its weight is near 0.
        This way the other rows are blurred instead, but only at the two ends of its axis.
        """
        frame = cls._at_the_median(rows)
        units = _with_fill_values(frame.exact, [_usual_size(column) for column in frame.exact.T])
        return frame._in_units(units).isotropic(is_for_boxes=True)

    @classmethod
    def focused(cls, rows: Rows, members: Array) -> "Frame":
        """One for boxes that suits just these rows, with any others that they do not span."""
        is_chosen = (rows.values @ null_space(rows.values[members]) != 0).any(axis=1)
        is_chosen[members] = True
        basis = cls.for_boxes(rows[is_chosen]).basis
        return cls(rows, basis, rows.values @ basis)

    @classmethod
    def _at_the_median(cls, rows: Rows) -> "Frame":
        values = rows.values
        some = values[:: 1 + len(rows) // _ROWS_FOR_A_MEDIAN]
        medians = np.zeros(rows.width, dtype=object)
        if all(label in (1, -1) for label in some[:, -1]):
            medians[:-1] = np.sort(some[:, :-1] * some[:, -1:], axis=0)[len(some) // 2]
        basis = np.identity(rows.width, dtype=object)
        basis[-1] -= medians
        return cls(rows, basis, values - values[:, -1:] * medians)

    def _in_units(self, units: list[int]) -> "Frame":
        """Each to the nearest power of 2."""
        bits = [unit.bit_length() for unit in units]
        factors = np.array([1 << max(bits) - size for size in bits], dtype=object)
        return Frame(self.rows, self.basis * factors, self.exact * factors)

    @property
    def work_to_make(self) -> int:
        """About the nanoseconds that it takes to make the frame, and to descend in it."""
        return 2 * 10**6 + 300 * self.exact.size * self.dimension

    @property
    def dimension(self) -> int:
        return int(self.basis.shape[1])

    @cached_property
    def floats(self) -> Array:
        """The rows at length 1, each entry right to the last few bits."""
        largest = np.maximum(np.abs(self.exact).max(axis=1, keepdims=True), 1)
        return at_length_one((self.exact / largest).astype(float))

    def witness(self, direction: Array) -> Witness:
        whole = np.rint(direction / (np.abs(direction).max() or 1) * 2.0**_WITNESS_BITS)
        return list(self.basis @ whole.astype(np.int64).astype(object))

    def may_be_wrong(self, direction: Array) -> Array:
        """A mask that holds every row that the direction's witness gets wrong."""
        return self.floats @ direction <= 1e-11 * np.abs(direction).max()  # type: ignore[no-any-return]

    def isotropic(self, is_for_boxes: bool = False) -> "Frame":
        """Without dependent columns, and with rows that spread about evenly in all directions."""
        frame = self if _is_resolved(self.floats) else self._independent()
        while not _is_resolved(frame.floats):
            frame = frame._changed(_whitening(frame.floats))
        change = np.identity(frame.dimension)
        for _ in range(_WHITENINGS):
            change = change @ _whitening(at_length_one(frame.floats @ change))
        if is_for_boxes and frame.dimension >= _DIMENSIONS_TO_SPARSEN:
            change = change @ _sparsening(at_length_one(frame.floats @ change))
        return frame._changed(change)

    def _changed(self, change: Array) -> "Frame":
        """The change is rounded so finely that it keeps its rank."""
        smallest = np.linalg.svd(change, compute_uv=False)[-1]
        rounded = np.rint(change * (2**_GUARD_BITS * self.dimension / smallest))
        whole = np.frompyfunc(int, 1, 1)(rounded)
        return Frame(self.rows, self.basis @ whole, self.exact @ whole)

    def _independent(self) -> "Frame":
        """Only the columns that are no combination of earlier ones."""
        from flint import fmpz_mat

        matrix = fmpz_mat(self.exact.tolist())
        echelon, _, rank = (matrix.transpose() * matrix).rref()
        kept = [next(i for i, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
        return Frame(self.rows, self.basis[:, kept], self.exact[:, kept])


def null_space(rows: Array) -> Array:
    """A matrix, whose columns span the directions in which all the rows vanish."""
    from flint import fmpz_mat

    width = rows.shape[1]
    spanning = np.identity(width, dtype=object)
    chosen: list[int] = []
    # A few of the rows mostly span all the rest, which is quicker to check than to eliminate.
    missed = np.arange(len(rows))
    while len(missed):
        chosen += missed[:: 1 + len(missed) // (2 * width)].tolist()
        columns, count = fmpz_mat(rows[chosen].tolist()).nullspace()
        spanning = np.frompyfunc(int, 1, 1)(np.array(columns.tolist(), dtype=object)[:, :count])
        missed = np.flatnonzero((rows @ spanning != 0).any(axis=1))
    return spanning


def _usual_size(column: Array) -> int:
    sizes = np.abs(column[column != 0])
    some = sorted(sizes[:: 1 + len(sizes) // _ROWS_FOR_A_MEDIAN])
    return int(some[len(some) // 2]) if some else 1


def _with_fill_values(rows: Array, usual_sizes: list[int]) -> list[int]:
    """The sizes, but for the columns whose outliers do harm, which get the size of those.

    Rows with outliers in the same columns are nearly parallel. That does harm only if some of them
    point against the others, since otherwise all are right on one side of their hyperplane.
    """
    sizes = list(usual_sizes)
    is_outlier = np.abs(rows) > _FILL_VALUE_RATIO * np.array(sizes, dtype=object)
    with_outliers = np.flatnonzero(is_outlier.any(axis=1))
    for pattern in np.unique(is_outlier[with_outliers], axis=0):
        alike = rows[with_outliers[(is_outlier[with_outliers] == pattern).all(axis=1)]]
        for i in np.flatnonzero(pattern):
            sizes[i] = max(sizes[i], min(alike[:, i].max(), -alike[:, i].min()))
    return sizes


def at_length_one(rows: Array) -> Array:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)  # type: ignore[no-any-return]


def _is_resolved(rows: Array) -> bool:
    spreads = np.linalg.svd(rows, compute_uv=False)
    return bool(len(spreads) == rows.shape[1] and spreads[-1] > _RESOLUTION * spreads[0])


def _whitening(rows: Array) -> Array:
    _, spreads, axes = np.linalg.svd(rows, full_matrices=False)
    return axes.T / np.maximum(spreads / spreads[0], _RESOLUTION) @ axes  # type: ignore[no-any-return]


def _sparsening(rows: Array) -> Array:
    """Axes in which the rows' entries have a small sum of sizes, for the volume that they span.

    That sum is how much a row's product varies in a box. Each axis in turn becomes the residual of
    a regression on the others, by least absolute deviations, which reweighted squares approach.
    """
    axes = np.identity(rows.shape[1])
    for sweep in range(_SPARSENINGS):
        for i in range(len(axes)):
            sizes = np.abs(rows @ axes[:, i])
            trust = 1 / np.maximum(sizes, sizes.mean() / 2 / 3**sweep)
            axis = np.linalg.solve((rows.T * trust) @ rows, np.linalg.inv(axes)[i])
            axes[:, i] = axis / np.abs(rows @ axis).mean() / len(axes)
    return axes
