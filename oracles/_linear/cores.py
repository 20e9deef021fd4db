"""The core search on rows of any whole numbers.

Programs propose cores and witnesses, from the rows as floats. Each is checked in whole numbers, and
where none survives, the exact simplex method decides. So no tolerance can change the answer.
"""

from collections.abc import Callable
from functools import cached_property
from math import gcd

import numpy as np
from flint import fmpz_mat

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Event, Found
from halfspec.oracles._erm.cancelling import Cancelling
from halfspec.oracles._erm.highs import Equations
from halfspec.oracles._erm.hitting import Core, Search
from halfspec.oracles._erm.separation import Separator, separate_rows
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress
from halfspec.oracles._linear.simplex import equations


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

    geometry = RowGeometry(frame, progress, on_work)
    return Search(frame.rows.weights.tolist(), geometry, record, progress.cost, on_work)


class RowGeometry(Cancelling):
    """A `Geometry`. It takes up any better witness that another search puts into `progress`."""

    def __init__(self, frame: Frame, progress: Progress, on_work: Callable[[int], None]) -> None:
        self._frame, self._progress, self._on_work = frame, progress, on_work
        super().__init__(frame.floats, lambda matrix: equations(matrix, on_work))
        self._known_cost: int | None = None
        self._verdicts: dict[bytes, Core | None] = {}

    def _exact(self, members: Array, shares: Array) -> Core | None:
        key = members.tobytes()
        if key not in self._verdicts:
            self._on_work(50_000 + 15 * len(members) ** 3)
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

    def core_without(self, given_up: list[int], costs: Array) -> Core | None:
        """One that avoids costly rows. If there is none, the other rows' witness is offered."""
        x = np.zeros(len(costs))
        x[given_up] = 1
        self._convex.set_highs(np.where(x, 0, np.inf))
        self._convex.set_costs(costs + 0.05 * self._rng.random(len(x)))
        if self._convex.solve():
            shares = self._convex.values * (1 - x)
            members = np.flatnonzero(shares > 1e-10)
            if core := self._exact(members, shares[members]):
                return core
        for direction in self._hinge_fits(np.ones(len(x)), x):
            witness = self._frame.witness(direction)
            if x[self._frame.rows.is_wrong(witness)].all():
                self._progress.offer(witness)
                return None
        verdict = self.decide(x == 0)
        if isinstance(verdict, tuple):
            return verdict
        assert isinstance(verdict, list)
        self._progress.offer(verdict)
        return None

    @cached_property
    def _convex(self) -> Equations:
        """The rows cancel, in shares that sum to 1."""
        floats = self._frame.floats
        program = equations(np.vstack([floats.T, np.ones(len(floats))]), self._on_work)
        program.set_sums(np.array([self._frame.dimension]), np.ones(1))
        return program

    def decide(self, is_kept: Array) -> Core | object:
        return self._decide(np.flatnonzero(is_kept))

    def _decide(self, members: Array) -> Core | object:
        self._on_work(300 * len(members) * self._frame.rows.width**2)
        outcome = separate_rows(self._frame.rows.values[members])
        if isinstance(outcome, Separator):
            return [*outcome.weights, outcome.bias]
        return tuple(zip(members[outcome.members].tolist(), outcome.multipliers, strict=True))
