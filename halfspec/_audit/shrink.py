"""From a subject on which a learner fails, to a simpler one on which it seems to.

Nothing here is trusted: the result is confirmed afresh.
"""

import math
from collections.abc import Callable, Hashable
from itertools import chain, islice, repeat, takewhile
from typing import Generic

from halfspec._audit.model import Pass, Record, Run, Subject
from halfspec._audit.recorder import Recorder

_ODDS_TO_ACCEPT, _ODDS_TO_REJECT = 8, 5
_MOST_RUNS_TO_DECIDE = 60
_RUNS_TO_MEASURE = 24
_AT_ONCE = 4
"""So many candidates run side by side."""


class Shrinker(Generic[Subject]):
    def __init__(
        self, recorder: Recorder[Subject], found: Record[Subject], keeps: Callable[[Subject], bool]
    ) -> None:
        """Each step must satisfy `keeps` too."""
        self.steps = [found.last]
        self._recorder, self._model, self._keeps = recorder, recorder.model, keeps
        self._rate = found.failures / found.runs
        self._least_excess = self._model.excess_to_keep(found)
        self._seen: set[Hashable] = set()

    def shrink(self) -> None:
        for way in self._model.passes():
            if self._rate < 1 and way.remeasures(self.steps[-1].subject):
                self._measure_rate()
            # A candidate is kept if its runs fit the rate so far better than they fit half of it.
            delta = float(self._model.allowed_rate)
            high = max(min(self._rate, 0.95), (1 + 9 * delta) / 10)
            low = max(high / 2, min(delta, high * 0.9))
            self._evidence = {True: math.log(high / low), False: math.log((1 - high) / (1 - low))}
            self._budget = way.runs * min(3, 1 / high)
            while self._improve(way):
                pass

    def _measure_rate(self) -> None:
        """The rate at which a test stopped is too high, and each step can lower the true one."""
        runs = self._recorder.run(repeat(self.steps[-1].subject, _RUNS_TO_MEASURE))
        failures = sum(map(self._fails, takewhile(lambda run: not run.outcome.hung, runs)))
        self._rate = min(self._rate, failures / _RUNS_TO_MEASURE)

    def _improve(self, way: Pass[Subject]) -> bool:
        before = len(self.steps)
        worthwhile = filter(self._is_worth_a_run, way.candidates(lambda: self.steps[-1]))
        at_once = 1 if way.is_sweep else _AT_ONCE
        while self._budget > 0 and (some := list(islice(worthwhile, at_once))):
            for run in self._recorder.run(subject.sharpened() for subject in some):
                self._seen.add(run.subject.key)
                if (failing := self._still_fails(run)) and self._keeps(failing.subject):
                    self.steps.append(failing)
                    if not way.is_sweep:
                        return True
        return len(self.steps) > before

    def _is_worth_a_run(self, subject: Subject) -> bool:
        return (
            subject.is_simpler(self.steps[-1].subject)
            and subject.key not in self._seen
            and not self._recorder.would_hang(subject)
        )

    def _fails(self, run: Run[Subject]) -> bool:
        return run.failed and run.excess >= self._least_excess

    def _still_fails(self, first: Run[Subject]) -> Run[Subject] | None:
        self._budget -= first.subject.cost
        more = self._recorder.run(repeat(first.subject, _MOST_RUNS_TO_DECIDE))
        odds = 0.0
        for run in takewhile(lambda run: not run.outcome.hung, chain([first], more)):
            self._budget -= 1
            if self._model.is_certain:
                return run if run.failed else None
            odds += self._evidence[self._fails(run)]
            if odds >= math.log(_ODDS_TO_ACCEPT) - 1e-9:
                return run
            if odds <= -math.log(_ODDS_TO_REJECT):
                break
        return None
