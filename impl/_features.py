"""Feature expansions of the cube: short terms, and monomials.

Points are the rows of a Boolean array. A feature is a row of indices, padded with zeros.
"""

from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from halfspec.spec.degree import monomial_count
from halfspec.spec.errors import HalfspecError
from halfspec.spec.lecture_bounds import term_count
from halfspec.spec.vectors import Vector

Array: TypeAlias = NDArray[Any]

MOST_BYTES = 2**32
_ENTRIES_AT_ONCE = 2**22


class ExpansionTooLargeError(HalfspecError, ValueError):
    """The features would not fit in memory. The message gives their number."""


def check_fits(what: str, features: int, size: int) -> None:
    """`size` is in bytes. The machine is only asked about sizes that could trouble it."""
    if size < 2**28:
        return
    import psutil

    limit = min(MOST_BYTES, psutil.virtual_memory().available)
    if size > limit:
        raise ExpansionTooLargeError(
            f"there are {_amount(features)} {what}, which need {_amount(size >> 20)} MiB, "
            f"past the limit of {limit >> 20:,} MiB"
        )


def check_terms_fit(n: int, length: int) -> None:
    count, length = term_count(n, length), min(n, length)
    what = f"terms of length up to {length} over {n} variables"
    check_fits(what, count, count * (8 * length + 40))


def check_monomials_fit(n: int, degree: int, matrices: int = 0) -> None:
    """With room for so many square matrices over them."""
    count, degree = monomial_count(n, degree), min(n, degree)
    what = f"monomials of degree up to {degree} in {n} variables"
    check_fits(what, count, count * (8 * degree + 200 + 8 * matrices * count))


def terms(n: int, length: int) -> Array:
    """The literals of each term, shortest first."""
    check_terms_fit(n, length)
    width = max(1, min(n, length))
    groups = [
        (_subsets(n, size, width)[:, None] * _signs(size, width)).reshape(-1, width)
        for size in range(min(n, length) + 1)
    ]
    return np.concatenate(groups)


def monomials(n: int, degree: int) -> Array:
    """The variables of each monomial, lowest first."""
    check_monomials_fit(n, degree)
    width = max(1, min(n, degree))
    return np.concatenate([_subsets(n, size, width) for size in range(min(n, degree) + 1)])


def holding(features: Array, points: Array) -> Array:
    """Whether each term holds, with a row for each term and a column for each point."""
    truths = np.vstack([np.ones(len(points), dtype=bool), points.T, ~points.T[::-1]])
    holds = truths.take(features[:, 0], axis=0)
    for literals in features.T[1:]:
        holds &= truths.take(literals, axis=0)
    return holds


def parities(features: Array, points: Array) -> Array:
    """χ_S(x) as floats, with a row for each monomial and a column for each point."""
    is_false = np.vstack([np.zeros(len(points), dtype=bool), ~points.T])
    is_odd = is_false.take(features[:, 0], axis=0)
    for variables in features.T[1:]:
        is_odd ^= is_false.take(variables, axis=0)
    return np.asarray(1.0 - 2.0 * is_odd)


def batches(count: int, features: Array) -> list[slice]:
    """Of so many points, small enough to expand at once."""
    step = max(1, _ENTRIES_AT_ONCE // max(1, len(features)))
    return [slice(start, start + step) for start in range(0, count, step)]


def listed(features: Array) -> list[tuple[int, ...]]:
    return [tuple(filter(None, row)) for row in features.tolist()]


def as_row(x: Vector, n: int) -> Array:
    if len(x) != n:
        raise ValueError(f"{list(x)} is not a point of the cube, with a literal for each of 1..{n}")
    return np.array([x]) > 0


def _subsets(n: int, size: int, width: int) -> Array:
    subsets = np.zeros((comb(n, size), width), dtype=np.int32)
    if size:
        chosen = combinations(range(1, n + 1), size)
        subsets[:, :size] = np.fromiter(chosen, np.dtype((np.int32, (size,))), len(subsets))
    return subsets


def _signs(size: int, width: int) -> Array:
    padding = (0,) * (width - size)
    return np.array([signs + padding for signs in product((1, -1), repeat=size)], dtype=np.int8)


def _amount(number: int) -> str:
    return f"{number:,}" if number < 10**18 else f"over 2^{number.bit_length() - 1}"
