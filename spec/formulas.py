"""CNF and 3MAJ formulas, and Val."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from operator import index
from typing import Literal, TypeAlias

from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.vectors import Vector, cube, vector

Kind: TypeAlias = Literal["cnf", "maj"]
Clause: TypeAlias = tuple[int, ...]
"""Literals as signed variables, as in DIMACS."""
Assignment: TypeAlias = Vector
"""The literals that are true."""


def has_three_variables(clause: Clause) -> bool:
    """Whether this is a clause of a 3CNF or 3MAJ formula."""
    return len(clause) == len({abs(literal) for literal in clause}) == 3


def satisfies(psi: Collection[int], clause: Clause, kind: Kind) -> bool:
    """A CNF clause needs one true literal, and a 3MAJ clause two of its three."""
    return sum(literal in psi for literal in clause) >= (2 if kind == "maj" else 1)


@dataclass(frozen=True)
class Formula:
    """Soft clauses over the variables 1..n, of weight 1 unless given, and hard clauses."""

    n: int
    clauses: tuple[Clause, ...]
    kind: Kind = "cnf"
    weights: tuple[Rational, ...] = ()
    hard: tuple[Clause, ...] = ()

    def __post_init__(self) -> None:
        for field in ("clauses", "hard"):
            clauses = tuple(tuple(map(index, clause)) for clause in getattr(self, field))
            object.__setattr__(self, field, clauses)
        weights = tuple(map(rational, self.weights)) or (1,) * len(self.clauses)
        object.__setattr__(self, "weights", weights)

        if self.kind not in ("cnf", "maj"):
            raise ValueError(f"kind must be 'cnf' or 'maj', not {self.kind!r}")
        if len(weights) != len(self.clauses) or any(weight < 0 for weight in weights):
            raise ValueError("each soft clause needs one weight, of at least 0")
        for v in self.variables:
            if not 1 <= v <= self.n:
                raise ValueError(f"variable {v} is outside 1..{self.n}")
        for clause in self.clauses + self.hard:
            if self.kind == "maj" and not has_three_variables(clause):
                raise ValueError(f"majority clause {list(clause)} needs three distinct variables")

    @cached_property
    def variables(self) -> tuple[int, ...]:
        """The variables that occur, in order."""
        return tuple(sorted({abs(i) for clause in self.clauses + self.hard for i in clause}))

    @cached_property
    def unit(self) -> int:
        """The least number that every weight becomes whole when multiplied by."""
        return lcm(*(weight.denominator for weight in self.weights))

    @cached_property
    def whole_weights(self) -> tuple[int, ...]:
        """The weights, each multiplied by `unit`."""
        return tuple(int(weight * self.unit) for weight in self.weights)

    def cost(self, psi: Assignment) -> Rational | None:
        """The weight of the soft clauses that ψ falsifies, or None if it falsifies a hard one."""
        true = set(vector(psi))
        if not all(v in true or -v in true for v in self.variables):
            raise ValueError("the assignment leaves a variable of the formula without a value")
        if not all(satisfies(true, clause, self.kind) for clause in self.hard):
            return None
        soft = zip(self.clauses, self.weights, strict=True)
        return rational(sum(w for clause, w in soft if not satisfies(true, clause, self.kind)))

    def value(self, cost: Rational) -> Fraction:
        """The satisfied share of the soft weight at this cost, and 1 when there is none."""
        return 1 - Fraction(cost, sum(self.weights) or 1)


def val(phi: Formula) -> Fraction | None:
    """Val(φ), by trying every assignment. None if the hard clauses cannot all hold."""
    costs = [cost for psi in cube(phi.n) if (cost := phi.cost(psi)) is not None]
    return phi.value(min(costs)) if costs else None
