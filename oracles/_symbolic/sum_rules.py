"""The theory of searches, sums and products: which axioms to state, at which terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

import z3

from halfspec.oracles._symbolic import axioms
from halfspec.oracles._symbolic.binders import INDEX, Bound, bind, bound_at
from halfspec.oracles._symbolic.polynomials import (
    Polynomial,
    added,
    gap,
    indicator,
    is_square,
    polynomial,
    product_of,
    scaled,
    tidied,
    times,
)
from halfspec.oracles._symbolic.reasoning import (
    Question,
    holds_at_every_index,
    is_proved_at_every_index,
    rule,
)
from halfspec.oracles._symbolic.terms import (
    COMPARISONS,
    FALSE,
    TRUE,
    Fact,
    Node,
    Term,
    all_of,
    as_real,
    implication,
    mentions,
    negation,
    node_of,
    walk,
)

CAUCHY_SCHWARZ = "Cauchy–Schwarz"
_ANY = z3.Int("i!any")
_ZERO, _ONE, _MINUS_ONE = map(z3.RealVal, (0, 1, -1))
_MOST_SPLITS = 4
_MOST_COMPARED = 8


@rule("always")
def _searches(question: Question) -> Iterator[Fact]:
    positions = [first for first in question.bound("first") if first.node in question.original]
    located = [found for first in positions if (found := bound_at(node_of(first.sibling("found"))))]
    for found in question.bound("found"):
        if question.may_be(found.node, True):
            for fact in question.state(axioms.search_succeeds, found):
                yield replace(fact, subject=found.term)
    denied = [found for found in question.bound("found") if question.may_be(found.node, False)]
    for found in (*located, *denied):
        for fact in question.state(axioms.search_is_thorough, found, _ANY):
            yield replace(fact, indices=(_ANY,), subject=found.term)


def _summand(s: Bound) -> Polynomial:
    return polynomial(s.at(INDEX))


def _is_simple(p: Polynomial) -> bool:
    """Whether it is one monomial, with nothing that could be taken out of the sum."""
    return list(p.values()) == [1] and all(
        monomial and all(mentions(factor.term, INDEX) for factor in monomial) for monomial in p
    )


def plain_facts(s: Bound) -> list[Fact]:
    """What can be read off a sum's terms."""
    p = _summand(s)
    facts = [axioms.empty_sum(s)]
    if all(coefficient > 0 and is_square(monomial) for monomial, coefficient in p.items()):
        is_count = sum(p.values()) <= 1 and all(f.sort == "Bool" for m in p for f in m)
        facts.append(axioms.sum_of_squares(s, is_count))
    return facts


@rule("always")
def _expansions(question: Question) -> Iterator[Fact]:
    for s in question.bound("sum"):
        yield from question.state(axioms.linearity, s, question.kept(_summand, s))
    for s in question.bound("sum"):
        if question.is_new("plain", s.node):
            yield from question.kept(plain_facts, s)
            for k in question.kept(_only_index, s):
                yield axioms.single_term(s, k)


def _only_index(s: Bound) -> list[Term]:
    """The k of a factor `index == k` in its one monomial."""
    p = _summand(s)
    equations = [f.children for m in p for f in m if f.operator == "="] if _is_simple(p) else []
    sides = [side for pair in equations for side in (pair, pair[::-1])]
    return [k.term for i, k in sides if i.term.eq(INDEX) and not mentions(k.term, INDEX)][:1]


@rule("always")
def _last_terms(question: Question) -> Iterator[Fact]:
    """Where two lengths differ by 1, or one is small."""
    for binder, axiom in (("sum", axioms.last_term), ("product", axioms.last_factor)):
        listed = question.bound("sum" if binder == "sum" else "product")
        lengths = list(dict.fromkeys(node_of(s.length) for s in listed))
        for s in listed:
            shorter = [n.term for n in lengths if question.kept(gap, s.length, n.term) == 1]
            if shorter or (binder == "product" and s.node in question.original):
                yield from question.state(axiom, s, shorter[0] if shorter else s.length - 1)


@rule("estimates")
def _more_last_terms(question: Question) -> Iterator[Fact]:
    for s in question.bound("sum"):
        if s.node in question.original:
            yield from question.state(axioms.last_term, s, tidied(s.length - 1))


