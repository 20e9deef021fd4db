"""A check is a way to feed cases to a predicate.

A predicate gets each argument by name, from the case or else from the plan's parts, which are the
code and oracles under test. A mutant replaces parts, or a predicate itself by its name.
"""

import traceback
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypeAlias

import hypothesis
import numpy as np
from hypothesis import strategies as st

from halfspec._core.extensions import is_library
from halfspec._verify.cases import UNMET
from halfspec._verify.cases import Case as Case
from halfspec.oracles._pac_test import MeasuredRate
from halfspec.oracles._symbolic import Attempt
from halfspec.spec.arithmetic import Undecided
from halfspec.spec.quantifiers import SUPPLIED
from halfspec.spec.signatures import signature

Evidence: TypeAlias = Literal[
    "proved", "lemma", "certified", "exhaustive", "randomized", "statistical"
]
PlanParts: TypeAlias = Mapping[str, Any]
Seed: TypeAlias = np.random.SeedSequence

_TRIES_FOR_EACH_EXAMPLE = 8


@dataclass(frozen=True)
class Check(ABC):
    evidence: ClassVar[Evidence]
    predicate: Callable[..., Any]
    scope: str = ""
    """What is checked, and on which cases."""
    is_optional: bool = field(default=False, kw_only=True)
    """Whether it may end with no evidence, and leave the claim to the other checks."""

    @abstractmethod
    def run(self, parts: PlanParts, seed: Seed) -> "CheckRun": ...

    def run_on(self, cases: Iterable[Case | None], parts: PlanParts, seed: Seed) -> "CheckRun":
        return CheckRun(self, parts).test_each(cases)

    def sensitivity(self) -> str | None:
        """The smallest fault that it catches nine times in ten, if that is left to chance."""
        return None

    def uses(self, name: str) -> bool:
        return name == self.predicate.__name__ or name in parameters_of(self.predicate)

    def predicate_among(self, parts: PlanParts) -> Any:
        return parts.get(self.predicate.__name__, self.predicate)

    def call(self, parts: PlanParts, case: Case) -> Any:
        predicate = self.predicate_among(parts)
        known = {**parts, **{name: _copied(value) for name, value in case.items()}}
        wanted = [name for name in parameters_of(predicate) if name in known]
        return predicate(**{name: known[name] for name in wanted})


@dataclass
class CheckRun:
    """A check on one set of parts, and what it has found."""

    check: Check
    parts: PlanParts
    tries: int = 0
    met: list[Case] = field(default_factory=list)
    """The cases that met the assumptions."""
    failing: Case | None = None
    """The case on which the predicate was false, or crashed."""
    crash: str | None = None
    scope_ending: str = ""
    """What only the run could tell about its cases."""
    left_out: Counter[str] = field(default_factory=Counter)
    """For each reason, how many cases are no evidence."""
    rates: list[MeasuredRate] = field(default_factory=list)
    too_rare: int = 0
    """The cases that had too few runs for their bounds."""
    vacuous: int = 0
    """Those that needed no run, as with a bound of 1. They make up for no case that is too rare."""
    attempt: Attempt | None = None

    @property
    def cases(self) -> int:
        return self.attempt.paths if self.attempt else len(self.met)

    @property
    def has_failed(self) -> bool:
        return self.failing is not None or self.crash is not None

    @property
    def refutes(self) -> bool:
        return self.failing is not None and self.crash is None

    @property
    def is_evidence(self) -> bool:
        idle = self.too_rare + self.vacuous if self.too_rare else 0
        is_enough = self.attempt.is_proved if self.attempt else self.cases > idle
        return is_enough and not self.has_failed

    @property
    def catches(self) -> bool:
        """Whether it shows a mutant to be wrong. A crash in a test shows nothing."""
        if self.attempt is None:
            return self.refutes
        is_rejected = any(not refusal.is_unsupported for refusal in self.attempt.refusals)
        return is_rejected or self.failing is not None

    def test(self, case: Case | None) -> bool | None:
        """Whether the predicate holds, or None if the case does not count."""
        self.tries += 1
        if case is None:
            return None
        try:
            holds, crash = self._answer(case), None
        except UNMET:
            return None
        except Undecided:
            self.left_out["a tie that no precision settles"] += 1
            return None
        except Exception as error:
            holds, crash = False, describe(error)
        if self.failing is None:  # Past a failure, Hypothesis is only shrinking it.
            self.met.append(case)
        if not holds:
            self.failing, self.crash = case, crash
        return holds

    def test_each(self, cases: Iterable[Case | None]) -> Self:
        for case in cases:
            if self.test(case) is False:
                break
        return self

    def _answer(self, case: Case) -> bool:
        return truth_of(self.check.call(self.parts, case), "the predicate")


