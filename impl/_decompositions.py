"""The explicit P and N behind Propositions A.5 to A.8."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from halfspec.spec.decomposability import Decomposition
from halfspec.spec.matrices import Matrix, matrix, submatrix, tensor

Factor = dict[object, int]
"""A vector, by its nonzero coordinates."""


def from_factors(rows: Sequence[Factor], columns: Sequence[Factor]) -> Decomposition:
    """For W_ij = ⟨u_i, v_j⟩, P is half the Gram matrix of (u, v), and N half that of (u, −v)."""

    def half_gram(vectors: Sequence[Factor]) -> Matrix:
        def entry(i: int, j: int) -> Fraction:
            return Fraction(sum(t * vectors[j].get(key, 0) for key, t in vectors[i].items()), 2)

        return matrix(len(vectors), len(vectors), entry)

    negated = [{key: -t for key, t in v.items()} for v in columns]
    return Decomposition(half_gram([*rows, *columns]), half_gram([*rows, *negated]))


def decompose_tensor(d: Decomposition, a: Matrix) -> Decomposition:
    """A decomposition of W ⊗ A, from one of W and a positive semidefinite A."""
    return Decomposition(tensor(d.positive, a), tensor(d.negative, a))


def decompose_submatrix(
    d: Decomposition, height: int, rows: Sequence[int], columns: Sequence[int]
) -> Decomposition:
    """A decomposition of these rows and columns of W, which has `height` rows.

    They may come in any order, and repeat.
    """
    kept = [*rows, *(height + j for j in columns)]
    return Decomposition(submatrix(d.positive, kept, kept), submatrix(d.negative, kept, kept))


@lru_cache(maxsize=16)
def decompose_triangular(n: int) -> Decomposition:
    """A decomposition of T_n with β = (1 + ⌈log₂ n⌉)/2.

    Off the diagonal, the highest bit in which i and j differ decides the entry. So each bit gets a
    coordinate for each prefix, and row i meets column j there only if they are siblings at it.
    """
    bits = range((n - 1).bit_length())
    rows: list[Factor] = [
        {i: 1, **{(bit, i >> bit): -1 if i >> bit & 1 else 1 for bit in bits}} for i in range(n)
    ]
    columns: list[Factor] = [{j: 1, **{(bit, j >> bit ^ 1): 1 for bit in bits}} for j in range(n)]
    return from_factors(rows, columns)


def embed_staircase(steps: Sequence[int]) -> tuple[list[int], list[int]]:
    """The rows and columns of T_{n+1} ⊗ J_n that form this staircase. They rise if the steps do."""
    n = _checked_size(steps)
    return [step * n + i for i, step in enumerate(steps)], [j * n for j in range(n)]


def decompose_staircase(steps: Sequence[int]) -> Decomposition:
    """A decomposition of a staircase, with β = (1 + ⌈log₂(n + 1)⌉)/2."""
    n = _checked_size(steps)
    # Tensoring with J only repeats rows and columns, so they are taken from T_{n+1} itself.
    return decompose_submatrix(decompose_triangular(n + 1), n + 1, steps, range(n))


def _checked_size(steps: Sequence[int]) -> int:
    if not all(0 <= step <= len(steps) for step in steps):
        raise ValueError(f"the steps of a staircase with {len(steps)} rows lie in 0..{len(steps)}")
    return len(steps)
