from fractions import Fraction
from math import comb

import pytest
from hypothesis import given

from halfspec import impl, spec, strategies


@pytest.mark.parametrize(("n", "k"), [(0, 2), (1, 3), (4, 2), (5, 3)])
def test_the_domain_lists_each_sparse_vector_once(n, k):
    domain = list(spec.sparse_vectors(n, k))
    assert len(domain) == len(set(domain)) == sum(comb(n, j) * 2**j for j in range(k + 1))
    assert all(x == spec.vector(x) and spec.is_sparse(x, n, k) for x in domain)
    assert not spec.is_sparse((n + 1,), n, k)


@pytest.mark.parametrize("indices", [[0], [1, 1], [2, -2]])
def test_a_vector_has_distinct_indices_from_one(indices):
    with pytest.raises(ValueError, match="not a vector"):
        spec.vector(indices)


def test_a_tie_is_positive_and_is_found_exactly():
    assert spec.Halfspace((1, 1), 0)((1, -2)) == 1
    assert spec.Halfspace((0.1, 0.2), 0.3)((-1, -2)) == 1
    assert spec.Halfspace((2**70, 2**70 + 1))((1, -2)) == -1


@given(strategies.rankings(4), strategies.games(4))
def test_a_ranking_agrees_with_the_halfspace_of_its_places(ranking, games):
    h = spec.Halfspace(tuple(-ranking.order.index(i) for i in range(1, 5)))
    assert [ranking(x) for x, _ in games] == [h(x) for x, _ in games]


def test_membership():
    assert spec.Halfspace((1, -1)) in spec.BinaryHalfspaces(2)
    for outsider in (spec.Halfspace((1, 0)), spec.Halfspace((1, 1), 1), spec.Halfspace((1,))):
        assert outsider not in spec.BinaryHalfspaces(2)
    assert spec.Halfspace((1, 2, 3)) not in spec.Halfspaces(2, 2)
    assert spec.Halfspace((2, 1)) not in spec.Rankings(2)
    assert [x for x in spec.sparse_vectors(3, 3) if spec.Rankings(2).has_point(x)] == [
        (1, -2),
        (-1, 2),
    ]
    with pytest.raises(ValueError, match="once"):
        spec.Ranking((1, 1))


def test_a_distribution_merges_and_normalizes():
    d = spec.Distribution({((2, -1), 1): 1, ((-1, 2), 1): 2, ((), -1): 1, ((3,), 1): 0})
    assert d == {((-1, 2), 1): Fraction(3, 4), ((), -1): Fraction(1, 4)}
    assert spec.err(spec.Halfspace((0, 0, 0)), d) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("examples", "cause"),
    [([], "positive weight"), ([((1,), 0)], "label"), ({((1,), 1): -1}, "negative")],
)
def test_bad_distributions(examples, cause):
    with pytest.raises(ValueError, match=cause):
        spec.Distribution(examples)


def test_failure_means_an_error_above_opt_plus_epsilon():
    d = spec.Distribution({((1,), 1): 1, ((2,), 1): 3})
    law = [(spec.Halfspace((-1, 1)), Fraction(2, 3)), (spec.Halfspace((1, -1)), Fraction(1, 3))]
    assert spec.failure_probability(law, d, 0, Fraction(1, 5)) == 1
    assert spec.failure_probability(law, d, 0, Fraction(1, 4)) == Fraction(1, 3)
    assert spec.failure_probability(law, d, Fraction(1, 2), Fraction(1, 4)) == 0


def test_online_mistakes_predicts_before_it_updates():
    sequence = [((1, 2), 1), ((1, 2), 1), ((1, -2), 1), ((-1, 2), -1)]
    assert spec.online_mistakes(impl.Elimination(2), sequence) == 2
