"""Cores of halfspaces: rows that cancel. A program proposes them, and a subclass checks them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._erm.highs import Equations
from halfspec.oracles._erm.hitting import SLACK, Core

_VERTICES = 4
_ZERO = 1e-9
_FIRST_ROUND = 32
"""A short first round gives a search that is stopped early some bound."""


class Cancelling(ABC):
    """Most of a `Geometry`. An example is right when (w, b) has a positive product with its row."""

    def __init__(self, rows: Array, equations: Callable[[Array], Equations]) -> None:
        self._rows = rows
        self._cancelling = equations(rows.T)
        self._sums = np.zeros_like(rows[0])
        # The dual of the hinge loss, which has a row for each coordinate and not for each example.
        self._hinge = equations(rows.T)
        self._hinge.set_costs(-np.ones(len(rows)))
        self._is_wrong = np.ones(len(rows), dtype=bool)
        self._rng = np.random.default_rng(0)
        self._is_first_round = True

    @abstractmethod
    def _exact(self, members: Array, shares: Array) -> Core | None:
        """A core among rows that cancel as floats, in these shares."""

    def light_cores(self, x: Array) -> list[Core]:
        """Every core has a member that the last guess got wrong. Cancel each of those cheaply."""
        is_open = x < 1 - SLACK
        costs = x + 0.01 * (1 + self._rng.random(len(x)))
        self._cancelling.set_highs(np.where(is_open, np.inf, 0))
        starts = self._rng.permutation(np.flatnonzero(self._is_wrong & is_open))
        if self._is_first_round:
            starts = starts[:_FIRST_ROUND]
            self._is_first_round = False
        cores = []
        for j in starts:
            changed = np.flatnonzero(self._sums != -self._rows[j])
            self._sums = -self._rows[j]
            self._cancelling.set_sums(changed, self._sums[changed])
            self._cancelling.set_costs(costs)
            if not self._cancelling.solve():
                continue
            for shares in self._light_vertices(x):
                shares[j] += 1
                members = np.flatnonzero(shares > _ZERO)
                room = 1 - x[members].sum()
                if room > 10 * SLACK and (core := self._exact(members, shares[members])):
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

    def _hinge_fits(self, weights: Array, x: Array) -> Iterator[Array]:
        """Minimize the hinge loss, and again with less weight on the examples that are far off."""
        trust = (1 - x) ** 2
        for _ in range(3):
            self._hinge.set_highs(weights * trust)
            if not self._hinge.solve():
                return
            w = -self._hinge.duals
            yield w
            trust = 1 / (1 + np.maximum(0, 1 - self._rows @ w)) ** 3
