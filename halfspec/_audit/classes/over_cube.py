"""The lecture's classes over the cube: logical rules, and thresholds of sums.

What a fault may hinge on is stepped through by the turn: the size, the signs, and which variables
matter. The periods are coprime, so that the combinations come up.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import cycle, islice, product
from math import comb, log2
from random import Random
from reprlib import repr as brief
from typing import Any, ClassVar

from halfspec._audit.classes.base import SpecClass, audit_class
from halfspec._audit.classes.linear import OfHalfspaces
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.cube import MOST_N, Corner, Cube, CubeExplorer
from halfspec._audit.terms import (
    Example,
    Json,
    Member,
    Point,
    Turn,
    field_of,
    linear_sum,
    read_whole,
)
from halfspec._core.codec import to_json
from halfspec.oracles._consistency import concept_conflict
from halfspec.spec import concepts
from halfspec.spec.concept_classes import (
    ConceptClass,
    Conjunctions,
    DecisionLists,
    DecisionTrees,
    Disjunctions,
    Dnfs,
    Intersections,
    PolynomialThresholds,
    WeightedHalfspaces,
)
from halfspec.spec.concepts import (
    Branch,
    DecisionList,
    Disjunction,
    Dnf,
    Intersection,
    Leaf,
    PolynomialThreshold,
    Tree,
    leaves,
)
from halfspec.spec.hypotheses import Conjunction, Halfspace

MOST_SIZE = 256
_MOST_RULES, _LONGEST_RULE = 40, 8
_MOST_DEGREE = 16


class CubeClass(SpecClass):
    size: int
    members: ConceptClass
    is_realizable = True
    defaults_to_table = True

    def __init__(self, n: int, size: int, most_size: int = MOST_SIZE) -> None:
        self.space, self.n = Cube(n), n
        self.size = read_whole("the size", size, 1, most_size)

    def conflict(self, examples: Sequence[Example]) -> list[Example] | None:
        return concept_conflict(self.members, examples)

    def corners(self, f: Any) -> Sequence[Corner]:
        return ()

    def explorer(self, h: Any, rng: Random) -> Explorer:
        return CubeExplorer(h, self.n, rng, self.corners(h))

    def literals(self, turn: Turn) -> list[int]:
        """One for each variable, in the order in which a member should use them."""
        order = list(range(1, self.n + 1))
        if turn.number % 5 == 0:
            order.reverse()
        elif turn.number % 5 > 1:
            turn.rng.shuffle(order)
        signs = turn.pick([(1, -1), (1,), (-1,)])
        return [turn.rng.choice(signs) * i for i in order]

    def some_size(self, turn: Turn) -> int:
        return self.size if turn.number % 7 < 5 else turn.rng.randint(1, self.size)


class _OfLiterals(CubeClass):
    """A member joins up to `size` literals."""

    joined: ClassVar[Any]
    all_joined: ClassVar[Any]

    def __init__(self, n: int, size: int | None = None) -> None:
        super().__init__(n, n if size is None else size, max(MOST_SIZE, n))
        self.members, self.dimension = self.all_joined(n, self.size), n

    def __str__(self) -> str:
        return f"{self.name}s of up to {self.size} literals over {self.n} variables"

    def member(self, turn: Turn) -> Any:
        """As many as fit, just few enough to show under the uniform distribution, or very few."""
        if turn.number % 22 == 21 and self.size > 1:
            return self.joined(frozenset({1, -1}))
        most, visible, lap = min(self.size, self.n), _visible_length(turn), turn.number // 7
        some, long = turn.rng.randint(0, most), (visible + 1, most, visible)[lap % 3]
        count = turn.pick([most, visible, some, 1, long, 2, (0, most - 1, 3)[lap % 3]])
        return self.joined(frozenset(self.literals(turn)[: min(most, count)]))

    def simpler(self, h: Any) -> Iterator[Member]:
        return (self.joined(h.literals - {i}) for i in sorted(h.literals))

    def dump(self, h: Any) -> Json:
        return {self.name: sorted(h.literals, key=abs)}

    def load(self, fields: Json) -> Any:
        return self.joined(concepts.term(field_of(fields, self.name, list[int])))


@audit_class("conjunction")
class AllOf(_OfLiterals):
    joined, all_joined = Conjunction, Conjunctions

    def corners(self, f: Conjunction) -> Sequence[Corner]:
        return [sorted(f.literals)]

    def describe(self, h: Conjunction, points: Sequence[Point]) -> str:
        return _term_in_words(h.literals)


@audit_class("disjunction")
class AnyOf(_OfLiterals):
    joined, all_joined = Disjunction, Disjunctions

    def corners(self, f: Disjunction) -> Sequence[Corner]:
        return [sorted(-i for i in f.literals)]

    def describe(self, h: Disjunction, points: Sequence[Point]) -> str:
        return _joined(h.literals, " | ") or "false"


@audit_class("dnf")
class OrsOfTerms(CubeClass):
    def __init__(self, n: int, size: int = 3, term_length: int | None = None) -> None:
        super().__init__(n, size)
        if term_length is not None:
            self.term_length = read_whole("the term length", term_length, 1, MOST_N)
        self.members = Dnfs(n, self.size, self.term_length)
        self.dimension = self.size * log2(3**n + 1)

    def __str__(self) -> str:
        lengths = f" of length at most {self.term_length}" if self.term_length else ""
        return f"DNFs of up to {self.size} terms{lengths} over {self.n} variables"

    def member(self, turn: Turn) -> Dnf:
        rng, shape = turn.rng, turn.pick(["disjoint", "parity", "even", "ragged"])
        literals, count = self.literals(turn), self.some_size(turn)
        longest = min(self.n, self.term_length or self.n)
        # Together, the terms of this length still hold on more than ε of the cube.
        faint = int(log2(count / turn.epsilon) - 0.5)
        lengths = (2, faint, 3, longest, _visible_length(turn), rng.randint(1, longest), 1)
        length = max(1, min(longest, lengths[turn.number // 2 % 7]))
        if turn.number % 11 == 10:
            return Dnf(turn.pick([(), (frozenset(),)]))
        if shape == "parity":
            few = literals[: min(longest, count.bit_length())]
            even = (s for s in product((1, -1), repeat=len(few)) if s.count(-1) % 2 == 0)
            return Dnf(tuple(frozenset(map(int.__mul__, s, few)) for s in islice(even, count)))
        if shape == "disjoint":
            unused = cycle(literals)
            return Dnf(tuple(frozenset(islice(unused, length)) for _ in range(count)))
        pool = literals[: rng.choice((length + 1, 2 * length, self.n))]
        sizes = [length if shape == "even" else rng.randint(1, length) for _ in range(count)]
        flips = turn.pick([(1, 1, -1), (1,), (1,)])
        terms = (frozenset(rng.choice(flips) * i for i in rng.sample(pool, r)) for r in sizes)
        return Dnf(tuple(terms))

    def simpler(self, h: Dnf) -> Iterator[Dnf]:
        for j in range(len(h.terms)):
            yield Dnf(h.terms[:j] + h.terms[j + 1 :])
        for j, term in enumerate(h.terms):
            for i in sorted(term):
                yield Dnf((*h.terms[:j], term - {i}, *h.terms[j + 1 :]))

    def corners(self, f: Dnf) -> Sequence[Corner]:
        falsifying = {-min(term, key=abs) for term in f.terms if term}
        return [*map(sorted, f.terms), sorted(falsifying)]

    def dump(self, h: Dnf) -> Json:
        return {"dnf": [sorted(term, key=abs) for term in h.terms]}

    def load(self, fields: Json) -> Dnf:
        return Dnf(field_of(fields, "dnf", tuple[frozenset[int], ...]))

    def describe(self, h: Dnf, points: Sequence[Point]) -> str:
        return " | ".join(f"({_term_in_words(term)})" for term in h.terms) or "false"


@audit_class("decision-list")
class Lists(CubeClass):
    """Decision lists whose rules each test up to `size` literals."""

    defaults_to_table = False

    def __init__(self, n: int, size: int = 1) -> None:
        super().__init__(n, size, _LONGEST_RULE)
        self.members = DecisionLists(n, self.size)
        # A list is the sign of a sum over its terms, and so a polynomial threshold of this degree.
        self.dimension = sum(comb(n, r) for r in range(self.size + 1))

    def __str__(self) -> str:
        return f"{self.size}-decision lists over {self.n} variables"

    def member(self, turn: Turn) -> DecisionList:
        """Labels that alternate need the most rules, and the largest weights."""
        rng, literals = turn.rng, self.literals(turn)
        visible = round(2**self.size * log2(1 / turn.epsilon) / 2) + 1
        count = min(_MOST_RULES, turn.pick([self.n, visible, 2, rng.randint(0, 2 * self.n)]))
        first, alternates = rng.choice((1, -1)), turn.number % 11 < 7
        rules = []
        for j in range(count):
            others = rng.sample(literals, min(self.n, self.some_size(turn)) - 1)
            label = first * (-1) ** j if alternates else rng.choice((1, -1))
            rules.append((frozenset([literals[j % self.n], *others]), label))
        return DecisionList(tuple(rules), first * (-1) ** count)

    def simpler(self, h: DecisionList) -> Iterator[DecisionList]:
        for j in reversed(range(len(h.rules))):
            yield DecisionList(h.rules[:j] + h.rules[j + 1 :], h.default)

    def corners(self, f: DecisionList) -> Sequence[Corner]:
        """For each rule, its term, with one literal of each earlier term false."""
        corners, passed = [], set[int]()
        for term, _ in f.rules:
            corners.append(sorted(term | {i for i in passed if -i not in term}))
            passed.update([-i for i in sorted(term) if i not in passed][:1])
        return [*corners, sorted(passed)]

    def dump(self, h: DecisionList) -> Json:
        return {"rules": [[sorted(term, key=abs), y] for term, y in h.rules], "default": h.default}

    def load(self, fields: Json) -> DecisionList:
        rules = field_of(fields, "rules", tuple[tuple[frozenset[int], int], ...])
        return DecisionList(rules, field_of(fields, "default", int))

    def describe(self, h: DecisionList, points: Sequence[Point]) -> str:
        rules = [f"if {_term_in_words(term)} then {y:+}, else " for term, y in h.rules]
        return f"{''.join(rules)}{h.default:+}"


@audit_class("tree")
class Trees(CubeClass):
    def __init__(self, n: int, size: int = 4) -> None:
        super().__init__(n, size)
        self.members, self.dimension = DecisionTrees(n, self.size), self.size * log2(8 * n)

    def __str__(self) -> str:
        return f"decision trees of up to {self.size} leaves over {self.n} variables"

    def member(self, turn: Turn) -> Tree:
        rng, is_in_order = turn.rng, turn.pick([True, True, False, False])

        def grow(size: int, free: list[int], label: int) -> Tree:
            if size == 1 or not free:
                return Leaf(label)
            literal = free[0] if is_in_order else rng.choice(free)
            left = turn.pick([size // 2, 1, size // 2, rng.randint(1, size - 1)])
            rest = [i for i in free if i != literal]
            sides = [grow(left, rest, label), grow(size - left, rest, -label)]
            return Branch(abs(literal), *(sides if literal > 0 else sides[::-1]))

        size = 1 if turn.number % 11 == 10 else self.some_size(turn)
        return grow(size, self.literals(turn), rng.choice((1, -1)))

    def simpler(self, h: Tree) -> Iterator[Tree]:
        if isinstance(h, Branch):
            yield from (h.if_false, h.if_true)
            yield from (Branch(h.variable, t, h.if_true) for t in self.simpler(h.if_false))
            yield from (Branch(h.variable, h.if_false, t) for t in self.simpler(h.if_true))

    def corners(self, f: Tree) -> Sequence[Corner]:
        return [list(path) for path, _ in leaves(f)]

    def dump(self, h: Tree) -> Json:
        return {"tree": _as_lists(h)}

    def load(self, fields: Json) -> Tree:
        return _from_lists(field_of(fields, "tree", object))

    def describe(self, h: Tree, points: Sequence[Point]) -> str:
        if isinstance(h, Leaf):
            return "true" if h.label == 1 else "false"
        then, otherwise = self.describe(h.if_true, points), self.describe(h.if_false, points)
        return f"(if x{h.variable} then {then} else {otherwise})"


def _as_lists(h: Tree) -> object:
    if isinstance(h, Leaf):
        return h.label
    return [h.variable, _as_lists(h.if_false), _as_lists(h.if_true)]


def _from_lists(node: Any) -> Tree:
    if type(node) is int:
        return Leaf(node)
    if not (isinstance(node, list) and len(node) == 3 and type(node[0]) is int):
        raise ValueError(f"a tree is a label or [variable, if false, if true], not {brief(node)}")
    return Branch(node[0], _from_lists(node[1]), _from_lists(node[2]))


def _visible_length(turn: Turn) -> int:
    """Of the longest term that holds on more than ε of the cube."""
    return max(1, int(log2(1 / turn.epsilon) - 1e-9))


def _joined(literals: Iterable[int], connective: str) -> str:
    named = (f"x{i}" if i > 0 else f"~x{-i}" for i in sorted(literals, key=abs))
    return connective.join(named)


def _term_in_words(literals: Iterable[int]) -> str:
    return _joined(literals, " & ") or "true"


@audit_class("weighted-halfspace")
class Weighted(OfHalfspaces, CubeClass):
    defaults_to_table = False

    def __init__(self, n: int, size: int = 4) -> None:
        super().__init__(n, size)
        self.members, self.dimension = WeightedHalfspaces(n, self.size), n + 1

    def __str__(self) -> str:
        return f"halfspaces of weight up to {self.size} over {self.n} variables"

    def member(self, turn: Turn) -> Halfspace:
        return self.over(self.literals(turn), turn)

    def over(self, literals: list[int], turn: Turn) -> Halfspace:
        """Its weight is spread over the first of these literals."""
        rng, total = turn.rng, self.some_size(turn)
        bias = rng.choice((0, 0, 1, -1, rng.randint(-total // 3, total // 2)))
        bias = 0 if abs(bias) >= total else bias
        weights = [0] * self.n
        spread = literals[: rng.choice((total, total, total // 2 + 1))]
        is_even = rng.random() < 0.5
        for unit in range(total - abs(bias)):
            i = spread[unit % len(spread)] if is_even else rng.choice(spread)
            weights[abs(i) - 1] += 1 if i > 0 else -1
        return Halfspace(tuple(weights), bias)

    def simpler(self, h: Halfspace) -> Iterator[Halfspace]:
        if any(h.weights):
            yield Halfspace((0,) * self.n)
        if h.bias:
            yield Halfspace(h.weights)
        for j in (j for j, w in enumerate(h.weights) if w):
            yield Halfspace((*h.weights[:j], 0, *h.weights[j + 1 :]), h.bias)

    def describe(self, h: Halfspace, points: Sequence[Point]) -> str:
        terms = [(w, f"x{i}") for i, w in enumerate(h.weights, 1)]
        return f"{linear_sum([*terms, (h.bias, '')])} >= 0"


@audit_class("intersection")
class BothOf(CubeClass):
    def __init__(self, n: int, size: int = 4) -> None:
        super().__init__(n, size)
        self.members, self._each = Intersections(n, self.size), Weighted(n, size)
        self.dimension = 2 * self.size * log2(2 * n + 3)

    def __str__(self) -> str:
        return f"intersections of two {self._each}"

    def member(self, turn: Turn) -> Intersection:
        literals, shape = self.literals(turn), turn.pick(["apart", "slab", "shared", "shared"])
        first = self._each.over(literals, turn)
        if shape == "slab":
            opposite = Halfspace(tuple(-w for w in first.weights), max(first.bias, -first.bias))
            return Intersection(first, opposite)
        others = literals[::-1]
        if shape == "shared":
            near = literals[: self.size + 1]
            others = [turn.rng.choice((1, -1)) * i for i in turn.rng.sample(near, len(near))]
        return Intersection(first, self._each.over(others, turn))

    def simpler(self, h: Intersection) -> Iterator[Intersection]:
        yield from (Intersection(first, h.second) for first in self._each.simpler(h.first))
        yield from (Intersection(h.first, second) for second in self._each.simpler(h.second))

    def dump(self, h: Intersection) -> Json:
        return {"intersection": [self._each.dump(h.first), self._each.dump(h.second)]}

    def load(self, fields: Json) -> Intersection:
        both = field_of(fields, "intersection", tuple[Json, Json])
        return Intersection(*map(self._each.load, both))

    def describe(self, h: Intersection, points: Sequence[Point]) -> str:
        return " & ".join(f"({self._each.describe(g, points)})" for g in (h.first, h.second))


@audit_class("ptf")
class Polynomials(CubeClass):
    defaults_to_table = False

    def __init__(self, n: int, size: int = 2) -> None:
        super().__init__(n, size, _MOST_DEGREE)
        self.members = PolynomialThresholds(n, self.size)
        self.dimension = sum(comb(n, r) for r in range(self.size + 1))

    def __str__(self) -> str:
        return f"polynomial thresholds of degree up to {self.size} over {self.n} variables"

    def member(self, turn: Turn) -> PolynomialThreshold:
        """One parity, a vote among a few, or many with small or doubling coefficients."""
        rng, degree = turn.rng, min(self.n, self.some_size(turn))
        variables = [abs(i) for i in self.literals(turn)]
        pool = variables[: rng.choice((degree + 1, 2 * degree + 1, self.n))]
        coefficients = {tuple(sorted(variables[:degree])): rng.choice((1, -1))}
        for j in range(turn.pick([0, 2, 6, 16])):
            monomial = tuple(sorted(rng.sample(pool, rng.choice((degree, rng.randint(0, degree))))))
            size = (1, rng.randint(1, 5), 2**j)[turn.number // 4 % 3]
            coefficients.setdefault(monomial, rng.choice((size, -size)))
        return PolynomialThreshold(tuple(coefficients.items()))

    def simpler(self, h: PolynomialThreshold) -> Iterator[PolynomialThreshold]:
        for j in range(len(h.coefficients)):
            yield PolynomialThreshold(h.coefficients[:j] + h.coefficients[j + 1 :])

    def dump(self, h: PolynomialThreshold) -> Json:
        return {"polynomial": to_json(h.coefficients)}

    def load(self, fields: Json) -> PolynomialThreshold:
        kind = tuple[tuple[tuple[int, ...], Fraction], ...]
        return PolynomialThreshold(field_of(fields, "polynomial", kind))

    def describe(self, h: PolynomialThreshold, points: Sequence[Point]) -> str:
        terms = [(c, " ".join(f"x{i}" for i in monomial)) for monomial, c in h.coefficients]
        return f"{linear_sum(terms)} >= 0"
