"""One claim's audit, of any kind: search, confirm on fresh runs, shrink, and confirm again."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, repeat
from typing import Generic

from halfspec._audit.model import Record, Round, Run, Subject, by_promise
from halfspec._audit.recorder import Recorder
from halfspec._audit.result import Confirmation, GuaranteeReport, RunCount
from halfspec._audit.scenarios import Saved
from halfspec._audit.sequential import SequentialTest
from halfspec._audit.shrink import Shrinker
from halfspec._audit.terms import REPLAYED

_MOST_RUNS_TO_CONFIRM, _MOST_RUNS_TO_CLEAR = 800, 2000
_PATIENCE, _REPLAY_PATIENCE = 20, 200
_SCREENING_RUNS = 4
_CLOSEST_CALLS = 3
_CONTROL_RUNS = 20
_ROUNDS_TO_WAIT_FOR_NOISE = 8
_HEATS = ((30, 3), (10, 10), (4, 30))
"""In a contest of subjects: how many go on, and how many more runs each of them gets."""


class Auditor(Generic[Subject]):
    """It may be stopped at any point, and `report` then gives what is known."""

    def __init__(self, recorder: Recorder[Subject], shares: Iterator[Fraction]) -> None:
        """Each confirmation takes the next of the `shares` of alpha."""
        self.recorder, self._model, self._shares = recorder, recorder.model, shares
        self.activity, self.progress = "searching", 0.0
        self._report, self._most_runs = recorder.report, self._model.scaled(_MOST_RUNS_TO_CONFIRM)
        self._refutation: Record[Subject] | None = None

    @property
    def refuter(self) -> Subject | None:
        """The subject on which the claim is refuted."""
        return self._refutation.last.subject if self._refutation else None

    def search(self, first: Iterable[Record[Subject]] = ()) -> None:
        """The whole search. The `first` suspects come before it."""
        self._refute(chain(first, self._suspects()))

    def search_briefly(self, known: Sequence[Subject]) -> None:
        """Try only what refuted other sample sizes, and what is hardest at this one."""
        retuned = [self._model.retuned(subject) for subject in known]
        self._hardest([variants[0] for variants in retuned], _HEATS[:1])
        if not self._refutation:
            self._refute(filter(self._is_above_rate, self._finalists(retuned)))

    def clears(self, known: Sequence[Subject], alpha: Fraction) -> bool:
        """Whether each subject is shown to fail at most δ, both as it was and tuned to this size.

        If one of them fails more often, this is true with probability at most `alpha`.
        """
        self.activity, done = "clearing earlier counterexamples", set()
        for subject in known:
            variants = self._model.retuned(subject)
            untried = [each for each in variants if each.key not in done]
            hardest = [record.subject for record in self._hardest(untried, _HEATS)[:1]]
            for each in (*hardest, variants[0]):
                if self._refutation or not (each.key in done or self._fails_seldom(each, alpha)):
                    return False
                done.add(each.key)
        return True

    def replay(self, saved: Saved) -> None:
        self._report.families[REPLAYED] += 1
        subjects = self._model.replayed(saved)
        if self._model.is_certain:
            self._refute(Record.of(run) for run in self.recorder.run(subjects, [0]) if run.failed)
        else:
            for subject in subjects:
                if self._confirm(subject, thorough=range(0, 60, 6), is_replay=True):
                    break
        self.finish(shrinks=False)

    def finish(self, shrinks: bool = True) -> None:
        if self._report.is_complete:
            return
        if self._refutation and shrinks:
            self._shrink(self._refutation)
        if self.refuter and (plain := self.refuter.without_noise()):
            runs = list(self.recorder.run(repeat(plain, _CONTROL_RUNS)))
            failures = sum(run.failed or not run.outcome.is_finished for run in runs)
            self._report.without_noise = RunCount(len(runs), failures)
        self._report.is_complete = True
        self.recorder.shorten_findings()

    def report(self) -> GuaranteeReport:
        found = self._model.counterexample(self._refutation) if self._refutation else None
        return replace(self._report, counterexample=found, findings=tuple(self.recorder.findings()))

    def _refute(self, suspects: Iterable[Record[Subject]]) -> bool:
        for record in suspects:
            record.is_tested = True
            if self._model.is_certain:
                self._refutation = Record.of(record.worst)
            if self._refutation or self._confirm(record.subject, thorough=[0]):
                return True
        return False

    def _suspects(self) -> Iterator[Record[Subject]]:
        """Subjects that failed again and again, and at the end the closest calls.

        Under noise, one that the learner fails anyway waits a while for one that noise causes.
        """
        waiting: list[tuple[int, Record[Subject]]] = []
        for number, batch in enumerate(self._model.rounds()):
            if waiting and number >= waiting[0][0] + _ROUNDS_TO_WAIT_FOR_NOISE:
                yield waiting.pop(0)[1]
            for record in self._failures(batch):
                if self._is_learnt_without_noise(record.subject):
                    yield record
                else:
                    waiting.append((number, record))
        self.progress = 1.0
        yield from (record for _, record in waiting[:_CLOSEST_CALLS])
        if self._model.is_certain:
            yield from (record for record in self._model.closest_calls() if record.failures)
            return
        for record in self._model.closest_calls()[: 4 * _CLOSEST_CALLS]:
            self._rerun(record, 2 * _SCREENING_RUNS if record.failures else 2)
        untested = (record for record in self._model.closest_calls() if not record.is_tested)
        yield from islice(untested, _CLOSEST_CALLS)

    def _failures(self, batch: Round[Subject]) -> Iterator[Record[Subject]]:
        self.activity, self.progress = "searching", batch.progress
        for run in self._survey(batch):
            record = self._model.observe(run)
            has_budget = sum(done.runs for done in self._report.confirmations) < self._most_runs
            is_due = run.subject.size <= batch.most_to_confirm
            if record.failures and is_due and self._keeps_failing(record) and has_budget:
                yield record

    def _survey(self, batch: Round[Subject]) -> Iterator[Run[Subject]]:
        """If the learner is to be proper, every other hypothesis is probed."""
        waiting = [
            (subject, i in batch.thorough or (self._model.guarantee.proper and i % 2 == 0))
            for i, subject in enumerate(batch.subjects)
        ]
        while waiting:
            kept = [entry for entry in waiting if not self.recorder.would_hang(entry[0])]
            self._report.skipped += len(waiting) - len(kept)
            waiting = kept
            thorough = {i for i, (_, is_thorough) in enumerate(kept) if is_thorough}
            for run in self.recorder.run([subject for subject, _ in kept], thorough):
                waiting = waiting[1:]
                yield run
                if run.outcome.hung:
                    break

    def _keeps_failing(self, record: Record[Subject]) -> bool:
        """A few more runs, which cost no alpha: three failures must come before two successes."""
        if self._model.is_certain:
            return True

        def is_open() -> bool:
            return record.failures < 3 and record.runs - record.failures < 2

        self._rerun(record, _SCREENING_RUNS, is_open)
        return record.failures >= 3 and not self._model.is_faint(record)

    def _finalists(self, retuned: Sequence[Sequence[Subject]]) -> list[Record[Subject]]:
        subjects = {each.key: each for each in chain(*retuned, self._model.tuned())}
        return self._hardest(list(subjects.values()), _HEATS)[:2]

    def _hardest(
        self, subjects: Sequence[Subject], heats: Sequence[tuple[int, int]]
    ) -> list[Record[Subject]]:
        """Those that fail most often, found by giving more runs to fewer of them.

        One that has failed every time is confirmed at once, and a refutation ends the heats.
        """
        records = [self._model.observe(run) for run in self._survey(Round(subjects))]
        near = self._model.guarantee.epsilon / 2
        for survivors, runs in heats:
            best = by_promise(records)[:survivors]
            records = [record for record in best if record.failures or record.mean_excess > near]
            for record in records:
                self._rerun(record, runs)
                always_fails = record.failures == record.runs
                if always_fails and not record.is_tested and self._refute([record]):
                    return []
        return by_promise(records)

    def _is_above_rate(self, record: Record[Subject]) -> bool:
        return record.failures > self._model.allowed_rate * record.runs and not record.is_tested

    def _fails_seldom(self, subject: Subject, alpha: Fraction) -> bool:
        """The sequential test, turned round: it refutes that at most 1 − δ of the runs succeed."""
        g, runs, successes = self._model.guarantee, 0, 0
        test = SequentialTest(
            1 - g.delta, alpha, self._model.scaled(_MOST_RUNS_TO_CLEAR), _PATIENCE
        )
        for run in self.recorder.run(repeat(subject.sharpened())):
            runs += 1
            successes += run.outcome.is_finished and run.excess <= g.epsilon
            if test.refutes(runs, successes):
                self._report.cleared.append(RunCount(runs, runs - successes))
                return True
            if test.gives_up(runs, successes):
                break
        if runs - successes > g.delta * runs:
            self._confirm(run.subject)
        return False

    def _rerun(
        self, record: Record[Subject], most: int, goes_on: Callable[[], bool] = lambda: True
    ) -> None:
        if self.recorder.would_hang(record.subject):
            return
        for run in self.recorder.run(repeat(record.subject, most)):
            record.add(run)
            if run.outcome.hung or not goes_on():
                return

    def _is_learnt_without_noise(self, subject: Subject) -> bool:
        if (plain := subject.without_noise()) is None:
            return True
        runs = self.recorder.run(repeat(plain, _SCREENING_RUNS))
        return all(run.outcome.is_finished and run.excess == 0 for run in runs)

    def _confirm(
        self, subject: Subject, thorough: Container[int] = (), is_replay: bool = False
    ) -> bool:
        """Every run counts, in order. The subject and its witness are fixed beforehand."""
        self.activity, most, patience = "confirming", self._most_runs, _PATIENCE
        if is_replay:
            most, patience = 4 * most, _REPLAY_PATIENCE
        test = self._model.test(subject, next(self._shares), most, patience)
        runs = self.recorder.run(repeat(subject), thorough)
        record = Record.of(next(runs))
        while (is_refuted := test.decide(record)) is None and (run := next(runs, None)):
            record.add(run)
        if is_refuted:
            self._refutation = record
        done = Confirmation(subject.family, record.runs, record.failures, bool(is_refuted), test)
        self._report.confirmations.append(done)
        return done.refuted

    def _shrink(self, found: Record[Subject]) -> None:
        self.activity = "shrinking"
        is_noise_the_cause = self._is_learnt_without_noise(found.subject)
        keeps = self._is_learnt_without_noise if is_noise_the_cause else lambda subject: True
        shrinker = Shrinker(self.recorder, found, keeps)
        shrinker.shrink()
        steps = shrinker.steps
        if self._model.is_certain:
            self._refutation = Record.of(steps[-1])
            return
        # If the last step went too far, fall back towards the start, which is confirmed already.
        last = len(steps) - 1
        fallbacks = (last, max(last - 1, 0), len(steps) // 2, min(last, 1), 0)
        for place in dict.fromkeys(fallbacks):
            for subject in dict.fromkeys((self._model.tidied(steps[place]), steps[place].subject)):
                is_new = subject is not found.subject
                if is_new and self._confirm(subject):
                    return
