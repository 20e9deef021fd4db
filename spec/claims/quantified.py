"""What the claims range over.

A function here builds every object of its kind from numbers and signs. So a claim that takes its
alias speaks of all of them, in the tests and in the proof alike. Each follows the argument n.
"""

from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

from annotated_types import Ge, Gt, Le, Lt, MinLen

from halfspec.spec.formulas import Assignment, Clause, Formula
from halfspec.spec.hypotheses import Halfspace, Ranking
from halfspec.spec.quantifiers import Built, Size, assume
from halfspec.spec.vectors import Vector, vector

Sign: TypeAlias = Literal[1, -1]
Count: TypeAlias = Annotated[int, Ge(0)]
Positive: TypeAlias = Annotated[int, Ge(1)]
Share: TypeAlias = Annotated[Fraction, Ge(0), Le(1)]
Probability: TypeAlias = Annotated[Fraction, Gt(0), Lt(1)]
"""An ε or a δ."""
Index: TypeAlias = Annotated[int, Ge(1), Le("n")]
"""A coordinate, a variable or a player."""


def assignment(n: int, signs: Annotated[tuple[Sign, ...], Size("n")]) -> Assignment:
    return tuple(i if sign > 0 else -i for i, sign in enumerate(signs, 1))


def halfspace(n: int, w: Annotated[tuple[Fraction, ...], Size("n")], b: Fraction) -> Halfspace:
    return Halfspace(w, b)


_Entry: TypeAlias = tuple[Index, Literal[0, 1, -1]]
"""A coordinate, and the value there."""


def two_sparse(n: int, entries: tuple[_Entry, _Entry]) -> Vector:
    return _with_entries(entries)


def three_sparse(n: int, entries: tuple[_Entry, _Entry, _Entry]) -> Vector:
    return _with_entries(entries)


def _with_entries(entries: tuple[tuple[int, int], ...]) -> Vector:
    """Those before the first zero, which must have rising coordinates."""
    x: Vector = ()
    for i, value in entries:
        if value == 0:
            break
        assume(not x or abs(x[-1]) < i)
        x = (*x, value * i)
    return x


def game(n: int, i: Index, j: Index) -> Vector:
    assume(i != j)
    return vector((i, -j))


def ranking(
    n: int,
    order: Annotated[tuple[Index, ...], Size("n")],
    places: Annotated[tuple[Index, ...], Size("n")],
) -> Ranking:
    """Each player has one place, so none comes twice."""
    assume(all(places[order[a] - 1] == a + 1 for a in range(n)))
    return Ranking(order)


def clause(n: int, i: Index, j: Index, k: Index, signs: tuple[Sign, Sign, Sign]) -> Clause:
    assume(i != j and j != k and i != k)
    return signs[0] * i, signs[1] * j, signs[2] * k


AnyAssignment: TypeAlias = Annotated[Assignment, Built(assignment, "n")]
AnyHalfspace: TypeAlias = Annotated[Halfspace, Built(halfspace, "n")]
TwoSparse: TypeAlias = Annotated[Vector, Built(two_sparse, "n")]
ThreeSparse: TypeAlias = Annotated[Vector, Built(three_sparse, "n")]
AnyGame: TypeAlias = Annotated[Vector, Built(game, "n")]
AnyRanking: TypeAlias = Annotated[Ranking, Built(ranking, "n")]
AnyClause: TypeAlias = Annotated[Clause, Built(clause, "n")]


def majority_formula(
    n: int,
    clauses: Annotated[tuple[AnyClause, ...], MinLen(1)],
    weights: Annotated[tuple[Count, ...], Size("clauses")],
) -> Formula:
    assume(any(weight > 0 for weight in weights))
    return Formula(n, clauses, "maj", weights)


MajorityFormula: TypeAlias = Annotated[Formula, Built(majority_formula, "n")]
