"""Each style of Python learner, in each form, in this interpreter and in another."""

import sys
import venv
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from halfspec._core.running import RunOptions
from halfspec._learners.adapter import Adapter, Form, Setting
from halfspec._learners.batch import RowBatch, seed_globals
from halfspec._learners.opening import open_adapter, open_online
from halfspec._learners.options import LearnerOptions
from halfspec._run.faults import Fault, TargetError
from halfspec._run.runner import Runner

SETTING = Setting("linear", 2, 2, Fraction(1, 10), Fraction(1, 10))
X = RowBatch.of(2, [(-2.0, 1.0), (-1.0, 0.0), (1.0, 1.0), (2.0, 0.0)] * 10)
Y = np.array([-1, -1, 1, 1] * 10)
LAWS = ["weights", "sparse", "labels", "scores"]
LOGISTIC = "sklearn.linear_model:LogisticRegression"

LEARNERS = """
import os
import numpy as np

def by_matrix(X, y, random_state=None):
    w = y @ X
    return lambda X: np.where(X @ w > 0, 1, -1)

def by_row(X, y, sample_weight=None):
    w = (y if sample_weight is None else y * sample_weight) @ X
    return lambda x: 1 if w @ x > 0 else -1

def no_predictor(X, y):
    pass

class Sign:
    def fit(self, X, y):
        self.classes_ = np.unique(y)
    def predict(self, X):
        return list(self.classes_[(X[:, 0] > 0) * 1])

class Scribbles(Sign):
    def fit(self, X, y, sample_weight=None):
        super().fit(X, y)
        X *= 2
        sample_weight /= sample_weight.sum()

class Restores(Sign):
    def fit(self, X, y):
        super().fit(X, y)
        X[X == 0] = -0.0

class Raises(Sign):
    def fit(self, X, y):
        raise KeyError("oops")

class Dies(Sign):
    def fit(self, X, y):
        os.kill(os.getpid(), 9)

class Forks(Sign):
    def fit(self, X, y):
        os.fork()
        super().fit(X, y)

class Guesses(Sign):
    def predict(self, X):
        return np.random.choice([-1, 1], len(X))

class Alone(Sign):
    def fit(self, X, y):
        import halfspec
"""


@pytest.fixture(scope="module")
def other_python(tmp_path_factory):
    """An environment with this one's libraries. halfspec is installed by a .pth, so is left out."""
    folder = tmp_path_factory.mktemp("other")
    venv.create(folder, symlinks=True)
    site = next(folder.glob("lib/*/site-packages"))
    for library in Path(np.__file__).parent.parent.iterdir():
        if "halfspec" not in library.name and library.suffix != ".pth":
            (site / library.name).symlink_to(library)
    return str(folder)


