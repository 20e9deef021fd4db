"""All that a proof takes on trust, each with a name.

Most axioms are formulas, which the rules state at the terms that a question has. The others say
how code is read. A test holds each of them to Python's own arithmetic.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce, wraps
from math import factorial
from operator import add, mul
from typing import ParamSpec

import z3
from z3 import And, If, Implies, Or, ToReal

from halfspec.oracles._symbolic.binders import INDEX, Bound, bind, lifted
from halfspec.oracles._symbolic.polynomials import Polynomial, factors_of, product_of
from halfspec.oracles._symbolic.terms import (
    INT,
    REAL,
    Fact,
    Term,
    all_of,
    as_real,
    mentions,
    node_of,
)
from halfspec.spec import arithmetic

_P = ParamSpec("_P")

AXIOMS = {
    "python": "The executor reads the Python that it follows as the interpreter does, and the "
    "modules' variables keep the values that they have during the proof.",
    "memory": "Python has the memory and the stack that a run needs, and no list is repeated a "
    "number of times that a machine word cannot hold.",
    "precision": "A comparison or a rounding of real numbers gives the true answer, or raises "
    f"Undecided if {arithmetic.MOST_BITS} bits do not settle it. Such runs are left out.",
    "induction": "What holds at the least value of a whole number, and passes from each value to "
    "the next, holds at all of them.",
    "invariant": "What holds before a loop, and is kept by each turn, holds after it.",
    "termination": "A loop ends if each turn lowers by 1 or more a number that is not negative.",
    "pigeonhole": "n distinct whole numbers between 1 and n are all of those numbers.",
    "tally": "The totals of some amounts, key by key, add up to the sum of the amounts.",
    "cache": "A cache in halfspec's own code gives what its function would.",
    "gram-matrix": "is_psd is true of a matrix of inner products.",
    "gram-factors": "If is_psd is true of an n × n matrix, that is the matrix of the inner "
    "products of n real vectors of length n. So no entry on its diagonal is negative.",
    "enumeration": "combinations gives C(n, r) rising choices, and product gives bⁿ tuples.",
    "probability": "A probability is the weight of the samples on which its event happens, over "
    "that of all. So it lies from 0 to 1, and is at most the sum of those of events that cover it. "
    "Python lists the samples only where they are few, and other runs are left out.",
    "potential": "If a number is never negative, and no draw raises its mean, then the chance that "
    "it reaches 1 is at most its first value.",
    "conditioning": "Given their number, the draws that fall in a part are independent draws from "
    "that part. So a bound that holds for each number of those holds of them.",
}

LN = z3.Function("ln!", REAL, REAL)
EXP = z3.Function("exp!", REAL, REAL)
SQRT = z3.Function("sqrt!", REAL, REAL)
FLOOR = z3.Function("floor!", REAL, INT)
POWER = z3.Function("power!", REAL, INT, REAL)
WHOLE_POWER = z3.Function("whole_power!", INT, INT, INT)
COMB = z3.Function("comb!", INT, INT, INT)
BITS = z3.Function("bit_length!", INT, INT)
SHIFT = z3.Function("shift!", INT, INT, INT)
_DIGITS = 10**12
"""A function's value at a constant is known to one part in so many."""


def axiom(formula: Callable[_P, Term]) -> Callable[_P, Fact]:
    """Its name is the function's, and its sentence is the docstring."""
    name = formula.__name__.replace("_", "-")
    AXIOMS[name] = " ".join((formula.__doc__ or "").split())

    @wraps(formula)
    def instance(*arguments: _P.args, **keywords: _P.kwargs) -> Fact:
        return Fact(formula(*arguments, **keywords), source=name, is_routine=True)

    return instance


def _raised(x: Term, exponent: int) -> Term:
    return reduce(mul, [x] * exponent) if exponent else x.sort().cast(1)


# Searches


@axiom
def search_succeeds(found: Bound) -> Term:
    """If some index passes a test, the first such index does."""
    first = found.sibling("first")
    return Implies(found.term, And(found.has(first), found.at(first)))


@axiom
def search_is_thorough(found: Bound, k: Term) -> Term:
    """If the index k passes a test, then some index does, and the first is at most k."""
    return Implies(And(found.has(k), found.at(k)), And(found.term, found.sibling("first") <= k))


# Sums and products


@axiom
def empty_sum(s: Bound) -> Term:
    """A sum of no terms is 0."""
    return Implies(s.length <= 0, s.term == 0)


