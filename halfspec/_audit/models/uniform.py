"""The uniform distribution, where only the target is the adversary's to choose."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.models.base import Model, Outcome, Pass, Record, Round, Run
from halfspec._audit.models.trial import Trial, perform
from halfspec._audit.scenarios import UniformCounterexample, UniformScenario
from halfspec._audit.spaces.base import DenseSpace, Explorer
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import Member
from halfspec._learners.adapter import Adapter
from halfspec._learners.batch import MOST_ENTRIES_AT_ONCE, Batch
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import ceil, ln, real, sqrt

_MOST_POINTS_TO_LIST, _MOST_TEST_POINTS = 2**14, 10**6
_TARGETS, _TARGETS_IN_A_ROUND = 300, 30
_SHOWN = 8


@dataclass(frozen=True)
class Exam:
    """How a hypothesis is judged: on the whole domain, or on random points if that is large."""

    points: int | None
    allowed: Fraction
    """The share of them on which it may differ from the target."""
    rate: Fraction
    """The most probability with which a sound learner is past that."""

    @classmethod
    def of(cls, g: Guarantee) -> "Exam":
        points = min(math.ceil(1000 / g.tolerance), _MOST_TEST_POINTS)
        if g.space.size <= max(_MOST_POINTS_TO_LIST, points):
            return cls(None, g.tolerance, g.delta)
        # Bernstein: an error of at most ε shows as more than this with probability at most `slack`.
        slack = min(g.delta, 1 - g.delta) / 20
        mean, odds = real(points * g.tolerance), ln(1 / slack)
        wrong = ceil(mean + sqrt(2 * mean * odds) + 2 * odds / 3)
        return cls(points, Fraction(wrong, points), g.delta + slack)


@dataclass(frozen=True)
class _Marks:
    share: Fraction
    """Of the exam's points, on which the learner differs from the target."""
    rows: Array
    labels: Array
    """A few of those points, and the target's labels."""


@dataclass(frozen=True)
class _UniformTrial(Trial):
    explorer: Explorer
    batch: Callable[[Array], Batch]
    eta: float
    exam: Exam

    def sample(self) -> tuple[Batch, Array]:
        rows, y = self.explorer.draw("uniform", self.samples, self.generator("sample"))
        is_flipped = self.generator("noise").random(len(y)) < self.eta
        return self.batch(rows), np.where(is_flipped, -y, y).astype(np.int64)

    def examine(self, learner: Adapter) -> _Marks:
        count, rng = self.exam.points, self.generator("test")
        rows, y = self.explorer.draw("uniform", count, rng) if count else self.explorer.whole()
        parts = np.array_split(rows, rows.size // MOST_ENTRIES_AT_ONCE + 1)
        wrong = np.flatnonzero(np.concatenate([learner.predict(self.batch(p)) for p in parts]) != y)
        shown = wrong[:: len(wrong) // _SHOWN + 1]
        return _Marks(Fraction(len(wrong), len(y)), rows[shown], y[shown])


class Uniform(Model[Member]):
    perform = staticmethod(perform)
    leaders_kept = 12
    space: DenseSpace

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._exam = Exam.of(guarantee)
        self._eta = guarantee.noise.eta if guarantee.noise else Fraction(0)
        self.allowed_rate = self._exam.rate

    def rounds(self) -> Iterator[Round[Member]]:
        draft, count = Draft(self.guarantee, self.rng), self.scaled(_TARGETS)
        for start in range(0, count, _TARGETS_IN_A_ROUND):
            turns = range(start, min(count, start + _TARGETS_IN_A_ROUND))
            yield Round(list(map(draft.member, turns)), range(0, len(turns), 15), start / count)

    def family(self, subject: Member) -> str:
        return "targets"

    def closest_calls(self) -> list[Record[Member]]:
        """A target that came up twice counts once."""
        best = {self.key(record.subject): record for record in reversed(super().closest_calls())}
        return sorted(best.values(), key=lambda record: record.promise, reverse=True)

    def job(self, subject: Member, seeds: np.random.SeedSequence, is_thorough: bool) -> Trial:
        g, rng = self.guarantee, Random(seeds.generate_state(1).item())
        probe = self.space.probe(rng, ()) if is_thorough else ()
        common = (g.setting, self.space.form, self.space.width, g.samples, seeds, probe, ())
        explorer = self.audited.explorer(subject, rng)
        return _UniformTrial(*common, explorer, self.space.batch, float(self._eta), self._exam)

    def judge(self, subject: Member, job: Any, outcome: Outcome) -> Run[Member]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        excess = self._error(outcome.evidence.share) - self.guarantee.baseline(self._eta)
        return Run(subject, job, outcome, excess, outcome.evidence.share > self._exam.allowed)

    def witness(self, subject: Member) -> Member:
        return subject

    def passes(self) -> Sequence[Pass[Member]]:
        return [Pass(lambda latest: self.audited.simpler(latest().subject), 300, remeasures=bool)]

    def size(self, subject: Member) -> int:
        return 1

    def key(self, subject: Member) -> str:
        return str(self.audited.dump(subject))

    def replayed(self, saved: UniformScenario) -> Iterable[Member]:
        return [saved.witness]

    def counterexample(self, last: Run[Member], runs: int, failures: int) -> UniformCounterexample:
        marks: _Marks = last.outcome.evidence
        missed = tuple(zip(self.space.from_array(marks.rows), marks.labels.tolist(), strict=True))
        evidence = (runs, failures, self._error(marks.share), self._exam.points, missed)
        return UniformCounterexample(self.guarantee, last.subject, *evidence)

    def input_of(self, run: Run[Member]) -> tuple[None, UniformScenario]:
        return None, UniformScenario(self.guarantee, run.subject)

    def report_fields(self) -> dict[str, Any]:
        exam = {"tested": self._exam.points, "allowed_error": self._error(self._exam.allowed)}
        return super().report_fields() | exam

    def _error(self, share: Fraction) -> Fraction:
        """On the noisy labels, of a hypothesis that differs from the target on this share."""
        return self._eta + (1 - 2 * self._eta) * share
