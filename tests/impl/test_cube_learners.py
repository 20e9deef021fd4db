"""The lecture's learners, as a user of scikit-learn meets them."""

import pickle

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from halfspec import impl, oracles, spec
from halfspec.impl import _features, learners
from halfspec.oracles._truth_tables import labels_of

TARGET = spec.Conjunction({1, -3})
ONLINE = [
    learners.EliminationLearner(),
    learners.DnfLearner(2, 2),
    learners.TreeLearner(4),
    learners.PolynomialLearner("dnf", 1),
]
BATCH = [*ONLINE, learners.ConjunctionLearner(), learners.LowDegreeLearner(degree=2)]
CUBE = np.sign(list(spec.cube(5)))


def sample(f, n, m, seed=0):
    X = np.random.default_rng(seed).choice(np.array((1, -1), np.int8), (m, n))
    return X, labels_of(f, X)


@pytest.mark.parametrize("model", BATCH, ids=repr)
def test_any_form_of_the_data_gives_one_hypothesis(model):
    X, y = sample(TARGET, 5, 600)
    X, y = X[np.argsort(y)], np.sort(y)
    fitted = pickle.loads(pickle.dumps(clone(model).fit(X, y)))
    assert fitted.predict(CUBE).tolist() == labels_of(TARGET, CUBE).tolist()
    assert oracles.counterexample(fitted.hypothesis_, TARGET, 5) is None
    named = clone(model).fit(csr_array(X > 0), np.where(y > 0, "yes", "no"))
    assert (named.predict((CUBE + 1) // 2) == "yes").tolist() == (fitted.predict(CUBE) > 0).tolist()
    assert clone(model).fit(X, np.zeros(600, int)).predict(CUBE).tolist() == [0] * 32


@pytest.mark.parametrize("model", BATCH, ids=repr)
def test_misuse_is_named(model):
    with pytest.raises(NotFittedError):
        model.predict(CUBE)
    with pytest.raises(ValueError, match="row 1 of X has the value 0"):
        clone(model).fit([[1, -1], [0, 1]], [1, -1])
    with pytest.raises(ValueError, match=r"made with epsilon = 0\.1"):
        model.sample_size(5, 5, 0.01, 0.1)


@pytest.mark.parametrize("model", ONLINE, ids=repr)
def test_partial_fit_counts_its_mistakes_in_any_batches(model):
    X, y = sample(TARGET, 5, 200)
    whole, stepwise = clone(model).partial_fit(X, y), clone(model).partial_fit(X[:1], y[:1])
    wrong = stepwise.mistakes_
    for i in range(1, 200):
        wrong += stepwise.predict(X[[i]])[0] != y[i]
        stepwise.partial_fit(X[[i]], y[[i]])
    assert 0 < whole.mistakes_ == stepwise.mistakes_ == wrong <= model.mistake_bound(5)
    assert whole.hypothesis_ == stepwise.hypothesis_


@pytest.mark.parametrize("model", ONLINE, ids=repr)
def test_fit_says_when_fact_3_did_not_apply(model):
    X, y = sample(TARGET, 5, 2000)
    assert clone(model).fit(X, y).guaranteed_
    assert not clone(model).fit(X[:20], y[:20]).guaranteed_
    noise = np.random.default_rng(1).choice((1, -1), 200)
    assert not clone(model).fit(X[:200], noise).guaranteed_


@pytest.mark.parametrize("start", [impl.Winnow, impl.LevelledRules, impl.Ellipsoid])
def test_each_state_equals_its_hypothesis_and_never_changes(start):
    first = state = start(4, 2)
    for x in 3 * list(spec.cube(4)):
        state = state.update(x, spec.Dnf([(1, 2), (-3, 4)])(x))
        assert spec.uniform_error(state, state.hypothesis, 4) == 0
    assert state != first == start(4, 2)


@pytest.mark.parametrize(
    ("model", "size"),
    [
        (learners.DnfLearner(8), "205,891,132,094,649 terms"),
        (learners.TreeLearner(2**9), "terms of length up to 9"),
        (learners.PolynomialLearner(degree=5), "174,437 monomials"),
        (learners.LowDegreeLearner(), "1,073,741,824 monomials"),
    ],
)
def test_an_expansion_that_cannot_fit_is_refused_with_its_size(model, size):
    with pytest.raises(learners.ExpansionTooLargeError, match=size):
        model.fit(*sample(TARGET, 30, 10))


def test_a_random_dnf_over_24_variables_is_learnt():
    rng = np.random.default_rng(0)
    f = spec.Dnf((rng.choice(24, 4, replace=False) + 1) * rng.choice((1, -1), 4) for _ in range(8))
    model = learners.DnfLearner(8, 4, epsilon=0.05)
    model.fit(*sample(f, 24, model.sample_size(24, 24, 0.05, 0.1)))
    assert model.guaranteed_
    assert oracles.uniform_error(model.hypothesis_, f, 24) <= 0.05


def test_fact_1_boosts_a_learner_of_the_cube():
    weak = learners.ConjunctionLearner(epsilon=0.1)
    booster = learners.ConfidenceBooster(weak, 0.001, 0, failure="1/4", epsilon=0.2)
    m = booster.sample_size(5, 5, 0.2, 0.001)
    assert m == 6 * weak.sample_size(5, 5, 0.1, "1/4") + 1879
    assert oracles.uniform_error(booster.fit(*sample(TARGET, 5, m)), TARGET, 5) == 0
    with pytest.raises(ValueError, match="6 rounds need at least 1885"):
        booster.fit(*sample(TARGET, 5, 100))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (learners.TreeLearner(0), "size must be a whole number of at least 1, not 0"),
        (learners.WinnowLearner(2.5), "size must be a whole number"),
        (learners.DnfLearner(2, 0), "term_length must be"),
        (learners.LowDegreeLearner(degree=-1), "degree must be a whole number of at least 0"),
        (learners.PolynomialLearner(degree=0), "degree must be"),
        (learners.PolynomialLearner("tree"), "dnf or intersection, not 'tree'"),
        (learners.PolynomialLearner(norm=0.9), "norm must be at least 1"),
    ],
)
def test_a_bad_parameter_is_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit([[1, -1]], [1])


