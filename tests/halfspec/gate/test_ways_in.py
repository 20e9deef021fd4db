"""The commands, adapter files, pytest and the examples, as a user meets them."""

import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import halfspec

SERVE = [sys.executable, "-m", "halfspec", "serve"]
ADAPTER = """\
import os
from fractions import Fraction
import numpy as np
from halfspec import val
print("loading")
def example(r):
    os.write(1, b"<noise> \\x1b[31m")
    if r["n"] == 6 and r["b"] == 1:
        raise KeyError("mine")
    if r["n"] == 4:
        raise NotImplementedError("four")
    return {"x": r["b"] * np.array(r["clause"]), "y": Fraction(r["b"])}
"""


def test_the_three_reports_of_an_adapter_that_prints_and_raises(cli, write, tmp_path):
    write("mine.py", ADAPTER)
    arguments = ["gate", "mine.py", "--only", "example.paper", "--only", "*.third-sign"]
    run = cli(*arguments, "--json", "--junit", "r.xml")
    assert (run.returncode, run.json["verdict"], run.json["passed"]) == (1, "failed", 1)
    assert ("val" in run.json["skipped_ops"], len(run.json["unsupported"])) == (True, 2)
    (failure,) = ElementTree.parse(tmp_path / "r.xml").iter("failure")
    for report in (failure.text, cli(*arguments).stdout):
        assert ("<noise>" in report, "KeyError: 'mine'" in report) == (True, True)
        assert "\x1b" not in report


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gate", "exactly one of"),
        ("gate absent.py", "no such file"),
        ("gate broken.py", "broken.py, line 1"),
        ("gate --command no-such-program", "was not found"),
        ("gate --maxsat cat", "has no {file}"),
        ("gate broken.py --only vall", "no case matches"),
        ("gate broken.py --update-baseline", "--baseline"),
        ("gate broken.py --max-clauses 5", "--max-clauses goes with --maxsat"),
        ("gate broken.py --baseline - --update-baseline", "name a file"),
        ("gate --command ./empty --baseline empty --update-baseline", "it is the input"),
        ("gate broken.py --baseline schema.json --update-baseline", "not a baseline"),
        ("vectors .", "halfspec did not write it"),
        ("gate broken.py --timeout 0", "timeout"),
        ("gate broken.py --baseline absent.json", "absent.json"),
        ("gate broken.py --baseline broken.py --update-baseline", "it is Python code"),
        ("gate broken.py --baseline later.json", "format version is 2"),
        ("gate broken.py --junit broken.py", "it is the input"),
        ("vectors broken.py/folder", "Not a directory"),
    ],
)
def test_bad_usage(cli, write, arguments, words):
    broken = write("broken.py", "def (")
    write("later.json", '{"format": "halfspec-baseline", "version": 2}')
    write("empty", "").chmod(0o755)
    schema = write("schema.json", '{"title": "Mine"}')
    run = cli(*arguments.split())
    assert (schema.read_text(), schema.with_name("val.json").exists()) == (
        '{"title": "Mine"}',
        False,
    )
    assert (run.returncode, run.stdout, broken.read_text()) == (2, "", "def (")
    assert words in run.stderr


def test_serve_answers_every_line(real_cli):
    dialogue = {
        '{"op":"example","n":6,"clause":[-2,3,6],"b":-1}': {"x": [2, -3, -6], "y": -1},
        '{"op":"predict","x":[]}': {"error": "nothing has been fitted"},
        '{"op":"val","n":1,"clauses":[[2]]}': {"error": "variable 2 is outside 1..1"},
        '{"op":"val"}': {"error": 'there is no "n"'},
        '{"op":"other"}': {"unsupported": "there is no operation 'other'"},
        "rubbish": {"error": 'a request is a JSON object with an "op", on one line'},
        '{"op":"fit","n":6,"k":3,"seed":1,"x":[[1,-2]],"y":[-1]}': {},
        '{"op":"predict","x":[[-2,1],[3]]}': {"y": [-1, 1]},
    }
    run = real_cli("serve", stdin="\ufeff" + "\r\n\r\n".join(dialogue))
    assert list(map(json.loads, run.stdout.splitlines())) == list(dialogue.values())


@pytest.mark.slow
def test_our_own_code_passes_on_each_operation(quick):
    only = ["[!o]*.fresh", "online.conjunction.fresh", "*.tie", "realize.zero", "*.tensor"]
    run = quick(halfspec.Command(SERVE), only=only)
    assert (run["verdict"], run["skipped_ops"], run["unsupported"]) == ("passed", [], [])
    assert all(tally["fresh"] for tally in run["operations"])


