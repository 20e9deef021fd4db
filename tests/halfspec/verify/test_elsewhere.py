"""Users' claims and their proofs under pytest, in a notebook and on a cluster."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PROOFS = """
def checked_square(n):
    assert n == n
    return n * n

@claim("my.square", prove=True)
def test_square(n: int):
    return checked_square(n) >= 0

@claim("my.size", prove=True)
def same_name(n: int):
    return abs(n) >= 0

@claim("my.false")
def same_name(n: int):
    return n * n <= n
"""


def python(tmp_path, *words):
    done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_pytest_runs_each_claim_of_a_file(stated, tmp_path):
    stated(PROOFS + "\ndef test_ordinary(): pass\n")
    printed = python(tmp_path, "-m", "pytest", "mine.py", "-v", "-W", "error")
    assert "1 failed, 3 passed" in printed
    assert "mine.py::my.false FAILED" in printed
    assert "n * n = 1" in printed
    assert "Repeat with: pytest mine.py::my.false" in printed
    assert "1 passed" in python(tmp_path, "-m", "pytest", "mine.py::my.size")


def test_other_peoples_tests_load_nothing_more_and_rewrite_nothing(write, tmp_path):
    test = """
import sys

def test_it():
    assert {m for m in sys.modules if "halfspec." in m} == {"halfspec._pytest_plugin"}
    import halfspec.spec.vectors
    assert type(halfspec.spec.vectors.__loader__).__name__ == "SourceFileLoader"
"""
    write("test_theirs.py", test)
    script = "import halfspec, pytest; pytest.main(['-W', 'error'])"
    assert "1 passed in" in python(tmp_path, "-c", script)


@pytest.mark.parametrize(
    ("prelude", "signature", "body", "proof"),
    [
        (
            "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    n: int",
            "n: Small",
            "Box(n).n == n",
            "proved",
        ),
        ("from beside import double", "n: Small", "double(n) == n + n", "proved"),
        ("import functools\n@functools.cache\ndef f(n): return n", "n: Small", "f(n) == n", None),
        ("import threading\nlock = threading.Lock()", "n: Small", "not lock.locked()", None),
        ("Unit = st.floats(0, 1)\nUnit.validate()", "x: Annotated[float, Unit]", "x <= 1", None),
    ],
    ids=["a dataclass", "a file beside it", "a cache", "a lock", "a strategy"],
)
def test_whatever_a_claim_uses_it_works_on_two_jobs(
    real_cli, stated, write, prelude, signature, body, proof
):
    write("beside.py", "def double(n): return 2 * n")
    other = '@claim("my.other")\ndef other(): return True'
    stated(f'{prelude}\n@claim("my.own")\ndef own({signature}): return {body}\n{other}')
    run = real_cli("verify", "mine.py", "--jobs", 2, "--json")
    assert (run.returncode, run.json["claims"][0]["proof"]) == (0, proof)


NOTEBOOK = """
import pathlib, halfspec
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
shell.run_cell("from __future__ import annotations").raise_error()
shell.run_cell({magic!r} + pathlib.Path("mine.py").read_text()).raise_error()

def show(jobs=2):
    claims = halfspec.verify("my.*", jobs=jobs).claims
    print([claim.proof for claim in claims], claims[-1].values[0].value, claims[-1].repeat)
"""
SHOWN = "['proved', 'proved', None] 1 halfspec.verify(['my.false'], profile='quick', seed=0)"


@pytest.fixture
def notebook(stated, tmp_path, monkeypatch):
    pytest.importorskip("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    stated(PROOFS.replace("def same_name", "def size", 1))
    return lambda magic, last: python(tmp_path, "-c", NOTEBOOK.format(magic=magic) + last)


@pytest.mark.parametrize("magic", ["", "%%time\n"])
def test_a_notebooks_claims_are_proved_on_any_number_of_jobs(notebook, magic):
    printed = notebook(magic, "show(1); show(2); print(halfspec.explain('my.size').code)")
    assert printed.count(SHOWN) == 2
    assert "return abs(n) >= 0" in printed


def test_a_notebooks_source_reaches_a_cluster(notebook):
    pytest.importorskip("distributed")
    script = """
from distributed import LocalCluster

with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as c:
    with halfspec.cluster(c.scheduler_address):
        show()
"""
    assert SHOWN in notebook("%%time\n", script)
