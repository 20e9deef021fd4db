"""The theory of positive semidefinite matrices: its axioms, and what it must not prove."""

from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Annotated

import pytest
from annotated_types import Ge
from hypothesis import given
from hypothesis import strategies as st

from halfspec import impl, spec, strategies
from halfspec.extend import Size, assume
from halfspec.oracles._symbolic import Statement
from halfspec.spec.matrices import half_gram, is_psd, matrix, submatrix
from halfspec.spec.quantifiers import quantifiers_of

FAR = 987_654
Side = Annotated[int, Ge(1)]
Numbers = Annotated[list[Fraction], Size("n")]
Square = Annotated[list[Numbers], Size("n")]
Vectors = Annotated[list[Annotated[list[tuple[int, Fraction]], Size("k")]], Size("n")]


def attempt(predicate, **hints):
    return Statement(predicate, quantifiers_of(predicate), **hints).attempt()


@given(st.data(), st.integers(0, 5), st.integers(0, 4))
def test_axiom_gram_matrix(data, n, blocks):
    block = st.tuples(st.integers(0, 2), strategies.rationals())
    vectors = [data.draw(st.tuples(*[block] * blocks)) for _ in range(n)]
    dense = [[t * (place == k) for place, t in u for k in range(3)] for u in vectors]
    gram = matrix(n, n, lambda i, j: sum(map(Fraction.__mul__, map(Fraction, dense[i]), dense[j])))
    assert is_psd(gram)
    assert spec.tensor(half_gram(vectors), ((2,),)) == gram


def weighted_squares(a):
    """Cholesky's method, with no roots taken: A is to be the sum of weight·vvᵀ."""
    n, rest = len(a), a
    for k in range(n):
        if (pivot := rest[k][k]) > 0:
            yield Fraction(1, pivot), (v := rest[k])
            rest = [[rest[i][j] - Fraction(v[i] * v[j], pivot) for j in range(n)] for i in range(n)]


def has_real_factors(a):
    terms, n = list(weighted_squares(a)), len(a)
    return a == matrix(n, n, lambda i, j: sum(weight * v[i] * v[j] for weight, v in terms))


def test_axiom_gram_factors():
    squares = [((a, b), (c, d)) for a, b, c, d in product(range(-2, 3), repeat=4)]
    for (a, b, c), (d, e, f) in product(
        product((-1, 0, 1, 2), repeat=3), product((-1, 0, 1), repeat=3)
    ):
        squares.append(((a, d, e), (d, b, f), (e, f, c)))
    assert [a for a in squares if is_psd(a) != has_real_factors(a)] == []


@given(strategies.psd_matrices(6), st.integers(0, 5), strategies.rationals())
def test_axiom_gram_factors_beside_the_edge(a, k, shift):
    moved = matrix(len(a), len(a), lambda i, j: a[i][j] + Fraction(shift, 10**9) * (i == j == k))
    assert is_psd(moved) == has_real_factors(moved)


def test_axiom_cache():
    for n in (1, 5, 5, 8):
        assert impl.decompose_triangular(n) == impl.decompose_triangular.__wrapped__(n)
    with pytest.raises(AttributeError):
        impl.decompose_triangular(Fraction(5))


def test_whole_turns_come_off_before_a_division():
    for n, k, m in product(range(-9, 10), range(-3, 4), range(1, 5)):
        assert divmod(n - k * m, m) == (n // m - k, n % m)


def a_gram_matrix(n: Side, k: Side, vectors: Vectors):
    return is_psd(half_gram(vectors))


def a_reversed_matrix(n: Side, a: Square):
    assume(is_psd(a))
    kept = [n - 1 - i for i in range(n)]
    return is_psd(submatrix(a, kept, kept)) and a[0][0] >= 0


def a_shift_divides(x: int, k: Annotated[int, Ge(0)]):
    return x >> k == x // 2**k


@pytest.mark.slow
@pytest.mark.parametrize(
    ("predicate", "axiom"),
    [
        (a_gram_matrix, "gram-matrix"),
        (a_reversed_matrix, "gram-factors"),
        (a_shift_divides, "shift-divides"),
    ],
)
def test_it_proves_and_names_its_axiom(predicate, axiom):
    found = attempt(predicate)
    assert found.is_proved, found.refusals
    assert axiom in found.axioms


def nothing_is_assumed(n: Side, a: Square):
    assume(n > FAR and (is_psd(a) or n > FAR))
    kept = range(n)
    return is_psd(submatrix(a, kept, kept))


def the_rows_are_not_the_columns(n: Side, a: Square):
    assume(is_psd(a))
    return is_psd(submatrix(a, [i if i != FAR else 0 for i in range(n)], range(n)))


def the_matrix_changes_after_its_test(n: Side, x: Fraction):
    a = [[x]]
    assume(is_psd(a))
    a[0][0] = Fraction(-1) if n == FAR else x
    kept = [0]
    return is_psd(submatrix(a, kept, kept))


def the_vectors_change_after_their_use(n: Side, x: Fraction):
    vectors = [[(0, x)]]
    a = half_gram(vectors)
    vectors[0] = [(0, x + 1)]
    return is_psd(a) and (n != FAR or a[0][0] > 0)


def its_rows_are_ranges(n: Side):
    a = [range(1, 3), range(2, 4)]
    is_psd(a)
    return is_psd(a) or n != FAR


@pytest.mark.slow
@pytest.mark.parametrize(
    "predicate",
    [
        its_rows_are_ranges,
        nothing_is_assumed,
        the_rows_are_not_the_columns,
        the_matrix_changes_after_its_test,
        the_vectors_change_after_their_use,
    ],
)
def test_what_is_false_far_away_is_not_proved(predicate):
    assert not attempt(predicate).is_proved


@lru_cache(typed=True)
def twice(n):
    return 2 * n


def test_a_users_cache_is_refused():
    def doubles(n: int):
        return twice(n) == n + n

    assert "has a cache" in attempt(doubles).refusals[0].cause


def count_to(n):
    return sum(2 * i + 1 for i in range(n))


def test_a_lemma_is_known_where_its_part_is_called():
    def is_a_square(n: Annotated[int, Ge(0)], count):
        return count(n) == n * n

    def grows(m: Side):
        return count_to(m + 1) == count_to(m - 1) + 4 * m

    parts = {"count": count_to}
    lemma = Statement(is_a_square, quantifiers_of(is_a_square, parts), parts, induction="n")
    assert attempt(grows, lemmas=[lemma]).is_proved
