"""What the loop asks of a kind of claim: subjects to try, and a way to judge a run on one."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, inf
from random import Random
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.result import GuaranteeReport
from halfspec._audit.scenarios import Refuting, Saved
from halfspec._audit.sequential import SequentialTest
from halfspec._audit.terms import Example, Member
from halfspec._audit.trial import Job, Outcome, performed
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner


@dataclass(frozen=True, eq=False)
class Challenge(ABC):
    """A subject: what an adversary chooses, such as a distribution, a target or a sequence."""

    guarantee: Guarantee
    family: str
    witness: Member
    """A member of the class, so that its error is at least OPT."""

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Subjects with one key are tried once."""

    @property
    def size(self) -> int:
        """Its number of examples."""
        return 1

    @property
    def likeness(self) -> str:
        """After two hangs, subjects that share this are left out."""
        return ""

    @property
    def cost(self) -> float:
        """What it costs to try while shrinking, beyond its runs, in runs."""
        return 0

    def is_simpler(self, than: Self) -> bool:
        return True

    def sharpened(self) -> Self:
        """The same with a better witness, if one is quick to find."""
        return self

    def without_noise(self) -> Self | None:
        """The same with the witness's own labels, if the claim is about noise."""
        return None


Subject = TypeVar("Subject", bound=Challenge)


@dataclass(frozen=True)
class Run(Generic[Subject]):
    subject: Subject
    job: Any
    outcome: Outcome
    excess: Fraction = Fraction(0)
    """How far the learner was past its baseline. A run that broke down has none."""
    failed: bool = False
    reading: Any = None
    """What the model made of the outcome, for steering and shrinking."""


@dataclass
class Record(Generic[Subject]):
    """What the learner has done on one subject."""

    worst: Run[Subject]
    last: Run[Subject]
    runs: int = 0
    failures: int = 0
    finished: int = 0
    total_excess: Fraction = Fraction(0)
    is_tested: bool = False

    @classmethod
    def of(cls, run: Run[Subject]) -> "Record[Subject]":
        return cls(run, run).add(run)

    @property
    def subject(self) -> Subject:
        return self.worst.subject

    def add(self, run: Run[Subject]) -> Self:
        if run.outcome.is_finished and run.excess > self.worst.excess:
            self.worst = run
        self.last = run
        self.runs += 1
        self.failures += run.failed
        self.finished += run.outcome.is_finished
        self.total_excess += run.excess
        return self

    @property
    def mean_excess(self) -> float:
        return float(self.total_excess) / self.runs

    @property
    def promise(self) -> tuple[float, float]:
        """Its failure rate, drawn towards 0 while the runs are few, and then its mean excess."""
        return self.failures / (self.runs + 3), self.mean_excess


def by_promise(records: Iterable[Record[Subject]]) -> list[Record[Subject]]:
    return sorted(records, key=lambda record: record.promise, reverse=True)


@dataclass(frozen=True)
class Round(Generic[Subject]):
    subjects: Sequence[Subject]
    thorough: Container[int] = ()
    """The positions whose runs get the slower checks of the learner's contract too."""
    progress: float = 0
    most_to_confirm: float = inf
    """A failure on a larger subject waits for the end, in the hope of a smaller one."""


@dataclass(frozen=True)
class Pass(Generic[Subject]):
    """One way to shrink. It is given a function that returns the latest failing run."""

    candidates: Callable[[Callable[[], Run[Subject]]], Iterable[Subject]]
    runs: float = 80
    is_sweep: bool = False
    """Whether it goes on after a success, from the new run. If not, it starts again."""
    remeasures: Callable[[Subject], bool] = lambda subject: False
    """Whether the failure rate should be measured before it."""


class ConfirmingTest(Protocol):
    """It refutes a true claim with probability at most alpha, whenever it stops."""

    alpha: Fraction

    def decide(self, record: Record[Any]) -> bool | None:
        """After each run: True if the claim is refuted, False to give up, and None to go on."""


