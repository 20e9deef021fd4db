"""A domain that is given point by point."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from numbers import Real
from random import Random
from reprlib import repr as brief
from typing import Any

import numpy as np

from halfspec._audit.spaces.base import Explorer, Move
from halfspec._audit.spaces.rows import PoolExplorer, RowSpace
from halfspec._audit.terms import Member, Point
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.oracles._arrays import Array
from halfspec.spec.arithmetic import rational

MOST_POINTS, MOST_ENTRIES = 200_000, 10**7
_FEW_POINTS = 12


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
    def sizes_for(data: Dataset | Games) -> dict[str, int]:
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
        for x in points if len(points) <= _FEW_POINTS else ():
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
