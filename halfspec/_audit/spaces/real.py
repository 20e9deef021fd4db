"""All of ℝⁿ, as far as floats reach. A float counts as the decimal that it prints as."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from math import floor, inf, isfinite, log10
from random import Random

import numpy as np

from halfspec._audit.spaces import real_families
from halfspec._audit.spaces.base import Move
from halfspec._audit.spaces.families import Family
from halfspec._audit.spaces.real_families import as_points, generator
from halfspec._audit.spaces.rows import RowSpace
from halfspec._audit.terms import Example, Json, Point, read_whole
from halfspec._read.dataset import Dataset
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational, rational

MOST_N = 1000
_FEW_POINTS, _FEW_COORDINATES = 16, 8


class Reals(RowSpace):
    """A point is a tuple of floats, so that a member labels just what a learner gets."""

    size = inf
    first_family = real_families.SURVEYED_CLOUD
    opening_families: Sequence[Family] = real_families.SURVEYED_OPENING
    thin_family = real_families.SURVEYED_THINLY
    families = real_families.FOR_ANY_CLASS

    def __init__(self, n: int) -> None:
        self.width = self.k = read_whole("n", n, 1, MOST_N)
        self.most_points = min(50_000, 10**6 // self.width)

    def __contains__(self, x: Point) -> bool:
        """Only if a learner gets this very point, and not a float near it."""
        with suppress(OverflowError, ValueError):
            return len(x) == self.width and all(rational(float(t)) == rational(t) for t in x)
        return False

    def points(self, rng: Random, count: int, freedom: int | None = None) -> list[Point]:
        """Gaussian, with as few decimals as keep them apart."""
        rows = np.zeros((count, self.width))
        used = rng.sample(range(self.width), min(self.width, freedom or self.width))
        rows[:, used] = generator(rng).normal(0, 2, (count, len(used)))
        return as_points(rows.round(0 if count <= 12 and len(used) > 1 else len(str(count))))

    def broad(self, rng: Random, count: int) -> list[Point]:
        """Few enough for an exact learner, whose time grows as their number to the power n."""
        return self.points(rng, min(count, 200 if self.width <= 3 else 60))

    def probe(self, rng: Random, heaviest: Sequence[Point]) -> list[Point]:
        return list(dict.fromkeys([*heaviest[:40], *self.points(rng, 60)]))

    def exact(self, x: Point) -> Point:
        return tuple(map(float, x))

    def load(self, example: Json) -> Point:
        x = super().load(example)
        return self.exact(x) if x in self else x

    def from_array(self, rows: Array) -> list[Point]:
        return list(map(self.exact, rows.tolist()))

    def examples_of(self, data: Dataset) -> Mapping[Example, Rational]:
        """Rounded to the floats that a learner gets."""
        weights: dict[Example, Rational] = {}
        for (x, y), weight in super().examples_of(data).items():
            if any(abs(t) > 1e308 for t in x):
                raise ValueError("the data has a number that is too large for a float")
            example = tuple(map(float, x)), y
            weights[example] = weights.get(example, 0) + weight
        return weights

    def moves(self, points: Sequence[Point]) -> Iterator[Move]:
        """Drop coordinates, then offsets and units, and then digits."""
        block = self.width
        while block := block // 2:
            for end in range(self.width, 0, -block):
                yield partial(_mapped, range(max(0, end - block), end), lambda t: 0.0)
        columns = np.array(points, dtype=float).T.tolist()
        used = [j for j, column in enumerate(columns) if any(column)]
        for j in used[:_FEW_COORDINATES]:
            values = sorted(set(columns[j]))
            yield partial(_mapped, [j], partial(_replaced, {t: i for i, t in enumerate(values)}))
            yield partial(_mapped, [j], partial(_shifted, values[len(values) // 2]))
        if not used:
            return
        for chosen in [used, *([j] for j in used[:_FEW_COORDINATES])]:
            power = floor(log10(max(abs(t) for j in chosen for t in columns[j])))
            for step in dict.fromkeys((power, power // 2, power // 4, 1 if power > 0 else -1)):
                yield partial(_mapped, chosen, partial(_scaled, -step))
        for digits in (1, 2, 3, 5, 7, 9, 11):
            yield partial(_mapped, used, partial(_rounded, digits))
        if len(points) > _FEW_POINTS:
            return
        for x in points:
            for j in used[:_FEW_COORDINATES]:
                t = float(x[j])
                for plainer in dict.fromkeys((0, *(_rounded(digits, t) for digits in range(12)))):
                    yield partial(_mapped, [j], partial(_replaced, {t: plainer}))

    def complexity(self, x: Point) -> int:
        """The digits of each coordinate, and its distance from 1 in powers of ten."""
        numbers = [Decimal(repr(float(t))).normalize() for t in x if t]
        return sum(2 + 2 * len(t.as_tuple().digits) + abs(t.adjusted()) for t in numbers)


def _mapped(coordinates: Sequence[int], change: Callable[[float], float], x: Point) -> Point:
    row = list(map(float, x))
    for j in coordinates:
        row[j] = changed if isfinite(changed := change(row[j])) else row[j]
    return tuple(row)


def _replaced(values: Mapping[float, float], t: float) -> float:
    return float(values.get(t, t))


def _shifted(origin: float, t: float) -> float:
    return float(Decimal(repr(t)) - Decimal(repr(origin)))


def _scaled(power: int, t: float) -> float:
    return float(Decimal(repr(t)).scaleb(power))


def _rounded(digits: int, t: float) -> float:
    """To so many significant digits, and with none to a whole number."""
    return float(f"{t:.{digits}g}") if digits else float(round(t))
