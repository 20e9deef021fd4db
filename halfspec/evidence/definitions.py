"""That the definitions under the claims say no as well as yes.

A claim such as "the hypothesis is in the class" is empty if the class admits everything. Each
function gives a few checks and mutants, which a claim's plan takes in.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Any

from halfspec import impl, spec
from halfspec.extend import Exhaustive, Mutant, Plan, grid
from halfspec.spec.arithmetic import at_most
from halfspec.spec.claims.ptf import two_majorities
from halfspec.spec.degree import both_majorities, is_dual_witness, sign_approximation
from halfspec.spec.laws import at_most_heads
from halfspec.spec.lecture_bounds import printed_term_length

_TREE = spec.Branch(4, spec.Leaf(1), spec.Branch(2, spec.Leaf(-1), spec.Leaf(1)))
_HEAVY, _LIGHT = spec.Halfspace((0, 1, 0, -1), -1), spec.Halfspace((1, 0, 0, 0))
_OF_SIZE_THREE: dict[type, list[Any]] = {
    spec.Conjunctions: [spec.Conjunction(frozenset({1, -2, 4}))],
    spec.Disjunctions: [spec.Disjunction(frozenset({1, 3, -4}))],
    spec.Dnfs: [spec.Dnf(tuple(map(frozenset, [{1}, {2, -4}, {3}])))],
    spec.DecisionLists: [spec.DecisionList(((frozenset({1}), 1), (frozenset({2, 3, -4}), -1)), 1)],
    spec.DecisionTrees: [_TREE],
    spec.WeightedHalfspaces: [_HEAVY],
    spec.Intersections: [spec.Intersection(_HEAVY, _LIGHT), spec.Intersection(_LIGHT, _HEAVY)],
    spec.PolynomialThresholds: [spec.PolynomialThreshold((((1,), 2), ((1, 2, 4), -1)))],
}
"""Members of each class, which all mention x₄."""


def a_class_has_just_its_members(kind: type, n: int, size: int, has: Callable[..., bool]) -> bool:
    """A function is in the class of its own kind, if its variables and its size fit."""
    has_a_weight_each = kind in (spec.WeightedHalfspaces, spec.Intersections)
    fits = size >= 3 and (n == 4 if has_a_weight_each else n >= 4)
    return not has(kind(n, size), "no function") and all(
        has(kind(n, size), f) == (fits and own is kind)
        for own, members in _OF_SIZE_THREE.items()
        for f in members
    )


def classes_on_the_cube() -> Plan:
    return Plan(
        parts={"has": lambda hypotheses, f: f in hypotheses},
        checks=[
            Exhaustive(
                a_class_has_just_its_members,
                "each class on the cube refuses other kinds, larger sizes and more variables",
                lambda: grid(kind=list(_OF_SIZE_THREE), n=(3, 4, 5), size=(2, 3, 4)),
            )
        ],
        mutants=[Mutant("the size is not checked", has=lambda c, f: f in type(c)(c.n, 99))],
    )


def a_domain_has_just_its_points(n: int, k: int, has_point: Callable[..., bool]) -> bool:
    """C_{n,k} has at most k nonzeros, a ranking's point is e_i − e_j, and the cube's has no 0."""
    for row in product((-1, 0, 1), repeat=4):
        x, inside = tuple(i * value for i, value in enumerate(row, 1) if value), not any(row[n:])
        expected = [
            (spec.Halfspaces(n, k), len(x) <= k),
            (spec.BinaryHalfspaces(n, k), len(x) <= k),
            (spec.Rankings(n), row.count(1) == row.count(-1) == 1),
            (spec.Conjunctions(n, k), all(row[:n])),
        ]
        if any(has_point(hypotheses, x) != (inside and fits) for hypotheses, fits in expected):
            return False
    return True


def domains() -> Plan:
    return Plan(
        parts={"has_point": lambda hypotheses, x: hypotheses.has_point(x)},
        checks=[
            Exhaustive(
                a_domain_has_just_its_points,
                "each domain refuses the vectors that are outside it",
                lambda: grid(n=(2, 3, 4), k=(1, 2, 3)),
            )
        ],
        mutants=[Mutant("any short vector will do", has_point=lambda c, x: len(x) <= c.n)],
    )


def each_clause_gives_both_examples(weights: tuple[Fraction, ...], d_phi: Any) -> bool:
    """D_φ splits each clause's share of the weight evenly between (x, +1) and (−x, −1)."""
    phi = spec.Formula(4, ((1, -2, 3), (-1, 2, 4)), "maj", weights)
    first, second = (weight / (2 * sum(weights)) for weight in weights)
    expected = {
        ((1, -2, 3), 1): first,
        ((-1, 2, -3), -1): first,
        ((-1, 2, 4), 1): second,
        ((1, -2, -4), -1): second,
    }
    whole = phi.whole_weights
    is_in_proportion = whole[1] > 0 and Fraction(*whole) == first / second
    return dict(d_phi(phi)) == expected and is_in_proportion