@axiom
def last_term(s: Bound, n: Term) -> Term:
    """The sum of n + 1 terms is that of the first n, plus the last."""
    is_next = And(n >= 0, s.length == n + 1)
    return And(Implies(is_next, s.term == s.up_to(n) + s.at(n)), Implies(n <= 0, s.up_to(n) == 0))


@axiom
def linearity(s: Bound, expansion: Polynomial) -> Term:
    """A sum may be split by its terms' monomials and conditions, and constants taken out."""
    parts = []
    for monomial, coefficient in expansion.items():
        varying = [factor for factor in monomial if mentions(factor.term, INDEX)]
        varying.sort(key=lambda factor: lifted(factor.term, INDEX)[0].serial)
        total = bind("sum", product_of(varying), INDEX, s.length).term if varying else s.length
        constant = (factor for factor in monomial if factor not in varying)
        part = product_of(constant, as_real(total))
        parts.append(part if coefficient == 1 else z3.RealVal(coefficient) * part)
    return Implies(s.length >= 0, as_real(s.term) == (reduce(add, parts) if parts else 0))


@axiom
def single_term(s: Bound, k: Term) -> Term:
    """A sum whose terms count only where the index is k is its term at k."""
    others = bind("found", And(k != INDEX, s.at(INDEX) != 0), INDEX, s.length)
    return Or(others.term, s.term == If(s.has(k), s.at(k), 0))


@axiom
def equal_terms(s: Bound, t: Bound) -> Term:
    """Two sums of one length are equal, unless their terms differ at some index."""
    are_alike = And(s.length == t.length, z3.Not(differ_somewhere(s, t)))
    return Implies(are_alike, as_real(s.term) == as_real(t.term))


def differ_somewhere(s: Bound, t: Bound) -> Term:
    return bind("found", as_real(s.at(INDEX)) != as_real(t.at(INDEX)), INDEX, s.length).term


@axiom
def term_by_term(s: Bound, t: Bound, is_strict: bool) -> Term:
    """A sum is at most another of its length, or less, unless that fails of some pair of terms."""
    a, b = as_real(s.term), as_real(t.term)
    are_ordered = And(s.length == t.length, z3.Not(exceeds_somewhere(s, t, is_strict)))
    return Implies(are_ordered, And(a <= b, Implies(s.length > 0, a < b)) if is_strict else a <= b)


def exceeds_somewhere(s: Bound, t: Bound, or_equals: bool) -> Term:
    a, b = as_real(s.at(INDEX)), as_real(t.at(INDEX))
    return bind("found", a >= b if or_equals else a > b, INDEX, s.length).term


@axiom
def gap_within_gap(s: Bound, t: Bound, k: Term) -> Term:
    """If no term of a sum exceeds another sum's, the sums differ by at least what two terms do."""
    are_ordered = And(s.length == t.length, z3.Not(exceeds_somewhere(s, t, False)))
    gap = as_real(t.at(k)) - as_real(s.at(k))
    return Implies(And(are_ordered, s.has(k)), gap <= as_real(t.term) - as_real(s.term))


@axiom
def sum_of_squares(s: Bound, is_count: bool) -> Term:
    """A sum of squares is not negative, and a count lies between 0 and the number of items."""
    is_few = Implies(s.length >= 0, as_real(s.term) <= as_real(s.length))
    return And(s.term >= 0, is_few) if is_count else s.term >= 0


@axiom
def largest_term(weighted: Sequence[tuple[Term, Bound]], with_length: bool) -> Term:
    """A sum of n terms is at most n times its largest term. So is a combination of such sums."""
    length = weighted[0][1].length

    def combined(part: Callable[[Bound], Term]) -> Term:
        return reduce(add, [weight * as_real(part(s)) for weight, s in weighted])

    k = bind("largest", combined(lambda s: s.at(INDEX)), INDEX, length).term
    total, largest = combined(lambda s: s.term), combined(lambda s: s.at(k))
    bounds = [Implies(largest <= 0, total <= largest)]
    if with_length:
        bounds.append(total <= ToReal(length) * largest)
    same_lengths = [s.length == length for _, s in weighted[1:]]
    return Implies(all_of([length > 0, *same_lengths]), And(k >= 0, k < length, *bounds))


@axiom
def term_within_sum(s: Bound, k: Term) -> Term:
    """If no term is negative, each is at most the sum."""
    least = bind("largest", z3.RealVal(-1) * as_real(s.at(INDEX)), INDEX, s.length).term
    return Implies(s.has(k), And(s.has(least), Implies(s.at(least) >= 0, s.at(k) <= s.term)))


