"""The definitions say no as well as yes.

A claim such as "the hypothesis is in the class" is empty if the class admits everything. Each test
takes its definition as a default argument, so that the last one can plant a fault in it.
"""
# ruff: noqa: PT028

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, prod
from operator import contains

import pytest

from halfspec import oracles, spec
from halfspec.spec.claims.ptf import two_majorities
from halfspec.spec.decomposability import dual_value
from halfspec.spec.laws import at_most_heads
from halfspec.spec.matrices import diagonal, difference

TREE = spec.Branch(4, spec.Leaf(1), spec.Branch(2, spec.Leaf(-1), spec.Leaf(1)))
HEAVY, LIGHT = spec.Halfspace((0, 1, 0, -1), -1), spec.Halfspace((1, 0, 0, 0))
OF_SIZE_THREE = {
    spec.Conjunctions: [spec.Conjunction({1, -2, 4})],
    spec.Disjunctions: [spec.Disjunction({1, 3, -4})],
    spec.Dnfs: [spec.Dnf([{1}, {2, -4}, {3}])],
    spec.DecisionLists: [spec.DecisionList([({1}, 1), ({2, 3, -4}, -1)], 1)],
    spec.DecisionTrees: [TREE],
    spec.WeightedHalfspaces: [HEAVY],
    spec.Intersections: [spec.Intersection(HEAVY, LIGHT), spec.Intersection(LIGHT, HEAVY)],
    spec.PolynomialThresholds: [spec.PolynomialThreshold({(1,): 2, (1, 2, 4): -1})],
}
"""Members of each class, which all mention x₄."""
SYMMETRIC = [((a, b), (b, c)) for a, b, c in product((0, 1, 4), (-1, 0, 2), (0, 1, 4))]


def test_a_class_on_the_cube_has_just_its_members(has=contains):
    for kind, n, size in product(OF_SIZE_THREE, (3, 4, 5), (2, 3, 4)):
        has_a_weight_each = kind in (spec.WeightedHalfspaces, spec.Intersections)
        fits = size >= 3 and (n == 4 if has_a_weight_each else n >= 4)
        assert not has(kind(n, size), "no function")
        for own, members in OF_SIZE_THREE.items():
            assert {has(kind(n, size), f) for f in members} == {fits and own is kind}


def test_the_other_limits_of_the_classes_on_the_cube():
    f = spec.Dnf([{1}, {2, -4}])
    assert [f in spec.Dnfs(4, 2, length) for length in (1, 2, 3)] == [False, True, True]
    for h in (spec.Halfspace((1, "1/2")), spec.Halfspace((1, 1), "1/2")):
        assert h not in spec.WeightedHalfspaces(2, 9)
    assert spec.Conjunction({0}) not in spec.Conjunctions(2, 2)


def test_a_sparse_class_has_just_its_members(has=contains):
    binary, ranking = spec.Halfspace((1, -1, 1)), spec.Ranking((2, 3, 1))
    real = [spec.Halfspace((1, -1, 0)), spec.Halfspace((1, 2, 1)), spec.Halfspace((1, -1, 1), 1)]
    for n in (2, 3, 4):
        members = {
            spec.Halfspaces(n, 3): [binary, *real],
            spec.BinaryHalfspaces(n): [binary],
            spec.Rankings(n): [ranking],
        }
        for (hypotheses, own), h in product(members.items(), (binary, *real, ranking)):
            assert has(hypotheses, h) == (n == 3 and h in own)


def test_a_domain_has_just_its_points(has_point=lambda hypotheses, x: hypotheses.has_point(x)):
    for n, k, row in product((2, 3, 4), (1, 2, 3), product((-1, 0, 1), repeat=4)):
        x, is_inside = tuple(i * value for i, value in enumerate(row, 1) if value), not any(row[n:])
        expected = [
            (spec.Halfspaces(n, k), len(x) <= k),
            (spec.BinaryHalfspaces(n, k), len(x) <= k),
            (spec.Rankings(n), row.count(1) == row.count(-1) == 1),
            (spec.Conjunctions(n, k), all(row[:n])),
        ]
        for hypotheses, fits in expected:
            assert has_point(hypotheses, x) == (is_inside and fits)


def test_a_weight_counts_as_the_decimal_that_it_prints_as(halfspace=spec.Halfspace):
    for weights in [(1, 2, -3), (0.1, 0.2, -0.3), (1, 0.1, -1.1)]:
        assert halfspace(weights)((1, 2, 3)) == halfspace(weights)((-1, -2, -3)) == 1


def test_a_majority_clause_has_three_variables(formula=spec.Formula):
    literals = (0, 1, -1, 2, -3, 4, 5)
    for clause in (c for length in range(5) for c in product(literals, repeat=length)):
        variables = set(map(abs, clause))
        if len(clause) == len(variables) == 3 and variables <= {1, 2, 3, 4}:
            assert formula(4, [clause], "maj").clauses == (clause,)
        else:
            with pytest.raises(ValueError, match=r"outside 1\.\.4|three distinct"):
                formula(4, [clause], "maj")


