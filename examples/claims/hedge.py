"""The regret of Hedge: halfspec verify examples/claims/hedge.py"""

import math
from typing import Annotated

from annotated_types import Ge, Gt, Le

from halfspec.extend import Size, claim

Losses = Annotated[list[Annotated[float, Ge(0), Le(1)]], Size("n")]


def hedge(n, rounds, eta):
    w, total = [1.0] * n, 0.0
    for losses in rounds:
        total += sum(wi * li for wi, li in zip(w, losses, strict=True)) / sum(w)
        w = [wi * math.exp(-eta * li) for wi, li in zip(w, losses, strict=True)]
    return total


@claim("example.hedge")
def regret(n: Annotated[int, Ge(1)], rounds: list[Losses], eta: Annotated[float, Gt(0), Le(2)]):
    """In T rounds, Hedge loses at most ln(n)/η + ηT/8 more than the best of n experts."""
    best = min(sum(losses[i] for losses in rounds) for i in range(n))
    return hedge(n, rounds, eta) - best <= math.log(n) / eta + eta * len(rounds) / 8 + 1e-9
