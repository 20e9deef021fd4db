"""The tree that `dense_kernel` searches: its order of variables, its integers and its floors."""

from dataclasses import dataclass, replace

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._compiled.vectors import LANES, vectors
from halfspec.oracles._cube.cubic import SCALE, Cubic
from halfspec.oracles._cube.split import Step

_explore = Kernel("halfspec.oracles._cube.dense_kernel", "explore")
_FLOOR_WORK = 5 * 10**8
"""The most that one floor may take."""


@dataclass(frozen=True)
class DenseTree:
    """A node is a row (depth, bits)."""

    order: list[int]
    """The variable that is fixed at each depth."""
    constant: int
    terms: Array
    coefficients: Array
    starts: Array
    """starts[k, j] is the first term that ends in x_k and has x_j, or a later one, before it."""
    cubic_floor: Array
    """For each r, a lower bound on the sum of the cubic terms within the last r variables."""

    @classmethod
    def of(cls, cubic: Cubic) -> "DenseTree":
        order = _order(cubic)
        place = np.argsort([0, *order])
        cubic = Cubic.of_terms(cubic.n, cubic.constant, place[cubic.terms], cubic.coefficients)
        # No partial sum in the kernel is larger than this, so the narrowest type that holds it
        # cannot overflow.
        mass = int(np.abs(cubic.coefficients).sum())
        dtype = next(t for t in (np.int16, np.int32, np.int64) if mass < np.iinfo(t).max)
        cubic = replace(cubic, coefficients=cubic.coefficients.astype(dtype))
        return cls._in_order(cubic, order, _cubic_floors(cubic))

    @classmethod
    def _in_order(cls, cubic: Cubic, order: list[int], floors: Array) -> "DenseTree":
        side = cubic.n + 2
        keys = cubic.terms[:, 2] * side + cubic.terms[:, 1]
        starts = np.searchsorted(keys, np.arange(side * side)).reshape(side, side)
        terms = cubic.terms.astype(np.uint8)
        return cls(order, cubic.constant, terms, cubic.coefficients, starts, floors)

    @property
    def root(self) -> Array:
        return np.zeros((1, 2), dtype=np.int64)

    @property
    def floor(self) -> int:
        lower_terms = np.abs(self.coefficients[self.terms[:, 0] == 0]).sum()
        return -(int(lower_terms - self.cubic_floor[-1] - self.constant) // SCALE)

    def explore(self, nodes: Array, ceiling: int, budget: int) -> Step:
        point, nodes, work = self._descend(nodes, SCALE * (ceiling - 1) - self.constant, budget)
        if point is None:
            return Step(None, nodes, work)
        return Step([v for bit, v in enumerate(self.order) if point >> bit & 1], nodes, work)

    def _descend(self, nodes: Array, most: int, budget: int) -> tuple[int | None, Array, int]:
        n, dtype = len(self.order), self.coefficients.dtype
        depths, bits = nodes[np.argsort(nodes[:, 0], kind="stable")].T
        heights = np.bincount(depths, minlength=n + 1)
        stacks = np.zeros((n + 1, heights.max() + 4 * LANES), dtype=np.int64)
        slots = np.arange(stacks.shape[1])
        stacks[slots < heights[:, None]] = bits
        cells = n * (n + 1) // 2
        scratch = vectors(2 * cells + n + 1, dtype, LANES)
        pairs, signs, x = scratch[:cells], scratch[cells : 2 * cells], scratch[2 * cells :]
        limits = np.iinfo(dtype)
        is_found, point, work = _explore(
            self.terms,
            self.coefficients,
            self.starts,
            self.cubic_floor,
            stacks,
            heights,
            x,
            pairs,
            signs,
            min(max(most, limits.min), limits.max),
            budget,
        )
        is_open = slots < heights[:, None]
        left = np.column_stack([np.nonzero(is_open)[0], stacks[is_open]])
        return point if is_found else None, left, work


def _order(cubic: Cubic) -> list[int]:
    """First the variables with the strongest pull, and last those least tied to each other."""
    ties = np.zeros((cubic.n + 1,) * 3)
    i, j, k = cubic.terms.T
    for a, b, c in ((i, j, k), (j, k, i), (k, i, j)):
        ties[a, b, c] = ties[a, c, b] = np.abs(cubic.coefficients)
    weight = np.full(cubic.n + 1, 0.3)
    weight[0] = 0
    pull = ties[:, 0, 0]
    order: list[int] = []
    for _ in range(cubic.n):
        tied = ties @ weight
        scores = tied @ weight + 2 * tied[:, 0] + 3 * pull
        scores[[0, *order]] = np.inf
        order.insert(0, int(scores.argmin()))
        weight[order[0]] = 1
    return order


def _cubic_floors(cubic: Cubic) -> Array:
    """Exact while that is cheap, smallest first, so that each search has the floors before it."""
    floors = np.zeros(cubic.n + 1, dtype=np.int64)
    attained: int | None = 0  # The mean. One sign of a further variable does no harm.
    for r in range(3, cubic.n + 1):
        skipped = cubic.n - r
        newest = cubic.coefficients[cubic.terms[:, 0] == skipped + 1]
        floors[r] = floors[r - 1] - np.abs(newest).sum()
        # Nearly all nodes are at these depths, so other floors are not worth a search.
        is_wanted = 0.42 * cubic.n <= r <= min(0.7 * cubic.n, cubic.n - 13)
        if is_wanted and attained is not None and floors[r] < attained:
            is_inside = cubic.terms[:, 0] > skipped
            tail = Cubic(r, 0, cubic.terms[is_inside] - skipped, cubic.coefficients[is_inside])
            attained = _least_of_pure_cubic(tail, floors, attained)
            floors[r] = floors[r] if attained is None else attained
    return floors


def _least_of_pure_cubic(cubic: Cubic, floors: Array, attained: int) -> int | None:
    tree = DenseTree._in_order(cubic, list(range(1, cubic.n + 1)), floors)
    lowest, nodes, budget = attained, tree.root, _FLOOR_WORK
    while len(nodes) and budget > 0:
        point, nodes, work = tree._descend(nodes, lowest - 1, budget)
        budget -= work
        if point is not None:
            x = np.append(1, 2 * (point >> np.arange(cubic.n) & 1) - 1)
            lowest = int(x[cubic.terms].prod(axis=1) @ cubic.coefficients)
    return None if len(nodes) else lowest
