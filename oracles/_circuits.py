"""A concept as a circuit, over any values that have &, |, ^ and ~: bits, BDDs or SAT variables."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import reduce
from math import lcm
from operator import and_, or_, xor
from typing import Any, TypeAlias

from halfspec.spec.concepts import (
    Branch,
    Concept,
    DecisionList,
    Disjunction,
    Dnf,
    Intersection,
    Leaf,
    PolynomialThreshold,
    variables,
)
from halfspec.spec.hypotheses import Conjunction, Halfspace

Wire: TypeAlias = Any


def check_variables(f: object, n: int) -> None:
    if n < 0:
        raise ValueError(f"n must be at least 0, not {n}")
    for h in (f.first, f.second) if isinstance(f, Intersection) else (f,):
        if isinstance(h, Halfspace) and len(h.weights) != n:
            raise ValueError(f"a halfspace has {len(h.weights)} weights, and n is {n}")
    for i in variables(f) if isinstance(f, Concept) else ():
        if not 1 <= i <= n:
            raise ValueError(f"variable {i} is outside 1..{n}")


def as_polynomial(h: Halfspace) -> PolynomialThreshold:
    linear = (((i,), w) for i, w in enumerate(h.weights, 1))
    return PolynomialThreshold((((), h.bias), *linear))


def whole_coefficients(p: PolynomialThreshold) -> dict[tuple[int, ...], int]:
    unit = lcm(*(c.denominator for _, c in p.coefficients))
    return {monomial: int(c * unit) for monomial, c in p.coefficients}


class Circuit:
    def __init__(self, variable: Callable[[int], Wire], true: Wire) -> None:
        self._variable, self._true, self._false = variable, true, ~true

    def __call__(self, f: Concept) -> Wire:
        """True where f is +1."""
        match f:
            case Conjunction():
                return self._all(f.literals)
            case Disjunction():
                return ~self._all(-i for i in f.literals)
            case Dnf():
                return reduce(or_, map(self._all, f.terms), self._false)
            case DecisionList():
                rest = self(Leaf(f.default))
                for term, label in reversed(f.rules):
                    applies = self._all(term)
                    rest = (applies | rest) if label == 1 else (~applies & rest)
                return rest
            case Leaf():
                return self._true if f.label == 1 else self._false
            case Branch():
                test = self._variable(f.variable)
                return test & self(f.if_true) | ~test & self(f.if_false)
            case Halfspace():
                return self(as_polynomial(f))
            case Intersection():
                return self(f.first) & self(f.second)
            case PolynomialThreshold():
                return self._threshold(whole_coefficients(f))

    def _all(self, literals: Iterable[int]) -> Wire:
        wires = (self._variable(i) if i > 0 else ~self._variable(-i) for i in sorted(literals))
        return reduce(and_, wires, self._true)

    def _threshold(self, coefficients: dict[tuple[int, ...], int]) -> Wire:
        """p ≥ 0 when the positive summands carry at least half of Σ|c|. Adders count them."""
        total = sum(map(abs, coefficients.values()))
        top = total.bit_length()
        summands = [(2**top - (total + 1) // 2, self._true)]
        for monomial, c in coefficients.items():
            start = self._true if c > 0 else self._false
            summands.append((abs(c), reduce(xor, (~self._variable(i) for i in monomial), start)))
        carries: list[Wire] = []
        for place in range(top):
            column = deque([*(wire for size, wire in summands if size >> place & 1), *carries])
            carries = []
            while len(column) > 1:
                a, b = column.popleft(), column.popleft()
                c, odd = column.popleft() if column else self._false, a ^ b
                column.append(odd ^ c)
                carries.append(a & b | odd & c)
        return reduce(or_, carries, self._false) if total else self._true
