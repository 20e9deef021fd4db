"""Distributions that are uniform over the exactly 3-sparse points.

In each, the witness is the best halfspace on every triple of coordinates, so its error is OPT.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import TypeAlias

import numpy as np

from halfspec.impl._random_formulas import random_triples
from halfspec.oracles._arrays import Array, sign_patterns

NOISE = 0.05
Rule: TypeAlias = Callable[[Array], Array]
"""From points, as rows of three signed indices, to labels. 0 stands for a fair coin."""


@dataclass(frozen=True)
class Instance:
    n: int
    rule: Rule
    witness: Rule

    def draw(self, m: int, rng: np.random.Generator) -> tuple[Array, Array]:
        x = self.points(m, rng)
        return x, np.where(rng.random(m) < self.chance_of_plus(x), 1, -1)

    def points(self, m: int, rng: np.random.Generator) -> Array:
        return np.asarray(random_triples(self.n, m, rng) * rng.choice((1, -1), (m, 3)))

    def every_point(self) -> Array:
        supports = np.array(list(combinations(range(1, self.n + 1), 3)))
        return np.asarray((supports[:, None] * sign_patterns(3)).reshape(-1, 3))

    def chance_of_plus(self, x: Array) -> Array:
        return 0.5 + (0.5 - NOISE) * self.rule(x)


def domain_size(n: int) -> int:
    return 8 * comb(n, 3)


def _terms(w: Array, x: Array) -> Array:
    return np.asarray(w[np.abs(x) - 1] * np.sign(x))


def _halfspace(w: Array, bias: float = 0) -> Rule:
    return lambda x: np.where(_terms(w, x).sum(axis=1) + bias >= 0, 1, -1)


def _parity(n: int, rng: np.random.Generator) -> Instance:
    psi = rng.choice((1, -1), n)
    return Instance(n, lambda x: -_terms(psi, x).prod(axis=1), _halfspace(psi))


def _majority(n: int, rng: np.random.Generator) -> Instance:
    h = _halfspace(rng.choice((1, -1), n))
    return Instance(n, h, h)


def _gaussian(n: int, rng: np.random.Generator) -> Instance:
    h = _halfspace(rng.normal(size=n), 0.5)
    return Instance(n, h, h)


def _mixture(n: int, rng: np.random.Generator) -> Instance:
    """Majority labels on a hidden tenth of the triples, and parity labels on the rest."""
    parity, keys = _parity(n, rng), rng.random(n)

    def rule(x: Array) -> Array:
        is_majority = keys[np.abs(x) - 1].sum(axis=1) % 1 < 0.1
        return np.where(is_majority, parity.witness(x), parity.rule(x))

    return Instance(n, rule, parity.witness)


def _blocks(n: int, rng: np.random.Generator) -> Instance:
    """Parity labels within a hidden block of 4/5 of the coordinates, and coins elsewhere."""
    parity, is_inside = _parity(n, rng), rng.permutation(n) < 0.8 * n
    return Instance(
        n, lambda x: parity.rule(x) * is_inside[np.abs(x) - 1].all(axis=1), parity.witness
    )


FAMILIES = {
    "parity": _parity,
    "majority": _majority,
    "gaussian": _gaussian,
    "mixture": _mixture,
    "blocks": _blocks,
}
