"""Functions on the cube {±1}ⁿ. A point is the literals that are true, and the label +1 is true."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod
from operator import index
from typing import TypeAlias

from halfspec.spec.arithmetic import Rational, rational
from halfspec.spec.hypotheses import Conjunction, Halfspace
from halfspec.spec.vectors import Label, Vector, sign

Term: TypeAlias = frozenset[int]
"""Literals that must all hold."""
Monomial: TypeAlias = tuple[int, ...]
"""The variables of a product, in order."""


def term(literals: Iterable[int]) -> Term:
    found = frozenset(map(index, literals))
    if 0 in found:
        raise ValueError("0 is not a literal: variables start at 1")
    return found


def _check_label(label: Label) -> None:
    if label not in (1, -1):
        raise ValueError(f"a label is +1 or -1, not {label!r}")


@dataclass(frozen=True)
class Disjunction:
    """+1 where one of the literals holds."""

    literals: frozenset[int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "literals", term(self.literals))

    def __call__(self, x: Vector) -> Label:
        return -1 if self.literals.isdisjoint(x) else 1


@dataclass(frozen=True)
class Dnf:
    """T₁ ∨ … ∨ T_s."""

    terms: tuple[Term, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", tuple(map(term, self.terms)))

    def __call__(self, x: Vector) -> Label:
        return 1 if any(t.issubset(x) for t in self.terms) else -1


@dataclass(frozen=True)
class DecisionList:
    """The label of the first rule whose term holds, or else the default."""

    rules: tuple[tuple[Term, Label], ...]
    default: Label

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple((term(t), y) for t, y in self.rules))
        for label in (self.default, *(y for _, y in self.rules)):
            _check_label(label)

    def __call__(self, x: Vector) -> Label:
        return next((y for t, y in self.rules if t.issubset(x)), self.default)


@dataclass(frozen=True)
class Leaf:
    label: Label

    def __post_init__(self) -> None:
        _check_label(self.label)

    def __call__(self, x: Vector) -> Label:
        return self.label


@dataclass(frozen=True)
class Branch:
    variable: int
    if_false: "Tree"
    if_true: "Tree"

    def __post_init__(self) -> None:
        if self.variable < 1:
            raise ValueError(f"variables start at 1, not at {self.variable}")

    def __call__(self, x: Vector) -> Label:
        return (self.if_true if self.variable in x else self.if_false)(x)


Tree: TypeAlias = Leaf | Branch


def leaves(tree: Tree, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Label]]:
    """The literals on the way to each leaf, and its label. A tree's size is their number."""
    if isinstance(tree, Leaf):
        yield path, tree.label
    else:
        yield from leaves(tree.if_false, (*path, -tree.variable))
        yield from leaves(tree.if_true, (*path, tree.variable))


def rank(tree: Tree) -> int:
    """The depth of the largest complete tree that is embedded in it."""
    if isinstance(tree, Leaf):
        return 0
    left, right = rank(tree.if_false), rank(tree.if_true)
    return left + 1 if left == right else max(left, right)


@dataclass(frozen=True)
class Intersection:
    """h₁ ∧ h₂."""

    first: Halfspace
    second: Halfspace

    def __call__(self, x: Vector) -> Label:
        return min(self.first(x), self.second(x))


def weight(h: Halfspace) -> Rational:
    """Σ|w_i| + |b|."""
    return sum(max(w, -w) for w in (*h.weights, h.bias))


@dataclass(frozen=True)
class PolynomialThreshold:
    """sign(p(x)), for p = Σ c_S ∏_{i ∈ S} x_i. It takes the pairs (S, c_S), or a mapping."""

    coefficients: tuple[tuple[Monomial, Rational], ...]

    def __post_init__(self) -> None:
        pairs = [(tuple(sorted(s)), rational(c)) for s, c in dict(self.coefficients).items() if c]
        if any(len(set(s)) < len(s) or min(s, default=1) < 1 for s, _ in pairs):
            raise ValueError("a monomial lists distinct variables, which start at 1")
        lowest_first = sorted(pairs, key=lambda pair: (len(pair[0]), pair[0]))
        object.__setattr__(self, "coefficients", tuple(lowest_first))

    @property
    def degree(self) -> int:
        return max((len(s) for s, _ in self.coefficients), default=0)

    def value(self, x: Vector) -> Rational:
        return sum(c * parity(s, x) for s, c in self.coefficients)

    def __call__(self, x: Vector) -> Label:
        return sign(self.value(x))


def parity(monomial: Monomial, x: Vector) -> Label:
    """χ_S(x) = ∏_{i ∈ S} x_i."""
    return prod(sign(x[i - 1]) for i in monomial)


Concept: TypeAlias = (
    Conjunction
    | Disjunction
    | Dnf
    | DecisionList
    | Leaf
    | Branch
    | Halfspace
    | Intersection
    | PolynomialThreshold
)


def variables(f: Concept) -> list[int]:
    """Those that f mentions, in the order in which it first does."""
    groups: Iterable[Iterable[int]]
    match f:
        case Conjunction() | Disjunction():
            groups = [sorted(f.literals, key=abs)]
        case Dnf():
            groups = (sorted(t, key=abs) for t in f.terms)
        case DecisionList():
            groups = (sorted(t, key=abs) for t, _ in f.rules)
        case Leaf() | Branch():
            groups = (path for path, _ in leaves(f))
        case Halfspace():
            groups = [[i for i, w in enumerate(f.weights, 1) if w]]
        case Intersection():
            groups = map(variables, (f.first, f.second))
        case PolynomialThreshold():
            groups = (s for s, _ in f.coefficients)
    return list(dict.fromkeys(abs(i) for group in groups for i in group))
