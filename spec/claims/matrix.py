"""Appendix A: halfspaces over C_{n,2} as decomposable matrices."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor
from typing import Annotated, Literal, TypeAlias

from annotated_types import Ge, Le, Lt, MinLen

from halfspec.spec.arithmetic import Rational, Real, ln, pi
from halfspec.spec.bounds import staircase_beta
from halfspec.spec.claim import UnderTest, as_printed, claim, lemma, paper, step
from halfspec.spec.claims.quantified import AnyHalfspace, Count, Positive, TwoSparse
from halfspec.spec.decomposability import Decomposition, is_decomposition
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.matrices import (
    Factor,
    Matrix,
    diagonal,
    inner,
    is_psd,
    matrix,
    ones,
    staircase,
    submatrix,
    tensor,
    triangular,
)
from halfspec.spec.quantifiers import Built, Size, assume
from halfspec.spec.vectors import Vector, coordinate_sum, sparse_vectors

Steps: TypeAlias = Annotated[tuple[Annotated[int, Ge(0), Le("n")], ...], Size("n")]
"""The j(1), …, j(n) of a staircase."""
PartNumber: TypeAlias = Literal[0, 1, -1, 2, -2]
"""The r of a set A_n^r."""
Selection: TypeAlias = tuple[Sequence[int], Sequence[int]]
"""Rows and columns."""
BetaBound: TypeAlias = Callable[[int], Fraction]
BetaOracle: TypeAlias = Callable[[Matrix], tuple[Fraction, Fraction]]
"""A certified lower and upper bound on the least β."""
SubmatrixOracle: TypeAlias = Callable[[Matrix, Matrix], Selection | None]
OrderFactors: TypeAlias = Callable[[int, int, int], tuple[Factor, Factor]]
Realize: TypeAlias = Callable[[Halfspace, int], tuple[Matrix, Decomposition]]

TOLERANCE = Fraction(1, 10**6)
"""How far apart the oracle's bounds may be, where a claim gives the least β as a formula."""

_Row: TypeAlias = tuple[Fraction, ...]
Oblong: TypeAlias = Annotated[tuple[Annotated[_Row, Size("width")], ...], Size("height")]
"""Any matrix of that height and width."""


def symmetric(
    n: int, entries: Annotated[tuple[Annotated[_Row, Size("n")], ...], Size("n")]
) -> Matrix:
    """Any symmetric matrix. The 12 leaves none out, and lets small entries give one that is PSD."""
    return matrix(n, n, lambda i, j: entries[i][j] + entries[j][i] + (12 if i == j else 0))


def symmetric_pair(
    height: int,
    width: int,
    w: Matrix,
    top: Annotated[tuple[Annotated[_Row, Size("height")], ...], Size("height")],
    corner: Oblong,
    bottom: Annotated[tuple[Annotated[_Row, Size("width")], ...], Size("width")],
) -> Decomposition:
    """Any symmetric P and N for which P − N = sym(W), from the blocks of N."""
    above, below = symmetric(height, top), symmetric(width, bottom)

    def with_corner(block: Matrix) -> Matrix:
        def entry(i: int, j: int) -> Rational:
            if i < height:
                return above[i][j] if j < height else block[i][j - height]
            return block[j][i - height] if j < height else below[i - height][j - height]

        return matrix(height + width, height + width, entry)

    raised = matrix(height, width, lambda i, j: corner[i][j] + w[i][j])
    return Decomposition(with_corner(raised), with_corner(corner))


SymmetricPair: TypeAlias = Annotated[Decomposition, Built(symmetric_pair, "height", "width", "w")]


