"""The checks that a predicate gets from its annotations alone."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from itertools import cycle, islice
from types import FrameType
from typing import Any, ClassVar
from unittest.mock import patch

import numpy as np
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy

from halfspec._core.extensions import is_library
from halfspec._verify.cases import Case, Reach, drawn_cases, smallest_cases
from halfspec._verify.checks import (
    Check,
    CheckRun,
    Evidence,
    Exhaustive,
    Parts,
    Seed,
    parameters_of,
    search,
)
from halfspec._verify.proofs import PROOF_HINTS, Symbolic
from halfspec._verify.statistical import TESTS, Statistical, with_coins
from halfspec.oracles._pac_test import MOST_RUNS
from halfspec.oracles._symbolic import Statement
from halfspec.spec.claim import Claim, Predicate
from halfspec.spec.quantifiers import (
    SUPPLIED,
    QuantifierError,
    Quantifiers,
    described,
    is_finite,
    is_listable,
    narrowed,
    quantifiers_of,
)

_FIRST_REACHES = (4, 8)
# The steps are short at first, where the cost of a case may double with each integer.
_LATER_REACHES = (12, 16, 20, 24, 32, 64, 256, 2**10, 2**12, 2**14, 2**17, 2**20)
_PROBES = 10
_STATISTICAL_REACHES = (Reach(8, 8), Reach(32, 32), Reach(128, 1000))
_TRIES_FOR_EACH_CASE = 10
_FROM_THE_SOLVER = 30

_COSTLY_LINES, _MOST_LINES, _COSTLY_SECONDS = 200_000, 2_000_000, 0.1
_WARM_UP = 10

# Hypothesis mixes in constants of whichever modules are loaded, so a seed would not fix the cases.
_without_constants = patch.object(
    HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True
)


@dataclass(frozen=True)
class Quantified:
    """The smallest cases, Hypothesis's and a proof, all from the predicate's annotations.

    A predicate that takes `rng` or a statistical test gets a statistical check instead.
    """

    predicate: Predicate
    _: KW_ONLY
    within: Mapping[str, Any] = field(default_factory=dict)
    """For the tests alone, a list of values or a strategy for some of the arguments."""
    largest: int | None = None
    """How far the tests' numbers and lengths go. By default, as far as cases stay cheap."""
    smallest: int | None = None
    examples: int | None = None
    prove: bool | None = None
    induction: str | None = None
    invariants: Mapping[Any, Callable[..., bool]] = field(default_factory=dict)
    lemmas: Sequence[Symbolic | Predicate] = ()
    runs: int = 100
    most_runs: int = MOST_RUNS

    def checks(self, claim: Claim, parts: Parts, scale: int) -> list[Check]:
        """`scale` multiplies the usual numbers of cases."""
        tested = quantifiers_of(self.predicate, parts, narrowed(self.predicate, self.within))
        is_random = any(name in SUPPLIED for name in parameters_of(self.predicate))
        checks = self._sampled(tested, scale) if is_random else self._tests(tested, scale)

        is_own = self.predicate is claim.predicate
        prove = claim.prove if is_own and self.prove is None else self.prove
        hints: dict[str, Any] = {name: getattr(self, name) for name in PROOF_HINTS}
        proof = Symbolic(self.predicate, is_optional=not prove, **hints).with_hints(claim)
        if prove:
            checks.append(proof.completed(claim, parts))
        elif prove is None and (proof.invariants or not is_random):
            with suppress(QuantifierError):  # `within` stood in for an annotation.
                checks.append(proof.completed(claim, parts))
        return checks

    def _tests(self, tested: Quantifiers, scale: int) -> list[Check]:
        smallest = 500 * scale if self.smallest is None else self.smallest
        examples = 200 * scale if self.examples is None else self.examples
        words = described(self.predicate, tested)
        if self.largest is None:
            listed = partial(smallest_cases, tested)
        else:
            listed = partial(smallest_cases, tested, self.largest)
            words += f", with no number or length more than {self.largest} from its smallest"
        if is_finite(tested) and len(list(islice(listed(), smallest + 1))) <= smallest:
            return [Exhaustive(self.predicate, f"every case of {words}", listed, is_optional=True)]
        if is_finite(tested) and self.smallest is None:
            smallest *= _TRIES_FOR_EACH_CASE

        kinds = [(_Smallest, "the smallest", smallest), (_Drawn, "drawn", examples)]
        return [
            kind(self.predicate, f"{which} cases of {words}", tested, count, self.largest)
            for kind, which, count in kinds
            if count and (kind is _Drawn or is_listable(tested))
        ]

    def _sampled(self, tested: Quantifiers, scale: int) -> list[Check]:
        scope = f"small and drawn cases of {described(self.predicate, tested)}"
        runs: dict[str, Any] = {"runs": self.runs, "most_runs": self.most_runs}
        smallest = 4 if self.smallest is None else self.smallest
        examples = 9 * scale if self.examples is None else self.examples
        counts = (smallest, examples)
        return [
            _Sampled(
                self.predicate, scope, **runs, tested=tested, counts=counts, largest=self.largest
            )
        ]


@dataclass(frozen=True)
class _Growing(Check):
    """It tries ever larger cases, until it has `count` or they cost too much."""

    quantifiers: Quantifiers = field(default_factory=dict)
    count: int = 0
    largest: int | None = None
    is_optional: bool = field(default=True, kw_only=True)


