"""Decision trees of up to `size` leaves."""

from collections.abc import Iterator, Sequence
from math import log2
from reprlib import repr as brief
from typing import Any

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import CubeClass
from halfspec._audit.spaces.cube import Corner
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec.spec.concept_classes import DecisionTrees
from halfspec.spec.concepts import Branch, Leaf, Tree, leaves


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
