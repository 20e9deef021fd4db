"""Theorem 4.1's construction: matrix learners, glued over the parts of C_{n,2} and C_{n,3}.

These learners take tallies, and return scores in [−1, 1]. Rounding those comes last, and once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from halfspec.impl._features import Array
from halfspec.impl._glue import glue
from halfspec.impl._realization import realization_cell, realization_part
from halfspec.impl._slices import slice_part, slice_point
from halfspec.impl.learners._base import PointTally
from halfspec.impl.learners._matrix.program import Cells, MatrixFit
from halfspec.spec.vectors import Vector

Score: TypeAlias = Callable[[Vector], float]
Scorer: TypeAlias = Callable[[Sequence[PointTally]], Score]
MatrixSolver: TypeAlias = Callable[[Cells, int], MatrixFit]
"""It gets the cells, and the number of examples in them."""


@dataclass(frozen=True, eq=False)
class MatrixScore:
    """Some rows and columns of a matrix, by their places in the fit. The rest are 0."""

    rows: dict[int, int]
    columns: dict[int, int]
    fit: MatrixFit

    def __call__(self, x: Vector) -> float:
        i, j = realization_cell(x)
        if i not in self.rows or j not in self.columns:
            return 0
        return max(-1, min(1, float(self.fit.left[self.rows[i]] @ self.fit.right[self.columns[j]])))


def _no_opinion(x: Vector) -> float:
    return 0


def one_matrix(solve: MatrixSolver, least: int, tallies: Sequence[PointTally]) -> Score:
    """Corollary A.2. The matrix has the first `least` rows and columns, and those that occur."""
    if not tallies:
        return _no_opinion
    entries = ((*realization_cell(x), plus, minus) for x, plus, minus in tallies)
    i, j, plus, minus = np.fromiter(entries, np.dtype((np.int64, 4)), len(tallies)).T
    rows, columns = np.union1d(i, np.arange(least)), np.union1d(j, np.arange(least))
    i, j = rows.searchsorted(i), columns.searchsorted(j)
    m = int(plus.sum() + minus.sum())
    fit = solve(Cells((len(rows), len(columns)), i, j, plus / m, minus / m), m)
    return MatrixScore(_places(rows), _places(columns), fit)


def _places(kept: Array) -> dict[int, int]:
    return {index: place for place, index in enumerate(kept.tolist())}


def five_parts(matrix: Scorer) -> Scorer:
    """H_{n,2}, by Lemmas A.3 and A.4."""
    return glue(realization_part, dict.fromkeys(range(-2, 3), matrix))


@dataclass(frozen=True, eq=False)
class _SliceScore:
    part: int
    score: Score

    def __call__(self, x: Vector) -> float:
        return self.score(slice_point(self.part, x))


def slices(n: int, matrix: Scorer) -> Scorer:
    """H_{n,3}: the learner of H_{n,2} on each slice, and on their remainder."""

    def learn(part: int, tallies: Sequence[PointTally]) -> Score:
        moved = [(slice_point(part, x), plus, minus) for x, plus, minus in tallies]
        return _SliceScore(part, five_parts(matrix)(moved)) if moved else _no_opinion

    last = max(0, n - 2)
    return glue(partial(slice_part, n), {i: partial(learn, i) for i in range(-last, last + 1)})
