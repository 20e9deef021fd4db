from fractions import Fraction
from itertools import combinations, product

import numpy as np
from hypothesis import given

from halfspec import spec, strategies

HALF = Fraction(1, 2)
ONE = spec.Decomposition(((HALF, HALF), (HALF, HALF)), ((HALF, -HALF), (-HALF, HALF)))


def test_psd_agrees_with_principal_minors_on_every_small_matrix():
    subsets = [list(c) for size in (1, 2, 3) for c in combinations(range(3), size)]
    for (a, b, c), (d, e, f) in product(
        product((-1, 0, 1, 2), repeat=3), product((-1, 0, 1), repeat=3)
    ):
        m = ((a, d, e), (d, b, f), (e, f, c))
        minors = [round(np.linalg.det(np.array(m)[np.ix_(s, s)])) for s in subsets]
        assert spec.is_psd(m) == (min(minors) >= 0), m


@given(strategies.psd_matrices(6))
def test_gram_matrices_are_psd_until_a_singular_one_is_nudged(a):
    assert spec.is_psd(a)
    # Doubling a matrix makes it singular, with (e_1, −e_1) in its kernel.
    nudged = [list(row) for row in spec.tensor(spec.ones(2), a)]
    nudged[0][0] -= Fraction(1, 10**30)
    assert not spec.is_psd(nudged)


def test_psd_means_symmetric():
    assert not spec.is_psd(((1, 1), (0, 1)))


def test_the_named_matrices():
    assert spec.triangular(2) == ((1, 1), (-1, 1))
    assert spec.staircase((2, 0)) == ((-1, -1), (1, 1))
    assert spec.sym(((1, 2),)) == ((0, 1, 2), (1, 0, 0), (2, 0, 0))
    a, b = ((1, 2), (3, 4)), ((5, 6, 7),)
    assert np.array_equal(spec.tensor(a, b), np.kron(a, b))


def test_each_condition_of_a_decomposition_counts():
    assert spec.is_decomposition(ONE, ((1,),), HALF)
    assert not spec.is_decomposition(ONE, ((1,),), HALF - Fraction(1, 10**20))
    assert not spec.is_decomposition(ONE, ((-1,),), 1)
    assert not spec.is_decomposition(ONE, ((1, 1),), 1)
    zero = ((0, 0), (0, 0))
    assert not spec.is_decomposition(spec.Decomposition(spec.sym(((1,),)), zero), ((1,),), 1)
    assert not spec.is_decomposition(spec.Decomposition(zero, spec.sym(((-1,),))), ((1,),), 1)
    assert not spec.is_decomposition(spec.Decomposition(ONE.positive, ((1,),)), ((1,),), 1)


def test_each_condition_of_a_dual_bound_counts():
    w = ((1,),)
    assert spec.is_lower_bound(spec.DualBound(w, (1, 1)), w, HALF)
    assert not spec.is_lower_bound(spec.DualBound(w, (1, 1)), w, Fraction(51, 100))
    assert not spec.is_lower_bound(spec.DualBound(((2,),), (1, 1)), w, 1)
    assert not spec.is_lower_bound(spec.DualBound(((0,),), (0, 0)), w, 0)
    assert not spec.is_lower_bound(spec.DualBound(w, (1, 1, 1)), w, 0)


@given(strategies.decomposed_matrices())
def test_the_strategy_meets_the_propositions_premise(pair):
    w, d = pair
    assert spec.is_decomposition(d, w, d.beta)
