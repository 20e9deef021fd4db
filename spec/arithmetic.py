"""Exact numbers: rationals, and real numbers that are known by their formulas.

A comparison or a rounding gives the true answer, or else raises `Undecided`. It never guesses.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from numbers import Integral
from typing import Any, TypeAlias

from halfspec.spec.errors import HalfspecError

__all__ = [
    "MOST_BITS",
    "Rational",
    "Real",
    "Undecided",
    "at_most",
    "ceil",
    "exp",
    "ln",
    "log2",
    "rational",
    "real",
    "sqrt",
]

Rational: TypeAlias = int | Fraction
Number: TypeAlias = Rational | float | str
"""What `rational` reads."""

MOST_BITS = 4096
"""The precision at which two numbers that still look equal are given up on."""
_FIRST_BITS = 64
_LONGEST_POWER = 100_000
"""In bits. A longer power of a rational is kept as a formula."""
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}


class Undecided(HalfspecError, ArithmeticError):
    """Two real numbers agree to `MOST_BITS` bits. They may be equal, which no precision shows."""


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


class Real:
    """A real number, from `real`, `ln`, `exp` or `sqrt`. It mixes with ints and Fractions.

    It keeps its formula, so that the interval around it can be narrowed as far as a question needs.
    """

    def __init__(self, operation: str, *operands: "Real", exact: Fraction | None = None) -> None:
        self._operation = operation
        self._operands = operands
        self._exact = exact
        self._bits = 0
        self._ends: Any = None
        written = operation if exact is None else f"{exact.numerator:x}/{exact.denominator:x}"
        parts = [written.encode(), *(operand._formula for operand in operands)]
        self._formula: bytes = blake2b(b" ".join(parts), digest_size=32).digest()

    def __add__(self, other: "Rational | Real") -> "Real":
        return _calculate("+", self, real(other))

    def __radd__(self, other: Rational) -> "Real":
        return real(other) + self

    def __sub__(self, other: "Rational | Real") -> "Real":
        return _calculate("-", self, real(other))

    def __rsub__(self, other: Rational) -> "Real":
        return real(other) - self

    def __mul__(self, other: "Rational | Real") -> "Real":
        return _calculate("*", self, real(other))

    def __rmul__(self, other: Rational) -> "Real":
        return real(other) * self

    def __truediv__(self, other: "Rational | Real") -> "Real":
        if not other:
            raise ZeroDivisionError("division by zero")
        return _calculate("/", self, real(other))

    def __rtruediv__(self, other: Rational) -> "Real":
        return real(other) / self

    def __pow__(self, exponent: "Rational | Real") -> "Real":
        power = real(exponent)._exact
        if power is None or power.denominator > 1:
            return exp(ln(self) * exponent)
        if power < 0:
            return 1 / self**-power
        if self._exact is not None and power * _length(self._exact) > _LONGEST_POWER:
            return Real("**", self, real(power))
        return _calculate("**", self, real(power))

    def __rpow__(self, base: Rational) -> "Real":
        return real(base) ** self

    def __neg__(self) -> "Real":
        return 0 - self

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return Real("fabs", self) if self._exact is None else real(abs(self._exact))

    def __lt__(self, other: "Rational | Real") -> bool:
        return (self - other)._sign() < 0

    def __le__(self, other: "Rational | Real") -> bool:
        return (self - other)._sign() <= 0

    def __gt__(self, other: "Rational | Real") -> bool:
        return (self - other)._sign() > 0

    def __ge__(self, other: "Rational | Real") -> bool:
        return (self - other)._sign() >= 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Fraction | Real) and not self - other

    def __bool__(self) -> bool:
        return self._sign() != 0

    def __ceil__(self) -> int:
        if self._exact is not None:
            return math.ceil(self._exact)
        narrow = self._narrowed(lambda interval: interval.delta <= 0.25)
        nearby = int(narrow.a)
        return next(whole for whole in range(nearby - 1, nearby + 3) if self <= whole)

    def __floor__(self) -> int:
        return -math.ceil(-self)

    def __float__(self) -> float:
        try:
            interval = self._narrowed(lambda around: around.delta * 2**54 <= abs(around).a)
        except Undecided:
            return 0.0
        return float(interval.mid)

    def __repr__(self) -> str:
        return f"about {float(self):.6g}" if self._exact is None else f"real({self._exact})"

    @property
    def b(self) -> float:
        return float(self)

    def _sign(self) -> int:
        if self._exact is not None:
            return (self._exact > 0) - (self._exact < 0)
        interval = self._narrowed(lambda around: around.a > 0 or around.b < 0 or around.delta == 0)
        return int(interval.a > 0) - int(interval.b < 0)

    def _narrowed(self, is_enough: Callable[[Any], bool]) -> Any:
        bits = _FIRST_BITS
        while bits <= MOST_BITS:
            self._enclose(bits)
            if is_enough(interval := _intervals(bits).make_mpf(self._ends)):
                return interval
            bits *= 4
        raise Undecided(f"{MOST_BITS} bits do not settle this comparison, which may be a tie")

    def _enclose(self, bits: int) -> None:
        """Work out the intervals from the operands up. A long sum is too deep for recursion."""
        waiting = [self]
        while waiting:
            number = waiting.pop()
            if number._bits >= bits:
                continue
            if coarse := [operand for operand in number._operands if operand._bits < bits]:
                waiting += [number, *coarse]
            else:
                number._ends, number._bits = number._from_operands(_intervals(bits))._mpi_, bits

    def _from_operands(self, context: Any) -> Any:
        if self._exact is not None:
            return context.mpf(self._exact.numerator) / self._exact.denominator
        operands = [context.make_mpf(operand._ends) for operand in self._operands]
        if self._operation == "pi":
            return +context.pi
        if self._operation == "**":
            return operands[0] ** int(self._operands[1]._exact or 0)
        if self._operation in _OPERATORS:
            return _OPERATORS[self._operation](*operands)
        return getattr(context, self._operation)(*operands)


@cache
def _intervals(bits: int) -> Any:
    """Made on first use, since a short command would spend a tenth of its time importing mpmath."""
    from mpmath.ctx_iv import MPIntervalContext

    context = MPIntervalContext()
    context.prec = bits
    return context


def _length(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator).bit_length() - 1


def _calculate(operation: str, a: Real, b: Real) -> Real:
    """Plain identities are used, since they settle ties that no interval can."""
    if a._exact is not None and b._exact is not None:
        return real(_OPERATORS[operation](a._exact, b._exact))
    is_same = a._formula == b._formula
    match operation, a._exact, b._exact:
        case ("+" | "-", _, 0) | ("*" | "/" | "**", _, 1) | ("*" | "/", 0, _):
            return a
        case ("+", 0, _) | ("*", 1, _) | ("*", _, 0):
            return b
        case "-", _, _ if is_same:
            return real(0)
        case "/", _, _ if is_same:
            return real(1)
        case "*", _, _ if is_same:
            return a**2
        case "**", _, 2 if a._operation == "sqrt":
            return a._operands[0]
        case "/", _, _ if a._operation == b._operation == "log":
            return _ratio_of_logarithms(a, b)
    if operation in ("+", "*") and b._formula < a._formula:
        return Real(operation, b, a)
    return Real(operation, a, b)


def _ratio_of_logarithms(a: Real, b: Real) -> Real:
    """ln x / ln y is the rational p/q exactly when x^q = y^p."""
    ratio = Real("/", a, b)
    x, y = a._operands[0]._exact, b._operands[0]._exact
    if x is None or y is None or not abs(estimate := float(ratio)) <= _length(x) + 1:
        return ratio
    guess = Fraction(estimate).limit_denominator(_length(y) + 1)
    is_near = math.isclose(guess, estimate, rel_tol=1e-13)
    return real(guess) if is_near and x**guess.denominator == y**guess.numerator else ratio


def real(value: Rational | Real) -> Real:
    """The same number, as a `Real`."""
    if isinstance(value, Real):
        return value
    return Real("rational", exact=Fraction(rational(value)))


def ln(value: Rational | Real) -> Real:
    """The natural logarithm of a positive number."""
    x = real(value)
    if x._sign() <= 0:
        raise ValueError(f"ln needs a positive number, not {value}")
    if x._operation == "exp":
        return x._operands[0]
    return real(0) if x._exact == 1 else Real("log", x)


def log2(value: Rational | Real) -> Real:
    """The logarithm to base 2. It is exact for a power of 2."""
    return ln(value) / ln(2)


def exp(value: Rational | Real) -> Real:
    """e to this power."""
    x = real(value)
    if x._operation == "log":
        return x._operands[0]
    return real(1) if x._exact == 0 else Real("exp", x)


def sqrt(value: Rational | Real) -> Real:
    """The square root of a number that is not negative. It is exact for a rational's square."""
    x = real(value)
    sign = x._sign()
    if sign < 0:
        raise ValueError(f"sqrt needs a number that is not negative, not {value}")
    if x._exact is not None:
        root = Fraction(math.isqrt(x._exact.numerator), math.isqrt(x._exact.denominator))
        if root * root == x._exact:
            return real(root)
    return Real("sqrt", x) if sign else real(0)


def sin(value: Rational | Real) -> Real:
    return Real("sin", real(value))


pi = Real("pi")


def at_most(left: Rational | Real, right: Rational | Real) -> bool:
    """Whether left ≤ right."""
    return real(left) <= right


def ceil(value: Rational | Real) -> int:
    """The least integer that is at least the value."""
    return math.ceil(value)
