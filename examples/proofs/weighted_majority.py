"""The bound of weighted majority, for any number of experts and any β.

halfspec verify examples/proofs/weighted_majority.py
"""

from fractions import Fraction
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Lt

from halfspec.extend import Size, claim
from halfspec.spec.arithmetic import ln

Label = Literal[-1, 1]
Advice = Annotated[list[Label], Size("n")]


def weighted_majority(rounds, n, beta):
    w = [Fraction(1)] * n
    mistakes = 0
    for advice, y in rounds:
        for_plus = sum(w[i] for i in range(n) if advice[i] == 1)
        for_minus = sum(w[i] for i in range(n) if advice[i] == -1)
        guess = 1 if for_plus >= for_minus else -1
        if guess != y:
            mistakes += 1
        for i in range(n):
            if advice[i] != y:
                w[i] *= beta
    return mistakes


def errors(rounds, expert):
    return sum(advice[expert] != y for advice, y in rounds)


def potential(w, mistakes, turns, rounds, n, beta, expert):
    """The total weight shrinks with each mistake, yet it includes this expert's own."""
    return (
        w[expert] == beta ** errors(rounds[:turns], expert)
        and sum(w) <= n * ((1 + beta) / 2) ** mistakes
    )


@claim("example.weighted-majority", prove=True, invariants={weighted_majority: potential})
def weighted_majority_bound(
    n: Annotated[int, Ge(1)],
    beta: Annotated[Fraction, Gt(0), Lt(1)],
    rounds: list[tuple[Advice, Label]],
    expert: Annotated[int, Ge(0), Lt("n")],
) -> bool:
    """If some expert errs k times, there are at most (k ln(1/β) + ln n)/ln(2/(1 + β)) mistakes."""
    k = errors(rounds, expert)
    return weighted_majority(rounds, n, beta) <= (k * ln(1 / beta) + ln(n)) / ln(2 / (1 + beta))
