"""Checks on random samples."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import partial
from itertools import count
from math import ceil
from typing import Any, ClassVar

import numpy as np

from halfspec._verify.checks import Case, Check, CheckRun, Evidence, Parts, Seed, parameters_of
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

    def on(self, cases: list[Case]) -> "Statistical":
        """The same tests, on these cases."""
        runs: dict[str, Any] = {"runs": self.runs, "most_runs": self.most_runs}
        return Statistical(self.predicate, self.scope, lambda: cases, self.false_alarm, **runs)

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        cases = list(self.cases())
        share = self.false_alarm / (len(cases) or 1)
        rng, run = np.random.default_rng(seed), CheckRun()
        known = with_coins(parts, rng, share)
        for case in cases:
            tests = _TestsOfCase(self, share, rng)
            holds = self.try_case(known | {name: getattr(tests, name) for name in TESTS}, case, run)
            if holds is not None:
                run.rates += tests.rates
                run.too_rare += any(rate.verdict == "inconclusive" for rate in tests.rates)
                run.vacuous += not tests.has_drawn
            if holds is False:
                break
        return run


class _TestsOfCase:
    def __init__(self, check: Statistical, share: Fraction, rng: np.random.Generator) -> None:
        self.check, self.rng, self.has_drawn = check, rng, False
        self.rates: list[_pac_test.MeasuredRate] = []
        # However many tests the predicate calls, their false alarms add up to the case's share.
        self.false_alarms = (share / (k * (k + 1)) for k in count(1))

    def is_rare(self, event: Callable[[], bool], bound: Any) -> bool:
        if not callable(event):
            raise TypeError("is_rare takes a function that draws afresh, as in lambda: ...")

        def happens() -> bool:
            answer = event()
            if not isinstance(answer, bool | np.bool_):
                raise TypeError(f"the event returned {answer!r}, not True or False")
            return bool(answer)

        rate = _pac_test.measure_rate(
            happens,
            bound,
            runs=self.check.runs,
            most_runs=self.check.most_runs,
            false_alarm=next(self.false_alarms),
        )
        self.rates.append(rate)
        self.has_drawn |= rate.runs > 0
        return rate.verdict != "refuted"

    def is_pac(self, learner: Any, d: Any, m: int, opt: Any, epsilon: Any, delta: Any) -> bool:
        return self.is_rare(_pac_test.failure_event(learner, d, m, opt, epsilon, self.rng), delta)

    def has_law(self, outcomes: Iterable[Any], law: Any) -> bool:
        false_alarm, self.has_drawn = next(self.false_alarms), True
        return _pac_test.has_law(outcomes, law, runs=self.check.runs, false_alarm=false_alarm)


def with_coins(parts: Parts, rng: np.random.Generator, false_alarm: Fraction) -> dict[str, Any]:
    tossing = {
        name: partial(part, rng=rng)
        for name, part in parts.items()
        if inspect.isfunction(part) and "rng" in parameters_of(part)
    }
    return {**parts, **tossing, "rng": rng, "false_alarm": false_alarm}
