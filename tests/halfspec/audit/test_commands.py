"""`audit` and `replay` on the command line, and the file between them."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import halfspec

VERSION_1 = Path(__file__).with_name("version-1.json")
SHORT = ("--n", 3, "--samples", 2000, "--effort", 0.05, "--jobs", 1)


def test_a_saved_counterexample_refutes_the_fault_and_passes_the_repair(cli, learner, tmp_path):
    faulty = learner("def key(self, X): return super().key(X[:, 1:])")
    first = cli("audit", faulty, *SHORT, "--save", "c.json", "--junit", "c.xml", "--json")
    assert (first.returncode, first.json["verdict"], first.json["alpha"]) == (1, "refuted", 0.001)
    assert json.loads((tmp_path / "c.json").read_text()) == first.json["counterexample"]
    assert ElementTree.parse(tmp_path / "c.xml").getroot().get("failures") == "1"
    again = cli("replay", "-", faulty, "--json", stdin=first.stdout)
    assert (again.returncode, again.json["verdict"]) == (1, "refuted")
    repaired = cli("replay", "c.json", learner())
    assert (repaired.returncode, "No other distribution" in repaired.stdout) == (0, True)


def test_a_file_of_version_1_opens_whole(zoo):
    found = halfspec.replay(VERSION_1, zoo("faulty").LeastSquares, jobs=1).counterexample
    rewritten = found.to_json() | {"version": 1, "runs": 5, "failures": 5}
    assert rewritten.items() >= json.loads(VERSION_1.read_text()).items()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 5}, "format version is 5"),
        ({"format": "other"}, "not a saved counterexample"),
        ({"witness": {"weights": [1, 1, 1]}}, "the witness errs"),
        ({"witness": {"weights": [2, 2], "bias": 3}}, "not a member"),
        ({"class": "binary"}, "not a member"),
        ({"k": 1}, "outside the domain"),
        ({"distribution": [{"x": [], "y": 1, "p": "1/2"}]}, "add up to 1/2"),
        ({"distribution": [{"x": [], "y": 0, "p": 1}]}, "example 1"),
        ({"samples": 10**12}, "samples must be"),
        ({"epsilon": "1e-999999999"}, "is not a number.*epsilon"),
    ],
)
def test_nothing_in_a_saved_file_is_taken_on_trust(write, change, cause):
    path = write("c.json", json.dumps(json.loads(VERSION_1.read_text()) | change))
    with pytest.raises(halfspec.InputError, match=cause):
        halfspec.replay(path, "table")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name one learner"),
        (["nothing"], "built-in learner"),
        (["no.such:Thing"], "cannot be loaded"),
        (["missing.py:Thing"], "no such file"),
        (["--command", "no-such-program"], "was not found"),
        (["--train", "true {train}"], "go together"),
        (["table", "--epsilon", "1"], "strictly between"),
        (["table", "--n", "0"], "n must be"),
        (["table", "--n", "1000", "--k", "3"], "give --samples"),
        (["table", "--param", "depth=3"], "cannot be called"),
        (["table", "--save", "no/folder.json"], "folder"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, cause):
    run = cli("audit", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_parameters_are_filled_in(cli, learner):
    target = learner("""
        def __init__(self, n, epsilon, word):
            assert (n, epsilon, word) == (3, 0.1, "a b")
            super().__init__()
    """)
    params = ["--param=n={n}", "--param=epsilon={epsilon}", "--param=word=a b"]
    assert cli("audit", target, *params, *SHORT).returncode == 0


def test_the_tutorial_shows_real_output(root, cli, write):
    page = (root / "docs/tutorials/first-audit.md").read_text(encoding="utf-8")
    commands = 0
    for language, block in re.findall(r"```(python|console)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            write("mine.py", block)
            continue
        command, *shown = block.splitlines()
        short = ["--effort", 0.05] if "Passed" in block else []
        printed = cli(*command.split()[2:], *short, "--jobs", 1).stdout.splitlines()
        assert [line for line in shown if line not in [*printed, "..."]] == []
        commands += 1
    assert commands == 3


def test_only_the_kinds_of_claim_know_one_another(root):
    """So a new kind is a file in `kinds`, and its option."""
    audit = root / "halfspec/_audit"
    for path in [*audit.glob("*.py"), audit / "kinds/__init__.py"]:
        assert "halfspec._audit.kinds." not in path.read_text(encoding="utf-8"), path