@claim("matrix.tensor", source=paper("Proposition A.5"), prove=True)
def tensor_is_decomposable(
    height: Positive,
    width: Positive,
    w: Oblong,
    d: SymmetricPair,
    n: Positive,
    a: Annotated[Matrix, Built(symmetric, "n")],
    decompose_tensor: UnderTest[Callable[[Decomposition, Matrix], Decomposition]],
) -> bool:
    """If W is β-decomposable and A is PSD with diagonal at most α, W ⊗ A is αβ-decomposable.

    Our matrices have rational entries. The predicate takes the least α and β that will do.
    """
    alpha, beta = max(diagonal(a)), d.beta
    assume(is_decomposition(d, w, beta) and is_psd(a))
    return is_decomposition(decompose_tensor(d, a), tensor(w, a), alpha * beta)


@claim("matrix.submatrix", source=paper("Proposition A.6"), prove=True)
def submatrix_is_decomposable(
    height: Positive,
    width: Positive,
    w: Oblong,
    d: SymmetricPair,
    rows: Annotated[Sequence[Annotated[int, Ge(0), Lt("height")]], MinLen(1)],
    columns: Annotated[Sequence[Annotated[int, Ge(0), Lt("width")]], MinLen(1)],
    decompose_submatrix: UnderTest[Callable[..., Decomposition]],
) -> bool:
    """A β-decomposable matrix stays β-decomposable when rows and columns are deleted.

    Our matrices have rational entries. The rows and columns that are kept may also be reordered
    and repeated, which the proof of Proposition A.8 needs.
    """
    assume(is_decomposition(d, w, d.beta))
    smaller = decompose_submatrix(d, height, rows, columns)
    return is_decomposition(smaller, submatrix(w, rows, columns), d.beta)


@lemma(induction="bits")
def the_highest_bit_decides(bits: Count, x: Count, y: Count, order_factors: OrderFactors) -> bool:
    """The vectors show which of x and y is greater, unless the two differ in a still higher bit."""
    u, v = order_factors(x, y, bits)
    order = 1 if x < y else -1 if x > y else 0
    return (
        (x >> bits <= y >> bits if x <= y else x >> bits >= y >> bits)
        and inner(u, v) == inner(v, u) == (order if x >> bits == y >> bits else 0)
        and inner(u, u) == inner(v, v) == bits
    )


@lemma(lemmas=[the_highest_bit_decides])
def factors_give_the_triangle(
    side: Positive,
    triangular_factors: Callable[[int], tuple[Sequence[Factor], Sequence[Factor]]],
    order_factors: OrderFactors,
) -> bool:
    """With as many bits as the construction takes, the inner products are the entries of T."""
    rows, _ = triangular_factors(side)
    bits = len(rows[0])

    def is_right(i: int, j: int) -> bool:
        u, v = order_factors(2 * i, 2 * j + 1, bits)
        return inner(u, v) == inner(v, u) == (1 if i <= j else -1)

    def has_its_length(x: int) -> bool:
        u, v = order_factors(x, x, bits)
        return inner(u, u) == inner(v, v) == bits

    return (
        2 * side <= 2**bits
        and all(is_right(i, j) for i in range(side) for j in range(side))
        and all(map(has_its_length, range(2 * side)))
    )


def is_our_beta(beta: Fraction, n: int) -> bool:
    """Whether β = (1 + ⌈log₂ n⌉)/2."""
    exponent = floor(2 * beta - 1)
    return exponent == 2 * beta - 1 and n <= 2**exponent < 2 * n


@claim(
    "matrix.triangular",
    source=paper("Proposition A.7"),
    prove=True,
    lemmas=[factors_give_the_triangle],
)
def triangular_is_decomposable(
    n: Positive,
    decompose_triangular: UnderTest[Callable[[int], Decomposition]],
    beta: UnderTest[BetaBound],
) -> bool:
    """The triangular sign matrix T_n is O(log n)-decomposable.

    The constants are ours: β = (1 + ⌈log₂ n⌉)/2 will do. The least β is half the max-norm. At the
    sizes checked it is (1/2n) Σ_j 1/sin((2j − 1)π/2n), over j = 1..n, which is at most
    1/2 + (ln n)/π.
    """
    d = decompose_triangular(n)
    return is_our_beta(beta(n), n) and is_decomposition(d, triangular(n), beta(n))


