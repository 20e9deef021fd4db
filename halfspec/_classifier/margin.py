"""Of the halfspaces that get the same examples right, one with about the widest margin."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import issparse

from halfspec.spec.arithmetic import rational
from halfspec.spec.linear import RealHalfspace, RealSample

_MOST_WORK = 10**10
_FREE_BIAS = 100
"""The constant feature, in radii of the points. It is so long that the bias is nearly free."""


def widened(h: RealHalfspace, points: Any, sample: RealSample) -> Iterator[RealHalfspace]:
    """Proposals for a halfspace that gets right what h does. The last is h itself."""
    labels = np.array(sample.labels)
    is_right = np.array(sample.predictions(h)) == labels
    yield from separating(points[is_right], labels[is_right])
    yield h


def separating(points: Any, labels: Any) -> Iterator[RealHalfspace]:
    """Floats' proposals for a halfspace that gives these labels. The caller must check them.

    The margin is in the data's own units, and then in each feature's range.
    """
    if len(set(labels)) < 2:
        yield RealHalfspace((0,) * points.shape[1], int(labels[0]) if len(labels) else 1)
        return
    n = points.shape[1]
    used = np.unique(points.nonzero()[1])
    if not len(used) or len(labels) * len(used) * min(len(labels), len(used)) > _MOST_WORK:
        return
    given = points[:, used].toarray() if issparse(points) else points[:, used]
    # In one order, so that the order of the examples cannot change the rounding.
    order = np.lexsort(given.T)
    given, labels = given[order], labels[order]
    centre = given[len(given) // 2]
    with np.errstate(all="ignore"):
        moved = given.astype(float) - centre.astype(float)
    ranges = np.abs(moved).max(axis=0)
    for units in (ranges.max(), np.where(ranges > 0, ranges, 1)):
        with np.errstate(all="ignore"), suppress(ValueError, RuntimeError):
            found, offset = _support_vector_machine(moved / units, labels)
            exact = list(map(rational, np.where(ranges > 0, found / units, 0)))
            shift = sum(w * rational(t) for w, t in zip(exact, centre * 1, strict=True))
            weights = np.zeros(n, dtype=object)
            weights[used] = exact
            yield RealHalfspace(tuple(weights), rational(offset) - shift)


def _support_vector_machine(points: Any, labels: Any) -> tuple[Any, float]:
    """The shortest w that puts every y·(⟨w, x⟩ + b) at 1 or more, and its b.

    This is Lawson and Hanson's least-distance program. Their method names the support vectors, and
    w is solved from those, which stays accurate when the margin is narrow.
    """
    constant = np.full(len(points), _FREE_BIAS * np.linalg.norm(points, axis=1).max())
    rows = np.column_stack([points, constant]) * labels[:, None]
    target = np.append(np.zeros(rows.shape[1]), 1)
    shares, _ = nnls(np.vstack([rows.T, np.ones(len(rows))]), target, maxiter=50 * len(target))
    support = rows[shares > 0]
    w = np.linalg.lstsq(support, np.ones(len(support)))[0][:-1]
    scores = points @ w
    return w, -(scores[labels > 0].min() + scores[labels < 0].max()) / 2
