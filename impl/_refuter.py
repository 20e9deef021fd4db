"""Theorem 3.1's algorithm, which tells random 3MAJ formulas from those of high value."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from halfspec.impl._reduction import clause_example
from halfspec.spec.distributions import mistakes
from halfspec.spec.formulas import Formula
from halfspec.spec.models import Learner
from halfspec.spec.refutation import Answer, subsample_size
from halfspec.spec.vectors import Label

if TYPE_CHECKING:
    from numpy.random import Generator


@dataclass(frozen=True)
class Coins:
    signs: Sequence[Label]
    """The b of each clause."""
    picks: Sequence[int]
    """The clauses whose examples the learner sees, drawn with repetitions."""


def toss(m: int, rng: "Generator") -> Coins:
    signs, picks = rng.choice((1, -1), m), rng.integers(m, size=subsample_size(m))
    return Coins(signs.tolist(), picks.tolist())


def error_with_coins(phi: Formula, learner: Learner, coins: Coins) -> Fraction:
    sample = [clause_example(*pair) for pair in zip(phi.clauses, coins.signs, strict=True)]
    h = learner([sample[i] for i in coins.picks])
    return Fraction(mistakes(h, Counter(sample)), len(sample))


def check_refutable(phi: Formula) -> None:
    if phi.kind != "maj" or phi.hard or set(phi.weights) != {1}:
        raise ValueError("the refuter needs at least one 3MAJ clause, and none weighted or hard")


def refuter_error(phi: Formula, learner: Learner, rng: "Generator") -> Fraction:
    """Err_S(h), for h learnt from a hundredth of S. `spec.refuter_answer` reads the answer off."""
    check_refutable(phi)
    return error_with_coins(phi, learner, toss(len(phi.clauses), rng))


def amplify(run: Callable[[], Answer], repetitions: int) -> Answer:
    """A formula is typical only if every run says so."""
    for _ in range(repetitions):
        if run() != "typical":
            return "exceptional"
    return "typical"
