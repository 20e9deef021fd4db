"""The oracles on the lecture's classes, against listing their members by hand."""

from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec import oracles, spec
from halfspec.oracles._consistency import concept_conflict, real_conflict

POINTS = list(spec.cube(3))
LITERALS = [1, -1, 2, -2, 3, -3]
TERMS = [frozenset(t) for r in range(3) for t in combinations(LITERALS, r)]
WEIGHTED = [
    spec.Halfspace(w[:3], w[3]) for w in product(range(-2, 3), repeat=4) if sum(map(abs, w)) <= 2
]
LEAVES = [spec.Leaf(1), spec.Leaf(-1)]
STUMPS = [spec.Branch(i, a, b) for i in (1, 2, 3) for a, b in product(LEAVES, repeat=2)]
RULES = [(frozenset([i]), y) for i in LITERALS for y in (1, -1)]
CLASSES = [
    (spec.Conjunctions(3, 2), list(map(spec.Conjunction, TERMS))),
    (spec.Disjunctions(3, 2), list(map(spec.Disjunction, TERMS))),
    (spec.Dnfs(3, 2, 2), [spec.Dnf(()), *map(spec.Dnf, product(TERMS, repeat=2))]),
    (spec.WeightedHalfspaces(3, 2), WEIGHTED),
    (spec.Intersections(3, 2), [spec.Intersection(*pair) for pair in combinations(WEIGHTED, 2)]),
    (
        spec.DecisionTrees(3, 3),
        [
            spec.Branch(i, *sides)
            for i, a, b in product((1, 2, 3), LEAVES, STUMPS)
            for sides in ((a, b), (b, a))
        ],
    ),
    (
        spec.DecisionLists(3, 1),
        [spec.DecisionList(rules, y) for rules in product(RULES, repeat=3) for y in (1, -1)],
    ),
]
examples = st.lists(st.tuples(st.sampled_from(POINTS), st.sampled_from([1, -1])), max_size=12)


@pytest.mark.parametrize(("members", "listed"), CLASSES, ids=lambda value: type(value).__name__)
def test_a_class_has_the_dimensions_of_its_list(members, listed):
    assert oracles.count_hypotheses(members) == len({tuple(map(f, POINTS)) for f in listed})
    assert oracles.vc_dimension(members) == oracles.vc_dimension(listed, POINTS)
    assert oracles.littlestone_dimension(members) == oracles.littlestone_dimension(listed, POINTS)


@settings(max_examples=60)
@given(st.sampled_from(CLASSES), examples)
def test_erm_and_conflicts_agree_with_the_list(both, sample):
    members, listed = both
    result = oracles.erm(members, sample)
    assert (result.status, result.cost) == ("optimal", oracles.erm(listed, sample).cost)
    assert result.hypothesis in members
    conflict = concept_conflict(members, sample)
    assert bool(conflict) == bool(result.cost) == bool(oracles.erm(listed, conflict).cost)


def test_known_counts_and_dimensions():
    assert oracles.count_hypotheses(spec.PolynomialThresholds(3, 1)) == 104
    assert oracles.count_hypotheses(spec.PolynomialThresholds(3, 2)) == 254
    assert oracles.vc_dimension(spec.Conjunctions(4, 4)) == 4
    assert oracles.littlestone_dimension(spec.Conjunctions(4, 4)) == 5


def test_a_conflict_among_real_rows():
    line = [((0.1,), 1), ((0.2,), -1), ((0.3,), 1)]
    assert set(real_conflict(1, line)) == set(line)
    assert real_conflict(1, line[:2]) == []
    assert real_conflict(1, line[:2], has_bias=False)


def test_what_cannot_be_listed_is_refused():
    with pytest.raises(oracles.TooLargeError):
        oracles.vc_dimension(spec.Conjunctions(40, 3))
    with pytest.raises(ValueError, match="needs its points"):
        oracles.vc_dimension(LEAVES)
