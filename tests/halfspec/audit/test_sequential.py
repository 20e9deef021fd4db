"""The confirmation's false-alarm rate, summed exactly over every path."""

from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest

from halfspec._audit.sequential import SequentialTest, shares


def chance_of_refuting(test, rate, runs, gives_up):
    alive, refuted = Counter({0: Fraction(1)}), Fraction(0)
    for t in range(1, runs + 1):
        following = Counter()
        for failures, p in alive.items():
            following[failures] += p * (1 - rate)
            following[failures + 1] += p * rate
        refuted += sum(p for f, p in following.items() if test.refutes(t, f))
        alive = {
            f: p
            for f, p in following.items()
            if not (test.refutes(t, f) or (gives_up and test.gives_up(t, f)))
        }
    return refuted


@pytest.mark.parametrize("delta", [Fraction(1, 100), Fraction(1, 10), Fraction(2, 3)])
@pytest.mark.parametrize("alpha", [Fraction(1, 2), Fraction(1, 20), Fraction(1, 2000)])
def test_looking_after_every_run_keeps_the_false_alarms_below_alpha(delta, alpha):
    test = SequentialTest(delta, alpha, most_runs=100, patience=20)
    assert alpha / 20 < chance_of_refuting(test, delta, 100, gives_up=False) <= alpha


@pytest.mark.parametrize("rate", [Fraction(1, 10), Fraction(1, 4), Fraction(1, 2)])
def test_the_power_that_a_pass_reports_is_the_true_one(rate):
    test = SequentialTest(Fraction(1, 10), Fraction(1, 100), most_runs=80, patience=20)
    exact = chance_of_refuting(test, rate, 80, gives_up=True)
    assert test.power(float(rate)) == pytest.approx(float(exact))


def test_the_detectable_rate_is_the_least():
    test = SequentialTest(Fraction(1, 10), Fraction(1, 2000), most_runs=200, patience=20)
    rate = test.detectable(0.9)
    assert test.power(rate - 0.001) < 0.9 <= test.power(rate)


def test_a_learner_that_always_fails_is_refuted_however_large_delta_is():
    test = SequentialTest(Fraction(99, 100), Fraction(1, 1000), most_runs=10, patience=20)
    assert test.power(1.0) == 1


def test_any_number_of_confirmations_share_alpha():
    assert sum(islice(shares(Fraction(1, 10)), 999)) == Fraction(1, 10) * Fraction(999, 1000)
