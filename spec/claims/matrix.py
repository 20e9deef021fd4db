"""Appendix A: halfspaces over C_{n,2} as decomposable matrices."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product
from math import prod
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational, Real, at_most, ln, pi, real
from halfspec.spec.bounds import BetaBound
from halfspec.spec.claim import UnderTest, as_printed, claim, paper, step
from halfspec.spec.decomposability import Decomposition, DualBound, is_decomposition
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.matrices import (
    Matrix,
    diagonal,
    is_psd,
    matrix,
    ones,
    staircase,
    submatrix,
    tensor,
    triangular,
)
from halfspec.spec.vectors import Vector, coordinate_sum, sparse_vectors

Steps: TypeAlias = Sequence[int]
Selection: TypeAlias = tuple[Sequence[int], Sequence[int]]
"""Rows and columns."""
BetaOracle: TypeAlias = Callable[[Matrix], tuple[Fraction, Fraction]]
"""A certified lower and upper bound on the least β."""
SubmatrixOracle: TypeAlias = Callable[[Matrix, Matrix], Selection | None]

TOLERANCE = Fraction(1, 10**6)
"""How far apart the oracle's bounds may be, where a claim gives the least β as a formula."""


@claim("matrix.tensor", source=paper("Proposition A.5"))
def tensor_is_decomposable(
    w: Matrix,
    d: Decomposition,
    a: Matrix,
    decompose_tensor: UnderTest[Callable[[Decomposition, Matrix], Decomposition]],
) -> bool:
    """If W is β-decomposable and A is PSD with diagonal at most α, W ⊗ A is αβ-decomposable."""
    alpha, beta = max(diagonal(a)), d.beta
    if not (is_decomposition(d, w, beta) and is_psd(a)):
        return True
    return is_decomposition(decompose_tensor(d, a), tensor(w, a), alpha * beta)


@claim("matrix.submatrix", source=paper("Proposition A.6"))
def submatrix_is_decomposable(
    w: Matrix,
    d: Decomposition,
    rows: Sequence[int],
    columns: Sequence[int],
    decompose_submatrix: UnderTest[Callable[..., Decomposition]],
) -> bool:
    """A β-decomposable matrix stays β-decomposable when rows and columns are deleted."""
    if not is_decomposition(d, w, d.beta):
        return True
    smaller = decompose_submatrix(d, len(w), rows, columns)
    return is_decomposition(smaller, submatrix(w, rows, columns), d.beta)


@claim("matrix.triangular", source=paper("Proposition A.7"))
def triangular_is_decomposable(
    n: int,
    decompose_triangular: UnderTest[Callable[[int], Decomposition]],
    beta: UnderTest[BetaBound],
) -> bool:
    """The triangular sign matrix T_n is O(log n)-decomposable: β = (1 + ⌈log₂ n⌉)/2 will do.

    The least β is half the max-norm. At the sizes checked it is (1/2n) Σ_j 1/sin((2j − 1)π/2n),
    over j = 1..n, which is at most 1/2 + (ln n)/π.
    """
    return is_decomposition(decompose_triangular(n), triangular(n), beta(n))


def _is_least_beta(beta: Real, w: Matrix, least_beta: BetaOracle) -> bool:
    lower, upper = least_beta(w)
    return upper - lower <= TOLERANCE and at_most(lower, beta) and at_most(beta, upper)


@step("matrix.triangular")
def closed_form_is_least(
    n: int, closed_form: Callable[[int], Real], least_beta: BetaOracle
) -> bool:
    """The closed form lies between certified bounds on T_n's least β, and those nearly meet."""
    return _is_least_beta(closed_form(n), triangular(n), least_beta)


@step("matrix.triangular")
def closed_form_is_logarithmic(n: int, closed_form: Callable[[int], Real]) -> bool:
    """(ln n)/π ≤ β(T_n) ≤ 1/2 + (ln n)/π, for n ≥ 2."""
    constant = closed_form(n) - ln(n) / pi
    return at_most(0, constant) and at_most(constant, Fraction(1, 2))


@claim("matrix.staircase-submatrix", source=paper("proof of Proposition A.8"), status="erratum")
def staircase_is_a_submatrix(steps: Steps, embed: UnderTest[Callable[[Steps], Selection]]) -> bool:
    """Deleting rows and columns of T_{n+1} ⊗ J gives every sorted n × n staircase.

    The paper has T_n ⊗ J. That misses one staircase, j(i) = i, whose rows and columns need n + 1
    levels between them. The proposition's conclusion stands.
    """
    n = len(steps)
    whole = tensor(triangular(n + 1), ones(n))
    rows, columns = embed(steps)
    in_order = all(a < b for kept in (rows, columns) for a, b in pairwise((-1, *kept, len(whole))))
    return in_order and submatrix(whole, rows, columns) == staircase(steps)


