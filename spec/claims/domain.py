"""The size of C_{n,3}, and its slices."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational
from halfspec.spec.claim import claim, paper
from halfspec.spec.hypotheses import (
    Halfspace,
)
from halfspec.spec.vectors import Vector, is_sparse, sparse_vectors

SlicePart: TypeAlias = Callable[[int, Vector], int]


def cubic_size(n: Rational) -> Rational:
    return (4 * n**3 - 6 * n**2 + 8 * n + 3) * Fraction(1, 3)


@claim("domain.size", source=paper("Section 1"), status="erratum")
def domain_has_cubic_size(
    n: int, size: Callable[[int], Rational], domain_size: Callable[[int, int], int]
) -> bool:
    """|C_{n,3}| = (4n³ − 6n² + 8n + 3)/3.

    The paper has |C_{n,3}| < n³, which is false for every n. The size is at most 3n³, so the
    majority table still needs only O(n³/ε²) examples.
    """
    return sum(1 for _ in sparse_vectors(n, 3)) == size(n) == domain_size(n, 3)


def domain_is_below_the_cube(n: int) -> bool:
    return sum(1 for x in product((-1, 0, 1), repeat=n) if n - x.count(0) <= 3) < n**3


def slices_holding(n: int, x: Vector) -> list[int]:
    """b·i for each D_{n,i,b} that has x: x_i = b, x_j = 0 for j < i, and i ≤ n − 2."""
    indices = (b * i for i in range(1, n - 1) for b in (1, -1))
    return [s for s in indices if s in x and not any(abs(j) < abs(s) for j in x)]


@claim("domain.slices", source=paper("proof of Theorem 4.1"), status="erratum")
def slices_and_remainder_partition(n: int, part: SlicePart) -> bool:
    """The sets D_{n,i,b}, with one more for the 9 points on the last two coordinates, partition
    C_{n,3}.

    The paper leaves that last part out. It is a copy of C_{2,2}, so the theorem stands.
    """
    holding = {x: slices_holding(n, x) for x in sparse_vectors(n, 3)}
    missed = [x for x in holding if not holding[x]]
    return (
        all((holding[x] or [0]) == [part(n, x)] for x in holding)
        and len(missed) == 9
        and all(abs(i) >= n - 1 for x in missed for i in x)
    )


def slices_cover_as_printed(n: int, x: Vector) -> bool:
    return len(slices_holding(n, x)) == 1


@claim("domain.slice-restriction", source=paper("proof of Theorem 4.1"))
def slice_is_two_sparse(
    h: Halfspace,
    point: Callable[[int, Vector], Vector],
    restrict: Callable[[Halfspace, int], Halfspace],
) -> bool:
    """On D_{n,i,b}, a member of H_{n,3} acts as one of H_{n,2} does on the point without its first
    nonzero. The weights are the same, and the bias moves by b·w_i."""
    n = len(h.weights)
    pairs = [(x, s) for x in sparse_vectors(n, 3) for s in slices_holding(n, x) or [0]]
    return all(
        is_sparse(point(s, x), n, 2) and restrict(h, s)(point(s, x)) == h(x) for x, s in pairs
    )
