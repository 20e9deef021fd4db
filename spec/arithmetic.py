"""Exact numbers: rationals, and intervals around the few irrational ones."""

from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import Any, TypeAlias

Rational: TypeAlias = int | Fraction
Number: TypeAlias = Rational | float | str
"""What `rational` reads."""
Real: TypeAlias = Any
"""An mpmath interval that is certain to contain the number."""


@cache
def _intervals() -> Any:
    """Made on first use, since a short command would spend a tenth of its time importing mpmath."""
    from mpmath.ctx_iv import MPIntervalContext

    context = MPIntervalContext()
    context.prec = 256
    return context


def __getattr__(name: str) -> Real:
    """The constant `pi`."""
    if name != "pi":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return +_intervals().pi


def rational(value: Number) -> Rational:
    """Read a number exactly. A float counts as the decimal it prints as, so 0.1 is 1/10."""
    if isinstance(value, int | Integral):
        return int(value)
    exact = value if isinstance(value, Fraction) else Fraction(str(value))
    return exact.numerator if exact.denominator == 1 else exact


def probability(name: str, value: Number) -> Fraction:
    """Read an accuracy or a confidence."""
    exact = Fraction(rational(value))
    if not 0 < exact < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value}")
    return exact


def real(value: Rational | Real) -> Real:
    if isinstance(value, int | Fraction):
        return _intervals().mpf(value.numerator) / value.denominator
    return value


def ln(value: Rational | Real) -> Real:
    return _intervals().log(real(value))


def exp(value: Rational | Real) -> Real:
    return _intervals().exp(real(value))


def sqrt(value: Rational | Real) -> Real:
    return _intervals().sqrt(real(value))


def sin(value: Rational | Real) -> Real:
    return _intervals().sin(real(value))


def at_most(left: Rational | Real, right: Rational | Real) -> bool:
    """Whether left ≤ right is certain. Intervals that overlap give False."""
    return bool(real(left).b <= real(right).a)


def ceil(value: Real) -> int:
    """The least integer that is certain to be at least the value."""
    whole = int(value.b)
    return whole if at_most(value, whole) else whole + 1
