"""Gordan's alternative in whole numbers: the simplex method, with no rounding anywhere.

Either some weights have a positive product with each vector, or some masses make the vectors sum
to zero. The method looks for the masses, and if there are none its prices are the weights.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

import numpy as np

from halfspec.oracles._arrays import Array


@dataclass(frozen=True)
class Separator:
    values: list[int]


@dataclass(frozen=True)
class Cancellation:
    values: dict[int, int]
    """By the position of the vector."""


def reduced(numbers: Iterable[int]) -> list[int]:
    whole = list(map(int, numbers))
    unit = gcd(*whole) or 1
    return [number // unit for number in whole]


class Simplex:
    """Vectors may be added between solves."""

    def __init__(self, dimension: int) -> None:
        # A row for each coordinate, and one that makes the masses add up to 1.
        self._columns: Array = np.empty((0, dimension + 1), dtype=object)
        self._inverse: Array = np.eye(dimension + 1, dtype=int).astype(object)
        self._determinant = 1
        self._basis: list[int | None] = [None] * (dimension + 1)
        """None is the row's artificial variable."""

    def add(self, vectors: Sequence[Sequence[int]]) -> None:
        self._columns = np.vstack([self._columns, np.array([[*v, 1] for v in vectors], object)])

    def solve(self) -> Separator | Cancellation:
        sizes = np.abs(self._columns).astype(float)
        while True:
            artificial = [row for row, j in enumerate(self._basis) if j is None]
            prices = self._inverse[artificial].sum(axis=0)
            if not artificial or prices[-1] == 0:
                masses = zip(self._basis, reduced(self._inverse[:, -1]), strict=True)
                return Cancellation({j: mass for j, mass in masses if j is not None and mass})
            gains = self._columns @ prices
            if (gains < prices[-1]).all():
                return Separator(reduced(-prices[:-1]))
            # Floats only choose among the improving columns, by a measure that ignores scale.
            top, improving = max(map(abs, prices)), np.flatnonzero(gains > 0)
            scales = sizes[improving] @ (np.abs(prices) / top).astype(float)
            self._pivot(int(improving[np.argmax((gains[improving] / top).astype(float) / scales)]))

    def _pivot(self, entering: int) -> None:
        inverse, column = self._inverse, self._inverse @ self._columns[entering]
        rows = [row for row, entry in enumerate(column) if entry > 0]
        for place in reversed(range(len(column))):  # The lexicographic rule, which cannot cycle.
            ratios = [Fraction(inverse[row, place], column[row]) for row in rows]
            least = min(ratios)
            rows = [row for row, ratio in zip(rows, ratios, strict=True) if ratio == least]
            if len(rows) == 1:
                break
        (row,) = rows
        self._inverse = (
            inverse * column[row] - np.outer(column, inverse[row])
        ) // self._determinant
        self._inverse[row] = inverse[row]
        self._determinant, self._basis[row] = column[row], entering
