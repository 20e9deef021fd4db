"""The predicates about domains, reductions, matrices, gluing and Facts 2 and 3, at their edges."""

from fractions import Fraction as F
from math import ceil, exp, log, pi, sqrt

import pytest

from halfspec import impl, spec
from halfspec.spec.arithmetic import real
from halfspec.spec.claims import dimension, domain, glue, matrix, pac, reduction

from .edges import TINY, falls_at, gives, sides

X, Y = (1,), (2,)
PLUS, MINUS = spec.Table(frozenset()), spec.Table(frozenset({X, Y}))
ONE_CLAUSE = spec.Formula(3, [(1, 2, 3)], "maj")


def test_the_size_of_the_domain(monkeypatch):
    size = spec.domain_size
    assert sides(lambda s: domain.domain_has_cubic_size(4, gives(s), size), 65, 1) == "FTF"
    assert sides(lambda s: domain.domain_has_cubic_size(4, gives(65), gives(s)), 65, 1) == "FTF"
    assert not any(map(domain.domain_is_below_the_cube, range(7)))

    def is_below(count):
        points = [(1, -1, 1, 0, 0)] * (count - 1) + [(0,) * 5, (1, 1, 1, 1, 0)]
        asked = {((-1, 0, 1), 5): points}
        monkeypatch.setattr(domain, "product", lambda values, repeat: asked[values, repeat])
        return domain.domain_is_below_the_cube(5)

    assert sides(is_below, 125, 1) == "TFF"


def test_slices():
    points = [(-3, 4), (1, -2, 3), (4, 5)]
    holding = [[s for s in range(-5, 6) if domain.is_in_slice(5, x, s)] for x in points]
    assert holding == [[-3], [1], []]
    assert [domain.slices_cover_as_printed(5, x) for x in [(-3, 4), (4, 5)]] == [True, False]
    for wrong in (-9, 0, 9):
        for s in (1, wrong):
            assert not domain.slices_and_remainder_partition(4, (1, 2, 3), s, gives(wrong))
    h = spec.Halfspace((1, 1, 1))
    assert not domain.slice_is_two_sparse(
        h, (1, 2, 3), impl.slice_part, lambda part, x: x, gives(h)
    )
    for label in (1, -1):
        x, opposite = (label, 2 * label, 3 * label), spec.Halfspace((0, 0, 0), -label)
        assert not domain.slice_is_two_sparse(
            h, x, impl.slice_part, impl.slice_point, gives(opposite)
        )


def test_dimensions():
    assert sides(lambda d: dimension.halfspaces_have_dimension(5, 2, gives(d)), 6, 1) == "FTF"
    assert sides(lambda d: dimension.rankings_have_dimension(6, gives(d)), 5, 1) == "FTF"
    triangle = [(1, -2), (2, -3), (1, -3)]
    assert dimension.impossible_outcomes(3, triangle) == [(1, 1, -1), (-1, -1, 1)]
    assert not dimension.rankings_have_dimension_as_printed(3, [triangle])
    assert dimension.rankings_have_dimension_as_printed(3, [triangle, triangle[:2]])

    def agree(listed=6, count=6, shattered=2):
        functions = gives({(i,) for i in range(listed)})
        return dimension.listed_halfspaces_agree(1, 1, functions, gives(count), gives(shattered))

    assert sides(lambda count: agree(count=count), 6, 1) == "FTF"
    assert sides(lambda shattered: agree(shattered=shattered), 2, 1) == "FTF"
    assert sides(lambda size: agree(size, size), 16, 1) == "TTF"
    for h in [spec.Halfspace((2, 1), 5), spec.Halfspace((2, 1), -5), spec.Halfspace((2, 1, 0))]:
        assert not dimension.ranking_is_a_halfspace(spec.Ranking((1, 2)), (1, -2), gives(h))


