"""Conjunctions of up to `size` literals."""

from collections.abc import Iterator, Sequence

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import MOST_SIZE, CubeClass, term_in_words, visible_length
from halfspec._audit.spaces.cube import Corner
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec.spec.concept_classes import Conjunctions
from halfspec.spec.concepts import term
from halfspec.spec.hypotheses import Conjunction


@audit_class("conjunction")
class AllOf(CubeClass):
    def __init__(self, n: int, size: int | None = None) -> None:
        super().__init__(n, n if size is None else size, max(MOST_SIZE, n))
        self.members, self.dimension = Conjunctions(n, self.size), n

    def __str__(self) -> str:
        return f"conjunctions of up to {self.size} literals over {self.n} variables"

    def member(self, turn: Turn) -> Conjunction:
        return Conjunction(some_literals(self, turn))

    def simpler(self, h: Conjunction) -> Iterator[Conjunction]:
        return (Conjunction(h.literals - {i}) for i in sorted(h.literals))

    def corners(self, f: Conjunction) -> Sequence[Corner]:
        return [sorted(f.literals)]

    def dump(self, h: Conjunction) -> Json:
        return {"conjunction": sorted(h.literals, key=abs)}

    def load(self, fields: Json) -> Conjunction:
        return Conjunction(term(field_of(fields, "conjunction", list[int])))

    def describe(self, h: Conjunction, points: Sequence[Point]) -> str:
        return term_in_words(h.literals)


def some_literals(audited: CubeClass, turn: Turn) -> frozenset[int]:
    """As many as fit, just few enough to show under the uniform distribution, or very few."""
    if turn.number % 22 == 21 and audited.size > 1:
        return frozenset({1, -1})
    most, visible, lap = min(audited.size, audited.n), visible_length(turn), turn.number // 7
    some, long = turn.rng.randint(0, most), (visible + 1, most, visible)[lap % 3]
    count = turn.pick([most, visible, some, 1, long, 2, (0, most - 1, 3)[lap % 3]])
    return frozenset(audited.literals(turn)[: min(most, count)])