@as_printed("matrix.staircase-submatrix")
def staircase_is_a_submatrix_as_printed(steps: Steps, find_submatrix: SubmatrixOracle) -> bool:
    """Deleting rows and columns of T_n ⊗ J gives every sorted n × n staircase."""
    n = len(steps)
    return find_submatrix(staircase(steps), tensor(triangular(n), ones(n))) is not None


@step("matrix.staircase-submatrix")
def printed_misses_one_staircase(steps: Steps, find_submatrix: SubmatrixOracle) -> bool:
    """The printed statement fails for j(i) = i, and for no other staircase."""
    is_exception = list(steps) == list(range(1, len(steps) + 1))
    return staircase_is_a_submatrix_as_printed(steps, find_submatrix) != is_exception


@claim("matrix.staircase", source=paper("Proposition A.8"))
def staircase_is_decomposable(
    steps: Steps,
    decompose_staircase: UnderTest[Callable[[Steps], Decomposition]],
    beta: UnderTest[BetaBound],
) -> bool:
    """Every n × n staircase, sorted or not, is decomposable with β = (1 + ⌈log₂(n + 1)⌉)/2."""
    n = len(steps)
    is_stated = n + 1 <= 2 ** (2 * beta(n) - 1) < 2 * (n + 1)
    return is_stated and is_decomposition(decompose_staircase(steps), staircase(steps), beta(n))


@step("matrix.staircase")
def staircase_is_no_worse_than_triangular(
    steps: Steps, closed_form: Callable[[int], Real], least_beta: BetaOracle
) -> bool:
    """A staircase's least β is at most T_{n+1}'s."""
    _, upper = least_beta(staircase(steps))
    return at_most(upper - TOLERANCE, closed_form(len(steps) + 1))


def a_set(n: int, r: int) -> list[Vector]:
    """A_n^r: the points of C_{n,2} whose coordinates sum to r."""
    return [x for x in sparse_vectors(n, 2) if coordinate_sum(x) == r]


@claim("matrix.five-sets", source=paper("Appendix A, before Lemma A.3"))
def five_sets_partition(x: Vector, part: UnderTest[Callable[[Vector], int]]) -> bool:
    """Each point of C_{n,2} is in exactly one of A_n^{−2}, …, A_n^2, and `part` says which."""
    r = len([i for i in x if i > 0]) - len([i for i in x if i < 0])
    return -2 <= r <= 2 and part(x) == r


@step("matrix.realization")
def cell_holds_the_label(
    h: Halfspace,
    x: Vector,
    part: UnderTest[Callable[[Vector], int]],
    cell: UnderTest[Callable[[Vector], tuple[int, int]]],
    realize: UnderTest[Callable[[Halfspace, int], tuple[Matrix, Decomposition]]],
) -> bool:
    """The matrix of x's part has h(x) in x's cell."""
    (w, _), (i, j) = realize(h, part(x)), cell(x)
    return i >= 0 and j >= 0 and w[i][j] == h(x)


@step("matrix.realization")
def one_order_makes_a_staircase(
    r: int,
    row: Fraction,
    left: Fraction,
    right: Fraction,
    bias: Fraction,
    margin: UnderTest[Callable[..., Fraction]],
) -> bool:
    """In Cases 1 and 2, two columns that are in order in one row are so in every row."""
    in_order = margin(r, 0, left, 0) <= margin(r, 0, right, 0)
    return not in_order or margin(r, row, left, bias) <= margin(r, row, right, bias)


@claim("matrix.realization", source=paper("Lemma A.3"))
def part_is_realized(
    h: Halfspace,
    r: int,
    cell: UnderTest[Callable[[Vector], tuple[int, int]]],
    realize: UnderTest[Callable[[Halfspace, int], tuple[Matrix, Decomposition]]],
    beta: UnderTest[Callable[[int, int], Fraction]],
) -> bool:
    """On each of the five sets A_n^r that partition C_{n,2}, a halfspace can be read off an n × n
    sign matrix that is O(log n)-decomposable, at cells that do not depend on the halfspace.

    The paper leaves three things open. Here the origin is read at the first diagonal cell,
    ±(e_i + e_j) is read at (i, j) with i < j, and the diagonal of Case 2 is sign(±2w_i + b). The
    β = 3 of Case 3 is loose: 3/2 will do, and the worst matrix needs 3/2 − 2/n for n ≥ 3.
    """
    n = len(h.weights)
    w, d = realize(h, r)
    entries = {(i, j): entry for i, row in enumerate(w) for j, entry in enumerate(row)}
    return (
        set(entries) == set(product(range(n), repeat=2))
        and set(entries.values()) <= {1, -1}
        and all(entries.get(cell(x)) == h(x) for x in a_set(n, r))
        and is_decomposition(d, w, beta(n, r))
    )


