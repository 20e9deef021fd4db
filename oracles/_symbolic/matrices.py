"""The theory of positive semidefinite matrices, which are the matrices of inner products.

The executor follows the text of `half_gram`, `submatrix` and `tensor`, and notes beside each result
the vectors that it should come from. Such a note is only a guess. `is_psd` is known to be true once
the solver has shown that each entry is the inner product of the guessed vectors.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import z3

from halfspec.oracles._symbolic.axioms import largest_term
from halfspec.oracles._symbolic.binders import bound_at
from halfspec.oracles._symbolic.comparisons import equal
from halfspec.oracles._symbolic.expressions import item_of
from halfspec.oracles._symbolic.interpreter import apply, closure_of, means
from halfspec.oracles._symbolic.items import each, every, positions, when
from halfspec.oracles._symbolic.numbers import boolean, calculate, compare, integer, whole
from halfspec.oracles._symbolic.paths import (
    current,
    decide,
    explore,
    fresh,
    fresh_function,
    in_mode,
    learn,
    logged,
    refuse,
    require,
    trust,
)
from halfspec.oracles._symbolic.reasoning import is_contradictory
from halfspec.oracles._symbolic.sums import size, total
from halfspec.oracles._symbolic.terms import BOOL, INT, REAL, Fact, Term, all_of, any_of, node_of
from halfspec.oracles._symbolic.values import (
    Items,
    Kind,
    Number,
    container,
    contents,
    describe,
    kind_of,
    kind_of_collection,
    leaves,
    rebuilt,
    term_of,
)
from halfspec.spec import matrices
from halfspec.spec.decomposability import is_decomposition


@dataclass(frozen=True, eq=False)
class _Vectors:
    """One vector for each row of a matrix. They are in blocks, as `matrices.Factor` is."""

    counts: tuple[Term, ...]
    """A block is named by some indices, one below each of these."""
    block: Callable[[Any, Items], tuple[Items, Any]]
    """From a row and a block, the place and the value of the one entry that may not be 0."""
    weight: Fraction = Fraction(1)
    recall: Callable[[Any, Any], None] = lambda i, j: None
    """It states what is assumed of the vectors from which those of these two rows are made."""

    def inner(self, i: Any, j: Any, chosen: Items = ()) -> Any:
        indices = positions(self.counts[len(chosen)])
        return total(each(indices, lambda k: self._terms(i, j, (*chosen, k))))

    def _terms(self, i: Any, j: Any, chosen: Items) -> Items:
        if len(chosen) < len(self.counts):
            return (self.inner(i, j, chosen),)
        (place, s), (other, t) = self.block(i, chosen), self.block(j, chosen)
        return when(equal(place, other), lambda: (calculate(operator.mul, s, t),))


@dataclass(frozen=True, eq=False)
class _Guess:
    matrix: Any
    vectors: _Vectors


def _vectors_of(matrix: Any) -> _Vectors | None:
    guesses = (note for note in current().notes if isinstance(note, _Guess))
    return next((guess.vectors for guess in guesses if guess.matrix is matrix), None)


def _by_its_text(function: Any, *arguments: Any) -> Any:
    """The axioms that were stated in its loops would slow each later question, so they are dropped.
    The rules state them again where they are needed."""
    known = current().known
    start = len(known)
    result = apply(closure_of(function), *arguments)
    known[start:] = [fact for fact in known[start:] if not (fact.indices and fact.is_routine)]
    return result


def _followed(function: Any, guess: Callable[[], _Vectors | None], *arguments: Any) -> Any:
    result = _by_its_text(function, *arguments)
    if vectors := guess():
        current().notes.append(_Guess(result, vectors))
    return result


def _is_sequence(value: Any, depth: int = 1) -> bool:
    """Whether it can be indexed so many times, with no code of a user's run."""
    if kind_of_collection(value) not in (tuple, list, range):
        return False
    return depth == 1 or all(_is_sequence(item, depth - 1) for item in leaves(contents(value)))


def _length(sequence: Any) -> Term:
    return size(contents(sequence))


@means(matrices.half_gram)
def _half_gram(vectors: Any) -> Any:
    def block(i: Any, chosen: Items) -> tuple[Items, Any]:
        pair = item_of(item_of(vectors, i), chosen[0])
        return (item_of(pair, 0),), item_of(pair, 1)

    def guess() -> _Vectors | None:
        if not (_is_sequence(vectors, depth=3) and decide(_length(vectors) > 0)):
            return None
        return _Vectors((_length(item_of(vectors, 0)),), block, Fraction(1, 2))

    return _followed(matrices.half_gram, guess, vectors)


@means(matrices.submatrix)
def _submatrix(w: Any, rows: Any, columns: Any) -> Any:
    def guess() -> _Vectors | None:
        if rows is not columns or not _is_sequence(rows) or (old := _vectors_of(w)) is None:
            return None
        row = partial(item_of, rows)
        return replace(
            old,
            block=lambda i, chosen: old.block(row(i), chosen),
            recall=lambda i, j: old.recall(row(i), row(j)),
        )

    return _followed(matrices.submatrix, guess, w, rows, columns)