@step("matrix.triangular")
def beta_is_attained(
    n: Positive, decompose_triangular: Callable[[int], Decomposition], beta: BetaBound
) -> bool:
    """Our β is the construction's own."""
    return decompose_triangular(n).beta == beta(n)


def _is_least_beta(beta: Rational | Real, w: Matrix, least_beta: BetaOracle) -> bool:
    lower, upper = least_beta(w)
    return upper - lower <= TOLERANCE and lower <= beta <= upper


@step("matrix.triangular")
def closed_form_is_least(
    n: Positive, closed_form: Callable[[int], Real], least_beta: BetaOracle
) -> bool:
    """The closed form lies between certified bounds on T_n's least β, which are within 10⁻⁶."""
    return _is_least_beta(closed_form(n), triangular(n), least_beta)


@step("matrix.triangular")
def closed_form_is_logarithmic(
    n: Annotated[int, Ge(2)], closed_form: Callable[[int], Real]
) -> bool:
    """(ln n)/π ≤ β(T_n) ≤ 1/2 + (ln n)/π."""
    return 0 <= closed_form(n) - ln(n) / pi <= Fraction(1, 2)


def is_sorted(steps: Sequence[int]) -> bool:
    return all(a <= b for a, b in pairwise(steps))


@claim(
    "matrix.staircase-submatrix",
    source=paper("proof of Proposition A.8"),
    status="erratum",
    prove=True,
)
def staircase_is_a_submatrix(
    n: Positive, steps: Steps, embed: UnderTest[Callable[[Sequence[int]], Selection]]
) -> bool:
    """Deleting rows and columns of T_{n+1} ⊗ J gives every sorted n × n staircase.

    The paper has T_n ⊗ J. That misses one staircase, j(i) = i, whose rows and columns need n + 1
    levels between them. The proposition's conclusion stands.
    """
    assume(is_sorted(steps))
    whole = tensor(triangular(n + 1), ones(n))
    rows, columns = embed(steps)
    in_order = all(a < b for kept in (rows, columns) for a, b in pairwise((-1, *kept, len(whole))))
    return in_order and submatrix(whole, rows, columns) == staircase(steps)


@as_printed("matrix.staircase-submatrix")
def staircase_is_a_submatrix_as_printed(
    n: Positive, steps: Steps, find_submatrix: SubmatrixOracle
) -> bool:
    """Deleting rows and columns of T_n ⊗ J gives every sorted n × n staircase."""
    assume(is_sorted(steps))
    return find_submatrix(staircase(steps), tensor(triangular(n), ones(n))) is not None


@step("matrix.staircase-submatrix")
def printed_misses_one_staircase(
    n: Positive, steps: Steps, find_submatrix: SubmatrixOracle
) -> bool:
    """The printed statement fails for j(i) = i, and for no other staircase."""
    is_exception = list(steps) == list(range(1, n + 1))
    return staircase_is_a_submatrix_as_printed(n, steps, find_submatrix) != is_exception


@claim(
    "matrix.staircase",
    source=paper("Proposition A.8"),
    prove=True,
    lemmas=[factors_give_the_triangle],
)
def staircase_is_decomposable(
    n: Positive,
    steps: Steps,
    decompose_staircase: UnderTest[Callable[[Sequence[int]], Decomposition]],
    beta: UnderTest[BetaBound],
) -> bool:
    """An n × n staircase is O(log n)-decomposable. That is a sign matrix whose row i has −1 in its
    first j(i) places, and +1 in the rest.

    The constant is ours: β = (1 + ⌈log₂(n + 1)⌉)/2.
    """
    d = decompose_staircase(steps)
    return is_our_beta(beta(n), n + 1) and is_decomposition(d, staircase(steps), beta(n))


