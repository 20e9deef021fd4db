"""The core search on rows of any whole numbers.

HiGHS proposes cores and witnesses, from the rows as floats. Each is checked in whole numbers, and
where none survives, the exact simplex method decides. So no tolerance can change the answer.
"""

from collections.abc import Callable, Iterator
from math import gcd

import numpy as np
from flint import fmpz_mat

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Event, Found
from halfspec.oracles._erm.highs import Program
from halfspec.oracles._erm.hitting import SLACK, Core, Search
from halfspec.oracles._erm.separation import Separator, separate_rows
from halfspec.oracles._linear.frame import Frame
from halfspec.oracles._linear.rows import Progress

_VERTICES = 4
_ZERO = 1e-9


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


class Halfspaces:
    """A `Geometry`. It takes up any better witness that another search puts into `progress`."""

    def __init__(self, frame: Frame, progress: Progress, on_work: Callable[[int], None]) -> None:
        self._frame, self._progress, self._on_work = frame, progress, on_work
        self._rows = frame.floats
        self._cancelling = Program.of_equations(self._rows.T)
        self._sums = np.zeros(frame.dimension)
        # The dual of the hinge loss, which has a row for each coordinate and not for each example.
        self._hinge = Program.of_equations(self._rows.T)
        self._hinge.set_costs(-np.ones(len(self._rows)))
        self._is_wrong = np.ones(len(self._rows), dtype=bool)
        self._known_cost: int | None = None
        self._verdicts: dict[bytes, Core | None] = {}
        self._rng = np.random.default_rng(0)

    def _solve(self, program: Program) -> bool:
        self._on_work(self._frame.work_of_a_program)
        return program.solve()

    def light_cores(self, x: Array) -> list[Core]:
        """Every core has a member that the last guess got wrong. Cancel each of those cheaply."""
        is_open = x < 1 - SLACK
        costs = x + 0.01 * (1 + self._rng.random(len(x)))
        self._cancelling.set_bounds(np.zeros(len(x)), np.where(is_open, np.inf, 0))
        cores = []
        for j in self._rng.permutation(np.flatnonzero(self._is_wrong & is_open)):
            changed = np.flatnonzero(self._sums != -self._rows[j])
            self._sums = -self._rows[j]
            self._cancelling.set_sums(changed, self._sums[changed])
            self._cancelling.set_costs(costs)
            if not self._solve(self._cancelling):
                continue
            for shares in self._light_vertices(x):
                shares[j] += 1
                members = np.flatnonzero(shares > _ZERO)
                room = 1 - x[members].sum()
                if room > 10 * SLACK and (core := self._exact(members)):
                    cores.append(core)
                    costs[members] += 0.1 * room / _VERTICES  # Cores that overlap add less.
        return cores

    def _light_vertices(self, x: Array) -> Iterator[Array]:
        """The program's solution, and the lightest of those that are one pivot away."""
        found, basis = self._cancelling.values, self._cancelling.basis
        yield found.copy()
        if basis.min() < 0:
            return
        try:
            tableau = np.linalg.inv(self._rows[basis].T) @ self._rows.T
        except np.linalg.LinAlgError:
            return
        ratios = found[basis, None] / np.where(tableau > _ZERO, tableau, np.nan)
        steps = np.nan_to_num(np.fmin.reduce(ratios))
        steps[basis] = 0
        after = found[basis, None] - steps * tableau
        weights = np.where(steps > _ZERO, x + (x[basis] + 0.01) @ (after > _ZERO), np.inf)
        for entering in np.argsort(weights, kind="stable")[: _VERTICES - 1]:
            if weights[entering] < 2:
                shares = np.zeros(len(x))
                shares[basis], shares[entering] = after[:, entering], steps[entering]
                yield shares

    def _exact(self, members: Array) -> Core | None:
        """A core among rows that cancel as floats."""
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
        """Minimize the hinge loss, and again with less weight on the examples that are far off."""
        frame, progress, shares = self._frame, self._progress, self._frame.rows.shares
        if progress.witness is not None and progress.cost != self._known_cost:
            self._known_cost, self._is_wrong = progress.cost, frame.rows.is_wrong(progress.witness)
            return progress.witness, self._is_wrong
        trust = (1 - x) ** 2
        candidates = [np.zeros(frame.dimension)]
        for _ in range(3):
            self._hinge.set_bounds(np.zeros(len(x)), shares * trust)
            if not self._solve(self._hinge):
                break
            candidates.append(-self._hinge.duals)
            trust = 1 / (1 + np.maximum(0, 1 - self._rows @ candidates[-1])) ** 3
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