def case_three_beta(n: int) -> Fraction:
    return Fraction(3, 2) - Fraction(2, n)


@step("matrix.realization")
def case_three_is_loose(n: int, least_beta: BetaOracle, worst: BetaBound = case_three_beta) -> bool:
    """With −1 off the diagonal, a diagonal of +1 needs β = 3/2 − 2/n, and no other needs more."""

    def with_ones(count: int) -> Matrix:
        return matrix(n, n, lambda i, j: 1 if i == j < count else -1)

    return _is_least_beta(real(worst(n)), with_ones(n), least_beta) and all(
        least_beta(with_ones(count))[1] <= worst(n) + TOLERANCE for count in range(n)
    )


@step("matrix.tensor")
def psd_goes_by_the_minors(a: Matrix, psd: UnderTest[Callable[[Matrix], bool]]) -> bool:
    """Sylvester's criterion: A is symmetric, and no principal minor is negative."""

    def determinant(kept: Sequence[int]) -> Rational:
        def term(order: Sequence[int]) -> Rational:
            inversions = sum(i > j for i, j in combinations(order, 2))
            return int((-1) ** inversions) * prod(a[i][j] for i, j in zip(kept, order, strict=True))

        return sum(map(term, permutations(kept)))

    n = len(a)
    is_symmetric = all(a[i][j] == a[j][i] for i in range(n) for j in range(i))
    minors = (kept for size in range(1, n + 1) for kept in combinations(range(n), size))
    return psd(a) == (is_symmetric and all(determinant(kept) >= 0 for kept in minors))


@step("matrix.tensor")
def decompositions_are_as_defined(
    w: Rational,
    p: Matrix,
    n: Matrix,
    beta: Rational,
    accepts: UnderTest[Callable[[Decomposition, Matrix, Rational], bool]],
) -> bool:
    """For the 1 × 1 matrix (w), and any symmetric 2 × 2 matrices P and N."""

    def is_fit(a: Matrix) -> bool:
        (s, t), (_, u) = a
        return 0 <= s <= beta and 0 <= u <= beta and t * t <= s * u

    differ_by_sym = (p[0][0], p[1][1], p[0][1] - w) == (n[0][0], n[1][1], n[0][1])
    is_one = is_fit(p) and is_fit(n) and differ_by_sym
    return accepts(Decomposition(p, n), ((w,),), beta) == is_one


@step("matrix.triangular")
def duals_are_as_defined(
    w: Rational,
    q: Rational,
    d: tuple[Rational, Rational],
    beta: Fraction,
    accepts: UnderTest[Callable[[DualBound, Matrix, Rational], bool]],
) -> bool:
    """For the 1 × 1 matrices (w) and (q)."""
    is_dual = min(d) >= 0 and q * q <= d[0] * d[1] and sum(d) > 0 and beta * sum(d) <= q * w
    return accepts(DualBound(((q,),), d), ((w,),), beta) == is_dual


@step("matrix.triangular")
def beta_is_attained(
    n: int, decompose_triangular: Callable[[int], Decomposition], beta: BetaBound
) -> bool:
    """The stated β is the construction's own, and 2β − 1 is the least e with 2^e ≥ n."""
    exponent = 2 * beta(n) - 1
    return decompose_triangular(n).beta == beta(n) and n <= 2**exponent < 2 * n


@step("matrix.realization")
def betas_are_as_stated(n: int, r: int, beta: Callable[[int, int], Fraction]) -> bool:
    return beta(n, r) == (Fraction(3, 2) if r in (1, -1) else Fraction(1 + n.bit_length(), 2))


@step("matrix.realization")
def the_boundary_is_positive(t: Rational, sign: Callable[[Rational], int]) -> bool:
    """The matrices hold ±1 only, so sign(0) must be one of them. Here it is +1."""
    return sign(t) == (-1 if t < 0 else 1)
