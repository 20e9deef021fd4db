"""Section 2 of the lecture: the PTF degree of two halfspaces' intersection."""

from collections.abc import Callable
from typing import Any, TypeAlias

from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.claims.quantified import Positive
from halfspec.spec.concepts import Concept, Intersection
from halfspec.spec.degree import is_majority_witness, represents_majorities, sign_represents
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.vectors import Label, coordinate_sum, cube

DegreeOracle: TypeAlias = Callable[[Concept, int], Any]
"""Its answer has a `degree`, a `polynomial` and a `dual`."""


def two_majorities(n: int) -> Intersection:
    """MAJ(x₁, …, x_n) ∧ MAJ(x_{n+1}, …, x_{2n})."""
    return Intersection(Halfspace((1,) * n + (0,) * n), Halfspace((0,) * n + (1,) * n))


@claim("ptf.majority-degree", source="halfspec's own computation", prove=False)
def degree_is_certified(
    first: int, last: int, degree: int, oracle: UnderTest[Callable[[int], Any]]
) -> bool:
    """For odd n, MAJ_n ∧ MAJ_n has PTF degree 1 at n = 1, 2 from 3 to 21, 3 from 23 to 211, 4 from
    213 to 1,863, and 5 at 1,865.

    The first question of the lecture's Section 2 asks for this degree. Symmetrizing leaves a
    polynomial in the two sums, on a grid that grows with n. So one dual witness at the start of a
    range, and one polynomial at its end, certify every n in it.
    """
    polynomial, dual = oracle(last).polynomial, oracle(first).dual
    is_enough = max(map(sum, polynomial)) <= degree and represents_majorities(polynomial, last)
    return is_enough and is_majority_witness(dual, first, degree)


@step("ptf.majority-degree")
def sums_decide_both_majorities(n: Positive, of_sums: Callable[[int, int], Label]) -> bool:
    """For odd n, the function on the grid of sums is MAJ_n ∧ MAJ_n."""
    f = two_majorities(n)
    return all(f(x) == of_sums(coordinate_sum(x[:n]), coordinate_sum(x[n:])) for x in cube(2 * n))


@step("ptf.majority-degree")
def symmetrizing_loses_nothing(
    n: int,
    oracle: Callable[[int], Any],
    table_oracle: DegreeOracle,
    is_witness: Callable[..., bool],
) -> bool:
    """The program over all 2^2n points certifies the same degree, and no higher one."""
    f, degree = two_majorities(n), oracle(n).degree
    whole = table_oracle(f, 2 * n)
    is_enough = whole.polynomial.degree <= degree and sign_represents(whole.polynomial, f, 2 * n)
    is_needed = is_witness(whole.dual, f, 2 * n, degree)
    return is_enough and is_needed and not is_witness(whole.dual, f, 2 * n, degree + 1)


@claim("ptf.questions", source=lecture("Section 2"), status="open")
def has_degree_at_most(f: Intersection, n: int, degree: int, oracle: DegreeOracle) -> bool:
    """The lecture asks for the PTF degree of MAJ_n ∧ MAJ_n, for a better lower bound on that of any
    two halfspaces' intersection, for an upper bound of o(n), and for an online learner of those
    intersections in time 2^o(n).

    Sherstov has since settled the first three. The degree is Θ(log n) for majorities
    (arXiv:0910.1862), and Ω(n) for some two halfspaces (arXiv:0910.4224). So no learner through
    PTFs answers the fourth, and we know of no other that does. Question 1's upper bound is
    misprinted with Ω for O.
    """
    return bool(oracle(f, n).degree <= degree)
