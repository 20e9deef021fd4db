"""H_{n,k}: halfspaces with real weights and a bias, over sparse vectors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from halfspec._audit.classes.base import CLASSES, AuditClass, audit_class
from halfspec._audit.classes.over_sparse import FEW_POINTS, SparseClass
from halfspec._audit.spaces.sparse import MOST_K, Sparse, used_coordinates
from halfspec._audit.terms import Json, Point, Turn, linear_sum
from halfspec._core.codec import to_json
from halfspec._core.stored import from_json
from halfspec._read.dataset import Dataset
from halfspec._read.games import Games
from halfspec.spec.hypotheses import Halfspace, Halfspaces
from halfspec.spec.vectors import dot

MOST_TERMS_IN_WORDS = 40
TOO_LONG = "too long to show here: --json and --save have it"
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


@dataclass
class SavedHalfspace:
    weights: list[Fraction]
    bias: Fraction = Fraction(0)

    def halfspace(self) -> Halfspace:
        return Halfspace(tuple(self.weights), self.bias)


@audit_class("halfspace")
class SparseHalfspaces(SparseClass):
    reads = "halfspace"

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
        cut = round(len(scores) * (1 - (rng.uniform(0.1, 0.9) if positive is None else positive)))
        return Halfspace(tuple(weights), -scores[cut] if cut < len(scores) else -scores[-1] - 1)

    def simpler(self, h: Halfspace) -> Iterator[Halfspace]:
        constants = (Halfspace((0,) * self.space.width, bias) for bias in (1, -1))
        return (g for g in constants if any(h.weights) and g in self)

    def by_margin(self, h: Halfspace, points: Sequence[Point]) -> list[Point]:
        return sorted(points, key=lambda x: abs(float(2 * (dot(h.weights, x) + h.bias) + 1)))

    def quick_engine(self, points: int, coordinates: int) -> str | None:
        return "cores" if points <= FEW_POINTS and coordinates <= 3 * FEW_POINTS else None

    def dump(self, h: Halfspace) -> Json:
        return dict(to_json(h))

    def load(self, fields: Json) -> Halfspace:
        return from_json(fields, SavedHalfspace).halfspace()

    def describe(self, h: Halfspace, points: Sequence[Point]) -> str:
        terms = [(h.weights[i - 1], f"x{i}") for i in used_coordinates(points) if h.weights[i - 1]]
        if len(terms) > MOST_TERMS_IN_WORDS:
            return TOO_LONG
        return f"sign({linear_sum([*terms, (h.bias, '')])}), where sign(0) = +1"

    @classmethod
    def for_data(cls, data: Dataset | Games) -> tuple[type[AuditClass], dict[str, int]]:
        """As for `erm`, halfspaces on real-valued data are those over ℝⁿ."""
        assert isinstance(data, Dataset)
        if not (data.is_ternary and data.k <= MOST_K):
            return CLASSES["linear"].for_data(data)
        return cls, {"n": max(1, data.sample.n), "k": max(1, data.k)}
