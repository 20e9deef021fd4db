"""The online algorithm of Hazan, Kale and Shalev-Shwartz (arXiv:1204.0136), as a reference.

It keeps X = diag(P, N). Every step leaves N equal to P with its corners negated, so only log P is
stored, and the prediction P[i, n + j] − N[i, n + j] is 2·P[i, n + j].
"""

import math

import numpy as np
from scipy.optimize import minimize

from halfspec.impl._features import Array
from halfspec.impl.learners._matrix.program import Cells, MatrixFit


class OnlineMatrix:
    """Over `rounds` rounds, its regret against β-decomposable matrices is `spec.regret_bound`.

    A prediction ŷ is in [−1, 1], and stands for the label +1 with probability (1 + ŷ)/2. Its loss
    is then |ŷ − y|/2. Against an adversary, sign(ŷ) can be wrong in every round.
    """

    def __init__(self, shape: tuple[int, int], beta: float, rounds: int) -> None:
        self._height, self._beta, side = shape[0], beta, sum(shape)
        # η = √(τ ln(2p) / (4βG²T)) for τ = 2pβ and G = 1/2. The proof needs ηG ≤ 1.
        self.rate = min(2, math.sqrt(2 * side * math.log(2 * side) / rounds))
        self._logarithm = math.log(beta) * np.identity(side)

    def predict(self, row: int, column: int) -> float:
        return self._projected(row, self._height + column)[1]

    def update(self, row: int, column: int, y: int) -> None:
        i, j = row, self._height + column
        self._logarithm = self._projected(i, j)[0]
        self._logarithm[[i, j], [j, i]] += self.rate * y / 2

    def _projected(self, i: int, j: int) -> tuple[Array, float]:
        """The nearest P in quantum relative entropy that meets four constraints ⟨A, P⟩ ≤ b."""
        side = len(self._logarithm)
        a: Array = np.zeros((4, side, side))
        a[0, [i, j], [i, j]] = 1  # P_ii + P_jj ≤ 2β.
        a[1, [i, j], [j, i]] = 1  # The prediction P_ij + P_ji is at most 1,
        a[2, [i, j], [j, i]] = -1  # and at least −1.
        a[3] = np.identity(side)  # The trace is at most β for each row.
        b = np.array([2 * self._beta, 1, 1, side * self._beta])
        a = a.reshape(4, -1)

        def logarithm(multipliers: Array) -> Array:
            return np.asarray(self._logarithm - (multipliers @ a).reshape(side, side))

        def dual(multipliers: Array) -> tuple[float, Array]:
            values, vectors = np.linalg.eigh(logarithm(multipliers))
            p = (vectors * np.exp(values)) @ vectors.T
            return p.trace() + multipliers @ b, b - a @ p.ravel()

        best = minimize(dual, np.zeros(4), jac=True, bounds=[(0, None)] * 4, tol=1e-12)
        return logarithm(best.x), float(np.clip(1 - best.jac[1], -1, 1))


def solve_online(cells: Cells, gamma: float, rng: np.random.Generator, m: int) -> MatrixFit:
    """Play the m examples in a random order, and average the hypotheses of all the rounds."""
    counts = np.rint(np.concatenate([cells.plus, cells.minus]) * m).astype(int)
    played = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    sides, positions = np.divmod(played, len(cells.rows))  # Side 0 has the label +1.
    learner, mean = OnlineMatrix(cells.shape, gamma / 2, m), np.zeros(cells.shape)
    for side, cell in zip(sides, positions, strict=True):
        for i, j in np.ndindex(cells.shape):
            mean[i, j] += learner.predict(i, j) / m
        learner.update(cells.rows[cell], cells.columns[cell], 1 - 2 * side)
    loss = cells.hinge(mean[cells.rows, cells.columns])
    return MatrixFit(mean, np.identity(cells.shape[1]), loss)
