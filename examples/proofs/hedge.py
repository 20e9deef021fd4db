"""The bound of Hedge, for any number of experts and any learning rate.

halfspec verify examples/proofs/hedge.py
"""

from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Gt, Le, Lt

from halfspec.extend import Size, claim
from halfspec.spec.arithmetic import exp, ln

Losses = Annotated[list[Annotated[Fraction, Ge(0), Le(1)]], Size("n")]


def hedge(rounds, n, eta):
    w = [Fraction(1)] * n
    paid = 0
    for losses in rounds:
        paid += sum(wi * loss for wi, loss in zip(w, losses, strict=True)) / sum(w)
        w = [wi * exp(-eta * loss) for wi, loss in zip(w, losses, strict=True)]
    return paid


def loss_of(expert, rounds):
    return sum(losses[expert] for losses in rounds)


def potential(w, paid, turns, rounds, n, eta, expert):
    """The total weight falls with what Hedge pays, yet it includes this expert's own."""
    return (
        ln(w[expert]) >= -eta * loss_of(expert, rounds[:turns])
        and ln(sum(w)) <= ln(n) - (1 - exp(-eta)) * paid
    )


@claim("example.hedge", prove=True, invariants={hedge: potential})
def hedge_bound(
    n: Annotated[int, Ge(1)],
    eta: Annotated[Fraction, Gt(0)],
    rounds: list[Losses],
    expert: Annotated[int, Ge(0), Lt("n")],
) -> bool:
    """If some expert loses L, Hedge pays at most (ηL + ln n)/(1 − e^(−η))."""
    return hedge(rounds, n, eta) <= (eta * loss_of(expert, rounds) + ln(n)) / (1 - exp(-eta))