@pytest.mark.parametrize(
    ("concept", "arguments", "cause"),
    [
        (spec.Disjunction, [{0, 1}], "0 is not a literal"),
        (spec.Dnf, [[{1}, {0}]], "0 is not a literal"),
        (spec.DecisionList, [[({1}, 0)], 1], "not 0"),
        (spec.DecisionList, [[({1}, 1)], 2], "not 2"),
        (spec.Leaf, [-2], "not -2"),
        (spec.Branch, [0, TREE, TREE], "not at 0"),
        (spec.Branch, [-1, TREE, TREE], "not at -1"),
        (spec.PolynomialThreshold, [{(1, 1): 1}], "distinct variables"),
        (spec.PolynomialThreshold, [{(0, 1): 1}], "start at 1"),
        (spec.PolynomialThreshold, [{(-1,): 1}], "start at 1"),
    ],
)
def test_a_malformed_concept_is_refused(concept, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        concept(*arguments)


def test_a_polynomial_lists_its_monomials_lowest_first():
    p = spec.PolynomialThreshold({(3, 1): 2, (2,): "1/2", (4,): 0, (): -1, (1, 2): 5})
    assert p.coefficients == (((), -1), ((2,), Fraction(1, 2)), ((1, 2), 5), ((1, 3), 2))
    assert (p.degree, spec.PolynomialThreshold({}).degree) == (2, 0)


def test_the_tail_is_the_binomial_sum(tail=at_most_heads):
    chances = [Fraction(sevenths, 7) for sevenths in range(8)]
    for most, tosses, p in product(range(-1, 9), range(7), chances):
        counts = range(min(most, tosses) + 1)
        terms = (comb(tosses, j) * p**j * (1 - p) ** (tosses - j) for j in counts)
        assert tail(most, tosses, p) == sum(terms)


def test_a_run_fails_just_when_its_error_is_above_opt_plus_epsilon(accurate=spec.is_accurate):
    for wrong, opt, epsilon in product([Fraction(i, 10) for i in range(6)], repeat=3):
        d = spec.Distribution({((), -1): wrong, ((), 1): 1 - wrong})
        assert accurate(lambda x: 1, d, opt, epsilon) == (wrong - opt <= epsilon)


def small_squares():
    yield from product(product((-1, 0, 1, 2), repeat=2), repeat=2)
    for a, b, c in product([Fraction(halves, 2) for halves in (0, 2, 5)], repeat=3):
        for s, t, u in product([Fraction(thirds, 3) for thirds in (-3, 0, 2)], repeat=3):
            yield (a, s, t), (s, b, u), (t, u, c)
    for top, corner, last in product((0, 2, 3), (-2, 1, 2), (1, 2, 5)):
        yield (top, 0, 0, 0), (0, 3, 1, corner), (0, 1, 2, 1), (0, corner, 1, last)
        yield (3, 1, 2, corner), (1, top, 1, 1), (2, 1, 4, -1), (corner, 1, -1, last)


def principal_minor(a, kept):
    def term(order):
        inversions = sum(i > j for i, j in combinations(order, 2))
        return (-1) ** inversions * prod(a[i][j] for i, j in zip(kept, order, strict=True))

    return sum(map(term, permutations(kept)))


def test_psd_goes_by_sylvesters_criterion(is_psd=spec.is_psd):
    for a in small_squares():
        n = len(a)
        is_symmetric = all(a[i][j] == a[j][i] for i in range(n) for j in range(i))
        subsets = (kept for size in range(1, n + 1) for kept in combinations(range(n), size))
        assert is_psd(a) == (is_symmetric and all(principal_minor(a, s) >= 0 for s in subsets))


def test_the_decompositions_of_one_entry(accepts=spec.is_decomposition):
    def fits(a, beta):
        (s, t), (_, u) = a
        return 0 <= s <= beta and 0 <= u <= beta and t * t <= s * u

    for w, p, n, beta in product((1, -1), SYMMETRIC, SYMMETRIC, (1, 3, 4)):
        differ_by_sym = (p[0][0], p[1][1], p[0][1] - w) == (n[0][0], n[1][1], n[0][1])
        is_one = fits(p, beta) and fits(n, beta) and differ_by_sym
        assert accepts(spec.Decomposition(p, n), ((w,),), beta) == is_one


def test_the_dual_bounds_of_one_entry(accepts=spec.is_lower_bound):
    betas = [Fraction(i, 10) for i in (0, 2, 4, 5, 9)]
    for w, q, d, beta in product((1, -2), range(-2, 3), product((-1, 0, 1, 4), repeat=2), betas):
        is_dual = min(d) >= 0 and q * q <= d[0] * d[1] and sum(d) > 0 and beta * sum(d) <= q * w
        assert accepts(spec.DualBound(((q,),), d), ((w,),), beta) == is_dual


def spoilt(masses):
    first = next(iter(masses))
    heavier = {**masses, first: masses[first] + 1}
    return [{}, dict.fromkeys(masses, 0), {x: -mass for x, mass in masses.items()}, heavier]


def test_only_equal_masses_show_that_parity_has_degree_n(is_witness=spec.is_dual_witness):
    def parity(x):
        return prod(map(spec.sign, x))

    for n in (1, 2, 3):
        masses = dict.fromkeys(spec.cube(n), 1)
        assert is_witness(masses, parity, n, n)
        assert not is_witness(masses, parity, n, n + 1)
        for other in [*spoilt(masses), dict.fromkeys(spec.cube(n + 1), 1)]:
            assert not is_witness(other, parity, n, n)


@pytest.mark.parametrize("n", [1, 3])
def test_false_certificates_about_two_majorities_are_refused(n):
    found = oracles.majority_degree(n)
    assert spec.is_majority_witness(found.dual, n, found.degree)
    assert not spec.is_majority_witness(found.dual, n, found.degree + 1)
    assert not spec.is_majority_witness(found.dual, n - 2, found.degree)
    assert not any(spec.is_majority_witness(m, n, found.degree) for m in spoilt(found.dual))
    negated = {powers: -c for powers, c in found.polynomial.items()}
    assert spec.represents_majorities(found.polynomial, n)
    for false in (negated, {(0, 0): 0}, {(0, 0): -1}):
        assert not spec.represents_majorities(false, n)
    assert not spec.sign_represents(spec.PolynomialThreshold({}), two_majorities(n), 2 * n)


def test_a_polynomial_in_the_sums_is_tried_on_the_whole_grid():
    """a + b − 1 is right at n = 1. A term in (a − 1)(a + 1) spoils it only at a = ±3."""
    assert spec.represents_majorities({(1, 0): 1, (0, 1): 1, (0, 0): -1}, 1)
    assert not spec.represents_majorities({(1, 0): 1, (0, 1): 1, (0, 0): -2}, 1)
    assert not spec.represents_majorities({(1, 0): 1, (0, 1): 1}, 1)
    last = oracles.majority_degree(21).polynomial
    assert [spec.represents_majorities(last, n) for n in (19, 21, 23)] == [True, True, False]


def whatever_n_is(d, w, beta):
    differs = difference(d.positive, d.negative) == spec.sym(w)
    return spec.is_psd(d.positive) and differs and d.beta <= beta


FAULTS = {
    "the size is not checked": lambda: test_a_class_on_the_cube_has_just_its_members(
        lambda hypotheses, f: f in type(hypotheses)(hypotheses.n, 99)
    ),
    "fewer weights will do": lambda: test_a_sparse_class_has_just_its_members(
        lambda members, h: any(h in replace(members, n=n) for n in range(members.n + 1))
    ),
    "any short vector will do": lambda: test_a_domain_has_just_its_points(
        lambda hypotheses, x: len(x) <= hypotheses.n
    ),
    "a float counts as its binary value": lambda: (
        test_a_weight_counts_as_the_decimal_that_it_prints_as(
            lambda weights: spec.Halfspace(tuple(map(Fraction, weights)))
        )
    ),
    "any clause will do": lambda: test_a_majority_clause_has_three_variables(
        lambda n, clauses, kind: spec.Formula(n, clauses)
    ),
    "the tail is strict": lambda: test_the_tail_is_the_binomial_sum(
        lambda most, tosses, p: at_most_heads(most - 1, tosses, p)
    ),
    "an error of 2·OPT + ε counts as accurate": lambda: (
        test_a_run_fails_just_when_its_error_is_above_opt_plus_epsilon(
            lambda h, d, opt, epsilon: spec.is_accurate(h, d, 2 * opt, epsilon)
        )
    ),
    "only the diagonal is looked at": lambda: test_psd_goes_by_sylvesters_criterion(
        lambda a: min(diagonal(a)) >= 0
    ),
    "N need not be positive semidefinite": lambda: test_the_decompositions_of_one_entry(
        whatever_n_is
    ),
    "a dual need not be positive semidefinite": lambda: test_the_dual_bounds_of_one_entry(
        lambda dual, w, beta: sum(dual.diagonal) > 0 and beta <= dual_value(dual, w)
    ),
    "the top degree is not checked": lambda: test_only_equal_masses_show_that_parity_has_degree_n(
        lambda masses, f, n, degree: spec.is_dual_witness(masses, f, n, degree - 1)
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        FAULTS[fault]()