@axiom
def longer_sum(s: Bound, n: Term) -> Term:
    """If no term is negative, the first n of them add up to no more than all do."""
    least = bind("largest", z3.RealVal(-1) * as_real(s.at(INDEX)), INDEX, s.length).term
    grows = Implies(s.at(least) >= 0, s.up_to(n) <= s.term)
    return Implies(And(n >= 0, n < s.length), And(s.has(least), grows))


@axiom
def order_of_summation(s: Bound, inner: Bound) -> Term:
    """Two sums, one inside the other, may change places."""
    j = z3.Int("inner!")
    summand = z3.substitute(s.at(INDEX), (inner.term, inner.at(j)))
    swapped = bind("sum", bind("sum", summand, INDEX, s.length).term, j, inner.length)
    return s.term == swapped.term


@axiom
def last_factor(p: Bound, n: Term) -> Term:
    """A product of no factors is 1, and that of n + 1 is that of the first n, times the last."""
    is_next = And(n >= 0, p.length == n + 1)
    is_empty = And(Implies(p.length <= 0, p.term == 1), Implies(n <= 0, p.up_to(n) == 1))
    return And(is_empty, Implies(is_next, p.term == p.up_to(n) * p.at(n)))


@axiom
def product_sign(p: Bound) -> Term:
    """A product of positive factors is positive. If none is negative, it is not negative."""
    k = bind("largest", -p.at(INDEX), INDEX, p.length).term
    signs = And(Implies(p.at(k) > 0, p.term > 0), Implies(p.at(k) >= 0, p.term >= 0))
    return If(p.length > 0, And(p.has(k), signs), p.term == 1)


# Whole numbers


@axiom
def floor(x: Term) -> Term:
    """⌊x⌋ ≤ x < ⌊x⌋ + 1."""
    return And(ToReal(FLOOR(x)) <= x, x < ToReal(FLOOR(x)) + 1)


@axiom
def whole_turns(n: Term, k: Term, m: Term) -> Term:
    """For m > 0, n % m lies in 0..m − 1, and n < km just when n // m < k. Taking km from n lowers
    n // m by k, and leaves n % m as it is."""
    edges = [(n < k * m) == (n / m < k), (n < 0) == (n / m < 0), n % m >= 0, n % m < m]
    return Implies(m > 0, And(edges))


@axiom
def bit_length(n: Term) -> Term:
    """A positive n with k bits has 2^(k − 1) ≤ n < 2^k, and 0 has none."""
    k = BITS(n)
    fits = And(k >= 1, WHOLE_POWER(2, k - 1) <= n, n < WHOLE_POWER(2, k))
    return And(Implies(n == 0, k == 0), Implies(n > 0, fits))


@axiom
def shift_edges(n: Term, k: Term) -> Term:
    """n >> 0 is n, and n >> k is 0 for 0 ≤ n < 2^k."""
    is_short = And(k >= 0, n >= 0, n < WHOLE_POWER(2, k))
    return And(Implies(k == 0, SHIFT(n, k) == n), Implies(is_short, SHIFT(n, k) == 0))


@axiom
def shift_step(n: Term, k: Term, m: Term) -> Term:
    """n >> (k + 1) is (n >> k) // 2."""
    return Implies(And(k >= 0, m == k + 1), SHIFT(n, m) == SHIFT(n, k) / 2)


@axiom
def shift_divides(n: Term, k: Term) -> Term:
    """n >> k is n // 2^k."""
    return Implies(k >= 0, SHIFT(n, k) == n / WHOLE_POWER(2, k))


@axiom
def comb_edges(n: Term, k: Term) -> Term:
    """C(n, 0) = C(n, n) = 1 and C(n, 1) = n. C(n, k) is positive up to k = n, and 0 past it."""
    c = COMB(n, k)
    edges = [Implies(Or(k == 0, k == n), c == 1), Implies(k == 1, c == n)]
    return Implies(And(n >= 0, k >= 0), And(If(k <= n, c >= 1, c == 0), *edges))


@axiom
def comb_formula(n: Term, order: int) -> Term:
    """k!·C(n, k) = n(n − 1)…(n − k + 1)."""
    falling = reduce(mul, [n - i for i in range(order)], z3.IntVal(1))
    return Implies(n >= 0, factorial(order) * COMB(n, order) == falling)


