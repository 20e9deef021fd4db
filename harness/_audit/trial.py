"""One run of a learner, inside its worker: draw a sample, fit, and ask for answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from halfspec._adapters.adapter import Adapter, Setting
from halfspec._adapters.batch import MOST_ENTRIES_AT_ONCE, Batch, answers_for, seed_globals
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array
from halfspec.spec.vectors import Vector

_MOST_POINTS_TO_COMPARE = 1000


@dataclass(frozen=True)
class Trial:
    setting: Setting
    points: Sequence[Vector]
    table: Array
    """A row for each point: its weight with the label +1, and with −1."""
    samples: int
    seeds: np.random.SeedSequence
    probe: Sequence[Vector] = ()
    """More points to ask about. With these, the slower checks of the contract run too."""

    @property
    def seed(self) -> int:
        """The learner's."""
        return int(self.generator("seed").integers(2**31))

    def draw(self) -> Array:
        """Independent cells of the table, with exactly its probabilities.

        A smaller `samples` gives the start of the same sample.
        """
        edges = self.table.ravel().cumsum()
        tickets = self.generator("sample").integers(edges[-1], size=self.samples)
        return np.asarray(np.searchsorted(edges, tickets, side="right"))

    def generator(self, purpose: str) -> np.random.Generator:
        key = (*self.seeds.spawn_key, *purpose.encode())
        return np.random.default_rng(np.random.SeedSequence(self.seeds.entropy, spawn_key=key))


@dataclass
class Outcome:
    answers: Array | None = None
    """On the trial's points, unless the run broke down first."""
    probe_answers: Array | None = None
    faults: list[Fault] = field(default_factory=list)


def perform(learner: Adapter, trial: Trial) -> Outcome:
    outcome = Outcome()
    learner.breaches = outcome.faults
    cells = trial.draw()
    x, y = Batch(trial.setting.n, trial.points, cells >> 1), 1 - 2 * (cells & 1)

    def fit(attempt: str) -> None:
        # Global generators are seeded too, so that a run repeats. A refit gets other seeds for
        # them, since a learner that takes a seed must not lean on them.
        seed_globals(int(trial.generator(attempt).integers(2**31)))
        learner.fit(trial.setting, x, y, trial.seed)

    def ask(points: Sequence[Vector]) -> Array:
        return answers_for(learner.predict, trial.setting.n, points)

    try:
        fit("fit")
        outcome.answers = ask(trial.points)
        if trial.probe:
            outcome.probe_answers = ask(trial.probe)
            points = [*trial.points, *trial.probe]
            answers = np.concatenate([outcome.answers, outcome.probe_answers])
            outcome.faults += batch_faults(learner, trial, points, answers)
            if learner.takes_seed:
                fit("refit")
                again = np.concatenate([ask(trial.points), ask(trial.probe)])
                for i in np.flatnonzero(again != answers)[:1]:
                    message = f"two fits with one seed and one sample disagree on {list(points[i])}"
                    outcome.faults.append(Fault("nondeterministic", "fit", message))
    except Fault as fault:
        if fault.is_fatal:
            raise
        outcome.faults.append(fault)
    return outcome


def batch_faults(
    learner: Adapter, trial: Trial, points: Sequence[Vector], answers: Array
) -> list[Fault]:
    rng = trial.generator("batches")
    kept = rng.permutation(len(points))[:_MOST_POINTS_TO_COMPARE]
    points, answers = [points[i] for i in kept], answers[kept]
    largest = min(max(trial.samples, 5000), 20_000, MOST_ENTRIES_AT_ONCE // 4 // trial.setting.n)
    for rows in _batches(points, answers, largest, rng):
        given = learner.predict(Batch(trial.setting.n, points, rows))
        for i in rows[given != answers[rows]][:1]:
            message = (
                f"it labels {list(points[i])} with {answers[i]:+} in one batch, "
                f"and with {-answers[i]:+} in another of size {len(rows)}"
            )
            return [Fault("batch-dependent", "predict", message)]
    return []


def _batches(
    points: Sequence[Vector], answers: Array, largest: int, rng: np.random.Generator
) -> Iterator[Array]:
    """A large one with repeats, those of one answer, single points, and a small one."""
    yield rng.integers(len(points), size=largest)
    for label in np.unique(answers):
        alike = np.flatnonzero(answers == label)[:largest]
        yield alike
        yield alike[:1]
    yield np.array([min(range(len(points)), key=lambda i: len(points[i]))])
    yield rng.integers(len(points), size=rng.integers(2, 10))
