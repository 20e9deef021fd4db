"""Each bound against its printed formula, worked out again in floats."""

from fractions import Fraction
from math import ceil, comb, log, pi, sin, sqrt

import pytest

from halfspec import spec
from halfspec.spec import bounds, guarantees, refutation

accuracies = pytest.mark.parametrize(("e", "d"), [(0.003, 0.07), (0.3, 0.0011)])


def near(number, value):
    return float(number) == pytest.approx(value, rel=1e-12)


def capacity_size(c, e, d):
    return ceil((c + sqrt(2 * log(1 / d))) ** 2 / e**2)


def least_beta(n):
    return sum(1 / sin((2 * j - 1) * pi / (2 * n)) for j in range(1, n + 1)) / (2 * n)


def dimension(n, beta):
    return ceil(beta**2 * n * max(13, ceil(log(4 * n))))


@accuracies
@pytest.mark.parametrize("size", [1, 6, 37])
def test_the_lectures_sizes_and_the_glued_one(size, e, d):
    streak = log((size + 1) / d) / e
    assert spec.occam_sample_size(size, e, d) == ceil(log(size / d) / e)
    assert spec.table_sample_size(size, e, d) == ceil(2 * (size * log(2) + log(2 / d)) / e**2)
    assert spec.streak_length(size, e, d) == ceil(streak)
    assert spec.online_sample_size(size, e, d) == ceil(size + (size + 1) * streak)
    glued = 2 * 9 * size * (5 + log(2 * size / d)) / e**2
    assert spec.glued_sample_size(9, size, 5, e, d) == ceil(glued)
    assert guarantees.validation_size(size, e, d) == ceil(8 * log(2 * size / d) / e**2)


@accuracies
@pytest.mark.parametrize(
    ("members", "log_size"),
    [
        (spec.Rankings(7), 7 * log(7)),
        (spec.BinaryHalfspaces(7), 7 * log(2)),
        (spec.Halfspaces(7, 2), 8 * (1 + log(99 / 8))),
        (spec.Halfspaces(6, 1), 7 * (1 + log(13 / 7))),
    ],
)
def test_the_sizes_of_erm(members, log_size, e, d):
    assert spec.erm_sample_size(members, e, d) == capacity_size(sqrt(log_size / 2), e, d)
    assert spec.realizable_sample_size(members, e, d) == ceil((log_size + log(1 / d)) / e)


def test_chaining_takes_over_for_a_huge_class(monkeypatch):
    monkeypatch.setattr(guarantees, "log_size", lambda members: 10**9 * bounds.ln(3))
    size = spec.erm_sample_size(spec.Halfspaces(7, 3), 0.3, 0.2)
    assert size == capacity_size(56 * sqrt(8), 0.3, 0.2)


@pytest.mark.parametrize("n", [1, 7, 10**6, 10**9])
def test_the_matrix_learners_constants(n):
    beta = Fraction(17, 11)
    assert near(spec.regret_bound(n, beta, 5), 2 * beta * sqrt(5 * n * log(4 * n)))
    capacity = 2 * beta * 1.783 * sqrt(4 * n * log(2)) + beta * sqrt(n) / 2
    assert near(guarantees.matrix_capacity(n, beta), capacity)
    size = 8 * (dimension(n, beta) + log(1 / 0.07)) / 0.3**2
    assert spec.matrix_sample_size(n, beta, 0.3, 0.07) == ceil(size)


@pytest.mark.parametrize("holdout", [0.2, 0.0003])
@pytest.mark.parametrize(
    ("members", "parts"),
    [
        (spec.Rankings(5), 1),
        (spec.Halfspaces(5, 1), 5),
        (spec.Halfspaces(5, 2), 5),
        (spec.Halfspaces(7, 3), 55),
        (spec.Halfspaces(1, 3), 5),
    ],
)
def test_the_size_of_theorem_4_1(members, parts, holdout):
    n, e, d = members.n, 0.3, 0.07
    glued = 16 * parts * (dimension(n, least_beta(n)) + log(4 * parts / d)) / (0.75 * e) ** 2
    choosing = capacity_size(sqrt(log(spec.domain_size(n, 3) + 1) / 2), e / 4, d / 2)
    share = Fraction(str(holdout))
    expected = ceil(max(ceil(glued) / (1 - share), choosing / share))
    assert guarantees.matrix_parts(members) == parts
    assert spec.sparse_sample_size(members, e, d, holdout) == expected
    assert spec.sparse_sample_size(members, e, d) == spec.sparse_sample_size(members, e, d, 0.2)


def test_a_dimension_that_no_precision_can_round_is_taken_one_higher():
    assert guarantees.matrix_dimension(2, bounds.least_triangular_beta(2)) == 14
    assert guarantees.matrix_dimension(4, Fraction(1, 2)) == 13


def test_theorem_4_1_stops_at_three():
    with pytest.raises(ValueError, match="up to 3"):
        guarantees.matrix_parts(spec.Halfspaces(5, 4))


def test_the_betas():
    assert all(near(bounds.least_triangular_beta(n), least_beta(n)) for n in (1, 2, 7))
    assert [2 * bounds.triangular_beta(n) for n in range(1, 10)] == [1, 2, 3, 3, 4, 4, 4, 4, 5]
    assert [2 * bounds.staircase_beta(n) for n in range(1, 9)] == [2, 3, 3, 4, 4, 4, 4, 5]
    assert [2 * bounds.realization_beta(8, r) for r in range(-2, 3)] == [5, 3, 5, 3, 5]


def test_the_rounds_of_boosting():
    deltas = (0.9, 0.2, 0.19, 0.02, 0.019, 0.0002)
    assert [guarantees.boosting_rounds(Fraction(1, 10), d) for d in deltas] == [1, 1, 2, 2, 3, 4]


def test_the_refuters_numbers():
    numbers = (refutation.ACCURACY, refutation.CONFIDENCE, refutation.HIGH_VALUE)
    assert [100 * number for number in numbers] == [1, 25, 74]
    assert [refutation.subsample_size(m) for m in (1, 100, 101, 9900)] == [1, 1, 2, 99]
    assert [refutation.repetitions(n) for n in range(7)] == [1, 1, 1, 2, 2, 3, 3]
    errors = [Fraction(i, 1000) for i in (374, 375, 376)]
    assert list(map(spec.refuter_answer, errors)) == ["exceptional", "exceptional", "typical"]
    assert spec.refuter_false_alarm(101) == Fraction(sum(comb(99, i) for i in range(38)), 2**99)


@pytest.mark.parametrize("n", [1, 2, 50])
def test_at_k_zero_there_are_two_hypotheses(n):
    origin = spec.Halfspaces(n, 0)
    assert spec.erm_sample_size(origin, 0.1, 0.1) == ceil(
        100 * (sqrt(log(2) / 2) + sqrt(2 * log(10))) ** 2
    )
    assert spec.realizable_sample_size(origin, 0.1, 0.1) == ceil(10 * log(20))
