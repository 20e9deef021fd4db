"""Searches of one problem take turns, by the work that each has done."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf

from halfspec.oracles._linear.rows import Progress, Steps

_LEADERS_BONUS = 3
"""The search that last raised the lower bound gets so many times its share."""
_TERM_OF_A_LEADER = 4
"""The bonus lapses once the race has done so many times the work that it had done by then."""
_PATIENCE = 10**9
_LEAST_INTEREST = 1 / 8
"""A search for witnesses loses its share as it finds nothing, down to this part of it."""


@dataclass
class Rival:
    name: str
    steps: Steps
    share: float
    clock: float = 0
    """When its next turn is due. A step moves this on by its work, over its share."""
    finds_only: bool = False
    """Whether it looks for witnesses, and proves nothing."""
    fruitless_work: int = 0


class Over(Exception):
    """The problem is settled, or the budget is spent."""


class Race:
    """The core search cannot be paused, so it is the host: it runs the rivals between its steps."""

    def __init__(self, progress: Progress, rivals: list[Rival], budget: float = inf) -> None:
        self.work = 0
        self.leader: str | None = None
        self._progress, self._rivals, self._budget = progress, rivals, budget
        self._lower, self._cost = progress.lower, progress.cost
        self._clock = 0.0
        self._end_of_term = 0

    def head_start(self, clock: float) -> None:
        """Run the rivals alone, until that time."""
        self._clock = clock
        with suppress(Over):
            self._catch_up()

    @property
    def is_over(self) -> bool:
        return self._progress.is_settled or self.work >= self._budget

    def after_cores(self, work: int) -> None:
        """Count the core search's work, and let the rivals catch up. Raise `Over` to stop it."""
        self._clock += work / self._note("cores", work)
        self._catch_up()

    def _catch_up(self) -> None:
        while not self.is_over:
            rival = min(self._rivals, key=lambda rival: rival.clock, default=None)
            if rival is None or rival.clock >= self._clock:
                return
            work = next(rival.steps, None)
            if work is None:
                self._rivals.remove(rival)
            share = rival.share * self._note(rival.name, work or 0)
            if work and rival.finds_only:
                rival.fruitless_work += work
                share *= max(_LEAST_INTEREST, _PATIENCE / (_PATIENCE + rival.fruitless_work))
            rival.clock += (work or 0) / share
        raise Over

    def _note(self, name: str, work: int) -> int:
        """Note what a step has achieved, and return its search's bonus."""
        self.work += work
        if self._progress.lower > self._lower:
            self._lower, self.leader = self._progress.lower, name
            self._end_of_term = _TERM_OF_A_LEADER * self.work
        if self._progress.cost < self._cost:
            self._cost = self._progress.cost
            for rival in self._rivals:
                rival.fruitless_work = 0
        return _LEADERS_BONUS if name == self.leader and self.work <= self._end_of_term else 1