@means(matrices.tensor)
def _tensor(a: Any, b: Any) -> Any:
    def guess() -> _Vectors | None:
        if (left := _vectors_of(a)) is None or (right := _vectors_of(b)) is None:
            return None

        side, split = _length(b), len(left.counts)

        def rows(i: Any) -> tuple[Any, Any]:
            return integer(whole(i) / side), integer(whole(i) % side)

        def block(i: Any, chosen: Items) -> tuple[Items, Any]:
            place, s = left.block(rows(i)[0], chosen[:split])
            more, t = right.block(rows(i)[1], chosen[split:])
            return place + more, calculate(operator.mul, s, t)

        def recall(i: Any, j: Any) -> None:
            inners = []
            for vectors, row, column in zip((left, right), rows(i), rows(j), strict=True):
                vectors.recall(row, column)
                inners.append(vectors.inner(row, column))
            _multiply_out(products.inner(i, j), *inners)

        products = _Vectors(left.counts + right.counts, block, left.weight * right.weight, recall)
        return products

    return _followed(matrices.tensor, guess, a, b)


def _multiply_out(*numbers: Any) -> None:
    """Show that a double sum is the product of two sums, by comparing them term by term."""
    double, first, second = (term_of(number, Kind.FRACTION) for number in numbers)
    sums = [bound for term in (double, first, second) if (bound := bound_at(node_of(term)))]
    if len(sums) < 3:
        return
    outer, factor, _ = sums
    signs = map(z3.RealVal, (1, -1))
    bounds = [largest_term([(sign, outer), (-sign * second, factor)], False) for sign in signs]
    has_terms = all_of(bound.length > 0 for bound in sums)
    goal = z3.Implies(has_terms, double == first * second)
    facts = [*(replace(fact, is_routine=False) for fact in bounds), Fact(z3.Not(goal))]
    solver = current().proof.notebook.solver
    if logged(lambda: is_contradictory(solver, facts, "two sums multiply out", lambda _: None)):
        learn(goal)


@means(is_decomposition)
def _is_decomposition(d: Any, w: Any, beta: Any) -> Any:
    """Its text, one entry at a time. As one question, all the entries would swamp the solver."""
    with in_mode(is_thorough=current().mode.assume is None):
        return _by_its_text(is_decomposition, d, w, beta)


@means(matrices.is_psd)
def _is_psd(a: Any) -> Any:
    _check_types(a)
    side = _length(a)
    require(every(contents(a), lambda row: _length(row) == side), "a matrix may not be square")
    answer = fresh("psd", BOOL)
    if guessed := _vectors_of(a):
        trust("gram-matrix")
        return boolean(any_of([_has_factors(a, guessed), answer]))
    trust("gram-factors")
    as_it_is = rebuilt(contents(a), lambda row: (container(tuple, contents(row)),))
    unknown = _unknown_vectors(container(tuple, as_it_is), answer)
    are_squares = every(positions(side), lambda i: compare(operator.ge, _entry(a, i, i), 0))
    learn(z3.Implies(answer, are_squares))
    current().notes.append(_Guess(a, unknown))
    return boolean(answer)


def _check_types(a: Any) -> None:
    if not _is_sequence(a, depth=2):
        refuse(f"is_psd of {describe(a)} that is no list or tuple of rows")
    if any(kind_of(x) == Kind.REAL for row in leaves(contents(a)) for x in leaves(contents(row))):
        refuse("is_psd of real numbers", "Use Fraction.")


def _unknown_vectors(a: Any, is_psd: Term) -> _Vectors:
    turns, side = current().indices, _length(a)
    entry = fresh_function("factor", *[INT] * (len(turns) + 2), REAL)

    def block(i: Any, chosen: Items) -> tuple[Items, Any]:
        return (), Number(entry(*turns, whole(i), whole(chosen[0])), Kind.FRACTION)

    def recall(i: Any, j: Any) -> None:
        is_inside = [z3.And(whole(k) >= 0, whole(k) < side) for k in (i, j)]
        explore(lambda: learn(_is_inner_product(a, vectors, i, j)), all_of([is_psd, *is_inside]))

    vectors = _Vectors((side,), block, recall=recall)
    return vectors


def _entry(a: Any, i: Any, j: Any) -> Any:
    return item_of(item_of(a, i), j)


def _is_inner_product(a: Any, vectors: _Vectors, i: Any, j: Any) -> Term:
    return equal(_entry(a, i, j), calculate(operator.mul, vectors.weight, vectors.inner(i, j)))


def _has_factors(a: Any, vectors: _Vectors) -> Term:
    def fits(i: Any, j: Any) -> Term:
        vectors.recall(i, j)
        return _is_inner_product(a, vectors, i, j)

    indices = positions(_length(a))
    return every(indices, lambda i: every(indices, partial(fits, i)))
