import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import halfspec

LEARNERS = """
import os
import numpy as np

class Constant:
    def fit(self, X, y):
        self.label = y.max()
    def predict(self, X):
        return np.full(X.shape[0], self.label)

class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]

class Dies(Constant):
    def fit(self, X, y):
        os._exit(7)

class WantsSparse(Constant):
    def fit(self, X, y):
        assert X.nnz == 5 and set(y) == {0, 1}
        super().fit(X, y)

class Majority(Constant):
    def fit(self, X, y):
        self.label = np.sign(y.sum())

class WeightedMajority(Constant):
    def fit(self, X, y, sample_weight=None):
        assert len(y) == 3
        self.label = np.sign(y @ sample_weight)

class AboveZero(Constant):
    def predict(self, X):
        return np.where(X.sum(axis=1) > 0, 1, -1)

SlantedInSecret = AboveZero

class Slanted(AboveZero):
    def fit(self, X, y):
        self.coef_, self.intercept_ = np.ones((1, X.shape[1])), np.zeros(1)
"""
XOR = "<b>,size,kind\n0.5,0.5,no\n1.5,1.5,no\n0.5,1.5,yes\n1.5,0.5,yes\n"


@pytest.fixture(autouse=True)
def files(write):
    write("mine.py", LEARNERS)
    write("xor.csv", XOR)


def test_the_table_the_page_and_a_learner_that_dies(cli, tmp_path):
    targets = ["mine.py:Constant", "mine.py:Dies", "mine.py:Nearest"]
    run = cli("gap", "xor.csv", *targets, "--json", "--html", "gap.html", "--junit", "gap.xml")
    assert run.returncode == 1
    assert [run.json[name] for name in ("examples", "optimum", "lower")] == [4, 1, 1]
    rows = [(row["learner"], row["mistakes"], row["gap"]) for row in run.json["learners"]]
    assert rows == list(zip(targets, [2, None, 0], [1, None, -1], strict=True))
    assert "status 7" in run.json["learners"][1]["error"]
    page = (tmp_path / "gap.html").read_text(encoding="utf-8")
    assert (page.count("<img"), page.count("<b>")) == (2, 0)
    assert "mine.py:Nearest beats every halfspace" in page
    assert len(ElementTree.parse(tmp_path / "gap.xml").findall(".//error")) == 1


def test_a_stopped_search_claims_no_optimum(tmp_path):
    random = np.random.default_rng(0)
    data = random.normal(size=(400, 12)), random.integers(2, size=400)
    result = halfspec.gap(data, {"flat": f"{tmp_path}/mine.py:Constant"}, time_limit=0)
    assert (result.exit_code, bool(result), result.to_json()["status"]) == (3, False, "bounded")
    assert result.lower < result.optimum == result.data.sample.mistakes(result.best.hypothesis)
    assert result.learners[0].mistakes == (data[1] == 0).sum()
    assert "proved" not in str(result)
    assert result.to_json()["learners"][0]["gap"] is None


def test_sparse_data_with_weights(cli, write):
    write("a.svm", "1:2 900:0.5\n-1:3 1:7\n")
    run = cli("gap", "a.svm", "mine.py:WantsSparse", "--sparse", "--labels", "01", "--json")
    assert (run.returncode, run.json["optimum"], run.json["learners"][0]["mistakes"]) == (0, 0, 3)


@pytest.mark.parametrize("learner", ["Majority", "WeightedMajority"])
@pytest.mark.parametrize(("heavy", "light"), [(100, 1), (2.5, 0.25)])
def test_a_learner_gets_the_weights_or_else_repeats(cli, write, learner, heavy, light):
    write("a.svm", f"+1:{heavy} 1:1\n-1:{light} 1:1\n-1:{light} 1:1\n")
    (fit,) = cli("gap", "a.svm", f"mine.py:{learner}", "--json").json["learners"]
    assert (Fraction(fit["mistakes"]), fit["gap"], type(fit["seconds"])) == (2 * light, 0, float)


def test_weights_past_repeating_are_no_gap(cli, write):
    write("a.svm", "+1:1000000007 1:1\n-1:2 1:1\n")
    run = cli("gap", "a.svm", "mine.py:Majority")
    assert (run.returncode, "it takes no sample_weight" in run.stdout) == (1, True)


