"""That some demands cannot all hold, by unit propagation. Only integers are used."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Demand: TypeAlias = tuple[tuple[int, ...], int]
"""Literals, and how many of them must be true."""


def propagates_to_conflict(demands: Iterable[Demand], assumed: set[int]) -> bool:
    """In order, each demand that has no literal to spare makes its literals true."""
    implied: set[int] = set()
    for literals, needed in demands:
        possible = [i for i in literals if -i not in assumed and -i not in implied]
        if len(possible) < needed:
            return True
        if len(possible) == needed:
            implied.update(possible)
    return False


def is_refutation(demands: Sequence[Demand], clauses: Iterable[tuple[int, ...]]) -> bool:
    """Whether each clause follows from the demands and the earlier clauses, and so does a conflict.

    A clause follows if making its literals false propagates to a conflict.
    """
    known = _Known()
    for demand in demands:
        known.add(demand)
    for clause in clauses:
        if not known.implies(clause):
            return False
        known.add((tuple(dict.fromkeys(clause)), 1))
    return known.implies(())


class _Known:
    """Each demand watches its first literals, one more than it needs, and sleeps while they last.

    The watches only say when to look. Every conclusion comes from `_conflicts`, on a whole demand.
    """

    def __init__(self) -> None:
        self._tight: list[tuple[list[int], int]] = []
        self._watching: dict[int, list[tuple[list[int], int]]] = defaultdict(list)

    def add(self, demand: Demand) -> None:
        literals, needed = entry = list(demand[0]), demand[1]
        if len(literals) <= needed:
            self._tight.append(entry)
        else:
            for literal in literals[: needed + 1]:
                self._watching[literal].append(entry)

    def implies(self, clause: tuple[int, ...]) -> bool:
        false, queue = set(clause), list(set(clause))
        if any(_conflicts(*entry, false, queue) for entry in self._tight):
            return True
        for literal in queue:
            staying = [e for e in self._watching[literal] if not self._moves(e, literal, false)]
            self._watching[literal] = staying
            if any(_conflicts(*entry, false, queue) for entry in staying):
                return True
        return False

    def _moves(self, entry: tuple[list[int], int], literal: int, false: set[int]) -> bool:
        """Whether the demand found another literal to watch in place of this false one."""
        literals, needed = entry
        for place in range(needed + 1, len(literals)):
            if (other := literals[place]) not in false:
                literals[literals.index(literal)], literals[place] = other, literal
                self._watching[other].append(entry)
                return True
        return False


def _conflicts(literals: list[int], needed: int, false: set[int], queue: list[int]) -> bool:
    """Whether too few literals are left. If just enough are, their negations become false."""
    possible = [i for i in literals if i not in false]
    if len(possible) == needed:
        forced = [-i for i in possible if -i not in false]
        false.update(forced)
        queue += forced
    return len(possible) < needed
