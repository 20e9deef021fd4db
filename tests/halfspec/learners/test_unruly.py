"""Learners that fork or print escape codes, and commands that are told to end."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import halfspec

FORKING = Path(__file__).with_name("forking.py")
SLOW = """
import os, subprocess, sys, tempfile, time

def linger():
    tempfile.mkdtemp()
    child = subprocess.Popen(["sleep", "1000"], start_new_session=True)
    with open("pids.part", "w") as file:
        print(os.getpid(), child.pid, file=file)
    os.rename("pids.part", "pids")
    time.sleep(1000)

class Slow:
    def fit(self, X, y):
        linger()
    def predict(self, X):
        pass

def val(request):
    linger()
"""
LOUD = """
class Loud:
    def fit(self, X, y):
        print("\\x1b]0;title\\x07")
        raise ValueError("\\x1b[2J\\x9b31m")
    def predict(self, X):
        pass

globals()["\\x1b[31mRed"] = Loud
"""


@pytest.mark.slow
def test_a_learner_that_forks_does_not_stop_a_comparison(cli):
    learners = [f"{FORKING}:{name}" for name in ("Table", "ChildReturns", "ChildExits")]
    run = cli("compare", *learners, "--n", 3, "--samples", 2000, "--effort", 0.05, "--jobs", 1)
    assert run.returncode == 0
    assert run.stdout.count("passed") >= 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "audit slow.py:Slow --n 2",
        f"audit slow.py:Slow --n 2 --python {sys.executable}",
        "samples slow.py:Slow --n 2",
        "compare slow.py:Slow table --n 2",
        "gap a.csv slow.py:Slow",
        "gate slow.py",
    ],
    ids=lambda words: words.replace(sys.executable, "PATH"),
)
def test_sigterm_writes_the_report_and_leaves_nothing_behind(tmp_path, write, words):
    write("slow.py", SLOW)
    write("a.csv", "x,y\n0.5,0\n1.5,1\n2.5,0\n")
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "halfspec", *words.split(), "--jobs", "1", "--json"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as command:
        while not (tmp_path / "pids").exists():
            assert command.poll() is None
            time.sleep(0.02)
        # As `timeout` does it: to the process, and then to its group.
        command.terminate()
        time.sleep(0.01)
        os.killpg(command.pid, signal.SIGTERM)
        report = json.loads(command.stdout.read())
    assert (command.returncode, bool(report)) == (3, True)
    assert not any(psutil.pid_exists(int(pid)) for pid in (tmp_path / "pids").read_text().split())
    assert list(scratch.iterdir()) == []


@pytest.mark.slow
def test_escape_codes_reach_no_terminal(cli, write):
    path, name = write("loud.py", LOUD), "\x1b[31mRed"
    write("a.csv", "x,y\n0.5,0\n1.5,1\n2.5,0\n")
    quick = ("--n", 2, "--effort", 0.05, "--jobs", 1)
    texts = [str(halfspec.audit(f"{path}:{name}", n=2, effort=0.05, jobs=1))]
    for words in [
        ("compare", f"loud.py:{name}", "table", *quick),
        ("gap", "a.csv", f"loud.py:{name}"),
    ]:
        run = cli(*words)
        texts.append(run.stdout + run.stderr)
    for text in texts:
        assert "31mRed" in text
        assert not {"\x1b", "\x07", "\x9b"} & set(text)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_an_annotation_may_name_what_only_a_type_checker_imports(write):
    path = write(
        "typed.py",
        "class Typed:\n"
        "    def __init__(self, random_state: Seed = None): pass\n"
        "    def sample_size(self, n: Size, k, epsilon, delta, size: Size): return 50\n"
        "    def fit(self, X: Matrix, y): self.known = dict(zip(map(bytes, X), y))\n"
        "    def predict(self, X: Matrix): return [self.known.get(bytes(x), 1) for x in X]\n",
    )
    assert halfspec.audit(f"{path}:Typed", hypotheses="conjunction", n=1, effort=0.05, jobs=1)
