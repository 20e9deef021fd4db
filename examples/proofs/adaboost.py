"""AdaBoost's training error, for any sample and any weak hypotheses.

    halfspec verify examples/proofs/adaboost.py

This is the form with β = ε/(1 − ε), in which the weights are fractions. A weak hypothesis is the
list of whether it is right on each example, and its say in the vote is ln(1/β). So the vote's
margin on an example is the logarithm of its `odds`, and the vote errs where those are at most 1.
"""

from fractions import Fraction
from typing import Annotated

from annotated_types import Ge

from halfspec.extend import Size, claim
from halfspec.spec.arithmetic import sqrt

Right = Annotated[list[bool], Size("m")]


def adaboost(m, rounds):
    w, odds = [Fraction(1)] * m, [Fraction(1)] * m
    betas, bound = Fraction(1), Fraction(1)
    for right in rounds:
        error = sum(w[i] for i in range(m) if not right[i]) / sum(w)
        if 0 < error < 1:
            beta = error / (1 - error)
            w = [w[i] * beta if right[i] else w[i] for i in range(m)]
            odds = [odds[i] / beta if right[i] else odds[i] * beta for i in range(m)]
            betas *= beta
            bound *= 4 * error * (1 - error)
    return w, odds, betas, bound


def potential(w, odds, betas, bound, m):
    """An example with low odds has a high weight, yet the total weight shrinks by 2ε each round."""
    return (
        betas > 0
        and all(w[i] > 0 and odds[i] * w[i] ** 2 == betas for i in range(m))
        and sum(w) ** 2 == m**2 * bound * betas
    )


@claim("example.adaboost", prove=True, invariants={adaboost: potential})
def training_error(m: Annotated[int, Ge(1)], rounds: list[Right]) -> bool:
    """If the weak hypotheses err ε_t, the vote errs at most Π 2√(ε_t(1 − ε_t)) on the sample."""
    w, odds, betas, bound = adaboost(m, rounds)
    wrong = sum(1 for i in range(m) if odds[i] <= 1)
    assert all(w[i] >= sqrt(betas) for i in range(m) if odds[i] <= 1)
    assert wrong * sqrt(betas) <= sum(w)
    return Fraction(wrong, m) <= sqrt(bound)
