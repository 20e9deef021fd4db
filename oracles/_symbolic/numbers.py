"""Python's exact arithmetic, on numbers that may be unknown."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any

import z3

from halfspec.oracles._symbolic.paths import current, fresh, learn, refuse, require
from halfspec.oracles._symbolic.solver import FALSE, TRUE, Term


class Kind(IntEnum):
    """The Python type of a number. Arithmetic gives the later of its operands' kinds."""

    BOOL = 0
    INT = 1
    RATIONAL = 2
    """An int or a Fraction."""
    FRACTION = 3
    REAL = 4
    """One of spec's intervals, read as the number that it encloses."""


@dataclass(frozen=True, eq=False)
class Number:
    term: Term
    kind: Kind

    def __bool__(self) -> bool:
        raise TypeError("an unknown number has no truth value")


KINDS = {bool: Kind.BOOL, int: Kind.INT, Fraction: Kind.FRACTION}
POWER = z3.Function("power", z3.RealSort(), z3.IntSort(), z3.RealSort())
_WIDEST_GAP = 16
"""Between the exponents of two powers that are compared."""


def is_number(value: object) -> bool:
    return isinstance(value, Number) or type(value) in KINDS


def kind_of(value: Any) -> Kind:
    if not is_number(value):
        refuse(f"arithmetic on a {type(value).__name__}")
    return value.kind if isinstance(value, Number) else KINDS[type(value)]


def term_of(value: Any, least: Kind = Kind.INT) -> Term:
    """The number as a term, of the sort that arithmetic with the kind `least` needs."""
    kind = kind_of(value)
    is_whole = max(kind, least) <= Kind.INT
    if not isinstance(value, Number):
        return z3.IntVal(int(value)) if is_whole else z3.RealVal(str(Fraction(value)))
    term = z3.If(value.term, 1, 0) if kind == Kind.BOOL else value.term
    return z3.ToReal(term) if kind <= Kind.INT and not is_whole else term


def whole(value: Any) -> Term:
    if kind_of(value) > Kind.INT:
        refuse("a fraction where a whole number belongs")
    return term_of(value)


def integer(term: Term) -> Any:
    return term.as_long() if z3.is_int_value(term) else Number(term, Kind.INT)


def boolean(term: Term) -> Any:
    if term.eq(TRUE) or term.eq(FALSE):
        return term.eq(TRUE)
    return Number(term, Kind.BOOL)


def is_nonzero(value: Any) -> Term:
    if not isinstance(value, Number):
        return TRUE if value else FALSE
    return value.term if value.kind == Kind.BOOL else compare(operator.ne, value, 0)


def compare(relation: Callable[[Any, Any], Any], a: Any, b: Any) -> Term:
    kind = max(kind_of(a), kind_of(b))
    if kind == Kind.REAL:
        refuse("a comparison of intervals, other than by at_most")
    if not (isinstance(a, Number) or isinstance(b, Number)):
        return TRUE if relation(a, b) else FALSE
    return relation(term_of(a, kind), term_of(b, kind))


def common_kind(values: Iterable[Any]) -> Kind | None:
    """A kind that covers all of these numbers, if there is one."""
    kinds = set(map(kind_of, values))
    if len(kinds) == 1:
        return kinds.pop()
    return None if kinds & {Kind.BOOL, Kind.REAL} else Kind.RATIONAL


def sort_of(kind: Kind) -> Any:
    return (
        z3.BoolSort() if kind == Kind.BOOL else z3.IntSort() if kind == Kind.INT else z3.RealSort()
    )


def unknown_number(name: str, kind: Kind, *indices: Term) -> Number:
    return Number(fresh(name, sort_of(kind), *indices), kind)