def weighted_formulas() -> Plan:
    def unweighted(phi: spec.Formula) -> spec.Distribution:
        return impl.formula_distribution(spec.Formula(phi.n, phi.clauses, "maj"))

    weights = list(product((Fraction(1), Fraction(2, 3), Fraction(5, 2)), repeat=2))
    return Plan(
        parts={"d_phi": impl.formula_distribution},
        checks=[
            Exhaustive(
                each_clause_gives_both_examples,
                "D_φ has both examples of each clause, at any rational weights",
                lambda: grid(weights=weights),
            )
        ],
        mutants=[Mutant("D_φ ignores the weights", d_phi=unweighted)],
    )


def the_sums_decide_both_majorities(n: int, of_sums: Callable[[int, int], int]) -> bool:
    """MAJ_n(x) ∧ MAJ_n(y) is a function of Σx and Σy."""
    f = two_majorities(n)
    return all(
        f(x) == of_sums(sum(map(spec.sign, x[:n])), sum(map(spec.sign, x[n:])))
        for x in spec.cube(2 * n)
    )


def sums_of_majorities() -> Plan:
    return Plan(
        parts={"of_sums": both_majorities},
        checks=[
            Exhaustive(
                the_sums_decide_both_majorities,
                "the function of two sums is the intersection of two majorities",
                lambda: grid(n=(1, 3)),
            )
        ],
        mutants=[Mutant("one majority is enough", of_sums=lambda a, b: spec.sign(max(a, b)))],
    )


def the_tail_is_the_binomial_sum(most: int, tosses: int, p: Fraction, tail: Any) -> bool:
    """Pr[Bin(m, p) ≤ t] = Σ_{j ≤ t} C(m, j)·p^j·(1 − p)^(m − j), at p = 0 and 1 too."""
    counts = range(min(most, tosses) + 1)
    terms = (comb(tosses, j) * p**j * (1 - p) ** (tosses - j) for j in counts)
    return bool(tail(most, tosses, p) == sum(terms))


def binomial_tail() -> Plan:
    chances = [Fraction(fifths, 5) for fifths in range(6)]
    return Plan(
        parts={"tail": at_most_heads},
        checks=[
            Exhaustive(
                the_tail_is_the_binomial_sum,
                "the exact tail is the binomial sum, for up to 4 tosses",
                lambda: grid(most=range(-1, 6), tosses=range(5), p=chances),
            )
        ],
        mutants=[Mutant("the tail is strict", tail=lambda t, m, p: at_most_heads(t - 1, m, p))],
    )


def a_false_certificate_is_refused(n: int, is_witness: Callable[..., bool]) -> bool:
    """Equal masses show that parity has degree n. Other masses, or other points, show nothing."""

    def parity(x: spec.Vector) -> int:
        return prod(map(spec.sign, x))

    masses, corner = dict.fromkeys(spec.cube(n), 1), tuple(range(1, n + 1))
    false: list[dict[spec.Vector, int]] = [
        {},
        dict.fromkeys(masses, 0),
        dict.fromkeys(masses, -1),
        {**masses, corner: 2},
        dict.fromkeys(spec.cube(n + 1), 1),
    ]
    return (
        is_witness(masses, parity, n, n)
        and not is_witness(masses, parity, n, n + 1)
        and not any(is_witness(other, parity, n, n) for other in false)
    )


def degree_certificates() -> Plan:
    def forgets_a_degree(masses: Any, f: Any, n: int, degree: int) -> bool:
        return is_dual_witness(masses, f, n, degree - 1)

    return Plan(
        parts={"is_witness": is_dual_witness},
        checks=[
            Exhaustive(
                a_false_certificate_is_refused,
                "the checker of lower bounds on the degree refuses false ones",
                lambda: grid(n=(1, 2, 3)),
            )
        ],
        mutants=[Mutant("the top degree is not checked", is_witness=forgets_a_degree)],
    )


