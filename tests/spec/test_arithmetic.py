import math
import operator
import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from halfspec import spec
from halfspec.spec import bounds
from halfspec.spec.arithmetic import Undecided, at_most, ceil, exp, ln, log2, rational, real, sqrt
from halfspec.spec.claims.pac import tight_failure


def test_numbers_are_read_exactly():
    assert rational(0.1) == rational("1/10") == Fraction(1, 10)
    assert rational(np.int8(100)) * 2 == 200
    assert type(rational(Fraction(4, 2))) is int
    with pytest.raises(ValueError, match="nan"):
        rational(math.nan)


def test_a_comparison_gives_the_true_answer():
    assert at_most(1, 1)
    assert at_most(1, 1 + Fraction(1, 10**60))
    assert not at_most(1 + Fraction(1, 10**60), 1)
    tiny = Fraction(1, 10**400)
    assert at_most(ln(1 + tiny), tiny)
    assert not at_most(tiny, ln(1 + tiny))
    assert 1 + tiny < exp(tiny) < 1 + 2 * tiny
    assert Fraction(1, 2) * sqrt(2) < 1 < Fraction(3, 2) ** sqrt(2)


def test_plain_ties_are_settled():
    assert sqrt(2) * sqrt(2) == 2 == exp(ln(2)) == ln(exp(2)) == sqrt(4)
    assert ln(3) + sqrt(2) == sqrt(2) + ln(3)
    assert ln(1000) / ln(100) == Fraction(3, 2)
    assert ceil(real(1) / real(Fraction(1, 10))) == 10
    for k in (1, 3, 64, 5000):
        assert [ceil(log2(2**k + extra)) for extra in (0, 2 ** (k - 1))] == [k, k + 1]
        assert log2(Fraction(1, 2**k)) == -k


def test_another_tie_raises():
    with pytest.raises(Undecided, match="4096 bits"):
        at_most(ln(2) + ln(3), ln(6))
    with pytest.raises(Undecided):
        ceil(sqrt(2) * sqrt(8))


def test_what_has_no_value_raises():
    for function, argument in ((ln, 0), (ln, -sqrt(2)), (sqrt, -1), (sqrt, ln(Fraction(1, 2)))):
        with pytest.raises(ValueError, match="needs"):
            function(argument)
    with pytest.raises(ZeroDivisionError):
        ln(2) / ln(1)


def test_long_sums_and_high_powers():
    total = sum(ln(k) for k in range(1, 3000))
    assert float(total) == pytest.approx(math.lgamma(3000))
    power = real(1 - Fraction(1, 10**30)) ** 10**30
    assert float(pickle.loads(pickle.dumps(power))) == pytest.approx(1 / math.e)
    assert math.floor(exp(100)) == 26881171418161354484126255515800135873611118


@pytest.mark.parametrize(
    ("value", "expected"),
    [(real(3), 3), (ln(3), 2), (-ln(3), -1), (real(10**30 + Fraction(1, 10**9)), 10**30 + 1)],
)
def test_ceiling(value, expected):
    assert ceil(value) == expected


def test_sample_sizes():
    assert spec.occam_sample_size(1001, "0.001", "0.05") == 9905
    assert spec.streak_length(1, 0.4, 0.1) == 8
    assert spec.online_sample_size(1, 0.4, 0.1) == 16
    assert spec.online_sample_size(3, 0.1, 0.05) == math.ceil(3 + 40 * math.log(80))
    assert spec.glued_sample_size(8, 4, 50, 0.2, 0.1) == math.ceil(1600 * (50 + math.log(80)))


@pytest.mark.parametrize("bad", [0, 1, -0.5, 2])
def test_accuracy_and_confidence_are_proper_fractions(bad):
    with pytest.raises(ValueError, match="epsilon"):
        spec.occam_sample_size(2, bad, 0.1)
    with pytest.raises(ValueError, match="delta"):
        spec.online_sample_size(2, 0.1, bad)


def test_occams_bound_is_nearly_tight():
    failures = [float(tight_failure(1001, real(Fraction(1, 1000)), m)) for m in (9905, 9410)]
    assert failures == pytest.approx([0.0485, 0.078], rel=0.005)


def test_betas():
    least = [float(bounds.least_triangular_beta(n)) for n in (1, 2, 3, 4)]
    assert least == pytest.approx([0.5, 0.7071068, 0.8333333, 0.9238795])
    assert [2 * bounds.triangular_beta(n) for n in (1, 2, 3, 4, 5, 1024)] == [1, 2, 3, 3, 4, 11]
    assert [2 * bounds.realization_beta(8, r) for r in range(-2, 3)] == [5, 3, 5, 3, 5]


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow"])
def test_each_operation_agrees_with_floats(name):
    operation = getattr(operator, name)
    numbers = [(sqrt(3), math.sqrt(3)), (ln(5), math.log(5)), (exp(-1), math.exp(-1))]
    for (exact, rounded), other in product(
        numbers, [-3, -1, Fraction(-2, 3), Fraction(1, 2), 1, 2]
    ):
        assert float(operation(exact, other)) == pytest.approx(operation(rounded, other))
        assert float(operation(abs(other), exact)) == pytest.approx(operation(abs(other), rounded))
        assert float(abs(-exact)) == float(+exact) == pytest.approx(rounded)
