"""Lemma A.3: each of the five parts of C_{n,2}, as the cells of an n × n matrix."""

from collections.abc import Sequence

from halfspec.impl._decompositions import decompose_submatrix, decompose_triangular, from_factors
from halfspec.spec.arithmetic import Rational
from halfspec.spec.decomposability import Decomposition
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.matrices import Matrix, matrix
from halfspec.spec.vectors import Label, Vector, coordinate_sum, sign, vector


def realization_part(x: Vector) -> int:
    """The r for which x is in A_n^r."""
    if len(x) > 2:
        raise ValueError(f"{list(x)} has more than two nonzero entries")
    return coordinate_sum(x)


def realization_cell(x: Vector) -> tuple[int, int]:
    """ψ_n(x): the row and column, from 0, at which x is read in its part's matrix."""
    if not x:
        return 0, 0
    indices = sorted(x, reverse=True) if realization_part(x) == 0 else vector(x)
    return abs(indices[0]) - 1, abs(indices[-1]) - 1


def realize(h: Halfspace, r: int) -> tuple[Matrix, Decomposition]:
    """The sign matrix that holds h's labels on A_n^r, and a decomposition of it."""
    if r not in (-2, -1, 0, 1, 2):
        raise ValueError(f"the parts are numbered -2..2, not {r}")
    if abs(r) == 1:
        return _on_the_diagonal([sign(r * weight + h.bias) for weight in h.weights])

    # Cell (i, j) stands for s·e_i + t·e_j. It is +1 if column j's score reaches row i's threshold.
    s = -1 if r == -2 else 1
    t = 1 if r == 2 else -1
    thresholds = [-(s * weight + h.bias) for weight in h.weights]
    scores = [t * weight for weight in h.weights]
    n = len(scores)
    signs = matrix(n, n, lambda i, j: 1 if scores[j] >= thresholds[i] else -1)

    # With its columns in the order of their scores, it is a staircase, and so is cut from T_{n+1}.
    steps = [_count_below(threshold, scores) for threshold in thresholds]
    places = [_count_below(score, scores) for score in scores]
    return signs, decompose_submatrix(decompose_triangular(n + 1), n + 1, steps, places)


def _count_below(bound: Rational, scores: Sequence[Rational]) -> int:
    return len([score for score in scores if score < bound])


def _on_the_diagonal(labels: Sequence[Label]) -> tuple[Matrix, Decomposition]:
    """Case 3 has −1 elsewhere. So it is D − J, with 0 or 2 on the diagonal of D."""
    n = len(labels)
    spikes = [(i, 1 if label == 1 else 0) for i, label in enumerate(labels)]
    rows = [(spike, spike, (0, 1)) for spike in spikes]
    columns = [(spike, spike, (0, -1)) for spike in spikes]
    return matrix(n, n, lambda i, j: labels[i] if i == j else -1), from_factors(rows, columns)
