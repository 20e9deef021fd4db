"""The distributions over ℝⁿ that break real code.

A shape is a distribution in ordinary units. A frame is a change of coordinates, which takes a shape
to one that is just as easy to learn with exact numbers, and not with floats or a regularizer.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, TypeAlias

import numpy as np

from halfspec._audit.spaces import families
from halfspec._audit.spaces.families import Draft, Family, Planted, labelled, uniform
from halfspec._audit.spaces.quick import QuickHalfspace
from halfspec._audit.terms import Example, Point
from halfspec.oracles._arrays import Array
from halfspec.spec.linear import RealHalfspace

Frame: TypeAlias = Callable[[Draft, int, Array, Any], tuple[Array, RealHalfspace]]
"""From rows and a halfspace to the same in new coordinates."""

_DIGITS = 14
"""A decimal of up to 15 digits survives the trip to a float and back."""
_POWERS = (-3, 3, -6, 6, -9, 9, -13, 13, -20, 20, -46, 40, -170, 170)
"""The last ones leave the range of float32, and then their squares leave that of float64."""


def generator(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(64))


def rounded(rows: Array, digits: int = _DIGITS) -> list[Point]:
    return [tuple(float(f"{t:.{digits}g}") + 0.0 for t in row) for row in rows.tolist()]


def as_points(rows: Array) -> list[Point]:
    return list(dict.fromkeys(map(tuple, (rows + 0.0).tolist())))


def _few(draft: Draft) -> int:
    """So few points that one of them weighs more than ε, if there can be three such."""
    return max(3, min(12, int(0.85 / draft.epsilon)))


def _split(draft: Draft, points: Sequence[Point]) -> Any:
    return draft.plant(points, positive=draft.rng.uniform(0.3, 0.7))


def _cloud(draft: Draft, turn: int) -> Planted:
    points = draft.broad()
    h = _split(draft, points)
    return labelled(uniform(points), h), h


def _handful(draft: Draft, turn: int) -> Planted:
    points = draft.points(draft.rng.randint(2, _few(draft)), 1 + turn % 3)
    h = _split(draft, points)
    return labelled(uniform(points), h), h


def _leverage(draft: Draft, turn: int) -> Planted:
    """Far points with the right label. With noise, a convex loss gives up near ones for them."""
    rng, freedom = draft.rng, 1 + turn % 2
    points = draft.points(rng.randint(3, 5), freedom)
    near, far = points[: max(2, len(points) - rng.randint(1, 2))], points[-2:]
    h, reach = _split(draft, near), (30, 10, 1000, 100, 10**6)[turn % 5]
    marginal = uniform(near) | uniform(rounded(reach * np.array(far)), rng.choice((0.3, 0.5, 1)))
    return labelled(marginal, h), h


def _outliers(draft: Draft, turn: int) -> Planted:
    """Far points of little mass with the wrong label, which a member simply gets wrong."""
    masses, h = (_handful, _cloud)[turn % 2](draft, turn)
    reach, share = (10, 1000, 10**5, 10**9)[turn // 2 % 4], (0.05, 0.005, 0.15)[turn % 3]
    far = rounded(reach * np.array(draft.points(draft.rng.randint(1, 2))))
    return {**masses, **{(x, -h(x)): share / len(far) for x in far}}, h


def _thin_margin(draft: Draft, turn: int) -> Planted:
    """Points on both sides of the boundary, far nearer to it than to each other."""
    rng, n = draft.rng, draft.space.width
    count = _few(draft) if turn % 3 else min(60, 6 * n)
    rows: Array = np.array(draft.points(max(13, count), 2 + turn % 4 * n))[:count]
    h = _split(draft, as_points(rows))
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
    offsets: Array = np.array(draft.points(rng.choice((2, 4, _few(draft), 40)), 1 + turn % 3))
    centre = np.array(draft.points(1)[0]) * (turn % 4 > 0)
    cluster = rounded(centre + offsets * 10.0 ** -(3, 6, 9, 2, 11, 5, 8)[turn % 7])
    h = _split(draft, cluster)
    return labelled(uniform(cluster, 0.8) | uniform(draft.points(4), 0.2), h), h


def _heavy_tails(draft: Draft, turn: int) -> Planted:
    random, shape = generator(draft.rng), (len(draft.broad()), draft.space.width)
    rows = random.standard_cauchy(shape) if turn % 2 else random.lognormal(0, 1 + turn % 5, shape)
    points = list(dict.fromkeys(rounded(rows, 3)))
    h = _split(draft, points)
    return labelled(uniform(points), h), h


def _lattice(draft: Draft, turn: int) -> Planted:
    """Small whole numbers, so that points share coordinates and lie on the boundary."""
    low, count = (-1, 0, -3)[turn % 3], (_few(draft), 40)[turn % 2]
    points = as_points(
        generator(draft.rng).integers(low, low + 3 + turn % 5, (count, draft.space.width))
    )
    h = draft.plant(points)
    return labelled(uniform(points), h), h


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


def _dependent(draft: Draft, turn: int) -> Planted:
    """A feature is a copy or a multiple of another, or constant, or 0."""
    rng, n = draft.rng, draft.space.width
    rows: Array = np.array(draft.broad()[: rng.choice((_few(draft), 60))])
    j, other = rng.sample(range(n), 2) if n > 1 else (0, 0)
    rows[:, j] = (rows[:, other], 1, -3 * rows[:, other] + 1, 0)[turn % 4]
    points = list(dict.fromkeys(rounded(rows)))
    h = _split(draft, points)
    return labelled(uniform(points), h), h


def _axes(draft: Draft, turn: int) -> Planted:
    """As many orthogonal unit vectors as the margin allows. Each costs the perceptron a mistake."""
    h: Any = draft.member(3 * turn)
    axes = np.eye(draft.space.width)[np.flatnonzero(h.weights)]
    return labelled(uniform(as_points(np.vstack([axes, -axes]) if turn % 2 else axes)), h), h


def _thinly_covered(draft: Draft, turn: int) -> Planted:
    """Each point comes up too seldom for a vote among its own labels."""
    count = max(draft.samples // (1, 4)[turn % 2], 2)
    points = draft.points(min(count, draft.space.most_points), freedom=2)
    h = _split(draft, points)
    return labelled(uniform(points), h, min(draft.noise_rate(turn), 0.25)), h


def _rescaled(powers: Sequence[int], rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    weights = (w / Fraction(10) ** power for w, power in zip(h.weights, powers, strict=True))
    return rows * 10.0 ** np.array(powers), QuickHalfspace(tuple(weights), h.bias)


def _in_other_units(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    return _rescaled([_POWERS[turn % len(_POWERS)]] * draft.space.width, rows, h)


def _in_mixed_units(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """The feature that matters most is the small one, or the large one."""
    power, j = (
        _POWERS[turn % 10],
        np.argmax(np.ptp(rows, axis=0) * np.abs(np.array(h.weights, float))),
    )
    other = -power if turn // 10 % 2 else 0
    return _rescaled([power if i == j else other for i in range(draft.space.width)], rows, h)


def _offset(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """As with years, prices and timestamps."""
    size, side = 10 ** (3, 6, 9, 1, 10, 4, 8)[turn % 7], (1, -1, 1, 0)[turn // 7 % 4]
    shift = [size * (side or draft.rng.choice((1, -1, 0))) for _ in range(draft.space.width)]
    return rows + shift, QuickHalfspace(
        h.weights, h.bias - sum(w * t for w, t in zip(h.weights, shift, strict=True))
    )


def _sheared(draft: Draft, turn: int, rows: Array, h: Any) -> tuple[Array, RealHalfspace]:
    """The feature that matters most shows only as its small difference from another."""
    n, factor = draft.space.width, 10 ** (2, 5, 8, 3, 10, 6, 9)[turn % 7]
    j = int(np.argmax(np.ptp(rows, axis=0) * np.abs(np.array(h.weights, float))))
    if n == 1:
        return rows, h
    other, rows, weights = (j + 1) % n, rows.copy(), list(h.weights)
    if not weights[other]:
        rows[:, other] = generator(draft.rng).integers(-5, 6, len(rows))
    rows[:, j] = rows[:, other] + rows[:, j] / factor
    weights[other] -= factor * weights[j]
    weights[j] *= factor
    return rows, QuickHalfspace(tuple(weights), h.bias)


_SHAPES = (_handful, _cloud, _handful, families.NEAR_TIES.make, _handful)


def _framed(frame: Frame, draft: Draft, turn: int) -> Planted:
    masses, h = _SHAPES[turn % len(_SHAPES)](draft, turn)
    rows, g = frame(draft, turn, np.array([x for x, _ in masses]), h)
    moved: Counter[Example] = Counter()
    for ((x, y), mass), new in zip(masses.items(), rounded(rows), strict=True):
        moved[new, y * h(x) * g(new)] += mass  # type: ignore[assignment]
    return moved, g


CLOUD = Family("a Gaussian cloud", _cloud)
AXES = Family("orthogonal points", _axes)
THINLY_COVERED = Family(families.THINLY_COVERED.name, _thinly_covered)
_LEVERAGE = Family("leverage points", _leverage)
OPENING: Sequence[Family] = (_LEVERAGE, families.TINY, _LEVERAGE, families.INSEPARABLE)
_IN_ANY_UNITS = (
    CLOUD,
    families.TINY,
    families.INSEPARABLE,
    families.NEAR_TIES,
    families.SKEWED,
    families.UNEVEN_NOISE,
    families.HEAVY_AND_RARE,
    _LEVERAGE,
    Family("outliers", _outliers, needs_noise=True),
    Family("thin margins", _thin_margin),
    Family("heavy tails", _heavy_tails),
    Family("one feature that matters", _one_feature),
)
IN_THE_BALL = (AXES, *_IN_ANY_UNITS)
FAMILIES: Sequence[Family] = (
    *_IN_ANY_UNITS,
    Family("tight clusters beside far points", _tight_cluster),
    Family("whole numbers", _lattice),
    Family("dependent features", _dependent),
    Family("tiny and huge scales", partial(_framed, _in_other_units)),
    Family("mixed units", partial(_framed, _in_mixed_units)),
    Family("offsets", partial(_framed, _offset)),
    Family("nearly dependent features", partial(_framed, _sheared)),
)
