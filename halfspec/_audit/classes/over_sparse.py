"""The paper's three classes, over sparse vectors: H_{n,k}, H^d_{n,k} and P_n."""

from collections.abc import Callable, Iterator, Sequence
from math import lgamma, log
from random import Random

from halfspec import oracles
from halfspec._audit.classes.base import AuditClass, SpecClass, audit_class
from halfspec._audit.classes.linear import (
    MOST_TERMS_IN_WORDS,
    TOO_LONG,
    Linear,
    OfHalfspaces,
    halfspace_in_words,
)
from halfspec._audit.spaces.sparse import MOST_K, Pairs, Sparse, used_coordinates
from halfspec._audit.terms import Example, Json, Member, Point, Turn, Weights, field_of
from halfspec._read.dataset import Dataset
from halfspec.oracles._consistency import conflict
from halfspec.spec.hypotheses import (
    BinaryHalfspaces,
    Halfspace,
    Halfspaces,
    HypothesisClass,
    Ranking,
    Rankings,
)
from halfspec.spec.vectors import dot

# Where the oracle takes a small part of a second. A time limit would make verdicts vary.
_FEW_POINTS = 24
_FEW_COORDINATES, _MOST_POINTS = 14, 1000
_FIBONACCI = [round(((1 + 5**0.5) / 2) ** i / 5**0.5) for i in range(2, 62)]
_MAGNITUDES: list[Callable[[Random, int], int]] = [
    lambda rng, i: 1,
    lambda rng, i: rng.randint(0, 3),
    lambda rng, i: i + 1,
    lambda rng, i: round(abs(rng.gauss(0, 1000))),
    lambda rng, i: 2 ** (i % 60),
    lambda rng, i: _FIBONACCI[i % 60],
    lambda rng, i: int(i < 2),
]
"""The size of the i-th weight."""


class SparseClass(SpecClass):
    members: HypothesisClass
    defaults_to_table = True

    def best(self, weights: Weights) -> Member | None:
        points = {x for x, _ in weights}
        engine = self.quick_engine(len(points), len(used_coordinates(points)))
        return oracles.erm(self.members, weights, engine=engine).hypothesis if engine else None

    def quick_engine(self, points: int, coordinates: int) -> str | None:
        can_enumerate = coordinates <= _FEW_COORDINATES and points <= _MOST_POINTS
        return "auto" if can_enumerate or (points <= _FEW_POINTS and self.space.k <= 3) else None

    def conflict(self, examples: Sequence[Example]) -> list[Example]:
        return conflict(self.members, examples)


@audit_class("halfspace")
class SparseHalfspaces(OfHalfspaces, SparseClass):
    def __init__(self, n: int, k: int = 2) -> None:
        self.space = Sparse(n, k)
        self.members, self.dimension = Halfspaces(n, self.space.k), n + 1

    def __str__(self) -> str:
        return f"halfspaces over {self.space.k}-sparse vectors in {self.space.width} dimensions"

    def member(self, turn: Turn) -> Halfspace:
        return self.plant(turn, self.space.points(turn.rng, 100), None)

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Halfspace:
        rng, used = turn.rng, used_coordinates(points)
        rng.shuffle(used)
        magnitude = rng.choice(_MAGNITUDES)
        signs = (1, -1) if rng.random() < 0.8 else (rng.choice((1, -1)),)
        weights = [0] * self.space.width
        for place, i in enumerate(used):
            weights[i - 1] = rng.choice(signs) * magnitude(rng, place)
        if positive is None and rng.random() < 0.2:
            return Halfspace(tuple(weights))
        scores = sorted(dot(weights, x) for x in points)
        share = rng.uniform(0.1, 0.9) if positive is None else positive
        cut = round(len(scores) * (1 - share))
        least_positive = scores[cut] if cut < len(scores) else scores[-1] + 1
        return Halfspace(tuple(weights), -least_positive)

    def simpler(self, h: Halfspace) -> Iterator[Halfspace]:
        constants = (Halfspace((0,) * self.space.width, bias) for bias in (1, -1))
        return (g for g in constants if any(h.weights) and g in self)

    def by_margin(self, h: Halfspace, points: Sequence[Point]) -> list[Point]:
        return sorted(points, key=lambda x: abs(float(2 * (dot(h.weights, x) + h.bias) + 1)))

    def quick_engine(self, points: int, coordinates: int) -> str | None:
        return "cores" if points <= _FEW_POINTS and coordinates <= 3 * _FEW_POINTS else None

    def describe(self, h: Halfspace, points: Sequence[Point]) -> str:
        return halfspace_in_words([(i, h.weights[i - 1]) for i in used_coordinates(points)], h.bias)

    @classmethod
    def for_data(cls, data: Dataset) -> tuple[type[AuditClass], dict[str, int]]:
        """As for `erm`, halfspaces on real-valued data are those over ℝⁿ."""
        if not (data.is_ternary and data.k <= MOST_K):
            return Linear.for_data(data)
        return cls, Sparse.sizes_for(data)


@audit_class("binary")
class Binary(SparseHalfspaces):
    quick_engine = SparseClass.quick_engine

    def __init__(self, n: int, k: int = 2) -> None:
        self.space = Sparse(n, k)
        self.members, self.dimension = BinaryHalfspaces(n, self.space.k), n

    def __str__(self) -> str:
        return super().__str__().replace("halfspaces", "halfspaces with weights ±1")

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Halfspace:
        signs = (1, -1) if turn.rng.random() < 0.8 else (turn.rng.choice((1, -1)),)
        weights = [1] * self.space.width
        for i in used_coordinates(points):
            weights[i - 1] = turn.rng.choice(signs)
        return Halfspace(tuple(weights))

    @classmethod
    def for_data(cls, data: Dataset) -> tuple[type[AuditClass], dict[str, int]]:
        return cls, Sparse.sizes_for(data)


@audit_class("ranking")
class PlayerRankings(SparseClass):
    reads = "ranking"

    def __init__(self, n: int, k: int = 2) -> None:
        if k != 2:
            raise ValueError(f"rankings are over pairs of players, so k must be 2, not {k}")
        self.space = Pairs(n)
        self.members, self.dimension = Rankings(n), lgamma(n + 1) / log(2)

    def __str__(self) -> str:
        return f"rankings of {self.space.width} players"

    def member(self, turn: Turn) -> Ranking:
        n = self.space.width
        return Ranking(tuple(turn.rng.sample(range(1, n + 1), n)))

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> Ranking:
        """Every order gives +1 to half of the games, since each comes in both orientations."""
        return self.member(turn)

    def by_margin(self, h: Ranking, points: Sequence[Point]) -> list[Point]:
        places = sorted(range(len(h.order)), key=h.order.__getitem__)
        return sorted(points, key=lambda x: abs(int(dot(places, x))))

    def dump(self, h: Ranking) -> Json:
        return {"ranking": list(h.order)}

    def load(self, fields: Json) -> Ranking:
        return Ranking(field_of(fields, "ranking", tuple[int, ...]))

    def describe(self, h: Ranking, points: Sequence[Point]) -> str:
        if len(used := set(used_coordinates(points))) > MOST_TERMS_IN_WORDS:
            return TOO_LONG
        return "the ranking " + " > ".join(str(i) for i in h.order if i in used)
