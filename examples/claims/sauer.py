"""Sauer's lemma: halfspec verify examples/claims/sauer.py"""

from itertools import combinations
from math import comb
from typing import Annotated, Literal

from annotated_types import Ge, MinLen

from halfspec.extend import Size, claim

Concept = Annotated[tuple[Literal[0, 1], ...], Size("n")]


def vc_dimension(concepts, n):
    def is_shattered(points):
        return len({tuple(h[i] for i in points) for h in concepts}) == 2 ** len(points)

    return max(k for k in range(n + 1) if any(map(is_shattered, combinations(range(n), k))))


@claim("example.sauer")
def sauer(n: Annotated[int, Ge(0)], concepts: Annotated[list[Concept], MinLen(1)]):
    """A class of VC dimension d on n points has at most C(n, 0) + … + C(n, d) concepts."""
    d = vc_dimension(concepts, n)
    return len(set(concepts)) <= sum(comb(n, i) for i in range(d + 1))
