"""The Halving algorithm's bound, for every finite class and every sequence of points.

    halfspec verify examples/proofs/halving.py

A hypothesis is the list of its labels at the points 0, …, d − 1.
"""

from typing import Annotated, Literal

from annotated_types import Ge, Lt

from halfspec.extend import Size, assume, claim
from halfspec.spec.arithmetic import log2

Hypothesis = Annotated[list[Literal[0, 1]], Size("d")]
Point = Annotated[int, Ge(0), Lt("d")]


def halving(hypotheses, target, xs):
    alive = list(hypotheses)
    mistakes = 0
    for x in xs:
        votes = sum(h[x] for h in alive)
        guess = 1 if 2 * votes >= len(alive) else 0
        if guess != target[x]:
            mistakes += 1
        alive = [h for h in alive if h[x] == target[x]]
    return mistakes


def halves(alive, mistakes, hypotheses, target):
    """The target is never ruled out, and each mistake rules out at least half of what is left."""
    return target in alive and len(alive) * 2**mistakes <= len(hypotheses)


@claim("example.halving", prove=True, invariants={halving: halves})
def halving_bound(
    d: Annotated[int, Ge(1)], hypotheses: list[Hypothesis], target: Hypothesis, xs: list[Point]
) -> bool:
    """If the target is in the class H, Halving makes at most log₂|H| mistakes."""
    assume(target in hypotheses)
    return halving(hypotheses, target, xs) <= log2(len(hypotheses))
