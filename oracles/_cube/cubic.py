"""Polynomials of degree up to three over ±1, with whole coefficients."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from halfspec.oracles._arrays import Array

SCALE = 8
"""A whole-valued function of three signs has coefficients that are multiples of 1/8."""
_MOST_BITS = 56
"""The most that a total weight may take, so that no sum of coefficients overflows 64 bits."""
CORNERS = np.array(list(product((1, -1), repeat=3)))
_SUBSETS = CORNERS < 0
_CHARACTERS = np.where(_SUBSETS[None], CORNERS[:, None], 1).prod(axis=2)


def shift_to_fit(total: int) -> int:
    """How many low bits must be dropped from weights with this total."""
    return max(0, total.bit_length() - _MOST_BITS)


@dataclass(frozen=True)
class Cubic:
    """(constant + Σ coefficient·x_i·x_j·x_k) / SCALE, over x_1..x_n, where x_0 = 1."""

    n: int
    constant: int
    terms: Array
    """A row (i, j, k) for each coefficient, with i ≤ j < k or i = j = 0, sorted by k, j, i."""
    coefficients: Array

    @classmethod
    def of_tables(cls, n: int, variables: Array, tables: Array) -> "Cubic":
        """The sum of functions that each have three variables, and a value at each of CORNERS.

        The variables of a function are distinct, or 0 where it has fewer.
        """
        terms = variables.reshape(-1, 1, 3) * _SUBSETS
        coefficients = tables.reshape(-1, 8) @ _CHARACTERS
        return cls.of_terms(n, 0, terms.reshape(-1, 3), coefficients.ravel())

    @classmethod
    def of_terms(cls, n: int, constant: int, terms: Array, coefficients: Array) -> "Cubic":
        a, b, c = terms[coefficients != 0].T
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        base = n + 1
        keys, places = np.unique(
            (high * base + a + b + c - low - high) * base + low, return_inverse=True
        )
        sums = np.zeros(len(keys), dtype=np.int64)
        np.add.at(sums, places, coefficients[coefficients != 0])
        constant += int(sums[keys == 0].sum())
        is_kept = (keys != 0) & (sums != 0)
        keys = keys[is_kept]
        merged = np.stack([keys % base, keys // base % base, keys // base**2], axis=1)
        return cls(n, constant, merged, sums[is_kept])

    @property
    def floor(self) -> int:
        """No value is less, since no term is less than minus its coefficient's size."""
        return -((int(np.abs(self.coefficients).sum()) - self.constant) // SCALE)

    def given(self, signs: Array) -> "Cubic":
        """The cubic in the variables whose sign is 0, numbered afresh from 1. signs[0] is 1."""
        is_free = signs == 0
        places = np.cumsum(is_free) * is_free
        i, j, k = (signs + is_free)[self.terms].T
        coefficients = i * j * k * self.coefficients
        return Cubic.of_terms(int(is_free.sum()), self.constant, places[self.terms], coefficients)