@pytest.fixture(params=["here", pytest.param("elsewhere", marks=pytest.mark.slow)])
def python(request, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return request.getfixturevalue("other_python") if request.param == "elsewhere" else None


@pytest.fixture
def mine(write):
    return write("mine.py", LEARNERS)


@contextmanager
def opened(learner, opener=open_adapter, **options):
    """A function that runs `work(adapter)` in the learner's worker."""
    given = LearnerOptions(**options)
    build = partial(opener, given.target(learner), given.conventions)
    with Runner(RunOptions(jobs=1, timeout=60), build) as runner:
        yield runner.call


def answers(learner, form=None):
    learner.fit(SETTING, X, Y, 1, form or Form())
    return learner.predict(X).tolist()


def skipped(learner):
    return [law for law in LAWS if learner.rules_out(law, SETTING, X, Y)]


def test_a_classifier_takes_every_form_and_its_scores_speak_for_our_labels(python):
    forms = [Form(), Form(sparse=True), Form(names=("spam", "ham")), Form(names=(True, False))]
    with opened(LOGISTIC, python=python) as call:
        assert call(skipped) == []
        for form in forms:
            assert call(answers, form) == Y.tolist()
            scores = call(lambda learner: learner.scores(X))
            assert [np.sign(each).tolist() for each in scores.values()] == [Y.tolist()] * 2
            weights, bias = call(lambda learner: learner.linear())
            assert np.allclose(X.matrix(False) @ weights + bias, scores["decision_function"])
        one_point = RowBatch.of(2, [(0.0, 0.0)] * len(Y))
        for heavy in (1, -1):
            call(Adapter.fit, SETTING, one_point, Y, 1, Form(np.where(heavy == Y, 3, 1)))
            assert set(call(Adapter.predict, one_point)) == {heavy}


def test_a_fault_reads_alike_in_either_interpreter(mine, python):
    with opened(f"{mine}:Raises", python=python) as call, pytest.raises(Fault) as raised:
        call(answers)
    assert (raised.value.stage, raised.value.message) == ("fit", "KeyError: 'oops'")
    assert raised.value.where.startswith("KeyError at mine.py, line ")
    with opened(f"{mine}:Dies", python=python) as call, pytest.raises(Fault) as raised:
        call(answers)
    assert raised.value.stage == "fit"
    assert "signal 9" in raised.value.message
    with opened(f"{mine}:Absent", python=python) as call, pytest.raises(TargetError, match="no 'A"):
        call(answers)


def test_only_changed_values_are_a_breach(mine, python):
    def breaches(learner, form):
        answers(learner, form)
        return [fault.message for fault in learner.breaches]

    with opened(f"{mine}:Scribbles", python=python) as call:
        changed = call(breaches, Form(weights=np.ones(len(Y))))
    assert changed == ["it changed X", "it changed sample_weight"]
    with opened(f"{mine}:Restores", python=python) as call:
        assert call(breaches, Form()) == []


def test_a_learner_without_a_seed_gets_seeded_generators(mine, python):
    def guesses(learner):
        seed_globals(7)
        return answers(learner)

    with opened(f"{mine}:Guesses", python=python) as call:
        assert call(guesses) == np.random.RandomState(7).choice([-1, 1], len(Y)).tolist()


def test_a_learner_that_forks_answers_once(mine, python):
    with opened(f"{mine}:Forks", python=python) as call:
        for turn in range(3):
            assert call(answers) == Y.tolist()
            assert call(lambda learner, echo: echo, turn) == turn


@pytest.mark.slow
def test_the_other_interpreter_needs_no_halfspec(mine, other_python, monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    with opened(f"{mine}:Alone", python=other_python) as call, pytest.raises(Fault) as raised:
        call(answers)
    assert "No module named 'halfspec'" in raised.value.message


@pytest.mark.slow
def test_an_interpreter_that_cannot_serve_is_bad_input(mine, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    refusal = pytest.raises(TargetError, match="No module named 'numpy'")
    with opened(f"{mine}:Sign", python=tmp_path / "bare") as call, refusal:
        call(answers)
    with pytest.raises(TargetError, match="no Python interpreter"):
        LearnerOptions(python="absent/python").target(LOGISTIC)
    with pytest.raises(TargetError, match="cannot be sent an object"):
        LearnerOptions(python=sys.executable).target(Adapter)


@pytest.mark.parametrize(
    ("name", "lacks"), [("by_matrix", ["weights", "labels", "scores"]), ("by_row", LAWS[1:])]
)
def test_a_function_may_return_a_predictor_of_matrices_or_of_rows(mine, name, lacks):
    with opened(f"{mine}:{name}") as call:
        assert call(answers) == Y.tolist()
        assert call(skipped) == lacks
        assert call(lambda learner: learner.takes_seed) == (name == "by_matrix")


def test_a_function_that_returns_no_predictor_is_told_so(mine):
    with opened(f"{mine}:no_predictor") as call, pytest.raises(Fault) as raised:
        call(answers)
    assert "it returned NoneType, which is no predictor" in raised.value.message


@pytest.mark.slow
@pytest.mark.parametrize("labels", ["pm1", "01"])
def test_a_classifier_of_river_learns_in_a_batch_and_online(labels):
    pytest.importorskip("river")

    def online(learner):
        learner.start(SETTING, 0)
        learner.first_answer(X)
        learner.update(X, Y)
        return learner.predict(X).tolist()

    with opened("river.linear_model:LogisticRegression", labels=labels) as call:
        assert call(answers) == Y.tolist()
        assert np.sign(call(lambda it: it.scores(X))["predict_proba"]).tolist() == Y.tolist()
        assert call(skipped) == ["sparse", "labels"]
    with opened("river.naive_bayes:GaussianNB", open_online, labels=labels) as call:
        assert call(online) == Y.tolist()


@pytest.mark.slow
def test_the_script_makes_the_same_learner(mine):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    pipeline = make_pipeline(StandardScaler(), DecisionTreeClassifier(class_weight={1: 2, -1: 1}))
    for learner in [LOGISTIC, pipeline, f"{mine}:by_row", f"{mine}:Sign"]:
        with opened(learner) as call:
            text = call(lambda adapter: adapter.script(SETTING))
        assert "import halfspec" not in text
        exec(text, names := {})
        model = names["new"](5)
        model.fit(X.matrix(False), Y)
        assert list(model.predict(X.matrix(False))) == Y.tolist()
    with opened("table") as call:
        assert "NotImplementedError" in call(lambda adapter: adapter.script(SETTING))
