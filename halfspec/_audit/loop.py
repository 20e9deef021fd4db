"""One guarantee's audit, in any model: search, confirm on fresh runs, shrink, confirm again."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice, repeat
from typing import Generic

from halfspec._audit.data import DataReport
from halfspec._audit.models.base import Record, Round, Run, Subject, by_promise
from halfspec._audit.recorder import Recorder
from halfspec._audit.report import Confirmation, Control, GuaranteeReport
from halfspec._audit.scenarios import Saved
from halfspec._audit.sequential import SequentialTest
from halfspec._audit.shrink import Shrinker
from halfspec._audit.terms import REPLAYED

_MOST_RUNS_TO_CONFIRM = 800
_PATIENCE, _REPLAY_PATIENCE = 20, 200
_SCREENING_RUNS = 4
_CLOSEST_CALLS = 3
_CONTROL_RUNS = 20
_ROUNDS_TO_WAIT_FOR_NOISE = 8
_HEATS = ((30, 3), (10, 10), (4, 30))
"""In a race: how many subjects go on, and how many more runs each of them gets."""


@dataclass(frozen=True)
class Refutation(Generic[Subject]):
    last: Run[Subject]
    runs: int
    failures: int


class Auditor(Generic[Subject]):
    """It may be stopped at any point, and `report` then gives what is known."""

    def __init__(self, recorder: Recorder[Subject], shares: Iterator[Fraction]) -> None:
        """Each confirmation takes the next of the `shares` of alpha."""
        self.recorder, self.model, self._shares = recorder, recorder.model, shares
        self.activity, self.progress = "searching", 0.0
        self.refutation: Refutation[Subject] | None = None
        self.data: DataReport | None = None
        self._most_runs = self.model.scaled(_MOST_RUNS_TO_CONFIRM)
        self._confirmations: list[Confirmation] = []
        self._control: Control | None = None
        self._skipped, self._is_complete = 0, False

    def audit(self, first: Iterable[Record[Subject]] = ()) -> None:
        """The `first` suspects come before any search."""
        self.refute(chain(first, self.suspects()))
        self.finish()

    def replay(self, saved: Saved) -> None:
        self.model.tried[REPLAYED] += 1
        subjects = list(self.model.replayed(saved))
        if self.model.is_certain:
            self.refute(Record.of(run) for run in self.recorder.run(subjects, [0]) if run.failed)
        else:
            self._confirm(subjects[0], 4 * self._most_runs, _REPLAY_PATIENCE, range(0, 60, 6))
        self.finish(shrinks=False)

    def refute(self, suspects: Iterable[Record[Subject]]) -> bool:
        for record in suspects:
            record.is_tested = True
            if self.model.is_certain:
                self.refutation = Refutation(record.worst, 1, 1)
            if self.refutation or self._confirm(record.subject, self._most_runs, _PATIENCE, [0]):
                return True
        return False

    def finish(self, shrinks: bool = True) -> None:
        if self.refutation and shrinks:
            self._shrink(self.refutation)
        if self.refutation and (plain := self.model.without_noise(self.refutation.last.subject)):
            runs = list(self.recorder.run(repeat(plain, _CONTROL_RUNS)))
            failures = sum(run.failed or not run.outcome.is_finished for run in runs)
            self._control = Control(len(runs), failures)
        self._is_complete = True
        self.recorder.shorten_findings()

    def report(self) -> GuaranteeReport:
        found, recorder = self.refutation, self.recorder
        return GuaranteeReport(
            self.model.guarantee,
            self.model.counterexample(found.last, found.runs, found.failures) if found else None,
            recorder.findings(),
            is_complete=self._is_complete,
            families=dict(self.model.tried),
            skipped=self._skipped,
            runs=recorder.runs,
            broken_runs=recorder.broken_runs,
            confirmations=tuple(self._confirmations),
            data=self.data,
            without_noise=self._control,
            hypotheses=dict(recorder.hypotheses) if recorder.proper else None,
            **self.model.report_fields(),
        )

    def suspects(self) -> Iterator[Record[Subject]]:
        """Subjects that failed again and again, and at the end the closest calls.

        Under noise, one that the learner fails anyway waits a while for one that noise causes.
        """
        waiting: list[tuple[int, Record[Subject]]] = []
        for number, batch in enumerate(self.model.rounds()):
            if waiting and number >= waiting[0][0] + _ROUNDS_TO_WAIT_FOR_NOISE:
                yield waiting.pop(0)[1]
            for record in self._failures(batch):
                if self._is_learnt_without_noise(record.subject):
                    yield record
                else:
                    waiting.append((number, record))
        self.progress = 1.0
        yield from (record for _, record in waiting[:_CLOSEST_CALLS])
        if not self.model.is_certain:
            for record in self.model.closest_calls()[: 4 * _CLOSEST_CALLS]:
                self._rerun(record, 2 * _SCREENING_RUNS if record.failures else 2)
            calls = self.model.closest_calls()
            yield from islice((record for record in calls if not record.is_tested), _CLOSEST_CALLS)

    def race(
        self, subjects: Sequence[Subject], heats: int = len(_HEATS)
    ) -> Iterator[Record[Subject]]:
        """The subjects that fail most often, found by giving more runs to fewer of them."""
        records = list(map(self.model.observe, self._survey(Round(subjects, (), 0))))
        near = self.model.guarantee.epsilon / 2
        for survivors, runs in _HEATS[:heats]:
            records = [
                r for r in by_promise(records)[:survivors] if r.failures or r.promise[1] > near
            ]
            for record in records:
                self._rerun(record, runs)
                if record.failures == len(record.excesses) and not record.is_tested:
                    yield record
        for record in by_promise(records)[:2] if heats == len(_HEATS) else ():
            is_above = record.failures > self.model.allowed_rate * len(record.excesses)
            if is_above and not record.is_tested:
                yield record

    def _failures(self, batch: Round[Subject]) -> Iterator[Record[Subject]]:
        self.activity, self.progress = "searching", batch.progress
        for run in self._survey(batch):
            record = self.model.observe(run)
            has_budget = sum(done.runs for done in self._confirmations) < self._most_runs
            is_due = self.model.size(run.subject) <= batch.most_to_confirm
            if record.failures and is_due and self._screen(record) and has_budget:
                yield record

    def _survey(self, batch: Round[Subject]) -> Iterator[Run[Subject]]:
        """With `--proper`, every other hypothesis is probed."""
        waiting = [
            (subject, i in batch.thorough or (self.recorder.proper and i % 2 == 0))
            for i, subject in enumerate(batch.subjects)
        ]
        while waiting:
            kept = [entry for entry in waiting if not self.recorder.would_hang(entry[0])]
            self._skipped += len(waiting) - len(kept)
            waiting = kept
            thorough = {i for i, (_, is_thorough) in enumerate(kept) if is_thorough}
            for run in self.recorder.run([subject for subject, _ in kept], thorough):
                waiting = waiting[1:]
                yield run
                if run.hung:
                    break

    def _screen(self, record: Record[Subject]) -> bool:
        """A few more runs, which cost no alpha, to see whether a failure was a fluke."""
        if self.model.is_certain:
            return True

        def keeps_failing() -> bool:
            return len(record.excesses) - record.failures < 2

        self._rerun(record, _SCREENING_RUNS, lambda: keeps_failing() and record.failures < 3)
        return keeps_failing() and record.failures >= 3

    def _rerun(
        self, record: Record[Subject], most: int, goes_on: Callable[[], bool] = lambda: True
    ) -> None:
        if self.recorder.would_hang(record.subject):
            return
        for run in self.recorder.run(repeat(record.subject, most)):
            record.add(run)
            if run.hung or not goes_on():
                return

    def _is_learnt_without_noise(self, subject: Subject) -> bool:
        if (plain := self.model.without_noise(subject)) is None:
            return True
        runs = self.recorder.run(repeat(plain, _SCREENING_RUNS))
        return all(run.outcome.is_finished and run.excess == 0 for run in runs)

    def _confirm(
        self, subject: Subject, most: int, patience: int, thorough: Container[int]
    ) -> bool:
        """Every run counts, in order. The subject and its witness are fixed beforehand."""
        self.activity = "confirming"
        test = SequentialTest(self.model.allowed_rate, next(self._shares), most, patience)
        runs = failures = 0
        for run in self.recorder.run(repeat(subject), thorough):
            runs, failures = runs + 1, failures + run.failed
            is_refuted = run.failed and test.refutes(runs, failures)
            if is_refuted or test.gives_up(runs, failures):
                break
        if is_refuted:
            self.refutation = Refutation(run, runs, failures)
        family = self.model.family(subject)
        self._confirmations.append(Confirmation(family, runs, failures, is_refuted, test))
        return is_refuted

    def _shrink(self, found: Refutation[Subject]) -> None:
        self.activity = "shrinking"
        is_noise_the_cause = self._is_learnt_without_noise(found.last.subject)
        shrinker = Shrinker(
            self.recorder,
            found.last,
            found.failures / found.runs,
            self._is_learnt_without_noise if is_noise_the_cause else lambda subject: True,
        )
        shrinker.shrink()
        steps = shrinker.steps
        if self.model.is_certain:
            self.refutation = replace(found, last=steps[-1])
            return
        # If the last step went too far, fall back towards the start, which is confirmed already.
        for step in dict.fromkeys((len(steps) - 1, len(steps) - 2, len(steps) // 2, 1)):
            if 0 < step < len(steps) and self._confirm(
                steps[step].subject, self._most_runs, _PATIENCE, ()
            ):
                return
