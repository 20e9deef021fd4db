"""What runs where the POSIX modules are missing, as they are on Windows."""

import pytest

pytestmark = pytest.mark.slow

HIDE_POSIX = """
import os, signal, sys
for name in ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"):
    sys.modules[name] = None
for name in ("fork", "getpgid", "killpg", "pread", "sched_getaffinity", "setsid"):
    delattr(os, name)
for name in ("SIGALRM", "SIGHUP", "alarm", "pthread_sigmask", "setitimer"):
    delattr(signal, name)
"""


@pytest.fixture
def without_posix(real_cli, write, tmp_path):
    write("sitecustomize.py", HIDE_POSIX)
    write("a.csv", "x,y\n0.5,0\n1.5,1\n2.5,0\n")
    write("a.cnf", "p cnf 3 2\n1 2 3 0\n1 2 -3 0\n")
    write("mine.py", "def val(request): pass")
    return lambda words: real_cli(*words.split(), PYTHONPATH=str(tmp_path))


def test_the_claims_and_the_oracles_run(without_posix):
    assert "pac.occam" in without_posix("claims").stdout
    assert without_posix("verify pac.occam vc.rankings --jobs 2 --json").json["passed"]
    assert without_posix("explain vc.rankings").returncode == 0
    assert without_posix("val a.cnf --time-limit 60 --json").json["cost"] == 0
    assert without_posix("erm a.csv --certificate proof --json").json["cost"] == 1
    assert without_posix("check a.csv proof --json").json["status"] == "optimal"


@pytest.mark.parametrize(
    "words",
    [
        "audit table",
        "samples table",
        "compare table erm",
        "gap a.csv exact",
        "gate mine.py",
        "refute a.cnf",
        "tradeoff",
    ],
)
def test_a_command_that_runs_other_code_refuses_in_one_line(without_posix, words):
    run = without_posix(words)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "Windows" in run.stderr