@rule("signs")
def _signs(question: Question) -> Iterator[Fact]:
    sums = question.bound("sum")
    for s in sums:
        if s.node in question.original or _is_simple(question.kept(_summand, s)):
            for sign in (_ONE, _MINUS_ONE):
                with_length = "estimates" in question.ideas
                yield from question.state(axioms.largest_term, [(sign, s)], with_length)
        if s.node in question.original:
            for fact in question.state(axioms.term_within_sum, s, _ANY):
                yield replace(fact, indices=(_ANY,))
    for s, t in permutations([s for s in sums if s.node in question.original], 2):
        if s.definition is t.definition and not s.length.eq(t.length):
            yield from question.state(axioms.longer_sum, s, t.length)
    for p in question.bound("product"):
        yield from question.state(axioms.product_sign, p)


# Sums split by their conditions


@rule("cases")
def _cases(question: Question) -> Iterator[Fact]:
    """Split the sums of one length by all of their conditions, so that they share their parts."""
    sums = [s for s in question.bound("sum") if s.node in question.original]
    for s in sums if question.round == 1 else ():
        alike = [t for t in sums if _has_same_length(question, s, t)]
        parts = [part for t in (s, *alike) for part in walk([node_of(t.at(INDEX))])]
        varying = [part for part in dict.fromkeys(parts) if mentions(part.term, INDEX)]
        splits = [
            (part, values)
            for part in varying
            if (values := question.kept(_values_of, question, part, s.length))
        ]
        splits.sort(key=lambda split: (split[0].operator != "apply", split[0].serial))
        cases = [(part.term, values) for part, values in splits]
        ones = bind("sum", _ONE, INDEX, s.length)
        for whole in (s, ones) if cases else ():
            yield axioms.linearity(whole, _by_cases(whole.at(INDEX), cases, 0))


def _has_same_length(question: Question, s: Bound, t: Bound) -> bool:
    return bool(s.length.eq(t.length) or question.kept(_are_equal, question, s.length, t.length))


def _are_equal(question: Question, a: Term, b: Term) -> bool:
    return holds_at_every_index(question, a, a == b)


def _values_of(question: Question, part: Node, length: Term) -> list[Term]:
    """The values that a condition or an entry takes, if they are among −1, 0 and 1."""
    if part.sort == "Bool":
        return [TRUE, FALSE] if part.operator in ("apply", *COMPARISONS) else []
    if part.operator != "apply" or not part.children or bound_at(part):
        return []
    for values in ((0, 1), (-1, 1), (-1, 0, 1)):
        if holds_at_every_index(question, length, z3.Or([part.term == v for v in values])):
            return [part.term.sort().cast(value) for value in values]
    return []


def _by_cases(term: Term, splits: Sequence[tuple[Term, list[Term]]], depth: int) -> Polynomial:
    splits = [(part, values) for part, values in splits if mentions(part, INDEX)]
    if not splits or depth == _MOST_SPLITS:
        return polynomial(term)
    (part, values), *rest = splits
    cases = []
    for value in values:
        holds = part if value.eq(TRUE) else negation(part) if value.eq(FALSE) else part == value
        later = [(z3.substitute(other, (part, value)), others) for other, others in rest]
        inner = _by_cases(z3.substitute(term, (part, value)), later, depth + 1)
        cases.append(times(indicator(holds), inner))
    return added(cases)


# Sums compared term by term


@rule("equal terms")
def _equal_terms(question: Question) -> Iterator[Fact]:
    """Each pair is a small question of its own, however large the terms are."""
    sums = [s for s in question.bound("sum") if s.node in question.original][:_MOST_COMPARED]
    unlike: list[Bound] = []
    for s in sums if question.round == 1 else ():
        twin = next((t for t in unlike if question.kept(_have_equal_terms, question, s, t)), None)
        if twin is None:
            unlike.append(s)
        else:
            differ = axioms.differ_somewhere(s, twin)
            yield Fact(z3.Not(differ), subject=differ)
            yield replace(axioms.equal_terms(s, twin), subject=differ)


