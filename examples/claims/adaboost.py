"""AdaBoost's training error: halfspec verify examples/claims/adaboost.py"""

import math
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge

from halfspec.extend import Size, claim

Margins = Annotated[list[Literal[1, -1]], Size("m")]
"""For one weak hypothesis h, the product y·h(x) on each example."""


def adaboost(m, rounds):
    """The vote's training error, and the weighted error of each hypothesis that it used."""
    votes, errors = np.zeros(m), []
    for margins in map(np.array, rounds):
        weights = np.exp(-votes)
        error = weights[margins < 0].sum() / weights.sum()
        if 1e-9 < error < 1 - 1e-9:
            votes += margins * math.log((1 - error) / error) / 2
            errors.append(error)
    return np.mean(votes <= 0), errors


@claim("example.adaboost")
def training_error(m: Annotated[int, Ge(1)], rounds: list[Margins]):
    """If the weak hypotheses err ε_t, the vote errs at most Π 2√(ε_t(1 − ε_t)) on the sample."""
    error, errors = adaboost(m, rounds)
    return error <= math.prod(2 * math.sqrt(e * (1 - e)) for e in errors) + 1e-9
