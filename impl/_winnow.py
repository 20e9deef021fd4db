"""Littlestone's Winnow: over the literals, and over the terms of at most a given length."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from halfspec.impl._features import Array, holding, listed, terms
from halfspec.impl._mistake_driven import MistakeDriven
from halfspec.spec.concepts import Monomial, PolynomialThreshold
from halfspec.spec.lecture_bounds import winnow_mistake_bound
from halfspec.spec.vectors import Label, Vector, sign


@dataclass(frozen=True)
class LiteralWinnow:
    """Say +1 if the features that hold weigh at least N, their number. It learns disjunctions.

    The features are the constant and the 2n literals, and each starts with the weight 1. After a
    wrong −1 the weights of those that hold double, and after a wrong +1 they become 0.
    """

    constant: int
    if_true: tuple[int, ...]
    """The weight of each variable."""
    if_false: tuple[int, ...]
    """The weight of each variable's negation."""

    @staticmethod
    def start(n: int) -> "LiteralWinnow":
        return LiteralWinnow(1, (1,) * n, (1,) * n)

    @property
    def threshold(self) -> int:
        return 2 * len(self.if_true) + 1

    def __call__(self, x: Vector) -> Label:
        variables = zip(x, self.if_true, self.if_false, strict=True)
        score = self.constant + sum([true if i > 0 else false for i, true, false in variables])
        return sign(score - self.threshold)

    def update(self, x: Vector, y: Label) -> "LiteralWinnow":
        if self(x) == y:
            return self
        if y == 1:
            return self._scaled(x, 2)
        return self._scaled(x, 0)

    def _scaled(self, x: Vector, factor: int) -> "LiteralWinnow":
        if_true = [factor * w if i > 0 else w for i, w in zip(x, self.if_true, strict=True)]
        if_false = [w if i > 0 else factor * w for i, w in zip(x, self.if_false, strict=True)]
        return LiteralWinnow(factor * self.constant, tuple(if_true), tuple(if_false))

    def labels(self, points: Array) -> Array:
        """For each row of a Boolean array."""
        gains = np.einsum("ij,j->i", points, np.subtract(self.if_true, self.if_false))
        return np.where(self.constant + sum(self.if_false) + gains >= self.threshold, 1, -1)

    @property
    def hypothesis(self) -> PolynomialThreshold:
        """A literal ℓ is (1 + ℓ)/2, so this is twice the score less the threshold."""
        offset = 2 * (self.constant - self.threshold) + sum(self.if_true) + sum(self.if_false)
        variables = enumerate(zip(self.if_true, self.if_false, strict=True), 1)
        slopes = [((i,), true - false) for i, (true, false) in variables]
        return PolynomialThreshold((((), offset), *slopes))


class Winnow(MistakeDriven):
    """The same rule with a feature for each short term, in arrays, since there may be millions.

    A term whose weight would become 0 is dropped.
    """

    def __init__(self, n: int, term_length: int = 1) -> None:
        self.n, self.features = n, terms(n, term_length)
        self.threshold = len(self.features)
        self.weights: Array = np.ones(self.threshold)  # Whole, and adding up to less than 2⁵³.

    def mistake_bound(self, k: int) -> int:
        """For a disjunction of k of the terms."""
        return winnow_mistake_bound(self.threshold, k)

    @property
    def hypothesis(self) -> PolynomialThreshold:
        """A term is ∏(1 + ℓ)/2 over its literals ℓ. Multiply out one factor of each at a time."""
        width = self.features.shape[1]
        parts: Counter[tuple[Monomial, tuple[int, ...]]] = Counter()
        for term, weight in zip(listed(self.features), self.weights.tolist(), strict=True):
            parts[(), term] = int(weight) << (width - len(term))
        parts[(), ()] -= self.threshold << width
        for _ in range(width):
            before, parts = parts, Counter()
            for (monomial, factors), c in before.items():
                parts[monomial, factors[1:]] += c
                if factors:
                    parts[(*monomial, abs(factors[0])), factors[1:]] += sign(factors[0]) * c
        return PolynomialThreshold(tuple((monomial, c) for (monomial, _), c in parts.items()))

    def _accepts(self, points: Array) -> Array:
        return np.asarray(self.weights @ holding(self.features, points) >= self.threshold)

    def _correct(self, point: Array, y: Label) -> None:
        holds = holding(self.features, point)[:, 0]
        if y == 1:
            self.weights = np.where(holds, 2 * self.weights, self.weights)
        else:
            self.features, self.weights = self.features.compress(~holds, 0), self.weights[~holds]
