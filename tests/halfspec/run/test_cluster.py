"""A real scheduler with two workers, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.importorskip("distributed")

LEARNER = """
import os, time
import numpy as np
class Mine:
    def fit(self, X, y):
        open("on-" + os.environ.get("WORKER", "client"), "w").close()
        time.sleep(0.005)
        self.w = y @ X
    def predict(self, X):
        return np.where(X @ self.w >= 0, 1, -1)
"""


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder, self.workers = stack, folder, {}
        file = folder / "scheduler.json"
        self._start(
            "scheduler",
            "--port",
            "0",
            "--scheduler-file",
            file,
            "--dashboard-address",
            "127.0.0.1:0",
        )
        while not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, name):
        options = ("--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0")
        self.workers[name] = self._start("worker", self.address, *options, name=name)

    def tasks_run(self):
        return sum(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    def _start(self, *arguments, name=""):
        dask = Path(sys.executable).with_name("dask")
        command = [
            "env",
            f"WORKER={name}",
            dask,
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    from distributed import Client

    with ExitStack() as stack:
        started = Cluster(stack, tmp_path_factory.mktemp("cluster"))
        for name in "ab":
            started.add_worker(name)
        started.client = stack.enter_context(Client(started.address, set_as_default=False))
        started.client.wait_for_workers(2, timeout=120)
        yield started


def without_seconds(text):
    return json.loads(text, object_hook=lambda d: {k: v for k, v in d.items() if k != "seconds"})


@pytest.mark.slow
def test_results_equal_the_local_ones_also_when_a_worker_is_killed(cluster, cli, write, tmp_path):
    write("mine.py", LEARNER)
    verify = ("verify", "domain.s*", "--json")
    assert cli(*verify, "--scheduler", cluster.address).json == cli(*verify, "--jobs", 1).json
    cli("generate", "--kind", "maj", "--n", 50, "--m", 2500, "-o", "hard.cnf")
    val = ("val", "hard.cnf", "--kind", "maj", "--engine", "polynomial", "--json")
    before = cluster.tasks_run()
    assert cli(*val, "--scheduler", cluster.address).json == cli(*val, "--jobs", 1).json
    assert cluster.tasks_run() > before

    audit = ("audit", "mine.py:Mine", "--n", "3", "--samples", "500", "--effort", "0.2", "--json")
    tradeoff = ("tradeoff", "--only", "--learner", "mine.py:Mine", "--n", "5,6,7", "--json")
    for victim, job in zip("ab", (audit, tradeoff), strict=True):
        command = [sys.executable, "-m", "halfspec", *job, "--scheduler", cluster.address]
        (tmp_path / f"on-{victim}").unlink(missing_ok=True)
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as remote:
            while not (tmp_path / f"on-{victim}").exists():
                assert remote.poll() is None
                time.sleep(0.005)
            cluster.workers[victim].kill()
            printed = remote.stdout.read()
        assert not (tmp_path / "on-client").exists()
        local = cli(*job, *(["--out", "local"] if job is tradeoff else []), "--jobs", 1)
        assert (remote.returncode, without_seconds(printed)) == (
            local.returncode,
            without_seconds(local.stdout),
        )
        (tmp_path / "on-client").unlink()
        if job is audit:
            cluster.add_worker("c")


def test_a_malformed_address_is_bad_usage(cli):
    run = cli("verify", "domain.size", "--scheduler", "nonsense://127.0.0.1")
    assert (run.returncode, "no Dask scheduler answers" in run.stderr) == (2, True)
