"""The lecture's table, which only cites its results. Each claim has the bound behind its row."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil as round_up
from math import comb
from typing import Any, Literal

from halfspec.spec.arithmetic import ceil, ln, sqrt
from halfspec.spec.claim import UnderTest, claim, lecture, step
from halfspec.spec.claims.common import RarityTest
from halfspec.spec.claims.dnf import Searcher
from halfspec.spec.claims.ptf import DegreeOracle
from halfspec.spec.claims.quantified import Positive, Probability
from halfspec.spec.claims.uniform import ErrorOracle
from halfspec.spec.concept_classes import DecisionLists
from halfspec.spec.concepts import (
    Concept,
    DecisionList,
    Dnf,
    Intersection,
    Tree,
    leaves,
    rank,
    variables,
    weight,
)
from halfspec.spec.degree import (
    dnf_degree,
    intersection_degree,
    intersection_levels,
    monomial_count,
    sign_represents,
)
from halfspec.spec.distributions import Distribution, err
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.lecture_bounds import ellipsoid_mistake_bound, tree_mistake_bound
from halfspec.spec.logarithms import ceil_log2
from halfspec.spec.models import OnlineLearner, online_mistakes
from halfspec.spec.uniform import uniform_error
from halfspec.spec.vectors import sign

_TABLE = lecture("the table of Section 3.1")


@claim("table.decision-trees", source=_TABLE, prove=False)
def trees_are_learnt_online(
    tree: Tree,
    n: int,
    learner: UnderTest[Callable[[int, int], OnlineLearner]],
    searcher: UnderTest[Searcher],
) -> bool:
    """Decision trees of size s are learnt online in time n^(log s). Under any distribution, and
    under the uniform one, they take a factor of log(1/δ)/ε more.

    The table gives no method or constant, so these are ours. A tree of s leaves has rank at most
    log₂ s, so it is a list of s rules over the N = n^O(log s) terms of that length. Those are
    learnt online with 2Ns mistakes, and by Fact 3 under every distribution.
    """
    size = len(list(leaves(tree)))
    most = tree_mistake_bound(n, size)
    return online_mistakes(learner(n, size), searcher(learner(n, size), tree, n, most)) <= most


@step("table.decision-trees")
def tree_is_a_short_list(
    tree: Tree, n: int, to_list: Callable[[Tree], DecisionList], most_rank: Callable[[int], int]
) -> bool:
    """A tree equals a list with fewer rules than it has leaves, and terms as short as its rank."""
    size, rules = len(list(leaves(tree))), to_list(tree)
    is_short = rules in DecisionLists(n, rank(tree)) and len(rules.rules) < size
    return rank(tree) <= most_rank(size) and is_short and uniform_error(rules, tree, n) == 0


@step("table.decision-trees")
def conversion_learns(
    target: Concept,
    distribution: Distribution,
    epsilon: Probability,
    delta: Probability,
    fit: Callable[[Concept, Distribution, Fraction, Fraction], Hypothesis],
    is_rare: RarityTest,
) -> bool:
    """From its own sample size, the classifier has Pr[Err(h) > ε] ≤ δ."""

    def fails() -> bool:
        return err(fit(target, distribution, epsilon, delta), distribution) > epsilon

    return is_rare(fails, delta)


@step("table.decision-trees")
def tree_bound_is_as_stated(n: Positive, size: Positive, bound: Callable[[int, int], int]) -> bool:
    """The shipped bound is 2Ns."""
    lengths = [length for length in range(n + 1) if 2**length <= size]
    return bound(n, size) == 2 * size * sum(comb(n, length) * 2**length for length in lengths)


@step("table.dnf")
def ellipsoid_bound_is_as_stated(
    features: Positive, length: int | None, bound: Callable[[int, int | None], int]
) -> bool:
    """The ellipsoid's bound is the stated one. With no length given, R is N^((N + 1)/2)."""
    norm = length or sqrt(features ** (features + 1))
    stated = 2 * features * (features + 1) * ln(1 + norm * sqrt(features))
    return bound(features, length) == ceil(stated)


def thresholds_are_learnt_online(
    f: Concept,
    n: int,
    oracle: DegreeOracle,
    learner: Callable[[int, int], OnlineLearner],
    searcher: Searcher,
) -> bool:
    """The ellipsoid method keeps its bound at f's certified degree, which must be below n."""
    p = oracle(f, n).polynomial
    length = sqrt(sum(c * c for _, c in p.coefficients))
    most = ellipsoid_mistake_bound(monomial_count(n, p.degree), length)
    sequence = searcher(learner(n, p.degree), f, n, most)
    is_certified = p.degree < n and sign_represents(p, f, n)
    return is_certified and online_mistakes(learner(n, p.degree), sequence) <= most


