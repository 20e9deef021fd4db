"""Which of our own regressions `--against` refutes, on how many points, and how quickly.

Each is audited on one core under `--class linear`, at the defaults: n = 2 and ε = 0.1.
"""

import argparse
import os
import sys
from pathlib import Path

import halfspec

sys.path.insert(0, str(Path(__file__).with_name("learners")))
from regressed import REGRESSIONS


def cpu_seconds():
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Regression | Reference | Verdict | Points | Runs | CPU seconds |")
    print("| --- | --- | --- | --- | --- | --- |")
    for new, old in REGRESSIONS:
        if options.names and new.__name__ not in options.names:
            continue
        started = cpu_seconds()
        result = halfspec.audit(new, against=old, hypotheses="linear", seed=options.seed, jobs=1)
        points = len(result.counterexample.answers) if result.counterexample else ""
        cells = [f"`{new.__name__}`", f"`{old.__name__}`", result.verdict, points]
        cells += [result.sizes[0].runs, f"{cpu_seconds() - started:.0f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
