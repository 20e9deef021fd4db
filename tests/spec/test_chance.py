"""Probabilities as Python adds them up, and the reasons that a proof is given."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfspec.spec.arithmetic import exp
from halfspec.spec.chance import Few, Part, TooManySamples, in_proportion, probability

COIN = [(True, 1), (False, 1)]
shares = st.fractions(0, 1, max_denominator=9)


@given(st.integers(0, 7), shares, st.integers(0, 7))
def test_it_is_the_binomial_law_for_a_coin(m, p, heads):
    expected = comb(m, heads) * p**heads * (1 - p) ** max(0, m - heads)
    assert probability(lambda s: sum(s) == heads, [(1, p), (0, 1 - p)], m) == expected


def test_it_refuses_what_is_no_law_and_what_is_too_long():
    for law, m in [([], 1), ([(0, 0)], 1), ([(0, 2), (1, -1)], 1), (COIN, -1)]:
        with pytest.raises(ValueError, match=r"weight|draws"):
            probability(any, law, m)
    for m in (8, 10**30):
        with pytest.raises(TooManySamples, match="most_draws"):
            probability(any, COIN, m)
    assert probability(any, COIN, 8, most_draws=2048) == Fraction(255, 256)
    assert probability(any, [(True, 0), (False, 1)], 500) == 0


@given(shares, st.integers(0, 4), st.integers(0, 3), shares)
def test_chernoffs_potential_bounds_the_exact_tail(p, m, most, t):
    law = [(0, p), (1, 1 - p)]
    start = Few(lambda x: x == 0, p, most, t)([], m)
    assert probability(lambda s: s.count(0) <= most, law, m) <= start
    assert float(start) == pytest.approx(float(exp(t * most - (t - t * t / 2) * p * m)))


@given(shares, st.lists(st.booleans(), max_size=4), st.integers(1, 4), st.integers(0, 3), shares)
def test_chernoffs_potential_never_rises_in_the_mean(p, drawn, left, most, t):
    few = Few(bool, p, most, t)
    mean = p * few([*drawn, True], left - 1) + (1 - p) * few([*drawn, False], left - 1)
    assert float(mean) <= float(few(drawn, left)) * (1 + 1e-12)
    assert t == 0 or (few(drawn, 0) >= 1) == (sum(drawn) <= most)


@pytest.mark.parametrize("happens", [False, True])
@pytest.mark.parametrize("bound", [Fraction(0), Fraction(1, 2), Fraction(1)])
def test_a_part_without_weight_is_judged_on_the_empty_sample(happens, bound):
    part = Part(lambda _: False, lambda _: happens, bound)
    assert part.keeps_its_bound(COIN, 3) == (not happens or bound == 1)


def test_a_part_is_judged_on_each_number_of_its_own_draws():
    law = [("a", 1), ("b", 2), ("outside", 50)]
    for bound, m in product([Fraction(1, 3), Fraction(5, 9), Fraction(2, 3)], range(4)):
        part = Part(lambda x: x != "outside", lambda sample: "a" in sample, bound)
        assert part.keeps_its_bound(law, m) == (1 - Fraction(2, 3) ** m <= bound)


def test_masses_are_the_weights_in_proportion():
    assert in_proportion(2, [Fraction(1), Fraction(3)]) == [Fraction(1, 4), Fraction(3, 4)]
