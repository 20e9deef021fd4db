"""What `spec.arithmetic` means. Its intervals are read as the real numbers that they enclose.

Z3 knows ln and √ only by the true facts that are learnt here, at the terms that the code uses.
"""

from collections.abc import Callable
from typing import Any

import z3

from halfspec.oracles._symbolic.numbers import POWER, Kind, Number, boolean, kind_of, term_of
from halfspec.oracles._symbolic.paths import current, fresh, learn, refuse, require
from halfspec.oracles._symbolic.solver import Term
from halfspec.spec import arithmetic

_LN = z3.Function("ln", z3.RealSort(), z3.RealSort())
_SQRT = z3.Function("sqrt", z3.RealSort(), z3.RealSort())
_SCALE = 10**6
"""The logarithm of a constant is known to one part in so many."""


def _real(value: Any) -> Number:
    return Number(term_of(value, Kind.REAL), Kind.REAL)


def _rational(value: Any) -> Any:
    kind = kind_of(value)
    if kind == Kind.REAL:
        refuse("an interval read as a rational")
    if not isinstance(value, Number):
        return arithmetic.rational(value)
    return Number(term_of(value), Kind.INT if kind <= Kind.INT else Kind.RATIONAL)


def _sqrt(value: Any) -> Number:
    x = _real(value).term
    require(x >= 0, "a negative number may be under a root")
    learn(z3.And(_SQRT(x) >= 0, _SQRT(x) * _SQRT(x) == x))
    return Number(_SQRT(x), Kind.REAL)


def _ln(value: Any) -> Number:
    x = _real(value).term
    require(x > 0, "a logarithm's argument may not be positive")
    _describe_ln(x)
    return Number(_LN(x), Kind.REAL)


def _describe_ln(x: Term) -> None:
    """It rises, lies below x − 1 and above 1 − 1/x, and turns products into sums."""
    notes = current().notes
    earlier = [note.arg(0) for note in notes if z3.is_app(note) and note.decl() == _LN]
    if any(x.eq(y) for y in earlier):
        return
    notes.append(_LN(x))
    for y in earlier:
        rises = z3.And((x < y) == (_LN(x) < _LN(y)), (y < x) == (_LN(y) < _LN(x)))
        learn(z3.Implies(z3.And(x > 0, y > 0), rises))
    if z3.is_rational_value(x) and x.as_fraction() > 0:
        low, high = _enclosure(arithmetic.ln(x.as_fraction()))
        learn(z3.And(_LN(x) >= low, _LN(x) <= high))
        return
    learn(z3.Implies(x > 0, z3.And(_LN(x) <= x - 1, _LN(x) * x >= x - 1)))
    if z3.is_app(x) and x.decl() == POWER:
        base, exponent = x.children()
        learn(z3.Implies(z3.And(base > 0, exponent >= 0), _LN(x) == exponent * _LN(base)))
        _describe_ln(base)
    elif z3.is_mul(x) or z3.is_div(x):
        first, *rest = factors = x.children()
        others = z3.Sum([_LN(factor) for factor in rest])
        split = _LN(first) + (others if z3.is_mul(x) else -others)
        learn(z3.Implies(z3.And([factor > 0 for factor in factors]), _LN(x) == split))
        for factor in factors:
            _describe_ln(factor)


def _enclosure(value: arithmetic.Real) -> tuple[Term, Term]:
    low, high = -arithmetic.ceil(-value * _SCALE), arithmetic.ceil(value * _SCALE)
    return z3.Q(low, _SCALE), z3.Q(high, _SCALE)


def round_up(value: Any) -> Number:
    x, ceiling = _real(value).term, fresh("ceiling", z3.IntSort())
    learn(z3.And(ceiling - 1 < x, x <= ceiling))
    return Number(ceiling, Kind.INT)


def _ceil(value: Any) -> Number:
    if kind_of(value) != Kind.REAL:
        refuse("spec's ceil of something other than an interval")
    return round_up(value)


MEANINGS: dict[Any, Callable[..., Any]] = {
    arithmetic.rational: _rational,
    arithmetic.real: _real,
    arithmetic.ln: _ln,
    arithmetic.sqrt: _sqrt,
    arithmetic.ceil: _ceil,
    arithmetic.at_most: lambda a, b: boolean(_real(a).term <= _real(b).term),
}
