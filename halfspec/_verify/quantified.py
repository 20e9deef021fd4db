"""The checks that a predicate gets from its annotations alone."""

import inspect
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from halfspec._verify.checks import Check, CheckRun, Evidence, Exhaustive, Parts, Seed, search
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
from halfspec.spec.signatures import signature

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
_FIRST_CASES = 50
"""Recursion that goes too deep within these is the predicate's fault, and not the case's size."""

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

    def __post_init__(self) -> None:
        if any(count and count < 0 for count in (self.largest, self.smallest, self.examples)):
            raise ValueError("largest, smallest and examples cannot be negative")

    def checks(self, claim: Claim, parts: Parts, scale: int) -> list[Check]:
        """`scale` multiplies the usual numbers of cases."""
        tested = quantifiers_of(self.predicate, parts, narrowed(self.predicate, self.within))
        is_random = any(name in SUPPLIED for name in signature(self.predicate).parameters)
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
        hints: dict[str, Any] = {name: getattr(self, name) for name in PROOF_HINTS}
        proof = Symbolic(self.predicate, is_optional=not prove, **hints).with_hints(claim)
        if prove:
            checks.append(proof.completed(claim, parts))
        elif prove is None and (proof.invariants or not is_random):
            with suppress(QuantifierError):  # `within` stood in for an annotation.
                checks.append(proof.completed(claim, parts))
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

    def draw(
        self, reach: Reach, count: int, seed: Seed, test: Callable[[Any], bool | None]
    ) -> None:
        with _without_constants:
            search(drawn_cases(self.quantifiers, reach), count, seed.spawn(1)[0], test)

    def solved(self, predicate: Predicate, parts: Parts, count: int, seed: Seed) -> Sequence[Case]:
        """Cases from the solver, for assumptions that few others meet."""
        statement = Statement(predicate, self.quantifiers, parts)
        return (
            statement.examples(count, int(seed.generate_state(1)[0]))
            if is_listable(self.quantifiers)
            else []
        )


@dataclass(frozen=True, kw_only=True)
class _Smallest(Check):
    evidence: ClassVar[Evidence] = "exhaustive"
    supply: _Supply

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        run, count = CheckRun(), self.supply.smallest
        meter = _Meter(self, parts, run, is_on=self.supply.largest is None)
        cases = islice(self.supply.listed(), count + _SPARE_TRIES)
        with suppress(_TooCostly):
            for case in cases:
                if meter.test(case) is False or run.cases == count:
                    break
                # It looks only at powers of two, since caches make the work vary a little.
                if meter.tries.bit_count() == 1 and meter.work > _MOST_WORK:
                    break
        return run


@dataclass(frozen=True, kw_only=True)
class _Drawn(Check):
    """Hypothesis's cases, in rounds that reach ever further until a case costs too much."""

    evidence: ClassVar[Evidence] = "randomized"
    supply: _Supply

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        run = CheckRun()
        meter = _Meter(self, parts, run, is_on=False)
        with suppress(_TooCostly):
            for reach, examples in self._rounds():
                self.supply.draw(reach, examples, seed, meter.test)
                if run.has_failed:
                    return run
                meter.is_on = True

        drawn = run.cases
        if drawn < min(self.supply.examples, meter.tries) / 4 and not meter.is_spent:
            solved = self.supply.solved(self.predicate, parts, _FROM_THE_SOLVER, seed)
            if self.try_each(parts, solved, run).cases > drawn:
                run.scope = f"{self.scope}, of which the solver supplied {run.cases - drawn}"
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

    def run(self, parts: Parts, seed: Seed) -> CheckRun:
        # The assumptions are tried with tests that make no runs.
        known = with_coins(parts, np.random.default_rng(seed), self.false_alarm)
        known |= dict.fromkeys(TESTS, lambda *_, **__: True)
        cases: dict[str, Case] = {}

        def keep(case: Case | None) -> bool | None:
            if case is None or self.try_case(known, case, CheckRun()) is None:
                return None
            cases[repr(case)] = case
            return True

        supply, largest = self.supply, self.supply.largest
        for case in islice(supply.listed(), 250 * supply.smallest):
            if keep(case) and len(cases) == supply.smallest:
                break
        reaches = _STATISTICAL_REACHES if largest is None else [Reach(largest, largest)]
        for reach in reaches if supply.examples else ():
            # One more, since Hypothesis starts with the simplest.
            supply.draw(reach, 1 + math.ceil(supply.examples / len(reaches)), seed, keep)
        for case in [] if cases else supply.solved(self.predicate, known, supply.smallest, seed):
            keep(case)

        ordered = [cases[text] for text in sorted(cases, key=lambda text: (len(text), text))]
        if not any(map(self.uses, TESTS)):  # It is itself the test, and one draw shows little.
            ordered = list(islice(cycle(ordered), max(self.runs, len(ordered))))
        return self.on(ordered).run(parts, seed)


class _TooCostly(BaseException):
    """It is no `Exception`, so that neither the predicate nor Hypothesis catches it."""


@dataclass
class _Meter:
    """It counts the lines that the user's own code runs, which a seed repeats.

    The clock is only for what no line shows, such as `list(product((0, 1), repeat=n))`.
    """

    check: Check
    parts: Parts
    run: CheckRun
    is_on: bool
    tries: int = 0
    work: int = 0
    """All the calls so far, and the lines of the user's code."""
    is_spent: bool = False

    def test(self, case: Case | None) -> bool | None:
        run = self.run
        self.tries += 1
        if not self.is_on or not run.cases or run.has_failed:
            return self.check.try_case(self.parts, case, run)
        holds, is_slow = self._traced(case, run)
        is_too_large = (run.crash or "").startswith(("RecursionError", "MemoryError"))
        if is_too_large and run.cases > _FIRST_CASES:
            run.failing = run.crash = None
            run.met.pop()
        # It is timed twice, since the first time may have met an import or the garbage collector.
        elif not (is_slow and holds and self._traced(case, CheckRun())[1]):
            return holds
        self.is_spent = True
        raise _TooCostly

    def _traced(self, case: Case | None, run: CheckRun) -> tuple[bool | None, bool]:
        """Whether the case holds, and whether it took much longer than its lines explain."""
        own_file, lines = inspect.unwrap(self.check.predicate).__code__.co_filename, 0

        def on_call(frame: FrameType, *_: object) -> Any:
            self.work += 1
            file = frame.f_code.co_filename
            return on_line if file == own_file or not is_library(file) else None

        def on_line(*_: object) -> Any:
            nonlocal lines
            lines += 1
            if lines > _COSTLY_LINES:
                self.is_spent = True
                raise _TooCostly
            return on_line

        before, started = sys.gettrace(), time.thread_time()
        sys.settrace(on_call)
        try:
            holds = self.check.try_case(self.parts, case, run)
        finally:
            sys.settrace(before)
        self.work += lines
        return holds, time.thread_time() - started > _COSTLY_SECONDS + _SECONDS_A_LINE * lines
