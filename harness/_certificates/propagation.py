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
    holding: dict[int, list[Demand]] = defaultdict(list)
    tight: list[Demand] = []

    def add(demand: Demand) -> None:
        literals, needed = demand
        if len(literals) <= needed:
            tight.append(demand)
        for literal in literals:
            holding[literal].append(demand)

    def follows(clause: tuple[int, ...]) -> bool:
        false = set(clause)
        queue = [*tight, *(demand for literal in clause for demand in holding[literal])]
        for literals, needed in queue:
            possible = [i for i in literals if i not in false]
            if len(possible) < needed:
                return True
            if len(possible) == needed:
                for literal in possible:
                    if -literal not in false:
                        false.add(-literal)
                        queue += holding[-literal]
        return False

    for demand in demands:
        add(demand)
    for clause in clauses:
        if not follows(clause):
            return False
        add((tuple(dict.fromkeys(clause)), 1))
    return follows(())
