"""A distribution with a witness, in whole numbers so that errors are exact and quick."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd

import numpy as np

from halfspec._audit.guarantee import Agnostic, Guarantee, relabelled
from halfspec._audit.model import Challenge
from halfspec._audit.spaces.families import label
from halfspec._audit.terms import Example, Masses, Member, Point, Weights
from halfspec.oracles._arrays import Array

_RESOLUTION = 10**9
_MOST_EXACT_TOTAL = 2**38
"""Noise multiplies the weights, which must still fit an int64."""
_POINTS_FOR_A_RUN = 2000
"""A candidate with this many points takes as long to make as a quick run does."""


@dataclass(frozen=True, eq=False)
class Case(Challenge):
    weights: Weights
    is_solved: bool = False
    """Whether there is no better witness to look for."""

    @classmethod
    def of(cls, guarantee: Guarantee, family: str, masses: Masses, witness: Member) -> "Case":
        """Make the masses a distribution that the guarantee speaks of. It may come out empty."""
        covers, twins = guarantee.audited.covers, guarantee.space.twins
        masses = {(x, y): mass for (x, y), mass in masses.items() if mass and covers(witness, x)}
        if guarantee.realizable:
            masses = {(x, y): mass for (x, y), mass in masses.items() if witness(x) == y}
        total = sum(masses.values())
        is_whole = isinstance(total, int) and total <= _MOST_EXACT_TOTAL
        unit = 1 if is_whole else _RESOLUTION / total
        counts: Counter[Example] = Counter()
        for example, mass in masses.items():
            if weight := round(mass * unit):
                counts[example] += weight
                for twin in twins(example):
                    counts[twin] += weight
        weights = guarantee.noise.nearest(counts, witness) if guarantee.noise else counts
        common = gcd(*weights.values())
        return cls(guarantee, family, witness, {e: w // common for e, w in weights.items()})

    def with_masses(self, masses: Masses) -> "Case":
        return Case.of(self.guarantee, self.family, masses, self.witness)

    @cached_property
    def points(self) -> list[Point]:
        return list(dict.fromkeys(x for x, _ in self.weights))

    @cached_property
    def table(self) -> Array:
        """A row for each point: its weight with the label +1, and with −1."""
        get = self.weights.get
        return np.array([(get((x, 1), 0), get((x, -1), 0)) for x in self.points], dtype=np.int64)

    @cached_property
    def total(self) -> int:
        return sum(self.weights.values())

    @cached_property
    def witness_answers(self) -> Array:
        return np.array([label(self.witness, x, self.guarantee.audited.name) for x in self.points])

    def error(self, answers: Array) -> Fraction:
        """Err(h), from h's answers on the points."""
        return Fraction(int(losses(self.table, answers).sum()), self.total)

    @cached_property
    def witness_error(self) -> Fraction:
        return self.error(self.witness_answers)

    @cached_property
    def bayes_error(self) -> Fraction:
        """The least error of any function, and so a lower bound on OPT."""
        return Fraction(int(self.table.min(axis=1).sum()), self.total)

    @property
    def key(self) -> Hashable:
        return frozenset(self.weights.items())

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def likeness(self) -> str:
        return "one label" if len({y for _, y in self.weights}) == 1 else self.family

    @property
    def cost(self) -> float:
        return len(self.points) * max(1, self.guarantee.space.k / 4) / _POINTS_FOR_A_RUN

    def is_simpler(self, than: "Case") -> bool:
        """By its examples, then by its masses' denominator, and then by its points."""
        if not (self.weights and self.guarantee.can_fail_at(self.bayes_error)):
            return False
        if self._bulk != than._bulk:
            return self._bulk < than._bulk
        complexity = self.guarantee.space.complexity
        return sum(map(complexity, self.points)) < sum(map(complexity, than.points))

    @property
    def _bulk(self) -> tuple[int, int, int]:
        return len(self.points) if self.guarantee.noise else 0, self.size, self.total

    def sharpened(self) -> "Case":
        is_best = self.is_solved or self.witness_error == self.bayes_error
        if is_best or not self.guarantee.uses_optimum:
            return self
        best = self.guarantee.audited.best(self.weights)
        return self if best is None else replace(self, witness=best, is_solved=True)

    def without_noise(self) -> "Case | None":
        g = self.guarantee
        if not g.eta:
            return None
        weights = relabelled(self.weights, self.witness)
        return Case(replace(g, labelling=Agnostic(g.factor)), self.family, self.witness, weights)


@dataclass(frozen=True)
class Contest:
    """The reading of a run on a case. Each array has an entry for each point."""

    answers: Array
    rival: Array
    """The answers that these had to match, such as the witness's."""
    regrets: Array
    """How much more weight the answers lose there than the rival does."""

    @classmethod
    def of(cls, case: Case, answers: Array, rival: Array) -> "Contest":
        return cls(answers, rival, losses(case.table, answers) - losses(case.table, rival))


def losses(table: Array, answers: Array) -> Array:
    """For each point, the weight of the label that was not the answer."""
    return np.where(answers == 1, table[:, 1], table[:, 0])