def calculate(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    kinds = {kind_of(a), kind_of(b)}
    kind = max(*kinds, Kind.INT)
    if operation is operator.pow:
        return _power(a, b)
    if kind == Kind.REAL and kinds & {Kind.RATIONAL, Kind.FRACTION}:
        refuse("arithmetic between a fraction and an interval")
    if operation in (operator.lshift, operator.rshift):
        by = operator.mul if operation is operator.lshift else operator.floordiv
        return calculate(by, integer(whole(a)), _power(2, b))
    if operation is operator.truediv and kind < Kind.FRACTION:
        refuse("a division that may give a float")
    if operation in (operator.truediv, operator.floordiv, operator.mod):
        require(term_of(b) != 0 if isinstance(b, Number) else is_nonzero(b), "a divisor may be 0")
    if not (isinstance(a, Number) or isinstance(b, Number)):
        return operation(a, b)
    if operation in (operator.floordiv, operator.mod):
        top, bottom = whole(a), whole(b)
        # Z3 leaves a positive remainder, and Python one with the divisor's sign.
        if operation is operator.mod:
            return Number(z3.If(bottom > 0, top % bottom, -(-top % -bottom)), kind)
        return Number(z3.If(bottom > 0, top / bottom, -top / -bottom), kind)
    if operation in (operator.add, operator.sub) and type(b) is int and b == 0:
        return Number(term_of(a, kind), kind)
    if operation is operator.add and type(a) is int and a == 0:
        return Number(term_of(b, kind), kind)
    if operation is operator.mul:
        return Number(_product(term_of(a, kind), term_of(b, kind)), kind)
    return Number(operation(term_of(a, kind), term_of(b, kind)), kind)


def _product(a: Term, b: Term) -> Term:
    """A factor that is one of two constants, such as a sign, keeps the arithmetic linear."""
    for factor, other in ((a, b), (b, a)):
        choice = factor.arg(0) if z3.is_to_real(factor) else factor
        if z3.is_app_of(choice, z3.Z3_OP_ITE) and all(map(z3.is_int_value, choice.children()[1:])):
            condition, first, second = choice.children()
            return z3.If(condition, first.as_long() * other, second.as_long() * other)
    return a * b


def _power(base: Any, exponent: Any) -> Any:
    kind, e = max(kind_of(base), Kind.INT), whole(exponent)
    require(compare(operator.ge, exponent, 0), "an exponent may be negative")
    if not isinstance(exponent, Number):
        if not isinstance(base, Number):
            return base**exponent
        return Number(z3.Product([term_of(base, kind)] * exponent or [term_of(1, kind)]), kind)
    power = POWER(term_of(base, Kind.REAL), e)
    _describe_power(power)
    if kind > Kind.INT:
        return Number(power, kind)
    rounded = unknown_number("power", kind)
    learn(z3.ToReal(rounded.term) == power)
    return rounded


def _describe_power(power: Term) -> None:
    """Z3 knows a power by these facts alone. The third is Bernoulli's inequality."""
    b, e = power.children()
    learn(z3.And(z3.Implies(e == 0, power == 1), z3.Implies(e == 1, power == b)))
    learn(z3.And(z3.Implies(b > 0, power > 0), z3.Implies(b >= 0, power >= 0)))
    learn(z3.Implies(b >= 0, power >= 1 + z3.ToReal(e) * (b - 1)))
    if z3.is_rational_value(b):
        small = range(2, _WIDEST_GAP + 1)
        learn(
            z3.And([z3.Implies(e == k, power == z3.RealVal(b.as_fraction() ** k)) for k in small])
        )
    for other in current().notes:
        if z3.is_app(other) and other.decl() == POWER and other.arg(0).eq(b):
            gap = z3.simplify(e - other.arg(1))
            if z3.is_int_value(gap) and 0 < abs(gap.as_long()) <= _WIDEST_GAP:
                low, high = (other, power) if gap.as_long() > 0 else (power, other)
                step = z3.Product([b] * abs(gap.as_long()))
                learn(z3.Implies(low.arg(1) >= 0, high == step * low))
    current().notes.append(power)
