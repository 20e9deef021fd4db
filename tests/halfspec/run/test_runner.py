"""The one scheduler."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from halfspec._core.running import RunOptions
from halfspec._run.faults import Fault, InternalError
from halfspec._run.resident import stage
from halfspec._run.runner import Runner
from halfspec._run.worker import Stopped

SPINS = """
import os, tempfile
from halfspec._core.running import RunOptions
from halfspec._run.runner import Runner

def spin(_):
    tempfile.mkdtemp()
    open(f"worker-{os.getpid()}", "w").close()
    while True:
        pass

with Runner(RunOptions(jobs=2), trusted=True) as runner:
    list(runner.as_completed(spin, range(2)))
"""


def reciprocal(number):
    """This module cannot be imported, so its functions have to travel whole."""
    if number < 0:
        os.abort()
    return 1 / number


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_results_come_in_order_and_a_fault_spoils_only_its_own_job():
    with Runner(RunOptions(jobs=2)) as runner:
        results = dict(runner.map(reciprocal, [1, 0, -1, 2, 4]))
    assert list(results) == [1, 0, -1, 2, 4]
    assert [results[number] for number in (1, 2, 4)] == [1, 0.5, 0.25]
    assert "ZeroDivisionError" in results[0].message
    assert "killed by signal" in results[-1].message


def test_trusted_work_with_one_job_stays_in_this_process():
    with Runner(RunOptions(jobs=1), trusted=True) as runner:
        assert runner.call(os.getpid) == os.getpid()
        assert isinstance(dict(runner.as_completed(reciprocal, [0]))[0], Fault)


def test_the_resident_stays_until_a_call_hangs():
    def add(resident, seconds):
        with stage("add"):
            time.sleep(seconds)
        resident.append(seconds)
        return len(resident)

    with Runner(RunOptions(jobs=1, timeout=2), list) as runner:
        first, second, hang, anew = (result for _, result in runner.map(add, [0, 0, 1000, 0]))
    assert (first, second, anew) == (1, 2, 1)
    assert (hang.kind, hang.stage) == ("hang", "add")


def test_no_call_starts_past_the_time_limit():
    with Runner(RunOptions(jobs=1, time_limit=0)) as runner, pytest.raises(Stopped):
        runner.call(os.getpid)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_and_their_folders_end_with_their_parent(tmp_path, ending):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", SPINS], cwd=tmp_path, env=environment) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.glob("worker-*"))) == 2)
            assert list(scratch.iterdir())
        finally:
            parent.send_signal(ending)
    workers = [int(path.name.removeprefix("worker-")) for path in tmp_path.glob("worker-*")]
    wait_until(lambda: not any(map(psutil.pid_exists, workers)) and not list(scratch.iterdir()))


@pytest.mark.parametrize(
    "options", [{"seed": -1}, {"seed": 0.5}, {"jobs": 0}, {"effort": 0}, {"timeout": float("nan")}]
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        RunOptions(**options)


def test_an_exception_outside_a_stage_is_not_held_against_the_code_under_test():
    with Runner(RunOptions(jobs=1), list) as runner, pytest.raises(InternalError, match="pop"):
        runner.call(list.pop)
