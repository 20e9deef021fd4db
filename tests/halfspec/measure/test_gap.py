import sys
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
        assert X.nnz == 2 and set(y) == {0, 1}
        super().fit(X, y)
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
    assert "weights" in run.stderr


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
