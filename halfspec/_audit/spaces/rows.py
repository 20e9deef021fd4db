"""Spaces whose points are rows of rational numbers. A learner gets the nearest floats."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random

import numpy as np

from halfspec._audit.spaces.base import DenseSpace, Explorer, Region
from halfspec._audit.terms import Example, Json, Member, Point, Weights, field_of, linear_sum
from halfspec._core.codec import to_json
from halfspec._learners.batch import Batch, RowBatch
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import Rational, rational

_POOL = 1024
_LONG = 6
_NEARBY = 32


class RowSpace(DenseSpace):
    """A subclass sets `width`, `k` and `size`, and has `points` and `__contains__`."""

    form = RowBatch

    def by_margin(self, h: Member, points: Sequence[Point]) -> list[Point]:
        labels = np.array([h(x) for x in points])
        return [points[i] for i in _by_margin(self.to_array(points), labels)]

    def complexity(self, x: Point) -> int:
        return sum(len(str(value)) + (value != 0) for value in x)

    def examples_of(self, data: Dataset | Games) -> Mapping[Example, Rational]:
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


def weighted_rows(data: Dataset | Games) -> dict[Example, Rational]:
    assert isinstance(data, Dataset)
    weights: dict[Example, Rational] = {}
    for i, example in enumerate(data.sample):
        weight = 1 if data.sample.weights is None else data.sample.weights[i]
        weights[example] = weights.get(example, 0) + weight
    return weights


def _by_margin(rows: Array, y: Array) -> Array:
    """The rows' positions, by their distance from the nearest row of the other label."""
    from scipy.spatial import KDTree

    distances = np.zeros(len(y))
    for label in (1, -1) if len(set(y.tolist())) > 1 else ():
        distances[y == label] = KDTree(rows[y != label]).query(rows[y == label])[0]
    return np.argsort(distances, kind="stable")


def _shortest(value: Rational) -> str:
    """As a decimal, if that is exact and about as short as the fraction."""
    decimal = repr(float(value))
    is_short = len(decimal) <= len(str(value)) + (value.denominator > 1)
    return decimal if Fraction(decimal) == value and is_short else str(value)
