"""One run of a learner, inside its worker: draw a sample, fit, and ask for answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from halfspec._audit.models.base import Outcome
from halfspec._audit.terms import Point, as_text
from halfspec._learners.adapter import Adapter, Setting
from halfspec._learners.batch import MOST_ENTRIES_AT_ONCE, Batch, answers_for, seed_globals
from halfspec._run.faults import Fault
from halfspec._run.resident import printed
from halfspec.oracles._arrays import Array

_MOST_POINTS_TO_COMPARE = 1000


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
    def sample(self) -> tuple[Batch, Array]: ...

    def examine(self, learner: Adapter) -> object:
        """The evidence about a fitted learner."""
        return self.ask(learner, self.points)

    def ask(self, learner: Adapter, points: Sequence[Point]) -> Array:
        return answers_for(learner.predict, self.width, points, self.form)

    @property
    def seed(self) -> int:
        """The learner's."""
        return int(self.generator("seed").integers(2**31))

    def generator(self, purpose: str) -> np.random.Generator:
        key = (*self.seeds.spawn_key, *purpose.encode())
        return np.random.default_rng(np.random.SeedSequence(self.seeds.entropy, spawn_key=key))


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


def perform(learner: Adapter, trial: Trial) -> Outcome:
    x, y = trial.sample()

    def fit(attempt: str) -> None:
        # Global generators are seeded too, so that a run repeats. A refit gets other seeds for
        # them, since a learner that takes a seed must not lean on them.
        seed_globals(int(trial.generator(attempt).integers(2**31)))
        learner.fit(trial.setting, x, y, trial.seed)

    with recording(learner) as outcome:
        fit("fit")
        outcome.evidence, outcome.is_finished = trial.examine(learner), True
        if trial.probe:
            points = [*trial.points, *trial.probe]
            outcome.probed.append(trial.ask(learner, trial.probe))
            known = [outcome.evidence] if trial.points else []
            answers = np.concatenate([*known, *outcome.probed])
            outcome.faults += _batch_faults(learner, trial, points, answers)
            if learner.takes_seed:
                fit("refit")
                parts = [trial.ask(learner, part) for part in (trial.points, trial.probe) if part]
                for i in np.flatnonzero(np.concatenate(parts) != answers)[:1]:
                    message = (
                        f"two fits with one seed and one sample disagree on {as_text(points[i])}"
                    )
                    outcome.faults.append(Fault("nondeterministic", "fit", message))
    return outcome


def _batch_faults(
    learner: Adapter, trial: Trial, points: Sequence[Point], answers: Array
) -> list[Fault]:
    rng = trial.generator("batches")
    kept = rng.permutation(len(points))[:_MOST_POINTS_TO_COMPARE]
    points, answers = [points[i] for i in kept], answers[kept]
    largest = min(max(trial.samples, 5000), 20_000, MOST_ENTRIES_AT_ONCE // 4 // trial.width)
    for rows in _batches(points, answers, largest, rng):
        given = learner.predict(trial.form(trial.width, points, rows))
        for i in rows[given != answers[rows]][:1]:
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