def _have_equal_terms(question: Question, s: Bound, t: Bound) -> bool:
    are_equal = as_real(s.at(INDEX)) == as_real(t.at(INDEX))
    if not _has_same_length(question, s, t):
        return False
    return is_proved_at_every_index(question, s.length, are_equal)


@rule("order")
def _order(question: Question) -> Iterator[Fact]:
    """The sums' signs, and which are less than which. Each is a small question of its own."""
    sums = [s for s in question.bound("sum") if question.is_new("order", s.node)]
    sums = [
        s for s in sums if s.node in question.original or _is_simple(question.kept(_summand, s))
    ]
    for s in sums[: 2 * _MOST_COMPARED]:
        zeros = question.kept(bind, "sum", _ZERO, INDEX, s.length)
        attempts = ((zeros, s, True), (zeros, s, False), (s, zeros, False))
        yield from next(filter(None, (_ordered(question, *attempt) for attempt in attempts)), ())
        for t in question.kept(_likely_bounds, s):
            yield from _ordered(question, s, t, False)
        for t, hint in question.kept(_chords, s):
            yield from _ordered(question, s, t, False, hint)


@rule("order")
def _complements(question: Question) -> Iterator[Fact]:
    """The terms where a condition fails are all of them, less those where it holds."""
    for s in question.bound("sum"):
        p = question.kept(_summand, s)
        factors = list(next(iter(p))) if _is_simple(p) else []
        if denial := next((factor for factor in factors if factor.operator == "not"), None):
            factors.remove(denial)
            rest = {tuple(factors): Fraction(1)}
            holding = times(indicator(denial.children[0].term), rest)
            yield from question.state(axioms.linearity, s, added([rest, scaled(holding, -1)]))


@rule("gaps")
def _gaps(question: Question) -> Iterator[Fact]:
    """If no term falls, a sum rises by at least as much as any one term does."""
    sums = [s for s in question.bound("sum") if s.node in question.original][:_MOST_COMPARED]
    for s, t in permutations(sums, 2) if question.round == 1 else ():
        if _has_same_length(question, s, t):
            yield from _ordered(question, s, t, False)


@rule("focus")
def _counts(question: Question) -> Iterator[Fact]:
    """The same for two counts, where it is not known which of them takes in the other."""
    counts = [s for s in question.bound("sum") if s.node in question.original and _is_a_count(s)]
    for s, t in permutations(counts[:_MOST_COMPARED], 2) if question.round == 1 else ():
        if s.length.eq(t.length):
            surplus = bind("sum", as_real(s.at(INDEX)) - as_real(t.at(INDEX)), INDEX, s.length)
            yield replace(axioms.term_within_sum(surplus, _ANY), indices=(_ANY,))


def _is_a_count(s: Bound) -> bool:
    p = _summand(s)
    return list(p.values()) == [1] and all(factor.sort == "Bool" for m in p for factor in m)


def _ordered(question: Question, s: Bound, t: Bound, is_strict: bool, *hints: Fact) -> list[Fact]:
    """What follows if each term of s is proved to be at most, or less than, that of t."""
    a, b = as_real(s.at(INDEX)), as_real(t.at(INDEX))
    holds = a < b if is_strict else a <= b
    if not question.kept(is_proved_at_every_index, question, s.length, holds, *hints):
        return []
    exceeds = axioms.exceeds_somewhere(s, t, False)
    facts = [Fact(z3.Not(exceeds), subject=exceeds)]
    if "gaps" in question.ideas:
        facts.append(replace(axioms.gap_within_gap(s, t, _ANY), indices=(_ANY,), subject=exceeds))
    if is_strict:
        exceeds = axioms.exceeds_somewhere(s, t, True)
        facts.append(Fact(z3.Not(exceeds), subject=exceeds))
    return [*facts, replace(axioms.term_by_term(s, t, is_strict), subject=exceeds)]


def _likely_bounds(s: Bound) -> list[Bound]:
    """The sums that it gives without one of its factors, which may be at most 1."""
    p = _summand(s)
    factors = next(iter(p)) if _is_simple(p) else ()
    rests = dict.fromkeys(factors[:i] + factors[i + 1 :] for i in range(len(factors)))
    return [bind("sum", product_of(rest), INDEX, s.length) for rest in rests]