@claim("table.dnf", source=_TABLE, prove=False)
def dnfs_are_learnt_online(
    f: Dnf,
    n: int,
    oracle: UnderTest[DegreeOracle],
    enough: UnderTest[Callable[[int, int], int]],
    learner: UnderTest[Callable[[int, int], OnlineLearner]],
    searcher: UnderTest[Searcher],
) -> bool:
    """s-term DNF is learnt online in time 2^(n^(1/3) log s), and under any distribution with a
    factor of log(1/δ)/ε more.

    The table gives no method or constant, so these are ours. By Klivans and Servedio, the DNF is
    the sign of a polynomial of degree d = O(n^(1/3) log s). The ellipsoid method learns that over
    its N = n^O(d) monomials with 2N(N + 1) ln(1 + R√N) mistakes, where R is the length of the
    coefficients, and Fact 3 makes it a PAC learner. R can be exponential, so the perceptron will
    not do. That leaves a factor of log n in the exponent, which the table's entry does not have.
    The degree reaches n at sizes that can be run, so the checks learn at a degree below n that the
    oracle certifies. The table's entry for the uniform distribution is dnf.learner.
    """
    is_low = oracle(f, n).degree <= enough(n, len(f.terms))
    return is_low and thresholds_are_learnt_online(f, n, oracle, learner, searcher)


@step("table.dnf")
def chebyshev_separates(t: Positive, s: Positive, degree: Callable[[int], int]) -> bool:
    """At degree √t·log s, a true term of length t outweighs twice s false ones.

    A term's score is q(its true literals)^⌈log₂ 2s⌉, where q(j) = C_d(j(1 + 1/t)/t).
    """

    def score(true_literals: int) -> Fraction:
        z = Fraction(true_literals * (t + 1), t * t)
        before, now = Fraction(1), z
        for _ in range(degree(t)):
            before, now = now, 2 * z * now - before
        return abs(before) ** ceil_log2(2 * s)

    return score(t) >= 2 * s and all(score(j) <= 1 for j in range(t))


@step("table.dnf")
def dnf_degree_is_as_stated(n: Positive, s: Positive, enough: Callable[[int, int], int]) -> bool:
    """The degree is the least of n, s, Chebyshev's, and a tree's rank plus that at its leaves."""

    def chebyshev(t: int) -> int:
        return next(root for root in range(t + 1) if root * root >= t) * ceil_log2(2 * s)

    lengths = [t for t in (2**e for e in range(n.bit_length() + 1)) if t <= n]
    split = [ceil(ln(s) * 2 * n / t) + 1 + chebyshev(t) for t in lengths]
    return enough(n, s) == min(n, s, chebyshev(n), *split)


@claim("table.intersections", source=_TABLE, prove=False)
def intersections_are_learnt_online(
    f: Intersection,
    n: int,
    oracle: UnderTest[DegreeOracle],
    learner: UnderTest[Callable[[int, int], OnlineLearner]],
    searcher: UnderTest[Searcher],
) -> bool:
    """Intersections of halfspaces of weight W are learnt online in time n^O(log W), and under any
    distribution with a factor of log(1/δ)/ε more. Under the uniform one they take
    n^(1/ε²)·log(1/δ).

    The table gives no method or constant, so these are ours, for two halfspaces. The intersection
    is the sign of a polynomial of degree 4⌈log₂(2W + 1)⌉ + 1, so the ellipsoid method learns it
    online, and Fact 3 under every distribution. Under the uniform one, the low-degree algorithm
    learns it at any weight from the Fourier coefficients up to degree 86/ε². Both methods are
    Klivans, O'Donnell and Servedio's. The constant 86 comes from Peres's partition argument for
    whole d, and not from his headline bound on noise sensitivity, whose constant is larger.
    """
    heaviest = max(weight(f.first), weight(f.second))
    is_low = oracle(f, n).degree <= 4 * ceil_log2(2 * heaviest + 1) + 1
    return is_low and thresholds_are_learnt_online(f, n, oracle, learner, searcher)


