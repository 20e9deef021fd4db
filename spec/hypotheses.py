"""Hypotheses and their classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.vectors import (
    Label,
    Vector,
    coordinate_sum,
    dot,
    is_sparse,
    sign,
    sparse_vectors,
)

Hypothesis: TypeAlias = Callable[[Vector], Label]


@dataclass(frozen=True)
class Halfspace:
    """h_{w,b}(x) = sign(⟨w, x⟩ + b)."""

    weights: tuple[Rational, ...]
    bias: Rational = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(map(rational, self.weights)))
        object.__setattr__(self, "bias", rational(self.bias))

    def __call__(self, x: Vector) -> Label:
        return sign(dot(self.weights, x) + self.bias)


@dataclass(frozen=True)
class Ranking:
    """Players 1..n, best first. It labels e_i − e_j with +1 when i is ahead of j."""

    order: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "order", tuple(self.order))
        if sorted(self.order) != list(range(1, len(self.order) + 1)):
            raise ValueError(f"{list(self.order)} does not list each of the players 1..n once")

    def __call__(self, x: Vector) -> Label:
        minus_j, i = sorted(x)
        return 1 if self._places[i] < self._places[-minus_j] else -1

    @cached_property
    def _places(self) -> dict[int, int]:
        return {player: place for place, player in enumerate(self.order)}


@dataclass(frozen=True)
class Table:
    """Any function at all: −1 on the listed points, and +1 elsewhere."""

    negatives: frozenset[Vector]

    def __call__(self, x: Vector) -> Label:
        return -1 if x in self.negatives else 1


@dataclass(frozen=True)
class Conjunction:
    """+1 on the points of the cube where all the literals hold. With i and −i, it never is."""

    literals: frozenset[int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "literals", frozenset(self.literals))

    def __call__(self, x: Vector) -> Label:
        return 1 if self.literals.issubset(x) else -1


@dataclass(frozen=True)
class Halfspaces:
    """H_{n,k}: halfspaces with real weights and a bias, over C_{n,k}."""

    n: int
    k: int

    def has_point(self, x: Vector) -> bool:
        return is_sparse(x, self.n, self.k)

    def __contains__(self, h: object) -> bool:
        return isinstance(h, Halfspace) and len(h.weights) == self.n


@dataclass(frozen=True)
class BinaryHalfspaces:
    """H^d_{n,k}: halfspaces with weights ±1 and no bias, over C_{n,k}."""

    n: int
    k: int = 3

    def has_point(self, x: Vector) -> bool:
        return is_sparse(x, self.n, self.k)

    def __contains__(self, h: object) -> bool:
        return (
            isinstance(h, Halfspace)
            and len(h.weights) == self.n
            and set(h.weights) <= {1, -1}
            and h.bias == 0
        )

    def __iter__(self) -> Iterator[Halfspace]:
        return map(Halfspace, product((1, -1), repeat=self.n))


@dataclass(frozen=True)
class Rankings:
    """P_n: strict orders of n players, over the points e_i − e_j with i ≠ j."""

    n: int

    def has_point(self, x: Vector) -> bool:
        return is_sparse(x, self.n, 2) and x != () and coordinate_sum(x) == 0

    def __contains__(self, h: object) -> bool:
        return isinstance(h, Ranking) and len(h.order) == self.n

    def __iter__(self) -> Iterator[Ranking]:
        return map(Ranking, permutations(range(1, self.n + 1)))


HypothesisClass: TypeAlias = Halfspaces | BinaryHalfspaces | Rankings


def class_named(name: str, n: int, k: int) -> HypothesisClass:
    if name not in ("halfspace", "binary", "ranking"):
        raise ValueError(f"the class must be halfspace, binary or ranking, not {name!r}")
    if name == "ranking":
        return Rankings(n)
    return BinaryHalfspaces(n, k) if name == "binary" else Halfspaces(n, k)


def domain(hypotheses: HypothesisClass) -> list[Vector]:
    k = 2 if isinstance(hypotheses, Rankings) else hypotheses.k
    return [x for x in sparse_vectors(hypotheses.n, k) if hypotheses.has_point(x)]
