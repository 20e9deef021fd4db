"""Halfspaces over the cube with whole weights, where Σ|w_i| + |b| is at most `size`."""

from collections.abc import Iterator, Sequence

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.halfspace import SavedHalfspace
from halfspec._audit.classes.over_cube import CubeClass
from halfspec._audit.terms import Json, Point, Turn, linear_sum
from halfspec._core.codec import to_json
from halfspec._core.stored import from_json
from halfspec.spec.concept_classes import WeightedHalfspaces
from halfspec.spec.hypotheses import Halfspace


@audit_class("weighted-halfspace")
class Weighted(CubeClass):
    file_version = 3
    defaults_to_table = False

    def __init__(self, n: int, size: int = 4) -> None:
        super().__init__(n, size)
        self.members, self.dimension = WeightedHalfspaces(n, self.size), n + 1

    def __str__(self) -> str:
        return f"halfspaces of weight up to {self.size} over {self.n} variables"

    def member(self, turn: Turn) -> Halfspace:
        return self.over(self.literals(turn), turn)

    def over(self, literals: list[int], turn: Turn) -> Halfspace:
        """Its weight is spread over the first of these literals."""
        rng, total = turn.rng, self.some_size(turn)
        bias = rng.choice((0, 0, 1, -1, rng.randint(-total // 3, total // 2)))
        bias = 0 if abs(bias) >= total else bias
        weights = [0] * self.n
        spread = literals[: rng.choice((total, total, total // 2 + 1))]
        is_even = rng.random() < 0.5
        for unit in range(total - abs(bias)):
            i = spread[unit % len(spread)] if is_even else rng.choice(spread)
            weights[abs(i) - 1] += 1 if i > 0 else -1
        return Halfspace(tuple(weights), bias)

    def simpler(self, h: Halfspace) -> Iterator[Halfspace]:
        if any(h.weights):
            yield Halfspace((0,) * self.n)
        if h.bias:
            yield Halfspace(h.weights)
        for j in (j for j, w in enumerate(h.weights) if w):
            yield Halfspace((*h.weights[:j], 0, *h.weights[j + 1 :]), h.bias)

    def dump(self, h: Halfspace) -> Json:
        return dict(to_json(h))

    def load(self, fields: Json) -> Halfspace:
        return from_json(fields, SavedHalfspace).halfspace()

    def describe(self, h: Halfspace, points: Sequence[Point]) -> str:
        terms = [(w, f"x{i}") for i, w in enumerate(h.weights, 1)]
        return f"{linear_sum([*terms, (h.bias, '')])} >= 0"
