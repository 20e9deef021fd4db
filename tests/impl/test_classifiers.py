"""The paper's learners, as scikit-learn classifiers."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csc_array, csr_array
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import halfspec
from halfspec import spec
from halfspec.impl.learners import ConfidenceBooster, MajorityTable, MatrixLearner
from halfspec.impl.learners._matrix import low_rank
from halfspec.impl.learners._matrix.program import Cells, solve_sdp
from halfspec.impl.learners._table import RowTable

MODELS = [halfspec.learner(name) for name in ("table", "erm", "lp", "matrix")]
MODELS += [ConfidenceBooster(MajorityTable())]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def dense(n, points):
    return np.array([[(i in x) - (-i in x) for i in range(1, n + 1)] for x in points], dtype=float)


def planted(n=4, k=3, copies=60):
    X = np.tile(dense(n, list(spec.sparse_vectors(n, k))), (copies, 1))
    return X, np.where(X @ np.arange(-1, n - 1) >= 1, 1, -1)


@every_model
def test_it_works_in_scikit_learns_tools(model):
    X, y = planted()
    names = np.where(y > 0, "yes", "no")
    pipeline = make_pipeline(clone(model))
    step = pipeline.steps[0][0]
    grid = {f"{step}__k": [3, None]} if hasattr(model, "k") else {f"{step}__delta": [0.1, 0.01]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(csc_array(X), names)
    assert search.best_score_ == 1
    assert pickle.loads(pickle.dumps(search)).predict(X).tolist() == names.tolist()


@every_model
def test_it_names_a_row_outside_the_domain(model):
    X, y = planted(k=2)
    fitted = clone(model).fit(X, y)
    X[17, 0] = 0.5
    for call in (fitted.predict, lambda X: clone(model).fit(X, y)):
        with pytest.raises(ValueError, match=r"row 17 of X has the value 0\.5"):
            call(X)


@pytest.mark.parametrize("name", ["table", "erm", "lp", "matrix"])
def test_it_takes_one_example_and_refuses_a_dense_one(name):
    model = halfspec.learner(name, k=2).fit([[0, 0, 0]], [-1])
    assert model.predict([[0, 0, 0]]).tolist() == [-1]
    with pytest.raises(ValueError, match="row 1 of X has 3 nonzeros"):
        model.predict([[0, 0, 0], [1, 1, -1]])


@pytest.mark.parametrize("name", ["erm", "matrix"])
def test_a_ranking_is_learnt_from_wins_alone(name):
    games = [(i, -j) for i in range(1, 6) for j in range(i + 1, 6)]
    X = dense(5, games * 20)
    model = halfspec.learner(name, hypotheses="ranking").fit(X, np.ones(len(X), dtype=int))
    assert (set(model.predict(X)), set(model.predict(-X))) == ({1}, {-1})
    with pytest.raises(ValueError, match="row 0 of X is not a game"):
        model.predict(np.abs(X))


def test_the_program_says_when_no_halfspace_fits():
    X = dense(2, [(), (1,), (2,), (-1, -2)])
    with pytest.warns(UserWarning, match="no halfspace fits"):
        assert not halfspec.learner("lp").fit(X, [-1, 1, 1, 1]).separable_


@pytest.mark.parametrize(("solver", "m"), [("low-rank", 2000), ("sdp", 2000), ("online", 150)])
def test_each_matrix_solver_beats_the_convex_surrogates(solver, m):
    points, labels = dense(2, [(), (1,), (2,), (-1, -2)]), np.array([-1, 1, 1, 1])
    masses = np.array([5, 2, 2, 2]) / 11
    drawn = np.random.default_rng(0).choice(4, m, p=masses)
    model = MatrixLearner(solver=solver, random_state=0).fit(points[drawn], labels[drawn])
    assert masses @ (model.predict(points) != labels) <= 2 / 11 + 0.05


def test_the_matrix_learner_labels_points_that_it_has_not_seen():
    n, rng = 60, np.random.default_rng(0)
    X = dense(n, list(spec.sparse_vectors(n, 2)))
    y = np.where(X @ rng.normal(size=n) >= 0.2, 1, -1)
    seen = rng.random(len(X)) < 0.3
    model = MatrixLearner(random_state=0).fit(X[seen], y[seen])
    assert model.score(X[~seen], y[~seen]) > 0.85


@pytest.mark.parametrize("dense_share", [0, 2])
def test_the_low_rank_solver_raises_its_rank_to_close_the_gap(monkeypatch, dense_share):
    monkeypatch.setattr(low_rank, "_FIRST_RANK", 2)
    monkeypatch.setattr(low_rank, "_DENSE_SHARE", dense_share)
    rng = np.random.default_rng(0)
    cells = Cells.of((16, 12), *rng.integers((16, 12), size=(900, 2)).T, rng.choice((1, -1), 900))
    fit, best = low_rank.solve_low_rank(cells, 2.0, rng, 0.001), solve_sdp(cells, 2.0).objective
    assert fit.left.shape[1] > 2
    assert max((fit.left**2).sum(axis=1).max(), (fit.right**2).sum(axis=1).max()) <= 2.0001
    assert fit.objective - fit.gap - 1e-4 <= best <= fit.objective + 1e-4 <= best + 0.0012


def test_the_booster_rescues_a_learner_that_is_sometimes_wrong():
    class Moody(MajorityTable):
        def __init__(self, k=None, random_state=None):
            self.k, self.random_state = k, random_state

        def fit(self, X, y):
            return super().fit(X, y * (-1 if self.random_state % 10 == 0 else 1))

    X, y = planted(n=2, k=1, copies=200)
    scores = [ConfidenceBooster(Moody(), 1e-4, seed).fit(X, y).score(X, y) for seed in range(30)]
    assert set(scores) == {1}
    booster = ConfidenceBooster(MajorityTable(), 0.01)
    assert booster.sample_size(2, 1, 0.2, 0.01) == 4 * MajorityTable.sample_size(2, 1, 0.1, 0.1)
    with pytest.raises(ValueError, match="for a delta of"):
        booster.sample_size(2, 1, 0.2, Fraction(1, 10**6))


def test_predictions_are_exact_with_weights_that_floats_cannot_tell_apart():
    points = list(spec.sparse_vectors(3, 3))
    model = halfspec.learner("lp").fit(dense(3, points), np.ones(len(points)))
    model.hypothesis_ = h = spec.Halfspace((2**70, -(2**70) - 1, Fraction(1, 3)), Fraction(2, 3))
    assert model.predict(dense(3, points)).tolist() == list(map(h, points))
    assert model.predict([[0, 0, 0]]).tolist() == [1]


def test_the_booster_gives_each_round_of_a_pipeline_its_own_coins():
    seeds = []

    class Spy(DummyClassifier):
        def fit(self, X, y):
            seeds.append(self.random_state)
            return super().fit(X, y)

    booster = ConfidenceBooster(make_pipeline(make_pipeline(Spy(random_state=7))), random_state=0)
    for _ in range(2):
        booster.fit(np.eye(40), [1, -1] * 20)
    assert len(set(seeds)) == 3
    assert seeds[:3] == seeds[3:]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "learner",
    [DecisionTreeClassifier(), pytest.param(LogisticRegression(), marks=pytest.mark.slow)],
)
def test_the_booster_is_an_estimator_around_any_classifier(learner):
    results = check_estimator(ConfidenceBooster(learner), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_the_booster_keeps_only_the_tags_that_carry_over():
    tree, table = (
        get_tags(ConfidenceBooster(m)) for m in (DecisionTreeClassifier(), MajorityTable())
    )
    assert (tree.target_tags.multi_output, tree.classifier_tags.multi_label) == (False, False)
    assert (tree.input_tags.allow_nan, tree.classifier_tags.multi_class) == (True, True)
    assert (table.input_tags.allow_nan, table.classifier_tags.multi_class) == (False, False)
    assert table.input_tags.sparse


def test_a_block_of_one_class_gives_a_constant_but_other_errors_are_raised():
    X, y = np.arange(4.0)[:, None], ["a", "b", "b", "b"]
    assert set(ConfidenceBooster(LogisticRegression()).fit(X, y).classes_) == {"a", "b"}
    with pytest.raises(ValueError, match="n_neighbors"):
        ConfidenceBooster(KNeighborsClassifier(20), random_state=0).fit(np.eye(40), [1, -1] * 20)


@pytest.mark.parametrize("name", ["table", "spectral", "elimination", "low-degree"])
def test_a_third_class_is_refused_as_the_tags_say(name):
    model = halfspec.learner(name)
    assert (get_tags(model).input_tags.sparse, get_tags(model).classifier_tags.multi_class) == (
        1,
        0,
    )
    with pytest.raises(ValueError, match="not 3 classes"):
        model.fit([[1, 1]] * 3, [4, 5, 6])
    with pytest.raises(ValueError, match="continuous"):
        model.fit([[1, 1]] * 2, [0.5, 1.5])
    with pytest.raises(ValueError, match="3 features"):
        model.fit([[1, 1]] * 2, [4, 5]).predict([[1, 1, 1]])


def test_a_row_counts_by_its_values_however_it_is_stored():
    model = MajorityTable(k=1).fit(np.array([[1, 0], [0, 1]], dtype=np.float16), [-1, 1])
    assert model.hypothesis_ == spec.Table(frozenset({(1,)}))
    repeats_and_zeros = csr_array(([2, -1, 0], [0, 0, 1], [0, 3]), shape=(1, 2))
    assert model.predict(repeats_and_zeros).tolist() == [-1]
    assert repeats_and_zeros.nnz == 3
    for value in (2, 0.5, np.nan):
        for call in (model.predict, lambda X: MajorityTable().fit(X, [1, 1])):
            with pytest.raises(ValueError, match=f"row 1 of X has the value {value}"):
                call([[0, 1], [value, 0]])


@pytest.mark.parametrize("row", [[0, 0, 0, 0], [-1, -1, 0, 0], [1, -1, 1, -1], [1, 0, 0, 0]])
def test_only_a_game_is_taken_for_a_ranking(row):
    with pytest.raises(ValueError, match="row 1 of X is not a game"):
        halfspec.learner("erm", hypotheses="ranking").fit([[1, -1, 0, 0], row], [1, 1])


def test_the_table_over_any_rows_takes_majorities():
    X = np.array([[0.5, 0.0], [0.5, -0.0], [0.5, 0.0], [2, 1], [2, 1], [3, 3]])
    model = RowTable().fit(X, np.array([1, -1, -1, 1, -1, 1]))
    assert model.predict(np.array([[0.5, 0], [2, 1], [3, 3], [7, 7]])).tolist() == [-1, 1, 1, 1]
