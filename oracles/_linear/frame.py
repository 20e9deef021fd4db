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
_RESOLUTION = 1e-9
"""Floats are not trusted with a direction in which the rows spread less than this."""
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
        values = rows.values
        some = values[:: 1 + len(rows) // _ROWS_FOR_A_MEDIAN]
        medians = np.zeros(rows.width, dtype=object)
        if all(label in (1, -1) for label in some[:, -1]):
            medians[:-1] = np.sort(some[:, :-1] * some[:, -1:], axis=0)[len(some) // 2]
        moved = values - values[:, -1:] * medians
        bits = [_usual_size(column).bit_length() for column in moved.T]
        factors = np.array([1 << max(bits) - size for size in bits], dtype=object)
        basis = np.diag(factors)
        basis[-1] -= medians * factors
        return cls(rows, basis, moved * factors)

    @property
    def dimension(self) -> int:
        return int(self.basis.shape[1])

    @property
    def work_of_a_program(self) -> int:
        """About the nanoseconds that HiGHS takes to solve a changed program over these rows."""
        return 400_000 + 5 * self.exact.size * (10 + self.dimension)

    @cached_property
    def floats(self) -> Array:
        """The rows at length 1, each entry right to the last few bits."""
        largest = np.maximum(np.abs(self.exact).max(axis=1, keepdims=True), 1)
        return _at_length_one((self.exact / largest).astype(float))

    def witness(self, direction: Array) -> Witness:
        whole = np.rint(direction / (np.abs(direction).max() or 1) * 2.0**_WITNESS_BITS)
        return list(self.basis @ whole.astype(np.int64).astype(object))

    def may_be_wrong(self, direction: Array) -> Array:
        """A mask that holds every row that the direction's witness gets wrong."""
        return self.floats @ direction <= 1e-11 * np.abs(direction).max()  # type: ignore[no-any-return]

    def isotropic(self) -> "Frame":
        """Without dependent columns, and with rows that spread about evenly in all directions."""
        frame = self if _is_resolved(self.floats) else self._independent()
        while not _is_resolved(frame.floats):
            frame = frame._changed(_whitening(frame.floats))
        change = np.identity(frame.dimension)
        for _ in range(_WHITENINGS):
            change = change @ _whitening(_at_length_one(frame.floats @ change))
        return frame._changed(change)

    def turned_to(self, direction: Array) -> "Frame":
        """The same, but that the first axis is along the direction."""
        axes, _ = np.linalg.qr(direction[:, None], mode="complete")
        return self._changed(axes if axes[:, 0] @ direction >= 0 else -axes)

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


def _usual_size(column: Array) -> int:
    sizes = np.abs(column[column != 0])
    some = sorted(sizes[:: 1 + len(sizes) // _ROWS_FOR_A_MEDIAN])
    return int(some[len(some) // 2]) if some else 1


def _at_length_one(rows: Array) -> Array:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)  # type: ignore[no-any-return]


def _is_resolved(rows: Array) -> bool:
    spreads = np.linalg.svd(rows, compute_uv=False)
    return bool(len(spreads) == rows.shape[1] and spreads[-1] > _RESOLUTION * spreads[0])


def _whitening(rows: Array) -> Array:
    _, spreads, axes = np.linalg.svd(rows, full_matrices=False)
    return axes.T / np.maximum(spreads / spreads[0], _RESOLUTION) @ axes  # type: ignore[no-any-return]