def test_the_ellipsoid_is_refused_for_the_room_of_its_matrices(monkeypatch):
    asked = []
    monkeypatch.setattr(_features, "check_fits", lambda *request: asked.append(request[2]))
    learners.PolynomialLearner(degree=1, norm=1).mistake_bound(9)
    assert set(asked) == {10 * 208 + 4 * 8 * 10**2}


def test_partial_fit_needs_both_classes_at_the_start():
    X = [[1, 1], [1, -1]]
    model = learners.EliminationLearner().partial_fit(X[:1], ["b"], classes=["b", "a"])
    assert model.partial_fit(X[1:], ["a"]).predict(X).tolist() == ["b", "a"]
    with pytest.raises(ValueError, match=r"so far are \['a', 'b'\]"):
        model.partial_fit(X, ["a", "c"])
    with pytest.raises(ValueError, match=r"so far are \['b'\]"):
        learners.EliminationLearner().partial_fit(X, ["b", "b"])
    with pytest.raises(ValueError, match="3 features"):
        model.partial_fit([[1, 1, 1]], ["a"])


def test_fit_gives_up_after_twenty_passes_or_past_the_mistake_bound():
    X, y = [[1, 1]] * 3, [1, -1, 1]
    patient = learners.PolynomialLearner(degree=2, norm=10**9).fit(X, y)
    assert (patient.examples_, patient.guaranteed_) == (60, False)
    hasty = learners.EliminationLearner().fit(X, y)
    assert hasty.mistakes_ == hasty.mistake_bound(2) + 1


@pytest.mark.parametrize(("bound", "is_kept"), [(0, False), (1, True), (2, True)])
def test_the_guarantee_needs_the_mistake_bound_and_a_single_pass(bound, is_kept):
    class Bounded(learners.EliminationLearner):
        def mistake_bound(self, n):
            return bound

    streak = spec.streak_length(bound, 0.1, 0.1)
    assert Bounded().fit([[1]] * (streak + 1), [1] * (streak + 1)).guaranteed_ == is_kept
    assert not Bounded().fit([[1]] * streak, [1] * streak).guaranteed_


def random_tree(rng, variables):
    if len(variables) == 0 or rng.random() < 0.15:
        return spec.Leaf(int(rng.choice((1, -1))))
    first, *rest = rng.permutation(variables).tolist()
    return spec.Branch(first, random_tree(rng, rest), random_tree(rng, rest))


@pytest.mark.parametrize("seed", range(20))
def test_a_tree_is_a_list_whose_terms_are_no_longer_than_its_rank(seed):
    tree = random_tree(np.random.default_rng(seed), range(1, 6))
    listed = impl.tree_to_list(tree)
    assert [listed(x) for x in spec.cube(5)] == [tree(x) for x in spec.cube(5)]
    assert all(len(term) <= spec.rank(tree) for term, _ in listed.rules)
