"""Halfspaces over all of ℝⁿ, and samples of exact numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from halfspec.spec.arithmetic import Number, Rational, rational
from halfspec.spec.vectors import Label, sign

Row: TypeAlias = tuple[Rational, ...]
"""A point of ℝⁿ by its n coordinates: (2, −3) is 2e₁ − 3e₂."""


@dataclass(frozen=True)
class RealHalfspace:
    """h_{w,b}(x) = sign(⟨w, x⟩ + b), on rows of numbers."""

    weights: tuple[Rational, ...]
    bias: Rational = 0

    def __post_init__(self) -> None:
        weights = tuple(self.weights)
        if set(map(type, weights)) != {int}:  # Millions of plain integers need no reading.
            weights = tuple(map(rational, weights))
        object.__setattr__(self, "weights", weights)
        object.__setattr__(self, "bias", rational(self.bias))

    def __call__(self, x: Sequence[Number]) -> Label:
        return sign(sum(w * rational(t) for w, t in zip(self.weights, x, strict=True)) + self.bias)


@dataclass(frozen=True)
class RealHalfspaces:
    """Halfspaces with real weights and a bias, over ℝⁿ."""

    n: int

    def has_point(self, x: Sequence[Number]) -> bool:
        return len(x) == self.n

    def __contains__(self, h: object) -> bool:
        return isinstance(h, RealHalfspace) and len(h.weights) == self.n


@dataclass(frozen=True, slots=True)
class Column:
    """One feature of a sample, as whole numbers over one denominator."""

    numerators: Sequence[int]
    denominator: int = 1
    positions: Sequence[int] | None = None
    """The examples, from 0, that the numerators belong to. The rest have 0. None stands for all."""

    def __post_init__(self) -> None:
        if self.denominator < 1:
            raise ValueError(f"a column's denominator must be positive, not {self.denominator}")
        if self.positions is not None and len(self.positions) != len(self.numerators):
            raise ValueError("a column needs as many positions as numerators")

    @classmethod
    def of(cls, values: Iterable[Number], positions: Sequence[int] | None = None) -> "Column":
        exact = list(map(rational, values))
        unit = lcm(*{value.denominator for value in exact})
        return cls([v.numerator * (unit // v.denominator) for v in exact], unit, positions)

    def entries(self) -> Iterable[tuple[int, int]]:
        """Each position, with its numerator."""
        if self.positions is None:
            return enumerate(self.numerators)
        return zip(self.positions, self.numerators, strict=True)


@dataclass(frozen=True)
class RealSample:
    """Examples over ℝⁿ, held by columns, so that its size is that of its nonzero entries."""

    n: int
    columns: Mapping[int, Column]
    """By feature, from 0. A feature that is left out is 0 in every example."""
    labels: Sequence[Label]
    weights: Sequence[Rational] | None = None
    """None counts each example once."""

    def __post_init__(self) -> None:
        if not set(self.labels) <= {1, -1}:
            strange = next(y for y in self.labels if y not in (1, -1))
            raise ValueError(f"a label is {strange!r}, not +1 or -1")
        if self.weights is not None and len(self.weights) != len(self):
            raise ValueError(f"there are {len(self.weights)} weights for {len(self)} examples")
        if self.weights is not None and min(self.weights, default=0) < 0:
            raise ValueError("an example's weight is negative")
        for i, column in self.columns.items():
            if not 0 <= i < self.n:
                raise ValueError(f"there is no column {i} among {self.n}, which count from 0")
            if column.positions is None and len(column.numerators) != len(self):
                raise ValueError(f"column {i} does not have a value for each label")

    @classmethod
    def of(
        cls,
        rows: Iterable[Sequence[Number]],
        labels: Iterable[Label],
        weights: Iterable[Number] | None = None,
    ) -> "RealSample":
        """A float counts as the decimal that it prints as."""
        rows, labels = list(rows), list(labels)
        if len(rows) != len(labels):
            raise ValueError(f"there are {len(rows)} rows and {len(labels)} labels")
        if len(set(map(len, rows))) > 1:
            raise ValueError("the rows are not all of one length")
        columns = dict(enumerate(map(Column.of, zip(*rows, strict=True))))
        exact_weights = None if weights is None else list(map(rational, weights))
        return cls(len(columns), columns, labels, exact_weights)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[tuple[Row, Label]]:
        """The examples, with their zeros written out."""
        nonzeros: list[dict[int, Rational]] = [{} for _ in self.labels]
        for i, column in self.columns.items():
            for j, numerator in column.entries():
                nonzeros[j][i] = rational(Fraction(numerator, column.denominator))
        for x, y in zip(nonzeros, self.labels, strict=True):
            yield tuple(x.get(i, 0) for i in range(self.n)), y

    @property
    def total(self) -> Rational:
        """The weight of all the examples."""
        return len(self) if self.weights is None else sum(self.weights)

    def predictions(self, h: Callable[[Row], Label]) -> list[Label]:
        """h(x) for each example. A halfspace is summed by columns, which keeps to whole numbers."""
        if not isinstance(h, RealHalfspace):
            return [h(x) for x, _ in self]
        if len(h.weights) != self.n:
            raise ValueError(f"there are {len(h.weights)} weights for {self.n} features")
        used = [(h.weights[i], column) for i, column in self.columns.items() if h.weights[i]]
        unit = lcm(h.bias.denominator, *{w.denominator * c.denominator for w, c in used})
        scores = [int(h.bias * unit)] * len(self)
        for w, column in used:
            factor = int(w * unit) // column.denominator
            for j, numerator in column.entries():
                scores[j] += factor * numerator
        return list(map(sign, scores))

    def mistakes(self, h: Callable[[Row], Label]) -> Rational:
        """The weight of the examples that h labels wrongly."""
        weights = [1] * len(self) if self.weights is None else self.weights
        outcomes = zip(self.predictions(h), self.labels, weights, strict=True)
        return sum(weight for said, y, weight in outcomes if said != y)