def a_sparse_class_has_just_its_members(n: int, is_member: Callable[..., bool]) -> bool:
    """A member has n weights or n players, and a binary one has weights ±1 and no bias."""
    binary = spec.Halfspace((1, -1, 1))
    real = [spec.Halfspace((1, -1, 0)), spec.Halfspace((1, 2, 1)), spec.Halfspace((1, -1, 1), 1)]
    ranking = spec.Ranking((2, 3, 1))
    members: dict[object, list[Any]] = {
        spec.Halfspaces(n, 3): [binary, *real],
        spec.BinaryHalfspaces(n): [binary],
        spec.Rankings(n): [ranking],
    }
    return all(
        is_member(hypotheses, h) == (n == 3 and h in own)
        for hypotheses, own in members.items()
        for h in (binary, *real, ranking)
    )


def a_tie_is_decided_exactly(weights: tuple[Any, ...], halfspace: Any) -> bool:
    """A weight counts as the decimal that it prints as, so these add up to 0, whose sign is +1."""
    h = halfspace(weights)
    return bool(h((1, 2, 3)) == h((-1, -2, -3)) == 1)


def sparse_classes() -> Plan:
    def in_binary(weights: Any) -> spec.Halfspace:
        return spec.Halfspace(tuple(map(Fraction, weights)))

    def fewer_will_do(hypotheses: Any, h: Any) -> bool:
        return any(h in replace(hypotheses, n=n) for n in range(hypotheses.n + 1))

    return Plan(
        parts={"is_member": lambda hypotheses, h: h in hypotheses, "halfspace": spec.Halfspace},
        checks=[
            Exhaustive(
                a_sparse_class_has_just_its_members,
                "each class over sparse vectors refuses other kinds and other dimensions",
                lambda: grid(n=(2, 3, 4)),
            ),
            Exhaustive(
                a_tie_is_decided_exactly,
                "a point on the boundary is positive, whatever kind of number the weights are",
                lambda: grid(weights=[(1, 2, -3), (0.1, 0.2, -0.3), (1, 0.1, -1.1)]),
            ),
        ],
        mutants=[
            Mutant("fewer weights will do", is_member=fewer_will_do),
            Mutant("a float counts as its binary value", halfspace=in_binary),
        ],
    )


def the_length_is_the_printed_one(doublings: int, s: int, printed: Any) -> bool:
    """r = 10 log₂(s/ε) is 10j where s/ε = 2^j. A longer r would pass every other check."""
    r, slack = printed(s, Fraction(s, 2**doublings)), Fraction(1, 10**6)
    return at_most(10 * doublings - slack, r) and at_most(r, 10 * doublings + slack)


def the_learner_keeps_the_printed_length(n: int, doublings: int, learners_length: Any) -> bool:
    """The learner's r is at least the printed one, unless that is more than n."""
    r = learners_length(n, 2, Fraction(2, 2**doublings), Fraction(1, 10))
    return bool(min(n, 10 * doublings) <= r <= n)


def printed_length() -> Plan:
    return Plan(
        parts={"printed": printed_term_length, "learners_length": spec.dnf_term_length},
        checks=[
            Exhaustive(
                the_length_is_the_printed_one,
                "r is the printed one, and no longer",
                lambda: grid(doublings=(3, 4, 9), s=(1, 2, 5)),
            ),
            Exhaustive(
                the_learner_keeps_the_printed_length,
                "the learner's terms are as long as the printed r",
                lambda: grid(n=(20, 100), doublings=(3, 9)),
            ),
        ],
        mutants=[
            Mutant("20 stands for 10", printed=lambda s, e: 2 * printed_term_length(s, e)),
            Mutant("the learner stops at 10 literals", learners_length=lambda n, *_: min(n, 10)),
        ],
    )


def the_sign_is_exact_at_powers_of_two(levels: int, quotient: Any) -> bool:
    """Beigel, Reingold and Spielman's quotient is exactly ±1 at ±2^i, for each i ≤ ℓ."""
    values = [(b, *quotient(b * 2**i, levels)) for i in range(levels + 1) for b in (1, -1)]
    return all(numerator == b * denominator != 0 for b, numerator, denominator in values)


def approximate_sign() -> Plan:
    return Plan(
        parts={"quotient": sign_approximation},
        checks=[
            Exhaustive(
                the_sign_is_exact_at_powers_of_two,
                "the approximate sign is exact at the powers of two, for up to 12 levels",
                lambda: grid(levels=range(1, 13)),
            )
        ],
        mutants=[Mutant("a level is lost", quotient=lambda t, k: sign_approximation(t, k - 1))],
    )
