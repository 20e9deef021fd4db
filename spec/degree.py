"""PTF degree: the certificates that bound it from each side, and the theorems that bound it."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from math import comb, isqrt, prod
from typing import TypeAlias

from halfspec.spec.arithmetic import ceil, ln
from halfspec.spec.concepts import Monomial, PolynomialThreshold, parity
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.logarithms import ceil_log2
from halfspec.spec.vectors import Label, Vector, cube

Sums: TypeAlias = tuple[int, int]
"""a = Σx_i and b = Σy_i."""
Bivariate: TypeAlias = Mapping[tuple[int, int], int]
"""The coefficient of each aⁱbʲ, under (i, j)."""


def monomials(n: int, degree: int) -> Iterator[Monomial]:
    """Up to this degree, lowest first."""
    return (s for size in range(degree + 1) for s in combinations(range(1, n + 1), size))


def monomial_count(n: int, degree: int) -> int:
    return sum(comb(n, size) for size in range(min(n, degree) + 1))


def sign_represents(p: PolynomialThreshold, f: Hypothesis, n: int) -> bool:
    """f(x)·p(x) > 0 everywhere, so f has PTF degree at most that of p."""
    return all(f(x) * p.value(x) > 0 for x in cube(n))


def is_dual_witness(masses: Mapping[Vector, int], f: Hypothesis, n: int, degree: int) -> bool:
    """Under these masses f is uncorrelated with each monomial below the degree.

    So no polynomial below the degree has f's sign everywhere.
    """
    signed = [(x, f(x) * mass) for x, mass in masses.items()]
    are_masses = min(masses.values(), default=0) > 0 and all(len(x) == n for x in masses)
    return are_masses and not any(
        sum(psi * parity(s, x) for x, psi in signed) for s in monomials(n, degree - 1)
    )


# For MAJ_n ∧ MAJ_n, averaging p over the orders of x and of y keeps its sign and its degree, and
# leaves a polynomial in the two sums (Minsky and Papert). For odd n those are odd, from −n to n.


def both_majorities(a: int, b: int) -> Label:
    return 1 if a > 0 and b > 0 else -1


def represents_majorities(p: Bivariate, n: int) -> bool:
    """p has the sign of the two majorities, and is not 0, at every pair of sums."""
    sums, top = range(-n, n + 1, 2), max(j for _, j in p)
    for a in sums:
        # With a fixed, p is a polynomial in b. These are its coefficients, from b⁰ on.
        in_b = [sum(c * a**i for (i, j), c in p.items() if j == power) for power in range(top + 1)]
        for b in sums:
            if both_majorities(a, b) * sum(c * b**j for j, c in enumerate(in_b)) <= 0:
                return False
    return True


def is_majority_witness(masses: Mapping[Sums, int], n: int, degree: int) -> bool:
    """As `is_dual_witness`, for masses on the pairs of sums."""
    signed = [(a, b, both_majorities(a, b) * mass) for (a, b), mass in masses.items()]
    on_the_grid = all(t in range(-n, n + 1, 2) for point in masses for t in point)
    powers = [(i, j) for i in range(degree) for j in range(degree - i)]
    uncorrelated = not any(sum(psi * a**i * b**j for a, b, psi in signed) for i, j in powers)
    return min(masses.values(), default=0) > 0 and on_the_grid and uncorrelated


def chebyshev_degree(term_length: int, s: int) -> int:
    """⌈√t⌉·⌈log₂ 2s⌉, for s terms of length at most t (Klivans and Servedio)."""
    return (isqrt(term_length - 1) + 1) * ceil_log2(2 * s)


def dnf_degree(n: int, s: int) -> int:
    """Enough for every s-term DNF. It is O(n^(1/3) log s), by Klivans and Servedio.

    For each t, a DNF is a tree of rank (2n/t) ln s + 1 with terms of length t at its leaves. Degree
    s is enough too: multiply the terms' numbers of false literals, and compare with 0.
    """
    lengths = (2**i for i in range(n.bit_length()))
    split = (ceil(2 * n * ln(s) / t) + 1 + chebyshev_degree(t, s) for t in lengths)
    return min(n, s, chebyshev_degree(n, s), *split)


def sign_approximation(t: int, levels: int) -> tuple[int, int]:
    """A numerator and a positive denominator, of degrees 2ℓ + 1 and 2ℓ in t, for ℓ levels.

    Their ratio is from 1 to 5/3 times sign(t), for 1 ≤ |t| ≤ 2^ℓ (Beigel, Reingold and Spielman).
    """

    def p(t: int) -> int:
        return (1 - t) * prod((t - (1 << i)) ** 2 for i in range(1, levels + 1))

    return p(-t) - p(t), p(-t) + p(t)


def intersection_levels(weight: int) -> int:
    """The odd number 2(⟨w, x⟩ + b) + 1 has a halfspace's sign, and is at most 2W + 1 in size."""
    return ceil_log2(2 * weight + 1)


def intersection_degree(n: int, weight: int) -> int:
    """Enough for two halfspaces of weight W. It is O(log W), by Klivans, O'Donnell and Servedio.

    Add the two approximate signs, subtract 1, and clear the denominators. Degree 2W is enough too,
    since no more variables than that occur.
    """
    return min(n, 2 * weight, 4 * intersection_levels(weight) + 1)
