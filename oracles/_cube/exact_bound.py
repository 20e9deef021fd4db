"""A lower bound on xᵀQx over the cube, proved in whole numbers from any guess at the dual.

Three signs never sum to 0, so xᵀTx ≥ −2 for each triangle T. For multipliers γ ≥ 0 and any
diagonal D, write Q − ΣγT + D as L·Lᵀ + R. Then xᵀQx ≥ xᵀRx − trace(D) − 2Σγ, and R is tiny.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._compiled import Kernel

_factorize = Kernel("halfspec.oracles._cube.exact_bound_kernel", "factorize")
_BITS = 59


class Triangles(NamedTuple):
    """Each says that (±x_i ± x_j ± x_k)² ≥ 1. Its matrix has the square's mixed terms."""

    corners: Array
    signs: Array
    multipliers: Array

    def where(self, chosen: Array) -> "Triangles":
        return Triangles(self.corners[chosen], self.signs[chosen], self.multipliers[chosen])


def exact_bound(matrix: Array, triangles: Triangles, diagonal: Array) -> Fraction | None:
    """None unless the guess makes a positive definite matrix. Q is symmetric and whole."""
    multipliers = np.maximum(triangles.multipliers, 0).astype(np.float64)
    mass = np.abs(matrix).sum(dtype=np.float64) + 6 * multipliers.sum() + np.abs(diagonal).sum()
    if not mass < 2**_BITS:  # This also refuses a guess that is not a number.
        return None
    scale = 2 ** (_BITS - int(mass + 1).bit_length())
    whole_multipliers = (multipliers * scale).astype(np.int64)
    whole_diagonal = (diagonal.astype(np.float64) * scale).astype(np.int64)

    signs = np.where(triangles.signs > 0, 1, -1)
    following = [1, 2, 0]
    sides = np.zeros_like(matrix)
    np.add.at(
        sides.ravel(),
        (triangles.corners * len(matrix) + triangles.corners[:, following]).ravel(),
        (whole_multipliers[:, None] * signs * signs[:, following]).ravel(),
    )
    shifted = scale * matrix - sides - sides.T + np.diag(whole_diagonal)
    is_definite, least = _factorize(shifted, np.zeros(matrix.shape, dtype=np.int32))
    if not is_definite:
        return None
    return Fraction(least - int(whole_diagonal.sum()) - 2 * int(whole_multipliers.sum()), scale)
