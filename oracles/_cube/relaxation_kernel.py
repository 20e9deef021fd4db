"""The floating-point work of `relaxation`, compiled. No bound rests on it."""

from math import sqrt

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import inlined, kernel, subroutine
from halfspec.oracles._compiled.simd import add_multiple, dot, filled, load, store

_ZERO, _ONE = np.float32(0), np.float32(1)
_MOMENTUM = np.float32(0.4)


@subroutine
def _sweep(matrix: Array, vectors: Array, pulls: Array, momentum: np.float32) -> None:
    """Point each vector in turn against the pull of the others, or by `momentum` beyond."""
    size = len(matrix)
    zero = filled(vectors, 0)
    for i in range(size):
        row = matrix[i]
        # Four sums, so that no addition waits for the one before.
        a = b = c = d = zero
        for j in range(0, size - 3, 4):
            a = add_multiple(a, row[np.uint64(j)], load(vectors, j))
            b = add_multiple(b, row[np.uint64(j + 1)], load(vectors, j + 1))
            c = add_multiple(c, row[np.uint64(j + 2)], load(vectors, j + 2))
            d = add_multiple(d, row[np.uint64(j + 3)], load(vectors, j + 3))
        for j in range(size - size % 4, size):
            a = add_multiple(a, row[np.uint64(j)], load(vectors, j))
        pull = add_multiple(add_multiple(a, 1, b), 1, add_multiple(c, 1, d))
        pulls[i] = sqrt(dot(pull, pull))
        pull = add_multiple(pull, momentum * pulls[i], load(vectors, i))
        length = sqrt(dot(pull, pull))
        if length > 1e-6:
            store(vectors, i, add_multiple(zero, -_ONE / length, pull))


@inlined
def _subtract_triangle(matrix: Array, corners: Array, signs: Array, amount: np.float32) -> None:
    for here, there in ((0, 1), (0, 2), (1, 2)):
        i, j = np.uint64(corners[here]), np.uint64(corners[there])
        matrix[i, j] -= amount * signs[here] * signs[there]
        matrix[j, i] = matrix[i, j]


@kernel
def ascend(
    matrix: Array,
    vectors: Array,
    corners: Array,
    signs: Array,
    multipliers: Array,
    rates: Array,
    steps: int,
    applied: Array,
    pulls: Array,
) -> None:
    """Raise the multipliers of the triangles that are violated, lower the others, and sweep.

    The matrix loses each triangle `applied` times. That runs one step ahead of the multiplier,
    without which the vectors and the multipliers would circle each other.
    """
    for _ in range(steps):
        for t in range(len(corners)):
            total = filled(vectors, 0)
            for corner in range(3):
                total = add_multiple(total, signs[t, corner], load(vectors, corners[t, corner]))
            change = rates[t] * (_ONE - dot(total, total))
            multipliers[t] = max(_ZERO, multipliers[t] + change)
            ahead = max(_ZERO, multipliers[t] + change)
            _subtract_triangle(matrix, corners[t], signs[t], ahead - applied[t])
            applied[t] = ahead
        _sweep(matrix, vectors, pulls, _ZERO)


@kernel
def settle(matrix: Array, vectors: Array, sweeps: int, pulls: Array) -> None:
    for _ in range(sweeps):
        _sweep(matrix, vectors, pulls, _MOMENTUM)


@kernel
def fill_products(vectors: Array, products: Array) -> None:
    for i in range(len(products)):
        for j in range(i + 1):
            products[i, j] = products[j, i] = dot(load(vectors, i), load(vectors, j))


@kernel
def find_violated(
    products: Array, tolerance: float, corners: Array, signs: Array, violations: Array
) -> int:
    """List the worst triangle i < j < k of each pair i < j, if it is violated. Return how many."""
    size, count = len(products), 0
    limit = np.float32(1 + tolerance)
    for i in range(size):
        for j in range(i + 1, size):
            ij, row_i, row_j = products[i, j], products[i], products[j]
            # Most pairs have none, and LLVM can tell that for many k at once.
            is_violated = False
            for k in range(j + 1, size):
                ik, jk = row_i[np.uint64(k)], row_j[np.uint64(k)]
                is_violated |= (abs(ik + jk) - ij > limit) | (abs(ik - jk) + ij > limit)
            if not is_violated:
                continue
            worst, worst_k, worst_sign = _ZERO, j + 1, _ONE
            for k in range(j + 1, size):
                ik, jk = row_i[np.uint64(k)], row_j[np.uint64(k)]
                alike, unlike = abs(ik + jk) - ij, abs(ik - jk) + ij
                if max(alike, unlike) > worst:
                    worst, worst_k = max(alike, unlike), k
                    worst_sign = _ONE if alike > unlike else -_ONE
            corners[count, 0], corners[count, 1], corners[count, 2] = i, j, worst_k
            signs[count, 0], signs[count, 1] = 1, worst_sign
            signs[count, 2] = -1 if row_i[worst_k] + worst_sign * row_j[worst_k] > 0 else 1
            violations[count] = worst
            count += 1
    return count
