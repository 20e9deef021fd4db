"""The semidefinite relaxation of xᵀQx on the cube, with triangle inequalities.

Each sign becomes a unit vector of a few dimensions, and the vectors are improved one at a time:
Wang and Kolter's mixing method. The triangles enter by Lagrange multipliers. All this is in floats,
and only makes the guesses that `exact_bound` checks.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel
from halfspec.oracles._compiled.vectors import vectors
from halfspec.oracles._cube.exact_bound import Triangles, exact_bound

_ascend, _settle, _fill_products, _find_violated = (
    Kernel("halfspec.oracles._cube.relaxation_kernel", name)
    for name in ("ascend", "settle", "fill_products", "find_violated")
)
_RANK = 32
_STEPS, _SETTLING_SWEEPS = 25, 12
"""In each round."""
_RATE = 0.7
_NEW_TRIANGLES_A_VARIABLE = 3
_TOLERATED_VIOLATION = 0.1
_MOST_ROUNDS = 30
_PRECISION = 1e-4
"""As a share of the matrix's mass. A target that some point comes so close to is given up."""
_PATIENCE = 5
"""A target is given up once it is more rounds away than this, at the present pace."""


class RelaxedPoint(NamedTuple):
    """Where a relaxation has got to. Row 0 is the constant x_0 = 1."""

    vectors: Array
    triangles: Triangles

    @classmethod
    def scattered(cls, size: int) -> "RelaxedPoint":
        spread = np.sin(np.arange(1, size * _RANK + 1) ** 2).reshape(size, _RANK)
        spread /= np.linalg.norm(spread, axis=1, keepdims=True)
        none = Triangles(
            np.zeros((0, 3), np.int32), np.zeros((0, 3), np.float32), np.zeros(0, np.float32)
        )
        return cls(spread.astype(np.float32), none)

    def given(self, signs: Array) -> "RelaxedPoint":
        """Without the variables that have a sign. In a triangle, ±x_0 takes their place."""
        is_kept = signs == 0
        is_kept[0] = True
        places = np.where(is_kept, np.cumsum(is_kept) - 1, 0).astype(np.int32)
        corners, turns, multipliers = self.triangles
        moved = Triangles(places[corners], turns * (signs + (signs == 0))[corners], multipliers)
        is_useful = (np.count_nonzero(moved.corners, axis=1) >= 2) & (multipliers > 0)
        return RelaxedPoint(self.vectors[is_kept], moved.where(is_useful))


