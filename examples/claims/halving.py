"""The mistake bound of Halving: halfspec verify examples/claims/halving.py"""

from typing import Annotated, Literal

from annotated_types import Ge, Lt

from halfspec.extend import Size, claim

Concept = Annotated[tuple[Literal[0, 1], ...], Size("n")]
Point = Annotated[int, Ge(0), Lt("n")]


def halving(concepts, target, xs):
    mistakes = 0
    for x in xs:
        guess = int(2 * sum(h[x] for h in concepts) >= len(concepts))
        mistakes += guess != target[x]
        concepts = [h for h in concepts if h[x] == target[x]]
    return mistakes


@claim("example.halving")
def halving_bound(n: Annotated[int, Ge(1)], target: Concept, rest: list[Concept], xs: list[Point]):
    """On a class C that holds the target, Halving makes at most log₂|C| mistakes."""
    concepts = [target, *rest]
    return 2 ** halving(concepts, target, xs) <= len(concepts)
