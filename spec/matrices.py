"""Rational matrices, and the particular ones of Appendix A. Rows and columns count from 0."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational

Matrix: TypeAlias = tuple[tuple[Rational, ...], ...]
Factor: TypeAlias = Sequence[tuple[int, Rational]]
"""A vector in blocks, each with at most one nonzero entry: that entry's place and value."""


def matrix(height: int, width: int, entry: Callable[[int, int], Rational]) -> Matrix:
    return tuple(tuple(entry(i, j) for j in range(width)) for i in range(height))


def shape(w: Matrix) -> tuple[int, int]:
    return len(w), len(w[0])


def transpose(w: Matrix) -> Matrix:
    return tuple(zip(*w, strict=True))


def diagonal(w: Matrix) -> list[Rational]:
    return [w[i][i] for i in range(len(w))]


def difference(a: Matrix, b: Matrix) -> Matrix:
    return matrix(*shape(a), lambda i, j: a[i][j] - b[i][j])


def submatrix(w: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Matrix:
    return tuple(tuple(w[i][j] for j in columns) for i in rows)


def sym(w: Matrix) -> Matrix:
    """The block matrix [[0, W], [Wᵀ, 0]]."""
    height, width = shape(w)
    top = tuple((0,) * height + tuple(row) for row in w)
    return top + tuple(column + (0,) * width for column in transpose(w))


def tensor(a: Matrix, b: Matrix) -> Matrix:
    """A ⊗ B."""
    return tuple(tuple(s * t for s in row_a for t in row_b) for row_a in a for row_b in b)


def ones(n: int) -> Matrix:
    """J_n."""
    return matrix(n, n, lambda i, j: 1)


def triangular(n: int) -> Matrix:
    """T_n: +1 on and above the diagonal, and −1 below it."""
    return matrix(n, n, lambda i, j: 1 if i <= j else -1)


def staircase(steps: Sequence[int]) -> Matrix:
    """The square matrix whose row i starts with steps[i] entries −1, and goes on with +1."""
    return matrix(len(steps), len(steps), lambda i, j: -1 if j < steps[i] else 1)


def inner(u: Factor, v: Factor) -> Rational:
    """⟨u, v⟩."""
    return sum(s * t for (place, s), (other, t) in zip(u, v, strict=True) if place == other)


def half_gram(vectors: Sequence[Factor]) -> Matrix:
    """The matrix of ⟨u, v⟩/2, which is positive semidefinite."""
    return tuple(tuple(Fraction(inner(u, v), 2) for v in vectors) for u in vectors)


def is_psd(a: Matrix) -> bool:
    """Whether A is symmetric and positive semidefinite, by fraction-free elimination."""
    if tuple(map(tuple, a)) != transpose(a):
        return False
    denominator = lcm(*(entry.denominator for row in a for entry in row))
    rows = [[e.numerator * (denominator // e.denominator) for e in row] for row in a]
    previous = 1
    while rows:
        (pivot, *top), *below = rows
        if pivot < 0 or (pivot == 0 and any(top)):
            return False
        # A zero row and column drop out, and with this pivot they leave the rest as it is.
        pivot = pivot or previous
        rows = [
            [(pivot * e - first * t) // previous for e, t in zip(rest, top, strict=True)]
            for first, *rest in below
        ]
        previous = pivot
    return True
