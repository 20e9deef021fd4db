"""The exact oracles beside other solvers, in CPU time on one core.

    pip install -e '.[bench]'
    OPENBLAS_NUM_THREADS=1 python benchmarks/solvers.py val [N [ROW...]]
    OPENBLAS_NUM_THREADS=1 python benchmarks/solvers.py erm|large|certificates
    OPENBLAS_NUM_THREADS=1 python benchmarks/solvers.py file FORMULA [PEER...]

A peer is stopped once it has taken over a second, and a fifth more than the aim allows. With N,
only the first N seeds meet all four peers, and the others meet the one that suits the row.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peers import peer_seconds

import halfspec
from halfspec import oracles, spec

SEEDS = range(5)
VAL_PEERS = ["toulbar2", "RC2", "Z3", "CP-SAT"]
ROWS = [
    *(("maj", n, m) for n, m in [(20, 400), (32, 1024), (40, 400), (44, 1936), (50, 250)]),
    *(("cnf", n, m) for n, m in [(30, 600), (40, 1600), (50, 500), (70, 350)]),
]


def point(n, rng):
    return spec.vector(v * rng.choice((1, -1)) for v in rng.sample(range(1, n + 1), 3))


def formula(kind, n, m, seed):
    rng = random.Random(seed)
    return spec.Formula(n, [point(n, rng) for _ in range(m)], kind)


def noisy_sample(n, m, seed):
    """A random halfspace labels points with three nonzeros, and a tenth of the labels flip."""
    rng = random.Random(seed)
    h = spec.Halfspace([round(1000 * rng.gauss(0, 1)) for _ in range(n)])
    points = [point(n, rng) for _ in range(m)]
    return spec.Halfspaces(n, 3), [(x, -h(x) if rng.random() < 0.1 else h(x)) for x in points]


def timed(function, *arguments, **keywords):
    started = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - started, result


def solve(problem):
    if isinstance(problem, spec.Formula):
        return halfspec.val(problem, jobs=1)
    return halfspec.erm(*problem, jobs=1)


def spread(numbers, form=".3g"):
    return f"{median(numbers):{form}} ({min(numbers):{form}} to {max(numbers):{form}})"


def compare(name, problems, peers, aim, full_seeds=5):
    ours, ratios, finished = [], [], []
    for seed, problem in enumerate(problems):
        seconds, result = timed(solve, problem)
        best, winner = max(1, 1.2 * aim * seconds), None
        for peer in peers if seed < full_seeds else peers[:1]:
            if theirs := peer_seconds(peer, problem, result.cost, best):
                best, winner = theirs, peer
        ours.append(seconds)
        ratios.append(best / seconds)
        if winner:
            finished.append(f"{winner} in {best:.2f} s, {best / seconds:.0f}x")
    print(f"{name}: {spread(ours)} s, ratio at least {min(ratios):.0f}; {finished}", flush=True)


def val(full_seeds=5, *rows):
    for kind, n, m in [ROWS[int(row) - 1] for row in rows] or ROWS:
        problems = [formula(kind, n, m, seed) for seed in SEEDS]
        peers = sorted(VAL_PEERS, key=lambda peer: peer != ("RC2" if n == 70 else "toulbar2"))
        aim = 200 if (n, m) == (32, 1024) else 30
        compare(f"{kind} {n}/{m}", problems, peers, aim, int(full_seeds))


def file(path, *peers):
    compare(Path(path).name, [halfspec.read_dimacs(path)], peers or VAL_PEERS, 30)


def erm():
    for peer in ("the z3 engine", "Z3's Optimize"):
        compare(f"ERM 12/3/200, {peer}", [noisy_sample(12, 200, s) for s in SEEDS], [peer], 10)
    chain = [(1,), (2,), *((2 - i, 1 - i, i) for i in range(3, 101))]
    sample = [(tuple(b * i for i in x), b) for x in chain for b in (1, -1)]
    seconds, result = timed(solve, (spec.Halfspaces(100, 3), sample))
    print(f"Fibonacci chain, n = 100: cost {result.cost} in {seconds:.2f} s")


def large():
    def as_binary_erm(seed):
        return spec.BinaryHalfspaces(50), [(x, 1) for x in formula("maj", 50, 2500, seed).clauses]

    for name, make in [
        ("maj 50/2500", lambda seed: formula("maj", 50, 2500, seed)),
        ("binary ERM 50/3/2500", as_binary_erm),
        ("ERM 12/3/2000", lambda seed: noisy_sample(12, 2000, seed)),
    ]:
        seconds, results = zip(*(timed(solve, make(seed)) for seed in SEEDS), strict=True)
        print(f"{name}: {spread(seconds)} s, costs {[r.cost for r in results]}", flush=True)


def certificates():
    for name, make in [
        ("maj 24/576", lambda seed: formula("maj", 24, 576, seed)),
        ("cnf 50/300", lambda seed: formula("cnf", 50, 300, seed)),
        ("ERM 12/3/200", lambda seed: noisy_sample(12, 200, seed)),
    ]:
        rows = []
        for problem in map(make, SEEDS):
            with tempfile.TemporaryDirectory() as scratch:
                path = Path(scratch, "proof.json")
                writing, _ = timed(halfspec.certify, problem, solve(problem), path)
                checking, verdict = timed(halfspec.check, problem, path)
                assert verdict.status == "optimal"
                rows.append((writing, checking, path.stat().st_size / 1000))
        writing, checking, size = map(spread, zip(*rows, strict=True))
        print(f"{name}: written in {writing} s, checked in {checking} s, {size} kB", flush=True)


if __name__ == "__main__":
    # Imports and numba's cache are loaded before any clock starts.
    for engine in ("polynomial", "propagation", "rc2", "enumeration"):
        oracles.val(formula("cnf", 12, 200, 0), engine=engine)
    solve(noisy_sample(6, 100, 0))
    globals()[sys.argv[1]](*sys.argv[2:])