def _chords(s: Bound) -> list[tuple[Bound, Fact]]:
    """The sum with 1 + (eˣ − 1)·y in place of eˣʸ, where x is the same in every term."""
    chords = []
    for node in walk([node_of(s.at(INDEX))]):
        exponent = polynomial(node.arguments[0]) if node.applies(axioms.EXP) else {}
        if len(exponent) == 1 and mentions(node.term, INDEX):
            ((monomial, coefficient),) = exponent.items()
            y = product_of(factor for factor in monomial if mentions(factor.term, INDEX))
            fixed = (factor for factor in monomial if not mentions(factor.term, INDEX))
            x = product_of(fixed, z3.RealVal(coefficient))
            chord = z3.substitute(s.at(INDEX), (node.term, 1 + (axioms.EXP(x) - 1) * y))
            chords.append((bind("sum", chord, INDEX, s.length), axioms.exp_is_convex(x, y)))
    return chords


@rule("comparisons")
def _comparisons(question: Question) -> Iterator[Fact]:
    sums = [s for s in question.bound("sum") if s.node in question.original][:_MOST_COMPARED]
    for s, t in permutations(sums, 2):
        if _has_same_length(question, s, t):
            yield from question.state(axioms.largest_term, [(_ONE, s), (_MINUS_ONE, t)], False)
    for node in walk([question.goal]):
        if node.is_comparison:
            weighted = question.kept(_combination, node)
            for sign in (1, -1) if weighted else ():
                signed = [(sign * weight, s) for weight, s in weighted]
                yield from question.state(axioms.largest_term, signed, True)
    for s in sums:
        for inner in question.kept(_inner_sums, s):
            yield from question.state(axioms.order_of_summation, s, inner)


def _combination(comparison: Node) -> list[tuple[Term, Bound]]:
    """The sums in the difference of its sides, each with what multiplies it."""
    left, right = comparison.arguments
    weighted = []
    for monomial, coefficient in polynomial(left - right).items():
        bound = [b for factor in monomial if (b := bound_at(factor))]
        sums = [s for s in bound if s.definition.binder == "sum"]
        if sums:
            rest = list(monomial)
            rest.remove(sums[-1].node)
            weighted.append((product_of(rest, z3.RealVal(coefficient)), sums[-1]))
    return weighted


def _inner_sums(s: Bound) -> list[Bound]:
    """The sum of which each of its terms is a multiple, if there is one."""
    p = _summand(s)
    for factor in next(iter(p), ()):
        inner = bound_at(factor)
        if inner and inner.definition.binder == "sum" and not mentions(inner.length, INDEX):
            others = [other for monomial in p for other in monomial if other is not factor]
            is_apart = factor not in set(walk(others))
            if is_apart and all(monomial.count(factor) == 1 for monomial in p):
                return [inner]
    return []


@rule("squares")
def _cauchy_schwarz(question: Question) -> Iterator[Fact]:
    """For sums of x, y and z, where y² is x·z by algebra. `lemmas` proves the inequality."""
    sums = question.bound("sum")
    for y in sums if question.round <= 2 else ():
        alike = [s for s in sums if _has_same_length(question, y, s)]
        ones = question.kept(bind, "sum", _ONE, INDEX, y.length)
        square = times(question.kept(_summand, y), question.kept(_summand, y))
        for x, z in combinations([*alike[: 2 * _MOST_COMPARED], ones], 2):
            p, q = question.kept(_summand, x), question.kept(_summand, z)
            if p != q and times(p, q) == square:
                yield from question.state(_squared, x, y, z)


def _squared(x: Bound, y: Bound, z: Bound) -> Fact:
    premises = [s.length == y.length for s in (x, z) if not s.length.eq(y.length)]
    for s in (x, z):
        if len(plain_facts(s)) == 1:
            premises.append(z3.Not(bind("found", s.at(INDEX) < 0, INDEX, s.length).term))
    a, b, c = (as_real(s.term) for s in (x, y, z))
    return Fact(implication(all_of(premises), b * b <= a * c), source=CAUCHY_SCHWARZ)
