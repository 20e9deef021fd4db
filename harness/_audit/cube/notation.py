"""A concept in words and in JSON."""

from collections.abc import Iterable
from typing import Any

from halfspec._core.codec import to_json
from halfspec.spec.arithmetic import Rational
from halfspec.spec.concepts import Branch, Concept, Disjunction, Dnf, Intersection, Leaf
from halfspec.spec.hypotheses import Conjunction, Halfspace
from halfspec.spec.vectors import Vector

_LONGEST_PATTERN = 64


def concept_json(f: Concept) -> dict[str, Any]:
    match f:
        case Conjunction():
            return {"conjunction": sorted(f.literals, key=abs)}
        case Disjunction():
            return {"disjunction": sorted(f.literals, key=abs)}
        case Dnf():
            return {"dnf": [sorted(term, key=abs) for term in f.terms]}
        case Leaf() | Branch():
            return {"tree": _tree_json(f)}
        case Intersection():
            return {"intersection": to_json([f.first, f.second])}
    return dict(to_json(f))


def _tree_json(f: Leaf | Branch) -> object:
    if isinstance(f, Leaf):
        return f.label
    return [f.variable, _tree_json(f.if_false), _tree_json(f.if_true)]


def in_words(f: Concept) -> str:
    match f:
        case Conjunction():
            return _joined(f.literals, " & ") or "true"
        case Disjunction():
            return _joined(f.literals, " | ") or "false"
        case Dnf():
            return " | ".join(f"({in_words(Conjunction(term))})" for term in f.terms) or "false"
        case Leaf():
            return "true" if f.label == 1 else "false"
        case Branch():
            return f"(if x{f.variable} then {in_words(f.if_true)} else {in_words(f.if_false)})"
        case Intersection():
            return f"({in_words(f.first)}) & ({in_words(f.second)})"
        case Halfspace():
            terms = [(w, f"x{i}") for i, w in enumerate(f.weights, 1)]
            return f"{linear_sum([*terms, (f.bias, '')])} >= 0"
    return repr(f)


def pattern(x: Vector) -> str:
    """The signs of a point of the cube, from x1 on."""
    signs = "".join("+" if i > 0 else "-" for i in x)
    return signs if len(signs) <= _LONGEST_PATTERN else f"{signs[:30]}...{signs[-30:]}"


def linear_sum(terms: Iterable[tuple[Rational, str]]) -> str:
    words = ""
    for factor, name in terms:
        if factor:
            size = "" if abs(factor) == 1 and name else f"{abs(factor)} "
            words += f" {'+' if factor > 0 else '-'} {(size + name).strip()}"
    return ("-" + words[3:] if words.startswith(" -") else words[3:]) or "0"


def _joined(literals: Iterable[int], connective: str) -> str:
    return connective.join(f"{'~' * (i < 0)}x{abs(i)}" for i in sorted(literals, key=abs))
