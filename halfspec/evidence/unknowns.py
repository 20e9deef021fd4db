"""The objects that proofs range over, each built from the unknowns of a `Some`.

Every object of a kind can be built this way, so a proof that takes one speaks of them all.
"""

from fractions import Fraction

from halfspec import spec
from halfspec.extend import Case, Some
from halfspec.spec.formulas import Assignment


def any_n(some: Some) -> Case:
    return {"n": some.integer("n", least=1)}


def accuracy(some: Some) -> dict[str, Fraction]:
    return {"epsilon": probability(some, "epsilon"), "delta": probability(some, "delta")}


def label(some: Some, name: str, *at: int) -> spec.Label:
    return 1 if some.boolean(name, *at) else -1


def probability(some: Some, name: str) -> Fraction:
    """Strictly between 0 and 1."""
    p = some.fraction(name, least=0, most=1)
    some.assume(0 < p < 1)
    return p


def assignment(some: Some, n: int) -> Assignment:
    return tuple(i * label(some, "true", i) for i in range(1, n + 1))


def halfspace(some: Some, n: int) -> spec.Halfspace:
    return spec.Halfspace(tuple(some.fraction("w", i) for i in range(n)), some.fraction("bias"))


def clause(some: Some, n: int) -> spec.Clause:
    """Three distinct variables in any order, with any signs."""
    i, j, k = (some.integer("variable", place, least=1, most=n) for place in range(3))
    some.assume(i != j and j != k and i != k)
    return i * label(some, "sign", 0), j * label(some, "sign", 1), k * label(some, "sign", 2)


def point(some: Some, n: int, k: int) -> spec.Vector:
    """Of C_{n,k}, for a fixed k."""
    indices: tuple[int, ...] = ()
    for place in range(k):
        if some.boolean("ends", place):
            break
        after = abs(indices[-1]) if indices else 0
        index = some.integer("index", place, least=after + 1, most=n)
        indices += (index * label(some, "sign", place),)
    return indices


def majority_formula(some: Some) -> spec.Formula:
    """Any number of clauses, with any weights that are not all 0."""
    n, m = some.integer("n", least=3), some.integer("m", least=1)
    clauses = tuple(
        tuple(
            some.integer("variable", c, place, least=1, most=n) * label(some, "sign", c, place)
            for place in range(3)
        )
        for c in range(m)
    )
    weights = tuple(some.integer("weight", c, least=0) for c in range(m))
    some.assume(
        all(abs(i) != abs(j) and abs(j) != abs(k) and abs(i) != abs(k) for i, j, k in clauses)
    )
    some.assume(any(weight > 0 for weight in weights))
    return spec.Formula(n, clauses, "maj", weights)


def ranking(some: Some) -> spec.Ranking:
    n = some.integer("n", least=2)
    order = tuple(some.integer("player", place, least=1, most=n) for place in range(n))
    # Each player has one place, so none comes twice.
    some.assume(all(some.integer("place", order[a], least=0, most=n - 1) == a for a in range(n)))
    return spec.Ranking(order)
