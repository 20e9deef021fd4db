"""Spaces whose points are rows of rational numbers. A learner gets the nearest floats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from numbers import Real
from random import Random
from reprlib import repr as brief
from typing import Any

import numpy as np

from halfspec._audit.spaces.base import DenseSpace, Explorer, Move, Region
from halfspec._audit.terms import Example, Json, Member, Point, Weights, field_of, linear_sum
from halfspec._core.codec import to_json
from halfspec._learners.batch import Batch, RowBatch
from halfspec._read.dataset import Dataset
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational, rational

_POOL = 1024
_LONG = 6
_NEARBY = 32
MOST_POINTS, MOST_ENTRIES = 200_000, 10**7
_FEW_POINTS = 12


class RowSpace(DenseSpace):
    """A subclass sets `width`, `k` and `size`, and has `points` and `__contains__`."""

    form = RowBatch

    def by_margin(self, h: Member, points: Sequence[Point]) -> list[Point]:
        labels = np.array([h(x) for x in points])
        return [points[i] for i in _by_margin(self.to_array(points), labels)]

    def complexity(self, x: Point) -> int:
        return sum(len(str(value)) + (value != 0) for value in x)

    def examples_of(self, data: Dataset) -> Mapping[Example, Rational]:
        return weighted_rows(data)

    def distribution(self, weights: Weights) -> Mapping[Example, Fraction]:
        total = sum(weights.values())
        order = sorted(weights, key=lambda example: (example[0], -example[1]))
        return {example: Fraction(weights[example], total) for example in order}

    def dump(self, x: Point) -> Json:
        return {"row": to_json([rational(t) for t in x])}

    def load(self, example: Json) -> Point:
        return tuple(map(rational, field_of(example, "row", list[Fraction])))

    def describe(self, x: Point) -> str:
        """A long row with few nonzeros is a sum, such as 2 e1 - e7."""
        row = [rational(t) for t in x]
        if len(row) > _LONG and sum(map(bool, row)) <= _LONG // 2:
            return linear_sum((t, f"e{i}") for i, t in enumerate(row, 1))
        shown = [*map(_shortest, row[: 2 * _LONG]), *(["..."] if len(row) > 2 * _LONG else [])]
        return f"({', '.join(shown)})"

    def explorer(self, h: Member, rng: Random) -> Explorer:
        points = self.points(rng, _POOL)
        return PoolExplorer(self.to_array(points), np.array([h(x) for x in points]))

    def to_array(self, points: Sequence[Point]) -> Array:
        return np.array(points, dtype=float).reshape(len(points), self.width)

    def from_array(self, rows: Array) -> list[Point]:
        return [tuple(map(rational, row)) for row in rows.tolist()]

    @staticmethod
    def batch(rows: Array) -> Batch:
        return RowBatch.of(rows.shape[1], rows.tolist())


class PoolExplorer(Explorer):
    """It draws from examples that were labelled beforehand, so a worker needs no target."""

    def __init__(self, rows: Array, y: Array) -> None:
        self._rows, self._y = rows, y
        self._boundary: Array | None = None

    def draw(self, region: Region, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        if region != "uniform" and count >= len(self._y):
            return self.whole()
        chosen = rng.integers(len(self._y), size=count)
        if region != "uniform":
            if self._boundary is None:
                self._boundary = _by_margin(self._rows, self._y)[:_NEARBY]
            share = 4 if region == "mixed" else 2
            chosen[::share] = rng.choice(self._boundary, len(chosen[::share]))
        return self._rows[chosen], self._y[chosen]

    def whole(self) -> tuple[Array, Array]:
        return self._rows, self._y


def weighted_rows(data: Dataset) -> dict[Example, Rational]:
    weights: dict[Example, Rational] = {}
    for i, example in enumerate(data.sample):
        weight = 1 if data.sample.weights is None else data.sample.weights[i]
        weights[example] = weights.get(example, 0) + weight
    return weights


def _by_margin(rows: Array, y: Array) -> Array:
    """The rows' positions, by their distance from the nearest row of the other label."""
    from scipy.spatial import KDTree

    distances = np.zeros(len(y))
    if (y == y[:1]).all():
        return np.arange(len(y))
    for label in (1, -1):
        distances[y == label] = KDTree(rows[y != label]).query(rows[y == label])[0]
    return np.argsort(distances, kind="stable")


