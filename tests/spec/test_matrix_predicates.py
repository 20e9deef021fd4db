"""The predicates about Appendix A's matrices, at their edges."""

from fractions import Fraction as F
from math import log, pi

import pytest
from hypothesis import given

from halfspec import impl, spec, strategies
from halfspec.spec.arithmetic import real
from halfspec.spec.claims import matrix

from .edges import TINY, answer, falls_at, gives, sides


def test_the_matrix_claims_need_their_premises():
    w, d = spec.triangular(2), impl.decompose_triangular(2)
    wrong = gives(impl.decompose_triangular(3))
    tensor, submatrix = matrix.tensor_is_decomposable, matrix.submatrix_is_decomposable
    assert answer(tensor, 2, 2, spec.ones(2), d, 2, spec.ones(2), wrong) == "-"
    assert answer(tensor, 2, 2, w, d, 1, ((-1,),), wrong) == "-"
    assert not tensor(2, 2, w, d, 2, spec.ones(2), wrong)
    assert answer(submatrix, 2, 2, spec.ones(2), d, [0], [0], wrong) == "-"
    assert not submatrix(2, 2, w, d, [0], [0], wrong)


@given(strategies.decomposed_matrices())
def test_the_claims_range_over_every_decomposition(pair):
    w, d = pair
    rows, columns = range(len(w)), range(len(w), len(d.negative))

    def entries(side):
        return [[F(d.negative[i][j] - 12 * (i == j), 2) for j in side] for i in side]

    blocks = entries(rows), spec.submatrix(d.negative, rows, columns), entries(columns)
    assert matrix.symmetric_pair(len(rows), len(columns), w, *blocks) == d


def test_our_beta_is_the_logarithm_rounded_up():
    betas = [F(i, 4) for i in range(1, 16)]
    found = [[b for b in betas if matrix.is_our_beta(b, n)] for n in (1, 2, 3, 4, 5, 8, 9)]
    assert found == [[F(twice, 2)] for twice in (1, 2, 3, 3, 4, 4, 5)]


def test_least_betas():
    def least(lower, upper):
        return matrix.closed_form_is_least(2, gives(1), gives((lower, upper)))

    assert sides(lambda gap: least(1 - gap / 2, 1 + gap / 2), F(1, 10**6), TINY**2) == "TTF"
    assert sides(lambda lower: least(lower, 1 + 2 * TINY), 1) == "TTF"
    assert sides(lambda upper: least(1 - 2 * TINY, upper), 1) == "FTT"
    start = log(7) / pi

    def is_logarithmic(beta):
        return matrix.closed_form_is_logarithmic(7, gives(real(beta)))

    assert falls_at(lambda beta: not is_logarithmic(beta), start)
    assert falls_at(is_logarithmic, start + 0.5)

    def no_worse(upper):
        return matrix.staircase_is_no_worse_than_triangular(3, (0, 1, 2), int, gives((0, upper)))

    assert sides(no_worse, 4 + F(1, 10**6)) == "TTF"
    assert [matrix.case_three_beta(n) for n in (3, 8)] == [F(5, 6), F(5, 4)]
    asked = []

    def loose(upper):
        def least_beta(w):
            asked.append(w)
            return (1, 1) if w[-1][-1] == 1 else (0, upper)

        return matrix.case_three_is_loose(2, least_beta, gives(1))

    assert sides(loose, 1 + F(1, 10**6)) == "TTF"
    assert asked[:3] == [((1, -1), (-1, 1)), ((-1, -1), (-1, -1)), ((1, -1), (-1, -1))]


@pytest.mark.parametrize(
    ("steps", "rows", "columns", "is_right"),
    [
        ((0, 0), [0, 1], [0, 5], True),
        ((2, 2), [4, 5], [0, 1], True),
        ((0, 0), [0, 0], [0, 2], False),
        ((0, 0), [1, 0], [0, 2], False),
        ((0, 0), [0, 1], [-1, 2], False),
        ((0, 0), [0, 1], [0, 6], False),
        ((0, 0), [4, 5], [0, 1], False),
        ((2, 2), [0, 1], [0, 1], False),
    ],
)
def test_an_embedding_only_deletes(steps, rows, columns, is_right):
    assert matrix.staircase_is_a_submatrix(2, steps, gives((rows, columns))) == is_right


def test_the_printed_staircase_and_the_five_sets():
    for steps in [(1, 2, 3), (0, 1, 2), (3, 3, 3)]:
        answers = [
            matrix.printed_misses_one_staircase(3, steps, gives(f)) for f in (None, ([], []))
        ]
        assert answers == [steps == (1, 2, 3), steps != (1, 2, 3)]
    for shift in (1, -1):

        def part(x, shift=shift):
            return impl.realization_part(x) + shift * (x == (1, -2))

        assert not matrix.five_sets_partition(2, (1, -2), part)


@pytest.mark.parametrize("w", [((1, 0), (0, 1)), ((1, 1, 1),) * 2, ((1,),), ((-1, 1), (1, -1))])
def test_a_realization_is_a_square_sign_matrix_with_the_labels(w, monkeypatch):
    monkeypatch.setattr(matrix, "is_decomposition", gives(True))

    def realized(w):
        h = spec.Halfspace((1, 1))
        return matrix.part_is_realized(2, h, 1, gives((0, 0)), gives((w, None)), gives(F(3, 2)))

    assert (realized(spec.ones(2)), realized(w)) == (True, False)
