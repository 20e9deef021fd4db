"""The oracles over the cube, against the plain definitions."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halfspec import impl, oracles, spec
from halfspec.evidence.common.cube import concepts
from halfspec.oracles._degree import majorities, table
from halfspec.oracles._truth_tables import labels_of
from halfspec.spec.claims.dnf import disjoint_terms
from halfspec.spec.degree import both_majorities

FALSE = spec.Leaf(-1)


@given(concepts(4), concepts(4), st.permutations([1, -2, -3, 4]))
def test_sat_gives_the_nearest_difference(h, f, near):
    differences = [x for x in spec.cube(4) if h(x) != f(x)]
    nearest = max(differences, key=lambda x: [i in x for i in near], default=None)
    assert oracles.counterexample(h, f, 4, near=tuple(near)) == nearest
    assert labels_of(f, np.sign(list(spec.cube(4)))).tolist() == list(map(f, spec.cube(4)))


@pytest.mark.parametrize("scale", [1, Fraction(1, 3), 2**70])
def test_both_engines_agree_across_blocks_whatever_the_coefficients(scale):
    p = {(1, 18): 3, (17,): -2, (2, 17, 19): 1, (): -2}
    h = spec.PolynomialThreshold({s: c * scale for s, c in p.items()})
    f = spec.Dnf([(1, 18), (-17, 19, 3)])
    small = spec.PolynomialThreshold({(1, 5): 3, (4,): -2, (2, 4, 6): 1, (): -2})
    expected = spec.uniform_error(small, spec.Dnf([(1, 5), (-4, 6, 3)]), 6)
    for engine in ("enumeration", "bdd"):
        assert oracles.uniform_error(h, f, 19, engine=engine) == expected


def test_any_function_or_classifier_is_enumerated():
    class LastVariable:
        def predict(self, X):
            return X[:, -1]

    assert oracles.uniform_error(LastVariable(), spec.Conjunction({20, 1}), 20) == Fraction(1, 4)
    assert oracles.uniform_error(lambda x: spec.sign(x[0]), spec.Dnf([(1, 2)]), 9) == Fraction(1, 4)
    assert oracles.uniform_error(disjoint_terms(6, 4), FALSE, 24, engine="enumeration") == (
        1 - Fraction(15, 16) ** 6
    )
    with pytest.raises(ValueError, match=r"\+1 or -1"):
        oracles.uniform_error(lambda x: 0, FALSE, 3)
    with pytest.raises(oracles.TooLargeError, match="up to 24"):
        oracles.uniform_error(LastVariable(), FALSE, 25)
    with pytest.raises(ValueError, match="variable 4 is outside"):
        oracles.uniform_error(spec.Conjunction({4}), FALSE, 3)


def test_the_adversary_stops_only_when_the_learner_is_exact():
    f, learner = spec.Dnf([(1, -2), (3, 8)]), impl.Winnow(8, 2)
    sequence = oracles.forced_mistakes(learner, f, 8, learner.mistake_bound(2))
    assert spec.online_mistakes(learner, sequence) == len(sequence) <= learner.mistake_bound(2)
    for example in sequence:
        learner = learner.update(*example)
    assert spec.uniform_error(learner, f, 8) == 0


@given(st.frozensets(st.tuples(*[st.sampled_from((1, -1))] * 5), min_size=1))
def test_littlestone_dimension_is_the_value_of_the_game(functions):
    @cache
    def value(alive):
        sides = (frozenset(f for f in alive if f[i] == 1) for i in range(5))
        return max(
            (1 + min(value(s), value(alive - s)) for s in sides if s and s < alive), default=0
        )

    members = [lambda x, f=f: f[x[0] - 1] for f in functions]
    assert oracles.littlestone_dimension(members, [(i,) for i in range(1, 6)]) == value(functions)


def test_elimination_is_optimal_and_a_large_class_is_refused():
    members = [spec.Conjunction(x) for x in [*spec.sparse_vectors(4, 4), (1, -1)]]
    assert oracles.littlestone_dimension(members, spec.cube(4)) == impl.Elimination(4).mistake_bound
    with pytest.raises(oracles.TooLargeError):
        oracles.littlestone_dimension(map(spec.Conjunction, spec.cube(40)), spec.cube(8))


def assert_certified(f, n):
    result = oracles.ptf_degree(f, n)
    assert result.polynomial.degree == result.degree
    assert spec.sign_represents(result.polynomial, f, n)
    assert result.degree == 0 or spec.is_dual_witness(result.dual, f, n, result.degree)
    return result.degree


def test_104_functions_of_three_variables_are_halfspaces():
    points = list(spec.cube(3))
    tables = (zip(points, (1, *rest), strict=True) for rest in product((1, -1), repeat=7))
    degrees = [assert_certified(dict(t).__getitem__, 3) for t in tables]
    assert [2 * degrees.count(d) for d in range(4)] == [2, 102, 150, 2]


@settings(max_examples=20)
@given(concepts(5))
def test_every_kind_of_concept_gets_both_certificates(f):
    assert assert_certified(f, 5) <= 5


def test_the_degree_needs_no_floats(monkeypatch):
    monkeypatch.setattr(table._Program, "_exact_masses", lambda *_: None)
    monkeypatch.setattr(table._Program, "_whole_weights", lambda *_: None)
    assert assert_certified(spec.Dnf([(1, 2), (3, 4), (-1, -3, 5)]), 5) == 2


def test_false_certificates_are_rejected():
    xor = spec.PolynomialThreshold({(1, 2): 1})
    dual = oracles.ptf_degree(xor, 2).dual
    assert not spec.is_dual_witness(dual, xor, 2, 3)
    assert not spec.is_dual_witness({}, xor, 2, 1)
    assert not spec.sign_represents(spec.PolynomialThreshold({(): 1, (1, 2): 1}), xor, 2)
    assert not spec.represents_majorities(oracles.majority_degree(21).polynomial, 23)
    assert not spec.is_majority_witness(oracles.majority_degree(23).dual, 21, 3)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=5), st.integers(-99, 99))
def test_the_search_along_a_row_misses_no_wrong_point(roots, shift):
    coefficients = np.poly(roots).round().astype(int).tolist()[::-1]
    p = {(0, j): c + shift * (j == 0) for j, c in enumerate(coefficients)}

    def is_wrong(a, b):
        return both_majorities(a, b) * sum(c * b**j for (_, j), c in p.items()) <= 0

    wrong = {(a, b > 0) for a in (1, -1) for b in range(-11, 12, 2) if is_wrong(a, b)}
    assert {(a, b > 0) for a, b in majorities.wrong_points(p, 11, (1, -1))} == wrong


def test_the_degree_rises_after_211_and_1863():
    assert [oracles.majority_degree(n).degree for n in (211, 213, 1863, 1865)] == [3, 4, 4, 5]
