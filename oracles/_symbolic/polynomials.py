"""Terms multiplied out, so that those which are equal by algebra look the same.

A factor is a term that is no sum or product. One that is a truth value counts as 1 or 0. A quotient
is a product with a reciprocal, which is right if x / 0 is read as 0, as it is throughout.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import attrgetter, mul
from typing import TypeAlias

import z3

from halfspec.oracles._symbolic.terms import Node, Term, all_of, as_real, negation, node_of

Monomial: TypeAlias = tuple[Node, ...]
Polynomial: TypeAlias = dict[Monomial, Fraction]
_PRIMES = (2, 3, 5, 7, 11, 13)
_MOST_MONOMIALS = 200
"""A product that would have more stays one factor."""


def polynomial(term: Term) -> Polynomial:
    return _expanded(node_of(term), {})


def _expanded(node: Node, known: dict[Node, Polynomial]) -> Polynomial:
    if node not in known:
        result = _expand(node, known)
        known[node] = result if len(result) <= _MOST_MONOMIALS else {(node,): Fraction(1)}
    return known[node]


def _expand(node: Node, known: dict[Node, Polynomial]) -> Polynomial:
    if node.operator == "literal":
        return {(): Fraction(node.value)} if node.value else {}
    if node.operator == "ite":
        condition, yes, no = node.children
        holds = indicator(condition.term)
        fails = indicator(negation(condition.term))
        return added([times(holds, _expanded(yes, known)), times(fails, _expanded(no, known))])
    if node.operator not in ("+", "-", "*", "/", "to_real"):
        return {(node,): Fraction(1)}
    first, *rest = parts = [_expanded(child, known) for child in node.children]
    match node.operator:
        case "-":
            return added([first, scaled(added(rest), -1)]) if rest else scaled(first, -1)
        case "*":
            return reduce(times, parts)
        case "/":
            if divisor := constant_in(rest[0]):
                return scaled(first, 1 / divisor)
            return times(first, {(node_of(1 / node.children[1].term),): Fraction(1)})
    return added(parts)


def indicator(condition: Term) -> Polynomial:
    plain = z3.simplify(condition)
    if z3.is_true(plain) or z3.is_false(plain):
        return {(): Fraction(1)} if z3.is_true(plain) else {}
    if z3.is_and(condition):
        return reduce(times, map(indicator, condition.children()))
    return {(node_of(condition),): Fraction(1)}


def added(parts: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for part in parts:
        for monomial, coefficient in part.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(p: Polynomial, factor: int | Fraction) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in p.items()}


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    products = []
    for left, a in p.items():
        for right, b in q.items():
            factors = left + right
            conditions = {factor for factor in factors if factor.sort == "Bool"}
            if not any(c.operator == "not" and c.children[0] in conditions for c in conditions):
                numbers = [factor for factor in factors if factor.sort != "Bool"]
                monomial = sorted([*conditions, *numbers], key=attrgetter("serial"))
                products.append({tuple(monomial): a * b})
    return added(products)


def constant_in(p: Polynomial) -> Fraction | None:
    """Its value, if it has no factors."""
    return p.get((), Fraction(0)) if p.keys() <= {()} else None


def gap(a: Term, b: Term) -> Fraction | None:
    """a − b, if that is a constant."""
    return constant_in(added([polynomial(a), scaled(polynomial(b), -1)]))


def is_square(monomial: Monomial) -> bool:
    return all(factor.sort == "Bool" or monomial.count(factor) % 2 == 0 for factor in monomial)


def product_of(factors: Iterable[Node], *more: Term) -> Term:
    """As a real term."""
    listed = list(factors)
    numbers = [*(as_real(factor.term) for factor in listed if factor.sort != "Bool"), *more]
    product = reduce(mul, numbers) if numbers else z3.RealVal(1)
    conditions = [factor.term for factor in listed if factor.sort == "Bool"]
    return z3.If(all_of(conditions), product, 0) if conditions else product


def tidied(term: Term) -> Term:
    """A whole term, with what cancels taken out if it is linear."""
    linear = linear_term(polynomial(term))
    return term if linear is None else linear


def linear_term(p: Polynomial) -> Term | None:
    """As a whole term, if it is linear in whole numbers with whole coefficients."""
    if any(len(monomial) > 1 or any(f.sort != "Int" for f in monomial) for monomial in p):
        return None
    if any(coefficient.denominator != 1 for coefficient in p.values()):
        return None
    constant = int(p.pop((), 0))
    parts = [
        factor.term if coefficient == 1 else int(coefficient) * factor.term
        for (factor,), coefficient in sorted(p.items(), key=lambda entry: entry[0][0].serial)
    ]
    if constant or not parts:
        parts.append(z3.IntVal(constant))
    return reduce(lambda a, b: a + b, parts)


def factors_of(x: Node) -> list[tuple[Term, int]]:
    """Terms whose powers multiply to x. A constant is split into small primes."""
    if x.operator == "to_real":
        return factors_of(x.children[0])
    if x.operator == "*":
        return [factor for child in x.children for factor in factors_of(child)]
    if x.operator == "/":
        top, bottom = map(factors_of, x.children)
        return [*top, *((y, -k) for y, k in bottom)]
    if x.operator != "literal" or x.value <= 0 or x.value == 1:
        return [(as_real(x.term), 1)]
    factors, rest = Counter[Fraction](), x.value
    for prime in _PRIMES:
        while rest.numerator % prime == 0 or rest.denominator % prime == 0:
            sign = 1 if rest.numerator % prime == 0 else -1
            factors[Fraction(prime)] += sign
            rest /= Fraction(prime) ** sign
    return [(z3.RealVal(y), k) for y, k in (*factors.items(), (rest, 1)) if y != 1]
