"""The optimal mistake bound of a small class."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from halfspec.oracles._dimension import splits
from halfspec.oracles._errors import TooLargeError
from halfspec.oracles._finite import FiniteClass, labellings_of

_MOST_STEPS = 2 * 10**7


def littlestone_dimension(concepts: FiniteClass, points: Iterable[Any] | None = None) -> int:
    """The mistakes that an adversary can force on every deterministic learner, with these points.

    It can force d + 1 if some point leaves, with either label, a class on which it can force d.
    The class and the points are as for `vc_dimension`.
    """
    functions = labellings_of(concepts, points)
    sides, steps = splits(functions), 0

    @cache
    def can_force(alive: int, mistakes: int) -> bool:
        """`alive` has a bit for each function that is still consistent."""
        nonlocal steps
        if mistakes <= 1:
            return alive.bit_count() > mistakes
        if (steps := steps + len(sides)) > _MOST_STEPS:
            raise TooLargeError(f"the game on this class takes over {_MOST_STEPS:,} steps")
        smaller = {min(alive & side, alive & ~side, key=int.bit_count) for side in sides}
        promising = [part for part in smaller if part.bit_count() >= 2 ** (mistakes - 1)]
        return any(
            can_force(part, mistakes - 1) and can_force(alive ^ part, mistakes - 1)
            for part in sorted(promising, key=int.bit_count, reverse=True)
        )

    dimension = 0
    while can_force(2 ** len(functions) - 1, dimension + 1):
        dimension += 1
    return dimension
