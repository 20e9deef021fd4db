"""How often the audit refutes a sound learner that fails with probability exactly δ.

It fails so on every distribution where being always wrong costs more than ε, which is the hardest
case for a search that may pick its distribution and its moment to stop. With --against,
its mean error is so exactly ε above its reference's on every distribution without noise.
"""

import argparse
import sys
from pathlib import Path

from scipy.stats import binomtest

import halfspec

sys.path.insert(0, str(Path(__file__).with_name("learners")))
from sound import RarelyWrong, Table


class WrongAsOftenAsAllowed(RarelyWrong):
    rate = 0.1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--alpha", type=float, default=0.5)
    parser.add_argument("--against", action="store_true")
    options = parser.parse_args()
    # Three points, so that the table under it all but never fails by itself.
    claim = {"n": 1, "k": 1, "samples": 3000, "delta": WrongAsOftenAsAllowed.rate}
    claim |= {"alpha": options.alpha, "effort": 0.25, "jobs": 1}
    if options.against:
        claim |= {"against": Table, "realizable": True, "samples": 200, "effort": 0.05}
    verdicts = [
        halfspec.audit(WrongAsOftenAsAllowed, **claim, seed=seed).verdict
        for seed in range(options.seeds)
    ]
    assert set(verdicts) <= {"passed", "refuted"}
    refuted = verdicts.count("refuted")
    low, high = binomtest(refuted, options.seeds).proportion_ci()
    print(f"At alpha = {options.alpha}, {refuted} of {options.seeds} audits refuted it.")
    print(
        f"The rate is {refuted / options.seeds:.3f}, and its 95% interval {low:.3f} to {high:.3f}."
    )


if __name__ == "__main__":
    main()
