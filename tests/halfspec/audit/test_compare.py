"""`compare`, as a grader would use it."""

import csv
from xml.etree import ElementTree

import pytest

import halfspec

SHORT = ("--n", 2, "--samples", 2000, "--effort", 0.05, "--jobs", 1)


@pytest.mark.slow
def test_every_submission_gets_its_row_in_order(cli, learner, write, tmp_path):
    write("=1+1.py", "syntax error")
    targets = [
        learner("def predict(self, X): return np.ones(len(X))", "constant.py"),
        "=1+1.py:<b>",
        learner("def fit(self, X, y): os._exit(3)", "dies.py"),
        learner("def sample_size(self, *_): time.sleep(99)", "hangs.py"),
        "table",
    ]
    files = ("--csv", "marks.csv", "--junit", "marks.xml", "--html", "marks.html")
    others = ("--command", "no-such-program", "--fit-timeout", 5, "--json")
    run = cli("compare", *targets, *SHORT, *files, *others)
    rows = [(entry["learner"], entry["verdict"]) for entry in run.json["learners"]]
    verdicts = ["refuted", "error", "error", "error", "passed", "error"]
    assert rows == list(zip([*targets, "no-such-program"], verdicts, strict=True))
    assert run.returncode == 1
    with open(tmp_path / "marks.csv", encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    assert [row["verdict"] for row in table] == verdicts
    assert (table[1]["learner"], table[1]["evidence"][:2]) == ("'=1+1.py:<b>", "'=")
    suite = ElementTree.parse(tmp_path / "marks.xml").getroot()
    assert (suite.get("failures"), suite.get("errors")) == ("1", "4")
    assert "<b>" not in (tmp_path / "marks.html").read_text()


def test_it_is_true_only_if_all_pass():
    result = halfspec.compare({"mine": "table"}, n=2, effort=0.05, jobs=1)
    assert result
    assert "1 of 1 passed" in str(result)
    assert "a lookup table would pass too" in str(result)


@pytest.mark.parametrize(
    "arguments", [(), ("missing.py:A", "--epsilon", 2), ("table", "--alpha", 2)]
)
def test_bad_usage_is_no_learners_fault(cli, arguments):
    assert cli("compare", *arguments).returncode == 2


def test_data_from_standard_input_serves_every_learner(cli, learner):
    data = "a,b,y\n1,0,1\n0,1,-1\n1,1,1\n"
    run = cli(
        "compare", learner(), learner(name="b.py"), "--data", "-", *SHORT, "--json", stdin=data
    )
    assert [entry["data"]["error"] for entry in run.json["learners"]] == [0, 0]
