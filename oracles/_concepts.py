"""The lecture's classes as Z3 constraints, so that one solver can fit, minimize and list them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

import z3

from halfspec.oracles._errors import TooLargeError
from halfspec.spec import concept_classes as classes
from halfspec.spec import concepts
from halfspec.spec.concept_classes import ConceptClass
from halfspec.spec.concepts import Branch, Concept, Leaf, Tree
from halfspec.spec.hypotheses import Conjunction, Halfspace
from halfspec.spec.vectors import Vector, scale, sign

Value: TypeAlias = Callable[[Any], Any]
"""What a model gives each of Z3's variables."""

_MOST_UNKNOWNS = 20_000


@dataclass(frozen=True)
class Unknown:
    """A member of a class that the solver is still to choose."""

    constraints: Sequence[z3.BoolRef]
    holds: Callable[[Vector], z3.BoolRef]
    """Whether it gives a point the label +1."""
    decode: Callable[[Value], Concept]

    def gives(self, x: Vector, y: int) -> z3.BoolRef:
        return self.holds(x) if y == 1 else z3.Not(self.holds(x))


def unknown_member(members: ConceptClass, context: z3.Context) -> Unknown:
    n, size = members.n, members.size
    match members:
        case classes.Conjunctions():
            return _conjunction(n, size, context)
        case classes.Disjunctions():
            return _disjunction(n, size, context)
        case classes.Dnfs():
            return _dnf(n, size, members.term_length or n, context)
        case classes.DecisionLists():
            return _decision_list(n, size, context)
        case classes.DecisionTrees():
            return _tree(n, size, context)
        case classes.WeightedHalfspaces():
            return _halfspace(n, size, context)
        case classes.Intersections():
            return _intersection(n, size, context)
        case classes.PolynomialThresholds():
            return _polynomial(n, size, context)
    raise ValueError(f"there is no oracle for {members}: list its members instead")


def _literals(n: int) -> list[int]:
    return [s * i for i in range(1, n + 1) for s in (1, -1)]


def _check_count(unknowns: int) -> None:
    if unknowns > _MOST_UNKNOWNS:
        raise TooLargeError(f"a member of this class has over {_MOST_UNKNOWNS:,} unknown parts")


def _conjunction(n: int, size: int, context: z3.Context) -> Unknown:
    has = {i: z3.FreshBool(ctx=context) for i in _literals(n)}
    return Unknown(
        [z3.AtMost(*has.values(), size)],
        lambda x: z3.Not(z3.Or([has[-i] for i in x])),
        lambda value: Conjunction(frozenset(i for i in has if z3.is_true(value(has[i])))),
    )


def _disjunction(n: int, size: int, context: z3.Context) -> Unknown:
    """It holds at x unless the conjunction of the same literals holds at −x."""
    dual: Any = _conjunction(n, size, context)
    return Unknown(
        dual.constraints,
        lambda x: z3.Not(dual.holds(scale(-1, x))),
        lambda value: concepts.Disjunction(dual.decode(value).literals),
    )


def _dnf(n: int, size: int, length: int, context: z3.Context) -> Unknown:
    _check_count(2 * n * size)
    terms: Any = [
        (z3.FreshBool(ctx=context), _conjunction(n, length, context)) for _ in range(size)
    ]
    return Unknown(
        [constraint for _, term in terms for constraint in term.constraints],
        lambda x: z3.Or([z3.And(is_used, term.holds(x)) for is_used, term in terms], context),
        lambda value: concepts.Dnf(
            tuple(term.decode(value).literals for used, term in terms if z3.is_true(value(used)))
        ),
    )


