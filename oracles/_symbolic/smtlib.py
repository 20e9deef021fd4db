"""Questions as standard SMT-LIB 2.6, which Z3's own printer does not keep to."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from halfspec.oracles._symbolic.terms import Fact, Node, node_of, walk


def script(facts: Sequence[Fact], title: str) -> str:
    """A script that asks whether the facts can all hold."""
    nodes = list(walk(node_of(term) for fact in facts for term in (fact.body, *fact.indices)))
    symbols = {node.value: node for node in nodes if node.operator == "apply"}
    # No word of the standard has a `!` inside, and the number keeps tidied names apart.
    names = {
        symbol: f"{re.sub(r'^(?=[0-9]|$)|[^A-Za-z0-9]+', '_', re.split('[#!]', symbol)[0])}!{i}"
        for i, symbol in enumerate(symbols)
    }
    lines = [f"; {' '.join(title.split())}", "(set-info :smt-lib-version 2.6)"]
    lines += [f"(set-logic {_logic(facts, nodes)})", "(set-info :status unsat)"]
    for symbol, node in symbols.items():
        sorts = " ".join(child.sort for child in node.children)
        lines.append(f"(declare-fun {names[symbol]} ({sorts}) {node.sort})")
    for fact in facts:
        text = _with_shared_parts(node_of(fact.body), names)
        if fact.indices:
            indices = " ".join(f"({names[node_of(index).value]} Int)" for index in fact.indices)
            text = f"(forall ({indices}) {text})"
        lines.append(f"(assert {text})" + (f" ; by {fact.source}" if fact.source else ""))
    return "\n".join([*lines, "(check-sat)", ""])


def _logic(facts: Sequence[Fact], nodes: Sequence[Node]) -> str:
    if any(fact.indices for fact in facts):
        return "AUFNIRA"
    has_functions = any(node.operator == "apply" and node.children for node in nodes)
    return "QF_AUFNIRA" if has_functions or any(n.sort == "Int" for n in nodes) else "QF_NRA"


def _with_shared_parts(root: Node, names: dict[str, str]) -> str:
    nodes = list(walk([root]))
    uses = Counter(child for node in nodes for child in node.children)
    texts: dict[Node, str] = {}
    bindings: list[str] = []
    for node in nodes:
        texts[node] = _text(node, [texts[child] for child in node.children], names)
        if uses[node] > 1 and len(texts[node]) > 40:
            bindings.append(f"(let ((?{len(bindings)} {texts[node]})) ")
            texts[node] = f"?{len(bindings) - 1}"
    return "".join(bindings) + texts[root] + ")" * len(bindings)


def _text(node: Node, parts: list[str], names: dict[str, str]) -> str:
    if node.operator == "literal":
        return str(node.value).lower() if node.sort == "Bool" else _number(node.value, node.sort)
    if node.operator == "^":
        return _text_of("*", parts[:1] * int(node.children[1].value))
    return _text_of(names[node.value] if node.operator == "apply" else node.operator, parts)


def _text_of(head: str, parts: list[str]) -> str:
    if head in ("and", "or", "+", "*") and len(parts) < 2:
        return parts[0] if parts else {"and": "true", "or": "false", "+": "0", "*": "1"}[head]
    return f"({head} {' '.join(parts)})" if parts else head


def _number(value: Fraction, sort: str) -> str:
    if value < 0:
        return f"(- {_number(-value, sort)})"
    if value.denominator > 1:
        return f"(/ {value.numerator}.0 {value.denominator}.0)"
    return f"{value}.0" if sort == "Real" else str(value)
