"""MAJ_n ∧ MAJ_n by the symmetrized program, adding the points where a candidate is wrong."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

from halfspec.oracles._degree.simplex import Cancellation, Simplex
from halfspec.spec.degree import Bivariate, Sums, both_majorities

_SPACING = 1.4
_MOST_NEW_POINTS = 40


def least_degree(n: int) -> tuple[int, Bivariate, dict[Sums, int]]:
    dual: dict[Sums, int] = {}
    for degree in count():
        polynomial, masses = _decide(n, degree)
        if polynomial:
            return degree, polynomial, dual
        dual = masses
    raise AssertionError


def _decide(n: int, degree: int) -> tuple[Bivariate, dict[Sums, int]]:
    """A polynomial of this degree, or else masses that rule one out.

    The function is symmetric in a and b, so the polynomial may be, and a ≥ b is enough.
    """
    powers = [(i, j) for i in range(degree + 1) for j in range(min(i, degree - i) + 1)]
    sizes = {min(n, int(_SPACING**step) | 1) for step in range(3 * n.bit_length())}
    coarse = sorted(side * size for size in sizes for side in (1, -1))
    points: list[Sums] = []
    simplex, new = Simplex(len(powers)), [(a, b) for a in coarse for b in coarse if a >= b]
    while new:
        points += new
        simplex.add([_signed_terms(a, b, powers) for a, b in new])
        outcome = simplex.solve()
        if isinstance(outcome, Cancellation):
            dual: dict[Sums, int] = {}
            for j, mass in outcome.values.items():
                for point in (points[j], points[j][::-1]):
                    dual[point] = dual.get(point, 0) + mass
            return {}, dict(sorted(dual.items()))
        pairs = zip(powers, outcome.values, strict=True)
        p = {(i, j): c for power, c in pairs for i, j in (power, power[::-1]) if c}
        new = wrong_points(p, n, coarse) or wrong_points(p, n, range(-n, n + 1, 2))
        new = sorted({(max(x), min(x)) for x in new[:: len(new) // _MOST_NEW_POINTS + 1]})
    return _rounded(p, n, coarse), {}


def _signed_terms(a: int, b: int, powers: Sequence[tuple[int, int]]) -> list[int]:
    return [both_majorities(a, b) * (a**i * b**j + (i != j) * a**j * b**i) for i, j in powers]


def _rounded(p: Bivariate, n: int, coarse: Sequence[int]) -> Bivariate:
    """The same signs from shorter coefficients, which a reader can copy."""
    top = max(map(abs, p.values()))
    for bits in range(2, top.bit_length(), 4):
        short = {power: (c * 2 ** (bits + 1) + top) // (2 * top) for power, c in p.items()}
        if not (wrong_points(short, n, coarse) or wrong_points(short, n, range(-n, n + 1, 2))):
            return {power: c for power, c in short.items() if c}
    return p


def wrong_points(p: Bivariate, n: int, rows: Sequence[int]) -> list[Sums]:
    """The worst b of either sign for each a, where p has the wrong sign there. This is exact."""
    found, top = [], max(j for _, j in p)
    for a in rows:
        row = [sum(c * a**i for (i, j), c in p.items() if j == k) for k in range(top + 1)]
        for low, high in ((-n, -1), (1, n)):
            signed = _function([both_majorities(a, low) * c for c in row])
            b = min(_turning_points(row, low, high), key=signed)
            if signed(b) <= 0:
                found.append((a, b))
    return found


def _turning_points(coefficients: list[int], low: int, high: int) -> list[int]:
    """Odd numbers from low to high, such that the polynomial is monotone from each to the next.

    Neighbours count as monotone, since no odd number lies between them.
    """
    if len(coefficients) <= 2:
        return [low, high]
    derivative = [power * c for power, c in enumerate(coefficients)][1:]
    ends = _turning_points(derivative, low, high)
    slope = _function(derivative)
    return sorted({*ends, *(b for pair in pairwise(ends) for b in _sign_change(slope, *pair))})


def _sign_change(f: Callable[[int], int], low: int, high: int) -> Iterator[int]:
    starts_positive = f(low) > 0
    if starts_positive != (f(high) > 0):
        while high - low > 2:
            middle = low + (high - low) // 4 * 2
            low, high = (middle, high) if (f(middle) > 0) == starts_positive else (low, middle)
        yield from (low, high)


def _function(coefficients: list[int]) -> Callable[[int], int]:
    def at(t: int) -> int:
        value = 0
        for c in reversed(coefficients):
            value = value * t + c
        return value

    return at
