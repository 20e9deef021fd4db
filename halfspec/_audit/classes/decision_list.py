"""Decision lists whose rules each test up to `size` literals."""

from collections.abc import Iterator, Sequence
from math import comb, log2

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import CubeClass, term_in_words
from halfspec._audit.spaces.cube import Corner
from halfspec._audit.terms import Json, Point, Turn, field_of
from halfspec.spec.concept_classes import DecisionLists
from halfspec.spec.concepts import DecisionList

_MOST_RULES, _MOST_SIZE = 40, 8


@audit_class("decision-list")
class Lists(CubeClass):
    file_version = 3
    defaults_to_table = False

    def __init__(self, n: int, size: int = 1) -> None:
        super().__init__(n, size, _MOST_SIZE)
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
        rules = [f"if {term_in_words(term)} then {y:+}, else " for term, y in h.rules]
        return f"{''.join(rules)}{h.default:+}"
