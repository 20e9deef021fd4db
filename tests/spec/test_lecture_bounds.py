"""The lecture's bounds and the cube's definitions, each worked out again by other means."""

from fractions import Fraction
from itertools import product
from math import ceil, comb, floor, log, log2, sqrt

import pytest

from halfspec import spec
from halfspec.spec import concepts, degree, lecture_bounds


@pytest.mark.parametrize(("n", "s"), [(1, 3), (5, 2), (60, 1), (100, 2), (200, 9)])
@pytest.mark.parametrize(("e", "d"), [(0.9, 0.5), (0.6, 1e-9), (0.07, 0.01)])
def test_the_term_length_is_the_printed_one_or_the_least_that_is_coupled(n, s, e, d):
    def is_coupled(r):
        mistakes = 2 * s * ceil(log2(spec.domain_size(n, r))) + 1
        m = ceil(mistakes + (mistakes + 1) * log(2 * (mistakes + 1) / d) * 2 / e)
        return r >= floor(log2(2 * s * m / d))

    coupled = next((r for r in range(1, n) if is_coupled(r)), n)
    exact = Fraction(str(e)), Fraction(str(d))
    assert lecture_bounds.coupled_term_length(n, s, *exact) == coupled
    assert spec.dnf_term_length(n, s, e, d) == min(n, max(coupled, ceil(10 * log2(s / e))))


def test_the_size_for_conjunctions_in_each_of_its_branches():
    for n, e, d in product((1, 37, 10**30), (0.9, 0.3, 0.011), (0.3, 0.0007)):
        positives = max(2 * ceil(log2(8 * n / d)), ceil(8 * log(4 / d)))
        expected = max(ceil(8 * log(4 / d) / e**2), ceil(4 * positives / Fraction(str(e))))
        assert lecture_bounds.conjunction_sample_size(n, e, d) == expected


def test_the_degrees():
    for t, s in product(range(1, 30), (1, 2, 3, 9)):
        assert degree.chebyshev_degree(t, s) == ceil(sqrt(t)) * ceil(log2(2 * s))
    for weight in range(1, 40):
        levels = ceil(log2(2 * weight + 1))
        assert degree.intersection_levels(weight) == levels
        assert degree.intersection_degree(24, weight) == min(24, 2 * weight, 4 * levels + 1)
    assert [lecture_bounds.fourier_degree(n, 0.3) for n in (900, 1000)] == [900, 956]
    for n, d in product(range(5), repeat=2):
        listed = list(degree.monomials(n, d))
        assert len(set(listed)) == degree.monomial_count(n, d)
        assert len(listed) == sum(comb(n, size) for size in range(d + 1))
        assert {i for s in listed for i in s} == set(range(1, n + 1) if d else ())


def test_the_approximate_sign_is_beigel_reingold_and_spielmans():
    def p(t):
        return (1 - t) * (t - 2) ** 2 * (t - 4) ** 2 * (t - 8) ** 2

    for t in range(-9, 10):
        assert degree.sign_approximation(t, 3) == (p(-t) - p(t), p(-t) + p(t))


def test_rank_and_weight():
    leaf = spec.Leaf(1)
    one = spec.Branch(1, leaf, leaf)
    two = spec.Branch(2, one, one)
    trees = [leaf, one, spec.Branch(3, leaf, one), spec.Branch(3, one, leaf), two]
    assert list(map(spec.rank, [*trees, spec.Branch(3, two, two)])) == [0, 1, 1, 1, 2, 3]
    assert concepts.weight(spec.Halfspace((2, -3, 0), -4)) == 9


def test_the_variables_come_in_the_order_of_first_mention():
    h, g = spec.Halfspace((0, 0, 2, -1)), spec.Halfspace((5, 0, 1, 0))
    mentions = [
        (spec.Conjunction({3, -5, 1}), [1, 3, 5]),
        (spec.Disjunction({-4, 2}), [2, 4]),
        (spec.Dnf([{5, -3}, {1, 3}]), [3, 5, 1]),
        (spec.DecisionList([({4}, 1), ({-2, 1}, -1)], 1), [4, 1, 2]),
        (spec.Branch(3, spec.Leaf(1), spec.Branch(1, spec.Leaf(1), spec.Leaf(-1))), [3, 1]),
        (spec.Intersection(h, g), [3, 4, 1]),
        (spec.PolynomialThreshold({(1, 2): 1, (4,): 1}), [4, 1, 2]),
    ]
    for f, expected in mentions:
        assert concepts.variables(f) == expected


def test_the_example_oracle_spends_n_coins_on_each_example():
    f = spec.Conjunction({1})
    drawn = list(spec.example_oracle(f, 2, [True, False, -1, 2, 1]))
    assert drawn == [((1, -2), 1), ((-1, 2), -1)]


def test_a_distribution_can_be_conditioned_and_shown():
    d = spec.Distribution({((1,), 1): 1, ((1,), -1): 2, ((), 1): 3})
    assert (d.probability(bool), d.probability(lambda x: False)) == (Fraction(1, 2), 0)
    assert d.given(bool) == {((1,), 1): Fraction(1, 3), ((1,), -1): Fraction(2, 3)}
    assert repr(d.given(lambda x: not x)) == "Distribution({((), 1): Fraction(1, 1)})"
