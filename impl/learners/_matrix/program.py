"""The max-norm program: the least mean hinge loss of a matrix W with ‖W‖_max ≤ γ.

A matrix is β-decomposable exactly when its max-norm is at most 2β. On a sign matrix, half the
hinge loss is the error. On any other, it bounds the error of clipping W and rounding at random.
"""

from dataclasses import dataclass

import numpy as np

from halfspec.impl._features import Array


@dataclass(frozen=True)
class Cells:
    """A sample: distinct cells of a matrix, and the share of the examples with each label there."""

    shape: tuple[int, int]
    rows: Array
    columns: Array
    plus: Array
    minus: Array

    @classmethod
    def of(cls, shape: tuple[int, int], rows: Array, columns: Array, y: Array) -> "Cells":
        distinct, position = np.unique(rows * shape[1] + columns, return_inverse=True)
        plus, minus = (np.bincount(position, weights=y == label) / len(y) for label in (1, -1))
        return cls(shape, *np.divmod(distinct, shape[1]), plus, minus)

    def hinge(self, entries: Array) -> float:
        losses = self.plus * np.maximum(0, 1 - entries) + self.minus * np.maximum(0, 1 + entries)
        return float(losses.sum())


@dataclass(frozen=True)
class MatrixFit:
    """The matrix `left @ right.T`."""

    left: Array
    right: Array
    objective: float
    """Its mean hinge loss on the sample."""
    gap: float | None = None
    """How far that can be above the least, by a dual solution, if the solver has one."""


def solve_sdp(cells: Cells, gamma: float) -> MatrixFit:
    """W is the corner of a positive semidefinite matrix whose diagonal is at most γ."""
    import cvxpy

    height, width = cells.shape
    gram = cvxpy.Variable((height + width, height + width), PSD=True)
    entries = gram[cells.rows, height + cells.columns]
    loss = cells.plus @ cvxpy.pos(1 - entries) + cells.minus @ cvxpy.pos(1 + entries)
    # Scaled to about 1 a cell, or SCS's absolute tolerance would swallow the objective.
    program = cvxpy.Problem(cvxpy.Minimize(len(cells.rows) * loss), [cvxpy.diag(gram) <= gamma])
    program.solve(solver=cvxpy.SCS)
    if gram.value is None:
        raise RuntimeError(f"the SDP solver ended as {program.status}")
    w = gram.value[:height, height:]
    return MatrixFit(w, np.identity(width), cells.hinge(w[cells.rows, cells.columns]))