@axiom
def pascal(n: Term, k: Term) -> Term:
    """C(n, k) = C(n − 1, k − 1) + C(n − 1, k)."""
    return Implies(And(n >= 1, k >= 1), COMB(n, k) == COMB(n - 1, k - 1) + COMB(n - 1, k))


@axiom
def comb_ratios(n: Term, k: Term) -> Term:
    """k·C(n, k) = (n − k + 1)·C(n, k − 1) = n·C(n − 1, k − 1), and C(n, k) = C(n, n − k)."""
    scaled = k * COMB(n, k)
    ratios = And(scaled == (n - k + 1) * COMB(n, k - 1), scaled == n * COMB(n - 1, k - 1))
    mirror = Implies(And(k >= 0, k <= n), COMB(n, k) == COMB(n, n - k))
    return And(Implies(And(n >= 1, k >= 1), ratios), mirror)


@axiom
def comb_bounds(n: Term, k: Term) -> Term:
    """C(n, k) is at most n^k, and at most 2^n."""
    c = COMB(n, k)
    return Implies(And(n >= 0, k >= 0), And(c <= WHOLE_POWER(n, k), c <= WHOLE_POWER(2, n)))


# Powers, whose exponents are whole and not negative


@axiom
def whole_power(n: Term, k: Term) -> Term:
    """A power of a whole number is whole."""
    return Implies(k >= 0, ToReal(WHOLE_POWER(n, k)) == POWER(as_real(n), k))


@axiom
def power_signs(x: Term, k: Term) -> Term:
    """x⁰ = 1 and x¹ = x. A power of x ≥ 0 lies on the same side of 0, and of 1, as x does."""
    p = POWER(x, k)
    sides = [Implies(x > 0, p > 0), Implies(x == 0, p == 0), Implies(x >= 1, p >= x)]
    positive = And(Implies(k == 1, p == x), Implies(And(x >= 0, x <= 1), p <= x), *sides)
    return And(Implies(k == 0, p == 1), Implies(k >= 1, positive))


@axiom
def power_value(x: Term, k: Term, order: int) -> Term:
    """x^k is the product of k copies of x."""
    return Implies(k == order, POWER(x, k) == _raised(x, order))


@axiom
def power_step(x: Term, k: Term, m: Term, order: int) -> Term:
    """x^(k + j) = x^k·x^j, for a constant j."""
    return Implies(And(k >= 0, m == k + order), POWER(x, m) == _raised(x, order) * POWER(x, k))


@axiom
def power_of_sum(x: Term, k: Term, m: Term) -> Term:
    """x^(k + m) = x^k·x^m."""
    return Implies(And(k >= 0, m >= 0), POWER(x, k + m) == POWER(x, k) * POWER(x, m))


@axiom
def power_order(x: Term, k: Term, y: Term, m: Term) -> Term:
    """A power of x ≥ 0 rises with x. It rises with the exponent if x > 1, and falls if x < 1."""
    p, q = POWER(x, k), POWER(y, m)
    by_exponent = [Implies(x >= 1, p <= q), Implies(x > 1, p < q), Implies(x <= 1, p >= q)]
    by_base = Implies(And(k == m, x <= y), p <= q)
    return Implies(And(x >= 0, k >= 0), And(by_base, Implies(And(x == y, k < m), And(by_exponent))))


@axiom
def bernoulli(x: Term, k: Term) -> Term:
    """x^k ≥ 1 + k(x − 1), for x ≥ 0."""
    return Implies(And(x >= 0, k >= 0), POWER(x, k) >= 1 + ToReal(k) * (x - 1))


# Roots, logarithms and exponentials


@axiom
def square_root(x: Term) -> Term:
    """√x is not negative, and its square is x."""
    return Implies(x >= 0, And(SQRT(x) >= 0, SQRT(x) * SQRT(x) == x))


@axiom
def known_value(function: z3.FuncDeclRef, constant: Fraction) -> Term:
    """The logarithm or exponential of a constant lies within the interval that mpmath gives."""
    value = (arithmetic.ln if function.eq(LN) else arithmetic.exp)(constant) * _DIGITS
    low, high = -arithmetic.ceil(-value), arithmetic.ceil(value)
    term = function(z3.RealVal(constant))
    return And(term >= z3.Q(low, _DIGITS), term <= z3.Q(high, _DIGITS))


