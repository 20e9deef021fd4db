"""One round of the low-rank solver, compiled.

`factors` is U above V. For each cell, `ends` has its two rows of that, and its column of W.
"""

import math

import numpy as np
from numba import njit

from halfspec.impl._features import Array
from halfspec.impl.learners._matrix.caching import cached

_SMOOTHING = 0.5
_STEPS = 30


@njit(fastmath=True)
def _entries(factors: Array, ends: Array, dense: Array, entries: Array) -> None:
    """`dense` is room for the whole matrix, or empty if too few cells were seen for that to pay."""
    height = len(dense)
    if height:
        np.dot(factors[:height], factors[height:].T, dense)
        for cell in range(len(entries)):
            entries[cell] = dense[ends[0, cell], ends[2, cell]]
        return
    for cell in range(len(entries)):
        u, v, w = factors[ends[0, cell]], factors[ends[1, cell]], np.float32(0)
        for r in range(len(u)):
            w += u[r] * v[r]
        entries[cell] = w


@njit(fastmath=True)
def _pull(factors: Array, ends: Array, dense: Array, forces: Array, pull: Array) -> None:
    """QV above QᵀU, where Q has the forces in its cells."""
    height = len(dense)
    if height:
        dense.fill(0)
        for cell in range(len(forces)):
            dense[ends[0, cell], ends[2, cell]] = forces[cell]
        np.dot(dense, factors[height:], pull[:height])
        np.dot(dense.T, factors[:height], pull[height:])
        return
    pull.fill(0)
    for cell in range(len(forces)):
        if not forces[cell]:
            continue
        for end in range(2):
            target, source = pull[ends[end, cell]], factors[ends[1 - end, cell]]
            for r in range(len(target)):
                target[r] += forces[cell] * source[r]


@njit(fastmath=True)
def _forces(entries: Array, shares: Array, old: Array, new: Array, forces: Array) -> float:
    """Fill in the next multipliers and minus the smoothed loss's gradient. Return that loss."""
    zero, one, loss = np.float32(0), np.float32(1), np.float32(0)
    slope, half = np.float32(1 / _SMOOTHING), np.float32(_SMOOTHING / 2)
    forces.fill(0)
    for side in range(2):
        label, share, before, after = np.float32(1 - 2 * side), shares[side], old[side], new[side]
        for cell in range(len(entries)):
            shortfall = one - label * entries[cell]
            a = after[cell] = min(one, max(zero, before[cell] + shortfall * slope))
            loss += share[cell] * (a * shortfall - half * (a - before[cell]) ** 2)
            forces[cell] += share[cell] * label * a
    return float(loss)


@cached
@njit(fastmath=True)
def descend(
    factors: Array,
    ends: Array,
    dense: Array,
    shares: Array,
    scales: Array,
    multipliers: Array,
    gamma: float,
    step: float,
) -> tuple[float, Array, Array]:
    """Move the factors, then the multipliers. Return the step, the entries and the pull."""
    ahead, pull, following = factors.copy(), factors.copy(), multipliers.copy()
    entries, forces = shares[0].copy(), shares[0].copy()
    last, streak = np.inf, 0
    for _ in range(_STEPS):
        _entries(ahead, ends, dense, entries)
        loss = _forces(entries, shares, multipliers, following, forces)
        _pull(ahead, ends, dense, forces, pull)
        if loss > last + 1e-6:  # It overshot, so the step shrinks and the momentum starts again.
            step, streak = step * 0.6, 0
        else:
            step, streak = min(step * 1.05, 50), streak + 1
        last, momentum = loss, np.float32(streak / (streak + 3))
        for i in range(len(factors)):
            row, old, towards = ahead[i], factors[i], pull[i]
            length, stride = np.float32(0), np.float32(step * scales[i])
            for r in range(len(row)):
                row[r] += stride * towards[r]
                length += row[r] * row[r]
            shrink = np.float32(math.sqrt(gamma / max(gamma, float(length))))
            for r in range(len(row)):
                moved = row[r] * shrink
                row[r] = moved + momentum * (moved - old[r])
                old[r] = moved
    _entries(factors, ends, dense, entries)
    _forces(entries, shares, multipliers, following, forces)
    _pull(factors, ends, dense, forces, pull)
    multipliers[:] = following
    return step, entries, pull
