"""The best linear classifier on samples that are hard to solve exactly.

    pip install -e '.[bench]'
    HALFSPEC_HARD=FOLDER HALFSPEC_DATA=FOLDER python benchmarks/hard.py PART [SAMPLE...]

`intervals` gives halfspec and SCIP 30 s each, on one core. `proofs` gives halfspec two jobs, and
as much time as two cores have in ten minutes. `fill` needs no files. All times are CPU times, so
other programs on the machine hardly change them. Each result is [lower bound, mistakes].
"""

import argparse
import math
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

import halfspec
from halfspec import oracles, spec

FILL_VALUE = 9.96921e36


class OutOfTimeError(Exception):
    pass


def files():
    found = sorted(Path(os.environ["HALFSPEC_HARD"]).glob("*.csv"))
    found.append(Path(os.environ["HALFSPEC_DATA"], "samples", "ionosphere.csv"))
    return {path.stem: path for path in found}


def history(sample, seconds, jobs=1):
    """The time, the lower bound and the cost, whenever one of those two moves."""
    moves, started = [], time.process_time()

    def note(lower, cost):
        moves.append((time.process_time() - started, lower, cost))

    def stop(*_):
        raise OutOfTimeError

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    with suppress(OutOfTimeError):
        oracles.erm(spec.RealHalfspaces(sample.n), sample, jobs=jobs, on_progress=note)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return moves


def interval(moves, seconds):
    when, lower, cost = max(move for move in moves if move[0] <= seconds)
    return f"{cost}, proved in {when:.1f} s" if lower == cost else f"[{lower}, {cost}]"


def scip(sample, seconds):
    """A row is given up, or has a margin of 1. The weights have no bounds, and so no big M."""
    from pyscipopt import Model, quicksum

    model = Model()
    model.hideOutput()
    cpu_clock = 1
    model.setParam("timing/clocktype", cpu_clock)
    model.setParam("limits/time", seconds)
    model.setParam("constraints/indicator/sepaalternativelp", True)
    bias, *weights = (model.addVar(lb=None) for _ in range(sample.n + 1))
    for x, y in sample:
        score = bias + quicksum(float(t) * w for t, w in zip(x, weights, strict=True))
        is_wrong = model.addVar(vtype="B", obj=1)
        model.addConsIndicator(y * score >= 1, is_wrong, activeone=False)
    model.optimize()
    lower = max(0, math.ceil(model.getDualbound() - 1e-6))
    cost = round(model.getPrimalbound()) if model.getNSols() else "none"
    return interval([(model.getSolvingTime(), lower, cost)], math.inf)


def load_the_kernels():
    rng = np.random.default_rng(0)
    for n in (5, 12):
        points, labels = rng.normal(size=(400, n)), rng.choice((1, -1), 400)
        sample = spec.RealSample.of(points.tolist(), labels.tolist())
        oracles.erm(spec.RealHalfspaces(n), sample, jobs=1, time_limit=3)


def intervals(names, seconds):
    seconds = seconds or 30
    for name in names or files():
        sample = halfspec.read_data(files()[name]).sample
        moves = history(sample, seconds)
        ours = [f"{interval(moves, t)} at {t:g} s" for t in (seconds / 30, seconds / 3, seconds)]
        print(f"{name}, {len(sample)} x {sample.n}: {'; '.join(ours)}", end="; ", flush=True)
        print(f"SCIP {scip(sample, seconds)}", flush=True)


def proofs(names, seconds):
    seconds = seconds or 2 * 600
    for name in names or ("titanic", "ionosphere", "pima"):
        moves = history(halfspec.read_data(files()[name]).sample, seconds, jobs=2)
        ours = [f"{interval(moves, seconds / k)} at {seconds / k:g} s" for k in (8, 4, 2, 1)]
        print(f"{name}: {'; '.join(ours)}", flush=True)


def fill(*_):
    """Two overlapping Gaussians, as they are and with a fill value in a tenth of one column."""
    rng = np.random.default_rng(0)
    for n in (2, 4):
        labels = rng.choice((1, -1), 500)
        points = (rng.normal(size=(500, n)) + labels[:, None] / n**0.5).round(3)
        filled = points.copy()
        filled[::10, -1] = FILL_VALUE
        samples = [spec.RealSample.of(X.tolist(), labels.tolist()) for X in (points, filled)]
        plain, hard = (min(history(s, 60)[-1][0] for _ in range(3)) for s in samples)
        print(f"500 x {n}: {plain:.3f} s, and {hard:.3f} s with fill values", flush=True)


if __name__ == "__main__":
    parts = {"intervals": intervals, "proofs": proofs, "fill": fill}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("samples", nargs="*")
    parser.add_argument("--seconds", type=float, help="of CPU time for each run")
    arguments = parser.parse_args()
    load_the_kernels()
    parts[arguments.part](arguments.samples, arguments.seconds)