def test_the_reduction():
    def opt(claim, error):
        return claim(ONE_CLAUSE, impl.formula_distribution, gives(F(2, 5)), gives(error))

    assert sides(lambda e: opt(reduction.the_optima_agree, e), F(3, 5)) == "FTF"
    assert sides(lambda e: opt(reduction.real_weights_do_no_worse, e), F(3, 5)) == "TTF"

    def better(value=F(1, 4), error=F(1, 2)):
        d = impl.formula_distribution
        return reduction.real_weights_do_better(ONE_CLAUSE, PLUS, d, gives(value), gives(error))

    assert sides(lambda error: better(error=error), F(1, 2)) == "TTF"
    assert sides(lambda value: better(value=value), F(1, 2)) == "TFF"
    for x in [(1, -3, -6), (3, -4, -6)]:
        assert not reduction.gives_the_papers_example(gives((x, -1)))
    clause = psi = (1, 2, 3)
    halfspace = impl.assignment_halfspace
    assert not reduction.right_iff_satisfied(clause, psi, gives((clause, 1)), halfspace)
    doubled = gives(spec.Halfspace((2, 2, 2)))
    assert not reduction.right_iff_satisfied(clause, psi, impl.clause_example, doubled)
    assert not reduction.right_iff_satisfied(
        clause, (-1, -2, -3), impl.clause_example, gives(halfspace(psi))
    )


def test_the_matrix_claims_need_their_premises():
    w, d = spec.triangular(2), impl.decompose_triangular(2)
    wrong = gives(impl.decompose_triangular(3))
    assert matrix.tensor_is_decomposable(spec.ones(2), d, spec.ones(2), wrong)
    assert matrix.tensor_is_decomposable(w, d, ((-1,),), wrong)
    assert not matrix.tensor_is_decomposable(w, d, spec.ones(2), wrong)
    assert matrix.submatrix_is_decomposable(spec.ones(2), d, [0], [0], wrong)
    assert not matrix.submatrix_is_decomposable(w, d, [0], [0], wrong)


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
        return matrix.staircase_is_no_worse_than_triangular((0, 1, 2), int, gives((0, upper)))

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
    assert matrix.staircase_is_a_submatrix(steps, gives((rows, columns))) == is_right


def test_the_printed_staircase_and_the_five_sets():
    for steps in [(1, 2, 3), (0, 1, 2), (3, 3, 3)]:
        answers = [matrix.printed_misses_one_staircase(steps, gives(f)) for f in (None, ([], []))]
        assert answers == [steps == (1, 2, 3), steps != (1, 2, 3)]
    for shift in (1, -1):

        def part(x, shift=shift):
            return impl.realization_part(x) + shift * (x == (1, -2))

        assert not matrix.five_sets_partition((1, -2), part)


@pytest.mark.parametrize("w", [((1, 0), (0, 1)), ((1, 1, 1),) * 2, ((1,),), ((-1, 1), (1, -1))])
def test_a_realization_is_a_square_sign_matrix_with_the_labels(w, monkeypatch):
    monkeypatch.setattr(matrix, "is_decomposition", gives(True))

    def realized(w):
        h = spec.Halfspace((1, 1))
        return matrix.part_is_realized(h, 1, gives((0, 0)), gives((w, None)), gives(1))

    assert (realized(spec.ones(2)), realized(w)) == (True, False)


def test_the_steps_of_gluing():
    masses, luck, need = [F(1, 100), F(99, 100)], [F(3, 4), F(1, 2)], 9 * (5 + log(2 / 0.15))

    def adds_up(epsilon, luck=luck):
        return glue.excess_errors_add_up(masses, luck, 9, 5, epsilon, F(3, 10), gives(1000))

    assert falls_at(lambda e: not adds_up(e), 0.01 + 0.99 * sqrt(need / 495))
    assert sides(lambda share: adds_up(TINY, [share, 1]), F(1, 2)) == "TFF"
    assert sides(lambda d: glue.parts_succeed_together(3, d, gives(F(1, 3))), F(19, 27)) == "FTT"
    for need, count, most in [(3, 7, 7), (5, 2, 5), (3, 0, 3)]:
        keeps = [glue.padding_keeps_the_guarantee(need, count, gives(most + i)) for i in (-1, 0, 1)]
        assert keeps == [True, True, False]
    d = spec.Distribution([(X, 1), (X, -1)])
    assert sides(lambda m: glue.error_splits_over_parts(PLUS, d, len, gives(m)), 1) == "FTF"
    assert sides(lambda a: glue.cauchy_schwarz([a, F(1, 3)], [F(2, 7)] * 2), F(2, 3)) == "TTF"
    assert sides(lambda a: glue.cauchy_schwarz([a, F(1, 3)], [F(9, 7)] * 2), F(2, 3)) == "TTF"
    assert sides(lambda e: glue.light_part_is_harmless(e, 9, 0, gives(5)), 5) == "TTF"
    assert sides(lambda e: glue.light_part_is_harmless(e, 9, 0, gives(5)), 9) == "FTT"
    starved = 0.7**11 + 11 * 0.3 * 0.7**10
    assert falls_at(lambda rate: glue.chernoff(11, F(3, 10), rate), -log(starved) / 3.3)
    assert glue.chernoff.__defaults__ == (F(1, 8),)