class _Smallest(_Growing):
    evidence: ClassVar[Evidence] = "exhaustive"

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        run, meter = CheckRun(), _Meter(is_on=self.largest is None)
        cases = smallest_cases(self.quantifiers, math.inf if self.largest is None else self.largest)
        with suppress(_TooCostly):
            for case in islice(cases, _TRIES_FOR_EACH_CASE * self.count):
                holds = meter.measure(partial(self._try, parts, case, run), run)
                is_spent = meter.lines > _MOST_LINES or meter.is_slow
                if holds is False or run.cases == self.count or is_spent:
                    break
        return run


class _Drawn(_Growing):
    evidence: ClassVar[Evidence] = "randomized"

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        run, meter = CheckRun(), _Meter(is_on=False)

        def test(case: Case | None) -> bool | None:
            return meter.measure(partial(self._try, parts, case, run), run)

        with _without_constants, suppress(_TooCostly):
            for reach, examples in self._rounds():
                search(drawn_cases(self.quantifiers, reach), examples, seed.spawn(1)[0], test)
                if run.has_failed or meter.is_slow:
                    break
                meter.is_on = True

        if not run.has_failed and run.cases < self.count / 4 and is_listable(self.quantifiers):
            drawn = run.cases
            statement = Statement(self.predicate, self.quantifiers, parts)
            self._try_each(parts, statement.examples(_FROM_THE_SOLVER), run)
            if run.cases > drawn:
                run.scope = f"{self.scope}, of which the solver supplied {run.cases - drawn}"
        return run

    def _rounds(self) -> list[tuple[Reach, int]]:
        if self.largest is not None:
            return [(Reach(self.largest, self.largest), self.count)]
        first = [(Reach(reach, reach), -(-self.count // 2)) for reach in _FIRST_REACHES]
        later = [(Reach(reach, reach), _PROBES) for reach in _LATER_REACHES]
        return [*first, *later, (Reach(_LATER_REACHES[-1], math.inf), 4 * _PROBES)]


@dataclass(frozen=True, kw_only=True)
class _Sampled(Statistical):
    tested: Quantifiers
    counts: tuple[int, int]
    """How many of the smallest cases it takes, and how many drawn ones."""
    largest: int | None
    is_optional: bool = True

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        smallest, examples = self.counts
        fixed = () if self.largest is None else (Reach(self.largest, self.largest),)
        reaches = fixed or _STATISTICAL_REACHES
        small = smallest_cases(self.tested, fixed[0].free if fixed else math.inf)
        cases = self._first_met(parts, islice(small, 250 * smallest), smallest, seed)
        for reach in reaches if examples else ():
            drawn = _sample(drawn_cases(self.tested, reach), 10 * examples, seed.spawn(1)[0])
            # Hypothesis starts with the simplest, which are already there.
            cases += self._first_met(parts, reversed(drawn), -(-examples // len(reaches)), seed)
        by_text = {repr(case): case for case in cases}
        cases = [by_text[text] for text in sorted(by_text, key=lambda text: (len(text), text))]
        if not any(map(self.uses, TESTS)):  # It is itself the test, and one draw shows little.
            cases = list(islice(cycle(cases), max(self.runs, len(cases))))
        return self.on(cases).run(parts, seed)

    def _first_met(
        self, parts: Parts, cases: Iterable[Case | None], count: int, seed: Seed
    ) -> list[Case]:
        """The first that meet the assumptions, which are tried with tests that make no runs."""
        known = with_coins(parts, np.random.default_rng(seed), self.false_alarm)
        known |= dict.fromkeys(TESTS, lambda *_, **__: True)
        met = (
            case
            for case in cases
            if case is not None and self._try(known, case, CheckRun()) is not None
        )
        return list(islice(met, count))


def _sample(cases: SearchStrategy[Case | None], count: int, seed: Seed) -> list[Case | None]:
    drawn: list[Case | None] = []

    def keep(case: Case | None) -> bool:
        drawn.append(case)
        return True

    with _without_constants:
        search(cases, count, seed, keep)
    return drawn


class _TooCostly(BaseException):
    """It is no `Exception`, so that neither the predicate nor Hypothesis catches it."""


@dataclass
class _Meter:
    """It counts the lines that the user's own code runs, which a seed repeats.

    The clock is only for what no line shows, such as `list(product((0, 1), repeat=n))`.
    """

    is_on: bool
    lines: int = 0
    is_slow: bool = False

    def measure(self, test: Callable[[], bool | None], run: CheckRun) -> bool | None:
        if not self.is_on or run.has_failed:
            return test()
        most = self.lines + (_COSTLY_LINES if run.cases else math.inf)

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            self.lines += 1
            if self.lines > most:
                raise _TooCostly
            return on_line

        before, started = sys.gettrace(), time.thread_time()
        sys.settrace(lambda frame, *_: None if is_library(frame.f_code.co_filename) else on_line)
        try:
            holds = test()
        finally:
            sys.settrace(before)
        self.is_slow |= run.cases > _WARM_UP and time.thread_time() - started > _COSTLY_SECONDS
        if run.cases > _WARM_UP and (run.crash or "").startswith(("RecursionError", "MemoryError")):
            run.failing = run.crash = None
            run.met.pop()
            raise _TooCostly
        return holds
