"""Symbols for a sum, a product or a search over the indices below a length.

One symbol serves all the bodies of one shape. The parts of a body that do not mention the index are
its arguments, and the length is the last. So Z3 sees that equal arguments give equal sums.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import z3

from halfspec.oracles._symbolic.terms import BOOL, INT, Node, Term, mentions, node_of

Binder: TypeAlias = Literal["sum", "product", "found", "first", "largest"]
"""`first` is the least index where the body holds, and `largest` one where it is greatest.

Where there is no such index, each is 0.
"""
INDEX = z3.Int("index!")
PLACE = z3.Int("place!")
"""The index of any one term. The rules bind `INDEX`, so no question for them may have that free."""


@dataclass(frozen=True)
class Definition:
    binder: Binder
    symbol: z3.FuncDeclRef
    parameters: tuple[Term, ...]
    shape: Node
    """The body, in terms of the parameters and `INDEX`."""


@dataclass(frozen=True, eq=False)
class Bound:
    """One such symbol with its arguments."""

    definition: Definition
    node: Node

    @property
    def term(self) -> Term:
        return self.node.term

    @property
    def length(self) -> Term:
        return self.node.children[-1].term

    def has(self, position: Term) -> Term:
        return z3.And(position >= 0, position < self.length)

    def at(self, position: Term) -> Term:
        """The body at this index."""
        given = zip(self.definition.parameters, self.node.arguments, strict=False)
        return z3.substitute(self.definition.shape.term, (INDEX, position), *given)

    def up_to(self, length: Term) -> Term:
        return self.definition.symbol(*self.node.arguments[:-1], length)

    def sibling(self, binder: Binder) -> Term:
        """Another binder on the same body."""
        symbol = _defined(binder, self.definition.shape, self.definition.parameters).symbol
        return symbol(*self.node.arguments)


_BY_SHAPE: dict[tuple[Binder, Node], Definition] = {}
DEFINITIONS: dict[str, Definition] = {}
"""By the symbol's name."""


def forget_binders() -> None:
    _BY_SHAPE.clear()
    DEFINITIONS.clear()


def bound_at(node: Node) -> Bound | None:
    is_bound = node.operator == "apply" and node.value in DEFINITIONS
    return Bound(DEFINITIONS[node.value], node) if is_bound else None


def bind(binder: Binder, body: Term, index: Term, length: Term) -> Bound:
    shape, parameters, arguments = lifted(body, index)
    definition = _defined(binder, shape, parameters)
    return Bound(definition, node_of(definition.symbol(*arguments, length)))


def _defined(binder: Binder, shape: Node, parameters: tuple[Term, ...]) -> Definition:
    if (binder, shape) not in _BY_SHAPE:
        sort = {"found": BOOL, "first": INT, "largest": INT}.get(binder, shape.term.sort())
        name = f"{binder}!shape{len(DEFINITIONS)}"
        symbol = z3.Function(name, *(parameter.sort() for parameter in parameters), INT, sort)
        _BY_SHAPE[binder, shape] = DEFINITIONS[name] = Definition(binder, symbol, parameters, shape)
    return _BY_SHAPE[binder, shape]


def lifted(body: Term, index: Term) -> tuple[Node, tuple[Term, ...], list[Term]]:
    """The body's shape, its parameters, and the terms that they stand for."""
    parameters: list[Term] = []
    arguments: list[Term] = []

    def lift(node: Node, known: dict[Node, Term]) -> Term:
        if node not in known:
            if node.term.eq(index):
                known[node] = INDEX
            elif mentions(node.term, index):
                known[node] = node.term.decl()(*(lift(child, known) for child in node.children))
            elif node.operator == "literal":
                return parameter_for(node)
            else:
                known[node] = parameter_for(node)
        return known[node]

    def parameter_for(node: Node) -> Term:
        arguments.append(node.term)
        parameters.append(z3.Const(f"parameter!{node.sort}{len(parameters)}", node.term.sort()))
        return parameters[-1]

    def lift_factors(node: Node) -> Term:
        """Each factor has parameters of its own, so that ⟨u, u⟩ has the shape of ⟨u, v⟩."""
        if node.operator == "*" and mentions(node.term, index):
            return node.term.decl()(*map(lift_factors, node.children))
        return lift(node, {})

    return node_of(lift_factors(node_of(body))), tuple(parameters), arguments
