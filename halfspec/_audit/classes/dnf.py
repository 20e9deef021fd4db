"""DNFs of up to `size` terms, each of up to `term_length` literals."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from math import log2

from halfspec._audit.classes.base import audit_class
from halfspec._audit.classes.over_cube import CubeClass, term_in_words, visible_length
from halfspec._audit.spaces.cube import MOST_N, Corner
from halfspec._audit.terms import Json, Point, Turn, field_of, read_whole
from halfspec.spec.concept_classes import Dnfs
from halfspec.spec.concepts import Dnf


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
        lengths = (2, faint, 3, longest, visible_length(turn), rng.randint(1, longest), 1)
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
        return " | ".join(f"({term_in_words(term)})" for term in h.terms) or "false"