@pytest.mark.slow
def test_the_oracle_gets_the_floats_that_the_learners_do(cli, write):
    times = [0, 3, 1, 7, 9, 15, 12, 20]
    rows = [f"{1_700_000_000_000_000_000 + t},{int(t > 8)}\n" for t in times]
    write("a.csv", "t_ns,y\n" + "".join(rows))
    run = cli("gap", "a.csv", "exact", "--json")
    assert (run.json["optimum"], run.json["learners"][0]["gap"]) == (4, 0)
    assert run.json["rounded"] == ["t_ns"]


def test_folds_standardized_columns_and_wrong_rows(cli, write):
    xs = [10, 11, 12.5, 13, 14, 15, 30, 31, 32.5, 33, 34, 35, 11.5]
    write("a.csv", "x,y\n" + "".join(f"{x},{int(x > 20 or x == 11.5)}\n" for x in xs))
    flags = ["mine.py:AboveZero", "mine.py:Nearest", "--cv", 13]
    plain, scaled = (
        cli("gap", "a.csv", *flags, *more, "--json").json for more in ([], ["--standardize"])
    )
    assert (plain["optimum"], plain["wrong_rows"], plain["cv_error"]) == (1, [13], "1/13")
    counts = [(fit["mistakes"], fit["cv_error"]) for fit in plain["learners"] + scaled["learners"]]
    assert counts == [(6, "6/13"), (0, "2/13"), (1, "1/13"), (0, "2/13")]


@pytest.mark.parametrize("learner", ["Slanted", "SlantedInSecret"])
@pytest.mark.parametrize("standardize", [False, True])
def test_no_linear_learner_beats_the_best_found(tmp_path, learner, standardize):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 12)) + 0.01
    y = (X.sum(axis=1) > 0) ^ (random.random(300) < 0.2)
    target = f"{tmp_path}/mine.py:{learner}"
    result = halfspec.gap((X, y), target, time_limit=0, standardize=standardize)
    assert result.data.sample.mistakes(result.best.hypothesis) == result.optimum
    assert result.optimum <= result.learners[0].mistakes < 100


def test_an_interrupt_leaves_the_rows_so_far(tmp_path):
    def interrupt(words, share):
        if words.endswith("Nearest"):
            raise KeyboardInterrupt

    targets = [f"{tmp_path}/mine.py:{name}" for name in ("Constant", "Nearest")]
    options = {"on_progress": interrupt, "stop_on_interrupt": True, "cv": 2}
    result = halfspec.gap(tmp_path / "xor.csv", targets, **options)
    assert ([fit.mistakes for fit in result.learners], result.exit_code) == ([2, None], 3)
    assert "not run" in str(result)


def test_a_program(cli, write):
    write(
        "first.py",
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    rows = json.loads(line).get('rows', [])\n"
        "    y = [1 if x[0] > 1 else -1 for x in rows]\n"
        "    print(json.dumps({'name': 'a', 'ops': ['fit', 'predict'], 'y': y}), flush=True)\n",
    )
    run = cli("gap", "xor.csv", "--command", f"{sys.executable} first.py", "--json")
    assert run.json["learners"][0]["mistakes"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["xor.csv"], "name a learner"),
        (["xor.csv", "mine.py:Absent"], "has no 'Absent'"),
        (["xor.csv", "mine.py:Constant", "--html", "xor.csv"], "it is the input"),
        (["xor.csv", "mine.py:Constant", "--label", "sort"], "no column 'sort'"),
        (["xor.csv", "mine.py:Constant", "--time-limit", "-1"], "at least 0"),
        (["xor.csv", "mine.py:Constant", "--cv", "5"], "--cv must be at most"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    run = cli("gap", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.slow
def test_a_pipeline_is_one_learner(root):
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    result = halfspec.gap(root / "examples/exam.csv", pipeline)
    table = np.genfromtxt(root / "examples/exam.csv", delimiter=",", dtype=str)[1:]
    X, y = table[:, :2].astype(float), table[:, 2]
    assert result
    assert [fit.mistakes for fit in result.learners] == [(pipeline.fit(X, y).predict(X) != y).sum()]
