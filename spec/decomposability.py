"""β-decomposability, with a certificate for each side of the least β."""

from dataclasses import dataclass
from fractions import Fraction

from halfspec.spec.arithmetic import Rational
from halfspec.spec.matrices import Matrix, diagonal, difference, is_psd, matrix, shape, sym


@dataclass(frozen=True)
class Decomposition:
    """The matrices P and N."""

    positive: Matrix
    negative: Matrix

    @property
    def beta(self) -> Rational:
        """The largest diagonal entry."""
        return max(diagonal(self.positive) + diagonal(self.negative))


def is_decomposition(d: Decomposition, w: Matrix, beta: Rational) -> bool:
    """sym(W) = P − N, where P and N are positive semidefinite with diagonals at most β."""
    return (
        len(d.positive) == len(d.negative)
        and is_psd(d.positive)
        and is_psd(d.negative)
        and difference(d.positive, d.negative) == sym(w)
        and all(entry <= beta for entry in diagonal(d.positive) + diagonal(d.negative))
    )


@dataclass(frozen=True)
class DualBound:
    """A matrix Q of W's shape, and the entries of a diagonal matrix D of sym(W)'s size."""

    correlation: Matrix
    diagonal: tuple[Rational, ...]


def is_lower_bound(dual: DualBound, w: Matrix, beta: Rational) -> bool:
    """Whether the dual shows that no decomposition of W gets below β.

    If D ± sym(Q) are positive semidefinite, then each decomposition has
    2⟨Q, W⟩ = ⟨sym Q, P⟩ − ⟨sym Q, N⟩ ≤ ⟨D, P⟩ + ⟨D, N⟩ ≤ 2·β(P, N)·Tr D.
    """
    q, d = dual.correlation, dual.diagonal
    if shape(q) != shape(w) or len(d) != sum(shape(w)) or sum(d) <= 0:
        return False
    y = sym(q)
    return (
        is_psd(matrix(*shape(y), lambda i, j: d[i] * (i == j) + y[i][j]))
        and is_psd(matrix(*shape(y), lambda i, j: d[i] * (i == j) - y[i][j]))
        and beta <= dual_value(dual, w)
    )


def dual_value(dual: DualBound, w: Matrix) -> Fraction:
    """⟨Q, W⟩ / Tr D."""
    q = dual.correlation
    inner = sum(q[i][j] * entry for i, row in enumerate(w) for j, entry in enumerate(row))
    return Fraction(inner, sum(dual.diagonal))
