"""Standard streams that are full or closed."""

import os
import subprocess
import sys

import pytest

ADAPTER = "def example(r):\n    return {'x': [r['b'] * i for i in r['clause']], 'y': r['b']}"
GATE = "gate a.py --only example.paper --junit out.xml --html out.html"
needs_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def shell(tmp_path, write):
    write("a.py", ADAPTER)

    def run(words, **streams):
        command = ["sh", "-c", f'exec "$0" -m halfspec {words}', sys.executable]
        return subprocess.run(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **streams)

    return run


@needs_full
def test_a_full_disk_is_no_verdict_and_loses_no_file(shell, tmp_path):
    run = shell(f"{GATE} > /dev/full")
    assert (run.returncode, run.stderr) == (2, "Error: standard output: No space left on device\n")
    assert 'failures="0"' in (tmp_path / "out.xml").read_text()
    assert (tmp_path / "out.html").exists()


@needs_full
@pytest.mark.parametrize("words", ["--help > /dev/full 2>&1", "val missing.cnf 2> /dev/full"])
def test_a_full_standard_error_does_no_harm(shell, words):
    assert shell(words).returncode == 2


def test_a_closed_pipe_ends_quietly(shell):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        run = shell("generate --n 5 --m 5", stdout=pipe)
    assert (run.returncode, run.stderr) == (141, "")


def test_a_closed_input_is_bad_input_and_not_an_empty_file(shell):
    run = shell("val - <&-")
    assert (run.returncode, run.stderr) == (2, "Error: standard input: it is closed\n")


@pytest.mark.slow
def test_a_job_runs_with_every_stream_closed(shell, tmp_path):
    assert shell(f"{GATE} <&- >&- 2>&-").returncode == 0
    assert 'failures="0"' in (tmp_path / "out.xml").read_text()
