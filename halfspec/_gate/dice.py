"""Random choices for the fixed vectors, which must be the same on every version of Python."""

from collections.abc import Iterable
from random import Random


class Dice:
    """It uses only `random()`, which is the one method whose sequence Python promises to keep."""

    def __init__(self, name: str) -> None:
        self._random = Random(name).random

    def below(self, bound: int) -> int:
        return int(self._random() * bound)

    def sign(self) -> int:
        return 1 - 2 * self.below(2)

    def shuffled(self, items: Iterable[int]) -> list[int]:
        return sorted(items, key=lambda _: self._random())

    def literals(self, n: int, size: int) -> list[int]:
        """Of distinct variables, in any order."""
        return [self.sign() * v for v in self.shuffled(range(1, n + 1))[:size]]
