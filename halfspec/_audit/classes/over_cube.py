"""What the lecture's classes share.

What a fault may hinge on is stepped through by the turn: the size, the signs, and which variables
matter. The periods are coprime, so that the combinations come up.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from halfspec._audit.classes.base import SpecClass
from halfspec._audit.spaces.base import Explorer
from halfspec._audit.spaces.cube import Corner, Cube, CubeExplorer
from halfspec._audit.terms import Example, Turn, read_whole
from halfspec.oracles._consistency import concept_conflict
from halfspec.spec.concept_classes import ConceptClass

MOST_SIZE = 256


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
