from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import halfspec
from halfspec import ExactLinearClassifier, spec


def overlapping(size=120, n=2, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, size)
    return rng.normal(size=(size, n)) + 1.5 * y[:, None], y


def least(X, y):
    """The rows are given as NumPy's own numbers, which print as their type has them."""
    sample = spec.RealSample.of(map(list, X), (2 * y - 1).tolist())
    return halfspec.erm(spec.RealHalfspaces(sample.n), sample).cost


@pytest.mark.slow
def test_it_passes_scikit_learns_checks():
    check_estimator(ExactLinearClassifier())


@pytest.mark.parametrize(
    "disguise",
    [
        lambda X: X,
        lambda X: X.astype(np.float32),
        lambda X: X.round(),
        lambda X: X > 1,
        lambda X: X + 1e15,
        lambda X: X * [1e-150, 1e150],
        lambda X: X * 1e307,
        lambda X: X * 1e-322,
        lambda X: (X * 3).astype(np.int64) + 2**62,
        lambda X: np.column_stack([X, X.sum(axis=1)]),
        lambda X: X.round() / 3 + 0.1,
    ],
)
def test_predict_makes_exactly_the_fewest_mistakes(disguise):
    X, y = overlapping()
    X = disguise(X)
    fitted = ExactLinearClassifier().fit(X, y)
    assert np.sum(fitted.predict(X) != y) == fitted.mistakes_ == fitted.lower_bound_
    assert fitted.mistakes_ == least(X * 1, y)
    assert np.array_equal(fitted.decision_function(X) > 0, fitted.predict(X) == 1)
    assert np.isfinite(fitted.coef_).all()


def test_predict_turns_to_the_exact_weights():
    X, y = np.array([[0.1, 0.1], [0.2, 0.2], [0.3, 0.1 + 0.2]]), ["b", "a", "b"]
    for points in (X, csr_array(X)):
        fitted = ExactLinearClassifier().fit(points, y)
        assert (fitted.mistakes_, list(fitted.predict(points))) == (0, y)


def test_a_point_on_the_boundary_is_positive():
    fitted = ExactLinearClassifier().fit([[0], [2]], [0, 1])
    fitted.halfspace_ = spec.RealHalfspace((1,), -1)
    assert list(fitted.predict([[1], [1 - 1e-16]])) == [1, 0]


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
