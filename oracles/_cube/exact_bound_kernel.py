"""Cholesky's factorization in whole numbers, with a remainder."""

from math import floor, sqrt

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled.compiler import kernel


@kernel
def factorize(matrix: Array, factor: Array) -> tuple[bool, int]:
    """Write the matrix as L·Lᵀ + R. Return whether that worked, and a floor under xᵀRx on the cube.

    The floats only choose L, and R is exactly what is left. The entries must be under 2⁶⁰. No row
    of L gets a squared length above its entry on the diagonal, so nothing overflows.
    """
    size = len(matrix)
    least = 0
    for j in range(size):
        if matrix[j, j] <= 0:
            return False, 0
        root = int(sqrt(matrix[j, j]))
        least += matrix[j, j] - root * root
        for i in range(j + 1, size):
            rest = matrix[i, j]
            for k in range(j):
                rest -= np.int64(factor[i, np.uint64(k)]) * np.int64(factor[j, np.uint64(k)])
            entry = floor(rest / root + 0.5)
            if abs(entry) > 2**30 or entry * entry > matrix[i, i]:
                return False, 0
            factor[i, j] = entry
            matrix[i, i] -= entry * entry
            least -= 2 * abs(rest - entry * root)
    return True, least
