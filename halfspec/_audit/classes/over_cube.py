"""What the lecture's classes share.

What a fault may hinge on is stepped through by the turn: the size, the signs, and which variables
matter. The periods are coprime, so that the combinations come up.
"""

from collections.abc import Iterable, Sequence
from math import log2
from random import Random
from typing import Any

from halfspec._audit.classes.base import AuditClass
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.cube import Corner, Cube, CubeExplorer
from halfspec._audit.terms import Example, Turn, read_whole
from halfspec.oracles._consistency import concept_conflict
from halfspec.spec.concept_classes import ConceptClass

MOST_SIZE = 256


class CubeClass(AuditClass):
    size: int
    members: ConceptClass
    is_realizable = True
    defaults_to_table = True
    reads = None
    file_version = 2

    def __init__(self, n: int, size: int, most_size: int = MOST_SIZE) -> None:
        self.space, self.n = Cube(n), n
        self.size = read_whole("the size", size, 1, most_size)

    def __contains__(self, h: object) -> bool:
        return h in self.members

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


def visible_length(turn: Turn) -> int:
    """Of the longest term that holds on more than ε of the cube."""
    return max(1, int(log2(1 / turn.epsilon) - 1e-9))


def joined(literals: Iterable[int], connective: str) -> str:
    named = (f"x{i}" if i > 0 else f"~x{-i}" for i in sorted(literals, key=abs))
    return connective.join(named)


def term_in_words(literals: Iterable[int]) -> str:
    return joined(literals, " & ") or "true"
