"""What the audit of `--class linear` finds in our own learners with faults of real numbers.

Each is audited on one core, at the defaults: n = 2 and ε = δ = 0.1.
"""

import argparse
import sys
import time
from pathlib import Path

import halfspec

sys.path.insert(0, str(Path(__file__).with_name("learners")))
from real import FAULTY, SOUND


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    print("| Learner | Verdict | Points | Runs | Seconds |\n| --- | --- | --- | --- | --- |")
    for learner in FAULTY + SOUND:
        started = time.monotonic()
        result = halfspec.audit(learner, hypotheses="linear", seed=seed, jobs=1)
        points = len(result.counterexample.answers) if result.counterexample else ""
        name = f"`{learner.__name__}`" + (" (sound)" if learner in SOUND else "")
        cells = [name, result.verdict, points, result.sizes[0].runs]
        print("|", " | ".join(map(str, cells)), f"| {time.monotonic() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
