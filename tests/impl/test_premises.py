"""The code takes what a claim's premises allow, in each form, and refuses the rest.

Each test takes its code as a default argument, so that the last one can plant a fault in it.
"""
# ruff: noqa: PT028

from collections import Counter
from fractions import Fraction
from itertools import chain, cycle, islice, product, repeat
from math import ceil, comb

import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.base import BaseEstimator, ClassifierMixin

from halfspec import impl, spec
from halfspec.impl._confidence import blocks
from halfspec.impl._features import check_monomials_fit, check_terms_fit
from halfspec.impl.learners import (
    ConfidenceBooster,
    EliminationLearner,
    ExpansionTooLargeError,
    MajorityTable,
    WinnowLearner,
)

NAMES = [(-1, 1), (0, 1), (0.0, 1.0), (False, True), (2, 7), ("no", "yes")]


def is_refused(function, *arguments):
    try:
        function(*arguments)
    except ValueError:
        return True
    return False


def test_a_conjunction_is_learnt_whatever_stands_for_false(learner=EliminationLearner):
    truth = np.array(list(product((False, True), repeat=3)))
    for false, names in product((-1, 0), NAMES):
        X, y = np.where(truth, 1, false), np.array(names)[1 * (truth[:, 0] & ~truth[:, 2])]
        model = learner().fit(np.tile(X, (30, 1)), np.tile(y, 30))
        assert model.hypothesis_.literals == {1, -3}
        assert (model.predict(X).tolist(), model.predict(X).dtype) == (y.tolist(), y.dtype)
        assert is_refused(model.predict, [[1, 2, 1]])
        assert is_refused(model.predict, [[1, 0, -1]])
        # From negative examples alone it still knows both names, where they are the usual ones.
        known = [names[0]] if names[0] in (2, "no") else list(names)
        assert learner().fit(X[:2], y[:2]).classes_.tolist() == known


def test_a_short_sample_is_fitted_without_the_guarantee(learner=EliminationLearner):
    for labels in [[-1, -1], [1, -1], [1, 1, -1], [-1, 1, -1]]:
        X = [[1, 1], [1, -1], [-1, -1]][: len(labels)]
        model = learner().fit(X, labels)
        assert model.mistakes_ == labels.count(1)  # Each positive example here removes a literal.
        assert len(labels) <= model.examples_ <= 2 * len(labels)
        assert not model.guaranteed_
        assert model.predict(X).tolist() == labels


def test_a_sample_is_read_again_until_it_is_fitted_or_the_bound_is_passed(winnow=WinnowLearner):
    for n in (8, 40):
        X, y = np.array([[1] + [-1] * (n - 1), [-1] * n]), [1, -1]
        assert winnow(size=1).fit(X, y).predict(X).tolist() == y
        torn = winnow(size=1).fit(np.tile(X, (300, 1)), [1, 1, -1, -1] * 150)
        assert (torn.examples_, torn.guaranteed_) == (600, False)


def test_a_sample_size_is_stated_only_for_weaker_requests(learner=EliminationLearner):
    for epsilon, delta in product((0.05, 0.1, 0.2), repeat=2):
        sample_size = learner(epsilon=0.1, delta=0.1).sample_size
        assert is_refused(sample_size, 4, 4, epsilon, delta) == (min(epsilon, delta) < 0.1)


def test_a_large_expansion_is_refused_with_its_size(checks=(check_terms_fit, check_monomials_fit)):
    for n, (base, check) in product((10, 50, 200), zip((2, 1), checks, strict=True)):
        check(n, 2)
        count = sum(comb(n, length) * base**length for length in range(8))
        if n == 10:
            check(n, 7)
        else:
            with pytest.raises(ExpansionTooLargeError, match=f" {count:,} "):
                check(n, 7)


def test_the_table_tells_all_points_apart_and_refuses_others(table=MajorityTable):
    for n, k in product((5, 8, 11), (1, 2, 3)):
        X = [[(i in x) - (-i in x) for i in range(1, n + 1)] for x in spec.sparse_vectors(n, k)]
        y = np.random.default_rng(0).choice((1, -1), len(X))
        model = table(k=k).fit(X, y)
        assert model.predict(X).tolist() == y.tolist()
        assert is_refused(model.predict, [[2] + [0] * (n - 1)])
        assert is_refused(model.predict, [[1] * (k + 1) + [0] * (n - k - 1)])


def test_the_blocks_divide_any_sample_that_is_long_enough(split=blocks):
    for m, rounds, fresh in product(range(15), (1, 2, 3), (None, 1, 4)):
        is_too_short = m < rounds + (fresh or 1)
        assert is_refused(split, m, rounds, fresh) == is_too_short
        if not is_too_short:
            *training, vote = (list(range(m))[block] for block in split(m, rounds, fresh))
            share = m // (rounds + 1) if fresh is None else (m - fresh) // rounds
            assert list(map(len, training)) == [share] * rounds
            assert list(chain(*training, vote)) == list(range(m))


def scripted(script):
    """A learner whose fits take their answers from the script in turn. x is a row's number."""

    class Scripted(ClassifierMixin, BaseEstimator):
        def __init__(self, random_state=None):
            self.random_state = random_state

        def fit(self, X, y):
            np.random.RandomState(self.random_state)  # It raises on a seed that is out of range.
            self.answers_ = next(script)
            return self

        def predict(self, X):
            return self.answers_[X[:, 0]]

    return Scripted()


def test_the_vote_counts_both_kinds_of_mistake(booster=ConfidenceBooster):
    X, y = np.arange(400)[:, None], np.tile((1, -1), 200)
    for place in range(4):
        constants = islice(cycle((np.ones(400), -np.ones(400))), place)
        learner = scripted(chain(constants, [y], repeat(-y)))
        assert booster(learner, delta=1e-4, random_state=0).fit(X, y).score(X, y) == 1


