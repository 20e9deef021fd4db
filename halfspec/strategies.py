"""Hypothesis strategies for halfspec's objects.

They favour the corners: the origin, and things that are empty, repeated, contradictory or tied.
"""

# Integer ranges stay below 100, and larger numbers are built from them. Hypothesis mixes the larger
# constants of whatever modules are loaded into wide ranges, so a seed would not fix those cases.

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, TypeVar

from hypothesis import strategies as st

from halfspec import spec
from halfspec.spec.arithmetic import Rational
from halfspec.spec.matrices import difference, matrix

__all__ = [
    "assignments",
    "clauses",
    "decomposed_matrices",
    "distributions",
    "formulas",
    "games",
    "halfspaces",
    "masses",
    "psd_matrices",
    "rankings",
    "rationals",
    "samples",
    "sign_matrices",
    "staircases",
    "vectors",
    "weighted_samples",
    "weights",
]

_T = TypeVar("_T")
_SIGNS = st.sampled_from((1, -1))


def _tuples(item: st.SearchStrategy[_T], size: int) -> st.SearchStrategy[tuple[_T, ...]]:
    return st.tuples(*[item] * size)


def _signed(draw: st.DrawFn, indices: Iterable[int]) -> tuple[int, ...]:
    return tuple(draw(_SIGNS) * i for i in indices)


def _distinct(n: int, least: int, most: int) -> st.SearchStrategy[list[int]]:
    if n == 0 and least == 0:
        return st.builds(list)
    indices = st.sampled_from(range(1, n + 1))
    return st.lists(indices, min_size=least, max_size=min(most, n), unique=True)


@st.composite
def _with_echoes(
    draw: st.DrawFn, item: st.SearchStrategy[_T], least: int, most: int
) -> list[tuple[_T, int]]:
    """Items with a sign. Some come again, with the same sign or the opposite one."""
    fresh = draw(st.lists(item, min_size=least, max_size=most))
    echo = st.tuples(st.sampled_from(fresh), _SIGNS) if fresh else st.nothing()
    echoes = draw(st.lists(echo, max_size=most - len(fresh))) if fresh else []
    return [(value, 1) for value in fresh] + echoes


def rationals() -> st.SearchStrategy[Rational]:
    """Small numbers, which often tie and cancel."""
    return st.integers(-3, 3) | st.builds(Fraction, st.integers(-12, 12), st.integers(1, 4))


def weights() -> st.SearchStrategy[int]:
    """Whole weights from 0, with some next to the limits of machine numbers."""
    exponents = st.sampled_from((7, 8, 15, 16, 31, 32, 53, 63, 64, 80))
    heavy = st.builds(lambda exponent, offset: 2**exponent + offset, exponents, st.integers(-2, 2))
    return st.integers(0, 3) | st.integers(0, 99) | heavy


