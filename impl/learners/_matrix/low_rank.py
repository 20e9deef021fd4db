"""The max-norm program on factors: W = UVᵀ, where each row of U and V has squared length ≤ γ.

The method of multipliers smooths the hinge, and accelerated projected gradient steps move the
factors. The multipliers are a dual solution, so the solver knows how far it is from the optimum.
"""

import math
import warnings

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds
from sklearn.exceptions import ConvergenceWarning

from halfspec.impl._features import Array
from halfspec.impl.learners._matrix.descent import descend
from halfspec.impl.learners._matrix.program import Cells, MatrixFit

_MOST_ROUNDS = 400
_FIRST_RANK = 64
_START = 0.01
"""Large random factors leave noise in the cells that the sample has not seen."""
_DENSE_SHARE = 0.04
"""From this share of the cells on, whole matrix products are the quicker."""
_MOST_DENSE = 10**6


def solve_low_rank(
    cells: Cells, gamma: float, rng: np.random.Generator, tolerance: float
) -> MatrixFit:
    """Stop once the duality gap is within the tolerance, and warn if it never is."""
    height, width = cells.shape
    ends = np.stack([cells.rows, height + cells.columns, cells.columns]).astype(np.uint32)
    shares = np.stack([cells.plus, cells.minus]).astype(np.float32)
    loads = np.bincount(ends[:2].ravel(), np.tile(shares.sum(axis=0), 2), height + width)
    scales = np.divide(1, loads, out=np.zeros_like(loads), where=loads > 0).astype(np.float32)
    is_dense = len(cells.rows) >= _DENSE_SHARE * height * width
    dense = np.zeros(cells.shape if is_dense else (0, 0), dtype=np.float32)

    def noise(rank: int) -> Array:
        drawn = rng.standard_normal((height + width, rank), dtype=np.float32)
        return np.asarray(drawn * np.float32(_START / math.sqrt(rank)) * (loads > 0)[:, None])

    factors = noise(min(_FIRST_RANK, min(cells.shape) + 1))
    multipliers = np.full(shares.shape, 0.5, dtype=np.float32)
    mean_multipliers, mean_pulls = np.zeros(shares.shape), np.zeros(height + width)
    step, lower = 0.5, float(2 * np.minimum(cells.plus, cells.minus).sum())
    objective = math.inf
    for done in range(_MOST_ROUNDS):
        step, entries, pull = descend(
            factors, ends, dense, shares, scales, multipliers, gamma, step
        )
        before, objective = objective, cells.hinge(entries)
        if objective - lower > tolerance:
            # The multipliers swing, so a mean that favours the late ones is the better dual.
            mean_multipliers += 3 / (done + 3) * (multipliers - mean_multipliers)
            mean_pulls += 3 / (done + 3) * (np.linalg.norm(pull, axis=1) - mean_pulls)
            lower = max(lower, _dual_value(cells, mean_multipliers, mean_pulls, gamma))
        # The objective converges far sooner than the dual, so it is worth letting it settle.
        is_settled = min(abs(before - objective), objective - lower) <= tolerance / 50
        if objective - lower <= tolerance and is_settled:
            break
        room = min(cells.shape) - factors.shape[1]
        if room > 0 and _uses_every_direction(factors):
            factors = np.hstack([factors, noise(min(room, factors.shape[1]))])
    if objective - lower > tolerance:
        message = f"the duality gap is {objective - lower:.2g}, and {tolerance:.2g} was asked for"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return MatrixFit(factors[:height], factors[height:], objective, max(0, objective - lower))


def _uses_every_direction(factors: Array) -> bool:
    """Factors with a direction to spare have no local optimum but the global one."""
    energies = np.linalg.eigvalsh(factors.T @ factors)
    return bool(energies[0] > 0.02 * np.median(energies))


def _dual_value(cells: Cells, multipliers: Array, pulls: Array, gamma: float) -> float:
    """A lower bound on the optimum.

    With multipliers in [0, 1], the loss is at least a constant less ⟨Q, W⟩. For any positive
    diagonal D and E, ⟨Q, W⟩ ≤ γ·‖D^−½ Q E^−½‖·√(Tr D · Tr E). The best D and E are
    near the lengths of the pulls on the rows of U and V.
    """
    height, width = cells.shape
    up, down = cells.plus * multipliers[0], cells.minus * multipliers[1]
    d, e = np.split(pulls + 0.002 * pulls.mean() + 1e-30, [height])
    scaled = (up - down) / np.sqrt(d[cells.rows] * e[cells.columns])
    if height * width > _MOST_DENSE and min(cells.shape) > 1 and scaled.any():
        q = csr_array((scaled, (cells.rows, cells.columns)), shape=cells.shape)
        start = np.cos(np.arange(min(cells.shape)))
        norm = svds(q, 1, tol=0.03, v0=start, return_singular_vectors=False)[0] * (1 + 0.03**2)
    else:
        q = np.zeros(cells.shape)
        q[cells.rows, cells.columns] = scaled
        norm = math.sqrt(max(0, np.linalg.eigvalsh(q @ q.T if len(d) < len(e) else q.T @ q)[-1]))
    return float(up.sum() + down.sum() - gamma * norm * math.sqrt(d.sum() * e.sum()))
