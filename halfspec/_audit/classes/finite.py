"""A class that is given member by member. Its labels are kept as one table."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import islice
from math import log2
from random import Random
from reprlib import repr as brief
from typing import Any, ClassVar, TypeAlias

import numpy as np

from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.rows import Listed, PoolExplorer
from halfspec._audit.terms import Json, Point, Turn, Weights, field_of, is_label
from halfspec._core.naming import named
from halfspec.oracles._arrays import Array
from halfspec.oracles._finite import ListedClass
from halfspec.spec import signatures
from halfspec.spec.vectors import Label

MOST_MEMBERS, MOST_LABELS = 10**6, 3 * 10**7
_POINTS_TO_COMPARE = 64
_MOST_LABELS_TO_SEND = 10**6

_Members: TypeAlias = Callable[[int], Iterable[Callable[[Any], object]]]


def finite_class(
    name: str, *, points: Callable[[int], Iterable[Sequence[Any]]]
) -> Callable[[_Members], Callable[[int], ListedClass]]:
    """Register a function from n to the members of a class, under the name that `--class` takes.

    `points(n)` lists the domain as rows of numbers, which is what the learner gets. A member is a
    function from such a row, as a tuple, to +1 or −1. Members times points may reach 3·10⁷.
    The decorated function returns a list, which the oracles take as a class.
    """

    def register(members: _Members) -> Callable[[int], ListedClass]:
        sources = {"list_points": staticmethod(points), "list_members": staticmethod(members)}
        home = {"__module__": members.__module__}
        audit_class(name)(type(name, (TabulatedClass,), sources | home))
        return wraps(members)(lambda n: ListedClass(members(n), points(n)))

    return register


@dataclass(frozen=True)
class ListedMember:
    number: int
    """Its place in the list, from 0."""
    of: "TabulatedClass" = field(compare=False, repr=False)

    def __call__(self, x: Point) -> Label:
        return int(self.of.table[self.number, self.of.space.place[x]])


class TabulatedClass(AuditClass):
    space: Listed
    list_points: ClassVar[Callable[..., Any]]
    list_members: ClassVar[Callable[..., Any]]

    def __init__(self, n: int) -> None:
        self.n, self.space = n, Listed(type(self).list_points(n))
        rows = list(self.space.given.values())
        most = min(MOST_MEMBERS, MOST_LABELS // len(rows))
        members = list(islice(type(self).list_members(n), most + 1))
        if not members:
            raise ValueError(f"the class {self.name} is empty at n = {n}: it has no member")
        if len(members) > most:
            raise ValueError(
                f"the class {self.name} is too large to list at n = {n}: on {len(rows):,} points, "
                f"the limit is {most:,} members. Lower {named('n')}, or write an AuditClass"
            )
        self._members = members
        self.table = np.array([self._labels(i, rows) for i in range(len(members))])
        """A row for each member, and a column for each point."""
        self.dimension = log2(len(members))

    def __str__(self) -> str:
        members, points = self.table.shape
        return f"the class {self.name} at n = {self.n} ({members:,} members on {points:,} points)"

    def __contains__(self, h: object) -> bool:
        return isinstance(h, ListedMember) and 0 <= h.number < len(self.table)

    def member(self, turn: Turn) -> ListedMember:
        """The ends of the list come first, since they tend to be the extreme members."""
        count = len(self.table)
        ends = (0, -1, 1, -2, count // 2)
        number = ends[turn.number] if turn.number < len(ends) else turn.rng.randrange(count)
        return ListedMember(number % count, self)

    def plant(self, turn: Turn, points: Sequence[Point], positive: float | None) -> ListedMember:
        if positive is None and turn.number % 3 == 0:
            return self.member(turn)
        wanted = turn.rng.uniform(0.1, 0.9) if positive is None else positive
        shares = (self._columns(points[:_POINTS_TO_COMPARE]) == 1).mean(axis=1)
        gaps = np.abs(shares - wanted)
        nearest = np.flatnonzero(gaps == gaps.min())
        return ListedMember(int(turn.rng.choice(nearest)), self)

    def simpler(self, h: ListedMember) -> Iterator[ListedMember]:
        """Earlier ones in the list."""
        return (ListedMember(i, self) for i in sorted({0, h.number // 2} - {h.number}))

    def best(self, weights: Weights) -> ListedMember:
        leads = np.array([y * weight for (_, y), weight in weights.items()], dtype=np.int64)
        agreement = self._columns([x for x, _ in weights]) @ leads
        return ListedMember(int(agreement.argmax()), self)

    def explorer(self, h: ListedMember, rng: Random) -> Explorer:
        if self.table.size > _MOST_LABELS_TO_SEND:
            return PoolExplorer(self.space.rows, self.table[h.number])
        return _VersionSpaceExplorer(self.space.rows, self.table[h.number], self.table)

    def dump(self, h: ListedMember) -> Json:
        return {"member": h.number}

    def load(self, fields: Json) -> ListedMember:
        return ListedMember(field_of(fields, "member", int), self)

    def describe(self, h: ListedMember, points: Sequence[Point]) -> str:
        """A lambda is known by its default arguments, such as t=3."""
        words = shown = self._members[h.number]
        if inspect.isfunction(shown):
            parameters = signatures.signature(shown).parameters.values()
            bound = {p.name: p.default for p in parameters if p.default is not p.empty}
            bound |= inspect.getclosurevars(shown).nonlocals
            words = ", ".join(f"{name}={brief(value)}" for name, value in bound.items())
        is_telling = words and " at 0x" not in str(words)
        return f"member {h.number} of the list" + (f" ({words})" if is_telling else "")

    def _columns(self, points: Sequence[Point]) -> Array:
        return self.table[:, [self.space.place[x] for x in points]]

    def _labels(self, number: int, rows: Sequence[Point]) -> Array:
        member, subject = self._members[number], f"member {number} of the class {self.name}"
        if not callable(member):
            raise ValueError(f"{subject} is {brief(member)}, which is not a function")
        labels = list(map(member, rows))
        if not (set(map(type, labels)) == {int} and set(labels) <= {1, -1}):
            for row, y in zip(rows, labels, strict=True):
                if not is_label(y):
                    raise ValueError(f"{subject} gives {row} the label {brief(y)}, not +1 or -1")
        return np.array(labels, dtype=np.int8)


class _VersionSpaceExplorer(PoolExplorer):
    def __init__(self, rows: Array, y: Array, table: Array) -> None:
        super().__init__(rows, y)
        self._table = table
        self._place = {row.tobytes(): i for i, row in enumerate(rows)}

    def familiarity(self, rows: Array, y: Array, past_rows: Array, past_y: Array) -> Array:
        """The number of members that would still fit every example."""
        alive = self._table[(self._table[:, self._places(past_rows)] == past_y).all(axis=1)]
        return np.asarray((alive[:, self._places(rows)] == y).sum(axis=0))

    def _places(self, rows: Array) -> list[int]:
        return [self._place[row.tobytes()] for row in rows]
