"""The value of a term on real inputs, by Python's own arithmetic and without the solver."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from halfspec.oracles._symbolic import axioms
from halfspec.oracles._symbolic.binders import INDEX, Bound, bound_at
from halfspec.oracles._symbolic.terms import Node, Term, node_of
from halfspec.oracles._symbolic.values import Container, Items, Loop, Number, Record, Shuffled, When
from halfspec.spec import arithmetic

_MOST_STEPS = 20_000
_HIGHEST_POWER = 10_000


class Undefined(Exception):
    """The term has a symbol that the inputs leave open, or it is too costly."""


def _power(base: Any, exponent: int) -> Any:
    if not 0 <= exponent <= _HIGHEST_POWER:
        raise Undefined
    return base**exponent


def _quotient(a: Any, b: Any) -> Any:
    return (Fraction(a) if isinstance(a, int) else a) / b if b else 0


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    axioms.LN.name(): arithmetic.ln,
    axioms.EXP.name(): arithmetic.exp,
    axioms.SQRT.name(): arithmetic.sqrt,
    axioms.FLOOR.name(): math.floor,
    axioms.POWER.name(): _power,
    axioms.WHOLE_POWER.name(): _power,
    axioms.COMB.name(): lambda n, k: math.comb(n, k) if _power(1, k) else 0,
    axioms.SHIFT.name(): operator.rshift,
    axioms.BITS.name(): int.bit_length,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(operator.add, terms),
    "*": lambda *factors: reduce(operator.mul, factors),
    "-": lambda first, *rest: reduce(operator.sub, rest, first) if rest else -first,
    "/": _quotient,
    # SMT-LIB's remainder is never negative.
    "div": lambda a, b: (a - a % abs(b)) // b,
    "mod": lambda a, b: a % abs(b),
    "to_real": lambda a: a,
    "=": operator.eq,
    "distinct": operator.ne,
    "xor": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
}


class Evaluator:
    def __init__(self, look_up: Callable[[Node, tuple[Any, ...]], Any]) -> None:
        """`look_up` gives an unknown's value at some arguments, or raises `Undefined`."""
        self._look_up = look_up
        self._steps = 0
        self._known: dict[Any, Any] = {}
        self._nodes: dict[int, tuple[Term, Node]] = {}

    def __call__(self, term: Term, indices: Mapping[str, Any] | None = None) -> Any:
        return self.value(self.node(term), indices or {})

    def node(self, term: Term) -> Node:
        """Asking Z3 which term this is would take longer than working out its value."""
        if id(term) not in self._nodes:
            self._nodes[id(term)] = term, node_of(term)
        return self._nodes[id(term)][1]

    def value(self, node: Node, indices: Mapping[str, Any]) -> Any:
        if node.operator == "literal":
            return int(node.value) if node.sort == "Int" else node.value
        if node.operator == "apply" and node.value in indices:
            return indices[node.value]
        given = [(name, value) for name, value in indices.items() if name in node.symbols]
        is_keyed = all(isinstance(value, int | Fraction) for _, value in given)
        key = (node, *given)
        if is_keyed and key in self._known:
            return self._known[key]
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Undefined
        try:
            result = self._calculate(node, indices)
        except (ArithmeticError, ValueError):
            raise Undefined from None
        if is_keyed:
            self._known[key] = result
        return result

    def _calculate(self, node: Node, indices: Mapping[str, Any]) -> Any:
        if node.operator == "ite":
            condition, yes, no = node.children
            return self.value(yes if self.value(condition, indices) else no, indices)
        if node.operator in ("and", "or", "=>"):
            return self._connect(node, indices)
        parts = tuple(self.value(child, indices) for child in node.children)
        if node.operator != "apply":
            return _OPERATORS[node.operator](*parts)
        if bound := bound_at(node):
            return self._over_indices(bound, parts)
        if node.value in _FUNCTIONS:
            return _FUNCTIONS[node.value](*parts)
        if any(isinstance(part, arithmetic.Real) for part in parts):
            raise Undefined  # No input has such an index, and it cannot be looked up.
        return self._look_up(node, parts)

    def _connect(self, node: Node, indices: Mapping[str, Any]) -> bool:
        """One part may settle it, though another is undefined."""
        settling, is_open = node.operator != "and", False
        for place, child in enumerate(node.children):
            is_premise = node.operator == "=>" and place == 0
            try:
                if (self.value(child, indices) != is_premise) == settling:
                    return settling
            except Undefined:
                is_open = True
        if is_open:
            raise Undefined
        return not settling

    def _over_indices(self, bound: Bound, arguments: tuple[Any, ...]) -> Any:
        definition, length = bound.definition, arguments[-1]
        if length > _MOST_STEPS:
            raise Undefined
        names = [node_of(parameter).value for parameter in definition.parameters]
        given, index = dict(zip(names, arguments, strict=False)), node_of(INDEX).value
        terms = (self.value(definition.shape, given | {index: i}) for i in range(length))
        match definition.binder:
            case "sum":
                return sum(terms)
            case "product":
                return math.prod(terms)
            case "found":
                return any(terms)
            case "first":
                return next((i for i, holds in enumerate(terms) if holds), 0)
        return max(enumerate(terms), key=operator.itemgetter(1), default=(0, 0))[0]

    def listed(self, items: Items, indices: Mapping[str, Any]) -> list[tuple[Any, Any]]:
        """Each item that there is, with the indices of the loops around it."""
        found: list[tuple[Any, Any]] = []
        for piece in items:
            match piece:
                case Loop(length, index, body):
                    if (count := self(length, indices)) > _MOST_STEPS:
                        raise Undefined
                    for i in range(count):
                        found += self.listed(body, {**indices, self.node(index).value: i})
                case When(condition, body):
                    found += self.listed(body, indices) if self(condition, indices) else []
                case Shuffled():
                    raise Undefined
                case _:
                    found.append((piece, indices))
        return found

    def written(self, value: Any, indices: Mapping[str, Any]) -> str:
        """A snapshot, for people to read."""
        match value:
            case Number(term):
                return str(self(term, indices))
            case Container(kind, pieces):
                text = ", ".join(self.written(*item) for item in self.listed(pieces, indices))
                return f"[{text}]" if kind is list else f"({text})"
            case Record(cls, fields):
                parts = (f"{name}={self.written(part, indices)}" for name, part in fields.items())
                return f"{cls.__name__}({', '.join(parts)})"
        return str(value) if value is None or isinstance(value, int | Fraction) else "…"
