"""Checks on random samples."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import partial
from itertools import count, islice
from math import ceil
from typing import Any, ClassVar, Literal

import numpy as np

from halfspec._verify.checks import (
    Case,
    Check,
    CheckRun,
    Evidence,
    PlanParts,
    Seed,
    parameters_of,
    truth_of,
)
from halfspec.oracles import _pac_test

TESTS = ("is_rare", "is_pac", "has_law")


@dataclass(frozen=True)
class Statistical(Check):
    """Listed cases, each tested on random samples.

    The predicate may take `rng` and `false_alarm`, and three tests.
    `is_rare(event, bound)` and `is_pac(learner, d, m, opt, epsilon, delta)` make at least `runs`
    runs, and as many as it takes to catch four times the bound, up to `most_runs`.
    `has_law(outcomes, law)` reads `runs` outcomes. A part that takes `rng` gets it.
    """

    evidence: ClassVar[Evidence] = "statistical"
    cases: Callable[[], Iterable[Case]] = tuple
    false_alarm: Fraction = Fraction(1, 10**8)
    """The chance that a true claim is refuted, which the cases share."""
    _: KW_ONLY
    runs: int = 16
    most_runs: int = _pac_test.MOST_RUNS

    def __post_init__(self) -> None:
        if self.runs < 1 or not 0 < self.false_alarm < 1:
            raise ValueError("a statistical check needs a run, and a false alarm between 0 and 1")

    def sensitivity(self) -> str | None:
        if self.uses("has_law"):
            share = self.false_alarm / (2 * len(list(self.cases())) or 1)
            margin = ceil(1000 * _pac_test.law_margin(self.runs, share)) / 1000
            return f"one outcome's probability that is off by {margin:g}"
        if self.uses("is_rare") or self.uses("is_pac"):
            margin = float(_pac_test.rate_margin(self.runs))
            return f"a probability that is 4 times its bound, or {margin:g} above it, in one case"
        return None

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        return self.run_on(self.cases(), parts, seed)

    def run_on(self, cases: Iterable[Case | None], parts: PlanParts, seed: Seed) -> CheckRun:
        cases = list(cases)
        share = self.false_alarm / (len(cases) or 1)
        rng, run = np.random.default_rng(seed), CheckRun(self, parts)
        known = with_coins(parts, rng, share)
        for case in cases:
            tests = _TestsOfCase(self, share, rng)
            run.parts = known | {name: getattr(tests, name) for name in TESTS}
            if run.test(case) is not None:
                run.rates += tests.rates
                run.too_rare += any(rate.verdict == "inconclusive" for rate in tests.rates)
                run.vacuous += not any(rate.runs for rate in tests.rates)
            if run.has_failed:
                break
        run.left_out["too few runs for so small a bound"] = run.too_rare
        return run


@dataclass(frozen=True)
class OutcomeRate(_pac_test.MeasuredRate):
    """For a law, the outcome that came furthest from its probability, which is `bound`."""

    outcome: str

    def __str__(self) -> str:
        return f"rate {self.rate:.2g} in {self.runs:,} runs, by the law {self.bound:.2g}"


class _TestsOfCase:
    def __init__(self, check: Statistical, share: Fraction, rng: np.random.Generator) -> None:
        self.check, self.rng = check, rng
        self.rates: list[_pac_test.MeasuredRate] = []
        # However many tests the predicate calls, their false alarms add up to the case's share.
        self.false_alarms = (share / (k * (k + 1)) for k in count(1))

    def is_rare(self, event: Callable[[], bool], bound: Any) -> bool:
        if not callable(event):
            raise TypeError("is_rare takes a function that draws afresh, as in lambda: ...")
        rate = _pac_test.measure_rate(
            lambda: truth_of(event(), "the event"),
            bound,
            runs=self.check.runs,
            most_runs=self.check.most_runs,
            false_alarm=next(self.false_alarms),
        )
        self.rates.append(rate)
        return rate.verdict != "refuted"

    def is_pac(self, learner: Any, d: Any, m: int, opt: Any, epsilon: Any, delta: Any) -> bool:
        return self.is_rare(_pac_test.failure_event(learner, d, m, opt, epsilon, self.rng), delta)

    def has_law(self, outcomes: Iterable[Any], law: Any) -> bool:
        runs = self.check.runs
        seen = Counter(islice(outcomes, runs))
        fits = _pac_test.has_law(
            seen.elements(), law, runs=runs, false_alarm=next(self.false_alarms)
        )
        worst = max([*law, *seen], key=lambda x: abs(seen[x] - runs * law.get(x, 0)))
        verdict: Literal["passed", "refuted"] = "passed" if fits else "refuted"
        chance = float(law.get(worst, 0))
        self.rates.append(OutcomeRate(seen[worst], runs, chance, verdict, repr(worst)))
        return fits


def with_coins(parts: PlanParts, rng: np.random.Generator, false_alarm: Fraction) -> dict[str, Any]:
    tossing = {
        name: partial(part, rng=rng)
        for name, part in parts.items()
        if inspect.isfunction(part) and "rng" in parameters_of(part)
    }
    return {**parts, **tossing, "rng": rng, "false_alarm": false_alarm}