def _decision_list(n: int, size: int, context: z3.Context) -> Unknown:
    """Each term gets a priority and a label. A point goes by the highest term that holds."""
    _check_count(sum(comb(n, r) * 2**r for r in range(min(n, size) + 1)))
    terms = [
        frozenset(s * i for s, i in zip(signs, chosen, strict=True))
        for chosen in _monomials(n, size)
        for signs in product((1, -1), repeat=len(chosen))
    ]
    priority = {term: z3.FreshReal(ctx=context) for term in terms}
    is_plus = {term: z3.FreshBool(ctx=context) for term in terms}

    def holds(x: Vector) -> z3.BoolRef:
        first, *others = (term for term in terms if term.issubset(x))
        top, answer = priority[first], is_plus[first]
        for term in others:
            is_higher = priority[term] > top
            top, answer = (
                z3.If(is_higher, priority[term], top),
                z3.If(is_higher, is_plus[term], answer),
            )
        return answer

    def decode(value: Value) -> Concept:
        ordered = sorted(terms, key=lambda term: -value(priority[term]).as_fraction())
        rules = [(term, 1 if z3.is_true(value(is_plus[term])) else -1) for term in ordered]
        end = ordered.index(frozenset())
        return concepts.DecisionList(tuple(rules[:end]), rules[end][1])

    return Unknown([], holds, decode)


def _tree(n: int, size: int, context: z3.Context) -> Unknown:
    """Step j may split an earlier leaf on a variable. Where it is true, points go to leaf j."""
    _check_count(size * (n + size))
    steps = range(1, size)
    splits = {j: [z3.FreshBool(ctx=context) for _ in range(j)] for j in steps}
    asks = {j: [z3.FreshBool(ctx=context) for _ in range(n)] for j in steps}
    is_plus = [z3.FreshBool(ctx=context) for _ in range(size)]

    def holds(x: Vector) -> z3.BoolRef:
        is_at = [z3.BoolVal(True, context)]
        for j in steps:
            is_split = z3.Or([z3.And(pair) for pair in zip(splits[j], is_at, strict=True)])
            moves = z3.And(is_split, z3.Or([asks[j][i - 1] for i in x if i > 0], context))
            is_at = [*(z3.And(at, z3.Not(moves)) for at in is_at), moves]
        return z3.Or([z3.And(pair) for pair in zip(is_at, is_plus, strict=True)])

    def decode(value: Value) -> Concept:
        trees: list[Tree] = [Leaf(1 if z3.is_true(value(plus)) else -1) for plus in is_plus]
        for j in reversed(steps):
            for leaf, i in product(range(j), range(n)):
                if z3.is_true(value(splits[j][leaf])) and z3.is_true(value(asks[j][i])):
                    trees[leaf] = Branch(i + 1, trees[leaf], trees[j])
        return trees[0]

    return Unknown(
        [z3.AtMost(*row, 1) for row in (*splits.values(), *asks.values())], holds, decode
    )


def _halfspace(n: int, size: int, context: z3.Context) -> Unknown:
    *w, b = numbers = [z3.FreshInt(ctx=context) for _ in range(n + 1)]
    return Unknown(
        [z3.Sum([z3.If(t >= 0, t, -t) for t in numbers]) <= size],
        lambda x: z3.Sum(b, *(sign(i) * w[abs(i) - 1] for i in x)) >= 0,
        lambda value: Halfspace(tuple(value(t).as_long() for t in w), value(b).as_long()),
    )


def _intersection(n: int, size: int, context: z3.Context) -> Unknown:
    first: Any = _halfspace(n, size, context)
    second: Any = _halfspace(n, size, context)
    return Unknown(
        [*first.constraints, *second.constraints],
        lambda x: z3.And(first.holds(x), second.holds(x)),
        lambda value: concepts.Intersection(first.decode(value), second.decode(value)),
    )


def _polynomial(n: int, degree: int, context: z3.Context) -> Unknown:
    _check_count(sum(comb(n, r) for r in range(min(n, degree) + 1)))
    c = {monomial: z3.FreshReal(ctx=context) for monomial in _monomials(n, degree)}
    return Unknown(
        [],
        lambda x: z3.Sum([concepts.parity(s, x) * c[s] for s in c]) >= 0,
        lambda value: concepts.PolynomialThreshold(
            tuple((s, value(c[s]).as_fraction()) for s in c)
        ),
    )


def _monomials(n: int, degree: int) -> Iterator[tuple[int, ...]]:
    for length in range(min(n, degree) + 1):
        yield from combinations(range(1, n + 1), length)
