"""Linear programs that are solved again and again with small changes. They only ever propose."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import highspy
import numpy as np

from halfspec.oracles._arrays import Array

# The programs are small, so whatever HiGHS prepares for a long run costs more than it saves.
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 0,
}
_STEEPEST_EDGE = 2
_WORK_OF_A_RUN = 300_000

OnWork: TypeAlias = Callable[[int], None]
"""Is told of work, in about nanoseconds."""


class Equations(Protocol):
    """Minimize costs·x, where matrix·x = sums and 0 ≤ x ≤ highs. The sums start at 0."""

    def set_costs(self, costs: Array) -> None: ...
    def set_highs(self, highs: Array) -> None: ...
    def set_sums(self, rows: Array, sums: Array) -> None: ...
    def solve(self) -> bool: ...
    @property
    def values(self) -> Array: ...
    @property
    def basis(self) -> Array: ...
    @property
    def duals(self) -> Array: ...


class Program:
    """Minimize costs·x, with bounds on each variable and each row."""

    def __init__(self, size: int, on_work: OnWork | None = None, is_long: bool = False) -> None:
        self._on_work = on_work
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        if is_long:  # Each pivot costs more, and there are far fewer.
            self._highs.setOptionValue("simplex_dual_edge_weight_strategy", _STEEPEST_EDGE)
        self._highs.addVars(size, np.zeros(size), np.full(size, np.inf))
        self._columns = np.arange(size, dtype=np.int32)

    @classmethod
    def of_equations(cls, matrix: Array, on_work: OnWork | None = None) -> "Program":
        """matrix·x = 0, until `set_sums` says otherwise."""
        program = cls(matrix.shape[1], on_work)
        supports = [np.flatnonzero(row) for row in matrix]
        program.add_rows(supports, matrix[matrix != 0], 0, 0)
        return program

    def add_rows(self, supports: Sequence[Any], values: Any, low: float, high: float) -> None:
        starts = np.cumsum([0, *map(len, supports)], dtype=np.int32)
        columns = np.concatenate(supports).astype(np.int32)
        lows, highs = (np.full(len(supports), bound, dtype=float) for bound in (low, high))
        entries = np.broadcast_to(values, len(columns)).astype(float)
        self._highs.addRows(len(supports), lows, highs, len(columns), starts, columns, entries)

    def delete_rows(self, rows: Array) -> None:
        self._highs.deleteRows(len(rows), rows.astype(np.int32))

    def set_costs(self, costs: Array) -> None:
        self._highs.changeColsCost(len(costs), self._columns, costs)

    def set_bounds(self, low: Array, high: Array) -> None:
        self._highs.changeColsBounds(len(low), self._columns, low, high)

    def set_highs(self, highs: Array) -> None:
        self.set_bounds(np.zeros(len(highs)), highs)

    def set_sums(self, rows: Array, sums: Array) -> None:
        for row, total in zip(rows.tolist(), sums.tolist(), strict=True):
            self._highs.changeRowBounds(row, total, total)

    def solve(self) -> bool:
        """Whether it found an optimum."""
        self._highs.run()
        if self._on_work:
            self._on_work(self._work())
        return bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def _work(self) -> int:
        """Of the last run. The product of the sides stands for the fill of the factors."""
        rows, columns = self._highs.getNumRow(), len(self._columns)
        of_a_pivot = 3000 + self._highs.getNumNz() + 10 * columns + rows * columns // 4
        pivots = max(0, self._highs.getInfoValue("simplex_iteration_count")[1])
        return int(_WORK_OF_A_RUN + (4 + pivots) * of_a_pivot)

    @property
    def values(self) -> Array:
        return np.array(self._highs.getSolution().col_value)

    @property
    def basis(self) -> Array:
        """The basic variables. A negative number stands for a row's slack."""
        return np.array(self._highs.getBasicVariables()[1])

    @property
    def duals(self) -> Array:
        return np.array(self._highs.getSolution().row_dual)
