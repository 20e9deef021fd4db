"""A real-valued sample as the engines get it, and the way back from their witnesses.

Each example becomes the row y·(x, 1), in whole numbers. A halfspace can be shifted off all the
points without changing its labels. So the engines count an example as right only where the product
of (w, b) with its row is positive, and the least cost is the same.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.spec.linear import Column, RealHalfspace, RealSample

Witness: TypeAlias = list[int]
"""A number for each entry of a row: the weights, and then the bias."""

_MOST_DENSE_ENTRIES = 4 * 10**6


@dataclass(frozen=True)
class Problem:
    """Rows of whole numbers with whole positive weights. The rows are stored one after another."""

    width: int
    starts: Array
    """Where each row's entries start, and at last where they all end."""
    columns: Array
    values: Array
    """Python's own integers, of any size."""
    weights: Sequence[int]
    guesses: Sequence[Witness] = ()
    """Witnesses to start from."""

    def __len__(self) -> int:
        return len(self.weights)

    def dense(self) -> Array:
        rows = np.zeros((len(self), self.width), dtype=object)
        rows[np.repeat(np.arange(len(self)), np.diff(self.starts)), self.columns] = self.values
        return rows

    def products(self, witness: Witness) -> Array:
        terms = self.values * np.array(witness, dtype=object)[self.columns]
        return np.add.reduceat(terms, self.starts[:-1]) if len(self) else terms


@dataclass(frozen=True)
class Simplified:
    problem: Problem
    sample: RealSample
    features: list[int]
    """The sample's number for each of the problem's columns but the last, which is the bias's."""
    examples: list[int]
    """For each row, the position of an example that has its point and its label."""
    unit: int
    """The problem's weights are the sample's times this."""
    unavoidable: int
    """What every halfspace loses on the points that have both labels."""

    @property
    def denominators(self) -> list[int]:
        """The problem's columns are the sample's features times these."""
        return [self.sample.columns[i].denominator for i in self.features]

    def witness(self, h: RealHalfspace) -> Witness:
        """One that labels each point as h does."""
        pairs = zip(self.features, self.denominators, strict=True)
        numbers = [*(Fraction(h.weights[i], denominator) for i, denominator in pairs), h.bias]
        unit = lcm(*(number.denominator for number in numbers))
        *weights, bias = (int(2 * unit * number) for number in numbers)
        # The products are even so far, so this moves only the points on the boundary, to +1.
        return [*weights, bias + 1]

    def restore(self, witness: object) -> RealHalfspace:
        """The halfspace in the sample's own units."""
        assert isinstance(witness, Sequence)
        *found, bias = witness
        scaled = [w * unit for w, unit in zip(found, self.denominators, strict=True)]
        common = gcd(*scaled, bias) or 1
        weights = [0] * self.sample.n
        for i, w in zip(self.features, scaled, strict=True):
            weights[i] = w // common
        return RealHalfspace(tuple(weights), bias // common)


def simplify(sample: RealSample) -> Simplified:
    """Keep each point's heavier label, with the weight by which it leads.

    The points are sorted, so that the order of the examples cannot change which optimum is found.
    """
    features = sorted(i for i, column in sample.columns.items() if any(column.numerators))
    columns = [sample.columns[i] for i in features]
    given = [1] * len(sample) if sample.weights is None else sample.weights
    unit = lcm(*{weight.denominator for weight in given})
    weights = [int(weight * unit) for weight in given]

    entries = sum(len(column.numerators) for column in columns)
    is_dense = len(sample) * len(columns) <= max(_MOST_DENSE_ENTRIES, 2 * entries)
    points = (_dense_points if is_dense else _sparse_points)(columns, len(sample))
    net: dict[tuple[int, ...], int] = {}
    position: dict[int, dict[tuple[int, ...], int]] = {1: {}, -1: {}}
    for j, (x, y, weight) in enumerate(zip(points, sample.labels, weights, strict=True)):
        net[x] = net.get(x, 0) + int(y) * weight
        position[y].setdefault(x, j)
    kept = sorted(x for x, lead in net.items() if lead)
    labels = [1 if net[x] > 0 else -1 for x in kept]
    leads = [abs(net[x]) for x in kept]

    width = len(features) + 1
    if is_dense:
        lengths = np.full(len(kept), width)
        places = np.tile(np.arange(width), len(kept))
        values = [t for x in kept for t in (*x, 1)]
    else:
        lengths = np.array([len(x) // 2 + 1 for x in kept], dtype=np.int64)
        places = np.array([i for x in kept for i in (*x[::2], width - 1)], dtype=np.int64)
        values = [t for x in kept for t in (*x[1::2], 1)]
    signed = np.array(values, dtype=object) * np.repeat(np.array(labels, dtype=object), lengths)
    problem = Problem(width, np.append(0, np.cumsum(lengths)), places, signed, leads)
    examples = [position[y][x] for x, y in zip(kept, labels, strict=True)]
    return Simplified(problem, sample, features, examples, unit, (sum(weights) - sum(leads)) // 2)


def _dense_points(columns: Sequence[Column], count: int) -> Iterable[tuple[int, ...]]:
    table = np.zeros((count, len(columns)), dtype=object)
    for i, column in enumerate(columns):
        where = slice(None) if column.positions is None else np.asarray(column.positions)
        table[where, i] = list(map(int, column.numerators))
    return map(tuple, table.tolist())


def _sparse_points(columns: Sequence[Column], count: int) -> Iterable[tuple[int, ...]]:
    """Each point as a column, its value, the next column, its value, and so on."""
    points: list[list[int]] = [[] for _ in range(count)]
    for i, column in enumerate(columns):
        for j, numerator in column.entries():
            if numerator:
                points[j] += i, int(numerator)
    return map(tuple, points)
