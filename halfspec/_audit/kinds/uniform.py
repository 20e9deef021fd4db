"""The PAC guarantee under the uniform distribution, where the adversary chooses only the target."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from halfspec._audit.guarantee import Guarantee, claim_kind
from halfspec._audit.kinds.pac import Pac
from halfspec._audit.lookup import LookupNote, lookup_note
from halfspec._audit.model import Challenge, Model, Pass, Record, Round, Run, by_promise
from halfspec._audit.result import GuaranteeReport
from halfspec._audit.scenarios import Refuting, Rows, Saved, Scenario
from halfspec._audit.spaces.base import DenseSpace, Explorer
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import Example, Json, Member, marked, with_decimal, wrap
from halfspec._audit.trial import Outcome, Trial
from halfspec._core.naming import OptionError, named
from halfspec._learners.adapter import Adapter, Form
from halfspec._learners.batch import MOST_ENTRIES_AT_ONCE, Batch
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import ceil, ln, real, sqrt

_MOST_POINTS_TO_ASK, _MOST_TEST_POINTS = 2**14, 10**6
_MOST_POINTS_TO_SAVE = 1024
_TARGETS, _TARGETS_IN_A_ROUND = 300, 30
_SHOWN = 8


@claim_kind
@dataclass(frozen=True, kw_only=True)
class Uniform(Pac):
    model = keyword = "uniform"
    refuses = ("data", "erm")
    subject, scope = "target", "the uniform distribution"
    has_target = True

    def __post_init__(self) -> None:
        if not (isinstance(self.space, DenseSpace) and self.space.has_uniform):
            needs = "needs a class over the cube or a listed one"
            raise OptionError(f"{named('uniform')} {needs}, not {self.audited.name}")
        if self.noise and self.noise.kind != "random":
            raise OptionError(f"{named('uniform')} takes random noise only")

    def open_model(self, rng: Random, effort: float) -> "UniformModel":
        return UniformModel(self, rng, effort)

    def load(self, fields: Json, witness: Member) -> "UniformScenario":
        return UniformScenario(self, witness)

    def remarks(self, report: GuaranteeReport) -> list[str]:
        if not (report.tested and report.allowed_error):
            return []
        return [
            f"Each error was measured on {report.tested:,} random points. A run failed if that "
            f"gave over {float(report.allowed_error):.4f}, and the test allows for the chance."
        ]

    def lookup_note(self) -> LookupNote | None:
        size = self.space.size
        return None if size > 10**9 else lookup_note(self, int(size), is_spread=True)


@dataclass(frozen=True)
class UniformScenario(Saved):
    """The witness is the target."""

    def input_json(self) -> Json:
        """A small distribution is written out, for the reader."""
        g, h = self.guarantee, self.witness
        if g.space.size > _MOST_POINTS_TO_SAVE:
            return {"distribution": None}
        weights = {(x, h(x)): 1 for x in g.space.points(Random(0), _MOST_POINTS_TO_SAVE)}
        return Scenario.of(g, g.noise.nearest(weights, h) if g.noise else weights, h).input_json()


@dataclass(frozen=True)
class UniformCounterexample(UniformScenario, Refuting):
    """A target on which the learner fails more often than δ allows."""

    runs: int
    failures: int
    error: Fraction
    """In the last run that failed."""
    tested: int | None
    """The random points that `error` is over, or None if it is over the whole domain."""
    missed: tuple[Example, ...]
    """A few of the examples that the learner then got wrong."""
    figures = ("error", "tested", "runs", "failures")

    def to_json(self) -> Json:
        return {**super().to_json(), "missed": self.examples_json(self.missed)}

    @property
    def shows(self) -> str:
        return f"on this target it failed in {self.failures} of {self.runs} fresh runs"

    @property
    def evidence(self) -> str:
        return f"error {float(self.error):.3f}, failing {self.failures} of {self.runs} runs"

    def parts(self, most_rows: int) -> list[str | Rows]:
        g = self.guarantee
        target = wrap(f"The target is {g.audited.describe(self.witness, ())}.")
        error = f"about {float(self.error):.4f}" if self.tested else with_decimal(self.error)
        allowed = g.baseline(g.eta) + g.epsilon
        words = f"The learner's error was {error} in the last run, and {allowed} is allowed."
        rows = [(g.space.describe(x), f"{y:+}", marked(-y, y)) for x, y in self.missed]
        return [f"{target}\n{words} For example:", [("x", "y", "learner"), *rows]]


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
        if g.space.size <= max(_MOST_POINTS_TO_ASK, points):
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

    def sample(self) -> tuple[Batch, Array, Form]:
        rows, y = self.explorer.draw("uniform", self.samples, self.generator("sample"))
        is_flipped = self.generator("noise").random(len(y)) < self.eta
        return self.batch(rows), np.where(is_flipped, -y, y).astype(np.int64), Form()

    def examine(self, learner: Adapter) -> _Marks:
        count, rng = self.exam.points, self.generator("test")
        rows, y = self.explorer.draw("uniform", count, rng) if count else self.explorer.whole()
        parts = np.array_split(rows, rows.size // MOST_ENTRIES_AT_ONCE + 1)
        wrong = np.flatnonzero(np.concatenate([learner.predict(self.batch(p)) for p in parts]) != y)
        shown = wrong[:: len(wrong) // _SHOWN + 1]
        return _Marks(Fraction(len(wrong), len(y)), rows[shown], y[shown])


class Aim(Challenge):
    """A target to learn, which is the witness."""

    @property
    def key(self) -> str:
        return str(self.guarantee.audited.dump(self.witness))


class UniformModel(Model[Aim]):
    leaders_kept = 12
    space: DenseSpace

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._exam = Exam.of(guarantee)
        self.allowed_rate = self._exam.rate
        self.report.tested = self._exam.points
        self.report.allowed_error = self._error(self._exam.allowed)

    def rounds(self) -> Iterator[Round[Aim]]:
        draft, count = Draft(self.guarantee, self.rng), self.scaled(_TARGETS)
        for start in range(0, count, _TARGETS_IN_A_ROUND):
            turns = range(start, min(count, start + _TARGETS_IN_A_ROUND))
            aims = [Aim(self.guarantee, "targets", draft.member(turn)) for turn in turns]
            yield Round(aims, range(0, len(turns), 15), start / count)

    def closest_calls(self) -> list[Record[Aim]]:
        """A target that came up twice counts once."""
        best = {record.subject.key: record for record in reversed(super().closest_calls())}
        return by_promise(best.values())

    def job(self, subject: Aim, seeds: np.random.SeedSequence, is_thorough: bool) -> Trial:
        g, rng = self.guarantee, Random(seeds.generate_state(1).item())
        probe = self.space.probe(rng, ()) if is_thorough else ()
        common = (g.setting, self.space.form, self.space.width, g.samples, seeds, probe, ())
        explorer = self.audited.explorer(subject.witness, rng)
        return _UniformTrial(*common, explorer, self.space.batch, float(g.eta), self._exam)

    def judge(self, subject: Aim, job: Any, outcome: Outcome) -> Run[Aim]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        excess = self._error(outcome.evidence.share) - self.guarantee.baseline(self.guarantee.eta)
        return Run(subject, job, outcome, excess, outcome.evidence.share > self._exam.allowed)

    def passes(self) -> Sequence[Pass[Aim]]:
        def simpler(latest: Callable[[], Run[Aim]]) -> Iterator[Aim]:
            aim = latest().subject
            return (replace(aim, witness=h) for h in self.audited.simpler(aim.witness))

        return [Pass(simpler, runs=300, remeasures=lambda aim: True)]

    def replayed(self, saved: UniformScenario) -> list[Aim]:
        return [Aim(self.guarantee, "targets", saved.witness)]

    def counterexample(self, record: Record[Aim]) -> UniformCounterexample:
        marks: _Marks = record.last.outcome.evidence
        missed = tuple(zip(self.space.from_array(marks.rows), marks.labels.tolist(), strict=True))
        evidence = (record.runs, record.failures, self._error(marks.share), self._exam.points)
        return UniformCounterexample(self.guarantee, record.subject.witness, *evidence, missed)

    def input_of(self, run: Run[Aim]) -> tuple[None, UniformScenario]:
        return None, UniformScenario(self.guarantee, run.subject.witness)

    def _error(self, share: Fraction) -> Fraction:
        """On the noisy labels, of a hypothesis that differs from the target on this share."""
        return self.guarantee.eta + (1 - 2 * self.guarantee.eta) * share