def _shortest(value: Rational) -> str:
    """As a decimal, if that is exact and about as short as the fraction."""
    decimal = repr(float(value))
    is_short = len(decimal) <= len(str(value)) + (value.denominator > 1)
    return decimal if Fraction(decimal) == value and is_short else str(value)


class Listed(RowSpace):
    """Rows of numbers, all of one length. A float counts as the decimal that it prints as."""

    has_uniform = True

    def __init__(self, rows: Iterable[Sequence[Any]]) -> None:
        self.given: dict[Point, tuple[Any, ...]] = {}
        """Each exact point, with its row as it was listed."""
        for count, row in enumerate(islice(rows, MOST_POINTS + 1), 1):
            x = _exact(row)
            if count > MOST_POINTS or count * len(x) > MOST_ENTRIES:
                raise ValueError(
                    f"the domain is too large to list: the limits are {MOST_POINTS:,} points "
                    f"and {MOST_ENTRIES:,} numbers"
                )
            self.given.setdefault(x, tuple(row.tolist() if isinstance(row, np.ndarray) else row))
        self._points = list(self.given)
        if not self._points:
            raise ValueError("the domain is empty: it has no point")
        if len(lengths := sorted(set(map(len, self._points)))) > 1:
            raise ValueError(f"some points have {lengths[0]} numbers, and some {lengths[1]}")
        self.width = self.k = lengths[0]
        self.size = len(self._points)
        self.place = {x: i for i, x in enumerate(self._points)}
        self.rows = super().to_array(self._points)
        self._of_floats = dict(zip(map(tuple, self.rows.tolist()), self._points, strict=True))
        if len(self._of_floats) < self.size:
            raise ValueError("two points are the same as floats, which is what a learner gets")

    def __contains__(self, x: Point) -> bool:
        return x in self.place

    @staticmethod
    def sizes_for(data: Dataset) -> dict[str, int]:
        """Only its class knows what n means."""
        return {}

    def points(self, rng: Random, count: int, freedom: int | None = None) -> list[Point]:
        """A part of the space is a stretch of the list, or a random few."""
        part = self._points
        if freedom is not None and (length := 2 ** (freedom + 1)) < len(part):
            start = rng.randrange(len(part) - length + 1)
            part = part[start : start + length] if rng.random() < 0.5 else rng.sample(part, length)
        return rng.sample(part, min(count, len(part)))

    def listed(self, count: int) -> list[Point]:
        """Both ends of the list, where an error by one shows."""
        return list(dict.fromkeys(self._points[: count // 2] + self._points[-count // 2 :]))

    def moves(self, points: Sequence[Point]) -> Iterator[Move]:
        """Take one point towards the start of the list."""
        if len(points) > _FEW_POINTS:
            return
        for x in points:
            for place in sorted({0, self.place[x] // 2} - {self.place[x]}):
                yield partial(_replaced, x, self._points[place])

    def complexity(self, x: Point) -> int:
        return self.place[x]

    def explorer(self, h: Member, rng: Random) -> Explorer:
        return PoolExplorer(self.rows, np.array([h(x) for x in self._points]))

    def to_array(self, points: Sequence[Point]) -> Array:
        return self.rows[[self.place[x] for x in points]]

    def from_array(self, rows: Array) -> list[Point]:
        return [self._of_floats[tuple(row)] for row in rows.tolist()]


def _exact(row: Any) -> Point:
    try:
        if len(row) and all(isinstance(v, Real | np.bool_) and np.isfinite(float(v)) for v in row):
            return tuple(rational(int(v) if isinstance(v, np.bool_) else v) for v in row)
    except (TypeError, OverflowError):
        pass
    raise ValueError(f"the point {brief(row)} is not a row of finite numbers, such as (1, 0.5)")


def _replaced(old: Point, new: Point, x: Point) -> Point:
    return new if x == old else x
