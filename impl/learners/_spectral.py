"""A learner for noisy parities of three coordinates, from about n^1.5 examples."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from halfspec.impl._features import Array
from halfspec.impl.learners._base import SparseClassifier, SparseRows

_POWER_STEPS, _DAMPING = 60, 0.5
_MOST_DENSE = 300


class SpectralLearner(SparseClassifier):
    """It assumes that y = ∏ ψ_i x_i over three nonzeros, so it is not an agnostic learner."""

    def __init__(self, k: int | None = None) -> None:
        self.k = k

    def _learn(self, rows: SparseRows, y: Array) -> None:
        is_triple = np.count_nonzero(rows.indices, axis=1) == 3
        triples = rows.indices[is_triple, :3].reshape(-1, 3)
        entries = y[is_triple] * np.sign(triples).prod(axis=1)
        self.signs_ = rank_one_signs(rows.n, np.abs(triples) - 1, entries).tolist()

    def _label(self, rows: SparseRows) -> Array:
        return np.asarray(rows.terms(np.array(self.signs_)).prod(axis=1, where=rows.indices != 0))


def rank_one_signs(n: int, triples: Array, entries: Array) -> Array:
    """The ψ in {±1}ⁿ for which ψ⊗ψ⊗ψ looks most like these entries of a symmetric tensor."""
    if not len(entries):
        return np.ones(n, dtype=int)
    own = triples.T.ravel()
    first, second = triples[:, [1, 0, 0]].T.ravel(), triples[:, [2, 2, 1]].T.ravel()
    values = np.tile(entries, 3).astype(float)
    v = _top_direction(own, first * n + second, values, n)

    def agreement(v: Array) -> float:
        return float(entries @ v[triples].prod(axis=1))

    v = v if agreement(v) >= 0 else -v
    for _ in range(_POWER_STEPS):
        field = np.bincount(own, values * v[first] * v[second], n)
        v = (1 - _DAMPING) * v + _DAMPING * np.tanh(field / (field.std() or 1))
    signs = np.where(v >= 0, 1, -1)
    return signs if agreement(signs) >= 0 else -signs


def _top_direction(own: Array, pairs: Array, values: Array, n: int) -> Array:
    """Two triples that share a pair reveal ψ_i·ψ_j. About m²/n² do, and n are needed."""
    unfolded = csr_array((values, (own, np.unique(pairs, return_inverse=True)[1])), (n, len(own)))
    gram = unfolded @ unfolded.T
    gram -= diags_array(gram.diagonal())
    degrees = abs(gram).sum(axis=1)
    if not degrees.any():
        return np.ones(n)
    # The mean degree keeps the eigenvector off small components.
    scale = diags_array((degrees + degrees.mean()) ** -0.5)
    normalized = scale @ gram @ scale
    if n <= _MOST_DENSE:
        v = np.linalg.eigh(normalized.toarray())[1][:, -1]
    else:
        v = eigsh(normalized, 1, which="LA", v0=np.cos(np.arange(n)), tol=1e-4)[1][:, 0]
    return np.asarray(np.clip(v * np.sqrt(n), -1, 1))
