"""The expansions of the cube, and the online learners over them, against plain versions."""

from itertools import combinations
from math import comb, prod
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from halfspec import impl, spec
from halfspec.impl import _ellipsoid, _features
from halfspec.impl.learners import ExpansionTooLargeError, LowDegreeLearner
from halfspec.spec import lecture_bounds

CUBE = list(spec.cube(4))
TRUTHS = np.array(CUBE) > 0
TARGET = spec.DecisionList([({1, -2}, -1), ({3}, 1), ({-1, 4}, -1)], 1)


@pytest.mark.parametrize(("n", "length"), [(4, 0), (4, 1), (4, 2), (4, 3), (2, 5), (5, 5)])
def test_each_term_and_monomial_is_listed_once_and_padded_with_zeros(n, length):
    width = max(1, min(n, length))
    terms = [list(x) + [0] * (width - len(x)) for x in spec.sparse_vectors(n, length)]
    assert _features.terms(n, length).tolist() == terms
    assert _features.monomials(n, length).tolist() == [t for t in terms if min(t) >= 0]


def test_terms_and_monomials_take_their_values():
    terms, monomials = _features.terms(4, 3), _features.monomials(4, 3)
    holds = [[set(term) <= set(x) for x in CUBE] for term in _features.listed(terms)]
    assert _features.holding(terms, TRUTHS).tolist() == holds
    listed = _features.listed(monomials)
    values = [[prod(spec.sign(x[i - 1]) for i in s) for x in CUBE] for s in listed]
    assert _features.parities(monomials, TRUTHS).tolist() == values


@pytest.mark.parametrize("x", [(1, 2), (1, 2, 3, 4)])
def test_a_point_needs_a_literal_for_each_variable(x):
    with pytest.raises(ValueError, match=r"not a point of the cube.*1\.\.3"):
        impl.Winnow(3)(x)


@pytest.mark.parametrize(("features", "step"), [(0, 12), (1, 12), (5, 2), (12, 1), (13, 1)])
def test_batches_cover_the_points_and_keep_to_their_size(monkeypatch, features, step):
    monkeypatch.setattr(_features, "_ENTRIES_AT_ONCE", 12)
    expected = [slice(start, start + step) for start in range(0, 25, step)]
    assert _features.batches(25, np.zeros((features, 1))) == expected


def test_batches_change_no_answer(monkeypatch):
    X = np.random.default_rng(0).choice((1, -1), (101, 4))
    y = [TARGET(tuple(row * (1, 2, 3, 4))) for row in X]
    state = impl.Winnow(4, 2).update(CUBE[3], 1).update(CUBE[5], 1)

    def answers():
        model = LowDegreeLearner(degree=2).fit(X, y)
        return model.hypothesis_, model.predict(X).tolist(), state.labels(TRUTHS).tolist()

    at_once = answers()
    monkeypatch.setattr(_features, "_ENTRIES_AT_ONCE", 70)
    assert answers() == at_once
    assert at_once[2] == list(map(state, CUBE))
    for s in (s for size in range(3) for s in combinations(range(4), size)):
        found = dict(at_once[0].coefficients)[tuple(i + 1 for i in s)]
        assert found == X[:, s].prod(axis=1) @ y


def test_the_low_degree_learner_gives_a_tie_to_the_larger_class():
    X = [[1, 1], [1, -1], [-1, 1]]
    assert LowDegreeLearner(degree=0).fit(X[:2], [1, -1]).predict(X).tolist() == [1, 1, 1]
    assert LowDegreeLearner(degree=0).fit(X, [-1, 1, -1]).predict(X).tolist() == [-1, -1, -1]


