"""The PAC model: the adversary chooses a distribution, and the learner gets a sample from it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from halfspec._audit.guarantee import Guarantee
from halfspec._audit.models.base import Model, Outcome, Pass, Record, Round, Run
from halfspec._audit.models.pac import simpler, tuning
from halfspec._audit.models.pac.case import Case, losses, whole_weights
from halfspec._audit.models.pac.search import OPENING_ROUNDS, ROUNDS, Search
from halfspec._audit.models.trial import Trial, perform
from halfspec._audit.noise import tallies
from halfspec._audit.scenarios import Counterexample, Scenario
from halfspec._audit.spaces.families import Draft
from halfspec._audit.terms import REPLAYED, Example, Member
from halfspec._learners.batch import Batch
from halfspec._run.faults import Fault
from halfspec.oracles._arrays import Array

_FEW_EXAMPLES = 12
_HEAVIEST_TO_PROBE = 100
_SHORT_SAMPLES = (1, 2, 4, 8, 32)
_POINTS_FOR_A_RUN = 2000
"""A candidate with this many points takes as long to make as a quick run does."""


@dataclass(frozen=True)
class _TableTrial(Trial):
    table: Array
    """A row for each point: its weight with the label +1, and with −1."""

    def cells(self) -> Array:
        """Independent cells of the table, with exactly its probabilities.

        A smaller `samples` gives the start of the same sample.
        """
        edges = self.table.ravel().cumsum()
        tickets = self.generator("sample").integers(edges[-1], size=self.samples)
        return np.asarray(np.searchsorted(edges, tickets, side="right"))

    def sample(self) -> tuple[Batch, Array]:
        cells = self.cells()
        return self.form(self.width, self.points, cells >> 1), 1 - 2 * (cells & 1)

    def counts(self) -> dict[Example, int]:
        cells = Counter(self.cells().tolist())
        return {(self.points[cell >> 1], 1 - 2 * (cell & 1)): c for cell, c in cells.items()}


class Pac(Model[Case]):
    """A run's evidence is the learner's answer for each point of the case."""

    perform = staticmethod(perform)

    def __init__(self, guarantee: Guarantee, rng: Random, effort: float) -> None:
        super().__init__(guarantee, rng, effort)
        self._draft = Draft(guarantee, rng)
        self._search = Search(self._draft)

    def rounds(self) -> Iterator[Round[Case]]:
        count = OPENING_ROUNDS + self.scaled(ROUNDS)
        for number in range(count):
            cases = self._search.propose(number, self.closest_calls())
            thorough = range(3) if number == 0 else range(number % 7, len(cases), 7)
            most = _FEW_EXAMPLES if number < OPENING_ROUNDS else float("inf")
            yield Round(cases, thorough, number / count, most)

    def family(self, subject: Case) -> str:
        return subject.family

    def likeness(self, subject: Case) -> str:
        return "one label" if len({y for _, y in subject.weights}) == 1 else subject.family

    def observe(self, run: Run[Case]) -> Record[Case]:
        """The record may have a better witness than the run."""
        case = run.subject
        # The oracle can only help if the learner is well above the Bayes error.
        if run.outcome.is_finished:
            least = self.guarantee.baseline(case.bayes_error)
            if case.error(run.outcome.evidence) - least > self.guarantee.epsilon / 4:
                run = self.judge(case.solved, run.job, run.outcome)
        record = super().observe(run)
        self._search.observe(case, record)
        return record

    def tuned(self) -> list[Case]:
        return list({self.key(case): case for case in tuning.tuned(self._draft)}.values())

    def adopted(self, subject: Case) -> Case:
        return replace(subject, guarantee=self.guarantee)

    def without_noise(self, subject: Case) -> Case | None:
        if not (self.guarantee.noise and self.guarantee.noise.eta):
            return None
        counts = tallies(subject.weights, subject.witness)
        weights = {(x, y): right + wrong for x, (y, right, wrong) in counts.items()}
        plain = replace(self.guarantee, noise=None, bound="opt")
        return Case(plain, subject.family, weights, subject.witness)

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> Trial:
        g, probe = self.guarantee, []
        if is_thorough:
            heaviest = np.argsort(-subject.table.sum(axis=1))[:_HEAVIEST_TO_PROBE]
            rng = Random(seeds.generate_state(1).item())
            probe = self.space.probe(rng, [subject.points[i] for i in heaviest])
        common = (g.setting, self.space.form, self.space.width, g.samples, seeds, probe)
        return _TableTrial(*common, subject.points, subject.table)

    def judge(self, subject: Case, job: Any, outcome: Outcome) -> Run[Case]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        g = subject.guarantee
        excess = subject.error(outcome.evidence) - g.baseline(subject.witness_error)
        return Run(subject, job, outcome, excess, excess > g.epsilon)

    def witness(self, subject: Case) -> Member:
        return subject.witness

    def not_erm(self, run: Run[Case]) -> list[Fault]:
        case = run.subject
        counts = np.bincount(run.job.cells(), minlength=case.table.size).reshape(case.table.shape)
        mistakes = int(losses(counts, run.outcome.evidence).sum())
        if mistakes == counts.min(axis=1).sum():
            return []
        sample = Case(case.guarantee, case.family, run.job.counts(), case.witness).solved
        best = sample.witness_error * sample.total
        words = (
            f"it makes {mistakes} mistakes on its sample, and a member of the class makes {best}"
        )
        return [Fault("not-erm", "fit", words)] if mistakes > best else []

    def shorter(self, job: Trial) -> Iterable[Trial]:
        return [replace(job, samples=size) for size in _SHORT_SAMPLES if size < job.samples]

    def passes(self) -> Sequence[Pass[Case]]:
        return simpler.passes(self.rng)

    def size(self, subject: Case) -> int:
        return len(subject.weights)

    def is_simpler(self, subject: Case, than: Case) -> bool:
        if not subject.weights or not simpler.is_simpler(subject, than):
            return False
        worst = 1 - subject.bayes_error
        return worst > self.guarantee.baseline(subject.bayes_error) + self.guarantee.epsilon

    def key(self, subject: Case) -> Hashable:
        return frozenset(subject.weights.items())

    def sharpened(self, subject: Case) -> Case:
        return subject.solved

    def cost(self, run: Run[Case]) -> float:
        return len(run.subject.points) * max(1, self.space.k / 4) / _POINTS_FOR_A_RUN

    def replayed(self, saved: Scenario) -> Iterable[Case]:
        return [Case(self.guarantee, REPLAYED, whole_weights(saved.distribution), saved.witness)]

    def counterexample(self, last: Run[Case], runs: int, failures: int) -> Counterexample:
        case = last.subject
        if case.family != REPLAYED:
            case = simpler.with_simplest_witness(case)
        found = Scenario.of(self.guarantee, case.weights, case.witness)
        points = map(self.space.exact, case.points)
        answers = dict(zip(points, last.outcome.evidence.tolist(), strict=True))
        return Counterexample(
            self.guarantee, found.distribution, case.witness, runs, failures, answers
        )

    def input_of(self, run: Run[Case]) -> tuple[dict[Example, int], Scenario]:
        sample = {(self.space.exact(x), y): count for (x, y), count in run.job.counts().items()}
        return sample, Scenario.of(run.subject.guarantee, run.subject.weights, run.subject.witness)

    def report_fields(self) -> dict[str, Any]:
        return super().report_fields() | {"steered": self._search.steered}
