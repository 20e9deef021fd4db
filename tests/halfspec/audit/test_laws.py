"""`--laws`: a learner is held to itself, on the same data in another form."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import halfspec

HERE = Path(__file__).parent
VERSION_4 = HERE / "version-4-laws.json"
LEARNERS = """
import numpy as np


class Sound:
    def fit(self, X, y, sample_weight=None):
        self.classes_, y = self.encode(y)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self.votes = {}
        for x, label, weight in zip(self.rows(X), y, weights):
            self.count(x, (2 * label - 1) * weight)
        return self

    def encode(self, y):
        return np.unique(y, return_inverse=True)

    def rows(self, X):
        return map(bytes, X.toarray() if hasattr(X, "toarray") else X)

    def count(self, x, vote):
        self.votes[x] = self.votes.get(x, 0) + vote

    def decision_function(self, X):
        return np.array([self.votes.get(x, 0) for x in self.rows(X)])

    def predict(self, X):
        return self.classes_[1 * (Sound.decision_function(self, X) > 0)]


class IgnoresWeights(Sound):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y)


class LosesSigns(Sound):
    def rows(self, X):
        return super().rows(abs(X) if hasattr(X, "toarray") else X)


class FavoursTheWordSpam(Sound):
    def predict(self, X):
        has_spam = "spam" in self.classes_.tolist()
        return np.full(X.shape[0], "spam") if has_spam else super().predict(X)


class NeedsNumbers(Sound):
    def encode(self, y):
        np.isnan(y)
        return super().encode(y)


class Forgets(Sound):
    def count(self, x, vote):
        self.votes[x] = 0.9 * self.votes.get(x, 0) + vote


class NegatesScores(Sound):
    def decision_function(self, X):
        return -super().decision_function(X)


def learn(X, y, sample_weight=None):
    return IgnoresWeights().fit(X, y).predict
"""


@pytest.fixture
def laws(write):
    def run(name, laws, **options):
        target = f"{write('learners.py', LEARNERS)}:{name}" if name.isidentifier() else name
        short = {"n": 1, "k": 1, "samples": 200, "effort": 0.05, "jobs": 1}
        return halfspec.audit(target, laws=laws, **short | options)

    return run


def last_words(script):
    """What the script dies of, in an interpreter of its own."""
    assert "import halfspec" not in script
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    return run.stderr.splitlines()[-1] if run.returncode else ""


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("IgnoresWeights", "weights"),
        ("learn", "weights"),
        ("LosesSigns", "sparse"),
        ("FavoursTheWordSpam", "labels"),
        ("Forgets", "order"),
        ("NegatesScores", "scores"),
    ],
)
def test_a_broken_law_gets_a_few_rows_and_a_script_that_a_repair_passes(laws, name, law):
    audit = laws(name, law)
    assert audit.laws == {law: "refuted"}
    assert len(audit.counterexample.distribution) <= 4
    script = audit.to_json()["counterexample"]["script"]
    assert last_words(script).startswith("AssertionError")
    if name != "learn":
        assert last_words(script.replace(name, "Sound")) == ""


def test_a_crash_on_one_form_is_an_error_with_a_script(laws):
    audit = laws("NeedsNumbers", "labels")
    (finding,) = audit.findings
    assert audit.laws == {"labels": "error"}
    assert "on the renamed form alone" in finding.message
    assert "--one-label" not in finding.message
    assert last_words(audit.sizes[0].script).startswith("TypeError")


@pytest.mark.slow
def test_a_sound_learner_keeps_every_law(laws):
    audit = laws("Sound", "all", samples=1000)
    assert set(audit.laws.values()) == {"passed"}, str(audit)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "verdict"), [("ThreeFaults", "refuted"), ("Table", "passed")])
def test_three_faults(cli, name, verdict):
    target = f"{HERE / 'three_faults.py'}:{name}"
    run = cli("audit", target, "--n", 3, "--laws", "weights,scores", "--jobs", 1, "--json")
    assert run.json["laws"] == {"weights": verdict, "scores": verdict}


def test_a_law_is_skipped_only_where_its_input_is_ruled_out():
    def learn(X, y):
        side = 1 if (np.asarray(X, dtype=float) @ np.ones(1) * y).sum() > 0 else -1
        return lambda X: np.where(side * X[:, 0] > 0, 1, -1)

    audit = halfspec.audit(learn, laws="weights,sparse,labels,scores", n=1, jobs=1)
    assert set(audit.laws.values()) == {"skipped"}
    assert (audit.verdict, audit.exit_code) == ("inconclusive", 3)


def test_a_program_can_be_held_to_the_order(root):
    program = halfspec.Command([sys.executable, root / "examples/table.py"])
    audit = halfspec.audit(program, laws="all", n=1, samples=100, effort=0.05, jobs=1)
    assert {law for law, verdict in audit.laws.items() if verdict != "skipped"} == {"order"}
    assert audit
    assert len(str(audit).splitlines()) <= 16
    assert "a program is sent no weights" in str(audit)


@pytest.mark.slow
def test_tags_that_promise_sparse_input_make_its_refusal_an_error(write, laws):
    source = """
from sklearn.naive_bayes import GaussianNB
class Promises(GaussianNB):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
"""
    assert laws("sklearn.naive_bayes:GaussianNB", "sparse").laws == {"sparse": "skipped"}
    assert laws(f"{write('nb.py', source)}:Promises", "sparse").laws == {"sparse": "error"}


@pytest.mark.slow
def test_the_perceptron_breaks_the_law_of_sparse_input_on_counts():
    claim = {"laws": "sparse", "data": HERE / "counts.csv", "samples": 200, "jobs": 1}
    audit = halfspec.audit("sklearn.linear_model:Perceptron", **claim)
    assert audit.laws == {"sparse": "refuted"}
    assert last_words(audit.counterexample.script).startswith("AssertionError")


def test_a_file_of_version_4_keeps_its_law_and_its_names(write):
    learners, saved = write("learners.py", LEARNERS), json.loads(VERSION_4.read_text())
    found = halfspec.replay(VERSION_4, f"{learners}:FavoursTheWordSpam", jobs=1).counterexample
    assert found.to_json() | {"runs": saved["runs"], "script": saved["script"]} == saved
    assert halfspec.replay(VERSION_4, f"{learners}:Sound", jobs=1).laws == {"labels": "passed"}


def test_a_contradiction_of_scores_is_saved_and_replayed(laws, tmp_path):
    audit = laws("NegatesScores", "scores")
    assert audit.save(tmp_path / "found.json")
    assert halfspec.replay(tmp_path / "found.json", audit.learner, jobs=1).verdict == "refuted"


def test_an_unknown_law_is_bad_usage(cli):
    run = cli("audit", "table", "--laws", "weight")
    assert (run.returncode, "all, or some of weights" in run.stderr) == (2, True)