@axiom
def ln_tangent(x: Term) -> Term:
    """ln x ≤ x − 1, and ln x has the sign of x − 1."""
    return Implies(x > 0, And(LN(x) <= x - 1, Implies(x > 1, LN(x) > 0), (x == 1) == (LN(x) == 0)))


@axiom
def ln_is_concave(x: Term, y: Term) -> Term:
    """ln x − ln y ≤ x/y − 1."""
    return Implies(And(x > 0, y > 0), y * (LN(x) - LN(y)) <= x - y)


@axiom
def ln_rises(x: Term, y: Term) -> Term:
    """ln x < ln y exactly when x < y."""
    return Implies(And(x > 0, y > 0), And((x < y) == (LN(x) < LN(y)), (y < x) == (LN(y) < LN(x))))


@axiom
def ln_of_product(x: Term) -> Term:
    """The logarithm of a product or a quotient is the sum or the difference of the logarithms."""
    factors = factors_of(node_of(x))
    is_split = And(x > 0, LN(x) == reduce(add, [k * LN(y) for y, k in factors]))
    return Implies(all_of(y > 0 for y, _ in factors), is_split)


@axiom
def ln_of_power(x: Term, k: Term) -> Term:
    """ln x^k = k·ln x."""
    factors = factors_of(node_of(x))
    split = reduce(add, [count * ToReal(k) * LN(y) for y, count in factors])
    return And(
        Implies(And(x > 0, k >= 0), LN(POWER(x, k)) == ToReal(k) * LN(x)),
        Implies(And(k >= 0, *(y > 0 for y, _ in factors)), LN(POWER(x, k)) == split),
    )


@axiom
def ln_of_root(x: Term) -> Term:
    """ln √x = ½ ln x."""
    return Implies(x > 0, And(SQRT(x) > 0, 2 * LN(SQRT(x)) == LN(x)))


@axiom
def ln_of_exp(x: Term) -> Term:
    """ln eˣ = x."""
    return LN(EXP(x)) == x


@axiom
def exp_tangent(x: Term) -> Term:
    """eˣ is positive and at least 1 + x, and eˣ − 1 has the sign of x."""
    e = EXP(x)
    return And(e > 0, e >= 1 + x, Implies(x < 0, e < 1), (x == 0) == (e == 1))


@axiom
def exp_above_tangent(x: Term, y: Term) -> Term:
    """eˣ ≥ eʸ·(1 + x − y)."""
    return EXP(x) >= EXP(y) * (1 + x - y)


@axiom
def exp_rises(x: Term, y: Term) -> Term:
    """eˣ < eʸ exactly when x < y."""
    return And((x < y) == (EXP(x) < EXP(y)), (y < x) == (EXP(y) < EXP(x)))


@axiom
def exp_of_sum(x: Term, y: Term, z: Term) -> Term:
    """If x + y = z, then eˣ·eʸ = eᶻ."""
    return Implies(x + y == z, EXP(x) * EXP(y) == EXP(z))


@axiom
def exp_of_ln(x: Term, y: Term, ratio: Fraction) -> Term:
    """If x = (p/q)·ln y, then (eˣ)^q = y^p."""
    p, q = ratio.numerator, ratio.denominator
    equation = _raised(EXP(x), q) * _raised(y, max(0, -p)) == _raised(y, max(0, p))
    return Implies(And(y > 0, x == z3.RealVal(ratio) * LN(y)), equation)


@axiom
def exp_is_convex(x: Term, y: Term) -> Term:
    """eˣʸ ≤ 1 + (eˣ − 1)·y, for 0 ≤ y ≤ 1."""
    return Implies(And(y >= 0, y <= 1), EXP(x * y) <= 1 + (EXP(x) - 1) * y)


@axiom
def second_order(x: Term) -> Term:
    """eˣ ≤ 1 + x + x² for x ≤ 1. For x ≤ 0 it is at most 1 + x + x²/2, and for x ≥ 0 at least."""
    e, square = EXP(x), x * x
    halves = [Implies(x <= 0, e <= 1 + x + square / 2), Implies(x >= 0, e >= 1 + x + square / 2)]
    return And(Implies(x <= 1, e <= 1 + x + square), *halves)


@axiom
def ln_second_order(x: Term) -> Term:
    """ln(1 + t) ≥ t − t² for t ≥ −½, and ln(1 + t) ≥ t − t²/2 for t ≥ 0."""
    t = x - 1
    return And(Implies(2 * t >= -1, LN(x) >= t - t * t), Implies(t >= 0, LN(x) >= t - t * t / 2))
