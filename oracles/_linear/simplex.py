"""Linear programs with a few dense equations. Like HiGHS's, their solutions only propose."""

from typing import NamedTuple

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._erm.highs import Equations, OnWork, Program

_solve = Kernel("halfspec.oracles._linear.simplex_kernel", "solve")
_FEWEST_ENTRIES = 1500
"""Smaller programs are not worth compiling for."""
_MOST_EQUATIONS = 200
"""Larger programs are mostly sparse, which only HiGHS exploits."""
_PIVOTS_FOR_AN_EQUATION = 30
_PIVOTS_BETWEEN_INVERSIONS = 500
_WORK_OF_A_RUN = 100_000


def equations(matrix: Array, on_work: OnWork) -> Equations:
    if matrix.size < _FEWEST_ENTRIES or len(matrix) > _MOST_EQUATIONS:
        return Program.of_equations(matrix, on_work)
    return Simplex(matrix, on_work)


class Tableau(NamedTuple):
    """The columns end with a slack for each equation, which must be 0."""

    matrix: Array
    sums: Array
    costs: Array
    highs: Array
    values: Array
    basis: Array
    inverse: Array
    """Of the basic columns."""
    duals: Array
    # The rest is the kernel's scratch space.
    reduced_costs: Array
    row: Array
    column: Array
    residual: Array
    candidates: Array
    ratios: Array


class Simplex:
    """An `Equations`. A variable with a negative cost needs a finite upper bound."""

    def __init__(self, matrix: Array, on_work: OnWork) -> None:
        height, self._size = matrix.shape
        width = self._size + height
        self._on_work, self._pivots = on_work, 0
        self._tableau = Tableau(
            matrix=np.ascontiguousarray(np.hstack([matrix, np.identity(height)])),
            sums=np.zeros(height),
            costs=np.zeros(width),
            highs=np.zeros(width),
            values=np.zeros(width),
            basis=np.empty(height, dtype=np.int64),
            inverse=np.empty((height, height)),
            duals=np.empty(height),
            reduced_costs=np.empty(width),
            row=np.empty(width),
            column=np.empty(height),
            residual=np.empty(height),
            candidates=np.empty(width, dtype=np.int64),
            ratios=np.empty(width),
        )
        self._tie_breakers = 1 + 1e-7 * np.random.default_rng(0).random(self._size)
        self._start_afresh()

    def set_costs(self, costs: Array) -> None:
        self._tableau.costs[: self._size] = costs * self._tie_breakers
        self._start_afresh()

    def set_highs(self, highs: Array) -> None:
        self._tableau.highs[: self._size] = highs
        if np.isinf(highs).any():  # The old basis may want such a variable at its upper bound.
            self._start_afresh()

    def set_sums(self, rows: Array, sums: Array) -> None:
        self._tableau.sums[rows] = sums

    def solve(self) -> bool:
        tableau = self._tableau
        height, width = tableau.matrix.shape
        if self._pivots > _PIVOTS_BETWEEN_INVERSIONS:
            tableau.inverse[:] = np.linalg.pinv(tableau.matrix[:, tableau.basis])
            self._pivots = 0
        is_solved, pivots = _solve(tableau, 100 + _PIVOTS_FOR_AN_EQUATION * height)
        self._on_work(_WORK_OF_A_RUN + (3 + pivots) * width * (20 + height) // 4)
        self._pivots += pivots
        if not is_solved:
            self._start_afresh()
        return bool(is_solved)

    def _start_afresh(self) -> None:
        height = len(self._tableau.basis)
        self._tableau.basis[:] = self._size + np.arange(height)
        self._tableau.inverse[:] = np.identity(height)
        self._pivots = 0

    @property
    def values(self) -> Array:
        return self._tableau.values[: self._size].copy()

    @property
    def basis(self) -> Array:
        return np.where(self._tableau.basis < self._size, self._tableau.basis, -1)

    @property
    def duals(self) -> Array:
        return self._tableau.duals.copy()
