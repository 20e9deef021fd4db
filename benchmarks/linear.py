"""The best linear classifier on real-valued data, on one core.

    pip install -e '.[bench]'
    HALFSPEC_DATA=FOLDER python benchmarks/linear.py peers [SAMPLE...]
    python benchmarks/linear.py gaussians

`peers` sets the whole command beside the search alone of e01loss, and of a big-M program in HiGHS.
A peer is stopped once it has taken 10 s.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from commands import run
from peers import PeerError, peer_seconds

import halfspec
from halfspec import spec

CAP = 10
SAMPLES = {
    "voicepath": None,
    "haberman": None,
    "transfusion": None,
    "caesarian": None,
    "iris": "Iris-versicolor",
    "new-thyroid": "1",
}


def peers(*names):
    for name in names or SAMPLES:
        path = Path(os.environ["HALFSPEC_DATA"], "samples", f"{name}.csv")
        sample = halfspec.read_data(path, positive=SAMPLES[name]).sample
        for _ in range(2):  # The first run loads the kernels.
            started = time.process_time()
            cost = halfspec.erm(spec.RealHalfspaces(sample.n), sample, jobs=1).cost
            ours = time.process_time() - started
        X, y = np.array([x for x, _ in sample], dtype=float), np.array(sample.labels)
        flags = ["--positive", SAMPLES[name]] if SAMPLES[name] else []
        command = median(run("erm", path, *flags, "--jobs", 1)[0] for _ in range(5))
        times = f"the command takes {command:.2f} s, and its search {ours:.3f} s"
        print(f"{name}, {len(y)} x {sample.n}, {cost} mistakes: {times}", flush=True)
        for peer in ("e01loss cell", "e01loss comb", "e01loss purge", "big-M"):
            try:
                theirs = peer_seconds(peer, (X, y), cost, CAP)
                more, seconds = ("", theirs) if theirs else ("over ", CAP)
                outcome = f"{more}{seconds:.1f} s, {seconds / command:.1f} times the command"
            except PeerError as error:
                outcome = str(error)
            print(f"  {peer}: {outcome}", flush=True)


def gaussians():
    """Two unit Gaussians whose means are 2 apart, to four decimals, as whole commands."""
    for m, n in [(10**5, 3), (10**4, 4)]:
        rng = np.random.default_rng(0)
        y = rng.choice((1, -1), m)
        X = rng.normal(size=(m, n)) + y[:, None] / np.sqrt(n)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "sample.csv")
            np.savetxt(path, np.column_stack([X, y]), ["%.4f"] * n + ["%d"], delimiter=",")
            command = [sys.executable, "-m", "halfspec", "erm", path, "--jobs", "1", "--json"]
            started = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                result = json.load(process.stdout)
                megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1000
        line = f"{m} x {n}: {result['status']}, {result['cost']} mistakes"
        print(f"{line}, {time.perf_counter() - started:.1f} s, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    {"peers": peers, "gaussians": gaussians}[sys.argv[1]](*sys.argv[2:])