def masses(size: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Positive fractions that sum to 1."""
    counts = _tuples(st.integers(1, 20), size)
    return counts.map(lambda drawn: tuple(Fraction(count, sum(drawn)) for count in drawn))


@st.composite
def vectors(draw: st.DrawFn, n: int, k: int) -> spec.Vector:
    """Points of C_{n,k}."""
    return spec.vector(_signed(draw, draw(_distinct(n, 0, k))))


@st.composite
def assignments(draw: st.DrawFn, n: int) -> spec.Assignment:
    """Points of {±1}ⁿ."""
    return _signed(draw, range(1, n + 1))


def samples(
    n: int, k: int, *, min_size: int = 0, max_size: int = 12
) -> st.SearchStrategy[list[spec.Example]]:
    """Labelled points of C_{n,k}."""
    echoed = _with_echoes(st.tuples(vectors(n, k), _SIGNS), min_size, max_size)
    return echoed.map(lambda drawn: [(x, b * y) for (x, y), b in drawn])


def games(
    n: int, *, min_size: int = 0, max_size: int = 12
) -> st.SearchStrategy[list[spec.Example]]:
    """Samples for rankings of n ≥ 2 players: points e_i − e_j, with either label."""
    pairs = _distinct(n, 2, 2).map(lambda pair: spec.vector((pair[0], -pair[1])))
    echoed = _with_echoes(st.tuples(pairs, _SIGNS), min_size, max_size)
    return echoed.map(lambda drawn: [(x, b * y) for (x, y), b in drawn])


@st.composite
def weighted_samples(
    draw: st.DrawFn, unweighted: st.SearchStrategy[list[spec.Example]]
) -> dict[spec.Example, int]:
    """A weight for each distinct example of a sample."""
    return {example: draw(weights()) for example in dict.fromkeys(draw(unweighted))}


@st.composite
def distributions(draw: st.DrawFn, n: int, k: int, *, max_size: int = 8) -> spec.Distribution:
    """Finite distributions on C_{n,k} × {±1}."""
    support = draw(samples(n, k, min_size=1, max_size=max_size))
    return spec.Distribution(dict(zip(support, draw(masses(len(support))), strict=True)))


def halfspaces(n: int) -> st.SearchStrategy[spec.Halfspace]:
    return st.builds(spec.Halfspace, _tuples(rationals(), n), rationals())


def rankings(n: int) -> st.SearchStrategy[spec.Ranking]:
    return st.permutations(range(1, n + 1)).map(lambda order: spec.Ranking(tuple(order)))


@st.composite
def clauses(draw: st.DrawFn, n: int, kind: Literal["cnf", "maj"] = "maj") -> spec.Clause:
    """Three distinct variables for "maj". A "cnf" clause may be empty, or repeat one."""
    if kind == "maj":
        return _signed(draw, draw(_distinct(n, 3, 3)))
    return _signed(draw, draw(st.lists(st.sampled_from(range(1, n + 1)), max_size=4))) if n else ()


@st.composite
def formulas(
    draw: st.DrawFn,
    kind: Literal["cnf", "maj"] = "maj",
    *,
    max_n: int = 7,
    min_size: int = 0,
    max_size: int = 14,
    weighted: bool = False,
    hard: bool = False,
) -> spec.Formula:
    """Formulas, with `weights()` on their soft clauses and with hard clauses if asked."""
    n = draw(st.sampled_from(range(3 if kind == "maj" else 0, max_n + 1)))

    def clause_list(least: int, most: int) -> tuple[spec.Clause, ...]:
        echoed = draw(_with_echoes(clauses(n, kind), least, most))
        return tuple(tuple(b * literal for literal in clause) for clause, b in echoed)

    soft = clause_list(min_size, max_size)
    soft_weights = draw(_tuples(weights(), len(soft))) if weighted else ()
    return spec.Formula(n, soft, kind, soft_weights, clause_list(0, 4) if hard else ())


@st.composite
def staircases(draw: st.DrawFn, max_n: int = 8) -> tuple[int, ...]:
    """The steps j(1), …, j(n) of a staircase, in any order."""
    n = draw(st.integers(1, max_n))
    return draw(_tuples(st.integers(0, n), n))


@st.composite
def sign_matrices(draw: st.DrawFn, max_side: int = 5) -> spec.Matrix:
    height, width = draw(_tuples(st.integers(1, max_side), 2))
    return draw(_tuples(_tuples(_SIGNS, width), height))


def _gram(rows: spec.Matrix) -> spec.Matrix:
    def entry(i: int, j: int) -> Rational:
        return sum(a * b for a, b in zip(rows[i], rows[j], strict=True))

    return matrix(len(rows), len(rows), entry)


@st.composite
def psd_matrices(draw: st.DrawFn, max_side: int = 3) -> spec.Matrix:
    """Positive semidefinite matrices of every rank."""
    side = draw(st.integers(1, max_side))
    return _gram(draw(_tuples(_tuples(rationals(), draw(st.integers(0, side))), side)))


@st.composite
def decomposed_matrices(
    draw: st.DrawFn, max_side: int = 3
) -> tuple[spec.Matrix, spec.Decomposition]:
    """A matrix W, with a decomposition of it that is not always the best."""
    height, width, rank = draw(_tuples(st.integers(1, max_side), 3))
    factors = draw(_tuples(_tuples(rationals(), rank), height + width))
    shared = draw(_tuples(_tuples(rationals(), draw(st.integers(0, 1))), height + width))
    mirrored = factors[:height] + tuple(tuple(-t for t in row) for row in factors[height:])
    p, n = (
        _gram(tuple(own + common for own, common in zip(rows, shared, strict=True)))
        for rows in (factors, mirrored)
    )
    w = spec.submatrix(difference(p, n), range(height), range(height, height + width))
    return w, spec.Decomposition(p, n)
