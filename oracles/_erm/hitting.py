"""The least weight of examples that meets every core, by branch and cut.

A core is a set of examples that no hypothesis gets all right. A linear program over the cores found
so far says how far to give up each example. Its dual is rounded to a packing in whole numbers, and
only that counts as a bound, so an error of the program can cost time but not change the answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Protocol, TypeAlias

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Found, Reporter
from halfspec.oracles._erm.highs import OnWork, Program

Core: TypeAlias = tuple[tuple[int, int], ...]
"""Each member's position, with a multiplier under which the members cancel."""
Packing: TypeAlias = list[tuple[int, Core]]
"""Amounts in units of 1/SCALE, which add up to at most each example's weight."""

SCALE = 2**20
SLACK = 1e-4
_WIDEST_RANGE = 10**7


class Geometry(Protocol):
    """What the search needs to know about a class. x says how far each example is given up."""

    def light_cores(self, x: Array) -> list[Core]:
        """Some cores whose x sum to less than 1. Each is a true core, checked exactly."""

    def guess(self, x: Array) -> tuple[object, Array]:
        """A witness, and a mask that holds every example that it gets wrong."""

    def decide(self, is_kept: Array) -> Core | object:
        """A core among these examples, as a tuple, or else a list that is a witness for them."""


@dataclass
class Node:
    """The hypotheses that get the examples `right` right, and the examples `wrong` wrong."""

    right: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()
    packing: Packing = field(default_factory=list)
    split: "tuple[int, Node, Node] | None" = None
    """An example, and the children that get it right and wrong."""

    @property
    def packed(self) -> int:
        return sum(amount for amount, _ in self.packing)

    @property
    def lower(self) -> int:
        return -(-self.packed // SCALE)


class Search:
    """With a `ceiling`, it looks only for a cost below that, and proves no higher bound."""

    def __init__(
        self,
        weights: Sequence[int],
        geometry: Geometry,
        report: Reporter,
        ceiling: int | None = None,
        on_work: OnWork | None = None,
    ) -> None:
        self.root = Node()
        self._weights = np.array(weights, dtype=object)
        self._geometry, self._report = geometry, report
        self._best = sum(weights) + 1 if ceiling is None else ceiling
        self._pool = _Pool(len(weights), on_work)
        self._gains = np.ones((2, 2, len(weights)))
        """For each side of a split and each example: the sum of the bound's gains, and how many."""

    def nodes(self) -> Iterator[None]:
        """Yield after each node. The lowest bound goes first, so the reported one keeps rising."""
        self._offer(*self._geometry.guess(np.zeros(len(self._weights))))
        ticket, total = count(0, -1), sum(self._weights)
        heap = [(0, next(ticket), self.root, 0.0)]
        while heap:
            before, _, node, moved = heappop(heap)
            if node.lower >= self._best:
                continue
            self._report(AtLeast(node.lower))
            x = self._bound(node)
            value = node.packed
            if moved:
                side, j = int(moved > 0), (node.wrong if moved > 0 else node.right)[-1]
                gain = max(0, min(value, self._best * SCALE) - before) / (total * SCALE)
                self._gains[:, side, j] += 10 * len(x) * gain / abs(moved), 1
            if node.lower < self._best:
                j = self._branch(node, x)
                right = Node((*node.right, j), node.wrong, node.packing)
                wrong = Node(node.right, (*node.wrong, j), node.packing)
                node.split, node.packing = (j, right, wrong), []
                heappush(heap, (value, next(ticket), right, -max(x[j], 0.01)))
                heappush(heap, (value, next(ticket), wrong, max(1 - x[j], 0.01)))
            yield
        self._report(AtLeast(self._best))

    def _offer(self, witness: object, is_wrong: Array) -> None:
        if (cost := int(self._weights[is_wrong].sum())) < self._best:
            self._best = cost
            self._report(Found(witness))

    def _branch(self, node: Node, x: Array) -> int:
        rates = self._gains[0] / self._gains[1]
        scores = (rates[0] * x + 1e-9) * (rates[1] * (1 - x) + 1e-9) + 1e-9 * x
        scores[[*node.right, *node.wrong]] = -1
        return int(scores.argmax())

    def _bound(self, node: Node) -> Array:
        """Add cores until the node is closed or its bound stalls. Return the last x."""
        is_root = node is self.root
        room = np.minimum(self._weights, self._best)
        room[list(node.wrong)] = 0
        # The lightest costs must stay above the program's tolerances, and the heaviest in reach.
        unit = max(min(room[room > 0], default=1), room.max() // _WIDEST_RANGE)
        self._pool.start(node, (room / unit).astype(float))
        room *= SCALE
        room[list(node.right)] = self._best * SCALE
        given_up: Packing = [(self._weights[j] * SCALE, ((j, 1),)) for j in node.wrong]

        history: list[int] = []
        while True:
            if core := self._pool.core_within(node.right):
                node.packing = [(self._best * SCALE, core)]
                return np.zeros(len(room))
            x, shares = self._pool.solve()
            packing = given_up + _packed(shares, unit, room.tolist())
            history.append(sum(amount for amount, _ in packing))
            if history[-1] > node.packed:
                node.packing = packing
            if node.lower >= self._best:
                return x
            if is_root:
                self._report(AtLeast(node.lower))
                self._offer(*self._geometry.guess(x))
            is_whole = bool((np.abs(x - x.round()) < SLACK).all())
            if not is_whole and self._has_stalled(history, is_root):
                break
            if self._pool.add(self._geometry.light_cores(x)):
                continue
            if not is_whole:
                break
            self._offer(*self._geometry.guess(x))
            if node.lower >= self._best:
                return x
            verdict = self._geometry.decide(x < 0.5)
            if not isinstance(verdict, tuple):
                self._offer(verdict, x >= 0.5)
            if not (isinstance(verdict, tuple) and self._pool.add([verdict])):
                return x
        self._offer(*self._geometry.guess(x))
        return x

    def _has_stalled(self, history: list[int], is_root: bool) -> bool:
        """Whether the last rounds closed too little of the gap. The root gets more patience."""
        rounds, share = (getattr(self._geometry, "patience", 4), 50) if is_root else (1, 5)
        if len(history) <= rounds:
            return False
        gap = (self._best - 1) * SCALE - history[-1]
        return (history[-1] - history[-1 - rounds]) * share <= gap


def _packed(shares: list[tuple[float, Core]], unit: int, room: list[int]) -> Packing:
    """Each core gets its share of the unit, or as much of that as its members have room for."""
    packing = []
    for share, core in shares:
        amount = min((int(share * 2**60) * unit * SCALE >> 60) + 1, *(room[j] for j, _ in core))
        if amount > 0:
            packing.append((amount, core))
            for j, _ in core:
                room[j] -= amount
    return packing


class _Pool:
    """Every core found, and a linear program over those that have mattered lately."""

    def __init__(self, size: int, on_work: OnWork | None) -> None:
        self._size = size
        self._program = Program(size, on_work, is_long=size > 500)
        self._cores: list[Core] = []
        self._known: set[Core] = set()
        self._members = self._owners = self._rows = self._idle = np.zeros(0, dtype=np.int64)
        self._low = np.zeros(size)

    def start(self, node: Node, costs: Array) -> None:
        self._low, high = np.zeros(self._size), np.full(self._size, np.inf)
        self._low[list(node.wrong)], high[list(node.right)] = 1, 0
        self._program.set_bounds(self._low, high)
        self._program.set_costs(costs)

    def add(self, cores: list[Core]) -> bool:
        """Whether any was new."""
        new = [core for core in dict.fromkeys(cores) if core not in self._known]
        if new:
            numbers = len(self._cores) + np.arange(len(new))
            self._members = np.append(self._members, [j for core in new for j, _ in core])
            self._owners = np.append(self._owners, np.repeat(numbers, list(map(len, new))))
            self._cores += new
            self._known.update(new)
        return bool(new)

    def _sums(self, x: Array) -> Array:
        return np.bincount(self._owners, x[self._members], len(self._cores))

    def core_within(self, members: Sequence[int]) -> Core | None:
        outside = np.ones(self._size)
        outside[list(members)] = 0
        return next((self._cores[c] for c in np.flatnonzero(self._sums(outside) == 0)), None)

    def solve(self) -> tuple[Array, list[tuple[float, Core]]]:
        """x, and each core's dual. If the program fails, a bound of nothing."""
        is_stale = self._idle > 8
        if is_stale.sum() > 30:
            self._program.delete_rows(np.flatnonzero(is_stale))
            self._rows, self._idle = self._rows[~is_stale], self._idle[~is_stale]
        while self._program.solve():
            x = self._program.values.clip(0, 1)
            sums = self._sums(x)
            self._idle = np.where(sums[self._rows] > 1 + SLACK, self._idle + 1, 0)
            sums[self._rows] = 1
            unmet = np.flatnonzero(sums < 1 - SLACK)
            if not len(unmet):
                duals = self._program.duals
                return x, [
                    (duals[r], self._cores[self._rows[r]]) for r in np.flatnonzero(duals > 0)
                ]
            unmet = unmet[np.argsort(sums[unmet], kind="stable")[: 50 + self._size // 2]]
            self._program.add_rows([[j for j, _ in self._cores[c]] for c in unmet], 1, 1, np.inf)
            self._rows = np.append(self._rows, unmet)
            self._idle = np.append(self._idle, np.zeros_like(unmet))
        return self._low, []