def test_heavy_parts_and_the_load():
    for c, d, k in [(c, d, k) for c in range(1, 10) for d in (0, 1, 3) for k in (1, 5, 40)]:
        holds = exp(-ceil(c * (d + log(k / 0.3))) / 8) <= 0.3 / k
        assert glue.heavy_part_rarely_starves(c, d, k, F(3, 10), least_c=4) == (c < 4 or holds)
        assert glue.heavy_part_rarely_starves(c, d, k, F(3, 10))
    masses = [F(2, 5), F(3, 5)]
    assert sides(lambda f: glue.load_is_bounded(masses, [2, 8], 1, f), F(11, 8)) == "FTT"
    assert sides(lambda need: glue.load_is_bounded(masses, [1, 9], need, 0), 2) == "TFF"
    assert glue.load_is_bounded(masses, [3, 7], 5, F(29, 35))
    assert not glue.load_is_bounded(masses, [3, 7], 5, F(28, 35))
    for label in (1, -1):
        sample, wrong = [(X, label)], gives(gives(gives(-label)))
        assert not glue.glued_tables_take_majorities(sample, X, len, [1], wrong, None)


def test_the_lectures_facts():
    law, points = [(PLUS, F(3, 4)), (MINUS, F(1, 4))], {X: 1, (3,): 9}
    d = spec.Distribution.labelled_by(PLUS, points)

    def occam(delta):
        return pac.consistent_learner_learns(
            [], PLUS, points, TINY, delta, gives(0), gives(1), gives(law)
        )

    def survivor(delta, law=law):
        one = gives(1)
        return pac.streak_survivor_learns(None, 1, d, TINY, delta, one, one, one, gives(law))

    assert sides(occam, F(1, 4)) == sides(survivor, F(1, 4)) == "FTT"
    assert sides(lambda p: survivor(F(1, 4), [(PLUS, p)]), 1) == "FTF"
    assert pac.tight_failure(4, F(1, 3), 2) == 1 - F(5, 9) ** 3
    assert not pac.occam_is_consistent([PLUS], [(X, -1)], gives(MINUS))
    for h, label in [(PLUS, -1), (MINUS, 1)]:
        assert not pac.occam_is_consistent([h], [(X, label)], gives(h))
    for h in [spec.Conjunction(frozenset({1, -1})), PLUS]:
        assert not pac.tight_failure_is_the_learners(2, F(1, 3), 2, gives(0), gives([(h, 1)]))
    twice = gives([((1, 2), 1), ((1, -2), 1)])
    assert (
        sides(lambda m: pac.keeps_its_mistake_bound(impl.Elimination(2), m, [], twice), 2, 1)
        == "FTT"
    )

    def converts(count, h=PLUS, sample=((X, 1),)):
        def convert(learner, bound, examples, epsilon, delta):
            return [next(examples) for _ in range(count)] and h

        return pac.conversion_returns_the_survivor(None, 1, sample, 0.4, 0.1, convert)

    assert (sides(converts, 8, 1), sides(converts, 16, 1)) == ("FTT", "TTF")
    assert sides(lambda m: converts(m, sample=[(X, -1), *[(X, 1)] * 20]), 9, 1) == "FTT"
    assert not converts(8, MINUS)


def test_the_true_side_of_the_claims_about_the_domain():
    h = spec.Halfspace((2, -1, 3, -4), -1)
    for x in spec.sparse_vectors(4, 3):
        assert all(
            domain.slices_and_remainder_partition(4, x, s, impl.slice_part) for s in range(-4, 5)
        )
        assert domain.slice_is_two_sparse(
            h, x, impl.slice_part, impl.slice_point, impl.restrict_to_slice
        )
    assert all(domain.cubic_size(n) == spec.domain_size(n, 3) for n in range(7))
