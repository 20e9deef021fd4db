"""Statistical tests, for random code whose law cannot be computed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import ceil, inf, isnan, log, log1p, sqrt
from typing import Literal, SupportsFloat

import numpy as np

from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Distribution, Sample
from halfspec.spec.models import Learner, is_accurate

MISS = Fraction(1, 10)
"""The chance of missing a fault of the size that a test states."""
_STRICT_MISS = 1 / 20
"""For a small bound, Wald's test misses almost as often as it may, so it is given less room."""
FACTOR = 4
"""A probability that is this many times its bound is such a fault, however small the bound."""
MOST_RUNS = 100_000
MOST_OUTCOMES = 1000
_ROUNDING = 1e-12


def draw(d: Distribution, m: int, rng: np.random.Generator) -> Sample:
    """m independent examples."""
    examples = list(d)
    picks = rng.choice(len(examples), size=m, p=[float(p) for p in d.values()])
    return [examples[i] for i in picks.tolist()]


@dataclass(frozen=True)
class MeasuredRate:
    """How often an event happened, beside the bound on its probability."""

    events: int
    runs: int
    bound: float
    verdict: Literal["passed", "refuted", "inconclusive"]
    """It is inconclusive if the runs were too few to tell the bound from four times the bound."""

    @property
    def rate(self) -> float:
        return self.events / self.runs if self.runs else 0.0

    def __str__(self) -> str:
        return f"rate {self.rate:.2g} in {self.runs:,} runs, bound {self.bound:.2g}"


def failure_event(
    learner: Learner,
    d: Distribution,
    m: int,
    opt: Rational,
    epsilon: Fraction,
    rng: np.random.Generator,
) -> Callable[[], bool]:
    """The event Err(h) > OPT + ε, on a fresh sample each time. Each run's error is exact."""
    return lambda: not is_accurate(learner(draw(d, m, rng)), d, opt, epsilon)


def rate_margin(runs: int) -> Fraction:
    """The least g, in thousandths, with (1 − g)^runs ≤ 1/10."""
    return Fraction(ceil(1000 * (1 - float(MISS) ** (1 / runs))), 1000)


def measure_rate(
    event: Callable[[], bool],
    bound: SupportsFloat,
    *,
    runs: int,
    false_alarm: Fraction,
    most_runs: int = MOST_RUNS,
) -> MeasuredRate:
    """Test Pr[event] ≤ bound, by Wald's sequential test against a faulty probability.

    That is four times the bound, or the one that `runs` runs would show if that is nearer. By
    Ville's inequality, a true bound is refuted with probability at most `false_alarm`, and the
    faulty probability passes with at most 1/10. A bound of 0 gets `runs` ordinary tests.
    """
    p = float(bound)
    if isnan(p):
        raise ValueError("the bound on a probability is NaN")
    if not 0 <= p < 1 - _ROUNDING:
        return MeasuredRate(0, 0, p, "passed" if p > 0 else "refuted")
    if p == 0:
        first = next((run for run in range(1, runs + 1) if event()), None)
        return MeasuredRate(1, first, p, "refuted") if first else MeasuredRate(0, runs, p, "passed")

    shown_by_runs = p + float(rate_margin(runs)) * (1 - p)
    if shown_by_runs <= FACTOR * p:
        return _wald(event, p, shown_by_runs, float(MISS), false_alarm, inf)
    most_runs = max(most_runs, runs)
    if most_runs * (log1p(-p) - log1p(-FACTOR * p)) >= -log(_STRICT_MISS):
        return _wald(event, p, FACTOR * p, _STRICT_MISS, false_alarm, most_runs)
    # It cannot pass in so few runs, but a larger fault can still refute it.
    shown_by_most = min(p + (1 - p) / most_runs, (1 + p) / 2)
    return _wald(event, p, max(shown_by_most, FACTOR * p), 0, false_alarm, most_runs)


def _wald(
    event: Callable[[], bool],
    bound: float,
    faulty: float,
    miss: float,
    false_alarm: Fraction,
    most_runs: float,
) -> MeasuredRate:
    """Run until the odds of `faulty` against `bound` fall to `miss`, or reach 1/false_alarm."""
    if_seen, if_not = log(faulty) - log(bound), log1p(-faulty) - log1p(-bound)
    passing = log(miss) + _ROUNDING if miss else -inf
    refuting = -log(false_alarm)
    events = runs = 0
    while runs < most_runs:
        events += bool(event())
        runs += 1
        log_odds = events * if_seen + (runs - events) * if_not
        if not passing < log_odds < refuting:
            return MeasuredRate(events, runs, bound, "passed" if log_odds < 0 else "refuted")
    return MeasuredRate(events, runs, bound, "inconclusive")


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
