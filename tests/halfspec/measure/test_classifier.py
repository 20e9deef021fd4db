from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import halfspec
from halfspec import ExactLinearClassifier, oracles, spec


def overlapping(size=120, n=2, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, size)
    return rng.normal(size=(size, n)) + 1.5 * y[:, None], y


def least(X, y):
    """The rows are given as NumPy's own numbers, which print as their type has them."""
    sample = spec.RealSample.of(map(list, X), (2 * y - 1).tolist())
    return oracles.erm(spec.RealHalfspaces(sample.n), sample).cost


@pytest.mark.slow
def test_it_passes_scikit_learns_checks():
    check_estimator(ExactLinearClassifier())


class HeldToItsScore(ExactLinearClassifier):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = False
        return tags


@pytest.mark.slow
def test_the_tag_of_a_poor_score_excuses_only_the_check_on_a_very_light_class():
    results = check_estimator(HeldToItsScore(), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed == {"check_class_weight_classifiers"}


def assert_all_agree(fitted, X, y):
    said = fitted.predict(X) == fitted.classes_[1]
    by_floats = (X @ fitted.coef_.T + fitted.intercept_).ravel() > 0
    backwards = X[:, ::-1].astype(float) @ fitted.coef_[0, ::-1] + fitted.intercept_ > 0
    exactly = [fitted.halfspace_(list(x * 1)) == 1 for x in X]
    for other in (by_floats, backwards, exactly, fitted.decision_function(X) > 0):
        assert np.array_equal(said, other)
    assert np.array_equal(fitted.predict(csr_array(X)), fitted.predict(X))
    assert np.sum(fitted.predict(X) != y) == fitted.mistakes_


@pytest.mark.parametrize(
    "disguise",
    [
        lambda X: X,
        lambda X: X.astype(np.float32),
        lambda X: X.round(),
        lambda X: X > 1,
        lambda X: X + 1e9,
        lambda X: X[:, :1].round() + 1e15,
        lambda X: X * [1e-150, 1e150],
        lambda X: X * 1e307,
        lambda X: X * 1e-310,
    ],
)
def test_predict_makes_exactly_the_fewest_mistakes(disguise):
    X, y = overlapping()
    X = disguise(X)
    fitted = ExactLinearClassifier().fit(X, y)
    assert_all_agree(fitted, X, y)
    assert fitted.mistakes_ == fitted.lower_bound_ == least(X * 1, y)


@pytest.mark.filterwarnings("ignore:Floats cannot hold")
@pytest.mark.parametrize(
    "disguise",
    [
        lambda X: X + 1e15,
        lambda X: X * 1e-322,
        lambda X: (X * 3).astype(np.int64) + 2**62,
        lambda X: np.column_stack([X, X.sum(axis=1)]),
        lambda X: X.round() / 3 + 0.1,
    ],
)
def test_all_agree_at_the_limits_of_floats(disguise):
    X, y = overlapping()
    X = disguise(X)
    fitted = ExactLinearClassifier().fit(X, y)
    assert_all_agree(fitted, X, y)
    assert fitted.mistakes_ >= fitted.lower_bound_ == least(X, y)


def test_a_derived_column_gives_no_use_of_its_rounding(root):
    table = pd.read_csv(root / "examples/exam.csv")
    X = np.column_stack([table.hours, table.attendance, (table.hours + table.attendance) / 3])
    with pytest.warns(ConvergenceWarning, match="Floats cannot hold"):
        fitted = ExactLinearClassifier().fit(X, table.result)
    assert_all_agree(fitted, X, table.result)
    assert (fitted.lower_bound_, fitted.mistakes_) == (8, 9)


@pytest.mark.parametrize(
    ("class_weight", "said", "cost"),
    [(None, "a", 1), ({"b": 4.5}, "b", 3), ("balanced", "b", Fraction(15, 8))],
)
def test_class_weights(class_weight, said, cost):
    X, y = [[0], [1], [1], [1], [1]], ["a", "a", "a", "a", "b"]
    fitted = ExactLinearClassifier(n_jobs=-2, class_weight=class_weight).fit(X, y)
    assert (fitted.predict([[1]])[0], fitted.mistakes_, fitted.lower_bound_) == (said, cost, cost)


@pytest.mark.parametrize("class_weight", ["even", {"c": 2}, {"a": -1}, {"a": np.nan}])
def test_bad_class_weights_are_refused(class_weight):
    with pytest.raises(ValueError, match="class_weight"):
        ExactLinearClassifier(class_weight=class_weight).fit([[0], [1]], ["a", "b"])


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_margin_is_that_of_a_support_vector_machine_on_the_points_it_gets_right(offset):
    X, y = overlapping(60, 3)
    fitted = ExactLinearClassifier().fit(X + offset, y)
    right = fitted.predict(X + offset) == y
    margin = np.abs(fitted.decision_function(X[right] + offset)).min() / np.linalg.norm(
        fitted.coef_
    )
    widest = 1 / np.linalg.norm(SVC(kernel="linear", C=1e7).fit(X[right], y[right]).coef_)
    assert fitted.mistakes_ > 0
    assert margin == pytest.approx(widest, rel=0.01)


def test_weights_are_exact_and_act_as_repeats():
    X, y = overlapping(50)
    counts = np.random.default_rng(1).integers(0, 4, 50)
    repeated = ExactLinearClassifier().fit(X.repeat(counts, axis=0), y.repeat(counts))
    weighted = ExactLinearClassifier().fit(X, y, sample_weight=counts / 10)
    assert weighted.mistakes_ == Fraction(repeated.mistakes_, 10)
    assert counts[weighted.predict(X) != y].sum() == repeated.mistakes_


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1], [1, np.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        ExactLinearClassifier().fit([[0], [1]], [0, 1], sample_weight=weights)


def test_one_label_gives_a_constant():
    fitted = ExactLinearClassifier().fit([[0], [1]], ["yes", "yes"])
    assert list(fitted.predict([[-9], [9]])) == ["yes", "yes"]


def test_three_labels_are_refused():
    with pytest.raises(ValueError, match="OneVsRestClassifier"):
        ExactLinearClassifier().fit([[0], [1], [2]], [0, 1, 2])


def test_a_data_frame_gives_what_its_array_does():
    X, y = overlapping()
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert np.array_equal(
        ExactLinearClassifier().fit(frame, y).coef_, ExactLinearClassifier().fit(X, y).coef_
    )


def test_a_stopped_fit_warns_and_keeps_its_word():
    X, y = overlapping(600, 12)
    y[::4] ^= 1
    with pytest.warns(ConvergenceWarning, match="time limit"):
        fitted = ExactLinearClassifier(time_limit=1).fit(X, y)
    assert fitted.lower_bound_ < fitted.mistakes_ == np.sum(fitted.predict(X) != y)


def test_it_is_the_built_in_learner_exact():
    assert isinstance(halfspec.learner("exact"), ExactLinearClassifier)
