"""Statistical tests, for random code whose law cannot be computed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import islice
from math import ceil, log, sqrt

import numpy as np

from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Distribution, Sample
from halfspec.spec.models import Learner, is_accurate

MISS = Fraction(1, 10)
"""The chance of missing a fault of the size that a test states."""
MOST_OUTCOMES = 1000


def draw(d: Distribution, m: int, rng: np.random.Generator) -> Sample:
    """m independent examples."""
    examples = list(d)
    picks = rng.choice(len(examples), size=m, p=[float(p) for p in d.values()])
    return [examples[i] for i in picks.tolist()]


def is_pac(
    learner: Learner,
    d: Distribution,
    m: int,
    opt: Rational,
    epsilon: Fraction,
    delta: Fraction,
    *,
    runs: int,
    false_alarm: Fraction,
    rng: np.random.Generator,
) -> bool:
    """False if the runs refute Pr[Err(h) > OPT + ε] ≤ δ. Each run's error is exact."""

    def fails() -> bool:
        return not is_accurate(learner(draw(d, m, rng)), d, opt, epsilon)

    return is_rare(fails, delta, runs=runs, false_alarm=false_alarm)


def rate_margin(runs: int) -> Fraction:
    """The least g, in thousandths, with (1 − g)^runs ≤ 1/10."""
    return Fraction(ceil(1000 * (1 - float(MISS) ** (1 / runs))), 1000)


def is_rare(
    event: Callable[[], bool], bound: Fraction, *, runs: int, false_alarm: Fraction
) -> bool:
    """False if the runs refute Pr[event] ≤ bound, by Wald's sequential test.

    An event that never happens is tried at most `runs` times, and others until the evidence
    decides. By Ville's inequality, a true bound is refuted with probability at most `false_alarm`,
    and one that is `rate_margin(runs)` too low survives with at most 1/10.
    """
    if bound >= 1:
        return True
    if bound <= 0:
        return not any(event() for _ in range(runs))
    faulty = bound + rate_margin(runs) * (1 - bound)
    if_seen, if_not = faulty / bound, (1 - faulty) / (1 - bound)
    odds = Fraction(1)
    while MISS < odds < 1 / false_alarm:
        odds *= if_seen if event() else if_not
    return odds <= MISS


def _surprise_allowed(false_alarm: Fraction) -> float:
    """The false alarm is shared by both tails of each outcome's count."""
    return log(2 * MOST_OUTCOMES / false_alarm)


def law_margin(runs: int, false_alarm: Fraction) -> float:
    """`has_law` finds a probability that is this far off nine times in ten (Hoeffding, Pinsker)."""
    return (sqrt(_surprise_allowed(false_alarm)) + sqrt(-log(MISS))) / sqrt(2 * runs)


def has_law(
    outcomes: Iterable[Hashable],
    law: Mapping[Hashable, Fraction],
    *,
    runs: int,
    false_alarm: Fraction,
) -> bool:
    """False if the first `runs` outcomes refute that they are independent draws from the law.

    Each count is held to Chernoff's bound, in its form with the relative entropy.
    """
    if len(law) > MOST_OUTCOMES or sum(law.values()) != 1:
        raise ValueError(f"a law has at most {MOST_OUTCOMES} probabilities, which add up to 1")
    counts = Counter(islice(outcomes, runs))
    if counts.total() < runs:
        raise ValueError(f"the test needs {runs} outcomes, and got {counts.total()}")
    if not all(law.get(outcome) for outcome in counts):
        return False

    def surprise(count: int, p: Fraction) -> float:
        sides = ((count, p), (runs - count, 1 - p))
        return sum(seen * log(seen / (runs * chance)) for seen, chance in sides if seen)

    return all(surprise(counts[x], p) <= _surprise_allowed(false_alarm) for x, p in law.items())
