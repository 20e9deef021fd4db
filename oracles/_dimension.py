"""How many hypotheses a small class has, and how large a set it shatters."""

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from math import comb, gcd
from typing import Any

from halfspec.oracles._errors import OracleError, TooLargeError
from halfspec.oracles._finite import FiniteClass, labellings_of
from halfspec.spec.hypotheses import (
    BinaryHalfspaces,
    Halfspaces,
    HypothesisClass,
    Rankings,
    domain,
)
from halfspec.spec.vectors import Vector, domain_size, sign

Normal = tuple[int, ...]

_MOST_FLATS = 10**7
_MOST_SETS = 10**6
_MOST_POINTS, _MOST_COORDINATES = 50_000, 12


def count_hypotheses(hypotheses: HypothesisClass | FiniteClass) -> int:
    """The number of distinct functions on the class's domain."""
    if not isinstance(hypotheses, Halfspaces):
        return len(_labellings(hypotheses))
    n = hypotheses.n
    if n > _MOST_COORDINATES or comb(domain_size(n, hypotheses.k), n) > _MOST_FLATS:
        raise TooLargeError(f"{hypotheses} has too many hypotheses to count")
    return _regions([_lifted(n, x) for x in domain(hypotheses)])


def vc_dimension(
    hypotheses: HypothesisClass | FiniteClass, points: Iterable[Any] | None = None
) -> int:
    """The size of the largest set of points that gets every labelling.

    The class is one of `spec`'s, what a `finite_class` function returns, or any functions. The last
    need `points`, and the others have their whole domain by default.
    """
    if not isinstance(hypotheses, Halfspaces):
        return largest_shattered(_labellings(hypotheses, points))
    if points is not None:
        raise ValueError("halfspaces are not a list, so they take no points")
    n = hypotheses.n
    if n > _MOST_COORDINATES or domain_size(n, hypotheses.k) > _MOST_POINTS:
        raise TooLargeError(
            f"the VC oracle takes {_MOST_COORDINATES} coordinates and {_MOST_POINTS:,} points"
        )
    # The signs of a linear dependence among the (x, 1) are a labelling that no halfspace gives.
    # So no set is shattered that is larger than a basis, and counting shows that a basis is.
    basis: list[Normal] = []
    left = [_lifted(n, x) for x in domain(hypotheses)]
    reduced = left
    while live := [j for j, row in enumerate(reduced) if any(row)]:
        basis.append(left[live[0]])
        reduced = [_restricted(row, reduced[live[0]]) for row in reduced]
    if _regions(basis) != 2 ** len(basis):
        raise OracleError("independent points were not shattered")
    return len(basis)


def largest_shattered(functions: Collection[tuple[int, ...]]) -> int:
    """By growing shattered sets. A set of functions is an integer, with a bit for each."""
    best, tried = 0, 0

    def grow(size: int, cells: list[int], candidates: list[int]) -> None:
        nonlocal best, tried
        best, tried = max(best, size), tried + 1
        if tried > _MOST_SETS:
            raise TooLargeError(f"the class shatters over {_MOST_SETS:,} sets")
        most_halvings = min(map(int.bit_count, cells)).bit_length() - 1
        if size + most_halvings <= best:
            return
        splitting = [p for p in candidates if all(0 != cell & p != cell for cell in cells)]
        for j, p in enumerate(splitting, 1):
            halves = [cell & side for cell, side in product(cells, (p, ~p))]
            grow(size + 1, halves, splitting[j:])

    grow(0, [2 ** len(functions) - 1], splits(functions))
    return best


def splits(functions: Collection[tuple[int, ...]]) -> list[int]:
    """For each point, the functions that agree there with the first. Equal splits count once."""
    columns = zip(*functions, strict=True)
    return sorted({sum((y == c[0]) << i for i, y in enumerate(c)) for c in columns})


def _labellings(hypotheses: Any, points: Iterable[Any] | None = None) -> set[tuple[int, ...]]:
    if isinstance(hypotheses, BinaryHalfspaces | Rankings) and hypotheses.n > _MOST_COORDINATES:
        raise TooLargeError(f"{hypotheses} has too many hypotheses to list")
    return labellings_of(hypotheses, points)


def _lifted(n: int, x: Vector) -> Normal:
    entries = {abs(i): sign(i) for i in x}
    return (1, *(entries.get(i, 0) for i in range(1, n + 1)))


def _regions(normals: Sequence[Normal]) -> int:
    """Of the hyperplanes with these normals. Each adds those that the earlier ones cut it into."""
    planes = list(dict.fromkeys(filter(any, normals)))
    if len(planes) <= 2 or len(planes[0]) <= 2:
        return 2 * len(planes) or 1
    return 1 + sum(_regions([_restricted(a, h) for a in planes[:j]]) for j, h in enumerate(planes))


def _restricted(a: Normal, plane: Normal) -> Normal:
    """The normal within the plane, with one coordinate fewer. Parallel ones come out equal."""
    pivot = next(i for i, entry in enumerate(plane) if entry)
    row = [s * plane[pivot] - t * a[pivot] for s, t in zip(a, plane, strict=True)]
    del row[pivot]
    first_nonzero = next(filter(None, row), 1)
    unit = (gcd(*row) or 1) * sign(first_nonzero)
    return tuple(entry // unit for entry in row)
