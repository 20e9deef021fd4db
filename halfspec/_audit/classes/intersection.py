"""Intersections of two halfspaces, each of weight up to `size`."""

from collections.abc import Iterator, Sequence
from math import log2

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import CubeClass
from halfspec._audit.classes.weighted import Weighted
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec.spec.concept_classes import Intersections
from halfspec.spec.concepts import Intersection
from halfspec.spec.hypotheses import Halfspace


@audit_class("intersection")
class BothOf(CubeClass):
    def __init__(self, n: int, size: int = 4) -> None:
        super().__init__(n, size)
        self.members, self._each = Intersections(n, self.size), Weighted(n, size)
        self.dimension = 2 * self.size * log2(2 * n + 3)

    def __str__(self) -> str:
        return f"intersections of two {self._each}"

    def member(self, turn: Turn) -> Intersection:
        literals, shape = self.literals(turn), turn.pick(["apart", "slab", "shared", "shared"])
        first = self._each.over(literals, turn)
        if shape == "slab":
            opposite = Halfspace(tuple(-w for w in first.weights), max(first.bias, -first.bias))
            return Intersection(first, opposite)
        others = literals[::-1]
        if shape == "shared":
            near = literals[: self.size + 1]
            others = [turn.rng.choice((1, -1)) * i for i in turn.rng.sample(near, len(near))]
        return Intersection(first, self._each.over(others, turn))

    def simpler(self, h: Intersection) -> Iterator[Intersection]:
        yield from (Intersection(first, h.second) for first in self._each.simpler(h.first))
        yield from (Intersection(h.first, second) for second in self._each.simpler(h.second))

    def dump(self, h: Intersection) -> Json:
        return {"intersection": [self._each.dump(h.first), self._each.dump(h.second)]}

    def load(self, fields: Json) -> Intersection:
        both = field_of(fields, "intersection", tuple[Json, Json])
        return Intersection(*map(self._each.load, both))

    def describe(self, h: Intersection, points: Sequence[Point]) -> str:
        return " & ".join(f"({self._each.describe(g, points)})" for g in (h.first, h.second))