def truth_of(answer: object, who: str) -> bool:
    if not isinstance(answer, bool | np.bool_):
        advice = ". Return the condition, rather than assert it" if answer is None else ""
        raise TypeError(f"{who} returned {answer!r}, not True or False{advice}")
    return bool(answer)


def grid(**axes: Iterable[Any]) -> Iterator[Case]:
    """Every combination of these arguments. The last varies fastest."""
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def describe(error: BaseException) -> str:
    """With the last line of the user's own code that it passed."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not is_library(f.filename)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}".removesuffix(": ") + place


@cache
def parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(signature(function).parameters)


def takes_coins(predicate: Callable[..., Any]) -> bool:
    """Whether it needs what only a statistical check supplies, such as `rng`."""
    return any(name in SUPPLIED for name in parameters_of(predicate))


def _copied(value: Any) -> Any:
    """A predicate may change its lists in place, and a failure must show them as they were."""
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    return value.copy() if type(value) in (dict, set, np.ndarray) else value


@dataclass(frozen=True)
class Exhaustive(Check):
    """Every listed case. They come smallest first, so the first to fail needs no shrinking."""

    evidence: ClassVar[Evidence] = "exhaustive"
    cases: Callable[[], Iterable[Case | None]] = tuple

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        return self.run_on(self.cases(), parts, seed)


@dataclass(frozen=True)
class Certified(Exhaustive):
    """Listed cases, each settled by a certificate that is checked in exact arithmetic."""

    evidence: ClassVar[Evidence] = "certified"


@dataclass(frozen=True)
class Randomized(Check):
    """Cases that Hypothesis draws, and shrinks if one fails."""

    evidence: ClassVar[Evidence] = "randomized"
    cases: st.SearchStrategy[Case] = field(default_factory=st.nothing)
    examples: int = 100

    def run(self, parts: PlanParts, seed: Seed) -> CheckRun:
        run = CheckRun(self, parts)
        search(self.cases, self.examples, seed, run.test)
        return run


def number_from(seed: Seed) -> int:
    return int(seed.generate_state(1)[0])


class _Failure(Exception):
    """Tells Hypothesis to shrink this case."""


class _OutOfTries(BaseException):
    """It is no `Exception`, so that Hypothesis lets it through."""


def search(
    cases: st.SearchStrategy[Any], examples: int, seed: Seed, test: Callable[[Any], bool | None]
) -> None:
    """Have Hypothesis draw cases, and shrink one that fails. `test` is None for one to skip."""
    tries_left, is_shrinking = _TRIES_FOR_EACH_EXAMPLE * examples, False

    @hypothesis.seed(number_from(seed))
    @hypothesis.settings(
        # Built on the defaults, so that neither the caller's profile nor CI changes a verdict.
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(cases)
    def one_case(case: Any) -> None:
        nonlocal tries_left, is_shrinking
        tries_left -= 1
        if tries_left < 0 and not is_shrinking:
            raise _OutOfTries
        holds = test(case)
        hypothesis.assume(holds is not None)
        if not holds:
            is_shrinking = True
            raise _Failure

    with suppress(_Failure, _OutOfTries, hypothesis.errors.Unsatisfiable):
        one_case()