@step("matrix.staircase")
def staircase_is_no_worse_than_triangular(
    n: Positive, steps: Steps, closed_form: Callable[[int], Real], least_beta: BetaOracle
) -> bool:
    """A staircase's least β is at most T_{n+1}'s."""
    _, upper = least_beta(staircase(steps))
    return upper - TOLERANCE <= closed_form(n + 1)


def a_set(n: int, r: int) -> list[Vector]:
    """A_n^r: the points of C_{n,2} whose coordinates sum to r."""
    return [x for x in sparse_vectors(n, 2) if coordinate_sum(x) == r]


@claim("matrix.five-sets", source=paper("Appendix A, before Lemma A.3"), prove=True)
def five_sets_partition(
    n: Positive, x: TwoSparse, part: UnderTest[Callable[[Vector], int]]
) -> bool:
    """C_{n,2} is the disjoint union of the five sets A_n^r, for r from −2 to 2, where A_n^r has
    the points whose coordinates sum to r."""
    r = len([i for i in x if i > 0]) - len([i for i in x if i < 0])
    return -2 <= r <= 2 and part(x) == r


@claim(
    "matrix.realization", source=paper("Lemma A.3"), prove=True, lemmas=[factors_give_the_triangle]
)
def part_is_realized(
    n: Positive,
    h: AnyHalfspace,
    r: PartNumber,
    cell: UnderTest[Callable[[Vector], tuple[int, int]]],
    realize: UnderTest[Realize],
    beta: UnderTest[Callable[[int, int], Fraction]],
) -> bool:
    """On each of the five sets A_n^r, a halfspace can be read off an n × n sign matrix that is
    O(log n)-decomposable, at cells that do not depend on the halfspace.

    The paper leaves three things open, and these choices are ours. The origin is read at the first
    diagonal cell, ±(e_i + e_j) is read at (i, j) with i < j, and the diagonal of Case 2 is
    sign(±2w_i + b). The paper's β = 3 for Case 3 is loose: 3/2 will do, and the worst matrix needs
    3/2 − 2/n for n ≥ 3. The other cases have a staircase's β. Our weights are rational, which loses
    no labelling of a finite domain. The paper's "efficiently" is not measured: a cell takes a
    few steps on the point's two indices.
    """
    w, d = realize(h, r)

    def has_the_label(x: Vector) -> bool:
        i, j = cell(x)
        return 0 <= i < n and 0 <= j < n and w[i][j] == h(x)

    return (
        len(w) == n
        and all(len(row) == n for row in w)
        and all(entry in (1, -1) for row in w for entry in row)
        and beta(n, r) == (Fraction(3, 2) if abs(r) == 1 else staircase_beta(n))
        and is_decomposition(d, w, beta(n, r))
        and all(map(has_the_label, a_set(n, r)))
    )


def case_three_beta(n: int) -> Fraction:
    return Fraction(3, 2) - Fraction(2, n)


@step("matrix.realization")
def case_three_is_loose(
    n: Annotated[int, Ge(3)], least_beta: BetaOracle, worst: BetaBound = case_three_beta
) -> bool:
    """With −1 off the diagonal, a diagonal of +1 needs β = 3/2 − 2/n, and no other needs more."""

    def with_ones(count: int) -> Matrix:
        return matrix(n, n, lambda i, j: 1 if i == j < count else -1)

    if not _is_least_beta(worst(n), with_ones(n), least_beta):
        return False
    others = (least_beta(with_ones(count)) for count in range(n))
    return all(upper <= worst(n) + TOLERANCE for _, upper in others)


@step("matrix.realization")
def the_boundary_is_positive(t: Fraction, sign: Callable[[Rational], int]) -> bool:
    """The matrices hold ±1 only, so sign(0) must be one of them. Here it is +1."""
    return sign(t) == (-1 if t < 0 else 1)
