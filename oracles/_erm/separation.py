"""Whether examples are linearly separable, by the simplex method in whole numbers.

Write a_j = y_j·(x_j, 1). Either some (w, b) has a positive product with every a_j, or the origin is
a convex combination of the a_j. Phase one of the simplex method looks for the combination, and its
dual is the halfspace. No weight is bounded and nothing is rounded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._errors import OracleError
from halfspec.spec.distributions import Example
from halfspec.spec.vectors import sign


@dataclass(frozen=True)
class Separator:
    weights: list[int]
    bias: int


@dataclass(frozen=True)
class Core:
    """The positions of examples that no halfspace gets all right."""

    members: list[int]
    multipliers: list[int]
    """Positive numbers by which the members' a_j sum to the origin."""


def matrix(n: int, examples: Sequence[Example]) -> Array:
    """The points, one a row."""
    points = np.zeros((len(examples), n), dtype=np.int8)
    for j, (x, _) in enumerate(examples):
        for i in x:
            points[j, abs(i) - 1] = sign(i)
    return points


def rows(n: int, examples: Sequence[Example]) -> Array:
    """The a_j."""
    labels = np.array([y for _, y in examples], dtype=np.int8)[:, None]
    return np.hstack([matrix(n, examples) * labels, labels])


def separate(n: int, examples: Sequence[Example]) -> Separator | Core:
    return separate_rows(rows(n, examples).astype(object))


def separate_rows(signed_rows: Array) -> Separator | Core:
    """For any a_j, as Python's integers."""
    a = signed_rows.T
    m, equations = len(signed_rows), len(a) + 1

    # Columns: the examples, the right-hand side, an artificial variable for each equation.
    # The last row is the objective. Every entry stands over the same denominator.
    tableau = np.zeros((equations + 1, m + 1 + equations), dtype=object)
    tableau[:-2, :m] = a
    tableau[-2, : m + 1] = 1
    tableau[-1] = tableau.sum(axis=0)
    tableau[:-1, m + 1 :] = np.identity(equations, dtype=object)
    denominator = 1
    basis: dict[int, int] = {}

    while tableau[-1, m] > 0 and m and tableau[-1, :m].max() > 0:
        column = int(tableau[-1, :m].argmax())
        row = _leaving_row(tableau[:-1, column], tableau[:-1, m:])
        pivot, kept = tableau[row, column], tableau[row].copy()
        tableau = (pivot * tableau - np.outer(tableau[:, column], kept)) // denominator
        tableau[row], denominator, basis[row] = kept, pivot, column

    if tableau[-1, m] > 0:
        dual = [-(entry + denominator) for entry in tableau[-1, m + 1 : -1]]
        *weights, bias = (entry // (gcd(*dual) or 1) for entry in dual)
        return Separator(weights, bias)

    multipliers = {j: tableau[row, m] for row, j in basis.items() if tableau[row, m] > 0}
    if not multipliers or np.any(sum(a[:, j] * weight for j, weight in multipliers.items())):
        raise OracleError("the simplex method's multipliers do not cancel")
    members, unit = sorted(multipliers), gcd(*multipliers.values())
    return Core(members, [multipliers[j] // unit for j in members])


def _leaving_row(column: Array, keys: Array) -> int:
    """The lexicographic ratio test, which cannot cycle."""
    tied = [row for row, entry in enumerate(column) if entry > 0]
    for key in keys.T:
        ratios = [Fraction(key[row], column[row]) for row in tied]
        least = min(ratios)
        tied = [row for row, ratio in zip(tied, ratios, strict=True) if ratio == least]
        if len(tied) == 1:
            break
    return tied[0]