@step("table.intersections")
def intersection_sizes_are_as_stated(
    n: Positive,
    heaviest: Positive,
    epsilon: Probability,
    delta: Probability,
    sizes: Callable[..., Sequence[int]],
) -> bool:
    """The two learners' default degrees, and the 2N(1 + √(2 ln(1/δ)))²/ε examples for degree 2."""
    online, fourier, m = sizes(n, heaviest, epsilon, delta)
    coefficients = 1 + n + comb(n, 2)
    return (
        online == min(n, 2 * heaviest, 4 * (2 * heaviest).bit_length() + 1)
        and fourier == min(n, round_up(86 / epsilon**2))
        and m == ceil(2 * coefficients * (1 + sqrt(-2 * ln(delta))) ** 2 / epsilon)
    )


@step("table.intersections")
def default_degree_is_as_stated(
    n: Positive, size: int | None, low_degree: Callable[..., Any]
) -> bool:
    """`LowDegreeLearner` takes degree 2W for two halfspaces of weight W, and n if it is told no
    weight, while 86/ε² is larger."""
    degree = n if size is None else min(n, 2 * size)
    request = (n, n, Fraction(1, 10), Fraction(1, 10))
    own, given = low_degree(size=size), low_degree(degree=degree)
    return bool(own.sample_size(*request) == given.sample_size(*request))


@step("table.intersections")
def norm_is_assumed_only_where_known(
    hypotheses: Literal["dnf", "intersection"],
    n: Positive,
    size: Positive,
    degree: int | None,
    polynomials: Callable[..., Any],
) -> bool:
    """`PolynomialLearner` takes R = 1 only if f is itself a polynomial of the degree. A DNF at
    degree s has R = 2n^s, and the rest get the bound for any weights."""
    enough = dnf_degree if hypotheses == "dnf" else intersection_degree
    d = degree or enough(n, size)
    norm = None
    if d >= n or (degree, hypotheses, d) == (None, "intersection", 2 * size):
        norm = 1
    elif (degree, hypotheses, d) == (None, "dnf", size):
        norm = 2 * n**size
    stated = polynomials(hypotheses, size, degree).mistake_bound(n)
    return bool(stated == ellipsoid_mistake_bound(monomial_count(n, d), norm))


@step("table.intersections")
def two_signs_make_a_polynomial(
    heaviest: Positive, approximation: Callable[[int, int], tuple[int, int]]
) -> bool:
    """The sum of two approximate signs, less 1, has the intersection's sign."""
    forms = range(-2 * heaviest - 1, 2 * heaviest + 2, 2)
    ratios = {t: approximation(t, intersection_levels(heaviest)) for t in forms}
    return all(
        min(sign(a), sign(b)) * (top_a * under_b + top_b * under_a - under_a * under_b) > 0
        for a, (top_a, under_a) in ratios.items()
        for b, (top_b, under_b) in ratios.items()
    )


@step("table.intersections")
def sign_is_exact_at_powers_of_two(
    levels: Positive, approximation: Callable[[int, int], tuple[int, int]]
) -> bool:
    """With ℓ levels, the approximate sign is exactly ±1 at ±2^i, for each i ≤ ℓ."""
    ratios = [(b, *approximation(b * 2**i, levels)) for i in range(levels + 1) for b in (1, -1)]
    return all(numerator == b * denominator != 0 for b, numerator, denominator in ratios)


@step("table.intersections")
def low_degree_learns(
    f: Intersection,
    n: int,
    epsilon: Probability,
    delta: Probability,
    tails: Callable[[Concept, int], list[Fraction]],
    estimate: Callable[[Concept, int, int, Fraction, Fraction], Any],
    error: ErrorOracle,
    is_rare: RarityTest,
) -> bool:
    """The low-degree algorithm has Pr[error > ε] ≤ δ at the least degree that leaves a Fourier
    weight of ε/2 above it, which must be below n."""
    above = [*tails(f, n)[1:], Fraction(0)]
    degree = next(d for d, tail in enumerate(above) if tail <= epsilon / 2)

    def fails() -> bool:
        return error(estimate(f, n, degree, epsilon, delta), f, n) > epsilon

    return degree < n and is_rare(fails, delta)


@step("table.intersections")
def whole_cube_gives_exact_coefficients(
    f: Intersection,
    n: Positive,
    from_the_cube: Callable[[Concept, int, int], Any],
    error: ErrorOracle,
) -> bool:
    """Shown each point once, it predicts f exactly at a degree of as many variables as f has."""
    return error(from_the_cube(f, n, len(variables(f))), f, n) == 0
