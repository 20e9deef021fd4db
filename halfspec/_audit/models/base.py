"""What the loop asks of a model of learning.

A model's subject is what its adversary chooses: a distribution, a target or a sequence.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.scenarios import Refuting, Saved
from halfspec._audit.terms import Example, Member
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array

Subject = TypeVar("Subject")


@dataclass
class Outcome:
    """What comes back from a worker."""

    evidence: Any = None
    """The model's own account of what the learner did, as far as it got."""
    is_finished: bool = False
    probed: list[Array] = field(default_factory=list)
    """The answers on the job's `probe`, for each hypothesis that was asked."""
    faults: list[Fault] = field(default_factory=list)


@dataclass(frozen=True)
class Run(Generic[Subject]):
    subject: Subject
    job: Any
    outcome: Outcome
    excess: Fraction = Fraction(0)
    """How far the learner was past its baseline. A run that broke down has none."""
    failed: bool = False

    @property
    def hung(self) -> bool:
        return any(fault.kind == "hang" for fault in self.outcome.faults)


@dataclass
class Record(Generic[Subject]):
    """What the learner has done on one subject."""

    worst: Run[Subject]
    excesses: list[Fraction] = field(default_factory=list)
    failures: int = 0
    is_tested: bool = False

    @classmethod
    def of(cls, run: Run[Subject]) -> "Record[Subject]":
        return cls(run, [run.excess], int(run.failed))

    @property
    def subject(self) -> Subject:
        return self.worst.subject

    def add(self, run: Run[Subject]) -> None:
        if run.outcome.is_finished and run.excess > self.worst.excess:
            self.worst = run
        self.excesses.append(run.excess)
        self.failures += run.failed

    @property
    def promise(self) -> tuple[float, float]:
        """Its failure rate, drawn towards 0 while the runs are few, and then its mean excess."""
        runs = len(self.excesses)
        return self.failures / (runs + 3), sum(map(float, self.excesses)) / runs


@dataclass(frozen=True)
class Round(Generic[Subject]):
    subjects: Sequence[Subject]
    thorough: Container[int]
    """The positions whose runs get the slower checks of the learner's contract too."""
    progress: float
    most_to_confirm: float = float("inf")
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


class Model(ABC, Generic[Subject]):
    perform: ClassVar[Any]
    """A function from a learner and a job to an `Outcome`. It runs inside a worker."""
    is_certain: ClassVar[bool] = False
    """Whether one failure refutes the claim, so that there is nothing to confirm."""
    leaders_kept: ClassVar[int] = 4
    """In each family."""

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        self.guarantee, self.rng, self.effort = guarantee, rng, effort
        self.audited, self.space = guarantee.audited, guarantee.space
        self.allowed_rate = guarantee.delta
        """The most probability with which a sound learner's run counts as failed."""
        self.tried: Counter[str] = Counter()
        self.largest_excess: Fraction | None = None
        self._leaders: dict[str, list[Record[Subject]]] = {}

    # Searching

    @abstractmethod
    def rounds(self) -> Iterator[Round[Subject]]:
        """Each may depend on what was observed of those before it."""

    @abstractmethod
    def family(self, subject: Subject) -> str: ...

    def likeness(self, subject: Subject) -> str:
        """After two hangs, subjects that share this are left out."""
        return ""

    def observe(self, run: Run[Subject]) -> Record[Subject]:
        """Take in the first run on a subject."""
        record, family = Record.of(run), self.family(run.subject)
        self.tried[family] += 1
        if run.outcome.is_finished:
            self.largest_excess = max(run.excess, self.largest_excess or run.excess)
            self._leaders[family] = by_promise([*self._leaders.get(family, []), record])[
                : self.leaders_kept
            ]
        return record

    def closest_calls(self) -> list[Record[Subject]]:
        return by_promise(record for leaders in self._leaders.values() for record in leaders)

    def tuned(self) -> list[Subject]:
        """For `samples`: the subjects that are hardest at this very sample size."""
        return []

    def adopted(self, subject: Subject) -> Subject:
        """One from an audit at another sample size."""
        return subject

    def without_noise(self, subject: Subject) -> Subject | None:
        """The same with the witness's own labels, if the claim is about noise."""
        return None

    # Running

    @abstractmethod
    def job(self, subject: Subject, seeds: np.random.SeedSequence, is_thorough: bool) -> Any:
        """What a worker needs. It has the learner's `seed`, and the points of a `probe`."""

    @abstractmethod
    def judge(self, subject: Subject, job: Any, outcome: Outcome) -> Run[Subject]: ...

    @abstractmethod
    def witness(self, subject: Subject) -> Member: ...

    def not_erm(self, run: Run[Subject]) -> list[Fault]:
        """For `--erm`."""
        return []

    def shorter(self, job: Any) -> Iterable[Any]:
        """Jobs with less input, the least first, that may show the same fault."""
        return ()

    # Shrinking

    @abstractmethod
    def passes(self) -> Sequence[Pass[Subject]]: ...

    @abstractmethod
    def size(self, subject: Subject) -> int:
        """Its number of examples."""

    def is_simpler(self, subject: Subject, than: Subject) -> bool:
        return True

    def key(self, subject: Subject) -> Hashable:
        """Subjects with one key are tried once."""
        return subject

    def sharpened(self, subject: Subject) -> Subject:
        """The same with a better witness, if one is quick to find."""
        return subject

    def cost(self, run: Run[Subject]) -> float:
        """What a candidate costs beyond its runs, in runs."""
        return 0

    # Reporting

    @abstractmethod
    def replayed(self, saved: Any) -> Iterable[Subject]: ...

    @abstractmethod
    def counterexample(self, last: Run[Subject], runs: int, failures: int) -> Refuting: ...

    @abstractmethod
    def input_of(self, run: Run[Subject]) -> tuple[dict[Example, int] | None, Saved | None]:
        """For a finding: the sample that the learner got, and where it came from."""

    def report_fields(self) -> dict[str, Any]:
        """The fields of a `GuaranteeReport` that only this model fills."""
        return {"largest_excess": self.largest_excess}

    def scaled(self, count: int) -> int:
        return ceil(count * self.effort)


def by_promise(records: Iterable[Record[Subject]]) -> list[Record[Subject]]:
    return sorted(records, key=lambda record: record.promise, reverse=True)
