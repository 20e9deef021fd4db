"""ℝⁿ and its unit ball for the class of halfspaces, with the families that need their weights.

A shape is a distribution in ordinary units. A frame is a change of coordinates, which takes a shape
to one that is just as easy to learn with exact numbers, and not with floats or a regularizer.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from operator import mul
from typing import Any, TypeAlias

import numpy as np

from halfspec._audit.spaces import families, real_families
from halfspec._audit.spaces.families import Draft, Family, Planted, labelled, uniform
from halfspec._audit.spaces.real import Reals
from halfspec._audit.spaces.real_families import (
    as_points,
    cloud,
    few,
    generator,
    handful,
    rounded,
    split,
)
from halfspec._audit.terms import Example, Point
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import rational
from halfspec.spec.linear import RealHalfspace
from halfspec.spec.vectors import Label

Reframing: TypeAlias = Callable[[Draft, int, Array, Any], tuple[Array, RealHalfspace]]
"""From rows and a halfspace to the same in new coordinates."""

_POWERS = (-3, 3, -6, 6, -9, 9, -13, 13, -20, 20, -46, 40, -170, 170)
"""The last ones leave the range of float32, and then their squares leave that of float64."""


class QuickHalfspace(RealHalfspace):
    """It is quick on floats. Where rounding could matter, and on exact points, `spec` decides."""

    @cached_property
    def floats(self) -> list[float]:
        """The weights and the bias, scaled so that none is too large for a float."""
        numbers = (*self.weights, self.bias)
        largest = max(abs(t.numerator) // t.denominator for t in numbers) or 1
        return [float(t / largest) for t in numbers]

    def __call__(self, x: Point) -> Label:  # type: ignore[override]
        if type(x[0]) is float:
            terms = list(map(mul, self.floats, (*x, 1)))
            score = sum(terms)
            if abs(score) > 1e-12 * sum(map(abs, terms)) + 1e-290 * (1 + max(map(abs, x))):
                return 1 if score > 0 else -1
        return super().__call__(x)


def _thin_margin(draft: Draft, turn: int) -> Planted:
    """Points on both sides of the boundary, far nearer to it than to each other."""
    rng, n = draft.rng, draft.space.width
    count = few(draft) if turn % 3 else min(60, 6 * n)
    rows: Array = np.array(draft.points(max(13, count), 2 + turn % 4 * n))[:count]
    h = split(draft, as_points(rows))
    w, gap = np.array(h.weights, dtype=float), 10.0 ** -(2, 4, 1, 6, 8, 3, 10)[turn % 7]
    j = int(np.argmax(np.abs(w)))
    sides = np.resize([1, -1], len(rows)) * [rng.choice((1, 1, 2, 3)) for _ in rows]
    rows[:, j] -= (rows @ w + float(h.bias)) / w[j] - gap * sides
    # A few ordinary points keep a learner from simply rescaling.
    ordinary = uniform(draft.points(4), 0.2) if turn % 2 else {}
    return labelled(uniform(rounded(rows)) | ordinary, h), h


def _tight_cluster(draft: Draft, turn: int) -> Planted:
    """The boundary cuts a tight cluster, and far points set the scale."""
    rng = draft.rng
    offsets: Array = np.array(draft.points(rng.choice((2, 4, few(draft), 40)), 1 + turn % 3))
    centre = np.array(draft.points(1)[0]) * (turn % 4 > 0)
    cluster = rounded(centre + offsets * 10.0 ** -(3, 6, 9, 2, 11, 5, 8)[turn % 7])
    h = split(draft, cluster)
    return labelled(uniform(cluster, 0.8) | uniform(draft.points(4), 0.2), h), h


def _one_feature(draft: Draft, turn: int) -> Planted:
    """One coordinate decides, from the last inwards, and the others vary far more."""
    n = draft.space.width
    j = (n - 1 - turn) % n
    rows: Array = np.array(draft.broad())
    rows[:, np.arange(n) != j] *= (1, 100, 10**4)[turn % 3]
    weights = [0] * n
    weights[j] = draft.rng.choice((1, -1))
    h = QuickHalfspace(tuple(weights), Fraction(turn % 5 - 2, 2))
    return labelled(uniform(rounded(rows)), h), h


def _axes(draft: Draft, turn: int) -> Planted:
    """As many orthogonal unit vectors as the margin allows. Each costs the perceptron a mistake."""
    h: Any = draft.member(3 * turn)
    axes = np.eye(draft.space.width)[np.flatnonzero(h.weights)]
    return labelled(uniform(as_points(np.vstack([axes, -axes]) if turn % 2 else axes)), h), h


def _what_matters_most(rows: Array, h: Any) -> int:
    return int(np.argmax(np.ptp(rows, axis=0) * np.abs(np.array(h.weights, float))))


def _rescaled(powers: Sequence[int], rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    weights = (w / Fraction(10) ** power for w, power in zip(h.weights, powers, strict=True))
    return rows * 10.0 ** np.array(powers), QuickHalfspace(tuple(weights), h.bias)


def _in_other_units(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    return _rescaled([_POWERS[turn % len(_POWERS)]] * draft.space.width, rows, h)


def _in_mixed_units(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """The feature that matters most is the small one, or the large one."""
    power, j = _POWERS[turn % 10], _what_matters_most(rows, h)
    other = -power if turn // 10 % 2 else 0
    return _rescaled([power if i == j else other for i in range(draft.space.width)], rows, h)


def _offset(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """As with years, prices and timestamps."""
    size, side = 10 ** (3, 6, 9, 1, 10, 4, 8)[turn % 7], (1, -1, 1, 0)[turn // 7 % 4]
    shift = [size * (side or draft.rng.choice((1, -1, 0))) for _ in range(draft.space.width)]
    bias = h.bias - sum(w * t for w, t in zip(h.weights, shift, strict=True))
    return rows + shift, QuickHalfspace(h.weights, bias)


def _sheared(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """The feature that matters most shows only as its small difference from another."""
    n, factor = draft.space.width, 10 ** (2, 5, 8, 3, 10, 6, 9)[turn % 7]
    j = _what_matters_most(rows, h)
    if n == 1:
        return rows, h
    other, rows, weights = (j + 1) % n, rows.copy(), list(h.weights)
    if not weights[other]:
        rows[:, other] = generator(draft.rng).integers(-5, 6, len(rows))
    rows[:, j] = rows[:, other] + rows[:, j] / factor
    weights[other] -= factor * weights[j]
    weights[j] *= factor
    return rows, QuickHalfspace(tuple(weights), h.bias)


_SHAPES = (handful, cloud, handful, families.NEAR_TIES.make, handful)


def _framed(frame: Reframing, draft: Draft, turn: int) -> Planted:
    masses, h = _SHAPES[turn % len(_SHAPES)](draft, turn)
    rows, g = frame(draft, turn, np.array([x for x, _ in masses]), h)
    moved: dict[Example, float] = defaultdict(int)
    for ((x, y), mass), new in zip(masses.items(), rounded(rows), strict=True):
        moved[new, y * h(x) * g(new)] += mass
    return moved, g


_AXES = Family("orthogonal points", _axes)
_IN_ANY_UNITS = (
    *real_families.AROUND_A_MEMBER,
    Family("thin margins", _thin_margin),
    real_families.HEAVY_TAILS,
    Family("one feature that matters", _one_feature),
)


class RealsForHalfspaces(Reals):
    """The search keeps its points as floats, which is quick, and reports them as exact numbers."""

    first_family = real_families.CLOUD
    opening_families = real_families.OPENING
    thin_family = real_families.THINLY_COVERED
    families: Sequence[Family] = (
        *_IN_ANY_UNITS,
        Family("tight clusters beside far points", _tight_cluster),
        real_families.WHOLE_NUMBERS,
        real_families.DEPENDENT,
        Family("tiny and huge scales", partial(_framed, _in_other_units)),
        Family("mixed units", partial(_framed, _in_mixed_units)),
        Family("offsets", partial(_framed, _offset)),
        Family("nearly dependent features", partial(_framed, _sheared)),
    )

    def exact(self, x: Point) -> Point:
        return tuple(map(rational, x))


class Ball(RealsForHalfspaces):
    """The points of length at most 1."""

    first_family = _AXES
    opening_families = (_AXES, *real_families.OPENING[:2])
    families = (_AXES, *_IN_ANY_UNITS)

    def __contains__(self, x: Point) -> bool:
        return super().__contains__(x) and is_in_ball(x)


def is_in_ball(x: Point) -> bool:
    square = sum(float(t) * float(t) for t in x)
    return square < 1 if abs(square - 1) > 1e-9 else sum(rational(t) ** 2 for t in x if t) <= 1