@pytest.mark.parametrize(
    ("free", "most"), [(2**40, 2**32), (3 * 2**28, 3 * 2**28), (2**20, 2**28 - 1)]
)
def test_the_limit_is_the_free_memory_or_four_gibibytes(monkeypatch, free, most):
    """A small size is let through without a look at the machine."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    for size in (most - 1, most):
        _features.check_fits("things", 1234, size)
    for size in (most + 1, 5 * most):
        with pytest.raises(ExpansionTooLargeError) as caught:
            _features.check_fits("things", 1234, size)
        assert str(caught.value) == (
            f"there are 1,234 things, which need {size // 2**20:,} MiB, "
            f"past the limit of {min(free, 2**32) // 2**20:,} MiB"
        )


def test_a_count_too_long_to_read_is_given_as_a_power():
    amounts = [_features._amount(number) for number in (10**18 - 1, 10**18, 2**70 + 5)]
    assert amounts == ["999,999,999,999,999,999", "over 2^59", "over 2^70"]


@pytest.mark.parametrize(("n", "length", "cut"), [(9, 3, 3), (5, 7, 5)])
def test_the_memory_that_an_expansion_asks_for(monkeypatch, n, length, cut):
    asked = []
    monkeypatch.setattr(_features, "check_fits", lambda *request: asked.append(request))
    _features.check_terms_fit(n, length)
    _features.check_monomials_fit(n, length)
    impl.Ellipsoid(n, length)
    terms, monomials = spec.domain_size(n, cut), sum(comb(n, d) for d in range(cut + 1))
    what = f"monomials of degree up to {cut} in {n} variables"
    alone = monomials * (8 * cut + 200)
    assert asked[:3] == [
        (f"terms of length up to {cut} over {n} variables", terms, terms * (8 * cut + 40)),
        (what, monomials, alone),
        (what, monomials, alone + 4 * 8 * monomials**2),
    ]


def test_the_wrong_rules_of_the_deciding_level_fall_by_one():
    learner, terms = impl.LevelledRules(4, 2), list(spec.sparse_vectors(4, 2))
    levels = {(term, label): 0 for term in terms for label in (1, -1)}
    rng = np.random.default_rng(0)
    for j, y in zip(rng.integers(16, size=150), rng.choice((1, -1), 150), strict=True):
        x = CUBE[j]
        applying = [(term, label) for term, label in levels if set(term) <= set(x)]
        first = min(levels[rule] for rule in applying)
        deciding = [rule for rule in applying if levels[rule] == first]
        guess = max(label for _, label in deciding)
        assert learner(x) == guess
        learner = learner.update(x, y)
        for term, label in deciding:
            if label == guess != y:
                levels[term, label] += 1
        assert (learner.places // 2).tolist() == [[levels[t, 1], levels[t, -1]] for t in terms]
    assert max(levels.values()) > 2
    assert spec.uniform_error(learner.hypothesis, learner, 4) == 0


def test_a_lists_hypothesis_has_only_the_rules_that_come_before_its_default():
    assert impl.LevelledRules(2, 1).hypothesis == spec.DecisionList([], 1)
    learner = impl.LevelledRules(2, 1).update((1, 2), -1)
    assert learner.hypothesis == spec.DecisionList([({-1}, 1), ({-2}, 1)], -1)


def test_winnows_polynomial_is_its_weighted_sum_less_the_threshold():
    learner = impl.Winnow(4, 3)
    for x in CUBE[:9]:
        learner = learner.update(x, TARGET(x))
    sums = learner.weights @ _features.holding(learner.features, TRUTHS)
    assert [learner.hypothesis.value(x) for x in CUBE] == (8 * (sums - 65)).tolist()


def test_each_state_knows_its_mistake_bound():
    assert impl.Winnow(4).mistake_bound(3) == 2 * 3 * 4 + 1
    assert impl.LevelledRules(4, 2).mistake_bound(5) == 2 * 33 * 5
    assert impl.Ellipsoid(4, 2).mistake_bound(7) == lecture_bounds.ellipsoid_mistake_bound(11, 7)


def test_states_are_equal_just_when_their_kinds_and_numbers_are():
    start = impl.Winnow(2)
    assert len({start, impl.Winnow(2), start.update((1, 2), -1), start.update((1, 2), 1)}) == 2
    assert start != impl.LevelledRules(2, 1)
    assert start != "a state"


@pytest.mark.parametrize(("count", "bits"), [(3, 50), (4, 49), (300, 43)])
def test_the_ellipsoids_weights_are_whole_and_as_fine_as_exact_sums_allow(count, bits):
    centre = np.linspace(-3, 1.7, count)
    weights = _ellipsoid.whole(centre)
    assert weights.tolist() == [round(c / 3 * 2**bits) for c in centre.tolist()]
    assert np.abs(weights).sum() < 2**52
    assert _ellipsoid.whole(np.zeros(count)).tolist() == [0] * count


def test_an_ellipsoid_that_has_gone_flat_starts_again():
    fresh, flat = impl.Ellipsoid(2, 1), impl.Ellipsoid(2, 1)
    flat.axes = np.zeros((3, 3))
    assert flat.update((1, -2), -1) == fresh.update((1, -2), -1)
    thin = impl.Ellipsoid(2, 1)
    thin.axes = np.diag([1e-9, 0, 0])
    assert thin.update((1, -2), -1).centre[1:].tolist() == [0, 0]


@pytest.mark.parametrize(("n", "degree"), [(0, 2), (2, 0), (-1, 3)])
def test_an_ellipsoid_needs_a_variable_and_a_degree(n, degree):
    assert len(impl.Ellipsoid(1, 1).features) == 2
    with pytest.raises(ValueError, match="at least 1"):
        impl.Ellipsoid(n, degree)
