"""A search on a Dask cluster outlives its workers, or at worst keeps its bounds."""

import logging
import os
import random
import time
from io import StringIO
from threading import Thread

import numpy as np
import pytest
from joblib import parallel_config

from halfspec._run.cluster import cluster
from halfspec.oracles._cube import split
from halfspec.oracles._errors import LostWorkError

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


@pytest.fixture
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **settings) as local, local.get_client() as own:
        yield own


def test_the_tasks_of_a_dead_worker_run_again(client, tmp_path):
    def total(numbers):
        if numbers[0] == 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return int(numbers.sum())

    tasks = [(np.full(1000, i),) for i in range(12)]
    with parallel_config(backend="dask"):
        assert split.run_all(total, tasks, None) == [1000 * i for i in range(12)]
    assert (tmp_path / "died").exists()


def test_a_cluster_without_workers_is_given_up(client, monkeypatch):
    monkeypatch.setattr(split, "_SECONDS_WITHOUT_WORKERS", 2)
    with parallel_config(backend="dask"):
        with pytest.raises(LostWorkError, match="lost the work"):
            split.run_all(lambda: os._exit(1), [()], None)
        client.retire_workers(list(client.nthreads()), close_workers=True)
        client.cluster.scale(0)
        client.cluster.sync(client.cluster._correct_state)
        with pytest.raises(LostWorkError, match="no worker left"):
            split.run_all(abs, [(1,)], None)


def test_the_bounds_outlive_the_cluster(client, real_cli, write):
    rng = random.Random(0)
    clauses = [[v * rng.choice((1, -1)) for v in rng.sample(range(1, 61), 3)] for _ in range(3000)]
    file = write("a.cnf", "p cnf 60 3000\n" + "".join("{} {} {} 0\n".format(*c) for c in clauses))

    def close_once_busy():
        deadline = time.monotonic() + 60
        while not any(client.processing().values()) and time.monotonic() < deadline:
            time.sleep(0.05)
        client.cluster.close()

    closer = Thread(target=close_once_busy)
    closer.start()
    address = client.scheduler.address
    run = real_cli("val", file, "--scheduler", address, "--time-limit", 150, "--json")
    closer.join()
    assert "the cluster lost the work" in run.stderr, run.stderr
    assert (run.returncode, run.json["status"]) == (3, "bounded")
    assert run.json["lower"] < run.json["cost"]


def test_leaving_a_cluster_that_is_gone_prints_no_traceback(client, monkeypatch):
    printed = StringIO()
    monkeypatch.setattr(
        logging.getLogger("distributed"), "handlers", [logging.StreamHandler(printed)]
    )
    with cluster(client.scheduler.address):
        own = client.cluster
        client.close()
        own.close()
        time.sleep(1)
        printed.truncate(0)
    assert "Traceback" not in printed.getvalue()
