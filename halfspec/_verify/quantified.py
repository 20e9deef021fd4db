"""The checks that a predicate gets from its annotations alone."""

import inspect
import math
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from itertools import cycle, islice
from types import FrameType
from typing import Any, ClassVar
from unittest.mock import patch

import numpy as np
from hypothesis.internal.conjecture.providers import HypothesisProvider

from halfspec._core.extensions import is_library
from halfspec._verify.cases import Case, Reach, drawn_cases, smallest_cases
from halfspec._verify.checks import (
    Check,
    CheckRun,
    Evidence,
    Exhaustive,
    PlanParts,
    Seed,
    number_from,
    search,
    takes_coins,
)
from halfspec._verify.proofs import Symbolic
from halfspec._verify.statistical import TESTS, Statistical, with_coins
from halfspec._verify.working import show
from halfspec.oracles._pac_test import MOST_RUNS
from halfspec.oracles._symbolic import Statement
from halfspec.spec.claim import Claim, Predicate
from halfspec.spec.quantifiers import (
    Excluded,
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
_SPARE_TRIES = 5000
_FROM_THE_SOLVER = 30
_FEW_CASES = 500

_COSTLY_LINES, _MOST_WORK = 100_000, 400_000
_COSTLY_SECONDS, _SECONDS_A_LINE = 0.1, 1e-4
_FIRST_CASES, _MOST_LINES_AT_FIRST = 50, 3_000_000
"""These may cost more. Recursion that goes too deep in them is the predicate's own fault."""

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
    runs: int = 100
    most_runs: int = MOST_RUNS

    def __post_init__(self) -> None:
        if any(count and count < 0 for count in (self.largest, self.smallest, self.examples)):
            raise ValueError("largest, smallest and examples cannot be negative")

    def checks(self, claim: Claim, parts: PlanParts, scale: int) -> list[Check]:
        """`scale` multiplies the usual numbers of cases."""
        tested = quantifiers_of(self.predicate, parts, narrowed(self.predicate, self.within))
        is_random = takes_coins(self.predicate)
        smallest, examples = (4, 9) if is_random else (_FEW_CASES, 200)
        if self.largest is None and not is_random:
            smallest *= 8  # They stop sooner if they are not cheap.
        supply = _Supply(
            tested,
            self.largest,
            smallest * scale if self.smallest is None else self.smallest,
            examples * scale if self.examples is None else self.examples,
        )
        checks = self._tests(supply, is_random)

        is_own = self.predicate is claim.predicate
        prove = claim.prove if is_own and self.prove is None else self.prove
        proof = Symbolic(self.predicate, is_optional=not prove)
        if prove:
            checks.append(proof.completed(parts))
        elif prove is None and (proof.hints or not is_random):
            with suppress(QuantifierError):  # `within` stood in for an annotation.
                checks.append(proof.completed(parts))
        return checks

    def _tests(self, supply: "_Supply", is_random: bool) -> list[Check]:
        predicate, words = self.predicate, described(self.predicate, supply.quantifiers)
        if self.largest is not None:
            words += f", with no number or length more than {self.largest} from its smallest"
        shared: dict[str, Any] = {"supply": supply, "is_optional": True}
        if is_random:
            shared |= {"runs": self.runs, "most_runs": self.most_runs}
            return [_Sampled(predicate, f"small and drawn cases of {words}", **shared)]
        few = supply.smallest if self.smallest or self.largest else _FEW_CASES
        if is_finite(supply.quantifiers) and len(list(islice(supply.listed(), few + 1))) <= few:
            scope = f"every case of {words}"
            return [Exhaustive(predicate, scope, supply.listed, is_optional=True)]
        checks: list[Check] = []
        if supply.smallest and is_listable(supply.quantifiers):
            checks.append(_Smallest(predicate, f"the smallest cases of {words}", **shared))
        if supply.examples:
            checks.append(_Drawn(predicate, f"drawn cases of {words}", **shared))
        return checks


@dataclass(frozen=True)
class _Supply:
    """Where the tests' cases come from, and how many they take."""

    quantifiers: Quantifiers
    largest: int | None
    smallest: int
    examples: int

    def listed(self) -> Iterator[Case | None]:
        return smallest_cases(self.quantifiers, math.inf if self.largest is None else self.largest)

    def draw(self, run: CheckRun, reach: Reach, count: int, seed: Seed) -> None:
        with _without_constants:
            search(drawn_cases(self.quantifiers, reach), count, seed.spawn(1)[0], run.test)

    def solve(self, run: CheckRun, count: int, seed: Seed) -> None:
        """Test cases from the solver, for assumptions that few others meet."""
        if is_listable(self.quantifiers):
            statement = Statement(run.check.predicate, self.quantifiers, run.parts)
            run.test_each(statement.examples(count, number_from(seed)))


@dataclass(frozen=True, kw_only=True)
class _Smallest(Check):
    evidence: ClassVar[Evidence] = "exhaustive"
    supply: _Supply

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        count = self.supply.smallest
        run = _MeteredRun(self, parts, is_metered=self.supply.largest is None)
        try:
            for case in islice(self.supply.listed(), count + _SPARE_TRIES):
                if run.test(case) is False or run.cases == count:
                    break
                # It looks only at powers of two, since caches make the work vary a little.
                if run.tries.bit_count() == 1 and run.work > _MOST_WORK:
                    break
        except _TooCostly:
            if run.cases < _FIRST_CASES:
                run.left_out[f"too much work at {show(case)}, where the listing stopped"] = 1
        return run


@dataclass(frozen=True, kw_only=True)
class _Drawn(Check):
    """Hypothesis's cases, in rounds that reach ever further until a case costs too much."""

    evidence: ClassVar[Evidence] = "randomized"
    supply: _Supply

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        run = _MeteredRun(self, parts, is_metered=self.supply.largest is None)
        try:
            for reach, examples in self._rounds():
                self.supply.draw(run, reach, examples, seed)
                if run.has_failed:
                    return run
            if (drawn := run.cases) < min(self.supply.examples, run.tries) / 4:
                self.supply.solve(run, _FROM_THE_SOLVER, seed)
                run.scope_ending = f", of which the solver supplied {run.cases - drawn}"
        except _TooCostly:
            run.scope_ending = ", until one took too long"
        return run

    def _rounds(self) -> list[tuple[Reach, int]]:
        largest, examples = self.supply.largest, self.supply.examples
        if largest is not None:
            return [(Reach(largest, largest), examples)]
        first = [(Reach(reach, reach), math.ceil(examples / 2)) for reach in _FIRST_REACHES]
        later = [(Reach(reach, reach), _PROBES) for reach in _LATER_REACHES]
        return [*first, *later, (Reach(_LATER_REACHES[-1], math.inf), 4 * _PROBES)]


@dataclass(frozen=True, kw_only=True)
class _Sampled(Statistical):
    supply: _Supply

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        distinct = {repr(case): case for case in self._meeting_the_assumptions(parts, seed)}
        cases = sorted(distinct.values(), key=lambda case: len(repr(case)))
        if not any(map(self.uses, TESTS)):  # It is itself the test, and one draw shows little.
            cases = list(islice(cycle(cases), max(self.runs, len(cases))))
        return self.run_on(cases, parts, seed)

    def _meeting_the_assumptions(self, parts: PlanParts, seed: Seed) -> list[Case]:
        supply, largest = self.supply, self.supply.largest
        without_runs = dict.fromkeys(TESTS, lambda *_, **__: True)
        known = with_coins(parts, np.random.default_rng(seed), self.false_alarm)
        sieve = _Sieve(self, known | without_runs)
        for case in islice(supply.listed(), 250 * supply.smallest):
            if sieve.test(case) and sieve.cases == supply.smallest:
                break
        reaches = _STATISTICAL_REACHES if largest is None else [Reach(largest, largest)]
        for reach in reaches if supply.examples else ():
            # One more, since Hypothesis starts with the simplest.
            supply.draw(sieve, reach, 1 + math.ceil(supply.examples / len(reaches)), seed)
        if not sieve.met:
            supply.solve(sieve, supply.smallest, seed)
        return sieve.met


class _Sieve(CheckRun):
    """It keeps the cases that meet the assumptions, whatever the predicate says of them."""

    def test(self, case: Case | None) -> bool | None:
        holds = super().test(case)
        self.failing = self.crash = None
        return None if holds is None else True


class _TooCostly(BaseException):
    """It is no `Exception`, so that neither the predicate nor Hypothesis catches it."""


@dataclass
class _MeteredRun(CheckRun):
    """For cases of any size. It counts the lines of the user's own code, which a seed repeats.

    The clock is only for what no line shows, such as `list(product((0, 1), repeat=n))`.
    """

    is_metered: bool = True
    work: int = 0
    """All the calls so far, and the lines of the user's code."""
    quickest: float = math.inf
    """The seconds that a case takes at least, as it may if it fits a library's model."""

    def _answer(self, case: Case) -> bool:
        if not self.is_metered:
            return super()._answer(case)
        try:
            if not self.met or self.has_failed:
                return super()._answer(case)
            with suppress(_TooCostly):  # It may have met an import or the garbage collector.
                return self._within_budget(case)
            return self._within_budget(case)
        except OverflowError:
            self.left_out["a number too large for a float"] += 1
            raise Excluded from None
        except (RecursionError, MemoryError):
            if self.cases < _FIRST_CASES or self.has_failed:
                raise
            raise _TooCostly from None

    def _within_budget(self, case: Case) -> bool:
        own_file, lines = inspect.unwrap(self.check.predicate).__code__.co_filename, 0
        most_lines, most_seconds = _COSTLY_LINES, _COSTLY_SECONDS
        if self.cases < _FIRST_CASES:
            most_lines, most_seconds = _MOST_LINES_AT_FIRST, most_seconds + 10 * self.quickest

        def is_slow() -> bool:
            return time.thread_time() - started > most_seconds + _SECONDS_A_LINE * lines

        def on_call(frame: FrameType, *_: object) -> Any:
            self.work += 1
            file = frame.f_code.co_filename
            return on_line if file == own_file or not is_library(file) else None

        def on_line(*_: object) -> Any:
            nonlocal lines
            lines += 1
            if lines > most_lines or (lines % 64 == 0 and is_slow()):
                raise _TooCostly
            return on_line

        before, started = sys.gettrace(), time.thread_time()
        sys.settrace(on_call)
        try:
            holds = super()._answer(case)
        finally:
            sys.settrace(before)
            self.work += lines
        if holds and is_slow():
            raise _TooCostly
        self.quickest = min(self.quickest, time.thread_time() - started)
        return holds
