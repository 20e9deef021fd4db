"""Z3's terms, and a mirror of them that Python can walk quickly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import z3

Term: TypeAlias = Any
TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)
BOOL, INT, REAL = z3.BoolSort(), z3.IntSort(), z3.RealSort()

_OPERATORS = {
    z3.Z3_OP_ADD: "+",
    z3.Z3_OP_SUB: "-",
    z3.Z3_OP_UMINUS: "-",
    z3.Z3_OP_MUL: "*",
    z3.Z3_OP_DIV: "/",
    z3.Z3_OP_IDIV: "div",
    z3.Z3_OP_MOD: "mod",
    z3.Z3_OP_TO_REAL: "to_real",
    z3.Z3_OP_ITE: "ite",
    z3.Z3_OP_EQ: "=",
    z3.Z3_OP_DISTINCT: "distinct",
    z3.Z3_OP_LE: "<=",
    z3.Z3_OP_LT: "<",
    z3.Z3_OP_GE: ">=",
    z3.Z3_OP_GT: ">",
    z3.Z3_OP_AND: "and",
    z3.Z3_OP_OR: "or",
    z3.Z3_OP_XOR: "xor",
    z3.Z3_OP_NOT: "not",
    z3.Z3_OP_IMPLIES: "=>",
    z3.Z3_OP_POWER: "^",
    z3.Z3_OP_UNINTERPRETED: "apply",
    z3.Z3_OP_ANUM: "literal",
    z3.Z3_OP_TRUE: "literal",
    z3.Z3_OP_FALSE: "literal",
}
COMPARISONS = ("=", "distinct", "<=", "<", ">=", ">")


@dataclass(frozen=True, eq=False)
class Fact:
    """A formula that is true for every value of these indices."""

    body: Term
    indices: tuple[Term, ...] = ()
    source: str | None = None
    """The axiom or the lemma of which it is an instance."""
    is_routine: bool = False
    """Whether a rule would supply it again, wherever a harder question needs it."""
    subject: Term | None = None
    """The search that it defines."""

    @cached_property
    def formula(self) -> Term:
        return z3.ForAll(list(self.indices), self.body) if self.indices else self.body


@dataclass(frozen=True, eq=False)
class Node:
    """A term, taken apart. Equal terms have the same node."""

    term: Term
    operator: str
    """As in SMT-LIB, or else "literal", or "apply" for a symbol with its arguments."""
    children: tuple["Node", ...]
    sort: str
    value: Any
    """That of a literal, or a symbol's name."""
    symbols: frozenset[str]
    serial: int
    """An order that depends on this proof alone, which Z3's own numbering does not."""

    def __hash__(self) -> int:
        return self.serial

    @cached_property
    def is_linear(self) -> bool:
        """Whether it has no product of unknowns, and no unknown divisor, outside all arguments."""
        if self.operator == "apply":
            return True
        unknowns = [child for child in self.children if child.symbols]
        if self.operator == "*" and len(unknowns) > 1:
            return False
        if self.operator in ("/", "div", "mod") and self.children[1].symbols:
            return False
        return all(child.is_linear for child in unknowns)

    def applies(self, function: Any) -> bool:
        return self.operator == "apply" and self.value == function.name()

    @property
    def is_comparison(self) -> bool:
        """Of two numbers."""
        return self.operator in COMPARISONS and self.children[0].sort != "Bool"

    @property
    def arguments(self) -> list[Term]:
        return [child.term for child in self.children]


_NODES: dict[int, Node] = {}


def forget_nodes() -> None:
    _NODES.clear()


def node_of(term: Term) -> Node:
    key = term.get_id()
    if key in _NODES:
        return _NODES[key]
    declaration = term.decl()
    operator = _OPERATORS[declaration.kind()]
    children = tuple(node_of(child) for child in term.children())
    sort = "Bool" if isinstance(term, z3.BoolRef) else "Int" if term.is_int() else "Real"
    symbols: frozenset[str] = frozenset().union(*(child.symbols for child in children))
    value: Any = None
    if operator == "apply":
        value = declaration.name()
        symbols |= {value}
    elif operator == "literal":
        value = z3.is_true(term) if sort == "Bool" else Fraction(term.as_string())
    _NODES[key] = Node(term, operator, children, sort, value, symbols, len(_NODES))
    return _NODES[key]


def walk(roots: Iterable[Node], seen: set[Node] | None = None) -> Iterator[Node]:
    """Each node once, after its children."""
    seen = set() if seen is None else seen
    waiting = [(root, False) for root in reversed(list(roots))]
    while waiting:
        node, is_opened = waiting.pop()
        if is_opened:
            yield node
        elif node not in seen:
            seen.add(node)
            waiting += [(node, True), *((child, False) for child in reversed(node.children))]


def all_of(terms: Iterable[Term]) -> Term:
    left = [term for term in terms if not term.eq(TRUE)]
    if any(term.eq(FALSE) for term in left):
        return FALSE
    return TRUE if not left else left[0] if len(left) == 1 else z3.And(left)


def any_of(terms: Iterable[Term]) -> Term:
    left = [term for term in terms if not term.eq(FALSE)]
    if any(term.eq(TRUE) for term in left):
        return TRUE
    return FALSE if not left else left[0] if len(left) == 1 else z3.Or(left)


def negation(term: Term) -> Term:
    if z3.is_not(term):
        return term.arg(0)
    return FALSE if term.eq(TRUE) else TRUE if term.eq(FALSE) else z3.Not(term)


def implication(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise.eq(TRUE) else z3.Implies(premise, conclusion)


def choice(condition: Term, yes: Term, no: Term) -> Term:
    """`yes if condition else no`. Between truth values, `and` and `or` are used where they do."""
    if yes.eq(no) or condition.eq(TRUE):
        return yes
    if condition.eq(FALSE):
        return no
    if no.eq(FALSE) or no.eq(condition):
        return all_of([condition, yes])
    if yes.eq(TRUE) or yes.eq(condition):
        return any_of([condition, no])
    if yes.eq(FALSE) or yes.eq(negation(condition)):
        return all_of([negation(condition), no])
    if no.eq(TRUE) or no.eq(negation(condition)):
        return any_of([negation(condition), yes])
    return z3.If(condition, yes, no)


def as_real(term: Term) -> Term:
    if z3.is_int_value(term):
        return z3.RealVal(term.as_string())
    return z3.ToReal(term) if term.is_int() else term


def mentions(term: Term, index: Term) -> bool:
    return node_of(index).value in node_of(term).symbols


def written(node: Node) -> str:
    """As one would write it, for people to read."""
    parts = [written(child) for child in node.children]
    grouped = [
        text if child.operator in ("apply", "literal", "to_real", "*") else f"({text})"
        for child, text in zip(node.children, parts, strict=True)
    ]
    match node.operator:
        case "literal":
            return str(node.value)
        case "apply":
            name = node.value.split("#")[0].split("!")[0]
            return f"{name}({', '.join(parts)})" if parts else str(name)
        case "to_real":
            return grouped[0]
        case "ite":
            return f"{grouped[1]} if {parts[0]} else {grouped[2]}"
        case "not" | "-" if len(parts) == 1:
            return f"{node.operator} {grouped[0]}"
    sign = {"<=": "≤", ">=": "≥", "distinct": "≠", "div": "//", "mod": "%", "=>": "implies"}
    return f" {sign.get(node.operator, node.operator)} ".join(
        parts if node.is_comparison else grouped
    )
