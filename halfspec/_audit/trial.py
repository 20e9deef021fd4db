"""One run of a learner, inside its worker: draw a sample, fit, and ask for answers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from halfspec._audit.terms import Example, Point, as_text
from halfspec._learners.adapter import Adapter, Form, Setting
from halfspec._learners.batch import MOST_ENTRIES_AT_ONCE, Batch, answers_for, seed_globals
from halfspec._run.faults import Fault
from halfspec._run.resident import printed
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array

_MOST_POINTS_TO_COMPARE = 1000


@dataclass
class Outcome:
    """What comes back from a worker."""

    evidence: Any = None
    """The job's own account of what the learner did, as far as it got."""
    is_finished: bool = False
    probed: list[Array] = field(default_factory=list)
    """The answers on the job's `probe`, for each hypothesis that was asked."""
    faults: list[Fault] = field(default_factory=list)
    excuse: Fault | None = None
    """A breakdown that says nothing against the learner, such as its reference's."""

    @property
    def hung(self) -> bool:
        return any(fault and fault.kind == "hang" for fault in (*self.faults, self.excuse))


class Job(Protocol):
    """What a worker needs for one run. A job also has the learner's `seed`, and a `probe`."""

    def run(self, learner: Any) -> Outcome: ...


def performed(runner: Runner, jobs: Iterable[Job]) -> Iterator[Outcome]:
    for _, result in runner.map(_run, jobs):
        yield Outcome(faults=[result]) if isinstance(result, Fault) else result


def _run(learner: Adapter, job: Job) -> Outcome:
    return job.run(learner)


@contextmanager
def recording(learner: Adapter) -> Iterator[Outcome]:
    """Collect the faults that leave the worker alive, each with what the learner printed."""
    outcome = Outcome()
    learner.breaches = outcome.faults
    try:
        yield outcome
    except Fault as fault:
        if fault.is_fatal:
            raise
        outcome.faults.append(fault)
    for breach in outcome.faults:
        breach.output = printed()


@dataclass(frozen=True)
class Trial(ABC):
    setting: Setting
    form: type[Batch]
    width: int
    samples: int
    seeds: np.random.SeedSequence
    probe: Sequence[Point]
    """More points to ask about. With these, the slower checks of the contract run too."""
    points: Sequence[Point]
    """The support of the distribution, if it is listed."""

    @abstractmethod
    def sample(self) -> tuple[Batch, Array, Form]: ...

    def examine(self, learner: Adapter) -> object:
        """The evidence about a fitted learner."""
        return self.ask(learner, self.points)

    def run(self, learner: Adapter) -> Outcome:
        x, y, form = self.sample()

        def fit(attempt: str) -> None:
            # Global generators are seeded too, so that a run repeats. A refit gets other seeds
            # for them, since a learner that takes a seed must not lean on them.
            seed_globals(int(self.generator(attempt).integers(2**31)))
            learner.fit(self.setting, x, y, self.seed, form)

        with recording(learner) as outcome:
            fit("fit")
            outcome.evidence, outcome.is_finished = self.examine(learner), True
            if self.probe:
                outcome.probed.append(self.ask(learner, self.probe))
                known = [outcome.evidence] if self.points else []
                answers = np.concatenate([*known, *outcome.probed])
                outcome.faults += self._batch_faults(learner, answers)
                if learner.takes_seed:
                    fit("refit")
                    outcome.faults += self._refit_faults(learner, answers)
        return outcome

    def ask(self, learner: Adapter, points: Sequence[Point]) -> Array:
        return answers_for(learner.predict, self.width, points, self.form)

    @property
    def seed(self) -> int:
        """The learner's."""
        return int(self.generator("seed").integers(2**31))

    def generator(self, purpose: str) -> np.random.Generator:
        key = (*self.seeds.spawn_key, *purpose.encode())
        return np.random.default_rng(np.random.SeedSequence(self.seeds.entropy, spawn_key=key))

    def _refit_faults(self, learner: Adapter, answers: Array) -> list[Fault]:
        again = [self.ask(learner, part) for part in (self.points, self.probe) if part]
        for i in np.flatnonzero(np.concatenate(again) != answers):
            x = as_text([*self.points, *self.probe][i])
            message = f"two fits with one seed and one sample disagree on {x}"
            return [Fault("nondeterministic", "fit", message)]
        return []

    def _batch_faults(self, learner: Adapter, answers: Array) -> list[Fault]:
        rng, points = self.generator("batches"), [*self.points, *self.probe]
        kept = rng.permutation(len(points))[:_MOST_POINTS_TO_COMPARE]
        points, answers = [points[i] for i in kept], answers[kept]
        largest = min(max(self.samples, 5000), 20_000, MOST_ENTRIES_AT_ONCE // 4 // self.width)
        for rows in _batches(points, answers, largest, rng):
            given = learner.predict(self.form(self.width, points, rows))
            for i in rows[given != answers[rows]]:
                message = (
                    f"it labels {as_text(points[i])} with {answers[i]:+} in one batch, "
                    f"and with {-answers[i]:+} in another of size {len(rows)}"
                )
                return [Fault("batch-dependent", "predict", message)]
        return []


def _batches(
    points: Sequence[Point], answers: Array, largest: int, rng: np.random.Generator
) -> Iterator[Array]:
    """A large one with repeats, those of one answer, single points, and a small one."""
    yield rng.integers(len(points), size=largest)
    for label in np.unique(answers):
        alike = np.flatnonzero(answers == label)[:largest]
        yield alike
        yield alike[:1]
    yield np.array([min(range(len(points)), key=lambda i: len(points[i]))])
    yield rng.integers(len(points), size=rng.integers(2, 10))


@dataclass(frozen=True)
class TableTrial(Trial):
    """Its sample comes from a listed distribution."""

    table: Array
    """A row for each point: its weight with the label +1, and with −1."""

    def cells(self) -> Array:
        """Independent cells of the table, with exactly its probabilities.

        A smaller `samples` gives the start of the same sample.
        """
        edges = self.table.ravel().cumsum()
        tickets = self.generator("sample").integers(edges[-1], size=self.samples)
        return np.asarray(np.searchsorted(edges, tickets, side="right"))

    def examples(self, cells: Array) -> tuple[Batch, Array]:
        rows, columns = np.divmod(cells, 2)
        return self.form(self.width, self.points, rows), 1 - 2 * columns

    def sample(self) -> tuple[Batch, Array, Form]:
        return *self.examples(self.cells()), Form()

    def counts(self) -> dict[Example, int]:
        x, y = self.examples(self.cells())
        counts = Counter(zip(x.rows.tolist(), y.tolist(), strict=True))
        return {(self.points[row], label): count for (row, label), count in counts.items()}
