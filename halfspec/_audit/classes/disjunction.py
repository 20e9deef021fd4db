"""Disjunctions of up to `size` literals."""

from collections.abc import Iterator, Sequence

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.conjunction import some_literals
from halfspec._audit.classes.over_cube import MOST_SIZE, CubeClass, joined
from halfspec._audit.spaces.cube import Corner
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec.spec.concept_classes import Disjunctions
from halfspec.spec.concepts import Disjunction


@audit_class("disjunction")
class AnyOf(CubeClass):
    def __init__(self, n: int, size: int | None = None) -> None:
        super().__init__(n, n if size is None else size, max(MOST_SIZE, n))
        self.members, self.dimension = Disjunctions(n, self.size), n

    def __str__(self) -> str:
        return f"disjunctions of up to {self.size} literals over {self.n} variables"

    def member(self, turn: Turn) -> Disjunction:
        return Disjunction(some_literals(self, turn))

    def simpler(self, h: Disjunction) -> Iterator[Disjunction]:
        return (Disjunction(h.literals - {i}) for i in sorted(h.literals))

    def corners(self, f: Disjunction) -> Sequence[Corner]:
        return [sorted(-i for i in f.literals)]

    def dump(self, h: Disjunction) -> Json:
        return {"disjunction": sorted(h.literals, key=abs)}

    def load(self, fields: Json) -> Disjunction:
        return Disjunction(field_of(fields, "disjunction", frozenset[int]))

    def describe(self, h: Disjunction, points: Sequence[Point]) -> str:
        return joined(h.literals, " | ") or "false"
