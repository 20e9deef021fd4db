"""The size of C_{n,3}, and its slices."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Annotated, TypeAlias

from annotated_types import Ge

from halfspec.spec.arithmetic import Rational
from halfspec.spec.claim import UnderTest, as_printed, claim, paper, step
from halfspec.spec.claims.quantified import AnyHalfspace, Positive, ThreeSparse
from halfspec.spec.hypotheses import Halfspace, Halfspaces
from halfspec.spec.vectors import Vector, is_sparse, sign, sparse_vectors

SlicePart: TypeAlias = Callable[[int, Vector], int]
SlicePoint: TypeAlias = Callable[[int, Vector], Vector]


def cubic_size(n: Rational) -> Rational:
    return (4 * n**3 - 6 * n**2 + 8 * n + 3) * Fraction(1, 3)


@claim("domain.size", source=paper("Section 1"), status="erratum", prove=True)
def domain_has_cubic_size(
    n: Positive,
    size: UnderTest[Callable[[int], Rational]],
    domain_size: UnderTest[Callable[[int, int], int]],
) -> bool:
    """|C_{n,3}| = (4n³ − 6n² + 8n + 3)/3.

    The paper has |C_{n,3}| < n³, which is false for every n. The size is at most 3n³, so the
    majority table still needs only O(n³/ε²) examples.
    """
    return sum(1 for _ in sparse_vectors(n, 3)) == size(n) == domain_size(n, 3)


@step("domain.size")
def domain_outgrows_the_cube(n: Positive, size: Callable[[int], Rational]) -> bool:
    """The size lies from n³ to 3n³."""
    return n**3 <= size(n) <= 3 * n**3


@step("domain.size")
def class_has_that_domain(
    n: Positive, size: Callable[[int], Rational], has_point: Callable[[Halfspaces, Vector], bool]
) -> bool:
    """Of all the vectors over n + 1 coordinates, H_{n,3} takes that many as its points."""
    vectors = sparse_vectors(n + 1, n + 1)
    return sum(has_point(Halfspaces(n, 3), x) for x in vectors) == size(n)


@as_printed("domain.size")
def domain_is_below_the_cube(n: Positive) -> bool:
    """|C_{n,3}| < n³."""
    points = [x for x in product((-1, 0, 1), repeat=n) if n - x.count(0) <= 3]
    return len(points) < n**3


def is_in_slice(n: int, x: Vector, s: int) -> bool:
    """Whether x is in D_{n,i,b}, for s = b·i: x_i = b, x_j = 0 for j < i, and i ≤ n − 2."""
    return 1 <= abs(s) <= n - 2 and s in x and not any(abs(j) < abs(s) for j in x)


def is_in_remainder(n: int, x: Vector) -> bool:
    return all(abs(i) >= n - 1 for i in x)


@claim("domain.slices", source=paper("proof of Theorem 4.1"), status="erratum", prove=True)
def slices_and_remainder_partition(
    n: Annotated[int, Ge(2)], x: ThreeSparse, s: int, part: UnderTest[SlicePart]
) -> bool:
    """The sets D_{n,i,b}, with one more for the points on the last two coordinates, partition
    C_{n,3}.

    The paper leaves that last part out. It is a copy of C_{2,2}, with 9 points, so the theorem
    stands. The predicate numbers a slice s = b·i, and the remainder 0.
    """
    is_member = is_in_remainder(n, x) if s == 0 else is_in_slice(n, x, s)
    return is_member == (part(n, x) == s)


@as_printed("domain.slices")
def slices_cover_as_printed(n: Annotated[int, Ge(3)], x: ThreeSparse) -> bool:
    """Lemma A.4 applies to the sets D_{n,i,b}, so each point of C_{n,3} is in exactly one."""
    holding = [s for s in range(-n, n + 1) if is_in_slice(n, x, s)]
    return len(holding) == 1


@claim("domain.slice-restriction", source=paper("proof of Theorem 4.1"), prove=True)
def slice_is_two_sparse(
    n: Annotated[int, Ge(2)],
    h: AnyHalfspace,
    x: ThreeSparse,
    part: UnderTest[SlicePart],
    point: UnderTest[SlicePoint],
    restrict: UnderTest[Callable[[Halfspace, int], Halfspace]],
) -> bool:
    """On D_{n,i,b}, a member of H_{n,3} acts as some member of H_{n,2} does on the point without
    its first nonzero.

    Our witness has the same weights, and a bias that is moved by b·w_i.
    """
    s = part(n, x)
    g, shorter = restrict(h, s), point(s, x)
    return g in Halfspaces(n, 2) and is_sparse(shorter, n, 2) and g(shorter) == h(x)


@claim("domain.slice-extension", source=paper("proof of Theorem 4.1"), prove=True)
def slice_has_every_halfspace(
    n: Annotated[int, Ge(2)],
    g: AnyHalfspace,
    x: ThreeSparse,
    part: UnderTest[SlicePart],
    point: UnderTest[SlicePoint],
) -> bool:
    """Each member of H_{n,2} acts on the points of D_{n,i,b} without their first nonzero as some
    member of H_{n,3} does on the points themselves.

    Our witness takes b·w_i off the bias.
    """
    s = part(n, x)
    h = Halfspace(g.weights, g.bias - sign(s) * g.weights[abs(s) - 1]) if s else g
    return h(x) == g(point(s, x))
