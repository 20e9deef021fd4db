"""The gate on the faulty and the sound implementations of benchmarks/implementations.

With --time, the seconds that the gate itself takes on val, example and erm.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import halfspec

FOLDER = Path(__file__).resolve().with_name("implementations")
OPS = "val weighted_val example erm real_erm realize decompose sample_size fit predict"


def adapter(path, module, name):
    path.write_text(
        f"import sys\nsys.path.insert(0, {str(FOLDER)!r})\n"
        f"import {module}\nit = {module}.{name}()\n"
        f"globals().update((op, getattr(it, op, None)) for op in {OPS.split()})\n"
    )
    return path


def detection(scratch, effort, seed):
    sys.path.insert(0, str(FOLDER))
    import faulty_ops
    import sound_ops

    wrong = 0
    print("| Implementation | Verdict | Failures | The shortest |\n| --- | --- | --- | --- |")
    for module, verdict in [(faulty_ops, "failed"), (sound_ops, "passed")]:
        for kind in module.ALL:
            path = adapter(scratch / "adapter.py", module.__name__, kind.__name__)
            run = halfspec.gate(path, effort=effort, seed=seed, jobs=1)
            first = run.failures[0]["id"] if run.failures else ""
            print(
                f"| {kind.__name__} | {run.verdict} | {len(run.failures)} | {first} |", flush=True
            )
            wrong += run.verdict != verdict
    return wrong


def timing(seed):
    """The implementation is a child process, so this process's CPU time is the gate's own."""
    serve = halfspec.Command([sys.executable, "-m", "halfspec", "serve"])
    started = time.monotonic()
    run = halfspec.gate(serve, only=["val", "example", "erm"], seed=seed)
    seconds = time.monotonic() - started
    print(
        f"{run.to_json()['passed']} cases: {time.process_time():.1f} s of the gate's own CPU time"
    )
    print(f"{seconds:.1f} s on the clock, with the implementation's time")
    return not run.passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", action="store_true")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.time:
            sys.exit(timing(options.seed))
        sys.exit(detection(Path(folder), options.effort, options.seed) > 0)