def test_the_booster_states_a_sample_size_only_where_its_plan_is_enough():
    booster = ConfidenceBooster(MajorityTable(), delta=0.01)
    for delta in (Fraction(1, d) for d in (2, 20, 100, 500, 501, 10**6)):
        assert is_refused(booster.sample_size, 3, 2, 0.2, delta) == (delta < Fraction(1, 500))
    lean = ConfidenceBooster(MajorityTable(), delta=0.01, epsilon=0.2)
    refused = [is_refused(lean.sample_size, 3, 2, epsilon, 0.01) for epsilon in (0.19, 0.2, 0.21)]
    assert refused == [True, False, False]


def test_only_soft_majorities_have_a_distribution(reduce=impl.formula_distribution):
    for kind, hard in product(("maj", "cnf"), (0, 1)):
        phi = spec.Formula(3, [(1, 2, 3)], kind, hard=[(1, -2, 3)] * hard)
        assert is_refused(reduce, phi) == (kind != "maj" or hard > 0)


def test_each_clause_splits_its_weight_between_its_examples(reduce=impl.formula_distribution):
    for weights in product((Fraction(1), Fraction(2, 3), Fraction(5, 2)), repeat=2):
        phi = spec.Formula(4, [(1, -2, 3), (-1, 2, 4)], "maj", weights)
        first, second = (weight / (2 * sum(weights)) for weight in weights)
        assert reduce(phi) == {
            ((1, -2, 3), 1): first,
            ((-1, 2, -3), -1): first,
            ((-1, 2, 4), 1): second,
            ((1, -2, -4), -1): second,
        }
        assert Fraction(*phi.whole_weights) == first / second


def test_a_planted_formula_has_the_value_that_was_asked_for(plant=impl.planted_formula):
    for value, kind in product([Fraction(tenths, 10) for tenths in range(-1, 12)], ("cnf", "maj")):
        arguments = (5, 7, kind, np.random.default_rng(0), value)
        assert is_refused(plant, *arguments) == (not 0 <= value <= 1)
        if 0 <= value <= 1:
            phi, psi = plant(*arguments)
            assert (len(phi.clauses), phi.cost(psi)) == (7, 7 - ceil(7 * value))


def test_a_planted_clause_is_uniform_given_whether_it_holds(plant=impl.planted_formula):
    rng, patterns = np.random.default_rng(0), list(product((True, False), repeat=3))
    for kind, needed in (("cnf", 1), ("maj", 2)):
        drawn = (plant(4, 4, kind, rng, Fraction(3, 4)) for _ in range(600))
        seen = Counter(tuple(literal in psi for literal in phi.clauses[0]) for phi, psi in drawn)
        good = sum(sum(pattern) >= needed for pattern in patterns)
        expected = [450 / good if sum(p) >= needed else 150 / (8 - good) for p in patterns]
        assert chisquare([seen[pattern] for pattern in patterns], expected).pvalue > 1e-6


class ReadsOnce(WinnowLearner):
    def _learn(self, points, y):
        super()._learn(points[:1], y[:1])


class ZeroIsTrue(EliminationLearner):
    @staticmethod
    def _points(X):
        return np.asarray(X) >= 0


class AlwaysSure(EliminationLearner):
    def _learn(self, points, y):
        super()._learn(points, y)
        self.guaranteed_ = True


class PromisesAnything(EliminationLearner):
    def _check_built_for(self, **asked):
        pass


class KeepsTheFirst(ConfidenceBooster):
    def _plan(self):
        return 1, None


def as_plain_majorities(phi):
    return impl.formula_distribution(spec.Formula(phi.n, phi.clauses, "maj"))


def always_satisfiable(n, m, kind, rng, value):
    return impl.planted_formula(n, m, kind, rng)


FAULTS = {
    "0 is read as true": (test_a_conjunction_is_learnt_whatever_stands_for_false, ZeroIsTrue),
    "a short sample keeps the guarantee": (
        test_a_short_sample_is_fitted_without_the_guarantee,
        AlwaysSure,
    ),
    "only the first example is read": (
        test_a_sample_is_read_again_until_it_is_fitted_or_the_bound_is_passed,
        ReadsOnce,
    ),
    "any accuracy is promised": (
        test_a_sample_size_is_stated_only_for_weaker_requests,
        PromisesAnything,
    ),
    "terms are counted as monomials": (
        test_a_large_expansion_is_refused_with_its_size,
        (check_monomials_fit, check_monomials_fit),
    ),
    "k is not held to": (
        test_the_table_tells_all_points_apart_and_refuses_others,
        lambda k: MajorityTable(),
    ),
    "the vote's size is ignored": (
        test_the_blocks_divide_any_sample_that_is_long_enough,
        lambda m, rounds, fresh: blocks(m, rounds),
    ),
    "the first round always wins": (test_the_vote_counts_both_kinds_of_mistake, KeepsTheFirst),
    "any formula is reduced": (test_only_soft_majorities_have_a_distribution, as_plain_majorities),
    "D_φ ignores the weights": (
        test_each_clause_splits_its_weight_between_its_examples,
        as_plain_majorities,
    ),
    "the value is always 1": (
        test_a_planted_formula_has_the_value_that_was_asked_for,
        always_satisfiable,
    ),
    "a planted formula is always satisfiable": (
        test_a_planted_clause_is_uniform_given_whether_it_holds,
        always_satisfiable,
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    test, faulty = FAULTS[fault]
    with pytest.raises(AssertionError):
        test(faulty)