class Relaxation:
    def __init__(self, matrix: Array, start: RelaxedPoint) -> None:
        self._matrix, self._size = matrix, len(matrix)
        self._floats = matrix.astype(np.float32)
        self._vectors = _in_lanes(start.vectors)
        self._triangles = start.triangles
        lengths = np.linalg.norm(self._floats, axis=1)
        self._stiffness = lengths + 0.05 * lengths.mean() + 1e-3
        self._pulls = np.zeros(self._size, dtype=np.float32)
        self._applied = start.triangles.multipliers
        self._lagrangian = self._floats
        """The matrix, less the triangles as they were last applied."""
        self.work = 0
        """In about nanoseconds."""

    @property
    def solution(self) -> RelaxedPoint:
        return RelaxedPoint(self._vectors["lanes"], self._triangles)

    def exceeds(self, target: int) -> bool:
        """Try to prove that xᵀQx > target on the whole cube."""
        before = -np.inf
        out_of_reach = target + _PRECISION * np.abs(self._floats).sum(dtype=np.float64)
        for turn in range(_MOST_ROUNDS):
            estimate = self._improve(add_triangles=turn > 0)
            if estimate > target and self._proves_above(target):
                return True
            is_slow = estimate + _PATIENCE * abs(estimate - before) <= target
            if is_slow or self._value_when_rounded() <= out_of_reach:
                break
            before = estimate
        return False

    def bound(self, rounds: int) -> Fraction | None:
        """The best bound that can be proved after so many rounds, or nearly."""
        for turn in range(rounds):
            self._improve(add_triangles=turn > 0)
        pulls = self._settled_pulls(10 * _SETTLING_SWEEPS)
        for share in 2.0 ** np.arange(-13, 4):
            if (bound := self._check(pulls + share * self._stiffness.mean())) is not None:
                return bound
        return None

    def leanings(self) -> Array:
        """For each variable, the sign that its vector is nearer to."""
        rows = self._vectors["lanes"]
        return np.where((rows * rows[0]).sum(axis=1) > 0, 1, -1).astype(np.int8)

    def doubts(self) -> Array:
        """For each variable, how much the relaxation owes to leaving it undecided."""
        products = self._products()
        covariances = products - np.outer(products[0], products[0])
        return np.asarray(np.linalg.norm(covariances, axis=1) * self._pulls)

    def _improve(self, add_triangles: bool) -> float:
        """One round. Return an estimate of the bound, which may well be too high."""
        if add_triangles:
            self._renew_triangles()
        corners, signs, multipliers = self._triangles
        # The triangles at a vector share what it can take without overshooting.
        loads = np.bincount(corners.ravel(), minlength=self._size) / self._stiffness
        rates = (_RATE / loads[corners].sum(axis=1)).astype(np.float32)
        self._lagrangian, self._applied = self._floats.copy(), np.zeros_like(multipliers)
        _ascend(
            self._lagrangian,
            self._vectors,
            corners,
            signs,
            multipliers,
            rates,
            _STEPS,
            self._applied,
            self._pulls,
        )
        self.work += 300_000 + _STEPS * (self._size**2 + 20 * len(corners)) + self._size**3 // 8
        return self._estimate(self._pulls)

    def _renew_triangles(self) -> None:
        pairs = self._size**2 // 2
        corners, signs = np.empty((pairs, 3), np.int32), np.empty((pairs, 3), np.float32)
        violations = np.empty(pairs, np.float32)
        count = _find_violated(self._products(), _TOLERATED_VIOLATION, corners, signs, violations)
        worst = np.argsort(-violations[:count])[: _NEW_TRIANGLES_A_VARIABLE * self._size]
        new = Triangles(corners[worst], signs[worst], np.zeros(len(worst), np.float32))
        kept = self._triangles.where(self._triangles.multipliers > 0)
        self._triangles = Triangles(*map(np.concatenate, zip(kept, new, strict=True)))

    def _proves_above(self, target: int) -> bool:
        pulls = self._settled_pulls(_SETTLING_SWEEPS)
        room = self._estimate(pulls) - target
        if not room > 0:
            return False
        # Nearly all the room goes to making the matrix definite, and the rest to rounding.
        bound = self._check(pulls + np.float64(0.98 * room / self._size))
        return bound is not None and bound > target

    def _settled_pulls(self, sweeps: int) -> Array:
        """At the least for the present multipliers, the pulls are the dual's diagonal."""
        pulls = np.zeros_like(self._pulls)
        _settle(self._lagrangian, _in_lanes(self._vectors["lanes"]), sweeps, pulls)
        self.work += 100_000 + sweeps * self._size**2
        return pulls

    def _estimate(self, pulls: Array) -> float:
        return -float(pulls.sum(dtype=np.float64) + 2 * self._applied.sum(dtype=np.float64))

    def _value_when_rounded(self) -> float:
        x = self.leanings()
        return float((self._floats * np.outer(x, x)).sum(dtype=np.float64))

    def _check(self, diagonal: Array) -> Fraction | None:
        self.work += 200_000 + self._size**3 // 16
        triangles = self._triangles._replace(multipliers=self._applied)
        return exact_bound(self._matrix, triangles, diagonal)

    def _products(self) -> Array:
        products = np.empty_like(self._floats)
        _fill_products(self._vectors, products)
        return products


def _in_lanes(rows: Array) -> Array:
    copy = vectors(len(rows), np.float32, _RANK)
    copy["lanes"] = rows
    return copy