class RateTest(SequentialTest):
    def decide(self, record: Record[Any]) -> bool | None:
        if record.last.failed and self.refutes(record.runs, record.failures):
            return True
        return False if self.gives_up(record.runs, record.failures) else None


class Model(ABC, Generic[Subject]):
    """One audit's adversary and judge."""

    is_certain: ClassVar[bool] = False
    """Whether one failure refutes the claim, so that there is nothing to confirm."""
    leaders_kept: ClassVar[int] = 4
    """In each family."""

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        self.guarantee, self.rng, self.effort = guarantee, rng, effort
        self.audited, self.space = guarantee.audited, guarantee.space
        self.allowed_rate = guarantee.delta
        """The most probability with which a sound learner's run counts as failed."""
        self.report = GuaranteeReport(guarantee, hypotheses=Counter() if guarantee.proper else None)
        self._leaders: dict[str, list[Record[Subject]]] = {}

    @abstractmethod
    def rounds(self) -> Iterator[Round[Subject]]:
        """Each may depend on what was observed of those before it."""

    @abstractmethod
    def job(self, subject: Subject, seeds: np.random.SeedSequence, is_thorough: bool) -> Job: ...

    @abstractmethod
    def judge(self, subject: Subject, job: Any, outcome: Outcome) -> Run[Subject]: ...

    @abstractmethod
    def passes(self) -> Sequence[Pass[Subject]]:
        """The ways to shrink, in order."""

    @abstractmethod
    def replayed(self, saved: Any) -> Sequence[Subject]: ...

    @abstractmethod
    def counterexample(self, record: Record[Subject]) -> Refuting:
        """From the runs that refuted the claim."""

    @abstractmethod
    def input_of(self, run: Run[Subject]) -> tuple[dict[Example, int] | None, Saved | None]:
        """For a finding: the sample that the learner got, and where it came from."""

    def perform(self, runners: Sequence[Runner], jobs: Iterable[Any]) -> Iterator[Outcome]:
        return performed(runners[0], jobs)

    def test(self, subject: Subject, alpha: Fraction, most: int, patience: int) -> ConfirmingTest:
        return RateTest(self.allowed_rate, alpha, most, patience)

    def breaches(self, run: Run[Subject]) -> list[Fault]:
        """What a run did wrong that only the class can tell."""
        return []

    def shorter(self, job: Any) -> Sequence[Job]:
        """Jobs with less input, the least first, that may show the same fault."""
        return ()

    def observe(self, run: Run[Subject]) -> Record[Subject]:
        """Take in the first run on a subject."""
        record, family = Record.of(run), run.subject.family
        self.report.families[family] += 1
        if run.outcome.is_finished:
            leaders = by_promise([*self._leaders.get(family, []), record])
            self._leaders[family] = leaders[: self.leaders_kept]
            largest = self.report.largest_excess
            if not self.is_certain and (largest is None or run.excess > largest):
                self.report.largest_excess = run.excess
        return record

    def closest_calls(self) -> list[Record[Subject]]:
        return by_promise(record for leaders in self._leaders.values() for record in leaders)

    def is_faint(self, suspect: Record[Subject]) -> bool:
        """Whether it would take so long to confirm that the search should go on first."""
        return False

    def excess_to_keep(self, confirmed: Record[Subject]) -> Fraction:
        """While shrinking, a failure counts only with so much."""
        return Fraction(0)

    def tidied(self, run: Run[Subject]) -> Subject:
        """Its subject, or nearly the same one with numbers that are easier to read."""
        return run.subject

    def tuned(self) -> Sequence[Subject]:
        """The subjects that are hardest at this very sample size."""
        return next(self.rounds()).subjects

    def retuned(self, subject: Subject) -> list[Subject]:
        """One from an audit at another sample size: as it was, and then as hard as it can be."""
        return [replace(subject, guarantee=self.guarantee)]

    def scaled(self, count: int) -> int:
        return ceil(count * self.effort)
