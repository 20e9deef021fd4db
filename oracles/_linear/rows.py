"""Weighted rows of whole numbers, and what a search knows about them so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from halfspec.oracles._arrays import Array
from halfspec.oracles._engine import AtLeast, Found, Reporter
from halfspec.oracles._linear.problem import Problem, Witness

Steps: TypeAlias = Iterator[int]
"""A search that does a little each time that it is asked, and yields that work in nanoseconds."""


@dataclass(frozen=True)
class Rows:
    """A witness gets a row right if their product is positive. The arrays hold Python ints."""

    values: Array
    weights: Array

    @classmethod
    def of(cls, problem: Problem) -> "Rows":
        return cls(problem.dense(), np.array(problem.weights, dtype=object))

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, chosen: Array) -> "Rows":
        return Rows(self.values[chosen], self.weights[chosen])

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def shares(self) -> Array:
        """The weights as floats, of which the largest is 1."""
        return (self.weights / max(self.weights, default=1)).astype(float)

    def is_wrong(self, witness: Sequence[int]) -> Array:
        return np.asarray(self.values @ np.array(witness, dtype=object) <= 0)

    def cost(self, witness: Sequence[int]) -> int:
        return int(self.weights[self.is_wrong(witness)].sum())


class Progress:
    """The best witness and the best lower bound, which the searches of one problem share.

    With a `ceiling`, only a witness that costs less is of interest.
    """

    def __init__(self, rows: Rows, report: Reporter | None = None, ceiling: int | None = None):
        self.rows, self._report = rows, report
        self.witness: Witness | None = None
        self.cost = int(rows.weights.sum()) + 1 if ceiling is None else ceiling
        self.lower = 0

    @property
    def is_settled(self) -> bool:
        return self.lower >= self.cost

    def offer(self, witness: Witness) -> None:
        if (cost := self.rows.cost(witness)) < self.cost:
            self.witness, self.cost = witness, cost
            if self._report:
                self._report(Found(witness))

    def prove(self, lower: int) -> None:
        if lower > self.lower:
            self.lower = lower
            if self._report:
                self._report(AtLeast(lower))
