"""The core search on rows of any whole numbers.

HiGHS proposes cores and witnesses, from the rows as floats. Each is checked in whole numbers, and
where none survives, the exact simplex method decides. So no tolerance can change the answer.
"""

from collections.abc import Callable
from math import gcd

import numpy as np
from flint import fmpz_mat

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Event, Found
from halfspec.oracles._erm.cancelling import Cancelling
from halfspec.oracles._erm.highs import Program
from halfspec.oracles._erm.hitting import Core, Search
from halfspec.oracles._erm.separation import Separator, separate_rows
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress


def settle(frame: Frame, progress: Progress, on_work: Callable[[int], None]) -> None:
    for _ in search(frame, progress, on_work).nodes():
        pass


def search(frame: Frame, progress: Progress, on_work: Callable[[int], None]) -> Search:
    """A search that feeds `progress` as its nodes are run. Work is in about nanoseconds."""

    def record(event: Event) -> None:
        if isinstance(event, Found):
            progress.offer(event.witness)
        elif isinstance(event, AtLeast):
            progress.prove(event.cost)

    geometry = Halfspaces(frame, progress, on_work)
    return Search(frame.rows.weights.tolist(), geometry, record, progress.cost)


class Halfspaces(Cancelling):
    """A `Geometry`. It takes up any better witness that another search puts into `progress`."""

    def __init__(self, frame: Frame, progress: Progress, on_work: Callable[[int], None]) -> None:
        self._frame, self._progress, self._on_work = frame, progress, on_work
        super().__init__(frame.floats)
        self._known_cost: int | None = None
        self._verdicts: dict[bytes, Core | None] = {}

    def _solve(self, program: Program) -> bool:
        self._on_work(self._frame.work_of_a_program)
        return program.solve()

    def _exact(self, members: Array, shares: Array) -> Core | None:
        key = members.tobytes()
        if key not in self._verdicts:
            combinations, count = fmpz_mat(self._frame.rows.values[members].T.tolist()).nullspace()
            times = [int(combinations[i, 0]) for i in range(len(members))]
            self._verdicts[key] = None
            if count > 1 and isinstance(verdict := self._decide(members), tuple):
                self._verdicts[key] = verdict
            elif count == 1 and (min(times) >= 0 or max(times) <= 0):
                unit, pairs = gcd(*times), zip(members.tolist(), times, strict=True)
                self._verdicts[key] = tuple((j, abs(t) // unit) for j, t in pairs if t)
        return self._verdicts[key]

    def guess(self, x: Array) -> tuple[object, Array]:
        frame, progress, shares = self._frame, self._progress, self._frame.rows.shares
        if progress.witness is not None and progress.cost != self._known_cost:
            self._known_cost, self._is_wrong = progress.cost, frame.rows.is_wrong(progress.witness)
            return progress.witness, self._is_wrong
        candidates = [np.zeros(frame.dimension), *self._hinge_fits(shares, x)]
        best = min(candidates, key=lambda direction: shares @ frame.may_be_wrong(direction))
        self._is_wrong = frame.may_be_wrong(best)
        return frame.witness(best), self._is_wrong

    def decide(self, is_kept: Array) -> Core | object:
        return self._decide(np.flatnonzero(is_kept))

    def _decide(self, members: Array) -> Core | object:
        outcome = separate_rows(self._frame.rows.values[members])
        if isinstance(outcome, Separator):
            return [*outcome.weights, outcome.bias]
        return tuple(zip(members[outcome.members].tolist(), outcome.multipliers, strict=True))
