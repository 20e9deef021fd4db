"""The audit under the uniform distribution, where only the target is the adversary's to choose."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import islice, repeat

import numpy as np

from halfspec._adapters.adapter import Adapter
from halfspec._adapters.batch import MOST_ENTRIES_AT_ONCE, CubeBatch, seed_globals
from halfspec._audit.cube.examiner import Examiner, Means
from halfspec._audit.cube.scenarios import UniformCounterexample, UniformScenario
from halfspec._audit.cube.targets import plant, simpler
from halfspec._audit.findings import Finding
from halfspec._audit.guarantee import Guarantee
from halfspec._audit.report import REPLAYED, Confirmation, GuaranteeReport
from halfspec._audit.sequential import SequentialTest, shares
from halfspec._audit.trial import Trial, batch_faults
from halfspec._run.faults import Fault
from halfspec._run.worker import Worker
from halfspec.oracles._arrays import Array
from halfspec.oracles._truth_tables import as_vectors, labels_of, numbered_rows
from halfspec.spec.arithmetic import ceil, ln, real, sqrt
from halfspec.spec.concepts import Concept
from halfspec.spec.distributions import Example

_MOST_N_TO_LIST = 14
_MOST_TEST_POINTS = 10**6
_TARGETS, _CLOSEST_CALLS, _SCREENING_RUNS = 300, 3, 4
_MOST_RUNS_TO_CONFIRM, _PATIENCE, _MOST_RUNS_TO_SHRINK = 800, 20, 120
_SHOWN = 8


@dataclass(frozen=True)
class Exam:
    """How a hypothesis is judged: on the whole cube, or on random points if that is large."""

    points: int | None
    allowed: Fraction
    """The share of them that may be wrong."""
    rate: Fraction
    """The most probability with which a sound learner is past that."""

    @classmethod
    def of(cls, g: Guarantee) -> "Exam":
        points = min(math.ceil(1000 / g.epsilon), _MOST_TEST_POINTS)
        if g.n <= _MOST_N_TO_LIST or 2**g.n <= points:
            return cls(None, g.epsilon, g.delta)
        # Bernstein: an error of at most ε shows as more than this with probability at most `slack`.
        slack = min(g.delta, 1 - g.delta) / 20
        mean, odds = real(points * g.epsilon), ln(1 / slack)
        wrong = ceil(mean + sqrt(2 * mean * odds) + 2 * odds / 3)
        return cls(points, Fraction(wrong, points), g.delta + slack)


@dataclass(frozen=True)
class _Job:
    guarantee: Guarantee
    target: Concept
    points: int | None
    is_thorough: bool
    seeds: np.random.SeedSequence

    @property
    def trial(self) -> Trial:
        """For its generators."""
        return Trial(self.guarantee, (), np.empty(0), self.guarantee.samples, self.seeds)

    def draw(self, purpose: str, count: int) -> Array:
        size = (count, self.guarantee.n)
        return 2 * self.trial.generator(purpose).integers(2, size=size, dtype=np.int8) - 1


@dataclass
class _Outcome:
    error: Fraction | None = None
    missed: tuple[Example, ...] = ()
    faults: list[Fault] = field(default_factory=list)


def _perform(learner: Adapter, job: _Job) -> _Outcome:
    g, trial, outcome = job.guarantee, job.trial, _Outcome()
    learner.breaches = outcome.faults
    sample = job.draw("sample", g.samples)
    test = job.draw("test", job.points) if job.points else numbered_rows(np.arange(2**g.n), g.n)

    def answers_after(attempt: str) -> Array:
        seed_globals(int(trial.generator(attempt).integers(2**31)))
        y = labels_of(job.target, sample).astype(np.int64)
        learner.fit(g, CubeBatch.of_rows(sample), y, trial.seed)
        parts = np.array_split(test, test.size // MOST_ENTRIES_AT_ONCE + 1)
        return np.concatenate([learner.predict(CubeBatch.of_rows(part)) for part in parts])

    try:
        answers = answers_after("fit")
        wrong = np.flatnonzero(answers != labels_of(job.target, test))
        shown = wrong[:: len(wrong) // _SHOWN + 1]
        outcome.error = Fraction(len(wrong), len(test))
        outcome.missed = tuple(
            zip(as_vectors(test[shown]), (-answers[shown]).tolist(), strict=True)
        )
        if job.is_thorough:
            some = slice(None, None, len(test) // 300 + 1)
            outcome.faults += batch_faults(learner, trial, as_vectors(test[some]), answers[some])
            if learner.takes_seed and (answers_after("refit") != answers).any():
                message = "two fits with one seed and one sample disagree"
                outcome.faults.append(Fault("nondeterministic", "fit", message))
    except Fault as fault:
        if fault.is_fatal:
            raise
        outcome.faults.append(fault)
    return outcome


def _attempt(worker: Worker, job: _Job) -> tuple[_Job, _Outcome]:
    try:
        outcome = worker.call(_perform, job)
    except Fault as fault:
        return job, _Outcome(faults=[fault])
    for breach in outcome.faults:
        breach.output = worker.output()
    return job, outcome


def _with_input(job: _Job, finding: Finding) -> Finding:
    return replace(
        finding, seed=job.trial.seed, scenario=UniformScenario(job.guarantee, job.target)
    )


class UniformAuditor(Examiner):
    def __init__(self, guarantee: Guarantee, means: Means, alpha: Fraction) -> None:
        super().__init__(guarantee, means)
        self._exam, self._shares = Exam.of(guarantee), shares(alpha)
        self._errors: dict[Concept, list[Fraction]] = {}
        self._confirmations: list[Confirmation] = []
        self._found: UniformCounterexample | None = None
        self._largest: Fraction | None = None

    def audit(self) -> None:
        if any(self._confirm(f, _MOST_RUNS_TO_CONFIRM, _PATIENCE) for f in self._suspects()):
            self._shrink()
        self._is_complete = True

    def replay(self, scenario: UniformScenario) -> None:
        self._tried[REPLAYED] += 1
        self._confirm(scenario.witness, 4 * _MOST_RUNS_TO_CONFIRM, 10 * _PATIENCE)
        self._is_complete = True

    def report(self) -> GuaranteeReport:
        return replace(
            super().report(),
            counterexample=self._found,
            confirmations=tuple(self._confirmations),
            largest_excess=self._largest,
            tested=self._exam.points,
            allowed_error=self._exam.allowed,
        )

    def _run(self, targets: Iterable[Concept], period: int = 0) -> Iterator[tuple[_Job, _Outcome]]:
        """Every `period`-th run gets the slower checks of the contract too."""
        jobs = (
            _Job(self.guarantee, f, self._exam.points, period > 0 and i % period == 0, seeds)
            for i, (f, seeds) in enumerate(zip(targets, self._stream(), strict=False))
        )
        for job, outcome in self._means.pool.map(_attempt, jobs):
            self._record(outcome.faults, outcome.error is not None, partial(_with_input, job))
            self._errors.setdefault(job.target, []).append(outcome.error or Fraction(0))
            yield job, outcome

    def _failed(self, outcome: _Outcome) -> bool:
        return outcome.error is not None and outcome.error > self._exam.allowed

    def _failures(self, f: Concept, runs: int) -> int:
        return sum(self._failed(outcome) for _, outcome in self._run(repeat(f, runs)))

    def _suspects(self) -> Iterator[Concept]:
        """Targets that failed again and again, and at the end the closest calls."""
        count, tested = self._scaled(_TARGETS), set[Concept]()
        targets = [plant(self.guarantee, self._means.rng, turn) for turn in range(count)]
        for turn, (job, outcome) in enumerate(self._run(targets, period=15)):
            self.activity, self.progress = "searching", turn / count
            self._tried["targets"] += 1
            self._largest = max(self._largest or Fraction(0), outcome.error or Fraction(0))
            has_budget = sum(done.runs for done in self._confirmations) < _MOST_RUNS_TO_CONFIRM
            is_worth_it = self._failed(outcome) and job.target not in tested and has_budget
            if is_worth_it and self._failures(job.target, _SCREENING_RUNS) >= _SCREENING_RUNS - 1:
                tested.add(job.target)
                yield job.target
        self.progress = 1.0
        for f in self._closest_calls()[: 4 * _CLOSEST_CALLS]:
            self._failures(f, 2 * _SCREENING_RUNS if self._promise(f)[0] else 2)
        calls = self._closest_calls()
        yield from ([f for f in calls if f not in tested] or calls)[:_CLOSEST_CALLS]

    def _promise(self, f: Concept) -> tuple[float, Fraction]:
        errors = self._errors[f]
        failures = sum(error > self._exam.allowed for error in errors)
        return failures / (len(errors) + 3), sum(errors, Fraction(0)) / len(errors)

    def _closest_calls(self) -> list[Concept]:
        return sorted(self._errors, key=self._promise, reverse=True)

    def _confirm(self, f: Concept, most_runs: int, patience: int) -> bool:
        self.activity = "confirming"
        test = SequentialTest(
            self._exam.rate, next(self._shares), self._scaled(most_runs), patience
        )
        runs = failures = 0
        for _, outcome in self._run(repeat(f), period=60):
            runs, failures = runs + 1, failures + self._failed(outcome)
            is_refuted = self._failed(outcome) and test.refutes(runs, failures)
            if is_refuted or test.gives_up(runs, failures):
                break
        if is_refuted:
            assert outcome.error is not None
            evidence = (runs, failures, outcome.error, self._exam.points, outcome.missed)
            self._found = UniformCounterexample(self.guarantee, f, *evidence)
        self._confirmations.append(Confirmation("targets", runs, failures, is_refuted, test))
        return is_refuted

    def _shrink(self) -> None:
        """Nothing here is trusted: the simpler target replaces the first only if confirmed."""
        assert self._found is not None
        self.activity, f, budget = "shrinking", self._found.witness, _MOST_RUNS_TO_SHRINK
        candidates = simpler(f)
        while budget > 0 and (candidate := next(candidates, None)) is not None:
            runs = islice(self._run(repeat(candidate)), _SCREENING_RUNS)
            budget -= 1
            if all(self._failed(outcome) for _, outcome in runs):
                f, candidates = candidate, simpler(candidate)
        if f != self._found.witness:
            self._confirm(f, _MOST_RUNS_TO_CONFIRM, _PATIENCE)