def test_the_example_adapter_passes(root, quick):
    run = quick(root / "examples/adapter.py")
    assert (run["verdict"], len(run["operations"])) == ("passed", 4)


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_example_workflow_passes_and_then_catches_a_regression(root, cli, tmp_path):
    source = (root / "examples/val.c").read_text()
    _, build, gate = re.findall(r"run: (.*)", (root / "examples/workflow.yml").read_text())

    def run(code, *more):
        (tmp_path / "val.c").write_text(code)
        subprocess.run(shlex.split(build), cwd=tmp_path, check=True)
        return cli(*shlex.split(gate)[1:], "--effort", "0.05", *more).returncode

    assert run(source, "--update-baseline") == run(source) == 0
    assert run(source.replace("truths = 0;", "truths = 1;"), "--only", "val.cnf.all-false") == 1
    assert sorted(os.listdir(tmp_path)) == ["baseline.json", "gate.xml", "val", "val.c"]


def run_pytest(folder):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-rA",
        "--tb=short",
        "-p",
        "no:hypothesispytest",
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_pytest_gets_a_test_for_each_vector(write, tmp_path):
    write("mine.py", ADAPTER)
    known = {"known_failures": ["example.paper.plus"], "answered": []}
    write("b.json", json.dumps({"format": "halfspec-baseline", "version": 1, **known}))
    write(
        "test_mine.py",
        "from halfspec import gate_tests\n"
        "test_new = gate_tests('mine.py', only='example.paper')\n"
        "test_known = gate_tests('mine.py', only='example.paper', baseline='b.json')\n"
        "test_none = gate_tests('mine.py', only='val.cnf.tie')\n"
        "def test_fixture(assert_learns):\n    assert_learns('absent')\n",
    )
    output = run_pytest(tmp_path)
    assert set(re.findall(r"^(FAILED|XFAIL) test_mine.py::(\S+)", output, re.MULTILINE)) == {
        ("FAILED", "test_new[example.paper.plus]"),
        ("XFAIL", "test_known[example.paper.plus]"),
        ("FAILED", "test_none[something-was-checked]"),
        ("FAILED", "test_fixture"),
    }
    assert ("4 passed, 1 skipped" in output, "TargetError" in output) == (True, True)


def test_the_plugin_loads_nothing_else_until_it_is_used(write, tmp_path):
    body = "print(sorted(m for m in sys.modules if m.startswith(('halfspec', 'numpy', 'mpmath'))))"
    write("test_other.py", f"import sys\ndef test_it():\n    {body}\n")
    assert "['halfspec', 'halfspec._pytest_plugin']" in run_pytest(tmp_path)


def test_assert_learns(root):
    table = halfspec.Command([sys.executable, root / "examples/table.py"])
    options = {"n": 2, "effort": 0.05, "jobs": 1}
    assert halfspec.assert_learns(table, samples=500, **options).passed
    with pytest.raises(AssertionError, match=r"(?i)refuted"):
        halfspec.assert_learns(table, samples=1, **options)


def test_help_shows_every_keyword():
    def keywords(function):
        return set(inspect.signature(function).parameters)

    assert keywords(halfspec.assert_learns) == keywords(halfspec.audit)
    assert keywords(halfspec.gate_tests) > {"baseline", "only", "timeout", "seed", "effort", "jobs"}
    assert keywords(halfspec.gate) > keywords(halfspec.gate_tests) | {"update_baseline"}
    assert keywords(halfspec.MaxSat) > {"wcnf", "max_variables", "max_clauses", "max_weight"}


def test_an_adapter_that_forks_answers_once(write, quick):
    adapter = write(
        "mine.py",
        "import os\ndef example(r):\n    os.fork()\n"
        "    return {'x': [r['b'] * i for i in r['clause']], 'y': r['b']}\n",
    )
    assert quick(adapter, only="example.order-*")["verdict"] == "passed"


@pytest.mark.slow
def test_assert_learns_takes_a_reference_and_laws():
    def constant(X, y):
        return lambda X: [1] * len(X)

    def first_label(X, y):
        return lambda X: [y[0]] * len(X)

    options = {"n": 2, "samples": 200, "effort": 0.05, "jobs": 1}
    assert halfspec.assert_learns(constant, against=constant, **options).passed
    with pytest.raises(AssertionError, match=r"(?i)refuted"):
        halfspec.assert_learns(constant, against="table", **options)
    with pytest.raises(AssertionError, match=r"(?i)refuted"):
        halfspec.assert_learns(first_label, laws="order", **options)
