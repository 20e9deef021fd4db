"""Classes of thresholds over the cube: of whole weights, of two halfspaces, and of polynomials."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, log2

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.linear import load_halfspace
from halfspec._audit.classes.over_cube import CubeClass
from halfspec._audit.terms import Json, Point, Turn, field_of, linear_sum
from halfspec._core.codec import to_json
from halfspec.spec.concept_classes import Intersections, PolynomialThresholds, WeightedHalfspaces
from halfspec.spec.concepts import Intersection, PolynomialThreshold
from halfspec.spec.hypotheses import Halfspace

_MOST_DEGREE = 16


@audit_class("weighted-halfspace")
class Weighted(CubeClass):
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
        return load_halfspace(fields, Halfspace)

    def describe(self, h: Halfspace, points: Sequence[Point]) -> str:
        terms = [(w, f"x{i}") for i, w in enumerate(h.weights, 1)]
        return f"{linear_sum([*terms, (h.bias, '')])} >= 0"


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


@audit_class("ptf")
class Polynomials(CubeClass):
    defaults_to_table = False

    def __init__(self, n: int, size: int = 2) -> None:
        super().__init__(n, size, _MOST_DEGREE)
        self.members = PolynomialThresholds(n, self.size)
        self.dimension = sum(comb(n, r) for r in range(self.size + 1))

    def __str__(self) -> str:
        return f"polynomial thresholds of degree up to {self.size} over {self.n} variables"

    def member(self, turn: Turn) -> PolynomialThreshold:
        """One parity, a vote among a few, or many with small or doubling coefficients."""
        rng, degree = turn.rng, min(self.n, self.some_size(turn))
        variables = [abs(i) for i in self.literals(turn)]
        pool = variables[: rng.choice((degree + 1, 2 * degree + 1, self.n))]
        coefficients = {tuple(sorted(variables[:degree])): rng.choice((1, -1))}
        for j in range(turn.pick([0, 2, 6, 16])):
            monomial = tuple(sorted(rng.sample(pool, rng.choice((degree, rng.randint(0, degree))))))
            size = (1, rng.randint(1, 5), 2**j)[turn.number // 4 % 3]
            coefficients.setdefault(monomial, rng.choice((size, -size)))
        return PolynomialThreshold(tuple(coefficients.items()))

    def simpler(self, h: PolynomialThreshold) -> Iterator[PolynomialThreshold]:
        for j in range(len(h.coefficients)):
            yield PolynomialThreshold(h.coefficients[:j] + h.coefficients[j + 1 :])

    def dump(self, h: PolynomialThreshold) -> Json:
        return {"polynomial": to_json(h.coefficients)}

    def load(self, fields: Json) -> PolynomialThreshold:
        kind = tuple[tuple[tuple[int, ...], Fraction], ...]
        return PolynomialThreshold(field_of(fields, "polynomial", kind))

    def describe(self, h: PolynomialThreshold, points: Sequence[Point]) -> str:
        terms = [(c, " ".join(f"x{i}" for i in monomial)) for monomial, c in h.coefficients]
        return f"{linear_sum(terms)} >= 0"
