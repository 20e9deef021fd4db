"""A halfspace in floats, which labels the sample alike however its sums are rounded."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from halfspec.spec.linear import RealHalfspace, RealSample

_LARGEST = Fraction(10) ** 300
_FLOAT = np.finfo(float)


def in_floats(h: RealHalfspace, points: Any, sample: RealSample) -> RealHalfspace | None:
    """h with its numbers rounded, or None if rounding could then change a point's label."""
    w, b = _rounded(h, points)
    scores, doubt = _scores(points, w)
    rounded = _exactly(w, b)
    is_sure = (np.abs(scores + b) > doubt).all()
    is_same = is_sure and np.array_equal(np.array(sample.predictions(rounded)) > 0, scores + b > 0)
    return rounded if is_same else None


def parallel_in_floats(h: RealHalfspace, points: Any, sample: RealSample) -> RealHalfspace | None:
    """h, moved to the best place that no point's rounding error reaches."""
    w, _ = _rounded(h, points)
    scores, doubt = _scores(points, w)
    order = np.argsort(scores)
    below = np.maximum.accumulate((scores + doubt)[order])[:-1]
    above = np.minimum.accumulate((scores - doubt)[order][::-1])[::-1][1:]
    middles = below / 2 + above / 2
    places = np.flatnonzero((below < middles) & (middles < above))
    if not len(places):
        return None
    weights = np.array(sample.weights or [1] * len(sample), dtype=object)
    # As the boundary passes a point, that point's label turns to −1.
    added_mistakes = np.cumsum((weights * np.array(sample.labels))[order])
    best = min(places, key=lambda place: added_mistakes[place])
    return in_floats(_exactly(w, -middles[best]), points, sample)


def _rounded(h: RealHalfspace, points: Any) -> tuple[Any, float]:
    """Its weights and bias, scaled down if one of them or a score would overflow."""
    reach = max(Fraction(float(abs(points.astype(float)).max())), Fraction(1))
    largest = max(sum(abs(Fraction(w)) for w in h.weights if w) * reach, abs(Fraction(h.bias)))
    scale = min(Fraction(1), _LARGEST / largest) if largest else 1
    return np.array([w and float(w * scale) for w in h.weights], dtype=float), float(h.bias * scale)


def _scores(points: Any, w: Any) -> tuple[Any, Any]:
    """⟨w, x⟩ for each point, and the most by which another order of summing can differ."""
    floats, terms = points.astype(float), np.count_nonzero(w)
    with np.errstate(under="ignore"):
        doubt = terms * (_FLOAT.eps * (abs(floats) @ np.abs(w)) + math.ulp(0))
        return floats @ w, doubt


def _exactly(w: Any, b: float) -> RealHalfspace:
    return RealHalfspace(tuple(Fraction(t) if t else 0 for t in w.tolist()), Fraction(b))
