"""Python's exact arithmetic, on numbers that may be unknown."""

import operator
from collections.abc import Callable
from typing import Any

import z3

from halfspec.oracles._symbolic.axioms import FLOOR, POWER, SHIFT, WHOLE_POWER
from halfspec.oracles._symbolic.function_rules import basic_facts
from halfspec.oracles._symbolic.paths import (
    decide,
    fresh,
    learn,
    learn_fact,
    note_size,
    refuse,
    require,
    soon_proves,
    trust,
)
from halfspec.oracles._symbolic.terms import (
    BOOL,
    FALSE,
    INT,
    REAL,
    TRUE,
    Term,
    any_of,
    negation,
    node_of,
)
from halfspec.oracles._symbolic.values import Kind, Number, is_no_int, kind_of, term_of

_LONGEST_PRODUCT = 16
"""A higher power of an unknown is not written out."""


def whole(value: Any) -> Term:
    if kind_of(value) > Kind.INT:
        refuse("a fraction where a whole number belongs", "Round it, with int or math.ceil.")
    return term_of(value)


def integer(term: Term) -> Any:
    return term.as_long() if z3.is_int_value(term) else Number(term, Kind.INT)


def boolean(term: Term) -> Any:
    if term.eq(TRUE) or term.eq(FALSE):
        return term.eq(TRUE)
    return Number(term, Kind.BOOL)


def real_number(term: Term) -> Number:
    trust("precision")
    return Number(term, Kind.REAL, TRUE)


def is_nonzero(value: Any) -> Term:
    if not isinstance(value, Number):
        return TRUE if value else FALSE
    return value.term if value.kind == Kind.BOOL else compare(operator.ne, value, 0)


def compare(relation: Callable[[Any, Any], Any], a: Any, b: Any) -> Term:
    kind = max(kind_of(a), kind_of(b))
    if not (isinstance(a, Number) or isinstance(b, Number)):
        return TRUE if relation(a, b) else FALSE
    if relation is operator.ne:
        return z3.Not(compare(operator.eq, a, b))
    left, right = term_of(a, kind), term_of(b, kind)
    if kind == Kind.REAL:
        # The solver does better without a logarithm under a fraction's bar.
        if z3.is_div(right) and soon_proves(right.arg(1) > 0, "a divisor is positive"):
            left, right = left * right.arg(1), right.arg(0)
        elif z3.is_div(left) and soon_proves(left.arg(1) > 0, "a divisor is positive"):
            left, right = left.arg(0), right * left.arg(1)
    return relation(left, right)


def sort_of(kind: Kind) -> Any:
    return BOOL if kind == Kind.BOOL else INT if kind == Kind.INT else REAL


def unknown_number(name: str, kind: Kind, *indices: Term) -> Number:
    return Number(fresh(name, sort_of(kind), *indices), kind)


def applied(function: Any, *arguments: Term) -> Term:
    """One of the axioms' functions, with the plainest facts about this value of it."""
    term = function(*arguments)
    for fact in basic_facts(node_of(term)):
        learn_fact(fact)
    return term


def round_down(value: Any) -> Any:
    if kind_of(value) <= Kind.INT:
        return integer(whole(value))
    return integer(applied(FLOOR, value.term)) if isinstance(value, Number) else value // 1


def negated(value: Any) -> Any:
    return calculate(operator.sub, 0, value)


def calculate(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    kind = max(kind_of(a), kind_of(b), Kind.INT)
    if operation is operator.pow:
        return _power(a, b)
    if operation in (operator.lshift, operator.rshift):
        require(compare(operator.ge, b, 0), "a shift may be negative")
        if operation is operator.rshift and isinstance(b, Number):
            return integer(applied(SHIFT, whole(a), whole(b)))
        by = operator.mul if operation is operator.lshift else operator.floordiv
        return calculate(by, integer(whole(a)), _power(2, b))
    no_int = any_of([is_no_int(a), is_no_int(b)])
    if operation in (operator.truediv, operator.floordiv, operator.mod):
        require(is_nonzero(b), "a divisor may be 0")
        learn(is_nonzero(b))  # The quotient outlives the turn of a loop, and so must this.
    if operation is operator.truediv:
        _rule_out_floats(no_int, "a division of two ints", "Write Fraction(a, b).")
        kind, no_int = max(kind, Kind.FRACTION), TRUE
    if not (isinstance(a, Number) or isinstance(b, Number)):
        return operation(a, b)
    if operation in (operator.floordiv, operator.mod):
        return _divided(a, b, kind)[operation is operator.mod]
    x, y = term_of(a, kind), term_of(b, kind)
    if operation in (operator.add, operator.sub) and type(b) is int and b == 0:
        return Number(x, kind, no_int)
    if operation is operator.add and type(a) is int and a == 0:
        return Number(y, kind, no_int)
    return Number(_product(x, y) if operation is operator.mul else operation(x, y), kind, no_int)


def _rule_out_floats(is_exact: Term, what: str, advice: str) -> None:
    if not soon_proves(is_exact, "no float arises"):
        refuse(f"{what}, which gives a float", advice)


def _divided(a: Any, b: Any, kind: Kind) -> tuple[Any, Any]:
    """The quotient and the remainder."""
    if kind == Kind.REAL:
        refuse("// or % of a real number", "Use math.floor.")
    if kind > Kind.INT:
        quotient = integer(applied(FLOOR, term_of(a, kind) / term_of(b, kind)))
        return quotient, calculate(operator.sub, a, calculate(operator.mul, quotient, b))
    top, bottom = whole(a), whole(b)
    if type(b) is int and b > 0:
        return integer(top / bottom), integer(top % bottom)
    # Z3 leaves a positive remainder, and Python one with the divisor's sign.
    return (
        integer(z3.If(bottom > 0, top / bottom, -top / -bottom)),
        integer(z3.If(bottom > 0, top % bottom, -(-top % -bottom))),
    )


def _product(a: Term, b: Term) -> Term:
    """A factor that is one of two constants, such as a sign, keeps the arithmetic linear."""
    for factor, other in ((a, b), (b, a)):
        choice = factor.arg(0) if z3.is_to_real(factor) else factor
        if z3.is_app_of(choice, z3.Z3_OP_ITE) and all(map(z3.is_int_value, choice.children()[1:])):
            condition, first, second = choice.children()
            return z3.If(condition, first.as_long() * other, second.as_long() * other)
    return a * b


def _power(base: Any, exponent: Any) -> Any:
    kind = max(kind_of(base), Kind.INT)
    if kind_of(exponent) > Kind.INT:
        refuse("a power whose exponent is not an int", "Write exp(y * ln(x)).")
    is_negative = compare(operator.lt, exponent, 0)
    if not is_no_int(base).eq(TRUE):
        require(negation(is_negative), "an int's exponent may be negative, which gives a float")
    elif not soon_proves(negation(is_negative), "an exponent's sign") and decide(is_negative):
        return calculate(operator.truediv, 1, _power(base, negated(exponent)))
    if not isinstance(exponent, Number) and exponent >= 0:
        if not isinstance(base, Number):
            return base**exponent
        if exponent <= _LONGEST_PRODUCT:
            term = term_of(1, kind) if exponent == 0 else term_of(base, kind)
            for _ in range(exponent - 1):
                term = term * term_of(base, kind)
            return Number(term, kind, is_no_int(base))
    note_size(whole(exponent))
    power = applied(POWER, term_of(base, Kind.REAL), whole(exponent))
    if kind > Kind.INT:
        return Number(power, kind, is_no_int(base))
    return Number(applied(WHOLE_POWER, whole(base), whole(exponent)), kind)
