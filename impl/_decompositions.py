"""The explicit P and N behind Propositions A.5 to A.8."""

from collections.abc import Sequence
from functools import lru_cache

from halfspec.spec.decomposability import Decomposition
from halfspec.spec.matrices import Factor, Matrix, half_gram, submatrix, tensor


def from_factors(rows: Sequence[Factor], columns: Sequence[Factor]) -> Decomposition:
    """For W_ij = ⟨u_i, v_j⟩, P is half the Gram matrix of (u, v), and N half that of (u, −v)."""
    negated = [[(place, -t) for place, t in v] for v in columns]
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


def order_factors(x: int, y: int, bits: int) -> tuple[Factor, Factor]:
    """A vector for x and one for y, whose inner product is the sign of y − x if both are < 2^bits.

    The highest bit in which they differ decides. So each bit gets a block with a place for each
    prefix, and the vectors meet there only if the two prefixes are siblings.
    """
    u = [(x >> bit, _way_to_sibling(x >> bit)) for bit in range(bits)]
    v = [((y >> bit) + _way_to_sibling(y >> bit), 1) for bit in range(bits)]
    return u, v


def _way_to_sibling(prefix: int) -> int:
    return 1 if prefix % 2 == 0 else -1


def triangular_factors(side: int) -> tuple[list[Factor], list[Factor]]:
    """The vectors of T_n's rows and columns. Its entry is the sign of (2j + 1) − 2i."""
    bits = 1 + (side - 1).bit_length()
    pairs = [order_factors(2 * i, 2 * i + 1, bits) for i in range(side)]
    return [u for u, _ in pairs], [v for _, v in pairs]


@lru_cache(maxsize=16, typed=True)
def decompose_triangular(n: int) -> Decomposition:
    """A decomposition of T_n with β = (1 + ⌈log₂ n⌉)/2."""
    return from_factors(*triangular_factors(n))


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
