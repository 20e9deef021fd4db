"""The predicates about domains, dimensions and the reduction, at their edges."""

from fractions import Fraction as F

from halfspec import impl, spec
from halfspec.spec.claims import dimension, domain, reduction

from .edges import gives, sides

PLUS = spec.Table(frozenset())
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
        3, h, (1, 2, 3), impl.slice_part, lambda part, x: x, gives(h)
    )
    for label in (1, -1):
        x, opposite = (label, 2 * label, 3 * label), spec.Halfspace((0, 0, 0), -label)
        assert not domain.slice_is_two_sparse(
            3, h, x, impl.slice_part, impl.slice_point, gives(opposite)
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
        assert not dimension.ranking_is_a_halfspace(2, spec.Ranking((1, 2)), (1, -2), gives(h))


def test_the_reduction():
    def opt(claim, error):
        return claim(ONE_CLAUSE, impl.formula_distribution, gives(F(2, 5)), gives(error))

    assert sides(lambda e: opt(reduction.the_optima_agree, e), F(3, 5)) == "FTF"
    assert sides(lambda e: opt(reduction.the_real_optimum_is_no_worse, e), F(3, 5)) == "TTF"

    def better(value=F(1, 4), error=F(1, 2)):
        d = impl.formula_distribution
        return reduction.real_weights_do_better(ONE_CLAUSE, PLUS, d, gives(value), gives(error))

    assert sides(lambda error: better(error=error), F(1, 2)) == "TTF"
    assert sides(lambda value: better(value=value), F(1, 2)) == "TFF"
    for x in [(1, -3, -6), (3, -4, -6)]:
        assert not reduction.gives_the_papers_example(gives((x, -1)))
    clause = psi = (1, 2, 3)
    halfspace = impl.assignment_halfspace
    assert not reduction.right_iff_satisfied(3, clause, psi, gives((clause, 1)), halfspace)
    doubled = gives(spec.Halfspace((2, 2, 2)))
    assert not reduction.right_iff_satisfied(3, clause, psi, impl.clause_example, doubled)
    assert not reduction.right_iff_satisfied(
        3, clause, (-1, -2, -3), impl.clause_example, gives(halfspace(psi))
    )


def test_the_true_side_of_the_claims_about_the_domain():
    h = spec.Halfspace((2, -1, 3, -4), -1)
    for x in spec.sparse_vectors(4, 3):
        assert all(
            domain.slices_and_remainder_partition(4, x, s, impl.slice_part) for s in range(-4, 5)
        )
        assert domain.slice_is_two_sparse(
            4, h, x, impl.slice_part, impl.slice_point, impl.restrict_to_slice
        )
    assert all(domain.cubic_size(n) == spec.domain_size(n, 3) for n in range(7))
